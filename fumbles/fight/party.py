"""The rules for adding, removing and renaming people, and for the words remembered of them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fumbles import limits
from fumbles.errors import FightError, UsageError
from fumbles.fight.events import PARTY, Joined, Member, Removed, Renamed
from fumbles.fight.state import Combatant, Fight
from fumbles.hints import Command
from fumbles.model import Table
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import are_dice, is_number, read_words, understood, vocabulary
from fumbles.spans import Text
from fumbles.text import fold, listed, one_line, quoted, suggestion

# Several numbered people at once: `orc1-6`, or `orc1-orc6`.
_GROUP = r"(?P<stem>.*?\D)(?P<first>[0-9]{1,9}) ?[-–] ?(?P=stem)?(?P<last>[0-9]{1,9})"
_SHORTEST_NAME_WITH_A_SLIP = 3


# The steps.


def joined(fight: Fight, names: Sequence[str], side: str | None, words: "NewWords") -> Joined:
    """Add people. Someone who is there keeps their side, and any word that no new one replaces."""
    if side is not None and not one_line(side):
        raise UsageError("the side has no name; give it one, like foes")
    members = []
    for person in map(fight.combatant, names):
        their_side = fold(one_line(side or person.side or PARTY))
        members.append(Member(person.name, their_side, words.over(person.words)))
    return Joined(tuple(members))


def removed(fight: Fight, text: str) -> Removed:
    """Remove someone, or those of a group such as `orc1-6` who are there."""
    if not fight.knows(text):
        names = names_in(text)
    else:
        names = [text]
    present = [name for name in names if fight.knows(name)]
    return Removed(tuple(known(fight, name).name for name in present or names))


def renamed(fight: Fight, old: str, new: str) -> Renamed:
    """Rename someone. A name may be taken where one of the two has no side: that mends a typo."""
    person = known(fight, old)
    name = checked_name(new)
    if fold(name) == fold(person.name):
        return Renamed(person.name, name)
    other = fight.combatant(name)
    if person.side and other.side:
        raise FightError(f"{other.name} is someone else; pick another name, or remove them first")
    return Renamed(person.name, other.name)


# Names.


def names_in(text: str) -> list[str]:
    """The names that `text` stands for: one, or the six of `orc1-6`."""
    name = checked_name(text)
    group = re.fullmatch(_GROUP, name)
    if not group:
        return [name]
    numbers = range(int(group["first"]), int(group["last"]) + 1)
    if not 1 <= len(numbers) <= limits.GROUP:
        raise UsageError(
            f"{quoted(name)} should count upwards, within the limit of {limits.GROUP} at once; "
            "write it like orc1-6"
        )
    digits = len(group["first"])
    return [group["stem"] + str(number).zfill(digits) for number in numbers]


def checked_name(text: str) -> str:
    """`text` as a name for someone new, unless a roll would take it for something else."""
    name = one_line(text).removeprefix("@").strip()
    if not name or is_number(name) or "=" in name:
        raise UsageError(f"{quoted(text)} cannot be a name; put the name first, like Bran armed")
    return name


def known(fight: Fight, name: str) -> Combatant:
    """The one of that name. It is an error if there is nobody."""
    name = one_line(name).removeprefix("@")
    if fight.knows(name):
        return fight.combatant(name)
    unknown = f"nobody is called {quoted(name)}{suggestion(name, fight.names)}"
    if fight.names:
        raise UsageError(f"{unknown}; use {listed(fight.names)}")
    raise UsageError(Text(f"{unknown}; see '", Command("party"), "'"))


def near_name(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `name` is a slip away from. Names that differ in a number are not."""
    typed = fold(name)
    spellings = {fold(each): each for each in names}
    if typed in spellings or len(typed) < _SHORTEST_NAME_WITH_A_SLIP or "/" in typed:
        return None
    for other, spelling in spellings.items():
        if _are_one_slip_apart(typed, other) and _without_digits(typed) != _without_digits(other):
            return spelling
    return None


def _are_one_slip_apart(typed: str, meant: str) -> bool:
    while typed and meant and typed[0] == meant[0]:
        typed = typed[1:]
        meant = meant[1:]
    is_added = typed[1:] == meant
    is_dropped = typed == meant[1:]
    is_changed = typed[1:] == meant[1:]
    is_swapped = typed[1:2] + typed[:1] + typed[2:] == meant
    return is_added or is_dropped or is_changed or is_swapped


def _without_digits(name: str) -> str:
    return "".join(char for char in name if not char.isdigit()).strip(" -#")


# Remembered words.


class _TableInput(NamedTuple):
    """One input of one table. Two words that set the same one are about the same thing."""

    file: str
    name: str


class NewWords:
    """Words to remember of someone, checked against every table. `NAME=` forgets that input."""

    def __init__(self, words: Sequence[str], tables: Sequence[Table]) -> None:
        self._tables = tables
        self._words: list[str] = []
        self._replaced: set[_TableInput] = set()
        for word in map(one_line, words):
            forgotten = self._inputs_forgotten_by(word)
            if forgotten:
                self._replaced |= forgotten
                continue
            for plain_word in self._spelt_out(word):
                self._add(plain_word)

    def over(self, old: Sequence[str]) -> tuple[str, ...]:
        """Those of the `old` words that no new one replaces, and then the new ones."""
        kept = [word for word in old if self._replaced.isdisjoint(self._inputs_set_by(word))]
        return tuple(dict.fromkeys([*kept, *self._words]))

    def _add(self, word: str) -> None:
        inputs = self._inputs_set_by(word)
        for earlier in self._words:
            if earlier != word and inputs & self._inputs_set_by(earlier):
                clash = f"{quoted(earlier)} and {quoted(word)} contradict"
                raise UsageError(f"{clash}; keep one of them")
        self._words.append(word)
        self._replaced |= inputs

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

    def _inputs_set_by(self, word: str) -> set[_TableInput]:
        inputs = set()
        for file, said in self._meanings(word).items():
            inputs |= {_TableInput(file, name) for name in said.inputs_given}
        return inputs

    def _inputs_forgotten_by(self, word: str) -> set[_TableInput]:
        if not word.endswith("="):
            return set()
        name = fold(word.removesuffix("="))
        return {_TableInput(table.file, name) for table in self._tables if name in table.inputs}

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
        return UsageError(Text(f"{unknown}; '", Command("list"), "' shows each table's words"))
