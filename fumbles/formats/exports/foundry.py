"""Foundry VTT RollTables, one to a file, in the version 12 shape that later versions migrate."""

import html
import json
import re

from fumbles.dice import Dice, split_at_dice
from fumbles.formats.exports.flat import Document, Selection, flatten, formula
from fumbles.formats.foundry import D66_FORMULA
from fumbles.text import entities
from fumbles.wording.charts import footnotes

_ENRICHED = re.compile(r"[\[\]{@]")


def write(selection: Selection) -> list[Document]:
    table = selection.table
    about = "".join(f"<p>{_html(text)}</p>" for text in [table.credit, *footnotes(table)] if text)
    documents = []
    for flat in flatten(selection):
        results = [
            {"type": "text", "text": _html(text), "range": list(span), "weight": ways}
            for span, ways, text in flat.rows
        ]
        document = {
            "name": f"{table.title}: {flat.part}" if flat.part else table.title,
            "description": about,
            "formula": _formula(flat.die),
            "results": results,
        }
        documents.append(Document(flat.stem, json.dumps(document, ensure_ascii=False) + "\n"))
    return documents


def _formula(die: Dice) -> str:
    return D66_FORMULA if die.is_d66 else formula(die)


def _html(text: str) -> str:
    parts = [_live(part, dice) if dice else _escaped(part) for part, dice in split_at_dice(text)]
    return "".join(parts).replace("  ", " &nbsp;").replace("\n", "<br>")


def _live(roll: str, dice: Dice) -> str:
    # To Foundry, `x` explodes a die and `d66` has 66 sides.
    is_same = re.fullmatch(r"\[\[[0-9dD+* -]+\]\]", roll) and "66" not in roll
    return roll if is_same else f"[[{_formula(dice)}]]"


def _escaped(text: str) -> str:
    return _ENRICHED.sub(lambda sign: entities(sign[0]), html.escape(text, quote=False))
