"""Settling a table's die, and what its ranges mean on it."""

from collections.abc import Sequence
from itertools import pairwise

from fumbles.dice import D66, Dice
from fumbles.dice.notation import parse_die
from fumbles.dice.ranges import (
    OPEN,
    Range,
    Span,
    counted_from_zero,
    place_zeros,
    range_text,
)
from fumbles.formats.draft import Options
from fumbles.formats.grid.headers import stated_dice
from fumbles.formats.grid.layout import Strand
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Text

_UPPER_BOUNDS = "'fumble import --upper-bounds' reads each number as the top of its range"


def settle(
    strand: Strand, headings: Sequence[str], options: Options, checker: Checker, advice: Checker
) -> tuple[Dice, list[Text]]:
    """The die, and each row's range in plain form. `advice` takes hints for a failed load."""
    keys = strand.keys
    texts = [key.text for key in keys]
    written = [checker.range(key) for key in keys]
    if not keys:
        checker.problem(strand.roll_header, "this column has no rolls; fill it in, or remove it")
    checker.stop_if_faulty()

    given = [parse_die(options.die)] if options.die else stated_dice(strand.roll_header.text)
    titled = [die for heading in headings for die in stated_dice(heading)]
    stated = next(iter(given or titled), None)
    ranges = place_zeros(texts, written, stated)
    if options.upper_bounds:
        ranges = _from_upper_bounds(ranges, stated)
    elif skips := _skips(ranges, stated):
        if skips * 2 > len(ranges):
            message = "the rows seem to give only the upper bound of each range"
            raise checker.refusal(keys[0], f"{message}; {_UPPER_BOUNDS}")
        advice.remark(keys[0], f"if the rows give only upper bounds, {_UPPER_BOUNDS}")

    proven = _proven(texts, ranges)
    if given:
        die = proven if given[0] == D66 and proven == Dice(((1, 66),)) else given[0]
        die = counted_from_zero(texts, ranges, die)
        if min(map(min, ranges)).low == 0 and max(map(max, ranges)).high == die.highest - 1:
            advice.remark(keys[0], f"if the die's faces are read from 0, add --die {die}-1")
        elif proven and proven != die and not options.die:
            hint = f"the header says {die}, but the rows fit {proven}; if that is right"
            checker.remark(keys[0], f"{hint}, add --die {proven}")
    else:
        fitting = [counted_from_zero(texts, ranges, die) for die in titled]
        die = _unstated(fitting, proven, ranges, keys[0], checker)
    return die, [key.reworded(range_text(spans)) for key, spans in zip(keys, ranges, strict=True)]


def _unstated(
    titled: list[Dice], proven: Dice | None, ranges: list[Range], place: Text, checker: Checker
) -> Dice:
    """The die of a table whose header does not give one."""
    if proven and titled and proven not in titled:
        clash = f"the heading says {titled[0]}, but the rows fit {proven}"
        raise checker.refusal(place, f"{clash}; say which is right, like --die {proven}")
    if die := proven or next(iter(titled), None):
        return die
    low, high = min(map(min, ranges)).low, max(span.high for spans in ranges for span in spans)
    is_closed = low > -OPEN and high < OPEN
    extent = f"that span {Span(low, high)}" if is_closed else "with an open end"
    fits = is_closed and 1 < low <= 10 and not high % low
    example = f"{low}d{high // low}" if fits else "d20" if low <= 1 else "2d6"
    found = f"no die is stated, and rows {extent} prove none"
    raise checker.refusal(place, f"{found}; name it, like --die {example}")


def _proven(texts: list[str], ranges: list[Range]) -> Dice | None:
    ends = {end for spans in ranges for span in spans for end in span}
    low, high = min(ends), max(ends)
    if (low, high) == (11, 66) and ends <= set(D66.naturals):
        return D66
    if low == 1 and high < OPEN:
        return Dice(((1, high),))
    from_zero = counted_from_zero(texts, ranges, Dice(((1, high + 1),)))
    return from_zero if from_zero.from_zero else None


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
