"""Markdown, in the form that Obsidian's Dice Roller reads."""

import re
from collections.abc import Mapping

from fumbles.dice.dice import Dice
from fumbles.dice.ranges import Span
from fumbles.errors import UsageError
from fumbles.exports.flat import (
    Document,
    FlatTable,
    file_stem,
    flatten,
    formula,
    is_ditto,
    on_one_die,
    pieces,
)
from fumbles.marks import Link, LiveDice, Title
from fumbles.text import entities, printable, quoted
from fumbles.wording import tables
from fumbles.wording.charts import Selection

# Markdown's own signs, Obsidian's `==`, `%%`, `$` and `#`, and whatever would be taken for HTML.
_SIGNS = r"[\\`*_\[\]|~$#]|=(?==)|%(?=%)|[<>]|&(?=#?\w+;)"
# Written plainly, a letter that touches a roll would be read back with a space between them.
_LETTER_AT_A_ROLL = r"[^\W\d_](?=`dice:)|(?<=[^\\]`)(?!dice:)[^\W\d_]"
_NOT_IN_A_LINK = r"[\[\]|#^`]"
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def write(selection: Selection, saved_as: str | None = None) -> list[Document]:
    """One note, with a table for each column and subtable. Its links name the note itself."""
    table = selection.table
    note = saved_as or file_stem(table.name)
    flats = flatten(selection)
    links = {}
    for number, flat in enumerate(flats, start=1):
        if flat.is_subtable:
            links[flat.part] = f"[[{note}^{_block_id(flat, number)}]]"
    if links and re.search(_NOT_IN_A_LINK, note):
        cause = f"the note links to itself, and a link cannot hold the name {quoted(note)}"
        raise UsageError(f"{cause}; pick one without [, ], |, #, ^ or `")
    notes = [table.credit, *tables.footnotes(table), *tables.amount_notes(table)]

    blocks = [f"# {as_text(table.title)}"]
    blocks += [_paragraph(text) for text in notes if text]
    for number, flat in enumerate(flats, start=1):
        if flat.part:
            blocks.append(f"## {as_text(flat.part)}")
        blocks += map(_paragraph, flat.rules)
        blocks += _table(flat, links)
        blocks.append(f"^{_block_id(flat, number)}")
    return [Document(note, "\n\n".join(blocks) + "\n")]


def as_text(text: str) -> str:
    """`text` with nothing in it that Markdown or Obsidian would take for markup."""
    escaped = re.sub(_SIGNS, lambda sign: _ENTITIES.get(sign[0], "\\" + sign[0]), printable(text))
    return escaped.replace("\n", "<br>")


def _block_id(flat: FlatTable, number: int) -> str:
    """What a link to the table goes by. Obsidian allows only ASCII there."""
    return flat.stem if flat.stem.isascii() else f"table-{number}"


def _table(flat: FlatTable, links: Mapping[str, str]) -> list[str]:
    blocks = []
    if _divides(flat.die):
        blocks.append(f"This is rolled on one die, with the same odds as {as_text(str(flat.die))}.")
        flat = on_one_die(flat)
    die = flat.die
    # Dice Roller misreads a negative range, so the die and its rows move up together.
    shift = 0
    if flat.rows[0].span.low < 0 and not die.is_d66:
        shift = -flat.rows[0].span.low
        die = die.worked("+", shift)
        blocks.append(f"Every total is raised by {shift}, so that none is negative.")
    lines = [f"| dice: {_formula(die)} | Result |", "| --- | --- |"]
    for row in flat.rows:
        totals = Span(row.span.low + shift, row.span.high + shift)
        lines.append(f"| {totals} | {_cell(row.text, links)} |")
    return [*blocks, "\n".join(lines)]


def _cell(text: str, links: Mapping[str, str]) -> str:
    if is_ditto(text):
        # With a character reference at its start, it is read back as it is written.
        return entities(text[0]) + text[1:]
    cell = "".join(_rendered(piece, links) for piece in pieces(text))
    return re.sub(_LETTER_AT_A_ROLL, lambda letter: entities(letter.group()), cell)


def _rendered(piece: str, links: Mapping[str, str]) -> str:
    if isinstance(piece, LiveDice):
        return _inline_roll(piece.dice)
    if isinstance(piece, Link):
        return f"{as_text(piece)}: `dice: {links[piece.target]}`"
    if isinstance(piece, Title):
        return f"**{as_text(piece)}**"
    return as_text(piece)


def _inline_roll(dice: Dice) -> str:
    """Dice Roller cannot round down, so the reader is told to, if that can wait until the end."""
    if not _divides(dice):
        return f"`dice: {_formula(dice)}`"
    signs = [sign for sign, _ in dice.steps]
    if any(map(_divides, dice.parts)) or "x" in signs[signs.index("/") :]:
        return f"{as_text(str(dice))} (each division rounded down)"
    return f"`dice: {formula(dice, with_floor=False)}` (rounded down)"


def _divides(dice: Dice) -> bool:
    return any(sign == "/" for sign, _ in dice.steps) or any(map(_divides, dice.parts))


def _formula(dice: Dice) -> str:
    return "1d66%" if dice.is_d66 else formula(dice)


def _paragraph(text: str) -> str:
    """`text`, escaped so that it cannot open a list either, here or when the file is read back."""
    escaped = as_text(text)
    return escaped if escaped[0].isalpha() else f"Note: {escaped}"
