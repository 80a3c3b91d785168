"""Words a roll of dice, such as `[[1d6]] fire`, where the dice are live if we can roll them."""

import re

from fumbles.dice.notation import parse_dice
from fumbles.errors import NotationError
from fumbles.readers.foundry_text.arguments import Arguments
from fumbles.readers.markup import in_our_notation
from fumbles.text import listed

_EXPLODING_DIE = r"(?i)d[0-9]+x"
# The `fire` of `1d6[fire]`, or of `1d6[persistent,fire]`.
_KINDS_IN_BRACKETS = r"\[([^\[\]]*)\]"
# A word that is no part of a formula: `fire`, `fire/cold`, but not `floor(` or `d6`.
_KIND = r"[A-Za-z]{3,}(?:[/|][A-Za-z]+)*"
_FROM_A_SHEET = r"@(?:(?:actor|item|system|abilities|attributes|details)\.)*(?P<path>[\w.]+)"
_BETWEEN_KINDS = r"[/|]"
_FLAGS = ("average", "extended", "long", "short")
_HEALING = {"healing": "healing", "temp": "temporary hit points", "temphp": "temporary hit points"}
# A comma between two of Pathfinder's instances of damage, and not inside the brackets of one.
_BETWEEN_INSTANCES = r"(?<=\]),"


def our_formula(formula: str) -> str:
    """To Foundry, a d66 has 66 sides, and an `x` after a die makes it explode."""
    if re.search(_EXPLODING_DIE, formula):
        raise NotationError("its dice explode")
    return in_our_notation(re.sub(r"(?i)d66\b", "d066", formula))


def _live_dice(formula: str) -> str | None:
    """The formula in brackets, in our notation, if it has dice that we can roll."""
    try:
        dice = our_formula(formula)
        if parse_dice(dice).is_number:
            return None
    except NotationError:
        return None
    return f"[[{dice}]]"


def in_words(text: str) -> str:
    """Write a value from a character sheet, such as `@abilities.str.mod`, as `str mod`."""
    return re.sub(_FROM_A_SHEET, lambda value: value["path"].replace(".", " "), text)


def roll(text: str) -> str:
    """Word `1d6[fire]`, `1d6 fire average` or `formula=1d6 type=fire`."""
    bracketed = re.findall(_KINDS_IN_BRACKETS, text)
    arguments = Arguments.of_dnd5e(re.sub(_KINDS_IN_BRACKETS, " ", text))
    terms = []
    kinds = [kind.replace(",", " ") for kind in bracketed]
    for value in arguments.values("formula", "type"):
        if not re.fullmatch(_KIND, value):
            terms.append(value)
        elif value not in _FLAGS:
            kinds.append(
                listed(_HEALING.get(kind, kind) for kind in re.split(_BETWEEN_KINDS, value))
            )
    return " ".join(filter(None, [_dice(" ".join(terms)), *kinds]))


def dnd5e_damage(text: str) -> str:
    """Word `1d6 fire & 1d4 cold`."""
    return " plus ".join(map(roll, text.split("&")))


def pathfinder_damage(text: str) -> str:
    """Word `(2d6+4)[fire],1d4[persistent,acid]|options:area-damage`."""
    formula, _, _options = text.partition("|")
    return " plus ".join(map(roll, re.split(_BETWEEN_INSTANCES, formula.strip("{}"))))


def _dice(formula: str) -> str:
    formula = _unbracketed(formula.replace("( ", "(").replace(" )", ")"))
    if re.search(_EXPLODING_DIE, formula):
        # In brackets with a word beside it, it is taken neither for live dice nor for bare ones.
        return f"[[{formula}, exploding]]"
    return _live_dice(formula) or in_words(formula)


def _unbracketed(formula: str) -> str:
    inside = formula[1:-1]
    if formula.startswith("(") and formula.endswith(")") and ")" not in inside:
        return inside
    return formula
