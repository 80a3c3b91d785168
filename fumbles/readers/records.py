"""Reads one list of plain data as records: for each row, its cells by their headers.

It takes these shapes:

    ["You slip.", "You fall."]
    ["1-3: You slip.", "4-6: You fall."]
    {"1-3": "You slip.", "4-6": {"name": "Fall", "effect": "You fall."}}
    {"Slip": "You slip.", "Fall": "You fall."}
    [{"min": 1, "max": 3, "text": "You slip."}, {"min": 4, "max": 6, "text": "You fall."}]
"""

import re
from collections import Counter
from collections.abc import Sequence

from fumbles.loader.nodes import Items, Node, Null, Pair, Pairs, Scalar, pairs_in, text_of
from fumbles.readers import headers
from fumbles.readers.cells import Cell
from fumbles.readers.headers import heads_an_end, heads_rolls, says_only
from fumbles.readers.lines import numbered
from fumbles.readers.sayings import without_colours, without_markup
from fumbles.text import capitalised, one_line, sentence

Record = dict[str, Cell]

ROLL = "Roll"
WRAPPERS = ("rows", "entries", "results", "items", "data", "table", "tables", "list", "values")
"""Keys that only say "the rows are here"."""

_TEXT = "Text"
# A row may list a few effects, but a list of this many is a table of its own.
_FEWEST_ROWS_OF_A_TABLE = 4
_SIDES_COUNTED_FROM_ZERO = (10, 100)


def records_in(node: Node) -> list[Record]:
    """A record for each row. There are none if `node` is no list of results."""
    if not isinstance(node, Items):
        return _keyed_by_rolls(pairs_in(node)) or _keyed_by_names(pairs_in(node))
    items = node.items
    if items and isinstance(items[0], Scalar) and value_cell(items[0]).is_empty:
        # Programmers leave the first place empty, so that the die's 1 is the first row.
        items = items[1:]
    if all(isinstance(item, Scalar) for item in items):
        return _from_texts(list(map(value_cell, items)))

    mappings = [item for item in items if isinstance(item, Pairs)]
    lone_pairs = {each: each.pairs[0] for each in mappings if len(each.pairs) == 1}
    if len(lone_pairs) == len(items) and (records := _keyed_by_rolls([*lone_pairs.values()])):
        return records
    if all(map(_is_a_whole_table, mappings)):
        return []
    # To YAML, the text `Slip: you fall` is a mapping, whose key no other row has.
    uses = Counter(text_of(key) for each in mappings for key, _ in each.pairs)
    named: dict[Node, Record] = {
        item: _named(key, value)
        for item, (key, value) in lone_pairs.items()
        if uses[text_of(key)] == 1 and not _says(key, headers.PARTS)
    }
    return [named.get(item) or _fields(item) for item in items]


def _from_texts(cells: list[Cell]) -> list[Record]:
    if len(cells) < 2 or all(cell.is_roll for cell in cells):
        return []
    starts = numbered(cells)
    rows = [start for start in starts if start and start.rest.text]
    are_amounts = all(row.reads_on and not row.roll.is_range for row in rows)
    if len(rows) * 2 <= len(cells) or are_amounts:
        return [{_TEXT: cell} for cell in cells]
    return [
        {ROLL: start.roll, _TEXT: start.rest} if start else {_TEXT: cell}
        for start, cell in zip(starts, cells, strict=True)
    ]


def _keyed_by_rolls(pairs: Sequence[Pair]) -> list[Record]:
    """A key such as `name` is no row. A sentence under `six` is one, to be reported."""
    rows = {}
    for key, value in pairs:
        roll = Cell(text_of(key), key.line, key.column)
        is_a_result = text_of(value).endswith(".") and not _says(key, headers.PARTS)
        if roll.text[:1].isdecimal() or roll.spans or is_a_result:
            rows[roll] = value
    rolls = sum(roll.is_roll and roll.text != "any" for roll in rows)
    if (rolls < 2 and rolls * 2 < len(pairs)) or all(map(_is_long, rows.values())):
        return []
    are_indexes = [roll.text for roll in rows] == list(map(str, range(len(rows))))
    if are_indexes and len(rows) not in _SIDES_COUNTED_FROM_ZERO:
        return list(map(_fields, rows.values()))
    return [{**_fields(value), ROLL: roll} for roll, value in rows.items()]


def _keyed_by_names(pairs: Sequence[Pair]) -> list[Record]:
    """Rows such as `"Slip": "You slip."`, or `"slip": {"range": [1, 3], …}`."""

    def is_a_row(key: Node, value: Node) -> bool:
        if isinstance(value, Pairs):
            return _has_a_roll(value) and not _has_a_table_inside(value)
        is_a_name = text_of(key)[:1].isupper() and not _says(key, headers.PARTS)
        return is_a_name and text_of(value).endswith((".", "!"))

    if len(pairs) < 2 or not all(is_a_row(*pair) for pair in pairs):
        return []
    return [_named(*pair) for pair in pairs]


def _named(key: Node, value: Node) -> Record:
    return {"Name": Cell(capitalised(key_text(key)), key.line, key.column), **_fields(value)}


def _fields(node: Node) -> Record:
    if not isinstance(node, Pairs):
        return {_TEXT: value_cell(node)}
    record: Record = {}
    for key, value in node.pairs:
        header = capitalised(key_text(key))
        fields = (
            _fields(value) if _holds_the_rows_own_keys(key, value) else {header: value_cell(value)}
        )
        for name, cell in fields.items():
            record[f"{header} {name.lower()}" if name in record else name] = cell
    return record


def _holds_the_rows_own_keys(key: Node, value: Node) -> bool:
    """The mapping under `range`, `effects` or `fields` does. That under `damage` is one value."""
    if not isinstance(value, Pairs):
        return False
    is_a_row = _has_a_roll(value) and any(_says(inner, headers.PROSE) for inner, _ in value.pairs)
    return is_a_row or heads_rolls(key_text(key)) or _says(key, headers.PROSE)


def _has_a_roll(node: Node) -> bool:
    ends = headers.LOW_ENDS | headers.HIGH_ENDS
    return any(
        (heads_rolls(key_text(key)) or heads_an_end(key_text(key), ends))
        and value_cell(value).is_roll
        for key, value in pairs_in(node)
    )


def _is_a_whole_table(mapping: Pairs) -> bool:
    """In `{"die": 20, "rows": […]}`, the number is no row's roll."""
    names_its_die = mapping.get("die") or mapping.get("dice")
    return _has_a_table_inside(mapping) and bool(names_its_die or not _has_a_roll(mapping))


def _has_a_table_inside(mapping: Pairs) -> bool:
    for key, value in mapping.pairs:
        if isinstance(value, Items):
            has_rows = _is_long(value) or any(map(_has_a_roll, value.items[:1]))
        else:
            has_rows = any(text_of(first)[:1].isdecimal() for first, _ in pairs_in(value)[:1])
        if has_rows or (text_of(key).lower() in WRAPPERS and not isinstance(value, Scalar)):
            return True
    return False


def _is_long(node: Node) -> bool:
    return isinstance(node, Items) and len(node.items) >= _FEWEST_ROWS_OF_A_TABLE


def _says(key: Node, known: frozenset[str]) -> bool:
    return says_only(key_text(key), known)


def key_text(key: Node) -> str:
    """A key such as `minRoll` or `min_roll`, as words."""
    spaced = re.sub(r"(?<=[a-z])[A-Z](?![A-Z])", lambda it: f" {it[0].lower()}", text_of(key))
    return one_line(spaced.replace("_", " "))


def value_cell(node: Node) -> Cell:
    """A value as a cell. A list or an object is written out, so that nothing in it is lost."""
    return without_markup(Cell(without_colours(_as_text(node)), node.line, node.column))


def _as_text(node: Node) -> str:
    if isinstance(node, Pairs):
        return _object_as_text({key: _as_text(value) for key, value in node.pairs})
    if isinstance(node, Items):
        return _list_as_text(list(map(_as_text, node.items)))
    return "" if isinstance(node, Null) or text_of(node) == "false" else text_of(node)


def _object_as_text(texts: dict[Node, str]) -> str:
    """Its own text comes first, with no label."""
    prose, details = [], []
    for key, text in texts.items():
        if text and _says(key, headers.PROSE):
            prose.append(sentence(text))
        elif text:
            details.append(f"{key_text(key)}: {text}")
    rest = ", ".join(details)
    return " ".join([*prose, capitalised(rest)]).rstrip() if prose else rest


def _list_as_text(texts: list[str]) -> str:
    if len(texts) == 2 and all(text.removeprefix("-").isdecimal() for text in texts):
        return " to ".join(texts)
    if all(text.endswith((".", "!")) for text in texts):
        return " ".join(texts)
    return ("; " if any("," in text for text in texts) else ", ").join(texts)
