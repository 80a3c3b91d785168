"""The courses that a result can take once every fact is given or assumed: saves make it branch."""

from collections import Counter
from collections.abc import Hashable, Iterator
from fractions import Fraction
from typing import NamedTuple

from fumbles import limits
from fumbles.chances import ROLL_AGAIN, UNCLASSIFIED
from fumbles.chances.rows import chance_of
from fumbles.dice.expressions import Amounts
from fumbles.dice.ranges import OPEN, Range, Span
from fumbles.errors import UsageError
from fumbles.model import Clause, Facts, FollowUp, Result, Table
from fumbles.model.fallbacks import Branch, follow

Saved = frozenset[tuple[str, bool]]


class Onward(NamedTuple):
    """A chained roll: on a subtable, or with None on the same chart again."""

    subtable: str | None
    skip: Range
    saved: Saved


class Course(NamedTuple):
    kinds: frozenset[str] = frozenset()
    onward: tuple[Onward, ...] = ()
    has_effect: bool = False
    saved: Saved = frozenset()


class Courses:
    """`facts` leaves out those that saves set. `usual` is for a save that is never rolled."""

    def __init__(self, table: Table, facts: Facts, usual: Facts, amounts: Amounts) -> None:
        self._table = table
        self._facts = facts
        self._usual = usual
        self._amounts = amounts
        self._known: dict[Hashable, dict[Course, Fraction]] = {}

    def of(self, result: Result, saved: Saved) -> dict[Course, Fraction]:
        """The chance of each course. Rows that differ only in their words share the work."""
        is_inline = self._table.is_inline(result)
        key = tuple(map(_mechanics, result.clauses)) if is_inline else result.id, saved
        if key not in self._known:
            self._known[key] = self._worked_out(result, saved)
        return self._known[key]

    def _worked_out(self, result: Result, saved: Saved) -> dict[Course, Fraction]:
        courses = {Course(saved=saved): Fraction(1)}
        for branch in follow(self._table.results, result, self._facts):
            before, courses = courses, Counter()  # type: ignore[assignment]
            for course, chance in before.items():
                for following, share in self._after(course, branch):
                    courses[following] += chance * share
            if len(courses) > limits.COURSES:
                limit = f"the limit of {limits.COURSES:,} ways for its saves to go"
                raise UsageError(f"result {result.id} is over {limit}; give it fewer saves")
        finished: dict[Course, Fraction] = {}
        for (kinds, onward, has_effect, _), chance in courses.items():
            kinds |= {UNCLASSIFIED} if has_effect and not kinds else set()
            course = Course(kinds | {ROLL_AGAIN} if onward else kinds, onward)
            finished[course] = finished.get(course, Fraction(0)) + chance
        return finished

    def _after(self, course: Course, branch: Branch) -> Iterator[tuple[Course, Fraction]]:
        settled, clause = dict(course.saved), branch.clause
        if any(settled.get(n, self._usual[n]) != holds for n, holds in branch.unknown.items()):
            yield course, Fraction(1)
            return
        for saved, chance in self._saves(clause, settled):
            onward = [Onward(None, clause.skip, saved)] * clause.again
            onward += [Onward(clause.subtable, (), saved)] if clause.subtable else []
            has_effect = course.has_effect or bool(clause.effects)
            kinds = course.kinds.union(clause.kinds)
            yield Course(kinds, (*course.onward, *onward), has_effect, saved), chance

    def _saves(self, clause: Clause, settled: Facts) -> list[tuple[Saved, Fraction]]:
        """Each way that the clause's saves can go."""
        ways = {frozenset(settled.items()): Fraction(1)}
        for wanted in clause.rolls:
            dice = wanted.dice.given(self._amounts) if wanted.dice else None
            if dice and wanted.sets and wanted.sets not in self._facts:
                passing = chance_of(dice, _before_halving(wanted))
                before, ways = ways, {}
                for saved, chance in before.items():
                    for passed, share in ((True, passing), (False, 1 - passing)):
                        key = frozenset({**dict(saved), wanted.sets: passed}.items())
                        ways[key] = ways.get(key, Fraction(0)) + chance * share
            if len(ways) > limits.COURSES:
                break
        return [(saved, chance) for saved, chance in ways.items() if chance]


def _before_halving(wanted: FollowUp) -> Range:
    """The totals of the dice themselves that pass. Half of any total is at least 1."""
    if not wanted.half:
        return wanted.passes
    possible = (span for span in wanted.passes if span.high >= 1)
    return tuple(Span(2 * low if low > 1 else -OPEN, 2 * high + 1) for low, high in possible)


def _mechanics(clause: Clause) -> Hashable:
    chains = clause.fallback, clause.again, clause.skip, clause.subtable
    saves = tuple(wanted for wanted in clause.rolls if wanted.sets)
    return tuple(clause.conditions.items()), clause.kinds, chains, saves, bool(clause.effects)
