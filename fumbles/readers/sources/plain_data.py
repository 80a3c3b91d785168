"""Finds the lists in the JSON or YAML of someone's own little roller, and makes a grid of each.

    {"name": "Botches", "die": "d6", "melee": [...], "ranged": [...]}

A list may stand under any names. Lists beside each other that are for the same die are the columns
of one table, and any others are tables of their own. `records` reads the rows of each.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from fumbles.loader.nodes import Items, Node, Pairs, text_of
from fumbles.readers.cells import Grid, Row
from fumbles.readers.headers import heads_part, heads_rolls, stated_dice
from fumbles.readers.records.rows import as_rows
from fumbles.readers.records.shapes import WRAPPERS, records_in
from fumbles.readers.records.values import cell_of, key_words
from fumbles.readers.tally import Tally
from fumbles.text import one_line

_NAME_KEYS = ("name", "title", "table name", "caption")
_DIE_KEYS = ("die", "dice", "formula", "roll", "sides", "die type", "dice type", "die size")
_HEADER_KEYS = ("columns", "headers", "header", "col labels")
_KEYS_OF_NO_TABLE = ("tags", "keywords", "authors", "credits", "sources", "notes", "col styles")
_FEWEST_SPACES_IN_A_SENTENCE = 4


class _Place(NamedTuple):
    """What the mappings around a list say of it: its names, its die and its header.

    `preface` is the nearest of their texts that mentions dice, under whatever key.
    """

    names: tuple[str, ...] = ()
    die: str = ""
    header: Sequence[Node] = ()
    preface: str = ""

    def named(self, name: str) -> "_Place":
        if not name or name.lower() in WRAPPERS:
            return self
        return self._replace(names=(*self.names, name))


def plain_grids(root: Node, tally: Tally) -> Iterator[Grid]:
    """Make a grid of each list of results in a document."""
    return _grids_in(root, _Place(), tally)


def _grids_in(node: Node, place: _Place, tally: Tally) -> Iterator[Grid]:
    if isinstance(node, Pairs):
        place = _described_by(node, place)
    if rows := _rows_in(node, place, tally):
        for row in rows:
            tally.add_row((cell.text for cell in row), node.line)
        yield Grid(rows, headings=place.names, preface=place.die or place.preface)
    elif isinstance(node, Items):
        for item in node.items:
            yield from _grids_in(item, place, tally)
    elif isinstance(node, Pairs):
        yield from _grids_under_names(node, place, tally)


def _rows_in(node: Node, place: _Place, tally: Tally) -> list[Row]:
    if isinstance(node, Items) and node.items and all(map(_is_a_row_of_cells, node.items)):
        rows = [place.header, *(item.items for item in node.items if isinstance(item, Items))]
        return [list(map(cell_of, row)) for row in rows if row]
    if records := records_in(node):
        return as_rows(records, place.die, tally)
    return []


def _is_a_row_of_cells(node: Node) -> bool:
    """Whether it is like `[1, 3, "You slip."]`, which leaves the layouts to say what is what."""
    return isinstance(node, Items) and not any(isinstance(item, Pairs) for item in node.items)


def _described_by(mapping: Pairs, place: _Place) -> _Place:
    for key, value in mapping.pairs:
        words = key_words(key).lower()
        text = one_line(text_of(value))
        if words in _NAME_KEYS and text and place.names[-1:] != (text,):
            place = place.named(text)
        elif words in _DIE_KEYS and text.isdecimal():
            place = place._replace(die=f"d{text}")
        elif words in _DIE_KEYS and heads_rolls(text):
            place = place._replace(die=text)
        elif words in _HEADER_KEYS and isinstance(value, Items):
            place = place._replace(header=value.items)
        if text and stated_dice(text):
            place = place._replace(preface=text)
    return place


def _grids_under_names(mapping: Pairs, place: _Place, tally: Tally) -> list[Grid]:
    grids: list[Grid] = []
    for key, value in mapping.pairs:
        name = key_words(key)
        if name.lower() not in (*_KEYS_OF_NO_TABLE, *_HEADER_KEYS):
            grids += _grids_in(value, place.named(name), tally)
    if any(map(_has_sentences, grids)):
        grids = [grid for grid in grids if not _is_a_setting(grid)]
    if not _are_columns(grids, place):
        return grids
    return [grid._replace(column_name=grid.headings[-1]) for grid in grids]


def _has_sentences(grid: Grid) -> bool:
    cells = chain.from_iterable(grid.rows)
    return any(cell.text.count(" ") >= _FEWEST_SPACES_IN_A_SENTENCE for cell in cells)


def _is_a_setting(grid: Grid) -> bool:
    """Whether it is a list of words for a program, such as `["oops", "n1"]`."""
    texts = [cell.text for row in grid.rows[1:] for cell in row[1:]]
    return all(text.islower() and " " not in text for text in texts)


def _are_columns(grids: Sequence[Grid], place: _Place) -> bool:
    """Whether the lists stand right under names for situations, and end at the same roll."""
    if any(len(grid.headings) != len(place.names) + 1 for grid in grids):
        return False
    if any(heads_part(grid.headings[-1]) for grid in grids):
        return False
    highest_rolls = {grid.rows[-1][0].high for grid in grids}
    return len(highest_rolls) == 1
