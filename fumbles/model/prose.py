"""A table's text as it was parsed: words, dice to roll, and places for rolls and names."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from fumbles.dice.notation import Expression
from fumbles.text import fold


class Inline(NamedTuple):
    """Dice that are rolled in place, such as `[[1d4]]`, and the plain words right `after` them."""

    written: str
    expression: Expression
    after: str = ""

    @property
    def counts(self) -> str:
        """The word for what the dice count, in the singular: the `round` of `[[1d4]] rounds`."""
        word = re.match(r" (\w+)", self.after)
        return _singular(word[1]) if word else ""

    def words_until(self, counted: str) -> float:
        """How many words stand between the dice and `counted`: 1 in `[[1d4]] more rounds`."""
        words = list(map(_singular, re.findall(r"\w+", self.after)))
        return words.index(counted) if counted in words else math.inf


def _singular(word: str) -> str:
    return fold(word).removesuffix("s")


class Placed(NamedTuple):
    """Marks the place for the follow-up roll with that `label`, such as `[[to hit]]`."""

    label: str
    after: str = ""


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
    return text.parts if isinstance(text, Prose) else (text,)


def dice_in(text: str) -> list[Inline]:
    """The dice that `text` rolls in place."""
    return [part for part in parts_of(text) if isinstance(part, Inline)]
