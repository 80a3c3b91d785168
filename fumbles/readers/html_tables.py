"""Reads the rows of an HTML table or a list of definitions, with each cell wherever it reaches."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from selectolax.lexbor import LexborNode

from fumbles.readers.cells import Cell, Row, Tally

_WIDEST_SPAN = 1000

CellReader = Callable[[LexborNode], Cell]


def rows_of(table: LexborNode, read: CellReader, tally: Tally) -> tuple[list[Row], int]:
    """A table's rows under its caption, and how many at the top are marked as its head."""
    if table.tag == "dl":
        return _definitions(table, read, tally), 0
    rows = [[read(caption)] for caption in children(table, "caption")]
    captions = len(rows)
    are_heads = []
    for group in children(table, "thead", "tbody", "tfoot"):
        lines = [children(line, "td", "th") for line in children(group, "tr")]
        are_heads += [group.tag == "thead" or {n.tag for n in line} == {"th"} for line in lines]
        if group.tag == "tfoot":
            rows.append([])
        rows += _spread(lines, read, tally)
    heads = len(list(takewhile(bool, are_heads)))
    return rows, captions + heads if heads else 0


def _definitions(node: LexborNode, read: CellReader, tally: Tally) -> list[Row]:
    rows: list[Row] = []
    for group in [node, *children(node, "div")]:
        for each in children(group, "dt", "dd"):
            tally.add(1)
            if each.tag == "dt" or not rows:
                rows.append([])
            rows[-1].append(read(each))
    return rows


def _spread(lines: list[list[LexborNode]], read: CellReader, tally: Tally) -> Iterator[Row]:
    """The rows of one group. A `rowspan` of 0 reaches to its end."""
    rows: list[dict[int, Cell]] = [{} for _ in lines]
    for top, nodes in enumerate(lines):
        row = rows[top]
        left = 0
        for node in nodes:
            while left in row:
                left += 1
            across = min(number_in(node, "colspan", 1) or 1, _WIDEST_SPAN)
            covered = rows[top : top + (number_in(node, "rowspan", 1) or len(rows))]
            tally.add(across * len(covered))
            cell = read(node)
            cell.column = left + 1
            for each in covered:
                each.update(dict.fromkeys(range(left, left + across), cell))
        width = max(row, default=0) + 1
        tally.add(width - len(row))
        yield [row.get(index) or Cell("", line=0) for index in range(width)]


def children(parent: LexborNode, *tags: str) -> list[LexborNode]:
    """The elements right inside `parent` that have one of those tags."""
    return [node for node in parent.iter() if node.tag in tags]


def number_in(node: LexborNode, attribute: str, default: int) -> int:
    """The number that an attribute holds, if it does."""
    digits = (node.attributes.get(attribute) or "").strip()[:9]
    return int(digits) if digits.isdecimal() else default
