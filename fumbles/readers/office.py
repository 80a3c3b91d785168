"""Reads Excel's workbooks with openpyxl, and Word's documents with mammoth.

Both libraries are slow to import, so each waits for its own kind of file.
"""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from fumbles import limits
from fumbles.errors import FumbleError, TableError
from fumbles.readers.cells import Cell, Grid, Row, Tally
from fumbles.readers.grids import tables_in
from fumbles.readers.sayings import check_pasted_markup, without_markup
from fumbles.text import one_line, shortened

# The ranges for which openpyxl makes every cell.
_SPREAD = re.compile(rb"(?:mergeCell|hyperlink)\s[^>]*?\bref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>]")
# A workbook writes a control character, such as a carriage return, as `_x000D_`.
_CONTROL = re.compile(r"_x00[01][0-9A-F]_")
_DEFAULT_SHEET_NAME = re.compile(r"(?i)(?:sheet|tabelle|feuil|feuille|hoja) ?\d*")
_LAST_COLUMN = 16_384
_UNSAVED = "this formula has no saved value; open the file in a spreadsheet, and save it again"

# A run of Word's text whose properties say that it is hidden, which mammoth would show.
_HIDDEN_RUN = re.compile(
    rb"<w:r(?: [^>]*)?>\s*<w:rPr>(?:(?!</w:rPr>).)*?"
    rb"<w:vanish(?: w:val=\"(?:1|true|on)\")? ?/>.*?</w:r>",
    re.DOTALL,
)
_FOOTNOTES = re.compile(r'(?s)<ol><li id="(?:foot|end)note-.*')


@contextmanager
def _unpacked(data: bytes, tally: Tally, most_tags: int, what: str) -> Iterator[dict[str, bytes]]:
    """The files in an archive that is within the limits. Any failure in reading them is named."""
    try:
        with warnings.catch_warnings(action="ignore"), ZipFile(BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > limits.UNPACKED_BYTES:
                limit = f"the limit of {limits.UNPACKED_BYTES // limits.MIB} MiB unpacked"
                raise TableError.at(tally.file, f"the file is over {limit}; save just the table")
            files = {
                name: archive.read(name) for name in archive.namelist() if "media/" not in name
            }
            tally.check_markup(_tags_in(files), most_tags)
            yield files
    except FumbleError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in zipfile, XML or the library.
        reason = shortened(one_line(str(error)), 100) or type(error).__name__
        message = f"this cannot be read as {what} ({reason}); save it again"
        raise TableError.at(tally.file, message) from None


def _tags_in(files: dict[str, bytes]) -> int:
    return sum(xml.count(b"<") for xml in files.values())


def html_of_word(data: bytes, tally: Tally) -> str:
    """A Word document as HTML, without its hidden text, pictures and footnotes."""
    import mammoth

    with _unpacked(data, tally, limits.WORD_TAGS, "a Word document") as files:
        shown = BytesIO()
        with ZipFile(shown, "w") as archive:
            for name, xml in files.items():
                archive.writestr(name, _HIDDEN_RUN.sub(b"", xml))
        converted = mammoth.convert_to_html(
            shown,
            style_map="p[style-name='Title'] => h1:fresh",
            convert_image=lambda _picture: [],
            include_embedded_style_map=False,
            external_file_access=False,
        )
    # Tabs may part columns, and HTML would fold them away.
    return _FOOTNOTES.sub("", converted.value).replace("\t", " &nbsp;")


def grids_in_workbook(data: bytes, tally: Tally) -> list[Grid]:
    """The tables on each sheet that is not hidden."""
    from openpyxl import load_workbook
    from openpyxl.worksheet.cell_range import CellRange

    grids = []
    with _unpacked(data, tally, limits.TAGS, "a workbook") as files:
        for xml in files.values():
            for spread in _SPREAD.findall(xml):
                size = CellRange(spread.decode()).size
                tally.add(size["rows"] * size["columns"])
        # One reading has what the formulas came to, and only the other has the formulas.
        book = written = load_workbook(BytesIO(data), data_only=True, keep_links=False)
        if any(map(_FORMULA.search, files.values())):
            tally.check_markup(_tags_in(files) * 2, limits.TAGS)
            written = load_workbook(BytesIO(data), keep_links=False)
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue
            has_a_name = book.worksheets[1:] or not _DEFAULT_SHEET_NAME.fullmatch(sheet.title)
            for grid in tables_in(_rows(sheet, written[sheet.title], tally)):
                grid.headings = (one_line(sheet.title),) if has_a_name else ()
                grids.append(grid)
    return grids


def _rows(sheet: Any, written: Any, tally: Tally) -> list[Row]:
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
    rows: list[Row] = []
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
