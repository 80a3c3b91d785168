"""Lays the rows of a table that has `extends` over its base's, where they are only some of them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fumbles.dice.dice import Dice
from fumbles.dice.ranges import (
    Range,
    Span,
    counted_from_zero,
    gaps,
    place_zeros,
    range_text,
    try_range,
)
from fumbles.loader.charts import with_text_keys
from fumbles.loader.checker import Checker
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Items, Node, Pairs, Scalar, items_in, pairs_in, text_of, value_in


class _Row(NamedTuple):
    spans: Range
    key: Node
    cells: Node


def with_rows_laid_over(whole: Pairs, own: Pairs, base: Pairs) -> Pairs:
    """`whole`, in which the table's `own` rows have replaced all of the `base`'s, put right."""
    rows = own.get("rows")
    if not pairs_in(rows) or rows is None:
        return whole
    columns = items_in(whole.get("columns")) or [Pairs([])]
    sharing = [each for each in columns if not (value_in(each, "rows") or value_in(each, "result"))]
    # Any problem with a die is reported when the table itself is read.
    inputs = Inputs(Checker(file=""), whole.get("inputs"), roles=None)

    def die_of(column: Node) -> Dice | None:
        return inputs.by_default(inputs.die(value_in(column, "die") or whole.get("die")))

    if sharing:
        dice = list(map(die_of, sharing))
        return _with(whole, "rows", _laid_over(rows, base.get("rows"), dice))
    if own.get("columns") or not any(value_in(column, "rows") for column in columns):
        return whole
    return _with(_with(whole, "columns", _in_each_column(rows, columns, die_of)), "rows", None)


def _in_each_column(
    rows: Node, columns: Sequence[Node], die_of: Callable[[Node], Dice | None]
) -> Items:
    """The columns with `rows` laid over the rows that each has of its own."""
    rolled = [column for column in columns if value_in(column, "rows")]
    changed = []
    for column in columns:
        if isinstance(column, Pairs) and column in rolled:
            its_own = _cells_for(rows, rolled.index(column), width=len(rolled))
            merged = _laid_over(its_own, column.get("rows"), [die_of(column)])
            column = _with(column, "rows", merged)
        changed.append(column)
    return Items(changed, columns[0].line, columns[0].column)


def _cells_for(rows: Node, index: int, width: int) -> Pairs:
    """One column's part of `rows`, each of which has a cell for every column, or just one."""
    pairs = []
    for key, cells in pairs_in(rows):
        if width > 1 and len(items_in(cells)) == width:
            cells = items_in(cells)[index]
        pairs.append((key, cells))
    return Pairs(pairs, rows.line, rows.column)


def _laid_over(own: Node, base: Node | None, dice: Sequence[Dice | None]) -> Node:
    """The `own` rows, with the base's for all other totals if they leave some of `dice` out."""
    inherited = _rows_in(base, dice[0])
    ranges = [row.spans for row in inherited]
    dice = [die and counted_from_zero(ranges, die) for die in dice]
    rows = _rows_in(own, dice[0])
    taken = [span for row in rows for span in row.spans]
    # What cannot be read is left for the loader to report.
    is_readable = inherited and all(row.spans for row in (*rows, *inherited))
    if not is_readable or all(_is_covered(die, taken) for die in dice):
        return own
    for spans, key, cells in inherited:
        left = tuple(gap for span in spans for gap in gaps(taken, span.low, span.high))
        if left != spans and isinstance(key, Scalar):
            key = key.reworded(range_text(left))
        if left:
            rows.append(_Row(left, key, cells))
    rows.sort(key=lambda row: min(row.spans))
    return Pairs([(row.key, row.cells) for row in rows], own.line, own.column)


def _rows_in(node: Node | None, die: Dice | None) -> list[_Row]:
    pairs = pairs_in(node and with_text_keys(node))
    texts = [text_of(key) for key, _ in pairs]
    ranges = place_zeros(texts, [try_range(text) or () for text in texts], die)
    return [_Row(spans, *pair) for spans, pair in zip(ranges, pairs, strict=True)]


def _is_covered(die: Dice | None, spans: Sequence[Span]) -> bool:
    """Whether rows for `spans` make a whole chart. Without a die, they need only have no gap."""
    if die is None:
        return not gaps(spans, min(spans).low, max(span.high for span in spans))
    return not any(die.reaches(*gap) for gap in gaps(spans, die.lowest, die.highest))


def _with(mapping: Pairs, key: str, value: Node | None) -> Pairs:
    """`mapping`, with another value for a key that it has, or with None without that key."""
    pairs = []
    for name, earlier in mapping.pairs:
        if text_of(name) != key:
            pairs.append((name, earlier))
        elif value:
            pairs.append((name, value))
    changed = Pairs(pairs, mapping.line, mapping.column)
    changed.file = mapping.file
    return changed
