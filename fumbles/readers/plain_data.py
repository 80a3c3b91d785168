"""Finds the lists in the JSON or YAML of someone's own little roller, and makes a grid of each.

    ["You slip.", "You fall."]
    ["1-3: You slip.", "4-6: You fall."]
    {"1-3": "You slip.", "4-6": {"name": "Fall", "effect": "You fall."}}
    {"Slip": "You slip.", "Fall": "You fall."}
    [{"min": 1, "max": 3, "text": "You slip."}, {"min": 4, "max": 6, "text": "You fall."}]
    [[1, 3, "You slip."], [4, 6, "You fall."]]

A list may stand under any names. Lists beside each other that are for the same die are the columns
of one table, and any others are tables of their own.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

from fumbles.loader.nodes import Items, Node, Null, Pair, Pairs, Scalar, items_in, pairs_in, text_of
from fumbles.readers import headers
from fumbles.readers.cells import Cell, Grid, Kind, Tally, at, filled, follows, mostly
from fumbles.readers.grids import tables_in
from fumbles.readers.headers import heads_an_end, heads_rolls, says_only, stated_dice
from fumbles.readers.lines import numbered
from fumbles.readers.sayings import without_colours, without_markup
from fumbles.text import capitalised, one_line, sentence

_Record = dict[str, Cell]
_Columns = dict[str, list[Cell]]

_WRAPPERS = ("rows", "entries", "results", "items", "data", "table", "tables", "list", "values")
_NAME_KEYS = ("name", "title", "table name", "caption")
_DIE_KEYS = ("die", "dice", "formula", "roll", "sides", "die type", "dice type", "die size")
_HEADER_KEYS = ("columns", "headers", "header", "col labels")
_KEYS_OF_NO_TABLE = ("tags", "keywords", "authors", "credits", "sources", "notes", "col styles")
_IDS = ("Id", "ID", "Index")
_KEYS_FOR_PROGRAMS = (*_IDS, "Pk", "Uuid", "Slug", "Icon", "Img", "Image", "Color", "Css class")
# A flag, an address, a name such as `applySkid` or `fall.gif`, an emoji's code, a colour or a time.
_VALUE_FOR_PROGRAMS = re.compile(
    r"true|false|https?://\S+|[a-z][a-z0-9]*(?:[_.][a-z0-9]+|[A-Z][a-z0-9]+)+|:\w+:|#[0-9a-fA-F]{6}"
    r"|\d{4}-\d\d-\d\dT\S+"
)
# Few values under any of these say how bad a row is, and not which chart it is on.
_NO_CATEGORIES = headers.PARTS - {"type", "category"}
_HIGHEST_FIRST_ID = 20
_ROLL = "Roll"
_TEXT = "Text"
# A row may list a few effects, but a list of this many is a table of its own.
_FEWEST_ROWS_OF_A_TABLE = 4


class _Place(NamedTuple):
    """What the mappings around a list say of it. `preface` is a text there that mentions dice."""

    names: tuple[str, ...] = ()
    die: str = ""
    header: Sequence[Node] = ()
    preface: str = ""

    def named(self, name: str) -> "_Place":
        is_new = name and name.lower() not in _WRAPPERS and (name,) != self.names[-1:]
        return self._replace(names=(*self.names, name)) if is_new else self


def grids_in(node: Node, tally: Tally, place: _Place = _Place()) -> list[Grid]:  # noqa: B008
    """A grid for each list of results in `node`."""
    for key, value in pairs_in(node):
        place = _described(place, _words(key).lower(), value)
    items = node.items if isinstance(node, Items) else []
    if items and all(map(_is_a_row_of_cells, items)):
        lines = [place.header, *map(items_in, items)]
        tally.add(sum(map(len, lines)))
        grids = tables_in([list(map(_cell, line)) for line in lines if line], bool(place.header))
    elif records := _records(node):
        grids = _laid_out(records, place.die, tally)
    elif items:
        return [grid for item in items for grid in grids_in(item, tally, place)]
    else:
        return _grids_under_names(node, tally, place)
    for grid in grids:
        grid.headings = (*place.names, *grid.headings)
        grid.preface = place.die or place.preface
    return grids


def _described(place: _Place, key: str, value: Node) -> _Place:
    text = one_line(text_of(value))
    if key in _NAME_KEYS:
        place = place.named(text)
    elif key in _DIE_KEYS and (text.isdecimal() or heads_rolls(text)):
        place = place._replace(die=f"d{text}" if text.isdecimal() else text)
    elif key in _HEADER_KEYS and isinstance(value, Items):
        place = place._replace(header=value.items)
    return place._replace(preface=text) if stated_dice(text) else place


def _is_a_row_of_cells(node: Node) -> bool:
    return isinstance(node, Items) and not any(isinstance(item, Pairs) for item in node.items)


def _grids_under_names(node: Node, tally: Tally, place: _Place) -> list[Grid]:
    grids = [
        grid
        for key, value in pairs_in(node)
        if _words(key).lower() not in (*_KEYS_OF_NO_TABLE, *_HEADER_KEYS)
        for grid in grids_in(value, tally, place.named(_words(key)))
    ]
    # A list such as `["oops", "n1"]` is a program's setting, if there is any other.
    worded = [
        g for g in grids if not all(re.fullmatch(r"[a-z\d_!-]*", row[-1].text) for row in g.rows)
    ]
    grids = worded or grids
    are_situations = all(
        len(grid.headings) == len(place.names) + 1
        and not says_only(grid.headings[-1], headers.PARTS)
        for grid in grids
    )
    tops = {len(g.rows) if g.roll is None else at(g.rows[-1], g.roll).high for g in grids}
    if are_situations and len(tops) == 1:
        for grid in grids:
            grid.column_name = grid.headings[-1]
    return grids


# A list as records: for each row, its cells by their headers.


def _records(node: Node) -> list[_Record]:
    if isinstance(node, Pairs):
        return _keyed_by_rolls(node.pairs) or _keyed_by_names(node.pairs)
    items = node.items if isinstance(node, Items) else []
    if items and _cell(items[0]).is_empty if items and isinstance(items[0], Scalar) else False:
        # Programmers leave the first place empty, so that the die's 1 is the first row.
        items = items[1:]
    if all(isinstance(item, Scalar) for item in items):
        return _from_texts(list(map(_cell, items)))
    mappings = [item for item in items if isinstance(item, Pairs)]
    lone_pairs = [each.pairs[0] for each in mappings if len(each.pairs) == 1]
    if len(lone_pairs) == len(items) and (records := _keyed_by_rolls(lone_pairs)):
        return records
    if all(_has_a_table_inside(each) and not _has_a_roll(each, of_a_row=True) for each in mappings):
        return []
    # To YAML, the text `Slip: you fall` is a mapping, whose key no other row has.
    uses = Counter(text_of(key) for each in mappings for key, _ in each.pairs)
    names = {key for key, _ in lone_pairs if uses[text_of(key)] == 1 and not _is_a_part(key)}
    return [
        _named(*pairs[0]) if (pairs := pairs_in(item)) and pairs[0][0] in names else _fields(item)
        for item in items
    ]


def _from_texts(cells: list[Cell]) -> list[_Record]:
    if len(cells) < 2 or all(cell.is_roll for cell in cells):
        return []
    starts = numbered(cells)
    rolls = [start for start in starts if start and start.rest.text]
    are_amounts = all(start.reads_on and start.roll.low == start.roll.high for start in rolls)
    if len(rolls) * 2 <= len(cells) or are_amounts:
        return [{_TEXT: cell} for cell in cells]
    return [
        {_ROLL: start.roll, _TEXT: start.rest} if start else {_TEXT: cell}
        for start, cell in zip(starts, cells, strict=True)
    ]


def _keyed_by_rolls(pairs: Sequence[Pair]) -> list[_Record]:
    """A key such as `name` is no row. A sentence under `six` is one, to be reported."""
    rows = [
        (roll, value)
        for key, value in pairs
        if (roll := Cell(text_of(key), key.line, key.column)).text[:1].isdecimal()
        or roll.spans
        or (text_of(value).endswith(".") and not _is_a_part(key))
    ]
    rolls = sum(roll.is_roll and roll.text != "any" for roll, _ in rows)
    if (rolls < 2 and rolls * 2 < len(pairs)) or all(_is_long(value) for _, value in rows):
        return []
    are_indexes = [roll.text for roll, _ in rows] == list(map(str, range(len(rows))))
    if are_indexes and len(rows) not in (10, 100):
        return [_fields(value) for _, value in rows]
    return [{**_fields(value), _ROLL: roll} for roll, value in rows]


def _keyed_by_names(pairs: Sequence[Pair]) -> list[_Record]:
    """Rows such as `"Slip": "You slip."`, or `"slip": {"range": [1, 3], …}`."""

    def is_a_row(key: Node, value: Node) -> bool:
        if isinstance(value, Pairs):
            return _has_a_roll(value) and not _has_a_table_inside(value)
        is_a_name = text_of(key)[:1].isupper() and not _is_a_part(key)
        return is_a_name and text_of(value).endswith((".", "!"))

    if len(pairs) < 2 or not all(is_a_row(*pair) for pair in pairs):
        return []
    return [_named(*pair) for pair in pairs]


def _named(key: Node, value: Node) -> _Record:
    return {"Name": Cell(capitalised(_words(key)), key.line, key.column), **_fields(value)}


def _fields(node: Node) -> _Record:
    if not isinstance(node, Pairs):
        return {_TEXT: _cell(node)}
    record: _Record = {}
    for key, value in node.pairs:
        header = capitalised(_words(key))
        # The mapping under `range`, `effects` or `fields` has the row's own keys.
        is_opened = isinstance(value, Pairs) and (
            heads_rolls(header) or _is_prose(key) or (_has_a_roll(value) and _has_text(value))
        )
        for name, cell in (_fields(value) if is_opened else {header: _cell(value)}).items():
            record[f"{header} {name.lower()}" if name in record else name] = cell
    return record


def _has_a_roll(node: Node, *, of_a_row: bool = False) -> bool:
    """In `{"die": 20, "rows": […]}` the number is a whole table's, and not `of_a_row`."""
    keys = [
        _words(key) for key, value in pairs_in(node) if _says_rolls(key) and _cell(value).is_roll
    ]
    return bool(keys) and not (of_a_row and {"die", "dice"} & set(keys))


def _has_text(node: Node) -> bool:
    return any(_is_prose(key) for key, _ in pairs_in(node))


def _has_a_table_inside(node: Pairs) -> bool:
    for key, value in node.pairs:
        is_wrapped = text_of(key).lower() in _WRAPPERS and not isinstance(value, Scalar)
        first_keys = "".join(text_of(key) for key, _ in pairs_in(value)[:1])
        has_rows = isinstance(value, Items) and any(map(_has_a_roll, value.items[:1]))
        if is_wrapped or _is_long(value) or first_keys[:1].isdecimal() or has_rows:
            return True
    return False


def _is_long(node: Node) -> bool:
    return isinstance(node, Items) and len(node.items) >= _FEWEST_ROWS_OF_A_TABLE


def _says_rolls(key: Node) -> bool:
    return heads_rolls(_words(key)) or heads_an_end(
        _words(key), headers.LOW_ENDS | headers.HIGH_ENDS
    )


def _is_a_part(key: Node) -> bool:
    return says_only(_words(key), headers.PARTS)


def _is_prose(key: Node) -> bool:
    return says_only(_words(key), headers.PROSE)


def _words(key: Node) -> str:
    """A key such as `minRoll` or `min_roll`, as words."""
    spaced = re.sub(r"(?<=[a-z])[A-Z](?![A-Z])", lambda it: f" {it[0].lower()}", text_of(key))
    return one_line(spaced.replace("_", " "))


def _cell(node: Node) -> Cell:
    return without_markup(Cell(without_colours(_as_text(node)), node.line, node.column))


def _as_text(node: Node) -> str:
    """A value written out, so that nothing in it is lost. An object leads with its text."""
    if isinstance(node, Pairs):
        texts = [sentence(_as_text(v)) for key, v in node.pairs if _is_prose(key) and _as_text(v)]
        others = [
            f"{_words(k)}: {text}"
            for k, v in node.pairs
            if not _is_prose(k) and (text := _as_text(v))
        ]
        return " ".join(
            [*texts, capitalised(", ".join(others)) if texts else ", ".join(others)]
        ).strip()
    if not isinstance(node, Items):
        return "" if isinstance(node, Null) else text_of(node)
    texts = list(map(_as_text, node.items))
    if len(texts) == 2 and all(text.removeprefix("-").isdecimal() for text in texts):
        return " to ".join(texts)
    if all(text.endswith((".", "!")) for text in texts):
        return " ".join(texts)
    return ("; " if any("," in text for text in texts) else ", ").join(texts)


# Records as a grid.


def _laid_out(records: list[_Record], die: str, tally: Tally) -> list[Grid]:
    """A grid with a column for each key that people would read, and the rolls first.

    Where a key divides a list that has no rolls, there is one more for each of its values.
    """
    blanks = [next(iter(record.values()), Cell("")).with_text("") for record in records]
    names = list(dict.fromkeys(chain.from_iterable(records)))
    tally.add(len(names) * len(records))
    columns = {
        name: [record.get(name, blank) for record, blank in zip(records, blanks, strict=True)]
        for name in names
    }
    rolls = _take_rolls(columns) or _take_numbers(columns)
    weights = [columns.pop(name) for name in names if says_only(name, headers.WEIGHTS)]
    columns = _without_what_is_for_programs(columns)
    if not columns:
        return []

    few = [name for name, cells in columns.items() if len(columns) > 1 and _has_few_values(cells)]
    figures = [name for name, cells in columns.items() if all(map(_is_a_figure, filled(cells)))]
    has_text = any(says_only(name, headers.PROSE) for name in columns)
    category = next((name for name in few if not says_only(name, _NO_CATEGORIES)), None)
    details = frozenset(few + figures if has_text else [])
    # The text leads a result, but numbers under a key of their own may be where its range ends.
    columns = dict(sorted(columns.items(), key=lambda it: says_only(it[0], headers.LABELLED)))
    if rolls:
        columns = {die or _ROLL: rolls, **columns}
    elif weights:
        # A row that is given no weight has a weight of 1.
        columns = {"Weight": [w if w.text else w.with_text("1") for w in weights[0]], **columns}
    grid = Grid(
        rows=list(map(list, zip(*columns.values(), strict=True))),
        header=list(map(blanks[0].with_text, columns)),
        roll=0 if rolls or weights else None,
        details=details,
    )
    if rolls or category is None:
        return [grid]

    index = list(columns).index(category)
    parts = [
        replace(grid, rows=rows, column_name=rows[0][index].text, headings=(rows[0][index].text,))
        for rows in grid.groups(index)
    ]
    undivided = replace(grid, kind=Kind.PART, titles=("all",))
    return [*(part.without([index]) for part in parts), undivided]


def _is_a_figure(cell: Cell) -> bool:
    return cell.is_roll or (" " not in cell.text and bool(stated_dice(cell.text)))


def _take_numbers(columns: _Columns) -> list[Cell]:
    """Rising numbers under any other key are the rolls, if they lead their rows or run on.

    So are ids, if they start as a die's totals might. Those from 0 or 101 only count rows.
    """
    names = [name for name in columns if name not in _KEYS_FOR_PROGRAMS]
    for name in [*names, *filter(columns.__contains__, _IDS)]:
        cells = columns[name]
        if not all(0 < above.high < below.low for above, below in pairwise(cells)):
            continue
        is_a_range = any(cell.low < cell.high for cell in cells)
        runs_on = all(follows(*step) for step in pairwise(cells))
        leads = cells[0].low <= _HIGHEST_FIRST_ID if name in _IDS else name == names[0]
        is_a_part = says_only(name, headers.LABELLED) or name.endswith(" value")
        if (
            cells[1:]
            and (leads or ((is_a_range or runs_on) and name not in _IDS))
            and not is_a_part
        ):
            return columns.pop(name)
    return []


def _has_few_values(cells: list[Cell]) -> bool:
    """Whether a key sorts the rows into groups, with one of a few words for each."""
    uses = Counter(cell.text.lower() for cell in cells)
    are_words = all(re.fullmatch(r"\w*[^\W\d][\w:/-]*(?: \w+){0,2}", text) for text in uses)
    return are_words and len(uses) > 1 and min(uses.values()) > 1


def _without_what_is_for_programs(columns: _Columns) -> _Columns:
    """Leave out ids, flags, what goes with an id, and a key that has one value throughout."""
    ids = [
        name
        for name, cells in columns.items()
        if name in _KEYS_FOR_PROGRAMS
        or (
            not any(" " in cell.text for cell in cells)
            and any(_VALUE_FOR_PROGRAMS.fullmatch(cell.text) for cell in cells)
        )
    ]
    kept = {
        name: cells
        for name, cells in columns.items()
        if filled(cells) and name not in ids and name.removesuffix(" value") not in ids
    }
    varied = {
        name: cells
        for name, cells in kept.items()
        if len({cell.text for cell in cells}) > 1
        or says_only(name, headers.PROSE | headers.WEIGHTS)
        or cells[0].ends_sentence
        or len(cells) == 1
    }
    return varied or kept


def _take_rolls(columns: _Columns) -> list[Cell]:
    """Take out the columns whose keys say that they are rolls, and make one column of them."""
    numeric = [name for name, cells in columns.items() if mostly(c.is_roll for c in filled(cells))]

    def take(names: Iterator[str]) -> list[Cell]:
        return columns.pop(next((name for name in names if name in columns), None), [])  # type: ignore[arg-type]

    lows = take(name for name in numeric if heads_an_end(name, headers.LOW_ENDS))
    highs = take(name for name in numeric if heads_an_end(name, headers.HIGH_ENDS))
    wholes = take(filter(heads_rolls, numeric))
    if highs and not (lows or wholes):
        lows = [
            highs[0].with_text("1"),
            *(b.with_text(str(a.high + 1)) for a, b in pairwise(highs)),
        ]
    if lows and not (highs or wholes):
        highs = [*(a.with_text(str(b.low - 1)) for a, b in pairwise(lows)), Cell("")]
    # Some rows may give one roll, and others the two ends of a range.
    ranges = list(map(_between, lows or wholes, highs or wholes))
    return [
        whole if whole.text else both for whole, both in zip(wholes or ranges, ranges, strict=True)
    ]


def _between(low: Cell, high: Cell) -> Cell:
    if low.is_empty:
        return high.with_text("" if high.is_empty else f"{high.text} or less")
    return low.with_text(f"{low.text}+" if high.is_empty else f"{low.text} to {high.text}")
