"""Words the links and commands in a Foundry result as a player would see them, with live dice."""

import re
from collections.abc import Callable, Mapping
from html import unescape
from typing import NamedTuple

from fumbles.dice.notation import parse_dice
from fumbles.errors import NotationError
from fumbles.readers.cells import Cell, Link
from fumbles.readers.documents import html_cell, known_tags_only
from fumbles.readers.headers import in_our_notation
from fumbles.readers.sayings import without_colours
from fumbles.text import capitalised, listed

# Text that may hold square brackets, two deep.
_INSIDE = r"(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]{0,99}\]){0,200}+\]){0,500}"
# `[[/name text]]`, `[[text]]` or `@Name[text]`, and then perhaps `{label}`.
_COMMAND = re.compile(
    rf"(?:(?P<double>\[\[)(?P<slashed>/\w+)?|[@&](?P<named>\w{{1,30}})\[)"
    rf"(?P<text>{_INSIDE})\](?(double)\])(?:\{{(?P<label>[^{{}}]*)\}})?"
)
_DOCUMENT = "(?i)uuid|compendium|embed|rolltable|actor|item|journalentry|macro|scene"
# The random id of a document, as against a name such as `Prone`.
_ID = r"(?![A-Z]?[a-z]+$)[A-Za-z0-9]{16}"
_OUTSIDE = "(a link to something outside this file)"
_ONLY_OUTSIDE = "This row is a link to something outside this file."
_CHARACTERS_SEARCHED = 5000
_CHARACTERS_AROUND = 80
_SAYS_TO_ROLL = (
    r"(?i)(?<!not )(?<!n't )\b(?:re-?roll|roll|draw)(?:(?: \S+){0,3} (?:on|from))?(?: \w+){0,2}:? $"
)
_WANTS_AN_ARTICLE = r"(?i)\b(?:(?:make|pass|attempt|fail|roll)(?:e?s)?|succeeds? (?:on|at)) $"
_HAS_ITS_NOUN = r"(?i)\s*(?:sav(?:e|ing)|check|test|(?:points of )?damage)"

# A word or a setting. dnd5e writes `con dc=15`, and Pathfinder `reflex|dc:20`.
_DND5E_ARGUMENT = r'(?:([a-zA-Z]+)=)?((?:[^\s"]|"[^"]*")+)'
_PATHFINDER_ARGUMENT = r"\s*(?:([a-zA-Z]+)[:=])?([^|]+)"
_EXPLODING_DIE = r"(?i)d[0-9]+x"
_KINDS_IN_BRACKETS = r"\[([^\[\]]*)\]"
# A word that is no part of a formula: `fire` or `fire/cold`, but not `floor(` or `d6`.
_KIND = r"[A-Za-z]{3,}(?:[/|][A-Za-z]+)*"
_FROM_A_SHEET = r"@(?:(?:actor|item|system|abilities|attributes|details)\.)*([\w.]+)"
_FLAGS = ("average", "extended", "basic", "passive", "long", "short", "secret", "immutable")

_ABILITIES = ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
_SAVES = ("Fortitude", "Reflex", "Will")
_FULL_NAMES = {ability[:3].lower(): ability for ability in _ABILITIES} | {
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
    "flat": "flat",
    "temp": "temporary hit points",
    "temphp": "temporary hit points",
}


class _Command(NamedTuple):
    """A command's `name` and the `text` after that, with the words `before` and `after` it."""

    name: str
    text: str
    before: str = ""
    after: str = ""

    def values(self, *settings: str) -> list[str]:
        """Its bare words, and then the values of those settings."""
        pattern = _PATHFINDER_ARGUMENT if self.name in ("check", "template") else _DND5E_ARGUMENT
        found = re.findall(pattern, self.text)
        return [
            value.strip('" ') for name in ("", *settings) for key, value in found if key == name
        ]

    def words(self, *settings: str) -> str:
        return " ".join(value for value in self.values(*settings) if value not in _FLAGS)

    def with_noun(self, words: str, noun: str) -> str:
        """`words` and their noun, unless the author has written that after the command."""
        return words if re.match(_HAS_ITS_NOUN, self.after) else f"{words} {noun}".strip()

    def with_difficulty(self, words: str) -> str:
        """A DC that Foundry works out from a character sheet is left unsaid."""
        numbers = list(filter(str.isdecimal, self.values("dc")))
        return f"DC {numbers[0]} {words}".rstrip() if numbers else words


def worded(html: str, place: Cell, tables: Mapping[str, str]) -> Cell:
    """A result's HTML as a cell. `tables` are the names of those in the same file, by their ids.

    It links to a table only where its words say to roll on that.
    """
    html = known_tags_only(without_colours(html))
    # The words around a command may stand in other elements, so they are taken from the whole.
    rest = unescape(re.sub(r"<[^<>]*>", "", html[:_CHARACTERS_SEARCHED]))
    links = []

    def reword(found: re.Match[str]) -> str:
        nonlocal rest
        before, _, rest = rest.partition(found.group())
        name = (found["slashed"] or found["named"] or "").lower()
        command = _Command(name, found["text"].strip(), before[-_CHARACTERS_AROUND:], rest)
        if not re.fullmatch(_DOCUMENT, name):
            return _as_seen(command, found["label"] or "") or found.group()
        key, *_ = re.split(r"#| (?=inline|rollable|\w+=)", command.text.rpartition(".")[2])
        label = found["label"] or tables.get(key) or (_OUTSIDE if re.fullmatch(_ID, key) else key)
        if re.search(_SAYS_TO_ROLL, command.before):
            links.append(Link(key if key in tables else f"#{key}", label))
        return label

    # Like Foundry, this looks for commands in one stretch of text at a time.
    cell = html_cell(html, place, lambda text: _COMMAND.sub(reword, text))
    cell.links = tuple(links)
    return cell.with_text(_ONLY_OUTSIDE) if cell.text == _OUTSIDE else cell


def _as_seen(command: _Command, label: str) -> str:
    """A label is what Foundry shows. The dice go in its own words, or else beside it."""
    text, _, flavour = command.text.partition("#")
    form = next(
        (form for names, form in _FORMS.items() if re.fullmatch(names, command.name)), _other
    )
    words = form(command._replace(text=text))
    live = re.search(r"\[\[([^\[\],]+)\]\]", words)
    # What a roll is for is its label, unless the sentence around it says so already.
    if (
        live
        and not label
        and flavour.strip().lower() not in (command.before + command.after).lower()
    ):
        label = flavour.strip()
    if not (label and live):
        return label or words
    dice_in_label = rf"(?i)(?<![\w+-]){re.escape(live[1])}(?![\w+-])"
    with_dice, has_them = re.subn(dice_in_label, lambda _: live.group(), label, count=1)
    return with_dice if has_them else f"{label} ({words})"


def our_formula(formula: str) -> str:
    """To Foundry, a d66 has 66 sides, and an `x` after a die makes it explode."""
    if re.search(_EXPLODING_DIE, formula):
        raise NotationError("its dice explode")
    return in_our_notation(re.sub(r"(?i)d66\b", "d066", formula))


def _dice(formula: str) -> str:
    """The formula in brackets if we can roll it, and else in words."""
    if re.search(_EXPLODING_DIE, formula):
        # In brackets with a word beside it, it is taken neither for live dice nor for bare ones.
        return f"[[{formula}, exploding]]"
    ours = our_formula(formula)
    try:
        return formula if parse_dice(ours).is_number else f"[[{ours}]]"
    except NotationError:
        return re.sub(_FROM_A_SHEET, lambda value: value[1].replace(".", " "), formula)


def _roll(command: _Command) -> str:
    """`1d6[fire]`, `1d6 fire average`, or `formula=1d6 type=fire`."""
    kinds = [kind.replace(",", " ") for kind in re.findall(_KINDS_IN_BRACKETS, command.text)]
    rest = command._replace(text=re.sub(_KINDS_IN_BRACKETS, " ", command.text))
    terms = []
    for value in rest.words("formula", "type").split():
        if re.fullmatch(_KIND, value):
            kinds.append(listed(_FULL_NAMES.get(kind, kind) for kind in re.split("[/|]", value)))
        else:
            terms.append(value)
    formula = " ".join(terms).replace("( ", "(").replace(" )", ")")
    return " ".join([_dice(re.sub(r"^\(([^)]*)\)$", r"\1", formula)), *kinds]).strip()


def _bare_roll(command: _Command) -> str:
    """Brackets that hold no dice may be the author's own, and stay as they are."""
    if command.text.startswith("lookup "):
        return f"({_dice(command.text.split()[1])})"
    words = _roll(command)
    return words if words.startswith("[[") else ""


def _damage(command: _Command) -> str:
    """dnd5e's `1d6 fire & 1d4 cold`, or Pathfinder's `2d6[fire],1d4[acid]|options:area`."""
    instances = re.split(r"&|(?<=\]),", re.sub(r"\|\w+:.*", "", command.text).strip("{}"))
    words = " plus ".join(_roll(command._replace(text=text)) for text in instances)
    is_long = re.search(r"\b(?:long|extended)\b", command.text) and command.name == "/damage"
    return command.with_noun(words, "damage") if is_long else words


def _test(command: _Command) -> str:
    """A save or a check, with the article and the noun that the words around it lack."""
    keys = re.findall(
        r"(?<![^\s/,|])[a-zA-Z][\w-]*", command.words("ability", "skill", "tool", "type")
    )
    names = [_FULL_NAMES.get(key.lower()) or key.replace("-", " ").title() for key in keys]
    if command.name == "/concentration":
        names = ["Concentration"]
    abilities = listed(name for name in names if name in _ABILITIES)
    skills = listed(name for name in names if name not in _ABILITIES)
    tested = f"{abilities} ({skills})" if abilities and skills else abilities or skills
    for flag in ("basic", "passive"):
        if not {flag, "true"}.isdisjoint(command.values(flag)):
            tested = f"{flag} {tested}"
    is_a_save = command.name in ("/save", "/concentration") or any(name in _SAVES for name in names)
    words = command.with_noun(command.with_difficulty(tested), "save" if is_a_save else "check")
    if not re.search(_WANTS_AN_ARTICLE, command.before):
        return words
    return f"an {words}" if words.startswith(tuple("AEIOU")) else f"a {words}"


def _template(command: _Command) -> str:
    distances = [f"{feet}-foot" for feet in command.values("distance") if feet[:1].isdigit()]
    return " ".join([*distances, command.words("type")])


def _other(command: _Command) -> str:
    return f"{command.name.removeprefix('/')} {command.words()}".strip()


_FORMS: dict[str, Callable[[_Command], str]] = {
    "": _bare_roll,
    "/(?:gm|b|s|p)?r|/(?:gm|b|blind|self|public)?roll": _roll,
    "/?damage|/heal|/healing": _damage,
    "/?check|/save|/concentration|/skill|/tool": _test,
    "/attack": lambda it: re.sub(r"^(?=\d+$)", "+", it.words("formula")) or "attack",
    "/act": lambda it: it.with_difficulty(capitalised(it.words().replace("-", " "))),
    "/item|/award|reference": lambda it: it.words("condition", "rule", "skill", "ability"),
    "template": _template,
    "localize": lambda _: _OUTSIDE,
}
"""How each command is worded, by a pattern for its name. Those with no slash start with @ or &."""
