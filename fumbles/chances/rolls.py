"""Works out the odds of a single roll: that it is a fumble, and which row it lands on."""

from bisect import bisect_left, bisect_right
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from fumbles.dice.checks import Check
from fumbles.dice.dice import Dice
from fumbles.dice.ranges import OPEN, Range, Span, covers, gaps, range_text
from fumbles.errors import UsageError
from fumbles.marks import Option, Text
from fumbles.model.results import Result
from fumbles.model.tables import Chart, Column, Table
from fumbles.resolve.column_dice import always_skipped, confirming_roll, table_roll, triggering_roll
from fumbles.resolve.situation import Situation


class Landing(NamedTuple):
    """A result that a roll can land on, and the number of ways to land there."""

    result: Result
    ways: int


class _Distribution:
    """Keeps running sums of the ways to roll each total, so that a span takes two look-ups."""

    def __init__(self, dice: Dice, modifier: int) -> None:
        ways = dice.ways(modifier)
        self._totals = sorted(ways)
        self._running = [0, *accumulate(ways[total] for total in self._totals)]
        self.lowest = self._totals[0]
        self.highest = self._totals[-1]
        self.all_ways = self._running[-1]

    def ways_within(self, span: Span) -> int:
        """Count the ways to roll a total in `span`."""
        start = bisect_left(self._totals, span.low)
        end = bisect_right(self._totals, span.high)
        return self._running[end] - self._running[start]

    def ways_except(self, excepted: Range, span: Span) -> int:
        """Count the ways to roll a total that is in `span`, but not in `excepted`."""
        if not excepted:
            return self.ways_within(span)
        return sum(self.ways_within(gap) for gap in gaps(excepted, span.low, span.high))

    def total_above(self, number: int) -> int:
        """Return the lowest total that is higher than `number`."""
        return self._totals[bisect_right(self._totals, number)]


_distribution = lru_cache(maxsize=4)(_Distribution)


def chance_of(dice: Dice, spans: Range) -> Fraction:
    """Work out the chance that `dice` roll a total in `spans`."""
    distribution = _distribution(dice, 0)
    # The spans may overlap, so it is the misses that are counted.
    every_total = Span(distribution.lowest, distribution.highest)
    misses = distribution.ways_except(spans, every_total)
    return 1 - Fraction(misses, distribution.all_ways)


def chance_to_pass(check: Check) -> Fraction:
    """Work out the chance that `check` is passed, with its naturals."""
    chance = chance_of(check.dice, check.totals)
    for natural in filter(check.is_overruled_by, check.settled):
        share = chance_of(check.dice.bare, (Span(natural, natural),))
        chance += share if check.is_passed_by(natural) else -share
    return chance


def fumble_chance(table: Table, column: Column, situation: Situation) -> Fraction | None:
    """Work out the chance that one attack fumbles, or None where `column` is for no fumble."""
    if column.trigger is None:
        return None
    dice, totals, _ = triggering_roll(table, column.trigger, situation)
    chance = chance_of(dice, totals)
    changes = situation.changes
    if chance == 0 and (changes.trigger or changes.trigger_die):
        advice = Text("change ", Option("trigger"), " or ", Option("trigger-die"))
        raise UsageError(Text(f"{dice} never rolls {range_text(totals)}; ", advice))

    confirming = confirming_roll(table, column.trigger, situation)
    if confirming is None:
        return chance
    passing = chance_to_pass(confirming.check)
    if confirming.averts:
        return chance * (1 - passing)
    return chance * passing


def result_chances(table: Table, column: Column, situation: Situation) -> dict[str, Fraction]:
    """Work out the chance of each result, by its id, on the first roll in `column`."""
    ways_by_id: Counter[str] = Counter()
    for result, ways in landings(table, column, situation):
        ways_by_id[result.id] += ways
    all_ways = ways_by_id.total()
    # A fraction is slow to make, and in a long table most rows are equally likely.
    chances = {ways: Fraction(ways, all_ways) for ways in set(ways_by_id.values())}
    return {result_id: chances[ways] for result_id, ways in ways_by_id.items()}


def landings(
    table: Table,
    column: Column,
    situation: Situation,
    *,
    subtable: str | None = None,
    skip: Range = (),
) -> list[Landing]:
    """List where a roll in `column`, or on a `subtable`, can land. A result may come twice.

    The totals in `skip` are rolled anew, so they are not counted.
    """
    source = table.subtables[subtable] if subtable else column.source
    if isinstance(source, Result):
        return [Landing(source, ways=1)]

    die, modifier = table_roll(table, column, source, situation)
    distribution = _distribution(die, modifier)
    _check_for_gaps(source, distribution)
    cells = [*source.in_order, *_past_the_ends(source, distribution, skip)]
    found = []
    for span, result in cells:
        if ways := distribution.ways_except(skip, span):
            found.append(Landing(result, ways))
    if not found:
        raise always_skipped(skip)
    return found


def _check_for_gaps(chart: Chart, distribution: _Distribution) -> None:
    """Raise the error that a roll would, if one can land between two rows."""
    for (lower, _), (upper, _) in pairwise(chart.in_order):
        if upper.low <= lower.high + 1:
            continue
        gap = Span(lower.high + 1, upper.low - 1)
        if distribution.ways_within(gap):
            chart.look_up(distribution.total_above(lower.high))


def _past_the_ends(
    chart: Chart, distribution: _Distribution, skip: Range
) -> list[tuple[Span, Result]]:
    """Pair the totals past each end of `chart` with the result there, unless it is skipped."""
    cells = []
    first, first_result = chart.in_order[0]
    if first.low > -OPEN and not covers(skip, first.low):
        below = Span(min(distribution.lowest, first.low - 1), first.low - 1)
        cells.append((below, first_result))
    last, last_result = chart.in_order[-1]
    if last.high < OPEN and not covers(skip, last.high):
        above = Span(last.high + 1, max(distribution.highest, last.high + 1))
        cells.append((above, last_result))
    return cells
