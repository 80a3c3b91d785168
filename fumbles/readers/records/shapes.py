"""Reads one list of plain data as records: for each row, its cells by their headers.

It takes these shapes:

    ["You slip.", "You fall."]
    ["1-3: You slip.", "4-6: You fall."]
    {"1-3": "You slip.", "4-6": {"name": "Fall", "effect": "You fall."}}
    {"Slip": "You slip.", "Fall": "You fall."}
    [{"min": 1, "max": 3, "text": "You slip."}, {"min": 4, "max": 6, "text": "You fall."}]
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from fumbles.loader.nodes import Items, Node, Pair, Pairs, Scalar, text_of
from fumbles.readers.cells import NOTHING, Cell
from fumbles.readers.documents.lines import as_line
from fumbles.readers.documents.neighbours import reconsidered
from fumbles.readers.headers import heads_part, heads_prose, heads_rolls
from fumbles.readers.records.rows import ROLL, Record, says_rolls
from fumbles.readers.records.values import cell_of, key_words
from fumbles.text import capitalised

WRAPPERS = ("rows", "entries", "results", "items", "data", "table", "tables", "list", "values")
"""Keys that only say "the rows are here"."""

_NAME = "Name"
_TEXT = "Text"
# A row may list a few effects, but a list of this many is a table of its own.
_FEWEST_ROWS_OF_A_TABLE = 4
_SIDES_COUNTED_FROM_ZERO = (10, 100)


def records_in(node: Node) -> list[Record]:
    """A record for each row. There are none if `node` is no list of results."""
    if isinstance(node, Pairs):
        return _keyed_by_rolls(node.pairs) or _keyed_by_names(node.pairs)
    if not isinstance(node, Items):
        return []
    items = node.items
    if items and isinstance(items[0], Scalar) and not cell_of(items[0]).text.strip(NOTHING):
        # Programmers leave the first place empty, so that the die's 1 is the first row.
        items = items[1:]
    if all(isinstance(item, Scalar) for item in items):
        return _from_texts([cell_of(item) for item in items])
    mappings = [item for item in items if isinstance(item, Pairs)]
    if all(len(mapping.pairs) == 1 for mapping in mappings) and len(mappings) == len(items):
        one_pair_each = _keyed_by_rolls([mapping.pairs[0] for mapping in mappings])
        if one_pair_each:
            return one_pair_each
    if all(map(_holds_a_table, mappings)):
        return []
    uses = Counter(text_of(key) for mapping in mappings for key, _ in mapping.pairs)
    return [_record_of(item, uses) for item in items]


def _from_texts(cells: list[Cell]) -> list[Record]:
    if len(cells) < 2 or all(cell.is_roll for cell in cells):
        return []
    lines = reconsidered([as_line(cell) for cell in cells])
    numbered = [line for line in lines if line.roll and line.text]
    are_amounts = all(line.reads_as_an_amount and line.low == line.high for line in numbered)
    if len(numbered) * 2 <= len(lines) or are_amounts:
        return [{_TEXT: cell} for cell in cells]
    return [{ROLL: line.roll_cell, _TEXT: line.text_cell} for line in lines]


def _keyed_by_rolls(pairs: Sequence[Pair]) -> list[Record]:
    """A key such as `name` is no row. A sentence under `six` is one, for the loader to report."""
    keyed = [(Cell(text_of(key), key.line, key.column), value) for key, value in pairs]
    rows = [(key, value) for key, value in keyed if _is_a_row(key, value)]
    rolls = sum(key.is_roll and key.text != "any" for key, _ in rows)
    if rolls < 2 and rolls * 2 < len(pairs):
        return []
    if all(_is_long(value) for _, value in rows):
        return []
    are_indexes = [key.text for key, _ in rows] == [str(index) for index in range(len(rows))]
    if are_indexes and len(rows) not in _SIDES_COUNTED_FROM_ZERO:
        return [_fields(value) for _, value in rows]
    return [{**_fields(value), ROLL: key} for key, value in rows]


def _keyed_by_names(pairs: Sequence[Pair]) -> list[Record]:
    """Rows such as `"Slip": "You slip."`, or `"slip": {"range": [1, 3], …}`."""
    if len(pairs) < 2:
        return []
    if not all(_is_a_named_row(key, value) for key, value in pairs):
        return []
    return [_named(key, value) for key, value in pairs]


def _is_a_named_row(key: Node, value: Node) -> bool:
    if isinstance(value, Pairs):
        # In `{"die": 20, "rows": […]}` the number is a whole table's.
        return _has_a_roll(value) and not _has_a_table_inside(value)
    name = text_of(key)
    return name[:1].isupper() and not heads_part(name) and text_of(value).endswith((".", "!"))


def _named(key: Node, value: Node) -> Record:
    return {_NAME: Cell(capitalised(key_words(key)), key.line, key.column), **_fields(value)}


def _record_of(item: Node, uses: Mapping[str, int]) -> Record:
    """To YAML, the text `Slip: you fall` is a mapping. No other row has that key."""
    if isinstance(item, Pairs) and len(item.pairs) == 1:
        [(key, value)] = item.pairs
        if uses[text_of(key)] == 1 and not heads_part(key_words(key)):
            return _named(key, value)
    return _fields(item)


def _has_a_roll(node: Node) -> bool:
    if not isinstance(node, Pairs):
        return False
    return any(says_rolls(key_words(key)) and cell_of(value).is_roll for key, value in node.pairs)


def _is_a_row(key: Cell, value: Node) -> bool:
    if key.text[:1].isdecimal() or key.spans:
        return True
    return text_of(value).endswith(".") and not heads_part(key.text)


def _is_long(node: Node) -> bool:
    return isinstance(node, Items) and len(node.items) >= _FEWEST_ROWS_OF_A_TABLE


def _holds_a_table(mapping: Pairs) -> bool:
    """Whether a mapping in a list is a table with its name, and not one row."""
    names_its_die = any(key_words(key).lower() in ("die", "dice") for key, _ in mapping.pairs)
    return (names_its_die or not _has_a_roll(mapping)) and _has_a_table_inside(mapping)


def _has_a_table_inside(mapping: Pairs) -> bool:
    for key, value in mapping.pairs:
        is_wrapped = text_of(key).lower() in WRAPPERS and not isinstance(value, Scalar)
        if is_wrapped or _is_long(value) or _starts_with_a_roll(value):
            return True
    return False


def _starts_with_a_roll(node: Node) -> bool:
    if isinstance(node, Pairs):
        return any(text_of(key)[:1].isdecimal() for key, _ in node.pairs[:1])
    if not isinstance(node, Items) or not node.items or not isinstance(node.items[0], Pairs):
        return False
    return any(says_rolls(key_words(key)) for key, _ in node.items[0].pairs)


def _fields(node: Node) -> Record:
    if not isinstance(node, Pairs):
        return {_TEXT: cell_of(node)}
    record: Record = {}
    for key, value in node.pairs:
        header = capitalised(key_words(key))
        if isinstance(value, Pairs) and _holds_the_rows_own_keys(header, value):
            fields = _fields(value)
        else:
            fields = {header: cell_of(value)}
        for name, cell in fields.items():
            if name in record:
                name = f"{header} {name.lower()}"
            record[name] = cell
    return record


def _holds_the_rows_own_keys(header: str, mapping: Pairs) -> bool:
    """The mapping under `range`, `effects` or `fields` does. That under `damage` is one value."""
    if heads_rolls(header) or heads_prose(header):
        return True
    has_text = any(heads_prose(key_words(key)) for key, _ in mapping.pairs)
    return has_text and _has_a_roll(mapping)
