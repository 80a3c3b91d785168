"""The words that are given to a person, a weapon or a scene, and which old ones they replace."""

from collections.abc import Iterable, Sequence
from functools import cache

from fumbles.errors import UsageError
from fumbles.marks import Command, Text
from fumbles.model.tables import Table
from fumbles.resolve.names import full_name
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import are_dice, read_words, understood, vocabulary
from fumbles.text import fold, one_line, quoted, suggestion


class NewWords:
    """Words to remember, checked against every table. `NAME=` forgets that input.

    `owner` is whom they are for, so that an error can show how to give them a weapon.
    """

    def __init__(self, typed: Iterable[str], tables: Sequence[Table], owner: str = "") -> None:
        self._tables = tables
        self._subjects = cache(self._subjects_of)
        self.words: list[str] = []
        self._forgetting: list[str] = []
        for word in map(one_line, typed):
            if word.endswith("=") and self._subjects(word):
                self._forgetting.append(word)
                continue
            for new in self._spelt_out(word, owner):
                for earlier in self.words:
                    if earlier != new and self._are_rivals(earlier, new):
                        clash = f"{quoted(earlier)} and {quoted(new)} contradict"
                        raise UsageError(f"{clash}; keep one of them")
                self.words.append(new)

    def __bool__(self) -> bool:
        return bool(self.words or self._forgetting)

    def spares(self, old: str) -> bool:
        """Whether no new word replaces the `old` one."""
        return not any(self._are_rivals(old, new) for new in self.words + self._forgetting)

    def over(self, old: Iterable[str]) -> tuple[str, ...]:
        """Those of the `old` words that no new one replaces, and then the new ones."""
        return tuple(dict.fromkeys([*filter(self.spares, old), *self.words]))

    def _are_rivals(self, word: str, other: str) -> bool:
        """Whether two words are about the same thing, in every table that has them both."""
        ours, theirs = self._subjects(word), self._subjects(other)
        shared = [ours[file] & theirs[file] for file in ours if file in theirs]
        return bool(shared) and all(shared)

    def _subjects_of(self, word: str) -> dict[str, set[str]]:
        """The inputs that `word` sets or forgets, by the file of each table that has it."""
        if word.endswith("="):
            name = fold(word.removesuffix("="))
            return {table.file: {name} for table in self._tables if name in table.inputs}
        return {file: set(said.inputs_given) for file, said in self._meanings(word).items()}

    def _meanings(self, word: str) -> dict[str, Situation]:
        meanings = {table.file: understood(table, word) for table in self._tables}
        return {file: said for file, said in meanings.items() if said and not said.is_of_one_roll}

    def _spelt_out(self, word: str, owner: str) -> list[str]:
        """`ac` as `armed crowded`, and `1d8` as `damage=1d8`, so that any table can read them."""
        name, equals, value = word.partition("=")
        for meant in self._meanings(word).values():
            if len(meant.choices) > 1:
                return list(meant.choices.values())
            if are_dice(word):
                return [f"{each}={word}" for each in meant.amounts]
            return [fold(name) + equals + value]
        for table in self._tables:
            if equals and fold(name) in table.inputs:
                # The table has this input, and can say best what is wrong with its value.
                read_words(table, [word])
        words = [each for table in self._tables for each in vocabulary(table)]
        unknown = f"no table has the word {quoted(word)}{suggestion(name + equals, words)}"
        advice = Text("'", Command("list"), "' shows each table's words")
        if owner and word.isalpha():
            advice += f", and a weapon is written {full_name(owner, word)}"
        raise UsageError(f"{unknown}; " + advice)
