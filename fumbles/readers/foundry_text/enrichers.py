"""Finds each link and command in a result's HTML, which Foundry calls its enrichers."""

import html
import re
from collections.abc import Mapping
from functools import partial

from fumbles.readers.decoding import without_escapes
from fumbles.readers.foundry_text import checks, rolls
from fumbles.readers.foundry_text.arguments import Arguments
from fumbles.readers.markup import from_html
from fumbles.readers.styled_text import Piece, StyledMatch, StyledText, link, styled

# Text that may hold square brackets, two deep.
_INSIDE = r"(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]{0,99}\]){0,200}+\]){1,500}"
_LABEL = r"(?:\{(?P<label>[^{}]*)\})?"
# `@Kind[target]{label}` or `&Kind[target]{label}`, where the label may be left out.
_LINK = rf"(?:@|&amp;|&)(?P<kind>\w{{1,30}})\[(?P<target>{_INSIDE})\]{_LABEL}"
# `[[command]]{label}`, where the label may be left out.
_INLINE_ROLL = rf"\[\[(?P<command>{_INSIDE})\]\]{_LABEL}"

_ROLL_COMMANDS = (
    *("r", "roll", "gmr", "gmroll", "br", "broll", "blindroll"),
    *("sr", "selfroll", "pr", "publicroll"),
)
_DAMAGE_COMMANDS = ("damage", "heal", "healing")
_CHECK_COMMANDS = ("save", "concentration", "check", "skill", "tool")
_DOCUMENT_KINDS = (
    *("UUID", "Compendium", "Embed", "RollTable"),
    *("Actor", "Item", "JournalEntry", "Macro", "Scene"),
)
# The random id of a document, as against a name such as `Prone`.
_ID = r"(?![A-Z]?[a-z]+$)[A-Za-z0-9]{16}"
_OUTSIDE = "a link to something outside this file"
# A word after which a save or a check needs its article.
_WANTS_AN_ARTICLE = r"(?i)\b(?:(?:make|pass|attempt|fail|roll)(?:e?s)?|succeeds? (?:on|at)) $"
# The noun that an author has written after a command, which then needs none of its own.
_HAS_ITS_NOUN = r"(?i)(?:\s|&nbsp;|</\w+>)*(?:sav(?:e|ing)|check|test|(?:points of )?damage)"
_CHARACTERS_AROUND = 40


def worded(fragment: str, tables: Mapping[str, str]) -> StyledText:
    """Read a result's HTML. `tables` are the names of those in the same file, by their ids."""
    text = StyledText(without_escapes(fragment))
    if "[" in text.text:
        text = text.sub(_INLINE_ROLL, _command_text)
        text = text.sub(_LINK, partial(_link_text, tables=tables))
    text = from_html(text)
    if _OUTSIDE in text.text and text.cell().text == f"({_OUTSIDE})":
        return StyledText(f"This row is {_OUTSIDE}.")
    return text


def link_to(address: str) -> str:
    """How a result's text would link to the document at `address`."""
    return f"@UUID[{address}]"


def _link_text(match: StyledMatch, tables: Mapping[str, str]) -> Piece:
    kind = match["kind"].text
    target = html.unescape(match["target"].plain)
    label = match["label"]
    if kind in _DOCUMENT_KINDS:
        return _document(target, label, tables)
    if kind == "Damage":
        return _labelled(rolls.pathfinder_damage(target), label)
    if label:
        return label
    if kind == "Check":
        return _in_its_sentence(*checks.pathfinder_check(Arguments.of_pathfinder(target)), match)
    if kind == "Template":
        return _escaped(_template(Arguments.of_pathfinder(target)))
    if kind == "Localize":
        return f"({_OUTSIDE})"
    if kind.lower() == "reference":
        return _escaped(_subject(Arguments.of_dnd5e(target)))
    return _escaped(f"{kind} ({target})")


def _document(address: str, label: StyledText, tables: Mapping[str, str]) -> Piece:
    """A link's label. With none, the name at the end of its address, or that of the table there."""
    *_, last_part = address.split(".")
    key, *_ = re.split(r"#| (?=inline|rollable|\w+=)", last_part)
    if key in tables:
        return link(key, label or _escaped(tables[key]))
    if re.fullmatch(_ID, key):
        return label or f"({_OUTSIDE})"
    return link(f"#{key}", label or _escaped(key))


def _template(arguments: Arguments) -> str:
    shape = " ".join(arguments.values("type"))
    if "distance" not in arguments.settings:
        return shape
    return f"{arguments.settings['distance']}-foot {shape}"


def _subject(arguments: Arguments) -> str:
    """What `&Reference[prone apply=false]` or `&Reference[condition=prone]` is about."""
    named = [value for name, value in arguments.settings.items() if name != "apply"]
    return " ".join(arguments.words or named)


def _command_text(match: StyledMatch) -> Piece:
    written = html.unescape(match["command"].plain).strip()
    label = match["label"]
    if not written.startswith("/"):
        return _bare_roll(written, match)
    name, _, rest = written.removeprefix("/").partition(" ")
    name = name.lower()
    if name in _ROLL_COMMANDS:
        formula, _, flavour = rest.partition("#")
        return _labelled(rolls.roll(formula), label or _flavour(flavour, match))
    if name in _DAMAGE_COMMANDS:
        return _labelled(_damage(name, rest, match), label)
    if label:
        return label
    arguments = Arguments.of_dnd5e(rest)
    if name in _CHECK_COMMANDS:
        return _in_its_sentence(*checks.dnd5e_check(name, arguments), match)
    return _escaped(_other_command(name, arguments))


def _bare_roll(written: str, match: StyledMatch) -> Piece:
    """Brackets that hold no dice may be the author's own, and stay as they are."""
    if written.startswith("lookup "):
        return match["label"] or _escaped(f"({rolls.in_words(written.split()[1])})")
    formula, _, flavour = written.partition("#")
    words = rolls.roll(formula)
    if not words.startswith("[["):
        return match["label"] or match.whole
    return _labelled(words, match["label"] or _flavour(flavour, match))


def _flavour(text: str, match: StyledMatch) -> StyledText:
    """What a roll is for, unless the sentence around it says so already."""
    flavour = text.strip()
    around = match.before(_CHARACTERS_AROUND) + match.after(_CHARACTERS_AROUND)
    if flavour.lower() in around.lower():
        return StyledText()
    return StyledText(_escaped(flavour))


def _damage(command: str, text: str, match: StyledMatch) -> str:
    words = rolls.dnd5e_damage(text)
    is_long = command == "damage" and re.search(r"\b(?:long|extended)\b", text)
    if is_long and not _has_its_noun(match):
        return f"{words} damage"
    return words


def _other_command(name: str, arguments: Arguments) -> str:
    """The bonus of `/attack +5`, the action of `/act trip`, or what `/item` and `/award` give."""
    words = " ".join(word for word in arguments.values("formula") if word != "extended")
    if name == "attack" and words.isdecimal():
        return f"+{words}"
    if name == "attack":
        return words or name
    if name == "act":
        return checks.action(words, arguments)
    if name in ("item", "award"):
        return words
    return f"{name} {words}".strip()


def _labelled(words: str, label: StyledText) -> Piece:
    """A label is what Foundry shows. The dice go in its own words, or else beside it."""
    live = re.search(r"\[\[([^\[\],]+)\]\]", words)
    if not label:
        return _escaped(words)
    if not live:
        return label
    in_the_label = re.search(rf"(?i)(?<![\w+-]){re.escape(live[1])}(?![\w+-])", label.text)
    if in_the_label:
        return styled(label[: in_the_label.start()], live.group(), label[in_the_label.end() :])
    return styled(label, " (", _escaped(words), ")")


def _in_its_sentence(tested: str, noun: str, match: StyledMatch) -> str:
    """A save or a check, with the article and the noun that the words around it lack."""
    words = [tested]
    if not _has_its_noun(match):
        words.append(noun)
    phrase = " ".join(filter(None, words))
    if re.search(_WANTS_AN_ARTICLE, match.before(_CHARACTERS_AROUND)):
        article = "an" if phrase.startswith(tuple("AEIOU")) else "a"
        phrase = f"{article} {phrase}"
    return _escaped(phrase)


def _has_its_noun(match: StyledMatch) -> bool:
    return re.match(_HAS_ITS_NOUN, match.after(_CHARACTERS_AROUND)) is not None


def _escaped(words: str) -> str:
    """The words as HTML, since the text that they go into is still to be read as that."""
    return html.escape(words, quote=False)
