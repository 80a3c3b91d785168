"""Cells that hold a letter, and the legend below the table that explains it."""

import re

from fumbles.formats.draft import fields
from fumbles.formats.grid.blocks import Block
from fumbles.formats.grid.cells import NOTE, Row, filled
from fumbles.formats.grid.layout import Strand
from fumbles.loader.nodes import Node, Text

_CODE = re.compile(r"[A-Z]{1,2}")
_LEGEND_ENTRY = re.compile(
    r"(?:^[-*+•]? ?|(?<=[;,.:]) +)([A-Z]{1,2}) ?(?:[=:]|[-–—] )|^[-*+•]? ?([A-Z]{1,2})[.)] "
)


def read_legend(block: Block, found: list[Strand]) -> dict[str, Text]:
    """What the lines below the table say of the letters in it, if its cells are such letters."""
    cells = [cell.text for strand in found for _, cell in strand.rows]
    if sum(bool(_CODE.fullmatch(text)) for text in cells) * 2 < len(cells):
        return {}
    legend: dict[str, Text] = {}
    for source in _unwrapped(block.below):
        line = source.text
        entries = list(_LEGEND_ENTRY.finditer(line))
        ends = [*(entry.start() for entry in entries[1:]), len(line)]
        for entry, end in zip(entries, ends, strict=False):
            meaning = line[entry.end() : end].strip(" ;,")
            legend.setdefault(entry[1] or entry[2], source.reworded(meaning))
    return legend if legend.keys() & set(cells) else {}


def _unwrapped(rows: list[Row]) -> list[Text]:
    """Each row as a line of text. One that follows an entry directly is the rest of that entry."""
    lines: list[Text] = []
    last_line = 0
    for row in filter(None, map(filled, rows)):
        text = ": ".join(cell.text for cell in row)
        follows = lines and row[0].line <= last_line + 1 and _LEGEND_ENTRY.search(lines[-1].text)
        if follows and not (_LEGEND_ENTRY.match(text) or NOTE.match(text)):
            lines[-1] = lines[-1].reworded(f"{lines[-1].text} {text}")
        else:
            lines.append(row[0].reworded(text))
        last_line = row[0].line
    return lines


def beside_legend(cell: Text, legend: dict[str, Text]) -> Node:
    """Beside a legend, the loader takes a lone word for one of its letters unless told not to."""
    is_own_text = legend and cell.text and not _CODE.fullmatch(cell.text)
    return fields(cell, text=cell) if is_own_text else cell
