"""One roll picks the row, and a second picks the column.

d6    1-3   4-6
1-3   Trip  Drop
4-6   Miss  Break
"""

from itertools import pairwise

from fumbles.dice import Dice
from fumbles.readers.cells import Reference, at
from fumbles.readers.headers import stated_dice
from fumbles.readers.layouts.sheet import Entries, Proposal, Sheet, Situation


def propose(sheet: Sheet) -> Proposal | None:
    if sheet.roll is None:
        return None
    corner, texts = sheet.head(sheet.roll), sheet.others(sheet.roll)
    heads = [sheet.head(index) for index in texts]
    if len(heads) < 2 or not all(head.spans for head in heads) or heads[0].low != 1:
        return None
    if any(a.spans[-1].high + 1 != b.low for a, b in pairwise(heads)):
        return None
    second = Dice(((1, min(heads[-1].spans[-1].high, 10**5)),))
    entries: Entries = []
    onward = []
    for row in sheet.rows:
        key = at(row, sheet.roll)
        name = key.with_text(f"row {key.text}")
        cells = [(head, at(row, index)) for head, index in zip(heads, texts, strict=True)]
        onward.append(Situation(name, corner, cells, second))
        pointer = key.with_text(f"[[{name.text}]]")
        pointer.links = (Reference(name.text, pointer.text),)
        entries.append((key, pointer))
    # Headers such as 1-4, 5-10 and 11-20 may be levels, unless the corner names their die.
    last = entries[-1][0].spans
    is_sure = second in stated_dice(corner.text) or bool(last and last[-1].high == second.highest)
    used = len(entries) + len(heads) * is_sure
    return Proposal([Situation(corner, corner, entries)], used, onward=onward)
