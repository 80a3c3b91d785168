"""Each result with a weight, which says how many faces of the die it gets.

Effect          Weight
You slip.       3
The bow snaps.  1
"""

import re
from fractions import Fraction
from math import lcm

from fumbles import limits
from fumbles.dice import Dice
from fumbles.readers.cells import at
from fumbles.readers.headers import heads_weights
from fumbles.readers.layouts import parts
from fumbles.readers.layouts.sheet import Proposal, Sheet

_WEIGHT = r"([0-9]{1,6}(?:[.,][0-9]{1,3})?) ?%?"


def propose(sheet: Sheet) -> Proposal | None:
    column = sheet.roll
    if column is None or not (texts := sheet.others(column)):
        return None
    found = [re.fullmatch(_WEIGHT, at(row, column).text) for row in sheet.rows]
    weights = [Fraction(match[1].replace(",", ".")) for match in found if match]
    are_shares = sum(weights) == 100 and all(match and "%" in match[0] for match in found)
    is_meant = sheet.is_forced or are_shares or heads_weights(sheet.head(column).text)
    scale = lcm(*(weight.denominator for weight in weights))
    if not (is_meant and all(found) and 0 < sum(weights) * scale <= limits.TOTALS):
        return None
    rows, high = [], 0
    for row, weight in zip(sheet.rows, weights, strict=True):
        low, high = high + 1, high + int(weight * scale)
        key = row[column].with_text(f"{low}-{high}")
        rows += [[*row[:column], key, *row[column + 1 :]]] if weight else []
    situation = parts.one_result(sheet, column, texts, rows)
    return Proposal([situation._replace(die=Dice(((1, high),)))], len(rows))
