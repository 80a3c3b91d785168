"""The odds as percentages with bars: of one table, of several, and under the usual remedies."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import rich.text

from fumbles.api.odds import Counted
from fumbles.catalog.names import named
from fumbles.chances.kinds import ROLL_AGAIN
from fumbles.chances.odds import Chance, Odds, Remedies, Risk
from fumbles.cli import terminal
from fumbles.cli.drawing import styled
from fumbles.cli.tabular import BLANK, GAP, Board, Drawable, side_by_side, widest, widest_word
from fumbles.cli.views.chart import headings
from fumbles.marks import Aside, Bar, Command, Key, Text, Title, joined
from fumbles.model.effects import HARMLESS, UNCLASSIFIED
from fumbles.model.results import Branch
from fumbles.model.tables import Column, Table
from fumbles.resolve.situation import chosen_columns, low_rolls_hit, matching_columns
from fumbles.text import capitalised, counted, distinct, listed, one_line
from fumbles.wording.odds import (
    INDEPENDENT,
    fight_text,
    given_text,
    kindless_notes,
    notes_on,
    percent,
)
from fumbles.wording.phrases import Line, letter, occasion
from fumbles.wording.results import EmptyCup, unrolled
from fumbles.wording.tables import simplest_first

_EIGHTHS = " ▏▎▍▌▋▊▉"
_LONGEST_BAR = 20
# The cells for a figure and its bar: the fewest, enough for a bar to show, and the most.
_NARROWEST, _COMFORTABLE, _WIDEST = 5, 12, 29
_FOR_ONE_DECIMAL, _FOR_TWO_DECIMALS = 9, 16
_FOR_A_REMEDY, _FOR_HARM = 15, 13
_NARROW_TERMINAL = 70
_MOST_SIDE_BY_SIDE = 24

_Label = str | rich.text.Text
_Rows = Sequence[tuple[_Label, Sequence[Chance | None]]]


class _Series(NamedTuple):
    """One column of figures: given a fumble, or else at least `once` over the attacks."""

    heading: str
    odds: Odds
    once: bool = False

    def chance_of(self, risk: Risk | None) -> Chance | None:
        if risk is None:
            return None
        return risk.at_least_once if self.once else risk.each


# One table.


def report(found: Counted, over_attacks: bool) -> Iterator[Drawable]:
    """The odds given a fumble, and then over the attacks if those were asked for."""
    table, situation, odds = found
    columns = chosen_columns(table, situation)
    labels, given = _result_labels(table, columns), given_text(table, situation)
    what = occasion(column.critical for column in columns)
    if columns[1:]:
        by_attacks = found.by_attacks()
        grids = [(f"given a {what}", by_attacks[0], False)]
        grids += [(fight_text(each[0]), each, True) for each in by_attacks if over_attacks]
        for title, across, once in grids:
            yield _title(table.title, given, title)
            pairs = zip(headings(columns), across, strict=True)
            yield from _figures([_Series(heading, each, once) for heading, each in pairs], labels)
    else:
        yield _title(table.title, columns[0].heading, given)
        series = [_Series(f"given a {what}" if columns[0].trigger else "of each roll", odds[0])]
        if over_attacks and columns[0].trigger:
            series += [_Series(counted(each.attacks, "attack"), each, once=True) for each in odds]
            rounds = counted(odds[0].rounds, "round")
            yield Line(f"Under each number of attacks a round: at least once in {rounds}.")
        yield from _figures(series, labels)
    yield from _footer(notes_on(table, situation, found.by_attacks()[0], over_attacks))


def _figures(series: Sequence[_Series], labels: Mapping[str, _Label]) -> Iterator[Drawable]:
    """The chance of any fumble, then of each result, and then of each kind."""
    if len(series) > _MOST_SIDE_BY_SIDE:
        for each in series:
            chances = ((key, each.chance_of(risk)) for key, risk in each.odds.results.items())
            said = [
                f"{labels[key]} {percent(one.chance, 1)}"
                for key, one in chances
                if one and one.chance
            ]
            yield Line(Text(Title(one_line(each.heading)), ": ", "; ".join(said)))
        yield BLANK
        return
    rows: list[tuple[_Label, list[Chance | None]]] = []
    if any(each.once for each in series):
        what = occasion(each.odds.critical for each in series)
        rows.append(
            (f"any {what}", [each.odds.any_fumble if each.once else None for each in series])
        )
    results = distinct(*(key for each in series for key in each.odds.results if key in labels))
    kinds = distinct(*(kind for each in series for kind in each.odds.kinds))
    gap: list[Chance | None] = [None] * len(series)
    rows += [("", gap)] * bool(rows) + [(Title("By result"), gap)]
    rows += [
        (labels[key], [one.chance_of(one.odds.results.get(key)) for one in series])
        for key in results
    ]
    rows += [("", gap), (Title("By kind"), gap)] if kinds else []
    rows += [(kind, [one.chance_of(one.odds.kinds.get(kind)) for one in series]) for kind in kinds]
    for grid in _grids([each.heading for each in series], rows):
        yield from (grid, BLANK)


def _result_labels(table: Table, columns: Sequence[Column]) -> dict[str, _Label]:
    """A label for each result in `columns`: just the range, where their own texts differ."""
    cup = EmptyCup(table, facts={}, amounts={})
    labels: dict[str, _Label] = {}
    for result in {id(each): each for column in columns for each in column.results}.values():
        # An id is left out where it is only the file's name for a result that has a title.
        means_something = table.is_inline(result) or letter(result.id) or result.id.isdecimal()
        key = Key(result.id) if means_something or not result.title else ""
        label: _Label = joined(key, result.title)
        if not result.title:
            words = unrolled(cup, Branch.of(result, result.clauses[0])).words
            label = styled(joined(key, one_line(words)))
            label.no_wrap, label.overflow = True, "ellipsis"
        if labels.setdefault(result.id, label) != label:
            labels[result.id] = key
    return labels


# Several tables, with a row for each column.


def comparison(tables: Sequence[Counted], over_attacks: bool) -> Iterator[Drawable]:
    """How much harm each column of each table does, once for each number of attacks."""
    tables = sorted(tables, key=lambda each: simplest_first(each.table))
    given = distinct(*(given_text(each.table, each.situation) for each in tables))
    more = Text("'", Command("odds NAME"), "' has them all, and the facts assumed.")
    are_critical = [one.critical for each in tables for one in each.odds]
    chance, rolls = ("Chance", "rolls") if any(are_critical) else ("Fumbles", "fumbles")
    meaning = f"Harm: the {rolls} that cost anything."
    if terminal.width() >= _NARROW_TERMINAL:
        meaning = f"{chance}: the chance for one attack. {meaning}"
    for index, by_table in enumerate(zip(*(each.by_attacks() for each in tables), strict=True)):
        rows: list[tuple[str, _Series | None]] = []
        notes = [INDEPENDENT if over_attacks else meaning, "Kinds can overlap. " + more]
        for (table, *_), odds in zip(tables, by_table, strict=True):
            columns = (matching_columns(table, each.column)[0] for each in odds)
            labels = [f" {column.heading}" for column in columns if column.heading]
            rows += [(Title(table.title), None)] if labels else []
            series = (_Series("", each, over_attacks) for each in odds)
            rows += zip(labels or [Title(table.title)], series, strict=True)
            notes += kindless_notes(table, odds, f"In {table.title}, ")
        when = fight_text(by_table[0][0]) if over_attacks else f"given a {occasion(are_critical)}"
        yield from [BLANK] if index else []
        yield from (
            _title(f"Harm, {when}", "; ".join(given)),
            _harms(rows, chance, over_attacks),
            BLANK,
        )
        yield from _footer(notes)


def _harms(rows: Sequence[tuple[str, _Series | None]], heading: str, over_attacks: bool) -> Board:
    """A narrow terminal goes without the column of fumbles."""
    width, labels = terminal.width(), [label for label, _ in rows]
    margin = max(min(widest(labels), width * 35 // 100), min(widest_word(labels) + 1, width // 2))
    room = width - margin - len("Fumbles") - _FOR_HARM - 3 * GAP
    is_narrow = width < _NARROW_TERMINAL
    for_harm = _FOR_ONE_DECIMAL - 1 if is_narrow else _FOR_HARM
    harms = [each.chance_of(each.odds.harm) if each else None for _, each in rows]
    top = max((harm.chance for harm in harms if harm and over_attacks), default=0) or 1
    columns: list[tuple[str, int | None, Sequence[str]]] = [("", margin, labels)]
    if not is_narrow:
        columns.append((heading, len("Fumbles"), [_fumbles(each) for _, each in rows]))
    columns.append(("Harm", for_harm, _bars([harms], for_harm, top)[0]))
    columns.append(
        ("Mostly", None, [_likeliest_kinds(each, room) if each else "" for _, each in rows])
    )
    header, widths, cells = zip(*columns, strict=True)
    return Board(header, list(zip(*cells, strict=True)), widths)


def _fumbles(series: _Series | None) -> str:
    if series is None:
        return ""
    chance = series.odds.any_fumble
    return (percent(chance.chance, decimals=1) if chance else "-").rjust(len("Fumbles"))


def _likeliest_kinds(series: _Series, room: int) -> str:
    """Any share that is unclassified, the likeliest kind of harm, and as many more as fit."""
    if not series.odds.kinds:
        return Aside("no kinds are given")
    figures = ((kind, series.chance_of(risk)) for kind, risk in series.odds.kinds.items())
    chances = {kind: each.chance for kind, each in figures if each and each.chance}
    harms = [kind for kind in chances if kind not in (HARMLESS, ROLL_AGAIN)]
    shares = [
        f"{kind} {percent(chances[kind], decimals=1 if chances[kind] < 0.05 else 0)}"
        for kind in sorted(harms, key=lambda kind: (kind != UNCLASSIFIED, -chances[kind]))
    ]
    at_least = 2 if UNCLASSIFIED in chances else 1
    while shares[at_least:] and widest([", ".join(shares)]) > room:
        shares.pop()
    line = ", ".join(shares)
    return line if widest([line]) <= room else ",\n".join(shares)


# A rule as it is written beside the usual remedies.


def remedies(found: Counted) -> Iterator[Drawable]:
    """The chance of a fumble and of real harm under each remedy, and what each remedy is."""
    table, situation, odds = found
    column, to_hit, softer, mild = Remedies.of(table, situation)
    misses = "over" if low_rolls_hit(table, column, situation) else "under"
    labels = {
        "as-written": "As written",
        "first-only": "First attack only",
        "confirmed": f"Confirmed {misses} {to_hit}",
        "softer": "Softer option",
    }
    by_remedy = {
        labels[str(name)]: list(each) for name, each in groupby(odds, attrgetter("remedy"))
    }
    header = [counted(each.attacks, "attack") for each in by_remedy["As written"]]
    harm = "one that does serious harm" if mild else "one that does any harm"
    figures: dict[str, Callable[[Odds], Chance | None]] = {
        f"at least one fumble in {counted(odds[0].rounds, 'round')}": lambda it: it.any_fumble
    }
    if odds[0].harm:
        figures[harm] = lambda it: it.harm.at_least_once if it.harm else None

    # The number to confirm under belongs to one remedy, and not to them all.
    unconfirmed = situation._replace(changes=situation.changes._replace(confirm=None))
    yield _title(table.title, column.heading, given_text(table, unconfirmed))
    for what, figure in figures.items():
        rows = [(label, list(map(figure, each))) for label, each in by_remedy.items()]
        yield from (BLANK, Line(f"The chance of {what}:"))
        yield from _grids(header, rows, top=1, most=_FOR_A_REMEDY)
    notes = [
        "First attack only: a round's later attacks cannot fumble.",
        f"Confirmed: a second roll must miss too, where {to_hit} hits; --confirm changes that.",
        f"Softer option: {capitalised(softer.heading)}." if softer else "",
        f"Serious harm: every kind except {listed(mild, 'and')}." if mild else "",
        INDEPENDENT,
        *kindless_notes(table, odds),
    ]
    if named(table.name) == Path(table.file):
        name = "house" if table.name == "ours" else "ours"
        command = Command(f"new {name} --from {table.name} --confirm {to_hit} --first-only")
        notes.append("To play with one or both: " + command)
    yield from (BLANK, *_footer(notes))


# Figures and bars.


def _grids(
    header: Sequence[str], rows: _Rows, top: float | None = None, most: int = _WIDEST
) -> Iterator[Board]:
    """Figures with bars, in as many grids as it takes.

    rich would give each column a width of its own, and bars can be compared only at one scale. So
    the room is shared out here: about a quarter or more to the labels, and the rest evenly.
    """
    width, labels = terminal.width(), [str(label) for label, _ in rows]
    most = min(most, width // 2)
    needs = [max(_NARROWEST, widest_word([heading])) for heading in header]
    least = min(widest(labels), max(width // 4 - 1, min(widest_word(labels), width // 3)))
    parts = list(side_by_side([need + GAP for need in needs], width - least))

    def left_beside(room: int) -> int:
        return width - max(sum(max(room, need) + GAP for need in needs[part]) for part in parts)

    margin = max(least, min(widest(labels), width // 2, left_beside(_COMFORTABLE)))
    room = next(
        (each for each in range(most, _NARROWEST, -1) if left_beside(each) >= margin), _NARROWEST
    )
    cells = _bars([figures for _, figures in rows], room, top)
    for part in parts:
        lines = [[label, *bars[part]] for (label, _), bars in zip(rows, cells, strict=True)]
        widths = [min(max(room, need), width // 2) for need in needs[part]]
        yield Board(["", *header[part]], lines, [margin, *widths])


def _bars(rows: Sequence[Sequence[Chance | None]], room: int, top: float | None) -> list[list[str]]:
    """Percentages with bars, as precise and as long as `room` allows. Even the smallest shows.

    `top` is the chance that a bar of full length stands for. By default it is the highest.
    """
    chances = {figure.chance for row in rows for figure in row if figure} or {0}
    are_whole = all(percent(chance, 2).endswith(".00%") for chance in chances)
    is_coarse = room < _FOR_ONE_DECIMAL or are_whole or (top or 0) >= 0.1
    decimals = 2 if room >= _FOR_TWO_DECIMALS else 0 if is_coarse else 1
    digits = widest(percent(chance, decimals) for chance in chances)
    length, full = min(_LONGEST_BAR, room - digits - 1), top or max(chances)

    def cell(chance: float) -> str:
        number = percent(chance, decimals).rjust(digits)
        if not chance or length <= 0:
            return number if chance else Aside(number)
        whole, eighths = divmod(max(1, round(chance / full * length * 8)), 8)
        return joined(number, Bar(("█" * whole + _EIGHTHS[eighths]).rstrip()))

    return [[cell(figure.chance) if figure else "" for figure in row] for row in rows]


# The lines above and below.


def _title(*parts: str) -> Line:
    return Line(Key(joined(*parts, between=" · ")))


def _footer(notes: Iterable[str]) -> list[Line]:
    return [Line(Aside(note)) for note in notes if note]
