"""One column of results, and for each situation its own ranges, with a dash where it has none.

Melee  Ranged  Effect
1-4    1-2     You drop your weapon.
5-6    --      You fall.
--     3-6     The string snaps.
"""

from fumbles.readers.cells import at
from fumbles.readers.layouts import parts
from fumbles.readers.layouts.sheet import Proposal, Sheet


def propose(sheet: Sheet) -> Proposal | None:
    rolls = sheet.roll_columns
    texts = sheet.others(*rolls)
    are_together = not any(rolls[0] < index < rolls[-1] for index in texts) if rolls else False
    if len(rolls) < 2 or not texts or not (are_together or sheet.is_forced):
        return None
    # A row with no roll at all is kept in each, so that the loader reports it.
    unrolled = {id(row) for row in sheet.rows if not any(at(row, roll).text for roll in rolls)}
    situations = [
        parts.one_result(
            sheet,
            roll,
            texts,
            [row for row in sheet.rows if not at(row, roll).is_empty or id(row) in unrolled],
        )._replace(name=sheet.head(roll))
        for roll in rolls
    ]
    return Proposal(situations, sum(len(each.entries) for each in situations))
