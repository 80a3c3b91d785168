"""Lists a file's tables, and chooses the one that is meant. Nothing is chosen for its size."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from fumbles.errors import TableError, UsageError
from fumbles.hints import Option
from fumbles.readers.cells import Grid, Kind, filled
from fumbles.readers.found import Candidate
from fumbles.readers.grids import rejoined
from fumbles.readers.headers import speaks_of_fumbles, stated_dice, without_dice
from fumbles.readers.tables import read_as_columns, read_table
from fumbles.spans import Text
from fumbles.text import one_line, quoted, slug, suggestion

_MOST_LISTED = 40
_NAMED_AS_A_TABLE = r"(?i)crit|table|chart"
_NO_TABLE = (
    "no table was found; write one result a line, or give each row a number or a range "
    "and then its text, such as '1-3: You slip'"
)


def candidates_in(grids: Sequence[Grid], file: str) -> list[Candidate]:
    """A candidate for each grid, after one for each set of grids that are a table's columns."""
    grids = rejoined(grids)
    columns = defaultdict(list)
    for grid in grids:
        if grid.column_name:
            columns[grid.headings[:-1]].append(grid)
    wholes = {headings: parts for headings, parts in columns.items() if len(parts) > 1}
    tables = [
        Candidate(
            headings, parts[0].corner.line, partial(read_as_columns, parts, file), section=headings
        )
        for headings, parts in wholes.items()
    ]

    uses = Counter((*grid.headings, *grid.titles[:1]) for grid in grids)
    for grid in grids:
        names = (*grid.headings, *grid.titles[:1])
        if uses[names] > 1:
            # Tables that would have the same names are told apart by the header over their text.
            over_texts = filled(grid.header[0 if grid.roll is None else grid.roll + 1 :])
            names += tuple(one_line(cell.text) for cell in over_texts[:1])
        kind = Kind.PART if grid.column_name and grid.headings[:-1] in wholes else _kind_of(grid)
        read = partial(read_table, grid, file)
        tables.append(Candidate(names, grid.corner.line, read, kind, grid.anchor, grid.headings))
    return tables


def _kind_of(grid: Grid) -> Kind:
    """A list is a chart if a die is named over it, and with no numbers, one that fits it."""
    dice = stated_dice(" ".join([*grid.captions, *(cell.text for cell in grid.header)]))
    if grid.roll is None:
        dice = [die for die in dice if len(die.naturals) == len(grid.rows)]
    return Kind.CHART if dice and grid.kind is not Kind.PART else grid.kind


def choose(tables: Sequence[Candidate], selector: str | None, file: str) -> Candidate:
    """The table that `selector` names or numbers, or else the one for fumbles, or the only one."""
    if not tables:
        raise TableError.at(file, _NO_TABLE)
    listed = _in_the_order_of_their_numbers(tables)
    if selector is None:
        matching = _meant(tables)
        cause = f"{file} holds {len(matching)} tables"
    elif selector in map(str, range(1, len(listed) + 1)):
        return listed[int(selector) - 1]
    else:
        matching = _named(tables, selector)
        cause = f"{quoted(selector)} fits {len(matching)} tables in {file}"
        if not matching:
            near = suggestion(selector, (table.name for table in listed))
            raise _menu(f"{file} has no table {quoted(selector)}{near}", listed, listed)
    if len(matching) > 1:
        raise _menu(cause, matching, listed)
    return matching[0]


def _in_the_order_of_their_numbers(tables: Sequence[Candidate]) -> list[Candidate]:
    """Charts come first, so that steps and bullets among the notes do not change their numbers."""

    def rank(table: Candidate) -> Kind:
        is_named = speaks_of_fumbles([table.name]) or re.search(_NAMED_AS_A_TABLE, table.name)
        return Kind.CHART if table.kind is Kind.COUNTED and is_named else table.kind

    meant = {*_likeliest(tables), *_meant(tables)}
    return sorted((table for table in tables if table in meant), key=rank)


def _meant(tables: Sequence[Candidate]) -> list[Candidate]:
    """Those whose own heading speaks of fumbles, else those under such a heading, else all."""
    charts = [table for table in tables if table.kind is Kind.CHART]
    beside_a_chart = {chart.section for chart in charts}
    over_a_chart = {section[:n] for section in beside_a_chart for n in range(len(section))}
    # A mere list in a chart's own section is the steps or the notes that go with it.
    rivals = [
        table
        for table in tables
        if table.kind is Kind.CHART
        or table.section not in beside_a_chart
        or (table.kind is Kind.COUNTED and table.headings != table.section)
    ]
    lists = [table for table in rivals if table.kind < Kind.PROSE]
    by_own_heading = [
        table
        for table in lists
        if speaks_of_fumbles([table.name])
        and (table.kind is Kind.CHART or table.section not in over_a_chart)
    ]
    by_any_heading = [table for table in lists if speaks_of_fumbles(table.headings)]
    return _likeliest(by_own_heading or by_any_heading or rivals)


def _likeliest(tables: Sequence[Candidate]) -> list[Candidate]:
    """What has rolls, or else what has none. Prose counts only where there is nothing else."""
    best = max(min(table.kind for table in tables), Kind.COUNTED)
    return [table for table in tables if table.kind <= best]


def _named(tables: Sequence[Candidate], selector: str) -> list[Candidate]:
    """The tables that a name fits best. Those with no numbers are tried last."""
    wanted = slug(selector)

    def is_all_of(heading: str) -> bool:
        # The key `meleeFumbles` is listed as `melee fumbles`, and either picks it.
        return wanted in (
            slug(heading),
            slug(without_dice(heading)),
            slug(heading).replace("-", ""),
        )

    def is_part_of(heading: str) -> bool:
        return not selector.isdecimal() and wanted in slug(heading)

    ways: list[Callable[[Candidate], bool]] = [
        lambda table: is_all_of(table.name),
        lambda table: any(map(is_all_of, [*table.headings, table.anchor])),
        lambda table: is_part_of(table.name),
        lambda table: is_part_of(" ".join(table.headings)),
    ]
    for worst in (Kind.ASIDE, Kind.PART):
        for fits in ways:
            if wanted and (matching := [t for t in tables if t.kind <= worst and fits(t)]):
                return (
                    _meant(matching)
                    if len({t.section for t in matching}) == 1
                    else _likeliest(matching)
                )
    return []


def _menu(cause: str, shown: Sequence[Candidate], listed: Sequence[Candidate]) -> UsageError:
    numbers = {table: number for number, table in enumerate(listed, 1)}
    lines = [
        f"\n  {numbers.get(table, '-')}  {' > '.join(table.headings[-2:]) or 'untitled'}"
        + (f" (line {table.line})" if table.line else "")
        for table in sorted(shown, key=lambda table: numbers.get(table, len(listed)))[:_MOST_LISTED]
    ]
    if len(shown) > _MOST_LISTED:
        lines.append("\n  ...")
    advice = Text("pick one by name or number, like ", Option("table", "1"))
    return UsageError(Text(f"{cause}; ", advice, *lines))
