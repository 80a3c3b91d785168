"""The tables of an HTML page, to grids."""

import re
from html.parser import HTMLParser

from fumbles import limits
from fumbles.errors import TableError
from fumbles.formats.grid.cells import Grid, Outline, Row, Tally
from fumbles.formats.markup import BLOCK_TAGS
from fumbles.loader.nodes import TOO_DEEP, Text
from fumbles.text import one_line, tidy

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_UNSEEN = ("script", "style", "title", "template")
_BLOCK = re.compile(BLOCK_TAGS)
_EMPHATIC = ("b", "strong", "summary")
_SPACES = re.compile("  +")
_BLOCK_EDGES = re.compile(r"\0[\0 ]*")
_WIDEST_SPAN = 1000


def grids(
    text: str, file: str, tally: Tally, headings: tuple[str, ...] = (), line: int = 1
) -> list[Grid]:
    page = _Page(file, tally, headings, line)
    try:
        # The last tag flushes the text before it, so all that is left over was never closed.
        page.feed(text + "<p>")
        if page.rawdata:
            raise ValueError("a tag, quote or comment is never closed")
        page.close()
    except (AssertionError, ValueError) as error:  # How html.parser rejects `<![` and `&#9999…`.
        message = (
            f"this is not valid HTML ({one_line(str(error))[:80]}); mend it, or save the page again"
        )
        raise TableError.at(file, message, page.getpos()[0]) from None
    return page.grids


class _Table:
    """A table being read. A cell that spans stands in every place that it covers."""

    def __init__(self, title: list[Row], tally: Tally) -> None:
        self.rows: list[Row] = []
        self.title = title
        self.cell: Text | None = None
        self.words: list[str] = []
        self._hanging: dict[int, tuple[Text, int]] = {}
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
        self.cell = Text("", line, len(row) + 1)
        for _ in range(across):
            if down > 1:
                self._hanging[len(row)] = self.cell, down - 1
            row.append(self.cell)

    def end_cell(self) -> None:
        if self.cell:
            self.cell.text = _text(self.words)
        self.cell, self.words = None, []

    def end_row(self, line: int) -> None:
        self.end_cell()
        row = self.rows[-1] if self.rows else []
        while any(index >= len(row) for index in self._hanging):
            if len(row) not in self._hanging:
                self._tally.reserve(1, line)
                row.append(Text("", row[0].line if row else 1, len(row) + 1))
            self._take_hanging()
        self._tally.add((cell.text for cell in row), line)

    def _take_hanging(self) -> None:
        row = self.rows[-1]
        while len(row) in self._hanging:
            cell, left = self._hanging.pop(len(row))
            if left > 1:
                self._hanging[len(row)] = cell, left - 1
            row.append(cell)


class _Page(HTMLParser):
    def __init__(self, file: str, tally: Tally, headings: tuple[str, ...], line: int) -> None:
        super().__init__()
        self.lineno = line
        self.grids: list[Grid] = []
        self._file = file
        self._tally = tally
        self._outline = Outline(headings)
        self._tables: list[_Table] = []
        self._prose: list[str] = []
        self._unseen_until: str | None = None
        self._emphasised = ""
        self._title: list[Row] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        table = self._tables[-1] if self._tables else None
        if tag in _UNSEEN or (tag == "span" and _is_hidden(dict(attrs))):
            self._unseen_until = self._unseen_until or tag
        if tag == "table":
            self._start_table()
        elif table and tag in ("tr", "caption", "td", "th"):
            self._start_in(table, tag, dict(attrs))
        elif tag == "br":
            self._words.append("\n")
        elif _BLOCK.fullmatch(tag) or tag in ("dt", "dd"):
            self._break(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in (self._unseen_until, "td", "th"):
            self._unseen_until = None
        if tag in _EMPHATIC and not self._tables:
            self._emphasised = _text(self._prose)
        if tag == "table" and self._tables:
            self._end_table()
        elif tag in ("td", "th", "caption") and self._tables:
            self._tables[-1].end_cell()
        elif tag in _HEADINGS and not self._tables:
            self._outline.enter(_HEADINGS[tag], one_line(_text(self._prose)))
            self._prose, self._title = [], []
        elif _BLOCK.fullmatch(tag):
            self._break(tag)

    def handle_data(self, data: str) -> None:
        if not self._unseen_until:
            self._words.append(data.replace("\n", " ").replace("\t", " "))

    def close(self) -> None:
        super().close()
        while self._tables:
            self._end_table()
        self._end_prose()

    @property
    def _words(self) -> list[str]:
        return self._tables[-1].words if self._tables else self._prose

    def _break(self, tag: str) -> None:
        if self._tables:
            self._words.append("\0")
        elif tag == "dd":
            self._prose.append(": ")
        else:
            self._end_prose()

    def _start_table(self) -> None:
        if len(self._tables) == limits.NESTING:
            raise TableError.at(self._file, TOO_DEEP, self.getpos()[0])
        self._end_prose()
        self._tables.append(_Table(self._title, self._tally))
        self._title = []

    def _start_in(self, table: _Table, tag: str, attrs: dict[str, str | None]) -> None:
        line = self.getpos()[0]
        if tag in ("tr", "caption") or not table.rows:
            table.start_row(line)
        if tag != "tr":
            table.start_cell(line, _span(attrs.get("colspan")), _span(attrs.get("rowspan")))

    def _end_table(self) -> None:
        table = self._tables.pop()
        table.end_row(self.getpos()[0])
        self.grids.append(Grid(self._outline.headings, table.title + table.rows))
        if self._tables:
            # A table inside a cell is also that cell's text.
            lines = (" ".join(cell.text for cell in dict.fromkeys(row)) for row in table.rows)
            self._words.append("\0" + "\n".join(lines) + "\0")

    def _end_prose(self) -> None:
        line = self.getpos()[0]
        if text := _text(self._prose):
            self._tally.reserve(text.count("\n") + 1, line)
            rows = [[Text(part, line)] for part in text.split("\n")]
            self.grids.append(Grid((), rows))
            # A paragraph that is all bold names the table after it.
            self._title = rows if text == self._emphasised else []
        self._prose = []


def _text(words: list[str]) -> str:
    """NUL stands for the edge of a block, and any number of those make one line break."""
    return tidy(_SPACES.sub(" ", _BLOCK_EDGES.sub("\n", "".join(words))))


def _is_hidden(attrs: dict[str, str | None]) -> bool:
    return "hidden" in attrs or "display:none" in (attrs.get("style") or "").replace(" ", "")


def _span(value: str | None) -> int:
    digits = (value or "").strip()[:9]
    return min(max(int(digits), 1), _WIDEST_SPAN) if digits.isdecimal() else 1
