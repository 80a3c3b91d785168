"""A long table cut into panels that stand side by side.

    d4  Effect     d4  Effect
    1   You slip.  3   You fall.
    2   You trip.  4   You spin.

Panels under different headers are different situations. A pasted page may have no cells, so
that the second panel's numbers stand inside the first one's text.
"""

import re

from fumbles.readers.cells import Cell
from fumbles.readers.layouts import parts
from fumbles.readers.layouts.sheet import Entries, Proposal, Sheet, Situation
from fumbles.text import fold

_SECOND_ROLL = re.compile(r"(\s+)((\d{1,9})(?: ?[-–] ?\d{1,9})?)[.:)]?\s+(?=[^\W\d_])")


def propose(sheet: Sheet) -> Proposal | None:
    rolls = sheet.roll_columns
    if len(rolls) == 1 and len(sheet.used) == 2:
        return _inside_the_text(sheet, rolls[0])
    ends = [*rolls[1:], max(sheet.used, default=0) + 1]
    groups = [
        [i for i in sheet.used if roll < i < end] for roll, end in zip(rolls, ends, strict=False)
    ]
    if len(rolls) < 2 or not all(groups):
        return None
    panels = [
        parts.situations(sheet, *each, sheet.rows) for each in zip(rolls, groups, strict=True)
    ]
    used = sum(len(panel[0].entries) for panel in panels)
    headers = {tuple(fold(sheet.head(index).text) for index in group) for group in groups}
    if len(headers) > 1 or len(set(map(len, panels))) > 1:
        return Proposal([situation for panel in panels for situation in panel], used)
    situations = [
        same[0]._replace(entries=[entry for situation in same for entry in situation.entries])
        for same in zip(*panels, strict=True)
    ]
    return Proposal(situations, used, is_guess=len(situations) > 1)


def _inside_the_text(sheet: Sheet, roll: int) -> Proposal | None:
    """Every row but the last must go on with exactly the number that the second panel needs."""
    whole = parts.one_result(sheet, roll, sheet.others(roll), sheet.rows)
    spans = whole.entries[-1][0].spans
    wanted = spans[-1].high + 1 if spans else 0
    left: Entries = []
    right: Entries = []
    gaps = []
    for key, cell in whole.entries:
        found = next((m for m in _SECOND_ROLL.finditer(cell.text) if int(m[3]) == wanted), None)
        second = Cell(found[2] if found else "", cell.line)
        if not (found and second.spans):
            if len(left) < max(2, len(whole.entries) - 1):
                return None
            left.append((key, cell))
            continue
        left.append((key, cell.with_text(cell.text[: found.start()])))
        right.append((second, Cell(cell.text[found.end() :], cell.line)))
        wanted = second.spans[-1].high + 1
        gaps.append(len(found[1]))
    situation = Situation(whole.name, whole.roll_header, left + right)
    return Proposal([situation], len(left + right), is_doubtful=min(gaps) < 2) if gaps[1:] else None
