"""Sorts a document's parts under their headings, and makes a grid of each table and list."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from fumbles.readers.cells import Cell, Grid, Kind, Row, follows, joined, mostly
from fumbles.readers.grids import tables_in
from fumbles.readers.headers import heads_rolls
from fumbles.readers.lines import Line, numbered, preamble
from fumbles.readers.lists import bare_lines, kind_of, lists_in
from fumbles.text import one_line

# What Obsidian writes under a table, for links to call it by.
_BLOCK_ID = re.compile(r"\^([\w-]+)")
_SIGNS_OF_A_RULE = "-:|+= "


class Heading(NamedTuple):
    """A heading. The outermost have `level` 1, and a title for the whole document has 0."""

    level: int
    cell: Cell


class Table(NamedTuple):
    """The `rows` of a table in a document, and the `grids` that were found in them."""

    rows: list[Row]
    grids: list[Grid]


Part = Heading | Line | Table


@dataclass
class _Section:
    """A heading and what stands under it, up to the next heading of any level."""

    heading: Heading
    outer: tuple[str, ...] = ()
    parts: list[Line | Table] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)

    @property
    def headings(self) -> tuple[str, ...]:
        name = one_line(self.heading.cell.text)
        return (*self.outer, name) if name else self.outer

    @property
    def lines(self) -> list[Line]:
        return [part for part in self.parts if isinstance(part, Line)]


def grids_in(all_parts: Iterable[Part]) -> list[Grid]:
    """A grid for each table and list in a document."""
    parts = list(_with_what_is_below(_with_piped_lines_as_tables(all_parts)))
    grids: list[Grid] = []
    for _, group in groupby(_sections(parts), key=lambda each: (each.outer, each.heading.level)):
        siblings = list(group)
        for section in siblings:
            section.grids = _grids_of(section)
            grids += section.grids
        grids += _a_row_for_each_heading(siblings)
    return grids


def _with_piped_lines_as_tables(parts: Iterable[Part]) -> Iterator[Part]:
    """Lines with pipes are a table even where Markdown sees none, as for want of a divider."""
    for are_piped, group in groupby(parts, key=_is_piped):
        if not are_piped:
            yield from group
            continue
        lines = [line for line in group if isinstance(line, Line)]
        rows = [_split_at_pipes(line.cell) for line in lines if line.text.strip(_SIGNS_OF_A_RULE)]
        yield Table(rows, tables_in(rows))


def _is_piped(part: Part) -> bool:
    """Whether a line starts with a pipe, or has a roll or its header before one, or is a rule."""
    if not isinstance(part, Line) or part.is_bullet:
        return False
    first, pipe, _ = part.text.partition("|")
    if not first.strip(_SIGNS_OF_A_RULE):
        return bool(pipe) or "+" in first
    return bool(pipe) and (Cell(first).is_roll or heads_rolls(first))


def _split_at_pipes(line: Cell) -> Row:
    return list(map(line.with_text, line.text.removeprefix("|").removesuffix("|").split("|")))


def _with_what_is_below(parts: Iterable[Part]) -> Iterator[Part]:
    """Give a table its block id, and a chart all that stands below it up to the next."""
    table: Table | None = None
    chart: Grid | None = None
    for part in parts:
        if isinstance(part, Line) and (block_id := _BLOCK_ID.fullmatch(part.text)):
            for grid in table.grids if table else []:
                grid.anchor = block_id[1]
            continue
        table = part if isinstance(part, Table) else None
        if table and any(grid.roll is not None for grid in table.grids):
            chart = table.grids[-1]
        elif chart and not isinstance(part, Heading):
            chart.below += [[part.cell]] if isinstance(part, Line) else part.rows
        yield part


def _sections(parts: list[Part]) -> list[_Section]:
    sections = [_Section(Heading(0, Cell("")))]
    still_open = sections[:]
    for part in parts:
        if isinstance(part, Heading):
            still_open = [each for each in still_open if each.heading.level < part.level]
            sections.append(_Section(part, still_open[-1].headings if still_open else ()))
            still_open.append(sections[-1])
        else:
            sections[-1].parts.append(part)
    return sections


def _grids_of(section: _Section) -> list[Grid]:
    grids: list[Grid] = []
    lines: list[Line] = []
    for part in section.parts:
        if isinstance(part, Line):
            lines.append(part)
            continue
        above = preamble(lines, 0, len(lines))
        for grid in part.grids:
            grid.titles = (*above.titles, *grid.titles)
            grid.preface = f"{above.preface} {grid.preface}"
        grids += lists_in(lines) + part.grids
        lines = []
    grids = grids + lists_in(lines) or bare_lines(section.lines)

    # Under a heading of its own, a table needs no other name, unless a line stands out.
    plain = set()
    if section.heading.level > 0 and len(grids) == 1:
        plain = {line.text for line in section.lines if not (line.is_bold or line.text.isupper())}
    for grid in grids:
        grid.headings = section.headings
        grid.titles = tuple(title for title in grid.titles if title not in plain)
    return grids


def _a_row_for_each_heading(siblings: list[_Section]) -> list[Grid]:
    """Headings such as `1. Slip` and `2. Fall`, or just `Slip` and `Fall`, over plain text."""
    names = [section.heading.cell.in_bold() for section in siblings]
    starts = zip(numbered(names), siblings, strict=True)
    topics = [(start, section) for start, section in starts if start]
    rolls = [start.roll for start, _ in topics]
    headings = siblings[0].outer
    if mostly(follows(*step) for step in pairwise(rolls)):
        rows = [[start.roll, _with_body(start.rest, section)] for start, section in topics]
        grid = Grid(rows, roll=0, headings=headings)
        grid.kind = kind_of(grid)
        return [grid] if all(_is_only_text(section) for _, section in topics) else []
    if len(siblings) > 1 and all(section.lines and _is_only_text(section) for section in siblings):
        rows = [[result] for result in map(_with_body, names, siblings)]
        return [Grid(rows, kind=Kind.PROSE, headings=headings)]
    return []


def _is_only_text(section: _Section) -> bool:
    return all(grid.roll is None and not grid.header for grid in section.grids)


def _with_body(name: Cell, section: _Section) -> Cell:
    return joined([name, *(line.whole for line in section.lines)])
