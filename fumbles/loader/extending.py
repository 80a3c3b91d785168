"""Lays a table that has `extends` over the one that it starts from."""

from collections.abc import Callable, Collection, Sequence
from itertools import chain

from fumbles import limits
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
from fumbles.errors import UsageError
from fumbles.loader.charts import with_text_keys
from fumbles.loader.checker import NOT_A_TABLE, Checker
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import (
    Items,
    Node,
    Pair,
    Pairs,
    Scalar,
    items_in,
    pairs_in,
    text_of,
    value_in,
)
from fumbles.text import fold, one_line

FindBase = Callable[[str], tuple[str, Node]]
"""Gives the file and the nodes of the table with that name, or raises `UsageError`."""

_MERGED_BY_KEY = ("inputs", "results", "subtables")


def extended(root: Node, file: str, find_base: FindBase, heirs: Sequence[str] = ()) -> Node:
    """Add to `root` all that it inherits. Each inherited node knows its own file.

    `heirs` are the files of the tables that have led to this one.
    """
    extends = value_in(root, "extends")
    if extends is None or not isinstance(root, Pairs):
        return root
    checker = Checker(file)
    # A repeated key is reported here, while the table's own keys still stand apart.
    checker.entries(root, "a table")
    name = checker.text(extends)
    checker.stop_if_faulty()
    try:
        base_file, base = find_base(name)
    except UsageError as error:
        raise checker.refusal(extends, error.message) from None
    files = [*heirs, file]
    if base_file in files:
        loop = " -> ".join([*files, base_file])
        raise checker.refusal(extends, f"these tables extend each other, {loop}; break the loop")
    if len(files) > limits.EXTENDS:
        limit = f"the limit of {limits.EXTENDS} tables that extend each other"
        raise checker.refusal(extends, f"this is over {limit}; merge some of them")
    _place_in(base, base_file)
    base = extended(base, base_file, find_base, files)
    if not isinstance(base, Pairs):
        raise checker.refusal(base, NOT_A_TABLE)
    _give_way(base, to=root)
    whole = _overlaid(base, _with(root, "extends", None), merged_keys=_MERGED_BY_KEY)
    return _with_rows_laid_over(whole, own=root, base=base)


def _place_in(node: Node, file: str) -> None:
    """Mark `node`, and all that is beneath it, as coming from `file`."""
    if not node.file:
        node.file = file
        for child in chain(items_in(node), *pairs_in(node)):
            _place_in(child, file)


def _give_way(base: Pairs, to: Pairs) -> None:
    """An alias gives way to the extending table's own word, so that a base can gain new ones."""
    nodes = [value_in(column, "short") for column in items_in(to.get("columns"))]
    for name, declared in pairs_in(to.get("inputs")):
        nodes += [name, *items_in(value_in(declared, "choices"))]
        nodes += [alias for alias, _ in pairs_in(value_in(declared, "aliases"))]
    words = {fold(text_of(node)) for node in nodes}
    for _, declared in pairs_in(base.get("inputs")):
        aliases = pairs_in(value_in(declared, "aliases"))
        aliases[:] = [(key, value) for key, value in aliases if fold(text_of(key)) not in words]


def _overlaid(base: Node, own: Node, merged_keys: Collection[str] = ()) -> Node:
    """The base's pairs in their order, each replaced by any own of that key, and then the rest.

    The value of one of the `merged_keys` is laid over the base's, and does not replace it.
    """
    if not (isinstance(base, Pairs) and isinstance(own, Pairs)):
        return own
    unplaced: dict[str, list[Pair]] = {}
    for key, value in own.pairs:
        unplaced.setdefault(one_line(text_of(key)), []).append((key, value))
    pairs = []
    for base_key, inherited in base.pairs:
        name = one_line(text_of(base_key))
        is_merged = name in merged_keys and name in unplaced
        for key, value in unplaced.pop(name, [(base_key, inherited)]):
            pairs.append((key, _overlaid(inherited, value) if is_merged else value))
    return Pairs([*pairs, *chain(*unplaced.values())], own.line, own.column)


def _with(mapping: Node, key: str, value: Node | None) -> Pairs:
    """`mapping`, with another value for a key that it has, or with None without that key."""
    pairs = ((name, value if text_of(name) == key else old) for name, old in pairs_in(mapping))
    kept = [(name, each) for name, each in pairs if each]
    return Pairs(kept, mapping.line, mapping.column, mapping.file)


# Rows for only a part of the die replace just those rows.


def _with_rows_laid_over(whole: Node, own: Pairs, base: Pairs) -> Node:
    """`whole`, in which the table's `own` rows have replaced all of the `base`'s, put right."""
    rows = own.get("rows")
    if rows is None or not pairs_in(rows):
        return whole
    # Any problem with a die is reported when the table itself is read.
    inputs = Inputs(Checker(file=""), whole)

    def die_of(column: Node) -> Dice | None:
        return inputs.by_default(inputs.die(value_in(column, "die") or value_in(whole, "die")))

    columns = items_in(value_in(whole, "columns")) or [Pairs([])]
    rolled = [column for column in columns if value_in(column, "rows")]
    if sharing := [each for each in columns if each not in rolled and not value_in(each, "result")]:
        return _with(whole, "rows", _laid_over(rows, base.get("rows"), [*map(die_of, sharing)]))
    if own.get("columns") or not rolled:
        return whole
    changed: dict[Node, Node] = {}
    for place, column in enumerate(rolled):
        # A row has a cell for every column, or just one.
        cells = [
            (key, items_in(row)[place] if 1 < len(rolled) == len(items_in(row)) else row)
            for key, row in pairs_in(rows)
        ]
        its_own = Pairs(cells, rows.line, rows.column)
        merged = _laid_over(its_own, value_in(column, "rows"), [die_of(column)])
        changed[column] = _with(column, "rows", merged)
    every = Items([changed.get(each, each) for each in columns], columns[0].line, columns[0].column)
    return _with(_with(whole, "columns", every), "rows", None)


def _laid_over(own: Node, base: Node | None, dice: Sequence[Dice | None]) -> Node:
    """The `own` rows, with the base's for all other totals if they leave some of `dice` out."""
    inherited = _rows_in(base, dice[0])
    dice = [die and counted_from_zero([spans for spans, _ in inherited], die) for die in dice]
    rows = _rows_in(own, dice[0])
    taken = [span for spans, _ in rows for span in spans]
    # What cannot be read is left for the loader to report.
    is_readable = inherited and all(spans for spans, _ in rows + inherited)
    if not is_readable or all(_is_covered(die, taken) for die in dice):
        return own
    for spans, (key, cells) in inherited:
        left = tuple(gap for span in spans for gap in gaps(taken, *span))
        if left != spans and isinstance(key, Scalar):
            key = key.reworded(range_text(left))
        if left:
            rows.append((left, (key, cells)))
    rows.sort(key=lambda row: min(row[0]))
    return Pairs([pair for _, pair in rows], own.line, own.column)


def _rows_in(node: Node | None, die: Dice | None) -> list[tuple[Range, Pair]]:
    pairs = pairs_in(node and with_text_keys(node))
    texts = [text_of(key) for key, _ in pairs]
    ranges = place_zeros(texts, [try_range(text) or () for text in texts], die)
    return list(zip(ranges, pairs, strict=True))


def _is_covered(die: Dice | None, spans: Sequence[Span]) -> bool:
    """Whether rows for `spans` make a whole chart. Without a die, they need only have no gap."""
    if die is None:
        return not gaps(spans, min(spans).low, max(span.high for span in spans))
    return not any(die.reaches(*gap) for gap in gaps(spans, die.lowest, die.highest))
