"""Marks inside a string that say which words are a name, a roll, a title and so on.

A mark is a control character. Those are stripped from all that people type or write, so no
table and no name can forge one, and `printable` is enough to remove them.
"""

import re
from collections.abc import Iterator

NAME = "\x01"
ROLLED = "\x02"
DICE = "\x03"
TITLE = "\x04"
CASE = "\x05"
RULING = "\x06"
ASIDE = "\x0e"
KEY = "\x0f"
END = "\x10"
SUBTABLE = "\x11"
BAR = "\x12"

_MARKS = NAME + ROLLED + DICE + TITLE + CASE + RULING + ASIDE + KEY + END + SUBTABLE + BAR
_WITHOUT_MARKS = dict.fromkeys(map(ord, _MARKS))


def mark(kind: str, text: object) -> str:
    return f"{kind}{text}{END}" if text != "" else ""


def unmarked(text: str) -> str:
    return text.translate(_WITHOUT_MARKS) if END in text else text


def stretches(text: str) -> Iterator[tuple[str, str]]:
    """Each stretch of `text`, with the marks that are open there, outermost first."""
    opened = ""
    for index, piece in enumerate(re.split(f"([{_MARKS}])", text)):
        if index % 2:
            opened = opened[:-1] if piece == END else opened + piece
        elif piece:
            yield piece, opened
