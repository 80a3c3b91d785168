"""Chat commands for Roll20's TableExport script."""

import re

from fumbles.exports.flat import Document, FlatTable, file_stem, flatten, formula, pieces
from fumbles.marks import LiveDice, joined
from fumbles.text import entities, one_line
from fumbles.wording.charts import Selection

_OPEN = "<%%91%%>"
_CLOSE = "<%%93%%>"
_ESCAPES = {"--": "<%%-%%>", "<": "&lt;"}
# Roll20's chat expands `@{…}`, `%{…}`, `?{…}`, `&{…}` and `#macro` before any script sees them.
# Square brackets make its rolls and its buttons.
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
    """Only real dice get TableExport's brackets, which become real ones again in the table."""
    escaped = ""
    words = ""
    for piece in pieces(text):
        if isinstance(piece, LiveDice):
            escaped += _inert(words) + f"{_OPEN * 2}{formula(piece.dice)}{_CLOSE * 2}"
            words = ""
        else:
            words += str(piece)
    return one_line(escaped + _inert(words))


def _inert(words: str) -> str:
    return _LIVE.sub(lambda sign: _ESCAPES.get(sign[0]) or entities(sign[0]), words)
