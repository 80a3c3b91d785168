"""Finds the column in which a grid's rows have their numbers."""

from collections.abc import Sequence
from itertools import islice, pairwise, takewhile

from fumbles.readers.cells import Cell, Cells, at, follows, is_blank, text_at
from fumbles.readers.headers import heads_count, heads_rolls, stated_dice

_SAMPLE = 300
_HEADER_ROWS = 20


def roll_column(grid_rows: Sequence[Cells]) -> int | None:
    rows = list(islice((row for row in grid_rows if len(row) > 1 and not is_blank(row)), _SAMPLE))
    columns: dict[int, list[Cell]] = {}
    for row in rows:
        for index, cell in enumerate(row):
            if cell.is_roll:
                columns.setdefault(index, []).append(cell)
    most = max(map(len, columns.values()), default=0)
    likely = [index for index in sorted(columns) if len(columns[index]) * 3 >= most]

    def likelihood(index: int) -> tuple[bool, ...]:
        """A die above it counts for most, and then numbers that run on from row to row."""
        cells = (at(row, index) for row in rows[:_HEADER_ROWS])
        above = takewhile(lambda cell: not cell.spans, cells)
        headers = [cell.text for cell in above if heads_rolls(cell.text)]
        if any(stated_dice(text) and text != "%" for text in headers):
            return (True,) * 5
        runs_on, rises = _order_of(columns[index])
        only_counts = index == likely[0] and _only_counts(rows, index)
        return False, runs_on, rises, bool(headers), not only_counts

    best = max(likely, key=likelihood, default=None)
    is_headed = best is not None and likelihood(best)[3]
    return best if is_headed or most * 3 >= len(rows) else None


def _order_of(cells: Sequence[Cell]) -> tuple[bool, bool]:
    """Whether most of `cells` start right after the one above, and whether most start higher."""
    spans = [cell.spans for cell in cells if cell.spans]
    steps = [(above[-1].high, below[0].low) for above, below in pairwise(spans)]
    runs_on = sum(follows(*step) for step in steps) * 2 >= len(steps)
    return runs_on, sum(high < low for high, low in steps) * 4 >= len(steps) * 3


def _only_counts(rows: Sequence[Cells], index: int) -> bool:
    """Whether a column is mere row numbers, beside one with real ranges."""
    others = [text_at(row, index) for row in rows if not text_at(row, index).isdigit()]
    has_ranges = any(cell.kind == "range" for row in rows for cell in row[index + 1 : index + 2])
    return has_ranges and len(others) < 2 and all(map(heads_count, others)) and len(rows[0]) > 2
