"""Which tables the page's chart has, and what its columns are called there."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from fumbles.model.tables import Column
from fumbles.wording.charts import ChartEntry, Matrix, Section, Selection, column_ruling


class Layout(NamedTuple):
    """A matrix with a legend, if the columns make one, and then tables with their whole text.

    Each of `grids` is one section, or several that stand side by side.
    """

    matrix: Matrix | None
    grids: list[list[Section]]

    @classmethod
    def of(cls, selection: Selection) -> "Layout":
        matrix, lists = selection.arranged()
        return cls(matrix, [list(alike) for _, alike in groupby(lists, key=_shape)])

    @property
    def entries(self) -> Iterator[ChartEntry]:
        yield from self.matrix.legend if self.matrix else ()
        for grid in self.grids:
            for section in grid:
                yield from section.entries


def _shape(section: Section) -> object:
    """What sections must share to stand side by side."""
    if len(section.columns) != 1 or section.die is None or column_ruling(section.column):
        return id(section)
    return section.roll, section.columns[0].critical, [entry.spans for entry in section.entries]


def told_apart(columns: Sequence[Column]) -> list[Column]:
    """Each column, less the choices that they all share."""
    shared = set.intersection(*(set(column.when.items()) for column in columns))
    whens = (dict(each for each in one.when.items() if each not in shared) for one in columns)
    return [replace(one, when=when) for one, when in zip(columns, whens, strict=True)]
