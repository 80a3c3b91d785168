"""All that the page's script is told of a table: its columns, their charts and the answers."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from fumbles import limits
from fumbles.answer.fumble import without_empty
from fumbles.answer.rolls import Json
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Expression
from fumbles.dice.ranges import Range
from fumbles.dice.source import what_dice_show
from fumbles.exports.page.answers import Answers, Setting
from fumbles.exports.page.dice_terms import DiceTerms, dice_terms
from fumbles.exports.page.fields import Fields, label_of
from fumbles.exports.page.forks import Way, tree_of
from fumbles.exports.page.terms import Term
from fumbles.exports.page.texts import as_pieces
from fumbles.model.results import Result, fact_words
from fumbles.model.tables import Chart, Column
from fumbles.resolve.words import ALL_ZEROS
from fumbles.text import capitalised
from fumbles.wording.charts import Arrangement, Selection
from fumbles.wording.saves import SKIPPED_CONFIRMING

_MOST_FACES_TO_TAP = 24


class _Place(NamedTuple):
    """Where a chart is drawn: in which of the page's tables, and in which cell of each row."""

    grid: int
    cell: int
    rows: Sequence[Range]


class _Row(NamedTuple):
    """A span of a chart, its answer, and the row of the page's table that it is `drawn` in."""

    low: int
    high: int
    answer: int
    drawn: int


def table_data(selection: Selection, arrangement: Arrangement) -> Json:
    """The data for `selection`, which is drawn on the page as `arrangement`."""
    return _Gatherer(selection, arrangement).to_json()


class _Gatherer:
    """Goes through the columns, and gathers the charts, dice and answers that they share."""

    def __init__(self, selection: Selection, arrangement: Arrangement) -> None:
        self._selection = selection
        self._table = selection.table
        self._fields = Fields(selection.table, selection.situation.amounts)
        self._answers = Answers(selection.table, self._fields)
        self._column_places, self._subtable_places = _places_in(arrangement)
        self._charts: list[Json] = []
        self._subtables: dict[object, list[tuple[str, int]]] = {}

    def to_json(self) -> Json:
        columns = [self._column(column) for column in self._selection.columns]
        picked = self._table.reading and self._table.reading.picked
        return {
            "title": " · ".join(filter(None, [self._table.title, picked])),
            "given": " ".join(self._given_words()),
            "columns": columns,
            "charts": self._charts,
            "answers": self._answers.trees,
            "fields": self._fields.to_json(),
            "limits": {"chains": limits.CHAINED_ROLLS, "tries": limits.TOTALS},
        }

    def _given_words(self) -> list[str]:
        """What the page was told when it was made, and has no field for."""
        amounts = [f"{name}={dice}" for name, dice in self._fields.fixed.items()]
        return [*fact_words(self._selection.situation.facts), *amounts]

    def _column(self, column: Column) -> Json:
        assumed = column.assume.items()
        saves = {name: holds for name, holds in assumed if name in self._table.set_by_saves}
        setting = Setting(column, {**saves, **self._selection.settled_in(column)})
        # No word can be typed on the page, so anything else that it assumes is a case to tap.
        usual = {**self._table.usual_in(column), **column.assume}
        confirm = self._answers.confirming(column)
        body = {
            "name": capitalised(column.heading),
            "chart": self._chart(column.source, setting, self._column_places[id(column)], column),
            "usual": [name for name, holds in usual.items() if holds],
            "subtables": self._subtables_under(setting),
        }
        if self._table.are_defaults(column.when):
            body["isDefault"] = True
        else:
            body["heading"] = column.heading
        if confirm:
            body |= {"confirm": confirm, "unconfirmed": SKIPPED_CONFIRMING}
        return body

    def _subtables_under(self, setting: Setting) -> list[tuple[str, int]]:
        """Each subtable's name and chart. A ruling on a column is not one on them."""
        setting = setting._replace(column=replace(setting.column, ruling=False, ruling_text=None))
        if setting.key not in self._subtables:
            self._subtables[setting.key] = [
                (name, self._chart(chart, setting, self._subtable_places[name]))
                for name, chart in self._table.subtables.items()
            ]
        return self._subtables[setting.key]

    def _chart(
        self, source: Chart | Result, setting: Setting, place: _Place, column: Column | None = None
    ) -> int:
        """Add the chart of `column`, or of a subtable, and give its index."""
        chart: Json = {"grid": place.grid, "cell": place.cell}
        if isinstance(source, Result):
            chart["rows"] = [_Row(0, 0, self._answers.index_of(source, setting), drawn=0)]
        else:
            chart["die"] = tree_of(partial(self._die, source, column), _too_many_dice)
            chart["rows"] = self._rows(source, setting, place)
        self._charts.append(chart)
        return len(self._charts) - 1

    def _rows(self, chart: Chart, setting: Setting, place: _Place) -> list[_Row]:
        drawn = {span.low: row for row, spans in enumerate(place.rows) for span in spans}
        starts = sorted(drawn)
        rows = []
        for span, result in chart.in_order:
            start = starts[bisect_right(starts, span.low) - 1]
            rows.append(_Row(*span, self._answers.index_of(result, setting), drawn[start]))
        return rows

    def _die(self, chart: Chart, column: Column | None, way: Way) -> Json:
        if name := self._fields.lacking(chart.die, way):
            return _asking_for(name)
        die = self._terms_for(chart.die, way)
        by_hand = {"byHand": _by_hand(die.dice)}
        if column and column.modifier and (name := self._fields.lacking(column.modifier, way)):
            return _asking_for(name) | by_hand
        modifier = self._modifier(chart, column, way)
        return by_hand | {
            "name": as_pieces(die.name),
            "natural": die.natural,
            "modifier": modifier,
            "total": die.modified(modifier),
        }

    def _modifier(self, chart: Chart, column: Column | None, way: Way) -> Term:
        if column is None:
            return 0
        if column.modifier:
            return self._terms_for(column.modifier, way).total()
        die = chart.die
        if isinstance(die, Dice) and not all(die.reaches(*span) for span, _ in chart.in_order):
            return self._fields.any_modifier()
        return 0

    def _terms_for(self, expression: Expression, way: Way) -> DiceTerms:
        return dice_terms(expression, self._fields.amounts_for(expression, way))


def _asking_for(name: str) -> Json:
    return {"problem": f"Fill in {label_of(name)} first.", "field": name}


def _too_many_dice() -> Json:
    advice = "Export it again, with words that say what they are."
    return {"problem": f"This table's die has too many parts to choose here. {advice}"}


def _by_hand(dice: Dice) -> Json:
    """What a player's `dice` can show. A few faces are buttons, and more are typed."""
    naturals = dice.naturals
    body: Json = {
        "name": str(dice.bare),
        "lowest": naturals[0],
        "highest": naturals[-1],
        "shows": capitalised(what_dice_show(dice)),
    }
    has_buttons = len(naturals) <= _MOST_FACES_TO_TAP
    if has_buttons or dice.is_d66:
        body["faces"] = list(naturals)
    # The face that says 00 is also called 100, whichever of those it counts as.
    is_one_die = dice.groups == ((1, len(naturals)),)
    if is_one_die and dice.from_zero:
        body["alias"] = len(naturals), 0
    elif is_one_die and len(naturals) in ALL_ZEROS.values():
        body["alias"] = 0, len(naturals)
    return body | without_empty(hasButtons=has_buttons)


def _places_in(arrangement: Arrangement) -> tuple[dict[int, _Place], dict[str, _Place]]:
    """The place of each column, by its `id`, and that of each subtable, by its name."""
    columns = {}
    subtables = {}
    matrix, lists = arrangement
    if matrix:
        for cell, column in enumerate(matrix.columns, start=1):
            assert column.chart is not None
            columns[id(column)] = _Place(0, cell, [row.spans for row in column.chart.rows])
    for grid, section in enumerate(lists, start=1 if matrix else 0):
        place = _Place(grid, cell=1, rows=[entry.spans for entry in section.entries])
        for column in section.columns:
            columns[id(column)] = place
        if not section.columns:
            subtables[section.heading] = place
    return columns, subtables
