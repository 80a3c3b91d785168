"""Takes the Markdown, HTML and forum code out of a cell, and keeps only what is bold or a link.

Only markup that we know is stripped. A full inline parser would lose the asterisks of `2*1d4*3`
and take `<ally>` for a tag.

Most files have no markup, so these patterns are compiled only on first use. None of them may
rescan: each stops at the next sign of its own kind.
"""

import html
import re
from collections.abc import Callable, Mapping

from fumbles.loader.prose import BRACKETED
from fumbles.readers.headers import stated_dice
from fumbles.readers.styled_text import Piece, StyledMatch, StyledText, bold, link, styled
from fumbles.text import entities, printable

Dialect = Callable[[str], StyledText]
"""One way to read the markup in a cell: `from_markdown` or `from_plain_text`."""

BLOCK_TAGS = "p|div|li|ul|ol|h[1-6]|blockquote|section|details|summary|table|thead|tbody|tr|hr"
# Struck-out text keeps its tags, since without them it would read as if it applied.
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|small|big|sub|sup|code|mark|center|img|abbr|ins|t[dh]"

_ANY_SIGN_OF_MARKUP = re.compile(r"[\\`*_\[<&=^]")
_ANY_SIGN_OF_EMPHASIS = re.compile(r"[*_=]")
_SIGN_TO_SHIELD = r"[\\`*_\[\]<&=]"

# The rest of a tag after its name: any attributes, and the closing bracket.
_TAG_END = r"""(?:\s++[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))*+\s*+/?>"""
_RUN_OF_BLOCK_TAGS = rf"(?i)(?: ?</?(?:{BLOCK_TAGS}){_TAG_END} ?)+"
_CELL_END_TAG = r"(?i)</t[dh]>"
_BREAK_TAG = rf"(?i)<br{_TAG_END}"
_INLINE_TAG_OR_COMMENT = rf"(?i)</?(?:{_INLINE_TAGS}){_TAG_END}|<!--[^<]*?-->"
# A `b`, a `strong` or a heading, with the words in it.
_BOLD_ELEMENT = (
    rf"(?i)<(?P<tag>b|strong|h[1-6]){_TAG_END}"
    r"(?P<words>(?:[^<]|<(?!/?(?P=tag)\b)){0,500}+)</(?P=tag)>"
)
# An empty `span` or `i`, or an image, with its attributes.
_ICON = (
    r"(?i)<(?P<tag>span|i)(?P<of_empty>\s[^<>]{1,500})></(?P=tag)>"
    r"|<img(?P<of_image>\s[^<>]{1,2000})>"
)
_ATTRIBUTE = r"""(?P<name>[\w-]+)=["'](?P<value>[^"']*)"""
# A raised number, which may be a link.
_FOOTNOTE = r"(?i)<sup[^<>]{0,200}>(?:<a[^<>]{0,500}>)?(?P<number>\d{1,3})(?:</a>)?</sup>"
_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,32});"
# White space that is anything but a single space.
_UNTIDY_SPACE = r"[ \t\n]{2,}|[\t\n]"
# A forum's `[b]`, `[i]` or `[u]`, which has an HTML twin, or a code that only sets a look.
_FORUM_CODE = r"(?i)\[(?P<tag>/?[biu])\]|\[/?(?:color|size|font|center|url)(?:=[^\[\]]*)?\]"

# A sign after a backslash, or code between backticks.
_LITERAL = r"\\(?P<sign>[!-/:-@\[-`{-~])|(?P<ticks>`{1,3})(?P<code>[^`]{1,1000})(?P=ticks)"
# The outer edge of a `code` element, where it touches a word.
_CODE_TAG_AT_A_WORD = r"(?i)(?<=[^\W\d])<code>|</code>(?=[^\W\d])"
# A footnote's mark, or Obsidian's block id or embedded file.
_UNSEEN = r"\[\^\w{1,50}\]| \^[\w-]{1,50}$|!\[\[[^\[\]]{1,500}\]\]"
# A link or an image: `[label](address "title")`.
_LINK = (
    r"!?\[(?P<label>[^\[\]]{0,1000})\]"
    r"\((?P<address>(?:[^\s()]|\([^\s()]*\)){0,2000})(?: \"[^\"]*\")?\)"
)
_THREE_STARS = r"\*\*\*"
# `**words**` or `__words__`.
_STRONG = (
    r"(?<!\d)\*\*(?=\S)(?P<starred>(?:[^*]|\*(?!\*))++)(?<=\S)\*\*"
    r"|(?<!\w)__(?=\S)(?P<underscored>[^_]++)(?<=\S)__(?!\w)"
)
# `*words*`, `_words_` or `==words==`.
_EMPHASIS = (
    r"(?<![\w*])(?P<sign>\*|_{1,3}|==)(?=\S)"
    r"(?P<words>(?:(?!(?P=sign)).)++)(?<=\S)(?P=sign)(?![\w*])"
)

# The classes of empty elements that only lay a page out.
_LAYOUT_CLASS = r"(?i)anchor|clear|spac|sort|headline|^mw-"
# Spaces, brackets, and the 1 of `1d6`.
_NEEDLESS_IN_A_FORMULA = r"[ ()]|\b1(?=d)"
_WAYS_TO_WRITE_D66 = ("d6*10+d6", "10*d6+d6", "d66%")


def from_plain_text(cell: str) -> StyledText:
    """Read text that has no markup of its own, as in a spreadsheet, but may have some pasted in."""
    text = StyledText(cell)
    if not _ANY_SIGN_OF_MARKUP.search(cell):
        return text
    text = text.sub(_FORUM_CODE, _html_twin)
    text = text.sub(_STRONG, _bold_if_starred)
    return _without_tags(text)


def from_markdown(cell: str) -> StyledText:
    """Read Markdown, with Obsidian's additions and any HTML in it."""
    text = StyledText(cell)
    if not _ANY_SIGN_OF_MARKUP.search(cell):
        return text
    text = text.sub(_LITERAL, _as_written)
    text = text.sub(_UNSEEN, "")
    text = text.sub(BRACKETED.pattern, _dice_or_wiki_link)
    text = text.sub(_LINK, _link_or_label)
    text = text.sub(_THREE_STARS, "**")
    text = text.sub(_STRONG, lambda strong: bold(strong["starred"] or strong["underscored"]))
    # Emphasis of one kind may stand inside emphasis of another.
    text = _without_emphasis(_without_emphasis(text))
    return _without_tags(text)


def from_html(fragment: StyledText) -> StyledText:
    """Read a fragment of HTML."""
    return _without_tags(fragment.sub(_UNTIDY_SPACE, " "))


def icon_text(attributes: Mapping[str, str | None]) -> str:
    """What stands for a picture, or for an empty element that a style sheet draws one in."""
    classes = ""
    if "src" not in attributes:
        classes = attributes.get("class") or ""
    if re.search(_LAYOUT_CLASS, classes):
        return ""
    words = attributes.get("alt") or attributes.get("aria-label") or attributes.get("title")
    last_class = "".join(classes.split()[-1:])
    name = printable(words or last_class).strip()
    if not name or name.isdigit():
        return name
    return f"[{name}]"


def with_neighbours_apart(text: StyledText) -> StyledText:
    """Keep what only its look sets off from running on: `1d6<sup>2</sup>` is no 1d62."""
    text = text.sub(_CODE_TAG_AT_A_WORD, " ")
    return text.sub(_FOOTNOTE, lambda footnote: styled("[", footnote["number"], "]"))


def in_our_notation(formula: str) -> str:
    """Write another tool's dice in our notation, where the two differ."""
    if re.sub(_NEEDLESS_IN_A_FORMULA, "", formula.lower()) in _WAYS_TO_WRITE_D66:
        return "d66"
    return formula.replace("floor(", "(")


def _without_emphasis(text: StyledText) -> StyledText:
    # The pattern is slow, since it is tried at every character.
    if not _ANY_SIGN_OF_EMPHASIS.search(text.text):
        return text
    return text.sub(_EMPHASIS, lambda emphasis: emphasis["words"])


def _without_tags(text: StyledText) -> StyledText:
    if "<" in text.text:
        text = with_neighbours_apart(text)
        text = text.sub(_BOLD_ELEMENT, _bold_element)
        text = text.sub(_ICON, _icon)
        text = text.sub(_CELL_END_TAG, " ")
        text = text.sub(_RUN_OF_BLOCK_TAGS, "\n")
        text = text.sub(_BREAK_TAG, "\n")
        text = text.sub(_INLINE_TAG_OR_COMMENT, "")
    return text.sub(_ENTITY, _character)


def _character(entity: StyledMatch) -> Piece:
    return printable(html.unescape(entity.whole.text))


def _bold_element(element: StyledMatch) -> Piece:
    words = bold(element["words"])
    is_heading = element["tag"].text.lower().startswith("h")
    if is_heading:
        return styled(words, "\n")
    return words


def _icon(element: StyledMatch) -> Piece:
    written = element["of_empty"] or element["of_image"]
    attributes = {each["name"].text: each["value"].plain for each in written.matches(_ATTRIBUTE)}
    return icon_text(attributes)


def _html_twin(code: StyledMatch) -> Piece:
    if not code["tag"]:
        return ""
    return styled("<", code["tag"], ">")


def _bold_if_starred(strong: StyledMatch) -> Piece:
    if not strong["starred"]:
        return strong.whole
    return bold(strong["starred"])


def _link_or_label(match: StyledMatch) -> Piece:
    """Only a link to a place in the same file can lead to a subtable."""
    if match["address"].text.startswith("#"):
        return link(match["address"], match["label"])
    return match["label"]


def _as_written(literal: StyledMatch) -> Piece:
    """Escaped signs and code are taken as they are, but for Dice Roller's `dice: …`."""
    code = literal["code"]
    if not code:
        return _shielded(literal["sign"])
    shown: Piece = _shielded(code)
    if code.text.startswith("dice:"):
        shown = _dice_roller(code.text)
    # Code is drawn in a box, which sets it off even from a word that touches it.
    return styled(
        _space_if_a_letter(literal.before(1)), shown, _space_if_a_letter(literal.after(1))
    )


def _space_if_a_letter(character: str) -> str:
    if character.isalpha():
        return " "
    return ""


def _dice_roller(code: str) -> Piece:
    """The code rolls on a table or rolls dice. What comes after a pipe only sets its look."""
    formula, *_flags = re.split(r"\\?\|", code.removeprefix("dice:"))
    formula = formula.strip()
    if table := BRACKETED.search(formula):
        label = styled(table.group())
        return link(_shielded(_inside_brackets(label)), _shielded(label))
    if not stated_dice(code):
        return _shielded(styled(code))
    # Without the % after it, a d66 there has 66 sides.
    formula = re.sub(r"d66\b(?!%)", "d066", formula)
    return _shielded(styled("[[", in_our_notation(formula), "]]"))


def _dice_or_wiki_link(bracketed: StyledMatch) -> Piece:
    """Dice keep their brackets. A link such as `[[page#heading|label]]` shows its last part."""
    inside = _inside_brackets(bracketed.whole)
    if "|" in inside.text:
        pipe = inside.text.rindex("|")
        page = inside[:pipe]
        label = inside[pipe + 1 :]
        return _wiki_link(page or label, label or page)
    if "#" not in inside.text and _may_be_dice(inside.text):
        return _shielded(bracketed.whole)
    return _wiki_link(inside, inside[inside.text.rfind("#") + 1 :])


def _wiki_link(page: StyledText, label: StyledText) -> Piece:
    # In a table, the pipe after the page is written with a backslash.
    end = len(page.text.rstrip("\\"))
    return link(_shielded(page[:end]), label)


def _inside_brackets(bracketed: StyledText) -> StyledText:
    return bracketed[len("[[") : -len("]]")]


def _may_be_dice(text: str) -> bool:
    return bool(stated_dice(text) or re.search(r"(?i)d[\d%]", text))


def _shielded(text: StyledText) -> StyledText:
    """`text` with its signs as entities, which no later pattern takes for markup."""
    return text.sub(_SIGN_TO_SHIELD, lambda sign: entities(sign.whole.text))
