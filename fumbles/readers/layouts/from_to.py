"""Each range in two columns, with its lowest number and its highest.

From  To  Effect
1     3   You slip.
4     6   Your blade bends.
"""

from itertools import pairwise

from fumbles.dice.ranges import Span
from fumbles.readers.cells import Kind, Row, at
from fumbles.readers.columns import read_situations
from fumbles.readers.sheet import Proposal, Sheet
from fumbles.text import fold

_HEADER_PAIRS = (("from", "to"), ("min", "max"), ("low", "high"), ("start", "end"))


def propose(sheet: Sheet) -> Proposal | None:
    """Read the column of rolls and one of its neighbours as the two ends of each range."""
    lows = _column_of_lows(sheet)
    if lows is None:
        return None
    texts = sheet.others(lows, lows + 1)
    if not texts:
        return None
    rows = [_with_one_range(row, lows) for row in sheet.rows]
    situations = read_situations(sheet, lows, texts, rows)
    return Proposal(situations, numbers_used=len(rows) * 2, is_guess=len(situations) > 1)


def _column_of_lows(sheet: Sheet) -> int | None:
    if sheet.roll is None:
        return None
    for index in (sheet.roll, sheet.roll - 1):
        if index >= 0 and (_is_headed_as_a_pair(sheet, index) or _holds_ends(sheet, index)):
            return index
    return None


def _is_headed_as_a_pair(sheet: Sheet, lows: int) -> bool:
    left_words = fold(sheet.head(lows).text).split()
    right_words = fold(sheet.head(lows + 1).text).split()
    return any(left in left_words and right in right_words for left, right in _HEADER_PAIRS)


def _holds_ends(sheet: Sheet, lows: int) -> bool:
    """Whether two columns hold numbers that make ranges, most of which meet the next."""
    spans = []
    for left, right in zip(sheet.sample(lows), sheet.sample(lows + 1), strict=True):
        if left.kind is not Kind.NUMBER or right.kind not in (Kind.NUMBER, Kind.BLANK):
            return False
        low = left.low or 0
        spans.append(Span(low, right.low or low))
    if sheet.is_forced:
        return True
    if any(span.low > span.high for span in spans):
        return False
    meetings = sum(above.high + 1 == below.low for above, below in pairwise(spans))
    return meetings * 2 >= len(spans) and any(span.low < span.high for span in spans)


def _with_one_range(row: Row, lows: int) -> Row:
    key = at(row, lows)
    high = at(row, lows + 1)
    if high.text:
        key = key.with_text(f"{key.text} to {high.text}")
    return [*row[:lows], key, *row[lows + 1 :]]
