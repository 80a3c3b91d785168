"""Finds the text of a document that stands beside a chart, and so is its notes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fumbles.model.hits import speaks_of_hits
from fumbles.readers.cells import Grid, Shape
from fumbles.readers.headers import speaks_of_fumbles
from fumbles.readers.lines import TextLine
from fumbles.text import one_line

_LONGEST = 3000


def with_notes(
    own: list[Grid], further_in: list[Grid], lines: Sequence[TextLine], heading: str | None
) -> list[Grid]:
    """A section's `own` grids and those `further_in`, with its `lines` as notes where they belong.

    They belong to its only chart, or else to the charts in its own sections. But unless the
    `heading` is that chart's name, or speaks of fumbles or critical hits, they may be about
    anything, and private.
    """
    is_on_topic = heading is None or speaks_of_fumbles([heading]) or speaks_of_hits([heading])
    charts = [grid for grid in own if grid.shape is Shape.CHART]
    if not charts and any(grid.shape.runs_on for grid in further_in):
        notes = _paragraphs(lines) if heading and is_on_topic else []
        return own + [replace(grid, notes=[*notes, *grid.notes]) for grid in further_in]

    charts = charts or [grid for grid in own if grid.shape.runs_on] or own
    if len(charts) != 1 or (charts[0].titles and not is_on_topic):
        return own + further_in
    [chart] = charts
    notes = _paragraphs(
        line
        for line in lines
        if not (line.cell in chart.made_of or line.text in chart.titles or line.is_header)
    )
    noted = replace(chart, notes=[*notes, *chart.notes])
    return [noted if grid is chart else grid for grid in own] + further_in


def _paragraphs(lines: Iterable[TextLine]) -> list[str]:
    """Each paragraph, after any name that stands over it. An essay is no note, and gives none."""
    paragraphs: list[list[TextLine]] = []
    for line in lines:
        if paragraphs and line.goes_on_from(paragraphs[-1][-1]):
            paragraphs[-1].append(line)
        elif any(map(str.isalpha, line.text)):
            paragraphs.append([line])

    notes = []
    name = ""
    for first, *rest in paragraphs:
        if first.is_name and not rest and not first.text[0].isdigit():
            name += f"{first.text.removesuffix(':')}: "
        else:
            notes.append(one_line(name + " ".join(line.text for line in [first, *rest])))
            name = ""
    return notes if sum(map(len, notes)) <= _LONGEST else []
