"""CSV and TSV, with any separator, to a grid."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from fumbles import limits
from fumbles.readers.cells import Cell, Cells, Grid
from fumbles.readers.sources.markup import plain_text
from fumbles.readers.sources.tally import Tally, within_line_limit

_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r"(?i)\A\"?sep=(.)\"?[^\n]*")
_SAMPLE = 200


def grids(text: str, file: str) -> list[Grid]:
    declared = _DECLARED.match(text)
    lines = within_line_limit(_DECLARED.sub("", text), file).split("\n")
    separator = declared[1] if declared and declared[1] in _SEPARATORS else _likeliest(lines)
    tally = Tally(file)
    rows: list[Cells] = []
    for line, record in _records(lines, separator):
        tally.add(record, line)
        if any(record):
            rows.append(_cells(record, line, tally))
        elif rows and rows[-1]:
            rows.append([])
    return [Grid((), rows)]


def is_delimited(text: str) -> bool:
    """Whether plain text is really a spreadsheet's export."""
    lines = [line for line in text.split("\n", _SAMPLE)[:_SAMPLE] if line.strip()]
    separator = _likeliest(lines)
    if separator == "|" or _score(lines, separator) * 2 < len(lines):
        return False
    # `1, 3, 5  text` is a row of a list, where the comma is followed by more of the range.
    records = [record for _, record in _records(lines, separator) if len(record) > 1]
    is_even = len(set(map(len, records))) == 1 and all(
        Cell(r[-1]).text[:1].isalpha() for r in records
    )
    goes_on = any(re.match(r" ?\d+(?:[ .:)]|$)", record[1]) for record in records)
    return separator == "\t" or not goes_on or (is_even and len(records[0]) > 2)


def _cells(record: list[str], line: int, tally: Tally) -> Cells:
    """Blanks far to the right, which some spreadsheets write by the thousand, are left out."""
    end = max(index for index, text in enumerate(record) if text) + 1
    tally.reserve(end, line)
    return [Cell(plain_text(text), line, index) for index, text in enumerate(record[: end + 20], 1)]


def _likeliest(lines: list[str]) -> str:
    """The separator that sets off the most rolls, or else one that splits every row alike."""
    return max(_SEPARATORS, key=lambda each: (_score(lines, each), _splits_evenly(lines, each)))


def _splits_evenly(lines: list[str], separator: str) -> bool:
    records = (record for _, record in _records(lines, separator) if any(record))
    sample = list(islice(records, _SAMPLE))[1:]
    # A comma with a space after it is a sentence's own.
    is_prose = any(text[:1] == " " and text[1:2].islower() for r in sample for text in r[1:])
    return len(set(map(len, sample))) == 1 and len(sample[0]) > 1 and not is_prose


def _score(lines: list[str], separator: str) -> int:
    """How many of the first rows this separator splits into a roll and something more."""
    records = (record for _, record in _records(lines, separator) if any(record))
    sample = [[text.strip() for text in record[:50] if text] for record in islice(records, _SAMPLE)]
    return sum(len(cells) > 1 and any(Cell(text).is_roll for text in cells) for cells in sample)


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with its first line. A quote that CSV cannot explain is taken as text."""
    csv.field_size_limit(limits.FILE_BYTES)
    index = 0
    while index < len(lines):
        record, used = lines[index].split(separator), 1
        if '"' in lines[index]:
            record, used = _quoted_record(lines, index, separator) or (record, used)
        yield index + 1, record
        index += used


def _quoted_record(lines: list[str], start: int, separator: str) -> tuple[list[str], int] | None:
    # Spaces between a closing quote and the separator would make a strict reader give up.
    padding = re.compile(rf'(?<=") +(?={re.escape(separator)}|$)')
    following = (padding.sub("", lines[index]) + "\n" for index in range(start, len(lines)))
    reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        record = next(reader)
    except csv.Error:
        return None
    # Two ditto marks look like one quoted cell, with all that stands between them inside it.
    if any(text[:1] in ("\n", separator) and text[-1] == separator for text in record if text):
        return None
    return record, reader.line_num
