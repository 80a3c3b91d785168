"""Cleaning, comparing and quoting what people type, and the small grammar of our messages."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

_DITTO_MARKS = ('"', "“", "”", "„", "〃", "″", "''", "’’", '-"-', "^")
_DITTO_WORDS = ("ditto", "idem", "as above", "same as above")

DITTOS = frozenset([*_DITTO_MARKS, *_DITTO_WORDS, *(f"{word}." for word in _DITTO_WORDS)])
"""What a cell says to mean the cell above it."""

_CONTROLS = [*range(0x09), *range(0x0C, 0x20), *range(0x7F, 0xA0)]
_DIRECTION_OVERRIDES = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_NOT_CHARACTERS = [*range(0xD800, 0xE000), 0xFEFF, 0xFFFE, 0xFFFF]
_ODD_SPACES = [0x0B, 0xA0, 0x2028, 0x2029]
_REMOVED = _CONTROLS + _DIRECTION_OVERRIDES + _NOT_CHARACTERS
_TO_PRINTABLE = dict.fromkeys(_REMOVED, None) | dict.fromkeys(_ODD_SPACES, " ")

# Unicode's categories for letters, for the marks that go on them, and for numbers.
_WORD_CATEGORIES = "LMN"

_SENTENCE_ENDINGS = (".", "!", "?", ":", ";", "…", "。")
_CLOSING_MARKS = "\"')”’"

# A unit in the plural, as it follows a number: " rounds", " more feet" or " hit points".
_PLURAL_UNIT = (
    r"(?i)(?P<lead>\s+(?:(?:more|extra|full|combat|melee|hit) )?)"
    r"(?:(?P<f_of_feet>f)eet|(?P<inch>inch)es"
    r"|(?P<regular>round|turn|segment|second|minute|hour|day|week|month|year|yard|metre|meter"
    r"|pace|step|square|point|wound|action|attack|time|arrow|item|level|slot)s)\b"
)

_STOP = r"[.,;:!?](?!\d)|[()—。、，！\n]| [-–] "
_MOST_FIRST_WORDS = 4
_LONGEST_TITLE = 40

_ELLIPSIS = "..."
_LONGEST_QUOTE = 60
_MOST_LISTED = 30
_SHORTEST_MISSPELLING = 3

# These keep a message quick to make, however large the file that it is about.
_LONGEST_READ_FOR_A_QUOTE = 200
_LONGEST_COMPARED = 100
_MOST_COMPARED = 1000


def printable(text: str) -> str:
    """Remove anything that could steer a terminal. Tabs and line ends stay."""
    if text.isprintable():
        return text
    return _recovered(text).translate(_TO_PRINTABLE)


def _recovered(text: str) -> str:
    """Decode what an ASCII locale could not: Python hands over the `ë` of `Zoë` as raw bytes."""
    try:
        data = text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def tidy(text: str) -> str:
    """Make `text` printable, with no tabs, and no spaces at either end of a line."""
    lines = printable(text).replace("\t", " ").split("\n")
    return "\n".join(line.strip() for line in lines).strip()


def one_line(text: str) -> str:
    """Make `text` one printable line, with single spaces between its words."""
    return " ".join(printable(text).split())


def fold(word: str) -> str:
    """Put a word or a name in the form for comparing: any case, however an accent was typed."""
    return unicodedata.normalize("NFC", word.casefold())


def starting(options: Iterable[str], partial: str) -> list[str]:
    """The `options` that `partial` is the start of, in any case."""
    return [option for option in options if fold(option).startswith(fold(partial))]


def slug(text: str) -> str:
    """Make one word of `text`: `Two-handed (heavy)` becomes `two-handed-heavy`."""
    chars = fold(text).replace("'", "").replace("’", "")
    spaced = (char if unicodedata.category(char)[0] in _WORD_CATEGORIES else " " for char in chars)
    return "-".join("".join(spaced).split())


def short_title(title: str | None, text: str) -> str:
    """What to call a row in a few words: its title, or its first words up to a stop."""
    if not (title and slug(title)):
        phrases = re.split(_STOP, re.sub(r'[\[\]"“”]', "", text[:_LONGEST_READ_FOR_A_QUOTE]))
        words = next(filter(slug, phrases), "Fumble").split()
        cut = _ELLIPSIS if len(words) > _MOST_FIRST_WORDS else ""
        title = " ".join(words[:_MOST_FIRST_WORDS]) + cut
    return shortened(title, _LONGEST_TITLE)


def sentence(text: str) -> str:
    """End `text` with a full stop, unless it has an ending already."""
    return text if text.rstrip(_CLOSING_MARKS).endswith(_SENTENCE_ENDINGS) else text + "."


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves all but the first letter as it is."""
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def as_typed(word: str) -> str:
    """A word or a name as it is typed in a command, which is in quotes if it has a space."""
    return f'"{word}"' if " " in word else word


def distinct(*texts: str | None) -> tuple[str, ...]:
    """The texts that are not empty, in order and each only once."""
    return tuple(dict.fromkeys(filter(None, texts)))


def entities(text: str) -> str:
    """Write `text` as HTML character references, which no markup takes for its own signs."""
    return "".join(f"&#{ord(char)};" for char in text)


def quoted(text: str) -> str:
    """Quote someone's words in a message, on one line, and cut short if they are long."""
    line = one_line(text[:_LONGEST_READ_FOR_A_QUOTE])
    if len(line) > _LONGEST_QUOTE:
        line = line[: _LONGEST_QUOTE - len(_ELLIPSIS)] + _ELLIPSIS
    return f"'{line}'"


def shortened(text: str, most: int) -> str:
    """Cut `text` down to `most` characters, after a word if there is one, and mark the cut."""
    if len(text) <= most:
        return text
    start = text[: max(0, most - len(_ELLIPSIS) + 1)]
    whole_words, _, _ = start.rpartition(" ")
    return (whole_words or start[:-1]).rstrip(",;:.") + _ELLIPSIS


def listed(words: Iterable[str], last: str = "or") -> str:
    """Join words as `a, b or c`, cut short where the list is too long to read."""
    shown = list(islice(words, _MOST_LISTED + 1))
    if len(shown) <= 1:
        return "".join(shown)
    *others, final = shown
    if len(shown) > _MOST_LISTED:
        return ", ".join([*others, _ELLIPSIS])
    return f"{', '.join(others)} {last} {final}"


def counted(number: int, noun: str) -> str:
    """Put a number before a noun that agrees with it: `1 row`, or `2,000 rows`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def after_one(text: str) -> str:
    """Reword `text` to follow the number 1: ` rounds.` becomes ` round.`"""
    plural = re.match(_PLURAL_UNIT, text)
    if not plural:
        return text
    singular = plural["inch"] or plural["regular"] or plural["f_of_feet"] + "oot"
    return plural["lead"] + singular + text[plural.end() :]


def suggestion(word: str, options: Iterable[str]) -> str:
    """Offer the option that is nearest to `word`, as ` (did you mean 'x'?)`, if any is near."""
    spellings = {fold(option): option for option in islice(options, _MOST_COMPARED)}
    typed = fold(word[:_LONGEST_COMPARED])
    misspelt = get_close_matches(typed, spellings, n=1)
    started = starting(spellings, typed) if typed else []
    near = started + misspelt if len(typed) < _SHORTEST_MISSPELLING else misspelt + started
    return f" (did you mean {quoted(spellings[near[0]])}?)" if near else ""
