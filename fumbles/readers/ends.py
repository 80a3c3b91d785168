"""Makes one range of a row's lowest number and its highest, where a sheet gives them apart."""

import re
from collections.abc import Sequence
from itertools import pairwise

from fumbles.dice.ranges import Span
from fumbles.readers.cells import Cell, Kind, Row, at, text_at
from fumbles.readers.headers import heads_part
from fumbles.readers.sheet import Sheet
from fumbles.text import fold

_HEADER_PAIRS = (("from", "to"), ("min", "max"), ("low", "high"), ("start", "end"))
_WORD_FOR_A_LOW = re.compile(r"(?i)[ _]?(?<![^ _])(?:from|min|low|start)(?![^ _])[ _]?")
_TWO_NUMBERS = re.compile(r"(?P<low>[0-9]{1,9}), ?(?P<high>[0-9]{1,9})")


def with_ends_joined(sheet: Sheet, *, is_asked_for: bool = False) -> Sheet | None:
    """The sheet with each pair of ends as one range, or None if it has no such pair.

    Where that `is_asked_for`, any two columns of numbers will do.
    """
    if sheet.roll is None:
        return None
    if _holds_both_ends(sheet.sample(sheet.roll)):
        rows = [_with_commas_as_ranges(row, sheet.roll) for row in sheet.rows]
        return sheet.reworked(sheet.header, rows, sheet.roll, dropped=[])

    beside_the_rolls = [index for index in (sheet.roll, sheet.roll - 1) if index >= 0]
    headed = [index for index in sheet.used if _is_headed_as_a_pair(sheet, index)]
    for roll in beside_the_rolls:
        if roll in headed or _hold_ends(sheet, roll, is_asked_for):
            lows = sorted({roll, *headed})
            rows = [_with_ranges(row, lows) for row in sheet.rows]
            header = _without_words_for_ends(sheet.header, lows)
            return sheet.reworked(header, rows, roll, dropped={index + 1 for index in lows})
    return None


def _is_headed_as_a_pair(sheet: Sheet, lows: int) -> bool:
    left_words = _words_in(sheet.head(lows))
    right_words = _words_in(sheet.head(lows + 1))
    return any(left in left_words and right in right_words for left, right in _HEADER_PAIRS)


def _without_words_for_ends(header: Row, lows: Sequence[int]) -> Row:
    """The range under `Axe min` and `Axe max` is the axe's."""
    shorter = list(header)
    for index in lows:
        rest = _WORD_FOR_A_LOW.sub("", text_at(header, index))
        if rest:
            shorter[index] = header[index].with_text(rest)
    return shorter


def _words_in(header: Cell) -> list[str]:
    return fold(header.text).replace("_", " ").split()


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
    # Under a header, the same numbers twice are two situations.
    has_a_range = any(span.low < span.high for span in spans)
    return _mostly_meet(spans) and not heads_part(header) and (has_a_range or not header)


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


def _mostly_meet(spans: Sequence[Span]) -> bool:
    if any(span.low > span.high for span in spans):
        return False
    meetings = sum(above.high + 1 == below.low for above, below in pairwise(spans))
    return meetings * 2 >= len(spans)


def _with_commas_as_ranges(row: Row, roll: int) -> Row:
    return [*row[:roll], _as_a_range(at(row, roll)), *row[roll + 1 :]]


def _as_a_range(cell: Cell) -> Cell:
    ends = _TWO_NUMBERS.fullmatch(cell.text)
    if not ends:
        return cell
    return cell.with_text(f"{ends['low']} to {ends['high']}")


def _with_ranges(row: Row, lows: Sequence[int]) -> Row:
    joined = list(row)
    for index in lows:
        high = at(row, index + 1)
        if not high.is_empty:
            joined[index] = row[index].with_text(f"{row[index].text} to {high.text}")
    return joined
