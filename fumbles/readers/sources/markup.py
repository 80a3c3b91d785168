"""Markdown and HTML inside a cell, to text with only bold and links marked.

Only markup that we know is stripped. A full inline parser would lose the asterisks of `2*1d4*3`
and take `<ally>` for a tag.
"""

import html
import re
from collections.abc import Mapping

from fumbles.loader.texts import BRACKETED
from fumbles.readers.cells import bold, link
from fumbles.readers.headers import stated_dice
from fumbles.text import entities, printable

BLOCK_TAGS = "p|div|li|ul|ol|h[1-6]|blockquote|section|details|summary|table|thead|tbody|tr|hr"
# Struck-out text keeps its tags, since without them it would read as if it applied.
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|small|big|sub|sup|code|mark|center|img|abbr|ins|t[dh]"

# No pattern here may rescan: each stops at the next sign of its own kind.
_ATTRIBUTES = r"""(?:\s++[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))*+\s*+/?>"""
_BLOCKS = re.compile(rf"(?i)(?: ?</?(?:{BLOCK_TAGS}){_ATTRIBUTES} ?)+")
_CELL_END = re.compile(r"(?i)</t[dh]>")
_BREAK = re.compile(rf"(?i)<br{_ATTRIBUTES}")
_INLINE_TAG = re.compile(rf"(?i)</?(?:{_INLINE_TAGS}){_ATTRIBUTES}|<!--[^<]*?-->")
_BOLD_TAG = re.compile(rf"(?i)<(b|strong|h[1-6]){_ATTRIBUTES}((?:[^<]|<(?!/?\1\b)){{0,500}}+)</\1>")
_ICON = re.compile(r"(?i)<(span|i)(\s[^<>]{1,500})></\1>|<img(\s[^<>]{1,2000})>")
_FORUM_CODE = re.compile(r"(?i)\[(/?)(b|i|u)\]|\[/?(?:color|size|font|center|url)(?:=[^\[\]]*)?\]")
_FOOTNOTE = re.compile(r"(?i)<sup[^<>]{0,200}>(?:<a[^<>]{0,500}>)?(\d{1,3})(?:</a>)?</sup>")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,32});")

_MARKED_UP = re.compile(r"[\\`*_\[<&=^]")
_LITERAL = re.compile(r"\\([!-/:-@\[-`{-~])|(`{1,3})([^`]{1,1000})\2")
_UNSEEN = re.compile(r"\[\^\w{1,50}\]| \^[\w-]{1,50}$|!\[\[[^\[\]]{1,500}\]\]")
_LINK = re.compile(r"!?\[([^\[\]]{0,1000})\]\(((?:[^\s()]|\([^\s()]*\)){0,2000})(?: \"[^\"]*\")?\)")
_STRONG = re.compile(
    r"(?<!\d)\*\*(?=\S)((?:[^*]|\*(?!\*))++)(?<=\S)\*\*|(?<!\w)__(?=\S)([^_]++)(?<=\S)__(?!\w)"
)
_EMPHASIS = re.compile(r"(?<![\w*])(\*|_{1,3}|==)(?=\S)((?:(?!\1).)++)(?<=\S)\1(?![\w*])")


def html_text(fragment: str) -> str:
    return _without_tags(re.sub(r"[ \t\n]+", " ", fragment))


def plain_text(cell: str) -> str:
    """A spreadsheet or a text file has no markup of its own, but much that was pasted in has."""
    if not _MARKED_UP.search(cell):
        return cell
    text = _FORUM_CODE.sub(lambda code: f"<{code[1]}{code[2]}>" if code[2] else "", cell)
    return _without_tags(_STRONG.sub(lambda m: bold(m[1]) if m[1] else m[0], text))


def markdown_text(cell: str) -> str:
    if not _MARKED_UP.search(cell):
        return cell
    text = BRACKETED.sub(_double_brackets, _UNSEEN.sub("", _LITERAL.sub(_literal, cell)))
    text = _LINK.sub(lambda m: link(m[2], m[1]) if m[2].startswith("#") else m[1], text)
    text = _STRONG.sub(lambda strong: bold(strong[1] or strong[2]), text.replace("***", "**"))
    return _without_tags(_EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text)))


def icon(attributes: Mapping[str, str | None]) -> str:
    """What stands for a picture, or for an empty element that a style sheet draws one in."""
    words = attributes.get("alt") or attributes.get("aria-label") or attributes.get("title")
    classes = "" if "src" in attributes else attributes.get("class") or ""
    name = printable(words or "".join(classes.split()[-1:])).strip()
    is_layout = re.search("(?i)anchor|clear|spac|sort|headline|^mw-", classes)
    return "" if is_layout or not name else name if name.isdigit() else f"[{name}]"


def with_footnotes_apart(text: str) -> str:
    """`1d6<sup>2</sup>` as `1d6[2]`, which cannot be taken for 1d62."""
    return _FOOTNOTE.sub(r"[\1]", text)


def _without_tags(text: str) -> str:
    if "<" in text:
        text = with_footnotes_apart(text)
        text = _BOLD_TAG.sub(lambda tag: bold(tag[2]) + ("\n" if tag[1][0] in "hH" else ""), text)
        text = _BLOCKS.sub("\n", _CELL_END.sub(" ", _ICON.sub(_icon, text)))
        text = _INLINE_TAG.sub("", _BREAK.sub("\n", text))
    return _ENTITY.sub(lambda entity: printable(html.unescape(entity[0])), text)


def _icon(tag: re.Match[str]) -> str:
    return icon(dict(re.findall(r"""([\w-]+)=["']([^"']*)""", tag[2] or tag[3])))


def _shielded(text: str) -> str:
    """`text` with its signs as entities, which no later pattern takes for markup."""
    return re.sub(r"[\\`*_\[\]<&=]", lambda sign: entities(sign[0]), text)


def _literal(match: re.Match[str]) -> str:
    """Escaped signs and code are taken as they are, but for Dice Roller's `dice: …`."""
    code = match[3] or ""
    formula = re.split(r"\\?\|", code.removeprefix("dice:"))[0].strip()
    if code.startswith("dice:") and (table := BRACKETED.search(formula)):
        return link(_shielded(table[1]), _shielded(table[0]))
    if code.startswith("dice:") and stated_dice(code):
        # Without the % after it, a d66 there has 66 sides.
        return _shielded("[[" + ours(re.sub(r"d66\b(?!%)", "d066", formula)) + "]]")
    return _shielded(match[1] or code)


def ours(formula: str) -> str:
    """Another tool's dice in our notation, where the two differ."""
    if re.sub(r"[ ()]|\b1(?=d)", "", formula.lower()) in ("d6*10+d6", "10*d6+d6", "d66%"):
        return "d66"
    return formula.replace("floor(", "(")


def _double_brackets(match: re.Match[str]) -> str:
    """Dice keep their brackets. A wiki link shows its label."""
    page, bar, label = match[1].rpartition("|")
    if not bar and (stated_dice(label) or re.search(r"(?i)d[\d%]", label)) and "#" not in label:
        return _shielded(match[0])
    shown = (label if bar else label.rpartition("#")[2]) or page
    return link(_shielded((page or label).rstrip("\\")), shown)
