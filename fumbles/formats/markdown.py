"""Markdown and plain text, to grids.

markdown-it finds the headings, fences and quotes. Rows are read from the raw lines, since its
table rule drops surplus cells, takes Obsidian's `^block-id` for a row and cuts `[[a|b]]` in two.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token

from fumbles.formats import html_tables, lists, pipe_tables
from fumbles.formats.grid.cells import Grid, Outline, Tally, within_line_limit
from fumbles.formats.markup import markdown_text
from fumbles.loader.nodes import Text
from fumbles.text import one_line, tidy

Headings = tuple[str, ...]

_FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*\n(?=[A-Za-z_][\w -]*:)(?s:.*?)\n(?:---|\.\.\.)[ \t]*(?=\n)"
)
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)|(?<![\\%])%%(?:[^%]|%(?!%))*+%%")
_HTML_TABLE = re.compile(r"(?is)<table\b.*?(?:</table>|\Z)")
_QUOTE_MARKS = re.compile(r"^(?: *> ?)+")
_FOLD_TITLE = re.compile(r"\[![\w-]+\][+-]? *(.*)|(?:<details[^>]*>)? *<summary>(.*)</summary> *")
_BOLD_LINE = re.compile(r"\s*(\*\*|__)[^*_|]+\1:?\s*(?:\([^()]*\):?\s*)?")
_RULE = re.compile(r"\s*([-=*_~])(?:\s*\1){2,}\s*|\^[\w-]+\s*")


def grids(text: str, file: str, is_plain: bool, read_fences: bool = False) -> Iterator[Grid]:
    text = within_line_limit(text, file)
    text = _FRONT_MATTER.sub(_blanked, text)
    lines = (text if is_plain else _COMMENT.sub(_blanked, text)).split("\n")
    headings = _mark_structure(lines, is_plain, read_fences)
    tally = Tally(file)
    outline = Outline()
    starts = sorted({0, *headings})
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        if start in headings:
            outline.enter(*headings[start])
        yield from _section(lines[start:end], start, outline.headings, is_plain, tally, file)


def _mark_structure(
    lines: list[str], is_plain: bool, read_fences: bool
) -> dict[int, tuple[int, str]]:
    """Blank out what holds no rows, and return each heading's level and name by its line."""
    parser = MarkdownIt("commonmark").disable(["inline", "text_join", "reference", "html_block"])
    tokens = parser.parse("\n".join(lines))
    headings = {}
    for index, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "heading_open" and _is_heading(token, lines[start]):
            headings[start] = int(token.tag[1]), one_line(markdown_text(tokens[index + 1].content))
            lines[start:end] = [""] * (end - start)
        elif token.type == "fence" and not (read_fences or is_plain):
            lines[start:end] = [""] * (end - start)
        elif token.type == "blockquote_open" and not token.level and not is_plain:
            lines[start:end] = [_QUOTE_MARKS.sub("", line) for line in lines[start:end]]
    if not is_plain:
        _number_lazy_lists(tokens, lines)
        lines[:] = map(_with_bold_title, lines)
    lines[:] = [
        "" if _RULE.fullmatch(line) or line[:3] in ("```", "~~~") else line for line in lines
    ]
    return headings


def _with_bold_title(line: str) -> str:
    """The title of a callout or a folded section names its table, as a bold line does."""
    match = _FOLD_TITLE.fullmatch(line)
    title = markdown_text(match[1] or match[2] or "") if match else ""
    return line if not match else title and f"**{title}**"


def _is_heading(token: Token, first_line: str) -> bool:
    """A rule right under a row makes a heading of it, which its writer never meant."""
    if token.markup.startswith("#"):
        return "|" not in first_line[:4]
    start, end = token.map or (0, 0)
    return end - start == 2 and "|" not in first_line and not first_line.lstrip()[:1].isdigit()


def _number_lazy_lists(tokens: list[Token], lines: list[str]) -> None:
    """A list written `1. 1. 1.` is shown as 1, 2, 3."""
    outer = (token for token in tokens if token.level < 2 and "list" in token.type)
    for is_item, group in groupby(outer, key=lambda token: token.level == 1):
        items = [token for token in group if token.type == "list_item_open"] if is_item else []
        if len(items) > 1 and all(item.info == "1" for item in items):
            for number, item in enumerate(items, 1):
                line = item.map[0] if item.map else 0
                lines[line] = lines[line].replace("1", str(number), 1)


def _section(
    lines: list[str], offset: int, headings: Headings, is_plain: bool, tally: Tally, file: str
) -> Iterator[Grid]:
    source = "\n".join(lines)
    line, counted_to = offset + 1, 0
    for match in _HTML_TABLE.finditer(source):
        line, counted_to = line + source.count("\n", counted_to, match.start()), match.start()
        yield from html_tables.grids(match[0], file, tally, headings, line)
    raw = _HTML_TABLE.sub(_blanked, source).split("\n")
    numbered = [Text(line.rstrip(), number) for number, line in enumerate(raw, offset + 1)]
    clean = tidy if is_plain else markdown_text

    def title(line: Text) -> bool:
        return len(line.text) <= 80 if is_plain else bool(_BOLD_LINE.fullmatch(line.text))

    above_table: list[list[Text]] = []
    for is_table, run in pipe_tables.separate(numbered):
        if is_table:
            yield Grid(headings, above_table + pipe_tables.rows(run, clean, tally))
            continue
        yield from lists.grids(run, headings, clean, title, tally)
        last = [line for line in run if line.text][-1:]
        above_table = [[line.reworded(clean(line.text))] for line in last if title(line)]


def _blanked(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
