"""One line of a list: its indent, its bullet, and the roll that it starts with."""

import re
from collections.abc import Callable
from typing import NamedTuple

from fumbles.dice.ranges import ABOVE, BELOW, try_range
from fumbles.loader.nodes import Text

_DASH = "[-‐‑‒–—―−]"
_NUMBER = r"[-−]?\d{1,9}(?:,000|,\d{3}(?=[-–—]))?"
# A dash with a space on one side only is a sign in `4 -2 to hit`, but not in `01 -05 Slip`.
_TO = rf"(?:{_DASH}{{1,2}}|\s+{_DASH}\s+|\s+(?i:to)\s+|\.\.|\s?{_DASH}\s?(?=\d+[\s.:)]+[^\sa-z]))"
_OPEN_END = rf"(?:\s?\+(?!\d)|\s(?i:(?:or|and)\s(?:{ABOVE}|{BELOW}))\b)"
_SPAN = rf"(?:[<>≤≥]=?\s?)?{_NUMBER}(?:{_TO}{_NUMBER})?{_OPEN_END}?%?"
_RANGE = rf"[(\[]?({_SPAN}(?:(?:,\s?|\sor\s){_SPAN}){{0,50}})"
_SEPARATORS = {
    ":": r"\s?:\s*",
    ".": r"\.(?!\d)\s*",
    ")": r"[)\]][.:]?\s*",
    "-": rf"\s*(?:{_DASH}+|=)(?:\s+|(?=[^\W\d]))",
    " ": r"(?:\s+|$)",
}
_STYLES = {name: re.compile(_RANGE + end) for name, end in _SEPARATORS.items()}
_BULLET = re.compile(r"[-*+•·]\s+")

_GARBLED = re.compile(r"((?=[Ol]?\d)[\dOl\W_]{1,12}?)[.:)]?\s+(?=[A-Z])")
_IN_WORDS = {
    name: re.compile(rf"((?:\w+ ){{0,3}}?\d{{1,9}}\+?(?: \w+){{0,3}}?)(?:{end})(?=\S)")
    for name, end in {**_SEPARATORS, " ": r"\s{2,}"}.items()
}
_LONE_WORD = re.compile(r"([^\s.:)]{1,8})([.:)])\s+")


class Line(NamedTuple):
    """A line without its markup. `style` is the sign that stands between `roll` and `text`."""

    source: Text
    indent: int
    is_bullet: bool
    text: str
    roll: str = ""
    style: str = ""
    low: int | None = None
    high: int | None = None

    @property
    def whole(self) -> str:
        return self.source.text

    @property
    def ends_sentence(self) -> bool:
        return self.whole.endswith(tuple('.!?)"”'))


def parse(source: Text, clean: Callable[[str], str]) -> Line:
    spaced = source.text.expandtabs(4)
    bare = source.text.lstrip()
    bullet = _BULLET.match(bare)
    text = clean(bare[bullet.end() :] if bullet else bare)
    whole = source.reworded(f"- {text}" if bullet else text)
    line = Line(whole, len(spaced) - len(spaced.lstrip()), bool(bullet), text)
    return numbered(line, *_STYLES) if any(char.isdigit() for char in text[:5]) else line


def numbered(line: Line, *styles: str) -> Line:
    """`line` with its roll split off, in whichever of `styles` reads the longest range."""
    text = line.whole.removeprefix("- ") if line.is_bullet else line.whole
    matches = [(match, style) for style in styles if (match := _STYLES[style].match(text))]
    if not matches:
        return line
    match, style = max(matches, key=lambda found: len(found[0][1]))
    return _with_roll(line, match[1], text[match.end() :], style)


def with_worded_roll(line: Line, style: str) -> Line:
    """`line` as a row, if it starts like `Nat 20: …` or like the typo `21_22 …`."""
    match = _GARBLED.match(line.text) or _IN_WORDS[style].match(line.text)
    return _with_roll(line, match[1], line.text[match.end() :], style) if match else line


def with_any_roll(line: Line, style: str) -> Line:
    """`line` as a row whose roll cannot be read, if it starts like `six: …`."""
    match = _LONE_WORD.match(line.text)
    return line._replace(roll=match[1]) if match and match[2] == style else line


def _with_roll(line: Line, roll: str, text: str, style: str) -> Line:
    spans = try_range(roll)
    low, high = (spans[0].low, spans[-1].high) if spans else (None, None)
    return line._replace(text=text, roll=roll, style=style, low=low, high=high)
