"""The names of people, and of their weapons: `Bran/bow` is Bran's bow."""

from collections.abc import Iterable

from fumbles.text import fold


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
