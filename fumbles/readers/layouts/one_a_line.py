"""Results with no numbers, each as likely as the next.

You slip.
The bow snaps.
A goose objects.
"""

from itertools import pairwise

from fumbles.readers.cells import Cell, Row, at
from fumbles.readers.columns import read_situations
from fumbles.readers.headers import heads_rolls, heads_weights, stated_dice
from fumbles.readers.sheet import Proposal, Sheet


def propose(sheet: Sheet) -> Proposal | None:
    """Number the rows from 1, in a new column, and read all that they hold as text."""
    if not sheet.used:
        return None
    if _seems_to_have_rolls(sheet) and not sheet.is_forced:
        return None
    roll = sheet.used[-1] + 1
    rows = [_with_number(row, roll, number) for number, row in enumerate(sheet.rows, 1)]
    situations = read_situations(sheet, roll, sheet.used, rows)
    corner = sheet.head(0)
    if stated_dice(corner.text):
        situations = [situation._replace(roll_header=corner) for situation in situations]
    return Proposal(
        situations,
        numbers_used=0,
        is_guess=len(situations) > 1,
        is_doubtful=sheet.roll is not None,
    )


def _seems_to_have_rolls(sheet: Sheet) -> bool:
    """Numbers are rolls, unless they are in a later column with its own header, such as Damage."""
    if sheet.roll is None:
        return False
    header = sheet.head(sheet.roll).text
    if sheet.roll == 0 or not header:
        return True
    if heads_rolls(header) or heads_weights(header):
        return True
    lows = [cell.low or 0 for cell in sheet.sample(sheet.roll)]
    return all(above < below for above, below in pairwise(lows))


def _with_number(row: Row, roll: int, number: int) -> Row:
    texts = [at(row, index) for index in range(roll)]
    return [*texts, Cell(str(number), line=row[0].line)]
