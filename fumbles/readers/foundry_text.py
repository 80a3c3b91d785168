"""Words the links and commands in a Foundry result as a player would see them, with the dice live."""

import re
from collections.abc import Callable, Mapping
from html import unescape
from typing import NamedTuple

from fumbles.dice.notation import parse_dice
from fumbles.errors import NotationError
from fumbles.readers.cells import Cell, Link
from fumbles.readers.documents import cell_of, known_tags_only
from fumbles.readers.headers import in_our_notation
from fumbles.readers.sayings import without_colours
from fumbles.text import capitalised, listed

# Text that may hold square brackets, two deep.
_INSIDE = r"(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]{0,99}\]){0,200}+\]){1,500}"
# `[[/command text]]`, `[[text]]` or `@Command[text]`, and then perhaps `{label}`.
_COMMAND = re.compile(
    rf"(?:\[\[(?:(?P<slashed>/\w+) ?)?(?P<text>{_INSIDE})?\]\]"
    rf"|[@&](?P<named>\w{{1,30}})\[(?P<target>{_INSIDE})\])(?:\{{(?P<label>[^{{}}]*)\}})?"
)
_DOCUMENTS = (
    "uuid",
    "compendium",
    "embed",
    "rolltable",
    "actor",
    "item",
    "journalentry",
    "macro",
    "scene",
)
# The random id of a document, as against a name such as `Prone`.
_ID = r"(?![A-Z]?[a-z]+$)[A-Za-z0-9]{16}"
_OUTSIDE = "a link to something outside this file"
_SAYS_TO_ROLL = r"(?i)\b(?:re-?roll|roll|draw)\w*\b[^.!?]*$"
_WANTS_AN_ARTICLE = r"(?i)\b(?:(?:make|pass|attempt|fail|roll)(?:e?s)?|succeeds? (?:on|at)) $"
_HAS_ITS_NOUN = r"(?i)\s*(?:sav(?:e|ing)|check|test|(?:points of )?damage)"
_CHARACTERS_AROUND = 80

_EXPLODING_DIE = r"(?i)d[0-9]+x"
_KINDS_IN_BRACKETS = r"\[([^\[\]]*)\]"
_FROM_A_SHEET = r"@(?:(?:actor|item|system|abilities|attributes|details)\.)*([\w.]+)"
_FLAGS = ("average", "extended", "basic", "passive", "long", "short", "secret", "immutable")
_ABILITIES = ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
_SAVES = ("Fortitude", "Reflex", "Will")
_SHORT_NAMES = """
    acr Acrobatics, ani Animal Handling, arc Arcana, ath Athletics, dec Deception, his History,
    ins Insight, inv Investigation, itm Intimidation, med Medicine, nat Nature, per Persuasion,
    prc Perception, prf Performance, rel Religion, slt Sleight of Hand, ste Stealth, sur Survival,
    flat flat, temp temporary hit points, temphp temporary hit points"""
_NAMES = dict(each.strip().split(" ", 1) for each in _SHORT_NAMES.split(","))
_NAMES |= {ability[:3].lower(): ability for ability in _ABILITIES}


class _Command(NamedTuple):
    """What a command says after its name, and the words `before` and `after` it in its row."""

    text: str
    before: str = ""
    after: str = ""
    is_pathfinders: bool = False

    def values(self, *names: str) -> list[str]:
        """Its bare words, and then the values of the settings with those `names`."""
        parts = (
            self.text.split("|")
            if self.is_pathfinders
            else re.findall(r'(?:[^\s"]|"[^"]*")+', self.text)
        )
        pairs = [re.fullmatch(r"(?s)\s*(?:([a-zA-Z]+)[=:])?(.*)", part) for part in parts]
        return [p[2].strip('" ') for name in (None, *names) for p in pairs if p and p[1] == name]

    def has(self, flag: str) -> bool:
        return flag in self.values() or "true" in self.values(flag)

    def with_noun(self, words: str, noun: str) -> str:
        return words if re.match(_HAS_ITS_NOUN, self.after) else f"{words} {noun}".strip()


def _roll(command: _Command) -> str:
    """`1d6[fire]`, `1d6 fire average`, or `formula=1d6 type=fire`."""
    kinds = [kind.replace(",", " ") for kind in re.findall(_KINDS_IN_BRACKETS, command.text)]
    terms = []
    for value in _Command(re.sub(_KINDS_IN_BRACKETS, " ", command.text)).values("formula", "type"):
        if not re.fullmatch(r"[A-Za-z]{3,}(?:[/|][A-Za-z]+)*", value):
            terms.append(value)
        elif value not in _FLAGS:
            kinds.append(listed(_NAMES.get(kind, kind) for kind in re.split("[/|]", value)))
    formula = re.sub(r"^\(([^)]*)\)$", r"\1", " ".join(terms).replace("( ", "(").replace(" )", ")"))
    return " ".join(filter(None, [_dice(formula), *kinds]))


def _dice(formula: str) -> str:
    if re.search(_EXPLODING_DIE, formula):
        # In brackets with a word beside it, it is taken neither for live dice nor for bare ones.
        return f"[[{formula}, exploding]]"
    try:
        return (
            formula if parse_dice(our_formula(formula)).is_number else f"[[{our_formula(formula)}]]"
        )
    except NotationError:
        return _in_words(formula)


def _in_words(text: str) -> str:
    """A value from a character sheet, such as `@abilities.str.mod`, as `str mod`."""
    return re.sub(_FROM_A_SHEET, lambda value: value[1].replace(".", " "), text)


def _damage(command: _Command) -> str:
    """dnd5e's `1d6 fire & 1d4 cold`, or Pathfinder's `2d6[fire],1d4[acid]|options:area`."""
    text = command.text.partition("|")[0].strip("{}") if command.is_pathfinders else command.text
    words = " plus ".join(_roll(_Command(each)) for each in re.split(r"&|(?<=\]),", text))
    return (
        command.with_noun(words, "damage") if re.search(r"\b(?:long|extended)\b", text) else words
    )


def _test(command: _Command, noun: str, tested: str = "") -> str:
    """A save or a check, with the article and the noun that the words around it lack."""
    values = command.values("ability", "skill", "tool", "type")
    keys = (key for value in values for key in re.split("[/,|]", value) if value not in _FLAGS)
    names = [_NAMES.get(k.lower()) or k.replace("-", " ").title() for k in keys if k[:1].isalpha()]
    abilities = listed(name for name in names if name in _ABILITIES)
    skills = listed(name for name in names if name not in _ABILITIES)
    tested = tested or (f"{abilities} ({skills})" if abilities and skills else abilities or skills)
    flags = [flag for flag in ("passive", "basic") if command.has(flag)]
    noun = "save" if any(name in _SAVES for name in names) else noun
    words = command.with_noun(_with_difficulty(" ".join([*flags, tested]), command), noun)
    if re.search(_WANTS_AN_ARTICLE, command.before):
        return f"{'an' if words.startswith(tuple('AEIOU')) else 'a'} {words}"
    return words


def _with_difficulty(words: str, command: _Command) -> str:
    """A DC that Foundry works out from a character sheet is left unsaid."""
    numbers = list(filter(str.isdecimal, command.values("dc")))
    return f"DC {numbers[0]} {words}".rstrip() if numbers else words


def _bare_words(command: _Command, *settings: str) -> str:
    return " ".join(word for word in command.values(*settings) if word != "extended")


def _template(command: _Command) -> str:
    words = command.values()
    return "".join(
        f"{feet}-foot " for feet in command.values("distance")[len(words) :]
    ) + _bare_words(command, "type")


_ROLLS = (
    "r",
    "roll",
    "gmr",
    "gmroll",
    "br",
    "broll",
    "blindroll",
    "sr",
    "selfroll",
    "pr",
    "publicroll",
)
_FORMS: dict[str, Callable[[_Command], str]] = {
    **dict.fromkeys((f"/{name}" for name in _ROLLS), _roll),
    **dict.fromkeys(("/damage", "/heal", "/healing", "damage"), _damage),
    **dict.fromkeys(("/check", "/skill", "/tool", "check"), lambda it: _test(it, "check")),
    **dict.fromkeys(("/item", "/award"), _bare_words),
    "/save": lambda it: _test(it, "save"),
    "/concentration": lambda it: _test(it, "save", "Concentration"),
    "/attack": lambda it: re.sub(r"^(?=\d+$)", "+", _bare_words(it, "formula")) or "attack",
    "/act": lambda it: _with_difficulty(capitalised(_bare_words(it).replace("-", " ")), it),
    "reference": lambda it: _bare_words(
        it._replace(is_pathfinders=False), "condition", "rule", "skill"
    ),
    "template": _template,
    "localize": lambda _: f"({_OUTSIDE})",
}
"""How each command is worded: dnd5e's and the core's have a slash, and Pathfinder's have none."""


def our_formula(formula: str) -> str:
    """To Foundry, a d66 has 66 sides, and an `x` after a die makes it explode."""
    if re.search(_EXPLODING_DIE, formula):
        raise NotationError("its dice explode")
    return in_our_notation(re.sub(r"(?i)d66\b", "d066", formula))


def worded(html: str, place: Cell, tables: Mapping[str, str]) -> Cell:
    """A result's HTML as a cell. `tables` are the names of those in the same file, by their ids.

    It links to a table only where its words say to roll on that.
    """
    html = without_colours(html)
    whole = unescape(re.sub(r"<[^<>]*>", "", html))
    links = []

    def reword(found: re.Match[str]) -> str:
        before, _, after = whole.partition(found[0])
        before, after = before[-_CHARACTERS_AROUND:], after[:_CHARACTERS_AROUND]
        name = (found["slashed"] or found["named"] or "").lower()
        text, label = found["text"] or found["target"] or "", found["label"] or ""
        if name not in _DOCUMENTS:
            return (
                _command(name, _Command(text, before, after, bool(found["named"])), label)
                or found[0]
            )
        key = re.split(r"#| (?=inline|rollable|\w+=)", text.rpartition(".")[2])[0]
        label = label or tables.get(key) or (f"({_OUTSIDE})" if re.fullmatch(_ID, key) else key)
        if re.search(_SAYS_TO_ROLL, before):
            links.append(Link(key if key in tables else f"#{key}", label))
        return label

    # Like Foundry, this looks for commands in one stretch of text at a time.
    cell = cell_of(known_tags_only(html), place, lambda text: _COMMAND.sub(reword, text))
    cell.links = tuple(links)
    return cell.with_text(f"This row is {_OUTSIDE}.") if cell.text == f"({_OUTSIDE})" else cell


def _command(name: str, command: _Command, label: str) -> str:
    """A label is what Foundry shows. The dice go in its own words, or else beside it."""
    if not name and command.text.startswith("lookup "):
        return label or f"({_in_words(command.text.split()[-1])})"
    form = _FORMS.get(name or "/r")
    if form is None:
        return (
            label
            or (
                f"{name[1:]} {_bare_words(command)}"
                if name[0] == "/"
                else f"{capitalised(name)} ({command.text})"
            ).strip()
        )
    formula, _, flavour = command.text.partition("#") if form is _roll else (command.text, "", "")
    words = form(command._replace(text=formula))
    live = re.search(r"\[\[([^\[\],]+)\]\]", words)
    if not name and not words.startswith("[["):
        # Brackets that hold no dice may be the author's own, and stay as they are.
        return label
    if not label and flavour.strip().lower() not in (command.before + command.after).lower():
        label = flavour.strip()
    if not (label and live):
        return label or words
    dice_in_label = rf"(?i)(?<![\w+-]){re.escape(live[1])}(?![\w+-])"
    with_dice, found = re.subn(dice_in_label, lambda _: live[0], label, count=1)
    return with_dice if found else f"{label} ({words})"
