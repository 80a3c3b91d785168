"""Stops a source at the limits, before a huge file has used up the memory."""

from collections.abc import Iterable, Sized

from fumbles import limits
from fumbles.errors import TableError
from fumbles.loader.charts import TOO_MANY_CELLS, TOO_MANY_ROWS

_HEADROOM = 1000


class Tally:
    """Counts a file's rows and cells. The loader counts exactly; this allows for headers."""

    def __init__(self, file: str) -> None:
        self.file = file
        self._rows = 0
        self._cells = 0
        self._characters = 0
        self._places = 0

    def add_row(self, texts: Iterable[Sized], line: int) -> None:
        """Count the texts of one row. The first is its roll, which is no cell to the loader."""
        sizes = [len(text) for text in texts if text]
        if not sizes:
            return
        self._rows += 1
        self._cells += len(sizes) - 1
        self._characters += sum(sizes)
        if self._rows > limits.ROWS + _HEADROOM:
            raise TableError.at(self.file, TOO_MANY_ROWS, line)
        if self._cells > limits.CELLS + _HEADROOM or self._characters > limits.UNPACKED_BYTES:
            raise TableError.at(self.file, TOO_MANY_CELLS, line)

    def reserve(self, places: int, line: int) -> None:
        """Count places in a grid before they are made: blank or merged, each takes memory."""
        self._places += places
        if self._places > limits.PLACES:
            limit = f"the limit of {limits.PLACES:,} cells, counting blank and merged ones"
            advice = "delete stray cells far from the table, or split it up"
            raise TableError.at(self.file, f"the file is over {limit}; {advice}", line)


def within_line_limit(text: str, file: str) -> str:
    """`text` less the blank lines at its end, which a spreadsheet may write by the million.

    A text that still has too many lines is refused.
    """
    last_word_end = len(text.rstrip("\n\t ,;"))
    last_line_end = text.find("\n", last_word_end)
    if last_line_end >= 0:
        text = text[:last_line_end]
    if text.count("\n") >= limits.LINES:
        message = f"the file is over the limit of {limits.LINES:,} lines; split it up"
        raise TableError.at(file, message)
    return text
