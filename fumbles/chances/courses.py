"""Works out the courses that a result can take once every fact is given or assumed.

A result with no saves has just one course. Each save makes it branch.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from fumbles import limits
from fumbles.chances.odds import ROLL_AGAIN
from fumbles.chances.rolls import Landing, chance_to_pass
from fumbles.dice.notation import Amounts
from fumbles.dice.ranges import OPEN, Range, Span
from fumbles.errors import UsageError
from fumbles.model.effects import UNCLASSIFIED, Facts
from fumbles.model.fallbacks import Branch, follow
from fumbles.model.plain_rows import Understood
from fumbles.model.results import Clause, FollowUp, Result
from fumbles.model.tables import Table

Saved = frozenset[tuple[str, bool]]
"""The facts that saves have settled so far, each with whether it holds."""


class ChartRoll(NamedTuple):
    """Describes a roll on a chart, with all that its odds depend on.

    Attributes:
        subtable: The subtable that it is made on, or None for the column's own chart.
        skip: The totals that are rolled anew.
        saved: What the saves before it have settled.
    """

    subtable: str | None = None
    skip: Range = ()
    saved: Saved = frozenset()


class Course(NamedTuple):
    """Describes one way that a result can go.

    Attributes:
        kinds: The kinds of harm that it does.
        onward: The rolls that it leads to. One with no subtable is on the same chart again.
        has_effect: Whether it leaves an effect, while it is still being followed.
        saved: What its saves have settled, while it is still being followed.
    """

    kinds: frozenset[str] = frozenset()
    onward: tuple[ChartRoll, ...] = ()
    has_effect: bool = False
    saved: Saved = frozenset()


class Alike(NamedTuple):
    """Holds results that take the same courses, and the chance that a roll takes each of those."""

    results: list[Result]
    chances: dict[Course, Fraction]


class _Mechanics(NamedTuple):
    """All of a clause that bears on the odds, which leaves out its words."""

    conditions: tuple[tuple[str, bool], ...]
    kinds: tuple[str, ...]
    fallback: str | None
    again: int
    skip: Range
    subtable: str | None
    saves: tuple[FollowUp, ...]
    has_effect: bool


_Likeness = str | tuple[_Mechanics, ...]
"""What results that take the same courses have in common: an id, or their mechanics."""


class Courses:
    """Follows a table's results under one set of facts, and remembers where they led.

    `facts` leaves out those that saves set. `usual` is for a save that is never rolled. `does`
    gives the effects and the kinds of a result's clause.
    """

    def __init__(
        self,
        table: Table,
        does: Callable[[Result, Clause], Understood],
        *,
        facts: Facts,
        usual: Facts,
        amounts: Amounts,
    ) -> None:
        self._table = table
        self._does = does
        self._facts = facts
        self._usual = usual
        self._amounts = amounts
        self._known: dict[tuple[_Likeness, Saved], dict[Course, Fraction]] = {}

    def of_roll(self, landings: Sequence[Landing], saved: Saved) -> Iterator[Alike]:
        """Yield the results that a roll can land on, with the chance of each of their courses.

        Rows that differ only in their words share the work.
        """
        alike: dict[_Likeness, list[Landing]] = defaultdict(list)
        for landing in landings:
            alike[self._likeness(landing.result)].append(landing)

        all_ways = _ways_in(landings)
        for likeness, group in alike.items():
            key = (likeness, saved)
            if key not in self._known:
                self._known[key] = self._of_result(group[0].result, saved)
            share = Fraction(_ways_in(group), all_ways)
            chances = {course: chance * share for course, chance in self._known[key].items()}
            yield Alike([landing.result for landing in group], chances)

    def _likeness(self, result: Result) -> _Likeness:
        if self._table.is_inline(result):
            return tuple(_mechanics(each, self._does(result, each)) for each in result.clauses)
        return result.id

    def _of_result(self, result: Result, saved: Saved) -> dict[Course, Fraction]:
        """Work out the chance of each course of `result`, one clause at a time."""
        courses = {Course(saved=saved): Fraction(1)}
        for branch in follow(self._table.results, result, self._facts):
            courses = self._after_branch(courses, branch)
            if len(courses) > limits.COURSES:
                limit = f"the limit of {limits.COURSES:,} ways for its saves to go"
                raise UsageError(f"result {result.id} is over {limit}; give it fewer saves")

        finished: dict[Course, Fraction] = defaultdict(Fraction)
        for course, chance in courses.items():
            finished[_finished(course)] += chance
        return finished

    def _after_branch(
        self, courses: dict[Course, Fraction], branch: Branch
    ) -> dict[Course, Fraction]:
        """Take each of `courses` through the clause of `branch`, if that applies to it."""
        after: dict[Course, Fraction] = defaultdict(Fraction)
        does = self._does(branch.result, branch.clause)
        for course, chance in courses.items():
            if not self._applies(branch, course.saved):
                after[course] += chance
                continue
            for saved, share in self._after_saves(branch.clause, course.saved).items():
                after[_extended(course, branch.clause, does, saved)] += chance * share
        return after

    def _applies(self, branch: Branch, saved: Saved) -> bool:
        settled = dict(saved)
        for name, wanted in branch.unknown.items():
            if settled.get(name, self._usual[name]) != wanted:
                return False
        return True

    def _after_saves(self, clause: Clause, saved: Saved) -> dict[Saved, Fraction]:
        """Work out the chance of each way that the saves of `clause` can go."""
        chances = {saved: Fraction(1)}
        for roll in clause.rolls:
            check = roll.check(self._amounts)
            if check and roll.sets and roll.sets not in self._facts:
                if roll.half:
                    check = check._replace(totals=_before_halving(check.totals))
                passing = chance_to_pass(check)
                chances = _after_save(chances, fact=roll.sets, passing=passing)
            if len(chances) > limits.COURSES:
                break
        return {settled: chance for settled, chance in chances.items() if chance}


def _ways_in(landings: Sequence[Landing]) -> int:
    return sum(landing.ways for landing in landings)


def _after_save(
    chances: dict[Saved, Fraction], *, fact: str, passing: Fraction
) -> dict[Saved, Fraction]:
    """Split each of `chances` in two, by whether a save that settles `fact` is passed."""
    after: dict[Saved, Fraction] = defaultdict(Fraction)
    for saved, chance in chances.items():
        after[_settled(saved, fact, holds=True)] += chance * passing
        after[_settled(saved, fact, holds=False)] += chance * (1 - passing)
    return after


def _settled(saved: Saved, fact: str, *, holds: bool) -> Saved:
    facts = dict(saved)
    facts[fact] = holds
    return frozenset(facts.items())


def _before_halving(halves: Range) -> Range:
    """Return the totals whose half is among `halves`."""
    totals = []
    for span in halves:
        # Half of any total is at least 1.
        if span.high < 1:
            continue
        if span.low > 1:
            low = 2 * span.low
        else:
            low = -OPEN
        totals.append(Span(low, 2 * span.high + 1))
    return tuple(totals)


def _extended(course: Course, clause: Clause, does: Understood, saved: Saved) -> Course:
    """Add what `clause` does to `course`, with its saves gone as `saved` says."""
    onward = list(course.onward)
    for _ in range(clause.again):
        onward.append(ChartRoll(skip=clause.skip, saved=saved))
    if clause.subtable:
        onward.append(ChartRoll(subtable=clause.subtable, saved=saved))
    return Course(
        kinds=course.kinds.union(does.kinds),
        onward=tuple(onward),
        has_effect=course.has_effect or bool(does.effects),
        saved=saved,
    )


def _finished(course: Course) -> Course:
    """Add the kinds that no clause states, and drop what mattered only on the way."""
    kinds = course.kinds
    if not kinds and course.has_effect:
        kinds |= {UNCLASSIFIED}
    if course.onward:
        kinds |= {ROLL_AGAIN}
    return Course(kinds=kinds, onward=course.onward)


def _mechanics(clause: Clause, does: Understood) -> _Mechanics:
    saves = [roll for roll in clause.rolls if roll.sets]
    return _Mechanics(
        conditions=tuple(clause.conditions.items()),
        kinds=does.kinds,
        fallback=clause.fallback,
        again=clause.again,
        skip=clause.skip,
        subtable=clause.subtable,
        saves=tuple(saves),
        has_effect=bool(does.effects),
    )
