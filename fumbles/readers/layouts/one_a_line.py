"""Results with no numbers, each as likely as the next.

You slip.
The bow snaps.
A goose objects.
"""

from itertools import pairwise

from fumbles.readers.cells import Cell, at
from fumbles.readers.headers import heads_rolls, heads_weights, stated_dice
from fumbles.readers.layouts import parts
from fumbles.readers.layouts.sheet import Proposal, Sheet


def propose(sheet: Sheet) -> Proposal | None:
    if not sheet.used or not (sheet.roll is None or sheet.is_forced or _has_other_numbers(sheet)):
        return None
    roll = sheet.used[-1] + 1
    rows = [
        [*(at(row, index) for index in range(roll)), Cell(str(number), row[0].line)]
        for number, row in enumerate(sheet.rows, 1)
    ]
    situations = parts.situations(sheet, roll, sheet.used, rows)
    if stated_dice(sheet.head(0).text):
        situations = [each._replace(roll_header=sheet.head(0)) for each in situations]
    return Proposal(situations, 0, len(situations) > 1, is_doubtful=sheet.roll is not None)


def _has_other_numbers(sheet: Sheet) -> bool:
    """Whether the only numbers are in a later column that is no roll, such as one of damage."""
    header = sheet.head(sheet.roll or 0).text
    lows = [cell.low or 0 for cell in sheet.sample(sheet.roll or 0)]
    rises = all(above < below for above, below in pairwise(lows))
    return bool(sheet.roll and header) and not (
        rises or heads_rolls(header) or heads_weights(header)
    )
