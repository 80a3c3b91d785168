"""Several tables' odds on one screen, with a row for each column."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fumbles.api.odds import Counted
from fumbles.chances.odds import ROLL_AGAIN, Chance, Odds
from fumbles.cli import terminal
from fumbles.cli.tabular import BLANK, GAP, Block, Grid, widest, widest_word
from fumbles.cli.views import figures
from fumbles.cli.views.figures import percent
from fumbles.marks import Aside, Command, Text, Title, joined
from fumbles.model.effects import HARMLESS, UNCLASSIFIED
from fumbles.resolve.situation import matching_columns
from fumbles.wording.tables import simplest_first

_FUMBLES = "Fumbles"
_WIDE_BAR = 13
_NARROW_BAR = 8
_LEAST_ROOM_FOR_KINDS = 17
_LABELS_PERCENT_OF_THE_WIDTH = 35
_NEEDS_A_DECIMAL = 0.05


class _Row(NamedTuple):
    """A column's odds, or with no `odds` the title above a table's columns."""

    label: str
    odds: Odds | None = None


def comparison(tables: Sequence[Counted], over_attacks: bool) -> Iterator[Block]:
    """How much harm each column of each table does, once for each number of attacks."""
    tables = sorted(tables, key=lambda counted: simplest_first(counted.table))
    by_table = [counted.by_attacks() for counted in tables]
    for index, same_attacks in enumerate(zip(*by_table, strict=True)):
        if index:
            yield BLANK
        pairs = zip(tables, same_attacks, strict=True)
        yield from _one_screen([each._replace(odds=odds) for each, odds in pairs], over_attacks)


def _one_screen(tables: Sequence[Counted], over_attacks: bool) -> Iterator[Block]:
    if over_attacks:
        when = figures.fight_text(tables[0].odds[0])
        meaning = figures.INDEPENDENT
    else:
        when = "given a fumble"
        meaning = "Fumbles: the chance for one attack. Harm: the fumbles that cost anything."
    given = dict.fromkeys(figures.given_text(each.table, each.situation) for each in tables)
    more = Text("'", Command("odds NAME"), "' has them all, and the facts assumed.")
    yield figures.title(f"Harm, {when}", joined(*given, between="; "))
    yield _grid([row for counted in tables for row in _rows(counted)], over_attacks)
    yield BLANK
    yield from figures.footer([meaning, "Kinds can overlap. " + more])
    for each in tables:
        yield from figures.footer(figures.kindless_notes(each.table, each.odds, named=True))


def _rows(counted: Counted) -> list[_Row]:
    title = Title(counted.table.title)
    columns = matching_columns(counted.table, counted.situation.choices)
    if len(columns) == 1 and not columns[0].heading:
        return [_Row(title, counted.odds[0])]
    rows = [_Row(title)]
    for column, odds in zip(columns, counted.odds, strict=True):
        rows.append(_Row(f" {column.heading}", odds))
    return rows


def _grid(rows: Sequence[_Row], over_attacks: bool) -> Grid:
    """A narrow terminal goes without the column of fumbles."""
    width = terminal.width()
    margin = _margin([row.label for row in rows], width)
    room = width - margin - len(_FUMBLES) - _WIDE_BAR - 3 * GAP
    is_wide = room >= _LEAST_ROOM_FOR_KINDS
    if is_wide:
        header = ["", _FUMBLES, "Harm", "Mostly"]
        widths = [margin, len(_FUMBLES), _WIDE_BAR, None]
        bars = _harm_bars(rows, _WIDE_BAR, over_attacks)
    else:
        header = ["", "Harm", "Mostly"]
        widths = [margin, _NARROW_BAR, None]
        bars = _harm_bars(rows, _NARROW_BAR, over_attacks)

    lines = []
    for row, bar in zip(rows, bars, strict=True):
        cells = [row.label]
        if row.odds and is_wide:
            cells.append(_any_fumble(row.odds))
        if row.odds:
            cells += [bar, _worst(row.odds, over_attacks, room)]
        lines.append(cells)
    return Grid(header, lines, widths)


def _margin(labels: Sequence[str], width: int) -> int:
    whole_labels = min(widest(labels), width * _LABELS_PERCENT_OF_THE_WIDTH // 100)
    whole_words = min(widest_word(labels) + 1, width // 2)
    return max(whole_labels, whole_words)


def _harm_bars(rows: Sequence[_Row], room: int, over_attacks: bool) -> list[str]:
    harms = [_harm(row.odds, over_attacks) for row in rows]
    top = 1.0
    if over_attacks:
        top = max((harm.chance for harm in harms if harm), default=0) or top
    [bars] = figures.bar_columns([harms], room, top)
    return bars


def _harm(odds: Odds | None, over_attacks: bool) -> Chance | None:
    if odds is None:
        return None
    return figures.chance_of(odds.harm, once=over_attacks)


def _any_fumble(odds: Odds) -> str:
    if odds.any_fumble:
        text = percent(odds.any_fumble.chance, decimals=1)
    else:
        text = "-"
    return text.rjust(len(_FUMBLES))


def _worst(odds: Odds, over_attacks: bool, room: int) -> str:
    """The likeliest kinds of harm, as many as fit, after any share that is unclassified."""
    if not odds.kinds:
        return Aside("no kinds are given")
    chances = {}
    for kind, figure in figures.chances_in(odds.kinds, once=over_attacks).items():
        if figure and figure.chance and kind not in (HARMLESS, ROLL_AGAIN):
            chances[kind] = figure.chance
    line = ""
    for kind in sorted(chances, key=lambda kind: (kind != UNCLASSIFIED, -chances[kind])):
        longer = joined(line, f"{kind} {_short_percent(chances[kind])}", between=", ")
        if line and widest([longer]) > room:
            break
        line = longer
    return line


def _short_percent(chance: float) -> str:
    if chance < _NEEDS_A_DECIMAL:
        return percent(chance, decimals=1)
    return percent(chance)
