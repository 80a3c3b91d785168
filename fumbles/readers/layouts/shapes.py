"""What a column of text looks like, which tells a name from a sentence and both from figures."""

from statistics import fmean
from typing import NamedTuple

from fumbles.readers.layouts.sheet import Sheet


class Shape(NamedTuple):
    """A column's average words, and the shares of it that are sentences, figures and unlike."""

    words: float
    sentences: float
    figures: float
    distinct: float

    @property
    def is_figures(self) -> bool:
        return self.figures >= 0.6

    def is_name_beside(self, other: "Shape") -> bool:
        is_longer = other.sentences >= 0.8 or other.words >= max(6, self.words * 2.5)
        return self.words <= 4 and self.sentences <= 0.2 and is_longer

    def is_part_beside(self, other: "Shape") -> bool:
        return self.is_name_beside(other) or (self.is_figures and not other.is_figures)


def shape_of(sheet: Sheet, index: int) -> Shape:
    cells = sheet.sample(index)
    texts = [cell.text for cell in cells if not cell.is_empty] or [""]
    return Shape(
        words=fmean(len(text.split()) for text in texts),
        sentences=fmean(text.endswith(tuple('.!?)"”。')) for text in texts),
        figures=fmean(cell.is_roll or cell.kind == "dice" for cell in cells),
        distinct=len(set(texts)) / len(texts),
    )
