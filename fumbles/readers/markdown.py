"""Turns Markdown and plain text into HTML with markdown-it, for the walk in `documents`.

The plug-ins here add Obsidian's signs, keep what a game master means as text, and mark each line
with its place. Plain text is read as Markdown with no escapes, code, links or italics.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from html import escape
from itertools import count

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from fumbles import limits
from fumbles.loader.prose import BRACKETED
from fumbles.readers import our_pages
from fumbles.readers.cells import Cell, Tally
from fumbles.readers.documents import blocks_of, html_cell, known_tags_only, place_mark
from fumbles.readers.headers import in_our_notation, stated_dice
from fumbles.readers.outline import Block, Heading

_FRONT_MATTER = re.compile(r"\s*---\s*\n(?=[A-Za-z_][\w -]*:)(?s:.*?)\n(?:---|\.\.\.)[ \t]*(?=\n)")
_TITLE_KEY = re.compile(r"""(?im)^title: *["']?(.+?)["']? *$""")
_OBSIDIAN_COMMENT = re.compile(r"(?<![\\%])%%(?:[^%]|%(?!%))*+%%")
_CALLOUT = re.compile(r"(?m)^([ >]*>) ?\[![\w-]+\][+-]? *(.*)")
_FORUM_CODE = re.compile(
    r"(?i)\[(/?(?:[biu]|table|t[rdh]|list(?:=1)?|\*))\]"
    r"|\[/?(?:color|size|font|center|url)(?:=[^\[\]]*)?\]"
)
_FORUM_LISTS = {"list": "<ul>", "list=1": "<ol>", "/list": "</ol></ul>", "*": "<li>", "": ""}
_BLOCK_ID = re.compile(r"([ >]*)\^[\w-]+")
_PIPE = re.compile(r"(?<!\\)\|")
# An embedded file, a footnote's mark, a block id at the end of a line, a highlight's signs, or
# Homebrewery's page break.
_UNSEEN = re.compile(
    r"!\[\[[^\[\]]+\]\]|\[\^\w+\]|(?<= )\^[\w-]+(?=\n|$)|(?<!\S)==(?=\w)|(?<=[\w.])==(?![\w=])"
    r"|(?<![^\n])\\(?:page|column)\w*"
)
_TIMES = re.compile(r"(?<=[^\W_]|\))\*(?=[^\W_]|\()")
# Dice Roller's `1d4[[note^id]]`, or `[](note.md#^id)`.
_DRAW = re.compile(r"(?P<times>[^\[]*)(?:\[\[(?P<wiki>[^\]]+)\]\]|\[[^\]]*\]\((?P<url>[^)]+)\))")
# HTML that is no mere wrapping for more Markdown, as `<details>` is.
_RAW_HTML = re.compile(r"(?i)\A\s*<(?:!--|script|style|pre)|</?(?:t[rdh]|table|li|d[td])\b")
_SIGN = re.compile(r"[\n\\`*_\[\]<>&|!#=~^:%+$@{},-]")


def blocks_in(text: str, tally: Tally, *, is_markdown: bool, with_fences: bool) -> list[Block]:
    """The headings, lines and tables of a note. What is in a code fence may be left out."""
    tally.check_markup(len(_SIGN.findall(text)), limits.MARKDOWN_SIGNS)
    tally.add(text.rstrip().count("\n"))
    title = None
    if front_matter := _FRONT_MATTER.match(text):
        title = _TITLE_KEY.search(front_matter.group())
        text = _line_ends(front_matter) + text[front_matter.end() :]
    if is_markdown:
        text = _OBSIDIAN_COMMENT.sub(_line_ends, text)
        text = _CALLOUT.sub(r"\1 <b>\2</b>", text)
    else:
        text = _FORUM_CODE.sub(_as_a_tag, text)
    numbers, lines = zip(*_mended(text), strict=True)
    source = {"numbers": numbers, "lines": lines, "with_fences": with_fences}
    html = _parser(is_markdown).render("\n".join(lines), source)
    return [Heading(0, Cell(title[1] if title else "")), *blocks_of(html, tally)]


def marked_up(cell: Cell) -> Cell:
    """A cell of a sheet or of plain data, without the markup that was pasted into it."""
    text = _FORUM_CODE.sub(_as_a_tag, cell.text).replace("\n", "<br>")
    return html_cell(_parser(is_markdown=False).renderInline(text), cell)


@cache
def _parser(is_markdown: bool) -> MarkdownIt:
    # Indented text is no code in anybody's notes, and `[1]: Slip` is a row and no link's address.
    parser = MarkdownIt("commonmark").enable("table").disable(["code", "reference", "text_join"])
    if is_markdown:
        parser.inline.ruler.before("escape", "obsidian", _obsidian)
    else:
        parser.disable(["blockquote", "escape", "backticks", "link", "image", "autolink"])
    parser.core.ruler.after("block", "blocks", _adjust_blocks)
    parser.core.ruler.after("block", "surplus", _keep_surplus_cells)
    parser.core.ruler.push("inlines", partial(_render_inlines, is_markdown=is_markdown))
    return parser


# Before the parser.


def _line_ends(found: re.Match[str]) -> str:
    """What is left of something that is cut out, so that later lines keep their numbers."""
    return "\n" * found.group().count("\n")


def _as_a_tag(code: re.Match[str]) -> str:
    name = (code[1] or "").lower()
    return _FORUM_LISTS.get(name, f"<{name}>")


def _mended(text: str) -> list[tuple[int, str]]:
    """Each line with its number, changed where markdown-it would misread a table."""
    lines: list[tuple[int, str]] = []
    for number, written in enumerate(text.split("\n"), 1):
        line = BRACKETED.sub(lambda link: _PIPE.sub(r"\\|", link.group()), written.rstrip())
        if block_id := _BLOCK_ID.fullmatch(line):
            # A blank line keeps it from being taken for a row.
            lines.append((number, block_id[1]))
        if len(lines) > 1 and _is_the_rest_of_a_row(lines[-2][1], lines[-1][1], line):
            number, start = lines.pop()
            line = f"{start} {line.lstrip()}"
        lines.append((number, line))
    return lines


def _is_the_rest_of_a_row(whole_row: str, start: str, line: str) -> bool:
    """Where rows end with a pipe, one without it goes on in the next line."""
    is_open = whole_row.endswith("|") and start.startswith("|") and not start.endswith("|")
    return is_open and line.endswith("|") and not line.lstrip().startswith("|")


# Blocks.


def _adjust_blocks(state: StateCore) -> None:
    for index, token in enumerate(state.tokens):
        if token.type == "heading_open" and token.markup in "-=":
            # A rule under rows does not make a heading of them.
            _, inline, close = state.tokens[index : index + 3]
            if re.search(r"^\d|[\n|]", inline.content):
                token.tag = close.tag = "p"
        elif token.type == "html_block" and _RAW_HTML.search(token.content):
            token.content = place_mark(line=0, indent=0) + token.content
        elif token.type == "html_block":
            token.type, token.children = "inline", []
        elif token.type == "fence":
            text = escape(token.content) if token.level or state.env["with_fences"] else ""
            _as_raw_html(token, f"<pre>{_place(state, _first_line(token) + 1)}{text}</pre>")
        elif token.type == "list_item_open" and token.info not in ("", "1"):
            # A list that is written `1. 1. 1.` counts on, and any other has the numbers it shows.
            token.attrSet("value", token.info)


def _keep_surplus_cells(state: StateCore) -> None:
    """markdown-it drops the cells past the header's last, but they have to be reported."""
    cells: list[str] = []
    width = 0
    for token in state.tokens:
        if token.type in ("thead_open", "tr_open"):
            line = state.env["lines"][_first_line(token)].lstrip("> \t")
            cells = _PIPE.split(line.removeprefix("|").removesuffix("|"))
            width = len(cells) if token.type == "thead_open" else width
        elif token.type == "tr_close":
            _as_raw_html(token, "".join(f"<td>{escape(cell)}" for cell in cells[width:]))


def _as_raw_html(token: Token, html: str) -> None:
    token.type, token.content = "html_block", html


def _first_line(token: Token) -> int:
    return token.map[0] if token.map else 0


def _place(state: StateCore, index: int) -> str:
    if index >= len(state.env.get("lines", ())):
        return ""
    margin = re.match(r"(?: *> ?)*(\s*)", state.env["lines"][index])
    return place_mark(state.env["numbers"][index], len(margin[1].expandtabs(4)) if margin else 0)


# Inline text.


def _render_inlines(state: StateCore, is_markdown: bool) -> None:
    for token in state.tokens:
        if token.type == "inline":
            places = (_place(state, index) for index in count(_first_line(token)))
            _as_raw_html(token, "".join(_as_html(token.children or [], places, is_markdown)))


def _as_html(tokens: Sequence[Token], places: Iterator[str], is_markdown: bool) -> Iterator[str]:
    yield next(places)
    for token in tokens:
        match token.type:
            case "softbreak" | "hardbreak":
                yield next(places)
            case "html_inline":
                yield known_tags_only(token.content)
            case "code_inline":
                yield f"<code>{_dice_roller(token.content) or _text(token.content)}</code>"
            case "text_special":
                yield f"<span {our_pages.LITERAL}>{_text(token.content)}</span>"
            case "link_open":
                # Only a link to a place in the same file can lead to a subtable.
                address = str(token.attrs["href"])
                yield _link_start(address if address.startswith("#") else "")
            case "link_close":
                yield "</span>"
            case "image":
                yield f'<img alt="{escape(token.content)}">'
            case _ if token.nesting and (is_markdown or token.markup == "**"):
                yield f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"
            case _:
                yield _text(token.content.replace("\\|", "|") or token.markup)


def _text(text: str) -> str:
    """Text as HTML that keeps its gaps, which may part columns."""
    return escape(text).replace("\t", "  ").replace("  ", " &nbsp;")


def _link_start(target: str) -> str:
    return f'<span {our_pages.ROLLS_ON}="{escape(target)}">'


def _obsidian(state: StateInline, silent: bool) -> bool:
    """Read `[[page|label]]`, `[[1d4]]`, the times sign of `2*1d4*3`, and marks that do not show."""
    if found := BRACKETED.match(state.src, state.pos, state.posMax):
        html = _dice_or_link(found[1])
    elif found := _TIMES.match(state.src, state.pos):
        html = "*"
    elif found := _UNSEEN.match(state.src, state.pos, state.posMax):
        html = ""
    else:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = html
    state.pos = found.end()
    return True


def _dice_or_link(inside: str) -> str:
    """Dice keep their brackets. A link such as `[[page#heading|label]]` shows its last part."""
    page, _, label = inside.replace("\\|", "|").partition("|")
    may_be_dice = stated_dice(page) or re.search(r"(?i)d[\d%]", page)
    if may_be_dice and not label and "#" not in page:
        return _text(f"[[{inside}]]")
    return f"{_link_start(page)}{_text(label or page.rpartition('#')[2])}</span>"


def _dice_roller(code: str) -> str:
    """The HTML for Dice Roller's `dice: …`, which rolls dice or draws on a table."""
    if not code.startswith("dice:"):
        return ""
    # What comes after a pipe only sets its look.
    formula = re.split(r"\\?\|", code.removeprefix("dice:"))[0].strip()
    draw = _DRAW.match(formula)
    if not draw:
        return _live_dice(formula) if stated_dice(code) else ""
    address = draw["wiki"] or draw["url"].replace(".md#", "#")
    link = f"{_link_start(address)}[[{_text(address)}]]</span>"
    times = draw["times"].strip()
    if times in ("", "1", "1d"):
        return link
    shown = _live_dice(times) if stated_dice(times) else _text(times)
    return f"{shown} items from {link} (the first is below)"


def _live_dice(formula: str) -> str:
    # Without the % after it, a d66 there has 66 sides.
    dice = in_our_notation(re.sub(r"d66\b(?!%)", "d066", formula))
    return _text(f"[[{dice}]]")
