"""The attributes by which a page that we exported says how its HTML tables make one table."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest

from fumbles.readers.cells import Cells, Grid, Shape, Tally, at
from fumbles.readers.grids import tables_in
from fumbles.text import one_line

COLUMNS = "data-column"
"""On a `table`: the words of each column that it stands for, with commas between the columns.

Either they share its rows, or each row has a cell for each of them.
"""

DICE = "data-dice"
"""On a `table`: the die and modifier of each of those columns, where they differ."""

SUBTABLE = "data-subtable"
"""On a `table`: the name that rows roll on it by."""

ROLLS_ON = "data-rolls-on"
"""On a `span` in a row: the name of the subtable to roll on."""

LITERAL = "data-literal"
"""On a `span` in a row: its text is meant as it stands, and is no ditto mark."""

APART = "data-apart"
"""On any element: it is no part of the rows, and is not read back."""


def grids_of(
    rows: list[Cells], marked: int, attributes: Mapping[str, str | None], tally: Tally
) -> list[Grid]:
    """The tables in the rows of an HTML table, each once for every column that it stands for."""
    if name := attributes.get(SUBTABLE):
        return [
            replace(grid, anchor=name, shape=Shape.BY_NAME_ONLY, titles=(name,))
            for grid in tables_in(rows, marked)
        ]
    if COLUMNS not in attributes or not rows:
        return tables_in(rows, marked)

    names = one_line(attributes[COLUMNS] or "").split(",")
    dice = (attributes.get(DICE) or "").split(",")[: len(names)]
    tally.add(max(len(rows) * (len(names) + 1) - sum(map(len, rows)), 0))
    if not marked:
        # A column with no die has only its text.
        corner = at(rows[0], 0)
        rows, marked = [[corner.with_text("Roll")], [corner.with_text("any"), corner]], 1
    corner = at(rows[marked - 1], 0)
    grids: list[Grid] = []
    for place, (name, die) in enumerate(zip_longest(names, dice), start=1):
        header = [corner.with_text(die or corner.text), corner.with_text("Result")]
        cells = [[at(row, 0), at(row, place if row[2:] else 1)] for row in rows[marked:]]
        grids += (replace(grid, column_name=name) for grid in tables_in([header, *cells], 1))
    return grids
