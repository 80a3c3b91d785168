"""Cells that hold only a letter or a name, and the legend below the table that explains them."""

import re
from collections.abc import Sequence

from fumbles.readers.cells import NOTE, Cell, Cells, filled, joined

_CODE = re.compile(r"[A-Z]{1,2}")
_ENTRY = re.compile(
    r"(?:^[-*+•]? ?|(?<=[;,.:]) +)([A-Z]{1,2}) ?(?:[=:]|[-–—] )|^[-*+•]? ?([A-Z]{1,2})[.)] "
)


def read_legend(below: Sequence[Cells], cells: Sequence[Cell]) -> dict[str, Cell]:
    """What the rows `below` a table say of its cells, if they explain most of them."""
    rows = [row for row in map(filled, below) if row]
    legend = {row[0].text: row[1] for row in rows if len(row) == 2}
    for line in _unwrapped([row for row in rows if len(row) != 2]):
        entries = list(_ENTRY.finditer(line.text))
        ends = [*(entry.start() for entry in entries[1:]), len(line.text)]
        for entry, end in zip(entries, ends, strict=False):
            meaning = line.with_text(line.text[:end].rstrip(" ;,")).after(entry.end())
            legend.setdefault(entry[1] or entry[2], meaning)
    keys = [key_of(cell) for cell in cells] if legend else []
    explained = sum(key in legend or is_code(key) for key in keys)
    return legend if explained * 2 >= len(cells) and not legend.keys().isdisjoint(keys) else {}


def key_of(cell: Cell) -> str:
    """A cell such as `**N** Break weapon` stands for N."""
    is_lettered = cell.bold and is_code(cell.bold[0]) and cell.text.startswith(f"{cell.bold[0]} ")
    return cell.bold[0] if is_lettered else cell.text


def is_code(text: str) -> bool:
    return bool(_CODE.fullmatch(text))


def _unwrapped(rows: Sequence[Cells]) -> list[Cell]:
    """Each row as a line of text. One that follows an entry directly is the rest of that entry."""
    lines: list[Cell] = []
    last_line = 0
    for row in rows:
        cell = joined(row, ": ")
        follows = lines and cell.line <= last_line + 1 and _ENTRY.search(lines[-1].text)
        if follows and not (_ENTRY.match(cell.text) or NOTE.match(cell.text)):
            lines[-1] = joined([lines[-1], cell])
        else:
            lines.append(cell)
        last_line = cell.line
    return lines
