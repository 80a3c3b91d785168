"""Splits what follows a command's name into its bare words and its settings."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# A word, or a setting whose value may be in quotes.
_DND5E_ARGUMENT = r'(?:[^\s"]|"[^"]*")+'


class Arguments(NamedTuple):
    """The `words` of a command in order, and its `settings` by name."""

    words: list[str]
    settings: dict[str, str]

    @classmethod
    def of_dnd5e(cls, text: str) -> "Arguments":
        """Read `con dc=15 format=long`."""
        return cls._sorted(re.findall(_DND5E_ARGUMENT, text), sign="=")

    @classmethod
    def of_pathfinder(cls, text: str) -> "Arguments":
        """Read `reflex|dc:20|basic`."""
        return cls._sorted(text.split("|"), sign=":")

    @classmethod
    def _sorted(cls, parts: Iterable[str], sign: str) -> "Arguments":
        words = []
        settings = {}
        for part in parts:
            name, has_a_value, value = part.strip().partition(sign)
            if has_a_value and name.isalpha():
                settings[name] = value.strip('" ')
            else:
                words.append(part.strip('" '))
        return cls(words, settings)

    def values(self, *names: str) -> list[str]:
        """The bare words, and then the values of those settings."""
        return [*self.words, *(self.settings[name] for name in names if name in self.settings)]
