"""Works out the chance of each kind of harm in a fumble, through all its saves and chains."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from fumbles import limits
from fumbles.chances.chains import ChainStep, Event, Number, Onward, Spread, event_chances
from fumbles.chances.rolls import chance_to_pass, landings
from fumbles.errors import UsageError
from fumbles.model.effects import HARMLESS, UNCLASSIFIED, Facts
from fumbles.model.plain_rows import PlainRows, Understood
from fumbles.model.read_only import NOTHING
from fumbles.model.results import Clause, Result, all_hold, follow
from fumbles.model.tables import Column, Table
from fumbles.resolve.situation import Situation
from fumbles.text import distinct

ROLL_AGAIN = "roll-again"
"""The kind of a fumble that leads to another roll, on the same chart or on a subtable."""

_NO_HARM = frozenset({HARMLESS, ROLL_AGAIN})


class _Harm(Enum):
    """Events that stand for several kinds at once, since kinds overlap and cannot be added up."""

    ANY = auto()
    NOT_MILD = auto()


class KindChances(NamedTuple):
    """The chances of harm in one column, given a fumble.

    Attributes:
        by_kind: The chance of each kind that can come up there.
        harm: The chance of any harm that is classified and not mild, if the table has kinds.
        unclassified: The ids of the results that may do harm, of no kind that is known.
    """

    by_kind: Mapping[str, Number] = NOTHING
    harm: Number | None = None
    unclassified: tuple[str, ...] = ()


class _Course(NamedTuple):
    """One way that a result can go, once every fact is given or assumed. Each save makes two."""

    saved: frozenset[tuple[str, bool]]
    kinds: frozenset[str] = frozenset()
    onward: Onward = ()
    may_harm: bool = False


class Kinds:
    """Weighs the kinds of harm in a table's columns. The `mild` ones do not count as harm.

    `names` lists the kinds for the odds to show, and is empty for a table that has none at all.
    """

    def __init__(self, table: Table, situation: Situation, mild: Collection[str]) -> None:
        self._table = table
        self._situation = situation
        self._amounts = situation.amounts_in(table)
        self._mild = _NO_HARM.union(mild, [UNCLASSIFIED])
        self._rows = PlainRows(table)
        self._known: dict[Hashable, dict[_Course, Fraction]] = {}

        # The table's own kinds come in the order written, and then those that the odds add.
        columns = {self._sufferer_in(column): column for column in table.columns}
        own = [
            kind
            for column in columns.values()
            for result in table.every_result()
            for clause in result.clauses
            for kind in self._does(column, result, clause).kinds
        ]
        chains = any(clause.chains for clause in table.clauses())
        added = distinct(
            UNCLASSIFIED if self._rows.are_read_for_kinds else None,
            ROLL_AGAIN if chains else None,
            HARMLESS,
        )
        self.names = distinct(*(name for name in own if name not in added), *added) if own else ()

    def chances(self, column: Column, facts: Facts, usual: Facts) -> KindChances:
        """`facts` leaves out those that saves set. `usual` is for a save that is never rolled."""
        if not self.names:
            results = column.results if self._rows.are_read_for_kinds else []
            return KindChances(unclassified=distinct(*(result.id for result in results)))
        alike = (self._sufferer_in(column), *facts.items(), *usual.items())
        unclassified = []
        spreads: dict[ChainStep, Spread] = {}
        waiting = [ChainStep()]
        while waiting:
            step = waiting.pop()
            if step in spreads:
                continue
            spread: dict[tuple[frozenset[Event], Onward], Fraction] = defaultdict(Fraction)
            for result, share in landings(
                self._table, column, self._situation, step.subtable, step.skip
            ):
                # Columns that have the same facts share the work of following a result.
                key = id(result), step.saved, alike
                if key not in self._known:
                    self._known[key] = self._courses(column, result, step, facts, usual)
                kinds: set[Event] = set()
                for course, chance in self._known[key].items():
                    # To roll again is to roll on the same chart.
                    onward = (
                        each._replace(subtable=each.subtable or step.subtable)
                        for each in course.onward
                    )
                    events = self._events(course)
                    spread[events, tuple(onward)] += share * chance
                    kinds |= events
                if UNCLASSIFIED in kinds:
                    name = f"{step.subtable} {result.id}" if step.subtable else result.id
                    unclassified.append(name)
            spreads[step] = spread
            waiting += (each for _, onward in spread for each in onward)
        found = event_chances(spreads)
        by_kind = {kind: chance for kind, chance in found.items() if isinstance(kind, str)}
        by_kind[HARMLESS] = 1 - found.get(_Harm.ANY, Fraction(0))
        harm = found.get(_Harm.NOT_MILD, Fraction(0))
        return KindChances(by_kind, harm, distinct(*unclassified))

    def _sufferer_in(self, column: Column) -> str | None:
        return self._rows.sufferers[column.heading] if self._rows.are_read_for_kinds else None

    def _does(self, column: Column, result: Result, clause: Clause) -> Understood:
        """A clause's effects and kinds, whether it gives them or only says them."""
        if self._rows.are_read_for_kinds and not result.has_effect_keys:
            return self._rows.understood(column, result, clause)
        return Understood(clause.effects, clause.kinds)

    def _events(self, course: _Course) -> frozenset[Event]:
        """The kinds of `course`, with those that no clause states, and what they amount to."""
        kinds = set(course.kinds or ([UNCLASSIFIED] if course.may_harm else []))
        events: set[Event] = {*kinds, ROLL_AGAIN} if course.onward else {*kinds}
        if kinds - _NO_HARM:
            events.add(_Harm.ANY)
        if kinds - self._mild:
            events.add(_Harm.NOT_MILD)
        return frozenset(events)

    def _courses(
        self, column: Column, result: Result, step: ChainStep, facts: Facts, usual: Facts
    ) -> dict[_Course, Fraction]:
        """The chance of each course of `result`, worked out one clause at a time."""
        courses = {_Course(step.saved): Fraction(1)}
        for branch in follow(self._table.results, result, facts):
            clause = branch.clause
            applying = {
                course: courses.pop(course)
                for course in list(courses)
                if all_hold(branch.unknown, {**usual, **dict(course.saved)})
            }
            for roll in clause.rolls:
                if roll.sets and roll.sets not in facts and (check := roll.check(self._amounts)):
                    applying = _after_a_save(applying, roll.sets, chance_to_pass(check, roll.half))
                    if len(courses) + len(applying) > limits.COURSES:
                        limit = f"the limit of {limits.COURSES:,} ways for its saves to go"
                        raise UsageError(f"result {result.id} is over {limit}; give it fewer saves")
            effects, kinds = self._does(column, branch.result, clause)
            may_harm = bool(effects) or (not kinds and self._rows.may_harm(branch.result, clause))
            for course, chance in applying.items():
                onward = (ChainStep(None, clause.skip, course.saved),) * clause.again
                if clause.subtable:
                    onward += (ChainStep(clause.subtable, (), course.saved),)
                longer = course._replace(
                    kinds=course.kinds.union(kinds),
                    onward=course.onward + onward,
                    may_harm=course.may_harm or may_harm,
                )
                courses[longer] = courses.get(longer, 0) + chance
        return courses


def _after_a_save(
    courses: dict[_Course, Fraction], fact: str, passing: Fraction
) -> dict[_Course, Fraction]:
    after: dict[_Course, Fraction] = defaultdict(Fraction)
    for course, chance in courses.items():
        for holds, share in ((True, passing), (False, 1 - passing)):
            if share:
                saved = frozenset({**dict(course.saved), fact: holds}.items())
                after[course._replace(saved=saved)] += chance * share
    return after
