"""Whom a typed name stands for: one person, a weapon, a group such as `orc1-6`, or a slip."""

import re
from collections.abc import Iterable

from fumbles import limits
from fumbles.answer.names import full_name, owner_of, weapon_in
from fumbles.errors import UsageError
from fumbles.fight.state import Combatant, Fight
from fumbles.hints import Command
from fumbles.resolve.words import is_number
from fumbles.spans import Text
from fumbles.text import fold, listed, one_line, quoted, suggestion

# Several numbered people at once: `orc1-6`, or `orc1-orc6`.
_GROUP = r"(?P<stem>.*?\D)(?P<first>[0-9]{1,9}) ?[-–] ?(?P=stem)?(?P<last>[0-9]{1,9})"
_SHORTEST_NAME_WITH_A_SLIP = 3


def names_in(fight: Fight, text: str) -> list[str]:
    """The names that `text` stands for, known or new: one, or the six of `orc1-6`."""
    name = checked_name(text)
    if not fight.knows(name):
        name = re.sub(" ?/ ?", "/", name)
    owners = [owner_of(name)]
    if is_a_group(fight, name):
        owners = _group(owner_of(name))
    return [fight.spelt(full_name(each, weapon_in(name))) for each in owners]


def is_a_group(fight: Fight, name: str) -> bool:
    """Whether `name` stands for several numbered people, and is not itself anyone's name."""
    owner = owner_of(name)
    return bool(_group(owner)) and not fight.knows(owner)


def check_group(fight: Fight, text: str) -> None:
    """Refuse what is written like a group but is none, unless it is known as someone's name."""
    owner = owner_of(checked_name(text))
    if re.fullmatch(_GROUP, owner) and not (_group(owner) or fight.knows(owner)):
        raise UsageError(
            f"{quoted(owner)} should count upwards, within the limit of {limits.GROUP} at once; "
            "write it like orc1-6"
        )


def present(fight: Fight, text: str) -> list[Combatant]:
    """The one of that name, or those of a group who are there. It is an error if nobody is."""
    names = [one_line(text).removeprefix("@")]
    if is_a_group(fight, names[0]):
        names = names_in(fight, text)
    there = [name for name in names if fight.knows(name)]
    return [known(fight, name) for name in there or names]


def checked_name(text: str) -> str:
    """`text` as a name for someone new, unless a roll would take it for something else."""
    name = one_line(text).removeprefix("@").strip()
    if not name or is_number(name) or "=" in name:
        raise UsageError(f"{quoted(text)} cannot be a name; put the name first, like Bran armed")
    return name


def known(fight: Fight, name: str) -> Combatant:
    """The one of that name. It is an error if there is nobody."""
    if fight.knows(name):
        return fight.combatant(fight.spelt(name))
    unknown = f"nobody is called {quoted(name)}{suggestion(name, fight.names)}"
    weapons = fight.weapons_of(owner_of(name))
    if fight.people:
        raise UsageError(f"{unknown}; use {listed(each.name for each in weapons or fight.people)}")
    raise UsageError(Text(f"{unknown}; see '", Command("party"), "'"))


def near_name(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `name` is a slip away from. Names that differ in a number are not."""
    typed = fold(name)
    spellings = {fold(each): each for each in names}
    if typed in spellings or len(typed) < _SHORTEST_NAME_WITH_A_SLIP:
        return None
    for other, spelling in spellings.items():
        if _are_one_slip_apart(typed, other) and _without_digits(typed) != _without_digits(other):
            return spelling
    return None


def are_numbered_alike(name: str, other: str) -> bool:
    """Whether two names differ only in their numbers, as `orc1` and `orc7` do."""
    one, another = fold(name), fold(other)
    return one[-1:].isdigit() and _without_digits(one) == _without_digits(another)


def _group(name: str) -> list[str]:
    """The names in a group such as `orc1-6`, or none if `name` is no such thing."""
    group = re.fullmatch(_GROUP, name)
    if not group:
        return []
    numbers = range(int(group["first"]), int(group["last"]) + 1)
    if len(numbers) > limits.GROUP:
        return []
    digits = len(group["first"])
    return [group["stem"] + str(number).zfill(digits) for number in numbers]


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
