"""Tells whether a line of text is a row, a title or a header, and which rows make one list.

A line that starts with a roll is a row. But a bare number may only be a page's, or a wrapped
sentence's, so that starts a row only where the list lacks it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from fumbles.dice.ranges import ABOVE, AND, BELOW, TO
from fumbles.readers.cells import Cell, Cells, follows
from fumbles.readers.headers import PARTS, TEXTS, heads_rolls, says_only, stated_dice

SPACE = " "
NESTED = 2
"""How much further a line is indented than the row that it belongs to."""
WIDE_SPACE = re.compile(" {2,}")
"""What parts the columns of a table that is set with spaces."""

_DASH = "[-‐‑‒–—―−]"
# What may stand between a row's roll and its text.
MARKS = {
    ":": re.compile(r"\s?:\s*"),
    ".": re.compile(r"\.(?!\d|\.{3})\s*"),
    ")": re.compile(r"[)\]][.:]?\s*"),
    "-": re.compile(rf"\s*(?:{_DASH}+|=|\.{{4,}})(?:\s+|(?=[^\W\d]))"),
    ",": re.compile(r",(?:\s+|(?!\d))"),
    SPACE: re.compile(rf"(?<!{_DASH})\s+(?!\s|(?:{_DASH}+|[=:]|\.{{4,}})\s+\D)|$"),
}
# As much of a line as could belong to a roll.
_LIKE_A_ROLL = re.compile(
    rf"(?i)(?:(?:nat(?:ural)?\.?|up to|{ABOVE}|{BELOW}) )?[(\[#<>≤≥= −-]{{0,3}}"
    rf"\d(?:(?!(?<=\d\s)\s*\d)[\d\W]|(?:{TO}|{AND}|{ABOVE}|{BELOW})\b){{0,200}}"
)

_WRAP_WIDTH = 40
_LINES_SEARCHED_FOR_A_TITLE = 6
_LINES_OF_A_PREFACE = 3
_MOST_SENTENCES_UNDER_A_TITLE = 2
_LONGEST_NAME = 80


# A roll that was mistyped or put in words, such as `3_4`, `l5`, `six` or `A perfect 10`.
_MISTYPED = r"\d[\d_/\\|.,;-]*\d|[Ol]\d|\dO"
_IN_WORDS = r"[a-z]{1,8}|(?:\w+ ){1,3}\d+"
_LONGEST_ABBREVIATION = 5


class TextLine(NamedTuple):
    """A line of text without its bullet. One that `is_apart` starts a paragraph."""

    cell: Cell
    indent: int = 0
    is_bullet: bool = False
    is_apart: bool = False

    @property
    def text(self) -> str:
        return self.cell.text

    @property
    def whole(self) -> Cell:
        """The line with a dash for its bullet, as it reads inside a row."""
        return self.cell.with_text(f"- {self.text}") if self.is_bullet else self.cell

    @property
    def is_bold(self) -> bool:
        """Whether it is one bold phrase, perhaps with a colon or a remark in brackets after it."""
        name = self.cell.bold_start
        return bool(name and re.fullmatch(r":?\s*(?:\([^()]*\):?)?", self.text[len(name) :]))

    @property
    def is_name(self) -> bool:
        """Whether it is bold, or a few words that are no sentence."""
        most_words = 4 if self.text.endswith((":", "!")) else 12
        is_short = len(self.text) <= _LONGEST_NAME and len(self.text.split()) <= most_words
        is_a_phrase = is_short and not self.text.endswith((".", ",", "?", ";"))
        return (self.is_bold or is_a_phrase) and not (self.is_bullet or self.text.isdigit())

    @property
    def is_header(self) -> bool:
        """Whether it is like `d6  Effect`: a die or the word roll, and then a few words."""
        first, *rest = self.text.split()
        if self.is_bullet or self.text.endswith((".", ":", "!")) or not heads_rolls(first):
            return False
        names_a_die_later = stated_dice(self.text) and not stated_dice(first)
        return not names_a_die_later and (len(rest) < 5 or "  " in self.text)

    def goes_on_from(self, above: "TextLine") -> bool:
        """Whether the line `above` it is long, and stops in mid-sentence."""
        is_cut_off = len(above.text) >= _WRAP_WIDTH and not above.cell.ends_sentence
        return is_cut_off and not (self.is_apart or self.is_bullet)


class Numbered(NamedTuple):
    """A line as its roll, the mark after that, and the rest."""

    roll: Cell
    mark: str
    rest: Cell

    @property
    def reads_on(self) -> bool:
        """Whether its number runs on into small letters, as in `2 teeth are lost`."""
        return self.mark in (SPACE, ",") and self.rest.text[:1].islower()


NumberedRun = dict[int, Numbered]
"""The rows of a list, by their places among the lines."""


def numbered(cells: Sequence[Cell]) -> list[Numbered | None]:
    """Each line with its roll split off, if it has one.

    `2 - 10 feet back` can be read in two ways, so each line is read as most of the others are.
    """
    readings = [list(_readings(cell)) for cell in cells]
    longest = (max(each, key=lambda it: len(it.roll.text)) for each in readings if each)
    styles = Counter((each.mark, each.reads_on) for each in longest)
    mark, reads_on = max(styles, key=styles.__getitem__, default=(None, None))

    def likeness(reading: Numbered) -> tuple[bool, bool, int]:
        return reading.mark == mark, reading.reads_on == reads_on, len(reading.roll.text)

    return [max(each, key=likeness, default=None) for each in readings]


def _readings(cell: Cell) -> Iterator[Numbered]:
    start = _LIKE_A_ROLL.match(cell.text)
    for end in range(1, start.end() + 1 if start else 0):
        written = cell.text[:end]
        if written.endswith(tuple(" .:)")):
            continue
        for mark, pattern in MARKS.items():
            found = pattern.match(cell.text, end)
            if found and not (mark == SPACE and _takes_in_text(written, cell.text[found.end() :])):
                roll = Cell(written.lstrip("([#"), cell.line, cell.column)
                if roll.spans:
                    yield Numbered(roll, mark, cell.after(found.end()))


def _takes_in_text(roll: str, rest: str) -> bool:
    """Whether it is the start of `2 A 5,000 pound anvil` or `2 -2 to hit`, and so no range."""
    has_a_capital = re.search(r"\d.* [A-Z](?![A-Z])", roll)
    return bool(has_a_capital or (re.search(r"\d +[-−]\d", roll) and rest[:1].islower()))


class Preamble(NamedTuple):
    """What stands above a table or a list. `top` is the place of its title or its header."""

    titles: tuple[str, ...]
    header: Cells
    preface: str
    top: int


def preamble(lines: Sequence[TextLine], start: int, end: int) -> Preamble:
    """Find a name and a header at the end of `lines[start:end]`, past a sentence or two."""
    titles: list[str] = []
    header: Cells = []
    top = end
    sentences = 0
    for place in range(start, end)[::-1][:_LINES_SEARCHED_FOR_A_TITLE]:
        line = lines[place]
        is_wrapped = place > 0 and line.goes_on_from(lines[place - 1])
        is_a_name = line.is_name and not is_wrapped
        if titles and (lines[place + 1].is_apart or not is_a_name):
            break
        if line.is_header:
            header = header or _header_cells(line.cell)
        elif is_a_name and not says_only(line.text, TEXTS):
            titles.insert(0, line.text)
        elif not is_a_name:
            sentences += 1
            if line.is_bullet or sentences > _MOST_SENTENCES_UNDER_A_TITLE:
                break
            continue
        top = place
    if not titles and len(header) == 2 and not says_only(header[1].text, PARTS):
        titles = [header[1].text]
    preface = " ".join(line.text for line in lines[max(start, end - _LINES_OF_A_PREFACE) : end])
    return Preamble(tuple(titles), header, preface, top)


def _header_cells(cell: Cell) -> Cells:
    texts = (
        WIDE_SPACE.split(cell.text) if WIDE_SPACE.search(cell.text) else cell.text.split(maxsplit=1)
    )
    return list(map(cell.with_text, texts))


def runs_in(lines: list[TextLine]) -> Iterator[NumberedRun]:
    """The rows of each numbered list."""
    starts = numbered([line.cell for line in lines])
    done = -1
    for top, first in enumerate(starts):
        if top <= done or first is None:
            continue
        # Among sentences, `2 teeth are lost` starts no list.
        is_an_amount = first.reads_on and not first.roll.is_range
        if is_an_amount and starts[top + 1 : top + 2] == [None]:
            below = lines[top + 1]
            if below.text[0].isupper() and not below.goes_on_from(lines[top]):
                continue
        found = _List(lines, starts, top, first)
        found.read_on()
        rows = _without_strays(found.run, found.doubtful)
        # One row alone under a heading may be the end of a table above.
        if len(rows) < 2 and len(lines) > 1:
            done = max(found.run)
            continue
        yield rows
        # What is nested under the last row is its text, as it is for the others.
        done = max(rows)
        nested = lines[done].indent + NESTED
        while done + 1 < len(lines) and lines[done + 1].indent >= nested:
            done += 1


class _List:
    """The list that starts with the `first` roll, at the place `top`.

    Its `run` has each line that may be a row. Those that may as well be text are `doubtful`.
    """

    def __init__(
        self, lines: list[TextLine], starts: list[Numbered | None], top: int, first: Numbered
    ) -> None:
        self.run: NumberedRun = {top: first}
        self.doubtful: set[int] = set()
        self._lines, self._starts = lines, starts
        self._top, self._first = lines[top], first
        # The last row that is in no doubt, or that has the next roll.
        self._last = top
        self._is_after_a_blank = False

    def read_on(self) -> None:
        """Take in the lines below, up to where another list starts."""
        for place in range(self._last + 1, len(self._lines)):
            line = self._lines[place]
            self._is_after_a_blank |= line.is_apart
            start = self._row_at(place)
            if start is None:
                continue
            in_doubt = not line.is_bullet and _may_be_text(start, self._first, self._wraps(place))
            is_next = self._is_next(start)
            if not is_next and self._starts_another(place, start, in_doubt):
                return
            self.run[place] = start
            if in_doubt:
                self.doubtful.add(place)
            if is_next or not in_doubt:
                self._last, self._is_after_a_blank = place, False

    def _row_at(self, place: int) -> Numbered | None:
        """The line as a row, unless it is the text of the last one or is nested under that."""
        line, start = self._lines[place], self._starts[place]
        deeper = line.indent - self._lines[self._last].indent
        if not (start or self._wraps(place) or self._is_after_a_blank or deeper > 0):
            start = _unreadable(line, self._top, self._first.mark)
        if start and (deeper < NESTED or (deeper == NESTED and self._is_next(start))):
            return start
        return None

    def _starts_another(self, place: int, start: Numbered, in_doubt: bool) -> bool:
        """Whether the numbers start again after a break, or go on in another style."""
        is_after_text = place > self._last + 1
        is_after_a_break = is_after_text or self._is_after_a_blank
        restarts = is_after_a_break and start.roll.low in (1, self._first.roll.low)
        if in_doubt:
            # A lone 1 is a page's number if the list goes on after it.
            later = (self._starts[each] for each in range(place + 1, len(self._lines)))
            is_alone = not (self._wraps(place) or start.rest.text)
            return (
                restarts and is_alone and not self._is_next(next(filter(None, later), self._first))
            )
        style = start.mark, self._lines[place].is_bullet
        differs = style != (self._first.mark, self._top.is_bullet)
        goes_back = is_after_text and start.roll.low <= self.run[self._last].roll.high
        return restarts or (self._is_after_a_blank and (differs or goes_back))

    def _is_next(self, start: Numbered) -> bool:
        return follows(self.run[self._last].roll, start.roll)

    def _wraps(self, place: int) -> bool:
        return self._lines[place].goes_on_from(self._lines[place - 1])


def _may_be_text(start: Numbered, first: Numbered, is_wrapped: bool) -> bool:
    """Whether a line is like `42`, `1-4 rounds`, `-2 Penalty` or `42 THE HANDBOOK`."""
    if start.mark != SPACE or start.roll.is_range:
        return is_wrapped and start.reads_on and not first.reads_on
    text = start.rest.text
    is_a_footer = text.isupper() and len(text) > _LONGEST_ABBREVIATION
    is_a_penalty = start.roll.low < 0 < first.roll.low
    reads_on = is_wrapped or (start.reads_on and not first.reads_on)
    return not text or reads_on or is_a_penalty or is_a_footer


def _unreadable(line: TextLine, first: TextLine, mark: str) -> Numbered | None:
    """The line as a row whose roll cannot be read, so that it is reported and not swallowed."""
    if line.is_bullet and first.is_bullet:
        found = re.match("([^:]+)", line.text)
    else:
        roll = _MISTYPED if mark in (SPACE, ",") else f"{_MISTYPED}|{_IN_WORDS}"
        found = re.match(f"({roll})(?:{MARKS[mark].pattern})[A-Z]", line.text)
    return Numbered(line.cell.with_text(found[1]), ":", line.cell) if found else None


def _without_strays(run: NumberedRun, doubtful: set[int]) -> NumberedRun:
    """The rows of a run: those that are in no doubt, and those that the list would lack."""
    top, *others = run
    sure = [start.roll for place, start in run.items() if place not in doubtful]
    lows, highs = {roll.low for roll in sure}, {roll.high for roll in sure}
    rows = {top: run[top]}
    last = run[top].roll
    for place, following in pairwise([*others, top]):
        roll, text, after = run[place].roll, run[place].rest.text, run[following].roll
        leads_on = text[:1].isupper() and follows(roll, after)
        fills_a_gap = bool(text) and roll.low - 1 in highs and roll.low < last.low
        is_lacking = roll.low not in lows and roll.low != after.low
        if place not in doubtful or (
            is_lacking and (follows(last, roll) or leads_on or fills_a_gap)
        ):
            rows[place] = run[place]
            lows.add(roll.low)
            highs.add(roll.high)
            last = roll
    return rows
