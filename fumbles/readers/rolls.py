"""Gives each row one roll, where a file has two ends, a weight, or no number at all."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from math import gcd

from fumbles import limits
from fumbles.dice.dice import one_die
from fumbles.readers import headers
from fumbles.readers.cells import Cell, Grid, each_follows, mostly
from fumbles.readers.headers import says_only, stated_dice
from fumbles.text import fold

_BOTH_ENDS = re.compile(r"^(\d{1,9}), ?(\d{1,9})$")
# A number with up to three decimals, which may be a percentage. It is counted in thousandths.
_WEIGHT = re.compile(r"([0-9]{1,6})(?:[.,]([0-9]{1,3}))? ?%?")
_ONE = 1000
# A roll that was taken for text: at the start, as in `Roll 3-5`, or at the end, as in `(3-5)`.
_ROLL_AT_THE_START = re.compile(
    r"(?i)^\W{0,9}(?:(?:on an?|on|rolls?|rolled|result|nat|natural|fumble|range|no|d\d+)\W{1,3})?"
    r"(\d{1,9}+)(?!d\d)"
)
_ROLL_AT_THE_END = re.compile(r"[(\[](\d{1,9})(?: ?[-–] ?\d{1,9})?[)\]]$")


def with_ends_joined(grid: Grid, roll: int, *, is_asked_for: bool) -> Grid | None:
    """The grid with each lowest number and its highest as one range, or None if none are apart."""
    keys = grid.column(roll)
    ranges = [key.with_text(_BOTH_ENDS.sub(r"\1 to \2", key.text)) for key in keys]
    # As lists of totals, `1, 3` and `4, 6` would leave gaps.
    are_pairs = any(_BOTH_ENDS.match(key.text) and key.high != key.low + 1 for key in keys)
    if are_pairs and all(0 < above.high < below.low for above, below in pairwise(ranges)):
        return grid.with_column(roll, ranges)

    pairs = dict(_headed_ends(grid))
    for low in (roll, roll - 1):
        if not pairs and 0 <= low < len(grid.header) - 1 and _hold_ends(grid, low, is_asked_for):
            pairs = {low: low + 1}
    lows = [low for low, high in pairs.items() if roll in (low, high)]
    if not lows:
        return None
    for low, high in pairs.items():
        ends = zip(grid.column(low), grid.column(high), strict=True)
        ranges = [a if b.is_empty else a.with_text(f"{a.text} to {b.text}") for a, b in ends]
        grid = grid.with_column(low, ranges)
        # The range under `Axe min` and `Axe max` is the axe's.
        name = " ".join(
            word for word in _header_words(grid.header[low]) if word not in headers.LOW_ENDS
        )
        grid.header[low] = grid.header[low].with_text(name or grid.header[low].text)
    return replace(grid, roll=lows[0]).without(set(pairs.values()))


def _header_words(header: Cell) -> list[str]:
    return fold(header.text).replace("_", " ").split()


def _headed_ends(grid: Grid) -> Iterator[tuple[int, int]]:
    """Neighbouring columns of numbers with headers such as From and To, in either order."""

    def is_end(index: int, ends: frozenset[str]) -> bool:
        is_headed = not ends.isdisjoint(_header_words(grid.header[index]))
        return is_headed and any(cell.is_roll for cell in grid.column(index))

    taken = None
    for left, right in pairwise(range(len(grid.header))):
        for low, high in ((left, right), (right, left)):
            if left != taken and is_end(low, headers.LOW_ENDS) and is_end(high, headers.HIGH_ENDS):
                taken = right
                yield low, high


def _hold_ends(grid: Grid, lows: int, is_asked_for: bool) -> bool:
    """Whether this column and the next hold numbers that make ranges, one after another."""
    ranges = [Cell(f"{row[lows].text}-{row[lows + 1].text or row[lows].text}") for row in grid.rows]
    if not all(each.spans for each in ranges):
        return False
    header = grid.header[lows + 1].text
    # Under a header, the same numbers twice are two situations.
    may_be_an_end = not header or any(each.is_range for each in ranges)
    meet = mostly(each_follows(ranges))
    return is_asked_for or (meet and may_be_an_end and not says_only(header, headers.PARTS))


def has_weights(grid: Grid, column: int) -> bool:
    """Whether a column's header says so, or it has percentages that come to 100."""
    cells = grid.column(column)
    are_shares = (
        all(cell.text.endswith("%") for cell in cells) and sum(_weights(cells)) == 100 * _ONE
    )
    return are_shares or says_only(grid.header[column].text, headers.WEIGHTS)


def weighed(grid: Grid, column: int) -> Grid | None:
    """The grid on a die that gives each row its share, or None if its weights make no die."""
    cells = grid.column(column)
    weights = _weights(cells)
    face = gcd(_ONE, *weights)
    tops = [0, *accumulate(weight // face for weight in weights)]
    if not 0 < tops[-1] <= limits.TOTALS:
        return None
    ends = zip(cells, pairwise(tops), strict=True)
    grid = grid.with_column(column, [cell.with_text(f"{a + 1}-{b}") for cell, (a, b) in ends])
    rows = [row for row, weight in zip(grid.rows, weights, strict=True) if weight]
    return replace(grid, rows=rows, die=one_die(tops[-1]))


def _weights(cells: list[Cell]) -> list[int]:
    """The weight that each cell gives, or none at all unless each gives one."""
    found = list(filter(None, (_WEIGHT.fullmatch(cell.text) for cell in cells)))
    if len(found) < len(cells):
        return []
    return [int(each[1] + (each[2] or "").ljust(3, "0")) for each in found]


def counted_off(grid: Grid, given_die: str | None) -> Grid:
    """The grid with a number before each row. Eleven rows under `2d6` start at 2."""
    named = " ".join([given_die or "", grid.corner.text, *grid.captions])
    dice = stated_dice(f"{named} {grid.preface}")
    die = next((each for each in dice if len(each.naturals) == len(grid.rows)), None)
    totals = die.naturals if die else range(1, len(grid.rows) + 1)
    rows = [[row[0].with_text(str(n)), *row] for n, row in zip(totals, grid.rows, strict=True)]
    # A die that is named and does not fit is reported when the die is settled.
    if not (die or stated_dice(named)):
        die = one_die(len(rows))
    return replace(grid, rows=rows, header=[grid.corner, *grid.header], roll=0, die=die)


def seem_to_have_rolls(grid: Grid) -> bool:
    """Whether most rows start or end with rising numbers that are more than a count."""
    if says_only(grid.header[0].text, headers.LABELLED):
        return False
    for pattern in (_ROLL_AT_THE_START, _ROLL_AT_THE_END):
        lows = [int(found[1]) for cell in grid.column(0) if (found := pattern.search(cell.text))]
        rising = sum(above < below for above, below in pairwise(lows))
        if rising * 4 >= (len(grid.rows) - 1) * 3 and lows != list(range(1, len(lows) + 1)):
            return True
    return False
