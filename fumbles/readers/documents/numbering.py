"""Cuts lines into numbered lists, and tells a list's rows from wrapped text that has a number.

One rule settles the second. A numbered line is a row unless something about it is odd; an odd
one is still a row if it has a number that the list would otherwise be missing.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import dropwhile
from typing import NamedTuple

from fumbles.dice.ranges import Span
from fumbles.readers.cells import follows, is_note
from fumbles.readers.documents.lines import (
    Line,
    Style,
    with_roll_in,
    with_unreadable_roll,
    with_worded_roll,
)
from fumbles.readers.documents.neighbours import reconsidered
from fumbles.readers.documents.titles import is_header

_MOST_LINES_IN_A_ROW = 50
_LONGEST_ABBREVIATION = 5
_INDENT_OF_A_NESTED_LIST = 2


class _Oddness(IntEnum):
    """How much speaks against a numbered line being a row."""

    NONE = auto()
    SLIGHT = auto()  # It is in another style, or under a line that was cut off.
    STRONG = auto()  # It reads on from the line above, or has no text.
    NESTED = auto()  # It belongs to a list inside a row.


class Run(NamedTuple):
    """The lines from a list's first row to the next list's. `places` are those of its rows."""

    lines: list[Line]
    places: list[int]

    @property
    def rows(self) -> list[Line]:
        """The first line of each row."""
        return [self.lines[place] for place in self.places]

    @property
    def last_row(self) -> Line:
        """The first line of the last row."""
        return self.lines[self.places[-1]]

    @property
    def tail(self) -> list[Line]:
        """The lines after the `last_row`, or all of them if there are no rows."""
        if not self.places:
            return self.lines
        return self.lines[self.places[-1] + 1 :]


def find_runs(lines: Sequence[Line]) -> list[Run]:
    """Cut lines into runs: first those above every list, which have no rows, and then each list."""
    above: list[Line] = []
    lists: list[_List] = []
    for line in reconsidered(lines):
        if lists:
            line = lists[-1].restyled(line)
        if line.roll and (not lists or lists[-1].ends_before(line)):
            lists.append(_List(line))
        elif lists:
            lists[-1].add(line)
        else:
            above.append(line)
    return [Run(above, places=[]), *(each.run() for each in lists)]


class _List:
    """A numbered list while its lines come in."""

    def __init__(self, first: Line) -> None:
        self._first = first
        self._last_row = first
        self._lines = [first]
        self._oddness_at = {0: _Oddness.NONE}
        self._since_a_number: list[Line] = []

    def restyled(self, line: Line) -> Line:
        """`line` read in this list's style, or as a row whose roll is not a plain number."""
        style = self._first.style
        if line.style is Style.SPACE and style in (Style.DASH, Style.COMMA):
            # Among rows like `1 - Slip`, the line `2 - 10 feet back` is row 2.
            return with_roll_in(line, style)
        if line.roll or style is None or not self._could_be_a_row(line):
            return line
        is_apart = self._has_passed_a_blank()
        may_be_wrapped = self._lines[-1].is_cut_off
        if not may_be_wrapped:
            worded = with_worded_roll(line, style)
            if worded.low is not None or (worded.roll and not is_apart):
                return worded
        if is_apart:
            return line
        if line.is_bullet and self._first.is_bullet:
            label, _, _ = line.text.partition(":")
            return line._replace(roll=label)
        if may_be_wrapped:
            return line
        return with_unreadable_roll(line, style)

    def ends_before(self, line: Line) -> bool:
        """Whether the numbered `line` starts another list."""
        if line.low is None or self._is_next(line) or self._is_nested(line):
            return False
        between = self._since_a_number
        if self._starts_again_under_a_header(line):
            return True
        if self._lacks_text(line):
            return self._is_a_first_row_without_text(line)
        has_one_number = len(self._oddness_at) == 1
        if has_one_number and line.low == 1 and self._first.low != 1:
            return self._differs(line) or bool(between)
        restarts = line.low == self._first.low
        if self._has_passed_a_blank():
            is_after_prose = self._goes_back(line) and self._has_passed_prose()
            return self._differs(line) or restarts or is_after_prose
        if not restarts or not between or between[-1].is_cut_off:
            return False
        return self._oddness_of(line) < _Oddness.STRONG

    def add(self, line: Line) -> None:
        """Take in the next line."""
        if line.roll:
            oddness = self._oddness_of(line)
            self._oddness_at[len(self._lines)] = oddness
            self._since_a_number = []
            if line.low is not None and self._moves_the_count_on(line, oddness):
                self._last_row = line
        elif len(self._since_a_number) < _MOST_LINES_IN_A_ROW:
            self._since_a_number.append(line)
        self._lines.append(line)

    def run(self) -> Run:
        """Settle which of the lines are rows, now that all have come in."""
        sure = self._places_with(_Oddness.NONE)
        places = sorted([*sure, *self._odd_places_that_fill_gaps(sure)])
        # After the last row, a whole new sentence with a number is more likely a mistyped row.
        strays = [
            place
            for place in self._places_with(_Oddness.SLIGHT)
            if place > places[-1] and self._lines[place - 1].ends_sentence
        ]
        return Run(self._lines, places + strays)

    def _places_with(self, *wanted: _Oddness) -> list[int]:
        return [place for place, oddness in self._oddness_at.items() if oddness in wanted]

    def _odd_places_that_fill_gaps(self, sure: list[int]) -> Iterator[int]:
        """The odd lines whose numbers no other row has, and that belong among the rows."""
        odd = self._places_with(_Oddness.SLIGHT, _Oddness.STRONG)
        if not odd:
            return
        readable = [place for place in sure if self._lines[place].low is not None]
        ahead = deque(sorted(map(self._span_at, readable)))
        reached = ahead[0].low - 1 if ahead else 0
        for place in sorted(odd, key=self._claim_of):
            span = self._span_at(place)
            while ahead and ahead[0].low <= span.high:
                reached = max(reached, ahead.popleft().high)
            if ahead:
                belongs = not follows(reached, ahead[0].low)
            else:
                belongs = self._extends_the_list(place, reached)
            if belongs and span.low > reached:
                reached = span.high
                yield place

    def _claim_of(self, place: int) -> "_Claim":
        return _Claim(self._span_at(place), self._oddness_at[place], earliness=-place)

    def _extends_the_list(self, place: int, reached: int) -> bool:
        """Whether an odd line, with a higher number than any sure row, is one more row."""
        low = self._span_at(place).low
        if self._oddness_at[place] is _Oddness.SLIGHT:
            skips_one_number = low == reached + 2
            return follows(reached, low) or skips_one_number
        has_text = bool(self._lines[place].text)
        return follows(reached, low) and has_text and self._lines[place - 1].ends_sentence

    def _span_at(self, place: int) -> Span:
        line = self._lines[place]
        is_all_zeros = not line.roll.strip("0")
        if place > 0 and is_all_zeros:
            top = 10 ** len(line.roll)
            return Span(top, top)
        return Span(line.low or 0, line.high or 0)

    def _oddness_of(self, line: Line) -> _Oddness:
        if line.low is None:
            return _Oddness.NONE
        if self._is_nested(line):
            return _Oddness.NESTED
        if line.is_bullet and self._first.is_bullet:
            return _Oddness.NONE
        if self._reads_on(line) or self._lacks_text(line):
            return _Oddness.STRONG
        is_a_bare_number = line.style is Style.SPACE and line.low == line.high
        is_a_penalty = line.low < 0 < (self._last_row.high or 0)
        if is_a_bare_number and (is_a_penalty or self._is_a_footer(line)):
            return _Oddness.STRONG
        if self._differs(line) or (is_a_bare_number and self._lines[-1].is_cut_off):
            return _Oddness.SLIGHT
        return _Oddness.NONE

    def _moves_the_count_on(self, line: Line, oddness: _Oddness) -> bool:
        if oddness is _Oddness.NONE:
            return True
        return oddness is not _Oddness.NESTED and self._is_next(line)

    def _starts_again_under_a_header(self, line: Line) -> bool:
        """Whether the numbers go back right after a line such as `d100 Effect`."""
        written = (above for above in reversed(self._lines) if above.whole)
        return self._goes_back(line) and is_header(next(written))

    def _is_a_first_row_without_text(self, line: Line) -> bool:
        """A lone number may be a page's, so only a range or a 1 after a stray starts a list."""
        if not self._goes_back(line) or not self._has_passed_a_blank():
            return False
        is_after_a_stray = self._last_row is self._first and self._first.low != 1
        return line.low != line.high or (line.low == 1 and is_after_a_stray)

    def _goes_back(self, line: Line) -> bool:
        return (line.low or 0) <= (self._last_row.high or 0)

    def _could_be_a_row(self, line: Line) -> bool:
        return bool(line.whole) and line.indent <= self._last_row.indent and not is_note(line.text)

    def _reads_on(self, line: Line) -> bool:
        """Whether the line is like `10 feet away`, in a list whose texts start with a capital."""
        return line.reads_as_an_amount and not self._first.text[:1].islower()

    def _is_a_footer(self, line: Line) -> bool:
        """Whether the line is like `42 THE HANDBOOK`."""
        is_shouted = line.text.isupper() and len(line.text) > _LONGEST_ABBREVIATION
        return is_shouted and not self._first.text.isupper() and not self._is_next(line)

    def _lacks_text(self, line: Line) -> bool:
        return not line.text and bool(self._first.text)

    def _has_passed_a_blank(self) -> bool:
        return not all(line.whole for line in self._since_a_number)

    def _has_passed_prose(self) -> bool:
        """Whether text stands after a blank line, since the last number."""
        from_the_blank = dropwhile(lambda line: line.whole, self._since_a_number)
        return any(line.whole for line in from_the_blank)

    def _is_next(self, line: Line) -> bool:
        return follows(self._last_row.high, line.low)

    def _is_nested(self, line: Line) -> bool:
        deeper = line.indent - self._last_row.indent
        if deeper == _INDENT_OF_A_NESTED_LIST:
            return not self._is_next(line)
        return deeper > _INDENT_OF_A_NESTED_LIST

    def _differs(self, line: Line) -> bool:
        return line.style is not self._first.style or line.is_bullet != self._first.is_bullet


class _Claim(NamedTuple):
    """The order in which odd lines are tried: by number, then the least odd, then the latest."""

    span: Span
    oddness: _Oddness
    earliness: int
