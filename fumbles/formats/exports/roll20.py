"""Chat commands for Roll20's TableExport script."""

import re

from fumbles.formats.exports.flat import Document, Selection, file_stem, flatten
from fumbles.text import entities, one_line

_ESCAPES = {"[": "<%%91%%>", "]": "<%%93%%>", "--": "<%%-%%>", "<": "&lt;"}
# Roll20's chat expands `@{…}`, `%{…}`, `?{…}`, `&{…}` and `#macro` before any script sees them.
_LIVE = re.compile(r"--|[\[\]]|<(?=[%/!A-Za-z])|[@%?&](?=\{)|\{(?=\{)|#(?=\w)")


def write(selection: Selection) -> list[Document]:
    lines = []
    for flat in flatten(selection):
        lines.append(f"!import-table --{flat.stem} --show")
        # A weight of 0 is read as 1, so a row that the die cannot reach is left out.
        lines += [
            f"!import-table-item --{flat.stem} --{_escaped(text)} --{ways} --"
            for _, ways, text in flat.rows
            if ways
        ]
    return [Document(file_stem(selection.table.name), "\n".join(lines) + "\n")]


def _escaped(text: str) -> str:
    return _LIVE.sub(lambda sign: _ESCAPES.get(sign[0]) or entities(sign[0]), one_line(text))
