"""Each range in two columns, with its lowest number and its highest.

From  To  Effect
1     3   You slip.
4     6   Your blade bends.
"""

from fumbles.readers.columns import read_situations
from fumbles.readers.sheet import Proposal, Sheet


def propose(sheet: Sheet) -> Proposal | None:
    """Read the column of rolls and one of its neighbours as the two ends of each range."""
    joined = sheet.with_ends_joined
    if joined is None or joined.roll is None:
        return None
    texts = joined.others(joined.roll)
    has_more_rolls = len(joined.roll_columns()) > 1
    if not texts or (has_more_rolls and not sheet.is_forced):
        return None
    situations = read_situations(joined, joined.roll, texts, joined.rows)
    return Proposal(situations, numbers_used=len(joined.rows) * 2, is_guess=len(situations) > 1)
