"""Reads Foundry VTT RollTables of every version, as JSON, pack source or an old `.db` pack.

The links and commands in a result are worded as a player would see them, with live dice.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from html import unescape
from itertools import pairwise
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.notation import parse_dice, parse_die
from fumbles.dice.ranges import Span, range_text
from fumbles.errors import NotationError
from fumbles.loader.charts import check_size
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Node, Null, Pairs, Scalar, items_in, text_of, value_in
from fumbles.marks import Option, Text
from fumbles.model.tables import Reading, Source
from fumbles.readers.cells import Cell, CellLink, Tally
from fumbles.readers.documents import html_cell, known_tags_only
from fumbles.readers.drafts import FileTable, FoundChart, FoundRow, FoundTable
from fumbles.readers.headers import in_our_notation
from fumbles.readers.pasted import without_colours
from fumbles.text import capitalised, listed, one_line, quoted, tidy

_Names = Mapping[str, str]
"""The names of a file's tables, by their ids."""

_KEPT_APART = (
    "this table lists only the ids of its rows, which are kept in other files; "
    "export the table from Foundry, or unpack its pack with 'fvtt package unpack'"
)

# A number such as `3`, or `3.0`.
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,9})(?:\.0*)?")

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


def roll_tables(tables: list[Pairs], file: str) -> list[FileTable]:
    """Each of a file's RollTables, to choose among."""
    names = {_text(table, "_id"): _name_of(table) for table in tables}
    return [
        FileTable(
            (_name_of(table),),
            table.line,
            partial(_roll_table, table, file, names),
            anchor=_text(table, "_id"),
        )
        for table in tables
    ]


def _name_of(table: Pairs) -> str:
    return one_line(_text(table, "name", "title"))


class _Draw(NamedTuple):
    span: Span
    cell: Cell


def _roll_table(table: Pairs, file: str, names: _Names, source: Source) -> FoundTable:
    checker = Checker(file)
    nodes = items_in(table.get("results"))
    if not nodes:
        raise checker.refusal(table, "this table is empty; add rows")
    if all(isinstance(node, Scalar) for node in nodes):
        raise checker.refusal(table, _KEPT_APART)

    tally = Tally(file)
    tally.add(len(nodes) * 2)
    html = "".join(_text(node, "description", "text") for node in nodes if isinstance(node, Pairs))
    tally.check_markup(html.count("</") + html.count("[") // 2, limits.MARKUP_IN_CELLS)
    formula = one_line(_text(table, "formula"))
    results = _results(nodes, not formula, names, checker)
    die = _die(formula or f"d{results[-1].span.high}", table, source, checker)
    rows = _rows(results, die, checker)
    _warn_of_overlaps_and_gaps(rows, checker)

    name = Cell(one_line(_text(table, "name")), table.line, table.column)
    return FoundTable(
        title=name.text,
        columns=[FoundChart(name, die, rows)],
        reading=Reading("foundry"),
        warnings=tuple(checker.remarks),
        notes=[worded(_text(table, "description"), name, names).text],
    )


def _die(formula: str, table: Pairs, source: Source, checker: Checker) -> Dice:
    if source.die:
        return parse_die(source.die)
    try:
        return parse_die(our_formula(formula))
    except NotationError as error:
        cause = Text(f"cannot roll the formula {quoted(formula)} (", error.message, ")")
        message = cause + "; name a die, like " + Option("die", "d20")
        raise checker.refusal(table.get("formula") or table, message) from None


def _results(nodes: list[Node], by_weight: bool, names: _Names, checker: Checker) -> list[_Draw]:
    """Each result with its range. `by_weight`, each gets as many faces as its weight."""
    results: list[_Draw] = []
    for node in nodes:
        place = value_in(node, "weight" if by_weight else "range") or node
        numbers = [_WHOLE_NUMBER.fullmatch(text_of(each)) for each in items_in(place)]
        ends = [int(number[1]) for number in numbers if number]
        if by_weight and (ends or place is node):
            last = results[-1].span.high if results else 0
            ends = [last + 1, last + (ends[0] if ends else 1)]
        if not isinstance(node, Pairs):
            checker.problem(node, "this is not a result; export the table from Foundry again")
        elif len(ends) != 2:
            needed = "a whole 'weight'" if by_weight else "a 'range' of two whole numbers"
            checker.problem(place, f"this result needs {needed}; give it one")
        elif ends[0] <= ends[1]:
            cell = _cell(node, Cell("", place.line, place.column), names)
            if not cell.text:
                checker.problem(place, f"the result for {Span(*ends)} has no text; give it some")
            results.append(_Draw(Span(*ends), cell))
        elif not by_weight or ends[0] > ends[1] + 1:
            checker.problem(place, f"the range {ends} is reversed; check both numbers")
    if not (results or checker.problems):
        checker.problem(nodes[0], "no result has any weight; give the table a formula")
    checker.stop_if_faulty()
    return results


def _cell(result: Pairs, place: Cell, names: _Names) -> Cell:
    """`text` up to version 12; after that a `name`, and a `description` that may repeat it."""
    name = tidy(_text(result, "name"))
    html = _text(result, "description", "text")
    # A result of text may still carry an old address, on which Foundry does not draw.
    is_a_document = _text(result, "type") in ("1", "2", "document", "pack")
    address = _text(result, "documentUuid", "documentId", "resultId") if is_a_document else ""
    cell = worded(html or (f"@UUID[{address}]" if address and not name else ""), place, names)
    if not cell.text.startswith(name):
        cell = cell.with_text(f"{name}\n{cell.text}")
        cell.bold = (name,)
    if address:
        cell.links += (CellLink(address.rpartition(".")[2], label=""),)
    return cell


def _rows(results: list[_Draw], die: Dice, checker: Checker) -> list[FoundRow]:
    """Foundry draws every result that holds the total, and rolls again where none does."""
    starting_at: dict[int, list[int]] = defaultdict(list)
    edges = {die.lowest, die.highest + 1}
    for index, result in enumerate(results):
        starting_at[result.span.low].append(index)
        edges.update((result.span.low, result.span.high + 1))

    rows: list[FoundRow] = []
    drawn: list[int] = []
    cell_count = 0
    for low, next_low in pairwise(sorted(edges)):
        span = Span(low, next_low - 1)
        still_drawn = [index for index in drawn if results[index].span.high >= low]
        drawn = sorted(still_drawn + starting_at.get(low, []))
        place = results[max(drawn, default=0)].cell
        cell_count += len(drawn)
        check_size(checker, place, len(rows), cell_count)
        if drawn or die.reaches(span.low, span.high):
            cells = tuple(results[index].cell for index in drawn)
            rows.append(FoundRow(place, spans=(span,), results=cells))
    return rows


def _warn_of_overlaps_and_gaps(rows: list[FoundRow], checker: Checker) -> None:
    overlaps = [row for row in rows if len(row.results) > 1]
    if overlaps:
        warning = f"rows overlap at {_totals_of(overlaps)}; as in Foundry, all of them apply"
        checker.remark(overlaps[0].place, warning)
    gaps = [row for row in rows if not row.results]
    if gaps:
        warning = f"there is no row for {_totals_of(gaps)}; as in Foundry, that rolls again"
        checker.remark(gaps[0].place, warning)


def _totals_of(rows: list[FoundRow]) -> str:
    return listed((range_text(row.spans) for row in rows), "and")


def _text(document: Pairs, *keys: str) -> str:
    """The text under the first of `keys` that has any."""
    for key in keys:
        value = document.get(key)
        if isinstance(value, Scalar) and not isinstance(value, Null) and value.text:
            return value.text
    return ""


class _Enricher(NamedTuple):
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
        command = _Enricher(name, found["text"].strip(), before[-_CHARACTERS_AROUND:], rest)
        if not re.fullmatch(_DOCUMENT, name):
            return _as_seen(command, found["label"] or "") or found.group()
        key, *_ = re.split(r"#| (?=inline|rollable|\w+=)", command.text.rpartition(".")[2])
        label = found["label"] or tables.get(key) or (_OUTSIDE if re.fullmatch(_ID, key) else key)
        if re.search(_SAYS_TO_ROLL, command.before):
            links.append(CellLink(key if key in tables else f"#{key}", label))
        return label

    # Like Foundry, this looks for commands in one stretch of text at a time.
    cell = html_cell(html, place, lambda text: _COMMAND.sub(reword, text))
    cell.links = tuple(links)
    return cell.with_text(_ONLY_OUTSIDE) if cell.text == _OUTSIDE else cell


def _as_seen(command: _Enricher, label: str) -> str:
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


def _roll(command: _Enricher) -> str:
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


def _bare_roll(command: _Enricher) -> str:
    """Brackets that hold no dice may be the author's own, and stay as they are."""
    if command.text.startswith("lookup "):
        return f"({_dice(command.text.split()[1])})"
    words = _roll(command)
    return words if words.startswith("[[") else ""


def _damage(command: _Enricher) -> str:
    """dnd5e's `1d6 fire & 1d4 cold`, or Pathfinder's `2d6[fire],1d4[acid]|options:area`."""
    instances = re.split(r"&|(?<=\]),", re.sub(r"\|\w+:.*", "", command.text).strip("{}"))
    words = " plus ".join(_roll(command._replace(text=text)) for text in instances)
    is_long = re.search(r"\b(?:long|extended)\b", command.text) and command.name == "/damage"
    return command.with_noun(words, "damage") if is_long else words


def _test(command: _Enricher) -> str:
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


def _template(command: _Enricher) -> str:
    distances = [f"{feet}-foot" for feet in command.values("distance") if feet[:1].isdigit()]
    return " ".join([*distances, command.words("type")])


def _other(command: _Enricher) -> str:
    return f"{command.name.removeprefix('/')} {command.words()}".strip()


_FORMS: dict[str, Callable[[_Enricher], str]] = {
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
