"""Markdown and plain text, to headings, lines and tables.

markdown-it finds the headings, fences and quotes. Rows are read from the raw lines, since its
table rule drops surplus cells, takes Obsidian's `^block-id` for a row and cuts `[[a|b]]` in two.
"""

import html
import re
from collections.abc import Iterator
from itertools import islice

from markdown_it import MarkdownIt
from markdown_it.token import Token

from fumbles.loader.nodes import Text
from fumbles.readers.cells import Cell, Grid
from fumbles.readers.sources import document, html_page, list_lines, pipe_tables
from fumbles.readers.sources.document import Heading, Part, TableRows
from fumbles.readers.sources.markup import markdown_text, plain_text
from fumbles.readers.sources.tally import Tally, within_line_limit
from fumbles.text import one_line

_FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*\n(?=[A-Za-z_][\w -]*:)(?s:.*?)\n(?:---|\.\.\.)[ \t]*(?=\n)"
)
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)|(?<![\\%])%%(?:[^%]|%(?!%))*+%%")
_HTML_BLOCK = re.compile(r"(?is)<(table|ol(?=[ >\n]))\b.*?(?:</\1>|\Z)")
_QUOTE_MARKS = re.compile(r"^(?: *> ?)+")
_FOLD_TITLE = re.compile(r"\[![\w-]+\][+-]? *(.*)| *(?:<details[^>]*>)? *<summary>(.*)</summary> *")
_HEADING_IN_ITEM = re.compile(r"(?<= )#{1,6} +(.*?)[ #]*$")
_UNSEEN = re.compile(r"\s*(?:([-=*_~])(?:\s*\1){2,}|```.*|~~~.*|</?details[^>]*>)\s*")
_BLOCK_ID = re.compile(r"\^([\w-]+)\s*")


def grids(text: str, file: str, is_plain: bool) -> Iterator[Grid]:
    text = within_line_limit(text, file)
    front = _FRONT_MATTER.match(text)
    title = re.search(r"""(?im)^title: *["']?(.+?)["']? *$""", front[0]) if front else None
    text = _FRONT_MATTER.sub(_blanked, text)
    lines = (text if is_plain else _COMMENT.sub(_blanked, text)).split("\n")
    tally = Tally(file)
    parts = _parts(lines, is_plain, tally, file)
    return document.grids(parts, tally, one_line(title[1]) if title else "")


def _parts(lines: list[str], is_plain: bool, tally: Tally, file: str) -> Iterator[Part]:
    headings = _mark_structure(lines, is_plain)
    starts = sorted({0, *headings})
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        if start in headings:
            yield headings[start]
        source, line, done = "\n".join(lines[start:end]), start + 1, 0
        for block in _HTML_BLOCK.finditer(source):
            before = source[done : block.start()]
            if block[1].lower() == "table" or not before.rpartition("\n")[2].strip():
                yield from _text_parts(before, line, is_plain, tally)
                line += before.count("\n")
                yield from html_page.parts(block[0], file, tally, line)
                line, done = line + block[0].count("\n"), block.end()
        yield from _text_parts(source[done:], line, is_plain, tally)


def _text_parts(source: str, first_line: int, is_plain: bool, tally: Tally) -> Iterator[Part]:
    clean = plain_text if is_plain else markdown_text
    raw = source.split("\n")
    ids = {
        n: found[1]
        for n, line in enumerate(raw, first_line)
        if (found := _BLOCK_ID.fullmatch(line))
    }
    lines = [Text("" if n in ids else line.rstrip(), n) for n, line in enumerate(raw, first_line)]
    for is_table, run in pipe_tables.separate(lines):
        if is_table:
            anchor = next((ids[line.line] for line in run if line.line in ids), "")
            yield TableRows(pipe_tables.rows(run, clean, tally), anchor)
        else:
            yield from (list_lines.parse(line.text, line.line, clean) for line in run)


def _mark_structure(lines: list[str], is_plain: bool) -> dict[int, Heading]:
    """Blank out or simplify what holds no rows, and return each heading by its line."""
    parser = MarkdownIt("commonmark").disable(["inline", "text_join", "reference", "html_block"])
    tokens = parser.parse("\n".join(lines))
    headings, fences = {}, []
    for index, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        is_in_item = index and tokens[index - 1].type == "list_item_open"
        if token.type == "heading_open" and is_in_item:
            lines[start] = _HEADING_IN_ITEM.sub(r"**\1**", lines[start])
        elif token.type == "heading_open" and _is_heading(token, lines[start]):
            name = Cell(markdown_text(tokens[index + 1].content), start + 1)
            headings[start] = Heading(int(token.tag[1]), name)
            lines[start:end] = [""] * (end - start)
        elif token.type == "fence" and not token.level:
            fences.append((start, end))
        elif token.type == "blockquote_open" and not token.level and not is_plain:
            lines[start:end] = [_QUOTE_MARKS.sub("", line) for line in lines[start:end]]
    if not is_plain:
        _number_lazy_lists(tokens, lines)
        lines[:] = _without_examples([*map(_with_bold_title, lines)], fences)
    lines[:] = ["" if _UNSEEN.fullmatch(line) else line for line in lines]
    return headings


def _without_examples(lines: list[str], fences: list[tuple[int, int]]) -> list[str]:
    """A table in a code fence is an example, unless the file has no rows outside one."""
    outside = list(lines)
    for start, end in fences:
        outside[start:end] = [""] * (end - start)
    rows = (line for line in outside if re.match(r"[\s|*_-]*\d+(?:[-–]\d+)?[\s|.:)*]|<t[dh]", line))
    return outside if not fences or len(list(islice(rows, 2))) == 2 else lines


def _with_bold_title(line: str) -> str:
    """The title of a callout or a folded section counts as a bold line."""
    match = _FOLD_TITLE.fullmatch(line)
    title = Cell(markdown_text(match[1] or match[2] or "")).text if match else ""
    return line if not match else title and f"<b>{html.escape(title)}</b>"


def _is_heading(token: Token, first_line: str) -> bool:
    """A rule right under a row makes a heading of it, which its writer never meant."""
    if token.markup.startswith("#"):
        return "|" not in first_line[:4]
    start, end = token.map or (0, 0)
    return end - start == 2 and "|" not in first_line and not first_line.lstrip()[:1].isdigit()


def _number_lazy_lists(tokens: list[Token], lines: list[str]) -> None:
    """A list written `1. 1. 1.` is shown as 1, 2, 3."""
    open_lists: list[list[Token]] = []
    for token in tokens:
        if token.type.endswith("_list_open"):
            open_lists.append([])
        elif token.type == "list_item_open":
            open_lists[-1].append(token)
        elif token.type.endswith("_list_close"):
            items = open_lists.pop()
            is_lazy = not open_lists and all(item.info == "1" for item in items)
            for number, item in enumerate(items if is_lazy else [], 1):
                line = item.map[0] if item.map else 0
                lines[line] = lines[line].replace("1", str(number), 1)


def _blanked(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
