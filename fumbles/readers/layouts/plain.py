"""A column of rolls, and beside it one result, which may be in several parts.

d6    Name   Effect
1-3   Slip   You fall over.
4-6   Drop   Your weapon falls.
"""

from fumbles.readers.columns import read_as_one, situation_columns
from fumbles.readers.headers import heads_weights
from fumbles.readers.sheet import Proposal, Sheet


def propose(sheet: Sheet) -> Proposal | None:
    """Read all the text beside each roll as one result."""
    if sheet.roll is None:
        return None
    texts = sheet.others(sheet.roll)
    if not texts:
        return None
    are_situations = not sheet.join and len(situation_columns(sheet, texts)) > 1
    are_weights = heads_weights(sheet.head(sheet.roll).text)
    if (are_situations or are_weights) and not sheet.is_forced:
        return None
    situation = read_as_one(sheet, sheet.roll, texts, sheet.rows)
    return Proposal([situation], numbers_used=len(sheet.rows))
