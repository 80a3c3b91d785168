"""Cells that know their place and what they hold, and the grids in which sources hand them over."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from fumbles.dice.notation import DIE_LETTERS
from fumbles.dice.ranges import Range, Span, looks_like_date, try_range
from fumbles.loader.nodes import Scalar
from fumbles.text import tidy

NOTHING = "—"
"""The text for a cell that has nothing to say, where a blank would be refused."""

# The start of a footnote, a credit or some other note about a table.
_NOTE = re.compile(r"(?i)[*†‡#©(\[^]|//|(?:foot)?notes?\b|(?:sources?|credits?|legend|key|total)\b")
# Digits with no letters, such as `21_22`, or a number such as `1.00E+00`.
_DIGITS_AND_SIGNS = re.compile(r"[\W_]*\d[\d\W_]*(?:E[+-]\d+)?")
_DASHES = re.compile(r"[-–—=_]+|(?i:n/a)")
_DIGIT = re.compile(r"\d")
_DICE = re.compile(rf"(?i)\d*[{DIE_LETTERS}]\d+(?: ?[+-] ?\d+)?")

_LONGEST_RANGE = 200
_LONGEST_DASH = 19
_LAST_OF_A_D66_TEN = (16, 26, 36, 46, 56)
_LAST_BEFORE_ZEROS = (9, 99, 999, 9999)


class Kind(Enum):
    """What a cell holds."""

    BLANK = auto()
    DASH = auto()
    NUMBER = auto()
    RANGE = auto()
    TYPO = auto()  # It was meant as a range, like `21_22`, or is what a spreadsheet made of one.
    DICE = auto()
    TEXT = auto()


_ROLL_KINDS = (Kind.NUMBER, Kind.RANGE, Kind.TYPO)
_EMPTY_KINDS = (Kind.BLANK, Kind.DASH)


class Reference(NamedTuple):
    """A link in a cell, which may lead to another table. `label` is what the cell's text shows."""

    target: str
    label: str

    @property
    def shows_its_address(self) -> bool:
        """Whether the label is only an address such as `[[note^wounds]]`, and no words to read."""
        return self.label.startswith("[[")


class Cell(Scalar):
    """Plain text at a place in a file, with its first `bold` phrases and its `links` beside it.

    `name` is the place's name in a spreadsheet. A cell that `is_literal` was written with escapes,
    so a `"` in it is no ditto mark.
    """

    __slots__ = ("_kind", "_spans", "bold", "is_literal", "links")

    def __init__(self, text: str, line: int = 1, column: int = 1, name: str = "") -> None:
        super().__init__(tidy(text), line, column, name)
        self.bold: tuple[str, ...] = ()
        self.links: tuple[Reference, ...] = ()
        self.is_literal = False
        self._kind: Kind | None = None
        self._spans: Range = ()

    def with_text(self, text: str) -> "Cell":
        """A cell with other text, and this one's place, bold phrases and links."""
        other = Cell(text, self.line, self.column, self.cell)
        other.bold = self.bold
        other.links = self.links
        return other

    def after(self, start: int) -> "Cell":
        """The rest of this cell, as when a row's number is taken off `**1. Slip** You fall.`"""
        taken = self.text[:start]
        rest = self.with_text(self.text[start:])
        if self.bold:
            left = [phrase for phrase in self.bold if not taken.startswith(phrase)]
            rest.bold = tuple(phrase.removeprefix(taken) for phrase in left)
        return rest

    @property
    def first_bold(self) -> str:
        """The first phrase in bold, which is empty if there is none."""
        if not self.bold:
            return ""
        return self.bold[0]

    @property
    def kind(self) -> Kind:
        """What the cell holds. Few cells are ever asked, so it is worked out on demand."""
        if self._kind is None:
            self._spans = _range_in(self.text)
            self._kind = _kind_of(self.text, self._spans)
        return self._kind

    @property
    def spans(self) -> Range:
        """The totals that the cell names, if it is a number or a range."""
        if not self.is_roll:
            return ()
        return self._spans

    @property
    def low(self) -> int | None:
        """The total at which the cell's range starts, if it has one."""
        if not self.spans:
            return None
        return self._spans[0].low

    @property
    def high(self) -> int | None:
        """The total at which the cell's range ends, if it has one."""
        if not self.spans:
            return None
        return self._spans[-1].high

    @property
    def is_roll(self) -> bool:
        """Whether the cell is a number or a range, or was meant as one."""
        return self.kind in _ROLL_KINDS

    @property
    def is_empty(self) -> bool:
        """Whether the cell is blank, or has only a dash."""
        return len(self.text) <= _LONGEST_DASH and self.kind in _EMPTY_KINDS


Row = list[Cell]
"""Cells from left to right. A merged cell is the same object in each place that it covers."""


class Form(Enum):
    """What a grid was in its file. A sheet counts as a table."""

    TABLE = auto()
    LIST = auto()
    PROSE = auto()


class Grid(NamedTuple):
    """A sheet, a table, a list or some prose, with any title rows, header and notes still in it.

    `headings` are those that it stands under, outermost first, and `titles` are the lines above it
    that name it. `preface` is the prose just above it, and `anchor` is what links call it. One that
    `is_doubtful` may be no table to roll on. One with a `column_name` is that column of a table,
    whose other columns stand beside it under the same outer headings.
    """

    rows: list[Row]
    form: Form = Form.TABLE
    headings: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    preface: str = ""
    anchor: str = ""
    is_doubtful: bool = False
    column_name: str = ""


def at(row: Row, index: int) -> Cell:
    """The cell at `index`, which is blank past the end of a short row."""
    if index < len(row):
        return row[index]
    if not row:
        return Cell("", column=index + 1)
    return Cell("", line=row[0].line, column=index + 1)


def text_at(row: Row, index: int) -> str:
    """The text at `index`, which is empty past the end of a short row."""
    if index < len(row):
        return row[index].text
    return ""


def filled(row: Row) -> Row:
    """The cells that have text, with a merged one only once."""
    return [cell for cell in dict.fromkeys(row) if cell.text]


def is_blank(row: Iterable[Cell]) -> bool:
    """Whether the cells hold nothing, or only dashes."""
    return all(cell.is_empty for cell in row)


def joined(cells: Sequence[Cell], between: str = " ") -> Cell:
    """Several cells as one, at the place of the first. A bold line stays a line of its own."""
    written = [cell for cell in cells if cell.text]
    if not written:
        return cells[0]
    first, *rest = written
    if not rest:
        return first
    if first.first_bold == first.text:
        after_first = "\n"
    else:
        after_first = between
    whole = first.with_text(first.text + after_first + between.join(cell.text for cell in rest))
    whole.links = links_in(cells)
    return whole


def links_in(cells: Iterable[Cell]) -> tuple[Reference, ...]:
    """The links of all the cells, in order."""
    links: list[Reference] = []
    for cell in cells:
        links += cell.links
    return tuple(links)


def is_note(text: str) -> bool:
    """Whether `text` starts like a note about a table, such as `* Only with a shield`."""
    return _NOTE.match(text) is not None


def follows(high: int | None, low: int | None) -> bool:
    """Whether a row that starts at `low` comes right after one that ends at `high`."""
    if high is None:
        return False
    if low == high + 1:
        return True
    if high in _LAST_OF_A_D66_TEN:
        return low == high + 5  # On a d66, 21 comes after 16.
    return high in _LAST_BEFORE_ZEROS and low == 0


def _range_in(text: str) -> Range:
    if text == "any":
        return (Span(1, 1),)
    if not _may_be_figures(text):
        return ()
    return try_range(text) or ()


def _kind_of(text: str, spans: Range) -> Kind:
    if len(spans) == 1 and spans[0].low == spans[0].high and text != "any":
        return Kind.NUMBER
    if spans:
        return Kind.RANGE
    if not text:
        return Kind.BLANK
    if _DASHES.fullmatch(text):
        return Kind.DASH
    if not _may_be_figures(text):
        return Kind.TEXT
    if _DIGITS_AND_SIGNS.fullmatch(text) or looks_like_date(text):
        return Kind.TYPO
    if _DICE.fullmatch(text):
        return Kind.DICE
    return Kind.TEXT


def _may_be_figures(text: str) -> bool:
    return len(text) <= _LONGEST_RANGE and _DIGIT.search(text) is not None
