"""The ways in which people set out a table. A grid's headers and rolls decide which it has."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from fumbles import limits
from fumbles.dice.dice import Dice, one_die
from fumbles.errors import UsageError
from fumbles.loader.checker import Checker
from fumbles.marks import Option, Text
from fumbles.model.tables import Source
from fumbles.readers import headers, rolls
from fumbles.readers.cells import Cell, Grid, Link, Row, each_follows
from fumbles.readers.columns import Column, or_empty, read_columns
from fumbles.readers.headers import heads_rolls, says_only, stated_dice
from fumbles.text import fold, listed, quoted, suggestion

_ROWS_SAMPLED = 100
_MOST_CATEGORIES_TRIED = 8


def read_layout(grid: Grid, source: Source, checker: Checker) -> tuple[str, list[Column]]:
    """The name of the layout that fits the grid, or that was asked for, and its columns in that."""
    asked = _layout_named(source.layout) if source.layout else None
    with_ranges = None
    if grid.roll is not None and asked not in ("situation-ranges", "one-a-line", "weights"):
        with_ranges = rolls.with_ends_joined(grid, grid.roll, is_asked_for=asked == "from-to")
    grid = with_ranges or grid
    layout = asked or _layout_of(grid, source, checker)

    if layout == "one-a-line":
        grid = rolls.counted_off(grid, source.die)
    columns = []
    if grid.roll is not None and (with_ranges or layout != "from-to"):
        source = source._replace(layout=asked, join=source.join or asked == "plain")
        columns = LAYOUTS[layout](grid, grid.roll, source)
    if not columns:
        if asked:
            fault: str = Text(
                f"this table is not set out as {asked}; try it without ", Option("layout")
            )
        elif layout == "weights":
            fault = "these seem to be weights, but not all are numbers; give each row one, like 3"
        else:
            fault = "the rows have no text; put it in the next column"
        raise checker.refusal(grid.rows[0][0], fault)

    if layout == "plain" and (with_ranges or len(columns) > 1):
        layout = "from-to" if with_ranges else "situations-across"
    return layout, columns


def _layout_named(text: str) -> str:
    matching = [name for name in LAYOUTS if name.startswith(fold(text))]
    if len(matching) != 1:
        unknown = f"{quoted(text)} is not a layout{suggestion(text, LAYOUTS)}"
        raise UsageError(f"{unknown}; use {listed(LAYOUTS)}")
    return matching[0]


def _layout_of(grid: Grid, source: Source, checker: Checker) -> str:
    roll = grid.roll
    if roll is None:
        if rolls.seem_to_have_rolls(grid):
            cause = "the rows have rising numbers, which cannot be read as rolls"
            advice = Text(
                "write them like '1-3: You slip', or add ", Option("layout", "one-a-line")
            )
            raise checker.refusal(grid.rows[0][0], Text(f"{cause}; ", advice))
        return "one-a-line"
    if rolls.has_weights(grid, roll):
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

    # With no header, cells that read on in small letters are text with a separator in it.
    texts = grid.others(roll)
    if len(texts) > 1 and not (source.join or any(cell.text for cell in grid.header)):
        seconds = [cell for cell in grid.column(texts[1]) if cell.text]
        if all(cell.text[0].islower() for cell in seconds):
            cause = f"the rows have {len(texts)} columns of text, and no header names them"
            advice = Text(
                "add a header, quote text that holds the separator, or add ", Option("join", True)
            )
            raise checker.refusal(seconds[0], Text(f"{cause}; ", advice))
    return "plain"


def _plain(grid: Grid, roll: int, source: Source) -> list[Column]:
    """Rolls, and beside them a result or a column for each situation."""
    return read_columns(grid, roll, grid.others(roll), source)


def _weights(grid: Grid, roll: int, source: Source) -> list[Column]:
    """Each result with a weight, which says how many faces of the die it gets."""
    weighed = rolls.weighed(grid, roll)
    return _plain(weighed, roll, source) if weighed else []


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


def _two_up(grid: Grid, roll: int, source: Source) -> list[Column]:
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


def _situation_ranges(grid: Grid, roll: int, source: Source) -> list[Column]:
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


def _long_form(grid: Grid, roll: int, source: Source) -> list[Column]:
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
    grid: Grid, rows: list[Row], roll: int, texts: Sequence[int], source: Source, name: Cell
) -> list[Column]:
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


def _two_axes(grid: Grid, roll: int, _source: Source) -> list[Column]:
    """One roll picks the row, which is a subtable, and a second picks the column."""
    die = _die_across(grid, roll)
    if die is None:
        return []
    corner, texts = grid.header[roll], grid.others(roll)
    heads = [grid.header[index] for index in texts]
    links, subtables = [], []
    for row in grid.rows:
        name = row[roll].with_text(f"row {row[roll].text}")
        subtables.append(Column(name, corner, heads, [or_empty(row[i]) for i in texts], die))
        link = name.with_text(f"[[{name.text}]]")
        link.links = (Link(name.text, link.text),)
        links.append(link)
    return [Column(corner, corner, grid.column(roll), links, subtables=subtables)]


def _die_across(grid: Grid, roll: int) -> Dice | None:
    """The die whose totals the headers are, if they run on from 1."""
    heads = [grid.header[index] for index in grid.others(roll)]
    if len(heads) < 2 or heads[0].low != 1 or not all(each_follows(heads)):
        return None
    return one_die(min(max(head.high for head in heads), limits.TOTALS))


LAYOUTS: dict[str, Callable[[Grid, int, Source], list[Column]]] = {
    "plain": _plain,
    "situations-across": _plain,
    "from-to": _plain,
    "two-up": _two_up,
    "situation-ranges": _situation_ranges,
    "long-form": _long_form,
    "two-axes": _two_axes,
    "weights": _weights,
    "one-a-line": _plain,
}
"""How a grid is read in each layout, once it has rolls. With no columns, that does not fit."""
