"""What the readers make of a file, for the loader to check."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fumbles.errors import Problem, TableError, UsageError
from fumbles.loader.nodes import Node
from fumbles.loader.tables import build_table
from fumbles.model.tables import Reading, Table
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
