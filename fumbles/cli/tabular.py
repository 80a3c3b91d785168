"""Charts and figures as rich tables."""

import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich import box
from rich.cells import cell_len
from rich.table import Table
from rich.text import Text

from fumbles.answer.marks import unmarked
from fumbles.cli import screen
from fumbles.cli.drawing import console, styled
from fumbles.wording import Line

# Past this, rich takes seconds, and nobody reads the table on a screen anyway.
_MOST_CELLS = 2_000


class Tabular(NamedTuple):
    """Rows of marked text. A column with no entry in `widths` takes the room that is left."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Text]]
    widths: Sequence[int | None]
    is_boxed: bool = False
    width: int | None = None
    centred_from: int | None = None


Block = Line | Tabular
BLANK = Line("")


def widest(texts: Iterable[str]) -> int:
    return max((cell_len(unmarked(text)) for text in texts), default=0)


def widest_word(texts: Iterable[str]) -> int:
    return widest(word for text in texts for word in text.split())


def show(blocks: Iterable[Block]) -> None:
    for block in blocks:
        if isinstance(block, Line):
            screen.show([block], screen.width())
        elif len(block.rows) * len(block.widths) <= _MOST_CELLS:
            _draw(block)
        else:
            rows = ([block.header] if block.header else []) + list(block.rows)
            lines = ("  ".join(unmarked(str(cell)).replace("\n", " ") for cell in r) for r in rows)
            sys.stdout.writelines(line.rstrip() + "\n" for line in lines)


def _draw(grid: Tabular) -> None:
    table = Table(
        box=box.ROUNDED if grid.is_boxed else None,
        show_header=bool(grid.header),
        padding=(0, 1) if grid.is_boxed else (0, 2, 0, 0),
        pad_edge=grid.is_boxed,
        border_style="dim",
    )
    for index, width in enumerate(grid.widths):
        is_centred = grid.centred_from is not None and index >= grid.centred_from
        heading = styled(grid.header[index]) if grid.header else ""
        justify = "center" if is_centred else "left"
        table.add_column(heading, width=width, overflow="fold", justify=justify)  # type: ignore[arg-type]
    for row in grid.rows:
        table.add_row(*(styled(cell) if isinstance(cell, str) else cell for cell in row))
    out = console(grid.width or screen.width())
    if screen.is_terminal():
        out.print(table)
        return
    with out.capture() as captured:
        out.print(table)
    sys.stdout.writelines(line.rstrip() + "\n" for line in captured.get().splitlines())
