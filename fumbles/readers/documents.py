"""One walk over HTML, which finds its headings, lines and tables.

Markdown, Word files and Foundry's text all come this way, as HTML.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, groupby

from selectolax.lexbor import LexborNode

from fumbles.errors import TableError
from fumbles.readers import our_pages
from fumbles.readers.cells import Cell, Link, Tally
from fumbles.readers.hiding import what_shows
from fumbles.readers.html_tables import children, number_in, rows_of
from fumbles.readers.lines import Line
from fumbles.readers.outline import Block, Heading, Table
from fumbles.text import one_line, tidy

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BOLD = {"b", "strong", "summary", *_HEADINGS}
_STRUCK = {"s", "del", "strike"}
_PARAGRAPHS = {"p", "ul", "ol", "pre", "blockquote", "hr", "div", "section", "footer", "figure"}
_BLOCKS = {"li", "details", "summary", "dt", "dd", "figcaption", *_PARAGRAPHS, *_HEADINGS}
_OTHER_TAGS = (
    "a|i|u|em|span|font|small|big|sub|sup|code|mark|center|img|abbr|ins|br|kbd"
    "|dl|table|caption|thead|tbody|tfoot|tr|td|th"
)
_KNOWN_TAG = "|".join([_OTHER_TAGS, *_BOLD, *_STRUCK, *_BLOCKS])
_ATTRIBUTE = (
    r"""\s++(?:[\w:-]++ ?= ?(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++)|data-[\w-]+|hidden|open|reversed)"""
)
_NO_TAG = re.compile(rf"(?i)<(?!!--|/?(?:{_KNOWN_TAG})(?:{_ATTRIBUTE})*+\s*+/?>)")

# The classes of empty elements in which a style sheet draws a picture.
_ICON_CLASS = re.compile(r"(?i)icon|symbol|glyph|\bfa\b|dic?e\b")
_WHITE_SPACE = re.compile(r"[ \t\n]+")
_BULLET = re.compile(r"[-*+•·–▪◦●]\s+")
_PLACE = re.compile(r"<!--line (\d{1,9}) (\d{1,9})-->")
_CONTAINER = re.compile(r"(?i)<(/?)(?:div|section|blockquote|[ou]l)\b")
_DEEPEST = 1000
_INDENT = 4


def place_mark(line: int, indent: int) -> str:
    """A comment by which Markdown tells the walk where a line of its source starts."""
    return f"<!--line {line} {indent}-->"


def known_tags_only(html: str) -> str:
    """Escape each `<` that starts no tag of HTML's, so that `Hit <ally>` keeps its ally."""
    return _NO_TAG.sub("&lt;", html)


def blocks_of(html: str, tally: Tally) -> list[Block]:
    """The headings, lines and tables of a document."""
    # The parser's time grows with the square of the depth, so that is counted first.
    depths = accumulate(-1 if closes else 1 for closes in _CONTAINER.findall(html))
    if max(depths, default=0) <= _DEEPEST:
        with suppress(RecursionError):
            return _Walk(tally).blocks_in(what_shows(html, tally))
    raise TableError.at(tally.file, "its tags are nested too deeply; save just the table")


def html_cell(html: str, place: Cell, reword: Callable[[str], str] | None = None) -> Cell:
    """A piece of HTML as one cell at `place`. Each stretch of its text goes through `reword`."""
    try:
        tally = Tally("")
        return _Walk(tally, reword).cell(what_shows(html, tally)).moved_to(place)
    except (RecursionError, TableError):
        cell = place.with_text(html)
        cell.fault = "this has more markup than can be read; keep just its text"
        return cell


@dataclass
class _Words:
    """The line that is being gathered: each piece of its text, and whether that is bold.

    `item` is what a list puts before it: `3. `, or nothing for a bullet.
    """

    pieces: list[tuple[str, bool]] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    is_literal: bool = False
    item: str | None = None

    def text(self, start: int = 0) -> str:
        return "".join(text for text, _ in self.pieces[start:])

    @property
    def last_character(self) -> str:
        return self.pieces[-1][0][-1] if self.pieces else ""

    def as_cell(self, line: int) -> Cell:
        cell = Cell((self.item or "") + self.text(), line)
        runs = groupby(self.pieces, key=lambda piece: piece[1])
        cell.bold = tuple(tidy("".join(t for t, _ in run)) for is_bold, run in runs if is_bold)
        cell.links, cell.is_literal = tuple(self.links), self.is_literal
        return cell


class _Walk:
    """Gathers the blocks of a document. A cell is walked in the same way, and its lines joined."""

    def __init__(self, tally: Tally, reword: Callable[[str], str] | None = None) -> None:
        self._tally = tally
        self._reword = reword
        self._blocks: list[Block] = []
        self._inner_tables: list[Table] = []
        self._words = _Words()
        self._is_apart = True
        # The tags around what comes next, and how many of them are lists and cells.
        self._open: list[str] = []
        self._lists_open = 0
        self._cells_open = 0
        # Only Markdown says where its lines are.
        self._line = 0
        self._indent: int | None = None

    def blocks_in(self, parent: LexborNode | None) -> list[Block]:
        around, self._blocks = self._blocks, []
        self._children(parent)
        self._end_line()
        blocks, self._blocks = self._blocks, around
        return blocks

    def cell(self, node: LexborNode | None) -> Cell:
        self._cells_open += 1
        lines = [block.whole for block in self.blocks_in(node) if isinstance(block, Line)]
        self._cells_open -= 1
        cell = Cell("\n".join(line.text for line in lines), self._line)
        cell.bold = tuple(phrase for line in lines for phrase in line.bold)
        cell.links = tuple(link for line in lines for link in line.links)
        cell.is_literal = any(line.is_literal for line in lines)
        return cell

    def _children(self, parent: LexborNode | None) -> None:
        node = parent.first_child if parent else None
        while node:
            if node.is_text_node:
                self._text(node.text_content or "")
            elif not node.is_comment_node:
                self._element(node, node.tag or "")
            elif place := _PLACE.fullmatch(node.html or ""):
                self._end_line()
                self._line, self._indent = int(place[1]), int(place[2])
            node = node.next

    def _text(self, text: str) -> None:
        if "pre" in self._open:
            *whole_lines, text = text.expandtabs().split("\n")
            for line in whole_lines:
                self._add(line)
                self._end_line(even_if_blank=True)
                self._line += 1 if self._line else 0
        else:
            text = _WHITE_SPACE.sub(" ", text)
            if self._reword:
                text = self._reword(text)
            if self._words.last_character == " ":
                text = text.lstrip(" ")
        self._add(text)

    def _add(self, text: str) -> None:
        if text:
            self._words.pieces.append((text, not _BOLD.isdisjoint(self._open)))

    def _element(self, node: LexborNode, tag: str) -> None:
        if tag == "br":
            self._end_line(even_if_blank=True)
        elif tag in ("table", "dl"):
            self._end_line()
            self._table(node)
        elif tag in _HEADINGS and not (self._cells_open or self._lists_open):
            self._end_line()
            heading = Heading(_HEADINGS[tag], self.cell(node))
            self._blocks.append(heading)
        else:
            self._open.append(tag)
            if tag in _BLOCKS:
                self._block(node, tag)
            else:
                self._inline(node, tag)
            self._open.pop()

    def _block(self, node: LexborNode, tag: str) -> None:
        is_a_paragraph = tag in _PARAGRAPHS and not self._lists_open
        self._end_line()
        self._is_apart |= is_a_paragraph
        if tag in ("ol", "ul"):
            self._list(node)
        else:
            self._children(node)
        self._end_line()
        self._is_apart |= is_a_paragraph

    def _list(self, node: LexborNode) -> None:
        is_reversed = "reversed" in node.attrs
        number = number_in(node, "start", len(children(node, "li")) if is_reversed else 1)
        self._lists_open += 1
        for item in node.iter():
            if item.tag == "li":
                number = number_in(item, "value", number)
                self._words.item = f"{number}. " if node.tag == "ol" else ""
                number += -1 if is_reversed else 1
            self._element(item, item.tag or "")
            self._end_line(even_if_blank=self._words.item is not None)
        self._lists_open -= 1
        self._add_inner_tables()

    def _inline(self, node: LexborNode, tag: str) -> None:
        attributes = node.attributes
        start = len(self._words.pieces)
        before, after = self._signs_around(node, tag)
        self._add(before)
        self._children(node)
        self._add(after)
        self._words.is_literal |= our_pages.LITERAL in attributes
        if target := attributes.get(our_pages.ROLLS_ON):
            self._words.links.append(Link(target, one_line(self._words.text(start))))

    def _signs_around(self, node: LexborNode, tag: str) -> tuple[str, str]:
        """What stands in for an element's look: `1d6<sup>2</sup>` is no 1d62."""
        if tag in _STRUCK:
            return "~~", "~~"
        if tag == "sup" and node.text().isdigit() and self._words.last_character.strip():
            return "[", "]"
        if tag == "code":
            following = (node.next.text_content or "") if node.next else ""
            before = " " if self._words.last_character.isalpha() else ""
            return before, " " if following[:1].isalpha() else ""
        if tag in ("img", "span", "i") and self._cells_open and not node.first_child:
            return _icon(node), ""
        return "", ""

    def _end_line(self, even_if_blank: bool = False) -> None:
        words = self._words
        if not (even_if_blank or words.text().strip()):
            self._words = _Words(item=words.item)
            return
        self._words = _Words()
        indent = _INDENT * (self._lists_open - (words.item is not None))
        if self._indent is not None and "pre" not in self._open:
            indent = self._indent
        line = Line(words.as_cell(self._line), indent, words.item == "", self._is_apart)
        self._is_apart = not line.text
        if self._cells_open:
            self._blocks.append(line)
        elif line.text:
            self._tally.add(1)
            if bullet := _BULLET.match(line.text):
                line = line._replace(cell=line.cell.after(bullet.end()), is_bullet=True)
            self._blocks.append(line)

    def _table(self, node: LexborNode) -> None:
        rows, marked = rows_of(node, self.cell, self._tally)
        grids = our_pages.grids_of(rows, marked, node.attributes, self._tally)
        is_inner = bool(self._cells_open or self._lists_open)
        self._inner_tables.append(Table(rows, grids, is_inner))
        if is_inner:
            # It is also the text of the cell or the item that it stands in.
            texts = (" ".join(cell.text for cell in dict.fromkeys(row)) for row in rows)
            indent = (self._indent or 0) + _INDENT * self._lists_open
            self._blocks += [Line(Cell(text), indent) for text in texts if text.strip()]
        self._add_inner_tables()
        self._is_apart = not is_inner

    def _add_inner_tables(self) -> None:
        """A table inside a cell or an item waits for the end of the outermost table or list."""
        if not (self._cells_open or self._lists_open):
            self._blocks += sorted(self._inner_tables, key=lambda table: table.inner)
            self._inner_tables = []


def _icon(node: LexborNode) -> str:
    """What stands for a picture, or for an empty element that a style sheet draws one in."""
    attributes = node.attributes
    name = attributes.get("alt") or attributes.get("aria-label") or attributes.get("title") or ""
    classes = attributes.get("class") or ""
    if not name and node.tag != "img" and _ICON_CLASS.search(classes):
        name = classes.split()[-1]
    return name if name.isdigit() or not name else f"[{name}]"
