"""Each range in two columns, with its lowest number and its highest.

From  To  Effect
1     3   You slip.
4     6   Your blade bends.
"""

from itertools import pairwise

from fumbles.readers.cells import Cells, at
from fumbles.readers.layouts import parts
from fumbles.readers.layouts.sheet import Proposal, Sheet
from fumbles.text import fold

_HEADERS = (("from", "to"), ("min", "max"), ("low", "high"), ("start", "end"))


def propose(sheet: Sheet) -> Proposal | None:
    starts = [] if sheet.roll is None else [sheet.roll, sheet.roll - 1]
    low = next((index for index in starts if index >= 0 and _is_a_pair(sheet, index)), None)
    if low is None or not (texts := sheet.others(low, low + 1)):
        return None
    rows = [_with_one_range(row, low) for row in sheet.rows]
    situations = parts.situations(sheet, low, texts, rows)
    return Proposal(situations, len(rows) * 2, is_guess=len(situations) > 1)


def _is_a_pair(sheet: Sheet, low: int) -> bool:
    first, second = (fold(sheet.head(index).text).split() for index in (low, low + 1))
    if any(start in first and end in second for start, end in _HEADERS):
        return True
    ends = list(zip(sheet.sample(low), sheet.sample(low + 1), strict=True))
    if not all(a.kind == "number" and b.kind in ("number", "blank") for a, b in ends):
        return False
    numbers = [(a.low or 0, b.low or a.low or 0) for a, b in ends]
    meetings = sum(above + 1 == below for (_, above), (below, _) in pairwise(numbers))
    is_chain = meetings * 2 >= len(ends) and any(a < b for a, b in numbers)
    return sheet.is_forced or (is_chain and all(a <= b for a, b in numbers))


def _with_one_range(row: Cells, index: int) -> Cells:
    low, high = at(row, index), at(row, index + 1)
    joint = low.with_text(f"{low.text} to {high.text}") if high.text else low
    return [*row[:index], joint, *row[index + 1 :]]
