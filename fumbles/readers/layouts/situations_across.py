"""A column of rolls, and a column of results for each situation.

d6    Melee              Ranged
1-3   You slip.          The arrow drops.
4-6   Your blade bends.  The string snaps.
"""

from fumbles.readers.columns import read_across, situation_columns
from fumbles.readers.sheet import Proposal, Sheet


def propose(sheet: Sheet) -> Proposal | None:
    """Read the columns beside the rolls as situations, if at least two look like one."""
    if sheet.roll is None or sheet.join:
        return None
    texts = sheet.others(sheet.roll)
    columns = situation_columns(sheet, texts)
    if sheet.is_forced and len(columns) < 2:
        columns = {index: [index] for index in texts}
    if len(columns) < 2:
        return None
    situations = read_across(sheet, sheet.roll, columns, sheet.rows)
    return Proposal(situations, numbers_used=len(sheet.rows), is_guess=not sheet.is_forced)
