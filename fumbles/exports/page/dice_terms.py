"""Turns dice into terms, also where a number in them is left to one of the page's fields."""

from typing import NamedTuple

from fumbles.dice.dice import Dice
from fumbles.dice.notation import (
    ADD,
    NEGATE,
    Amounts,
    Expression,
    Formula,
    Instruction,
    Operation,
    Program,
    evaluate,
)
from fumbles.exports.page import terms
from fumbles.exports.page.terms import NATURAL, Blank, Term
from fumbles.marks import Text

_ZERO = Dice()
_D6 = terms.dice(1, 6)


class DiceTerms(NamedTuple):
    """Dice that the page will throw, with their `name` as an answer shows it.

    The only inputs that are left in their `program` are fields.
    """

    name: str
    program: Program

    @property
    def all_dice(self) -> list[Dice]:
        """There are several only in a sum such as `(d6+luck)/2+d4`."""
        return [each for each in self.program if isinstance(each, Dice) and not each.is_number]

    @property
    def dice(self) -> Dice:
        """The dice whose faces make the natural."""
        return next(iter(self.all_dice), _ZERO)

    @property
    def natural(self) -> Term:
        """What a new throw of its `dice` shows."""
        return _natural(self.dice)

    def total(self, natural: Term = NATURAL) -> Term:
        """What it comes to where its `dice` show `natural`."""
        unused = [natural]
        stack: list[Term] = []
        for instruction in self.program:
            if isinstance(instruction, Operation):
                stack.append(_operated(instruction, stack))
            elif isinstance(instruction, str):
                stack.append(terms.field(instruction))
            elif unused and not instruction.is_number:
                stack.append(_total(instruction, unused.pop()))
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


def dice_terms(expression: Expression, amounts: Amounts) -> DiceTerms:
    """The terms for `expression`, of which any input that `amounts` lacks is a field."""
    if dice := expression.given(amounts):
        return DiceTerms(str(dice), [dice])
    assert isinstance(expression, Formula)
    program = [_if_given(instruction, amounts) for instruction in expression.program]
    if any(isinstance(each, Operation) and each not in (ADD, NEGATE) for each in program):
        return DiceTerms(str(expression), program)

    # The fields are only added, so all the dice can stand together and have one natural.
    zeros = dict.fromkeys(expression.inputs, _ZERO)
    dice = evaluate(program, zeros, written=expression)
    only_the_fields = [_ZERO if isinstance(each, Dice) else each for each in program]
    together = DiceTerms(str(expression), [dice, *only_the_fields, ADD])
    if dice.is_number or dice.steps:
        return together
    bonus = terms.signed(together.total(natural=0))
    return together._replace(name=Text(str(dice.bare), Blank(bonus)))


def _if_given(instruction: Instruction, amounts: Amounts) -> Instruction:
    if isinstance(instruction, str):
        return amounts.get(instruction, instruction)
    return instruction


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
    total = terms.sum_of(natural, dice.bonus)
    for sign, number in dice.steps:
        total = _worked(total, sign, number)
    return total


def _worked(term: Term, sign: str, number: int) -> Term:
    if sign == "+":
        return terms.sum_of(term, number)
    if sign == "x":
        return terms.times(term, number)
    return terms.divided(term, number)
