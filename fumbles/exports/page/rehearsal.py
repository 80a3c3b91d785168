"""Lets the resolver go through a result with no dice, by standing in for each roll."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from fumbles.answer.rolls import Roll
from fumbles.dice.checks import AT_LEAST, Check, Goal
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Expression
from fumbles.dice.ranges import OPEN, Span, range_text
from fumbles.dice.source import DiceSource
from fumbles.exports.page import terms
from fumbles.exports.page.dice_terms import dice_terms
from fumbles.exports.page.fields import Fields
from fumbles.exports.page.forks import Way
from fumbles.exports.page.terms import Blank, StandIn, Term
from fumbles.marks import Text
from fumbles.model.effects import Facts
from fumbles.model.results import FollowUp
from fumbles.resolve.scene import Scene, labelled
from fumbles.resolve.throws import Throws

# Two digits take about the room of a real roll, and are never a singular.
_FIRST_STAND_IN = 10
_NEVER_THROWN = Throws(DiceSource(seed=0))


class Keys:
    """Numbers the places in one result where dice are thrown, alike on every way through it."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def of(self, place: Hashable) -> int:
        """The number of `place`."""
        return self._numbers.setdefault(place, len(self._numbers))


class Rehearsed(NamedTuple):
    """A roll that the page will make: its name and dice, what those show, and their total."""

    name: str
    dice: Dice
    natural: Term
    total: StandIn


class Verdict(NamedTuple):
    """How a roll `against` some totals went. `natural` is set if that overruled its total."""

    against: str
    passed: bool
    natural: int | None = None


class Rehearsal(Scene):
    """Makes each roll a `StandIn`. `way` says how the saves go, and what the fields hold."""

    def __init__(self, facts: Facts, fields: Fields, way: Way, keys: Keys) -> None:
        super().__init__(_NEVER_THROWN, facts, fields.fixed)
        self._fields = fields
        self._way = way
        self._keys = keys
        self._stand_ins = Keys()
        self._surely_positive: set[Term] = set()
        self._times_asked: Counter[tuple[str, str]] = Counter()

    def dice(self, expression: Expression) -> Dice | None:
        """The dice that `expression` comes to, unless it needs a number from a field."""
        return expression.given(self._fields.amounts_for(expression, self._way))

    def roll(self, expression: Expression, label: str, place: str, aside: bool) -> Roll | None:
        """Stand in for the dice in a text, or those for how long an effect lasts."""
        rehearsed = self.rehearsed(expression, place, str(expression))
        if rehearsed is None:
            return None
        return labelled(label, rehearsed.total, rehearsed.name)

    def with_dice(self, wanted: FollowUp, expression: Expression, place: str) -> Roll | None:
        """Stand in for a follow-up that has dice."""
        rehearsed = self.rehearsed(expression, place, wanted.label)
        if rehearsed is None or self.lacks_its_number(wanted.goal):
            return None
        roll = labelled(wanted.label, rehearsed.total, rehearsed.name)
        if wanted.half:
            detail = Text(rehearsed.name, " = ", str(rehearsed.total), ", halved")
            half = terms.at_least(terms.divided(rehearsed.total.term, 2), 1)
            rehearsed = rehearsed._replace(total=self._stand_in(half))
            roll = replace(roll, value=rehearsed.total, detail=detail)
        if wanted.passes:
            against, passed, natural = self.verdict(rehearsed, wanted.goal)
            roll = replace(roll, against=against, passed=passed, natural=natural)
        return roll

    def length(self, roll: Roll) -> int:
        """Stand in for how long an effect lasts. No time at all is a way of its own."""
        if not isinstance(roll.value, StandIn):
            return super().length(roll)
        term = roll.value.term
        is_positive = terms.is_within(term, [Span(1, OPEN)])
        if term in self._surely_positive or self._way.whether(is_positive):
            return roll.value
        return 0

    def rehearsed(self, expression: Expression, place: str, label: str) -> Rehearsed | None:
        """The terms for a roll of `expression`, or None if the page lacks an input of it."""
        if self._fields.lacking(expression, self._way):
            return None
        dice = dice_terms(expression, self._fields.amounts_for(expression, self._way))
        self._times_asked[place, label] += 1
        where = place, label, self._times_asked[place, label]
        natural = terms.once(self._keys.of((where, "natural")), dice.natural)
        total = dice.total(natural)
        if len(dice.all_dice) > 1:
            total = terms.once(self._keys.of((where, "total")), total)
        if (whole := self.dice(expression)) and whole.lowest > 0:
            self._surely_positive.add(total)
        return Rehearsed(dice.name, dice.dice, natural, self._stand_in(total))

    def lacks_its_number(self, goal: Goal) -> bool:
        """Whether `goal` is to roll against a number that the page does not have."""
        return bool(goal.against and self._fields.lacking(goal.against, self._way))

    def verdict(self, roll: Rehearsed, goal: Goal) -> Verdict:
        """How `roll` goes against `goal` on this way."""
        number: Term = 0
        against = range_text(goal.totals)
        if goal.against:
            number = dice_terms(goal.against, self.amounts).total()
            against = Text(Blank(number), "+" if goal.totals == AT_LEAST else " or less")
        margin = terms.sum_of(roll.total.term, terms.times(number, -1))
        passed = self._way.whether(terms.is_within(margin, goal.totals))
        for natural, passes in Check(roll.dice, goal.totals, goal.naturals).settled.items():
            is_shown = terms.is_within(roll.natural, [Span(natural, natural)])
            if passes != passed and self._way.whether(is_shown):
                return Verdict(against, passes, natural)
        return Verdict(against, passed)

    def _stand_in(self, term: Term) -> StandIn:
        return StandIn(term, number=_FIRST_STAND_IN + self._stand_ins.of(term))
