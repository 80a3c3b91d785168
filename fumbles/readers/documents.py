"""One walk over HTML, which finds the headings, lines and tables that a browser would show.

Markdown, Word files and Foundry's text all come this way, as HTML.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, groupby, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from fumbles import limits
from fumbles.errors import TableError
from fumbles.readers import our_pages
from fumbles.readers.cells import Cell, CellLink, Cells, Tally
from fumbles.readers.lines import TextLine
from fumbles.readers.outline import Block, Heading, TableBlock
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

_WIDEST_SPAN = 1000

CellReader = Callable[[LexborNode], Cell]

# What is never shown, Foundry's secrets, and a site's own menus and footnotes.
_UNSEEN = f"""
    script, style, template, select, svg, noscript, iframe, dialog:not([open]), [hidden],
    section.secret, nav, [role=navigation], #toc, .toc, .mw-editsection, ol.references, .footnotes,
    [{our_pages.APART}]
"""
_SHOWING = re.compile(r"(?i)(?<![\w-])(?:display|visibility)\s*:\s*(\w+)")
# A style sheet's rule, as its selectors and its body. The other branches pass over comments, the
# start of the rules for a screen, and the whole of those for anything else, such as print.
_RULE = re.compile(
    r"(?s)\s++|<!--|/\*.*?(?:\*/|$)|@media\s+(?:screen|all)\s*\{"
    r"|@[^{};]*+\{(?:[^{}]|\{[^{}]*+\})*+\}|([^{};]*+)\{([^{}]*+)\}|[^{};]++"
)
_RULES_THAT_COST_ONE_PARSE = 100


def place_mark(line: int, indent: int) -> str:
    """A comment by which Markdown tells the walk where a line of its source starts."""
    return f"<!--line {line} {indent}-->"


def known_tags_only(html: str) -> str:
    """Escape each `<` that starts no tag of HTML's, so that `Hit <ally>` keeps its ally."""
    return _NO_TAG.sub("&lt;", html)


def blocks_of(html: str, tally: Tally) -> list[Block]:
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
class _OpenLine:
    """The line that is being gathered: each piece of its text, and whether that is bold.

    `item` is what a list puts before it: `3. `, or nothing for a bullet.
    """

    pieces: list[tuple[str, bool]] = field(default_factory=list)
    links: list[CellLink] = field(default_factory=list)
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
        self._inner_tables: list[TableBlock] = []
        self._words = _OpenLine()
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
        lines = [block.whole for block in self.blocks_in(node) if isinstance(block, TextLine)]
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
            self._words.links.append(CellLink(target, one_line(self._words.text(start))))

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
            self._words = _OpenLine(item=words.item)
            return
        self._words = _OpenLine()
        indent = _INDENT * (self._lists_open - (words.item is not None))
        if self._indent is not None and "pre" not in self._open:
            indent = self._indent
        line = TextLine(words.as_cell(self._line), indent, words.item == "", self._is_apart)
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
        self._inner_tables.append(TableBlock(rows, grids, is_inner))
        if is_inner:
            # It is also the text of the cell or the item that it stands in.
            texts = (" ".join(cell.text for cell in dict.fromkeys(row)) for row in rows)
            indent = (self._indent or 0) + _INDENT * self._lists_open
            self._blocks += [TextLine(Cell(text), indent) for text in texts if text.strip()]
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


def rows_of(table: LexborNode, read: CellReader, tally: Tally) -> tuple[list[Cells], int]:
    """A table's rows under its caption, and how many at the top are marked as its head."""
    if table.tag == "dl":
        return _definitions(table, read, tally), 0
    rows = [[read(caption)] for caption in children(table, "caption")]
    captions = len(rows)
    are_heads = []
    for group in children(table, "thead", "tbody", "tfoot"):
        lines = [children(line, "td", "th") for line in children(group, "tr")]
        are_heads += [group.tag == "thead" or {n.tag for n in line} == {"th"} for line in lines]
        if group.tag == "tfoot":
            rows.append([])
        rows += _spread(lines, read, tally)
    heads = len(list(takewhile(bool, are_heads)))
    return rows, captions + heads if heads else 0


def _definitions(node: LexborNode, read: CellReader, tally: Tally) -> list[Cells]:
    rows: list[Cells] = []
    for group in [node, *children(node, "div")]:
        for each in children(group, "dt", "dd"):
            tally.add(1)
            if each.tag == "dt" or not rows:
                rows.append([])
            rows[-1].append(read(each))
    return rows


def _spread(lines: list[list[LexborNode]], read: CellReader, tally: Tally) -> Iterator[Cells]:
    """The rows of one group. A `rowspan` of 0 reaches to its end."""
    rows: list[dict[int, Cell]] = [{} for _ in lines]
    for top, nodes in enumerate(lines):
        row = rows[top]
        left = 0
        for node in nodes:
            while left in row:
                left += 1
            across = min(number_in(node, "colspan", 1) or 1, _WIDEST_SPAN)
            covered = rows[top : top + (number_in(node, "rowspan", 1) or len(rows))]
            tally.add(across * len(covered))
            cell = read(node)
            cell.column = left + 1
            for each in covered:
                each.update(dict.fromkeys(range(left, left + across), cell))
        width = max(row, default=0) + 1
        tally.add(width - len(row))
        yield [row.get(index) or Cell("", line=0) for index in range(width)]


def children(parent: LexborNode, *tags: str) -> list[LexborNode]:
    """The elements right inside `parent` that have one of those tags."""
    return [node for node in parent.iter() if node.tag in tags]


def number_in(node: LexborNode, attribute: str, default: int) -> int:
    """The number that an attribute holds, if it does."""
    digits = (node.attributes.get(attribute) or "").strip()[:9]
    return int(digits) if digits.isdecimal() else default


def what_shows(html: str, tally: Tally) -> LexborNode | None:
    """A page's body, without its hidden elements."""
    tags = html.count("<")
    tally.check_markup(tags, limits.TAGS)
    tree = LexborHTMLParser(html)
    sheets = (sheet.text() for sheet in tree.css("style:not([media=print])"))
    rules = [rule for sheet in sheets for rule in _RULE.findall(sheet) if _SHOWING.search(rule[1])]
    tally.check_markup(tags * (len(rules) // _RULES_THAT_COST_ONE_PARSE), limits.TAGS)

    # A later rule wins, and an element's own style over them all.
    ways: dict[LexborNode, str] = {}
    for selectors, body in rules:
        way = _SHOWING.findall(body)[-1].lower()
        # A rule for every `td` does not undo one for a class.
        if way in ("none", "hidden", "collapse") or re.search("[.#]", selectors):
            with suppress(SelectolaxError):
                ways |= dict.fromkeys(tree.css(selectors), way)
    for node in tree.css("[style]"):
        for way in _SHOWING.findall(node.attrs["style"] or ""):
            ways[node] = way.lower()

    for node, way in ways.items():
        # Our own pages hide the keys of a legend, which are needed to read it.
        if way == "none" and node.tag not in ("html", "body", "dt"):
            node.decompose()
        elif way in ("hidden", "collapse") and node.tag not in ("html", "body"):
            # This keeps its place, so that a cell does not shift those after it.
            node.inner_html = ""
    for node in tree.css(_UNSEEN):
        if node.tag not in ("html", "body"):
            node.decompose()
    return tree.body
