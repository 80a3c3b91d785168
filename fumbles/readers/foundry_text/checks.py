"""Words a save or a check, such as `DC 15 Constitution save`."""

import re

from fumbles.readers.foundry_text.arguments import Arguments
from fumbles.text import capitalised, listed

_ABILITIES = ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
_SKILLS = {
    "acr": "Acrobatics",
    "ani": "Animal Handling",
    "arc": "Arcana",
    "ath": "Athletics",
    "dec": "Deception",
    "his": "History",
    "ins": "Insight",
    "inv": "Investigation",
    "itm": "Intimidation",
    "med": "Medicine",
    "nat": "Nature",
    "per": "Persuasion",
    "prc": "Perception",
    "prf": "Performance",
    "rel": "Religion",
    "slt": "Sleight of Hand",
    "ste": "Stealth",
    "sur": "Survival",
}
_NAMES = {ability[:3].lower(): ability for ability in _ABILITIES} | _SKILLS | {"flat": "flat"}
_PATHFINDER_SAVES = ("Fortitude", "Reflex", "Will")
_FLAGS = ("basic", "passive", "long", "short", "secret", "immutable")
_BETWEEN_CHOICES = r"[/,|]"


def dnd5e_check(command: str, arguments: Arguments) -> tuple[str, str]:
    """What `[[/save con 15]]` or `[[/check skill=acr]]` tests, and the noun for such a test."""
    names = _names(arguments.values("ability", "skill", "tool"))
    abilities = listed(name for name in names if name in _ABILITIES)
    skills = listed(name for name in names if name not in _ABILITIES)
    tested = abilities or skills
    if abilities and skills:
        tested = f"{abilities} ({skills})"
    if command == "concentration":
        tested = "Concentration"
    if _has_flag(arguments, "passive"):
        tested = f"passive {tested}"
    noun = "save" if command in ("save", "concentration") else "check"
    return _with_difficulty(tested, arguments), noun


def pathfinder_check(arguments: Arguments) -> tuple[str, str]:
    """What `@Check[reflex|dc:20|basic]` tests, and the noun for such a test."""
    names = _names(arguments.values("type"))
    tested = listed(names)
    if _has_flag(arguments, "basic"):
        tested = f"basic {tested}"
    noun = "save" if any(name in _PATHFINDER_SAVES for name in names) else "check"
    return _with_difficulty(tested, arguments), noun


def action(name: str, arguments: Arguments) -> str:
    """Word `[[/act escape dc=20]]`."""
    return _with_difficulty(capitalised(name.replace("-", " ")), arguments)


def _names(values: list[str]) -> list[str]:
    names = []
    for value in values:
        if value in _FLAGS or _is_a_difficulty(value):
            continue
        for key in filter(None, re.split(_BETWEEN_CHOICES, value)):
            names.append(_NAMES.get(key.lower()) or key.replace("-", " ").title())
    return names


def _is_a_difficulty(word: str) -> bool:
    return word.isdecimal() or word.startswith("@")


def _has_flag(arguments: Arguments, flag: str) -> bool:
    return flag in arguments.words or arguments.settings.get(flag) == "true"


def _with_difficulty(tested: str, arguments: Arguments) -> str:
    """A DC that Foundry works out from a character sheet is left unsaid."""
    numbers = [value for value in arguments.values("dc") if value.isdecimal()]
    if not numbers:
        return tested
    return f"DC {numbers[0]} {tested}".rstrip()
