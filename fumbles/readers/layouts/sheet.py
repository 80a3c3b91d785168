"""What a layout is given, and what it proposes."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.readers.blocks import Block
from fumbles.readers.cells import Cell, Cells, at, joined, text_at
from fumbles.readers.headers import heads_count, heads_part, heads_rolls, without_dice
from fumbles.text import DITTOS, fold, one_line

Entries = list[tuple[Cell, Cell]]
"""Each row's roll, and its result."""

_SAMPLE = 100


class Situation(NamedTuple):
    """One column of the finished table. `die` is set where the layout itself has made it up."""

    name: Cell
    roll_header: Cell
    entries: Entries
    die: Dice | None = None


class Proposal(NamedTuple):
    """`numbers_used` counts the cells that it takes for rolls, and so does not leave as text.

    `is_guess` is set where its situations might be parts of one result, and `is_doubtful`
    where a person could read the table another way. `onward` are subtables, by name.
    """

    situations: list[Situation]
    numbers_used: int
    is_guess: bool = False
    is_doubtful: bool = False
    onward: Sequence[Situation] = ()


class Sheet:
    """A table's rows, with ditto marks filled in. `used` are the columns that say anything.

    `join` and `is_forced` say that the user has asked for one result, or for this layout.
    """

    def __init__(self, block: Block, join: bool, is_forced: bool) -> None:
        self.roll = block.roll
        self.rows = _without_dittos(_unwrapped(block))
        self.join = join
        self.is_forced = is_forced
        self._header = block.header or [block.rows[0][0].with_text("")]
        used = {index for row in self.rows for index, cell in enumerate(row) if cell.text}
        self.used = [index for index in sorted(used) if not self._only_counts(index)]

    def head(self, index: int) -> Cell:
        cell = at(self._header, index)
        return cell.with_text(one_line(cell.text))

    def sample(self, index: int) -> list[Cell]:
        return [at(row, index) for row in self.rows[:_SAMPLE]]

    def others(self, *taken: int) -> list[int]:
        return [index for index in self.used if index not in taken]

    @cached_property
    def roll_columns(self) -> list[int]:
        """Every column that holds a set of ranges of its own."""
        if self.roll is None:
            return []
        return [i for i in self.used if i == self.roll or self._also_rolls(i, self.roll)]

    def _also_rolls(self, index: int, first: int) -> bool:
        cells = [cell for cell in self.sample(index) if not cell.is_empty]
        rolls = [cell for cell in cells if cell.is_roll]
        starts = {cell.low if cell.spans else cell.text for cell in rolls}
        if len(rolls) * 2 <= len(cells) or len(starts) < len(rolls) or len(self.used) < 3:
            return False
        name, first_name = self.head(index).text, self.head(first).text
        if (heads_rolls(name) and name != "%") or fold(name) == fold(first_name):
            return True
        return 1 in starts and not heads_rolls(first_name) and not heads_part(without_dice(name))

    def _only_counts(self, index: int) -> bool:
        is_before = self.roll is not None and index < self.roll
        return (
            is_before
            and heads_count(self.head(index).text)
            and all(text_at(row, index).isdigit() for row in self.rows)
        )


def _unwrapped(block: Block) -> list[Cells]:
    """The rows, with any that only finishes the sentences of the row above joined to it."""
    rows = block.rows[:1]
    for row in block.rows[1:]:
        has_no_roll = block.roll is not None and not text_at(row, block.roll)
        pairs = list(zip(rows[-1], row, strict=False)) if has_no_roll else []
        ends = [(above.text[-1:], cell.text[0]) for above, cell in pairs if cell.text]
        if ends and all(end not in ".!?" and start.islower() for end, start in ends):
            rows[-1] = [joined(pair) for pair in pairs] + rows[-1][len(row) :]
        else:
            rows.append(row)
    return rows


def _without_dittos(rows: list[Cells]) -> list[Cells]:
    done = rows[:1]
    for row in rows[1:]:
        copy = list(row)
        for index, cell in enumerate(row):
            if len(cell.text) < 15 and cell.text.lower() in DITTOS and not cell.is_literal:
                above = at(done[-1], index)
                copy[index] = cell.with_text(above.text)
                copy[index].bold = above.bold
        done.append(copy)
    return done
