"""The sheet that every layout is given, and the proposal with which it answers."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from typing import NamedTuple

from fumbles.dice import Dice
from fumbles.readers.blocks import Block
from fumbles.readers.cells import Cell, Row, at, joined, text_at
from fumbles.readers.draft import Options
from fumbles.readers.headers import as_word, heads_count, heads_part, heads_rolls, without_dice
from fumbles.text import DITTOS, fold, one_line, slug

_ROWS_SAMPLED = 100
_LONGEST_DITTO = max(map(len, DITTOS))


class Entry(NamedTuple):
    """The cell with a row's roll, and the cell with its result."""

    key: Cell
    result: Cell


class SituationColumn(NamedTuple):
    """One column of the finished table. `die` is set where the layout itself has made it up.

    `words` are those that pick one of the file's columns that it was made from.
    """

    name: Cell
    roll_header: Cell
    entries: list[Entry]
    die: Dice | None = None
    words: tuple[str, ...] = ()

    @property
    def keys(self) -> tuple[Cell, ...]:
        """The cells with the rolls."""
        return tuple(entry.key for entry in self.entries)


class Proposal(NamedTuple):
    """One layout's reading of a sheet.

    `numbers_used` counts the cells that it takes for rolls, and so does not leave as text.
    `is_guess` is set where its situations might be parts of one result, and `is_doubtful` where a
    person could read the table another way.
    """

    situations: list[SituationColumn]
    numbers_used: int
    is_guess: bool = False
    is_doubtful: bool = False
    subtables: Sequence[SituationColumn] = ()


class Sheet:
    """A block as the layouts see it: by column, with wrapped rows joined and dittos filled in.

    `roll` is the column of rolls, and `used` are all the columns that say anything. `join` and
    `is_forced` say that the user has asked for one result, or for this layout. Where its ranges
    have their two ends apart, `with_ends_joined` is the same sheet with those put together.
    """

    def __init__(self, block: Block, options: Options) -> None:
        self.roll = block.roll
        self.rows = _without_dittos(_unwrapped(block))
        self.join = options.join
        self.is_forced = bool(options.layout)
        self._picked = slug(options.column or "")
        self.with_ends_joined: Sheet | None = None
        self.header = block.header or [block.corner.with_text("")]
        self.used = [index for index in _written_columns(self.rows) if not self._only_counts(index)]

    def head(self, index: int) -> Cell:
        """The header of a column, on one line. It is blank if there is none."""
        cell = at(self.header, index)
        return cell.with_text(one_line(cell.text))

    def reworked(
        self, header: Row, rows: list[Row], roll: int, dropped: Collection[int]
    ) -> "Sheet":
        """This sheet with other cells, and without the columns that are `dropped`."""
        other = copy(self)
        other.header = header
        other.rows = rows
        other.roll = roll
        other.used = [index for index in self.used if index not in dropped]
        return other

    def words_for(self, columns: Iterable[int]) -> tuple[str, ...]:
        """The word that picks each of these columns, if it has a header."""
        return tuple(filter(None, (as_word(self.head(index).text) for index in columns)))

    def is_picked(self, index: int) -> bool:
        """Whether the user has asked for this column alone."""
        return bool(self._picked) and self._picked in self.words_for([index])

    def sample(self, index: int) -> list[Cell]:
        """The first cells of a column, which are enough to judge it by."""
        return [at(row, index) for row in self.rows[:_ROWS_SAMPLED]]

    def others(self, *taken: int) -> list[int]:
        """The columns that say anything, apart from those that are `taken`."""
        return [index for index in self.used if index not in taken]

    def roll_columns(self) -> list[int]:
        """Every column that holds a set of ranges of its own."""
        roll = self.roll
        if roll is None:
            return []
        return [index for index in self.used if index == roll or self._also_rolls(index, roll)]

    def _also_rolls(self, index: int, roll: int) -> bool:
        if len(self.used) < 3:
            return False
        cells = [cell for cell in self.sample(index) if not cell.is_empty]
        rolls = [cell for cell in cells if cell.is_roll]
        starts = {_start_of(cell) for cell in rolls}
        if len(rolls) * 2 <= len(cells) or len(starts) < len(rolls):
            return False
        name = self.head(index).text
        roll_name = self.head(roll).text
        if (heads_rolls(name) and name != "%") or fold(name) == fold(roll_name):
            return True
        return 1 in starts and not heads_rolls(roll_name) and not heads_part(without_dice(name))

    def _only_counts(self, index: int) -> bool:
        """Whether a column to the left of the rolls has mere row numbers."""
        if self.roll is None or index >= self.roll:
            return False
        if not heads_count(self.head(index).text):
            return False
        return all(text_at(row, index).isdigit() for row in self.rows)


def _start_of(roll: Cell) -> int | str:
    """What tells one roll from another: its lowest total, or the text of a typo."""
    if roll.low is None:
        return roll.text
    return roll.low


def _written_columns(rows: list[Row]) -> list[int]:
    columns = set()
    for row in rows:
        for index, cell in enumerate(row):
            if cell.text:
                columns.add(index)
    return sorted(columns)


def _unwrapped(block: Block) -> list[Row]:
    """The rows, with any that only finishes the sentences of the row above joined to it."""
    if block.roll is None:
        return block.rows
    rows: list[Row] = []
    for row in block.rows:
        if rows and not text_at(row, block.roll) and _finishes(rows[-1], row):
            above = rows.pop()
            wrapped = [joined(pair) for pair in zip(above, row, strict=False)]
            rows.append(wrapped + above[len(row) :])
        else:
            rows.append(row)
    return rows


def _finishes(above: Row, row: Row) -> bool:
    pairs = [(upper, lower) for upper, lower in zip(above, row, strict=False) if lower.text]
    return bool(pairs) and all(_reads_on(upper.text, lower.text) for upper, lower in pairs)


def _reads_on(start: str, rest: str) -> bool:
    is_unfinished = bool(start) and not start.endswith((".", "!", "?"))
    return is_unfinished and rest[0].islower()


def _without_dittos(rows: list[Row]) -> list[Row]:
    done = rows[:1]
    for row in rows[1:]:
        filled_in = list(row)
        for index, cell in enumerate(row):
            if _is_a_ditto(cell):
                above = at(done[-1], index)
                filled_in[index] = cell.with_text(above.text)
                filled_in[index].bold = above.bold
        done.append(filled_in)
    return done


def _is_a_ditto(cell: Cell) -> bool:
    if cell.is_literal or len(cell.text) > _LONGEST_DITTO:
        return False
    return cell.text.lower() in DITTOS
