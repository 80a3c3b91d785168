"""Settles a table's die, and what its ranges mean on it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from fumbles import limits
from fumbles.dice import D66, Dice
from fumbles.dice.notation import parse_die
from fumbles.dice.ranges import OPEN, Range, Span, counted_from_zero, gaps, place_zeros
from fumbles.errors import option
from fumbles.loader.checker import Checker
from fumbles.readers.blocks import Block
from fumbles.readers.cells import Cell, filled
from fumbles.readers.draft import Options
from fumbles.readers.headers import COMMON_SIDES, stated_dice
from fumbles.readers.layouts.sheet import Proposal, Situation
from fumbles.text import quoted

_OWNED_SIDES = {*range(1, 9), *COMMON_SIDES, 14, 16, 24, 30, 1000, 10_000, 100_000}


class Settled(NamedTuple):
    """`gaps` are the few totals that have no row. Where most have none, the loader says so."""

    die: Dice
    ranges: list[Range]
    gaps: list[Span]


def exactness(proposal: Proposal, block: Block, options: Options) -> float:
    """The share of its die's totals that a reading gives exactly one row, from 0 to 1."""
    shares = []
    for situation in proposal.situations[:10]:
        keys = [key for key, _ in situation.entries]
        stated = next(iter(_given(situation, options) or _titled(block)), None)
        ranges = place_zeros([key.text for key in keys], [key.spans for key in keys], stated)
        ranges = (
            _from_upper_bounds(ranges, stated) if options.upper_bounds and all(ranges) else ranges
        )
        spans = [span for each in ranges for span in each]
        die = stated or (_proven(ranges) if spans else None)
        shares.append(_covered_once(spans, die) * sum(map(bool, ranges)) / max(len(ranges), 1))
    return round(sum(shares) / len(shares), 2)


def settle(
    situation: Situation, block: Block, options: Options, checker: Checker, hints: Checker
) -> Settled:
    """`hints` takes what is worth saying only if the table then fails to load."""
    keys = [key for key, _ in situation.entries]
    written = [key.spans or checker.range(key) for key in keys]
    if not keys:
        checker.problem(situation.roll_header, "this column has no rolls; fill it in, or remove it")
    checker.stop_if_faulty()
    given, titled = _given(situation, options), _titled(block)
    stated = next(iter(given or titled), None)
    ranges = place_zeros([key.text for key in keys], written, stated)
    advice = f"{option('upper-bounds', True)} reads each number as the top of its range"
    if options.upper_bounds:
        ranges = _from_upper_bounds(ranges, stated)
    elif (skips := _skips(ranges, stated)) * 2 > len(ranges):
        raise checker.refusal(keys[0], f"the rows seem to give only upper bounds; {advice}")
    elif skips:
        hints.remark(keys[0], f"if the rows give only upper bounds, {advice}")
    proven = _proven(ranges)
    if given:
        die = proven if given[0] == D66 and proven == Dice(((1, 66),)) else given[0]
        die = counted_from_zero(ranges, die)
        if proven and proven != die and not (options.die or situation.die):
            clash = f"the header says {die}, but the rows fit {proven}; if that is right"
            checker.remark(keys[0], f"{clash}, add {option('die', str(proven))}")
    else:
        die = _unstated(block, proven, ranges, keys[0], checker)
    return Settled(die, ranges, _few_gaps(ranges, die))


def _given(situation: Situation, options: Options) -> list[Dice]:
    if options.die:
        return [parse_die(options.die)]
    return [situation.die] if situation.die else stated_dice(situation.roll_header.text)


def _titled(block: Block) -> list[Dice]:
    return [die for name in block.names for die in stated_dice(name)]


def _unstated(
    block: Block, proven: Dice | None, ranges: list[Range], place: Cell, checker: Checker
) -> Dice:
    """The die of a table whose header does not give one."""
    titled = [counted_from_zero(ranges, die) for die in _titled(block)]
    if proven and titled and proven not in titled:
        clash = f"the heading says {titled[0]}, but the rows fit {proven}"
        raise checker.refusal(
            place, f"{clash}; say which is right, like {option('die', str(proven))}"
        )
    if proven and not titled and not proven.is_d66:
        _check_owned(proven, block, place, checker)
    low, high = min(map(min, ranges)).low, max(span.high for spans in ranges for span in spans)
    # A die in the prose above may be the attack's, so it counts only if it fits the rows.
    spans = [span for each in ranges for span in each]
    mentioned = [
        die
        for die in stated_dice(block.grid.preface)
        if low in (die.lowest, -OPEN) and high in (die.highest, OPEN)
        if all(die.reaches(*span) for span in spans[1:-1])
    ]
    if die := proven or next(iter(titled or mentioned[-1:]), None):
        return die
    is_closed = low > -OPEN and high < OPEN
    extent = f"that span {Span(low, high)}" if is_closed else "with an open end"
    fits = is_closed and 1 < low <= 10 and not high % low
    example = f"{low}d{high // low}" if fits else "d20" if low <= 1 else "2d6"
    found = f"no die is stated, and rows {extent} prove none"
    raise checker.refusal(place, f"{found}; name it, like {option('die', example)}")


def _check_owned(die: Dice, block: Block, place: Cell, checker: Checker) -> None:
    sides, below = die.groups[0][1], [cell for row in block.below[:1] for cell in filled(row)]
    if sides + 1 in COMMON_SIDES and below:
        taken = f"the die is taken for a {die}, and {quoted(below[0].text)} for a note"
        checker.remark(below[0], f"{taken}; if that is a row, give it a number like the others")
    elif sides not in _OWNED_SIDES and sides <= limits.TOTALS:
        nearest = f"d{max(each for each in COMMON_SIDES if each < sides)}"
        advice = f"name the right one, like {option('die', nearest)}"
        checker.remark(place, f"the rows fit a {die}, but there is no {die}; {advice}")


def _proven(ranges: list[Range]) -> Dice | None:
    ends = {end for spans in ranges for span in spans for end in span}
    low, high = min(ends), max(ends)
    if (low, high) == (11, 66) and ends <= set(D66.naturals):
        return D66
    if low == 1 and high < OPEN:
        return Dice(((1, high),))
    from_zero = counted_from_zero(ranges, Dice(((1, high + 1),)))
    return from_zero if from_zero.from_zero else None


def _covered_once(spans: Sequence[Span], die: Dice | None) -> float:
    ends = [end for span in spans for end in span if abs(end) < OPEN] or [0]
    low, high = (die.lowest, die.highest) if die else (min(ends), max(ends))
    missing = [gap for gap in gaps(spans, low, high) if not die or die.reaches(*gap)]
    overlaps = (min(a.high, b.high, high) - max(b.low, low) + 1 for a, b in pairwise(sorted(spans)))
    faults = sum(gap.high - gap.low + 1 for gap in missing) + sum(max(0, n) for n in overlaps)
    return max(0.0, 1 - faults / (high - low + 1))


def _few_gaps(ranges: list[Range], die: Dice) -> list[Span]:
    spans = [span for each in ranges for span in each]
    missing = [gap for gap in gaps(spans, die.lowest, die.highest) if die.reaches(*gap)]
    if not missing or any(a.high >= b.low for a, b in pairwise(sorted(spans))):
        return []
    return missing if _covered_once(spans, die) > 0.5 else []


def _skips(ranges: list[Range], stated: Dice | None) -> int:
    """In how many places rows of single, rising numbers leave totals out."""
    if not all(len(spans) == 1 and spans[0].low == spans[0].high for spans in ranges):
        return 0
    numbers = [spans[0].low for spans in ranges]
    if any(first >= second for first, second in pairwise(numbers)):
        return 0
    if stated in (None, D66) and set(numbers) <= set(D66.naturals) and numbers[-1] == 66:
        numbers, stated = [D66.naturals.index(number) + 1 for number in numbers], None
    between = sum(second - first > 1 for first, second in pairwise(numbers))
    return between and between + (numbers[0] > (stated.lowest if stated else 1))


def _from_upper_bounds(ranges: list[Range], stated: Dice | None) -> list[Range]:
    widened = {}
    low = stated.lowest if stated else 1
    for spans in sorted(ranges):
        (first, last), *others = spans
        widened[spans] = (Span(min(low, first), last),) if first == last and not others else spans
        low = spans[-1].high + 1
    return [widened[spans] for spans in ranges]
