"""One line of a list: its indent, its bullet, and the roll that it starts with."""

import re
from collections.abc import Callable
from typing import NamedTuple

from fumbles.dice.ranges import ABOVE, AND, BELOW, TO, try_range
from fumbles.readers.cells import Cell

_DASH = "[-‐‑‒–—―−]"
_NUMBER = r"[-−]?\d{1,9}(?:,000|,\d{3}(?=[-–—]))?"
# A dash with a space on one side only is a sign in `4 -2 to hit`, but not in `01 -05 Slip`.
_TO = rf"(?:{_DASH}{{1,2}}|\s+{_DASH}\s+|\s+(?i:{TO})\s+|\.\.|\s?{_DASH}\s?(?=\d+[\s.:)]+[^\sa-z]))"
_OPEN_END = rf"(?:\s?\+(?!\d)|{_DASH}(?=[:)])|\s(?i:(?:{AND})\s(?:{ABOVE}|{BELOW}))\b)"
_SPAN = rf"(?:[<>≤≥]=?\s?)?{_NUMBER}(?:{_TO}{_NUMBER})?{_OPEN_END}?%?"
_RANGE = rf"[(\[#]?({_SPAN}(?:(?:,\s?|\sor\s){_SPAN}){{0,50}})"
_SEPARATORS = {
    ":": r"\s?:\s*",
    ".": r"\.(?!\d)\s*",
    ")": r"[)\]][.:]?\s*",
    "-": rf"\s*(?:{_DASH}+|=)(?:\s+|(?=[^\W\d]))",
    " ": r"(?:\s+|$)",
}
_STYLES = {name: re.compile(_RANGE + end) for name, end in _SEPARATORS.items()}
_BULLET = re.compile(r"[-*+•·–▪◦●]\s+")

_GARBLED = re.compile(r"((?=[Ol]?\d)[\dOl\W_]{1,12}?)[.:)]?\s+(?=[A-Z])")
_IN_WORDS = {
    name: re.compile(rf"((?:\w+ ){{0,3}}?\d{{1,9}}\+?(?: \w+){{0,3}}?)(?:{end})(?=\S)")
    for name, end in {**_SEPARATORS, " ": r"\s{2,}"}.items()
}
_LONE_WORD = re.compile(r"([^\s.:)]{1,8})([.:)])\s+")
_WRAP_WIDTH = 40


class TextLine(NamedTuple):
    """`cell` is the line without its bullet. `style` is the sign between `roll` and `text`."""

    cell: Cell
    indent: int
    is_bullet: bool
    text: str
    roll: str = ""
    style: str = ""
    low: int | None = None
    high: int | None = None

    @property
    def whole(self) -> str:
        return f"- {self.cell.text}" if self.is_bullet else self.cell.text

    @property
    def whole_cell(self) -> Cell:
        return self.cell.with_text(self.whole) if self.is_bullet else self.cell

    @property
    def roll_cell(self) -> Cell:
        return Cell(self.roll, self.cell.line, self.cell.column)

    @property
    def rest(self) -> Cell:
        return self.cell.after(len(self.cell.text) - len(self.text))

    @property
    def is_bold(self) -> bool:
        """Whether it is one bold phrase, perhaps with a colon or a remark in brackets after it."""
        bold, text = self.cell.bold[:1], self.cell.text
        return bool(bold and re.fullmatch(rf"{re.escape(bold[0])}:?\s*(?:\([^()]*\):?)?", text))

    @property
    def ends_sentence(self) -> bool:
        return self.cell.text.endswith(tuple('.!?)"”'))

    @property
    def is_cut_off(self) -> bool:
        """Whether it is long, and stops in mid-sentence."""
        return len(self.whole) >= _WRAP_WIDTH and not self.ends_sentence


def parse(raw: str, number: int, clean: Callable[[str], str]) -> TextLine:
    spaced, bare = raw.expandtabs(4), raw.strip()
    bullet = _BULLET.match(bare)
    cell = Cell(clean(bare[bullet.end() :] if bullet else bare), number)
    return as_line(cell, len(spaced) - len(spaced.lstrip()), bool(bullet))


def as_line(cell: Cell, indent: int = 0, is_bullet: bool = False) -> TextLine:
    line = TextLine(cell, indent, is_bullet, cell.text)
    return numbered(line, *_STYLES) if any(char.isdigit() for char in cell.text[:5]) else line


def numbered(line: TextLine, *styles: str) -> TextLine:
    """`line` with its roll split off, in whichever of `styles` reads the longest range."""
    matches = [
        (found, style) for style in styles if (found := _STYLES[style].match(line.cell.text))
    ]
    if not matches:
        return line
    return _with_roll(line, *max(matches, key=lambda each: len(each[0][1])))


def with_worded_roll(line: TextLine, style: str) -> TextLine:
    """`line` as a row, if it starts like `Nat 20: …` or like the typo `21_22 …`."""
    match = _GARBLED.match(line.text) or _IN_WORDS[style].match(line.text)
    return _with_roll(line, match, style) if match else line


def with_any_roll(line: TextLine, style: str) -> TextLine:
    """`line` as a row whose roll cannot be read, if it starts like `six: …`."""
    match = _LONE_WORD.match(line.text)
    return line._replace(roll=match[1]) if match and match[2] == style else line


def _with_roll(line: TextLine, match: re.Match[str], style: str) -> TextLine:
    spans = try_range(match[1])
    low, high = (spans[0].low, spans[-1].high) if spans else (None, None)
    return TextLine(*line[:3], match.string[match.end() :], match[1], style, low, high)
