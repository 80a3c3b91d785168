"""Reads dice as people write them, and works out those that name a table's inputs.

sum     = ["-"] product {("+" | "-") product}
product = [number "*"] atom {("x" | "*" | "/") number}
atom    = dice | number | input | "(" sum ")"
dice    = d20, 2d6, d%, d66, z10, 2d20kl1, 4d6kh3, or 1W6 and the like in other languages
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from fumbles import limits
from fumbles.dice.dice import D66, Dice
from fumbles.errors import NotationError
from fumbles.text import fold, listed, quoted, suggestion

Amounts = Mapping[str, Dice]
"""What each dice or number input holds. A number is `Dice` with no dice in it."""

DIE_LETTERS = "dwtknкд"
"""The `d` of `2d6` in English, German, Swedish, Polish, Finnish and Russian."""

_PLAIN_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/"})

# The tokens of an expression.
_SIGN = r"[+-]"
_NUMBER = r"[0-9]{1,9}(?![0-9])"
_WORD = r"[^\W\d]{2,}"
# The `2*` of `2*d6`, but not of `2*3`.
_LEADING_FACTOR = rf"(?P<number>{_NUMBER}) ?[x*](?! ?{_NUMBER}(?![^\Wx]))"
# The `x10` of `d4x10`, or the `/2` of `d8/2`.
_SCALING = rf"(?P<sign>[x*/]) ?(?P<number>{_NUMBER})"
# What may follow an input's name: no more of a word, except the `x2` of `damagex2`.
_NAME_END = r"(?:(?!\w)|(?=x[0-9]))"
# What stands before and after the letter in `d%`, `2d6` or `4d6kh3`.
_COUNT = r"(?P<count>[0-9]{0,9})"
_SIDES = r"(?P<sides>[0-9]{1,9}|%)"
_KEEP = r"(?:k(?P<end>[hl])(?P<kept>[0-9]{0,9}))?"

# Text that is matched only to be passed over: it is in double brackets, or struck out.
_PASSED_OVER = r"\[\[[^\[\]]*+\]\]|~~[^~]*+~~|<(?:s|del)>[^<]*+"
# The words before dice that tell "roll a d6" from "a d6".
_LEAD_IN = r"\b(?P<verb>roll(?:s|ing)? )?(?P<article>an? |the |your )"
# The `3d` of GURPS, whose dice all have six sides.
_WITHOUT_SIDES = r"(?<![\w.])[1-9][0-9]?[dD](?:(?![\w%])|(?=x ?[0-9]))"
# That may also be days, pence or a kind of glasses, so a sentence must show it to be dice.
_WHAT_DICE_COUNT = (
    r"damage|points?|hp|fp|injury|crushing|cutting|burning|impaling|piercing"
    r"|(?:second|minute|hour|day|turn|round|yard|meter|metre)s|feet|hexes"
)
_SIGN_OF_SHORT_DICE = rf"(?i)\brolls? \d+d|\dd ?[-+x*×] ?\d|\dd (?:\w+ )?(?:{_WHAT_DICE_COUNT})\b"
_CHARACTERS_AFTER_DICE = 24
# Dice in a sentence, such as `2d6`, `1d8 + 1d6-1` or `1d4 x 10`.
_TERM = rf"(?:[0-9]{{0,3}}[{DIE_LETTERS}](?:[0-9]{{1,5}}|%)|{_WITHOUT_SIDES})"
_ADDED_TERM = rf" ?[+-] ?{_TERM}|[+-][0-9]{{1,4}}| [+-] [0-9]{{1,4}}"
_MULTIPLIER = r" ?[x*×] ?[0-9]{1,4}"
_DICE_IN_PROSE = rf"{_TERM}(?:{_ADDED_TERM})*(?:{_MULTIPLIER})?"
# They must not be part of a word, go on as in `d6+Str`, or name a die as in `d8 hit die`.
_STARTS_A_WORD = r"(?<![\w.')-])"
_ENDS_A_ROLL = r"(?![\w%]|[+-][^\W\d]| (?:damage |hit )?die\b)"
_BARE_DICE = (
    rf"(?i){_PASSED_OVER}"
    rf"|(?:{_LEAD_IN})?{_STARTS_A_WORD}(?P<dice>{_DICE_IN_PROSE}){_ENDS_A_ROLL}"
)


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
        return tuple(each for each in self.program if isinstance(each, str))

    def given(self, amounts: Amounts) -> Dice | None:
        """The dice that it comes to, or None where one of its inputs was not given."""
        if all(name in amounts for name in self.inputs):
            return evaluate(self.program, amounts, written=self)
        return None


Expression = Dice | Formula


def evaluate(program: Program, amounts: Amounts, written: str) -> Dice:
    """Work out the dice that `program` comes to. An error quotes it as it was `written`."""
    stack: list[Dice] = []
    for instruction in program:
        if not isinstance(instruction, Operation):
            stack.append(amounts[instruction] if isinstance(instruction, str) else instruction)
            if stack[-1].is_d66 and len(program) > 1:
                raise NotationError(f"{quoted(written)} does sums with a d66; use d66 alone")
        elif instruction == ADD:
            stack[-2:] = [stack[-2].plus(stack[-1])]
        elif instruction == NEGATE:
            stack[-1] = stack[-1].negated()
        else:
            stack[-1] = stack[-1].worked(*instruction)
    [dice] = stack
    if limit := _limit_passed(dice):
        raise DiceLimitError(f"{quoted(written)} is over the limit of {limit}; make it smaller")
    return dice


def _limit_passed(dice: Dice) -> str | None:
    # No limit has been checked yet, so the parts may be nested too deeply for recursion.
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
    if sum(map(_additions_to_count, pieces)) > limits.SUMS:
        return f"{limits.SUMS:,} sums of its parts"
    return None


def _additions_to_count(dice: Dice) -> int:
    """The most additions that counting the ways to roll `dice.parts` can take."""
    additions, totals = 0, 1
    for part in dice.parts:
        additions += totals * len(part.naturals)
        totals = min(totals * len(part.naturals), len(dice.naturals))
    return additions


def parse_expression(text: str, inputs: Collection[str], letters: str = DIE_LETTERS) -> Expression:
    """Read dice that may name any of `inputs`. Any of `letters` may be the `d` of `2d6`."""
    folded = fold(text)
    if folded in inputs:
        return Formula(folded, program=[folded])
    plain = " ".join(folded.translate(_PLAIN_SIGNS).split())
    program = _Parser(plain, written=text, inputs=inputs, letters=letters).read()
    formula = Formula(plain, program)
    if not formula.inputs:
        return evaluate(program, amounts={}, written=text)
    # Trying it out now finds what would be wrong whatever its inputs held.
    formula.given(dict.fromkeys(formula.inputs, Dice()))
    # A lone name is shown without any brackets or plus sign that it was written with.
    return formula if program[1:] else Formula(formula.inputs[0], program)


def parse_dice(text: str) -> Dice:
    """Read dice, or a plain number, that name no input."""
    dice = parse_expression(text, inputs=())
    assert isinstance(dice, Dice)
    return dice


def parse_die(text: str) -> Dice:
    """Read dice that rows can be looked up with."""
    return as_die(parse_dice(text))


def as_die(dice: Dice) -> Dice:
    """Return `dice`, but refuse a plain number, which rows cannot be looked up with."""
    if dice.is_number:
        raise NotationError(f"'{dice}' is a number, not a die; write dice like d20 or 2d6")
    return dice


def parse_inline(text: str, inputs: Collection[str] = ()) -> Expression | None:
    """Read what stands between `[[` and `]]`, or return None where that is just text."""
    try:
        expression = parse_expression(text, inputs, letters="d")
    except DiceLimitError:
        raise
    except NotationError:
        return None
    if isinstance(expression, Dice) and expression.is_number:
        return None
    return expression


def with_sides(text: str) -> str:
    """Write the `3d` and `1d-2` in `text` as `3d6` and `1d6-2`."""
    return re.sub(_WITHOUT_SIDES, r"\g<0>6", text)


def bare_dice(text: str) -> Iterator[tuple[str, Dice]]:
    """Find the dice outside `[[…]]` that `text` asks to roll, each as written and as read.

    In "1d4 rounds" and "roll a d6" they are asked for. In "a d8 becomes a d10" they are not,
    nor where they are struck out.
    """
    for match in re.finditer(_BARE_DICE, text):
        if not _asks_for_a_roll(match):
            continue
        written = match["dice"]
        try:
            dice = parse_dice(with_sides(written))
        except NotationError:
            continue
        yield written, dice


def _asks_for_a_roll(match: re.Match[str]) -> bool:
    written = match["dice"]
    if not written:
        return False
    if written != with_sides(written):
        start = max(0, match.start("dice") - len("rolls "))
        around = match.string[start : match.end() + _CHARACTERS_AFTER_DICE]
        return re.search(_SIGN_OF_SHORT_DICE, around) is not None
    # With no count, T4 or K9 is more likely a name than a die.
    is_asked_for = written[0] in "dDW" and bool(match["verb"] or not match["article"])
    return written[0].isdigit() or is_asked_for


class _Parser:
    """Turns an expression into a `Program`, with one method for each rule of the grammar.

    It reads the `plain` text, in lower case with single spaces, and quotes the `written` one.
    """

    def __init__(self, plain: str, *, written: str, inputs: Collection[str], letters: str) -> None:
        self._text = plain
        self._written = written
        self._inputs = inputs
        self._dice_pattern = rf"{_COUNT}(?P<letter>[{letters}z]){_SIDES}{_KEEP}(?![0-9])"
        self._position = 0
        self._program: list[Instruction] = []

    def read(self) -> Program:
        """Read the whole text, or raise a `NotationError` that says what is wrong with it."""
        self._sum(depth=0)
        if self._position < len(self._text):
            raise self._unreadable()
        return self._program

    def _sum(self, depth: int) -> None:
        if depth > limits.NESTING:
            raise self._unreadable()
        sign = self._take(_SIGN)
        self._product(depth, is_first=True)
        if sign and sign.group() == "-":
            self._program.append(NEGATE)
        while sign := self._take(_SIGN):
            self._product(depth, is_first=False)
            if sign.group() == "-":
                self._program.append(NEGATE)
            self._program.append(ADD)

    def _product(self, depth: int, *, is_first: bool) -> None:
        operations = []
        if factor := self._take(_LEADING_FACTOR):
            operations.append(Operation("x", int(factor["number"])))
        is_number = self._atom(depth)
        while scaling := self._take(_SCALING):
            sign = scaling["sign"].replace("*", "x")
            operations.append(Operation(sign, int(scaling["number"])))

        if any(operation.number == 0 for operation in operations):
            raise self._error("multiplies or divides by 0; use a number from 1 up")
        if operations and is_number and not is_first:
            raise self._error("could be read two ways; add brackets, like (d8+2)x2")
        self._program += operations

    def _atom(self, depth: int) -> bool:
        """Read one value, and say whether it was a plain number."""
        if name := self._take_input():
            self._program.append(name)
            return False
        if dice := self._take(self._dice_pattern):
            self._program.append(self._dice(dice))
            return False
        if number := self._take(_NUMBER):
            self._program.append(Dice(bonus=int(number.group())))
            return True
        if not self._take(r"\("):
            raise self._unreadable()
        self._sum(depth + 1)
        if not self._take(r"\)"):
            raise self._error("leaves a bracket open; close it")
        return False

    def _dice(self, match: re.Match[str]) -> Dice:
        count = int(match["count"] or 1)
        sides = int(match["sides"].replace("%", "100"))
        from_zero = match["letter"] == "z"
        if count == 0 or sides == 0:
            raise self._error("rolls nothing; use at least one die with a side")
        # The text is compared, since `d066` is an ordinary die with 66 sides.
        if match["sides"] == "66":
            if count > 1 or match["end"] or from_zero:
                raise self._error("does sums with a d66; use d66 alone")
            return D66
        kept = int(match["kept"] or 1) if match["end"] else 0
        if match["end"] and not 1 <= kept <= count:
            raise self._error(f"cannot keep {kept} of {count} dice; write it like 4d6kh3")
        keep = -kept if match["end"] == "l" else kept
        return Dice(((count, sides),), from_zero=from_zero, keep=keep)

    def _take_input(self) -> str | None:
        """Take the longest name that fits, so `reeling-die` is one input and `bonus-ac` is two."""
        rest = self._text[self._position :].lstrip()
        fitting = [name for name in self._inputs if rest.startswith(name)]
        for name in sorted(fitting, key=len, reverse=True):
            if self._take(re.escape(name) + _NAME_END):
                return name
        return None

    def _take(self, pattern: str) -> re.Match[str] | None:
        """Move past the next token, if it matches `pattern`."""
        if self._text.startswith(" ", self._position):
            self._position += 1
        match = re.compile(pattern).match(self._text, self._position)
        if match:
            self._position = match.end()
        return match

    def _unreadable(self) -> NotationError:
        """Make the error for text that fits no rule. A word there may be a misspelt input."""
        match = self._take(_WORD)
        if not match or not self._inputs:
            return self._error("is not dice; write them like d20, 2d6 or 1d8+2")
        word = match.group()
        near = suggestion(word, self._inputs)
        return NotationError(
            f"{quoted(word)} is not a dice or number input{near}; "
            f"use {listed(self._inputs)}, or dice like 2d6"
        )

    def _error(self, fault: str) -> NotationError:
        return NotationError(f"{quoted(self._written)} {fault}")
