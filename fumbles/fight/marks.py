"""How a text's spans are kept in the store: as control characters around their words.

Those characters are stripped from all that people type or write, so no table and no name can
forge one. They are part of store format 2, and no other module knows of them.
"""

import re
from typing import NamedTuple

from fumbles.dice.notation import parse_dice
from fumbles.errors import NotationError
from fumbles.spans import (
    Aside,
    CaseLabel,
    LiveDice,
    Name,
    RolledValue,
    Ruling,
    Text,
    Title,
    parts_in,
)

_MARKS: dict[type[Text], str] = {
    Name: "\x01",
    RolledValue: "\x02",
    LiveDice: "\x03",
    Title: "\x04",
    CaseLabel: "\x05",
    Ruling: "\x06",
    Aside: "\x0e",
}
_END = "\x10"
_KINDS = {mark: kind for kind, mark in _MARKS.items()}
_ANY_MARK = re.compile(f"([{''.join(_KINDS)}{_END}])")


class _OpenSpan(NamedTuple):
    """A span whose end has not been reached yet, with its parts so far."""

    kind: type[Text]
    parts: list[str]


def to_marks(text: str) -> str:
    """`text` as the store holds it. A kind of span that has no mark is stored as its words."""
    pieces = []
    for part in parts_in(text):
        if not isinstance(part, Text):
            pieces.append(part)
            continue
        words = "".join(map(to_marks, part.parts))
        if type(part) in _MARKS:
            words = _MARKS[type(part)] + words + _END
        pieces.append(words)
    return "".join(pieces)


def from_marks(stored: str) -> str:
    """The text that `stored` stands for. Marks that do not pair up are passed over."""
    if stored.isprintable():
        return stored
    spans = [_OpenSpan(Text, parts=[])]
    for piece in _ANY_MARK.split(stored):
        if piece in _KINDS:
            spans.append(_OpenSpan(_KINDS[piece], parts=[]))
        elif piece != _END:
            spans[-1].parts.append(piece)
        elif len(spans) > 1:
            ended = spans.pop()
            spans[-1].parts.append(_closed(ended))
    return Text(*(part for span in spans for part in span.parts))


def _closed(span: _OpenSpan) -> str:
    words = "".join(span.parts)
    if span.kind is RolledValue:
        return RolledValue(words)
    if span.kind is not LiveDice:
        return span.kind(*span.parts)
    try:
        return LiveDice(parse_dice(words), written=words)
    except NotationError:
        # Dice that cannot be rolled are still worth reading.
        return words
