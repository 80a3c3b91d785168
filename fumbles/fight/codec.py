"""How a text keeps its marks in the store: as control characters around their words.

Those characters are stripped from all that people type or write, so no table and no name can
forge one. A person in a text is a `Name` mark, and a rename changes those and nothing else.
"""

import json
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import UnionType
from typing import Any, TypeVar, overload

import msgspec

from fumbles.dice.notation import parse_dice
from fumbles.errors import NotationError
from fumbles.marks import (
    Aside,
    CaseLabel,
    LiveDice,
    Name,
    RolledValue,
    Ruling,
    Text,
    Title,
)
from fumbles.text import fold

Stored = TypeVar("Stored")

UNREADABLE = (json.JSONDecodeError, msgspec.ValidationError)

_SIGNS: dict[type[Text], str] = {
    Name: "\x01",
    RolledValue: "\x02",
    LiveDice: "\x03",
    Title: "\x04",
    CaseLabel: "\x05",
    Ruling: "\x06",
    Aside: "\x0e",
}
_END = "\x10"
_KINDS = {sign: kind for kind, sign in _SIGNS.items()}
_ANY_SIGN = f"([{''.join(_KINDS)}{_END}])"
_A_NAME = f"(?<={_SIGNS[Name]})[^{_END}]*"


def encode(value: object) -> str:
    """`value` as the JSON that the store holds."""
    # msgspec's own JSON refuses the lone surrogates by which Python spells a path that is no UTF-8.
    return json.dumps(msgspec.to_builtins(value, enc_hook=as_stored), separators=(",", ":"))


@overload
def decode(stored: object, kind: type[Stored]) -> Stored: ...
@overload
def decode(stored: object, kind: UnionType) -> Any: ...
def decode(stored: object, kind: Any) -> Any:
    """The value that `stored` stands for. Anything but one of that `kind` is `UNREADABLE`."""
    return msgspec.convert(json.loads(str(stored)), kind, dec_hook=_as_a_text)


def convert(value: object, kind: type[Stored]) -> Stored:
    """A value of that `kind`, from dicts and lists whose texts have marks, stored or not."""
    return msgspec.convert(
        msgspec.to_builtins(value, enc_hook=as_stored), kind, dec_hook=_as_a_text
    )


def renamed(value: Stored, names: Mapping[str, str]) -> Stored:
    """A copy of `value`, with the new name wherever it has one of the folded old `names`."""

    def rename(text: str) -> str:
        return re.sub(_A_NAME, lambda name: names.get(fold(name[0]), name[0]), text)

    return convert(_with_each_text(value, rename), type(value))


def plain(value: object) -> Any:
    """`value` as dicts and lists, with no marks."""
    return _with_each_text(value, lambda text: re.sub(_ANY_SIGN, "", text))


def as_stored(text: str) -> str:
    """`text` as the store holds it. A kind of mark that has no sign is stored as its words."""
    if not isinstance(text, Text):
        return str(text)
    words = "".join(map(as_stored, text.parts))
    return _SIGNS[type(text)] + words + _END if type(text) in _SIGNS else words


@lru_cache(maxsize=1024)
def from_stored(stored: str) -> Text:
    """The text that `stored` stands for. A fight has the same few many times over."""
    kinds: list[type[Text]] = []
    parts: list[list[str]] = [[]]
    for piece in re.split(_ANY_SIGN, stored):
        if piece in _KINDS:
            kinds.append(_KINDS[piece])
            parts.append([])
        elif piece == _END and kinds:
            mark = _mark(kinds.pop(), Text(*parts.pop()))
            parts[-1].append(mark)
        else:
            parts[-1].append(piece)
    return Text(*(part for unended in parts for part in unended))


def _mark(kind: type[Text], text: Text) -> Text:
    if kind is not LiveDice:
        return kind(*text.parts)
    try:
        return LiveDice(parse_dice(text), written=str(text))
    except NotationError as error:
        raise ValueError(error) from None


def _as_a_text(_: type, stored: str) -> Text:
    """msgspec calls this for `Text`, the one type of ours that it does not know."""
    return from_stored(stored)


def _with_each_text(value: object, change: Callable[[str], str]) -> Any:
    def walk(part: object) -> object:
        match part:
            case str():
                return change(part)
            case dict():
                return {key: walk(each) for key, each in part.items()}
            case list() | tuple():
                return [walk(each) for each in part]
        return part

    return walk(msgspec.to_builtins(value, enc_hook=as_stored))
