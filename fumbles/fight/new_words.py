"""The words that are given to a person, a weapon or a scene, and which old ones they replace."""

from collections.abc import Sequence

from fumbles.answer.names import full_name
from fumbles.errors import UsageError
from fumbles.hints import Command
from fumbles.model import Table
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import are_dice, read_words, understood, vocabulary
from fumbles.spans import Text
from fumbles.text import fold, one_line, quoted, suggestion


class NewWords:
    """Words to remember, checked against every table. `NAME=` forgets that input.

    `owner` is whom they are for, so that an error can show how to give them a weapon.
    """

    def __init__(self, words: Sequence[str], tables: Sequence[Table], owner: str = "") -> None:
        self._tables = tables
        self._owner = owner
        self._words: list[str] = []
        self._forgetting: list[str] = []
        self._subjects: dict[str, dict[str, set[str]]] = {}
        for word in map(one_line, words):
            if word.endswith("=") and self._subjects_of(word):
                self._forgetting.append(word)
                continue
            for plain_word in self._spelt_out(word):
                self._add(plain_word)

    @property
    def are_any(self) -> bool:
        """Whether any word was given."""
        return bool(self._words or self._forgetting)

    def over(self, old: Sequence[str]) -> tuple[str, ...]:
        """Those of the `old` words that no new one replaces, and then the new ones."""
        new = [*self._words, *self._forgetting]
        kept = [word for word in old if not any(self._are_rivals(word, each) for each in new)]
        return tuple(dict.fromkeys([*kept, *self._words]))

    def _add(self, word: str) -> None:
        for earlier in self._words:
            if earlier != word and self._are_rivals(earlier, word):
                clash = f"{quoted(earlier)} and {quoted(word)} contradict"
                raise UsageError(f"{clash}; keep one of them")
        self._words.append(word)

    def _are_rivals(self, word: str, other: str) -> bool:
        """Whether two words are about the same thing, in every table that has them both."""
        ours = self._subjects_of(word)
        theirs = self._subjects_of(other)
        shared = [ours[file] & theirs[file] for file in ours if file in theirs]
        return bool(shared) and all(shared)

    def _subjects_of(self, word: str) -> dict[str, set[str]]:
        """The inputs that `word` sets or forgets, by the file of each table that has it."""
        if word not in self._subjects:
            self._subjects[word] = self._find_subjects(word)
        return self._subjects[word]

    def _find_subjects(self, word: str) -> dict[str, set[str]]:
        if word.endswith("="):
            name = fold(word.removesuffix("="))
            return {table.file: {name} for table in self._tables if name in table.inputs}
        return {file: set(said.inputs_given) for file, said in self._meanings(word).items()}

    def _spelt_out(self, word: str) -> list[str]:
        """`ac` as `armed crowded`, and `1d8` as `damage=1d8`, so that any table can read them."""
        meanings = list(self._meanings(word).values())
        if not meanings:
            raise self._unknown(word)
        meant = meanings[0]
        if len(meant.choices) > 1:
            return list(meant.choices.values())
        if are_dice(word):
            return [f"{name}={word}" for name in meant.amounts]
        name, equals, value = word.partition("=")
        return [fold(name) + equals + value]

    def _meanings(self, word: str) -> dict[str, Situation]:
        """What each table that has `word` makes of it, by the table's file."""
        meanings = {}
        for table in self._tables:
            said = understood(table, word)
            if said is not None and not said.is_of_one_roll:
                meanings[table.file] = said
        return meanings

    def _unknown(self, word: str) -> UsageError:
        name, equals, _ = word.partition("=")
        for table in self._tables:
            if equals and fold(name) in table.inputs:
                # The table has this input, and can say best what is wrong with its value.
                try:
                    read_words(table, [word])
                except UsageError as error:
                    return error
        words = [each for table in self._tables for each in vocabulary(table)]
        unknown = f"no table has the word {quoted(word)}{suggestion(name + equals, words)}"
        advice = Text("'", Command("list"), "' shows each table's words")
        if self._owner and word.isalpha():
            advice += f", and a weapon is written {full_name(self._owner, word)}"
        return UsageError(Text(f"{unknown}; ", advice))
