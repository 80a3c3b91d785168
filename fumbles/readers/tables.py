"""Reads a grid as a table: checks its cells, and finds its columns, its die and its legend."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fumbles.dice.ranges import looks_like_date
from fumbles.loader.charts import check_size, check_width
from fumbles.loader.checker import Checker
from fumbles.model.tables import Reading, Source
from fumbles.readers.cells import Grid, Row, Tally, at, filled, joined
from fumbles.readers.columns import EMPTY
from fumbles.readers.die import Settler
from fumbles.readers.found import FoundTable
from fumbles.readers.headers import heads_a_count
from fumbles.readers.layouts import read_layout
from fumbles.readers.legend import read_legend
from fumbles.text import DITTOS, listed, one_line, quoted

_MOST_SCRATCH_CELLS = 2
# Words, and no label such as `Roll:`.
_A_HEADER = re.compile(r"[^\W\d][^:]*")
_SHEET_ERRORS = ("#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#ERROR!")


def read_table(grid: Grid, file: str, source: Source) -> FoundTable:
    """Find the dice, ranges and results in a grid."""
    checker, notes = Checker(file), Checker(file)
    Tally(file).add(max(map(len, grid.rows)) * len(grid.rows))
    _name_places(grid)
    grid = _without_scratch(grid, notes)
    _check_cells(grid, checker)
    layout, columns = read_layout(_tidied(grid), source, checker)
    results = [cell for column in columns for cell in column.results]
    check_size(checker, grid.rows[-1][0], len(columns[0].rolls), len(results))
    for blank in [cell for cell in results if cell.text == EMPTY][:1]:
        notes.remark(blank, "this cell is empty, and a roll that lands on it says so")

    settler = Settler(grid, checker)
    charts = [settler.chart(column, source) for column in columns]
    subtables = [settler.chart(column, Source()) for column in columns[0].subtables]
    have_one_die = all(column.rolls == columns[0].rolls for column in columns)
    reading = Reading(
        layout,
        side_by_side=len(columns) > 1 and have_one_die and source.layout is None,
        gaps=tuple(settler.gaps.remarks),
        headers=tuple(dict.fromkeys(word for column in columns for word in column.words)),
        under=grid.headings[::-1],
    )
    return FoundTable(
        title=next(iter(grid.captions), Path(file).stem),
        columns=charts,
        reading=reading,
        warnings=tuple(checker.remarks),
        hints=tuple(settler.hints.remarks),
        remarks=tuple(notes.remarks),
        subtables=subtables,
        legend=read_legend(grid.below, results),
    )


def read_as_columns(grids: Sequence[Grid], file: str, source: Source) -> FoundTable:
    """Make one table of several that a file sets out as its columns, each with its own rows."""
    parts = [read_table(grid, file, source) for grid in grids]
    columns = []
    for grid, part in zip(grids, parts, strict=True):
        for chart in part.columns:
            # A part with columns of its own gives each a longer name, such as `melee axe`.
            name = f"{grid.column_name} {chart.name.text}" if part.columns[1:] else grid.column_name
            columns.append(chart._replace(name=chart.name.with_text(name)))
    under = parts[0].reading.under[1:]
    reading = Reading(
        "a table for each column",
        side_by_side=True,
        gaps=tuple(gap for part in parts for gap in part.reading.gaps),
        headers=tuple(dict.fromkeys(word for part in parts for word in part.reading.headers)),
        under=under,
    )
    return FoundTable(
        title=next(iter(under), Path(file).stem),
        columns=columns,
        reading=reading,
        warnings=tuple(warning for part in parts for warning in part.warnings),
        hints=tuple(hint for part in parts for hint in part.hints),
    )


def _name_places(grid: Grid) -> None:
    """Where the parser gives no line, a problem names the table and the row."""
    table = f"table {quoted(grid.captions[0])}" if grid.captions else "the table"
    for number, row in enumerate([grid.header, *grid.rows]):
        for cell in row:
            if not cell.line:
                cell.place = f"{table}, row {number}" if number else table


def _without_scratch(grid: Grid, notes: Checker) -> Grid:
    """Leave out a stray cell or two past an empty column, such as a sheet's own dice roller."""
    rows = [grid.header, *grid.rows]
    columns = [filled([at(row, index) for row in rows]) for index in range(max(map(len, rows)))]
    used = [index for index, cells in enumerate(columns) if len(cells) > _MOST_SCRATCH_CELLS]
    width = max(used, default=len(columns)) + 1
    scratch = [cell for cells in columns[width:] for cell in cells]
    is_headed = any(cells[1:] and _A_HEADER.fullmatch(cells[0].text) for cells in columns[width:])
    if len(used) < 2 or not scratch or columns[width] or is_headed:
        return grid
    notes.remark(scratch[0], f"{quoted(scratch[0].text)} stands apart, and is left out")
    return replace(grid, header=grid.header[:width], rows=[row[:width] for row in grid.rows])


def _check_cells(grid: Grid, checker: Checker) -> None:
    """Report what is wrong, or was set aside, whatever the layout."""
    check_width(checker, grid.corner, len(filled(grid.rows[0])) - 1)
    for row in [grid.header, *grid.rows]:
        for index, cell in enumerate(row):
            if cell.fault:
                checker.problem(cell, cell.fault)
            elif cell.text in _SHEET_ERRORS:
                mend = "format the cell as text, and type it again"
                checker.problem(cell, f"{cell.text} is a spreadsheet's error, not a result; {mend}")
            elif cell.text and 1 < len(grid.header) <= index:
                cause = f"this row has more cells than the header's {len(grid.header)}"
                advice = "quote text that holds the separator, or write a pipe as \\|"
                checker.problem(cell, f"{cause}; {advice}")
            elif index != grid.roll and cell.text[:1].isdigit() and looks_like_date(cell.text):
                checker.remark(cell, f"{quoted(cell.text)} may be a range that became a date")
    checker.stop_if_faulty()
    if grid.subheadings:
        texts = listed((quoted(cell.text) for cell in grid.subheadings), "and")
        verb = "have no roll, and are" if grid.subheadings[1:] else "has no roll, and is"
        checker.remark(grid.subheadings[0], f"{texts} {verb} left out")


def _tidied(grid: Grid) -> Grid:
    """The grid as a rectangle with its dittos filled in, less any column that says nothing."""
    width = max(map(len, grid.rows))
    rows: list[Row] = []
    for row in grid.rows:
        cells = [at(row, index) for index in range(width)]
        for index, cell in enumerate(cells if rows else []):
            if not cell.is_literal and cell.text.lower() in DITTOS:
                cells[index] = rows[-1][index].moved_to(cell)
        if rows and _only_finishes(rows[-1], cells, grid.roll):
            cells = list(map(joined, zip(rows.pop(), cells, strict=True)))
        rows.append(cells)
    header = [at(grid.header or [rows[0][0].with_text("")], index) for index in range(width)]
    grid = replace(grid, rows=rows, header=[cell.with_text(one_line(cell.text)) for cell in header])

    def says_nothing(index: int) -> bool:
        texts = [cell.text for cell in grid.column(index)]
        is_a_count = index < (grid.roll or 0) and heads_a_count(header[index].text)
        return not any(texts) or (is_a_count and all(map(str.isdigit, texts)))

    return grid.without(set(filter(says_nothing, range(width))))


def _only_finishes(above: Row, row: Row, roll: int | None) -> bool:
    """Whether a row has no roll, and only goes on with the sentences of the one above."""
    pairs = [(upper, lower) for upper, lower in zip(above, row, strict=True) if lower.text]
    reads_on = all(lower.text[0].islower() and not upper.ends_sentence for upper, lower in pairs)
    return roll is not None and not row[roll].text and reads_on
