"""Markdown, plain text and HTML all come to the same parts: headings, lines and tables."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from fumbles.readers.cells import Cell, Cells, Grid, follows, joined
from fumbles.readers.sources import lists
from fumbles.readers.sources.list_lines import TextLine, as_line
from fumbles.readers.sources.tally import Tally
from fumbles.readers.sources.titles import preface, titles_above
from fumbles.text import one_line

_MOST_NUMBERED_IN_A_ROW = 2


class Heading(NamedTuple):
    level: int
    cell: Cell


class TableRows(NamedTuple):
    rows: list[Cells]
    anchor: str = ""


Part = Heading | TextLine | TableRows


class _Section(NamedTuple):
    """A heading and what stands under it, up to the next heading of any level."""

    outer: tuple[str, ...]
    heading: Heading | None
    parts: list[TextLine | TableRows]

    @property
    def headings(self) -> tuple[str, ...]:
        return (*self.outer, one_line(self.heading.cell.text)) if self.heading else self.outer


def grids(parts: Iterable[Part], tally: Tally, title: str = "") -> Iterator[Grid]:
    """`title` is the whole document's, if it has one apart from its headings."""
    sections = _sections(parts, (title,) if title else ())
    for _, group in groupby(
        sections, lambda each: (each.outer, each.heading and each.heading.level)
    ):
        siblings = list(group)
        for section in siblings:
            yield from _grids_in(section, tally)
        yield from _a_row_for_each_heading(siblings)


def _sections(parts: Iterable[Part], around: tuple[str, ...]) -> list[_Section]:
    sections, outline = [_Section(around, None, [])], {0: around}
    for part in parts:
        if isinstance(part, Heading):
            outline = {level: names for level, names in outline.items() if level < part.level}
            sections.append(_Section(outline[max(outline)], part, []))
            outline[part.level] = sections[-1].headings
        else:
            sections[-1].parts.append(part)
    return sections


def _grids_in(section: _Section, tally: Tally) -> Iterator[Grid]:
    lines: list[TextLine] = []
    # Under a heading of its own, a table needs no other name, so only a bold line gives it one.
    has_name = bool(section.heading) and sum(isinstance(p, TableRows) for p in section.parts) < 2
    for part in section.parts:
        if isinstance(part, TextLine):
            lines.append(part)
            continue
        yield from lists.grids(lines, section.headings, has_name, tally, is_whole=False)
        titles = tuple(line.whole for line in titles_above(lines, None, only_bold=has_name))
        yield Grid(section.headings, part.rows, "table", False, preface(lines), part.anchor, titles)
        lines = []
    is_whole = len(lines) == len(section.parts)
    yield from lists.grids(lines, section.headings, has_name, tally, is_whole)


def _a_row_for_each_heading(siblings: Sequence[_Section]) -> Iterator[Grid]:
    """Headings such as `1. Slip` and `2. Fall`, or just `Slip` and `Fall`, over plain text."""
    entries = [
        (as_line(_all_bold(section.heading.cell)), _text_of(section))
        for section in siblings
        if section.heading
    ]
    numbered = [(line, body) for line, body in entries if line.roll]
    pairs = pairwise(line for line, _ in numbered)
    is_numbered = (
        sum(follows(first.high, second.low) for first, second in pairs) * 2 >= len(numbered) > 1
    )
    entries = numbered if is_numbered else entries
    if len(entries) < 2 or any(body is None or not (body or is_numbered) for _, body in entries):
        return
    rows = [
        [line.roll_cell, joined([line.rest, *body])]
        if is_numbered
        else [joined([line.cell, *body])]
        for line, body in entries
        if body is not None
    ]
    headings = siblings[0].outer
    doubtful = not is_numbered or lists.may_be_prose([line for line, _ in entries], headings[-1:])
    yield Grid(headings, rows, "list", doubtful)


def _all_bold(cell: Cell) -> Cell:
    emphasised = cell.with_text(cell.text)
    emphasised.bold = (cell.text,)
    return emphasised


def _text_of(section: _Section) -> list[Cell] | None:
    """None for a section that holds a table or a numbered list, and so is no row."""
    lines = [part for part in section.parts if isinstance(part, TextLine)]
    has_list = sum(bool(line.roll) for line in lines) > _MOST_NUMBERED_IN_A_ROW
    if has_list or len(lines) < len(section.parts):
        return None
    return [line.whole_cell for line in lines if line.whole]
