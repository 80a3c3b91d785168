"""One walk over HTML, which finds its headings, lines and tables.

Markdown, Word files and Foundry's text all come this way, as HTML.
"""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fumbles import limits
from fumbles.errors import TableError
from fumbles.readers import our_pages
from fumbles.readers.cells import Cell, Link, Row, Tally
from fumbles.readers.lines import Line
from fumbles.readers.outline import Heading, Part, Table

_HEADINGS = {f"h{level}": level for level in range(7)}
_BOLD = {"b", "strong", "summary", *_HEADINGS}
_STRUCK = {"s", "del", "strike"}
_PARAGRAPHS = {"p", "ul", "ol", "pre", "blockquote", "hr", "div", "section", "footer", "figure"}
_BLOCKS = {
    "li",
    "details",
    "summary",
    "dt",
    "dd",
    "article",
    "figcaption",
    *_PARAGRAPHS,
    *_HEADINGS,
}
_INLINE = "a|i|u|em|span|font|small|big|sub|sup|code|mark|center|img|abbr|ins|br|kbd|dl|caption"
_KNOWN_TAG = "|".join([_INLINE, "table|thead|tbody|tfoot|t[rdh]", *_BOLD, *_STRUCK, *_BLOCKS])
_ATTRIBUTE = r"""\s++(?:[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++)|hidden|open|reversed)"""
_NO_TAG = re.compile(rf"(?i)<(?!!--|/?(?:{_KNOWN_TAG})(?:{_ATTRIBUTE})*+\s*+/?>)")

_UNSEEN = "head, script, style, template, button, nav, select, svg, [hidden]"
_HIDING = r"(?i)display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)"
_RULE = re.compile(r"@[^{};]*+\{(?:[^{}]|\{[^{}]*+\})*+\}|([^{};]*+)\{([^{}]*+)\}|[^{};]++")
# The classes of empty elements that only lay a page out.
_LAYOUT_CLASS = re.compile(r"(?i)anchor|clear|spac|sort|headline|^mw-")
_WHITE_SPACE = re.compile(r"[ \t\n]+")
_BULLET = re.compile(r"[-*+•·–▪◦●]\s+")
_PLACE = re.compile(r"<!--line (\d{1,9}) (\d{1,9})-->")
_WIDEST_SPAN = 1000
_INDENT = 4


def place_mark(line: int, indent: int) -> str:
    """A comment by which Markdown tells the walk where a line of its source starts."""
    return f"<!--line {line} {indent}-->"


def known_tags_only(html: str) -> str:
    """Escape each `<` that starts no tag of HTML's, so that `Hit <ally>` keeps its ally."""
    return _NO_TAG.sub("&lt;", html)


def parts_of(html: str, tally: Tally) -> list[Part]:
    """The headings, lines and tables of a document."""
    tally.check_markup(html.count("<"), limits.TAGS)
    walk = _Walk(tally, LexborHTMLParser(html))
    walk.through(walk.body)
    return walk.parts


def cell_of(html: str, place: Cell, reword: Callable[[str], str] = str) -> Cell:
    """A piece of HTML as one cell at `place`. Each stretch of its text goes through `reword`."""
    walk = _Walk(Tally(""), LexborHTMLParser(html), reword)
    return walk.cell(walk.body).moved_to(place)


def _hidden_in(tree: LexborHTMLParser) -> set[int]:
    """The elements that a browser does not show, as far as the page itself says."""
    selectors = [_UNSEEN]
    for sheet in tree.css("style"):
        for names, rule in _RULE.findall(re.sub(r"(?s)/\*.*?(?:\*/|$)", "", sheet.text())):
            if re.search(_HIDING, rule):
                simple = (
                    re.fullmatch(r"\s*([a-z]*[.#][a-zA-Z][\w-]*)\s*", n) for n in names.split(",")
                )
                selectors += [name[1] for name in simple if name]
    styled = [node for node in tree.css("[style]") if re.search(_HIDING, node.attrs["style"] or "")]
    return {node.mem_id for node in [*tree.css(", ".join(selectors)), *styled]}


class _Walk:
    """Gathers the `parts` of a document. A cell is walked in the same way, and its lines joined."""

    def __init__(
        self, tally: Tally, tree: LexborHTMLParser, reword: Callable[[str], str] = str
    ) -> None:
        self.body = tree.body or tree.root
        self.parts: list[Part] = []
        self._tally = tally
        self._hidden = _hidden_in(tree)
        self._reword = reword
        self._inner_tables: list[Table] = []

        # What is open around the text that comes next.
        self._open: list[str] = []
        self._cells_open = 0
        self._lists_open = 0
        self._lone_items = 0

        # The line that is being gathered: each piece of its text, and whether that is bold.
        self._pieces: list[tuple[str, bool]] = []
        self._links: list[Link] = []
        self._is_literal = False
        self._is_apart = True
        self._item: str | None = None
        self._line = 0
        self._indent: int | None = None

    def through(self, parent: LexborNode | None) -> None:
        """Walk all that is in `parent`, and end its last line."""
        try:
            self._children(parent)
        except RecursionError:
            message = "its tags are nested too deeply; close them, or save just the table"
            raise TableError.at(self._tally.file, message) from None
        self._end_line()

    def cell(self, node: LexborNode | None, column: int = 1) -> Cell:
        """All that is in `node` as one cell, with a line of text for each of its own."""
        around, self.parts = self.parts, []
        self._cells_open += 1
        self.through(node)
        self._cells_open -= 1
        lines = [part.whole for part in self.parts if isinstance(part, Line)]
        self.parts = around
        cell = Cell("\n".join(line.text for line in lines), self._line, column)
        for line in lines:
            cell.bold += line.bold
            cell.links += line.links
            cell.is_literal |= line.is_literal
        return cell

    def _shown(self, parent: LexborNode, *tags: str) -> Iterator[LexborNode]:
        return (n for n in parent.iter() if n.tag in tags and n.mem_id not in self._hidden)

    def _children(self, parent: LexborNode | None) -> None:
        node = parent and parent.first_child
        while node:
            if node.is_text_node:
                self._text(node.text_content or "")
            elif node.is_comment_node:
                self._comment(node.html or "")
            elif node.mem_id not in self._hidden:
                self._element(node, node.tag or "")
            node = node.next

    def _comment(self, html: str) -> None:
        if place := _PLACE.fullmatch(html):
            self._end_line()
            self._line, self._indent = int(place[1]), int(place[2])

    def _text(self, text: str) -> None:
        if "pre" in self._open:
            *whole_lines, text = text.expandtabs().split("\n")
            for line in whole_lines:
                self._add(line)
                self._end_line(even_if_blank=True)
                self._line += bool(self._line)
            self._add(text)
            return
        text = _WHITE_SPACE.sub(" ", text)
        if not self._pieces or self._pieces[-1][0].endswith(" "):
            text = text.lstrip(" ")
        self._add(self._reword(text))

    def _add(self, text: str) -> None:
        if text:
            self._pieces.append((text, not _BOLD.isdisjoint(self._open)))

    def _element(self, node: LexborNode, tag: str) -> None:
        if tag == "br":
            self._end_line(even_if_blank=True)
        elif tag in ("table", "dl"):
            self._table(node)
        elif tag in _HEADINGS and not (self._cells_open or self._lists_open):
            self._end_line()
            self.parts.append(Heading(_HEADINGS[tag], self.cell(node)))
            self._lone_items = 0
        elif tag in _BLOCKS:
            self._block(node, tag)
        else:
            self._inline(node, tag)

    def _block(self, node: LexborNode, tag: str) -> None:
        self._end_line()
        self._is_apart |= tag in _PARAGRAPHS and not self._lists_open
        self._open.append(tag)
        if tag in ("ol", "ul"):
            self._list(node)
        else:
            self._children(node)
        self._end_line()
        self._open.pop()
        self._is_apart |= tag in _PARAGRAPHS and not self._lists_open

    def _list(self, node: LexborNode) -> None:
        items = [each for each in node.iter() if each.mem_id not in self._hidden]
        count = sum(item.tag == "li" for item in items)
        step = -1 if "reversed" in node.attrs else 1
        # Where a paragraph follows each item, Word and Markdown start a new list for each.
        number = _number(node, "start", count if step < 0 else 1 + self._lone_items * (count == 1))
        if node.tag == "ol" and not self._lists_open:
            self._lone_items = number * (count == 1)
        self._lists_open += 1
        for item in items:
            if item.tag == "li":
                number = _number(item, "value", number)
                self._item = f"{number}. " if node.tag == "ol" else ""
                number += step
            self._element(item, item.tag or "")
            self._end_line(even_if_blank=bool(self._item))
        self._lists_open -= 1

    def _inline(self, node: LexborNode, tag: str) -> None:
        attributes = node.attributes
        start = len(self._pieces)
        if self._cells_open and tag in ("img", "span", "i") and not node.first_child:
            self._add(_icon(attributes))
        # What only its look sets off must not run on: `1d6<sup>2</sup>` is no 1d62.
        before = after = "~~" if tag in _STRUCK else ""
        if tag == "sup" and node.text().isdigit():
            before, after = "[]"
        if tag == "code":
            before = " " * bool(self._pieces and self._pieces[-1][0][-1].isalpha())
            after = " " * bool(node.next and (node.next.text_content or "")[:1].isalpha())
        self._add(before)
        self._open.append(tag)
        self._children(node)
        self._open.pop()
        self._add(after)
        self._is_literal |= our_pages.LITERAL in attributes
        if target := attributes.get(our_pages.ROLLS_ON):
            label = "".join(text for text, _ in self._pieces[start:])
            self._links.append(Link(target, " ".join(label.split())))

    def _end_line(self, even_if_blank: bool = False) -> None:
        text = "".join(text for text, _ in self._pieces)
        if text.strip() or even_if_blank:
            self._add_line(text)
        self._pieces, self._links, self._is_literal = [], [], False

    def _add_line(self, text: str) -> None:
        cell = Cell((self._item or "") + text, self._line)
        if not (cell.text or self._cells_open):
            self._is_apart = True
            return
        runs = groupby(self._pieces, key=lambda piece: piece[1])
        phrases = ("".join(text for text, _ in run) for is_bold, run in runs if is_bold)
        cell.bold = tuple(Cell(phrase).text for phrase in phrases)
        cell.links = tuple(self._links)
        cell.is_literal = self._is_literal

        indent = _INDENT * (self._lists_open - (self._item is not None))
        if self._indent is not None and "pre" not in self._open:
            indent = self._indent
        line = Line(cell, indent, self._item == "", self._is_apart)
        if not self._cells_open:
            self._tally.add(1)
            if bullet := _BULLET.match(cell.text):
                line = line._replace(cell=cell.after(bullet.end()), is_bullet=True)
        self.parts.append(line)
        self._item, self._is_apart = None, False

    def _table(self, node: LexborNode) -> None:
        self._end_line()
        rows, marked = self._definitions(node) if node.tag == "dl" else self._rows(node)
        grids = our_pages.grids_of(rows, marked, node.attributes, self._tally)
        self._inner_tables.append(Table(grids, rows))
        if self._cells_open:
            # A table inside a cell is also that cell's text.
            texts = (" ".join(cell.text for cell in dict.fromkeys(row)) for row in rows)
            self.parts += [Line(Cell(text)) for text in texts]
        else:
            self.parts += self._inner_tables
            self._inner_tables = []
        self._is_apart = True

    def _definitions(self, node: LexborNode) -> tuple[list[Row], int]:
        rows: list[Row] = []
        for group in [node, *self._shown(node, "div")]:
            for each in self._shown(group, "dt", "dd"):
                self._tally.add(1)
                if each.tag == "dt" or not rows:
                    rows.append([])
                rows[-1].append(self.cell(each))
        return rows, 0

    def _rows(self, table: LexborNode) -> tuple[list[Row], int]:
        """A table's rows under its caption, and how many of those are marked as its head."""
        rows = [[self.cell(caption)] for caption in self._shown(table, "caption")]
        are_heads = []
        for group in self._shown(table, "thead", "tbody", "tfoot"):
            lines = [list(self._shown(tr, "td", "th")) for tr in self._shown(group, "tr")]
            are_heads += [group.tag == "thead" or {c.tag for c in line} == {"th"} for line in lines]
            if group.tag == "tfoot":
                rows.append([])
            rows += self._spread(lines)
        heads = len(list(takewhile(bool, are_heads)))
        return rows, heads and heads + len(list(self._shown(table, "caption")))

    def _spread(self, lines: list[list[LexborNode]]) -> Iterator[Row]:
        """The rows of one group, with each cell in every place that it spans."""
        rows: list[dict[int, Cell]] = [{} for _ in lines]
        for top, (row, nodes) in enumerate(zip(rows, lines, strict=True)):
            left = 0
            for node in nodes:
                while left in row:
                    left += 1
                across = min(max(_number(node, "colspan", 1), 1), _WIDEST_SPAN)
                covered = rows[top : top + (_number(node, "rowspan", 1) or len(rows))]
                self._tally.add(across * len(covered))
                places = dict.fromkeys(range(left, left + across), self.cell(node, left + 1))
                for each in covered:
                    each.update(places)
            width = max(row, default=-1) + 1
            self._tally.add(max(width - len(row), not nodes))
            yield [row.get(index) or Cell("", self._line, index + 1) for index in range(width)]


def _number(node: LexborNode, attribute: str, default: int) -> int:
    digits = (node.attributes.get(attribute) or "").strip()[:9]
    return int(digits) if digits.isdecimal() else default


def _icon(attributes: dict[str, str | None]) -> str:
    """What stands for a picture, or for an empty element that a style sheet draws one in."""
    classes = "" if "src" in attributes else attributes.get("class") or ""
    words = attributes.get("alt") or attributes.get("aria-label") or attributes.get("title")
    name = "" if _LAYOUT_CLASS.search(classes) else words or "".join(classes.split()[-1:])
    return name if name.isdigit() or not name else f"[{name}]"
