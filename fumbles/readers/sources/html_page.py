"""An HTML page, to headings, lines and tables."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from fumbles import limits
from fumbles.answer import marks
from fumbles.errors import TableError
from fumbles.loader.nodes import TOO_DEEP
from fumbles.readers.cells import Cell, Grid
from fumbles.readers.headers import stated_dice
from fumbles.readers.sources import document
from fumbles.readers.sources.document import Heading, Part, TableRows
from fumbles.readers.sources.html_tables import BLOCK_EDGE, LITERAL, TableReader, marked_text
from fumbles.readers.sources.list_lines import as_line
from fumbles.readers.sources.markup import BLOCK_TAGS, icon, with_footnotes_apart
from fumbles.readers.sources.tally import Tally
from fumbles.text import one_line, printable

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_UNSEEN = ("script", "style", "title", "template", "button")
_BLOCK = re.compile(f"{BLOCK_TAGS}|pre")
# Struck-out text is shown as such, since it would otherwise read as if it applied.
_SIGNS = {
    **dict.fromkeys(("b", "strong", "summary", *_HEADINGS), (marks.TITLE, marks.END)),
    **dict.fromkeys(("s", "del", "strike"), ("~~", "~~")),
}
_TABLES = {"table": "tr", "dl": "dt"}
_CELLS = ("td", "th", "caption", "dt", "dd")
_WIDEST_SPAN = 1000
# An array that opens with three texts, or with three objects.
_ARRAY = (
    r"""\[\s*+(?:(?:\{[^{}]{1,2000}+\}|"[^"]{8,2000}+"|'[^']{8,2000}+'|`[^`]{8,2000}+`),\s*+){3}"""
)


def grids(text: str, file: str) -> Iterator[Grid]:
    tally = Tally(file)
    found = parts(text, file, tally)
    has_rows = any(isinstance(part, TableRows) or getattr(part, "roll", "") for part in found)
    if not has_rows and "<script" in text.lower() and re.search(_ARRAY, text):
        message = "the rows seem to be inside a script; paste them into a text file, one a line"
        raise TableError.at(file, message)
    for grid in document.grids(found, tally):
        # A page is full of lists that are menus and footnotes.
        is_named = stated_dice(" ".join([*grid.headings[-1:], *grid.titles]))
        yield grid._replace(doubtful=True) if grid.shape == "list" and not is_named else grid


def parts(text: str, file: str, tally: Tally, line: int = 1) -> list[Part]:
    page = _Page(file, tally, line)
    try:
        # A reference to a quote is marked, since the parser would not tell it from a ditto mark.
        # The last tag flushes the text before it, so all that is left over was never closed.
        page.feed(re.sub(r"(?<=>)(?=&#\d)", LITERAL, with_footnotes_apart(text)) + "<p>")
        if page.rawdata:
            raise ValueError("a tag, quote or comment is never closed")
        page.close()
    except (AssertionError, ValueError) as error:  # How html.parser rejects `<![` and `&#9999…`.
        fault = f"this is not valid HTML ({one_line(str(error))[:80]})"
        raise TableError.at(
            file, f"{fault}; mend it, or save the page again", page.getpos()[0]
        ) from None
    return page.parts


class _Page(HTMLParser):
    def __init__(self, file: str, tally: Tally, line: int) -> None:
        super().__init__()
        self.lineno = line
        self.parts: list[Part] = []
        self._file = file
        self._tally = tally
        self._tables: list[TableReader] = []
        self._prose: list[str] = []
        # The next number of each list that is open, or None for one with bullets.
        self._lists: list[int | None] = []
        self._item: str | None = None
        self._unseen_until: str | None = None
        self._icon = ""
        self._is_preformatted = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag in _UNSEEN or (tag == "span" and _is_hidden(attributes)):
            self._unseen_until = self._unseen_until or tag
        self._icon = icon(attributes) if tag in ("span", "i") and self._tables else ""
        if tag in _TABLES:
            self._start_table()
        elif self._tables and (tag == "tr" or tag in _CELLS):
            self._start_in_table(tag, attributes)
        elif _BLOCK.fullmatch(tag):
            self._start_block(tag, attributes)
        elif tag in ("br", "img"):
            picture = icon(attributes) if self._tables else ""
            self._words.append("\n" if tag == "br" else picture)
        self._words.append(_SIGNS.get(tag, ("", ""))[0])

    def handle_endtag(self, tag: str) -> None:
        self._words.append("" if self._unseen_until else self._icon)
        self._words.append(_SIGNS.get(tag, ("", ""))[1])
        self._icon = ""
        if tag in (self._unseen_until, "td", "th"):
            self._unseen_until = None
        if tag in _TABLES and self._tables:
            self._end_table()
        elif tag in _CELLS and self._tables:
            self._tables[-1].end_cell()
        elif tag in _HEADINGS and not (self._tables or self._lists):
            name = Cell(marked_text(self._prose).replace("\n", " "), self.getpos()[0])
            self.parts.append(Heading(_HEADINGS[tag], name))
            self._prose = []
        elif _BLOCK.fullmatch(tag):
            self._break()
            self._is_preformatted &= tag != "pre"
            if tag in ("ol", "ul") and self._lists:
                self._lists.pop()
                self._end_paragraph()

    def handle_data(self, data: str) -> None:
        self._icon = ""
        if not self._unseen_until:
            self._words.extend([LITERAL] if data.startswith(LITERAL) else [])
            text = printable(data)
            self._words.append(text if self._is_preformatted else re.sub("[\n\t]", " ", text))

    def close(self) -> None:
        super().close()
        while self._tables:
            self._end_table()
        self._end_prose()

    @property
    def _words(self) -> list[str]:
        return self._tables[-1].words if self._tables else self._prose

    def _break(self) -> None:
        if self._tables:
            self._words.append(BLOCK_EDGE)
        else:
            self._end_prose()

    def _start_block(self, tag: str, attributes: dict[str, str | None]) -> None:
        self._break()
        self._is_preformatted |= tag == "pre"
        if tag in ("ol", "ul") and len(self._lists) < limits.NESTING:
            self._lists.append(_number(attributes.get("start"), 1) if tag == "ol" else None)
        elif tag == "li" and self._lists and not self._tables:
            number = self._lists[-1]
            number = None if number is None else _number(attributes.get("value"), number)
            self._lists[-1] = None if number is None else number + 1
            self._item = "" if number is None else f"{number}. "

    def _start_table(self) -> None:
        if len(self._tables) == limits.NESTING:
            raise TableError.at(self._file, TOO_DEEP, self.getpos()[0])
        self._end_prose()
        self._tables.append(TableReader(self._tally))

    def _start_in_table(self, tag: str, attributes: dict[str, str | None]) -> None:
        table, line = self._tables[-1], self.getpos()[0]
        if tag in ("tr", "caption", "dt") or not table.rows:
            table.start_row(line)
        if tag != "tr":
            spans = (_number(attributes.get(name), 1) for name in ("colspan", "rowspan"))
            table.start_cell(line, *(min(max(span, 1), _WIDEST_SPAN) for span in spans))

    def _end_table(self) -> None:
        table = self._tables.pop()
        table.end_row(self.getpos()[0])
        self.parts.append(TableRows(table.rows))
        if self._tables:
            # A table inside a cell is also that cell's text.
            lines = (" ".join(cell.text for cell in dict.fromkeys(row)) for row in table.rows)
            self._words.append(BLOCK_EDGE + "\n".join(lines) + BLOCK_EDGE)

    def _end_prose(self) -> None:
        marked, line = marked_text(self._prose), self.getpos()[0]
        self._prose = []
        if not Cell(marked).text:
            return
        self._tally.reserve(marked.count("\n") + 1, line)
        for text in marked.strip().split("\n"):
            item, self._item = self._item, None
            indent = 4 * (len(self._lists) - (item is not None))
            self.parts.append(as_line(Cell((item or "") + text.strip(), line), indent, item == ""))
        self._end_paragraph()

    def _end_paragraph(self) -> None:
        if not (self._lists or self._tables):
            self.parts.append(as_line(Cell("", self.getpos()[0])))


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    style = (attributes.get("style") or "").replace(" ", "")
    return "hidden" in attributes or "display:none" in style


def _number(value: str | None, default: int) -> int:
    digits = (value or "").strip()[:9]
    return int(digits) if digits.isdecimal() else default
