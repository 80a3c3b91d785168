"""Makes a grid of each list among lines of text: with numbers, with bullets, or bare."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

from fumbles.readers.cells import (
    Cell,
    Cells,
    Grid,
    Shape,
    as_one_cell,
    follows,
    mostly,
)
from fumbles.readers.grids import unnumbered
from fumbles.readers.headers import PARTS, says_only
from fumbles.readers.lines import (
    NESTED,
    WIDE_SPACE,
    NumberedRun,
    Preamble,
    TextLine,
    preamble,
    runs_in,
)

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
    rows: list[Cells] = []
    subheadings = []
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
                subheadings.append(line.cell)
            else:
                pieces.append(line.whole)
        result = as_one_cell(pieces)
        texts = WIDE_SPACE.split(result.text) if len(above.header) > 2 else [result.text]
        rows.append([run[first].roll, *map(result.with_text, texts)])
        if needs_all and len(rows[-1]) < len(above.header):
            rows[-1][1].fault = _A_CELL_SHORT
    if _has_a_second_column(rows):
        rows[0][1].fault = _RUN_TOGETHER
    return Grid(
        rows,
        above.header,
        roll=0,
        shape=Shape.CHART if above.header else shape_of([row[0] for row in rows]),
        titles=above.titles,
        preface=above.preface,
        subheadings=subheadings,
        made_of=_cells_of(lines[min(run) : end]),
    )


def shape_of(rolls: Cells) -> Shape:
    """Whether `rolls` are a chart's, a mere count, or amounts such as `- 6 torches`."""
    highs = {roll.high for roll in rolls}
    runs_on = mostly(roll.low - 1 in highs for roll in rolls[1:])
    if runs_on and any(roll.is_range for roll in rolls):
        return Shape.CHART
    return Shape.COUNTED if runs_on else Shape.ASIDE


def _has_a_second_column(rows: list[Cells]) -> bool:
    """Whether the rows' texts hold, one each, the rolls that come after the last row's."""
    needed = rows[-1][0]
    for row in rows[: max(len(rows) - 1, 2)]:
        second = next((roll for roll in _rolls_in(row[1]) if follows(needed, roll)), None)
        if second is None:
            return False
        needed = second
    return len(rows) > 1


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
            yield _placed(Grid(rows, shape=Shape.UNNUMBERED), above, items)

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
    return [_placed(replace(grid, shape=Shape.PROSE), above, results) for grid in grids]


def _placed(grid: Grid, above: Preamble, items: list[list[TextLine]]) -> Grid:
    """The `grid` of a list with no numbers, which is made of `items`, with what stands `above`."""
    made_of = _cells_of(chain.from_iterable(items))
    return replace(grid, titles=above.titles + grid.titles, preface=above.preface, made_of=made_of)


def _cells_of(lines: Iterable[TextLine]) -> set[Cell]:
    return {line.cell for line in lines}
