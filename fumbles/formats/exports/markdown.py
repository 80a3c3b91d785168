"""Markdown, in the form that Obsidian's Dice Roller reads."""

import re
from dataclasses import replace

from fumbles.dice import split_at_dice
from fumbles.dice.ranges import Span
from fumbles.formats.exports.flat import Document, FlatTable, Selection, file_stem, flatten, formula
from fumbles.formats.grid.layout import DITTOS
from fumbles.text import entities
from fumbles.wording.charts import footnotes

_SIGNS = re.compile(r"[\\`*_\[\]|~$#]|=(?==)|%(?=%)|[<>]|&(?=#?\w+;)")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def write(selection: Selection) -> list[Document]:
    table = selection.table
    blocks = [f"# {_escaped(table.title)}"]
    blocks += [_paragraph(text) for text in [table.credit, *footnotes(table)] if text]
    for number, flat in enumerate(flatten(selection), 1):
        if flat.part:
            blocks.append(f"## {_escaped(flat.part)}")
        blocks += _table(flat, flat.stem if flat.stem.isascii() else f"table-{number}")
    return [Document(file_stem(table.name), "\n\n".join(blocks) + "\n")]


def _table(flat: FlatTable, block_id: str) -> list[str]:
    # Dice Roller misreads a negative range, so the die and its rows move up together.
    shift = 0 if flat.die.is_d66 else max(0, -flat.rows[0].span.low)
    die = "1d66%" if flat.die.is_d66 else formula(replace(flat.die, bonus=flat.die.bonus + shift))
    rows = [
        f"| {Span(low + shift, high + shift)} | {_escaped(text)} |"
        for (low, high), _, text in flat.rows
    ]
    note = [f"Every total is raised by {shift}, so that none is negative."] if shift else []
    return [*note, "\n".join([f"| dice: {die} | Result |", "| --- | --- |", *rows]), f"^{block_id}"]


def _paragraph(text: str) -> str:
    """Escaped so that it cannot open a list either, here or when the file is read back."""
    escaped = _escaped(text)
    return escaped if text[0].isalpha() else f"Note: {escaped}"


def _escaped(text: str) -> str:
    if text.lower() in DITTOS:
        return entities(text[0]) + text[1:]
    parts = [
        part if dice else _SIGNS.sub(_escaped_sign, part) for part, dice in split_at_dice(text)
    ]
    return "".join(parts).replace("\n", "<br>")


def _escaped_sign(sign: re.Match[str]) -> str:
    return _ENTITIES.get(sign[0], "\\" + sign[0])
