"""Reads the legend below a table whose cells hold only a letter or a name."""

import re
from collections.abc import Iterator, Sequence

from fumbles.readers.cells import Cell, Row, filled, is_note, joined

_CODE = r"[A-Z]{1,2}"
# The start of an entry: `A = ` or `A: ` anywhere in a line, or `A. ` at the start of one.
_ENTRY = (
    rf"(?:^[-*+•]? ?|(?<=[;,.:]) +)(?P<defined>{_CODE}) ?(?:[=:]|[-–—] )"
    rf"|^[-*+•]? ?(?P<listed>{_CODE})[.)] "
)


def read_legend(below: Sequence[Row], results: Sequence[Cell]) -> dict[str, Cell]:
    """What the rows `below` a table say of its results, if they explain most of them."""
    legend = {}
    prose = []
    for row in map(filled, below):
        if len(row) == 2:
            key, meaning = row
            legend[key.text] = meaning
        elif row:
            prose.append(row)
    for line in _unwrapped(prose):
        for code, meaning in _entries_in(line):
            legend.setdefault(code, meaning)
    if not legend:
        return {}

    keys = [key_of(cell) for cell in results]
    explained = sum(key in legend or is_code(key) for key in keys)
    if explained * 2 < len(keys) or legend.keys().isdisjoint(keys):
        return {}
    return legend


def key_of(cell: Cell) -> str:
    """What a cell is looked up by in a legend. One such as `**N** Break weapon` stands for N."""
    code = cell.first_bold
    if is_code(code) and cell.text.startswith(f"{code} "):
        return code
    return cell.text


def is_code(text: str) -> bool:
    """Whether `text` is only a capital or two, which mean nothing without a legend."""
    return re.fullmatch(_CODE, text) is not None


def _unwrapped(rows: Sequence[Row]) -> list[Cell]:
    """Each row as a line of text. One that follows an entry directly is the rest of that entry."""
    lines: list[Cell] = []
    last_line = 0
    for row in rows:
        cell = joined(row, between=": ")
        if lines and cell.line <= last_line + 1 and _goes_on(lines[-1], cell):
            lines[-1] = joined([lines[-1], cell])
        else:
            lines.append(cell)
        last_line = cell.line
    return lines


def _goes_on(above: Cell, cell: Cell) -> bool:
    if not re.search(_ENTRY, above.text):
        return False
    return not (re.match(_ENTRY, cell.text) or is_note(cell.text))


def _entries_in(line: Cell) -> Iterator[tuple[str, Cell]]:
    """Each code that a line explains, with its meaning, which runs up to the next."""
    entries = list(re.finditer(_ENTRY, line.text))
    ends = [entry.start() for entry in entries[1:]]
    ends.append(len(line.text))
    for entry, end in zip(entries, ends, strict=False):
        up_to_the_next = line.with_text(line.text[:end].rstrip(" ;,"))
        yield entry["defined"] or entry["listed"], up_to_the_next.after(entry.end())
