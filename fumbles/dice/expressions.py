"""What stands wherever dice go: `Dice` themselves, or a `Formula` that needs a table's inputs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fumbles import limits
from fumbles.dice import Dice
from fumbles.errors import NotationError
from fumbles.text import quoted

Amounts = Mapping[str, Dice]
"""What each dice or number input holds. A number is `Dice` with no dice in it."""


class DiceLimitError(NotationError):
    """The text is dice, but more of them than fumble will roll."""


class Operation(NamedTuple):
    """`+` adds the last two values. `-` negates the last; `x` and `/` work `number` on it."""

    sign: str
    number: int = 0


Program = Sequence[Dice | str | Operation]
"""Dice, names of inputs and operations, in postfix order."""


class Formula(str):
    """An expression such as `d20+dex` or just `skill`. As a string, it is what the table says."""

    program: Program

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(step for step in self.program if isinstance(step, str))

    def given(self, amounts: Amounts) -> Dice | None:
        """The dice that it comes to, or None where one of its inputs was not given."""
        if all(name in amounts for name in self.inputs):
            return evaluated(self.program, amounts, self)
        return None


Expression = Dice | Formula


def evaluated(program: Program, amounts: Amounts, text: str) -> Dice:
    values: list[Dice] = []
    for step in program:
        if not isinstance(step, Operation):
            values.append(amounts[step] if isinstance(step, str) else step)
            if values[-1].is_d66 and len(program) > 1:
                raise NotationError(f"{quoted(text)} does sums with a d66; use d66 alone")
        elif step.sign == "+":
            values[-2:] = [values[-2].plus(values[-1])]
        else:
            values[-1] = values[-1].negated() if step.sign == "-" else values[-1].worked(*step)
    if limit := _limit_passed(values[0]):
        raise DiceLimitError(f"{quoted(text)} is over the limit of {limit}; make it smaller")
    return values[0]


def _limit_passed(dice: Dice) -> str | None:
    pieces = [dice]
    for piece in pieces:
        pieces += piece.parts
    kept = [piece.groups[0] for piece in pieces if piece.keep]
    if sum(abs(count) for piece in pieces for count, _ in piece.groups) > limits.DICE:
        return f"{limits.DICE} dice"
    if sum(len(piece.steps) + len(piece.parts) for piece in pieces) > limits.OPERATIONS:
        return f"{limits.OPERATIONS} operations"
    if sum(count for count, _ in kept) > limits.KEPT_DICE:
        return f"{limits.KEPT_DICE} dice to keep from"
    if any(sides > limits.KEPT_SIDES for _, sides in kept):
        return f"{limits.KEPT_SIDES} sides on dice to keep from"
    if any(piece.naturals[-1] - piece.naturals[0] >= limits.TOTALS for piece in pieces):
        return f"{limits.TOTALS:,} totals"
    if sum(map(_sums_to_count, pieces)) > limits.SUMS:
        return f"{limits.SUMS:,} sums of its parts"
    return None


def _sums_to_count(dice: Dice) -> int:
    """The most additions that counting the ways to roll `dice.parts` can take."""
    additions, totals = 0, 1
    for part in dice.parts:
        additions += totals * len(part.naturals)
        totals = min(totals * len(part.naturals), len(dice.naturals))
    return additions
