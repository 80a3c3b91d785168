"""Markdown and HTML inside a cell, to plain text.

Only markup that we know is stripped. A full inline parser would lose the asterisks of `2*1d4*3`
and take `<ally>` for a tag.
"""

import html
import re

from fumbles.formats.grid.headers import stated_dice
from fumbles.loader.texts import BRACKETED
from fumbles.text import entities, tidy

BLOCK_TAGS = "p|div|li|ul|ol|h[1-6]|blockquote|section|details|summary|table|thead|tbody|tr|hr"
# Struck-out text keeps its tags, since without them it would read as if it applied.
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|small|big|sub|sup|code|mark|center|img|abbr|ins|t[dh]"

# No pattern here may rescan: each stops at the next sign of its own kind.
_ATTRIBUTES = r"""(?:\s++[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))*+\s*+/?>"""
_BLOCKS = re.compile(rf"(?i)(?: ?</?(?:{BLOCK_TAGS}){_ATTRIBUTES} ?)+")
_CELL_END = re.compile(r"(?i)</t[dh]>")
_BREAK = re.compile(rf"(?i)<br{_ATTRIBUTES}")
_INLINE_TAG = re.compile(rf"(?i)</?(?:{_INLINE_TAGS}){_ATTRIBUTES}|<!--[^<]*?-->")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,32});")

_MARKED_UP = re.compile(r"[\\`*_\[<&=^]")
_LITERAL = re.compile(r"\\([!-/:-@\[-`{-~])|(`{1,3})([^`]{1,1000})\2")
_UNSEEN = re.compile(r"\[\^\w{1,50}\]| \^[\w-]{1,50}$|!\[\[[^\[\]]{1,500}\]\]")
_LINK = re.compile(r"!?\[([^\[\]]{0,1000})\]\((?:[^\s()]|\([^\s()]*\)){0,2000}(?: \"[^\"]*\")?\)")
_STRONG = re.compile(r"(?<!\d)\*\*(?=\S)((?:[^*]|\*(?!\*))++)(?<=\S)\*\*")
_EMPHASIS = re.compile(r"(?<![\w*])(\*|_{1,3}|==)(?=\S)((?:(?!\1).)++)(?<=\S)\1(?![\w*])")


def html_text(fragment: str) -> str:
    return _without_tags(re.sub(r"[ \t\n]+", " ", fragment))


def markdown_text(cell: str) -> str:
    if not _MARKED_UP.search(cell):
        return tidy(cell)
    text = BRACKETED.sub(_double_brackets, _UNSEEN.sub("", _LITERAL.sub(_literal, cell)))
    text = _STRONG.sub(r"\1", _LINK.sub(r"\1", text))
    return _without_tags(_EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text)))


def _without_tags(text: str) -> str:
    if "<" in text:
        text = _BLOCKS.sub("\n", _CELL_END.sub(" ", text))
        text = _INLINE_TAG.sub("", _BREAK.sub("\n", text))
    return tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def _shielded(text: str) -> str:
    """`text` with its signs as entities, which no later pattern takes for markup."""
    return re.sub(r"[\\`*_\[\]<&=]", lambda sign: entities(sign[0]), text)


def _literal(match: re.Match[str]) -> str:
    code = match[3] or ""
    if code.startswith("dice:") and stated_dice(code):
        formula = re.split(r"\\?\|", code.removeprefix("dice:"))[0]
        return _shielded(f"[[{formula.strip()}]]")
    return _shielded(match[1] or code)


def _double_brackets(match: re.Match[str]) -> str:
    """Dice keep their brackets. A wiki link shows its label."""
    page, bar, label = match[1].rpartition("|")
    is_dice = not bar and re.search(r"(?i)d[\d%]", label)
    return _shielded(match[0]) if is_dice else (label if bar else label.rpartition("#")[2]) or page
