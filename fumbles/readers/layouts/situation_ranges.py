"""One column of results, and for each situation its own ranges, with a dash where it has none.

Melee  Ranged  Effect
1-4    1-2     You drop your weapon.
5-6    --      You fall.
--     3-6     The string snaps.
"""

from fumbles.readers.cells import Row, at
from fumbles.readers.columns import read_as_one
from fumbles.readers.sheet import Proposal, Sheet


def propose(sheet: Sheet) -> Proposal | None:
    """Read each of several neighbouring columns of rolls as a situation."""
    if not sheet.is_forced:
        sheet = sheet.with_ends_joined or sheet
    rolls = sheet.roll_columns()
    texts = sheet.others(*rolls)
    if len(rolls) < 2 or not texts:
        return None
    has_text_between = any(rolls[0] < index < rolls[-1] for index in texts)
    if has_text_between and not sheet.is_forced:
        return None
    # A row with no roll at all is kept in each, so that the loader reports it.
    unrolled = {id(row) for row in sheet.rows if not _has_any_roll(row, rolls)}
    situations = []
    for roll in rolls:
        rows = [row for row in sheet.rows if not at(row, roll).is_empty or id(row) in unrolled]
        situation = read_as_one(sheet, roll, texts, rows)
        situations.append(situation._replace(name=sheet.head(roll)))
    numbers_used = sum(len(situation.entries) for situation in situations)
    return Proposal(situations, numbers_used)


def _has_any_roll(row: Row, rolls: list[int]) -> bool:
    return any(at(row, roll).text for roll in rolls)
