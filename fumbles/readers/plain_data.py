"""Finds the lists in the JSON or YAML of someone's own little roller, and makes a grid of each.

    {"name": "Botches", "die": "d6", "melee": [...], "ranged": [...]}

A list may stand under any names. Lists beside each other that are for the same die are the columns
of one table, and any others are tables of their own. A list takes these shapes:

    ["You slip.", "You fall."]
    ["1-3: You slip.", "4-6: You fall."]
    {"1-3": "You slip.", "4-6": {"name": "Fall", "effect": "You fall."}}
    {"Slip": "You slip.", "Fall": "You fall."}
    [{"min": 1, "max": 3, "text": "You slip."}, {"min": 4, "max": 6, "text": "You fall."}]
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

from fumbles.loader.nodes import Items, Node, Null, Pair, Pairs, Scalar, items_in, pairs_in, text_of
from fumbles.readers import headers
from fumbles.readers.cells import Cell, Grid, Shape, Tally, at, each_follows, filled, mostly
from fumbles.readers.grids import tables_in
from fumbles.readers.headers import heads_an_end, heads_rolls, says_only, stated_dice
from fumbles.readers.lines import numbered
from fumbles.readers.pasted import without_colours, without_markup
from fumbles.text import capitalised, one_line, sentence, slug

_Columns = dict[str, list[Cell]]

_NAME_KEYS = ("name", "title", "table name", "caption")
_DIE_KEYS = ("die", "dice", "formula", "roll", "sides", "die type", "dice type", "die size")
_HEADER_KEYS = ("columns", "headers", "header", "col labels")
_KEYS_OF_NO_TABLE = ("tags", "keywords", "authors", "credits", "sources", "notes", "col styles")
_IDS = ("Id", "ID", "Index")
_KEYS_FOR_PROGRAMS = (*_IDS, "Pk", "Uuid", "Slug", "Icon", "Img", "Image", "Color", "Css class")
# A flag, an address, a name such as `applySkid` or `fall.gif`, an emoji's code, a colour or a time.
_VALUE_FOR_PROGRAMS = re.compile(
    r"true|https?://\S+|[a-z][a-z0-9]*(?:[_.][a-z0-9]+|[A-Z][a-z0-9]+)++|:\w+:|#[0-9a-fA-F]{6}"
    r"|\d{4}-\d\d-\d\dT\S+"
)
_A_FEW_WORDS = re.compile(r"\d*[^\W\d]\w*(?:-\w+){0,2}")
# Few values under any of these say how bad a row is, and not which chart it is on.
_NO_CATEGORIES = headers.PARTS - {"type", "category"}
_LONGEST_CATEGORY = 100
_HIGHEST_FIRST_ID = 20

Record = dict[str, Cell]

ROLL = "Roll"
WRAPPERS = ("rows", "entries", "results", "items", "data", "table", "tables", "list", "values")
"""Keys that only say "the rows are here"."""

_TEXT = "Text"
# A row may list a few effects, but a list of this many is a table of its own.
_FEWEST_ROWS_OF_A_TABLE = 4
_SIDES_COUNTED_FROM_ZERO = (10, 100)


class _Surroundings(NamedTuple):
    """What the mappings around a list say of it. `preface` is a text there that mentions dice."""

    names: tuple[str, ...] = ()
    die: str = ""
    header: Sequence[Node] = ()
    preface: str = ""

    def named(self, name: str) -> "_Surroundings":
        is_new = name and name.lower() not in WRAPPERS and (name,) != self.names[-1:]
        return self._replace(names=(*self.names, name)) if is_new else self

    def described(self, key: str, value: Node) -> "_Surroundings":
        text = one_line(text_of(value))
        place = self._replace(preface=text) if stated_dice(text) else self
        if key in _DIE_KEYS and (text.isdecimal() or heads_rolls(text)):
            return place._replace(die=f"d{text}" if text.isdecimal() else text)
        if key in _HEADER_KEYS and isinstance(value, Items):
            return place._replace(header=value.items)
        return place.named(text) if key in _NAME_KEYS else place


# Finding the lists.


def grids_in(root: Node, tally: Tally) -> list[Grid]:
    """A grid for each list of results in a document."""
    return _grids_at(root, _Surroundings(), tally)


def _grids_at(node: Node, place: _Surroundings, tally: Tally) -> list[Grid]:
    for key, value in pairs_in(node):
        place = place.described(key_text(key).lower(), value)
    items = node.items if isinstance(node, Items) else []
    if items and all(map(_is_a_row_of_cells, items)):
        lines = [line for line in [place.header, *map(items_in, items)] if line]
        tally.add(sum(map(len, lines)))
        grids = tables_in([list(map(value_cell, line)) for line in lines], 1 if place.header else 0)
    elif records := records_in(node):
        grids = _laid_out(records, place.die, tally)
    elif items:
        return [grid for item in items for grid in _grids_at(item, place, tally)]
    else:
        return _grids_under_names(node, place, tally)
    return [replace(grid.under(*place.names), preface=place.die or place.preface) for grid in grids]


def _is_a_row_of_cells(node: Node) -> bool:
    """Whether it is like `[1, 3, "You slip."]`, which leaves the layouts to say what is what."""
    return isinstance(node, Items) and not any(isinstance(item, Pairs) for item in node.items)


def _grids_under_names(node: Node, place: _Surroundings, tally: Tally) -> list[Grid]:
    grids = []
    for key, value in pairs_in(node):
        if key_text(key).lower() not in (*_KEYS_OF_NO_TABLE, *_HEADER_KEYS):
            grids += _grids_at(value, place.named(key_text(key)), tally)
    grids = [grid for grid in grids if not _is_a_setting(grid)] or grids

    names = [grid.headings[len(place.names) :] for grid in grids]
    are_situations = all(len(each) == 1 and not says_only(each[0], headers.PARTS) for each in names)
    highest_rolls = {
        len(grid.rows) if grid.roll is None else at(grid.rows[-1], grid.roll).high for grid in grids
    }
    if are_situations and len(highest_rolls) == 1:
        return [replace(grid, column_name=grid.headings[-1]) for grid in grids]
    return grids


def _is_a_setting(grid: Grid) -> bool:
    """Whether it is a list of words for a program, such as `["oops", "n1"]`."""
    return all(row[-1].text.islower() and " " not in row[-1].text for row in grid.rows)


# Records as a grid: which key has the rolls, and which have words for people.


def _laid_out(records: list[Record], die: str, tally: Tally) -> list[Grid]:
    """A grid with the rolls or the weights first, and then each key that people would read."""
    blanks = [next(iter(record.values()), Cell("")).with_text("") for record in records]
    names = list(dict.fromkeys(chain.from_iterable(records)))
    tally.add(len(names) * len(records))
    columns = {
        name: [record.get(name, blank) for record, blank in zip(records, blanks, strict=True)]
        for name in names
    }
    weights = _take(columns, lambda name: says_only(name, headers.WEIGHTS))
    rolls = _take_rolls(columns) or ([] if weights else _take_rising_numbers(columns))
    texts = _for_people(columns)
    if not texts:
        return []

    numbers = {}
    if rolls:
        numbers[die or ROLL] = rolls
    elif weights:
        numbers["Weight"] = [cell if cell.text else cell.with_text("1") for cell in weights]
    # The text leads, and details such as Damage come after it.
    sorting = [name for name, cells in texts.items() if len(texts) > 1 and _has_few_values(cells)]
    in_order = sorted(texts, key=lambda name: name in sorting or says_only(name, headers.LABELLED))
    columns = numbers | {name: texts[name] for name in in_order}
    grid = Grid(
        rows=list(map(list, zip(*columns.values(), strict=True))),
        header=list(map(blanks[0].with_text, columns)),
        roll=0 if numbers else None,
    )
    if any(says_only(name, headers.PROSE) for name in texts):
        figures = [name for name, cells in texts.items() if all(map(_is_a_figure, filled(cells)))]
        grid = replace(grid, details=frozenset(sorting + figures))
    category = next((name for name in sorting if not says_only(name, _NO_CATEGORIES)), None)
    return _divided(grid, list(columns).index(category)) if category and not rolls else [grid]


def _divided(grid: Grid, category: int) -> list[Grid]:
    """A column for each value of a key, and the undivided list for whoever asks for `all`."""
    parts = []
    for rows in grid.groups(category):
        name = rows[0][category].text
        parts.append(
            replace(grid, rows=rows, column_name=name, headings=(name,)).without([category])
        )
    return [*parts, replace(grid, shape=Shape.BY_NAME_ONLY, titles=("all",))]


def _has_few_values(cells: list[Cell]) -> bool:
    """Whether a key sorts the rows into groups, with a word or two for each."""
    uses = Counter(slug(cell.text[:_LONGEST_CATEGORY]) for cell in cells)
    return len(uses) > 1 and min(uses.values()) > 1 and all(map(_A_FEW_WORDS.fullmatch, uses))


def _is_a_figure(cell: Cell) -> bool:
    return cell.is_roll or (" " not in cell.text and bool(stated_dice(cell.text)))


def _for_people(columns: _Columns) -> _Columns:
    """Leave out ids, flags, the value that goes with an id, and a key that never varies."""
    written = {name: filled(cells) for name, cells in columns.items() if filled(cells)}
    ids = set(_KEYS_FOR_PROGRAMS)
    for name, cells in written.items():
        if mostly(bool(_VALUE_FOR_PROGRAMS.fullmatch(cell.text)) for cell in cells):
            ids |= {name, f"{name} value"}

    def is_constant(name: str) -> bool:
        first, *others = columns[name]
        is_a_rule = first.ends_sentence or says_only(name, headers.PROSE | headers.RULES)
        return bool(others) and not is_a_rule and all(cell.text == first.text for cell in others)

    names = [name for name in written if name not in ids and not is_constant(name)]
    return {name: columns[name] for name in names or written}


def _take(columns: _Columns, is_wanted: Callable[[str], bool]) -> list[Cell]:
    """Take out the first column of numbers whose key is wanted."""
    for name, cells in columns.items():
        if is_wanted(name) and mostly(cell.is_roll for cell in filled(cells)):
            return columns.pop(name)
    return []


def _take_rolls(columns: _Columns) -> list[Cell]:
    """Take out the columns whose keys say that they are rolls, and make one column of them."""
    lows = _take(columns, lambda name: heads_an_end(name, headers.LOW_ENDS))
    highs = _take(columns, lambda name: heads_an_end(name, headers.HIGH_ENDS))
    wholes = _take(columns, heads_rolls)
    if highs and not (lows or wholes):
        lows = [highs[0].with_text("1")]
        lows += [high.with_text(str(above.high + 1)) for above, high in pairwise(highs)]
    if lows and not (highs or wholes):
        highs = [low.with_text(str(below.low - 1)) for low, below in pairwise(lows)]
        highs.append(Cell(""))
    # Some rows may give one roll, and others the two ends of a range.
    ranges = list(map(_between, lows or wholes, highs or wholes))
    pairs = zip(wholes or ranges, ranges, strict=True)
    return [whole if whole.text else both for whole, both in pairs]


def _between(low: Cell, high: Cell) -> Cell:
    if low.is_empty:
        return high.with_text("" if high.is_empty else f"{high.text} or less")
    return low.with_text(f"{low.text}+" if high.is_empty else f"{low.text} to {high.text}")


def _take_rising_numbers(columns: _Columns) -> list[Cell]:
    """Rising numbers under any other key are the rolls, if they lead their rows or run on.

    Failing that, ids are, if they start as a die's totals might. Those from 0 or 101 only count.
    """
    first = next((name for name in columns if name not in _KEYS_FOR_PROGRAMS), None)

    def rises(name: str) -> bool:
        steps = list(pairwise(columns[name]))
        return bool(steps) and all(0 < above.high < below.low for above, below in steps)

    def holds_rolls(name: str) -> bool:
        cells = columns[name]
        runs_on = all(each_follows(cells))
        is_a_part = name in _KEYS_FOR_PROGRAMS or says_only(name, headers.LABELLED)
        is_likely = name == first or runs_on or any(cell.is_range for cell in cells)
        return rises(name) and is_likely and not is_a_part

    def holds_totals(name: str) -> bool:
        return name in _IDS and rises(name) and columns[name][0].low <= _HIGHEST_FIRST_ID

    return _take(columns, holds_rolls) or _take(columns, holds_totals)


# A list as records, in each of its shapes.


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


# Keys and values as text.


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
