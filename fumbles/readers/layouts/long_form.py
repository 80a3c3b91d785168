"""Several situations one under another, with a column that says which each row is for.

Roll  Weapon  Effect
1-3   axe     The head flies off.
4-6   axe     The haft splits.
1-3   bow     The string frays.
4-6   bow     The arrow wobbles.
"""

from collections.abc import Iterable

from fumbles.readers.cells import Cell, Row, at
from fumbles.readers.columns import read_as_one
from fumbles.readers.sheet import Proposal, Sheet
from fumbles.text import fold

_MOST_COLUMNS_TRIED = 8


def propose(sheet: Sheet) -> Proposal | None:
    """Read the first column that sorts the rows into whole charts as the names of situations."""
    sheet = sheet.with_ends_joined or sheet
    roll = sheet.roll
    if roll is None or len(sheet.used) < 3:
        return None
    for category in sheet.others(roll)[:_MOST_COLUMNS_TRIED]:
        groups = _by_category(sheet.rows, category)
        if not (1 < len(groups) < len(sheet.rows) and _are_whole_charts(groups.values(), roll)):
            continue
        texts = sheet.others(roll, category)
        situations = []
        for name, rows in groups.items():
            situation = read_as_one(sheet, roll, texts, rows)
            situations.append(situation._replace(name=name))
        return Proposal(situations, numbers_used=len(sheet.rows))
    return None


def _by_category(rows: list[Row], category: int) -> dict[Cell, list[Row]]:
    """The rows under the first cell that names their category. A blank means the one above."""
    first_cells: dict[str, Cell] = {}
    groups: dict[Cell, list[Row]] = {}
    current = at(rows[0], category)
    for row in rows:
        cell = at(row, category)
        if cell.text:
            current = cell
        name = first_cells.setdefault(fold(current.text), current)
        groups.setdefault(name, []).append(row)
    return groups


def _are_whole_charts(groups: Iterable[list[Row]], roll: int) -> bool:
    """Whether each group starts the die afresh, and has each number once."""
    starts = set()
    for rows in groups:
        lows = [at(row, roll).low for row in rows]
        if len(set(lows)) < len(lows):
            return False
        starts.add(min(low or 0 for low in lows))
    return len(starts) == 1
