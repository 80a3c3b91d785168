"""How a table is set out as a chart: one matrix with a legend, or a list for each column."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from fumbles.dice.expressions import Expression
from fumbles.dice.ranges import Range, Span, range_text
from fumbles.model import Chart, Column, Facts, Result, Table
from fumbles.resolve.situation import Situation, matching_columns
from fumbles.wording import cases
from fumbles.wording.results import Describer, paragraphs

_MOST_IN_A_LEGEND = 52


class Entry(NamedTuple):
    """A row of a list, or a result of a legend. `spans` is empty where no die picks it."""

    spans: Range
    result: Result
    paragraphs: list[str]


class Section(NamedTuple):
    """A column or a subtable, with each result in words that stand alone.

    `heading` names it, and `roll` is its die with any modifier. Columns that differ only in
    their die can share one section.
    """

    heading: str
    column: Column | None
    die: Expression | None
    roll: str
    entries: list[Entry]


class Matrix(NamedTuple):
    roll: str
    ranges: list[str]
    columns: Sequence[Column]
    legend: list[Entry]

    def colours(self, palette: Sequence[str]) -> dict[str, str]:
        """A colour for each kind in the legend."""
        kinds = dict.fromkeys(filter(None, (first_kind(each.result) for each in self.legend)))
        return dict(zip(kinds, cycle(palette)))


class Selection:
    """The part of a table that some words pick, in words."""

    def __init__(self, table: Table, situation: Situation) -> None:
        self.table = table
        self.situation = situation
        self.columns = matching_columns(table, situation.choices)
        self._describer = Describer(table, situation.amounts)
        assumed = {each for column in table.columns for each in column.assume.items()}
        self._disputed = {name for name, holds in assumed if (name, not holds) in assumed}

    def arranged(self) -> tuple[Matrix | None, list[Section]]:
        """The columns as a matrix if they make one, and a list for all that is not in it."""
        matrix = self._matrix()
        lists = [] if matrix else _shared([self._section(column) for column in self.columns])
        return matrix, [_merged(section) for section in lists + self._subtables()]

    def sections(self) -> list[Section]:
        """A section for each column, then one for each subtable."""
        return [self._section(column) for column in self.columns] + self._subtables()

    def _matrix(self) -> Matrix | None:
        """The columns side by side, if they share a roll and ranges and hold only named results."""
        table, columns = self.table, self.columns
        charts = [column.chart for column in columns if column.chart and not column_ruling(column)]
        if len(charts) < max(len(columns), 2) or len(table.results) > _MOST_IN_A_LEGEND:
            return None
        shapes = {tuple(row.spans for row in chart.rows) for chart in charts}
        cells = {id(cell): cell for column in columns for cell in column.results}.values()
        rolls = set(map(self._roll_of, columns))
        if len(shapes) > 1 or len(rolls) > 1 or any(map(table.is_inline, cells)):
            return None
        legend = [
            Entry((), result, self._as_written(result, self.situation.facts))
            for result in self._reachable(list(cells))
        ]
        return Matrix(
            rolls.pop(), [range_text(row.spans) for row in charts[0].rows], columns, legend
        )

    def _reachable(self, cells: list[Result]) -> list[Result]:
        results, ids = self.table.results, {cell.id for cell in cells}
        for cell in cells:
            onward = {clause.fallback for clause in cell.clauses if clause.fallback} - ids
            cells += [results[each] for each in onward]
            ids |= onward
        return [result for name, result in results.items() if name in ids]

    def _as_written(self, result: Result, facts: Facts) -> list[str]:
        return paragraphs(result.title, self._describer.as_written(result, facts))

    def _section(self, column: Column) -> Section:
        # A chart shows both sides of every fact, but for one that tells its columns apart.
        telling = {name: holds for name, holds in column.assume.items() if name in self._disputed}
        entries = self._entries(column.source, {**telling, **self.situation.facts})
        die = column.chart.die if column.chart else None
        return Section(column.heading, column, die, self._roll_of(column), entries)

    def _subtables(self) -> list[Section]:
        return [
            Section(
                name,
                None,
                chart.die,
                self._name(chart.die),
                self._entries(chart, self.situation.facts),
            )
            for name, chart in self.table.subtables.items()
        ]

    def _name(self, die: Expression) -> str:
        """Such as `d20`, or `skill die (d8)` for one that is an input."""
        dice = die.given(self.situation.amounts_in(self.table)) if die.inputs else None
        return (f"{die} die" if die.inputs == (die,) else str(die)) + (f" ({dice})" if dice else "")

    def _roll_of(self, column: Column) -> str:
        modifier = f"+{column.modifier}".replace("+-", "-") if column.modifier else ""
        return self._name(column.chart.die) + modifier if column.chart else ""

    def _entries(self, source: Chart | Result, facts: Facts) -> list[Entry]:
        rows = source.rows if isinstance(source, Chart) else [((), source)]
        followed = self._describer.followed
        return [Entry(spans, r, paragraphs(r.title, followed(r, facts))) for spans, r in rows]


def column_ruling(column: Column | None) -> str:
    """The marked line for a column that is, or carries, a ruling."""
    if column is None or not (column.ruling or column.ruling_text):
        return ""
    return f"{cases.RULING} {column.ruling_text or 'This column is ours, and not the author’s.'}"


def _shared(sections: list[Section]) -> list[Section]:
    """`sections`, with neighbours that have the same rows as one, under a heading for them all."""
    runs: list[list[Section]] = []
    for section in sections:
        if runs and _contents(runs[-1][0]) == _contents(section):
            runs[-1].append(section)
        else:
            runs.append([section])
    return [_as_one(run) if len(run) > 1 else run[0] for run in runs]


def _contents(section: Section) -> object:
    rows = [(entry.spans, entry.paragraphs) for entry in section.entries]
    return rows, column_ruling(section.column)


def _as_one(run: list[Section]) -> Section:
    if len({section.roll for section in run}) == 1:
        return run[0]._replace(heading="; ".join(section.heading for section in run))
    heading = "; ".join(f"{section.heading}: {section.roll}" for section in run)
    return run[0]._replace(heading=heading, roll="Roll")


def _merged(section: Section) -> Section:
    """`section`, with neighbours that hold the same result as one range."""
    runs: list[Entry] = []
    for entry in section.entries:
        last = runs[-1] if runs else entry
        if runs and last.result is entry.result and last.spans[-1].high + 1 == entry.spans[0].low:
            joint = Span(last.spans[-1].low, entry.spans[0].high)
            runs[-1] = last._replace(spans=(*last.spans[:-1], joint, *entry.spans[1:]))
        else:
            runs.append(entry)
    return section._replace(entries=runs)


def first_kind(result: Result) -> str | None:
    """The kind that a chart colours `result` by."""
    return next((clause.kind for clause in result.clauses if clause.kind), None)
