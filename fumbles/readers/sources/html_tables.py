"""One HTML table, to rows in which a cell that spans stands in every place that it covers."""

import re

from fumbles.readers.cells import Cell, Cells
from fumbles.readers.sources.tally import Tally

BLOCK_EDGE = "\0"
LITERAL = "\x1f"
"""These stand among a cell's words for the edge of a block, and for a character reference."""

_SPACES = re.compile("  +")
_BLOCK_EDGES = re.compile(r"\0[\0 ]*")


def marked_text(words: list[str]) -> str:
    """Any number of block edges make one line break."""
    return _SPACES.sub(" ", _BLOCK_EDGES.sub("\n", "".join(words)))


class TableReader:
    def __init__(self, tally: Tally) -> None:
        self.rows: list[Cells] = []
        self.cell: Cell | None = None
        self.words: list[str] = []
        self._hanging: dict[int, tuple[Cell, int]] = {}
        self._tally = tally

    def start_row(self, line: int) -> None:
        self.end_row(line)
        self._tally.reserve(1, line)
        self.rows.append([])

    def start_cell(self, line: int, across: int, down: int) -> None:
        self.end_cell()
        row = self.rows[-1]
        self._take_hanging()
        self._tally.reserve(across * down, line)
        self.cell = Cell("", line, len(row) + 1)
        for _ in range(across):
            if down > 1:
                self._hanging[len(row)] = self.cell, down - 1
            row.append(self.cell)

    def end_cell(self) -> None:
        if self.cell:
            self.cell.fill(marked_text(self.words))
            self.cell.is_literal = LITERAL in self.words
        self.cell, self.words = None, []

    def end_row(self, line: int) -> None:
        self.end_cell()
        row = self.rows[-1] if self.rows else []
        while any(index >= len(row) for index in self._hanging):
            if len(row) not in self._hanging:
                self._tally.reserve(1, line)
                row.append(Cell("", row[0].line if row else 1, len(row) + 1))
            self._take_hanging()
        self._tally.add((cell.text for cell in row), line)

    def _take_hanging(self) -> None:
        row = self.rows[-1]
        while len(row) in self._hanging:
            cell, left = self._hanging.pop(len(row))
            if left > 1:
                self._hanging[len(row)] = cell, left - 1
            row.append(cell)
