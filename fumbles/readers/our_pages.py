"""The attributes by which a page that we exported says how its HTML tables make one table."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest

from fumbles.readers.cells import Cells, Grid, Shape, Tally
from fumbles.readers.grids import tables_in
from fumbles.text import one_line

COLUMNS = "data-column"
"""On a `table`: the words of each column that has its rows, with commas between the columns."""

DICE = "data-dice"
"""On a `table`: the die and modifier of each of those columns, where they differ."""

SUBTABLE = "data-subtable"
"""On a `table`: the name that rows roll on it by."""

ROLLS_ON = "data-rolls-on"
"""On a `span` in a row: the name of the subtable to roll on."""

LITERAL = "data-literal"
"""On a `span` in a row: its text is meant as it stands, and is no ditto mark."""


def grids_of(
    rows: list[Cells], marked: int, attributes: Mapping[str, str | None], tally: Tally
) -> list[Grid]:
    """The tables in the rows of an HTML table, each once for every column that it stands for."""
    grids = tables_in(rows, marked)
    if name := attributes.get(SUBTABLE):
        return [
            replace(grid, anchor=name, shape=Shape.BY_NAME_ONLY, titles=(name,)) for grid in grids
        ]
    names = one_line(attributes.get(COLUMNS) or "").split(",")
    dice = (attributes.get(DICE) or "").split(",")[: len(names)]
    tally.add(sum(map(len, rows)) * (len(names) - 1))
    return [
        replace(grid, column_name=name, header=[grid.corner.with_text(die)] if die else grid.header)
        for grid in grids
        for name, die in zip_longest(names, dice)
    ]
