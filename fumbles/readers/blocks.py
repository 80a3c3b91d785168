"""Finds the tables in grids, among title rows, blank rows, repeated headers and notes."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from fumbles.readers.cells import NOTE, Cell, Cells, Grid, at, filled, is_blank, text_at
from fumbles.readers.header_rows import header_rows, merged_header, unnumbered_header
from fumbles.readers.headers import heads_rolls, stated_dice
from fumbles.readers.roll_column import roll_column
from fumbles.text import fold, one_line


@dataclass
class Block:
    """The rows of one table. `roll` is where they have their numbers, if they have any.

    `subheadings` stood among its rows, and `below` under them.
    """

    grid: Grid
    titles: list[str]
    header: Cells
    roll: int | None
    rows: list[Cells]
    doubtful: bool
    subheadings: list[Cells] = field(default_factory=list)
    below: list[Cells] = field(default_factory=list)

    @property
    def corner(self) -> Cell:
        return (self.header or self.rows[0])[0]

    @property
    def names(self) -> list[str]:
        """What it is called, nearest first."""
        return [*self.titles, *self.grid.headings[-1:]]

    def roll_in(self, row: Cells) -> Cell:
        return at(row, self.roll or 0)


def find_blocks(grids: Iterable[Grid]) -> list[Block]:
    """The tables with numbers, and after them those without."""
    blocks: list[Block] = []
    unnumbered: list[Block] = []
    for grid in grids:
        found = [] if grid.shape == "prose" else _split(grid)
        if not found and grid.shape != "prose":
            unnumbered += _unnumbered(grid)
        if blocks and not found and grid.shape != "list":
            blocks[-1].below += grid.rows
        for block in found:
            if blocks and _continues(blocks[-1], block):
                _absorb(blocks[-1], block)
            else:
                blocks.append(block)
    tables: list[Block] = []
    for block in blocks:
        # One row is a table only under a header that says so.
        if len(block.rows) > 1 or heads_rolls(block.roll_in(block.header).text):
            tables.append(block)
        elif tables:
            tables[-1].below += block.rows + block.below
    return tables + unnumbered


def _unnumbered(grid: Grid) -> list[Block]:
    """Rows with no numbers are surely a table only where a die is named that fits them."""
    above, header, rows = unnumbered_header([row for row in grid.rows if not is_blank(row)], grid)
    block = Block(grid, [*grid.titles, *above], header, None, rows, True)
    dice = stated_dice(" ".join([*block.names, *(cell.text for cell in header)]))
    block.doubtful = not any((die.lowest, die.highest) == (1, len(rows)) for die in dice)
    has_text = any(not cell.is_roll for row in rows for cell in filled(row))
    return [block] if len(rows) > 1 and has_text else []


def _split(grid: Grid) -> list[Block]:
    roll = roll_column(grid.rows)
    if roll is None:
        return []
    blocks: list[Block] = []
    pending: list[Cells] = []
    for row in grid.rows:
        if not _is_data(row, roll) or not (blocks or len(filled(row)) > 1):
            pending.append(row)
            continue
        if not blocks or (pending and _starts_anew(blocks[-1], pending, row)):
            block, earlier = _open(grid, roll, pending, row)
            if blocks:
                _close(blocks[-1], earlier)
            blocks.append(block)
        else:
            _bridge(blocks[-1], pending)
        blocks[-1].rows.append(row)
        pending = []
    if blocks:
        _close(blocks[-1], pending)
    if len(blocks) > 1 and len(blocks[-1].rows) == 1 and not blocks[-1].header:
        # One row is no table of its own, so it is a stray of the one above, and must not vanish.
        stray = blocks.pop()
        _absorb(blocks[-1], stray)
    return blocks


def _is_data(row: Cells, roll: int) -> bool:
    cell = at(row, roll)
    return cell.is_roll or (cell.kind == "dash" and any(each.is_roll for each in row))


def _starts_anew(block: Block, pending: list[Cells], row: Cells) -> bool:
    headers = [each for each in pending if heads_rolls(block.roll_in(each).text)]
    start = block.roll_in(row).low
    restarts = start is not None and start == block.roll_in(block.rows[0]).low
    return restarts or any(_texts(each) != _texts(block.header) for each in headers)


def _open(grid: Grid, roll: int, pending: list[Cells], first: Cells) -> tuple[Block, list[Cells]]:
    """The table that `first` is a row of, and what in `pending` came before that table."""
    top, bottom = header_rows(pending, roll)
    header = merged_header(pending[top:bottom], roll)
    start = top
    while start and is_blank(pending[start - 1]):
        start -= 1
    titles: list[str] = []
    while start and len(filled(pending[start - 1])) == 1:
        start -= 1
        titles.insert(0, one_line(filled(pending[start])[0].text))
    is_unlikely = roll > 0 and not heads_rolls(text_at(header, roll))
    doubtful = grid.doubtful or (is_unlikely and at(first, roll).low != 1)
    grid = grid._replace(preface=" ".join([grid.preface, *titles]))
    # A sentence is no title: the die in "Use this on a 1 with the d20." is not the table's.
    titles = [text for text in titles if len(text.split()) < 7 or text[-1] not in ".:"]
    block = Block(grid, [*grid.titles, *titles], header, roll, [], doubtful)
    _bridge(block, pending[bottom:])
    return block, pending[:start]


def _bridge(block: Block, between: list[Cells]) -> None:
    """Drop blank rows and subheadings. Keep any other row, so that the loader reports it."""
    for row in between:
        cells = filled(row)
        if is_blank(row) or _texts(row) == _texts(block.header):
            continue
        is_label = len(cells) == 1 and cells[0] is row[0]
        text = cells[0].text
        if is_label and (text[0].isupper() or NOTE.match(text) or block.grid.shape == "list"):
            block.subheadings.append(row)
        else:
            block.rows.append(row)


def _close(block: Block, after: list[Cells]) -> None:
    """Set the notes under a table aside. Keep any other row, so that the loader reports it."""
    is_apart = False
    for row in after:
        is_apart = is_apart or is_blank(row)
        if is_blank(row):
            continue
        roll, first = block.roll_in(row).text, filled(row)[0]
        is_numbered = roll[:1].isdigit() and (len(filled(row)) > 1 or not is_apart)
        is_alone = len(filled(row)) == 1 and first is row[0] and not first.text[0].islower()
        is_prose = NOTE.match(first.text) or roll.endswith(":") or _is_cut_at_a_comma(block, row)
        is_note = (is_apart or is_alone or is_prose) and not is_numbered
        (block.below if is_note else block.rows).append(row)


def _is_cut_at_a_comma(block: Block, row: Cells) -> bool:
    """Whether `row` is one sentence over two cells, in a table whose texts start with a capital."""
    beside = (block.roll or 0) + 1
    roll, rest, usual = (
        block.roll_in(row).text,
        text_at(row, beside),
        text_at(block.rows[0], beside),
    )
    return len(roll.split()) > 2 and rest[:1].islower() and not usual[:1].islower()


def _continues(first: Block, second: Block) -> bool:
    """Whether `second` is the rest of a table that a page or a subheading cut in two."""
    last, start = first.roll_in(first.rows[-1]).spans, second.roll_in(second.rows[0]).low
    own_words = second.names if first.grid.headings != second.grid.headings else []
    ends_as_d66 = start == 11 and second.roll_in(second.rows[-1]).text.endswith("66")
    return (
        bool(last)
        and start == last[-1].high + 1
        and (first.roll, first.doubtful) == (second.roll, second.doubtful)
        and _texts(second.header) in ([], _texts(first.header))
        and not (ends_as_d66 or any(map(stated_dice, own_words)))
    )


def _absorb(first: Block, second: Block) -> None:
    first.rows += second.rows
    first.subheadings += second.subheadings
    first.below += second.below
    shared = tuple(heading for heading in first.grid.headings if heading in second.grid.headings)
    first.grid = first.grid._replace(headings=shared or first.grid.headings)


def _texts(row: Cells) -> list[str]:
    texts = [fold(cell.text) for cell in row]
    while texts and not texts[-1]:
        texts.pop()
    return texts
