"""Finds fallbacks and chained rolls that can never end, or never within the limit."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.ranges import Range, gaps
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Node
from fumbles.model.fallbacks import Branch, EndlessFallbackError, follow
from fumbles.model.results import Clause, Result
from fumbles.model.tables import Chart, Column

_LONGEST_PATH_SHOWN_WHOLE = 8
_SHOWN_OF_A_LONGER_PATH = 6


def check_fallbacks(
    checker: Checker, named: Mapping[str, Result], starts: Iterable[tuple[Result, Node]]
) -> None:
    """Check that the fallbacks from each of `starts` end, and roll no second save for a fact."""
    outline = _Outline(named)
    for result, node in starts:
        try:
            branches = outline.branches(result)
        except EndlessFallbackError as error:
            checker.problem(node, error.message)
            continue
        for branch in branches:
            for fact in _facts_set_again(branch):
                leads = f"this leads on '{fact}' to {branch.result.id}, whose own save sets it too"
                checker.problem(node, f"{leads}; give the second save a fact of its own")


def _facts_set_again(branch: Branch) -> Iterator[str]:
    """The facts that a clause's saves set, though a fallback to that clause hung on them."""
    clause = branch.clause
    set_by_saves = {roll.sets for roll in clause.rolls}
    for fact in branch.unknown:
        if fact in set_by_saves and fact not in clause.conditions:
            yield fact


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
    outline = _Outline(named)
    column_sources: dict[str, Chart | Result] = {}
    column_nodes: dict[str, Node] = {}
    for column, node in columns:
        if isinstance(column.source, Result) and outline.may_roll_again(column.source):
            checker.problem(node, "this column has no die to roll 'again'; give it a die and rows")
            continue
        name = _name_of(column)
        column_sources[name] = column.source
        column_nodes[name] = node

    chains = _Chains(outline, sources={**column_sources, **subtables})
    reported: set[str] = set()
    for name, node in {**column_nodes, **subtable_nodes}.items():
        if name in reported or not chains.always_pass_the_limit(name):
            continue
        path = chains.worst_path(name)
        reported.update(roll.chart for roll in path)
        if path[-1] in path[:-1]:
            fault = "never end"
        elif chains.skip_every_row(path[-1]):
            fault = "never end, as all are skipped"
        elif name in column_nodes:
            fault = f"always pass the limit of {limits.CHAINED_ROLLS} chained rolls"
        else:
            # A subtable that is only too long matters no more than the rows that lead to it.
            continue
        advice = "give one of them a row that rolls no further"
        checker.problem(node, f"the rolls {_shown(path)} {fault}; {advice}")


class _Roll(NamedTuple):
    """A roll on the chart with that name, on which the totals in `skip` do not count."""

    chart: str
    skip: Range = ()


_Sequel = tuple[_Roll, ...]
"""The rolls that are sure to follow from one row."""

_NO_SEQUEL: _Sequel = ()


def _name_of(column: Column) -> str:
    if not column.when:
        return "the table"
    return f"column {', '.join(column.when.values())}"


def _shown(path: list[_Roll]) -> str:
    names = [roll.chart for roll in path]
    if len(names) > _LONGEST_PATH_SHOWN_WHOLE:
        names = [*names[:_SHOWN_OF_A_LONGER_PATH], "..."]
    return " -> ".join(names)


class _Outline:
    """The results with only the clauses that lead on, so that following a long one is quick."""

    def __init__(self, named: Mapping[str, Result]) -> None:
        self._whole = named
        self._outlined = {name: _outlined(result) for name, result in named.items()}

    def branches(self, result: Result) -> list[Branch]:
        """Find each clause that `result` can come to, where no fact is known."""
        is_named = self._whole.get(result.id) is result
        if is_named:
            return follow(self._outlined, self._outlined[result.id], {})
        return follow(self._outlined, _outlined(result), {})

    def may_roll_again(self, result: Result) -> bool:
        """Say whether `result` rolls again under some facts."""
        return any(branch.clause.again for branch in self.branches(result))

    def sequel(self, result: Result, chart: str) -> _Sequel:
        """List the rolls that follow from `result` on that chart, whatever the facts."""
        sure = [branch.clause for branch in self.branches(result) if not branch.unknown]
        rolls = []
        for clause in sure:
            rolls += [_Roll(chart, clause.skip)] * clause.again
        rolls += [_Roll(clause.subtable) for clause in sure if clause.subtable]
        return tuple(rolls)


def _outlined(result: Result) -> Result:
    return Result(id=result.id, title=None, clauses=tuple(filter(_leads_on, result.clauses)))


def _leads_on(clause: Clause) -> bool:
    if clause.fallback or clause.chains:
        return True
    return any(roll.sets for roll in clause.rolls)


class _Chains:
    """Works out how the rolls on a table's charts, which `sources` has by name, lead on."""

    def __init__(self, outline: _Outline, sources: Mapping[str, Chart | Result]) -> None:
        self._outline = outline
        self._sources = sources
        self._sequels = self._sequels_of_every_roll()
        self._fewest = self._fewest_further_rolls()

    def always_pass_the_limit(self, chart: str) -> bool:
        """Say whether even the luckiest chain from that chart is over the limit."""
        return self._fewest[_Roll(chart)] > limits.CHAINED_ROLLS

    def skip_every_row(self, roll: _Roll) -> bool:
        """Say whether `roll` is left with no row to land on."""
        return not self._sequels[roll]

    def worst_path(self, chart: str) -> list[_Roll]:
        """Follow the longest chain from a chart's first row, until it ends or repeats a roll."""
        roll = _Roll(chart)
        path = {roll: None}
        while self._sequels[roll]:
            first_sequel = self._sequels[roll][0]
            if first_sequel == _NO_SEQUEL:
                break
            roll = max(first_sequel, key=self._fewest.__getitem__)
            if roll in path:
                return [*path, roll]
            path[roll] = None
        return list(path)

    def _sequels_of_every_roll(self) -> dict[_Roll, list[_Sequel]]:
        sequels: dict[_Roll, list[_Sequel]] = {}
        waiting = [_Roll(chart) for chart in self._sources]
        while waiting:
            roll = waiting.pop()
            if roll in sequels:
                continue
            sequels[roll] = self._sequels_of(roll)
            for sequel in sequels[roll]:
                waiting += set(sequel)
        return sequels

    def _sequels_of(self, roll: _Roll) -> list[_Sequel]:
        """The sequels of the rows that `roll` can land on. If one has none, no other matters."""
        sequels: dict[_Sequel, None] = {}
        for result in _reachable(self._sources[roll.chart], roll.skip):
            sequel = self._outline.sequel(result, roll.chart)
            if sequel == _NO_SEQUEL:
                return [_NO_SEQUEL]
            sequels[sequel] = None
        return list(sequels)

    def _fewest_further_rolls(self) -> dict[_Roll, int]:
        """The fewest chained rolls after each roll, counted up until that is over the limit."""
        too_many = limits.CHAINED_ROLLS + 1
        fewest = dict.fromkeys(self._sequels, 0)
        rising = [roll for roll, sequels in self._sequels.items() if sequels != [_NO_SEQUEL]]
        for _ in range(too_many):
            before = dict(fewest)
            for roll in rising:
                lengths = [_length(sequel, fewest) for sequel in self._sequels[roll]]
                fewest[roll] = min([*lengths, too_many])
            if fewest == before:
                break
        return fewest


def _length(sequel: _Sequel, further_rolls: Mapping[_Roll, int]) -> int:
    """The rolls in a sequel, with all that follow from them."""
    return sum(1 + further_rolls[roll] for roll in sequel)


def _reachable(source: Chart | Result, skip: Range) -> Iterator[Result]:
    """The results that a roll can land on, where the totals in `skip` do not count."""
    if isinstance(source, Result):
        yield source
        return
    die = source.die.given({})
    for row in source.rows:
        if _can_land_on(row.spans, die, skip):
            yield row.result


def _can_land_on(spans: Range, die: Dice | None, skip: Range) -> bool:
    """Whether `die` can roll a total in `spans` that is not skipped. An unknown die rolls any."""
    for span in spans:
        for unskipped in gaps(skip, span.low, span.high):
            if die is None or die.reaches(unskipped.low, unskipped.high):
                return True
    return False
