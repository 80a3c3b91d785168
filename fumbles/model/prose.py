"""A table's text in its parsed form: plain words, dice to roll, and places for rolls and names."""

from collections.abc import Sequence
from typing import NamedTuple

from fumbles.dice.expressions import Expression


class Inline(NamedTuple):
    """`[[1d4]]`: dice that are rolled in place."""

    written: str
    expression: Expression


class Placed(NamedTuple):
    """`[[to hit]]`: the place for the follow-up roll with that label."""

    label: str


class Role(NamedTuple):
    """A phrase such as "the attacker", which gives way to a name where one is known."""

    key: str
    phrase: str


Part = str | Inline | Placed | Role


class Prose(str):
    """Text with more in it than words. As a string, it is what the table says."""

    parts: tuple[Part, ...]


def parts_of(text: str) -> Sequence[Part]:
    return text.parts if isinstance(text, Prose) else (text,)
