"""Whom a typed name stands for: one person, a weapon, a group such as `orc1-6`, or a slip."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from fumbles.errors import SlipError, UsageError
from fumbles.fight.people import Bearer
from fumbles.fight.state import Fight
from fumbles.marks import Command, Text
from fumbles.model.effects import TARGET, WHO
from fumbles.resolve.names import full_name, group_in, owner_of, weapon_in
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import is_number
from fumbles.text import fold, listed, one_line, quoted, suggestion

_SHORTEST_NAME_WITH_A_SLIP = 3


class Slip(NamedTuple):
    """A new `name` for a `role` in a roll, which is one slip away from the `near` one."""

    role: str
    name: str
    near: str


def names_in(fight: Fight, text: str) -> list[str]:
    """The full names that `text` stands for, known or new: one, or the six of `orc1-6`."""
    name = one_line(text).removeprefix("@").strip()
    if not fight.find(name):
        name = re.sub(" ?/ ?", "/", name)
    owner = owner_of(name)
    owners = [owner] if fight.find(owner) else group_in(owner) or [owner]
    return [fight.bearer(full_name(each, weapon_in(name))).full_name for each in owners]


def new_names_in(fight: Fight, text: str) -> list[str]:
    """The same, for a step that can add someone. A name must not look like anything else."""
    names = names_in(fight, text)
    if not names[0] or is_number(names[0]) or "=" in text:
        raise UsageError(f"{quoted(text)} cannot be a name; put the name first, like Bran armed")
    return names


def present(fight: Fight, text: str) -> list[Bearer]:
    """The one of that name, or those of a group who are there. It is an error if nobody is."""
    names = names_in(fight, text)
    return list(filter(None, map(fight.find, names))) or [known_bearer(fight, names[0])]


def known_bearer(fight: Fight, name: str) -> Bearer:
    """The one of that name. It is an error if there is nobody."""
    if found := fight.find(name):
        return found
    unknown = f"nobody is called {quoted(name)}{suggestion(name, fight.names)}"
    if others := fight.person(name).weapons or fight.people:
        raise UsageError(f"{unknown}; use {listed(each.full_name for each in others)}")
    raise UsageError(Text(f"{unknown}; see '", Command("party"), "'"))


def as_meant(
    fight: Fight, said: Situation, meant: Mapping[str, str] | None
) -> tuple[Situation, list[Slip]]:
    """`said`, with each name spelt as it was `meant`, and the likely slips that are left.

    Unless `meant` is None, a slip that it has no spelling for is a `SlipError`.
    """
    people, slips = {WHO: said.who, TARGET: said.target}, []
    for role, name in people.items():
        first, *others = names = names_in(fight, name or "")
        if others and any(map(fight.find, names)):
            raise UsageError(
                f"{quoted(name or '')} stands for several people; name one, like {first}"
            )
        if not (name and (near := near_name(name, fight.names))):
            continue
        if meant is None:
            slips.append(Slip(role, name, near))
        elif name not in meant:
            raise SlipError(name, near)
        else:
            people[role] = meant[name]
    weapon = weapon_in(people[WHO] or "") or said.weapon
    return said._replace(who=people[WHO], weapon=weapon, target=people[TARGET]), slips


def near_name(name: str, names: Iterable[str]) -> str | None:
    return next(iter(near_names(name, names)), None)


def near_names(name: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that `name` is a slip away from. Names that differ in a number are not."""
    typed = fold(name)
    spellings = {fold(each): each for each in names}
    if typed in spellings or len(typed) < _SHORTEST_NAME_WITH_A_SLIP:
        return []
    return [
        spelling
        for other, spelling in spellings.items()
        if _are_one_slip_apart(typed, other) and _without_digits(typed) != _without_digits(other)
    ]


def are_numbered_alike(name: str, other: str) -> bool:
    """Whether two names differ only in their numbers, as `orc1` and `orc7` do."""
    return name[-1:].isdigit() and _without_digits(fold(name)) == _without_digits(fold(other))


def _are_one_slip_apart(typed: str, meant: str) -> bool:
    while typed and meant and typed[0] == meant[0]:
        typed, meant = typed[1:], meant[1:]
    swapped = typed[1:2] + typed[:1] + typed[2:]
    return meant in (typed[1:], swapped) or meant[1:] in (typed, typed[1:])


def _without_digits(name: str) -> str:
    return re.sub(r"\d", "", name).strip(" -#")
