"""Draws charts and figures as rich tables."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich import box
from rich.cells import cell_len
from rich.console import JustifyMethod
from rich.table import Table
from rich.text import Text

from fumbles.cli import terminal
from fumbles.cli.drawing import console, styled
from fumbles.cli.screen import Screen
from fumbles.wording.phrases import Line

GAP = 2
"""The spaces between the columns of a grid that has no box."""

# Past this, rich takes seconds, and nobody reads the table on a screen anyway.
_MOST_CELLS = 2_000


class Board(NamedTuple):
    """Rows of text in columns. A column whose entry in `widths` is None takes the room left.

    `width` is for a grid that may be wider than prose. One that `is_centred` has all but its
    first column centred.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str | Text]]
    widths: Sequence[int | None]
    is_boxed: bool = False
    width: int | None = None
    is_centred: bool = False


Drawable = Line | Board
BLANK = Line("")


def widest(texts: Iterable[str]) -> int:
    """How many cells of a terminal the longest of `texts` takes."""
    return max(map(cell_len, texts), default=0)


def widest_word(texts: Iterable[str]) -> int:
    """How many cells a column needs so as to break no word of `texts`."""
    return widest(word for text in texts for word in text.split())


def side_by_side(widths: Sequence[int], room: int) -> Iterator[slice]:
    """Columns of those `widths` in groups, each with as many as fit in `room`."""
    start = 0
    for end in range(1, len(widths) + 1):
        if end == len(widths) or sum(widths[start : end + 1]) > room:
            yield slice(start, end)
            start = end


def show(screen: Screen, blocks: Iterable[Drawable]) -> None:
    """Print paragraphs and grids, one after another."""
    for block in blocks:
        if isinstance(block, Line):
            screen.show([block], always_wrap=True)
        elif len(block.rows) * len(block.widths) <= _MOST_CELLS:
            _draw(block)
        else:
            for row in filter(None, [block.header, *block.rows]):
                print((" " * GAP).join(map(str, row)).replace("\n", " ").rstrip())


def _draw(grid: Board) -> None:
    if grid.is_boxed:
        table = Table(box=box.ROUNDED, padding=(0, 1), border_style="dim")
    else:
        table = Table(box=None, padding=(0, GAP, 0, 0), pad_edge=False)
    table.show_header = bool(grid.header)
    for heading, width in zip_longest(grid.header, grid.widths):
        justify: JustifyMethod = "center" if grid.is_centred and table.columns else "left"
        table.add_column(styled(heading or ""), width=width, overflow="fold", justify=justify)
    for row in grid.rows:
        table.add_row(*(cell if isinstance(cell, Text) else styled(cell) for cell in row))
    out = console(grid.width or terminal.width())
    if terminal.is_drawn_on():
        out.print(table)
        return
    with out.capture() as captured:
        out.print(table)
    sys.stdout.writelines(line.rstrip() + "\n" for line in captured.get().splitlines())
