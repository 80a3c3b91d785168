"""Stops a source at the limits, before a huge file has used up the memory."""

from collections.abc import Iterable

from fumbles import limits
from fumbles.errors import TableError
from fumbles.loader.charts import TOO_MANY_CELLS, TOO_MANY_ROWS

_HEADROOM = 1000


class Tally:
    """Counts a file's rows and cells. The loader counts exactly; this allows for headers."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._rows = self._cells = self._characters = self._places = 0

    def add(self, texts: Iterable[str], line: int) -> None:
        sizes = [len(text) for text in texts if text]
        self._rows += bool(sizes)
        self._cells += max(len(sizes) - 1, 0)
        self._characters += sum(sizes)
        if self._rows > limits.ROWS + _HEADROOM:
            raise TableError.at(self._file, TOO_MANY_ROWS, line)
        if self._cells > limits.CELLS + _HEADROOM or self._characters > limits.UNPACKED_BYTES:
            raise TableError.at(self._file, TOO_MANY_CELLS, line)

    def reserve(self, places: int, line: int) -> None:
        """Count places in a grid before they are made: blank or merged, each takes memory."""
        self._places += places
        if self._places > limits.PLACES:
            limit = f"the limit of {limits.PLACES:,} cells, counting blank and merged ones"
            advice = "delete stray cells far from the table, or split it up"
            raise TableError.at(self._file, f"the file is over {limit}; {advice}", line)


def within_line_limit(text: str, file: str) -> str:
    """`text` less the blank lines at its end, which a spreadsheet may write by the million."""
    end = text.find("\n", len(text.rstrip("\n\t ,;")))
    text = text if end < 0 else text[:end]
    if text.count("\n") >= limits.LINES:
        raise TableError.at(
            file, f"the file is over the limit of {limits.LINES:,} lines; split it up"
        )
    return text
