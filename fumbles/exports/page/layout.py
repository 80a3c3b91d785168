"""Which tables the page's chart has, and what its columns are called there."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from math import ceil
from typing import NamedTuple

from fumbles.model.tables import Column
from fumbles.wording.charts import ChartEntry, Matrix, Section, Selection, column_ruling

_MOST_ACROSS = 6


class Layout(NamedTuple):
    """A matrix with a legend, if the columns make one, and then tables with their whole text.

    Each of `grids` is one section, or several that stand side by side. `sides` are the columns of
    fumbles and then those of critical hits, and `words` tell each column from the others on its
    side, by its `id`.
    """

    matrix: Matrix | None
    grids: list[list[Section]]
    sides: list[list[Column]]
    words: dict[int, list[str]]

    @classmethod
    def of(cls, selection: Selection) -> "Layout":
        matrix, lists = selection.arranged()
        grids = []
        for _, group in groupby(lists, key=_shape):
            alike = list(group)
            across = ceil(len(alike) / ceil(len(alike) / _MOST_ACROSS))
            grids += [alike[start : start + across] for start in range(0, len(alike), across)]
        fumbles = [column for column in selection.columns if not column.critical]
        hits = [column for column in selection.columns if column.critical]
        sides = [side for side in (fumbles, hits) if side]
        words = {
            id(column): own
            for side in sides
            for column, own in zip(side, _told_apart(side), strict=True)
        }
        return cls(matrix, grids, sides, words)

    @property
    def entries(self) -> Iterator[ChartEntry]:
        yield from self.matrix.legend if self.matrix else ()
        for grid in self.grids:
            for section in grid:
                yield from section.entries


def key_of(column: Column) -> str:
    """The words that pick a column, by which it is read back and the device remembers it."""
    return " ".join(column.when.values())


def _shape(section: Section) -> object:
    """What sections must share to stand side by side."""
    if len(section.columns) != 1 or section.die is None or column_ruling(section.column):
        return id(section)
    return section.roll, section.columns[0].critical, [entry.spans for entry in section.entries]


def _told_apart(columns: Sequence[Column]) -> list[list[str]]:
    """The headings of each column, less those that they all start with."""
    headings = [column.headings for column in columns]
    alike = takewhile(lambda words: len(set(words)) == 1, zip(*headings, strict=False))
    start = len(list(alike))
    return [each[start:] or (each[-1:] if columns[1:] else []) for each in headings]
