"""Reads CSV and TSV, with any separator, as one grid."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from fumbles import limits
from fumbles.readers.cells import Cell, Grid, Row
from fumbles.readers.decoding import File
from fumbles.readers.found import Contents
from fumbles.readers.markup import from_plain_text
from fumbles.readers.tally import Tally, within_line_limit

_SEPARATORS = "\t;,|"
# Excel's first line, `sep=;`.
_DECLARATION = re.compile(r"(?i)\"?sep=(?P<separator>.)\"?[^\n]*")
# What follows the first comma of `1, 3, 5  text`.
_MORE_OF_A_RANGE = r" ?\d+(?:[ .:)]|$)"

_ROWS_SAMPLED = 200
_COLUMNS_SAMPLED = 50
_MOST_BLANKS_KEPT = 20


class _Record(NamedTuple):
    """The fields of one row, which starts on `line` and may go on for more."""

    fields: list[str]
    line: int
    line_count: int = 1


def read(file: File) -> Contents:
    """Make one grid of a file whose cells are set off by a separator."""
    text = file.text
    separator = None
    if declaration := _DECLARATION.match(text):
        text = text[declaration.end() :]
        separator = declaration["separator"]
    lines = within_line_limit(text, file.name).split("\n")
    if separator is None or separator not in _SEPARATORS:
        separator = _likeliest_separator(lines)

    tally = Tally(file.name)
    rows: list[Row] = []
    for record in _records(lines, separator):
        tally.add_row(record.fields, record.line)
        if any(record.fields):
            rows.append(_row(record, tally))
        elif rows and rows[-1]:
            rows.append([])
    return [Grid(rows)]


def looks_delimited(text: str) -> bool:
    """Whether plain text is really a spreadsheet's export."""
    first_lines = text.split("\n", _ROWS_SAMPLED)[:_ROWS_SAMPLED]
    lines = [line for line in first_lines if line.strip()]
    separator = _likeliest_separator(lines)
    if separator == "|" or _rolls_set_off(lines, separator) * 2 < len(lines):
        return False
    if separator == "\t":
        return True
    # `1, 3, 5  text` is a row of a list, where the comma is followed by more of the range.
    rows = [record.fields for record in _records(lines, separator) if len(record.fields) > 1]
    if not any(re.match(_MORE_OF_A_RANGE, second) for _, second, *_ in rows):
        return True
    end_in_words = not any(last.strip()[:1].isdigit() for *_, last in rows)
    return end_in_words and _common_width(rows) > 2


def _row(record: _Record, tally: Tally) -> Row:
    """Blanks far to the right, which some spreadsheets write by the thousand, are left out."""
    width = max(column for column, text in enumerate(record.fields, 1) if text)
    tally.reserve(width, record.line)
    kept = record.fields[: width + _MOST_BLANKS_KEPT]
    return [from_plain_text(text).cell(record.line, column) for column, text in enumerate(kept, 1)]


def _likeliest_separator(lines: list[str]) -> str:
    """The separator that sets off the most rolls, or else one that splits every row alike."""

    def merit(separator: str) -> tuple[int, bool]:
        return _rolls_set_off(lines, separator), _splits_evenly(lines, separator)

    return max(_SEPARATORS, key=merit)


def _rolls_set_off(lines: list[str], separator: str) -> int:
    """How many of the first rows this separator splits into a roll and something more."""
    count = 0
    for fields in _sample(lines, separator):
        texts = [text for text in fields[:_COLUMNS_SAMPLED] if text]
        if len(texts) > 1 and any(Cell(text).is_roll for text in texts):
            count += 1
    return count


def _splits_evenly(lines: list[str], separator: str) -> bool:
    under_the_header = _sample(lines, separator)[1:]
    return _common_width(under_the_header) > 1 and not any(map(_is_prose, under_the_header))


def _is_prose(fields: list[str]) -> bool:
    """A comma with a space and a small letter after it is a sentence's own."""
    return any(text.startswith(" ") and text[1:2].islower() for text in fields[1:])


def _common_width(rows: list[list[str]]) -> int:
    """The number of fields that every row has, or 0 if they differ."""
    widths = {len(row) for row in rows}
    if len(widths) != 1:
        return 0
    return widths.pop()


def _sample(lines: list[str], separator: str) -> list[list[str]]:
    """The fields of the first rows that are not blank."""
    rows = (record.fields for record in _records(lines, separator) if any(record.fields))
    return list(islice(rows, _ROWS_SAMPLED))


def _records(lines: list[str], separator: str) -> Iterator[_Record]:
    """Each record. A quote that CSV cannot explain is taken as text."""
    csv.field_size_limit(limits.FILE_BYTES)
    index = 0
    while index < len(lines):
        record = None
        if '"' in lines[index]:
            record = _quoted_record(lines, index, separator)
        if record is None:
            record = _Record(lines[index].split(separator), line=index + 1)
        yield record
        index += record.line_count


def _quoted_record(lines: list[str], start: int, separator: str) -> _Record | None:
    # Spaces between a closing quote and the separator would make a strict reader give up.
    padding = re.compile(rf'(?<=") +(?={re.escape(separator)}|$)')
    following = (padding.sub("", lines[index]) + "\n" for index in range(start, len(lines)))
    reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        fields = next(reader)
    except csv.Error:
        return None
    # Two ditto marks look like one quoted cell, with all that stands between them inside it.
    if any(text.startswith(("\n", separator)) and text.endswith(separator) for text in fields):
        return None
    return _Record(fields, line=start + 1, line_count=reader.line_num)
