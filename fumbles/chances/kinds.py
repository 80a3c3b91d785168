"""Works out the chance of each kind of harm in a fumble, through all its saves and chains."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from fumbles.chances.chains import ChainLink, Chains, Event, Number, Spread
from fumbles.chances.courses import ChartRoll, Course, Courses
from fumbles.chances.odds import HARMLESS, ROLL_AGAIN
from fumbles.chances.rolls import landings
from fumbles.model import Column, Facts, Table
from fumbles.resolve.situation import Situation

_FIRST_ROLL = ChartRoll()
_NO_HARM = frozenset({HARMLESS, ROLL_AGAIN})


class _Harm(Enum):
    """Events that stand for several kinds at once, since kinds overlap and cannot be added up."""

    ANY = auto()
    NOT_MILD = auto()


class KindChances(NamedTuple):
    """Holds the chances of harm in one column, given a fumble.

    Attributes:
        by_kind: The chance of each kind that can come up there.
        harm: The chance of any harm that is not mild, or None for a table that gives no kinds.
    """

    by_kind: Mapping[str, Number]
    harm: Number | None


class Kinds:
    """Weighs the kinds of harm in a table's columns. The `mild` ones do not count as harm.

    `names` lists the kinds for the odds to show, and is empty for a table that gives none.
    """

    def __init__(self, table: Table, situation: Situation, mild: Collection[str]) -> None:
        self._table = table
        self._situation = situation
        self._mild = _NO_HARM.union(mild)
        self._courses: dict[tuple[tuple[str, bool], ...], Courses] = {}
        self.names = _kind_names(table)

    def chances(self, column: Column, *, facts: Facts, usual: Facts) -> KindChances:
        """Work out the chances in `column`. `facts` and `usual` are as for `Courses`."""
        if not self.names:
            return KindChances(by_kind={}, harm=None)
        spreads = self._spreads(column, self._courses_under(facts, usual))
        chains = Chains(spreads)
        by_kind = {kind: chains.chance(_FIRST_ROLL, kind) for kind in _kinds_in(spreads)}
        by_kind[HARMLESS] = 1 - chains.chance(_FIRST_ROLL, _Harm.ANY)
        return KindChances(by_kind=by_kind, harm=chains.chance(_FIRST_ROLL, _Harm.NOT_MILD))

    def _courses_under(self, facts: Facts, usual: Facts) -> Courses:
        """Columns that have the same facts share the work of following their results."""
        key = (*facts.items(), *usual.items())
        if key not in self._courses:
            amounts = self._situation.amounts_in(self._table)
            self._courses[key] = Courses(self._table, facts=facts, usual=usual, amounts=amounts)
        return self._courses[key]

    def _spreads(self, column: Column, courses: Courses) -> dict[ChartRoll, Spread]:
        """Work out how the first roll in `column` can go, and every roll that it can lead to."""
        spreads: dict[ChartRoll, Spread] = {}
        waiting = [_FIRST_ROLL]
        while waiting:
            roll = waiting.pop()
            if roll in spreads:
                continue
            spreads[roll] = self._spread(column, roll, courses)
            for link in spreads[roll].links:
                waiting.extend(link.onward)
        return spreads

    def _spread(self, column: Column, roll: ChartRoll, courses: Courses) -> Spread:
        rows = landings(
            self._table, column, self._situation, subtable=roll.subtable, skip=roll.skip
        )
        ends = Fraction(0)
        ends_with: dict[Event, Fraction] = defaultdict(Fraction)
        links = []
        for course, chance in courses.of_roll(rows, roll.saved):
            events = self._events(course)
            if course.onward:
                links.append(ChainLink(chance=chance, events=events, onward=_onward(course, roll)))
                continue
            ends += chance
            for event in events:
                ends_with[event] += chance
        return Spread(ends=ends, ends_with=ends_with, links=links)

    def _events(self, course: Course) -> set[Event]:
        """Collect the kinds of `course`, and the sorts of `_Harm` that those amount to."""
        events: set[Event] = set(course.kinds)
        if course.kinds - _NO_HARM:
            events.add(_Harm.ANY)
        if course.kinds - self._mild:
            events.add(_Harm.NOT_MILD)
        return events


def _kind_names(table: Table) -> list[str]:
    """List the table's own kinds in the order written, and then those that the odds add."""
    names: list[str] = []
    has_chains = False
    for clause in table.clauses():
        names += clause.kinds
        if clause.chains:
            has_chains = True
    if not names:
        return []
    if has_chains:
        names.append(ROLL_AGAIN)
    names.append(HARMLESS)
    return list(dict.fromkeys(names))


def _onward(course: Course, origin: ChartRoll) -> Counter[ChartRoll]:
    """Count the rolls that `course` leads to. To roll again is to roll on `origin`'s chart."""
    rolls: Counter[ChartRoll] = Counter()
    for roll in course.onward:
        if roll.subtable is None:
            roll = roll._replace(subtable=origin.subtable)
        rolls[roll] += 1
    return rolls


def _kinds_in(spreads: Mapping[ChartRoll, Spread]) -> list[str]:
    """List the kinds that can come up in any of `spreads`."""
    events: set[Event] = set()
    for spread in spreads.values():
        events.update(spread.ends_with)
        for link in spread.links:
            events.update(link.events)
    return [event for event in events if isinstance(event, str)]
