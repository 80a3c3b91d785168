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


class Heading(NamedTuple):
    """A heading. The outermost have `level` 1, and a title for the whole document has 0."""

    level: int
    cell: Cell


class Table(NamedTuple):
    """The `rows` of a table in a document, and the `grids` that were found in them."""

    grids: list[Grid]
    rows: list[Row]


Part = Heading | Line | Table


@dataclass
class _Section:
    """A heading and what stands under it, up to the next heading of any level."""

    outer: tuple[str, ...] = ()
    heading: Heading = Heading(0, Cell(""))
    lines: list[Line] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)

    @property
    def headings(self) -> tuple[str, ...]:
        name = one_line(self.heading.cell.text)
        return (*self.outer, name) if name else self.outer


def grids_in(parts: Iterable[Part]) -> list[Grid]:
    """A grid for each table and list in a document."""
    grids = []
    sections = _sections(_with_piped_lines_as_tables(parts))
    for _, group in groupby(sections, key=lambda each: (each.outer, each.heading.level)):
        siblings = list(group)
        for section in siblings:
            # Under a heading of its own, a table needs no other name, so only a bold line is one.
            has_a_name = section.heading.level > 0 and len(section.grids) < 2
            bold = {
                line.cell.text for line in section.lines if line.is_bold or line.cell.text.isupper()
            }
            plain = {line.cell.text for line in section.lines} - bold if has_a_name else set()
            for grid in section.grids or bare_lines(section.lines):
                grid.headings = section.headings
                grid.titles = tuple(title for title in grid.titles if title not in plain)
                grids.append(grid)
        grids += _a_row_for_each_heading(siblings)
    return grids


def _with_piped_lines_as_tables(parts: Iterable[Part]) -> Iterator[Part]:
    """Lines with pipes are a table even where Markdown sees none, as for want of a divider."""
    for are_piped, group in groupby(parts, key=_is_piped):
        if not are_piped:
            yield from group
            continue
        cells = [line.cell for line in group if isinstance(line, Line)]
        texts = {cell: cell.text.removeprefix("|").removesuffix("|").split("|") for cell in cells}
        rows = [
            list(map(cell.with_text, texts[cell])) for cell in cells if cell.text.strip("-:|+= ")
        ]
        yield Table(tables_in(rows), rows)


def _is_piped(part: Part) -> bool:
    if not isinstance(part, Line) or part.is_bullet:
        return False
    first, pipe, _ = part.cell.text.partition("|")
    if not first.strip("-:+= "):
        return bool(pipe or "+-" in first or "+=" in first)
    return bool(pipe) and (Cell(first).is_roll or heads_rolls(first[:60]))


def _sections(parts: Iterable[Part]) -> list[_Section]:
    sections = [_Section()]
    open_headings: dict[int, tuple[str, ...]] = {}
    last_table: Grid | None = None
    last_chart: Grid | None = None
    lines: list[Line] = []
    for part in [*parts, Heading(0, Cell(""))]:
        section = sections[-1]
        if isinstance(part, Line):
            if block_id := _BLOCK_ID.fullmatch(part.cell.text):
                if last_table and not lines:
                    last_table.anchor = block_id[1]
                continue
            lines.append(part)
            if last_chart:
                last_chart.below.append([part.cell])
            continue

        section.lines += lines
        section.grids += lists_in(lines)
        if isinstance(part, Heading):
            open_headings = {n: names for n, names in open_headings.items() if n < part.level}
            sections.append(_Section(max(open_headings.values(), key=len, default=()), part))
            open_headings[part.level] = sections[-1].headings
        else:
            above = preamble(lines, 0, len(lines))
            for grid in part.grids:
                grid.titles = (*above.titles, *grid.titles)
                grid.preface = f"{above.preface} {grid.preface}"
                last_table = grid
            section.grids += part.grids
            if charts := [grid for grid in part.grids if grid.roll is not None]:
                last_chart = charts[-1]
            elif last_chart:
                last_chart.below += part.rows
        lines = []
    return sections


def _a_row_for_each_heading(siblings: list[_Section]) -> Iterator[Grid]:
    """Headings such as `1. Slip` and `2. Fall`, or just `Slip` and `Fall`, over plain text."""
    names = [section.heading.cell.with_text(section.heading.cell.text) for section in siblings]
    for name in names:
        name.bold = (name.text,)
    starts = zip(numbered(names), siblings, strict=True)
    topics = [(start, section) for start, section in starts if start]
    if mostly(follows(above.roll, below.roll) for (above, _), (below, _) in pairwise(topics)):
        if all(_is_only_text(section) for _, section in topics):
            rows = [[start.roll, _with_body(start.rest, section)] for start, section in topics]
            grid = Grid(rows, roll=0, headings=siblings[0].outer)
            grid.kind = kind_of(grid)
            yield grid
    elif len(siblings) > 1 and all(each.lines and _is_only_text(each) for each in siblings):
        rows = [[_with_body(name, each)] for name, each in zip(names, siblings, strict=True)]
        yield Grid(rows, kind=Kind.PROSE, headings=siblings[0].outer)


def _is_only_text(section: _Section) -> bool:
    return all(grid.roll is None and not grid.header for grid in section.grids)


def _with_body(name: Cell, section: _Section) -> Cell:
    return joined([name, *(line.whole for line in section.lines)])
