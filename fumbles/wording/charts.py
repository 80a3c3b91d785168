"""How a table is set out as a chart: one matrix with a legend, or a list for each column."""

from collections.abc import Sequence
from itertools import cycle, groupby
from typing import NamedTuple

from fumbles.dice.notation import Expression
from fumbles.dice.ranges import Range, Span, range_text
from fumbles.marks import Text
from fumbles.model.effects import HARMLESS, Facts
from fumbles.model.results import Result
from fumbles.model.tables import Chart, Column, Table
from fumbles.resolve.situation import Situation, matching_columns
from fumbles.wording.phrases import ruling_line
from fumbles.wording.results import Describer, paragraphs

_MOST_IN_A_LEGEND = 52


class Entry(NamedTuple):
    """A row of a list, or a result of a legend. `spans` is empty where no die picks it."""

    spans: Range
    result: Result
    paragraphs: list[str]


class Section(NamedTuple):
    """A column or a subtable, with each result in words that stand alone.

    `heading` names it, and `roll` is its die with any modifier. A subtable has no `columns`, and
    those that differ only in their die can share one section.
    """

    heading: str
    columns: tuple[Column, ...]
    die: Expression | None
    roll: str
    entries: list[Entry]

    @property
    def column(self) -> Column | None:
        """The first of its columns, unless it is a subtable."""
        return next(iter(self.columns), None)


class Matrix(NamedTuple):
    """Columns side by side, with a row for each of `ranges`, and a legend of their results."""

    roll: str
    ranges: list[str]
    columns: Sequence[Column]
    legend: list[Entry]

    def colours(self, palette: Sequence[str]) -> dict[str, str]:
        """A colour for each kind in the legend."""
        kinds = (first_kind(entry.result) for entry in self.legend)
        distinct_kinds = dict.fromkeys(kind for kind in kinds if kind)
        return dict(zip(distinct_kinds, cycle(palette)))


class Arrangement(NamedTuple):
    """A whole chart: a matrix if the columns make one, and a list for all that is not in it."""

    matrix: Matrix | None
    lists: list[Section]


class Selection:
    """The part of a table that some words pick, ready to be drawn or exported."""

    def __init__(self, table: Table, situation: Situation) -> None:
        self.table = table
        self.situation = situation
        self.columns = matching_columns(table, situation.choices)
        self._describer = Describer(table, situation.amounts)
        self._disputed = _disputed_facts(table)

    def arranged(self) -> Arrangement:
        """The selection as compactly as it can be set out."""
        matrix = self._matrix()
        lists = self._subtables()
        if matrix is None:
            lists = _shared([self._section(column) for column in self.columns]) + lists
        return Arrangement(matrix, [_with_ranges_merged(section) for section in lists])

    def sections(self) -> list[Section]:
        """A section for each column, then one for each subtable."""
        return [self._section(column) for column in self.columns] + self._subtables()

    def settled_in(self, column: Column) -> Facts:
        """The facts that are shown one way only: those given, and those that tell columns apart."""
        facts = {name: holds for name, holds in column.assume.items() if name in self._disputed}
        return {**facts, **self.situation.facts}

    def _matrix(self) -> Matrix | None:
        """The columns side by side, if they share a roll and ranges and hold only named results."""
        charts = [column.chart for column in self.columns if column.chart]
        if len(charts) < 2 or len(charts) < len(self.columns):
            return None
        if len(self.table.results) > _MOST_IN_A_LEGEND or any(map(column_ruling, self.columns)):
            return None
        shapes = {_ranges_of(chart) for chart in charts}
        rolls = {self.roll_of(column) for column in self.columns}
        if len(shapes) > 1 or len(rolls) > 1:
            return None
        cells = [cell for column in self.columns for cell in column.results]
        if any(map(self.table.is_inline, cells)):
            return None
        return Matrix(
            roll=rolls.pop(),
            ranges=[range_text(spans) for spans in shapes.pop()],
            columns=self.columns,
            legend=[self._legend_entry(result) for result in self._reachable(cells)],
        )

    def _reachable(self, cells: Sequence[Result]) -> list[Result]:
        """The named results that `cells` hold or fall back on, in the table's order."""
        results = self.table.results
        reached = {cell.id for cell in cells}
        waiting = list(reached)
        while waiting:
            for clause in results[waiting.pop()].clauses:
                if clause.fallback and clause.fallback not in reached:
                    reached.add(clause.fallback)
                    waiting.append(clause.fallback)
        return [result for name, result in results.items() if name in reached]

    def _legend_entry(self, result: Result) -> Entry:
        cases = self._describer.as_written(result, self.situation.facts)
        return Entry((), result, paragraphs(result.title, cases))

    def _section(self, column: Column) -> Section:
        facts = self.settled_in(column)
        if isinstance(column.source, Result):
            entry = self._entry((), column.source, facts)
            return Section(column.heading, (column,), die=None, roll="", entries=[entry])
        return Section(
            heading=column.heading,
            columns=(column,),
            die=column.source.die,
            roll=self.roll_of(column),
            entries=self._entries(column.source, facts),
        )

    def _subtables(self) -> list[Section]:
        return [
            Section(
                heading=name,
                columns=(),
                die=chart.die,
                roll=self._name_of(chart.die),
                entries=self._entries(chart, self.situation.facts),
            )
            for name, chart in self.table.subtables.items()
        ]

    def _entries(self, chart: Chart, facts: Facts) -> list[Entry]:
        return [self._entry(row.spans, row.result, facts) for row in chart.rows]

    def _entry(self, spans: Range, result: Result, facts: Facts) -> Entry:
        cases = self._describer.followed(result, facts)
        return Entry(spans, result, paragraphs(result.title, cases))

    def roll_of(self, column: Column) -> str:
        """The column's die with its modifier, such as `d20+luck`."""
        if column.chart is None:
            return ""
        die = self._name_of(column.chart.die)
        if not column.modifier:
            return die
        return die + f"+{column.modifier}".replace("+-", "-")

    def _name_of(self, die: Expression) -> str:
        """Such as `d20`, or `skill die (d8)` for one that is an input."""
        name = str(die)
        if not die.inputs:
            return name
        if die.inputs == (name,):
            name += " die"
        dice = die.given(self.situation.amounts_in(self.table))
        if dice:
            name += f" ({dice})"
        return name


def column_ruling(column: Column | None) -> Text:
    """The marked line for a column that is, or carries, a ruling."""
    if column is None or not (column.ruling or column.ruling_text):
        return Text()
    return ruling_line(column.ruling_text or "This column is ours, and not the author’s.")


def first_kind(result: Result) -> str | None:
    """The kind of harm that a chart colours `result` by."""
    kinds = (clause.kinds[0] for clause in result.clauses if clause.kinds)
    return next((kind for kind in kinds if kind != HARMLESS), None)


def _disputed_facts(table: Table) -> set[str]:
    """The facts that one column assumes and another denies."""
    assumed = {each for column in table.columns for each in column.assume.items()}
    return {name for name, holds in assumed if (name, not holds) in assumed}


def _ranges_of(chart: Chart) -> tuple[Range, ...]:
    return tuple(row.spans for row in chart.rows)


def _shared(sections: Sequence[Section]) -> list[Section]:
    """`sections`, with neighbours that have the same rows as one, under a heading for them all."""
    return [_as_one(list(alike)) for _, alike in groupby(sections, key=_contents)]


def _contents(section: Section) -> object:
    rows = [(entry.spans, entry.paragraphs) for entry in section.entries]
    return rows, column_ruling(section.column)


def _as_one(alike: Sequence[Section]) -> Section:
    first = alike[0]._replace(columns=tuple(each for one in alike for each in one.columns))
    if all(section.roll == first.roll for section in alike):
        return first._replace(heading="; ".join(section.heading for section in alike))
    heading = "; ".join(f"{section.heading}: {section.roll}" for section in alike)
    return first._replace(heading=heading, roll="Roll")


def _with_ranges_merged(section: Section) -> Section:
    """`section`, with neighbours that hold the same result as one range."""
    entries: list[Entry] = []
    for entry in section.entries:
        if entries and _continues(entries[-1], entry):
            *earlier, end = entries[-1].spans
            start, *later = entry.spans
            joint = Span(end.low, start.high)
            entries[-1] = entries[-1]._replace(spans=(*earlier, joint, *later))
        else:
            entries.append(entry)
    return section._replace(entries=entries)


def _continues(before: Entry, entry: Entry) -> bool:
    return before.result is entry.result and before.spans[-1].high + 1 == entry.spans[0].low
