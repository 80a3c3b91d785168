"""Markdown, in the form that Obsidian's Dice Roller reads."""

import re
from collections.abc import Mapping

from fumbles.answer import marks
from fumbles.dice import Dice
from fumbles.dice.ranges import Span
from fumbles.exports.flat import (
    Document,
    FlatTable,
    Piece,
    file_stem,
    flatten,
    formula,
    pieces,
)
from fumbles.text import DITTOS, entities, printable
from fumbles.wording import tables
from fumbles.wording.charts import Selection

_SIGNS = r"[\\`*_\[\]|~$#]|=(?==)|%(?=%)|[<>]|&(?=#?\w+;)"
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def write(selection: Selection) -> list[Document]:
    table, flats = selection.table, flatten(selection)
    note = file_stem(table.name)
    ids = [flat.stem if flat.stem.isascii() else f"table-{n}" for n, flat in enumerate(flats, 1)]
    links = {
        f.part: f"[[{note}^{block}]]" for f, block in zip(flats, ids, strict=True) if f.is_subtable
    }
    notes = [table.credit, *tables.footnotes(table), *tables.amount_notes(table)]
    blocks = [f"# {as_text(table.title)}", *(_paragraph(text) for text in notes if text)]
    for flat, block_id in zip(flats, ids, strict=True):
        blocks += [f"## {as_text(flat.part)}"] if flat.part else []
        blocks += [*map(_paragraph, flat.rules), *_table(flat, links), f"^{block_id}"]
    return [Document(note, "\n\n".join(blocks) + "\n")]


def as_text(text: str) -> str:
    """`text` with nothing in it that Markdown or Obsidian would take for markup."""
    escaped = re.sub(_SIGNS, lambda sign: _ENTITIES.get(sign[0], "\\" + sign[0]), printable(text))
    return escaped.replace("\n", "<br>")


def _table(flat: FlatTable, links: Mapping[str, str]) -> list[str]:
    # Dice Roller misreads a negative range, so the die and its rows move up together.
    shift = 0 if flat.die.is_d66 else max(0, -flat.rows[0].span.low)
    die = _formula(flat.die.worked("+", shift) if shift else flat.die)
    rows = [
        f"| {Span(low + shift, high + shift)} | {_cell(text, links)} |"
        for (low, high), _, text in flat.rows
    ]
    note = [f"Every total is raised by {shift}, so that none is negative."] if shift else []
    return [*note, "\n".join([f"| dice: {die} | Result |", "| --- | --- |", *rows])]


def _cell(text: str, links: Mapping[str, str]) -> str:
    if text.lower() in DITTOS:
        return entities(text[0]) + text[1:]
    return "".join(_piece(piece, links) for piece in pieces(text))


def _piece(piece: Piece, links: Mapping[str, str]) -> str:
    text = as_text(piece.text)
    if piece.dice:
        return f"`dice: {_formula(piece.dice)}`"
    if piece.kind == marks.SUBTABLE:
        return f"{text}: `dice: {links[piece.text]}`"
    return f"**{text}**" if piece.kind == marks.TITLE else text


def _formula(dice: Dice) -> str:
    return "1d66%" if dice.is_d66 else formula(dice)


def _paragraph(text: str) -> str:
    """Escaped so that it cannot open a list either, here or when the file is read back."""
    escaped = as_text(text)
    return escaped if escaped[0].isalpha() else f"Note: {escaped}"
