"""Each result with a weight, which says how many faces of the die it gets.

Effect          Weight
You slip.       3
The bow snaps.  1
"""

import re
from math import gcd

from fumbles import limits
from fumbles.dice import Dice
from fumbles.readers.cells import text_at
from fumbles.readers.columns import read_as_one
from fumbles.readers.headers import heads_weights
from fumbles.readers.sheet import Proposal, Sheet

# A number with up to three decimals, which may be a percentage.
_WEIGHT = re.compile(r"(?P<whole>[0-9]{1,6})(?:[.,](?P<decimals>[0-9]{1,3}))? ?%?")
# Weights are counted in thousandths, which keeps them exact.
_DECIMALS = 3
_ONE = 10**_DECIMALS


def propose(sheet: Sheet) -> Proposal | None:
    """Read the numbers as weights, and make up a die that gives each row its share."""
    column = sheet.roll
    if column is None:
        return None
    texts = sheet.others(column)
    written = [text_at(row, column) for row in sheet.rows]
    are_meant = sheet.is_forced or heads_weights(sheet.head(column).text)
    are_percentages = all(text.endswith("%") for text in written)
    if not texts or not (are_meant or are_percentages):
        return None
    weights = _in_thousandths(written)
    if not are_meant and sum(weights) != 100 * _ONE:
        return None
    weight_of_a_face = gcd(_ONE, *weights)
    sides = sum(weights) // weight_of_a_face
    if not 0 < sides <= limits.TOTALS:
        return None

    rows = []
    high = 0
    for row, weight in zip(sheet.rows, weights, strict=True):
        if not weight:
            continue
        low = high + 1
        high += weight // weight_of_a_face
        key = row[column].with_text(f"{low}-{high}")
        rows.append([*row[:column], key, *row[column + 1 :]])
    situation = read_as_one(sheet, column, texts, rows)
    return Proposal([situation._replace(die=Dice(((1, sides),)))], numbers_used=len(rows))


def _in_thousandths(texts: list[str]) -> list[int]:
    """The weight that each text gives, or none at all unless each gives one."""
    weights = []
    for text in texts:
        match = _WEIGHT.fullmatch(text)
        if not match:
            return []
        decimals = match["decimals"] or ""
        weights.append(int(match["whole"] + decimals.ljust(_DECIMALS, "0")))
    return weights
