"""How a table reads as a chart: one matrix with a legend, or a list for each column."""

from collections.abc import Sequence
from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.dice.ranges import Range, Span, range_text
from fumbles.model import Chart, Column, Facts, Result, Table
from fumbles.wording.cases import RULING, Case, followed

_WIDEST_ID = 8


class Entry(NamedTuple):
    """A row of a list. `spans` is empty for a column's one fixed result."""

    spans: Range
    result: Result
    cases: list[Case]


class Section(NamedTuple):
    """A column or a subtable, with each result in words that stand alone."""

    heading: str
    column: Column | None
    die: Dice | str | None
    entries: list[Entry]


class Matrix(NamedTuple):
    die: Dice | str
    ranges: list[str]
    columns: Sequence[Column]
    legend: list[Result]


def arranged(
    table: Table, columns: Sequence[Column], facts: Facts
) -> tuple[Matrix | None, list[Section]]:
    """The columns as a matrix if they make one, and a list for all that is not in it."""
    matrix = as_matrix(table, columns)
    return matrix, as_lists(table, [] if matrix else columns, facts)


def as_matrix(table: Table, columns: Sequence[Column]) -> Matrix | None:
    """The columns side by side, if they share a die and ranges and hold only short ids."""
    charts = [column.chart for column in columns if column.chart and not _has_ruling(column)]
    if len(charts) < max(len(columns), 2):
        return None
    shapes = {(chart.die, tuple(row.spans for row in chart.rows)) for chart in charts}
    cells = [result for column in columns for result in column.results]
    if len(shapes) > 1 or any(table.is_inline(cell) or len(cell.id) > _WIDEST_ID for cell in cells):
        return None
    ranges = [range_text(row.spans) for row in charts[0].rows]
    return Matrix(charts[0].die, ranges, columns, list(table.results.values()))


def as_lists(table: Table, columns: Sequence[Column], facts: Facts) -> list[Section]:
    """A section for each of `columns`, then one for each subtable."""
    subtables = [
        Section(name, None, chart.die, _entries(table, chart, facts))
        for name, chart in table.subtables.items()
    ]
    return [_column_section(table, column, facts) for column in columns] + subtables


def merged(entries: Sequence[Entry]) -> list[Entry]:
    """`entries`, with neighbours that hold the same result as one range."""
    runs: list[Entry] = []
    for entry in entries:
        last = runs[-1] if runs else entry
        if runs and last.result is entry.result and last.spans[-1].high + 1 == entry.spans[0].low:
            joint = Span(last.spans[-1].low, entry.spans[0].high)
            runs[-1] = last._replace(spans=(*last.spans[:-1], joint, *entry.spans[1:]))
        else:
            runs.append(entry)
    return runs


def _column_section(table: Table, column: Column, facts: Facts) -> Section:
    facts = {**_distinctive(table, column), **facts}
    if isinstance(column.source, Chart):
        entries = _entries(table, column.source, facts)
        return Section(column.heading, column, column.source.die, entries)
    fixed = Entry((), column.source, followed(table, column.source, facts))
    return Section(column.heading, column, None, [fixed])


def _entries(table: Table, chart: Chart, facts: Facts) -> list[Entry]:
    return [Entry(spans, result, followed(table, result, facts)) for spans, result in chart.rows]


def _distinctive(table: Table, column: Column) -> Facts:
    """What `column` assumes and another denies. A chart shows both sides of every other fact."""
    return {
        name: holds
        for name, holds in column.assume.items()
        if any(other.assume.get(name, holds) != holds for other in table.columns)
    }


def _has_ruling(column: Column) -> bool:
    return bool(column.ruling or column.ruling_text)


def column_ruling(column: Column | None) -> str:
    """The marked line for a column that is, or carries, a ruling."""
    if column is None or not _has_ruling(column):
        return ""
    return f"{RULING} {column.ruling_text or 'This column is a ruling.'}"


def footnotes(table: Table) -> list[str]:
    """The table's notes, then the rulings on its defaults."""
    rulings = [given.ruling_text for given in table.inputs.values() if given.ruling_text]
    return [*table.notes, *(f"{RULING} {text}" for text in rulings)]
