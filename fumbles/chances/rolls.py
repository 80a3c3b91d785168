"""The chance that dice land in a range, and so of each row of a chart."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise

from fumbles.dice import Dice
from fumbles.dice.ranges import OPEN, Range, Span, covers, gaps
from fumbles.model import Chart, Result
from fumbles.resolve.resolver import always_skipped


class _Ways:
    """Running sums of the ways to roll each total, so that a range takes two look-ups."""

    def __init__(self, dice: Dice, modifier: int) -> None:
        ways = dice.ways(modifier)
        self.totals = sorted(ways)
        self._running = [0, *accumulate(ways[total] for total in self.totals)]
        self.all = self._running[-1]

    def within(self, span: Span) -> int:
        start, end = bisect_left(self.totals, span.low), bisect_right(self.totals, span.high)
        return self._running[end] - self._running[start]


_ways = lru_cache(maxsize=4)(_Ways)


def chance_of(dice: Dice, spans: Range) -> Fraction:
    ways = _ways(dice, 0)
    return 1 - Fraction(
        sum(map(ways.within, gaps(spans, ways.totals[0], ways.totals[-1]))), ways.all
    )


def row_ways(chart: Chart, die: Dice, modifier: int, skip: Range = ()) -> list[tuple[Result, int]]:
    """Each result that a roll can land on, and the ways to roll it. A result may come twice."""
    ways, cells = _ways(die, modifier), list(chart.in_order)
    for (lower, _), (upper, _) in pairwise(cells):
        if upper.low > lower.high + 1 and ways.within(Span(lower.high + 1, upper.low - 1)):
            # This raises the error that a roll would.
            chart.look_up(ways.totals[bisect_right(ways.totals, lower.high)])
    (first, on_first), (last, on_last) = cells[0], cells[-1]
    if first.low > -OPEN and not covers(skip, first.low):
        cells.append((Span(min(ways.totals[0], first.low - 1), first.low - 1), on_first))
    if last.high < OPEN and not covers(skip, last.high):
        cells.append((Span(last.high + 1, max(ways.totals[-1], last.high + 1)), on_last))
    counted = [
        (result, sum(map(ways.within, gaps(skip, *span))) if skip else ways.within(span))
        for span, result in cells
    ]
    if not any(count for _, count in counted):
        raise always_skipped(skip)
    return [(result, count) for result, count in counted if count]
