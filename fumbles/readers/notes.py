"""Finds the text of a document that is a chart's notes.

Notes go into exports, and the rest of a file may be private. So text is kept only if it stands
under a heading or a name that is about the rules, or if it is itself about them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from fumbles.model.hits import speaks_of_hits
from fumbles.readers.cells import Grid, Shape
from fumbles.readers.headers import speaks_of_fumbles, stated_dice
from fumbles.readers.lines import TextLine
from fumbles.text import one_line

_LONGEST = 3000
_A_NAME_FOR_NOTES = re.compile(
    r"(?i)(?:notes?|steps|(?:table |house |special )?rules?|when to roll)\W*"
)


def is_on_topic(names: Sequence[str]) -> bool:
    """Whether any of some headings speaks of fumbles or of critical hits."""
    return speaks_of_fumbles(names) or speaks_of_hits(names)


def heads_notes(name: str) -> bool:
    """Whether it is a name such as `Notes`, `Table rule` or `When to roll`."""
    return _A_NAME_FOR_NOTES.fullmatch(name) is not None


def with_notes(
    own: list[Grid], further_in: list[Grid], lines: Sequence[TextLine], heading: str
) -> list[Grid]:
    """A section's `own` grids and those `further_in`, with its `lines` as notes where they belong.

    They belong to its only chart, or else to the charts in its own sections.
    """
    charts = [grid for grid in own if grid.shape is Shape.CHART]
    if not charts and any(grid.shape.runs_on for grid in further_in):
        notes = _notes_in(lines, is_named=True) if is_on_topic([heading]) else []
        return own + [replace(grid, notes=[*notes, *grid.notes]) for grid in further_in]

    charts = charts or [grid for grid in own if grid.shape.runs_on] or own
    if len(charts) != 1:
        return own + further_in
    [chart] = charts
    beside = [line for line in lines if not (line.cell in chart.made_of or line.is_header)]
    top = next((place for place, line in enumerate(beside) if line.text in chart.titles), 0)
    notes = _notes_in(beside[:top], is_on_topic([heading]))
    under_its_name = [line for line in beside[top:] if line.text not in chart.titles]
    notes += _notes_in(under_its_name, is_on_topic([heading, *chart.titles]))
    noted = replace(chart, notes=[*notes, *chart.notes])
    return [noted if grid is chart else grid for grid in own] + further_in


def _notes_in(lines: Sequence[TextLine], is_named: bool) -> list[str]:
    """The paragraphs up to the first name of something else. An essay gives none.

    Unless they are under a name that is on topic, each has to be so itself, or say what to roll.
    """
    notes = []
    name = ""
    paragraphs = list(_paragraphs(lines))
    for paragraph, following in zip_longest(paragraphs, paragraphs[1:]):
        first = paragraph[0]
        text = one_line(" ".join(line.text for line in paragraph))
        stands_out = first.is_bold or text.isupper() or text.endswith(":")
        if _is_a_name(paragraph) and following and (stands_out or not _is_a_name(following)):
            if not (is_on_topic([text]) or heads_notes(text)):
                break
            name = f"{text.removesuffix(':')}: "
            continue
        if is_named or speaks_of_fumbles([text]) or (text.startswith("Roll") and stated_dice(text)):
            # An escaped star is a footnote's, though it looks like a bullet.
            star = "* " if first.is_bullet and first.cell.is_literal else ""
            notes.append(name + star + text)
        name = ""
    return notes if sum(map(len, notes)) <= _LONGEST else []


def _is_a_name(paragraph: Sequence[TextLine]) -> bool:
    first, *rest = paragraph
    return first.is_name and not rest and not first.text[0].isdigit()


def _paragraphs(lines: Iterable[TextLine]) -> Iterator[list[TextLine]]:
    paragraph: list[TextLine] = []
    for line in lines:
        if paragraph and not line.goes_on_from(paragraph[-1]):
            yield paragraph
            paragraph = []
        if any(map(str.isalpha, line.text)):
            paragraph.append(line)
    if paragraph:
        yield paragraph
