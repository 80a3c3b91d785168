"""Sorts a document's blocks under their headings, and tells each grid where it stands.

A grid gets its block id and what is below it from the order of the blocks, then its titles and its
preface from its section, and last its headings.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from fumbles.readers.cells import (
    Cell,
    Cells,
    Grid,
    Shape,
    as_one_cell,
    each_follows,
    mostly,
)
from fumbles.readers.grids import tables_in
from fumbles.readers.headers import heads_rolls
from fumbles.readers.lines import (
    TextLine,
    numbered,
    preamble,
)
from fumbles.readers.lists import bare_lines, lists_in, shape_of
from fumbles.readers.notes import heads_notes, is_on_topic, with_notes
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


class TableBlock(NamedTuple):
    """The `rows` of a table, and the `grids` in them. An `inner` one is in a cell or an item."""

    rows: list[Cells]
    grids: list[Grid]
    inner: bool = False


Block = Heading | TextLine | TableBlock


@dataclass
class _Chapter:
    """A heading, what stands under it up to the next heading, and its own sections."""

    heading: Heading
    blocks: list[TextLine | TableBlock] = field(default_factory=list)
    sections: list["_Chapter"] = field(default_factory=list)

    @property
    def lines(self) -> list[TextLine]:
        return [block for block in self.blocks if isinstance(block, TextLine)]

    def body(self) -> list[Cell]:
        """All its text, with that of its own sections."""
        cells = [line.whole for line in self.lines]
        for section in self.sections:
            cells += [
                section.heading.cell.with_text(f"{section.heading.cell.text}:"),
                *section.body(),
            ]
        return cells


class _Found(NamedTuple):
    """The `grids` of a `section` and of those under it, and whether it `has_a_table` among them.

    A grid that is only made of headings is no such table.
    """

    section: _Chapter
    grids: list[Grid]
    has_a_table: bool


def grids_in(blocks: Iterable[Block]) -> list[Grid]:
    """A grid for each table and list in a document."""
    still_open = [_Chapter(Heading(-1, Cell("")))]
    for block in _with_what_is_below(_with_block_ids(_with_piped_lines_as_tables(blocks))):
        if isinstance(block, Heading):
            still_open = [each for each in still_open if each.heading.level < block.level]
            still_open[-1].sections.append(_Chapter(block))
            still_open.append(still_open[-1].sections[-1])
        else:
            still_open[-1].blocks.append(block)
    return _found_in(still_open[0], outer=()).grids


def _found_in(section: _Chapter, outer: tuple[str, ...]) -> _Found:
    name = one_line(section.heading.cell.text)
    headings = (*outer, name) if name else outer
    inner = [_found_in(each, headings) for each in section.sections]
    own = [grid.under(*headings) for grid in _grids_of(section)]
    further_in = [grid for each in inner for grid in each.grids]
    has_a_table = any(grid.roll is not None or grid.header for grid in [*own, *further_in])
    further_in += (grid.under(*headings) for grid in _a_row_for_each_heading(inner))
    lines = section.lines
    for each in inner if is_on_topic([name]) else ():
        if heads_notes(each.section.heading.cell.text) and not each.has_a_table:
            lines += [TextLine(each.section.heading.cell.in_bold()), *each.section.lines]
    return _Found(section, with_notes(own, further_in, lines, name), has_a_table)


def _with_piped_lines_as_tables(blocks: Iterable[Block]) -> Iterator[Block]:
    """Lines with pipes are a table even where Markdown sees none, as for want of a divider."""
    for are_piped, group in groupby(blocks, key=_is_piped):
        if not are_piped:
            yield from group
            continue
        lines = [line for line in group if isinstance(line, TextLine)]
        rows = [_split_at_pipes(line.cell) for line in lines if line.text.strip(_SIGNS_OF_A_RULE)]
        yield TableBlock(rows, tables_in(rows))


def _is_piped(block: Block) -> bool:
    """Whether a line starts with a pipe, or has a roll or its header before one, or is a rule."""
    if not isinstance(block, TextLine) or block.is_bullet:
        return False
    first, pipe, _ = block.text.partition("|")
    if not first.strip(_SIGNS_OF_A_RULE):
        return bool(pipe) or "+" in first
    return bool(pipe) and (Cell(first).is_roll or heads_rolls(first))


def _split_at_pipes(line: Cell) -> Cells:
    return list(map(line.with_text, _PIPE.split(line.text.removeprefix("|").removesuffix("|"))))


def _with_block_ids(blocks: Iterable[Block]) -> list[Block]:
    """A block id is no text, but the anchor of any table right above it."""
    kept: list[Block] = []
    for block in blocks:
        block_id = _BLOCK_ID.fullmatch(block.text) if isinstance(block, TextLine) else None
        if block_id is None:
            kept.append(block)
        elif kept and isinstance(table := kept[-1], TableBlock):
            grids = [replace(grid, anchor=block_id[1]) for grid in table.grids]
            kept[-1] = table._replace(grids=grids)
    return kept


def _with_what_is_below(blocks: list[Block]) -> list[Block]:
    """Give each chart all that stands below it, up to the next."""
    backwards: list[Block] = []
    below: deque[Cells] = deque()
    for block in reversed(blocks):
        if isinstance(block, TextLine):
            below.appendleft([block.cell])
        elif isinstance(block, TableBlock) and any(grid.roll is not None for grid in block.grids):
            *others, chart = block.grids
            block = block._replace(grids=[*others, replace(chart, below=[*chart.below, *below])])
            below.clear()
        elif isinstance(block, TableBlock):
            below.extendleft(reversed(block.rows))
        backwards.append(block)
    return backwards[::-1]


def _grids_of(section: _Chapter) -> list[Grid]:
    """The tables and lists that stand right under a heading, with what the lines above them say."""
    grids: list[Grid] = []
    lines: list[TextLine] = []
    is_under_its_name = is_on_topic([section.heading.cell.text])
    for block in _with_captions_above(section.blocks):
        if isinstance(block, TextLine):
            lines.append(block)
            continue
        above = preamble(lines, 0, len(lines))
        if is_under_its_name and above.titles and _names_only_a_note(above.titles[-1], lines[-1]):
            above = above._replace(titles=())
        grids += lists_in(lines)
        # A table around another may only lay the page out.
        is_in_a_row = block.inner and any(grid.roll is not None for grid in grids)
        grids += (
            replace(
                grid,
                headings=("inside a row",) if is_in_a_row else grid.headings,
                titles=grid.titles if is_in_a_row else (*above.titles, *grid.titles),
                preface=f"{above.preface} {grid.preface}",
            )
            for grid in block.grids
        )
        lines = []
    grids = [*grids, *lists_in(lines)] or bare_lines(section.lines)

    # Under a heading of its own, a table needs no other name, unless a line stands out.
    if section.heading.level > 0 and len(grids) == 1:
        plain = {line.text for line in section.lines if not (line.is_bold or line.text.isupper())}
        titles = tuple(title for title in grids[0].titles if title not in plain)
        return [replace(grids[0], titles=titles)]
    return grids


def _names_only_a_note(title: str, last_line: TextLine) -> bool:
    """Whether a title such as `When to roll` is that of the sentence under it, and no table's."""
    return heads_notes(title) and last_line.cell.ends_sentence


def _with_captions_above(blocks: list[TextLine | TableBlock]) -> list[TextLine | TableBlock]:
    """If the first `Table 1: …` stands under its table, they all do, and each is moved up."""
    captions = [
        i for i, b in enumerate(blocks) if isinstance(b, TextLine) and _CAPTION.match(b.text)
    ]
    under_a_table = [i for i in captions if i > 0 and isinstance(blocks[i - 1], TableBlock)]
    moved = list(blocks)
    if captions[:1] == under_a_table[:1]:
        for index in under_a_table:
            moved[index - 1], moved[index] = blocks[index], blocks[index - 1]
    return moved


def _a_row_for_each_heading(found: list[_Found]) -> list[Grid]:
    """Headings such as `1. Slip` and `2. Fall`, or just `Slip` and `Fall`, over plain text."""
    names = [each.section.heading.cell.in_bold() for each in found]
    topics = [(start, each) for start, each in zip(numbered(names), found, strict=True) if start]
    rolls = [start.roll for start, _ in topics]
    if mostly(each_follows(rolls)):
        if any(each.has_a_table for _, each in topics):
            return []
        rows = [[top.roll, as_one_cell([top.rest, *each.section.body()])] for top, each in topics]
        return [Grid(rows, roll=0, shape=shape_of(rolls))]
    if len(found) > 1 and all(each.section.lines and not each.has_a_table for each in found):
        bodies = (each.section.body() for each in found)
        rows = [[as_one_cell([name, *body])] for name, body in zip(names, bodies, strict=True)]
        return [Grid(rows, shape=Shape.PROSE)]
    return []
