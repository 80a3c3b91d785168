"""Tells the parts of one result from situations to choose among.

Situations look alike. Parts do not: a short name stands beside a sentence, or a column of
numbers beside both.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence

from fumbles.readers.cells import Cells
from fumbles.readers.headers import heads_part, heads_rival
from fumbles.readers.layouts.joining import entries
from fumbles.readers.layouts.shapes import shape_of
from fumbles.readers.layouts.sheet import Sheet, Situation
from fumbles.text import fold

_MOST_SHARED = 20


def situations(
    sheet: Sheet, roll: int, texts: Sequence[int], rows: Sequence[Cells]
) -> list[Situation]:
    """The results that `texts` hold for the rolls in `roll`: one set, or one for each situation."""
    own = {} if sheet.join else situation_columns(sheet, texts)
    if len(own) > 1:
        return across(sheet, roll, own, rows)
    return [one_result(sheet, roll, texts, rows)]


def one_result(sheet: Sheet, roll: int, texts: Sequence[int], rows: Sequence[Cells]) -> Situation:
    name = next((index for index in texts if not heads_part(sheet.head(index).text)), texts[0])
    return Situation(sheet.head(name), sheet.head(roll), entries(sheet, roll, texts, rows, None))


def across(
    sheet: Sheet, roll: int, own: Mapping[int, Sequence[int]], rows: Sequence[Cells]
) -> list[Situation]:
    return [
        Situation(sheet.head(main), sheet.head(roll), entries(sheet, roll, texts, rows, main))
        for main, texts in own.items()
    ]


def situation_columns(sheet: Sheet, texts: Sequence[int]) -> dict[int, list[int]]:
    """Each column that is a situation, with all the columns that make up its results.

    A part belongs to every situation, unless its header ties it to the one on its left, or
    there are too many parts for that to be meant.
    """
    if len(texts) < 2:
        return {}
    headers = {index: fold(sheet.head(index).text) for index in texts}
    repeats = Counter(headers.values())
    owners: dict[int, int] = {}
    mains: list[int] = []
    for index, name in headers.items():
        left = headers[mains[-1]] if mains else None
        extends = left and name.startswith(f"{left} ") and heads_part(name.removeprefix(left))
        if left and (extends or (name and name != left and repeats[name] > 1)):
            owners[index] = mains[-1]
        elif name and not heads_part(name):
            mains.append(index)
    names = [headers[index] for index in mains]
    mains += [i for i, name in headers.items() if i not in owners and heads_rival(name, names)]
    if not owners:
        shapes = {index: shape_of(sheet, index) for index in texts}
        longest = max(shapes.values())
        mains = [index for index in mains if not shapes[index].is_part_beside(longest)]
    shared = sorted(headers.keys() - owners.keys() - set(mains))
    mains.sort()
    if mains and len(shared) > _MOST_SHARED:
        owners |= {index: mains[max(bisect(mains, index) - 1, 0)] for index in shared}
        shared = []
    columns = {main: [main, *shared] for main in mains}
    for index, owner in owners.items():
        columns[owner].append(index)
    return {main: sorted(own) for main, own in columns.items()}
