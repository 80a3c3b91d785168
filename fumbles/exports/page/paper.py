"""Picks the size of type in which the chart fills one sheet.

A style sheet cannot ask how much room is left, so this estimates it from the length of the text.
The measures are those of `static/paper.css`, in points.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from math import ceil

from fumbles.exports.page.layout import Layout

# What A4 and Letter both have inside the margins, less a line or two for another browser's ways.
_WIDTH, _HEIGHT = 538, 715
_SIZES = [halves / 2 for halves in range(32, 18, -1)]
_ON_SEVERAL_SHEETS = 10

# These are in ems.
_LETTER = 0.4
_LINE = 1.15
_RAGGED_END = 1.5
_PADDING = 0.4
_RANGES = 4.6
_TITLE = 3.5
_SMALLER = 0.9


def type_size(layout: Layout, credit: str, notes: Sequence[str]) -> float:
    def fits(size: float) -> bool:
        width = _WIDTH / size
        around = _TITLE + _text([credit], width) + _text(notes, width / _SMALLER) * _SMALLER
        # A chart of many rows is given up at the first that is too low.
        return all(y * size <= _HEIGHT for y in accumulate(_heights(layout, width), initial=around))

    return next(filter(fits, _SIZES), _ON_SEVERAL_SHEETS)


def _heights(layout: Layout, width: float) -> Iterator[float]:
    """That of each heading, each row, and each entry of the legend, which has two columns."""
    if matrix := layout.matrix:
        yield 2 * _LINE
        cell = (width - _RANGES) / len(matrix.columns) + _RAGGED_END
        for results in zip(*(column.results for column in matrix.columns), strict=True):
            yield max(_text([result.title or result.id], cell) for result in results)
        yield from (_text(entry.paragraphs, width / 2 - 2) / 2 for entry in matrix.legend)
    for first, *others in layout.grids:
        yield _text([first.heading], width / 2) + _text([first.roll], _RANGES) + _LINE
        cell = (width - _RANGES) / (1 + len(others)) - 1
        for entries in zip(first.entries, *(other.entries for other in others), strict=True):
            own_line = _LINE / 2 if others and entries[0].result.title else 0
            yield max(_text(entry.paragraphs, cell) for entry in entries) + own_line + _PADDING


def _text(paragraphs: Iterable[str], width: float) -> float:
    letters_in_a_line = max(width - _RAGGED_END, 1) / _LETTER
    return sum(ceil(len(each) / letters_in_a_line) for each in paragraphs) * _LINE
