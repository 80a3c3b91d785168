"""Excel workbooks, to a grid for each sheet."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from io import BytesIO
from posixpath import join, normpath
from typing import Any
from xml.etree.ElementTree import fromstring

import openpyxl
from openpyxl.utils import get_column_letter, range_boundaries

from fumbles import limits
from fumbles.errors import FumbleError, TableError
from fumbles.readers.cells import Cell, Cells, Grid
from fumbles.readers.sources.markup import plain_text
from fumbles.readers.sources.tally import Tally
from fumbles.text import one_line, printable

_MERGED = re.compile(rb"mergeCell\s+ref=[\"']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})[\"']")
# A workbook writes a control character, such as a carriage return, as `_x000D_`.
_CONTROL = re.compile(r"_x00[01][0-9A-F]_")
_UNNAMED = re.compile(r"(?i)(?:sheet|tabelle|feuil|feuille|hoja) ?\d*")
_LAST_ROW = 1_048_576
_PADDING_PER_PLACE = 100


def grids(data: bytes, file: str) -> list[Grid]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_sheets(data, file))
    except FumbleError:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in zipfile, XML or openpyxl.
        reason = one_line(str(error))[:100] or type(error).__name__
        message = f"this cannot be read as a workbook ({reason}); save it again as xlsx or CSV"
        raise TableError.at(file, message) from None


def _sheets(data: bytes, file: str) -> Iterator[Grid]:
    archive = zipfile.ZipFile(BytesIO(data))
    if sum(entry.file_size for entry in archive.infolist()) > limits.UNPACKED_BYTES:
        limit = f"the limit of {limits.UNPACKED_BYTES // limits.MIB} MiB unpacked"
        raise TableError.at(file, f"the workbook is over {limit}; save just the table's sheet")
    book = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)
    tally, members = Tally(file), _members(archive)
    for sheet in book.worksheets:
        rows = _rows(sheet, tally)
        _fill_merged(archive.read(members[sheet.title]), rows, tally)
        is_named = len(book.worksheets) > 1 or not _UNNAMED.fullmatch(sheet.title)
        headings = (one_line(sheet.title),) * is_named
        yield Grid(headings, rows, doubtful=sheet.sheet_state != "visible")


def _members(archive: zipfile.ZipFile) -> dict[str, str]:
    """The file in the archive that holds each sheet, by the sheet's name."""
    index = next(name for name in archive.namelist() if re.search(r"workbook\w*\.xml$", name))
    folder, _, name = index.rpartition("/")
    relations = fromstring(archive.read(join(folder, "_rels", f"{name}.rels")))
    targets = {each.get("Id"): join(folder, each.get("Target", "")) for each in relations}
    return {
        sheet.get("name", ""): normpath(targets[value]).lstrip("/")
        for sheet in fromstring(archive.read(index)).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _rows(sheet: Any, tally: Tally) -> list[Cells]:
    sheet.reset_dimensions()
    found: dict[int, dict[int, str]] = {}
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if line > _LAST_ROW:
            raise ValueError("it has more rows than a sheet can")
        # openpyxl pads a row out to its last formatted cell. That takes no memory, but some time.
        tally.reserve(len(values) // _PADDING_PER_PLACE, line)
        if values.count(None) < len(values):
            found[line] = {i: _text(value) for i, value in enumerate(values) if value is not None}
            tally.add(found[line].values(), line)
    width = max((max(texts) + 1 for texts in found.values()), default=0)
    height = max(found, default=0)
    tally.reserve(width * len(found) + height - len(found), height)
    names = [f"{sheet.title}!{get_column_letter(index + 1)}" for index in range(width)]
    rows: list[Cells] = [[]] * height
    for line, texts in found.items():
        cells = enumerate(names)
        rows[line - 1] = [Cell(texts.get(i, ""), line, i + 1, f"{name}{line}") for i, name in cells]
    return rows


def _fill_merged(sheet: bytes, rows: list[Cells], tally: Tally) -> None:
    """openpyxl's quick mode does not report merges, and its full mode cannot be held to a limit."""
    for merge in _MERGED.findall(sheet):
        left, top, right, bottom = (edge or 1 for edge in range_boundaries(merge.decode()))
        for row in rows[top - 1 : bottom]:
            corner = rows[top - 1][left - 1 : left]
            span = len(row[left - 1 : right]) if corner else 0
            row[left - 1 : left - 1 + span] = corner * span
            tally.reserve(max(span, 1), top)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, datetime.time):
        return f"{value.hour}:{value:%M:%S}".removesuffix(":00")
    return plain_text(printable(_CONTROL.sub("", str(value))).strip())
