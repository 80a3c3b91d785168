"""The sums that the page's script works out, and the blanks in a text that they fill.

A term is a number, or a tuple of an operation's name and its arguments. `static/terms.js` has
the other half of each function here.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

from fumbles.dice.dice import Dice
from fumbles.dice.notation import (
    ADD,
    NEGATE,
    Amounts,
    Expression,
    Formula,
    Operation,
    Program,
    evaluate,
)
from fumbles.dice.ranges import Span
from fumbles.marks import Aside, CaseLabel, Failed, Passed, RolledValue, Ruling, Text, Title, runs
from fumbles.text import after_one

Term = int | tuple[object, ...]

NATURAL: Term = ("natural",)
"""What the die of a chart shows, whether it was thrown or tapped."""

_ZERO = Dice()

_CLASSES: dict[type, str] = {
    Title: "title",
    CaseLabel: "label",
    Ruling: "ruling",
    RolledValue: "rolled",
    Passed: "success",
    Failed: "failure",
    Aside: "aside",
}

Piece = str | tuple[str, str | Term]
"""Plain words, or a class of the page's style with its words or the term that gives them."""


def throw(count: int, sides: int, lowest_face: int = 1, keep: int = 0) -> Term:
    """The sum of a new throw. `keep` counts only so many of the highest, or lowest if negative."""
    return "dice", count, sides, lowest_face, keep


def once(key: int, term: Term) -> Term:
    """What `term` came to when it was first worked out under `key`, in the same result."""
    return "once", key, term


def sum_of(*terms: Term) -> Term:
    that_count = [term for term in terms if term != 0]
    if len(that_count) > 1:
        return "sum", *that_count
    return next(iter(that_count), 0)


def multiplied(term: Term, number: int) -> Term:
    if isinstance(term, int):
        return term * number
    if number == 1:
        return term
    return "times", term, number


def divided(term: Term, number: int) -> Term:
    """`term` divided by `number`, and rounded down."""
    return "divided", term, number


def at_least(term: Term, least: int) -> Term:
    return "atLeast", term, least


def field(name: str) -> Term:
    """What the field of that name holds."""
    return "field", name


def is_filled(name: str) -> Term:
    return "isFilled", name


def holds(fact: str) -> Term:
    """Whether `fact` holds, as it usually does or as the game master has tapped."""
    return "holds", fact


def is_within(term: Term, spans: Sequence[Span]) -> Term:
    return "isWithin", term, tuple(spans)


def signed(term: Term) -> Term:
    """`term` as it is written after dice: `+2`, `-1`, or nothing for 0."""
    return "signed", term


class Blank(Text):
    """The place for what `term` will come to. Its words only keep the room for that."""

    term: Term

    def __new__(cls, term: Term, words: str = "00") -> Self:
        mark = super().__new__(cls, words)
        mark.term = term
        return mark


class StandIn(int):
    """Stands in for the total of dice that are yet to be thrown.

    The resolver passes it on as it would any total. Where the wording makes a string of it, it
    leaves a `Blank` for `term`.
    """

    term: Term

    def __new__(cls, term: Term, number: int) -> Self:
        stand_in = super().__new__(cls, number)
        stand_in.term = term
        return stand_in

    def __str__(self) -> str:
        return Blank(self.term, words=repr(self))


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
                _operate(instruction, stack)
            elif isinstance(instruction, str):
                stack.append(field(instruction))
            elif unused and not instruction.is_number:
                stack.append(_total(instruction, unused.pop()))
            else:
                stack.append(_total(instruction, _natural(instruction)))
        [total] = stack
        return total

    def modified(self, modifier: Term) -> Term:
        """The total of a chart's die with `modifier`. On a d66, that steps along the faces."""
        if not self.dice.is_d66:
            return sum_of(self.total(), modifier)
        tens = divided(NATURAL, 10)
        # Each ten has four numbers that are no face, and the first face is 11.
        index = sum_of(NATURAL, multiplied(tens, -4), -7, modifier)
        return sum_of(index, multiplied(divided(index, 6), 4), 11)


def dice_terms(expression: Expression, amounts: Amounts) -> DiceTerms:
    """The terms for `expression`, of which any input that `amounts` lacks is a field."""
    if dice := expression.given(amounts):
        return DiceTerms(str(dice), [dice])
    assert isinstance(expression, Formula)
    program = [
        amounts.get(each, each) if isinstance(each, str) else each for each in expression.program
    ]
    if any(isinstance(each, Operation) and each not in (ADD, NEGATE) for each in program):
        return DiceTerms(str(expression), program)

    # The fields are only added, so all the dice can stand together and have one natural.
    zeros = dict.fromkeys(expression.inputs, _ZERO)
    dice = evaluate(program, zeros, written=expression)
    only_the_fields = [_ZERO if isinstance(each, Dice) else each for each in program]
    together = DiceTerms(str(expression), [dice, *only_the_fields, ADD])
    if dice.is_number or dice.steps:
        return together
    bonus = signed(together.total(natural=0))
    return together._replace(name=Text(str(dice.bare), Blank(bonus)))


def _operate(operation: Operation, stack: list[Term]) -> None:
    if operation == ADD:
        stack[-2:] = [sum_of(*stack[-2:])]
    else:
        stack[-1] = _worked(stack[-1], *(("x", -1) if operation == NEGATE else operation))


def _natural(dice: Dice) -> Term:
    if dice.is_d66:
        return sum_of(multiplied(throw(1, 6), 10), throw(1, 6))
    addends = [_total(part, _natural(part)) for part in dice.parts]
    for count, sides in dice.groups:
        faces = throw(abs(count), sides, dice.lowest_face, dice.keep)
        addends.append(multiplied(faces, -1 if count < 0 else 1))
    return sum_of(*addends)


def _total(dice: Dice, natural: Term) -> Term:
    total = sum_of(natural, dice.bonus)
    for sign, number in dice.steps:
        total = _worked(total, sign, number)
    return total


def _worked(term: Term, sign: str, number: int) -> Term:
    if sign == "+":
        return sum_of(term, number)
    if sign == "x":
        return multiplied(term, number)
    return divided(term, number)


def as_pieces(text: str) -> list[Piece]:
    """`text` for the script to fill in. A unit agrees with its number: 1 round, but 2 rounds."""
    pieces: list[Piece] = []
    number: Term | None = None
    for run in runs(text):
        content: str | Term = run.words
        if isinstance(run.innermost, Blank):
            content = number = run.innermost.term
        elif number is not None:
            if after_one(run.words) != run.words:
                content = "agreeing", number, after_one(run.words), run.words
            number = None
        style = next(filter(None, (_CLASSES.get(type(mark)) for mark in reversed(run.marks))), "")
        pieces.append(content if isinstance(content, str) and not style else (style, content))
    return pieces
