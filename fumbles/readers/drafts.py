"""What the readers make of a file: the tables found in it, and a draft for the loader to check."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from fumbles.dice.dice import Dice
from fumbles.dice.ranges import Range
from fumbles.errors import Problem, TableError, UsageError
from fumbles.loader.nodes import Node
from fumbles.loader.tables import build_table
from fumbles.model.effects import WHO
from fumbles.model.read_only import NOTHING
from fumbles.model.tables import Reading, Source, Table
from fumbles.readers.cells import Cell, Shape
from fumbles.text import one_line, quoted, slug


class Draft(NamedTuple):
    """A table that has been read but not checked.

    `text` is that of a file that is already in our format. `hints` are shown only beside
    the loader's problems, if it finds any, and `remarks` only in a check.
    """

    file: str
    root: Node
    text: str | None = None
    warnings: tuple[Problem, ...] = ()
    hints: tuple[Problem, ...] = ()
    remarks: tuple[Problem, ...] = ()
    reading: Reading | None = None

    def table(self) -> Table:
        """Have the loader check the draft, and raise a `TableError` if it finds any fault."""
        name = one_line(Path(self.file).stem)
        try:
            table = build_table(self.root, name, self.file)
        except TableError as error:
            raise TableError([*error.problems, *self.warnings, *self.hints]) from None
        remarks = (*self.remarks, *table.remarks)
        return replace(table, warnings=self.warnings, remarks=remarks, reading=self.reading)

    def with_column_picked(self, header: str) -> "Draft":
        """The same draft, which notes that it was read for that column alone."""
        if self.reading is None or slug(header) not in self.reading.headers:
            raise UsageError(f"{self.file} has no column {quoted(header)}; use one of its headers")
        return self._replace(reading=self.reading._replace(picked=slug(header)))


class FoundRow(NamedTuple):
    """A range of totals, and what happens on them. Messages about the row point at `place`.

    With no `results` it is a gap, and rolls again. With several, all of them apply.
    """

    place: Cell
    spans: Range
    results: tuple[Cell, ...]


class FoundChart(NamedTuple):
    """One column of a table, or a subtable. `added` is the `+ level` after its die, if any.

    Its `sufferer` is whom its rows are about: the target, if it is for critical hits.
    """

    name: Cell
    die: Dice
    rows: list[FoundRow]
    added: str = ""
    sufferer: str | None = WHO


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
    notes: Sequence[str] = ()

    @property
    def sufferer(self) -> str | None:
        """Whom the rows of all its columns are about, if they agree."""
        first, *others = {chart.sufferer for chart in self.columns}
        return None if others else first

    def about(self, sufferers: Iterable[str | None]) -> "FoundTable":
        """The same table, with one of `sufferers` for each column."""
        charts = zip(self.columns, sufferers, strict=False)
        return self._replace(columns=[chart._replace(sufferer=each) for chart, each in charts])


@dataclass(eq=False)
class FileTable:
    """One of a file's tables. It is `read` only if it is chosen or linked to.

    `headings` are the names that pick it, from the outermost to its own. `section` are those of
    them that are headings in its document, and `anchor` is what links call it.
    """

    headings: tuple[str, ...]
    line: int
    read: Callable[[Source], FoundTable | Draft]
    shape: Shape = Shape.CHART
    anchor: str = ""
    section: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The innermost of the names that pick it, if it has any."""
        return self.headings[-1] if self.headings else ""
