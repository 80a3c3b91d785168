"""Reads an Excel workbook with openpyxl."""

import datetime
import re
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.worksheet.cell_range import CellRange

from fumbles import limits
from fumbles.readers.cells import Cell, Cells, Grid, Tally, tags_in, unpacked
from fumbles.readers.grids import tables_in
from fumbles.readers.pasted import check_pasted_markup, without_markup
from fumbles.text import one_line

# The ranges for which openpyxl makes every cell.
_SPREAD = re.compile(rb"(?:mergeCell|hyperlink)\s[^>]*?\bref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>]")
# A workbook writes a control character, such as a carriage return, as `_x000D_`.
_CONTROL = re.compile(r"_x00[01][0-9A-F]_")
_DEFAULT_SHEET_NAME = re.compile(r"(?i)(?:sheet|tabelle|feuil|feuille|hoja) ?\d*")
_FORMAT_THAT_HIDES = ";;;"
_LAST_COLUMN = 16_384
_UNSAVED = "this formula has no saved value; open the file in a spreadsheet, and save it again"


def grids_in(data: bytes, tally: Tally) -> list[Grid]:
    """The tables on each sheet that is not hidden."""
    grids: list[Grid] = []
    with unpacked(data, tally, limits.TAGS, "a workbook") as files:
        for xml in files.values():
            for spread in _SPREAD.findall(xml):
                size = CellRange(spread.decode()).size
                tally.add(size["rows"] * size["columns"])
        # One reading has what the formulas came to, and only the other has the formulas.
        book = written = load_workbook(BytesIO(data), data_only=True, keep_links=False)
        if any(map(_FORMULA.search, files.values())):
            tally.check_markup(tags_in(files) * 2, limits.TAGS)
            written = load_workbook(BytesIO(data), keep_links=False)
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue
            has_a_name = book.worksheets[1:] or not _DEFAULT_SHEET_NAME.fullmatch(sheet.title)
            found = tables_in(_rows(sheet, written[sheet.title], tally))
            grids += (grid.under(one_line(sheet.title)) if has_a_name else grid for grid in found)
    return grids


def _rows(sheet: Any, written: Any, tally: Tally) -> list[Cells]:
    """The rows and columns that show, with a merged cell in each place that it covers."""
    # openpyxl has no public way to list only the cells that exist, and one may be very far off.
    sources = [sheet._cells[at] for at, cell in written._cells.items() if cell.value is not None]
    check_pasted_markup(" ".join(str(source.value) for source in sources), tally)
    cells = {(source.row, source.column): _cell(source) for source in sources}
    for merged in sheet.merged_cells.ranges:
        if corner := cells.get((merged.min_row, merged.min_col)):
            cells |= dict.fromkeys(merged.cells, corner)

    hidden: set[int] = set()
    for columns in sheet.column_dimensions.values():
        if columns.hidden:
            hidden.update(range(columns.min, min(columns.max, _LAST_COLUMN) + 1))
    width = max((column for _, column in cells), default=0)
    shown = [column for column in range(1, width + 1) if column not in hidden]
    used = {line for line, _ in cells}
    hidden_lines = {line for line, each in sheet.row_dimensions.items() if each.hidden}
    rows: list[Cells] = []
    for line in sorted(used - hidden_lines):
        tally.add(len(shown))
        if line - 1 not in used:
            rows.append([])
        rows.append([cells.get((line, column)) or Cell("", line, column) for column in shown])
    return rows


def _cell(source: Any) -> Cell:
    """A cell that holds something. If it has no value, that is a formula."""
    place = f"cell {source.parent.title}!{source.coordinate}"
    # A formula that came to an empty text has the type of a text.
    if source.value is None and source.data_type == "n":
        unsaved = Cell("=", source.row, source.column, place)
        unsaved.fault = _UNSAVED
        return unsaved
    return without_markup(Cell(_as_shown(source), source.row, source.column, place))


def _as_shown(source: Any) -> str:
    match value := source.value:
        case None:
            return ""
        case _ if source.number_format == _FORMAT_THAT_HIDES:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() if "%" in source.number_format:
            return f"{round(value * 100, 2):g}%"
        case float():
            return f"{value:.15g}"
        case datetime.date():
            return f"{value:%Y-%m-%d}"
        case datetime.time():
            return f"{value.hour}:{value:%M:%S}".removesuffix(":00")
        case _:
            return _CONTROL.sub("", str(value))
