"""Reads dice as people write them.

sum     = ["-"] product {("+" | "-") product}
product = [number "*"] atom {("x" | "*" | "/") number}
atom    = dice | number | input | "(" sum ")"
dice    = d20, 2d6, d%, d66, z10, 2d20kl1, 4d6kh3, or 1W6 and the like in other languages
"""

import re
from collections.abc import Collection, Iterator

from fumbles import limits
from fumbles.dice import D66, Dice
from fumbles.dice.expressions import DiceLimitError, Expression, Formula, Operation, evaluated
from fumbles.errors import NotationError
from fumbles.text import fold, listed, quoted, suggestion

DIE_LETTERS = "dwtknкд"
"""The `d` of `2d6` in English, German, Swedish, Polish, Finnish and Russian."""

_DICE = r"([0-9]{0,9})([%s])([0-9]{1,9}|%%)(?:k([hl])([0-9]{0,9}))?(?![0-9])"
_NUMBER = r"[0-9]{1,9}(?![0-9])"
_WORD_END = r"(?!\w)|(?=x[0-9])"
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/"})
_TERM = rf"[0-9]{{0,3}}[{DIE_LETTERS}](?:[0-9]{{1,5}}|%)"
_BARE = (
    r"(?i)\[\[[^\[\]]*+\]\]|~~[^~]*+~~|<(?:s|del)>[^<]*+"
    r"|(?:\b(roll(?:s|ing)? )?(an? |the |your ))?(?<![\w.'-])"
    rf"({_TERM}(?: ?[+-] ?{_TERM}|[+-][0-9]{{1,4}}| [+-] [0-9]{{1,4}})*(?: ?[x*×] ?[0-9]{{1,4}})?)"
    r"(?![\w%]|[+-][^\W\d]| (?:damage |hit )?die\b)"
)


def parse_expression(text: str, inputs: Collection[str], letters: str = DIE_LETTERS) -> Expression:
    """Read dice that may name any of `inputs`."""
    plain = " ".join(fold(text).translate(_SIGNS).split())
    program = [fold(text)] if fold(text) in inputs else _Parser(plain, text, inputs, letters).read()
    if not any(isinstance(step, str) for step in program):
        return evaluated(program, {}, text)
    formula = Formula(plain if len(program) > 1 else program[0])
    formula.program = tuple(program)
    # Trying it out now finds what would be wrong whatever its inputs held.
    formula.given(dict.fromkeys(formula.inputs, Dice(())))
    return formula


def parse_dice(text: str) -> Dice:
    dice = parse_expression(text, ())
    assert isinstance(dice, Dice)
    return dice


def parse_die(text: str) -> Dice:
    """Read dice that rows can be looked up with."""
    return as_die(parse_dice(text))


def as_die(dice: Dice) -> Dice:
    if dice.is_number:
        raise NotationError(f"'{dice}' is a number, not a die; write dice like d20 or 2d6")
    return dice


def parse_inline(text: str, inputs: Collection[str] = ()) -> Expression | None:
    """The expression that stands between `[[` and `]]`, or None where that is just text."""
    try:
        expression = parse_expression(text, inputs, letters="d")
    except DiceLimitError:
        raise
    except NotationError:
        return None
    return expression if isinstance(expression, Formula) or not expression.is_number else None


def bare_dice(text: str) -> Iterator[tuple[str, Dice]]:
    """The dice outside `[[…]]` that `text` asks to roll, each as written and as read.

    In "1d4 rounds" and "roll a d6" they are asked for. In "a d8 becomes a d10" they are not,
    nor where they are struck out.
    """
    for verb, article, written in (match.groups() for match in re.finditer(_BARE, text)):
        # With no count, T4 or K9 is more likely a name than a die.
        if written and (written[0].isdigit() or (written[0] in "dDW" and (verb or not article))):
            try:
                yield written, parse_dice(written)
            except NotationError:
                continue


class _Parser:
    def __init__(self, plain: str, written: str, inputs: Collection[str], letters: str) -> None:
        self._text = plain
        self._written = written
        self._inputs = inputs
        self._dice = _DICE % f"{letters}z"
        self._at = 0
        self._program: list[Dice | str | Operation] = []

    def read(self) -> list[Dice | str | Operation]:
        self._sum(0)
        if self._at < len(self._text):
            raise self._unreadable()
        return self._program

    def _sum(self, depth: int) -> None:
        if depth > limits.NESTING:
            raise self._unreadable()
        sign, is_first = self._take("[+-]"), True
        while sign or is_first:
            self._product(depth, is_first)
            self._program += [Operation("-")] if sign and sign[0] == "-" else []
            self._program += [Operation("+")] if not is_first else []
            sign, is_first = self._take("[+-]"), False

    def _product(self, depth: int, is_first: bool) -> None:
        factor = self._take(rf"({_NUMBER}) ?[x*](?! ?{_NUMBER}(?![^\Wx]))")
        is_number = self._atom(depth)
        steps = [Operation("x", int(factor[1]))] if factor else []
        while step := self._take(rf"([x*/]) ?({_NUMBER})"):
            steps.append(Operation("/" if step[1] == "/" else "x", int(step[2])))
        if not all(step.number for step in steps):
            raise self._error("multiplies or divides by 0; use a number from 1 up")
        if steps and is_number and not is_first:
            raise self._error("could be read two ways; add brackets, like (d8+2)x2")
        self._program += steps

    def _atom(self, depth: int) -> bool:
        """Read one value, and say whether it was a plain number."""
        if name := self._input():
            self._program.append(name)
        elif dice := self._take(self._dice):
            self._program.append(self._group(*dice.groups("")))
        elif number := self._take(_NUMBER):
            self._program.append(Dice((), int(number[0])))
            return True
        elif self._take(r"\("):
            self._sum(depth + 1)
            if not self._take(r"\)"):
                raise self._error("leaves a bracket open; close it")
        else:
            raise self._unreadable()
        return False

    def _input(self) -> str | None:
        """The longest name that fits, so `reeling-die` is one input and `bonus-ac` is two."""
        self._take("")
        fitting = [name for name in self._inputs if self._text.startswith(name, self._at)]
        for name in sorted(fitting, key=len, reverse=True):
            if self._take(f"{re.escape(name)}(?:{_WORD_END})"):
                return name
        return None

    def _group(self, count: str, letter: str, sides: str, end: str, keep: str) -> Dice:
        number, faces = int(count or 1), 100 if sides == "%" else int(sides)
        if not (number and faces):
            raise self._error("rolls nothing; use at least one die with a side")
        if sides == "66":
            if number > 1 or end or letter == "z":
                raise self._error("does sums with a d66; use d66 alone")
            return D66
        kept = int(keep or 1) if end else 0
        if end and not 1 <= kept <= number:
            raise self._error(f"cannot keep {kept} of {number} dice; write it like 4d6kh3")
        return Dice(((number, faces),), from_zero=letter == "z", keep=-kept if end == "l" else kept)

    def _take(self, pattern: str) -> re.Match[str] | None:
        start = self._at + self._text.startswith(" ", self._at)
        match = re.compile(pattern).match(self._text, start)
        self._at = match.end() if match else self._at
        return match

    def _unreadable(self) -> NotationError:
        word = self._take(r"[^\W\d]{2,}")
        if not (word and self._inputs):
            return self._error("is not dice; write them like d20, 2d6 or 1d8+2")
        near = suggestion(word[0], self._inputs)
        unknown = f"{quoted(word[0])} is not a dice or number input{near}"
        return NotationError(f"{unknown}; use {listed(self._inputs)}, or dice like 2d6")

    def _error(self, fault: str) -> NotationError:
        return NotationError(f"{quoted(self._written)} {fault}")
