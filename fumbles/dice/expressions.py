"""Works out expressions, which are `Dice` or a `Formula` that needs a table's inputs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.errors import NotationError
from fumbles.text import quoted

Amounts = Mapping[str, Dice]
"""What each dice or number input holds. A number is `Dice` with no dice in it."""


class DiceLimitError(NotationError):
    """The text is dice, but more of them than fumble will roll."""


class Operation(NamedTuple):
    """Says what to do with the values that come before it in a `Program`.

    Apart from `ADD` and `NEGATE`, it multiplies (`x`) or divides (`/`) the last by `number`.
    """

    sign: str
    number: int = 0


ADD = Operation("+")
"""Adds the last two values."""

NEGATE = Operation("-")
"""Negates the last value."""

Instruction = Dice | str | Operation
"""Dice, the name of an input, or an operation."""

Program = Sequence[Instruction]
"""An expression in postfix order."""


class Formula(str):
    """Stands for dice that depend on a table's inputs, such as `d20+dex` or just `skill`.

    As a string, it is what the table says.
    """

    program: Program

    def __new__(cls, text: str, program: Program = ()) -> Self:
        formula = super().__new__(cls, text)
        formula.program = tuple(program)
        return formula

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs that it needs."""
        return inputs_in(self.program)

    def given(self, amounts: Amounts) -> Dice | None:
        """Return the dice that it comes to, or None where one of its inputs was not given."""
        if all(name in amounts for name in self.inputs):
            return evaluate(self.program, amounts, written=self)
        return None


Expression = Dice | Formula


def inputs_in(program: Program) -> tuple[str, ...]:
    """List the inputs that `program` names."""
    return tuple(instruction for instruction in program if isinstance(instruction, str))


def evaluate(program: Program, amounts: Amounts, written: str) -> Dice:
    """Work out the dice that `program` comes to. An error quotes it as it was `written`."""
    stack: list[Dice] = []
    for instruction in program:
        if isinstance(instruction, Operation):
            _apply(instruction, stack)
            continue
        value = _value(instruction, amounts)
        if value.is_d66 and len(program) > 1:
            raise NotationError(f"{quoted(written)} does sums with a d66; use d66 alone")
        stack.append(value)

    [dice] = stack
    if limit := _limit_passed(dice):
        raise DiceLimitError(f"{quoted(written)} is over the limit of {limit}; make it smaller")
    return dice


def _value(operand: Dice | str, amounts: Amounts) -> Dice:
    if isinstance(operand, str):
        return amounts[operand]
    return operand


def _apply(operation: Operation, stack: list[Dice]) -> None:
    """Replace the values at the top of `stack` with what `operation` makes of them."""
    last = stack.pop()
    if operation == ADD:
        previous = stack.pop()
        stack.append(previous.plus(last))
    elif operation == NEGATE:
        stack.append(last.negated())
    else:
        stack.append(last.worked(operation.sign, operation.number))


def _limit_passed(dice: Dice) -> str | None:
    """Name the first limit that `dice` are over, if there is one."""
    pieces = _pieces(dice)
    if sum(map(_dice_count, pieces)) > limits.DICE:
        return f"{limits.DICE} dice"
    if sum(len(piece.steps) + len(piece.parts) for piece in pieces) > limits.OPERATIONS:
        return f"{limits.OPERATIONS} operations"

    kept_groups = [piece.groups[0] for piece in pieces if piece.keep]
    if sum(count for count, _ in kept_groups) > limits.KEPT_DICE:
        return f"{limits.KEPT_DICE} dice to keep from"
    if any(sides > limits.KEPT_SIDES for _, sides in kept_groups):
        return f"{limits.KEPT_SIDES} sides on dice to keep from"

    if any(piece.naturals[-1] - piece.naturals[0] >= limits.TOTALS for piece in pieces):
        return f"{limits.TOTALS:,} totals"
    if sum(map(_sums_to_count, pieces)) > limits.SUMS:
        return f"{limits.SUMS:,} sums of its parts"
    return None


def _pieces(dice: Dice) -> list[Dice]:
    """List `dice`, their parts, and the parts of those.

    No limit has been checked yet, so they may be nested too deeply for recursion.
    """
    pieces = []
    waiting = [dice]
    while waiting:
        piece = waiting.pop()
        pieces.append(piece)
        waiting += piece.parts
    return pieces


def _dice_count(dice: Dice) -> int:
    return sum(abs(count) for count, _ in dice.groups)


def _sums_to_count(dice: Dice) -> int:
    """Return the most additions that counting the ways to roll `dice.parts` can take."""
    additions = 0
    totals_so_far = 1
    for part in dice.parts:
        pairs = totals_so_far * len(part.naturals)
        additions += pairs
        totals_so_far = min(pairs, len(dice.naturals))
    return additions
