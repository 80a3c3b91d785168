"""What every source hands over: grids of cells that know their line, and what they hold."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from fumbles.answer import marks
from fumbles.dice.notation import DIE_LETTERS
from fumbles.dice.ranges import Range, Span, looks_like_date, try_range
from fumbles.loader.nodes import Text
from fumbles.text import tidy

Kind = Literal["blank", "dash", "number", "range", "typo", "dice", "text"]
"""A `typo` was meant as a range, like `21_22`, or is what a spreadsheet made of one."""

NOTE = re.compile(r"(?i)[*†‡#©(\[^]|//|(?:foot)?notes?\b|(?:sources?|credits?|legend|key|total)\b")

_DIGITS_AND_SIGNS = re.compile(r"[\W_]*\d[\d\W_]*(?:E[+-]\d+)?")
_DASHES = re.compile(r"[-–—=_]+|(?i:n/a)")
_DIGIT = re.compile(r"\d")
_DICE = re.compile(rf"(?i)\d*[{DIE_LETTERS}]\d+(?: ?[+-] ?\d+)?")
_LINK = re.compile(f"{marks.SUBTABLE}([^{marks.KEY}]*){marks.KEY}([^{marks.DICE}]*){marks.DICE}")
_BOLD = re.compile(f"{marks.TITLE}([^{marks.END}]*){marks.END}")
_LONGEST_RANGE = 200


class Reference(NamedTuple):
    """`label` is what the cell's text shows. With `is_roll`, that is only the link's address."""

    target: str
    label: str

    @property
    def is_roll(self) -> bool:
        return self.label.startswith("[[")


def bold(text: str) -> str:
    return marks.mark(marks.TITLE, text)


def link(target: str, label: str) -> str:
    return f"{marks.SUBTABLE}{target}{marks.KEY}{label}{marks.DICE}"


class Cell(Text):
    """A source gives it text with `bold` and `link` marks, which are taken out and kept beside it.

    One that `is_literal` was written with escapes, so a `"` in it is no ditto mark.
    """

    __slots__ = ("_kind", "_spans", "bold", "is_literal", "links")

    def __init__(self, marked: str, line: int = 1, column: int = 1, name: str = "") -> None:
        super().__init__("", line, column, name)
        self.fill(marked)

    def fill(self, marked: str) -> None:
        self.bold: tuple[str, ...] = ()
        self.links: tuple[Reference, ...] = ()
        if not marked.isprintable():
            self.links = tuple(
                Reference(tidy(to), tidy(label)) for to, label in _LINK.findall(marked)
            )
            marked = _LINK.sub(r"\2", marked)
            self.bold = tuple(filter(None, map(tidy, _BOLD.findall(marked)[:2])))
        self.text = tidy(marked)
        self.is_literal = False
        self._kind: Kind | None = None
        self._spans: Range = ()

    def with_text(self, text: str) -> "Cell":
        other = Cell(text, self.line, self.column, self.cell)
        other.bold, other.links = self.bold, self.links
        return other

    def after(self, start: int) -> "Cell":
        """The rest of this cell, as when a row's number is taken off `**1. Slip** You fall.`"""
        rest, taken = self.with_text(self.text[start:]), self.text[:start]
        shortened = (each.removeprefix(taken) for each in self.bold if not taken.startswith(each))
        rest.bold = tuple(shortened)
        return rest

    @property
    def kind(self) -> Kind:
        self._kind = self._kind or self._classified()
        return self._kind

    @property
    def spans(self) -> Range:
        return self._spans if self.kind in ("number", "range") else ()

    @property
    def low(self) -> int | None:
        return self.spans[0].low if self.spans else None

    @property
    def is_roll(self) -> bool:
        return self.kind in ("number", "range", "typo")

    @property
    def is_empty(self) -> bool:
        return len(self.text) < 20 and self.kind in ("blank", "dash")

    def _classified(self) -> Kind:
        text = self.text
        if text == "any":
            self._spans = (Span(1, 1),)
            return "range"
        if len(text) > _LONGEST_RANGE or not _DIGIT.search(text):
            return "blank" if not text else "dash" if _DASHES.fullmatch(text) else "text"
        if spans := try_range(text):
            self._spans = spans
            return "number" if len(spans) == 1 and spans[0].low == spans[0].high else "range"
        if _DIGITS_AND_SIGNS.fullmatch(text) or looks_like_date(text):
            return "typo"
        return "dice" if _DICE.fullmatch(text) else "text"


Cells = list[Cell]
"""A merged cell is the same object in each place that it covers."""


class Grid(NamedTuple):
    """A sheet, a table, a list or some prose, with any title rows, header and notes still in it.

    A `doubtful` one may be no table to roll on. `preface` is the prose just above it, and
    `anchor` is what links call it.
    """

    headings: tuple[str, ...]
    rows: list[Cells]
    shape: Literal["table", "list", "prose"] = "table"
    doubtful: bool = False
    preface: str = ""
    anchor: str = ""
    titles: tuple[str, ...] = ()


def joined(cells: Sequence[Cell], between: str = " ") -> Cell:
    """Several cells as one, at the place of the first. A bold line stays a line of its own."""
    first, *rest = [cell for cell in cells if cell.text] or cells[:1]
    if not rest:
        return first
    gap = "\n" if first.bold[:1] == (first.text,) else between
    whole = first.with_text(first.text + gap + between.join(cell.text for cell in rest))
    whole.links = tuple(each for cell in cells for each in cell.links)
    return whole


def at(row: Cells, index: int) -> Cell:
    """The cell at `index`, which is blank past the end of a short row."""
    return row[index] if index < len(row) else Cell("", row[0].line if row else 1, index + 1)


def text_at(row: Cells, index: int) -> str:
    return row[index].text if index < len(row) else ""


def filled(row: Cells) -> Cells:
    return [cell for cell in dict.fromkeys(row) if cell.text]


def is_blank(row: Iterable[Cell]) -> bool:
    return all(cell.is_empty for cell in row)


def follows(high: int | None, low: int | None) -> bool:
    """Whether a row that starts at `low` comes right after one that ends at `high`."""
    skips_on_a_d66 = high in (16, 26, 36, 46, 56) and low == (high or 0) + 5
    is_top_as_zeros = high in (9, 99, 999, 9999) and low == 0
    return high is not None and (low == high + 1 or skips_on_a_d66 or is_top_as_zeros)
