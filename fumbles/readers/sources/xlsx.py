"""Reads an Excel workbook, as a grid for each sheet."""

import datetime
import posixpath
import re
import warnings
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import get_column_letter, range_boundaries

from fumbles import limits
from fumbles.errors import FumbleError, TableError
from fumbles.readers.cells import Grid, Row
from fumbles.readers.decoding import File
from fumbles.readers.found import Contents
from fumbles.readers.markup import from_plain_text
from fumbles.readers.styled_text import StyledText
from fumbles.readers.tally import Tally
from fumbles.text import one_line, printable

# The cells that a sheet's XML merges, such as `B4:C5`.
_MERGED = re.compile(rb"mergeCell\s+ref=[\"']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})[\"']")
# A workbook writes a control character, such as a carriage return, as `_x000D_`.
_CONTROL = re.compile(r"_x00[01][0-9A-F]_")
_DEFAULT_SHEET_NAME = re.compile(r"(?i)(?:sheet|tabelle|feuil|feuille|hoja) ?\d*")
_INDEX_FILE = re.compile(r"workbook\w*\.xml$")

_LAST_ROW = 1_048_576
_PADDING_PER_PLACE = 100
_LONGEST_REASON = 100
_BLANK = StyledText()


def read(file: File) -> Contents:
    """Make a grid of each sheet in a workbook."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_sheets(file))
    except FumbleError:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in zipfile, XML or openpyxl.
        reason = one_line(str(error))[:_LONGEST_REASON] or type(error).__name__
        message = f"this cannot be read as a workbook ({reason}); save it again as xlsx or CSV"
        raise TableError.at(file.name, message) from None


def _sheets(file: File) -> Iterator[Grid]:
    archive = ZipFile(BytesIO(file.data))
    if sum(entry.file_size for entry in archive.infolist()) > limits.UNPACKED_BYTES:
        limit = f"the limit of {limits.UNPACKED_BYTES // limits.MIB} MiB unpacked"
        raise TableError.at(file.name, f"the workbook is over {limit}; save just the table's sheet")
    book = openpyxl.load_workbook(BytesIO(file.data), read_only=True, data_only=True)
    members = _members(archive)
    tally = Tally(file.name)
    for sheet in book.worksheets:
        rows = _rows(sheet, tally)
        _fill_merged(archive.read(members[sheet.title]), rows, tally)
        grid = Grid(rows, is_doubtful=sheet.sheet_state != "visible")
        if len(book.worksheets) > 1 or not _DEFAULT_SHEET_NAME.fullmatch(sheet.title):
            grid = grid._replace(headings=(one_line(sheet.title),))
        yield grid


def _members(archive: ZipFile) -> dict[str, str]:
    """The file in the archive that holds each sheet, by the sheet's name."""
    index = next(name for name in archive.namelist() if _INDEX_FILE.search(name))
    folder, _, index_name = index.rpartition("/")
    relations = fromstring(archive.read(posixpath.join(folder, "_rels", f"{index_name}.rels")))
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    members = {}
    for sheet in fromstring(archive.read(index)).iterfind(".//{*}sheet"):
        for attribute, value in sheet.items():
            if attribute.endswith("}id"):
                path = posixpath.normpath(posixpath.join(folder, targets[value]))
                members[sheet.get("name", "")] = path.lstrip("/")
    return members


def _rows(sheet: Any, tally: Tally) -> list[Row]:
    """Every row down to the last that holds anything. Each that does is as wide as the widest."""
    written = _written_texts(sheet, tally)
    width = max((max(texts) for texts in written.values()), default=0)
    height = max(written, default=0)
    blank_rows = height - len(written)
    tally.reserve(width * len(written) + blank_rows, height)

    names = {column: f"{sheet.title}!{get_column_letter(column)}" for column in range(1, width + 1)}
    blank_row: Row = []
    rows = [blank_row] * height
    for line, texts in written.items():
        rows[line - 1] = [
            texts.get(column, _BLANK).cell(line, column, name=f"{name}{line}")
            for column, name in names.items()
        ]
    return rows


def _written_texts(sheet: Any, tally: Tally) -> dict[int, dict[int, StyledText]]:
    """The text of each cell that has a value, by its line and then its column."""
    sheet.reset_dimensions()
    written = {}
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if line > _LAST_ROW:
            raise ValueError("it has more rows than a sheet can")
        # openpyxl pads a row out to its last formatted cell. That takes no memory, but some time.
        tally.reserve(len(values) // _PADDING_PER_PLACE, line)
        if values.count(None) == len(values):
            continue
        cells = enumerate(values, 1)
        written[line] = {column: _text(value) for column, value in cells if value is not None}
        tally.add_row(written[line].values(), line)
    return written


def _fill_merged(sheet_xml: bytes, rows: list[Row], tally: Tally) -> None:
    """openpyxl's quick mode does not report merges, and its full mode cannot be held to a limit."""
    for merged in _MERGED.findall(sheet_xml):
        left, top, right, bottom = (edge or 1 for edge in range_boundaries(merged.decode()))
        for row in rows[top - 1 : bottom]:
            top_row = rows[top - 1]
            covered = range(0)
            if left <= len(top_row):
                covered = range(left - 1, min(right, len(row)))
            for index in covered:
                row[index] = top_row[left - 1]
            tally.reserve(max(len(covered), 1), top)


def _text(value: object) -> StyledText:
    """A cell's value as the spreadsheet shows it."""
    if isinstance(value, bool):
        return StyledText(str(value).upper())
    if isinstance(value, float):
        return StyledText(f"{value:.15g}")
    if isinstance(value, datetime.date):
        day, _, _time = value.isoformat().partition("T")
        return StyledText(day)
    if isinstance(value, datetime.time):
        return StyledText(f"{value.hour}:{value:%M:%S}".removesuffix(":00"))
    text = printable(_CONTROL.sub("", str(value)))
    return from_plain_text(text.strip())
