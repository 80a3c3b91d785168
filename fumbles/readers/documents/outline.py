"""Sorts the headings, lines and tables of a document into sections, and makes grids of each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from fumbles.readers.cells import Cell, Form, Grid, follows, joined
from fumbles.readers.documents.lines import Line, as_line
from fumbles.readers.documents.lists import list_grids, may_be_prose
from fumbles.readers.documents.neighbours import reconsidered
from fumbles.readers.documents.titles import preface, titles_above
from fumbles.readers.tally import Tally
from fumbles.text import one_line

_MOST_NUMBERED_LINES_IN_A_ROW = 2


class Heading(NamedTuple):
    """A heading in a document. The outermost have `level` 1."""

    level: int
    cell: Cell


Part = Heading | Line | Grid
"""What a document is made of. A table is a grid that does not know its headings and titles yet."""


class _Section(NamedTuple):
    """A heading and what stands under it, up to the next heading of any level."""

    outer: tuple[str, ...]
    heading: Heading | None
    parts: list[Line | Grid]

    @property
    def headings(self) -> tuple[str, ...]:
        if self.heading is None:
            return self.outer
        return (*self.outer, one_line(self.heading.cell.text))

    @property
    def lines(self) -> list[Line]:
        return [part for part in self.parts if isinstance(part, Line)]

    @property
    def table_count(self) -> int:
        return sum(isinstance(part, Grid) for part in self.parts)


def document_grids(parts: Iterable[Part], tally: Tally, title: str = "") -> Iterator[Grid]:
    """Make a grid of each table and list in a document, and of the prose between them.

    `title` is the whole document's, if it has one apart from its headings.
    """
    for _, group in groupby(_sections(parts, title), key=_place_in_the_outline):
        siblings = list(group)
        for section in siblings:
            yield from _grids_in(section, tally)
        yield from _a_row_for_each_heading(siblings)


def _sections(parts: Iterable[Part], title: str) -> list[_Section]:
    around_all: tuple[str, ...] = ()
    if title:
        around_all = (title,)
    sections = [_Section(around_all, heading=None, parts=[])]
    open_levels = {0: around_all}
    for part in parts:
        if not isinstance(part, Heading):
            sections[-1].parts.append(part)
            continue
        open_levels = {level: names for level, names in open_levels.items() if level < part.level}
        section = _Section(outer=open_levels[max(open_levels)], heading=part, parts=[])
        open_levels[part.level] = section.headings
        sections.append(section)
    return sections


def _place_in_the_outline(section: _Section) -> tuple[tuple[str, ...], int]:
    if section.heading is None:
        return section.outer, 0
    return section.outer, section.heading.level


def _grids_in(section: _Section, tally: Tally) -> Iterator[Grid]:
    headings = section.headings
    # Under a heading of its own, a table needs no other name, so only a bold line gives it one.
    has_name = section.heading is not None and section.table_count < 2
    lines: list[Line] = []
    for part in section.parts:
        if isinstance(part, Line):
            lines.append(part)
            continue
        yield from list_grids(lines, headings, tally, has_name=has_name, is_whole=False)
        titles = tuple(line.whole for line in titles_above(lines, only_bold=has_name))
        yield part._replace(headings=headings, titles=titles, preface=preface(lines))
        lines = []
    is_whole = len(lines) == len(section.parts)
    yield from list_grids(lines, headings, tally, has_name=has_name, is_whole=is_whole)


class _Topic(NamedTuple):
    """A section that may be one row of a table, with its heading read as a line."""

    heading: Line
    section: _Section

    @property
    def body(self) -> list[Cell]:
        return [line.whole_cell for line in self.section.lines if line.whole]

    @property
    def is_only_text(self) -> bool:
        """Whether it holds no table and no numbered list, either of which would make it no row."""
        numbered_lines = sum(bool(line.roll) for line in self.section.lines)
        return not self.section.table_count and numbered_lines <= _MOST_NUMBERED_LINES_IN_A_ROW


def _a_row_for_each_heading(siblings: Sequence[_Section]) -> Iterator[Grid]:
    """Headings such as `1. Slip` and `2. Fall`, or just `Slip` and `Fall`, over plain text."""
    if len(siblings) < 2:
        return
    headed = [each for each in siblings if each.heading]
    as_lines = reconsidered([_as_bold_line(each.heading) for each in headed if each.heading])
    topics = list(map(_Topic, as_lines, headed))
    numbered = [topic for topic in topics if topic.heading.roll]
    lines = [topic.heading for topic in numbered]
    headings = siblings[0].outer
    if _mostly_run_on(lines):
        if all(topic.is_only_text for topic in numbered):
            rows = [
                [topic.heading.roll_cell, joined([topic.heading.text_cell, *topic.body])]
                for topic in numbered
            ]
            yield Grid(rows, Form.LIST, headings, is_doubtful=may_be_prose(lines, headings[-1:]))
    elif all(topic.is_only_text and topic.body for topic in topics):
        rows = [[joined([topic.heading.cell, *topic.body])] for topic in topics]
        yield Grid(rows, Form.LIST, headings, is_doubtful=True)


def _as_bold_line(heading: Heading) -> Line:
    cell = heading.cell.with_text(heading.cell.text)
    cell.bold = (cell.text,)
    return as_line(cell)


def _mostly_run_on(lines: Sequence[Line]) -> bool:
    following = sum(follows(above.high, below.low) for above, below in pairwise(lines))
    return len(lines) > 1 and following * 2 >= len(lines)
