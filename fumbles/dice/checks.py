"""A roll against a number, such as a save: what it needs, and whether it has passed."""

from typing import NamedTuple

from fumbles.dice.dice import Dice
from fumbles.dice.notation import Amounts, Expression
from fumbles.dice.ranges import OPEN, Range, Span, covers, range_text

AT_LEAST: Range = (Span(0, OPEN),)
"""The totals of a goal such as `ac+`."""

AT_MOST: Range = (Span(-OPEN, 0),)
"""The totals of a goal such as `skill or less`."""


class Check(NamedTuple):
    """Dice, and the `totals` that they are rolled for.

    With `naturals`, the best that the dice can show passes and the worst fails, whatever is added.
    """

    dice: Dice
    totals: Range
    naturals: bool = False

    @property
    def settled(self) -> dict[int, bool]:
        """The naturals that decide by themselves, each with whether it passes."""
        if not self.naturals:
            return {}
        is_rolled_under = all(span.high != OPEN for span in self.totals) and any(
            span.low <= self.dice.lowest for span in self.totals
        )
        return {self.dice.naturals[0]: is_rolled_under, self.dice.naturals[-1]: not is_rolled_under}

    def verdict(self, natural: int, total: int) -> "Verdict":
        passed = covers(self.totals, total)
        if self.settled.get(natural, passed) == passed:
            return Verdict(range_text(self.totals), passed)
        return Verdict(range_text(self.totals), not passed, natural)


class Verdict(NamedTuple):
    """How a roll `against` some totals went. `natural` is set if that overruled its total."""

    against: str
    passed: bool
    natural: int | None = None


class Goal(NamedTuple):
    """What a roll needs to pass, as a table says it.

    With a number to roll `against`, the `totals` are counted from that: `ac+` is 0+ against `ac`.
    """

    totals: Range = ()
    against: Expression | None = None
    naturals: bool = False

    def __str__(self) -> str:
        if self.against is None:
            return range_text(self.totals)
        return f"{self.against} or {'more' if self.totals == AT_LEAST else 'less'}"

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.against.inputs if self.against else ()

    def given(self, amounts: Amounts) -> "Goal":
        """The goal with plain totals, or as it is where one of its inputs was not given."""
        number = self.against and self.against.given(amounts)
        if not number:
            return self
        span = Span(number.bonus, OPEN) if self.totals == AT_LEAST else Span(-OPEN, number.bonus)
        return Goal((span,), naturals=self.naturals)

    def check(self, dice: Dice | None, amounts: Amounts) -> Check | None:
        """The roll of `dice` for this goal, or None where an input was not given."""
        goal = self.given(amounts)
        return None if dice is None or goal.against else Check(dice, goal.totals, goal.naturals)
