"""Reads a grid as a table: checks its cells, and finds its columns, its legend and its die.

A die is *given* by the user, the layout or the header over the rolls. It is *titled* if a title or
a heading names it, and *proven* if the rows run from its lowest face to its highest.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path

from fumbles import limits
from fumbles.dice.dice import D66, Dice, one_die
from fumbles.dice.notation import parse_die, with_sides
from fumbles.dice.ranges import (
    OPEN,
    Range,
    Span,
    counted_from_zero,
    gaps,
    looks_like_date,
    place_zeros,
)
from fumbles.loader.charts import check_size, check_width
from fumbles.loader.checker import Checker
from fumbles.marks import Option, Text
from fumbles.model.tables import Reading, Source
from fumbles.readers.cells import Cell, Cells, Grid, Tally, as_one_cell, at, filled
from fumbles.readers.columns import EMPTY, GridColumn, read_legend
from fumbles.readers.drafts import FoundChart, FoundRow, FoundTable
from fumbles.readers.headers import COMMON_SIDES, added_to_die, heads_a_count, stated_dice
from fumbles.readers.layouts import read_layout
from fumbles.text import DITTOS, listed, one_line, quoted

_MOST_SCRATCH_CELLS = 2
_MOST_NOTES = 50
# Words, and no label such as `Roll:`.
_A_HEADER = re.compile(r"[^\W\d][^:]*")
_SHEET_ERRORS = ("#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#ERROR!")

_SIDES_THAT_EXIST = {*range(1, 9), *COMMON_SIDES, 14, 16, 24, 30, 1000, 10_000, 100_000}


def read_table(grid: Grid, file: str, source: Source) -> FoundTable:
    checker, notes = Checker(file), Checker(file)
    Tally(file).add(max(map(len, grid.rows)) * len(grid.rows))
    _name_places(grid)
    grid = _without_scratch(grid, checker)
    _check_cells(grid, checker)
    layout, columns = read_layout(_tidied(grid), source, checker)
    results = [cell for column in columns for cell in column.results]
    check_size(checker, grid.rows[-1][0], len(columns[0].rolls), len(results))
    for blank in [cell for cell in results if cell.text == EMPTY][:1]:
        notes.remark(blank, "this cell is empty, and a roll that lands on it says so")

    maker = ChartMaker(grid, checker)
    charts = [maker.chart(column, source) for column in columns]
    subtables = [maker.chart(column, Source()) for column in columns[0].subtables]
    have_one_die = all(column.rolls == columns[0].rolls for column in columns)
    reading = Reading(
        layout,
        side_by_side=len(columns) > 1 and have_one_die and source.layout is None,
        gaps=tuple(maker.gaps.remarks),
        headers=tuple(dict.fromkeys(word for column in columns for word in column.words)),
        under=grid.headings[::-1],
    )
    legend = read_legend(grid.below, results)
    explained = [cell.text for cell in legend.values()]
    return FoundTable(
        title=next(iter(grid.captions), Path(file).stem),
        columns=charts,
        reading=reading,
        warnings=tuple(checker.remarks),
        hints=tuple(maker.hints.remarks),
        remarks=tuple(notes.remarks),
        subtables=subtables,
        legend=legend,
        notes=[
            note for note in grid.notes[:_MOST_NOTES] if not any(text in note for text in explained)
        ],
    )


def read_as_columns(grids: Sequence[Grid], file: str, source: Source) -> FoundTable:
    """Make one table of several that a file sets out as its columns, each with its own rows."""
    parts = [read_table(grid, file, source) for grid in grids]
    columns = []
    for grid, part in zip(grids, parts, strict=True):
        for chart in part.columns:
            # A part with columns of its own gives each a longer name, such as `melee axe`.
            name = f"{grid.column_name} {chart.name.text}" if part.columns[1:] else grid.column_name
            columns.append(chart._replace(name=chart.name.with_text(name)))
    under = parts[0].reading.under[1:]
    reading = Reading(
        "a table for each column",
        side_by_side=True,
        gaps=tuple(gap for part in parts for gap in part.reading.gaps),
        headers=tuple(dict.fromkeys(word for part in parts for word in part.reading.headers)),
        under=under,
    )
    return FoundTable(
        title=next(iter(under), Path(file).stem),
        columns=columns,
        reading=reading,
        warnings=tuple(warning for part in parts for warning in part.warnings),
        hints=tuple(hint for part in parts for hint in part.hints),
        notes=[note for part in parts for note in part.notes],
    )


def _name_places(grid: Grid) -> None:
    """Where the parser gives no line, a problem names the table and the row."""
    table = f"table {quoted(grid.captions[0])}" if grid.captions else "the table"
    for number, row in enumerate([grid.header, *grid.rows]):
        for cell in row:
            if not cell.line:
                cell.place = f"{table}, row {number}" if number else table


def _without_scratch(grid: Grid, checker: Checker) -> Grid:
    """Leave out a stray cell or two past an empty column, such as a sheet's own dice roller."""
    rows = [grid.header, *grid.rows]
    columns = [filled([at(row, index) for row in rows]) for index in range(max(map(len, rows)))]
    used = [index for index, cells in enumerate(columns) if len(cells) > _MOST_SCRATCH_CELLS]
    width = max(used, default=len(columns)) + 1
    scratch = [cell for cells in columns[width:] for cell in cells]
    is_headed = any(cells[1:] and _A_HEADER.fullmatch(cells[0].text) for cells in columns[width:])
    if len(used) < 2 or not scratch or columns[width] or is_headed:
        return grid
    cause = f"{quoted(scratch[0].text)} stands apart, and is left out"
    checker.remark(scratch[0], f"{cause}; move it beside its row, or hide its column")
    return replace(grid, header=grid.header[:width], rows=[row[:width] for row in grid.rows])


def _check_cells(grid: Grid, checker: Checker) -> None:
    """Report what is wrong, or was set aside, whatever the layout."""
    check_width(checker, grid.corner, len(filled(grid.rows[0])) - 1)
    for row in [grid.header, *grid.rows]:
        for index, cell in enumerate(row):
            if cell.fault:
                checker.problem(cell, cell.fault)
            elif cell.text in _SHEET_ERRORS:
                mend = "format the cell as text, and type it again"
                checker.problem(cell, f"{cell.text} is a spreadsheet's error, not a result; {mend}")
            elif cell.text and 1 < len(grid.header) <= index:
                cause = f"this row has more cells than the header's {len(grid.header)}"
                advice = "quote text that holds the separator, or write a pipe as \\|"
                checker.problem(cell, f"{cause}; {advice}")
            elif index != grid.roll and cell.text[:1].isdigit() and looks_like_date(cell.text):
                checker.remark(cell, f"{quoted(cell.text)} may be a range that became a date")
    checker.stop_if_faulty()
    if grid.subheadings:
        texts = listed((quoted(cell.text) for cell in grid.subheadings), "and")
        verb = "have no roll, and are" if grid.subheadings[1:] else "has no roll, and is"
        checker.remark(grid.subheadings[0], f"{texts} {verb} left out")


def _tidied(grid: Grid) -> Grid:
    """The grid as a rectangle with its dittos filled in, less any column that says nothing."""
    width = max(map(len, grid.rows))
    rows: list[Cells] = []
    for row in grid.rows:
        cells = [at(row, index) for index in range(width)]
        for index, cell in enumerate(cells if rows else []):
            if not cell.is_literal and cell.text.lower() in DITTOS:
                cells[index] = rows[-1][index].moved_to(cell)
        if rows and _only_finishes(rows[-1], cells, grid.roll):
            cells = list(map(as_one_cell, zip(rows.pop(), cells, strict=True)))
        rows.append(cells)
    header = [at(grid.header or [rows[0][0].with_text("")], index) for index in range(width)]
    grid = replace(grid, rows=rows, header=[cell.with_text(one_line(cell.text)) for cell in header])

    def says_nothing(index: int) -> bool:
        texts = [cell.text for cell in grid.column(index)]
        is_a_count = index < (grid.roll or 0) and heads_a_count(header[index].text)
        return not any(texts) or (is_a_count and all(map(str.isdigit, texts)))

    return grid.without(set(filter(says_nothing, range(width))))


def _only_finishes(above: Cells, row: Cells, roll: int | None) -> bool:
    """Whether a row has no roll, and only goes on with the sentences of the one above."""
    pairs = [(upper, lower) for upper, lower in zip(above, row, strict=True) if lower.text]
    reads_on = all(lower.text[0].islower() and not upper.ends_sentence for upper, lower in pairs)
    return roll is not None and not row[roll].text and reads_on


class ChartMaker:
    """Makes a chart of each column. Faults and warnings go to `checker`.

    `hints` are worth saying only if the table then fails to load, and `gaps` only in a check.
    """

    def __init__(self, grid: Grid, checker: Checker) -> None:
        self._grid = grid
        self.hints = Checker(checker.file)
        self.gaps = Checker(checker.file)
        self._checker = checker
        # Columns that share their rolls are settled once.
        self._settled: dict[tuple[Cell, ...], tuple[Dice, list[Range], list[Span]]] = {}

    def chart(self, column: GridColumn, source: Source) -> FoundChart:
        """The column with its die, a range for each row, and an empty row for each gap."""
        keys = tuple(column.rolls)
        if keys not in self._settled:
            self._settled[keys] = self._settle(column, source)
        die, ranges, missing = self._settled[keys]
        entries = zip(keys, ranges, column.results, strict=True)
        rows = [FoundRow(key, spans, (result,)) for key, spans, result in entries]
        rows += [FoundRow(keys[0], (gap,), results=()) for gap in missing]
        with_a_die = filter(stated_dice, [column.roll_header.text, *self._grid.captions])
        return FoundChart(column.name, die, rows, added_to_die(next(with_a_die, "")))

    def _settle(self, column: GridColumn, source: Source) -> tuple[Dice, list[Range], list[Span]]:
        checker, keys = self._checker, column.rolls
        written = [key.spans or checker.range(key) for key in keys]
        if not keys:
            checker.problem(
                column.roll_header, "this column has no rolls; fill it in, or remove it"
            )
        checker.stop_if_faulty()

        headed = next(iter(stated_dice(column.roll_header.text)), None)
        given = parse_die(source.die) if source.die else column.die or headed
        titled = stated_dice("; ".join(self._grid.captions))
        stated = given or next(iter(titled), None)
        ranges = place_zeros([key.text for key in keys], written, stated)
        if source.upper_bounds:
            ranges = _from_upper_bounds(ranges, stated)
        else:
            self._check_for_upper_bounds(ranges, stated, keys[0])

        proven = _proven(ranges)
        if given is None:
            titled = [counted_from_zero(ranges, die) for die in titled]
            die = self._inferred(proven, titled, ranges, column)
        elif given == D66 and proven == one_die(66):
            die = proven
        else:
            die = counted_from_zero(ranges, given)
            if given is headed and proven and proven != die:
                clash = f"the header says {die}, but the rows fit {proven}"
                checker.remark(keys[0], Text(f"{clash}; if that is right, add ", _option(proven)))

        missing = _few_gaps(ranges, die)
        if missing:
            rows = zip(keys, ranges, strict=True)
            place = next((key for key, spans in rows if spans[0].low > missing[0].high), keys[-1])
            fault = f"the {die} has no row for {listed(map(str, missing), 'and')}"
            checker.remark(place, f"{fault}, so that rolls again")
            self.gaps.remark(place, f"{fault}; add one, or widen a range")
        return die, ranges, missing

    def _check_for_upper_bounds(
        self, ranges: list[Range], stated: Dice | None, place: Cell
    ) -> None:
        """Rows of single, rising numbers that leave most totals out are likely to be that."""
        numbers = [spans[0].low for spans in ranges]
        if not all(map(_is_one_number, ranges)) or numbers != sorted(set(numbers)):
            return
        lowest = stated.lowest if stated else 1
        if set(numbers) <= set(D66.naturals) and numbers[-1] == 66 and stated in (None, D66):
            numbers, lowest = list(map(D66.naturals.index, numbers)), 0
        skips = sum(second - first > 1 for first, second in pairwise(numbers))
        advice = Text(Option("upper-bounds", True), " reads each number as the top of its range")
        if skips and (skips + (numbers[0] > lowest)) * 2 > len(ranges):
            raise self._checker.refusal(
                place, Text("the rows seem to give only upper bounds; ", advice)
            )
        if skips:
            self.hints.remark(place, Text("if the rows give only upper bounds, ", advice))

    def _inferred(
        self,
        proven: Dice | None,
        titled: list[Dice],
        ranges: list[Range],
        column: GridColumn,
    ) -> Dice:
        """The die of a table whose header does not give one."""
        place = column.rolls[0]
        if proven and titled and proven not in titled:
            clash = f"the heading says {titled[0]}, but the rows fit {proven}"
            raise self._checker.refusal(
                place, Text(f"{clash}; say which is right, like ", _option(proven))
            )
        if proven and not titled and not proven.is_d66:
            self._check_that_it_exists(proven, place)
        if proven or titled:
            return proven or titled[0]

        # A die in the prose above may be the attack's, and `3D` may be no dice at all. So these
        # count only if they fit the rows.
        spans = sorted(chain.from_iterable(ranges))
        low, high = spans[0].low, max(span.high for span in spans)
        around = " ".join([self._grid.preface, *self._grid.captions, column.roll_header.text])
        for die in reversed(stated_dice(with_sides(around))):
            if (
                low in (die.lowest, -OPEN)
                and high in (die.highest, OPEN)
                and _reaches(die, spans[1:-1])
            ):
                return die
        rows = "with an open end" if OPEN in (-low, high) else f"that span {Span(low, high)}"
        cause = f"no die is stated, and rows {rows} prove none"
        raise self._checker.refusal(
            place, Text(f"{cause}; name it, like ", _option(_example(spans)))
        )

    def _check_that_it_exists(self, die: Dice, place: Cell) -> None:
        sides = len(die.naturals)
        if sides not in _SIDES_THAT_EXIST and sides <= limits.TOTALS:
            example = next((common for common in COMMON_SIDES if common > sides), sides)
            advice = Text(
                "add any row that is missing, or name the die, like ", _option(f"d{example}")
            )
            self._checker.remark(place, Text(f"the rows fit a {die}, which is unusual; ", advice))


def _proven(ranges: list[Range]) -> Dice | None:
    ends = {end for spans in ranges for span in spans for end in span}
    low, high = min(ends), max(ends)
    if (low, high) == (D66.lowest, D66.highest) and ends <= set(D66.naturals):
        return D66
    if low == 1 and high < OPEN:
        return one_die(high)
    die = counted_from_zero(ranges, one_die(high + 1))
    return die if die.from_zero else None


def _example(spans: list[Span]) -> Dice:
    """A die to suggest, which reaches every row."""
    low, high = spans[0].low, max(span.high for span in spans)
    counts = [low, 1] if 1 < low <= 10 else [1]
    dice = (Dice(((count, sides),)) for count in counts for sides in COMMON_SIDES)
    fitting = (
        die for die in dice if _reaches(die, spans) and (die.highest >= high or high == OPEN)
    )
    return next(fitting, one_die(max(spans[-1].low, 1) if high == OPEN else max(high, 1)))


def _reaches(die: Dice, spans: list[Span]) -> bool:
    return all(die.reaches(span.low, span.high) for span in spans)


def _few_gaps(ranges: list[Range], die: Dice) -> list[Span]:
    """The totals with no row. Where rows overlap, or most have none, the loader says so instead."""
    spans = sorted(chain.from_iterable(ranges))
    missing = [gap for gap in gaps(spans, die.lowest, die.highest) if _reaches(die, [gap])]
    overlap = any(first.high >= second.low for first, second in pairwise(spans))
    are_many = sum(gap.high - gap.low + 1 for gap in missing) * 2 > die.highest - die.lowest
    return [] if overlap or are_many else missing


def _from_upper_bounds(ranges: list[Range], stated: Dice | None) -> list[Range]:
    """Widen each single number down to where the row below it ends."""
    widened: dict[Range, Range] = {}
    low = stated.lowest if stated else 1
    for spans in sorted(ranges):
        high = spans[-1].high
        if _is_one_number(spans):
            widened[spans] = (Span(min(low, high), high),)
        low = high + 1
    return [widened.get(spans, spans) for spans in ranges]


def _is_one_number(spans: Range) -> bool:
    return len(spans) == 1 and spans[0].low == spans[0].high


def _option(die: Dice | str) -> Option:
    return Option("die", str(die))
