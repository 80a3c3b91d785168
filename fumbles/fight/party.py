"""The party's steps: adding, removing and renaming people and their weapons."""

import re
import time

from fumbles import limits
from fumbles.errors import FightError, UsageError
from fumbles.fight.log import Deed
from fumbles.fight.names import are_numbered_alike, known, names_in, new_names_in, present
from fumbles.fight.remembering import NewWords
from fumbles.fight.state import PARTY, Bearer, Fight, Person, Weapon
from fumbles.resolve.names import GROUP_OF_NAMES, full_name, is_one_of, owner_of, weapon_in
from fumbles.text import counted, fold, one_line, quoted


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
    for name, their_side in sides.items():
        for person in fight.versions_of_owner(name):
            if not weapon_in(name) or person.side != their_side:
                person.side, person.joined = their_side, int(time.time())
        for bearer in fight.versions_of(name):
            bearer.remember(words.over(bearer.words))
            if isinstance(bearer, Weapon):
                bearer.was_added = True
    return Deed("add", names)


def remove(fight: Fight, text: str) -> Deed:
    """Remove a weapon, or someone with theirs. Of a group, those who are there will do."""
    leaving = present(fight, text)
    foes = [each.name for each in leaving if isinstance(each, Person) and each.is_a_foe]
    names = [each.full_name for each in leaving]
    for name in names:
        fight.remove(name)
    return Deed("remove", names, foes=foes)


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
    deed = Deed("rename", list(renames))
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
        new = full_name(known(fight, owner_of(new)).name, weapon_in(new))
    if fold(new) == fold(old):
        return new
    other = fight.bearer(new)
    if bearer.is_a_member and other.is_a_member:
        raise FightError(
            f"{other.full_name} is someone else; pick another name, or remove them first"
        )
    return other.full_name
