"""The ways in which people set out a table. A grid's headers and rolls decide which it has.

Each layout comes to one roll for each row, even where a file has two ends, a weight or no number.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from math import gcd
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.dice import Dice, one_die
from fumbles.errors import UsageError
from fumbles.loader.checker import Checker
from fumbles.marks import Option, Text
from fumbles.model.tables import Source
from fumbles.readers import headers
from fumbles.readers.cells import Cell, CellLink, Cells, Grid, each_follows, mostly
from fumbles.readers.columns import GridColumn, or_empty, read_columns
from fumbles.readers.headers import heads_rolls, says_only, stated_dice
from fumbles.text import fold, listed, quoted, suggestion

_NO_TEXT = "the rows have no text; put it in the next column"
_NO_WEIGHTS = "these seem to be weights, but not all are numbers; give each row one, like 3"

_ROWS_SAMPLED = 100
_MOST_CATEGORIES_TRIED = 8

_BOTH_ENDS = re.compile(r"^(\d{1,9}), ?(\d{1,9})$")
# A number with up to three decimals, which may be a percentage. It is counted in thousandths.
_WEIGHT = re.compile(r"([0-9]{1,6})(?:[.,]([0-9]{1,3}))? ?%?")
_ONE = 1000
# A roll that was taken for text: at the start, as in `Roll 3-5`, or at the end, as in `(3-5)`.
_ROLL_AT_THE_START = re.compile(
    r"(?i)^\W{0,9}(?:(?:on an?|on|rolls?|rolled|result|nat|natural|fumble|range|no|d\d+)\W{1,3})?"
    r"(\d{1,9}+)(?!d\d)"
)
_ROLL_AT_THE_END = re.compile(r"[(\[](\d{1,9})(?: ?[-–] ?\d{1,9})?[)\]]$")


class Layout(NamedTuple):
    """One way to set out a table.

    `with_rolls` gives the grid one roll for each row, and `read` makes the table's columns of that.
    With no grid or no columns, the layout does not fit.
    """

    with_rolls: Callable[[Grid, Source], Grid | None]
    read: Callable[[Grid, int, Source], list[GridColumn]]

    def columns_in(self, grid: Grid, source: Source) -> list[GridColumn]:
        ready = self.with_rolls(grid, source)
        return self.read(ready, ready.roll, source) if ready and ready.roll is not None else []


def read_layout(grid: Grid, source: Source, checker: Checker) -> tuple[str, list[GridColumn]]:
    """The name of the layout that was asked for, or that fits the grid, and its columns in that."""
    if source.layout:
        name = _layout_named(source.layout)
        columns = LAYOUTS[name].columns_in(grid, source)
        fault: str = f"this table is not set out as {name}; try it without " + Option("layout")
    else:
        name, columns = _as_it_seems(grid, source, checker)
        fault = _NO_WEIGHTS if name == "weights" else _NO_TEXT
    if not columns:
        raise checker.refusal(grid.rows[0][0], fault)
    return name, columns


def _as_it_seems(grid: Grid, source: Source, checker: Checker) -> tuple[str, list[GridColumn]]:
    if grid.roll is None:
        if seem_to_have_rolls(grid):
            cause = "the rows have rising numbers, which cannot be read as rolls"
            advice = "write them like '1-3: You slip', or add " + Option("layout", "one-a-line")
            raise checker.refusal(grid.rows[0][0], Text(f"{cause}; ", advice))
        return "one-a-line", LAYOUTS["one-a-line"].columns_in(grid, source)
    ranged = _with_ranges(grid, source)
    assert ranged.roll is not None
    if name := _special_layout(ranged, ranged.roll, checker):
        return name, LAYOUTS[name].read(ranged, ranged.roll, source)
    _check_the_separator(ranged, ranged.roll, source, checker)
    columns = _by_the_headers(ranged, ranged.roll, source)
    if ranged is not grid:
        return "from-to", columns
    return "situations-across" if columns[1:] else "plain", columns


def _layout_named(text: str) -> str:
    matching = [name for name in LAYOUTS if name.startswith(fold(text))]
    if len(matching) != 1:
        unknown = f"{quoted(text)} is not a layout{suggestion(text, LAYOUTS)}"
        raise UsageError(f"{unknown}; use {listed(LAYOUTS)}")
    return matching[0]


def _special_layout(grid: Grid, roll: int, checker: Checker) -> str | None:
    """The layout of a grid that is more than one column of rolls with texts beside it."""
    if has_weights(grid, roll):
        return "weights"
    first, *others = _roll_columns(grid, roll)
    if others:
        has_text_between = others[-1] - first > len(others)
        return "two-up" if has_text_between else "situation-ranges"
    if _category(grid, roll) is not None:
        return "long-form"

    # Headers such as 1-4, 5-10 and 11-20 may be levels, unless the rows have the same die.
    if die := _die_across(grid, roll):
        if die in stated_dice(grid.header[roll].text) or grid.rows[-1][roll].high == die.highest:
            return "two-axes"
        doubt = "the headers are taken for columns to pick; if a second roll picks one, add "
        checker.remark(grid.corner, Text(doubt, Option("layout", "two-axes")))
    return None


def _check_the_separator(grid: Grid, roll: int, source: Source, checker: Checker) -> None:
    """With no header, cells that read on in small letters are text with a separator in it."""
    texts = grid.others(roll)
    if len(texts) > 1 and not (source.join or any(cell.text for cell in grid.header)):
        seconds = [cell for cell in grid.column(texts[1]) if cell.text]
        if all(cell.text[0].islower() for cell in seconds):
            cause = f"the rows have {len(texts)} columns of text, and no header names them"
            advice = Text(
                "add a header, quote text that holds the separator, or add ", Option("join", True)
            )
            raise checker.refusal(seconds[0], Text(f"{cause}; ", advice))


# The columns, once each row has its roll.


def _by_the_headers(grid: Grid, roll: int, source: Source) -> list[GridColumn]:
    """Rolls, and beside them a result or a column for each situation, as the headers say."""
    return read_columns(grid, roll, grid.others(roll), source)


def _plain(grid: Grid, roll: int, source: Source) -> list[GridColumn]:
    """All that stands beside a roll is one result."""
    return _by_the_headers(grid, roll, source._replace(join=True))


def _situations_across(grid: Grid, roll: int, source: Source) -> list[GridColumn]:
    """Where the headers do not tell several situations apart, each column is one."""
    return read_columns(grid, roll, grid.others(roll), source, or_each_apart=True)


def _weights(grid: Grid, roll: int, source: Source) -> list[GridColumn]:
    """Each result with a weight, which says how many faces of the die it gets."""
    on_a_die = weighed(grid, roll)
    return _by_the_headers(on_a_die, roll, source) if on_a_die else []


def _roll_columns(grid: Grid, roll: int) -> list[int]:
    """The column of rolls, and any other that holds a set of ranges of its own."""

    def holds_rolls(index: int) -> bool:
        cells = [cell for cell in grid.column(index)[:_ROWS_SAMPLED] if not cell.is_empty]
        keys = [cell for cell in cells if cell.is_roll]
        if len(keys) * 2 <= len(cells) or len({key.text for key in keys}) * 4 < len(keys) * 3:
            return False
        name, first_name = grid.header[index].text, grid.header[roll].text
        if (heads_rolls(name) and name != "%") or fold(name) == fold(first_name):
            return True
        is_a_part = says_only(headers.without_dice(name), headers.PARTS)
        return any(key.low == 1 for key in keys) and not (heads_rolls(first_name) or is_a_part)

    others = grid.others(roll)
    return sorted([roll, *filter(holds_rolls, others if len(others) > 1 else [])])


def _two_up(grid: Grid, roll: int, source: Source) -> list[GridColumn]:
    """Panels side by side. Under the same headers they are one long table, and else situations."""
    edges = pairwise([*_roll_columns(grid, roll), len(grid.header)])
    panels = [read_columns(grid, left, range(left + 1, right), source) for left, right in edges]
    if len(panels) < 2 or not all(panels):
        return []
    if len({tuple(column.words for column in panel) for panel in panels}) > 1:
        return list(chain.from_iterable(panels))
    return [
        pieces[0]._replace(
            rolls=[key for piece in pieces for key in piece.rolls],
            results=[result for piece in pieces for result in piece.results],
        )
        for pieces in zip(*panels, strict=True)
    ]


def _situation_ranges(grid: Grid, roll: int, source: Source) -> list[GridColumn]:
    """One column of results, and for each situation its own ranges, or a dash where it has none."""
    situations = _roll_columns(grid, roll)
    columns = []
    for each in situations:
        # A row with no roll at all is kept in each, so that it is reported.
        rows = [
            row
            for row in grid.rows
            if not row[each].is_empty or not any(row[other].text for other in situations)
        ]
        columns += _as_one(grid, rows, each, grid.others(*situations), source, grid.header[each])
    return columns if len(situations) > 1 else []


def _long_form(grid: Grid, roll: int, source: Source) -> list[GridColumn]:
    """Situations one under another, with a column that says which each row is for."""
    category = _category(grid, roll)
    if category is None:
        return []
    texts = grid.others(roll, category)
    columns = []
    for rows in grid.groups(category):
        columns += _as_one(grid, rows, roll, texts, source, rows[0][category])
    return columns


def _as_one(
    grid: Grid, rows: list[Cells], roll: int, texts: Sequence[int], source: Source, name: Cell
) -> list[GridColumn]:
    """One situation of that `name`, from those rows. There is none if it has no text."""
    columns = read_columns(replace(grid, rows=rows), roll, texts, source._replace(join=True))
    return [column._replace(name=name) for column in columns]


def _category(grid: Grid, roll: int) -> int | None:
    """The first column that sorts the rows into charts which each start the die afresh."""
    others = grid.others(roll)
    for index in others[:_MOST_CATEGORIES_TRIED] if len(others) > 1 else []:
        lows = [[row[roll].low for row in rows] for rows in grid.groups(index)]
        has_each_once = all(len(set(each)) == len(each) for each in lows)
        if 1 < len(lows) < len(grid.rows) and has_each_once and len(set(map(min, lows))) == 1:
            return index
    return None


def _two_axes(grid: Grid, roll: int, _source: Source) -> list[GridColumn]:
    """One roll picks the row, which is a subtable, and a second picks the column."""
    die = _die_across(grid, roll)
    if die is None:
        return []
    corner, texts = grid.header[roll], grid.others(roll)
    heads = [grid.header[index] for index in texts]
    links, subtables = [], []
    for row in grid.rows:
        name = row[roll].with_text(f"row {row[roll].text}")
        subtables.append(GridColumn(name, corner, heads, [or_empty(row[i]) for i in texts], die))
        link = name.with_text(f"[[{name.text}]]")
        link.links = (CellLink(name.text, link.text),)
        links.append(link)
    return [GridColumn(corner, corner, grid.column(roll), links, subtables=subtables)]


def _die_across(grid: Grid, roll: int) -> Dice | None:
    """The die whose totals the headers are, if they run on from 1."""
    heads = [grid.header[index] for index in grid.others(roll)]
    if len(heads) < 2 or heads[0].low != 1 or not all(each_follows(heads)):
        return None
    return one_die(min(max(head.high for head in heads), limits.TOTALS))


# One roll for each row.


def _as_it_is(grid: Grid, _source: Source) -> Grid:
    return grid


def _with_ranges(grid: Grid, _source: Source) -> Grid:
    """The grid with its two ends joined, if it surely has them apart."""
    joined = None if grid.roll is None else with_ends_joined(grid, grid.roll, is_asked_for=False)
    return joined or grid


def _with_headed_ranges(grid: Grid, source: Source) -> Grid:
    """Two columns of numbers are then two situations, unless their headers make them two ends."""
    return _with_ranges(grid, source) if any(_headed_ends(grid)) else grid


def _from_to(grid: Grid, _source: Source) -> Grid | None:
    return None if grid.roll is None else with_ends_joined(grid, grid.roll, is_asked_for=True)


def with_ends_joined(grid: Grid, roll: int, *, is_asked_for: bool) -> Grid | None:
    """The grid with each lowest number and its highest as one range, or None if none are apart."""
    keys = grid.column(roll)
    ranges = [key.with_text(_BOTH_ENDS.sub(r"\1 to \2", key.text)) for key in keys]
    # As lists of totals, `1, 3` and `4, 6` would leave gaps.
    are_pairs = any(_BOTH_ENDS.match(key.text) and key.high != key.low + 1 for key in keys)
    if are_pairs and all(0 < above.high < below.low for above, below in pairwise(ranges)):
        return grid.with_column(roll, ranges)

    pairs = dict(_headed_ends(grid))
    for low in (roll, roll - 1):
        if not pairs and 0 <= low < len(grid.header) - 1 and _hold_ends(grid, low, is_asked_for):
            pairs = {low: low + 1}
    lows = [low for low, high in pairs.items() if roll in (low, high)]
    if not lows:
        return None
    for low, high in pairs.items():
        ends = zip(grid.column(low), grid.column(high), strict=True)
        ranges = [a if b.is_empty else a.with_text(f"{a.text} to {b.text}") for a, b in ends]
        grid = grid.with_column(low, ranges)
        # The range under `Axe min` and `Axe max` is the axe's.
        name = " ".join(
            word for word in _header_words(grid.header[low]) if word not in headers.LOW_ENDS
        )
        grid.header[low] = grid.header[low].with_text(name or grid.header[low].text)
    return replace(grid, roll=lows[0]).without(set(pairs.values()))


def _header_words(header: Cell) -> list[str]:
    return fold(header.text).replace("_", " ").split()


def _headed_ends(grid: Grid) -> Iterator[tuple[int, int]]:
    """Neighbouring columns of numbers with headers such as From and To, in either order."""

    def is_end(index: int, ends: frozenset[str]) -> bool:
        is_headed = not ends.isdisjoint(_header_words(grid.header[index]))
        return is_headed and any(cell.is_roll for cell in grid.column(index))

    taken = None
    for left, right in pairwise(range(len(grid.header))):
        for low, high in ((left, right), (right, left)):
            if left != taken and is_end(low, headers.LOW_ENDS) and is_end(high, headers.HIGH_ENDS):
                taken = right
                yield low, high


def _hold_ends(grid: Grid, lows: int, is_asked_for: bool) -> bool:
    """Whether this column and the next hold numbers that make ranges, one after another."""
    ranges = [Cell(f"{row[lows].text}-{row[lows + 1].text or row[lows].text}") for row in grid.rows]
    if not all(each.spans for each in ranges):
        return False
    header = grid.header[lows + 1].text
    # Under a header, the same numbers twice are two situations.
    may_be_an_end = not header or any(each.is_range for each in ranges)
    meet = mostly(each_follows(ranges))
    return is_asked_for or (meet and may_be_an_end and not says_only(header, headers.PARTS))


def has_weights(grid: Grid, column: int) -> bool:
    """Whether a column's header says so, or it has percentages that come to 100."""
    cells = grid.column(column)
    are_shares = (
        all(cell.text.endswith("%") for cell in cells) and sum(_weights_in(cells)) == 100 * _ONE
    )
    return are_shares or says_only(grid.header[column].text, headers.WEIGHTS)


def weighed(grid: Grid, column: int) -> Grid | None:
    """The grid on a die that gives each row its share, or None if its weights make no die."""
    cells = grid.column(column)
    weights = _weights_in(cells)
    face = gcd(_ONE, *weights)
    tops = [0, *accumulate(weight // face for weight in weights)]
    if not 0 < tops[-1] <= limits.TOTALS:
        return None
    ends = zip(cells, pairwise(tops), strict=True)
    grid = grid.with_column(column, [cell.with_text(f"{a + 1}-{b}") for cell, (a, b) in ends])
    rows = [row for row, weight in zip(grid.rows, weights, strict=True) if weight]
    return replace(grid, rows=rows, die=one_die(tops[-1]))


def _weights_in(cells: list[Cell]) -> list[int]:
    """The weight that each cell gives, or none at all unless each gives one."""
    found = list(filter(None, (_WEIGHT.fullmatch(cell.text) for cell in cells)))
    if len(found) < len(cells):
        return []
    return [int(each[1] + (each[2] or "").ljust(3, "0")) for each in found]


def _counted_off(grid: Grid, source: Source) -> Grid:
    """The grid with a number before each row. Eleven rows under `2d6` start at 2."""
    named = " ".join([source.die or "", grid.corner.text, *grid.captions])
    dice = stated_dice(f"{named} {grid.preface}")
    die = next((each for each in dice if len(each.naturals) == len(grid.rows)), None)
    totals = die.naturals if die else range(1, len(grid.rows) + 1)
    rows = [[row[0].with_text(str(n)), *row] for n, row in zip(totals, grid.rows, strict=True)]
    # A die that is named and does not fit is reported when the die is settled.
    if not (die or stated_dice(named)):
        die = one_die(len(rows))
    return replace(grid, rows=rows, header=[grid.corner, *grid.header], roll=0, die=die)


def seem_to_have_rolls(grid: Grid) -> bool:
    """Whether most rows start or end with rising numbers that are more than a count."""
    if says_only(grid.header[0].text, headers.LABELLED):
        return False
    for pattern in (_ROLL_AT_THE_START, _ROLL_AT_THE_END):
        lows = [int(found[1]) for cell in grid.column(0) if (found := pattern.search(cell.text))]
        rising = sum(above < below for above, below in pairwise(lows))
        if rising * 4 >= (len(grid.rows) - 1) * 3 and lows != list(range(1, len(lows) + 1)):
            return True
    return False


LAYOUTS = {
    "plain": Layout(_with_ranges, _plain),
    "situations-across": Layout(_with_ranges, _situations_across),
    "from-to": Layout(_from_to, _by_the_headers),
    "two-up": Layout(_with_ranges, _two_up),
    "situation-ranges": Layout(_with_headed_ranges, _situation_ranges),
    "long-form": Layout(_with_ranges, _long_form),
    "two-axes": Layout(_with_ranges, _two_axes),
    "weights": Layout(_as_it_is, _weights),
    "one-a-line": Layout(_counted_off, _by_the_headers),
}
