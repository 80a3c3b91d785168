"""Settles a table's die, and what its ranges mean on it.

A die is *given* by the user, the layout or the header over the rolls. It is *titled* if a title or
a heading names it, and *proven* if the rows run from its lowest face to its highest.
"""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from fumbles import limits
from fumbles.dice import D66, Dice
from fumbles.dice.notation import parse_die, with_sides
from fumbles.dice.ranges import OPEN, Range, Span, counted_from_zero, gaps, place_zeros
from fumbles.errors import Problem
from fumbles.hints import Option
from fumbles.loader.checker import Checker
from fumbles.readers.blocks import Block
from fumbles.readers.cells import Cell, filled
from fumbles.readers.draft import Options
from fumbles.readers.found import FoundChart, FoundRow
from fumbles.readers.headers import COMMON_SIDES, stated_dice
from fumbles.readers.sheet import Proposal, SituationColumn
from fumbles.spans import Text
from fumbles.text import listed, quoted

_SIDES_THAT_EXIST = {*range(1, 9), *COMMON_SIDES, 14, 16, 24, 30, 1000, 10_000, 100_000}
_MOST_SITUATIONS_JUDGED = 10
_MOST_DICE_SUGGESTED = 10


def exactness(proposal: Proposal, block: Block, options: Options) -> float:
    """The share of its die's totals that a reading gives exactly one row, from 0 to 1."""
    situations = proposal.situations[:_MOST_SITUATIONS_JUDGED]
    shares = [_exactness_of(situation, block, options) for situation in situations]
    return round(sum(shares) / len(shares), 2)


def _exactness_of(situation: SituationColumn, block: Block, options: Options) -> float:
    keys = situation.keys
    stated = _stated(situation, block, options)
    ranges = place_zeros([key.text for key in keys], [key.spans for key in keys], stated)
    if options.upper_bounds and all(ranges):
        ranges = _from_upper_bounds(ranges, stated)
    readable = [spans for spans in ranges if spans]
    if not readable:
        return 0
    die = stated or _proven(readable)
    return _share_covered_once(_all_spans(readable), die) * len(readable) / len(ranges)


class _Rolls(NamedTuple):
    """A column of rolls, settled. `gaps` are the few totals that have no row."""

    die: Dice
    ranges: list[Range]
    gaps: list[Span]


class Settler:
    """Makes a chart of each situation in a block, by settling its die and its ranges.

    Faults and warnings go to `checker`. `hints` takes what is worth saying only if the table then
    fails to load.
    """

    def __init__(self, block: Block, checker: Checker, hints: Checker) -> None:
        self._block = block
        self._checker = checker
        self._hints = hints
        self._gaps = Checker(checker.file)
        # Situations that share their column of rolls are settled once.
        self._settled: dict[tuple[Cell, ...], _Rolls] = {}

    @property
    def gaps(self) -> tuple[Problem, ...]:
        """The totals that have no row, as the faults that a check reports."""
        return tuple(self._gaps.remarks)

    def chart(self, situation: SituationColumn, options: Options) -> FoundChart:
        """The situation with its die, a range for each row, and an empty row for each gap."""
        keys = situation.keys
        if keys not in self._settled:
            self._settled[keys] = self._settle(situation, options)
        rolls = self._settled[keys]
        rows = [
            FoundRow(entry.key, spans, results=(entry.result,))
            for entry, spans in zip(situation.entries, rolls.ranges, strict=True)
        ]
        rows += [FoundRow(keys[0], spans=(gap,), results=()) for gap in rolls.gaps]
        return FoundChart(situation.name, rolls.die, rows)

    def _settle(self, situation: SituationColumn, options: Options) -> _Rolls:
        keys = situation.keys
        ranges = self._ranges(situation, options)
        given = _given(situation, options)
        if given is None:
            die = self._inferred_die(ranges, situation.roll_header, place=keys[0])
        else:
            die = _as_the_rows_mean_it(given, ranges)
            is_from_the_header = not (options.die or situation.die)
            if is_from_the_header:
                self._check_against_the_rows(die, ranges, place=keys[0])
        rolls = _Rolls(die, ranges, gaps=_few_gaps(ranges, die))
        if rolls.gaps:
            self._report_gaps(rolls, keys)
        return rolls

    def _ranges(self, situation: SituationColumn, options: Options) -> list[Range]:
        keys = situation.keys
        written = [key.spans or self._checker.range(key) for key in keys]
        if not keys:
            fault = "this column has no rolls; fill it in, or remove it"
            self._checker.problem(situation.roll_header, fault)
        self._checker.stop_if_faulty()
        stated = _stated(situation, self._block, options)
        ranges = place_zeros([key.text for key in keys], written, stated)
        if options.upper_bounds:
            return _from_upper_bounds(ranges, stated)

        skips = _skips(ranges, stated)
        advice = Text(Option("upper-bounds", True), " reads each number as the top of its range")
        if skips * 2 > len(ranges):
            fault = Text("the rows seem to give only upper bounds; ", advice)
            raise self._checker.refusal(keys[0], fault)
        if skips:
            self._hints.remark(keys[0], Text("if the rows give only upper bounds, ", advice))
        return ranges

    def _check_against_the_rows(self, die: Dice, ranges: list[Range], place: Cell) -> None:
        proven = _proven(ranges)
        if proven and proven != die:
            clash = f"the header says {die}, but the rows fit {proven}"
            self._checker.remark(place, Text(f"{clash}; if that is right, add ", _option(proven)))

    def _inferred_die(self, ranges: list[Range], header: Cell, place: Cell) -> Dice:
        """The die of a table whose header does not give one."""
        proven = _proven(ranges)
        titled = [counted_from_zero(ranges, die) for die in _titled(self._block)]
        if proven and titled and proven not in titled:
            clash = f"the heading says {titled[0]}, but the rows fit {proven}"
            fault = Text(f"{clash}; say which is right, like ", _option(proven))
            raise self._checker.refusal(place, fault)
        if proven and not titled and not proven.is_d66:
            self._check_that_it_exists(proven, place)
        if proven:
            return proven
        if titled:
            return titled[0]

        # A die in the prose above may be the attack's, and `3D` may be no dice at all. So these
        # count only if they fit the rows.
        spans = _all_spans(ranges)
        around = " ".join([self._block.grid.preface, *self._block.captions, header.text])
        mentioned = [die for die in stated_dice(with_sides(around)) if _fits(die, spans)]
        if mentioned:
            return mentioned[-1]
        raise self._checker.refusal(place, _why_no_die(_extent(spans)))

    def _check_that_it_exists(self, die: Dice, place: Cell) -> None:
        sides = len(die.naturals)
        note = self._first_cell_below()
        if sides + 1 in COMMON_SIDES and note:
            taken = f"the die is taken for a {die}, and {quoted(note.text)} for a note"
            advice = "if that is a row, give it a number like the others"
            self._checker.remark(note, f"{taken}; {advice}")
        elif sides not in _SIDES_THAT_EXIST and sides <= limits.TOTALS:
            nearest = max(common for common in COMMON_SIDES if common < sides)
            cause = f"the rows fit a {die}, but there is no {die}"
            advice = Text("name the right one, like ", _option(f"d{nearest}"))
            self._checker.remark(place, Text(f"{cause}; ", advice))

    def _first_cell_below(self) -> Cell | None:
        if not self._block.below:
            return None
        return next(iter(filled(self._block.below[0])), None)

    def _report_gaps(self, rolls: _Rolls, keys: Sequence[Cell]) -> None:
        first_gap = rolls.gaps[0]
        rows = zip(keys, rolls.ranges, strict=True)
        after_it = (key for key, spans in rows if spans[0].low > first_gap.high)
        place = next(after_it, keys[-1])
        missing = f"the {rolls.die} has no row for {listed(map(str, rolls.gaps), 'and')}"
        self._checker.remark(place, f"{missing}, so that rolls again")
        self._gaps.remark(place, f"{missing}; add one, or widen a range")


def _stated(situation: SituationColumn, block: Block, options: Options) -> Dice | None:
    """The die that is given, or else the first that is titled."""
    return _given(situation, options) or next(iter(_titled(block)), None)


def _given(situation: SituationColumn, options: Options) -> Dice | None:
    if options.die:
        return parse_die(options.die)
    if situation.die:
        return situation.die
    return next(iter(stated_dice(situation.roll_header.text)), None)


def _titled(block: Block) -> list[Dice]:
    dice = []
    for caption in block.captions:
        dice += stated_dice(caption)
    return dice


def _proven(ranges: list[Range]) -> Dice | None:
    ends = set(chain.from_iterable(_all_spans(ranges)))
    low = min(ends)
    high = max(ends)
    if low == D66.lowest and high == D66.highest and ends <= set(D66.naturals):
        return D66
    if low == 1 and high < OPEN:
        return _one_die(high)
    die = counted_from_zero(ranges, _one_die(high + 1))
    if die.from_zero:
        return die
    return None


def _as_the_rows_mean_it(given: Dice, ranges: list[Range]) -> Dice:
    """A d66 whose rows start at 1 has 66 sides, and a d100 whose rows start at 00 ends at 99."""
    if given == D66 and _proven(ranges) == _one_die(66):
        return _one_die(66)
    return counted_from_zero(ranges, given)


def _fits(die: Dice, spans: list[Span]) -> bool:
    low, high = _extent(spans)
    has_its_ends = low in (die.lowest, -OPEN) and high in (die.highest, OPEN)
    return has_its_ends and all(die.reaches(span.low, span.high) for span in spans[1:-1])


def _why_no_die(extent: Span) -> str:
    low, high = extent
    is_closed = low > -OPEN and high < OPEN
    if is_closed:
        rows = f"rows that span {extent}"
    else:
        rows = "rows with an open end"
    if low <= 1:
        example = "d20"
    elif is_closed and low <= _MOST_DICE_SUGGESTED and high % low == 0:
        example = f"{low}d{high // low}"
    else:
        example = "2d6"
    return Text(f"no die is stated, and {rows} prove none; name it, like ", _option(example))


def _share_covered_once(spans: Sequence[Span], die: Dice | None) -> float:
    """The share of totals that have exactly one row. With no die, all between the ends count."""
    if die:
        low = die.lowest
        high = die.highest
        missing = _unlisted(spans, die)
    else:
        ends = [end for end in chain.from_iterable(spans) if abs(end) < OPEN]
        low = min(ends, default=0)
        high = max(ends, default=0)
        missing = gaps(spans, low, high)
    faults = sum(gap.high - gap.low + 1 for gap in missing)
    for first, second in pairwise(sorted(spans)):
        overlap = min(first.high, second.high, high) - max(second.low, low) + 1
        faults += max(0, overlap)
    return max(0.0, 1 - faults / (high - low + 1))


def _few_gaps(ranges: list[Range], die: Dice) -> list[Span]:
    """The totals with no row. Where rows overlap, or most have none, the loader says so instead."""
    spans = _all_spans(ranges)
    missing = _unlisted(spans, die)
    if not missing:
        return []
    overlap = any(first.high >= second.low for first, second in pairwise(sorted(spans)))
    if overlap or _share_covered_once(spans, die) <= 0.5:
        return []
    return missing


def _unlisted(spans: Sequence[Span], die: Dice) -> list[Span]:
    """The stretches that the die can roll, and that no span covers."""
    uncovered = gaps(spans, die.lowest, die.highest)
    return [gap for gap in uncovered if die.reaches(gap.low, gap.high)]


def _skips(ranges: list[Range], stated: Dice | None) -> int:
    """In how many places rows of single, rising numbers leave totals out."""
    if not all(map(_is_one_number, ranges)):
        return 0
    numbers = [spans[0].low for spans in ranges]
    if any(first >= second for first, second in pairwise(numbers)):
        return 0
    lowest = _lowest_of(stated)
    are_faces_of_a_d66 = set(numbers) <= set(D66.naturals) and numbers[-1] == D66.highest
    if are_faces_of_a_d66 and stated in (None, D66):
        numbers = [D66.naturals.index(number) for number in numbers]
        lowest = 0
    skips = sum(second - first > 1 for first, second in pairwise(numbers))
    if skips and numbers[0] > lowest:
        return skips + 1
    return skips


def _from_upper_bounds(ranges: list[Range], stated: Dice | None) -> list[Range]:
    """Widen each single number down to where the row below it ends."""
    widened: dict[Range, Range] = {}
    low = _lowest_of(stated)
    for spans in sorted(ranges):
        high = spans[-1].high
        if _is_one_number(spans):
            widened[spans] = (Span(min(low, high), high),)
        low = high + 1
    return [widened.get(spans, spans) for spans in ranges]


def _is_one_number(spans: Range) -> bool:
    return len(spans) == 1 and spans[0].low == spans[0].high


def _lowest_of(stated: Dice | None) -> int:
    if stated is None:
        return 1
    return stated.lowest


def _all_spans(ranges: list[Range]) -> list[Span]:
    return list(chain.from_iterable(ranges))


def _extent(spans: list[Span]) -> Span:
    return Span(min(span.low for span in spans), max(span.high for span in spans))


def _one_die(sides: int) -> Dice:
    return Dice(((1, sides),))


def _option(die: Dice | str) -> Option:
    return Option("die", str(die))
