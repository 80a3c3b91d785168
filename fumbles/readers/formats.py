"""Hands a file to the parser for its format. Each parser's library is imported only by its own."""

import re

from fumbles.errors import TableError
from fumbles.loader.nodes import Items, Node, Pairs, items_in, text_of, value_in
from fumbles.readers import delimited, office, plain_data
from fumbles.readers.cells import Grid, Kind, Tally
from fumbles.readers.choosing import candidates_in
from fumbles.readers.draft import Draft
from fumbles.readers.found import Candidate
from fumbles.readers.json_nodes import parse_json
from fumbles.readers.outline import grids_in
from fumbles.readers.sayings import check_pasted_markup
from fumbles.readers.whose_keys import foundry_tables, is_another_of_foundrys, is_ours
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
) -> list[Candidate]:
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

    if suffix in (".xlsx", ".xlsm"):
        grids = office.grids_in_workbook(data, tally)
    elif suffix in (".html", ".htm", ".xhtml", ".docx"):
        grids = _in_html(office.html_of_word(data, tally) if suffix == ".docx" else text, tally)
    elif suffix in _DELIMITED:
        grids = delimited.grids_in(text, tally)
    elif "```" not in text and (
        re.fullmatch(_PROGRAMS, suffix) or re.search(_A_LIST_IN_CODE, text)
    ):
        raise TableError.at(file, f"this is a program, not a table; {_PASTE_IT}")
    elif suffix not in _MARKDOWN and delimited.looks_delimited(text):
        grids = delimited.grids_in(text, tally)
    else:
        grids = _in_notes(text, tally, is_markdown=suffix in _MARKDOWN)
    return candidates_in(grids, file)


def _in_keys(root: Node, text: str, tally: Tally) -> list[Candidate]:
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


def _our_own(document: Node, file: str) -> Candidate:
    title = one_line(text_of(value_in(document, "title")))
    return Candidate((title,), document.line, read=lambda _: Draft(file, document))


def _in_html(html: str, tally: Tally) -> list[Grid]:
    from fumbles.readers.documents import parts_of

    grids = grids_in(parts_of(html, tally))
    if not _have_rolls(grids) and "<script" in html.lower() and re.search(_A_LIST_IN_CODE, html):
        raise TableError.at(tally.file, f"the rows seem to be inside a script; {_PASTE_IT}")
    return grids


def _in_notes(text: str, tally: Tally, *, is_markdown: bool) -> list[Grid]:
    """A table in a code fence is an example, unless the notes have no rolls outside one."""
    from fumbles.readers.markdown import parts_in

    grids = grids_in(parts_in(text, tally, is_markdown=is_markdown, with_fences=False))
    if (
        not _have_rolls(grids)
        and re.search("```|~~~", text)
        and not re.search(_A_LIST_IN_CODE, text)
    ):
        return grids_in(parts_in(text, tally, is_markdown=is_markdown, with_fences=True))
    return grids


def _have_rolls(grids: list[Grid]) -> bool:
    return any(grid.kind <= Kind.COUNTED for grid in grids)
