"""Holds a table's text as it was parsed: words, dice to roll, and places for rolls and names."""

from collections.abc import Sequence
from typing import NamedTuple

from fumbles.dice.expressions import Expression


class Inline(NamedTuple):
    """Stands for dice that are rolled in place, such as `[[1d4]]`."""

    written: str
    expression: Expression


class Placed(NamedTuple):
    """Marks the place for the follow-up roll with that `label`, such as `[[to hit]]`."""

    label: str


class Role(NamedTuple):
    """Marks a `phrase` such as "the attacker", which gives way to a name where one is known.

    `key` says whose name: `who`, `target`, a pick's label or a names input.
    """

    key: str
    phrase: str


class WeaponWord(str):
    """Marks the last word of "the attacker's weapon", which gives way to the weapon's name."""


Part = str | Inline | Placed | Role


class Prose(str):
    """Carries the `parts` of a text that is more than words.

    As a string, it is what the table says.
    """

    parts: tuple[Part, ...]


def parts_of(text: str) -> Sequence[Part]:
    """Return the parts of any text. A plain string is its own only part."""
    if isinstance(text, Prose):
        return text.parts
    return (text,)


def words_after(parts: Sequence[Part], index: int) -> str:
    """Return the plain words that directly follow the part at `index`."""
    if index + 1 == len(parts):
        return ""
    following = parts[index + 1]
    if isinstance(following, str):
        return following
    return ""


def dice_in(text: str) -> list[tuple[Inline, str]]:
    """List the dice that `text` rolls in place, each with the words that follow."""
    parts = parts_of(text)
    numbered = enumerate(parts)
    return [(part, words_after(parts, at)) for at, part in numbered if isinstance(part, Inline)]
