"""Foundry VTT RollTables, one to a file, in the version 12 shape that later versions migrate."""

import html
import json
import re

from fumbles.dice import INLINE, Dice, inline_dice
from fumbles.formats.exports.flat import Document, Selection, flatten, formula
from fumbles.formats.foundry import D66_FORMULA
from fumbles.sections import footnotes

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
    # The odd parts stood between double brackets. Dice stay live, and all else is escaped.
    parts = INLINE.split(text)
    for index, part in enumerate(parts):
        dice = inline_dice(part) if index % 2 else None
        if dice is None:
            escaped = html.escape(f"[[{part}]]" if index % 2 else part, quote=False)
            parts[index] = _ENRICHED.sub(lambda sign: f"&#{ord(sign[0])};", escaped)
        else:
            # To Foundry, `x` explodes a die and `d66` has 66 sides.
            is_same = re.fullmatch(r"[0-9dD+* -]+", part) and "66" not in part
            parts[index] = f"[[{part if is_same else _formula(dice)}]]"
    return "".join(parts).replace("  ", " &nbsp;").replace("\n", "<br>")
