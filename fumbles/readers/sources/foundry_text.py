"""The text of a Foundry result: HTML, with Foundry's own rolls and links in it."""

import re

from fumbles.dice.notation import parse_dice
from fumbles.errors import NotationError
from fumbles.readers.cells import link
from fumbles.readers.sources import COLOUR_CODE
from fumbles.readers.sources.markup import html_text, ours
from fumbles.text import printable

_ROLL = re.compile(r"\[\[((?:[^\[\]]|\[[^\[\]]*\]){1,500})\]\](?:\{([^{}]*)\})?")
_ROLL_COMMAND = re.compile(r"/(?:r|roll|gmr|gmroll|br|blindroll|pr|sr|damage|heal|healing) +")
_DAMAGE_KIND = r"\[([^\[\]]*)\]| (?:\w+=)?([a-z]{3,})\b(?!\()"
_LINK = re.compile(r"(?:@|&amp;|&)(\w{1,30})\[([^\[\]]*)\](?:\{([^{}]*)\})?")
_EXPLODING = re.compile(r"(?i)d[0-9]+x")


def marked_text(html: str) -> str:
    plain = printable(re.sub(COLOUR_CODE, "", html))
    return html_text(_ROLL.sub(_inline_roll, _LINK.sub(_link_text, plain)))


def our_formula(formula: str) -> str:
    """To Foundry, a d66 has 66 sides, and an `x` after a die makes it explode."""
    if _EXPLODING.search(formula):
        raise NotationError("its dice explode")
    return ours(re.sub(r"(?i)d66\b", "d066", formula))


def _link_text(match: re.Match[str]) -> str:
    """A link's label. With none, the end of a document's address, or all of a game's own tag."""
    kind, target, label = match.groups()
    end = target.rpartition(".")[2]
    if kind in ("UUID", "Compendium"):
        return link(end, label or end)
    shown = label or f"{kind} ({target})"
    return link(f"#{target}", shown) if kind == "RollTable" else shown


def _inline_roll(match: re.Match[str]) -> str:
    """Dice that we can roll stay live. Any other command is shown by its label or its words."""
    command, label = match[1].strip(), match[2]
    formula, _, flavour = _ROLL_COMMAND.sub("", command).partition("#")
    kinds = re.findall(_DAMAGE_KIND, formula)
    dice = _as_our_dice(" ".join(re.sub(_DAMAGE_KIND, " ", formula).split()))
    if _EXPLODING.search(formula):
        # In brackets with a word beside it, it is taken neither for live dice nor for bare ones.
        return label or f"[[{formula.strip()}, exploding]]"
    if not dice:
        return label or (formula.removeprefix("/") if command.startswith("/") else match[0])
    roll = " ".join([f"[[{dice}]]", *filter(None, ("".join(kind) for kind in kinds))])
    return f"{label or flavour} ({roll})" if label or flavour else roll


def _as_our_dice(formula: str) -> str | None:
    try:
        return None if parse_dice(our_formula(formula)).is_number else our_formula(formula)
    except NotationError:
        return None
