"""Reads the ranges that head a table's rows: `7`, `2-5`, `96-00`, `16+`, `0 or less`, `1, 3, 5`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from fumbles.dice.dice import Dice, one_die
from fumbles.errors import NotationError
from fumbles.text import quoted

OPEN = 10**15
"""The end of a span that has none, as in `16+`."""

# The words of a range in several languages, each as the alternatives of a pattern.
TO = "to|through|thru|bis|à|a|al|até|till|til|tot|t/m|do|až|до"
AND = "or|and|oder|und|ou|et|o|y|e|eller|of|lub|или|и"
ABOVE = (
    "more|higher|above|over|greater|up(?! to)"
    "|mehr|höher|plus|más|mais|più|mer|meer|więcej|более|больше|выше"
)
BELOW = (
    "less|lower|below|under|fewer|weniger|moins|menos|meno|mindre|minder|mniej|менее|меньше|ниже"
)

_NUMBER = r"[+-]?[0-9]{1,9}"
# `7`, `2-5` or `2 to 5`.
_CLOSED = rf"(?P<first>{_NUMBER})(?: ?(?:-|{TO}|\.\.\.?|~) ?(?P<last>{_NUMBER}))?"
# `16+` or `16 or more`.
_AND_UP = rf"(?P<number>{_NUMBER}) ?(?:\+|(?:{AND}) (?:{ABOVE}))"
# `6-` or `6 or less`.
_AND_DOWN = rf"(?P<number>{_NUMBER}) ?(?:-|(?:{AND}) (?:{BELOW}))"
# `>=20`, `>20` or `more than 20`.
_OVER = rf"(?:(?P<inclusive>>=)|>|(?:{ABOVE})(?: than)?) ?(?P<number>{_NUMBER})"
# `<=5`, `up to 5`, `<5` or `under 5`.
_UNDER = rf"(?:(?P<inclusive><=|up to)|<|(?:{BELOW})(?: than)?) ?(?P<number>{_NUMBER})"
# What stands between the spans of `1, 3 or 5`.
_SEPARATOR = r" ?(?:, or|, and|[,;&]|or|and) ?(?=[+-]?[0-9])"
# The `9,` of `9,999`, whose comma separates no spans.
_THOUSANDS = r"(?<![0-9,])(?P<thousands>[1-9]|10),(?=[0-9]{3}(?![0-9,]))"
# All but the number in `nat 20`, `20%`, `20.0` and `20)`.
_DECORATION = r"^nat(?:ural)?\.? ?|%|(?<=[0-9])\.0+(?![0-9.])|(?<=[0-9])[.:)]$"

# A month's name in several languages, whole or cut short.
_MONTH = (
    r"(?:jan|f[eé][bv]|m[aä]r|mrz|a[pvb]r|ma[yi]|ju[nil]|a[uog]|sep|o[ck]t|nov|d[eéi][cz])"
    r"\w{0,6}\.?"
)
# `3-jan` or `4-jun-24`.
_DAY_FIRST = rf"[0-9]{{1,2}}\.?[-/ ]?{_MONTH}(?:[-/ ][0-9]{{2,4}})?"
# `jan-03` or `jan 3, 2024`.
_MONTH_FIRST = rf"{_MONTH}[-/ ][0-9]{{1,4}}(?:,? [0-9]{{4}})?"
# `1/3/2024` or `2024-01-03`, perhaps with a time.
_ALL_DIGITS = r"[0-9]{1,4}(?P<mark>[-/.])[0-9]{1,2}(?P=mark)[0-9]{2,4}(?:[ t][0-9:]+)?"
_DATE = f"{_DAY_FIRST}|{_MONTH_FIRST}|{_ALL_DIGITS}"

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
        if self.low < 0:
            return f"{self.low} to {self.high}"
        return f"{self.low}-{self.high}"


Range = tuple[Span, ...]

_ZERO = Span(0, 0)


def range_text(spans: Iterable[Span]) -> str:
    """Write a range as a table shows it, such as `1, 3-5`."""
    return ", ".join(map(str, spans))


def covers(spans: Iterable[Span], total: int) -> bool:
    return any(low <= total <= high for low, high in spans)


def gaps(spans: Iterable[Span], low: int, high: int) -> list[Span]:
    """The stretches from `low` to `high` that no span covers."""
    found = []
    start = low
    for span in sorted(spans):
        if start < span.low and start <= high:
            found.append(Span(start, min(span.low - 1, high)))
        start = max(start, span.high + 1)
    if start <= high:
        found.append(Span(start, high))
    return found


def parse_range(text: str) -> Range:
    """Read a range, or raise a `NotationError` that says how to write one."""
    plain = " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS).lower().split())
    plain = re.sub(_DECORATION, "", re.sub(_THOUSANDS, r"\g<thousands>", plain))
    parts = re.split(_SEPARATOR, plain.strip())
    spans = list(filter(None, map(_span, parts)))
    if len(spans) == len(parts):
        # At the end of a list, as in `99, 00`, zeros are the top of the die.
        if len(spans) > 1 and parts[-1].startswith("00") and spans[-1] == _ZERO:
            top = 10 ** len(parts[-1])
            spans[-1] = Span(top, top)
        return tuple(spans)
    if looks_like_date(text):
        raise NotationError(
            f"{quoted(text)} is a date, which a spreadsheet makes of a range such as 1-3; "
            "format the column as text and type the range again"
        )
    if not text.strip():
        raise NotationError("this row has no roll; give it a number or a range")
    raise NotationError(f"{quoted(text)} is not a range; write it like 7, 2-5, 16+ or 0 or less")


def try_range(text: str) -> Range | None:
    try:
        return parse_range(text)
    except NotationError:
        return None


def looks_like_date(text: str) -> bool:
    """Whether `text` is a date, which is what a spreadsheet makes of a range such as `1-3`."""
    return bool(re.fullmatch(_DATE, text.strip().lower()))


def _span(text: str) -> Span | None:
    # Two hyphens are a typed dash in `1--3`, but a dash and a sign in `-3--1`.
    if match := re.fullmatch(_CLOSED, text if text.startswith("-") else text.replace("--", "-")):
        return _between(match["first"], match["last"] or match["first"])
    if match := re.fullmatch(_AND_UP, text):
        return Span(100 if match["number"] == "00" else int(match["number"]), OPEN)
    if match := re.fullmatch(_AND_DOWN, text):
        return Span(-OPEN, int(match["number"]))
    if match := re.fullmatch(_OVER, text):
        return Span(int(match["number"]) + (0 if match["inclusive"] else 1), OPEN)
    if match := re.fullmatch(_UNDER, text):
        return Span(-OPEN, int(match["number"]) - (0 if match["inclusive"] else 1))
    return None


def _between(first: str, last: str) -> Span:
    """Read the two ends of a span. In `96-00` and `9-0`, the zeros are the top of the die."""
    low = int(first)
    high = int(last)
    if low > 0 and not last.strip("0"):
        digits = max(len(last), len(str(low)))
        high = 10**digits
    if low > high:
        raise NotationError(
            f"the range {low} to {high} is reversed; check both numbers, and put the lower first"
        )
    return Span(low, high)


def place_zeros(texts: Sequence[str], ranges: Sequence[Range], die: Dice | None) -> list[Range]:
    """Move a chart's row of `00` to the top of its die, unless the chart starts there.

    `texts` are the `ranges` as they were written. Without a `die`, the rows suggest the top.
    """
    placed = list(ranges)
    if (_ZERO,) not in placed or (die and die.lowest <= 0):
        return placed
    index = placed.index((_ZERO,))
    if any(spans and spans[0].low == 1 for spans in placed[index + 1 : index + 2]):
        return placed
    zeros = texts[index].count("0")
    others = [span for spans in placed for span in spans if span != _ZERO]
    highest = max((span.high for span in others), default=0)
    top = die.highest if die else 10 ** (len(str(highest)) if others else zeros)
    # A spreadsheet trims `00` to `0`, so a lone 0 counts too where only the top is missing.
    is_meant = zeros > 1 or (highest == top - 1 and top in (10, 100, 1000))
    if is_meant and not covers(others, top):
        placed[index] = (Span(top, top),)
    return placed


def counted_from_zero(ranges: Sequence[Range], die: Dice) -> Dice:
    """Turn a d100 whose chart runs from 00 to 99 into a `z100`, and the like for other tens."""
    spans = list(chain.from_iterable(ranges))
    is_decimal = die in map(one_die, (10, 100, 1000, 10_000))
    if is_decimal and spans and min(spans).low == 0 and max(spans).high == die.highest - 1:
        return Dice(die.groups, from_zero=True)
    return die
