"""Reads the legend below a table whose cells hold only a letter or a name."""

import re
from collections.abc import Sequence
from itertools import pairwise

from fumbles.readers.cells import Cell, Row, filled, joined, mostly

_CODE = r"[A-Z]{1,2}"
# The start of an entry: `A = ` or `A: ` after any stop, or `A. ` at the start of a line.
_ENTRY = re.compile(rf"(?:^|(?<=[;,.:]) +)({_CODE}) ?(?:[=:]|[-–—] )|^({_CODE})[.)] ")


def read_legend(below: Sequence[Row], results: Sequence[Cell]) -> dict[str, Cell]:
    """What the rows `below` a table say of its results, if they explain most of them."""
    legend = {}
    lines: list[Cell] = []
    last_line = 0
    for row in filter(None, map(filled, below)):
        cell = joined(row, between=": ")
        is_wrapped = lines and cell.line == last_line + 1 and _ENTRY.search(lines[-1].text)
        if len(row) == 2:
            legend[row[0].text] = row[1]
        elif is_wrapped and not (_ENTRY.match(cell.text) or cell.is_note):
            lines[-1] = joined([lines[-1], cell])
        else:
            lines.append(cell)
        last_line = cell.line
    for line in lines:
        for entry, following in pairwise([*_ENTRY.finditer(line.text), None]):
            if entry:
                end = following.start() if following else None
                text = line.text[:end].rstrip(" ;,")
                legend.setdefault(entry[1] or entry[2], line.with_text(text).after(entry.end()))

    keys = list(map(key_of, results)) if legend else []
    is_used = mostly(key in legend or is_code(key) for key in keys)
    return legend if is_used and not legend.keys().isdisjoint(keys) else {}


def key_of(cell: Cell) -> str:
    """What a cell is looked up by in a legend. One such as `**N** Break weapon` stands for N."""
    code = cell.bold_start
    return code if is_code(code) and cell.text.startswith(f"{code} ") else cell.text


def is_code(text: str) -> bool:
    """Whether `text` is only a capital or two, which mean nothing without a legend."""
    return re.fullmatch(_CODE, text) is not None
