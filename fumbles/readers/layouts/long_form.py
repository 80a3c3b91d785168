"""Several situations one under another, with a column that says which each row is for.

Roll  Weapon  Effect
1-3   axe     The head flies off.
4-6   axe     The haft splits.
1-3   bow     The string frays.
4-6   bow     The arrow wobbles.
"""

from fumbles.readers.cells import Cell, Cells, at
from fumbles.readers.layouts import parts
from fumbles.readers.layouts.sheet import Proposal, Sheet
from fumbles.text import fold

_MOST_TRIED = 8


def propose(sheet: Sheet) -> Proposal | None:
    roll = sheet.roll
    if roll is None or len(sheet.used) < 3:
        return None
    for category in sheet.others(roll)[:_MOST_TRIED]:
        groups = _by_category(sheet.rows, category)
        starts = [[at(row, roll).low for row in rows] for rows in groups.values()]
        lowest = {min(low or 0 for low in lows) for lows in starts}
        # Each situation starts the die afresh, and has each number once.
        are_whole = len(lowest) == 1 and all(len(set(lows)) == len(lows) for lows in starts)
        if 1 < len(groups) < len(sheet.rows) and are_whole:
            texts = sheet.others(roll, category)
            situations = [
                parts.one_result(sheet, roll, texts, rows)._replace(name=name)
                for name, rows in groups.items()
            ]
            return Proposal(situations, len(sheet.rows))
    return None


def _by_category(rows: list[Cells], category: int) -> dict[Cell, list[Cells]]:
    """A blank cell is in the category of the one above."""
    names: dict[str, Cell] = {}
    groups: dict[Cell, list[Cells]] = {}
    current = at(rows[0], category)
    for row in rows:
        current = at(row, category) if at(row, category).text else current
        groups.setdefault(names.setdefault(fold(current.text), current), []).append(row)
    return groups
