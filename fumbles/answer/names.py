"""The names of people, and of their weapons: `Bran/bow` is Bran's bow."""

import re
from collections.abc import Iterable

from fumbles import limits
from fumbles.text import fold

GROUP = r"(?P<stem>.*?\D)(?P<first>[0-9]{1,9}) ?[-–] ?(?P=stem)?(?P<last>[0-9]{1,9})"
"""How several numbered people are named at once: `orc1-6`, or `orc1-orc6`."""


def owner_of(name: str) -> str:
    """Whom a name such as `Bran/bow` belongs to. Any other name is its own owner."""
    if weapon_in(name) is None:
        return name
    owner, _, _ = name.partition("/")
    return owner


def weapon_in(name: str) -> str | None:
    """The `bow` of `Bran/bow`, or None for the name of a person."""
    owner, _, weapon = name.partition("/")
    if owner and weapon:
        return weapon
    return None


def full_name(owner: str, weapon: str | None) -> str:
    """The name of someone's weapon, or with no `weapon` their own."""
    if weapon is None:
        return owner
    return f"{owner}/{weapon}"


def as_spoken(name: str) -> str:
    """A name as it is read aloud: `Bran`, or `Bran's bow`."""
    weapon = weapon_in(name)
    if weapon is None:
        return name
    return f"{owner_of(name)}'s {weapon}"


def is_one_of(name: str, people: Iterable[str]) -> bool:
    """Whether `name` is that of one of `people`, or as in `Bran/bow` belongs to one."""
    return not {fold(name), fold(owner_of(name))}.isdisjoint(map(fold, people))


def weapons_among(names: Iterable[str], owner: str | None = None) -> list[str]:
    """What each weapon among `names` is called: everyone's, or only the `owner`'s."""
    if owner is not None:
        names = [name for name in names if is_one_of(name, [owner])]
    return list(dict.fromkeys(filter(None, map(weapon_in, names))))


def group_in(name: str) -> list[str]:
    """The names in a group such as `orc1-6`, or none if `name` is no such thing."""
    group = re.fullmatch(GROUP, name)
    if not group:
        return []
    numbers = range(int(group["first"]), int(group["last"]) + 1)
    if len(numbers) > limits.GROUP:
        return []
    digits = len(group["first"])
    return [group["stem"] + str(number).zfill(digits) for number in numbers]
