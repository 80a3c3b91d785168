"""Lists a file's tables, whatever its format, and chooses the one that is meant.

Nothing is chosen for its size. The library that parses a format is imported only for that format.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from fumbles.errors import TableError, UsageError
from fumbles.loader.nodes import Items, Node, Pairs, items_in, text_of, value_in
from fumbles.marks import Option, Text
from fumbles.readers import delimited, plain_data
from fumbles.readers.cells import Grid, Shape, Tally, filled
from fumbles.readers.drafts import Draft, FileTable
from fumbles.readers.grids import rejoined
from fumbles.readers.headers import speaks_of_fumbles, stated_dice, without_dice
from fumbles.readers.keyed import foundry_tables, is_another_of_foundrys, is_ours, parse_json
from fumbles.readers.outline import grids_in
from fumbles.readers.sayings import check_pasted_markup
from fumbles.readers.tables import read_as_columns, read_table
from fumbles.text import one_line, quoted, slug, suggestion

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

_MOST_LISTED = 40
_NAMED_AS_A_TABLE = r"(?i)crit|table|chart"
# A heading over the rules for fumbles, and not over their chart.
_ABOUT = re.compile(r"(?i)\b(?:how|rules?|log|chances?|recover\w*|confirm\w*|avoid\w*|happen)\b")
# A heading such as `The chart`, which makes no section of its own.
_NO_NAME = re.compile(r"(?i)(?:the )?(?:chart|table|results?|effects?)\W*")
_NO_TABLE = (
    "no table was found; write one result a line, or give each row a number or a range "
    "and then its text, such as '1-3: You slip'"
)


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
    return any(grid.kind.runs_on for grid in grids)


def candidates_in(all_grids: Sequence[Grid], file: str) -> list[FileTable]:
    """A candidate for each grid, after one for each set of grids that are a table's columns."""
    grids = rejoined(all_grids)
    columns = defaultdict(list)
    for grid in grids:
        if grid.column_name:
            columns[grid.headings[:-1]].append(grid)
    tables = []
    for headings, parts in columns.items():
        if len(parts) > 1:
            read = partial(read_as_columns, parts, file)
            tables.append(FileTable(headings, parts[0].corner.line, read, section=headings))
            for part in parts:
                part.kind = Shape.BY_NAME_ONLY

    uses = Counter((*grid.headings, *grid.titles[:1]) for grid in grids)
    for grid in grids:
        names = (*grid.headings, *grid.titles[:1])
        if uses[names] > 1:
            # Tables that would have the same names are told apart by the header over their text.
            over_texts = filled(grid.header[0 if grid.roll is None else grid.roll + 1 :])
            names += tuple(one_line(cell.text) for cell in over_texts[:1])
        read = partial(read_table, grid, file)
        kind = Shape.CHART if _has_its_die(grid) else grid.kind
        section = tuple(heading for heading in grid.headings if not _NO_NAME.fullmatch(heading))
        tables.append(FileTable(names, grid.corner.line, read, kind, grid.anchor, section))
    return tables


def _has_its_die(grid: Grid) -> bool:
    """Whether a die is named over it. With no numbers, that has to have a face for each row."""
    dice = stated_dice(" ".join([*grid.captions, *(cell.text for cell in grid.header)]))
    fits = (grid.roll is not None or len(die.naturals) == len(grid.rows) for die in dice)
    return grid.kind is not Shape.BY_NAME_ONLY and any(fits)


def choose(tables: Sequence[FileTable], selector: str | None, file: str) -> FileTable:
    """The table that `selector` names or numbers, or else the one for fumbles, or the only one."""
    if not tables:
        raise TableError.at(file, _NO_TABLE)
    matching = _meant(tables)
    cause = f"{file} holds {len(matching)} tables"
    listed = {*_likeliest(tables), *matching}
    in_order = sorted((table for table in tables if table in listed), key=_rank)
    by_number = {str(number): table for number, table in enumerate(in_order, 1)}
    if selector in by_number:
        return by_number[selector]
    if selector is not None:
        matching = _named(tables, selector)
        cause = f"{quoted(selector)} fits {len(matching)} tables in {file}"
        if not matching:
            near = suggestion(selector, (table.name for table in in_order))
            raise _menu(f"{file} has no table {quoted(selector)}{near}", in_order, by_number)
    if len(matching) > 1:
        raise _menu(cause, sorted(matching, key=_rank), by_number)
    return matching[0]


def _rank(table: FileTable) -> Shape:
    """Charts are numbered first, so that steps among the notes do not change their numbers."""
    is_named = speaks_of_fumbles([table.name]) or re.search(_NAMED_AS_A_TABLE, table.name)
    return Shape.CHART if table.kind is Shape.COUNTED and is_named else table.kind


def _meant(tables: Sequence[FileTable]) -> list[FileTable]:
    """Those whose own heading speaks of fumbles, else those under such a heading, else all."""
    chart_sections = {table.section for table in tables if table.kind is Shape.CHART}
    sections = {table.section for table in tables if table.kind.runs_on}
    outer_sections = {section[:end] for section in sections for end in range(len(section))}

    def goes_with_a_chart(table: FileTable) -> bool:
        """A mere list in a chart's own section is its steps or its notes, unless it has a title."""
        has_a_title = table.kind is Shape.COUNTED and table.headings != table.section
        return table.kind is not Shape.CHART and table.section in chart_sections and not has_a_title

    def is_named_for_fumbles(table: FileTable) -> bool:
        """A mere list shares its heading with the tables under that."""
        owns_it = table.kind is Shape.CHART or table.section not in outer_sections
        own_name = table.section[-1:] if _NO_NAME.fullmatch(table.name) else [table.name]
        return owns_it and speaks_of_fumbles(own_name)

    rivals = [t for t in tables if not goes_with_a_chart(t) and t.kind is not Shape.BY_NAME_ONLY]
    under = [table for table in rivals if speaks_of_fumbles(table.headings)]
    # Beside a chart, a list with no rolls may be only notes on fumbles.
    least_sure = Shape.COUNTED if chart_sections else Shape.UNNUMBERED
    for meant in (list(filter(is_named_for_fumbles, under)), under):
        if any(table.kind <= least_sure and not _ABOUT.search(table.name) for table in meant):
            return _likeliest(meant)
    likeliest = _likeliest(rivals or tables)
    return list(dict.fromkeys([*likeliest, *(_likeliest(under) if under else [])]))


def _likeliest(tables: Sequence[FileTable]) -> list[FileTable]:
    """What has rolls, or else what has none. Prose counts only where there is nothing else."""
    best = min(table.kind for table in tables)
    return [table for table in tables if table.kind.runs_on or table.kind is best]


def _named(tables: Sequence[FileTable], selector: str) -> list[FileTable]:
    """The tables that a name fits best. Those with no numbers are tried last."""
    wanted = slug(selector)

    def is_all_of(heading: str) -> bool:
        # The key `meleeFumbles` is listed as `melee fumbles`, and either picks it.
        spellings = (slug(heading), slug(without_dice(heading)), slug(heading).replace("-", ""))
        return wanted in spellings

    def is_part_of(heading: str) -> bool:
        return not selector.isdecimal() and wanted in slug(heading)

    ways: list[Callable[[FileTable], bool]] = [
        lambda table: is_all_of(table.name),
        lambda table: any(map(is_all_of, [*table.headings, table.anchor])),
        lambda table: is_part_of(table.name),
        lambda table: is_part_of(" ".join(table.headings)),
    ]
    with_numbers = [table for table in tables if table.kind <= Shape.ASIDE]
    for among in (with_numbers, tables) if wanted else ():
        for fits in ways:
            if matching := list(filter(fits, among)):
                best = min(map(_rank, matching))
                return [table for table in matching if _rank(table) is best]
    return []


def _menu(cause: str, shown: Sequence[FileTable], by_number: dict[str, FileTable]) -> UsageError:
    numbers = {table: number for number, table in by_number.items()}
    lines = []
    for table in shown[:_MOST_LISTED]:
        name = " > ".join(table.headings[-2:]) or "untitled"
        place = f" (line {table.line})" if table.line else ""
        lines.append(f"\n  {numbers.get(table, '-')}  {name}{place}")
    if len(shown) > _MOST_LISTED:
        lines.append("\n  ...")
    advice = Text("pick one by name or number, like ", Option("table", numbers.get(shown[0], "1")))
    return UsageError(Text(f"{cause}; ", advice, *lines))
