"""Numbered lines to grids: `1. text`, `- 01-25: text` and `01 - 05  text`.

The hard part is a line that starts with a number but is only the wrapped end of the row above.
In doubt it is taken for a row: then the totals overlap, and the loader names the line.
"""

import re
from collections.abc import Callable, Iterator
from itertools import dropwhile, pairwise

from fumbles.formats.grid.cells import NOTE, Grid, Row, Tally
from fumbles.formats.grid.headers import heads_rolls, stated_dice
from fumbles.formats.list_lines import Line, numbered, parse, with_any_roll, with_worded_roll
from fumbles.loader.nodes import Text

_TABLE_WORDS = re.compile(r"(?i)fumble|crit|mishap|misfire|botch|table|chart")
_SUBHEADING = re.compile(r"[A-Z][^\s\d:]*(?: [A-Z][^\s\d:]*){0,3}(?<=\w)")
_SECOND_ROLL = re.compile(r"\s(\d{1,9})(?:[-–]\d{1,9})?[.:)]?\s+(?=[A-Z])")
_COMMON_DICE = (6, 8, 10, 12, 20, 100)
_WRAP_WIDTH = 40
_LONGEST_ROW = 50


def grids(
    lines: list[Text],
    headings: tuple[str, ...],
    clean: Callable[[str], str],
    is_title: Callable[[Text], bool],
    tally: Tally,
) -> Iterator[Grid]:
    """Each list in `lines` as a grid of two columns, and the prose between as grids of one."""
    parsed = [parse(line, clean) for line in lines]
    titles = {line.line for line in lines if line.text and is_title(line)}
    current: _List | None = None
    pending: list[Line] = []
    for line, next_low in zip(parsed, _next_numbers(parsed), strict=True):
        line = current.restyled(line, pending) if current else line
        if line.roll and (current is None or current.ends_before(line, pending)):
            above = [current.first] if current and len(current.rows) == 1 else []
            above = [each for each in [*above, *pending] if each.whole][-1:]
            title = [each for each in above if each.source.line in titles]
            yield from _finished(current, [each for each in pending if each not in title], headings)
            current = _List(line, [[each.source] for each in title], tally)
        elif current and line.roll and not current.is_wrapped(line, pending, next_low):
            current.add(line, pending)
            tally.add([line.roll, line.text], line.source.line)
        else:
            pending.append(line)
            continue
        pending = []
    yield from _finished(current, pending, headings)


class _List:
    """A list being read. `pending` is always the lines since its last row."""

    def __init__(self, first: Line, title: list[Row], tally: Tally) -> None:
        self.first = self._last = first
        self.rows: list[tuple[Line, list[str]]] = [(first, [first.text])]
        self._title = title
        self._tally = tally
        self._subheadings: dict[int, list[Row]] = {}

    def restyled(self, line: Line, pending: list[Line]) -> Line:
        """`line` read in this list's style, or as a row whose roll is not a plain number."""
        style = self.first.style
        if line.roll:
            # Among rows like `1 - Slip`, the line `2 - 10 feet back` is row 2.
            return numbered(line, "-") if (style, line.style) == ("-", " ") else line
        if not line.whole or line.indent > self._last.indent or NOTE.match(line.text):
            return line
        is_apart = _has_blank(pending)
        worded = line if self._is_cut_off(pending) else with_worded_roll(line, style)
        if worded.roll and (worded.low is not None or not is_apart):
            return worded
        if line.is_bullet and self.first.is_bullet and not is_apart:
            return line._replace(roll=line.text.partition(":")[0])
        return line if is_apart or self._is_cut_off(pending) else with_any_roll(line, style)

    def ends_before(self, line: Line, pending: list[Line]) -> bool:
        if line.low is None or not line.text or self._is_next(line) or self._is_nested(line):
            return False
        if len(self.rows) == 1 and line.low == 1 != self.first.low:
            return self._differs(line) or bool(pending)
        restarts = line.low == self.first.low
        if _has_blank(pending):
            goes_back = line.low <= (self._last.high or 0)
            return self._differs(line) or restarts or (goes_back and _has_prose(pending))
        return bool(pending) and restarts and not self._reads_on(line)

    def is_wrapped(self, line: Line, pending: list[Line], next_low: int | None) -> bool:
        if line.low is None or self._is_nested(line):
            return line.low is not None
        if line.is_bullet and self.first.is_bullet:
            return False
        differs, reads_on = self._differs(line), self._reads_on(line)
        is_bare = line.style == " " and line.low == line.high
        was_cut = is_bare and self._is_cut_off(pending)
        above = self._above(pending)
        if self._is_next(line):
            is_repeated = next_low == line.low and (differs or reads_on or was_cut)
            return is_repeated or (differs and reads_on and not above.ends_sentence)
        resumes = next_low is None or next_low == (self._last.high or 0) + 1
        if above.ends_sentence:
            return (differs or reads_on or not line.text) and resumes and next_low is not None
        is_penalty = is_bare and line.low < 0 < (self._last.high or 0)
        return differs or reads_on or (resumes and (was_cut or is_penalty or not line.text))

    def add(self, line: Line, pending: list[Line]) -> None:
        for above, each in pairwise([self.rows[-1][0], *pending]):
            stands_apart = above.ends_sentence or not above.whole
            is_page_number = each.whole.isdigit() and not above.whole
            if stands_apart and each.indent <= line.indent and _SUBHEADING.fullmatch(each.whole):
                self._subheadings.setdefault(len(self.rows), []).append([each.source])
            elif not is_page_number:
                self.rows[-1][1].append(each.whole)
        self.rows.append((line, [line.text]))
        self._last = line if line.low is not None else self._last

    def finish(self, pending: list[Line]) -> list[Line]:
        """Give the last row its wrapped lines, and return the prose that follows the list."""
        is_apart = False
        for index, line in enumerate(pending):
            is_apart = is_apart or not line.whole
            is_indented = line.indent > self._last.indent + 1
            if line.whole and not is_indented and (is_apart or NOTE.match(line.whole)):
                return pending[index:]
            self.rows[-1][1].append(line.whole)
        return []

    def grid(self, headings: tuple[str, ...]) -> Grid:
        header, split = self._columns()
        rows = list(header)
        for index, (line, parts) in enumerate(self.rows):
            cells = [line.roll, *split(" ".join(filter(None, parts)))]
            self._tally.reserve(len(cells), line.source.line)
            rows += [*self._subheadings.get(index, []), [*map(line.source.reworded, cells)]]
        return Grid(headings, rows, self._may_be_prose(headings))

    def _columns(self) -> tuple[list[Row], Callable[[str], list[str]]]:
        """The header, and how to split a row's text: a printed page may have several columns."""
        names = [text for [title] in self._title for text in _at_gaps(title.text)]
        if len(names) > 2 and heads_rolls(names[0]):
            return [[*map(self._title[0][0].reworded, names)]], _at_gaps
        beside = [_SECOND_ROLL.search(line.text) for line, _ in self.rows[:2]]
        if all(beside) and beside[0] and int(beside[0][1]) == (self._last.high or 0) + 1:
            return self._title, _at_second_roll
        return self._title, lambda text: [text]

    def _may_be_prose(self, headings: tuple[str, ...]) -> bool:
        """Whether this may be steps, or amounts such as `- 6 torches`, and no table to roll on."""
        names = " ".join([*headings[-1:], *(row[0].text for row in self._title)])
        if stated_dice(names) or (_TABLE_WORDS.search(names) and len(self.rows) > 3):
            return False
        lines = [line for line, _ in self.rows]
        if all(line.low == line.high for line in lines) and self.first.style in ".)":
            return len(lines) not in _COMMON_DICE
        highs = {line.high for line in lines}
        follow_on = sum(line.low is not None and line.low - 1 in highs for line in lines)
        return follow_on * 2 < len(lines) - 1 or (len(lines) > 1 and not follow_on)

    def _is_next(self, line: Line) -> bool:
        high = self._last.high
        skips_on_a_d66 = high in (16, 26, 36, 46, 56) and line.low == high + 5
        is_top_as_zeros = high in (9, 99, 999) and line.low == 0
        return high is not None and (line.low == high + 1 or skips_on_a_d66 or is_top_as_zeros)

    def _is_nested(self, line: Line) -> bool:
        deeper = line.indent - self._last.indent
        return deeper > 2 or (deeper == 2 and not self._is_next(line))

    def _differs(self, line: Line) -> bool:
        return (line.style, line.is_bullet) != (self.first.style, self.first.is_bullet)

    def _reads_on(self, line: Line) -> bool:
        """Whether `line` is like `10 feet away`, in a list whose rows start with a capital."""
        return line.style == " " and line.text[:1].islower() and not self.first.text[:1].islower()

    def _above(self, pending: list[Line]) -> Line:
        return pending[-1] if pending else self.rows[-1][0]

    def _is_cut_off(self, pending: list[Line]) -> bool:
        """Whether the line above is long, and stops in mid-sentence."""
        above = self._above(pending)
        return len(above.whole) >= _WRAP_WIDTH and not above.ends_sentence


def _finished(current: _List | None, pending: list[Line], headings: tuple[str, ...]) -> list[Grid]:
    prose = current.finish(pending) if current else pending
    finished = [current.grid(headings)] if current else []
    return [*finished, Grid(headings, [[line.source] for line in prose if line.whole])]


def _at_gaps(text: str) -> list[str]:
    return re.split(r" {2,}", text)


def _at_second_roll(text: str) -> list[str]:
    match = _SECOND_ROLL.search(text)
    return (
        [text[: match.start()].strip(), match[0].strip(), text[match.end() :]] if match else [text]
    )


def _next_numbers(lines: list[Line]) -> list[int | None]:
    """For each line, where the next numbered line starts."""
    lows: list[int | None] = []
    upcoming = None
    for line in reversed(lines):
        lows.append(upcoming)
        upcoming = upcoming if line.low is None else line.low
    return lows[::-1]


def _has_blank(lines: list[Line]) -> bool:
    return not all(line.whole for line in lines[:_LONGEST_ROW])


def _has_prose(lines: list[Line]) -> bool:
    """Whether text follows a blank line."""
    return any(line.whole for line in dropwhile(lambda line: line.whole, lines[:_LONGEST_ROW]))
