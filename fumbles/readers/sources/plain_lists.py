"""Lists with no numbers, to grids of one column: bullets, bare lines or paragraphs."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from fumbles.readers.cells import Cell, Grid, joined
from fumbles.readers.sources.list_lines import TextLine
from fumbles.readers.sources.titles import preface, titles_above

Headings = tuple[str, ...]


def bulleted(lines: list[TextLine], headings: Headings, has_name: bool) -> Iterator[Grid]:
    """Each list of bullets with no numbers."""
    items: list[list[TextLine]] = []
    start = 0
    for index, line in enumerate([*lines, None]):
        goes_on = items and line and (not line.whole or line.indent > items[0][0].indent)
        if line and (goes_on or (items and not line.is_bullet and lines[index - 1].is_cut_off)):
            items[-1].append(line)
        elif line and line.is_bullet:
            start = start if items else index
            items.append([line])
        elif items:
            above = lines[max(0, start - 20) : start]
            rows = [
                [joined([first.cell, *(more.whole_cell for more in rest)])]
                for first, *rest in items
            ]
            titles = tuple(each.whole for each in titles_above(above, None, has_name))
            yield Grid(headings, rows, "list", True, preface(above), titles=titles)
            items = []


def bare(lines: Sequence[TextLine], headings: Headings) -> Iterator[Grid]:
    """Bare lines, or paragraphs. Where one paragraph has most of the lines, the rest is prose."""
    paragraphs = [
        list(same) for is_text, same in groupby(lines, lambda x: bool(x.whole)) if is_text
    ]
    longest = max(paragraphs, key=len, default=[])
    is_one = len(longest) > 2 and len(longest) * 2 > sum(map(len, paragraphs))
    entries: list[list[Cell]] = []
    for paragraph in [longest] if is_one else paragraphs:
        entries.append([paragraph[0].cell])
        for above, line in pairwise(paragraph):
            if not is_one or (above.is_cut_off and not line.whole[0].isupper()):
                entries[-1].append(line.cell)
            else:
                entries.append([line.cell])
    before = [line for line in lines if is_one and line.cell.line < longest[0].cell.line]
    titles = tuple(line.whole for line in titles_above(before, None, False))
    if len(entries) > 2:
        rows = [[joined(cells)] for cells in entries]
        yield Grid(headings, rows, "list", True, preface(before), titles=titles)
