"""Reads Markdown and plain text, by way of their headings, lines and tables.

markdown-it finds the headings, fences and quotes. Rows are read from the raw lines, since its
table rule drops surplus cells, takes Obsidian's `^block-id` for a row and cuts `[[a|b]]` in two.
"""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from fumbles.readers.cells import Cell, Grid, Row
from fumbles.readers.decoding import File
from fumbles.readers.documents.lines import parse_line
from fumbles.readers.documents.outline import Heading, Part, document_grids
from fumbles.readers.found import Contents
from fumbles.readers.markup import Dialect, from_markdown, from_plain_text
from fumbles.readers.programs import looks_like_code
from fumbles.readers.tally import Tally, within_line_limit
from fumbles.text import one_line

if TYPE_CHECKING:
    from markdown_it.token import Token

# Keys and values between two rules, at the very top.
_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(?=[A-Za-z_][\w -]*:)(?s:.*?)\n(?:---|\.\.\.)[ \t]*(?=\n)"
)
_TITLE_KEY = r"""(?im)^title: *["']?(?P<title>.+?)["']? *$"""
# `<!-- HTML's comment -->`, or `%% Obsidian's %%`.
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)|(?<![\\%])%%(?:[^%]|%(?!%))*+%%")
_HTML_TABLE_OR_LIST = re.compile(r"(?is)<(?P<tag>table|ol(?=[ >\n]))\b.*?(?:</(?P=tag)>|\Z)")
# `[!tip] Title`, or `<summary>Title</summary>`.
_FOLD_TITLE = re.compile(
    r"\[![\w-]+\][+-]? *(?P<callout>.*)"
    r"| *(?:<details[^>]*>)? *<summary>(?P<summary>.*)</summary> *"
)
# A rule, the edge of a fence, or the edge of a folded section.
_LINE_TO_DROP = re.compile(
    r"\s*(?:(?P<sign>[-=*_~])(?:\s*(?P=sign)){2,}|```.*|~~~.*|</?details[^>]*>)\s*"
)
_QUOTE_MARKS = r"^(?: *> ?)+"
_HEADING_IN_AN_ITEM = r"(?<= )#{1,6} +(?P<name>.*?)[ #]*$"
# A number or a range at the start of a line or in its first cell, or a cell in HTML.
_START_OF_A_ROW = r"[\s|*_-]*\d+(?:[-–]\d+)?[\s|.:)*]|<t[dh]"
_BLOCK_ID = re.compile(r"\^(?P<id>[\w-]+)\s*")
# A pipe between cells, or what hides one: an escape, or the brackets of a wiki link.
_PIPE = re.compile(r"\\.|\[\[[^\[\]]*\]\]|(?P<edge>\|)")

# A heading at the margin, which can be nothing else in a file with no fences.
_SIMPLE_HEADING = re.compile(r"(?P<hashes>#{1,6}) (?P<name>[^#|]*)")
_INDENT_OR_MARKER = r"(?:[ \t]|[-*+][ \t]|\d{1,9}[.)][ \t])"
# A line that is deeply nested, that may open a heading, a quote or a fence, or that underlines.
_SIGN_OF_STRUCTURE = re.compile(
    rf"{_INDENT_OR_MARKER}{{5}}|{_INDENT_OR_MARKER}*(?:[#>]|```|~~~)|[ \t]*[-=]+[ \t]*$"
)
_ITEM_NUMBER_ONE = re.compile(r"[ \t]*1[.)]")


def read(file: File) -> Contents:
    """Make a grid of each table and list in a Markdown or plain text file."""
    text = within_line_limit(file.text, file.name)
    title = ""
    if front_matter := _FRONT_MATTER.match(text):
        title = _title_in(front_matter.group())
        text = _line_ends_of(front_matter) + text[front_matter.end() :]
    dialect = from_plain_text
    if file.is_markdown:
        dialect = from_markdown
        text = _COMMENT.sub(_line_ends_of, text)
    source = _Source(text, is_markdown=file.is_markdown)
    tally = Tally(file.name)
    return document_grids(_parts(source, dialect, tally), tally, title)


def _title_in(front_matter: str) -> str:
    match = re.search(_TITLE_KEY, front_matter)
    if not match:
        return ""
    return one_line(match["title"])


def _line_ends_of(match: re.Match[str]) -> str:
    """What is left of something that is cut out, so that later lines keep their numbers."""
    return "\n" * match.group().count("\n")


class _Source:
    """A file's `lines`, with all that holds no rows blanked out or simplified.

    Its `headings` are taken out, and kept by the index of their line.
    """

    def __init__(self, text: str, *, is_markdown: bool) -> None:
        self.lines = text.split("\n")
        self.headings: dict[int, Heading] = {}
        self._is_markdown = is_markdown
        self._fences: list[range] = []
        if _needs_the_parser(self.lines):
            self._parse(text)
        else:
            self._take_simple_headings()
        if is_markdown:
            self.lines = [_with_bold_title(line) for line in self.lines]
            self._drop_examples()
        for index, line in enumerate(self.lines):
            if _LINE_TO_DROP.fullmatch(line):
                self.lines[index] = ""

    def _take_simple_headings(self) -> None:
        for index, line in enumerate(self.lines):
            if heading := _SIMPLE_HEADING.fullmatch(line):
                level = len(heading["hashes"])
                self._take_heading(level, heading["name"].strip(), range(index, index + 1))

    def _take_heading(self, level: int, name: str, place: range) -> None:
        cell = from_markdown(name).cell(line=place.start + 1)
        self.headings[place.start] = Heading(level, cell)
        for index in place:
            self.lines[index] = ""

    def _parse(self, text: str) -> None:
        # markdown-it takes some 20 ms to import.
        from markdown_it import MarkdownIt

        parser = MarkdownIt("commonmark")
        parser.disable(["inline", "text_join", "reference", "html_block"])
        tokens = parser.parse(text)
        for index, token in enumerate(tokens):
            is_outermost = token.level == 0
            if token.type == "heading_open":
                self._read_heading(tokens, index)
            elif token.type == "fence" and is_outermost:
                self._read_fence(token)
            elif token.type == "blockquote_open" and is_outermost and self._is_markdown:
                self._unquote(_place_of(token))
        if self._is_markdown:
            self._number_lazy_lists(tokens)

    def _read_heading(self, tokens: Sequence["Token"], index: int) -> None:
        """A heading that opens a list's item is only that item's bold title."""
        token = tokens[index]
        place = _place_of(token)
        first_line = self.lines[place.start]
        if index > 0 and tokens[index - 1].type == "list_item_open":
            self.lines[place.start] = re.sub(_HEADING_IN_AN_ITEM, r"**\g<name>**", first_line)
        elif _is_meant_as_a_heading(token, first_line):
            level = int(token.tag.removeprefix("h"))
            self._take_heading(level, tokens[index + 1].content, place)

    def _read_fence(self, token: "Token") -> None:
        """Code holds no rows, whatever else the file has."""
        place = _place_of(token)
        if looks_like_code(token.content):
            self.lines[place.start : place.stop] = [""] * len(place)
        else:
            self._fences.append(place)

    def _unquote(self, place: range) -> None:
        for index in place:
            self.lines[index] = re.sub(_QUOTE_MARKS, "", self.lines[index])

    def _number_lazy_lists(self, tokens: Sequence["Token"]) -> None:
        """A list written `1. 1. 1.` is shown as 1, 2, 3."""
        for items in _outermost_lists(tokens):
            if any(item.info != "1" for item in items):
                continue
            for number, item in enumerate(items, 1):
                index = _place_of(item).start
                self.lines[index] = self.lines[index].replace("1", str(number), 1)

    def _drop_examples(self) -> None:
        """A table in a code fence is an example, unless the file has no rows outside one."""
        if not self._fences:
            return
        outside = list(self.lines)
        for fence in self._fences:
            for index in fence:
                outside[index] = ""
        rows = [line for line in outside if re.match(_START_OF_A_ROW, line)]
        if len(rows) > 1:
            self.lines = outside


def _needs_the_parser(lines: Sequence[str]) -> bool:
    """Whether markdown-it could find anything that matters here, other than simple headings."""
    for line in lines:
        if _SIGN_OF_STRUCTURE.match(line) and not _SIMPLE_HEADING.fullmatch(line):
            return True
    first_items = [line for line in lines if _ITEM_NUMBER_ONE.match(line)]
    return len(first_items) > 1


def _place_of(token: "Token") -> range:
    """The indexes of the lines that a token covers."""
    start, end = token.map or (0, 0)
    return range(start, end)


def _is_meant_as_a_heading(token: "Token", first_line: str) -> bool:
    """Neither `# | Effect` is, nor a row with a rule right under it."""
    if token.markup.startswith("#"):
        return "|" not in first_line[:4]
    is_a_row = "|" in first_line or first_line.lstrip()[:1].isdigit()
    return len(_place_of(token)) == 2 and not is_a_row


def _outermost_lists(tokens: Sequence["Token"]) -> Iterator[list["Token"]]:
    """The items of each list that stands in no other."""
    open_lists: list[list[Token]] = []
    for token in tokens:
        if token.type.endswith("_list_open"):
            open_lists.append([])
        elif token.type == "list_item_open":
            open_lists[-1].append(token)
        elif token.type.endswith("_list_close"):
            items = open_lists.pop()
            if not open_lists:
                yield items


def _with_bold_title(line: str) -> str:
    """The title of a callout or a folded section counts as a bold line."""
    match = _FOLD_TITLE.fullmatch(line)
    if not match:
        return line
    title = from_markdown(match["callout"] or match["summary"] or "").cell().text
    if not title:
        return ""
    return f"<b>{html.escape(title)}</b>"


def _parts(source: _Source, dialect: Dialect, tally: Tally) -> Iterator[Part]:
    starts = sorted({0, *source.headings})
    for start, end in pairwise([*starts, len(source.lines)]):
        if start in source.headings:
            yield source.headings[start]
        text = "\n".join(source.lines[start:end])
        yield from _section_parts(text, start + 1, dialect, tally)


def _section_parts(text: str, line: int, dialect: Dialect, tally: Tally) -> Iterator[Part]:
    """The parts under one heading. Tables and numbered lists in HTML go to that source."""
    done = 0
    for block in _HTML_TABLE_OR_LIST.finditer(text):
        before = text[done : block.start()]
        _, _, before_on_its_line = before.rpartition("\n")
        if block["tag"].lower() != "table" and before_on_its_line.strip():
            continue
        # The HTML parser takes some 2 ms to import.
        from fumbles.readers.sources.html_page import html_parts

        yield from _text_parts(before, line, dialect, tally)
        line += before.count("\n")
        yield from html_parts(block.group(), tally, first_line=line)
        line += block.group().count("\n")
        done = block.end()
    yield from _text_parts(text[done:], line, dialect, tally)


class _RawLine(NamedTuple):
    number: int
    text: str


class _Stretch(NamedTuple):
    """Lines that are all one pipe table, or that hold none."""

    lines: list[_RawLine]
    is_table: bool


def _text_parts(text: str, first_line: int, dialect: Dialect, tally: Tally) -> Iterator[Part]:
    lines = []
    block_ids = {}
    for number, line in enumerate(text.split("\n"), first_line):
        if block_id := _BLOCK_ID.fullmatch(line):
            block_ids[number] = block_id["id"]
            line = ""
        lines.append(_RawLine(number, line.rstrip()))

    for stretch in _stretches(lines):
        if stretch.is_table:
            ids = (block_ids[raw.number] for raw in stretch.lines if raw.number in block_ids)
            yield Grid(_table_rows(stretch.lines, dialect, tally), anchor=next(ids, ""))
        else:
            for raw in stretch.lines:
                yield parse_line(raw.text, raw.number, dialect)


def _stretches(lines: list[_RawLine]) -> list[_Stretch]:
    """Tell the pipe tables from the other lines. A blank line ends no table; a header does."""
    stretches = [_Stretch([], is_table=False)]
    for is_written, group in groupby(lines, key=lambda line: bool(line.text)):
        paragraph = list(group)
        start = _table_start(paragraph)
        goes_on = start == 0 and not _is_a_header(paragraph, 0)
        if stretches[-1].is_table and (goes_on or not is_written):
            stretches[-1].lines.extend(paragraph)
        elif start is None:
            stretches.append(_Stretch(paragraph, is_table=False))
        else:
            stretches.append(_Stretch(paragraph[:start], is_table=False))
            stretches.append(_Stretch(paragraph[start:], is_table=True))
    return stretches


def _table_start(paragraph: list[_RawLine]) -> int | None:
    for index, line in enumerate(paragraph):
        if "|" not in line.text:
            continue
        if line.text.lstrip().startswith("|") or _is_a_header(paragraph, index):
            return index
        this_and_next = paragraph[index : index + 2]
        if any(map(_has_a_roll_before_a_pipe, this_and_next)):
            return index
    return None


def _is_a_header(paragraph: list[_RawLine], index: int) -> bool:
    return index + 1 < len(paragraph) and _is_a_divider(paragraph[index + 1].text)


def _is_a_divider(text: str) -> bool:
    """Whether a line is like `|---|:-:|` or `+---+---+`."""
    has_columns = "|" in text or "+" in text
    return has_columns and "-" in text and not text.strip("-:|+= \t")


def _has_a_roll_before_a_pipe(line: _RawLine) -> bool:
    first_cell, pipe, _ = line.text.partition("|")
    return bool(pipe) and Cell(first_cell).is_roll


def _table_rows(lines: list[_RawLine], dialect: Dialect, tally: Tally) -> list[Row]:
    rows: list[Row] = []
    for number, text in _unwrapped(lines):
        tally.reserve(text.count("|"), number)
        if not text:
            rows.append([])
        if _is_a_divider(text):
            continue
        texts = _split_at_pipes(text)
        tally.add_row(texts, number)
        if texts:
            cells = enumerate(texts, 1)
            rows.append([_cell(raw, number, column, dialect) for column, raw in cells])
    return rows


def _unwrapped(lines: list[_RawLine]) -> list[_RawLine]:
    """Where rows end with a pipe, a line without one goes on in the next line."""
    first, *rest = lines
    if not first.text.endswith("|"):
        return lines
    whole = [first]
    for line in rest:
        above = whole[-1].text.lstrip()
        text = line.text.lstrip()
        is_open = above.startswith("|") and not above.endswith("|")
        if is_open and text and not text.startswith("|"):
            whole[-1] = whole[-1]._replace(text=f"{above} {text}")
        else:
            whole.append(line)
    return whole


def _split_at_pipes(line: str) -> list[str]:
    """The text of each cell in a row, whose outer pipes may be left out."""
    line = line.strip()
    pipes = [match.start() for match in _PIPE.finditer(line) if match["edge"]]
    texts = [line[start + 1 : end] for start, end in pairwise([-1, *pipes, len(line)])]
    if not texts[0]:
        del texts[0]
    if texts and not texts[-1]:
        del texts[-1]
    return [text.strip() for text in texts]


def _cell(raw: str, line: int, column: int, dialect: Dialect) -> Cell:
    cell = dialect(raw).cell(line, column)
    cell.is_literal = "\\" in raw or "&#" in raw
    return cell
