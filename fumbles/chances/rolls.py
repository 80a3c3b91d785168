"""Works out the odds of a single roll: that it is a fumble, and which row it lands on."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from fumbles.dice.checks import Check
from fumbles.dice.dice import Dice
from fumbles.dice.ranges import OPEN, Range, Span, covers, gaps, range_text
from fumbles.errors import UsageError
from fumbles.marks import Option, Text
from fumbles.model.results import Result
from fumbles.model.tables import Column, Table
from fumbles.resolve.situation import (
    Situation,
    always_skipped,
    confirming_roll,
    table_roll,
    triggering_roll,
)


@lru_cache(maxsize=4)
def _running_ways(dice: Dice, modifier: int) -> tuple[list[int], list[int]]:
    """Each total in order, and the ways to roll those before it. A span takes two look-ups."""
    totals, ways = zip(*sorted(dice.ways(modifier).items()), strict=True)
    return list(totals), [0, *accumulate(ways)]


def _ways_within(spans: Iterable[Span], dice: Dice, modifier: int = 0) -> int:
    totals, running = _running_ways(dice, modifier)
    return sum(
        running[bisect_right(totals, high)] - running[bisect_left(totals, low)]
        for low, high in spans
    )


def _chance_of(dice: Dice, spans: Range) -> Fraction:
    # The spans may overlap, so it is the misses that are counted.
    everything = Span(dice.lowest, dice.highest)
    return 1 - Fraction(
        _ways_within(gaps(spans, *everything), dice), _ways_within([everything], dice)
    )


def chance_to_pass(check: Check, is_halved: bool = False) -> Fraction:
    dice, totals, _ = check
    if is_halved:
        # Half of any total is at least 1.
        reached = (span for span in totals if span.high >= 1)
        totals = tuple(Span(2 * low if low > 1 else -OPEN, 2 * high + 1) for low, high in reached)
    chance = _chance_of(dice, totals)
    for natural, passes in check.settled.items():
        if passes != covers(totals, dice.total(natural)):
            share = _chance_of(dice.bare, (Span(natural, natural),))
            chance += share if passes else -share
    return chance


def fumble_chance(table: Table, column: Column, situation: Situation) -> Fraction | None:
    """The chance that one attack fumbles, or None where `column` is for no fumble."""
    if column.trigger is None:
        return None
    dice, totals, _ = triggering_roll(table, column.trigger, situation)
    chance = _chance_of(dice, totals)
    if chance == 0 and (situation.changes.trigger or situation.changes.trigger_die):
        advice = Text("change ", Option("trigger"), " or ", Option("trigger-die"))
        raise UsageError(Text(f"{dice} never rolls {range_text(totals)}; ", advice))
    if confirming := confirming_roll(table, column, situation):
        check, averts = confirming
        chance *= 1 - chance_to_pass(check) if averts else chance_to_pass(check)
    return chance


def landings(
    table: Table,
    column: Column,
    situation: Situation,
    subtable: str | None = None,
    skip: Range = (),
) -> list[tuple[Result, Fraction]]:
    """Where a roll in `column`, or on a `subtable`, can land, and how likely that is.

    A result may come twice. The totals in `skip` are rolled anew, so they are not counted.
    """
    chart = table.subtables[subtable] if subtable else column.source
    if isinstance(chart, Result):
        return [(chart, Fraction(1))]
    die, modifier = table_roll(table, column, chart, situation)
    totals, _ = _running_ways(die, modifier)
    cells = list(chart.in_order)
    (first, lowest), (last, highest) = cells[0], cells[-1]
    for gap in gaps((span for span, _ in cells), first.low, last.high):
        if _ways_within([gap], die, modifier):
            # This raises the error that a roll would.
            chart.look_up(totals[bisect_left(totals, gap.low)])
    # A total past an end takes the row there, unless that is skipped.
    if totals[0] < first.low and not covers(skip, first.low):
        cells.append((Span(totals[0], first.low - 1), lowest))
    if totals[-1] > last.high and not covers(skip, last.high):
        cells.append((Span(last.high + 1, totals[-1]), highest))
    found = [(result, _ways_within(gaps(skip, *span), die, modifier)) for span, result in cells]
    all_ways = sum(ways for _, ways in found)
    if not all_ways:
        raise always_skipped(skip)
    return [(result, Fraction(ways, all_ways)) for result, ways in found if ways]
