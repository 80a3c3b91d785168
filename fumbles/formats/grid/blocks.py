"""Finding the tables in grids, among title rows, blank rows, repeated headers and notes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from fumbles.dice.ranges import try_range
from fumbles.formats.grid.cells import (
    NOTE,
    Grid,
    Row,
    at,
    filled,
    is_blank,
    is_dash,
    is_roll,
    lowest,
    text_at,
)
from fumbles.formats.grid.headers import heads_count, heads_rolls, stated_dice
from fumbles.loader.nodes import Text
from fumbles.text import fold, one_line

_SAMPLE = 300


@dataclass
class Block:
    """One table. `roll` is the index of its first column of ranges."""

    headings: tuple[str, ...]
    titles: list[str]
    header: Row
    roll: int
    rows: list[Row]
    doubtful: bool
    labels: list[Row] = field(default_factory=list)
    below: list[Row] = field(default_factory=list)

    @property
    def corner(self) -> Text:
        return (self.header or self.rows[0])[0]

    @property
    def start(self) -> int | None:
        return lowest(text_at(self.rows[0], self.roll))


def find_blocks(grids: Iterable[Grid]) -> list[Block]:
    blocks: list[Block] = []
    for grid in grids:
        found = _split(grid)
        if blocks and not found:
            blocks[-1].below += grid.rows
        for block in found:
            if blocks and _continues(blocks[-1], block):
                _absorb(blocks[-1], block)
            else:
                blocks.append(block)
    tables: list[Block] = []
    for block in blocks:
        # One row is a table only under a header that says so.
        if len(block.rows) > 1 or heads_rolls(text_at(block.header, block.roll)):
            tables.append(block)
        elif tables:
            tables[-1].below += block.rows + block.below
    return tables


def _split(grid: Grid) -> list[Block]:
    roll = _roll_column([row for row in grid.rows if len(row) > 1 and not is_blank(row)][:_SAMPLE])
    if roll is None:
        return []
    blocks: list[Block] = []
    pending: list[Row] = []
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


def _roll_column(rows: Sequence[Row]) -> int | None:
    """The column of ranges that is headed as such, or else the first."""
    counts: dict[int, int] = {}
    for row in rows:
        for index, cell in enumerate(row):
            if is_roll(cell.text):
                counts[index] = counts.get(index, 0) + 1
    most = max(counts.values(), default=0)
    likely = sorted(index for index, count in counts.items() if count * 3 >= most)
    headed = [
        index for index in likely if any(heads_rolls(text_at(row, index)) for row in rows[:20])
    ]
    if headed:
        return headed[0]
    if len(likely) > 1 and _numbers_the_rows(rows, likely[0], likely[1]):
        return likely[1]
    return likely[0] if likely and most * 3 >= len(rows) else None


def _numbers_the_rows(rows: Sequence[Row], first: int, second: int) -> bool:
    """Whether column `first` only counts, beside the real ranges in `second`."""
    plain = [text_at(row, first) for row in rows if not text_at(row, first).isdigit()]
    has_ranges = any(re.search(r"\d ?[-–] ?\d", text_at(row, second)) for row in rows)
    return has_ranges and len(plain) < 2 and all(map(heads_count, plain)) and len(rows[0]) > 2


def _is_data(row: Row, roll: int) -> bool:
    text = text_at(row, roll)
    return is_roll(text) or (is_dash(text) and any(is_roll(cell.text) for cell in row))


def _starts_anew(block: Block, pending: list[Row], row: Row) -> bool:
    headers = [each for each in pending if heads_rolls(text_at(each, block.roll))]
    start = lowest(text_at(row, block.roll))
    restarts = start is not None and start == block.start
    return restarts or any(_texts(each) != _texts(block.header) for each in headers)


def _open(grid: Grid, roll: int, pending: list[Row], first: Row) -> tuple[Block, list[Row]]:
    """The table that `first` is a row of, and what in `pending` came before that table."""
    top, bottom = _header_rows(pending, roll)
    header = _merged_header(pending[top:bottom], roll)
    start = top
    while start and is_blank(pending[start - 1]):
        start -= 1
    titles: list[str] = []
    while start and len(filled(pending[start - 1])) == 1:
        start -= 1
        titles.insert(0, one_line(filled(pending[start])[0].text))
    unreadable = [row for row in pending[bottom:] if not is_blank(row)]
    is_unlikely = roll > 0 and not heads_rolls(text_at(header, roll))
    doubtful = grid.doubtful or (is_unlikely and lowest(text_at(first, roll)) != 1)
    # A sentence is no title: the die in "Use this on a 1 with the d20." is not the table's.
    titles = [text for text in titles if len(text.split()) < 7 or text[-1] not in ".:"]
    block = Block(grid.headings, titles, header, roll, [], doubtful)
    _bridge(block, unreadable)
    return block, pending[:start]


def _header_rows(pending: list[Row], roll: int) -> tuple[int, int]:
    """Where in `pending` the header starts and ends. It may have no rows, or two."""
    places = [index for index, row in enumerate(pending) if not is_blank(row)]
    named = [index for index in places if heads_rolls(text_at(pending[index], roll))]
    if not named:
        named = [index for index in places if _could_head(pending[index], roll)]
    if not named:
        strays = [index for index in places if is_roll(text_at(pending[index], roll))]
        start = strays[0] if strays else len(pending)
        return start, start
    top = named[-1]
    row, above, below = pending[top], pending[top - 1] if top else [], pending[top + 1 : top + 2]
    if below and not text_at(below[0], roll) and _are_subheads(filled(below[0])):
        return top, top + 2
    words = [text for index, text in enumerate(_texts(row)) if text and index != roll]
    is_merged_down = bool(above) and at(above, roll) is at(row, roll)
    needs_groups = is_merged_down or len(set(words)) < len(words)
    return (top - 1 if needs_groups and len(filled(above)) > 1 else top), top + 1


def _are_subheads(cells: Row) -> bool:
    return len(cells) > 1 and not any(cell.text.endswith((".", "!")) for cell in cells)


def _could_head(row: Row, roll: int) -> bool:
    text = text_at(row, roll)
    has_more = len(filled(row)) > 1 or (not text and row[0] is not filled(row)[0])
    return has_more and not text[:1].isdigit()


def _merged_header(rows: list[Row], roll: int) -> Row:
    """One header from two, where each group in the upper row runs on until the next."""
    if len(rows) < 2:
        return rows[0] if rows else []
    header, group = [], ""
    for index in range(max(map(len, rows))):
        upper, lower = at(rows[0], index), at(rows[1], index)
        group = upper.text or (group if lower.text else "")
        if heads_rolls(lower.text):
            header.append(lower)
        else:
            header.append(lower.reworded(" ".join(dict.fromkeys([group, lower.text])).strip()))
        group = "" if index == roll and heads_rolls(group) else group
    return header


def _bridge(block: Block, between: list[Row]) -> None:
    """Sort the rows without a roll in mid-table. Any that could be a real row is kept, to fail."""
    for row in between:
        cells = filled(row)
        if is_blank(row) or _texts(row) == _texts(block.header):
            continue
        is_label = len(cells) == 1 and cells[0] is row[0]
        text = cells[0].text
        if is_label and (text[0].isupper() or NOTE.match(text)):
            block.labels.append(row)
        else:
            block.rows.append(row)


def _close(block: Block, after: list[Row]) -> None:
    """Sort the rows under the last roll into notes, and rows that are kept, to fail."""
    is_apart = False
    for row in after:
        is_apart = is_apart or is_blank(row)
        if is_blank(row):
            continue
        roll, first = text_at(row, block.roll), filled(row)[0]
        is_numbered = roll[:1].isdigit() and (len(filled(row)) > 1 or not is_apart)
        is_alone = len(filled(row)) == 1 and first is row[0] and not first.text[0].islower()
        is_prose = NOTE.match(first.text) or roll.endswith(":") or _is_cut_at_a_comma(block, row)
        is_note = (is_apart or is_alone or is_prose) and not is_numbered
        (block.below if is_note else block.rows).append(row)


def _is_cut_at_a_comma(block: Block, row: Row) -> bool:
    """Whether `row` is one sentence over two cells, in a table whose texts start with a capital."""
    roll, rest = text_at(row, block.roll), text_at(row, block.roll + 1)
    usual = text_at(block.rows[0], block.roll + 1)
    return len(roll.split()) > 2 and rest[:1].islower() and not usual[:1].islower()


def _continues(first: Block, second: Block) -> bool:
    """Whether `second` is the rest of a table that a page or a subheading cut in two."""
    last = try_range(text_at(first.rows[-1], first.roll))
    own_words = [*second.titles, *second.headings[-1:]] if first.headings != second.headings else []
    ends_as_d66 = second.start == 11 and text_at(second.rows[-1], second.roll).endswith("66")
    return (
        last is not None
        and second.start == last[-1].high + 1
        and (first.roll, first.doubtful) == (second.roll, second.doubtful)
        and _texts(second.header) in ([], _texts(first.header))
        and not (ends_as_d66 or any(map(stated_dice, own_words)))
    )


def _absorb(first: Block, second: Block) -> None:
    first.rows += second.rows
    first.labels += second.labels
    first.below += second.below
    shared = tuple(heading for heading in first.headings if heading in second.headings)
    first.headings = shared or first.headings


def _texts(row: Row) -> list[str]:
    texts = [fold(cell.text) for cell in row]
    while texts and not texts[-1]:
        texts.pop()
    return texts
