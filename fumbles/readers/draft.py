"""What every reader hands to the loader."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fumbles.errors import Problem, TableError
from fumbles.loader import build_table
from fumbles.loader.nodes import Node, Pairs, Text
from fumbles.model import Reading, Table
from fumbles.text import one_line


class Options(NamedTuple):
    """What the user can say about a file that does not say it itself.

    `explicit` is set for an import, which writes out as keys what the loader would infer.
    """

    die: str | None = None
    join: bool = False
    upper_bounds: bool = False
    layout: str | None = None
    encoding: str | None = None
    explicit: bool = False


class Draft(NamedTuple):
    """A table that has been read but not checked.

    `source` is the text of a file that is already in our format. `hints` are shown only beside
    the loader's problems, if it finds any.
    """

    file: str
    root: Node
    source: str | None = None
    warnings: tuple[Problem, ...] = ()
    hints: tuple[Problem, ...] = ()
    reading: Reading | None = None

    def table(self) -> Table:
        try:
            table = build_table(self.root, one_line(Path(self.file).stem), self.file)
        except TableError as error:
            raise TableError([*error.problems, *self.warnings, *self.hints]) from None
        return replace(table, warnings=self.warnings, reading=self.reading)

    def warned(self, warnings: Sequence[Problem]) -> "Draft":
        return self._replace(warnings=(*warnings, *self.warnings))


def fields(place: Node, **values: Node | str | None) -> Pairs:
    """A mapping in our format, placed at `place` in the other format's file."""
    here = Text("", place.line, place.column, place.cell)
    pairs: list[tuple[Node, Node]] = [
        (here.reworded(key), here.reworded(value) if isinstance(value, str) else value)
        for key, value in values.items()
        if value
    ]
    return Pairs(pairs, place.line, place.column)
