"""A column of rolls, and a column of results for each situation.

d6    Melee              Ranged
1-3   You slip.          The arrow drops.
4-6   Your blade bends.  The string snaps.
"""

from fumbles.readers.layouts import parts
from fumbles.readers.layouts.sheet import Proposal, Sheet


def propose(sheet: Sheet) -> Proposal | None:
    if sheet.roll is None or sheet.join:
        return None
    texts = sheet.others(sheet.roll)
    own = parts.situation_columns(sheet, texts)
    if sheet.is_forced and len(own) < 2:
        own = {index: [index] for index in texts}
    if len(own) < 2:
        return None
    situations = parts.across(sheet, sheet.roll, own, sheet.rows)
    return Proposal(situations, len(sheet.rows), is_guess=not sheet.is_forced)
