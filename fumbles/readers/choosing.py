"""Chooses among a file's tables, by their headings and their `Shape`, and never by their size.

`_meant` has the rule where nothing was typed, and `_named` that for `--table`. Where either leaves
more than one, the user gets a menu.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from fumbles.errors import TableError, UsageError
from fumbles.marks import Option, Text
from fumbles.model.hits import speaks_of_hits
from fumbles.readers.cells import Grid, Shape, filled
from fumbles.readers.drafts import FileTable
from fumbles.readers.grids import rejoined
from fumbles.readers.headers import speaks_of_fumbles, stated_dice, without_dice
from fumbles.readers.tables import read_as_columns, read_table
from fumbles.text import one_line, quoted, slug, suggestion

_Subject = Callable[[Sequence[str]], bool]
"""Tells whether any of some headings speaks of fumbles, or of critical hits."""

_MOST_LISTED = 40
_NAMED_AS_A_TABLE = r"(?i)crit|table|chart"
# A heading over the rules for fumbles, and not over their chart.
_ABOUT = re.compile(
    r"(?i)\b(?:how|when|rules?|log|chances?|recover\w*|confirm\w*|avoid\w*|happen)\b"
)
# A heading such as `The chart`, which makes no section of its own.
_NO_NAME = re.compile(r"(?i)(?:the )?(?:chart|table|results?|effects?)\W*")
_NO_TABLE = (
    "no table was found; write one result a line, or give each row a number or a range "
    "and then its text, such as '1-3: You slip'"
)


def candidates_in(all_grids: Sequence[Grid], file: str) -> list[FileTable]:
    """A candidate for each grid, after one for each set of grids that are a table's columns."""
    grids = rejoined(all_grids)
    columns = defaultdict(list)
    for grid in grids:
        if grid.column_name:
            columns[grid.headings[:-1]].append(grid)
    tables = []
    are_columns: set[Grid] = set()
    for headings, parts in columns.items():
        if len(parts) > 1:
            read = partial(read_as_columns, parts, file)
            tables.append(FileTable(headings, parts[0].corner.line, read, section=headings))
            are_columns.update(parts)

    uses = Counter((*grid.headings, *grid.titles[:1]) for grid in grids)
    for grid in grids:
        names = (*grid.headings, *grid.titles[:1])
        if uses[names] > 1:
            # Tables that would have the same names are told apart by the header over their text.
            over_texts = filled(grid.header[0 if grid.roll is None else grid.roll + 1 :])
            names += tuple(one_line(cell.text) for cell in over_texts[:1])
        read = partial(read_table, grid, file)
        shape = Shape.BY_NAME_ONLY if grid in are_columns else _shape_by_its_die(grid)
        section = tuple(heading for heading in grid.headings if not _NO_NAME.fullmatch(heading))
        tables.append(FileTable(names, grid.corner.line, read, shape, grid.anchor, section))
    return tables


def _shape_by_its_die(grid: Grid) -> Shape:
    """A die over a list makes it a chart. With no numbers, it must have a face for each row."""
    dice = stated_dice(" ".join([*grid.captions, *(cell.text for cell in grid.header)]))
    fits = (grid.roll is not None or len(die.naturals) == len(grid.rows) for die in dice)
    return Shape.CHART if grid.shape is not Shape.BY_NAME_ONLY and any(fits) else grid.shape


def choose(tables: Sequence[FileTable], selector: str | None, file: str) -> FileTable:
    """The table that `selector` names or numbers, or else the one for fumbles, or the only one."""
    if not tables:
        raise TableError.at(file, _NO_TABLE)
    meant = _meant(tables)
    listed = {*_likeliest(tables), *meant}
    in_order = sorted((table for table in tables if table in listed), key=_rank)
    by_number = {str(number): table for number, table in enumerate(in_order, 1)}
    if selector is None:
        cause = f"{file} holds {len(meant)} tables"
    elif selector in by_number:
        return by_number[selector]
    elif meant := _named(tables, selector):
        cause = f"{quoted(selector)} fits {len(meant)} tables in {file}"
    else:
        near = suggestion(selector, (table.name for table in in_order))
        raise _menu(f"{file} has no table {quoted(selector)}{near}", in_order, by_number)
    if len(meant) > 1:
        raise _menu(cause, sorted(meant, key=_rank), by_number)
    return meant[0]


def _rank(table: FileTable) -> Shape:
    """Charts are numbered first, so that steps among the notes do not change their numbers."""
    is_named = speaks_of_fumbles([table.name]) or re.search(_NAMED_AS_A_TABLE, table.name)
    return Shape.CHART if table.shape is Shape.COUNTED and is_named else table.shape


def _meant(tables: Sequence[FileTable]) -> list[FileTable]:
    """The tables that may be meant where none is named. The first of these to find any decides.

    1. Those whose own heading speaks of fumbles.
    2. Those that stand anywhere under such a heading.
    3. The likeliest of all, with the likeliest of any mere notes under such a heading.
    """
    if headed := _headed(tables, speaks_of_fumbles):
        return headed
    rivals = _rivals(tables)
    notes = [table for table in rivals if speaks_of_fumbles(table.headings)]
    return list(dict.fromkeys([*_likeliest(rivals or tables), *_likeliest(notes)]))


def hits_beside(fumbles: FileTable, tables: Sequence[FileTable]) -> list[FileTable]:
    """The file's charts of critical hits, which are found in the same way as its `fumbles`."""
    hits = _headed(tables, speaks_of_hits) if speaks_of_fumbles(fumbles.headings) else []
    return [] if fumbles in hits else hits


def _headed(tables: Sequence[FileTable], speaks_of_it: _Subject) -> list[FileTable]:
    """Those whose own heading speaks of a subject, or else those anywhere under such a heading."""
    under = [table for table in _rivals(tables) if speaks_of_it(table.headings)]
    # Beside a chart, a list with no rolls may be only notes on the subject.
    has_a_chart = any(table.shape is Shape.CHART for table in tables)
    least_sure = Shape.COUNTED if has_a_chart else Shape.UNNUMBERED
    for meant in (_named_for(speaks_of_it, under, tables), under):
        if any(table.shape <= least_sure and not _ABOUT.search(table.name) for table in meant):
            return _likeliest(meant)
    return []


def _rivals(tables: Sequence[FileTable]) -> list[FileTable]:
    """All but subtables, and a mere list in a chart's own section, which is its steps or notes."""
    chart_sections = {table.section for table in tables if table.shape is Shape.CHART}

    def stands_alone(table: FileTable) -> bool:
        has_a_title = table.shape is Shape.COUNTED and table.headings != table.section
        return table.shape is Shape.CHART or has_a_title or table.section not in chart_sections

    return [each for each in tables if each.shape is not Shape.BY_NAME_ONLY and stands_alone(each)]


def _named_for(
    speaks_of_it: _Subject, some: Sequence[FileTable], tables: Sequence[FileTable]
) -> list[FileTable]:
    """A mere list does not own a heading that has other `tables` under it."""
    sections = {table.section for table in tables if table.shape.runs_on}
    shared = {section[:end] for section in sections for end in range(len(section))}
    return [
        table
        for table in some
        if table.shape is Shape.CHART or table.section not in shared
        if speaks_of_it(table.section[-1:] if _NO_NAME.fullmatch(table.name) else [table.name])
    ]


def _likeliest(tables: Sequence[FileTable]) -> list[FileTable]:
    """What has rolls, or else what has none. Prose counts only where there is nothing else."""
    best = min((table.shape for table in tables), default=None)
    return [table for table in tables if table.shape.runs_on or table.shape is best]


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
    with_numbers = [table for table in tables if table.shape <= Shape.ASIDE]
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
