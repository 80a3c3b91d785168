"""The route from a file's bytes to the draft that the loader checks.

`formats` has a parser make grids of the file, `choosing` picks one, `tables` reads that as a
table, `pairing` adds any critical hits, and `translating` writes it as nodes of our own format. A
file that says with keys what is what, as Foundry's do, needs no grid.
"""

import re
from pathlib import Path

from fumbles.errors import Problem
from fumbles.loader.files import decode
from fumbles.model.tables import Source
from fumbles.readers.drafts import Draft
from fumbles.readers.keyed import is_ours

_ARCHIVES = (".xlsx", ".xlsm", ".docx")
# One of the escapes that colour the text in a terminal. In UTF-16, the same bytes could be letters.
_COLOUR_CODE = rb"\x1b\[[0-9;]{0,40}[A-Za-z]"


def read(path: Path, data: bytes, source: Source, explicit: bool = False) -> Draft:
    """Read the table in `data`. With `explicit`, what its rows' words do is written as keys."""
    file, suffix = str(path), path.suffix.lower()
    text, root = "", None
    warnings: list[Problem] = []
    if suffix not in _ARCHIVES:
        plain = data if b"\0" in data else re.sub(_COLOUR_CODE, b"", data)
        text, warnings = decode(plain, file, source.encoding)
    if suffix in (".yaml", ".yml"):
        from fumbles.loader.yaml_nodes import parse_yaml  # Only YAML needs PyYAML.

        root = parse_yaml(text, file)
        if source.table is None and is_ours(root):
            return Draft(file, root, text, warnings=tuple(warnings))

    # Our own YAML is spared the other readers, which would add a third to the time of its roll.
    from fumbles.readers.formats import tables_in_file
    from fumbles.readers.pairing import draft_of

    draft = draft_of(tables_in_file(file, suffix, data, text, root), file, source, explicit)
    if source.column is not None:
        draft = draft.with_column_picked(source.column)
    return draft._replace(warnings=(*warnings, *draft.warnings))
