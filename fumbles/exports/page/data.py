"""All that the page's script is told of a table: its columns, their charts, and every answer.

The answers are worded by the same code that words a roll in a terminal.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Expression
from fumbles.dice.ranges import Range, range_text
from fumbles.dice.source import what_dice_show
from fumbles.exports.page import terms
from fumbles.exports.page.layout import Layout, key_of
from fumbles.exports.page.phrases import NOT_CONFIRMED, WHAT_A_RULING_IS, field_label, side_name
from fumbles.exports.page.rehearsal import (
    Fields,
    Places,
    Rehearsal,
    Route,
    tree_of,
    without_defaults,
)
from fumbles.exports.page.terms import Blank, DiceTerms, Piece, Term, as_pieces, dice_terms
from fumbles.fight.layers import said_by_the_column
from fumbles.marks import Aside, CaseLabel, joined
from fumbles.model.effects import Effect, Facts
from fumbles.model.prose import Prose, dice_in
from fumbles.model.results import Clause, Result, all_hold
from fumbles.model.tables import Chart, Column, Table
from fumbles.resolve.answer import (
    ConfirmingRoll,
    Fumble,
    Json,
    unconfirmed,
    without_empty,
)
from fumbles.resolve.outcomes import Applied, Outcomes
from fumbles.resolve.situation import Situation, in_common
from fumbles.resolve.words import ALL_ZEROS
from fumbles.text import capitalised, distinct, uncapitalised
from fumbles.wording import tables
from fumbles.wording.answers import ROOM_IN_80_COLUMNS, column_text
from fumbles.wording.cases import Account, Headline, OtherCase, other_cases, usual_case
from fumbles.wording.charts import Selection
from fumbles.wording.phrases import (
    NOTHING_HAPPENS,
    Line,
    case_label,
    confirming_text,
    letter,
)

_LEFT_TO_THE_READER = Aside(
    "This result has too many cases for the page, so roll its dice yourself."
)


class _Drawn(NamedTuple):
    """Where a chart is drawn: in which of the page's tables, and in which cell of each row."""

    grid: int
    cell: int
    rows: Sequence[Range]


class _Landing(NamedTuple):
    """A span of a chart, its answer, and the row of the page's table that it is `drawn` in."""

    low: int
    high: int
    answer: int
    drawn: int


class _Setting(NamedTuple):
    """The column that a result is rolled in, and the facts that are settled there."""

    column: Column
    facts: Facts

    @property
    def key(self) -> object:
        """All of it that can change an answer's words."""
        return tuple(self.facts.items()), self.column.ruling, self.column.ruling_text


def table_data(selection: Selection, layout: Layout) -> Json:
    return _Gatherer(selection, layout).to_json()


class _Gatherer:
    """Goes through the columns, and gathers the charts, dice and answers that they share."""

    def __init__(self, selection: Selection, layout: Layout) -> None:
        self._selection = selection
        self._layout = layout
        self._table = selection.table
        self._fields = Fields(selection.table, selection.situation.amounts)
        self._answers = _Answers(selection.table, self._fields)
        self._column_places, self._subtable_places = _places_in(layout)
        self._charts: list[Json] = []
        self._subtables: dict[object, list[tuple[str, int]]] = {}

    def to_json(self) -> Json:
        columns = [self._column(column) for column in self._selection.columns]
        picked = self._table.reading and self._table.reading.picked
        return {
            "title": " · ".join(filter(None, [self._table.title, picked])),
            "columns": columns,
            "sides": [self._side(side) for side in self._layout.sides],
            "charts": self._charts,
            "answers": self._answers.trees,
            "fields": self._fields.to_json(),
            "aboutRulings": WHAT_A_RULING_IS,
            "limits": {"chains": limits.CHAINED_ROLLS, "tries": limits.TOTALS},
        }

    def _side(self, columns: Sequence[Column]) -> Json:
        """The fumbles or the critical hits: what rolls them, and a button for each column."""
        ranges = {each.trigger.spans for each in columns if each.trigger and not each.trigger.by}
        shared = in_common([column.when for column in columns])
        buttons = []
        for column in columns:
            own = {name: choice for name, choice in column.when.items() if name not in shared}
            is_default = self._table.are_defaults(own)
            words = self._layout.words[id(column)]
            buttons.append({"column": key_of(column), "words": words, "isDefault": is_default})
        return {
            "name": side_name(columns[0].critical),
            "natural": range_text(ranges.pop()) if len(ranges) == 1 else "",
            "isCritical": columns[0].critical,
            "buttons": buttons,
        }

    def _column(self, column: Column) -> Json:
        assumed = column.assume.items()
        saves = {name: holds for name, holds in assumed if name in self._table.set_by_saves}
        said = said_by_the_column(self._table, column.when)
        setting = _Setting(column, {**saves, **said, **self._selection.settled_in(column)})
        # No word can be typed on the page, so what the table merely assumes is a case to tap.
        usual = {**self._table.usual_in(column), **column.assume}
        confirm = self._answers.confirming(column)
        body = {
            "key": key_of(column),
            "name": capitalised(column.heading),
            "chart": self._chart(column.source, setting, self._column_places[id(column)], column),
            "usual": [name for name, holds in usual.items() if holds],
            "subtables": self._subtables_under(setting),
        }
        heading = column_text(self._table, column.when, column.critical)
        body |= without_empty(heading=heading, isCritical=column.critical)
        if confirm:
            body |= {"confirm": confirm, "unconfirmed": NOT_CONFIRMED}
        return body

    def _subtables_under(self, setting: _Setting) -> list[tuple[str, int]]:
        """Each subtable's name and chart. A ruling on a column is not one on them."""
        setting = setting._replace(column=replace(setting.column, ruling=False, ruling_text=None))
        if setting.key not in self._subtables:
            self._subtables[setting.key] = [
                (name, self._chart(chart, setting, self._subtable_places[name]))
                for name, chart in self._table.subtables.items()
            ]
        return self._subtables[setting.key]

    def _chart(
        self, source: Chart | Result, setting: _Setting, place: _Drawn, column: Column | None = None
    ) -> int:
        """Add the chart of `column`, or of a subtable, and give its index."""
        chart: Json = {"grid": place.grid, "cell": place.cell}
        if isinstance(source, Result):
            chart["rows"] = [_Landing(0, 0, self._answers.index_of(source, setting), drawn=0)]
        else:
            chart["die"] = tree_of(partial(self._die, source, column), _too_many_dice)
            chart["rows"] = self._rows(source, setting, place)
        self._charts.append(chart)
        return len(self._charts) - 1

    def _rows(self, chart: Chart, setting: _Setting, place: _Drawn) -> list[_Landing]:
        drawn = {span.low: row for row, spans in enumerate(place.rows) for span in spans}
        starts = sorted(drawn)
        rows = []
        for span, result in chart.in_order:
            start = starts[bisect_right(starts, span.low) - 1]
            rows.append(_Landing(*span, self._answers.index_of(result, setting), drawn[start]))
        return rows

    def _die(self, chart: Chart, column: Column | None, route: Route) -> Json:
        if name := self._fields.lacking(chart.die, route):
            return _asking_for(name)
        die = self._terms_for(chart.die, route)
        by_hand = {"byHand": _by_hand(die.dice)}
        if column and column.modifier and (name := self._fields.lacking(column.modifier, route)):
            return _asking_for(name) | by_hand
        modifier = self._modifier(chart, column, route)
        return by_hand | {
            "name": as_pieces(die.name),
            "natural": die.natural,
            "modifier": modifier,
            "total": die.modified(modifier),
        }

    def _modifier(self, chart: Chart, column: Column | None, route: Route) -> Term:
        if column is None:
            return 0
        if column.modifier:
            return self._terms_for(column.modifier, route).total()
        die = chart.die
        if isinstance(die, Dice) and not all(die.reaches(*span) for span, _ in chart.in_order):
            return self._fields.any_modifier()
        return 0

    def _terms_for(self, expression: Expression, route: Route) -> DiceTerms:
        return dice_terms(expression, self._fields.amounts_for(expression, route))


def _asking_for(name: str) -> Json:
    return {"problem": f"Fill in {field_label(name)} first.", "field": name}


def _too_many_dice() -> Json:
    advice = "Export it again, with words that say what they are."
    return {"problem": f"This table's die has too many parts to choose here. {advice}"}


def _by_hand(dice: Dice) -> Json:
    """What a player's `dice` can show. Its `faces` are listed only if there are gaps."""
    naturals = dice.naturals
    body: Json = {
        "name": str(dice.bare),
        "lowest": naturals[0],
        "highest": naturals[-1],
        "shows": capitalised(what_dice_show(dice)),
    }
    if len(naturals) <= naturals[-1] - naturals[0]:
        body["faces"] = list(naturals)
    # The face that says 00 is also called 100, whichever of those it counts as.
    is_one_die = dice.groups == ((1, len(naturals)),)
    if is_one_die and dice.from_zero:
        body["alias"] = len(naturals), 0
    elif is_one_die and len(naturals) in ALL_ZEROS.values():
        body["alias"] = 0, len(naturals)
    return body


def _places_in(layout: Layout) -> tuple[dict[int, _Drawn], dict[str, _Drawn]]:
    """The place of each column, by its `id`, and that of each subtable, by its name."""
    columns = {}
    subtables = {}
    matrix, grids = layout.matrix, layout.grids
    if matrix:
        for cell, column in enumerate(matrix.columns, start=1):
            assert column.chart is not None
            columns[id(column)] = _Drawn(0, cell, [row.spans for row in column.chart.rows])
    for grid, sections in enumerate(grids, start=1 if matrix else 0):
        for cell, section in enumerate(sections, start=1 if sections[0].die else 0):
            place = _Drawn(grid, cell, rows=[entry.spans for entry in section.entries])
            for column in section.columns:
                columns[id(column)] = place
            if not section.columns:
                subtables[section.heading] = place
    return columns, subtables


class _Answers:
    """Gathers the tree of each result in `trees`, where equal ones stand only once."""

    def __init__(self, table: Table, fields: Fields) -> None:
        self._table = without_defaults(table)
        self._chart = Selection(self._table, Situation(amounts=fields.fixed))
        self._fields = fields
        self.trees: list[Json] = []
        self._by_result: dict[tuple[int, object], int] = {}
        self._by_tree: dict[str, int] = {}

    def index_of(self, result: Result, setting: _Setting) -> int:
        key = id(result), setting.key
        if key not in self._by_result:
            tree = self._tree(result, setting)
            self._by_result[key] = self._by_tree.setdefault(repr(tree), len(self.trees))
            if self._by_result[key] == len(self.trees):
                self.trees.append(tree)
        return self._by_result[key]

    def confirming(self, column: Column) -> Json | None:
        """The tree of the roll that decides whether there is a fumble, if `column` has one."""
        if column.trigger is None or column.trigger.confirm is None:
            return None
        in_words = {"note": as_pieces(joined(*tables.trigger_notes([column])))}
        return tree_of(partial(self._confirmed, column, in_words), lambda: in_words)

    def _tree(self, result: Result, setting: _Setting) -> Json:
        leaf = partial(self._leaf, result, setting, Places())
        return tree_of(leaf, partial(self._as_the_chart_has_it, result, setting.facts))

    def _leaf(self, result: Result, setting: _Setting, keys: Places, route: Route) -> Json:
        """The answer for one way through `result`, with a line for each other case."""
        column, facts = setting
        situation = Situation(choices=column.when, amounts=self._fields.fixed)
        cup = Rehearsal(self._table, facts, self._fields, route, keys)
        applied = Outcomes(column, situation, cup).of(result)
        open_facts = [name for each in applied for name in each.outcome.conditions]
        leading = {name: route.whether(terms.holds(name)) for name in open_facts}
        happening = [each for each in applied if all_hold(each.outcome.conditions, leading)]
        chains = list(_chains(happening, keys))

        outcomes = tuple(replace(each.outcome, usual=each in happening) for each in applied)
        fumble = Fumble("", {}, None, result, outcomes, usual=leading)
        headline, lines = usual_case(self._table, fumble)
        if chains and lines == [Line(NOTHING_HAPPENS)]:
            lines = []
        lines += self._numbers_for_later(happening, route)

        # The page makes a case's chained rolls only once that is opened, so its line names them.
        cases = other_cases(self._table, fumble, with_chains=True)
        others = [self._other(case, fumble) for case in cases]
        told = _as_json(result, Account(headline, lines))
        rulings = _rulings(fumble, leading)
        return told | without_empty(others=others, chains=chains, rulings=rulings)

    def _numbers_for_later(self, happening: Sequence[Applied], route: Route) -> Iterator[Line]:
        """What an effect rolls each round shows a field only by its name, so these give it."""
        effects = (effect for each in happening for effect in each.outcome.clause.effects)
        names = (name for effect in effects for name in _inputs_rolled_later(effect))
        for name in distinct(*names):
            if self._table.inputs[name].kind == "number" and self._fields.is_filled(name, route):
                yield Line(Aside(f"Here {name} is ", Blank(terms.field(name)), "."))

    def _other(self, case: OtherCase, fumble: Fumble) -> Json:
        [(fact, holds)] = case.facts.items()
        case = case._replace(question=CaseLabel(case.question))
        return {
            "fact": fact,
            "holds": holds,
            "label": uncapitalised(case_label(self._table, case.facts)),
            "line": as_pieces(case.fitted(ROOM_IN_80_COLUMNS, beside=case.word)),
            "rulings": _rulings(fumble, {**fumble.usual, **case.facts}) if case.is_ruled else [],
        }

    def _as_the_chart_has_it(self, result: Result, facts: Facts) -> Json:
        paragraphs = self._chart.paragraphs(replace(result, title=None), facts)
        lines = [Line(text) for text in [*paragraphs, _LEFT_TO_THE_READER]]
        return _as_json(result, Account(Headline(result.title), lines))

    def _confirmed(self, column: Column, in_words: Json, route: Route) -> Json:
        """A `note` where the fumble goes on, and otherwise the answer that it is a `miss`."""
        trigger = column.trigger
        assert trigger
        assert trigger.confirm
        dice, goal, averts = trigger.confirm
        cup = Rehearsal(self._table, {}, self._fields, route, Places())
        rehearsed = cup.rehearsed(dice or trigger.die, place="", label="")
        if rehearsed is None or cup.lacks_its_number(goal):
            return in_words
        roll = ConfirmingRoll(
            rehearsed.name, 0, rehearsed.total, cup.verdict(rehearsed, goal), averts
        )
        if roll.confirmed:
            return {"note": as_pieces(confirming_text(roll))}
        miss = Fumble("", {}, None, unconfirmed(column.critical), confirm=roll)
        return {"miss": _as_json(miss.result, usual_case(self._table, miss))}


def _as_json(result: Result, account: Account) -> Json:
    return without_empty(
        letter=letter(result.id),
        title=account.headline.title,
        insteadOf=account.headline.instead_of,
        lines=[as_pieces(line.text) for line in account.paragraphs],
    )


def _rulings(fumble: Fumble, facts: Facts) -> list[list[Piece]]:
    """The reasons for the rulings that apply where `facts` hold."""
    reasons = (each.reason for each in fumble.outcomes if all_hold(each.conditions, facts))
    return list(map(as_pieces, distinct(*reasons)))


def _inputs_rolled_later(effect: Effect) -> Iterator[str]:
    if effect.save:
        yield from effect.save.goal.inputs
    for name, text in vars(effect).items():
        if isinstance(text, Prose) and name not in ("note", "ends_when"):
            yield from (each for inline in dice_in(text) for each in inline.expression.inputs)


def _chains(happening: Sequence[Applied], keys: Places) -> Iterator[Json]:
    """The chained rolls that the script makes, each with the facts settled on the way to it."""
    saves: dict[str, bool] = {}
    for rolls, outcome in happening:
        saves.update(rolls.saves)
        settled = list({**outcome.conditions, **saves}.items())
        for number, roll in enumerate(_rolls_on_charts(outcome.clause)):
            key = keys.of((rolls.place, number))
            yield {"key": key, **roll, **without_empty(settled=settled, isRuling=outcome.ruling)}


def _rolls_on_charts(clause: Clause) -> list[Json]:
    rolls = [without_empty(skip=clause.skip)] * clause.again
    if clause.subtable:
        rolls.append({"subtable": clause.subtable})
    return rolls
