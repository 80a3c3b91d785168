"""One table's odds, by result and by kind."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.cells import set_cell_size

from fumbles.answer import marks
from fumbles.answer.marks import mark
from fumbles.chances import Chance, Odds
from fumbles.cli import screen
from fumbles.cli.tabular import BLANK, Block, Tabular, widest, widest_word
from fumbles.cli.views import figures
from fumbles.cli.views.chart import headings
from fumbles.cli.views.figures import Chances, chances_in, percent
from fumbles.model import Column, Result, Table, fact_words
from fumbles.resolve.situation import Situation, chosen_columns, example_of
from fumbles.text import counted, listed, one_line
from fumbles.wording import Line
from fumbles.wording.cases import letter
from fumbles.wording.results import Describer

_MOST_SIDE_BY_SIDE = 24
_NARROWEST_FIGURE, _FIGURE_AND_BAR, _WIDEST_FIGURE = 5, 12, 30
_GAP = 2


class _Series(NamedTuple):
    """One column of figures: given a fumble, or else at least `once` over the attacks."""

    heading: str
    odds: Odds
    once: bool = False


def report(
    table: Table, situation: Situation, odds: Sequence[Odds], over_attacks: bool
) -> Iterator[Block]:
    """The odds given a fumble, and then over the attacks if those were asked for."""
    columns, given = chosen_columns(table, situation), figures.given_text(table, situation)
    step = len(odds) // len(columns)
    names = _result_names(table, columns)
    if len(columns) == 1:
        [column] = columns
        series = [_Series("given a fumble" if column.trigger else "of each roll", odds[0])]
        if over_attacks and column.trigger:
            series += [_Series(counted(each.attacks, "attack"), each, True) for each in odds]
        yield figures.title(table.title, column.heading, given)
        if len(series) > 1:
            rounds = counted(odds[0].rounds, "round")
            yield Line(f"Under each number of attacks a round: at least once in {rounds}.")
        yield from _block(series, names)
    else:
        parts = [("given a fumble", 0, False)]
        parts += [(figures.span_text(odds[n]), n, True) for n in range(step) if over_attacks]
        for title, index, once in parts:
            pairs = zip(headings(columns), odds[index::step], strict=True)
            yield figures.title(table.title, given, title)
            yield from _block([_Series(heading, each, once) for heading, each in pairs], names)
    pairs_of = list(zip(columns, odds[::step], strict=True))
    yield from figures.footer(_notes(table, pairs_of, over_attacks))


def _block(series: Sequence[_Series], names: Mapping[str, str]) -> Iterator[Block]:
    if len(series) > _MOST_SIDE_BY_SIDE:
        yield from (Line(_on_one_line(each, names)) for each in series)
        yield BLANK
        return
    labels, chances = _rows(series, names)
    needs = [max(_NARROWEST_FIGURE, widest_word([each.heading])) for each in series]
    margin, room, at_once = _fitted(labels, needs, screen.width())
    cells, shown = figures.bar_columns(chances, room), [_clipped(each, margin) for each in labels]
    for start in range(0, len(series), at_once):
        part = slice(start, start + at_once)
        header = ["", *(each.heading for each in series[part])]
        rows = list(zip(shown, *cells[part], strict=True))
        widths = [min(max(room, need), screen.width() // 2) for need in needs[part]]
        yield from (Tabular(header, rows, [margin, *widths]), BLANK)


def _fitted(labels: Sequence[str], needs: Sequence[int], width: int) -> tuple[int, int, int]:
    """The width of the labels, the room for each figure, and how many columns fit side by side.

    `needs` are the widths that the columns' headings need.
    """
    widest_first = sorted(needs, reverse=True)

    def taken(columns: int, room: int) -> int:
        return sum(max(room, need) + _GAP for need in widest_first[:columns])

    least = min(widest(labels), max(width // 4 - 1, min(widest_word(labels), width // 3)))
    fitting = [count for count in range(1, len(needs) + 1) if least + taken(count, 0) <= width]
    at_once = max(fitting, default=1)
    margin = max(least, min(widest(labels), width // 2, width - taken(at_once, _FIGURE_AND_BAR)))
    rooms = [room for room in range(_WIDEST_FIGURE) if margin + taken(at_once, room) <= width]
    return margin, max([_NARROWEST_FIGURE, *rooms]), at_once


def _rows(
    series: Sequence[_Series], names: Mapping[str, str]
) -> tuple[list[str], list[list[Chance | None]]]:
    """The label of each row, and each series' chance in it."""
    labels: list[str] = []
    columns: list[list[Chance | None]] = [[] for _ in series]
    parts: tuple[tuple[str, list[Chances]], ...] = (
        ("", [{"any fumble": each.odds.any_fumble} if each.once else {} for each in series]),
        ("By result", [chances_in(each.odds.results, each.once) for each in series]),
        ("By kind", [chances_in(each.odds.kinds, each.once) for each in series]),
    )
    for part, chances in parts:
        keys = list(dict.fromkeys(key for each in chances for key in each))
        keys = [key for key in keys if part != "By result" or key in names]
        if part and keys:
            labels += ([""] if labels else []) + [mark(marks.TITLE, part)]
        for column, each in zip(columns, chances, strict=True):
            column += [None] * (len(labels) - len(column)) + [each.get(key) for key in keys]
        labels += [names[key] if part == "By result" else key for key in keys]
    return labels, columns


def _on_one_line(series: _Series, names: Mapping[str, str]) -> str:
    chances = chances_in(series.odds.results, series.once).items()
    said = [f"{names[k]} {percent(c.chance, 1)}" for k, c in chances if c and c.chance]
    return f"{mark(marks.TITLE, one_line(series.heading))}: {'; '.join(said)}"


def _clipped(label: str, width: int) -> str:
    """A row's own text may be cut short. A title is only ever wrapped."""
    start, is_text, text = label.partition("\t")
    room = width - widest([start]) - 1
    if is_text and widest([text]) > room:
        text = set_cell_size(text, max(room - 3, 0)).rstrip() + "..."
    return f"{start} {text}".rstrip()


def _result_names(table: Table, columns: Sequence[Column]) -> dict[str, str]:
    """A label for each result in `columns`: just the range, where their own texts differ."""
    describer = Describer(table, {})
    names: dict[str, str] = {}
    results: dict[int, Result] = {id(r): r for column in columns for r in column.results}
    for result in results.values():
        is_shown = table.is_inline(result) or letter(result.id) or result.id.isdecimal()
        key = mark(marks.KEY, result.id) if is_shown or not result.title else ""
        if names.get(result.id) != key:
            text = result.title or one_line(describer.opening_words(result))
            name = f"{key}{' ' if result.title else chr(9)}{text}".strip()
            names[result.id] = name if names.get(result.id, name) == name else key
    return names


def _notes(table: Table, columns: list[tuple[Column, Odds]], over_attacks: bool) -> list[str]:
    if columns[0][1].kinds:
        notes = [" ".join(["Kinds can overlap.", *_assumptions(columns)])]
    else:
        notes = [f"There is no view by kind, since no result of {table.name} gives a 'kind'."]
    saves = {roll.sets: roll.dice for clause in table.clauses() for roll in clause.rolls}
    unweighed = {n for fact in columns[0][1].assumed if (d := saves.get(fact)) for n in d.inputs}
    notes += [f"To weigh the saves, add {example_of(table.inputs[n])}." for n in sorted(unweighed)]
    notes += [
        f"{column.heading or 'This table'} is no fumble, so it has no odds over attacks."
        for column, _ in columns
        if column.trigger is None
    ]
    if over_attacks:
        return [*notes, figures.INDEPENDENT]
    triggers = {percent(o.any_fumble.chance, 2) for _, o in columns if o.any_fumble}
    hint = "of the time; see --attacks, --rounds and --remedies."
    return notes + [f"One attack fumbles {each} {hint}" for each in triggers if len(triggers) == 1]


def _assumptions(columns: list[tuple[Column, Odds]]) -> list[str]:
    """What the first column assumed, and where the others differ."""
    first = columns[0][1].assumed
    differing: dict[str, list[str]] = {}
    for column, odds in columns:
        if own := {name: holds for name, holds in odds.assumed.items() if first.get(name) != holds}:
            differing.setdefault(", ".join(fact_words(own)), []).append(f"'{column.heading}'")
    exceptions = [f"In {listed(where, 'and')}: {words}." for words, where in differing.items()]
    return [f"Assumed: {', '.join(fact_words(first))}.", *exceptions] if first else []
