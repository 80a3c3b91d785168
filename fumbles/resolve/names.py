"""The names of people, and of their weapons: `Bran/bow` is Bran's bow."""

import re
from collections.abc import Iterable

from fumbles import limits
from fumbles.text import fold

GROUP_OF_NAMES = r"(?P<stem>.*?\D)(?P<first>[0-9]{1,9}) ?[-–] ?(?P=stem)?(?P<last>[0-9]{1,9})"
"""How several numbered people are named at once: `orc1-6`, or `orc1-orc6`."""


def owner_of(name: str) -> str:
    """Whom a name such as `Bran/bow` belongs to. Any other name is its own owner."""
    return name.partition("/")[0] if weapon_in(name) else name


def weapon_in(name: str) -> str | None:
    """The `bow` of `Bran/bow`, or None for the name of a person."""
    owner, _, weapon = name.partition("/")
    return weapon if owner and weapon else None


def full_name(owner: str, weapon: str | None) -> str:
    """The name of someone's weapon, or with no `weapon` their own."""
    return owner if weapon is None else f"{owner}/{weapon}"


def as_spoken(name: str) -> str:
    """A name as it is read aloud: `Bran`, or `Bran's bow`."""
    return f"{owner_of(name)}'s {weapon_in(name)}" if weapon_in(name) else name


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
    group = re.fullmatch(GROUP_OF_NAMES, name)
    if not group:
        return []
    numbers = range(int(group["first"]), int(group["last"]) + 1)
    if len(numbers) > limits.GROUP:
        return []
    digits = len(group["first"])
    return [group["stem"] + str(number).zfill(digits) for number in numbers]
