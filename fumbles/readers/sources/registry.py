"""Says which source reads which file.

A source is imported only when its kind of file is met: each takes a millisecond or two, and the
one for workbooks takes longer than a whole roll.
"""

import re

from fumbles.errors import TableError
from fumbles.readers.decoding import File
from fumbles.readers.found import Contents
from fumbles.readers.programs import looks_like_code

_JSON_SUFFIXES = (".json", ".jsonl", ".db")
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab")
_PROGRAM_SUFFIXES = (
    *(".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".py", ".lua", ".rb", ".php", ".pl", ".sh"),
    *(".java", ".kt", ".cs", ".c", ".cpp", ".go", ".rs", ".swift", ".dart", ".gd", ".ps1", ".sql"),
)
# The start of an object, or of a list of objects, strings or lists of numbers.
_START_OF_JSON = r'\s*(?:[\[{]\s*){1,3}"|\s*\[\s*\[\s*[0-9]+\s*,'
_A_PROGRAM = (
    "this is a program, not a table; "
    "save its table as JSON, or paste the rows into a text file, one a line"
)


def read_source(file: File) -> Contents:
    """Have the right source read the file. Text of no other kind goes to the one for Markdown."""
    if file.is_workbook:
        from fumbles.readers.sources.xlsx import read
    elif _has_keys(file):
        from fumbles.readers.sources.keyed import read
    elif file.suffix in _HTML_SUFFIXES:
        from fumbles.readers.sources.html_page import read
    elif _is_a_program(file):
        raise TableError.at(file.name, _A_PROGRAM)
    elif _is_delimited(file):
        from fumbles.readers.sources.delimited import read
    else:
        from fumbles.readers.sources.markdown import read
    return read(file)


def _has_keys(file: File) -> bool:
    """Whether the file is YAML or JSON."""
    if file.yaml_root is not None or file.suffix in _JSON_SUFFIXES:
        return True
    return re.match(_START_OF_JSON, file.text) is not None


def _is_a_program(file: File) -> bool:
    # In notes, code stands between fences, and there may be a table beside it.
    if file.suffix in _DELIMITED_SUFFIXES or "```" in file.text:
        return False
    return file.suffix in _PROGRAM_SUFFIXES or looks_like_code(file.text)


def _is_delimited(file: File) -> bool:
    if file.suffix in _DELIMITED_SUFFIXES:
        return True
    if file.is_markdown:
        return False
    from fumbles.readers.sources.delimited import looks_delimited

    return looks_delimited(file.text)
