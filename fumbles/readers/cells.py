"""Cells that know their place, the grid of them that every format becomes, and their limits."""

import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import cached_property
from io import BytesIO
from itertools import pairwise
from typing import NamedTuple
from zipfile import ZipFile

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.ranges import Range, Span, looks_like_date, try_range
from fumbles.errors import FumbleError, TableError
from fumbles.loader.nodes import Scalar
from fumbles.text import one_line, shortened, slug, tidy

_NOTE = re.compile(r"(?i)[*†‡#©(\[^]|//|(?:foot)?notes?\b|(?:sources?|credits?|legend|key|total)\b")
# Digits with no letters, such as `21_22`, or a spreadsheet's `1.00E+00`.
_DIGITS_AND_SIGNS = re.compile(r"[\W_]*\d[\d\W_]*(?:E[+-]\d+)?")
_NOTHING = re.compile(r"[-–—=_]*|(?i:n/a)")
_LONGEST_RANGE = 200
_SENTENCE_ENDS = tuple('.!?)"”。')


class CellLink(NamedTuple):
    """A link in a cell, which may lead to another table. `label` is what the cell's text shows."""

    target: str
    label: str


class Cell(Scalar):
    """Plain text at a place in a file, with its `bold` phrases and its `links` beside it.

    A cell that `is_literal` was written with escapes, so a `"` in it is no ditto mark. One with a
    `fault` is refused, but only if its table is the one that is read.
    """

    bold: tuple[str, ...] = ()
    links: tuple[CellLink, ...] = ()
    is_literal = False
    fault = ""

    def __init__(self, text: str, line: int = 1, column: int = 1, place: str = "") -> None:
        super().__init__(tidy(text), line, column, place)

    def with_text(self, text: str) -> "Cell":
        """A cell with other text, and this one's place, bold phrases and links."""
        other = Cell(text, self.line, self.column, self.place)
        other.bold = self.bold
        other.links = tuple(link for link in self.links if link.label in text)
        other.is_literal, other.fault = self.is_literal, self.fault
        return other

    def in_bold(self) -> "Cell":
        """This cell with all of its text as one bold phrase."""
        other = self.with_text(self.text)
        other.bold = (self.text,)
        return other

    def moved_to(self, place: Scalar) -> "Cell":
        """This cell at the place of another."""
        other = self.with_text(self.text)
        other.line, other.column, other.place = place.line, place.column, place.place
        return other

    def after(self, start: int) -> "Cell":
        """The rest of this cell, as when a row's number is taken off `**1. Slip** You fall.`"""
        rest = self.with_text(self.text[start:])
        rest.bold = tuple(phrase.removeprefix(self.text[:start]) for phrase in self.bold)
        return rest

    @property
    def bold_start(self) -> str:
        """The bold phrase that the text starts with, if it does."""
        return next(filter(self.text.startswith, filter(None, self.bold)), "")

    @cached_property
    def spans(self) -> Range:
        """The totals that the cell names. A column with no die is exported with the roll `any`."""
        if self.text == "any":
            return (Span(1, 1),)
        return (try_range(self.text) or ()) if self._may_be_figures else ()

    @property
    def low(self) -> int:
        """Where the cell's range starts, or 0 if it has none."""
        return self.spans[0].low if self.spans else 0

    @property
    def high(self) -> int:
        """Where the cell's range ends, or 0 if it has none."""
        return self.spans[-1].high if self.spans else 0

    @property
    def is_range(self) -> bool:
        return self.low < self.high

    @property
    def is_roll(self) -> bool:
        """Whether it is a number or a range, even one that a typo or a spreadsheet has spoilt."""
        if self.spans or not self._may_be_figures:
            return bool(self.spans)
        return bool(_DIGITS_AND_SIGNS.fullmatch(self.text)) or looks_like_date(self.text)

    @property
    def is_empty(self) -> bool:
        """Whether it is blank, or has only a dash."""
        return _NOTHING.fullmatch(self.text) is not None

    @property
    def ends_sentence(self) -> bool:
        return self.text.endswith(_SENTENCE_ENDS)

    @property
    def is_note(self) -> bool:
        """Whether it starts like a footnote or a credit, such as `* Only with a shield`."""
        return _NOTE.match(self.text) is not None

    @property
    def _may_be_figures(self) -> bool:
        return len(self.text) <= _LONGEST_RANGE and re.search(r"\d", self.text) is not None


Cells = list[Cell]
"""Cells from left to right. A merged cell is the same object in each place that it covers."""


class Shape(IntEnum):
    """What stands in a file, from what is surely a chart to what is least likely to be one."""

    CHART = auto()  # A table with rolls, or a list with ranges or a die.
    COUNTED = auto()  # A list numbered 1, 2, 3, which may be steps.
    ASIDE = auto()  # Numbers that do not run on, or that stand in an odd column.
    UNNUMBERED = auto()
    PROSE = auto()
    BY_NAME_ONLY = auto()  # A subtable, or one column of a table.

    @property
    def runs_on(self) -> bool:
        """Whether it has rolls, each of which follows the last."""
        return self in (Shape.CHART, Shape.COUNTED)


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows of one table or list. `roll` is the column of their numbers, if they have any.

    Only the function that makes it fills its lists. A copy learns where it stands in the file.

    Attributes:
        headings: Those that it stands under, outermost first.
        titles: The lines or rows just above it that name it.
        preface: The prose just above it, which may mention its die.
        anchor: What links call it.
        column_name: Its name as one column of a table, whose others stand beside it.
        details: The headers of columns that are parts of a result, whatever their words.
        die: The die that was made up for it, if its rows had weights or no numbers.
        subheadings: What stood among its rows with no roll.
        below: What stands under it, which may be its legend.
        made_of: The lines of a document that its rows were read from, if it is a list.
        notes: The paragraphs that stand beside it.
    """

    rows: list[Cells]
    header: Cells = field(default_factory=list)
    roll: int | None = None
    shape: Shape = Shape.CHART
    headings: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    preface: str = ""
    anchor: str = ""
    column_name: str = ""
    details: frozenset[str] = frozenset()
    die: Dice | None = None
    subheadings: list[Cell] = field(default_factory=list)
    below: list[Cells] = field(default_factory=list)
    made_of: Collection[Cell] = ()
    notes: list[str] = field(default_factory=list)

    @property
    def captions(self) -> tuple[str, ...]:
        """The lines that may give it its title and its die, nearest first."""
        return (*self.titles, *self.headings[-1:])

    @property
    def corner(self) -> Cell:
        """The top left cell, where messages about the whole table point."""
        return at(self.header or self.rows[0], 0)

    def under(self, *headings: str) -> "Grid":
        """The grid as it stands under these further `headings`."""
        return replace(self, headings=(*headings, *self.headings))

    def column(self, index: int) -> list[Cell]:
        return [at(row, index) for row in self.rows]

    def others(self, *taken: int) -> list[int]:
        """The places of all the columns but those that are `taken`."""
        return [index for index in range(len(self.header)) if index not in taken]

    def groups(self, index: int) -> list[list[Cells]]:
        """The rows for each value in a column, where a blank means the one above."""
        groups: dict[str, list[Cells]] = {}
        name = ""
        for row in self.rows:
            name = slug(row[index].text) or row[index].text or name
            groups.setdefault(name, []).append(row)
        return list(groups.values())

    def with_column(self, index: int, cells: Sequence[Cell]) -> "Grid":
        pairs = zip(self.rows, cells, strict=True)
        rows = [[*row[:index], cell, *row[index + 1 :]] for row, cell in pairs]
        return replace(self, header=list(self.header), rows=rows)

    def without(self, columns: Collection[int]) -> "Grid":
        """This grid less some columns, of which that of its rolls cannot be one."""
        kept = self.others(*columns)
        header, *rows = ([row[index] for index in kept] for row in [self.header, *self.rows])
        roll = None if self.roll is None else kept.index(self.roll)
        return replace(self, header=header, rows=rows, roll=roll)


def at(row: Cells, index: int) -> Cell:
    """The cell at `index`, which is blank past the end of a short row."""
    if index < len(row):
        return row[index]
    return Cell("", row[0].line, index + 1, row[0].place) if row else Cell("")


def filled(row: Cells) -> Cells:
    """The cells that have text, with a merged one only once."""
    return [cell for cell in dict.fromkeys(row) if cell.text]


def is_blank(row: Iterable[Cell]) -> bool:
    """Whether the cells hold nothing, or only dashes."""
    return all(cell.is_empty for cell in row)


def as_one_cell(cells: Sequence[Cell], between: str = " ") -> Cell:
    """Several cells as one, at the place of the first. A bold name stays a line of its own."""
    first, *rest = [cell for cell in cells if cell.text] or cells[:1]
    if not rest:
        return first
    after_first = "\n" if first.bold_start == first.text else between
    whole = first.with_text(first.text + after_first + between.join(cell.text for cell in rest))
    whole.links = tuple(link for cell in cells for link in cell.links)
    return whole


def follows(above: Cell, below: Cell) -> bool:
    """Whether one roll comes right after another. On a d66, 21 follows 16, and 00 follows 99."""
    if not (above.spans and below.spans):
        return False
    is_next_ten = above.high in (16, 26, 36, 46, 56) and below.low == above.high + 5
    is_top = above.high in (9, 99, 999, 9999) and below.low == 0
    return below.low == above.high + 1 or is_next_ten or is_top


def each_follows(rolls: Iterable[Cell]) -> Iterator[bool]:
    """For each roll after the first, whether it comes right after the one before it."""
    return (follows(above, below) for above, below in pairwise(rolls))


def mostly(signs: Iterable[bool]) -> bool:
    """Whether at least half of `signs` hold, and there are any."""
    found = list(signs)
    return bool(found) and sum(found) * 2 >= len(found)


class Tally:
    """Counts the cells of a file as they are made, to stop before they use up the memory."""

    def __init__(self, file: str) -> None:
        self.file = file
        self._cells = 0

    def add(self, cells: int) -> None:
        """Count cells that are about to be made."""
        self._cells += cells
        if self._cells > limits.PLACES:
            limit = f"the limit of {limits.PLACES:,} cells, counting blank and merged ones"
            advice = "delete stray cells far from the table, or split it up"
            raise TableError.at(self.file, f"the file is over {limit}; {advice}")

    def check_markup(self, marks: int, most: int) -> None:
        """Refuse a file with more tags or signs than its parser can get through in good time."""
        if marks > most:
            limit = f"the limit of {most:,} tags or signs of markup"
            raise TableError.at(self.file, f"the file is over {limit}; save just the table")


@contextmanager
def unpacked(data: bytes, tally: Tally, most_tags: int, what: str) -> Iterator[dict[str, bytes]]:
    """The files in an archive that is within the limits. Any failure in reading them is named."""
    try:
        with warnings.catch_warnings(action="ignore"), ZipFile(BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > limits.UNPACKED_BYTES:
                limit = f"the limit of {limits.UNPACKED_BYTES // limits.MIB} MiB unpacked"
                raise TableError.at(tally.file, f"the file is over {limit}; save just the table")
            files = {
                name: archive.read(name) for name in archive.namelist() if "media/" not in name
            }
            tally.check_markup(tags_in(files), most_tags)
            yield files
    except FumbleError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in zipfile, XML or the library.
        reason = shortened(one_line(str(error)), 100) or type(error).__name__
        message = f"this cannot be read as {what} ({reason}); save it again"
        raise TableError.at(tally.file, message) from None


def tags_in(files: dict[str, bytes]) -> int:
    """How many tags the files of an archive have between them."""
    return sum(xml.count(b"<") for xml in files.values())
