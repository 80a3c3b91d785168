"""Turns Markdown and plain text into HTML with markdown-it, for the walk in `documents`.

The plug-ins here add Obsidian's signs, keep what a game master means as text, and mark each line
with its place. Plain text is read as Markdown with no emphasis, code or links.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from itertools import count

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from fumbles import limits
from fumbles.readers import our_pages
from fumbles.readers.cells import Cell, Tally
from fumbles.readers.documents import cell_of, known_tags_only, parts_of, place_mark
from fumbles.readers.headers import in_our_notation, stated_dice
from fumbles.readers.outline import Heading, Part

_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(?=[A-Za-z_][\w -]*:)(?s:.*?)\n(?:---|\.\.\.)[ \t]*(?=\n)"
)
_TITLE_KEY = r"""(?im)^title: *["']?(.+?)["']? *$"""
_OBSIDIAN_COMMENT = re.compile(r"(?<![\\%])%%(?:[^%]|%(?!%))*+%%")
_CALLOUT = re.compile(r"(?m)^([ >]*>) ?\[![\w-]+\][+-]? *(.*)")
_FORUM_CODE = re.compile(r"(?i)\[(/?[biu])\]|\[/?(?:color|size|font|center|url)(?:=[^\[\]]*)?\]")
_BLOCK_ID = re.compile(r"[ >]*\^[\w-]+\s*")
_BRACKETED = re.compile(r"(!?)\[\[([^\[\]\n]{1,1000})\]\]")
# A footnote's mark, a block id at the end of a line, or the signs of a highlight.
_UNSEEN = re.compile(r"\[\^\w+\]|(?<= )\^[\w-]+(?=\n|$)|(?<!\S)==(?=\w)|(?<=[\w.])==(?![\w=])")
_TIMES = re.compile(r"(?<=[\d)])\*(?=[\d(]|d\d)")
# Dice Roller's `1d4[[note^id]]`, or `[](note.md#^id)`.
_DRAW = re.compile(r"(?P<count>[^\[]*)(?:\[\[(?P<wiki>[^\]]+)\]\]|\[[^\]]*\]\((?P<url>[^)]+)\))")
_RAW_HTML = re.compile(r"(?i)\A\s*<(?:!--|script|style|pre)|</?(?:t[rdh]|table|li|d[td])\b")
_SIGN = re.compile(r"[\n\\`*_\[\]<>&|!#=~^:%+$@{}-]")


def parts_in(text: str, tally: Tally, *, is_markdown: bool, with_fences: bool) -> list[Part]:
    """The headings, lines and tables of a note. What is in a code fence may be left out."""
    tally.check_markup(len(_SIGN.findall(text)), limits.MARKDOWN_SIGNS)
    title = ""
    if front_matter := _FRONT_MATTER.match(text):
        title = "".join(re.findall(_TITLE_KEY, front_matter.group())[:1])
        text = _line_ends(front_matter) + text[front_matter.end() :]
    if is_markdown:
        text = _OBSIDIAN_COMMENT.sub(_line_ends, text)
        text = _CALLOUT.sub(lambda found: f"{found[1]} <b>{found[2]}</b>", text)
    else:
        text = _FORUM_CODE.sub(_as_a_tag, text)
    numbers, lines = zip(*_mended(text), strict=True)
    source = {"numbers": numbers, "lines": lines, "with_fences": with_fences}
    html = _parser(is_markdown).render("\n".join(lines), source)
    return [Heading(0, Cell(title)), *parts_of(html, tally)]


def marked_up(cell: Cell) -> Cell:
    """A cell of a sheet or of plain data, without the markup that was pasted into it."""
    text = _FORUM_CODE.sub(_as_a_tag, cell.text).replace("\n", "<br>")
    return cell_of(_parser(False).renderInline(text), cell)


def _line_ends(found: re.Match[str]) -> str:
    """What is left of something that is cut out, so that later lines keep their numbers."""
    return "\n" * found.group().count("\n")


def _as_a_tag(code: re.Match[str]) -> str:
    return f"<{code[1]}>" if code[1] else ""


def _mended(text: str) -> list[tuple[int, str]]:
    """Each line with its number, changed where markdown-it would misread a table."""
    lines: list[tuple[int, str]] = []
    is_in_a_closed_table = False
    for number, line in enumerate(text.split("\n"), 1):
        line = _BRACKETED.sub(lambda link: re.sub(r"(?<!\\)\|", r"\\|", link[0]), line.rstrip())
        above = lines[-1][1].lstrip() if lines else ""
        if is_in_a_closed_table and line.endswith("|") and not line.lstrip().startswith("|"):
            if above.startswith("|") and not above.endswith("|"):
                lines[-1] = (lines[-1][0], f"{lines[-1][1]} {line.lstrip()}")
                continue
        is_in_a_closed_table = line.endswith("|") or (is_in_a_closed_table and bool(line))
        if _BLOCK_ID.fullmatch(line):
            lines.append((number, line.partition("^")[0]))
        lines.append((number, line))
    return lines


@cache
def _parser(is_markdown: bool) -> MarkdownIt:
    # Indented text is no code in anybody's notes, and `[1]: Slip` is a row and no link's address.
    parser = MarkdownIt("commonmark").enable("table").disable(["code", "reference", "text_join"])
    if is_markdown:
        parser.inline.ruler.before("escape", "obsidian", _obsidian)
    else:
        parser.disable(["blockquote", "escape", "backticks", "link", "image", "autolink"])
    parser.core.ruler.after("block", "blocks", _adjust_blocks)
    parser.core.ruler.push("inlines", lambda state: _adjust_inlines(state, is_markdown))
    return parser


def _adjust_blocks(state: StateCore) -> None:
    tokens = state.tokens
    width = 0
    for index, token in enumerate(tokens):
        if token.type == "heading_open" and token.markup in "-=":
            # A rule under rows does not make a heading of them.
            text = tokens[index + 1].content
            if "\n" in text or "|" in text or text[0].isdigit():
                token.tag = tokens[index + 2].tag = "p"
        elif token.type == "html_block" and not _RAW_HTML.search(token.content):
            token.type, token.children = "inline", []
        elif token.type == "html_block":
            token.content = place_mark(0, 0) + token.content
        elif token.type == "fence":
            is_shown = token.level > 0 or state.env["with_fences"]
            text = _place(state, _first_line(token) + 1) + escape(token.content) * is_shown
            token.type, token.content = "html_block", f"<pre>{text}</pre>"
        elif token.type == "list_item_open" and token.info not in ("", "1"):
            # A list that is written `1. 1. 1.` counts on, and any other has the numbers it shows.
            token.attrSet("value", token.info)
        elif token.type == "tr_open":
            line = state.env["lines"][_first_line(token)].lstrip("> \t").removeprefix("|")
            cells = re.split(r"(?<!\\)\|", line.removesuffix("|"))
            width = len(cells) if tokens[index - 1].type == "thead_open" else width
            # markdown-it drops the cells past the header's last, which must be reported.
            surplus = "".join(f"<td>{escape(cell)}" for cell in cells[width:])
        elif token.type == "tr_close":
            token.type, token.content = "html_block", surplus


def _first_line(token: Token) -> int:
    return token.map[0] if token.map else 0


def _place(state: StateCore, index: int) -> str:
    if index >= len(state.env.get("lines", ())):
        return ""
    line = re.sub(r"^(?: *> ?)+", "", state.env["lines"][index][:200]).expandtabs(4)
    return place_mark(state.env["numbers"][index], len(line) - len(line.lstrip()))


def _adjust_inlines(state: StateCore, is_markdown: bool) -> None:
    for token in state.tokens:
        if token.type == "inline":
            places = (_place(state, index) for index in count(_first_line(token)))
            pieces = _as_html(token.children or [], places, is_markdown)
            token.type, token.content = "html_block", "".join(pieces)


def _as_html(tokens: Sequence[Token], places: Iterator[str], is_markdown: bool) -> Iterator[str]:
    yield next(places)
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            yield next(places)
        elif token.type == "html_inline":
            yield known_tags_only(token.content)
        elif token.type == "code_inline":
            yield f"<code>{_dice_roller(token.content) or _text(token.content)}</code>"
        elif token.type == "text_special":
            yield f"<span {our_pages.LITERAL}>{_text(token.content)}</span>"
        elif token.type == "link_open":
            # Only a link to a place in the same file can lead to a subtable.
            address = str(token.attrs["href"])
            yield _link_start(address if address.startswith("#") else "")
        elif token.type == "link_close":
            yield "</span>"
        elif token.nesting and (is_markdown or token.markup == "**"):
            yield f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"
        elif token.type == "image":
            yield f'<img src alt="{escape(token.content)}">'
        else:
            yield _text(token.content or token.markup)


def _text(text: str) -> str:
    """Text as HTML that keeps its gaps, which may part columns."""
    return escape(text).replace("\t", "  ").replace("  ", " &nbsp;")


def _link_start(target: str) -> str:
    return f'<span {our_pages.ROLLS_ON}="{escape(target)}">'


def _obsidian(state: StateInline, silent: bool) -> bool:
    """Read `[[page|label]]`, `[[1d4]]`, the times sign of `2*1d4*3`, and marks that do not show."""
    html = ""
    if found := _BRACKETED.match(state.src, state.pos, state.posMax):
        page, _, label = found[2].replace("\\|", "|").rpartition("|")
        if (
            not page
            and "#" not in label
            and re.search(r"(?i)d[\d%]", label)
            or stated_dice(label)
            and not page
        ):
            html = _text(found[0])
        elif not found[1]:
            shown = label if page else label.rpartition("#")[2]
            html = f"{_link_start(page or label)}{_text(shown or page)}</span>"
    elif found := _TIMES.match(state.src, state.pos):
        html = "*"
    elif not (found := _UNSEEN.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = html
    state.pos = found.end()
    return True


def _dice_roller(code: str) -> str:
    """The HTML for Dice Roller's `dice: …`, which rolls dice or draws on a table."""
    if not code.startswith("dice:"):
        return ""
    # What comes after a pipe only sets its look.
    formula = re.split(r"\\?\|", code.removeprefix("dice:"))[0].strip()
    if draw := _DRAW.match(formula):
        address = draw["wiki"] or draw["url"].replace(".md#", "#")
        link = f"{_link_start(address)}[[{_text(address)}]]</span>"
        times = draw["count"].strip()
        if times in ("", "1", "1d"):
            return link
        return f"{_dice_roller(f'dice: {times}') or _text(times)} items from {link} (the first is below)"
    # Without the % after it, a d66 there has 66 sides.
    dice = in_our_notation(re.sub(r"d66\b(?!%)", "d066", formula))
    return _text(f"[[{dice}]]") if stated_dice(code) else ""
