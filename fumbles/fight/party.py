"""The party's steps, which add, remove and rename people, and the words remembered of them."""

import re
import time
from collections.abc import Iterable, Sequence
from functools import cache

from fumbles import limits
from fumbles.errors import FightError, UsageError
from fumbles.fight.deeds import Added, Deed, Removed, Renamed
from fumbles.fight.names import are_numbered_alike, known_bearer, names_in, new_names_in, present
from fumbles.fight.people import PARTY, Bearer, Person, Weapon
from fumbles.fight.state import Fight
from fumbles.marks import Command, Text
from fumbles.model.effects import WHO
from fumbles.model.tables import Table
from fumbles.resolve.names import GROUP_OF_NAMES, full_name, is_one_of, owner_of, weapon_in
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import are_dice, read_remembered, read_words, understood, vocabulary
from fumbles.text import counted, fold, one_line, quoted, suggestion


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
                    if self._are_rivals(earlier, new) and not self._agree(earlier, new):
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

    def parted(self) -> tuple["NewWords", "NewWords"]:
        """Those that are a person's even when given with a weapon, and then the others."""
        theirs = [word for word in self.words + self._forgetting if self._is_a_persons(word)]
        others = [word for word in self.words + self._forgetting if word not in theirs]
        return NewWords(theirs, self._tables), NewWords(others, self._tables)

    def _is_a_persons(self, word: str) -> bool:
        subjects = self._subjects(word)
        having = (table for table in self._tables if table.file in subjects)
        return all(subjects[table.file].issubset(table.inputs_of(WHO)) for table in having)

    def _are_rivals(self, word: str, other: str) -> bool:
        """Whether two words are about the same thing, in every table that has them both."""
        ours, theirs = self._subjects(word), self._subjects(other)
        shared = [ours[file] & theirs[file] for file in ours if file in theirs]
        return bool(shared) and all(shared)

    def _agree(self, word: str, other: str) -> bool:
        """Whether a roll could have both words, as it can `missile` and `bow`."""
        return all(
            read_remembered(table, [word, other]) == read_remembered(table, [other, word])
            for table in self._tables
        )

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


def add(fight: Fight, text: str, words: NewWords, side: str | None) -> Deed:
    """Add people or weapons. One who is there keeps any word that no new one replaces."""
    if side is not None and not one_line(side):
        raise UsageError("the side has no name; give it one, like foes")
    names = new_names_in(fight, text)
    first = owner_of(names[0])
    if re.fullmatch(GROUP_OF_NAMES, first) and not fight.find(first):
        cause = f"{quoted(first)} should count upwards, within the limit of {limits.GROUP} at once"
        raise UsageError(f"{cause}; write it like orc1-6")
    is_only_described = bool(words or weapon_in(names[0]))
    sides = {
        name: fold(one_line(side)) if side else _side_for(fight, name, is_only_described)
        for name in names
    }
    the_persons, others = words.parted()
    for name, their_side in sides.items():
        for roster in fight.rosters:
            person, bearer = roster.enlist_owner(name), roster.enlist(name)
            if not weapon_in(name) or person.side != their_side:
                person.side, person.joined = their_side, int(time.time())
            person.remember(the_persons.over(person.words))
            bearer.remember(others.over(bearer.words))
            if isinstance(bearer, Weapon):
                bearer.was_added = True
    return Added(names=names)


def remove(fight: Fight, text: str) -> Deed:
    """Remove a weapon, or someone with theirs. Of a group, those who are there will do."""
    leaving = present(fight, text)
    foes = [each.name for each in leaving if isinstance(each, Person) and each.is_a_foe]
    names = [each.full_name for each in leaving]
    for name in names:
        fight.remove(name)
    return Removed(foes, names=names)


def rename(fight: Fight, old: str, new: str) -> Deed:
    """Rename a weapon, or someone or a group with theirs."""
    old_names = names_in(fight, old)
    new_names = new_names_in(Fight(), new)
    if len(new_names) != len(old_names):
        several = f"{quoted(old)} stands for {counted(len(old_names), 'name')}"
        raise UsageError(f"{several}; give as many new ones, like orc1-{len(old_names)}")
    by_the_old = dict(zip(old_names, new_names, strict=True))
    renames = {
        each.full_name: _free_name(fight, each, by_the_old[each.full_name])
        for each in present(fight, old)
    }
    for name, new_name in renames.items():
        if is_one_of(new_name, renames.keys() - {name}):
            raise FightError(f"{new_name} is one of those whom you rename; pick other new names")
    deed = Renamed({}, names=list(renames))
    for name, new_name in renames.items():
        deed.renamed |= fight.rename(name, new_name)
    return deed


def _side_for(fight: Fight, name: str, is_only_described: bool) -> str | None:
    """The side of someone who is added with none given. A word puts no stranger in the party."""
    person = fight.person(name)
    sided = [each for each in fight.people if each.side]
    alike = (each.side for each in sided if are_numbered_alike(person.name, each.name))
    is_a_stranger = sided and is_only_described and fight.find(person.name)
    return person.side or next(alike, None if is_a_stranger else PARTY)


def _free_name(fight: Fight, bearer: Bearer, new: str) -> str:
    """A name may be taken where one of the two was never added: that mends a slip."""
    old = bearer.full_name
    if isinstance(bearer, Weapon) and not (weapon_in(new) or fight.find(new)):
        new = full_name(bearer.owner, new)
    if weapon_in(new):
        if fold(owner_of(new)) == fold(old):
            raise UsageError(f"{new} would be a weapon of {old}'s; pick a name with no slash")
        # Handing a weapon over must not invent its new owner.
        new = full_name(known_bearer(fight, owner_of(new)).name, weapon_in(new))
    if fold(new) == fold(old):
        return new
    other = fight.bearer(new)
    if bearer.is_a_member and other.is_a_member:
        raise FightError(
            f"{other.full_name} is someone else; pick another name, or remove them first"
        )
    return other.full_name
