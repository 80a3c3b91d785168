"""Reads a line of text: the roll that it starts with, or the title or header that it is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fumbles.dice.ranges import ABOVE, AND, BELOW, TO
from fumbles.readers.cells import Cell, Row
from fumbles.readers.headers import PARTS, TEXTS, heads_rolls, says_only, stated_dice

SPACE = " "
NESTED = 2
"""How much further a line is indented than the row that it belongs to."""
GAP = re.compile(" {2,}")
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


class Line(NamedTuple):
    """A line of text without its bullet. One that `is_apart` starts a paragraph."""

    cell: Cell
    indent: int = 0
    is_bullet: bool = False
    is_apart: bool = False

    @property
    def text(self) -> str:
        """What it says."""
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

    def goes_on_from(self, above: "Line") -> bool:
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
    header: Row
    preface: str
    top: int


def preamble(lines: Sequence[Line], start: int, end: int) -> Preamble:
    """Find a name and a header at the end of `lines[start:end]`, past a sentence or two."""
    titles: list[str] = []
    header: Row = []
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


def _header_cells(cell: Cell) -> Row:
    texts = GAP.split(cell.text) if GAP.search(cell.text) else cell.text.split(maxsplit=1)
    return list(map(cell.with_text, texts))
