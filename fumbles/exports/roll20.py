"""Chat commands for Roll20's TableExport script."""

import re

from fumbles.exports.documents import Document, file_stem
from fumbles.exports.flat import FlatTable, flatten, formula, pieces
from fumbles.spans import LiveDice, joined
from fumbles.text import entities, one_line
from fumbles.wording.charts import Selection

_ESCAPES = {"[": "<%%91%%>", "]": "<%%93%%>", "--": "<%%-%%>", "<": "&lt;"}
# Roll20's chat expands `@{…}`, `%{…}`, `?{…}`, `&{…}` and `#macro` before any script sees them.
_LIVE = re.compile(r"--|[\[\]]|<(?=[%/!A-Za-z])|[@%?&](?=\{)|\{(?=\{)|#(?=\w)")


def write(selection: Selection) -> list[Document]:
    """One file of commands, which make a table for each column and subtable."""
    lines = [line for flat in flatten(selection) for line in _commands(flat)]
    return [Document(file_stem(selection.table.name), "\n".join(lines) + "\n")]


def _commands(flat: FlatTable) -> list[str]:
    # A table there has no notes, so its rules go with each row.
    rules = f"({' '.join(flat.rules)})" if flat.rules else ""
    lines = [f"!import-table --{flat.stem} --show"]
    for row in flat.rows:
        # A weight of 0 is read as 1, so a row that the die cannot reach is left out.
        if row.ways:
            text = _escaped(joined(row.text, rules))
            lines.append(f"!import-table-item --{flat.stem} --{text} --{row.ways} --")
    return lines


def _escaped(text: str) -> str:
    line = one_line("".join(map(_rendered, pieces(text))))
    return _LIVE.sub(_escape, line)


def _rendered(piece: str) -> str:
    if isinstance(piece, LiveDice):
        return f"[[{formula(piece.dice)}]]"
    return piece


def _escape(sign: re.Match[str]) -> str:
    return _ESCAPES.get(sign.group()) or entities(sign.group())
