"""Finds the tables in rows of cells, among title rows, repeated headers and notes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from fumbles.readers import headers
from fumbles.readers.cells import (
    Cell,
    Cells,
    Grid,
    Shape,
    as_one_cell,
    at,
    each_follows,
    filled,
    follows,
    is_blank,
    mostly,
)
from fumbles.readers.headers import heads_a_count, heads_an_end, heads_rolls, says_only, stated_dice
from fumbles.text import fold, one_line

_ROWS_SAMPLED = 300
# A column counts only if it has a number for one row in so many.
_SPARSEST = 3
_MOST_TITLE_ROWS = 3
_MOST_WORDS_IN_A_TITLE = 6
_MOST_WORDS_IN_A_LABEL = 3
_LONGEST_HEADER = 60
_SIDEWAYS = "the rolls run across the top; give each a row of its own, like '| 1-3 | You slip |'"


def tables_in(rows: list[Cells], marked: int = 0) -> list[Grid]:
    """The tables that stand in `rows`, one under another.

    The format has `marked` so many rows at the top as the header.
    """
    if corner := _corner_of_rolls_across(rows):
        corner.fault = _SIDEWAYS
        return [Grid([[corner]])]
    if marked and (at(rows[0], 0).is_roll or is_blank(rows[marked - 1])):
        marked = 0
    roll = _roll_column(rows)
    if roll is None:
        return unnumbered([row for row in rows if not is_blank(row)], marked)

    tables: list[Grid] = []
    numbered, rest = _at_each_roll(rows, roll, marked)
    for between, row in numbered:
        if not tables or _starts_anew(tables[-1], between, roll, at(row, roll)):
            top = _top_of_a_table(between, roll, at(row, roll), marked=0 if tables else marked)
            if tables:
                _end_table(tables[-1], top.above, roll)
            tables.append(top.table)
            _add_between(top.table, top.under_the_header)
        else:
            _add_between(tables[-1], between)
        tables[-1].rows.append(row)
    if tables:
        _end_table(tables[-1], rest, roll)
    return tables


def _at_each_roll(
    rows: list[Cells], roll: int, marked: int
) -> tuple[list[tuple[list[Cells], Cells]], list[Cells]]:
    """Each row that has a roll, after the rows since the last such, and then those at the end."""
    numbered: list[tuple[list[Cells], Cells]] = []
    between = rows[:marked]
    for row in rows[marked:]:
        key = at(row, roll)
        # A dash stands for the roll where another situation has one.
        has_a_roll = key.is_roll or (key.text and key.is_empty and any(c.is_roll for c in row))
        # Above the first table, a number on its own is a title.
        if has_a_roll and (numbered or len(filled(row)) > 1):
            numbered.append((between, row))
            between = []
        else:
            between.append(row)
    return numbered, between


class _Top(NamedTuple):
    """A `table` with its titles and header but no rows yet, and the rows on each side of those."""

    above: list[Cells]
    table: Grid
    under_the_header: list[Cells]


def _top_of_a_table(rows: list[Cells], roll: int, first_roll: Cell, marked: int) -> _Top:
    over_the_header, header, under_it = _around_the_header(rows, roll, marked)
    above, lines = _around_the_titles(over_the_header)
    name = at(header, roll).text
    is_headed = _heads_rolls_or_low_ends(name) or says_only(name, headers.WEIGHTS)
    shape = Shape.CHART if is_headed or roll == 0 or first_roll.low == 1 else Shape.ASIDE
    titles = _titles(lines)
    notes = [line for line in lines if line not in titles]
    table = Grid([], header, roll, shape, titles=titles, preface=" ".join(lines), notes=notes)
    return _Top(above, table, under_it)


def _corner_of_rolls_across(rows: list[Cells]) -> Cell | None:
    """The first cell of a table that lies on its side, with no rolls down its left."""
    wide = [filled(row) for row in rows[:_ROWS_SAMPLED] if len(filled(row)) > 2]
    if len(wide) < 2 or any(row[0].is_roll for row in wide[1:]):
        return None
    corner, *rolls = wide[0]
    is_a_corner = follows(corner, rolls[0]) or heads_rolls(corner.text)
    return corner if is_a_corner and all(each_follows(rolls)) else None


class _Numbers(NamedTuple):
    """The numbers in a column, and the texts above them, among which is any header."""

    cells: list[Cell]
    heads: list[str]
    is_first: bool

    @property
    def climb(self) -> list[bool]:
        readable = (cell for cell in self.cells if cell.spans)
        return [above.high < below.low for above, below in pairwise(readable)]

    @property
    def have_ranges(self) -> bool:
        return any(cell.is_range for cell in self.cells)

    def are_under(self, words: frozenset[str]) -> bool:
        return any(says_only(text, words) for text in self.heads)

    def are_headed_as_rolls(self) -> bool:
        """A column headed Dice may hold the damage, and one headed % the chances."""
        named = [text for text in self.heads if text != "%" and _heads_rolls_or_low_ends(text)]
        return any(map(stated_dice, named)) or (bool(named) and mostly(self.climb or [True]))

    def could_be_rolls(self) -> bool:
        run_on = mostly(each_follows(self.cells))
        if self.are_under(headers.LABELLED):
            return self.is_first and run_on and not self.are_under(headers.WEIGHTS)
        rise = mostly(self.climb) and (all(self.climb) or not any(self.heads))
        return self.is_first or run_on or rise

    def are_weights(self) -> bool:
        return self.are_under(headers.WEIGHTS) or all(
            cell.text.endswith("%") for cell in self.cells
        )


def _roll_column(all_rows: list[Cells]) -> int | None:
    """The column of numbers whose header says so, or else the leftmost that could be the rolls."""
    rows = [row for row in all_rows[:_ROWS_SAMPLED] if len(filled(row)) > 1]
    found: dict[int, list[Cell]] = defaultdict(list)
    for row in rows:
        for index, cell in enumerate(row):
            if cell.is_roll:
                found[index].append(cell)
    most = max(map(len, found.values()), default=0)

    columns: dict[int, _Numbers] = {}
    for index in sorted(index for index in found if len(found[index]) * _SPARSEST >= most):
        above = takewhile(lambda cell: not cell.spans, [at(row, index) for row in rows])
        is_first = any(at(row, index) is filled(row)[0] for row in rows[-2:])
        columns[index] = _Numbers(found[index], [cell.text for cell in above], is_first)
        # Mere row numbers may stand before the real ranges.
        left = columns.get(index - 1)
        is_a_count = left and not left.have_ranges and all(map(heads_a_count, left.heads))
        if is_a_count and columns[index].have_ranges and len(rows[-1]) > 2:
            del columns[index - 1]

    if any(numbers.are_under(headers.WEIGHTS) for numbers in columns.values()):
        columns = {
            i: numbers for i, numbers in columns.items() if not numbers.are_under(headers.IDS)
        }
    tests = [_Numbers.are_headed_as_rolls]
    if most * _SPARSEST >= len(rows):
        tests += [_Numbers.could_be_rolls, _Numbers.are_weights]
    return next((index for holds in tests for index in columns if holds(columns[index])), None)


def _heads_rolls_or_low_ends(text: str) -> bool:
    return heads_rolls(text) or heads_an_end(text, headers.LOW_ENDS)


def _starts_anew(table: Grid, between: list[Cells], roll: int, key: Cell) -> bool:
    """Whether a row starts another table: the numbers start again, or there is a new header."""
    if between and key.spans and key.low == at(table.rows[0], roll).low:
        return True
    return any(heads_rolls(at(row, roll).text) and not _same(row, table.header) for row in between)


def _around_the_header(
    rows: list[Cells], roll: int, marked: int
) -> tuple[list[Cells], Cells, list[Cells]]:
    """Split the rows before a table's first at its header, which may take up two of them.

    That is the last row that names the rolls, else the marked one, else the last of several cells.
    """
    over_rolls = [
        place for place, row in enumerate(rows) if _heads_rolls_or_low_ends(at(row, roll).text)
    ]
    of_several = [
        place
        for place, row in enumerate(rows)
        if not _has_only_a_first_cell(row)
        and not is_blank(row)
        and not at(row, roll).text[:1].isdigit()
    ]
    places = over_rolls or list(range(marked)) or of_several
    if not places:
        return rows, [], []
    place = places[-1]
    above, header, below = rows[:place], rows[place], rows[place + 1 :]

    subheads = filled(below[0]) if below and not at(below[0], roll).text else []
    if len(subheads) > 1 and not any(cell.ends_sentence for cell in subheads):
        return above, _merged(header, below[0], roll), below[1:]
    if above and len(filled(above[-1])) > 1:
        names = [fold(cell.text) for cell in header[roll + 1 :] if cell.text]
        if len(set(names)) < len(names) or at(above[-1], roll) is at(header, roll):
            return above[:-1], _merged(above[-1], header, roll), below
    return above, header, below


def _merged(groups: Cells, subheads: Cells, roll: int) -> Cells:
    """One header from two, where each group in the upper row runs on until the next."""
    header = []
    group = ""
    for index in range(max(len(groups), len(subheads))):
        upper, lower = at(groups, index), at(subheads, index)
        if upper.text or not lower.text:
            group = upper.text
        if heads_rolls(lower.text) or group == lower.text:
            header.append(lower)
        elif (
            upper.text
            and upper is not at(groups, max(index - 1, 0))
            and says_only(lower.text, headers.PROSE)
        ):
            # Over Name and Effect, Melee is one situation, whose parts those are.
            header.append(upper)
        else:
            header.append(lower.with_text(f"{group} {lower.text}"))
        if index == roll and heads_rolls(group):
            group = ""
    return header


def _around_the_titles(rows: list[Cells]) -> tuple[list[Cells], list[str]]:
    """Split off the rows of one cell at the end, past any blank ones, as lines of text."""
    above = list(rows)
    while above and is_blank(above[-1]):
        above.pop()
    lines = []
    while above and len(filled(above[-1])) == 1:
        lines.append(one_line(filled(above.pop())[0].text))
    return above, lines[::-1]


def _titles(lines: list[str]) -> tuple[str, ...]:
    """A sentence is no title: the die in "Use this on a 1 with the d20." is not the table's."""
    return tuple(
        line
        for line in lines
        if len(line.split()) <= _MOST_WORDS_IN_A_TITLE or not line.endswith((".", ":"))
    )


def _add_between(table: Grid, rows: list[Cells]) -> None:
    """Set subheadings aside. Any other row is kept, so that it is reported as having no roll."""
    for row in rows:
        if is_blank(row) or _same(row, table.header):
            continue
        if _has_only_a_first_cell(row) and (row[0].text[0].isupper() or row[0].is_note):
            table.subheadings.append(row[0])
        else:
            table.rows.append(row)


def _end_table(table: Grid, rows: list[Cells], roll: int) -> None:
    """Set the notes under a table aside. Any other row is kept, so that it is reported."""
    is_apart = False
    for row in rows:
        if is_blank(row):
            is_apart = True
            continue
        first, *more = filled(row)
        key = at(row, roll).text
        if key[:1].isdigit():
            is_a_note = is_apart and not more
        else:
            # In CSV, a comma cuts a sentence in two.
            is_one_sentence = not more or (" " in key and more[0].text[0].islower())
            is_a_remark = first is row[0] and is_one_sentence and not first.text[0].islower()
            is_a_note = is_apart or is_a_remark or first.is_note or key.endswith(":")
        (table.below if is_a_note else table.rows).append(row)
        if is_a_note:
            table.notes.append(as_one_cell([first, *more], between=", ").text.replace(":,", ":"))


def _has_only_a_first_cell(row: Cells) -> bool:
    return filled(row) == row[:1]


def _same(one: Cells, other: Cells) -> bool:
    return [fold(cell.text) for cell in filled(one)] == [fold(cell.text) for cell in filled(other)]


def unnumbered(rows: list[Cells], marked: int = 0) -> list[Grid]:
    """The table in rows that have no numbers, under any titles and its header."""
    has_columns = any(len(filled(row)) > 1 for row in rows)
    if marked:
        title_count = marked - 1
    elif has_columns:
        title_count = len(
            list(takewhile(lambda row: len(filled(row)) == 1, rows[:_MOST_TITLE_ROWS]))
        )
        labels = [cell.text for cell in rows[title_count]]
        are_short = all(len(text.split()) <= _MOST_WORDS_IN_A_LABEL for text in labels)
        has_a_part = any(says_only(text, headers.PARTS) for text in labels)
        if (are_short or has_a_part) and not any(text.endswith(".") for text in labels):
            marked = title_count + 1
    else:
        title_count = _lines_over_a_list([filled(row)[0] for row in rows])

    results = rows[marked or title_count :]
    if len(results) < 2 or all(cell.is_roll for row in results for cell in filled(row)):
        return []
    lines = (one_line(filled(row)[0].text) for row in rows[:title_count])
    titles = tuple(line for line in lines if not says_only(line, headers.TEXTS))
    return [
        Grid(results, rows[marked - 1] if marked else [], shape=Shape.UNNUMBERED, titles=titles)
    ]


def _lines_over_a_list(lines: list[Cell]) -> int:
    """How many lines at the top of a bare list are its name and its header, and no results."""
    tops = [line.text for line in takewhile(_may_be_a_title, lines[:2])]
    for count, text in reversed(list(enumerate(tops, 1))):
        if heads_rolls(text) or says_only(text, headers.PARTS):
            return count
    if not tops:
        return 0
    has_its_die = any(len(die.naturals) == len(lines) - 1 for die in stated_dice(tops[0]))
    stands_out = tops[0].endswith(":") or all(line.ends_sentence for line in lines[1:])
    is_a_name = stands_out or headers.speaks_of_fumbles(tops[:1])
    return 1 if has_its_die or (is_a_name and len(lines) not in headers.COMMON_SIDES) else 0


def _may_be_a_title(line: Cell) -> bool:
    return len(line.text) <= _LONGEST_HEADER and not line.text.endswith((".", "!", "?"))


def rejoined(grids: Iterable[Grid]) -> list[Grid]:
    """The grids, with each that only goes on from the last numbered one joined to that.

    One row is a table only under a header that says so. Otherwise it is a note on the last.
    """
    # Each table has lists of its own, which its later pieces are added to.
    whole: list[Grid] = []
    last = None
    for grid in grids:
        if grid.roll is None:
            whole.append(grid)
        elif last is not None and _goes_on(whole[last], grid, grid.roll):
            whole[last] = _joined(whole[last], grid)
        elif len(grid.rows) > 1 or heads_rolls(at(grid.header, grid.roll).text):
            last = len(whole)
            whole.append(_joined(replace(grid, rows=[], subheadings=[], below=[], notes=[]), grid))
        elif last is not None:
            whole[last].below.extend(grid.rows + grid.below)
    return whole


def _joined(table: Grid, piece: Grid) -> Grid:
    table.rows.extend(piece.rows)
    table.subheadings.extend(piece.subheadings)
    table.below.extend(piece.below)
    table.notes.extend(piece.notes)
    shared = tuple(heading for heading in table.headings if heading in piece.headings)
    return replace(table, shape=min(table.shape, piece.shape), headings=shared or table.headings)


def _goes_on(first: Grid, second: Grid, roll: int) -> bool:
    """Whether `second` is the rest of a table that a page or a subheading cut in two."""
    if first.roll != roll or (second.header and not _same(first.header, second.header)):
        return False
    start, end = at(second.rows[0], roll), at(second.rows[-1], roll)
    if first.headings == second.headings and start is end and second.shape is Shape.CHART:
        # A stray row must not vanish. Under its table, it is reported if it does not fit.
        return not second.header or follows(at(first.rows[-1], roll), start)
    last = at(first.rows[-1], roll)
    if any(die.highest == last.high for die in stated_dice(" ".join(first.captions))):
        return first.headings == second.headings and follows(last, start)
    is_a_whole_d66 = (start.low, end.high) == (11, 66)
    has_own_die = first.headings != second.headings and any(map(stated_dice, second.captions))
    return follows(last, start) and not (is_a_whole_d66 or has_own_die)
