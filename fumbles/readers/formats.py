"""Hands a file to the parser for its format, and lists all in it that may be a table.

The library that parses a format is imported only for that format.
"""

import re

from fumbles.errors import TableError
from fumbles.loader.nodes import Items, Node, Pairs, items_in, text_of, value_in
from fumbles.readers import delimited, plain_data
from fumbles.readers.cells import Grid, Tally
from fumbles.readers.choosing import candidates_in
from fumbles.readers.drafts import Draft, FileTable
from fumbles.readers.keyed import foundry_tables, is_another_of_foundrys, is_ours, parse_json
from fumbles.readers.outline import grids_in
from fumbles.readers.pasted import check_pasted_markup
from fumbles.text import one_line

_MARKDOWN = (".md", ".markdown", ".mdx")
_DELIMITED = (".csv", ".tsv", ".tab")
_PROGRAMS = (
    r"\.(?:[mc]?js|[jt]sx?|py|lua|rb|php|pl|sh|java|kt|cs|c|cpp|go|rs|swift|dart|gd|ps1|sql)"
)
# The start of an object, or of a list of objects, strings or lists of numbers.
_START_OF_JSON = r'\s*(?:[\[{]\s*){1,3}"|\s*\[\s*\[\s*[0-9]+\s*,'
# `names = [` or `const table = {`, and then a quote or a bracket, but not `1 = [[1d4]] rats`.
_A_LIST_IN_CODE = (
    r"""(?m)^[ \t]*(?:\w+ ){0,3}[A-Za-z_]\w* ?= ?[\[{][\s\[{(]*+(?:\w+[:,] ?){0,2}["'`]"""
)
_PASTE_IT = "save its table as JSON, or paste the rows into a text file, one a line"
_NO_LIST = 'no table was found; write its results like ["You slip.", …] or {"1-3": "You slip.", …}'


def tables_in_file(
    file: str, suffix: str, data: bytes, text: str, yaml_root: Node | None
) -> list[FileTable]:
    """All that may be a table in a file. Text of no other format is read as notes."""
    tally = Tally(file)
    if yaml_root:
        # The loader says best what YAML lacks to be a table.
        return _in_keys(yaml_root, text, tally) or [_our_own(yaml_root, file)]
    if suffix in (".json", ".jsonl", ".db") or re.match(_START_OF_JSON, text):
        documents = parse_json(text, file)
        tables = _in_keys(documents[0] if len(documents) == 1 else Items(documents), text, tally)
        if not tables:
            raise TableError.at(file, _NO_LIST)
        return tables

    return candidates_in(_grids(suffix, data, text, tally), file)


def _grids(suffix: str, data: bytes, text: str, tally: Tally) -> list[Grid]:
    if suffix in (".xlsx", ".xlsm"):
        from fumbles.readers import xlsx

        return xlsx.grids_in(data, tally)
    if suffix == ".docx":
        from fumbles.readers import word

        return _in_html(word.html_of(data, tally), tally)
    if suffix in (".html", ".htm", ".xhtml"):
        return _in_html(text, tally)
    if suffix in _MARKDOWN:
        return _in_notes(text, tally, is_markdown=True)
    is_a_program = re.fullmatch(_PROGRAMS, suffix) or re.search(_A_LIST_IN_CODE, text)
    if is_a_program and suffix not in _DELIMITED and "```" not in text:
        raise TableError.at(tally.file, f"this is a program, not a table; {_PASTE_IT}")
    if suffix in _DELIMITED or delimited.looks_delimited(text):
        return delimited.grids_in(text, tally)
    return _in_notes(text, tally, is_markdown=False)


def _in_keys(root: Node, text: str, tally: Tally) -> list[FileTable]:
    """The tables in JSON or YAML, whose documents may each be Foundry's, our own, or plain data."""
    documents = [node for node in items_in(root) if isinstance(node, Pairs)]
    tables = [_our_own(document, tally.file) for document in documents if is_ours(document)]
    if theirs := foundry_tables(documents):
        from fumbles.readers.foundry import roll_tables

        return roll_tables(theirs, tally.file) + tables
    if tables or any(map(is_another_of_foundrys, documents)):
        return tables
    check_pasted_markup(text, tally)
    return candidates_in(plain_data.grids_in(root, tally), tally.file)


def _our_own(document: Node, file: str) -> FileTable:
    title = one_line(text_of(value_in(document, "title")))
    return FileTable((title,), document.line, read=lambda _: Draft(file, document))


def _in_html(html: str, tally: Tally) -> list[Grid]:
    from fumbles.readers.documents import blocks_of

    grids = grids_in(blocks_of(html, tally))
    if not _have_rolls(grids) and "<script" in html.lower() and re.search(_A_LIST_IN_CODE, html):
        raise TableError.at(tally.file, f"the rows seem to be inside a script; {_PASTE_IT}")
    return grids


def _in_notes(text: str, tally: Tally, *, is_markdown: bool) -> list[Grid]:
    """A table in a code fence is an example, unless the notes have no rolls outside one."""
    from fumbles.readers.markdown import blocks_in

    grids = grids_in(blocks_in(text, tally, is_markdown=is_markdown, with_fences=False))
    if (
        not _have_rolls(grids)
        and re.search("```|~~~", text)
        and not re.search(_A_LIST_IN_CODE, text)
    ):
        return grids_in(blocks_in(text, tally, is_markdown=is_markdown, with_fences=True))
    return grids


def _have_rolls(grids: list[Grid]) -> bool:
    return any(grid.shape.runs_on for grid in grids)
