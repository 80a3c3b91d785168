"""Rows of cells, as a reader found them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.ranges import looks_like_date, try_range
from fumbles.errors import TableError
from fumbles.loader.charts import TOO_MANY_CELLS, TOO_MANY_ROWS
from fumbles.loader.nodes import Text

Row = list[Text]
"""A merged cell is the same object in each place that it covers."""

NOTE = re.compile(r"(?i)[*†‡#©(\[^]|//|(?:foot)?notes?\b|(?:sources?|credits?|legend|key|total)\b")

_DIGITS_AND_SIGNS = re.compile(r"[\W_]*\d[\d\W_]*(?:E[+-]\d+)?")
_DASHES = re.compile(r"[-–—=_]+|(?i:n/a)")
_DIGIT = re.compile(r"\d")
_HEADROOM = 1000


class Escaped(Text):
    """A cell that was written with escapes, and so means just what it says."""

    __slots__ = ()


class Grid(NamedTuple):
    """A sheet, a table, a list or some prose, with any title rows, header and notes still in it."""

    headings: tuple[str, ...]
    rows: list[Row]
    doubtful: bool = False


class Outline:
    """The headings that a reader is under, outermost first."""

    def __init__(self, around: tuple[str, ...] = ()) -> None:
        self._names = dict(enumerate(around, -len(around)))

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(self._names.values())

    def enter(self, level: int, name: str) -> None:
        self._names = {outer: title for outer, title in self._names.items() if outer < level}
        self._names[level] = name


class Tally:
    """Stops a file's reader at the limits. The loader counts exactly; this allows for headers."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._rows = self._cells = self._characters = self._places = 0

    def add(self, texts: Iterable[str], line: int) -> None:
        sizes = [len(text) for text in texts if text]
        self._rows += bool(sizes)
        self._cells += max(len(sizes) - 1, 0)
        self._characters += sum(sizes)
        if self._rows > limits.ROWS + _HEADROOM:
            raise TableError.at(self._file, TOO_MANY_ROWS, line)
        if self._cells > limits.CELLS + _HEADROOM or self._characters > limits.UNPACKED_BYTES:
            raise TableError.at(self._file, TOO_MANY_CELLS, line)

    def reserve(self, places: int, line: int) -> None:
        """Count places in a grid before they are made: blank or merged, each takes memory."""
        self._places += places
        if self._places > limits.PLACES:
            limit = f"the limit of {limits.PLACES:,} cells, counting blank and merged ones"
            advice = "delete stray cells far from the table, or split it up"
            raise TableError.at(self._file, f"the file is over {limit}; {advice}", line)


def within_line_limit(text: str, file: str) -> str:
    """`text` less the blank lines at its end, which a spreadsheet may write by the million."""
    end = text.find("\n", len(text.rstrip("\n\t ,;")))
    text = text if end < 0 else text[:end]
    if text.count("\n") >= limits.LINES:
        raise TableError.at(
            file, f"the file is over the limit of {limits.LINES:,} lines; split it up"
        )
    return text


def at(row: Row, index: int) -> Text:
    """The cell at `index`, which is blank past the end of a short row."""
    return row[index] if index < len(row) else Text("", row[0].line if row else 1, index + 1)


def text_at(row: Row, index: int) -> str:
    return row[index].text if index < len(row) else ""


def filled(row: Row) -> Row:
    return [cell for cell in dict.fromkeys(row) if cell.text]


def is_dash(text: str) -> bool:
    return bool(_DASHES.fullmatch(text))


def is_blank(row: Row) -> bool:
    return all(not cell.text or is_dash(cell.text) for cell in row)


def is_roll(text: str) -> bool:
    """Whether `text` was meant as a range, even if it has a typo or was turned into a date."""
    if len(text) > 200 or not _DIGIT.search(text):
        return False
    return bool(_DIGITS_AND_SIGNS.fullmatch(text) or try_range(text) or looks_like_date(text))


def lowest(text: str) -> int | None:
    spans = try_range(text)
    return spans[0].low if spans else None
