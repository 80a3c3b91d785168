"""How a table is set out as a chart: one matrix with a legend, or a list for each column."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, groupby
from typing import NamedTuple

from fumbles.dice.notation import Expression
from fumbles.dice.ranges import Range, Span, range_text
from fumbles.marks import Text, joined
from fumbles.model.effects import HARMLESS, Facts
from fumbles.model.results import Branch, Result, follow, still_unknown
from fumbles.model.tables import Column, Row, Table
from fumbles.resolve.situation import Situation, required_columns
from fumbles.text import distinct
from fumbles.wording.phrases import (
    NOTHING_HAPPENS,
    as_title,
    case_label,
    lettered,
    opening,
    ruling_line,
)
from fumbles.wording.results import EmptyCup, sentences_for, unrolled

_MOST_IN_A_LEGEND = 52


class ChartEntry(NamedTuple):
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
    entries: list[ChartEntry]

    @property
    def column(self) -> Column | None:
        """The first of its columns, unless it is a subtable."""
        return next(iter(self.columns), None)


class Matrix(NamedTuple):
    """Columns side by side, with a row for each of `ranges`, and a legend of their results."""

    roll: str
    ranges: list[str]
    columns: Sequence[Column]
    legend: list[ChartEntry]

    def colours(self, palette: Sequence[str]) -> dict[str, str]:
        kinds = distinct(*(first_kind(entry.result) for entry in self.legend))
        return dict(zip(kinds, cycle(palette)))


class Arrangement(NamedTuple):
    """A whole chart: a matrix if the columns make one, and a list for all that is not in it."""

    matrix: Matrix | None
    lists: list[Section]


class Selection:
    """The part of a table that some words pick, ready to be drawn or exported."""

    def __init__(self, table: Table, situation: Situation) -> None:
        self.table = table
        self.situation = situation
        self.columns = required_columns(table, situation.choices)
        self._cup = EmptyCup(table, facts={}, amounts=situation.amounts)
        assumed = {each for column in table.columns for each in column.assume.items()}
        self._disputed = {name for name, holds in assumed if (name, not holds) in assumed}

    def arranged(self) -> Arrangement:
        """The selection as compactly as it can be set out."""
        matrix = self._matrix()
        lists = self._subtables()
        if matrix is None:
            lists = [*_shared(list(map(self._section, self.columns))), *lists]
        return Arrangement(matrix, [_with_ranges_merged(section) for section in lists])

    def sections(self) -> list[Section]:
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
        shapes = {tuple(row.spans for row in chart.rows) for chart in charts}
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

    def paragraphs(self, result: Result, facts: Facts) -> list[str]:
        """`result` with every fallback followed, so that it stands alone."""
        cases = []
        for branch in follow(self.table.results, result, facts):
            fallback = lettered(branch.result.id, branch.result.title) if branch.via else ""
            cases.append(self._case(branch, title=branch.clause.title or fallback))
        return _paragraphs(result.title, cases)

    def _legend_entry(self, result: Result) -> ChartEntry:
        """In a legend, a fallback points at another entry."""
        cases = []
        for clause in result.clauses:
            unknown = still_unknown(clause.conditions, self.situation.facts)
            if unknown is not None:
                other = self.table.results.get(clause.fallback or "")
                pointer = f"{lettered(other.id, other.title) or other.id} instead." if other else ""
                cases.append(self._case(Branch.of(result, clause, unknown), pointer=pointer))
        return ChartEntry((), result, _paragraphs(result.title, cases))

    def _case(self, branch: Branch, title: str = "", pointer: str = "") -> tuple[str, str]:
        """A clause's label, which is empty if it always applies, and the whole of it in words."""
        outcome = unrolled(self._cup, branch)
        label = case_label(self.table, branch.unknown)
        said = sentences_for(outcome, in_a_chart=True, with_chains=True)
        text = joined(as_title(title), said, pointer) or (NOTHING_HAPPENS if label else "")
        reason = outcome.reason and ruling_line(outcome.reason)
        return label, joined(opening(label, branch.ruling), text, reason)

    def _section(self, column: Column) -> Section:
        rows = column.chart.rows if column.chart else [Row((), column.results[0])]
        entries = self._entries(rows, self.settled_in(column))
        die = column.chart.die if column.chart else None
        return Section(column.heading, (column,), die, self.roll_of(column), entries)

    def _subtables(self) -> list[Section]:
        facts = self.situation.facts
        return [
            Section(name, (), chart.die, self._name_of(chart.die), self._entries(chart.rows, facts))
            for name, chart in self.table.subtables.items()
        ]

    def _entries(self, rows: Iterable[Row], facts: Facts) -> list[ChartEntry]:
        return [ChartEntry(spans, result, self.paragraphs(result, facts)) for spans, result in rows]

    def roll_of(self, column: Column) -> str:
        """The column's die with its modifier, such as `d20+luck`."""
        if column.chart is None:
            return ""
        die = self._name_of(column.chart.die)
        return die + f"+{column.modifier}".replace("+-", "-") if column.modifier else die

    def _name_of(self, die: Expression) -> str:
        """Such as `d20`, or `skill die (d8)` for one that is an input."""
        name = f"{die} die" if die.inputs == (die,) else str(die)
        dice = die.inputs and die.given(self.situation.amounts_in(self.table))
        return f"{name} ({dice})" if dice else name


def column_ruling(column: Column | None) -> Text:
    """The marked line for a column that is, or carries, a ruling."""
    if column is None or not (column.ruling or column.ruling_text):
        return Text()
    return ruling_line(column.ruling_text or "This column is ours, and not the author’s.")


def first_kind(result: Result) -> str | None:
    """The kind of harm that a chart colours `result` by."""
    kinds = (clause.kinds[0] for clause in result.clauses if clause.kinds)
    return next((kind for kind in kinds if kind != HARMLESS), None)


def _paragraphs(title: str | None, cases: Iterable[tuple[str, str]]) -> list[str]:
    """The title and the cases, where each case that has a label is a paragraph of its own."""
    lines: list[str] = [as_title(title)]
    follows_a_label = False
    for label, text in cases:
        lines.append(text if label or follows_a_label else joined(lines.pop(), text))
        follows_a_label = bool(label)
    return [line for line in lines if line] or [NOTHING_HAPPENS]


def _shared(sections: Sequence[Section]) -> Iterator[Section]:
    """`sections`, with neighbours that have the same rows as one, under a heading for them all."""

    def contents(section: Section) -> object:
        rows = [(entry.spans, entry.paragraphs) for entry in section.entries]
        return rows, column_ruling(section.column)

    for _, group in groupby(sections, key=contents):
        alike = list(group)
        first = alike[0]._replace(columns=tuple(each for one in alike for each in one.columns))
        if all(section.roll == first.roll for section in alike):
            yield first._replace(heading="; ".join(section.heading for section in alike))
        else:
            heading = "; ".join(f"{section.heading}: {section.roll}" for section in alike)
            yield first._replace(heading=heading, roll="Roll")


def _with_ranges_merged(section: Section) -> Section:
    """`section`, with neighbours that hold the same result as one range."""
    entries: list[ChartEntry] = []
    for entry in section.entries:
        if (
            entries
            and entries[-1].result is entry.result
            and entries[-1].spans[-1].high + 1 == entry.spans[0].low
        ):
            *earlier, end = entries[-1].spans
            start, *later = entry.spans
            joint = Span(end.low, start.high)
            entries[-1] = entries[-1]._replace(spans=(*earlier, joint, *later))
        else:
            entries.append(entry)
    return section._replace(entries=entries)
