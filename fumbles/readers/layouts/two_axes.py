"""One roll picks the row, and a second picks the column.

d6    1-3   4-6
1-3   Trip  Drop
4-6   Miss  Break
"""

from itertools import pairwise

from fumbles import limits
from fumbles.dice import Dice
from fumbles.readers.cells import Cell, Reference, at
from fumbles.readers.headers import stated_dice
from fumbles.readers.sheet import Entry, Proposal, Sheet, SituationColumn


def propose(sheet: Sheet) -> Proposal | None:
    """Read each row as a subtable, if the headers are the ranges of a second die."""
    if sheet.roll is None:
        return None
    corner = sheet.head(sheet.roll)
    heads = {index: sheet.head(index) for index in sheet.others(sheet.roll)}
    second_die = _die_across(list(heads.values()))
    if second_die is None:
        return None

    entries = []
    subtables = []
    for row in sheet.rows:
        key = at(row, sheet.roll)
        name = key.with_text(f"row {key.text}")
        across = [Entry(head, at(row, index)) for index, head in heads.items()]
        subtables.append(SituationColumn(name, roll_header=corner, entries=across, die=second_die))
        entries.append(Entry(key, _link_to(name)))

    # Headers such as 1-4, 5-10 and 11-20 may be levels, unless the corner names their die.
    numbers_used = len(entries)
    if second_die in stated_dice(corner.text) or entries[-1].key.high == second_die.highest:
        numbers_used += len(heads)
    situation = SituationColumn(name=corner, roll_header=corner, entries=entries)
    return Proposal([situation], numbers_used, subtables=subtables)


def _die_across(heads: list[Cell]) -> Dice | None:
    """The die whose totals the headers are, if they run on from 1."""
    ranges = [head.spans for head in heads]
    if len(heads) < 2 or not all(ranges) or heads[0].low != 1:
        return None
    if any(left[-1].high + 1 != right[0].low for left, right in pairwise(ranges)):
        return None
    last_span = ranges[-1][-1]
    sides = min(last_span.high, limits.TOTALS)
    return Dice(((1, sides),))


def _link_to(name: Cell) -> Cell:
    cell = name.with_text(f"[[{name.text}]]")
    cell.links = (Reference(target=name.text, label=cell.text),)
    return cell
