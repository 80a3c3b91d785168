"""A table that was found in a file of another format, before it is put into ours."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fumbles.dice.dice import Dice
from fumbles.dice.ranges import Range
from fumbles.errors import Problem
from fumbles.model.read_only import NOTHING
from fumbles.model.tables import Reading, Source
from fumbles.readers.cells import Cell, Kind
from fumbles.readers.draft import Draft


class FoundRow(NamedTuple):
    """A range of totals, and what happens on them. Messages about the row point at `place`.

    With no `results` it is a gap, and rolls again. With several, all of them apply.
    """

    place: Cell
    spans: Range
    results: tuple[Cell, ...]


class FoundChart(NamedTuple):
    """One column of a table, or a subtable. `added` is the `+ level` after its die, if any."""

    name: Cell
    die: Dice
    rows: list[FoundRow]
    added: str = ""


class FoundTable(NamedTuple):
    """A table whose dice, ranges and results are all known.

    `hints` are shown only if it fails to load, and `remarks` only when it is checked. `legend`
    explains results that are only a letter.
    """

    title: str
    columns: list[FoundChart]
    reading: Reading
    warnings: tuple[Problem, ...]
    hints: tuple[Problem, ...] = ()
    remarks: tuple[Problem, ...] = ()
    subtables: Sequence[FoundChart] = ()
    legend: Mapping[str, Cell] = NOTHING
    notes: str = ""


@dataclass(eq=False)
class Candidate:
    """One of a file's tables. It is `read` only if it is chosen or linked to.

    `headings` are the names that pick it, from the outermost to its own. `section` are those of
    them that are headings in its document, and `anchor` is what links call it.
    """

    headings: tuple[str, ...]
    line: int
    read: Callable[[Source], FoundTable | Draft]
    kind: Kind = Kind.CHART
    anchor: str = ""
    section: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The innermost of the names that pick it, if it has any."""
        return self.headings[-1] if self.headings else ""
