"""A column of rolls, and beside it one result, which may be in several parts.

d6    Name   Effect
1-3   Slip   You fall over.
4-6   Drop   Your weapon falls.
"""

from fumbles.readers.headers import heads_weights
from fumbles.readers.layouts import parts
from fumbles.readers.layouts.sheet import Proposal, Sheet


def propose(sheet: Sheet) -> Proposal | None:
    if sheet.roll is None or not (texts := sheet.others(sheet.roll)):
        return None
    are_situations = not sheet.join and len(parts.situation_columns(sheet, texts)) > 1
    if not sheet.is_forced and (are_situations or heads_weights(sheet.head(sheet.roll).text)):
        return None
    return Proposal([parts.one_result(sheet, sheet.roll, texts, sheet.rows)], len(sheet.rows))
