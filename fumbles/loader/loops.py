"""Finding fallbacks and chained rolls that can never end."""

from collections.abc import Iterable, Mapping

from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Node
from fumbles.model import Chart, Column, Result
from fumbles.model.fallbacks import EndlessFallbackError, follow


def check_fallbacks(
    checker: Checker, named: Mapping[str, Result], starts: Iterable[tuple[Result, Node]]
) -> None:
    for result, node in starts:
        try:
            follow(named, result, {})
        except EndlessFallbackError as error:
            checker.problem(node, str(error))


def check_chains(
    checker: Checker,
    named: Mapping[str, Result],
    columns: Iterable[tuple[Column, Node]],
    subtables: Mapping[str, tuple[Chart, Node]],
) -> None:
    charts = {}
    for column, node in columns:
        if isinstance(column.source, Chart):
            name = f"column {', '.join(column.when.values())}" if column.when else "the table"
            charts[name] = column.source, node
        elif any(branch.clause.again for branch in follow(named, column.source, {})):
            checker.problem(node, "this column has no die to roll 'again'; give it a die and rows")
    _check_endless(checker, named, {**charts, **subtables})


def _check_endless(
    checker: Checker, named: Mapping[str, Result], charts: Mapping[str, tuple[Chart, Node]]
) -> None:
    """Refuse a chart on which every row leads, whatever the facts, to a chart like itself.

    Chains that hang on a fact or on luck are stopped as they are rolled, by the limit on them.
    """
    onward = {name: _onward(name, chart, named) for name, (chart, _) in charts.items()}
    endless = set(charts) - _ending(onward)
    reported: set[str] = set()
    for name in charts:
        if name not in endless or name in reported:
            continue
        path: dict[str, None] = {}
        step = name
        while step not in path:
            path[step] = None
            step = min(onward[step][0] & endless)
        reported.update(path)
        loop = " -> ".join([*path, step])
        message = f"the rolls {loop} never end; give one of them a row that rolls no further"
        checker.problem(charts[name][1], message)


def _onward(name: str, chart: Chart, named: Mapping[str, Result]) -> list[set[str]]:
    """For each row that the die reaches, the charts that it always goes on to."""
    rows = []
    for spans, result in chart.rows:
        if not isinstance(chart.die, str) and not any(chart.die.reaches(*span) for span in spans):
            continue
        certain = [branch.clause for branch in follow(named, result, {}) if not branch.unknown]
        targets = {clause.subtable for clause in certain if clause.subtable}
        targets |= {name for clause in certain if clause.again}
        if not targets:
            return [set()]
        rows.append(targets)
    return rows


def _ending(onward: Mapping[str, list[set[str]]]) -> set[str]:
    """The charts with a row whose every onward chart can end, found from the last link back."""
    waiting: dict[str, list[tuple[str, set[str]]]] = {name: [] for name in onward}
    ready = []
    for name, rows in onward.items():
        for targets in rows:
            unsettled = set(targets)
            for target in targets:
                waiting[target].append((name, unsettled))
            if not targets:
                ready.append(name)
    ending = set()
    while ready:
        name = ready.pop()
        ending.add(name)
        for other, unsettled in waiting.pop(name, []):
            unsettled.discard(name)
            if not unsettled:
                ready.append(other)
    return ending
