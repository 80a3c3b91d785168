"""Cuts lines into numbered lists, and tells a list's rows from wrapped text that has a number.

One rule settles the second. A numbered line is a row unless something about it is odd; an odd
one is still a row if it has a number that the list would otherwise be missing.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import dropwhile
from typing import NamedTuple

from fumbles.readers.cells import NOTE, follows
from fumbles.readers.sources.list_lines import TextLine, numbered, with_any_roll, with_worded_roll

_LONGEST_ROW = 50


class _Doubt(IntEnum):
    NONE = 0
    SLIGHT = 1  # Another style, or under a line that was cut off.
    STRONG = 2  # It reads on from the line above, or has no text.
    NESTED = 3


class Run(NamedTuple):
    """The lines from a list's first row to the next list's. `rows` are places in `lines`."""

    lines: list[TextLine]
    rows: list[int]


def runs(lines: Sequence[TextLine]) -> Iterator[Run]:
    """First the lines above every list, with no rows, and then each list."""
    above: list[TextLine] = []
    current: _List | None = None
    for line in lines:
        line = current.restyled(line) if current else line
        if line.roll and (current is None or current.ends_before(line)):
            yield current.run() if current else Run(above, [])
            current = _List(line)
        elif current:
            current.add(line)
        else:
            above.append(line)
    yield current.run() if current else Run(above, [])


class _List:
    def __init__(self, first: TextLine) -> None:
        self._first = self._last = first
        self._lines = [first]
        self._doubts = {0: _Doubt.NONE}
        self._since_a_number: list[TextLine] = []

    def restyled(self, line: TextLine) -> TextLine:
        """`line` read in this list's style, or as a row whose roll is not a plain number."""
        style = self._first.style
        if line.roll:
            # Among rows like `1 - Slip`, the line `2 - 10 feet back` is row 2.
            return numbered(line, "-") if (style, line.style) == ("-", " ") else line
        if not line.whole or line.indent > self._last.indent or NOTE.match(line.text):
            return line
        is_apart, is_cut = self._is_apart(), self._lines[-1].is_cut_off
        worded = line if is_cut else with_worded_roll(line, style)
        if worded.roll and (worded.low is not None or not is_apart):
            return worded
        if line.is_bullet and self._first.is_bullet and not is_apart:
            return line._replace(roll=line.text.partition(":")[0])
        return line if is_apart or is_cut else with_any_roll(line, style)

    def ends_before(self, line: TextLine) -> bool:
        first, between = self._first, self._since_a_number
        is_textless = not line.text and bool(first.text)
        if line.low is None or is_textless or self._is_next(line) or self._is_nested(line):
            return False
        if len(self._doubts) == 1 and line.low == 1 != first.low:
            return self._differs(line) or bool(between)
        restarts = line.low == first.low
        if self._is_apart():
            has_prose = any(each.whole for each in dropwhile(lambda each: each.whole, between))
            goes_back = line.low <= (self._last.high or 0)
            return self._differs(line) or restarts or (goes_back and has_prose)
        return (
            bool(between)
            and restarts
            and self._doubt(line) < _Doubt.STRONG
            and not between[-1].is_cut_off
        )

    def add(self, line: TextLine) -> None:
        if line.roll:
            doubt = self._doubts[len(self._lines)] = self._doubt(line)
            self._since_a_number = []
            if line.low is not None and (
                not doubt or (doubt < _Doubt.NESTED and self._is_next(line))
            ):
                self._last = line
        elif len(self._since_a_number) < _LONGEST_ROW:
            self._since_a_number.append(line)
        self._lines.append(line)

    def run(self) -> Run:
        sure = [place for place, doubt in self._doubts.items() if not doubt]
        rows = sorted([*sure, *self._filling(sure)])
        # After the last row, a whole new sentence with a number is more likely a mistyped row.
        strays = [
            place
            for place, doubt in self._doubts.items()
            if place > rows[-1] and doubt == _Doubt.SLIGHT and self._lines[place - 1].ends_sentence
        ]
        return Run(self._lines, rows + strays)

    def _filling(self, sure: list[int]) -> Iterator[int]:
        """The odd lines whose numbers no other row has, and that belong among the rows."""
        taken = sorted(self._span(place) for place in sure if self._lines[place].low is not None)
        odd = [place for place, doubt in self._doubts.items() if 0 < doubt < _Doubt.NESTED]
        reach = taken[0][0] - 1 if taken else 0
        taken.reverse()
        for place in sorted(odd, key=lambda each: (self._span(each), self._doubts[each], -each)):
            low, high = self._span(place)
            while taken and taken[-1][0] <= high:
                reach = max(reach, taken.pop()[1])
            if taken:
                belongs = not follows(reach, taken[-1][0])
            elif self._doubts[place] == _Doubt.SLIGHT:
                belongs = follows(reach, low) or low == reach + 2
            else:
                line, above = self._lines[place], self._lines[place - 1]
                belongs = follows(reach, low) and bool(line.text) and above.ends_sentence
            if low > reach and belongs:
                reach = high
                yield place

    def _span(self, place: int) -> tuple[int, int]:
        line = self._lines[place]
        if place and line.roll.count("0") == len(line.roll):
            return 10 ** len(line.roll), 10 ** len(line.roll)
        return line.low or 0, line.high or 0

    def _doubt(self, line: TextLine) -> _Doubt:
        first, above = self._first, self._lines[-1]
        if line.low is not None and self._is_nested(line):
            return _Doubt.NESTED
        if line.low is None or (line.is_bullet and first.is_bullet):
            return _Doubt.NONE
        is_bare = line.style == " " and line.low == line.high
        reads_on = line.style == " " and line.text[:1].islower() and not first.text[:1].islower()
        is_penalty = is_bare and line.low < 0 < (self._last.high or 0)
        is_shouted = line.text.isupper() and len(line.text) > 5 and not first.text.isupper()
        is_footer = is_shouted and not self._is_next(line)
        if reads_on or is_penalty or (is_bare and is_footer) or (not line.text and first.text):
            return _Doubt.STRONG
        return (
            _Doubt.SLIGHT if self._differs(line) or (is_bare and above.is_cut_off) else _Doubt.NONE
        )

    def _is_apart(self) -> bool:
        return not all(line.whole for line in self._since_a_number)

    def _is_next(self, line: TextLine) -> bool:
        return follows(self._last.high, line.low)

    def _is_nested(self, line: TextLine) -> bool:
        deeper = line.indent - self._last.indent
        return deeper > 2 or (deeper == 2 and not self._is_next(line))

    def _differs(self, line: TextLine) -> bool:
        return (line.style, line.is_bullet) != (self._first.style, self._first.is_bullet)
