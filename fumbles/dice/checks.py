"""A roll against a number, such as a save: what it needs, and whether it has passed."""

from typing import NamedTuple

from fumbles.dice.dice import Dice
from fumbles.dice.expressions import Amounts, Expression
from fumbles.dice.ranges import OPEN, Range, Span, covers, range_text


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
        lowest = self.dice.naturals[0]
        highest = self.dice.naturals[-1]
        if self._is_rolled_under:
            return {lowest: True, highest: False}
        return {lowest: False, highest: True}

    def is_passed_by(self, natural: int) -> bool:
        """Say whether dice that show `natural` pass."""
        return self.settled.get(natural, self.total_passes(natural))

    def is_overruled_by(self, natural: int) -> bool:
        """Say whether `natural` decides otherwise than its total would."""
        return self.is_passed_by(natural) != self.total_passes(natural)

    def total_passes(self, natural: int) -> bool:
        """Say whether the total of `natural` is among those that it is rolled for."""
        return covers(self.totals, self.dice.total(natural))

    @property
    def _is_rolled_under(self) -> bool:
        if any(span.high == OPEN for span in self.totals):
            return False
        return any(span.low <= self.dice.lowest or span.low == -OPEN for span in self.totals)


class Goal(NamedTuple):
    """What a roll needs to pass, as a table says it.

    With a number to roll `against`, the `totals` are counted from that: `ac+` is 0+ against `ac`.
    """

    totals: Range
    against: Expression | None = None
    naturals: bool = False

    def __str__(self) -> str:
        if self.against is None:
            return range_text(self.totals)
        if self.totals == AT_LEAST:
            return f"{self.against} or more"
        return f"{self.against} or less"

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs that it needs."""
        if self.against is None:
            return ()
        return self.against.inputs

    def given(self, amounts: Amounts) -> "Goal":
        """Return the goal with plain totals, or as it is where one of its inputs was not given."""
        number = self.against and self.against.given(amounts)
        if not number:
            return self
        if self.totals == AT_LEAST:
            return Goal((Span(number.bonus, OPEN),), naturals=self.naturals)
        return Goal((Span(-OPEN, number.bonus),), naturals=self.naturals)

    def check(self, dice: Dice | None, amounts: Amounts) -> Check | None:
        """Return the roll of `dice` for this goal, or None where an input was not given."""
        goal = self.given(amounts)
        if dice is None or goal.against:
            return None
        return Check(dice, goal.totals, goal.naturals)


AT_LEAST: Range = (Span(0, OPEN),)
"""The totals of a goal such as `ac+`."""

AT_MOST: Range = (Span(-OPEN, 0),)
"""The totals of a goal such as `skill or less`."""
