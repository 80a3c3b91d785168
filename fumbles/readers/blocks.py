"""Finds the tables in grids, among title rows, blank rows, repeated headers and notes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from fumbles.readers.cells import (
    Cell,
    Form,
    Grid,
    Kind,
    Row,
    at,
    filled,
    follows,
    is_blank,
    is_note,
    text_at,
)
from fumbles.readers.found import Contents, Doubt, KeyedTable
from fumbles.readers.headers import (
    find_header,
    heads_count,
    heads_rolls,
    split_unnumbered,
    stated_dice,
)
from fumbles.text import fold, one_line

_ROWS_SAMPLED = 300
_MOST_HEADER_ROWS = 20
_MOST_WORDS_IN_A_TITLE = 6


@dataclass(eq=False)
class Block:
    """The rows of one table in a grid. `roll` is the column of their numbers, if they have any.

    `subheadings` stood among its rows, and `below` under them. `headings` are the names that pick
    it, from the outermost to its own.
    """

    grid: Grid
    titles: list[str]
    header: Row
    roll: int | None
    rows: list[Row] = field(default_factory=list)
    subheadings: list[Row] = field(default_factory=list)
    below: list[Row] = field(default_factory=list)
    headings: tuple[str, ...] = ()
    doubt: Doubt = Doubt.NONE

    @property
    def corner(self) -> Cell:
        """The top left cell, where messages about the whole table point."""
        if self.header:
            return self.header[0]
        return self.rows[0][0]

    @property
    def line(self) -> int:
        """The line on which the table starts."""
        return self.corner.line

    @property
    def anchor(self) -> str:
        """What links call the table."""
        return self.grid.anchor

    @property
    def name(self) -> str:
        """The innermost of the names that pick the table, if it has any."""
        if not self.headings:
            return ""
        return self.headings[-1]

    @property
    def captions(self) -> list[str]:
        """The lines that may give the table its title and its die, nearest first."""
        return [*self.titles, *self.grid.headings[-1:]]

    def roll_in(self, row: Row) -> Cell:
        """The cell of `row` that stands in the column of rolls."""
        return at(row, self.roll or 0)


Candidate = Block | KeyedTable
"""One of a file's tables, which is interpreted only if it is picked or linked to."""


def find_tables(contents: Contents) -> list[Candidate]:
    """List the tables in what a source has read. Those with no numbers come last."""
    keyed: list[KeyedTable] = []
    numbered: list[Block] = []
    unnumbered: list[Block] = []
    for item in contents:
        if isinstance(item, KeyedTable):
            keyed.append(item)
        elif blocks := _numbered_blocks(item):
            _add_or_continue(numbered, blocks)
        else:
            unnumbered += _unnumbered_blocks(item)
            if numbered and item.form is not Form.LIST:
                numbered[-1].below += item.rows
    blocks = _without_lone_rows(numbered) + unnumbered
    _give_headings(blocks)
    return [*keyed, *blocks]


def _add_or_continue(earlier: list[Block], blocks: list[Block]) -> None:
    for block in blocks:
        if earlier and _continues(earlier[-1], block):
            _absorb(earlier[-1], block)
        else:
            earlier.append(block)


def _continues(first: Block, second: Block) -> bool:
    """Whether `second` is the rest of a table that a page or a subheading cut in two."""
    end = first.roll_in(first.rows[-1]).high
    start = second.roll_in(second.rows[0]).low
    if end is None or start != end + 1:
        return False
    if first.roll != second.roll or first.doubt != second.doubt:
        return False
    if _texts(second.header) not in ([], _texts(first.header)):
        return False
    is_a_whole_d66 = start == 11 and second.roll_in(second.rows[-1]).text.endswith("66")
    has_own_heading = first.grid.headings != second.grid.headings
    has_own_die = has_own_heading and any(map(stated_dice, second.captions))
    return not (is_a_whole_d66 or has_own_die)


def _absorb(first: Block, second: Block) -> None:
    first.rows += second.rows
    first.subheadings += second.subheadings
    first.below += second.below
    shared = tuple(heading for heading in first.grid.headings if heading in second.grid.headings)
    if shared:
        first.grid = first.grid._replace(headings=shared)


def _without_lone_rows(blocks: list[Block]) -> list[Block]:
    """One row is a table only under a header that says so. Otherwise it is a note on the last."""
    tables: list[Block] = []
    for block in blocks:
        if len(block.rows) > 1 or heads_rolls(block.roll_in(block.header).text):
            tables.append(block)
        elif tables:
            tables[-1].below += block.rows + block.below
    return tables


def _give_headings(blocks: list[Block]) -> None:
    """Tables that would have the same names are told apart by the header over their text."""
    for block in blocks:
        block.headings = (*block.grid.headings, *block.titles[:1])
    uses = Counter(block.headings for block in blocks)
    for block in blocks:
        if block.roll is not None:
            over_texts = block.header[block.roll + 1 :]
        else:
            over_texts = block.header
        names = filled(over_texts)
        if names and uses[block.headings] > 1:
            block.headings += (one_line(names[0].text),)


def _unnumbered_blocks(grid: Grid) -> list[Block]:
    """Rows with no numbers are surely a table only where a die is named that fits them."""
    if grid.form is Form.PROSE:
        return []
    written = [row for row in grid.rows if not is_blank(row)]
    titles, header, rows = split_unnumbered(written, grid.form)
    if len(rows) < 2 or not any(map(_has_text, rows)):
        return []
    block = Block(grid, titles=[*grid.titles, *titles], header=header, roll=None, rows=rows)
    words_above = [*block.captions, *(cell.text for cell in header)]
    dice = stated_dice(" ".join(words_above))
    if not any(die.lowest == 1 and die.highest == len(rows) for die in dice):
        block.doubt = Doubt.UNNUMBERED
    return [block]


def _has_text(row: Row) -> bool:
    return any(not cell.is_roll for cell in filled(row))


def _numbered_blocks(grid: Grid) -> list[Block]:
    """Cut a grid into the tables that stand in it, one under another."""
    if grid.form is Form.PROSE:
        return []
    roll = _roll_column(grid.rows)
    if roll is None:
        return []
    blocks: list[Block] = []
    pending: list[Row] = []
    for row in grid.rows:
        # Above the first table, a number on its own is a title.
        if not _has_a_roll(row, roll) or (not blocks and len(filled(row)) < 2):
            pending.append(row)
            continue
        if not blocks or _starts_anew(blocks[-1], pending, row):
            _start_block(blocks, grid, roll, pending, first_row=row)
        else:
            _add_rows_between(blocks[-1], pending)
        blocks[-1].rows.append(row)
        pending = []
    if blocks:
        _add_rows_after(blocks[-1], pending)
    _rejoin_a_stray(blocks)
    return blocks


def _rejoin_a_stray(blocks: list[Block]) -> None:
    """One row is no table of its own, so it is a stray of the one above, and must not vanish."""
    if len(blocks) > 1 and len(blocks[-1].rows) == 1 and not blocks[-1].header:
        stray = blocks.pop()
        _absorb(blocks[-1], stray)


def _has_a_roll(row: Row, roll: int) -> bool:
    cell = at(row, roll)
    if cell.is_roll:
        return True
    return cell.kind is Kind.DASH and any(other.is_roll for other in row)


def _starts_anew(block: Block, between: list[Row], row: Row) -> bool:
    """Whether `row` starts another table: the numbers start again, or there is a new header."""
    if not between:
        return False
    start = block.roll_in(row).low
    if start is not None and start == block.roll_in(block.rows[0]).low:
        return True
    headers = [other for other in between if heads_rolls(block.roll_in(other).text)]
    return any(_texts(header) != _texts(block.header) for header in headers)


def _start_block(
    blocks: list[Block], grid: Grid, roll: int, pending: list[Row], first_row: Row
) -> None:
    """Add a table that takes its titles and header from `pending`. The rest ends the last one."""
    above, header, below_header = find_header(pending, roll)
    lines = _take_title_lines(above)
    if blocks:
        _add_rows_after(blocks[-1], above)

    titles = [line for line in lines if not _is_a_sentence(line)]
    grid = grid._replace(preface=" ".join([grid.preface, *lines]))
    block = Block(grid, titles=[*grid.titles, *titles], header=header, roll=roll)
    is_in_an_odd_column = roll > 0 and not heads_rolls(text_at(header, roll))
    if grid.is_doubtful or (is_in_an_odd_column and at(first_row, roll).low != 1):
        block.doubt = Doubt.NUMBERED
    _add_rows_between(block, below_header)
    blocks.append(block)


def _take_title_lines(rows: list[Row]) -> list[str]:
    """Take the rows of one cell off the end of `rows`, past any blank ones."""
    while rows and is_blank(rows[-1]):
        rows.pop()
    lines = []
    while rows and len(filled(rows[-1])) == 1:
        [cell] = filled(rows.pop())
        lines.append(one_line(cell.text))
    lines.reverse()
    return lines


def _is_a_sentence(line: str) -> bool:
    """A sentence is no title: the die in "Use this on a 1 with the d20." is not the table's."""
    return len(line.split()) > _MOST_WORDS_IN_A_TITLE and line.endswith((".", ":"))


def _add_rows_between(block: Block, rows: list[Row]) -> None:
    """Drop blank rows and subheadings. Keep any other row, so that the loader reports it."""
    for row in rows:
        if is_blank(row) or _texts(row) == _texts(block.header):
            continue
        if _is_a_subheading(row, block.grid.form):
            block.subheadings.append(row)
        else:
            block.rows.append(row)


def _is_a_subheading(row: Row, form: Form) -> bool:
    if not _has_only_a_first_cell(row):
        return False
    text = row[0].text
    return text[0].isupper() or is_note(text) or form is Form.LIST


def _add_rows_after(block: Block, rows: list[Row]) -> None:
    """Set the notes under a table aside. Keep any other row, so that the loader reports it."""
    is_apart = False
    for row in rows:
        if is_blank(row):
            is_apart = True
        elif _is_a_note_on(block, row, is_apart=is_apart):
            block.below.append(row)
        else:
            block.rows.append(row)


def _is_a_note_on(block: Block, row: Row, *, is_apart: bool) -> bool:
    first, *more = filled(row)
    roll = block.roll_in(row).text
    if roll[:1].isdigit():
        return is_apart and not more
    if is_apart:
        return True
    if _has_only_a_first_cell(row) and not first.text[0].islower():
        return True
    return is_note(first.text) or roll.endswith(":") or _is_cut_at_a_comma(block, row)


def _is_cut_at_a_comma(block: Block, row: Row) -> bool:
    """Whether `row` is one sentence over two cells, in a table whose texts start with a capital."""
    beside = (block.roll or 0) + 1
    opening_words = block.roll_in(row).text.split()
    goes_on = text_at(row, beside)[:1].islower()
    usually_goes_on = text_at(block.rows[0], beside)[:1].islower()
    return len(opening_words) > 2 and goes_on and not usually_goes_on


def _has_only_a_first_cell(row: Row) -> bool:
    return filled(row) == row[:1]


def _texts(row: Row) -> list[str]:
    """What a row says, in the form in which headers are compared."""
    texts = [fold(cell.text) for cell in row]
    while texts and not texts[-1]:
        texts.pop()
    return texts


class _Evidence(NamedTuple):
    """The signs that a column holds the rolls, in order of weight."""

    is_under_a_die: bool
    runs_on: bool
    rises: bool
    is_headed: bool
    is_more_than_a_count: bool


_CONCLUSIVE = _Evidence(
    is_under_a_die=True, runs_on=True, rises=True, is_headed=True, is_more_than_a_count=True
)


def _roll_column(grid_rows: Sequence[Row]) -> int | None:
    """The column in which a grid's rows have their numbers, if they have any."""
    written = (row for row in grid_rows if len(row) > 1 and not is_blank(row))
    rows = list(islice(written, _ROWS_SAMPLED))
    rolls: dict[int, list[Cell]] = defaultdict(list)
    for row in rows:
        for index, cell in enumerate(row):
            if cell.is_roll:
                rolls[index].append(cell)
    if not rolls:
        return None

    most = max(map(len, rolls.values()))
    likely = [index for index in sorted(rolls) if len(rolls[index]) * 3 >= most]
    evidence = {
        index: _evidence(rows, index, rolls[index], is_leftmost=index == likely[0])
        for index in likely
    }
    best = max(likely, key=lambda index: evidence[index])
    if evidence[best].is_headed or most * 3 >= len(rows):
        return best
    return None


def _evidence(rows: list[Row], index: int, rolls: list[Cell], *, is_leftmost: bool) -> _Evidence:
    top_cells = (at(row, index) for row in rows[:_MOST_HEADER_ROWS])
    above_numbers = takewhile(lambda cell: not cell.spans, top_cells)
    headers = [cell.text for cell in above_numbers if heads_rolls(cell.text)]
    if any(stated_dice(header) and header != "%" for header in headers):
        return _CONCLUSIVE
    steps = list(pairwise(cell.spans for cell in rolls if cell.spans))
    following = sum(follows(above[-1].high, below[0].low) for above, below in steps)
    rising = sum(above[-1].high < below[0].low for above, below in steps)
    return _Evidence(
        is_under_a_die=False,
        runs_on=following * 2 >= len(steps),
        rises=rising * 4 >= len(steps) * 3,
        is_headed=bool(headers),
        is_more_than_a_count=not (is_leftmost and _only_counts(rows, index)),
    )


def _only_counts(rows: list[Row], index: int) -> bool:
    """Whether a column is mere row numbers, beside one with real ranges."""
    has_ranges_beside = any(at(row, index + 1).kind is Kind.RANGE for row in rows)
    if not has_ranges_beside or len(rows[0]) < 3:
        return False
    words = [text_at(row, index) for row in rows if not text_at(row, index).isdigit()]
    return len(words) < 2 and all(map(heads_count, words))
