"""The rules for adding, removing and renaming people, and for the words remembered of them."""

import re
from collections.abc import Sequence
from contextlib import suppress

from fumbles import limits
from fumbles.errors import FightError, UsageError, command
from fumbles.fight.events import PARTY, Joined, Member, Removed, Renamed
from fumbles.fight.state import Combatant, Fight
from fumbles.model import Table
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import Words, are_dice, is_number, vocabulary
from fumbles.text import fold, listed, one_line, quoted, suggestion

_GROUP = r"(.*?\D)([0-9]{1,9}) ?[-–] ?\1?([0-9]{1,9})"


def names_in(text: str) -> list[str]:
    """One name, or the six that `orc1-6` stands for."""
    name = checked_name(text)
    group = re.fullmatch(_GROUP, name)
    if not group:
        return [name]
    numbers = range(int(group[2]), int(group[3]) + 1)
    if not 1 <= len(numbers) <= limits.GROUP:
        raise UsageError(
            f"{quoted(name)} should count upwards, within the limit of {limits.GROUP} at once; "
            "write it like orc1-6"
        )
    return [f"{group[1]}{number:0{len(group[2])}}" for number in numbers]


def checked_name(text: str) -> str:
    name = one_line(text).removeprefix("@").strip()
    if not name or is_number(name) or "=" in name:
        raise UsageError(f"{quoted(text)} cannot be a name; put the name first, like Bran armed")
    return name


def known(fight: Fight, name: str) -> Combatant:
    name = one_line(name).removeprefix("@")
    if fold(name) not in fight.combatants:
        advice = f"use {listed(fight.names)}" if fight.names else f"see '{command('party')}'"
        raise UsageError(
            f"nobody is called {quoted(name)}{suggestion(name, fight.names)}; {advice}"
        )
    return fight.combatant(name)


def joined(fight: Fight, names: Sequence[str], side: str | None, words: "NewWords") -> Joined:
    """Someone who is there already keeps their side, and any word that no new one replaces."""
    if side is not None and not one_line(side):
        raise UsageError("the side has no name; give it one, like foes")
    return Joined(
        tuple(
            Member(each.name, fold(one_line(side or each.side or PARTY)), words.over(each.words))
            for each in map(fight.combatant, names)
        )
    )


def removed(fight: Fight, text: str) -> Removed:
    names = [text] if fold(text) in fight.combatants else names_in(text)
    present = [name for name in names if fold(name) in fight.combatants]
    return Removed(tuple(known(fight, name).name for name in present or names))


def renamed(fight: Fight, old: str, new: str) -> Renamed:
    """A name that is taken is allowed where one of the two has no side: that mends a typo."""
    before, name = known(fight, old), checked_name(new)
    if fold(name) == fold(before.name):
        return Renamed(before.name, name)
    other = fight.combatant(name)
    if before.side and other.side:
        raise FightError(f"{other.name} is someone else; pick another name, or remove them first")
    return Renamed(before.name, other.name)


class NewWords:
    """Words to remember of someone, checked against every table. `NAME=` forgets that input."""

    def __init__(self, words: Sequence[str], tables: Sequence[Table]) -> None:
        self._tables = tables
        self._words: list[str] = []
        self._replaced: set[tuple[str, str]] = set()
        for word in map(one_line, words):
            name = fold(word.removesuffix("="))
            having = {(table.file, name) for table in tables if name in table.inputs}
            if word.endswith("=") and having:
                self._replaced |= having
            else:
                self._add(word)

    def over(self, old: Sequence[str]) -> tuple[str, ...]:
        kept = [word for word in old if self._replaced.isdisjoint(self._inputs_set_by(word))]
        return tuple(dict.fromkeys([*kept, *self._words]))

    def _add(self, word: str) -> None:
        for each in self._spelt_out(word):
            inputs = self._inputs_set_by(each)
            for earlier in self._words:
                if earlier != each and not inputs.isdisjoint(self._inputs_set_by(earlier)):
                    clash = f"{quoted(earlier)} and {quoted(each)} contradict"
                    raise UsageError(f"{clash}; keep one of them")
            self._words.append(each)
            self._replaced |= inputs

    def _spelt_out(self, word: str) -> list[str]:
        """`ac` as `armed crowded`, and `1d8` as `damage=1d8`, so that any table can read them."""
        meant = next((said for _, said in self._meanings(word)), None)
        if meant is None:
            raise self._unknown(word)
        if len(meant.choices) > 1:
            return list(meant.choices.values())
        if are_dice(word):
            return [f"{name}={word}" for name in meant.amounts]
        name, equals, value = word.partition("=")
        return [fold(name) + equals + value]

    def _meanings(self, word: str) -> list[tuple[Table, Situation]]:
        found = []
        for table in self._tables:
            with suppress(UsageError):
                found.append((table, Words(table, explains=False).read([word]).situation()))
        return [(table, s) for table, s in found if not (s.typed or s.who or s.target)]

    def _inputs_set_by(self, word: str) -> set[tuple[str, str]]:
        return {
            (table.file, name) for table, said in self._meanings(word) for name in said.inputs_given
        }

    def _unknown(self, word: str) -> UsageError:
        name, equals, _ = word.partition("=")
        for table in (table for table in self._tables if equals and fold(name) in table.inputs):
            try:
                Words(table).read([word])
            except UsageError as error:
                return error
        words = [each for table in self._tables for each in vocabulary(table)]
        unknown = f"no table has the word {quoted(word)}{suggestion(name + equals, words)}"
        return UsageError(f"{unknown}; '{command('list')}' shows each table's words")
