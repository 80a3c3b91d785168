"""Makes one range of a row's lowest number and its highest, where a sheet gives them apart."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from fumbles.dice.ranges import Span
from fumbles.readers.cells import Cell, Kind, Row, at, text_at
from fumbles.readers.headers import End, end_headed, heads_part
from fumbles.readers.sheet import Sheet

_TWO_NUMBERS = re.compile(r"(?P<low>\d{1,9}), ?(?P<high>\d{1,9})")

_Pairs = Mapping[int, int]
"""For each column of lowest numbers, the column of their highest."""


def join_ends(sheet: Sheet, *, is_asked_for: bool) -> Sheet | None:
    """The sheet with each pair of ends as one range, or None if it has no such pair.

    Where that `is_asked_for`, any two columns of numbers will do.
    """
    if sheet.roll is None:
        return None
    if _holds_both_ends(sheet.sample(sheet.roll)):
        rows = [_with_commas_as_a_range(row, sheet.roll) for row in sheet.rows]
        return sheet.reworked(sheet.header, rows, sheet.roll, dropped=[])

    pairs = _headed_pairs(sheet) or _pair_of_numbers(sheet, sheet.roll, is_asked_for)
    lows_of_the_rolls = [low for low, high in pairs.items() if sheet.roll in (low, high)]
    if not lows_of_the_rolls:
        return None
    header = _without_words_for_ends(sheet.header, pairs)
    rows = [_with_ranges(row, pairs) for row in sheet.rows]
    return sheet.reworked(header, rows, lows_of_the_rolls[0], dropped=set(pairs.values()))


def _headed_pairs(sheet: Sheet) -> _Pairs:
    """Neighbouring columns of numbers with headers such as From and To, in either order."""
    pairs: dict[int, int] = {}
    waiting: dict[End, int] = {}
    for index in sheet.used:
        end, _ = end_headed(sheet.head(index).text)
        if end is None or not any(cell.is_roll for cell in sheet.sample(index)):
            waiting.clear()
            continue
        waiting[end] = index
        if len(waiting) == len(End):
            pairs[waiting.pop(End.LOW)] = waiting.pop(End.HIGH)
    return pairs


def _without_words_for_ends(header: Row, pairs: _Pairs) -> Row:
    """The range under `Axe min` and `Axe max` is the axe's."""
    shorter = list(header)
    for low in pairs:
        end, other_words = end_headed(text_at(header, low))
        if end and other_words:
            shorter[low] = header[low].with_text(other_words)
    return shorter


def _pair_of_numbers(sheet: Sheet, roll: int, is_asked_for: bool) -> _Pairs:
    for low in (roll, roll - 1):
        if low >= 0 and _hold_ends(sheet, low, is_asked_for):
            return {low: low + 1}
    return {}


def _hold_ends(sheet: Sheet, lows: int, is_asked_for: bool) -> bool:
    """Whether this column and the next hold numbers that make ranges."""
    spans = []
    for left, right in zip(sheet.sample(lows), sheet.sample(lows + 1), strict=True):
        if left.kind is not Kind.NUMBER or right.kind not in (Kind.NUMBER, Kind.BLANK):
            return False
        low = left.low or 0
        spans.append(Span(low, right.low or low))
    if is_asked_for:
        return True
    header = sheet.head(lows + 1).text
    if heads_part(header) or not _mostly_meet(spans):
        return False
    # Under a header, the same numbers twice are two situations.
    return not header or any(span.low < span.high for span in spans)


def _mostly_meet(spans: Sequence[Span]) -> bool:
    if any(span.low > span.high for span in spans):
        return False
    meetings = sum(above.high + 1 == below.low for above, below in pairwise(spans))
    return meetings * 2 >= len(spans)


def _with_ranges(row: Row, pairs: _Pairs) -> Row:
    joined = [at(row, index) for index in range(max(len(row), max(pairs) + 1))]
    for low, high in pairs.items():
        if not at(row, high).is_empty:
            joined[low] = joined[low].with_text(f"{joined[low].text} to {row[high].text}")
    return joined


def _holds_both_ends(cells: Sequence[Cell]) -> bool:
    """Whether cells such as `3, 6` are ranges. As lists, they would leave gaps."""
    pairs = [cell for cell in cells if _TWO_NUMBERS.fullmatch(cell.text)]
    if len(pairs) * 2 <= len(cells):
        return False
    ranges = [_as_a_range(cell).spans for cell in cells]
    if any(len(spans) != 1 for spans in ranges):
        return False
    spans = [span for [span] in ranges]
    are_neighbours = all(cell.high == (cell.low or 0) + 1 for cell in pairs)
    return not are_neighbours and all(above.high < below.low for above, below in pairwise(spans))


def _with_commas_as_a_range(row: Row, roll: int) -> Row:
    return [*row[:roll], _as_a_range(at(row, roll)), *row[roll + 1 :]]


def _as_a_range(cell: Cell) -> Cell:
    ends = _TWO_NUMBERS.fullmatch(cell.text)
    if not ends:
        return cell
    return cell.with_text(f"{ends['low']} to {ends['high']}")
