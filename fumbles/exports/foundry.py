"""Foundry VTT RollTables, one to a file, in the shape of version 12."""

import html
import json
import re

from fumbles.exports.flat import Document, FlatRow, FlatTable, flatten, formula, pieces
from fumbles.marks import LiveDice, Title, joined
from fumbles.model.tables import Table
from fumbles.wording.charts import Selection

# Foundry looks for `[[…]]` and `@Macro[…]` one text node at a time, after decoding entities.
_OPENS_A_COMMAND = re.compile(r"@(?=\w)|\[(?=\[|$)|^[\[{]|&amp;(?=\w+\[)")


def write(selection: Selection) -> list[Document]:
    """A RollTable for each column and subtable."""
    return [_roll_table(selection.table, flat) for flat in flatten(selection)]


def _roll_table(table: Table, flat: FlatTable) -> Document:
    # The description is posted to chat with every draw, so the table's notes stay out.
    about = [f"<p>{_html(text)}</p>" for text in (table.credit, *flat.rules) if text]
    body = {
        "name": joined(table.title, flat.part, between=": "),
        "description": "".join(about),
        "formula": formula(flat.die),
        "results": [_result(row) for row in flat.rows],
        # With none, Foundry takes it for older than version 10. It refuses one newer than itself.
        "_stats": {"coreVersion": "12.324"},
    }
    return Document(flat.stem, json.dumps(body, ensure_ascii=False) + "\n")


def _result(row: FlatRow) -> dict[str, object]:
    return {
        "type": "text",
        # Version 12 reads the first of these, and later versions the second.
        **dict.fromkeys(["text", "description"], _html(row.text)),
        "range": [row.span.low, row.span.high],
        # A draw goes by the range, but the schema refuses a weight of 0.
        "weight": max(row.ways, 1),
    }


def _html(text: str) -> str:
    markup = "".join(map(_rendered, pieces(text)))
    return markup.replace("  ", " &nbsp;").replace("\n", "<br>")


def _rendered(piece: str) -> str:
    if isinstance(piece, LiveDice):
        return f"[[{formula(piece.dice)}]]"
    inert = _OPENS_A_COMMAND.sub(r"<span>\g<0></span>", html.escape(piece, quote=False))
    if isinstance(piece, Title):
        return f"<b>{inert}</b>"
    return inert
