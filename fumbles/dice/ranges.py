"""The ranges that head a table's rows: `7`, `2-5`, `96-00`, `16+`, `0 or less`, `1, 3, 5`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.errors import NotationError
from fumbles.text import quoted

OPEN = 10**15
TO = "to|through|thru|bis|à|a|al|até|till|til|tot|t/m|do|až|до"
AND = "or|and|oder|und|ou|et|o|y|e|eller|of|lub|или|и"
ABOVE = (
    "more|higher|above|over|greater|up(?! to)"
    "|mehr|höher|plus|más|mais|più|mer|meer|więcej|более|больше|выше"
)
BELOW = (
    "less|lower|below|under|fewer|weniger|moins|menos|meno|mindre|minder|mniej|менее|меньше|ниже"
)

_NUMBER = r"([+-]?[0-9]{1,9})"
_CLOSED = rf"{_NUMBER}(?: ?(?:-|{TO}|\.\.\.?|~) ?{_NUMBER})?"
_AND_UP = rf"{_NUMBER} ?(?:\+|(?:{AND}) (?:{ABOVE}))"
_AND_DOWN = rf"{_NUMBER} ?(?:-|(?:{AND}) (?:{BELOW}))"
_OVER = rf"(?:(>=)|>|(?:{ABOVE})(?: than)?) ?{_NUMBER}"
_UNDER = rf"(?:(<=|up to)|<|(?:{BELOW})(?: than)?) ?{_NUMBER}"
_THOUSANDS = r"(?<![0-9,])([1-9]|10),(?=[0-9]{3}(?![0-9,]))"
_DECORATION = r"^nat(?:ural)?\.? ?|%|(?<=[0-9])\.0+(?![0-9.])|(?<=[0-9])[.:)]$"
_MONTH = r"(?:jan|f[eé][bv]|m[aä]r|mrz|a[pvb]r|ma[yi]|ju[nil]|a[uog]|sep|o[ck]t|nov|d[eéi][cz])"
_DATE = (
    rf"[0-9]{{1,2}}\.?[-/ ]?{_MONTH}\w{{0,6}}\.?(?:[-/ ][0-9]{{2,4}})?"
    rf"|{_MONTH}\w{{0,6}}\.?[-/ ][0-9]{{1,4}}(?:,? [0-9]{{4}})?"
    r"|[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}(?:[ t][0-9:]+)?"
)
_PLAIN_SIGNS = str.maketrans({**dict.fromkeys("‐‑‒–—―−", "-"), "≤": "<=", "≥": ">="})


class Span(NamedTuple):
    """The totals from `low` to `high`, both included. An open end is `OPEN` or `-OPEN`."""

    low: int
    high: int

    def __str__(self) -> str:
        if self.low == self.high:
            return str(self.low)
        if self.high == OPEN:
            return f"{self.low}+"
        if self.low == -OPEN:
            return f"{self.high} or less"
        return f"{self.low} to {self.high}" if self.low < 0 else f"{self.low}-{self.high}"


Range = tuple[Span, ...]


def range_text(spans: Iterable[Span]) -> str:
    return ", ".join(map(str, spans))


def covers(spans: Iterable[Span], total: int) -> bool:
    return any(low <= total <= high for low, high in spans)


def parse_range(text: str) -> Range:
    if spans := _bare_range(text):
        return spans
    plain = re.sub(_DECORATION, "", re.sub(_THOUSANDS, r"\1", _plain(text)))
    parts = re.split(r" ?(?:, or|, and|[,;&]|or|and) ?(?=[+-]?[0-9])", plain.strip())
    found = [_span(part) for part in parts]
    if None in found:
        raise NotationError(_unreadable(text))
    spans = tuple(span for span in found if span)
    if len(spans) > 1 and parts[-1].startswith("00") and spans[-1] == (0, 0):
        top = 10 ** len(parts[-1])
        return (*spans[:-1], Span(top, top))
    return spans


def try_range(text: str) -> Range | None:
    try:
        return parse_range(text)
    except NotationError:
        return None


def looks_like_date(text: str) -> bool:
    return bool(re.fullmatch(_DATE, text.strip().lower()))


def _bare_range(text: str) -> Range | None:
    """`7` and `2-5`, which are nearly all rows, read without compiling the patterns above."""
    low, dash, high = text.partition("-")
    high = high if dash else low
    if text.isascii() and len(text) < 10 and low.isdigit() and high.isdigit():
        return (_between(low, high),)
    return None


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS).lower().split())


def _span(text: str) -> Span | None:
    if match := re.fullmatch(_AND_UP, text):
        return Span(100 if match[1] == "00" else int(match[1]), OPEN)
    # Two hyphens are a typed dash in `1--3`, but a dash and a sign in `-3--1`.
    if match := re.fullmatch(_CLOSED, text if text.startswith("-") else text.replace("--", "-")):
        return _between(match[1], match[2] or match[1])
    if match := re.fullmatch(_AND_DOWN, text):
        return Span(-OPEN, int(match[1]))
    if match := re.fullmatch(_OVER, text):
        return Span(int(match[2]) + (not match[1]), OPEN)
    if match := re.fullmatch(_UNDER, text):
        return Span(-OPEN, int(match[2]) - (not match[1]))
    return None


def _between(first: str, last: str) -> Span:
    low, high = int(first), int(last)
    if low > 0 and not last.strip("0"):
        high = 10 ** max(len(last), len(str(low)))
    if low > high:
        raise NotationError(
            f"the range {low} to {high} is reversed; check both numbers, and put the lower first"
        )
    return Span(low, high)


def _unreadable(text: str) -> str:
    if looks_like_date(text):
        return (
            f"{quoted(text)} is a date, which a spreadsheet makes of a range such as 1-3; "
            "format the column as text and type the range again"
        )
    if not text.strip():
        return "this row has no roll; give it a number or a range"
    return f"{quoted(text)} is not a range; write it like 7, 2-5, 16+ or 0 or less"


def place_zeros(texts: Sequence[str], ranges: Sequence[Range], die: Dice | None) -> list[Range]:
    """`ranges`, with a row of `00` moved to the die's top unless the chart starts there."""
    placed = list(ranges)
    if ((0, 0),) not in placed or (die and die.lowest <= 0):
        return placed
    index = placed.index((Span(0, 0),))
    zeros = texts[index].count("0")
    others = [span for spans in placed for span in spans if span != (0, 0)]
    highest = max((span.high for span in others), default=0)
    top = die.highest if die else 10 ** (len(str(highest)) if others else zeros)
    starts_chart = any(spans[0].low == 1 for spans in placed[index + 1 : index + 2] if spans)
    top_is_free = not any(span.low <= top <= span.high for span in others)
    # A spreadsheet trims `00` to `0`, so a lone 0 counts too where only the top is missing.
    means_top = zeros > 1 or (highest == top - 1 and top in (10, 100, 1000))
    if means_top and top_is_free and not starts_chart:
        placed[index] = (Span(top, top),)
    return placed


def counted_from_zero(ranges: Sequence[Range], die: Dice) -> Dice:
    """`z100` for a d100 whose chart runs from 00 to 99, and the like; otherwise `die`."""
    if die not in [Dice(((1, 10**digits),)) for digits in (1, 2, 3, 4)]:
        return die
    spans = [span for spans in ranges for span in spans]
    is_from_zero = spans and (min(spans).low, max(spans).high) == (0, die.highest - 1)
    return Dice(die.groups, from_zero=True) if is_from_zero else die


def gaps(spans: Iterable[Span], low: int, high: int) -> list[Span]:
    """The stretches from `low` to `high` that no span covers."""
    found = []
    for span in sorted(spans):
        if low < span.low and low <= high:
            found.append(Span(low, min(span.low - 1, high)))
        low = max(low, span.high + 1)
    return [*found, Span(low, high)] if low <= high else found
