"""Turns dice into terms, also where a number in them is left to one of the page's fields."""

from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.dice.expressions import (
    ADD,
    NEGATE,
    Amounts,
    Expression,
    Formula,
    Instruction,
    Operation,
    Program,
)
from fumbles.exports.page import terms
from fumbles.exports.page.terms import NATURAL, Blank, Term
from fumbles.spans import Text

_ZERO = Dice(groups=())
_D6 = terms.dice(1, 6)


class Throw(NamedTuple):
    """An `expression` to be thrown on the page. Any input that `amounts` lacks is a field."""

    expression: Expression
    amounts: Amounts

    @property
    def name(self) -> str:
        """The dice as an answer shows them, such as `d20+2` for `d20+save`."""
        plain = self._without_fields
        if not self._has_fields:
            return str(plain)
        is_scaled = plain.times != 1 or plain.steps
        if plain.is_number or is_scaled or not self._only_adds:
            return str(self.expression)
        return Text(str(plain.bare), Blank(terms.signed(self.total(natural=0))))

    @property
    def dice(self) -> Dice:
        """The dice whose faces make its natural."""
        return next(iter(self._all_dice), _ZERO)

    @property
    def has_further_dice(self) -> bool:
        """Whether its total throws more than its `dice`, as `(d6+luck)/2+d4` does."""
        return len(self._all_dice) > 1

    @property
    def natural(self) -> Term:
        """What a new throw of its `dice` shows."""
        return _natural(self.dice)

    def total(self, natural: Term = NATURAL) -> Term:
        """What it comes to where its `dice` show `natural`."""
        naturals = [natural]
        stack: list[Term] = []
        for instruction in self._program:
            if isinstance(instruction, Operation):
                stack.append(_operated(instruction, stack))
            elif isinstance(instruction, str):
                stack.append(terms.field(instruction))
            elif naturals and not instruction.is_number:
                stack.append(_total(instruction, naturals.pop()))
            else:
                stack.append(_total(instruction, _natural(instruction)))
        [total] = stack
        return total

    def modified(self, modifier: Term) -> Term:
        """The total of a chart's die with `modifier`. On a d66, that steps along the faces."""
        if not self.dice.is_d66:
            return terms.sum_of(self.total(), modifier)
        tens = terms.divided(NATURAL, 10)
        # Each ten has four numbers that are no face, and the first face is 11.
        index = terms.sum_of(NATURAL, terms.times(tens, -4), -7, modifier)
        return terms.sum_of(index, terms.times(terms.divided(index, 6), 4), 11)

    @property
    def _all_dice(self) -> list[Dice]:
        return [each for each in self._program if isinstance(each, Dice) and not each.is_number]

    @property
    def _has_fields(self) -> bool:
        return any(name not in self.amounts for name in self.expression.inputs)

    @property
    def _without_fields(self) -> Dice:
        zeros = dict.fromkeys(self.expression.inputs, _ZERO)
        dice = self.expression.given({**zeros, **self.amounts})
        assert dice is not None
        return dice

    @property
    def _only_adds(self) -> bool:
        operations = (each for each in self._as_written if isinstance(each, Operation))
        return all(operation in (ADD, NEGATE) for operation in operations)

    @property
    def _as_written(self) -> Program:
        if not isinstance(self.expression, Formula):
            return [self.expression]
        return [self._if_given(each) for each in self.expression.program]

    def _if_given(self, instruction: Instruction) -> Instruction:
        if isinstance(instruction, str):
            return self.amounts.get(instruction, instruction)
        return instruction

    @property
    def _program(self) -> Program:
        """All its dice stand together where they can, so that they have one natural."""
        if not self._has_fields:
            return [self._without_fields]
        if not self._only_adds:
            return self._as_written
        fields = [_ZERO if isinstance(each, Dice) else each for each in self._as_written]
        return [self._without_fields, *fields, ADD]


def _operated(operation: Operation, stack: list[Term]) -> Term:
    """What `operation` makes of the terms that it takes from the top of `stack`."""
    last = stack.pop()
    if operation == ADD:
        return terms.sum_of(stack.pop(), last)
    if operation == NEGATE:
        return terms.times(last, -1)
    return _worked(last, operation.sign, operation.number)


def _natural(dice: Dice) -> Term:
    if dice.is_d66:
        return terms.sum_of(terms.times(_D6, 10), _D6)
    lowest_face = 0 if dice.from_zero else 1
    addends = [_total(part, _natural(part)) for part in dice.parts]
    for count, sides in dice.groups:
        faces = terms.dice(abs(count), sides, lowest_face, dice.keep)
        addends.append(terms.times(faces, -1 if count < 0 else 1))
    return terms.sum_of(*addends)


def _total(dice: Dice, natural: Term) -> Term:
    total = terms.times(terms.sum_of(natural, dice.bonus), dice.times)
    for sign, number in dice.steps:
        total = _worked(total, sign, number)
    return total


def _worked(term: Term, sign: str, number: int) -> Term:
    if sign == "+":
        return terms.sum_of(term, number)
    if sign == "x":
        return terms.times(term, number)
    return terms.divided(term, number)
