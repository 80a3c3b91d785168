"""The attributes by which a page that we exported says how its HTML tables make one table."""

from collections.abc import Mapping
from itertools import zip_longest

from fumbles.readers.cells import Grid, Row
from fumbles.readers.tally import Tally
from fumbles.text import one_line

COLUMNS = "data-column"
"""On a `table`: the words of each column that has its rows, with commas between the columns."""

DICE = "data-dice"
"""On a `table`: the die and modifier of each of those columns, where they differ."""

SUBTABLE = "data-subtable"
"""On a `table`: the name that rows roll on it by."""

ROLLS_ON = "data-rolls-on"
"""On a `span` in a row: the name of the subtable to roll on."""


def grids_of(rows: list[Row], attributes: Mapping[str, str | None], tally: Tally) -> list[Grid]:
    """The grid of an HTML table, once for each column that it stands for."""
    if subtable := attributes.get(SUBTABLE):
        return [Grid(_with_header(rows, -1, subtable), anchor=subtable, is_doubtful=True)]
    names = one_line(attributes.get(COLUMNS) or "").split(",")
    dice = (attributes.get(DICE) or "").split(",")[: len(names)]
    for _ in names[1:]:
        _count_again(rows, tally)
    pairs = zip_longest(names, dice, fillvalue="")
    return [Grid(_with_header(rows, 0, die), column_name=name) for name, die in pairs]


def _count_again(rows: list[Row], tally: Tally) -> None:
    for row in filter(None, rows):
        tally.reserve(len(row), row[0].line)


def _with_header(rows: list[Row], index: int, text: str) -> list[Row]:
    """`rows` with `text`, unless that is empty, as the header at `index`."""
    if not (text and rows and rows[0]):
        return rows
    headers = list(rows[0])
    headers[index] = headers[index].with_text(text)
    return [headers, *rows[1:]]
