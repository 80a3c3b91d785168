"""One table's odds, by result and by kind."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.cells import set_cell_size

from fumbles.api.odds import Counted
from fumbles.chances.odds import Chance, Odds
from fumbles.cli import terminal
from fumbles.cli.tabular import BLANK, GAP, Block, Grid, widest, widest_word
from fumbles.cli.views import figures
from fumbles.cli.views.chart import headings
from fumbles.cli.views.figures import Chances, chances_in, percent
from fumbles.dice.notation import Amounts
from fumbles.marks import Key, Text, Title, joined
from fumbles.model.results import Result, fact_words
from fumbles.model.tables import Column, Table
from fumbles.resolve.situation import chosen_columns, example_of
from fumbles.text import counted, listed, one_line
from fumbles.wording.phrases import Line, letter
from fumbles.wording.results import Describer
from fumbles.wording.tables import FIRST_ONLY

_MOST_SIDE_BY_SIDE = 24
_NARROWEST_FIGURE = 5
_FIGURE_AND_BAR = 12
_WIDEST_FIGURE = 30
_CUT = "..."


class _Series(NamedTuple):
    """One column of figures: given a fumble, or else at least `once` over the attacks."""

    heading: str
    odds: Odds
    once: bool = False


class _Label(NamedTuple):
    """What a row is called: a `name`, which is only ever wrapped, and `text` that may be cut."""

    name: str
    text: str = ""

    @property
    def whole(self) -> Text:
        """The label, where there is room for all of it."""
        return joined(self.name, self.text)

    @property
    def width(self) -> int:
        """The cells that the name and the text ask for."""
        return widest([self.name + self.text])

    def clipped(self, width: int) -> Text:
        """The label, with its text cut short to fit in `width` cells."""
        room = width - widest([self.name]) - 1
        if not self.text or widest([self.text]) <= room:
            return self.whole
        start = set_cell_size(self.text, max(room - len(_CUT), 0))
        return joined(self.name, start.rstrip() + _CUT)


class _Row(NamedTuple):
    """A label, and its chance in each series."""

    label: _Label
    chances: Sequence[Chance | None]


class _Fit(NamedTuple):
    """The width of the labels, the room for each figure, and how many series fit side by side."""

    margin: int
    room: int
    at_once: int


def report(found: Counted, over_attacks: bool) -> Iterator[Block]:
    """The odds given a fumble, and then over the attacks if those were asked for."""
    columns = chosen_columns(found.table, found.situation)
    labels = _result_labels(found.table, columns)
    if len(columns) == 1:
        yield from _one_column(found, columns[0], labels, over_attacks)
    else:
        yield from _several_columns(found, columns, labels, over_attacks)
    yield from figures.footer(_notes(found, columns, over_attacks))


def _one_column(
    found: Counted, column: Column, labels: Mapping[str, _Label], over_attacks: bool
) -> Iterator[Block]:
    """One grid, with a series for each number of attacks."""
    table, situation, odds = found
    yield figures.title(table.title, column.heading, figures.given_text(table, situation))
    if column.trigger is None:
        yield from _figures([_Series("of each roll", odds[0])], labels)
        return
    series = [_Series("given a fumble", odds[0])]
    if over_attacks:
        series += [_Series(counted(each.attacks, "attack"), each, once=True) for each in odds]
        rounds = counted(odds[0].rounds, "round")
        yield Line(f"Under each number of attacks a round: at least once in {rounds}.")
    yield from _figures(series, labels)


def _several_columns(
    found: Counted, columns: Sequence[Column], labels: Mapping[str, _Label], over_attacks: bool
) -> Iterator[Block]:
    """A grid for each number of attacks, with a series for each column."""
    given = figures.given_text(found.table, found.situation)

    def grid(title: str, odds: Sequence[Odds], once: bool) -> Iterator[Block]:
        pairs = zip(headings(columns), odds, strict=True)
        yield figures.title(found.table.title, given, title)
        yield from _figures([_Series(heading, each, once) for heading, each in pairs], labels)

    by_attacks = found.by_attacks()
    yield from grid("given a fumble", by_attacks[0], once=False)
    if over_attacks:
        for odds in by_attacks:
            yield from grid(figures.fight_text(odds[0]), odds, once=True)


# The figures.


def _figures(series: Sequence[_Series], labels: Mapping[str, _Label]) -> Iterator[Block]:
    """The series side by side, in as many grids as it takes."""
    if len(series) > _MOST_SIDE_BY_SIDE:
        yield from (Line(_on_one_line(each, labels)) for each in series)
        yield BLANK
        return
    width = terminal.width()
    rows = _rows(series, labels)
    needs = [max(_NARROWEST_FIGURE, widest_word([each.heading])) for each in series]
    fit = _fitted([row.label for row in rows], needs, width)
    names = [row.label.clipped(fit.margin) for row in rows]
    bars = figures.bar_columns([row.chances for row in rows], fit.room)
    widths = [min(max(fit.room, need), width // 2) for need in needs]
    for start in range(0, len(series), fit.at_once):
        part = slice(start, start + fit.at_once)
        yield Grid(
            header=["", *(each.heading for each in series[part])],
            rows=[[name, *cells[part]] for name, cells in zip(names, bars, strict=True)],
            widths=[fit.margin, *widths[part]],
        )
        yield BLANK


def _fitted(labels: Sequence[_Label], needs: Sequence[int], width: int) -> _Fit:
    """Share out `width`, where `needs` are the widths that the series' headings need."""
    widest_first = sorted(needs, reverse=True)

    def taken(columns: int, room: int) -> int:
        return sum(max(room, need) + GAP for need in widest_first[:columns])

    # The labels keep about a quarter of the width, or up to a third so as to break no word.
    longest = max((label.width for label in labels), default=0)
    for_words = min(widest_word(label.whole for label in labels), width // 3)
    least = min(longest, max(width // 4 - 1, for_words))
    fitting = [count for count in range(1, len(needs) + 1) if least + taken(count, 0) <= width]
    at_once = max(fitting, default=1)

    beside_bars = width - taken(at_once, _FIGURE_AND_BAR)
    margin = max(least, min(longest, width // 2, beside_bars))
    rooms = [room for room in range(_WIDEST_FIGURE) if margin + taken(at_once, room) <= width]
    return _Fit(margin, room=max([_NARROWEST_FIGURE, *rooms]), at_once=at_once)


def _rows(series: Sequence[_Series], labels: Mapping[str, _Label]) -> list[_Row]:
    """The chance of any fumble, then of each result, and then of each kind."""
    rows = []
    if any(each.once for each in series):
        rows.append(_Row(_Label("any fumble"), [_any_fumble(each) for each in series]))

    results = [chances_in(each.odds.results, each.once) for each in series]
    kinds = [chances_in(each.odds.kinds, each.once) for each in series]
    sections = {
        "By result": [_row(labels[key], key, results) for key in _keys(results) if key in labels],
        "By kind": [_row(_Label(key), key, kinds) for key in _keys(kinds)],
    }
    no_figures = [None] * len(series)
    for title, section in sections.items():
        if section and rows:
            rows.append(_Row(_Label(""), no_figures))
        if section:
            rows += [_Row(_Label(Title(title)), no_figures), *section]
    return rows


def _any_fumble(series: _Series) -> Chance | None:
    if not series.once:
        return None
    return series.odds.any_fumble


def _keys(columns: Sequence[Chances]) -> list[str]:
    return list(dict.fromkeys(key for chances in columns for key in chances))


def _row(label: _Label, key: str, columns: Sequence[Chances]) -> _Row:
    return _Row(label, [chances.get(key) for chances in columns])


def _on_one_line(series: _Series, labels: Mapping[str, _Label]) -> Text:
    said = []
    for key, figure in chances_in(series.odds.results, series.once).items():
        if figure and figure.chance:
            said.append(joined(labels[key].whole, percent(figure.chance, decimals=1)))
    return Text(Title(one_line(series.heading)), ": ", joined(*said, between="; "))


def _result_labels(table: Table, columns: Sequence[Column]) -> dict[str, _Label]:
    """A label for each result in `columns`: just the range, where their own texts differ."""
    describer = Describer(table, amounts={})
    results = {id(result): result for column in columns for result in column.results}
    by_id: dict[str, list[Result]] = {}
    for result in results.values():
        by_id.setdefault(result.id, []).append(result)
    return {name: _shared_label(table, describer, alike) for name, alike in by_id.items()}


def _shared_label(table: Table, describer: Describer, results: Sequence[Result]) -> _Label:
    first, *others = results
    label = _label(table, describer, first)
    for other in others:
        if _label(table, describer, other) != label:
            return _Label(_key(table, other))
    return label


def _label(table: Table, describer: Describer, result: Result) -> _Label:
    key = _key(table, result)
    if result.title:
        return _Label(joined(key, result.title))
    return _Label(key, one_line(describer.opening_words(result)))


def _key(table: Table, result: Result) -> str:
    """A result's id, unless that is only the file's name for one that has a title."""
    means_something = table.is_inline(result) or letter(result.id) or result.id.isdecimal()
    if result.title and not means_something:
        return ""
    return Key(result.id)


# The notes.


def _notes(found: Counted, columns: Sequence[Column], over_attacks: bool) -> Iterator[str]:
    """What the figures rest on."""
    table = found.table
    odds, *_ = found.by_attacks()
    if odds[0].kinds:
        yield " ".join(["Kinds can overlap.", *_assumptions(columns, odds)])
    else:
        yield f"There is no view by kind, since no result of {table.name} gives a 'kind'."
    yield from figures.kindless_notes(table, odds)
    for name in _inputs_of_assumed_saves(table, odds[0], found.situation.amounts_in(table)):
        yield f"To weigh the saves, add {example_of(table.inputs[name])}."
    for column in columns:
        if column.trigger is None:
            yield f"{column.heading or 'This table'} is no fumble, so it has no odds over attacks."
    if over_attacks:
        if any(column.trigger and column.trigger.first_only for column in columns):
            yield FIRST_ONLY
        yield figures.INDEPENDENT
        return
    chances = {percent(each.any_fumble.chance, decimals=2) for each in odds if each.any_fumble}
    if len(chances) == 1:
        hint = "see --attacks, --rounds and --remedies"
        yield f"One attack fumbles {chances.pop()} of the time; {hint}."


def _inputs_of_assumed_saves(table: Table, odds: Odds, given: Amounts) -> list[str]:
    """The inputs that a save lacked, so that its outcome had to be assumed."""
    saves = {roll.sets: roll for clause in table.clauses() for roll in clause.rolls}
    inputs: set[str] = set()
    for fact in odds.assumed:
        save = saves.get(fact)
        if save and save.dice:
            inputs.update(save.dice.inputs, save.goal.inputs)
    return sorted(inputs.difference(given))


def _assumptions(columns: Sequence[Column], odds: Sequence[Odds]) -> Iterator[str]:
    """What the first column assumed, and where the others differ."""
    usual = odds[0].assumed
    if not usual:
        return
    yield f"Assumed: {', '.join(fact_words(usual))}."
    differing: dict[str, list[str]] = {}
    for column, each in zip(columns, odds, strict=True):
        own = {name: holds for name, holds in each.assumed.items() if usual.get(name) != holds}
        if own:
            differing.setdefault(", ".join(fact_words(own)), []).append(f"'{column.heading}'")
    for words, where in differing.items():
        yield f"In {listed(where, 'and')}: {words}."
