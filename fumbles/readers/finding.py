"""Finds the tables in a file of another format, and picks the one that was asked for."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from fumbles.errors import Problem, TableError, UsageError, option
from fumbles.loader.files import decode
from fumbles.loader.nodes import Node
from fumbles.readers import drafting, from_grids, sources
from fumbles.readers.draft import Draft, Options
from fumbles.readers.found import Candidate
from fumbles.readers.headers import without_dice
from fumbles.text import quoted, slug, suggestion

_MOST_LISTED = 40
_NO_TABLE = (
    "no table was found; write one result a line, or give each row a number or a range "
    "and then its text, such as '1-3: You slip'"
)


def read(
    path: Path, selector: str | None, data: bytes, yaml_root: Node | None, options: Options
) -> Draft:
    candidates, warnings = _find(path, data, yaml_root, options)
    found = pick(candidates, selector, str(path)).read(options)
    draft = (
        found if isinstance(found, Draft) else drafting.draft(found, str(path), candidates, options)
    )
    return draft.warned(warnings)


def _find(
    path: Path, data: bytes, yaml_root: Node | None, options: Options
) -> tuple[list[Candidate], Sequence[Problem]]:
    file, suffix = str(path), path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        from fumbles.readers.sources import xlsx

        return from_grids.candidates(xlsx.grids(data, file), file), ()
    text, warnings = (
        ("", [])
        if yaml_root
        else decode(sources.without_colour_codes(data), file, options.encoding)
    )
    if yaml_root or suffix in (".json", ".jsonl", ".db") or re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        from fumbles.readers.sources import foundry, json_nodes

        documents = [yaml_root] if yaml_root else json_nodes.parse(text, file)
        return foundry.candidates(documents, file), warnings
    return from_grids.candidates(sources.text_grids(text, path), file), warnings


def pick(found: Sequence[Candidate], selector: str | None, file: str) -> Candidate:
    least = min((each.doubt for each in found), default=0)
    tables = [each for each in found if each.doubt == least]
    if not tables:
        raise TableError.at(file, _NO_TABLE)
    if selector is None:
        if len(tables) == 1:
            return tables[0]
        raise UsageError(f"{file} holds {len(tables)} tables; {_menu(tables, tables)}")
    wanted = slug(selector)
    if selector.isdecimal() and len(selector) < 10 and 1 <= int(selector) <= len(tables):
        return tables[int(selector) - 1]
    for matches in _tests(wanted, is_number=selector.isdecimal()):
        matching = [each for each in found if matches(each) and (each.doubt < 2 or least == 2)]
        surest = min((each.doubt for each in matching), default=0)
        matching = [each for each in matching if each.doubt == surest]
        if len(matching) == 1:
            return matching[0]
        if matching:
            fits = f"{quoted(selector)} fits {len(matching)} tables in {file}"
            raise UsageError(f"{fits}; {_menu(tables, matching)}")
    unnumbered = [each for each in found if _tests(wanted, selector.isdecimal())[2](each)]
    if unnumbered:
        return min(unnumbered, key=lambda each: slug(without_dice(each.name)) != wanted)
    near = suggestion(selector, (each.name for each in tables))
    raise UsageError(f"{file} has no table {quoted(selector)}{near}; {_menu(tables, tables)}")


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


def _menu(tables: Sequence[Candidate], shown: Sequence[Candidate]) -> str:
    numbers = {id(table): str(number) for number, table in enumerate(tables, 1)}
    lines = [
        f"  {numbers.get(id(table), '-')}  {' > '.join(table.headings[-2:]) or 'untitled'}"
        f" (line {table.line})"
        for table in shown[:_MOST_LISTED]
    ]
    more = ["  ..."] if len(shown) > _MOST_LISTED else []
    return "\n".join([f"pick one by name or number, like {option('table', '1')}", *lines, *more])
