"""Results with no numbers, each as likely as the next.

You slip.
The bow snaps.
A goose objects.

This fits anything, so it is the last resort. It declines rows that seem to have rolls of their own,
since a refusal does less harm than a wrong die.
"""

import re
from itertools import pairwise

from fumbles.readers.cells import Cell, Row, at
from fumbles.readers.columns import read_situations
from fumbles.readers.headers import heads_rolls, heads_weights, stated_dice
from fumbles.readers.sheet import Proposal, Sheet

# A number or a range at the start of a row, perhaps after a sign or a label, as in `Roll 3-5`.
_LABEL = r"(?i:on an?|on|rolls?|rolled|result|nat|natural|fumble|range|no|d\d+)\W{1,3}"
_LEADING_ROLL = rf"\W{{0,9}}(?:{_LABEL})?(?P<low>\d{{1,9}}+)(?!d\d)(?P<more> ?[-–,] ?\d|\+)?"
_TRAILING_ROLL = r"(?<![\d–-])(?P<low>\d{1,9})(?P<more> ?[-–] ?\d{1,9})?[)\]]?$"
_LONGEST_END = 30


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
    return _has_a_column_of_rolls(sheet) or _starts_with_rolls(sheet) or _ends_with_ranges(sheet)


def _starts_with_rolls(sheet: Sheet) -> bool:
    """Whether most rows start with rising numbers, other than a plain count from 1."""
    cells = sheet.sample(sheet.used[0])
    starts = [match for cell in cells if (match := re.match(_LEADING_ROLL, cell.text))]
    if len(starts) * 4 < len(cells) * 3:
        return False
    lows = [int(start["low"]) for start in starts]
    is_a_count = lows == list(range(1, len(cells) + 1))
    if is_a_count and not any(start["more"] for start in starts):
        return False
    return _rise(lows)


def _ends_with_ranges(sheet: Sheet) -> bool:
    """Whether the rows are like `You slip (1-3)`."""
    cells = sheet.sample(sheet.used[-1])
    ends = [re.search(_TRAILING_ROLL, cell.text[-_LONGEST_END:]) for cell in cells]
    found = [end for end in ends if end]
    if len(found) < len(ends) or not any(end["more"] for end in found):
        return False
    return _rise([int(end["low"]) for end in found])


def _rise(numbers: list[int]) -> bool:
    """Whether the numbers go up, but for one in four at most, such as a last `00`."""
    steps = list(pairwise(numbers))
    return sum(above < below for above, below in steps) * 4 >= len(steps) * 3


def _has_a_column_of_rolls(sheet: Sheet) -> bool:
    """Numbers are rolls, unless they are in a later column with its own header, such as Damage."""
    if sheet.roll is None:
        return False
    header = sheet.head(sheet.roll).text
    if sheet.roll == 0 or not header:
        return True
    if heads_rolls(header) or heads_weights(header) or sheet.with_ends_joined:
        return True
    lows = [cell.low or 0 for cell in sheet.sample(sheet.roll)]
    return all(above < below for above, below in pairwise(lows))


def _with_number(row: Row, roll: int, number: int) -> Row:
    texts = [at(row, index) for index in range(roll)]
    return [*texts, Cell(str(number), line=row[0].line)]
