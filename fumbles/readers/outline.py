"""Sorts a document's blocks under their headings, and makes a grid of each table and list."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from fumbles.readers.cells import (
    Cell,
    Cells,
    Grid,
    Shape,
    as_one_cell,
    each_follows,
    follows,
    mostly,
)
from fumbles.readers.grids import tables_in, unnumbered
from fumbles.readers.headers import PARTS, heads_rolls, says_only
from fumbles.readers.lines import (
    NESTED,
    WIDE_SPACE,
    NumberedRun,
    Preamble,
    TextLine,
    numbered,
    preamble,
    runs_in,
)
from fumbles.text import one_line

# What Obsidian writes under a table, for links to call it by.
_BLOCK_ID = re.compile(r"\^([\w-]+)")
_CAPTION = re.compile(r"(?i)table ?\d*[:.] ")
# A pipe that is not that of a link such as `[[Prone|prone]]`.
_PIPE = re.compile(r"\|(?![^\[\]|]*\]\])")
_SIGNS_OF_A_RULE = "-:|+= "

_ROLL_IN_TEXT = re.compile(r"(?<!\S)(\d{1,5}(?: ?[-–] ?\d{1,5})?)[.:)]?\s+(?=[A-Z])")
_PAGE_NUMBER = re.compile(r"(?i)[-–—\[ ]*(?:(?:page|seite|p\.) ?)?\d+(?: (?:of|/) \d+)?[-–—\] ]*")
# Up to six words with capitals, and perhaps a page number on either side.
_SUBHEADING = re.compile(r"(?:\d+ )?[A-Z][^\s\d:]*(?: [A-Z—–-][^\s\d:]*){0,5}(?<=\w)(?: \d+)?")
# A start such as `House rule: `.
_LABEL = re.compile(r"[A-Z][\w .]{1,20}: ")
_A_CELL_SHORT = (
    "this row has fewer cells than the header; "
    "part them with two spaces or more, and write a dash for one that is blank"
)
_RUN_TOGETHER = (
    "several rows seem to share this line, as when a PDF has two columns; "
    "put each on a line of its own, like '1-3: You slip'"
)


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
    has_a_table: bool = False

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


def grids_in(blocks: Iterable[Block]) -> list[Grid]:
    """A grid for each table and list in a document."""
    still_open = [_Chapter(Heading(-1, Cell("")))]
    for block in _with_what_is_below(_with_piped_lines_as_tables(blocks)):
        if isinstance(block, Heading):
            still_open = [each for each in still_open if each.heading.level < block.level]
            still_open[-1].sections.append(_Chapter(block))
            still_open.append(still_open[-1].sections[-1])
        else:
            still_open[-1].blocks.append(block)
    return _grids_under(still_open[0], outer=())


def _grids_under(section: _Chapter, outer: tuple[str, ...]) -> list[Grid]:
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


def _with_what_is_below(blocks: Iterable[Block]) -> Iterator[Block]:
    """Give a table its block id, and a chart all that stands below it up to the next."""
    table: TableBlock | None = None
    chart: Grid | None = None
    for block in blocks:
        if isinstance(block, TextLine) and (block_id := _BLOCK_ID.fullmatch(block.text)):
            for grid in table.grids if table else []:
                grid.anchor = block_id[1]
            continue
        table = block if isinstance(block, TableBlock) else None
        if table and any(grid.roll is not None for grid in table.grids):
            chart = table.grids[-1]
        elif chart and not isinstance(block, Heading):
            chart.below += [[block.cell]] if isinstance(block, TextLine) else block.rows
        yield block


def _grids_of(section: _Chapter) -> list[Grid]:
    grids: list[Grid] = []
    lines: list[TextLine] = []
    for block in _with_captions_above(section.blocks):
        if isinstance(block, TextLine):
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


def _a_row_for_each_heading(sections: list[_Chapter], headings: tuple[str, ...]) -> list[Grid]:
    """Headings such as `1. Slip` and `2. Fall`, or just `Slip` and `Fall`, over plain text."""
    names = [section.heading.cell.in_bold() for section in sections]
    starts = zip(numbered(names), sections, strict=True)
    topics = [(start, section) for start, section in starts if start]
    rolls = [start.roll for start, _ in topics]
    if mostly(each_follows(rolls)):
        rows = [
            [start.roll, as_one_cell([start.rest, *section.body()])] for start, section in topics
        ]
        grid = Grid(rows, roll=0, headings=headings)
        grid.shape = shape_of(grid)
        return [] if any(section.has_a_table for _, section in topics) else [grid]
    if len(sections) > 1 and all(each.lines and not each.has_a_table for each in sections):
        rows = [
            [as_one_cell([name, *each.body()])] for name, each in zip(names, sections, strict=True)
        ]
        return [Grid(rows, shape=Shape.PROSE, headings=headings)]
    return []


def lists_in(lines: list[TextLine]) -> list[Grid]:
    """A grid for each list in `lines`, with numbers or with bullets."""
    runs = list(runs_in(lines))
    # Of the lines between two lists, the second takes its title before the first takes its text.
    # But a row that is only a roll has its text on the next line.
    starts = [0, *(max(run) + (1 if run[max(run)].rest.text else 2) for run in runs)]
    aboves = [preamble(lines, start, min(run)) for start, run in zip(starts, runs, strict=False)]
    ends = [*(above.top for above in aboves), len(lines)]

    grids = list(_unnumbered_lists(lines[: ends[0]]))
    for run, above, limit in zip(runs, aboves, ends[1:], strict=True):
        end = _end_of_list(lines, run, limit)
        grids.append(_numbered_list(lines, run, end, above))
        grids += _unnumbered_lists(lines[end:limit])
    return grids


def _end_of_list(lines: list[TextLine], run: NumberedRun, limit: int) -> int:
    """Where the last row's text ends: with its paragraph, or at a note on the table."""
    last = max(run)
    are_single_lines = last - min(run) < len(run)
    # If each of the others has a paragraph under it, so has the last.
    have_paragraphs = all(any(line.is_apart for line in lines[a + 1 : b]) for a, b in pairwise(run))
    takes_the_next = _wants_text(run[last].rest) or (have_paragraphs and len(run) > 1)
    for place in range(last + (2 if takes_the_next else 1), limit):
        line = lines[place]
        is_a_note = line.cell.is_note or (are_single_lines and _LABEL.match(line.text))
        is_apart = line.is_apart and not lines[place - 1].text.endswith(":")
        is_over = is_apart or is_a_note or _PAGE_NUMBER.fullmatch(line.text)
        if is_over and line.indent < lines[last].indent + NESTED:
            return place
    return limit


def _wants_text(cell: Cell) -> bool:
    """Whether a row has nothing yet, or only a bold name."""
    return cell.text == cell.bold_start


def _numbered_list(lines: list[TextLine], run: NumberedRun, end: int, above: Preamble) -> Grid:
    grid = Grid([], above.header, roll=0, titles=above.titles, preface=above.preface)
    # Each page may repeat the title and the header.
    repeated = {*above.titles, " ".join(cell.text for cell in above.header)}
    # Spaces do not show which cell is blank. That matters unless it can only be the last part.
    needs_all = not all(says_only(cell.text, PARTS) for cell in above.header[2:])
    for first, last in pairwise([*run, end]):
        pieces = [run[first].rest]
        for before, line in pairwise(lines[first:last]):
            is_a_page = _PAGE_NUMBER.fullmatch(line.text) and not line.goes_on_from(before)
            words = re.sub(r" \d+$", "", " ".join(line.text.split()))
            if is_a_page or words in repeated:
                continue
            is_over = not _wants_text(pieces[-1]) and (pieces[-1].ends_sentence or line.is_apart)
            is_between_rows = last < end and line.indent <= lines[first].indent
            if is_over and is_between_rows and _SUBHEADING.fullmatch(line.text):
                grid.subheadings.append(line.cell)
            else:
                pieces.append(line.whole)
        result = as_one_cell(pieces)
        texts = WIDE_SPACE.split(result.text) if len(above.header) > 2 else [result.text]
        grid.rows.append([run[first].roll, *map(result.with_text, texts)])
        if needs_all and len(grid.rows[-1]) < len(above.header):
            grid.rows[-1][1].fault = _A_CELL_SHORT
    if _has_a_second_column(grid):
        grid.rows[0][1].fault = _RUN_TOGETHER
    grid.shape = shape_of(grid)
    return grid


def shape_of(grid: Grid) -> Shape:
    """Whether a numbered list is a chart, a mere count, or amounts such as `- 6 torches`."""
    rolls = grid.column(0)
    highs = {roll.high for roll in rolls}
    runs_on = mostly(roll.low - 1 in highs for roll in rolls[1:])
    if grid.header or (runs_on and any(roll.is_range for roll in rolls)):
        return Shape.CHART
    return Shape.COUNTED if runs_on else Shape.ASIDE


def _has_a_second_column(grid: Grid) -> bool:
    """Whether the rows' texts hold, one each, the rolls that come after the last row's."""
    needed = grid.rows[-1][0]
    for row in grid.rows[: max(len(grid.rows) - 1, 2)]:
        second = next((roll for roll in _rolls_in(row[1]) if follows(needed, roll)), None)
        if second is None:
            return False
        needed = second
    return len(grid.rows) > 1


def _rolls_in(cell: Cell) -> list[Cell]:
    return [Cell(roll) for roll in _ROLL_IN_TEXT.findall(cell.text)]


def _unnumbered_lists(lines: list[TextLine]) -> Iterator[Grid]:
    """Each list of bullets, and each line in which the rows of a table are run together."""
    place = 0
    while place < len(lines):
        items = _bulleted_items(lines, place)
        if len(items) > 1:
            above = preamble(lines, 0, place)
            rows = [[_as_one(item)] for item in items]
            yield Grid(rows, shape=Shape.UNNUMBERED, titles=above.titles, preface=above.preface)

        line = lines[place].cell
        for first, second in pairwise(_rolls_in(line)[:2]):
            if first.low == 1 and first.is_range and follows(first, second):
                faulty = line.with_text(line.text)
                faulty.fault = _RUN_TOGETHER
                yield Grid([[faulty]], shape=Shape.UNNUMBERED)
        place += max(sum(map(len, items)), 1)


def _bulleted_items(lines: list[TextLine], top: int) -> list[list[TextLine]]:
    """The lines of each item, if a list of bullets starts at `top`."""
    items: list[list[TextLine]] = []
    for place in range(top, len(lines)):
        line = lines[place]
        if items and (line.indent > lines[top].indent or line.goes_on_from(lines[place - 1])):
            items[-1].append(line)
        elif line.is_bullet:
            items.append([line])
        else:
            break
    return items


def _as_one(lines: list[TextLine]) -> Cell:
    return as_one_cell([lines[0].cell, *(line.whole for line in lines[1:])])


def bare_lines(lines: list[TextLine]) -> list[Grid]:
    """Text with no numbers or bullets. Short paragraphs are a result each, and otherwise lines are.

    Then a line that stands alone above or below all the others is a title or a credit.
    """
    worded = [line for line in lines if any(map(str.isalnum, line.text))]
    paragraphs: list[list[list[TextLine]]] = []
    for line in worded:
        if line.is_apart or not paragraphs:
            paragraphs.append([[line]])
        elif line.goes_on_from(paragraphs[-1][-1][-1]) and not line.text[0].isupper():
            paragraphs[-1][-1].append(line)
        else:
            paragraphs[-1].append([line])

    results = [list(chain.from_iterable(paragraph)) for paragraph in paragraphs]
    top = 0
    if long := [place for place, paragraph in enumerate(paragraphs) if len(paragraph) > 2]:
        several = [place for place, paragraph in enumerate(paragraphs) if len(paragraph) > 1]
        top = sum(map(len, results[: long[0]]))
        results = list(chain.from_iterable(paragraphs[long[0] : several[-1] + 1]))
    above = preamble(worded, 0, top)
    grids = unnumbered([[_as_one(result)] for result in results]) if len(results) > 2 else []
    for grid in grids:
        grid.shape, grid.titles, grid.preface = (
            Shape.PROSE,
            above.titles + grid.titles,
            above.preface,
        )
    return grids
