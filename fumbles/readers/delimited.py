"""Reads CSV and TSV, with any separator."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from fumbles import limits
from fumbles.readers.cells import Cell, Cells, Grid, Tally, mostly
from fumbles.readers.grids import tables_in
from fumbles.readers.pasted import check_pasted_markup, without_markup

_SEPARATORS = "\t;,|"
# Excel's first line, `sep=;`.
_DECLARATION = re.compile(rf"(?i)\"?sep=([{_SEPARATORS}])\"?[^\n]*")
_ROWS_SAMPLED = 200
_COLUMNS_SAMPLED = 50
_MOST_BLANKS_KEPT = 20


def grids_in(text: str, tally: Tally) -> list[Grid]:
    """The tables in text whose cells are set off by a separator."""
    check_pasted_markup(text, tally)
    declared = _DECLARATION.match(text)
    lines = text[declared.end() if declared else 0 :].split("\n")
    # A spreadsheet may write blank rows and columns by the million.
    while lines and not lines[-1].strip(_SEPARATORS):
        lines.pop()
    rows: list[Cells] = []
    for line, fields in _records(lines, declared[1] if declared else _separator(lines)):
        width = max((column for column, text in enumerate(fields, 1) if text), default=0)
        kept = fields[: width + _MOST_BLANKS_KEPT] if width else []
        tally.add(max(width, 1))
        rows.append([without_markup(Cell(text, line, n)) for n, text in enumerate(kept, 1)])
    return tables_in(rows)


def looks_delimited(text: str) -> bool:
    """Whether plain text is a sheet's export: rolls and tabs, or as many commas in each row."""
    lines = text.split("\n", _ROWS_SAMPLED)[:_ROWS_SAMPLED]
    separator = _separator(lines)
    rows = _sample(lines, separator)
    if separator == "|" or not mostly(map(_has_a_roll, rows)):
        return False
    # `1, 3: text` is a row of a list, where the comma is followed by more of the roll.
    is_a_list = any(re.match(r" ?\d+[ .:)]", "".join(row[1:2])) for row in rows)
    widths = {len(row) for row in rows if len(row) > 1}
    return separator == "\t" or (len(widths) == 1 and not is_a_list)


def _separator(lines: list[str]) -> str:
    """The separator that sets off the most rolls, or else one that splits every row alike."""

    def merit(separator: str) -> tuple[int, bool]:
        rows = _sample(lines, separator)
        # A comma with a space and a small letter after it is a sentence's own.
        is_prose = any(re.match(" [a-z]", text) for row in rows[1:] for text in row[1:])
        widths = {len(row) for row in rows[1:]}
        return sum(map(_has_a_roll, rows)), len(widths) == 1 and widths != {1} and not is_prose

    return max(_SEPARATORS, key=merit)


def _has_a_roll(fields: list[str]) -> bool:
    texts = [text for text in fields[:_COLUMNS_SAMPLED] if text]
    return len(texts) > 1 and any(Cell(text).is_roll for text in texts)


def _sample(lines: list[str], separator: str) -> list[list[str]]:
    rows = (fields for _, fields in _records(lines, separator) if any(fields))
    return list(islice(rows, _ROWS_SAMPLED))


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's line and its fields. A quote that CSV cannot explain is taken as text."""
    csv.field_size_limit(limits.FILE_BYTES)
    between = re.escape(separator)
    padding = re.compile(rf'(?<=") +(?={between}|$)')
    # Two ditto marks look like one quoted cell, with only separators or the next roll inside it.
    between_dittos = re.compile(rf"{between}+|{between}*\n\d[^\n]*{between}")
    start = 0
    while start < len(lines):
        fields, length = lines[start].split(separator), 1
        if '"' in lines[start]:
            rest = (padding.sub("", lines[index]) + "\n" for index in range(start, len(lines)))
            reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
            with suppress(csv.Error):
                quoted = next(reader)
                if not any(map(between_dittos.fullmatch, quoted)):
                    fields, length = quoted, reader.line_num
        yield start + 1, fields
        start += length
