"""A grid of short cells under headings of one or two levels."""

import textwrap
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from fumbles.cli.views.layout import Line, Piece, length, line_length, padded, paragraph


class MatrixColumn(NamedTuple):
    group: str
    heading: str
    cells: Sequence[Line]


class _Fitted(NamedTuple):
    group: str
    heading: list[str]
    cells: Sequence[Line]
    width: int


def matrix(
    corner: str, labels: Sequence[Line], columns: Sequence[MatrixColumn], width: int
) -> list[Line]:
    """Headings wrap, then gaps narrow, and at last the columns go on in a second block."""
    margin = label_margin([[Piece(corner)], *labels], len(columns), width)
    for wrap_at, gap in ((30, 2), (10, 2), (10, 1), (1, 2), (1, 1)):
        fitted = _fit(columns, wrap_at, gap)
        if margin + sum(column.width + gap for column in fitted) <= width:
            break
    lines: list[Line] = []
    for block in _blocks(fitted, width - margin, gap):
        lines += [[]] * bool(lines) + _heading(corner, block, margin, gap)
        for index, label in enumerate(labels):
            first, *rest = paragraph(label, margin, hang=2)
            lines += [_row(first, [column.cells[index] for column in block], block, margin, gap)]
            lines += rest
    return lines


def label_margin(labels: Sequence[Line], columns: int, width: int) -> int:
    return min(max(map(line_length, labels)), widest_label(columns, width))


def widest_label(columns: int, width: int) -> int:
    """Labels wrap sooner where many columns need the room."""
    return width * 2 // 5 if columns < 5 else width * 2 // 7


def _fit(columns: Sequence[MatrixColumn], wrap_at: int, gap: int) -> list[_Fitted]:
    fitted = []
    for group, members in groupby(columns, key=lambda column: column.group):
        for _, heading, cells in members:
            parts = textwrap.wrap(heading, wrap_at, break_long_words=False)
            size = max([*map(length, parts), *map(line_length, cells)])
            fitted.append(_Fitted(group, parts, cells, size))
        spanned = sum(column.width + gap for column in fitted if column.group == group) - gap
        last = fitted[-1]
        fitted[-1] = last._replace(width=last.width + max(0, length(group) - spanned))
    return fitted


def _blocks(columns: list[_Fitted], room: int, gap: int) -> list[list[_Fitted]]:
    """As many columns as fit to a block, keeping a group together where it can be."""
    blocks: list[list[_Fitted]] = [[]]
    for _, members in groupby(columns, key=lambda column: column.group):
        group = list(members)
        whole = sum(column.width + gap for column in group) <= room
        for part in [group] if whole else [[column] for column in group]:
            if blocks[-1] and sum(column.width + gap for column in blocks[-1] + part) > room:
                blocks.append([])
            blocks[-1] += part
    return blocks


def _heading(corner: str, block: list[_Fitted], margin: int, gap: int) -> list[Line]:
    lines = []
    if any(column.group for column in block):
        top = [Piece(" " * margin)]
        for group, members in groupby(block, key=lambda column: column.group):
            span = sum(column.width + gap for column in members) - gap
            rule = " " + "─" * (span - length(group) - 1) if group and span > length(group) else ""
            top += [Piece(" " * gap), *padded([Piece(group, "bold"), Piece(rule, "dim")], span)]
        lines.append(top)
    depth = max(len(column.heading) for column in block)
    for level in range(-depth, 0):
        cells = [
            [Piece(column.heading[level] if -level <= len(column.heading) else "", "bold")]
            for column in block
        ]
        lines.append(
            _row([Piece(corner if level == -1 else "", "bold")], cells, block, margin, gap)
        )
    return lines


def _row(label: Line, cells: list[Line], block: list[_Fitted], margin: int, gap: int) -> Line:
    line = padded(label, margin)
    for cell, column in zip(cells, block, strict=True):
        line += [Piece(" " * gap), *padded(cell, column.width)]
    return line
