"""Sorts a document's blocks under their headings, and makes a grid of each table and list."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from fumbles.readers.cells import Cell, Grid, Kind, Row, each_follows, joined, mostly
from fumbles.readers.grids import tables_in
from fumbles.readers.headers import heads_rolls
from fumbles.readers.lines import Line, numbered, preamble
from fumbles.readers.lists import bare_lines, kind_of, lists_in
from fumbles.text import one_line

# What Obsidian writes under a table, for links to call it by.
_BLOCK_ID = re.compile(r"\^([\w-]+)")
_CAPTION = re.compile(r"(?i)table ?\d*[:.] ")
# A pipe that is not that of a link such as `[[Prone|prone]]`.
_PIPE = re.compile(r"\|(?![^\[\]|]*\]\])")
_SIGNS_OF_A_RULE = "-:|+= "


class Heading(NamedTuple):
    """A heading. The outermost have `level` 1, and a title for the whole document has 0."""

    level: int
    cell: Cell


class Table(NamedTuple):
    """The `rows` of a table, and the `grids` in them. An `inner` one is in a cell or an item."""

    rows: list[Row]
    grids: list[Grid]
    inner: bool = False


Block = Heading | Line | Table


@dataclass
class _Section:
    """A heading, what stands under it up to the next heading, and its own sections."""

    heading: Heading
    blocks: list[Line | Table] = field(default_factory=list)
    sections: list["_Section"] = field(default_factory=list)
    has_a_table: bool = False

    @property
    def lines(self) -> list[Line]:
        return [block for block in self.blocks if isinstance(block, Line)]

    def body(self) -> list[Cell]:
        """All its text, with that of its own sections."""
        cells = [line.whole for line in self.lines]
        for section in self.sections:
            cells += [
                section.heading.cell.with_text(f"{section.heading.cell.text}:"),
                *section.body(),
            ]
        return cells


def grids_in(blocks: Iterable[Block]) -> list[Grid]:
    """A grid for each table and list in a document."""
    still_open = [_Section(Heading(-1, Cell("")))]
    for block in _with_what_is_below(_with_piped_lines_as_tables(blocks)):
        if isinstance(block, Heading):
            still_open = [each for each in still_open if each.heading.level < block.level]
            still_open[-1].sections.append(_Section(block))
            still_open.append(still_open[-1].sections[-1])
        else:
            still_open[-1].blocks.append(block)
    return _grids_under(still_open[0], outer=())


def _grids_under(section: _Section, outer: tuple[str, ...]) -> list[Grid]:
    name = one_line(section.heading.cell.text)
    headings = (*outer, name) if name else outer
    grids = _grids_of(section)
    for grid in grids:
        grid.headings = (*headings, *grid.headings)
    for inner in section.sections:
        grids += _grids_under(inner, headings)
    section.has_a_table = any(grid.roll is not None or grid.header for grid in grids)
    return grids + _a_row_for_each_heading(section.sections, headings)


def _with_piped_lines_as_tables(blocks: Iterable[Block]) -> Iterator[Block]:
    """Lines with pipes are a table even where Markdown sees none, as for want of a divider."""
    for are_piped, group in groupby(blocks, key=_is_piped):
        if not are_piped:
            yield from group
            continue
        lines = [line for line in group if isinstance(line, Line)]
        rows = [_split_at_pipes(line.cell) for line in lines if line.text.strip(_SIGNS_OF_A_RULE)]
        yield Table(rows, tables_in(rows))


def _is_piped(block: Block) -> bool:
    """Whether a line starts with a pipe, or has a roll or its header before one, or is a rule."""
    if not isinstance(block, Line) or block.is_bullet:
        return False
    first, pipe, _ = block.text.partition("|")
    if not first.strip(_SIGNS_OF_A_RULE):
        return bool(pipe) or "+" in first
    return bool(pipe) and (Cell(first).is_roll or heads_rolls(first))


def _split_at_pipes(line: Cell) -> Row:
    return list(map(line.with_text, _PIPE.split(line.text.removeprefix("|").removesuffix("|"))))


def _with_what_is_below(blocks: Iterable[Block]) -> Iterator[Block]:
    """Give a table its block id, and a chart all that stands below it up to the next."""
    table: Table | None = None
    chart: Grid | None = None
    for block in blocks:
        if isinstance(block, Line) and (block_id := _BLOCK_ID.fullmatch(block.text)):
            for grid in table.grids if table else []:
                grid.anchor = block_id[1]
            continue
        table = block if isinstance(block, Table) else None
        if table and any(grid.roll is not None for grid in table.grids):
            chart = table.grids[-1]
        elif chart and not isinstance(block, Heading):
            chart.below += [[block.cell]] if isinstance(block, Line) else block.rows
        yield block


def _grids_of(section: _Section) -> list[Grid]:
    grids: list[Grid] = []
    lines: list[Line] = []
    for block in _with_captions_above(section.blocks):
        if isinstance(block, Line):
            lines.append(block)
            continue
        above = preamble(lines, 0, len(lines))
        grids += lists_in(lines)
        # A table around another may only lay the page out.
        is_in_a_row = block.inner and any(grid.roll is not None for grid in grids)
        for grid in block.grids:
            if is_in_a_row:
                grid.headings = ("inside a row",)
            else:
                grid.titles = (*above.titles, *grid.titles)
            grid.preface = f"{above.preface} {grid.preface}"
        grids += block.grids
        lines = []
    grids += lists_in(lines)
    grids = grids or bare_lines(section.lines)

    # Under a heading of its own, a table needs no other name, unless a line stands out.
    if section.heading.level > 0 and len(grids) == 1:
        plain = {line.text for line in section.lines if not (line.is_bold or line.text.isupper())}
        grids[0].titles = tuple(title for title in grids[0].titles if title not in plain)
    return grids


def _with_captions_above(blocks: list[Line | Table]) -> list[Line | Table]:
    """If the first `Table 1: …` stands under its table, they all do, and each is moved up."""
    captions = [i for i, b in enumerate(blocks) if isinstance(b, Line) and _CAPTION.match(b.text)]
    under_a_table = [i for i in captions if i > 0 and isinstance(blocks[i - 1], Table)]
    moved = list(blocks)
    if captions[:1] == under_a_table[:1]:
        for index in under_a_table:
            moved[index - 1], moved[index] = blocks[index], blocks[index - 1]
    return moved


def _a_row_for_each_heading(sections: list[_Section], headings: tuple[str, ...]) -> list[Grid]:
    """Headings such as `1. Slip` and `2. Fall`, or just `Slip` and `Fall`, over plain text."""
    names = [section.heading.cell.in_bold() for section in sections]
    starts = zip(numbered(names), sections, strict=True)
    topics = [(start, section) for start, section in starts if start]
    rolls = [start.roll for start, _ in topics]
    if mostly(each_follows(rolls)):
        rows = [[start.roll, joined([start.rest, *section.body()])] for start, section in topics]
        grid = Grid(rows, roll=0, headings=headings)
        grid.kind = kind_of(grid)
        return [] if any(section.has_a_table for _, section in topics) else [grid]
    if len(sections) > 1 and all(each.lines and not each.has_a_table for each in sections):
        rows = [[joined([name, *each.body()])] for name, each in zip(names, sections, strict=True)]
        return [Grid(rows, kind=Kind.PROSE, headings=headings)]
    return []
