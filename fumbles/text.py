"""Cleaning, comparing and quoting what people type."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

DITTOS = frozenset(
    [*'"“”„〃″', "''", "’’", '-"-']
    + [word + stop for word in ("ditto", "idem", "as above", "same as above") for stop in ("", ".")]
)
"""What a cell says to mean the cell above it."""

_CONTROLS = [*range(0x09), *range(0x0C, 0x20), *range(0x7F, 0xA0)]
_DIRECTION_OVERRIDES = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_NOT_CHARACTERS = [*range(0xD800, 0xE000), 0xFEFF, 0xFFFE, 0xFFFF]
_HARMLESS = {
    **dict.fromkeys(_CONTROLS + _DIRECTION_OVERRIDES + _NOT_CHARACTERS),
    **dict.fromkeys([0x0B, 0xA0, 0x2028, 0x2029], " "),
}
_UNITS = (
    r"(?i)(\s+(?:(?:more|extra|full|combat|melee|hit) )?)(?:(f)eet|(inch)es|(round|turn|segment"
    r"|second|minute|hour|day|week|month|year|yard|metre|meter|pace|step|square|point|wound"
    r"|action|attack|time|arrow|item|level|slot)s)\b"
)
_MOST_COMPARED = 1000
_MOST_LISTED = 30


def printable(text: str) -> str:
    """`text` without anything that could steer a terminal. Tabs and line ends stay."""
    return text if text.isprintable() else _recovered(text).translate(_HARMLESS)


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
    """Printable text with no tabs, and no spaces at either end of a line."""
    if text.isprintable():
        return text.strip()
    lines = printable(text).replace("\t", " ").split("\n")
    return "\n".join(line.strip() for line in lines).strip()


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def fold(word: str) -> str:
    """The form in which words and names are compared: any case, however an accent was typed."""
    return unicodedata.normalize("NFC", word.casefold())


def slug(text: str) -> str:
    """`Two-handed (heavy)` as a word: `two-handed-heavy`."""
    unbroken = fold(text).replace("'", "").replace("’", "")
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in unbroken)
    return "-".join("".join(kept).split())


def sentence(text: str) -> str:
    """`text` with a full stop, unless it has an ending already."""
    return text if text.rstrip("\"')”’").endswith(tuple(".!?:;…。")) else text + "."


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def entities(text: str) -> str:
    """`text` as HTML character references, which no markup takes for its own signs."""
    return "".join(f"&#{ord(char)};" for char in text)


def quoted(text: str) -> str:
    short = one_line(text[:200])
    return f"'{short}'" if len(short) <= 60 else f"'{short[:57]}...'"


def listed(words: Iterable[str], last: str = "or") -> str:
    """`a, b or c`, cut short where the list is too long to read."""
    some = list(islice(words, _MOST_LISTED + 1))
    if len(some) > _MOST_LISTED:
        return ", ".join(some[:-1]) + ", ..."
    return f"{', '.join(some[:-1])} {last} {some[-1]}" if len(some) > 1 else "".join(some)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def after_one(text: str) -> str:
    """`text` as it reads after the number 1: ` rounds.` becomes ` round.`"""
    unit = re.match(_UNITS, text)
    if not unit:
        return text
    return unit[1] + (unit[3] or unit[4] or f"{unit[2]}oot") + text[unit.end() :]


def suggestion(word: str, options: Iterable[str]) -> str:
    """` (did you mean 'x'?)`, or nothing where no option is near."""
    from difflib import get_close_matches

    spellings = {fold(option): option for option in islice(options, _MOST_COMPARED)}
    typed = fold(word[:100])
    close = get_close_matches(typed, spellings, n=1)
    longer = [option for option in spellings if typed and option.startswith(typed)]
    near = longer + close if len(typed) < 3 else close + longer
    return f" (did you mean {quoted(spellings[near[0]])}?)" if near else ""
