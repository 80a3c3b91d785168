"""Telling a table's columns apart: ranges, parts of one result, and situations."""

from itertools import pairwise
from typing import NamedTuple

from fumbles.formats.grid import parts
from fumbles.formats.grid.blocks import Block
from fumbles.formats.grid.cells import (
    Escaped,
    Row,
    at,
    filled,
    is_blank,
    is_dash,
    is_roll,
    lowest,
    text_at,
)
from fumbles.formats.grid.headers import (
    heads_count,
    heads_part,
    heads_rolls,
    heads_weights,
    without_dice,
)
from fumbles.loader.checker import Checker
from fumbles.loader.columns import check_width
from fumbles.loader.nodes import Text
from fumbles.text import fold, one_line

DITTOS = frozenset(
    [*'"”“„〃″', "''", "’’", '-"-']
    + [word + stop for word in ("ditto", "idem", "as above", "same as above") for stop in ("", ".")]
)

_FROM_TO = (("from", "to"), ("min", "max"), ("low", "high"), ("start", "end"))


class Strand(NamedTuple):
    """One column of the finished table: its name, the header over its ranges, and its rows."""

    name: Text
    roll_header: Text
    rows: list[tuple[Text, Text]]

    @property
    def keys(self) -> tuple[Text, ...]:
        return tuple(key for key, _ in self.rows)


def strands(block: Block, checker: Checker, join: bool) -> list[Strand]:
    _refuse_surplus(block, checker)
    check_width(checker, block.rows[0][0], len(filled(block.rows[0])) - 1)
    sheet = _Sheet(block)
    if heads_weights(sheet.head(block.roll).text):
        advice = "give each row its range of the die, like 1-3"
        raise checker.refusal(sheet.head(block.roll), f"these are weights, not rolls; {advice}")
    rolls = sheet.roll_columns()
    texts = [index for index in sheet.used if index not in rolls]
    if not texts:
        raise checker.refusal(block.rows[0][0], "the rows have no text; put it in the next column")
    groups = [
        [index for index in texts if roll < index < following]
        for roll, following in zip(rolls, [*rolls[1:], sheet.used[-1] + 1], strict=True)
    ]
    if len(rolls) == 1:
        return sheet.read(rolls[0], texts, checker, join)
    if not all(groups):
        return [sheet.read_situation(roll, rolls, texts) for roll in rolls]
    panels = [
        sheet.read(roll, group, checker, join) for roll, group in zip(rolls, groups, strict=True)
    ]
    # Panels under the same headers are one long table, set side by side to save space.
    if len({tuple(fold(sheet.head(index).text) for index in group) for group in groups}) > 1:
        return [strand for panel in panels for strand in panel]
    return [
        same[0]._replace(rows=[row for strand in same for row in strand.rows])
        for same in zip(*panels, strict=True)
    ]


def _refuse_surplus(block: Block, checker: Checker) -> None:
    width = len(block.header)
    for row in block.rows if width > 1 else ():
        for cell in filled(row[width:])[:1]:
            found = f"this row has more cells than the header's {width}"
            advice = "quote text that holds the separator, or write a pipe as \\|"
            checker.problem(cell, f"{found}; {advice}")
    checker.stop_if_faulty()


class _Sheet:
    """A block's rows, with ditto marks filled in, less its empty and its counting columns."""

    def __init__(self, block: Block) -> None:
        self._header = block.header
        self._first = block.roll
        self._rows = _without_dittos(block.rows)
        used = {index for row in self._rows for index, cell in enumerate(row) if cell.text}
        self.used = [index for index in sorted(used) if not self._only_counts(index)]
        if self._is_from_to():
            self._rows = [self._with_one_range(row) for row in self._rows]
            self.used = [index for index in self.used if index != self._first + 1]

    def head(self, index: int) -> Text:
        cell = at(self._header or [self._rows[0][0].reworded("")], index)
        return cell.reworded(one_line(cell.text))

    def roll_columns(self) -> list[int]:
        return [index for index in self.used if index == self._first or self._also_rolls(index)]

    def read_situation(self, roll: int, rolls: list[int], texts: list[int]) -> Strand:
        """A situation with its own ranges for the shared text, and a dash where it has none."""
        rows = [
            row
            for row in self._rows
            if not is_dash(text_at(row, roll))
            and (text_at(row, roll) or not any(text_at(row, other) for other in rolls))
        ]
        return Strand(
            self.head(roll), self.head(roll), parts.entries(rows, roll, self._names(texts))
        )

    def read(self, roll: int, texts: list[int], checker: Checker, join: bool) -> list[Strand]:
        """The strands that one column of ranges serves."""
        rows = [row for row in self._rows if not is_blank([at(row, i) for i in (roll, *texts)])]
        names = self._names(texts)
        if len(texts) > 1 and not join and not any(names.values()):
            found = f"the rows have {len(texts)} columns of text, and no header names them"
            advice = "add a header, quote text that holds the separator, or use 'import --join'"
            widest = max(rows, key=lambda row: len(filled(row)))
            raise checker.refusal(at(widest, texts[1]), f"{found}; {advice}")
        choices = parts.situations(names)
        if join or len(choices) < 2:
            name = self.head(next(iter(choices), texts[0]))
            return [Strand(name, self.head(roll), parts.entries(rows, roll, names))]
        return [
            Strand(
                self.head(choice),
                self.head(roll),
                parts.entries(rows, roll, self._names(own), choice),
            )
            for choice, own in choices.items()
        ]

    def _names(self, columns: list[int]) -> parts.Headers:
        return {index: self.head(index).text for index in columns}

    def _also_rolls(self, index: int) -> bool:
        cells = [text for row in self._rows[:100] if (text := text_at(row, index))]
        rolls = [text for text in cells if is_roll(text)]
        if not rolls or len(rolls) * 2 <= sum(not is_dash(text) for text in cells):
            return False
        name, first_name = self.head(index).text, self.head(self._first).text
        if heads_rolls(name) or fold(name) == fold(first_name):
            return len(self.used) > 2 and len(set(rolls)) == len(rolls)
        is_situation = not heads_rolls(first_name) and not heads_part(without_dice(name))
        starts = {lowest(text) for text in rolls}
        return is_situation and len(self.used) > 2 and 1 in starts and len(starts) == len(rolls)

    def _only_counts(self, index: int) -> bool:
        is_all_numbers = all(text_at(row, index).isdigit() for row in self._rows)
        return index < self._first and heads_count(self.head(index).text) and is_all_numbers

    def _is_from_to(self) -> bool:
        """Whether the ranges stand in two columns, as the headers say or the numbers show."""
        first, second = (fold(self.head(self._first + step).text).split() for step in (0, 1))
        if any(low in first and high in second for low, high in _FROM_TO):
            return True
        ends = [(text_at(row, self._first), text_at(row, self._first + 1)) for row in self._rows]
        if len(self.used) < 3 or not all(low.isdigit() and high.isdigit() for low, high in ends):
            return False
        is_chain = all(
            lowest(low) == (lowest(high) or 0) + 1 for (_, high), (low, _) in pairwise(ends)
        )
        return is_chain and len(ends) > 1 and any(low != high for low, high in ends)

    def _with_one_range(self, row: Row) -> Row:
        low, high = at(row, self._first), text_at(row, self._first + 1)
        joint = low.reworded(f"{low.text} to {high}") if high else low
        return [*row[: self._first], joint, *row[self._first + 1 :]]


def _without_dittos(rows: list[Row]) -> list[Row]:
    done = rows[:1]
    for row in rows[1:]:
        copy = list(row)
        for index, cell in enumerate(row):
            if cell.text.lower() in DITTOS and not isinstance(cell, Escaped):
                copy[index] = cell.reworded(text_at(done[-1], index))
        done.append(copy)
    return done
