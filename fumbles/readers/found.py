"""A table that was found in a file of another format, before it is put into ours."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.dice.ranges import Range
from fumbles.errors import Problem
from fumbles.model import Reading
from fumbles.model.read_only import NOTHING
from fumbles.readers.cells import Cell, Grid
from fumbles.readers.draft import Draft, Options


class FoundRow(NamedTuple):
    """A range of totals, and what happens on them. Messages about the row point at `place`.

    With no `results` it is a gap, and rolls again. With several, all of them apply.
    """

    place: Cell
    spans: Range
    results: tuple[Cell, ...]


class FoundChart(NamedTuple):
    """A die and its rows: one column of a table, or a subtable."""

    name: Cell
    die: Dice
    rows: list[FoundRow]


class FoundTable(NamedTuple):
    """A table whose dice, ranges and results are all known.

    `hints` are shown only if it fails to load. `legend` explains results that are only a letter.
    """

    title: str
    columns: list[FoundChart]
    reading: Reading
    warnings: tuple[Problem, ...]
    hints: tuple[Problem, ...] = ()
    subtables: Sequence[FoundChart] = ()
    legend: Mapping[str, Cell] = NOTHING
    notes: str = ""


class Doubt(IntEnum):
    """How doubtful it is that something is a table to roll on, from the surest to the least sure.

    A doubtful one counts only if it is asked for by name, or the file has nothing surer.
    """

    NONE = auto()
    NUMBERED = auto()  # It has numbers, but may be something else, such as a short list of steps.
    UNNUMBERED = auto()


@dataclass(eq=False)
class KeyedTable:
    """A table whose keys say what is what. `read` is called only if it is picked or linked to.

    `anchor` is what links call it.
    """

    name: str
    line: int
    read: Callable[[Options], FoundTable | Draft]
    anchor: str = ""
    doubt: Doubt = Doubt.NONE

    @property
    def headings(self) -> tuple[str, ...]:
        """The names that pick it. It stands under no heading, so it has only its own."""
        return (self.name,)


Contents = Iterable[Grid | KeyedTable]
"""What every source makes of a file."""
