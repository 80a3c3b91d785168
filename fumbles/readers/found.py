"""A table that was found in a file of another format, before it is put into ours."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.dice.ranges import Range
from fumbles.errors import Problem
from fumbles.model import Reading
from fumbles.model.read_only import NOTHING
from fumbles.readers.cells import Cell
from fumbles.readers.draft import Draft, Options


class FoundRow(NamedTuple):
    """A row. With no `results` it is a gap, and rolls again; with several, all of them apply."""

    place: Cell
    spans: Range
    results: tuple[Cell, ...]


class FoundChart(NamedTuple):
    name: Cell
    die: Dice
    entries: list[FoundRow]


class Found(NamedTuple):
    """`onward` are its own subtables. `hints` are shown only if it fails to load."""

    title: str
    columns: list[FoundChart]
    reading: Reading
    warnings: Sequence[Problem]
    hints: Sequence[Problem] = ()
    onward: Sequence[FoundChart] = ()
    legend: Mapping[str, Cell] = NOTHING
    notes: str = ""


class Candidate(NamedTuple):
    """One of a file's tables, which is read only if it is picked or linked to.

    `headings` runs from the outermost to its own name, and `anchor` is what links call it.
    `doubt` is 0 for a sure table, 1 for one such as a short numbered list, and 2 for one with no
    numbers. Those count only if they are asked for by name, or the file has nothing surer.
    """

    headings: tuple[str, ...]
    line: int
    read: Callable[[Options], Found | Draft]
    doubt: int = 0
    anchor: str = ""

    @property
    def name(self) -> str:
        return self.headings[-1] if self.headings else ""
