"""Reads one line of a document: its indent, its bullet, and the roll that it starts with."""

import re
from enum import Enum
from typing import NamedTuple

from fumbles.dice.ranges import ABOVE, AND, BELOW, TO, try_range
from fumbles.readers.cells import Cell
from fumbles.readers.markup import Dialect


class Style(Enum):
    """The sign that stands between a row's roll and its text."""

    COLON = ":"
    STOP = "."
    BRACKET = ")"
    DASH = "-"
    COMMA = ","
    SPACE = " "


_DASH = "[-‐‑‒–—―−]"
_NUMBER = r"[-−]?\d{1,9}(?:,000|,\d{3}(?=[-–—]))?"
# A dash with a space on one side only is a sign in `4 -2 to hit`, but not in `01 -05 Slip`.
_TO = rf"(?:{_DASH}{{1,2}}|\s+{_DASH}\s+|\s+(?i:{TO})\s+|\.\.|\s?{_DASH}\s?(?=\d+[\s.:)]+[^\sa-z]))"
# What leaves a range open: `16+`, `3-:` or `20 or more`.
_OPEN_END = rf"(?:\s?\+(?!\d)|{_DASH}(?=[:)])|\s(?i:(?:{AND})\s(?:{ABOVE}|{BELOW}))\b)"
_SPAN = rf"(?:[<>≤≥]=?\s?)?{_NUMBER}(?:{_TO}{_NUMBER})?{_OPEN_END}?%?"
# One span or a list of them, perhaps after an opening bracket or a `#`.
_ROLL = rf"[(\[#]?(?P<roll>{_SPAN}(?:(?:,\s?|\sor\s){_SPAN}){{0,50}})"
_SEPARATORS = {
    Style.COLON: r"\s?:\s*",
    Style.STOP: r"\.(?!\d|\.{3})\s*",
    Style.BRACKET: r"[)\]][.:]?\s*",
    Style.DASH: rf"\s*(?:{_DASH}+|=|\.{{4,}})(?:\s+|(?=[^\W\d]))",
    Style.COMMA: r",(?:\s+|(?!\d))",
    Style.SPACE: r"(?:\s+|$)",
}
# These take some 20 ms to compile, so `re` does that only if a line needs them.
_ROW_STARTS = {style: _ROLL + separator for style, separator in _SEPARATORS.items()}
# `7. `, `2-5: ` or `3) `, which start most rows and can be read in only one way.
_USUAL_ROW_START = re.compile(r"(?P<roll>\d{1,9}(?:[-–]\d{1,9})?)(?P<sign>[.:)])\s+")

# A typo such as `21_22`, or a scan's `l5` and `2O`, before a capital.
_GARBLED_START = r"(?P<roll>(?=[Ol]?\d)[\dOl\W_]{1,12}?)[.:)]?\s+(?=[A-Z])"
# A number with a few words around it, such as `Natural 20`.
_WORDED_ROLL = r"(?P<roll>(?:\w+ ){0,3}?\d{1,9}\+?(?: \w+){0,3}?)"
_SEPARATORS_AFTER_WORDS = {**_SEPARATORS, Style.SPACE: r"\s{2,}"}
_FIGURES_ALONE = rf"(?P<roll>{_NUMBER}(?:{_DASH}{_NUMBER})?)\s+(?=[^\W\d]|{_DASH})"
_LONE_WORD_START = r"(?P<roll>[^\s.:)]{1,8})(?P<sign>[.:)])\s+"

_BULLET = re.compile(r"[-*+•·–▪◦●]\s+")
# What may follow a bold name on its line: a colon, or a remark in brackets.
_AFTER_A_BOLD_NAME = r":?\s*(?:\([^()]*\):?)?"
_SENTENCE_ENDS = tuple('.!?)"”')
_TAB_WIDTH = 4
_WRAP_WIDTH = 40
_LONGEST_LEAD_TO_A_DIGIT = 5


class Line(NamedTuple):
    """A line of text, which may be the row of a list.

    `cell` is the line without its bullet, and `text` is that without its `roll`. A line has no
    `low` and `high` if it has no roll, or one that cannot be read.
    """

    cell: Cell
    indent: int
    is_bullet: bool
    text: str
    roll: str = ""
    style: Style | None = None
    low: int | None = None
    high: int | None = None

    @property
    def whole(self) -> str:
        """All of the line's text, with a dash for its bullet. It is empty for a blank line."""
        if self.is_bullet:
            return f"- {self.cell.text}"
        return self.cell.text

    @property
    def whole_cell(self) -> Cell:
        """A cell of the `whole` line."""
        if self.is_bullet:
            return self.cell.with_text(self.whole)
        return self.cell

    @property
    def roll_cell(self) -> Cell:
        """A cell of the `roll` alone."""
        return Cell(self.roll, self.cell.line, self.cell.column)

    @property
    def text_cell(self) -> Cell:
        """A cell of the `text` after the roll."""
        return self.cell.after(len(self.cell.text) - len(self.text))

    @property
    def is_bold(self) -> bool:
        """Whether it is one bold phrase, perhaps with a colon or a remark in brackets after it."""
        name = self.cell.first_bold
        if not name or not self.cell.text.startswith(name):
            return False
        return re.fullmatch(_AFTER_A_BOLD_NAME, self.cell.text.removeprefix(name)) is not None

    @property
    def ends_sentence(self) -> bool:
        """Whether it ends as a sentence does."""
        return self.cell.text.endswith(_SENTENCE_ENDS)

    @property
    def reads_as_an_amount(self) -> bool:
        """Whether its number runs on into small letters, as in `2 teeth` or `10, or more`."""
        return self.style in (Style.SPACE, Style.COMMA) and self.text[:1].islower()

    @property
    def is_cut_off(self) -> bool:
        """Whether it is long, and stops in mid-sentence."""
        return len(self.whole) >= _WRAP_WIDTH and not self.ends_sentence


def parse_line(raw: str, number: int, dialect: Dialect) -> Line:
    """Read a line as it stands in a text file, with its indent, its bullet and its markup."""
    spaced = raw.expandtabs(_TAB_WIDTH)
    indent = len(spaced) - len(spaced.lstrip())
    text = raw.strip()
    bullet = _BULLET.match(text)
    if bullet:
        text = text[bullet.end() :]
    return as_line(dialect(text).cell(number), indent=indent, is_bullet=bool(bullet))


def as_line(cell: Cell, *, indent: int = 0, is_bullet: bool = False) -> Line:
    """Make a line of a cell, and split off any roll that it starts with."""
    line = Line(cell, indent, is_bullet, cell.text)
    if usual := _USUAL_ROW_START.match(cell.text):
        return _with_roll(line, usual, Style(usual["sign"]))
    if any(character.isdigit() for character in cell.text[:_LONGEST_LEAD_TO_A_DIGIT]):
        return with_roll_in(line, *_ROW_STARTS)
    return line


def with_roll_in(line: Line, *styles: Style) -> Line:
    """`line` with its roll split off, in whichever of `styles` reads the longest range."""
    matches = {}
    for style in styles:
        if match := re.match(_ROW_STARTS[style], line.cell.text):
            matches[style] = match
    if not matches:
        return line
    best = max(matches, key=lambda style: len(matches[style]["roll"]))
    return _with_roll(line, matches[best], best)


def with_worded_roll(line: Line, style: Style) -> Line:
    """`line` as a row, if it starts like `Nat 20: …` or like the typo `21_22 …`."""
    worded_start = rf"{_WORDED_ROLL}(?:{_SEPARATORS_AFTER_WORDS[style]})(?=\S)"
    match = re.match(_GARBLED_START, line.text) or re.match(worded_start, line.text)
    if not match:
        return line
    return _with_roll(line, match, style)


def with_figures_alone(line: Line) -> Line:
    """`line` with a roll that ends before its first word, such as the `2` of `2 A 5,000`."""
    match = re.match(_FIGURES_ALONE, line.cell.text)
    if not match:
        return line
    return _with_roll(line, match, Style.SPACE)


def without_roll(line: Line) -> Line:
    """`line` as mere text."""
    return Line(line.cell, line.indent, line.is_bullet, line.cell.text)


def with_unreadable_roll(line: Line, style: Style) -> Line:
    """`line` as a row whose roll cannot be read, if it starts like `six: …`."""
    match = re.match(_LONE_WORD_START, line.text)
    if not match or match["sign"] != style.value:
        return line
    return line._replace(roll=match["roll"])


def _with_roll(line: Line, start: re.Match[str], style: Style) -> Line:
    low = None
    high = None
    if spans := try_range(start["roll"]):
        low = spans[0].low
        high = spans[-1].high
    return Line(
        cell=line.cell,
        indent=line.indent,
        is_bullet=line.is_bullet,
        text=start.string[start.end() :],
        roll=start["roll"],
        style=style,
        low=low,
        high=high,
    )
