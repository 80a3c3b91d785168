"""Finds fallbacks and chained rolls that can never end, or never within the limit."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from fumbles import limits
from fumbles.dice.ranges import Range, gaps
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Node
from fumbles.model.results import Branch, EndlessFallbackError, Result, follow
from fumbles.model.tables import Chart, Column

_LONGEST_PATH_SHOWN = 8


def check_fallbacks(
    checker: Checker, named: Mapping[str, Result], starts: Iterable[tuple[Result, Node]]
) -> None:
    """Check that the fallbacks from each of `starts` end, and roll no second save for a fact."""
    leads = _Leads(named)
    for result, node in starts:
        try:
            branches = leads.of(result)
        except EndlessFallbackError as error:
            checker.problem(node, error.message)
            continue
        for branch in branches:
            hung_on = branch.unknown.keys() - branch.clause.conditions.keys()
            for fact in hung_on & {roll.sets for roll in branch.clause.rolls}:
                fault = f"this leads on '{fact}' to {branch.result.id}, whose own save sets it too"
                checker.problem(node, f"{fault}; give the second save a fact of its own")


def check_chains(
    checker: Checker,
    named: Mapping[str, Result],
    columns: Iterable[tuple[Column, Node]],
    subtables: Mapping[str, Chart],
    subtable_nodes: Mapping[str, Node],
) -> None:
    """Refuse a chart whose every row, whatever the facts, needs too many further rolls.

    Chains that hang on a fact or on luck are stopped as they are rolled, by the same limit.
    """
    leads = _Leads(named)
    sources: dict[str, Chart | Result] = {}
    nodes = {}
    for column, node in columns:
        if not column.chart and any(each.clause.again for each in leads.of(column.results[0])):
            checker.problem(node, "this column has no die to roll 'again'; give it a die and rows")
        else:
            name = f"column {', '.join(column.when.values())}" if column.when else "the table"
            sources[name], nodes[name] = column.source, node
    sequels = _every_sequel(leads, {**sources, **subtables})
    fewest = _fewest_further_rolls(sequels)
    reported: set[str] = set()
    for name, node in {**nodes, **subtable_nodes}.items():
        if name in reported or fewest[name, ()] <= limits.CHAINED_ROLLS:
            continue
        # This follows the longest chain from the first row, until it ends or repeats a roll.
        path: list[_Step] = [(name, ())]
        while any(sequels[path[-1]]) and path[-1] not in path[:-1]:
            path.append(max(sequels[path[-1]][0], key=fewest.__getitem__))
        charts = [chart for chart, _ in path]
        reported.update(charts)
        if path[-1] in path[:-1]:
            fault = "never end"
        elif not sequels[path[-1]]:
            fault = "never end, as all are skipped"
        elif name in nodes:
            fault = f"always pass the limit of {limits.CHAINED_ROLLS} chained rolls"
        else:
            # A subtable that is only too long matters no more than the rows that lead to it.
            continue
        if len(charts) > _LONGEST_PATH_SHOWN:
            charts[_LONGEST_PATH_SHOWN - 2 :] = ["..."]
        advice = "give one of them a row that rolls no further"
        checker.problem(node, f"the rolls {' -> '.join(charts)} {fault}; {advice}")


_Step = tuple[str, Range]
"""A roll in a chain: the name of its chart, and the totals that do not count."""

_Sequels = dict[_Step, list[tuple[_Step, ...]]]
"""For each row that a roll can land on, the rolls that are sure to follow."""


class _Leads:
    """Follows results by only the clauses that lead on, since thousands may share a long one."""

    def __init__(self, named: Mapping[str, Result]) -> None:
        self._named = named
        self._outlines = {name: self._outline(result) for name, result in named.items()}

    def of(self, result: Result) -> list[Branch]:
        """Each such clause that `result` can come to, where no fact is known."""
        is_named = self._named.get(result.id) is result
        start = self._outlines[result.id] if is_named else self._outline(result)
        return follow(self._outlines, start, {})

    @staticmethod
    def _outline(result: Result) -> Result:
        clauses = (
            clause
            for clause in result.clauses
            if clause.fallback or clause.chains or any(roll.sets for roll in clause.rolls)
        )
        return Result(result.id, None, tuple(clauses))


def _every_sequel(leads: _Leads, sources: Mapping[str, Chart | Result]) -> _Sequels:
    sequels: _Sequels = {}
    waiting: list[_Step] = [(chart, ()) for chart in sources]
    while waiting:
        chart, skip = step = waiting.pop()
        if step in sequels:
            continue
        found: dict[tuple[_Step, ...], None] = {}
        for result in _reachable(sources[chart], skip):
            sure = [branch.clause for branch in leads.of(result) if not branch.unknown]
            again = [(chart, clause.skip) for clause in sure for _ in range(clause.again)]
            sequel = (*again, *((clause.subtable, ()) for clause in sure if clause.subtable))
            if not sequel:
                # Where one row rolls no further, no other matters.
                found = {(): None}
                break
            found[sequel] = None
        sequels[step] = list(found)
        waiting += dict.fromkeys(chain(*found))
    return sequels


def _fewest_further_rolls(sequels: _Sequels) -> dict[_Step, int]:
    """The fewest chained rolls after each roll, counted up until that is over the limit."""
    too_many = limits.CHAINED_ROLLS + 1
    fewest = dict.fromkeys(sequels, 0)
    for _ in range(too_many):
        before = dict(fewest)
        for step, rows in sequels.items():
            lengths = (sum(1 + fewest[later] for later in sequel) for sequel in rows)
            fewest[step] = min([*lengths, too_many])
        if fewest == before:
            break
    return fewest


def _reachable(source: Chart | Result, skip: Range) -> Iterator[Result]:
    """The results that a roll can land on. A die that is not known can roll any total."""
    if isinstance(source, Result):
        yield source
        return
    die = source.die.given({})
    for spans, result in source.rows:
        if any(die is None or die.reaches(*gap) for span in spans for gap in gaps(skip, *span)):
            yield result
