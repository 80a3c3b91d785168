"""The rules for adding, removing and renaming people and their weapons."""

from fumbles.answer.names import full_name, owner_of, weapon_in
from fumbles.errors import FightError, UsageError
from fumbles.fight.events import PARTY, Event, Joined, Member, Removed, Renamed, as_one_step
from fumbles.fight.naming import (
    are_numbered_alike,
    check_group,
    checked_name,
    known,
    names_in,
    present,
)
from fumbles.fight.new_words import NewWords
from fumbles.fight.state import Combatant, Fight
from fumbles.text import counted, fold, one_line, quoted


def joined(fight: Fight, text: str, side: str | None, words: NewWords) -> Joined:
    """Add people or weapons. One who is there keeps any word that no new one replaces."""
    if side is not None and not one_line(side):
        raise UsageError("the side has no name; give it one, like foes")
    check_group(fight, text)
    members = []
    for name in names_in(fight, text):
        owner = fight.person(owner_of(name))
        is_a_weapon = name != owner.name
        if side:
            their_side: str | None = fold(one_line(side))
        else:
            their_side = _side_for(fight, owner, is_only_described=is_a_weapon or words.are_any)
        if is_a_weapon and (their_side != owner.side or not fight.knows(owner.name)):
            members.append(Member(owner.name, their_side, owner.words))
        members.append(Member(name, their_side, words.over(fight.combatant(name).words)))
    return Joined(tuple(members))


def removed(fight: Fight, text: str) -> Removed:
    """Remove someone, or those of a group who are there, with their weapons."""
    names = []
    for each in present(fight, text):
        names += [each.name, *(weapon.name for weapon in fight.weapons_of(each.name))]
    return Removed(tuple(names))


def renamed(fight: Fight, old: str, new: str) -> Event:
    """Rename someone, or a group, with their weapons."""
    old_names = names_in(fight, old)
    new_names = [checked_name(new)]
    if len(old_names) > 1:
        new_names = names_in(Fight(), new)
    if len(new_names) != len(old_names):
        several = f"{quoted(old)} stands for {counted(len(old_names), 'name')}"
        raise UsageError(f"{several}; give as many new ones, like orc1-{len(old_names)}")

    there = {each.name for each in present(fight, old)}
    renames = []
    for old_name, new_name in zip(old_names, new_names, strict=True):
        if old_name in there:
            renames += _renames(fight, known(fight, old_name), new_name)
    return as_one_step(renames)


def _side_for(fight: Fight, person: Combatant, is_only_described: bool) -> str | None:
    """The side of someone who is added with none given. A word puts no stranger in the party."""
    if person.side:
        return person.side
    sided = [each for each in fight.people if each.side]
    for other in sided:
        if are_numbered_alike(person.name, other.name):
            return other.side
    if sided and is_only_described and fight.knows(person.name):
        return None
    return PARTY


def _renames(fight: Fight, old: Combatant, new: str) -> list[Renamed]:
    """A name may be taken where one of the two has no side: that mends a typo."""
    if weapon_in(old.name) and not (weapon_in(new) or fight.knows(new)):
        new = full_name(owner_of(old.name), new)
    if fold(new) != fold(old.name):
        new = fight.spelt(new)
        _check_is_free(fight, old, new)
    renames = [Renamed(old.name, new)]
    for weapon in fight.weapons_of(old.name):
        renames.append(Renamed(weapon.name, full_name(owner_of(new), weapon_in(weapon.name))))
    return renames


def _check_is_free(fight: Fight, old: Combatant, new: str) -> None:
    if fold(owner_of(new)) == fold(old.name):
        raise UsageError(f"{new} would be a weapon of {old.name}'s; pick a name with no slash")
    if weapon_in(new):
        # Handing a weapon over must not invent its new owner.
        known(fight, owner_of(new))
    if old.side and fight.combatant(new).side:
        raise FightError(f"{new} is someone else; pick another name, or remove them first")
