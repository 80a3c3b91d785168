"""Works out the chance of each kind of harm in a fumble, through all its saves and chains."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import NamedTuple

from fumbles.chances.chains import ChainLink, Chains, Event, Number, Spread
from fumbles.chances.courses import Alike, ChartRoll, Course, Courses
from fumbles.chances.odds import ROLL_AGAIN
from fumbles.chances.rolls import landings
from fumbles.model.effects import HARMLESS, UNCLASSIFIED, Facts
from fumbles.model.plain_rows import PlainRows, Understood
from fumbles.model.results import Clause, Result
from fumbles.model.tables import Column, Table
from fumbles.resolve.situation import Situation

_FIRST_ROLL = ChartRoll()
_NO_HARM = frozenset({HARMLESS, ROLL_AGAIN})


class _Harm(Enum):
    """Events that stand for several kinds at once, since kinds overlap and cannot be added up."""

    ANY = auto()
    NOT_MILD = auto()


class Kindless(NamedTuple):
    """Gathers the ids of the results that have no kind, by what they are counted as."""

    harmless: dict[str, None]
    unclassified: dict[str, None]

    def note(self, alike: Alike, subtable: str | None) -> None:
        """Take note of those results, if they are such. A subtable's go by its name too."""
        kinds = {kind for course in alike.chances for kind in course.kinds}
        start = f"{subtable} " if subtable else ""
        ids = dict.fromkeys(start + result.id for result in alike.results)
        if not kinds:
            self.harmless.update(ids)
        elif UNCLASSIFIED in kinds:
            self.unclassified.update(ids)


class KindChances(NamedTuple):
    """Holds the chances of harm in one column, given a fumble.

    Attributes:
        by_kind: The chance of each kind that can come up there.
        harm: The chance of any harm that is classified and not mild, or None for a table that
            gives no kinds.
        kindless: The results there that have no kind of their own.
    """

    by_kind: Mapping[str, Number]
    harm: Number | None
    kindless: Kindless


class Kinds:
    """Weighs the kinds of harm in a table's columns. The `mild` ones do not count as harm.

    `names` lists the kinds for the odds to show, and is empty for a table that has none at all.
    """

    def __init__(self, table: Table, situation: Situation, mild: Collection[str]) -> None:
        self._table = table
        self._situation = situation
        self._mild = _NO_HARM.union(mild, [UNCLASSIFIED])
        self._rows = PlainRows(table)
        self._courses: dict[object, Courses] = {}
        self.names = self._names()

    def chances(self, column: Column, *, facts: Facts, usual: Facts) -> KindChances:
        """Work out the chances in `column`. `facts` and `usual` are as for `Courses`."""
        kindless = Kindless(harmless={}, unclassified={})
        if not self.names:
            if self._rows.are_read_for_kinds:
                kindless.unclassified.update(dict.fromkeys(each.id for each in column.results))
            return KindChances(by_kind={}, harm=None, kindless=kindless)
        spreads = self._spreads(column, self._courses_in(column, facts, usual), kindless)
        chains = Chains(spreads)
        by_kind = {kind: chains.chance(_FIRST_ROLL, kind) for kind in _kinds_in(spreads)}
        by_kind[HARMLESS] = 1 - chains.chance(_FIRST_ROLL, _Harm.ANY)
        return KindChances(by_kind, chains.chance(_FIRST_ROLL, _Harm.NOT_MILD), kindless)

    def _does(self, column: Column, result: Result, clause: Clause) -> Understood:
        """A clause's effects and kinds, whether it gives them or only says them."""
        if self._rows.are_read_for_kinds and not result.has_effect_keys:
            return self._rows.understood(column, result, clause)
        return Understood(clause.effects, clause.kinds)

    def _sufferer_in(self, column: Column) -> str | None:
        return self._rows.sufferers[column.heading] if self._rows.are_read_for_kinds else None

    def _names(self) -> list[str]:
        """List the table's own kinds in the order written, and then those that the odds add."""
        columns = {self._sufferer_in(column): column for column in self._table.columns}
        names = [
            kind
            for column in columns.values()
            for result in self._table.every_result()
            for clause in result.clauses
            for kind in self._does(column, result, clause).kinds
        ]
        if not names:
            return []
        added = [UNCLASSIFIED] if self._rows.are_read_for_kinds else []
        added += [ROLL_AGAIN] if any(clause.chains for clause in self._table.clauses()) else []
        added += [HARMLESS]
        return [*dict.fromkeys(name for name in names if name not in added), *added]

    def _courses_in(self, column: Column, facts: Facts, usual: Facts) -> Courses:
        """Columns that have the same facts share the work of following their results."""
        key = (self._sufferer_in(column), *facts.items(), *usual.items())
        if key not in self._courses:
            amounts = self._situation.amounts_in(self._table)
            does = partial(self._does, column)
            self._courses[key] = Courses(
                self._table, does, facts=facts, usual=usual, amounts=amounts
            )
        return self._courses[key]

    def _spreads(
        self, column: Column, courses: Courses, kindless: Kindless
    ) -> dict[ChartRoll, Spread]:
        """Work out how the first roll in `column` can go, and every roll that it can lead to."""
        spreads: dict[ChartRoll, Spread] = {}
        waiting = [_FIRST_ROLL]
        while waiting:
            roll = waiting.pop()
            if roll in spreads:
                continue
            rows = landings(
                self._table, column, self._situation, subtable=roll.subtable, skip=roll.skip
            )
            results = list(courses.of_roll(rows, roll.saved))
            for alike in results:
                kindless.note(alike, roll.subtable)
            spreads[roll] = self._spread(roll, results)
            for link in spreads[roll].links:
                waiting.extend(link.onward)
        return spreads

    def _spread(self, roll: ChartRoll, results: Sequence[Alike]) -> Spread:
        ends = Fraction(0)
        ends_with: dict[Event, Fraction] = defaultdict(Fraction)
        links = []
        for course, chance in chain.from_iterable(alike.chances.items() for alike in results):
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
