"""Chat commands for Roll20's TableExport script."""

import re

from fumbles.exports.flat import Document, file_stem, flatten, formula, pieces
from fumbles.text import entities, one_line
from fumbles.wording.charts import Selection

_ESCAPES = {"[": "<%%91%%>", "]": "<%%93%%>", "--": "<%%-%%>", "<": "&lt;"}
# Roll20's chat expands `@{…}`, `%{…}`, `?{…}`, `&{…}` and `#macro` before any script sees them.
_LIVE = re.compile(r"--|[\[\]]|<(?=[%/!A-Za-z])|[@%?&](?=\{)|\{(?=\{)|#(?=\w)")


def write(selection: Selection) -> list[Document]:
    lines = []
    for flat in flatten(selection):
        lines.append(f"!import-table --{flat.stem} --show")
        # A table there has no notes, so its rules go with each row.
        rules = f" ({' '.join(flat.rules)})" if flat.rules else ""
        # A weight of 0 is read as 1, so a row that the die cannot reach is left out.
        lines += [
            f"!import-table-item --{flat.stem} --{_escaped(text + rules)} --{ways} --"
            for _, ways, text in flat.rows
            if ways
        ]
    return [Document(file_stem(selection.table.name), "\n".join(lines) + "\n")]


def _escaped(marked: str) -> str:
    text = "".join(f"[[{formula(p.dice)}]]" if p.dice else p.text for p in pieces(marked))
    return _LIVE.sub(lambda sign: _ESCAPES.get(sign[0]) or entities(sign[0]), one_line(text))
