"""Reads an HTML page, by way of its headings, lines and tables."""

import re
from collections.abc import Mapping
from html.parser import HTMLParser
from typing import NamedTuple

from fumbles import limits
from fumbles.errors import TableError
from fumbles.loader.nodes import TOO_DEEP
from fumbles.readers.cells import Cell, Form, Grid, Row, at
from fumbles.readers.decoding import File
from fumbles.readers.documents.lines import Line, as_line
from fumbles.readers.documents.outline import Heading, Part, document_grids
from fumbles.readers.found import Contents
from fumbles.readers.headers import stated_dice
from fumbles.readers.markup import BLOCK_TAGS, icon_text, with_neighbours_apart
from fumbles.readers.our_pages import ROLLS_ON, grids_of
from fumbles.readers.styled_text import Edge, StyledText, concatenated, styled
from fumbles.readers.tally import Tally
from fumbles.text import one_line, printable

_Attributes = Mapping[str, str | None]

_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_UNSEEN_TAGS = ("script", "style", "title", "template", "button")
_BOLD_TAGS = ("b", "strong", "summary", *_HEADING_LEVELS)
# Struck-out text is shown as such, since it would otherwise read as if it applied.
_STRUCK_TAGS = ("s", "del", "strike")
_LIST_TAGS = ("ol", "ul")
_TABLE_TAGS = ("table", "dl")
_ROW_TAGS = ("tr", "caption", "dt")
_CELL_TAGS = ("td", "th", "caption", "dt", "dd")
_BLOCK_TAG = re.compile(f"{BLOCK_TAGS}|pre")

_SPACES = re.compile("  +")
_REFERENCE_AFTER_A_TAG = re.compile(r"(?<=>)&#\d")
# An array that opens with three texts, or with three objects.
_ARRAY = (
    r"""\[\s*+(?:(?:\{[^{}]{1,2000}+\}|"[^"]{8,2000}+"|'[^']{8,2000}+'|`[^`]{8,2000}+`),\s*+){3}"""
)

_WIDEST_SPAN = 1000
_INDENT_OF_A_LIST = 4
_LONGEST_REASON = 80
_MOST_DIGITS = 9


def read(file: File) -> Contents:
    """Make a grid of each table and list on a page."""
    tally = Tally(file.name)
    parts = html_parts(file.text, tally)
    if not any(map(_has_rows, parts)) and _has_an_array_in_a_script(file.text):
        message = "the rows seem to be inside a script; paste them into a text file, one a line"
        raise TableError.at(file.name, message)
    return map(_doubted_if_a_mere_list, document_grids(parts, tally))


def html_parts(text: str, tally: Tally, first_line: int = 1) -> list[Part]:
    """Cut a page, or a piece of HTML inside Markdown, into headings, lines and tables."""
    text = with_neighbours_apart(StyledText(text)).text
    page = _Page(tally, first_line, references=_places_of_references(text, first_line))
    try:
        # The last tag flushes the text before it, so all that is left over was never closed.
        page.feed(text + "<p>")
        if page.rawdata:
            raise ValueError("a tag, quote or comment is never closed")
        page.close()
    except (AssertionError, ValueError) as error:  # How html.parser rejects `<![` and `&#9999…`.
        reason = one_line(str(error))[:_LONGEST_REASON]
        message = f"this is not valid HTML ({reason}); mend it, or save the page again"
        raise TableError.at(tally.file, message, page.line) from None
    return page.parts


def _has_rows(part: Part) -> bool:
    if isinstance(part, Line):
        return bool(part.roll)
    return isinstance(part, Grid)


def _has_an_array_in_a_script(text: str) -> bool:
    return "<script" in text.lower() and re.search(_ARRAY, text) is not None


def _doubted_if_a_mere_list(grid: Grid) -> Grid:
    """A page is full of lists that are menus and footnotes, so a sure one has to name a die."""
    names = " ".join([*grid.headings[-1:], *grid.titles])
    if grid.form is Form.LIST and not stated_dice(names):
        return grid._replace(is_doubtful=True)
    return grid


def _places_of_references(text: str, first_line: int) -> set[tuple[int, int]]:
    """The line and the offset of each text that starts with a reference such as `&#34;`.

    The parser hands over only the character, so it would not tell that quote from a ditto mark.
    """
    places: set[tuple[int, int]] = set()
    if "&#" not in text:
        return places
    for number, line in enumerate(text.split("\n"), first_line):
        for reference in _REFERENCE_AFTER_A_TAG.finditer(line):
            places.add((number, reference.start()))
    return places


class _Words:
    """Gathers the text of a cell or a paragraph, and folds its white space as a browser does."""

    def __init__(self) -> None:
        self.has_a_reference = False
        self._pieces: list[str | Edge] = []
        self._is_after_a_space = False
        self._is_after_a_block = False

    def add(self, text: str) -> None:
        text = _SPACES.sub(" ", text)
        if self._is_after_a_space or self._is_after_a_block:
            text = text.lstrip(" ")
        if text:
            self._pieces.append(text)
            self._is_after_a_space = text.endswith(" ")
            self._is_after_a_block = False

    def add_edge(self, edge: Edge) -> None:
        self._pieces.append(edge)
        self._stop_folding()

    def note_a_reference(self) -> None:
        self.has_a_reference = True
        self._stop_folding()

    def break_line(self) -> None:
        """Any number of blocks that start or end together make one line break."""
        if not self._is_after_a_block:
            self._pieces.append("\n")
        self._is_after_a_block = True

    def styled(self) -> StyledText:
        return concatenated(self._pieces)

    def _stop_folding(self) -> None:
        self._is_after_a_space = False
        self._is_after_a_block = False


class _OpenCell(NamedTuple):
    """A cell whose text is still coming in, and how many places it spans."""

    line: int
    across: int
    down: int


class _Hanging(NamedTuple):
    """A cell that reaches down into more rows."""

    cell: Cell
    rows_left: int


class _Table:
    """Gathers the rows of one table. A cell that spans stands in every place that it covers."""

    def __init__(self, tally: Tally, attributes: _Attributes) -> None:
        self.attributes = attributes
        self.rows: list[Row] = []
        self.words = _Words()
        self._tally = tally
        self._open: _OpenCell | None = None
        self._hanging: dict[int, _Hanging] = {}

    def start_row(self, line: int) -> None:
        self.end_row(line)
        self._tally.reserve(1, line)
        self.rows.append([])

    def start_cell(self, line: int, *, across: int, down: int) -> None:
        self.end_cell()
        self._take_hanging()
        self._tally.reserve(across * down, line)
        self._open = _OpenCell(line, across, down)

    def end_cell(self) -> None:
        if self._open:
            self._place(self._open)
        self._open = None
        self.words = _Words()

    def end_row(self, line: int) -> None:
        self.end_cell()
        if not self.rows:
            return
        row = self.rows[-1]
        while any(index >= len(row) for index in self._hanging):
            if len(row) not in self._hanging:
                self._tally.reserve(1, line)
                row.append(at(row, len(row)))
            self._take_hanging()
        self._tally.add_row((cell.text for cell in row), line)

    def _place(self, opened: _OpenCell) -> None:
        row = self.rows[-1]
        cell = self.words.styled().cell(opened.line, column=len(row) + 1)
        cell.is_literal = self.words.has_a_reference
        for _ in range(opened.across):
            if opened.down > 1:
                self._hanging[len(row)] = _Hanging(cell, rows_left=opened.down - 1)
            row.append(cell)

    def _take_hanging(self) -> None:
        """Fill the next places of the row with any cells that reach down into them."""
        row = self.rows[-1]
        while len(row) in self._hanging:
            cell, rows_left = self._hanging.pop(len(row))
            if rows_left > 1:
                self._hanging[len(row)] = _Hanging(cell, rows_left - 1)
            row.append(cell)


class _Item(NamedTuple):
    """The start of a list's item, which has a number or else a bullet."""

    number: int | None


class _Page(HTMLParser):
    """Gathers the `parts` of a page as the parser meets its tags."""

    def __init__(self, tally: Tally, first_line: int, references: set[tuple[int, int]]) -> None:
        super().__init__()
        self.lineno = first_line
        self.parts: list[Part] = []
        self._tally = tally
        self._references = references
        self._tables: list[_Table] = []
        self._prose = _Words()
        # The next number of each list that is open, or None for one with bullets.
        self._lists: list[int | None] = []
        self._item: _Item | None = None
        self._unseen_until: str | None = None
        # What the last element stands for, if it turns out to be empty.
        self._icon = ""
        self._is_preformatted = False
        self._is_in_a_link = False

    @property
    def line(self) -> int:
        line, _offset = self.getpos()
        return line

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if self._unseen_until is None and _is_unseen(tag, attributes):
            self._unseen_until = tag
        self._icon = ""
        if tag in _TABLE_TAGS:
            self._start_table(attributes)
        elif self._tables and (tag in _ROW_TAGS or tag in _CELL_TAGS):
            self._start_in_table(tag, attributes)
        elif _BLOCK_TAG.fullmatch(tag):
            self._start_block(tag, attributes)
        else:
            self._start_inline(tag, attributes)
        self._add_style(tag, Edge.BOLD_START)

    def handle_endtag(self, tag: str) -> None:
        if self._icon and not self._unseen_until:
            self._words.add(self._icon)
        self._icon = ""
        if self._is_in_a_link:
            self._words.add_edge(Edge.LINK_END)
            self._is_in_a_link = False
        self._add_style(tag, Edge.BOLD_END)
        if tag in (self._unseen_until, "td", "th"):
            self._unseen_until = None
        if tag in _TABLE_TAGS and self._tables:
            self._end_table()
        elif tag in _CELL_TAGS and self._tables:
            self._tables[-1].end_cell()
        elif tag in _HEADING_LEVELS and not (self._tables or self._lists):
            self._end_heading(_HEADING_LEVELS[tag])
        elif _BLOCK_TAG.fullmatch(tag):
            self._end_block(tag)

    def handle_data(self, data: str) -> None:
        self._icon = ""
        if self._unseen_until:
            return
        if self.getpos() in self._references:
            self._words.note_a_reference()
        text = printable(data)
        if not self._is_preformatted:
            text = text.replace("\n", " ").replace("\t", " ")
        self._words.add(text)

    def close(self) -> None:
        super().close()
        while self._tables:
            self._end_table()
        self._end_prose()

    @property
    def _words(self) -> _Words:
        if self._tables:
            return self._tables[-1].words
        return self._prose

    def _add_style(self, tag: str, bold_edge: Edge) -> None:
        if tag in _BOLD_TAGS:
            self._words.add_edge(bold_edge)
        elif tag in _STRUCK_TAGS:
            self._words.add("~~")

    def _start_inline(self, tag: str, attributes: _Attributes) -> None:
        if tag == "br":
            self._words.add("\n")
        elif tag == "img" and self._tables:
            self._words.add(icon_text(attributes))
        elif tag in ("span", "i") and self._tables:
            self._icon = icon_text(attributes)
            self._start_a_link(attributes)

    def _start_a_link(self, attributes: _Attributes) -> None:
        if subtable := attributes.get(ROLLS_ON):
            self._words.add_edge(Edge.LINK_START)
            self._words.add(subtable)
            self._words.add_edge(Edge.LABEL_START)
            self._is_in_a_link = True

    def _start_block(self, tag: str, attributes: _Attributes) -> None:
        self._break_line()
        if tag == "pre":
            self._is_preformatted = True
        elif tag in _LIST_TAGS and len(self._lists) < limits.NESTING:
            self._start_list(tag, attributes)
        elif tag == "li" and self._lists and not self._tables:
            self._start_item(attributes)

    def _end_block(self, tag: str) -> None:
        self._break_line()
        if tag == "pre":
            self._is_preformatted = False
        elif tag in _LIST_TAGS and self._lists:
            self._lists.pop()
            self._end_paragraph()

    def _break_line(self) -> None:
        if self._tables:
            self._words.break_line()
        else:
            self._end_prose()

    def _start_list(self, tag: str, attributes: _Attributes) -> None:
        if tag == "ol":
            self._lists.append(_number(attributes, "start", default=1))
        else:
            self._lists.append(None)

    def _start_item(self, attributes: _Attributes) -> None:
        number = self._lists[-1]
        if number is not None:
            number = _number(attributes, "value", default=number)
            self._lists[-1] = number + 1
        self._item = _Item(number)

    def _start_table(self, attributes: _Attributes) -> None:
        if len(self._tables) == limits.NESTING:
            raise TableError.at(self._tally.file, TOO_DEEP, self.line)
        self._end_prose()
        self._tables.append(_Table(self._tally, attributes))

    def _start_in_table(self, tag: str, attributes: _Attributes) -> None:
        table = self._tables[-1]
        if tag in _ROW_TAGS or not table.rows:
            table.start_row(self.line)
        if tag in _CELL_TAGS:
            across = _span(attributes, "colspan")
            down = _span(attributes, "rowspan")
            table.start_cell(self.line, across=across, down=down)

    def _end_table(self) -> None:
        table = self._tables.pop()
        table.end_row(self.line)
        self.parts += grids_of(table.rows, table.attributes, self._tally)
        if self._tables:
            # A table inside a cell is also that cell's text.
            self._words.break_line()
            self._words.add("\n".join(map(_row_as_text, table.rows)))
            self._words.break_line()

    def _end_heading(self, level: int) -> None:
        name = self._take_prose().sub("\n", " ")
        self.parts.append(Heading(level, name.cell(self.line)))

    def _end_prose(self) -> None:
        prose = self._take_prose()
        if not prose.cell().text:
            return
        self._tally.reserve(prose.text.count("\n") + 1, self.line)
        for text in prose.strip().lines():
            self.parts.append(self._as_line(text.strip()))
            self._item = None
        self._end_paragraph()

    def _take_prose(self) -> StyledText:
        prose = self._prose.styled()
        self._prose = _Words()
        return prose

    def _as_line(self, text: StyledText) -> Line:
        """A line as it would be in plain text, where an item starts left of its later lines."""
        indent = _INDENT_OF_A_LIST * len(self._lists)
        if self._item is None:
            return as_line(text.cell(self.line), indent=indent)
        indent -= _INDENT_OF_A_LIST
        if self._item.number is None:
            return as_line(text.cell(self.line), indent=indent, is_bullet=True)
        numbered = styled(f"{self._item.number}. ", text)
        return as_line(numbered.cell(self.line), indent=indent)

    def _end_paragraph(self) -> None:
        if not (self._lists or self._tables):
            self.parts.append(as_line(Cell("", self.line)))


def _row_as_text(row: Row) -> str:
    return " ".join(cell.text for cell in dict.fromkeys(row))


def _is_unseen(tag: str, attributes: _Attributes) -> bool:
    if tag != "span":
        return tag in _UNSEEN_TAGS
    style = attributes.get("style") or ""
    return "hidden" in attributes or "display:none" in style.replace(" ", "")


def _span(attributes: _Attributes, name: str) -> int:
    if name not in attributes:
        return 1
    places = _number(attributes, name, default=1)
    return min(max(places, 1), _WIDEST_SPAN)


def _number(attributes: _Attributes, name: str, *, default: int) -> int:
    value = attributes.get(name) or ""
    digits = value.strip()[:_MOST_DIGITS]
    if not digits.isdecimal():
        return default
    return int(digits)
