"""Foundry VTT RollTables, one to a file, in the version 12 shape that later versions migrate."""

import html
import json
import re

from fumbles.answer import marks
from fumbles.exports.flat import Document, Piece, flatten, formula, pieces
from fumbles.wording.charts import Selection

# Foundry looks for `[[…]]` and `@Macro[…]` one text node at a time, after decoding entities.
_OPENS_A_COMMAND = re.compile(r"@(?=\w)|\[(?=\[|$)|^[\[{]|&amp;(?=\w+\[)")


def write(selection: Selection) -> list[Document]:
    table = selection.table
    documents = []
    for flat in flatten(selection):
        # A draw goes by the range, but the schema refuses a weight of 0.
        results = [
            {"type": "text", "text": _html(text), "range": list(span), "weight": max(ways, 1)}
            for span, ways, text in flat.rows
        ]
        # The description is posted to chat with every draw, so the table's notes stay out.
        about = [_html(text) for text in [table.credit, *flat.rules] if text]
        document = {
            "name": f"{table.title}: {flat.part}" if flat.part else table.title,
            "description": "".join(f"<p>{text}</p>" for text in about),
            "formula": formula(flat.die),
            "results": results,
        }
        documents.append(Document(flat.stem, json.dumps(document, ensure_ascii=False) + "\n"))
    return documents


def _html(text: str) -> str:
    return "".join(map(_piece, pieces(text))).replace("  ", " &nbsp;").replace("\n", "<br>")


def _piece(piece: Piece) -> str:
    if piece.dice:
        return f"[[{formula(piece.dice)}]]"
    return f"<b>{_inert(piece.text)}</b>" if piece.kind == marks.TITLE else _inert(piece.text)


def _inert(text: str) -> str:
    return _OPENS_A_COMMAND.sub(r"<span>\g<0></span>", html.escape(text, quote=False))
