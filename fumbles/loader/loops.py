"""Finds fallbacks and chained rolls that can never end, or never within the limit."""

from collections.abc import Iterable, Mapping

from fumbles import limits
from fumbles.dice.ranges import Range, gaps
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Node
from fumbles.model import Chart, Clause, Column, Result
from fumbles.model.fallbacks import EndlessFallbackError, follow

_Roll = tuple[str, Range]
"""The name of a chart, and the totals that a roll on it skips."""

_Rows = list[tuple[_Roll, ...]]


def check_fallbacks(
    checker: Checker, named: Mapping[str, Result], starts: Iterable[tuple[Result, Node]]
) -> None:
    outline = _Outline(named)
    for result, node in starts:
        try:
            branches = follow(outline.named, outline.of(result), {})
        except EndlessFallbackError as error:
            checker.problem(node, str(error))
            continue
        for branch in branches:
            again = {wanted.sets for wanted in branch.clause.rolls} & branch.unknown.keys()
            for fact in again - branch.clause.conditions.keys():
                leads = f"this leads on '{fact}' to {branch.result.id}, whose own save sets it too"
                checker.problem(node, f"{leads}; give the second save a fact of its own")


def check_chains(
    checker: Checker,
    named: Mapping[str, Result],
    columns: Iterable[tuple[Column, Node]],
    subtables: Mapping[str, tuple[Chart, Node]],
) -> None:
    """Refuse a chart whose every row, whatever the facts, needs too many further rolls.

    Chains that hang on a fact or on luck are stopped as they are rolled, by the same limit.
    """
    outline = _Outline(named)
    charts: dict[str, tuple[Chart | Result, Node]] = {}
    for column, node in columns:
        name = f"column {', '.join(column.when.values())}" if column.when else "the table"
        fixed = column.source if isinstance(column.source, Result) else None
        if fixed and any(clause.again for clause, _ in outline.clauses(fixed)):
            checker.problem(node, "this column has no die to roll 'again'; give it a die and rows")
        else:
            charts[name] = column.source, node
    places = {**charts, **subtables}
    onward = _onward_rolls(outline, {name: source for name, (source, _) in places.items()})
    fewest = _fewest_rolls(onward)
    reported: set[str] = set()
    for name, (_, node) in places.items():
        if fewest[name, ()] > limits.CHAINED_ROLLS and name not in reported:
            path, fault = _worst_path((name, ()), onward, fewest)
            reported.update(path)
            # A subtable that is only too long matters no more than the rows that lead to it.
            if name in charts or "never end" in fault:
                shown = " -> ".join(path if len(path) < 9 else [*path[:6], "..."])
                advice = "give one of them a row that rolls no further"
                checker.problem(node, f"the rolls {shown} {fault}; {advice}")


class _Outline:
    """The results with only the clauses that lead on, so that following a long one is quick."""

    def __init__(self, named: Mapping[str, Result]) -> None:
        self._whole = named
        self.named = {name: self._cut(result) for name, result in named.items()}

    def of(self, result: Result) -> Result:
        return self.named[result.id] if self._whole.get(result.id) is result else self._cut(result)

    def clauses(self, result: Result) -> list[tuple[Clause, bool]]:
        """Each clause that `result` can come to, and whether it does whatever the facts."""
        return [(each.clause, not each.unknown) for each in follow(self.named, self.of(result), {})]

    @staticmethod
    def _cut(result: Result) -> Result:
        leading = (
            clause
            for clause in result.clauses
            if clause.fallback or clause.chains or any(wanted.sets for wanted in clause.rolls)
        )
        return Result(result.id, None, tuple(leading))


def _onward_rolls(outline: _Outline, sources: Mapping[str, Chart | Result]) -> dict[_Roll, _Rows]:
    """For each roll and each row that it can land on, the rolls that are sure to follow."""
    onward: dict[_Roll, _Rows] = {}
    waiting: list[_Roll] = [(name, ()) for name in sources]
    while waiting:
        roll = name, skip = waiting.pop()
        if roll in onward:
            continue
        rows: dict[tuple[_Roll, ...], None] = {}
        for result in _reachable(sources[name], skip):
            sure = [clause for clause, is_sure in outline.clauses(result) if is_sure]
            row = [(name, clause.skip) for clause in sure for _ in range(clause.again)]
            row += [(clause.subtable, ()) for clause in sure if clause.subtable]
            if not row:
                rows = {(): None}
                break
            rows[tuple(row)] = None
        onward[roll] = list(rows)
        waiting += {each for row in rows for each in row}
    return onward


def _reachable(source: Chart | Result, skip: Range) -> Iterable[Result]:
    if isinstance(source, Result):
        yield source
        return
    die = source.die.given({})
    for spans, result in source.rows:
        unskipped = (gap for span in spans for gap in gaps(skip, *span))
        if any(die is None or die.reaches(*span) for span in unskipped):
            yield result


def _fewest_rolls(onward: Mapping[_Roll, _Rows]) -> dict[_Roll, int]:
    """The fewest chained rolls after each roll, counted up until that is over the limit."""
    too_many = limits.CHAINED_ROLLS + 1
    fewest = dict.fromkeys(onward, 0)
    rising = [roll for roll, rows in onward.items() if rows != [()]]
    for _ in range(too_many):
        before = dict(fewest)
        for roll in rising:
            rows = (sum(1 + fewest[each] for each in row) for row in onward[roll])
            fewest[roll] = min([*rows, too_many])
        if fewest == before:
            break
    return fewest


def _worst_path(
    start: _Roll, onward: Mapping[_Roll, _Rows], fewest: Mapping[_Roll, int]
) -> tuple[list[str], str]:
    path, roll = {start: None}, start
    while onward[roll] and onward[roll][0]:
        roll = max(onward[roll][0], key=fewest.__getitem__)
        if roll in path:
            return [name for name, _ in [*path, roll]], "never end"
        path[roll] = None
    too_long = f"always pass the limit of {limits.CHAINED_ROLLS} chained rolls"
    return [name for name, _ in path], too_long if onward[roll] else "never end, as all are skipped"
