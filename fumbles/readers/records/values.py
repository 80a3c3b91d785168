"""Writes a key of plain data as a header, and any value as the text of a cell."""

import re
from collections.abc import Sequence

from fumbles.loader.nodes import Items, Node, Null, Pair, Pairs, text_of
from fumbles.readers.cells import NOTHING, Cell
from fumbles.readers.decoding import without_escapes
from fumbles.readers.headers import heads_prose
from fumbles.readers.markup import from_plain_text
from fumbles.text import one_line, sentence

YES = "yes"
"""The text for a value that is true."""

_YES_OR_NO = {"true": YES, "false": NOTHING}
_LATER_CAPITAL = r"(?<=[a-z])[A-Z](?![A-Z])"


def key_words(key: Node) -> str:
    """A key such as `minRoll` or `min_roll`, as words."""
    spaced = re.sub(_LATER_CAPITAL, lambda capital: f" {capital.group().lower()}", text_of(key))
    return one_line(spaced.replace("_", " "))


def cell_of(node: Node) -> Cell:
    """A value as a cell. A list or a mapping is written out, so that nothing in it is lost."""
    text = without_escapes(_as_text(node))
    return from_plain_text(text).cell(node.line, node.column)


def _as_text(node: Node) -> str:
    if isinstance(node, Pairs):
        return _mapping_as_text(node.pairs) or NOTHING
    if isinstance(node, Items):
        return _list_as_text([_as_text(item) for item in node.items])
    if isinstance(node, Null):
        return NOTHING
    text = text_of(node)
    return _YES_OR_NO.get(text, text) or NOTHING


def _mapping_as_text(pairs: Sequence[Pair]) -> str:
    if all(heads_prose(key_words(key)) for key, _ in pairs):
        return " ".join(sentence(_as_text(value)) for _, value in pairs)
    return ", ".join(f"{key_words(key)}: {_as_text(value)}" for key, value in pairs)


def _list_as_text(texts: Sequence[str]) -> str:
    are_numbers = all(text.removeprefix("-").isdecimal() for text in texts)
    if are_numbers and len(texts) == 2:
        return " to ".join(texts)
    if all(text.endswith((".", "!")) for text in texts):
        return " ".join(texts) or NOTHING
    if any("," in text for text in texts):
        return "; ".join(texts)
    return ", ".join(texts)
