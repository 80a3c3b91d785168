"""Finding the tables in a file of any format, and picking the one that was asked for."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from fumbles.errors import TableError, UsageError
from fumbles.formats.draft import Candidate
from fumbles.formats.grid.cells import Tally
from fumbles.formats.grid.drafting import candidates
from fumbles.formats.grid.headers import without_dice
from fumbles.loader.files import decode
from fumbles.loader.nodes import Node
from fumbles.text import quoted, slug, suggestion

_MOST_LISTED = 40
_NO_TABLE = (
    "no table was found; each row needs a number or a range and then its text, "
    "such as '1-3: You slip', or a cell for each"
)


def find(path: Path, data: bytes, yaml_root: Node | None) -> list[Candidate]:
    file, suffix = str(path), path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        from fumbles.formats import xlsx

        return candidates(xlsx.grids(data, file), file)
    text = "" if yaml_root else decode(data, file)
    if yaml_root or suffix in (".json", ".jsonl", ".db") or re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        from fumbles.formats import foundry, json_nodes

        return foundry.candidates([yaml_root] if yaml_root else json_nodes.parse(text, file), file)
    if suffix in (".html", ".htm", ".xhtml"):
        from fumbles.formats import html_tables

        return candidates(html_tables.grids(text, file, Tally(file)), file)
    return _find_in_text(text, suffix, file)


def _find_in_text(text: str, suffix: str, file: str) -> list[Candidate]:
    from fumbles.formats import delimited

    is_plain = suffix not in (".md", ".markdown", ".mdx")
    if suffix in (".csv", ".tsv", ".tab") or (is_plain and delimited.is_delimited(text)):
        return candidates(delimited.grids(text, file), file)
    from fumbles.formats import markdown

    # A table in a code fence is an example, unless it is all that the file has.
    found = candidates(markdown.grids(text, file, is_plain), file)
    return found or candidates(markdown.grids(text, file, is_plain, read_fences=True), file)


def pick(found: Sequence[Candidate], selector: str | None, file: str) -> Candidate:
    tables = [each for each in found if not each.doubtful] or list(found)
    if not tables:
        raise TableError.at(file, _NO_TABLE)
    if selector is None:
        if len(tables) == 1:
            return tables[0]
        raise UsageError(f"{file} holds {len(tables)} tables; {_menu(tables, tables, file)}")
    wanted = slug(selector)
    if selector.isdecimal() and len(selector) < 10 and 1 <= int(selector) <= len(tables):
        return tables[int(selector) - 1]
    for matches in _tests(wanted, is_number=selector.isdecimal()):
        matching = [each for each in tables if matches(each)]
        matching = matching or [each for each in found if matches(each)]
        if len(matching) == 1:
            return matching[0]
        if matching:
            fits = f"{quoted(selector)} fits {len(matching)} tables in {file}"
            raise UsageError(f"{fits}; {_menu(tables, matching, file)}")
    near = suggestion(selector, (each.name for each in tables))
    raise UsageError(f"{file} has no table {quoted(selector)}{near}; {_menu(tables, tables, file)}")


def _tests(wanted: str, is_number: bool) -> list[Callable[[Candidate], bool]]:
    """Ways for a name to match, the surest first."""

    def is_exactly(heading: str) -> bool:
        return bool(wanted) and wanted in (slug(heading), slug(without_dice(heading)))

    def has_part(heading: str) -> bool:
        return bool(wanted) and not is_number and wanted in slug(heading)

    return [
        lambda table: is_exactly(table.name),
        lambda table: any(map(is_exactly, table.headings)),
        lambda table: has_part(table.name),
        lambda table: has_part(" ".join(table.headings)),
    ]


def _menu(tables: Sequence[Candidate], shown: Sequence[Candidate], file: str) -> str:
    numbers = {id(table): f"#{number}" for number, table in enumerate(tables, 1)}
    lines = [
        f"  {numbers.get(id(table), '-')}  {' > '.join(table.headings[-2:]) or 'untitled'}"
        f" (line {table.line})"
        for table in shown[:_MOST_LISTED]
    ]
    more = ["  ..."] if len(shown) > _MOST_LISTED else []
    return "\n".join([f"pick one by name or number, like {file}#1", *lines, *more])
