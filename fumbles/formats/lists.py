"""Numbered lines to grids: `1. text`, `- 01-25: text` and `01 - 05  text`.

The hard part is a line that starts with a number but is only the wrapped end of the row above.
Where that is misjudged, the totals overlap or leave a gap, and so the loader names the line.
"""

import re
from collections.abc import Callable, Iterator
from itertools import dropwhile
from typing import NamedTuple

from fumbles.formats.grid.cells import NOTE, Grid, Row, Tally
from fumbles.formats.grid.headers import stated_dice
from fumbles.loader.nodes import Text
from fumbles.ranges import try_range

_DASH = "[-‐‑‒–—―−]"
_NUMBER = r"[-−]?\d{1,9}(?:,000|,\d{3}(?=[-–—]))?"
_TO = rf"(?:{_DASH}{{1,2}}|\s+{_DASH}\s+|\s+(?i:to)\s+|\.\.|\s?{_DASH}\s?(?=\d+[\s.:)]+[^\sa-z]))"
_OPEN_END = r"(?:\s?\+(?!\d)|\s(?i:(?:or|and)\s(?:more|less|higher|lower|above|below|up))\b)"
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
_BULLET = re.compile(r"(\s*)([-*+•·]\s+)?")
_GARBLED = re.compile(r"([\dOl][\dOl\W_]{0,12}?)[.:)]?\s+(?=[A-Z])")
_WORD_AS_ROLL = re.compile(r"([^\s.:)]{1,8})([.:)])\s+")
_TABLE_WORDS = re.compile(r"(?i)fumble|crit|mishap|misfire|botch|table|chart")
_COMMON_DICE = (6, 8, 10, 12, 20, 100)
_WRAP_WIDTH = 40
_LONGEST_ROW = 50


class _Line(NamedTuple):
    """A line without its markup. `roll` is empty unless it starts like a row."""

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


def grids(
    lines: list[Text],
    headings: tuple[str, ...],
    clean: Callable[[str], str],
    is_title: Callable[[Text], bool],
    tally: Tally,
) -> Iterator[Grid]:
    """Each list in `lines` as a grid of two columns, and the prose between as grids of one."""
    parsed = [_parse(line, clean) for line in lines]
    titles = {line.line for line in lines if line.text and is_title(line)}
    following = _next_numbers(parsed)
    current: _List | None = None
    pending: list[_Line] = []
    for line, next_low in zip(parsed, following, strict=True):
        line = current.restyled(line, pending) if current else line
        if line.roll and (current is None or current.ends_before(line, pending)):
            title = [each for each in pending if each.whole][-1:]
            title = [each for each in title if each.source.line in titles]
            if current and len(current.rows) == 1 and current.first.source.line in titles:
                title = title or [current.first]
            yield from _finished(current, [each for each in pending if each not in title], headings)
            current = _List(line, [[each.source] for each in title])
        elif current and line.roll and not current.is_wrapped(line, pending, next_low):
            current.add(line, pending)
            tally.add([line.roll, line.text], line.source.line)
        else:
            pending.append(line)
            continue
        pending = []
    yield from _finished(current, pending, headings)


class _List:
    def __init__(self, first: _Line, title: list[Row]) -> None:
        self.first = self.last = first
        self.title = title
        self.rows: list[tuple[_Line, list[str]]] = [(first, [first.text])]

    def restyled(self, line: _Line, pending: list[_Line]) -> _Line:
        """`line` read in this list's style, or as a row whose roll cannot be read."""
        if line.roll:
            # Among rows like `1 - Slip`, the line `2 - 10 feet back` is row 2.
            is_dashed = self.first.style == "-" and line.style == " "
            return _numbered(line, "-") if is_dashed else line
        if not line.whole or _has_blank(pending) or line.indent > self.last.indent:
            return line
        garbled, worded = _GARBLED.match(line.text), _WORD_AS_ROLL.match(line.text)
        if garbled and any(char.isdigit() for char in garbled[1]):
            return line._replace(roll=garbled[1])
        if line.is_bullet and self.first.is_bullet:
            return line._replace(roll=line.text.partition(":")[0])
        is_row = worded and worded[2] == self.first.style and not self._is_unfinished(pending)
        if worded and is_row and not NOTE.match(line.text):
            return line._replace(roll=worded[1])
        return line

    def ends_before(self, line: _Line, pending: list[_Line]) -> bool:
        if line.low is None or self._is_next(line) or self._is_nested(line):
            return False
        differs = self._differs(line)
        if len(self.rows) == 1 and line.low == 1 != self.first.low:
            return differs or bool(pending)
        if _has_blank(pending):
            goes_back = line.low <= (self.last.high or 0)
            return differs or line.low == self.first.low or (goes_back and _has_prose(pending))
        return bool(pending) and line.low == self.first.low and not self._reads_on(line)

    def is_wrapped(self, line: _Line, pending: list[_Line], next_low: int | None) -> bool:
        if line.low is None:
            return False
        if self._is_nested(line):
            return True
        if line.is_bullet and self.first.is_bullet:
            return False
        differs, reads_on = self._differs(line), self._reads_on(line)
        was_cut = line.style == " " and line.low == line.high and self._is_unfinished(pending)
        if self._is_next(line):
            is_repeated = next_low == line.low
            return (differs and reads_on) or (is_repeated and (differs or reads_on or was_cut))
        resumes = next_low is None or next_low == (self.last.high or 0) + 1
        return differs or reads_on or (resumes and (was_cut or not line.text))

    def add(self, line: _Line, pending: list[_Line]) -> None:
        self.rows[-1][1].extend(each.whole for each in pending)
        self.rows.append((line, [line.text]))
        self.last = line if line.low is not None else self.last

    def finish(self, pending: list[_Line]) -> list[_Line]:
        """Give the last row its wrapped lines, and return the prose that follows the list."""
        has_wraps = any(any(parts[1:]) for _, parts in self.rows)
        is_apart = False
        for index, line in enumerate(pending):
            is_apart = is_apart or not line.whole
            runs_on = (
                has_wraps
                or self._is_unfinished(pending[max(index - 1, 0) : index])
                or line.whole[:1].islower()
            )
            is_indented = line.indent > self.last.indent + 1
            if (
                line.whole
                and not is_indented
                and (is_apart or NOTE.match(line.whole) or not runs_on)
            ):
                return pending[index:]
            self.rows[-1][1].append(line.whole)
        return []

    def grid(self, headings: tuple[str, ...]) -> Grid:
        rows = [
            [line.source.reworded(line.roll), line.source.reworded(" ".join(filter(None, parts)))]
            for line, parts in self.rows
        ]
        return Grid(headings, self.title + rows, self._may_be_steps(headings))

    def _may_be_steps(self, headings: tuple[str, ...]) -> bool:
        """Whether this is a plain `1. 2. 3.` that nothing marks as a table to roll on."""
        names = " ".join([*headings[-1:], *(row[0].text for row in self.title)])
        is_plain = all(line.low == line.high for line, _ in self.rows) and self.first.style in ".)"
        is_named = stated_dice(names) or (_TABLE_WORDS.search(names) and len(self.rows) > 3)
        return is_plain and not is_named and len(self.rows) not in _COMMON_DICE

    def _is_next(self, line: _Line) -> bool:
        return self.last.high is not None and line.low in (
            self.last.high + 1,
            _after_d66(self.last),
        )

    def _is_nested(self, line: _Line) -> bool:
        deeper = line.indent - self.last.indent
        return deeper > 2 or (deeper == 2 and not self._is_next(line))

    def _differs(self, line: _Line) -> bool:
        return (line.style, line.is_bullet) != (self.first.style, self.first.is_bullet)

    def _reads_on(self, line: _Line) -> bool:
        """Whether `line` is like `10 feet away`, in a list whose rows start with a capital."""
        return line.style == " " and line.text[:1].islower() and not self.first.text[:1].islower()

    def _is_unfinished(self, pending: list[_Line]) -> bool:
        above = (pending[-1] if pending else self.rows[-1][0]).whole
        return len(above) >= _WRAP_WIDTH and above[-1] not in '.!?)"”'


def _finished(
    current: _List | None, pending: list[_Line], headings: tuple[str, ...]
) -> Iterator[Grid]:
    if current:
        pending = current.finish(pending)
        yield current.grid(headings)
    yield Grid(headings, [[line.source] for line in pending if line.whole])


def _parse(source: Text, clean: Callable[[str], str]) -> _Line:
    start = _BULLET.match(source.text.expandtabs(4))
    indent, bullet = (len(start[1]), start[2] or "") if start else (0, "")
    text = clean(source.text.strip()[len(bullet.strip()) :].strip())
    whole = source.reworded(f"- {text}" if bullet else text)
    line = _Line(whole, indent, bool(bullet), text)
    return _numbered(line, *_STYLES) if any(char.isdigit() for char in text[:5]) else line


def _numbered(line: _Line, *styles: str) -> _Line:
    """`line` with its roll split off, in whichever of `styles` reads the longest range."""
    text = line.whole.removeprefix("- ") if line.is_bullet else line.whole
    matches = [(match, style) for style in styles if (match := _STYLES[style].match(text))]
    if not matches:
        return line
    match, style = max(matches, key=lambda found: len(found[0][1]))
    spans = try_range(match[1])
    low, high = (spans[0].low, spans[-1].high) if spans else (None, None)
    return line._replace(text=text[match.end() :], roll=match[1], style=style, low=low, high=high)


def _next_numbers(lines: list[_Line]) -> list[int | None]:
    """For each line, where the next numbered line starts."""
    lows: list[int | None] = [None]
    for line in reversed(lines[1:]):
        lows.append(lows[-1] if line.low is None else line.low)
    return lows[: -len(lines) - 1 : -1]


def _after_d66(line: _Line) -> int | None:
    return line.high + 5 if line.high in (16, 26, 36, 46, 56) else None


def _has_blank(lines: list[_Line]) -> bool:
    return not all(line.whole for line in lines[:_LONGEST_ROW])


def _has_prose(lines: list[_Line]) -> bool:
    """Whether text follows a blank line."""
    return any(line.whole for line in dropwhile(lambda line: line.whole, lines[:_LONGEST_ROW]))
