"""One table's odds, by result and by kind."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from fumbles.chances import Chance, Odds
from fumbles.cli.views import layout
from fumbles.cli.views.chart import headed
from fumbles.cli.views.figures import (
    INDEPENDENT,
    Chances,
    bar_columns,
    chances_in,
    footer,
    percent,
    span_text,
)
from fumbles.cli.views.layout import Line, Piece, length, paragraph
from fumbles.cli.views.matrix import MatrixColumn, label_margin, matrix, widest_label
from fumbles.model import Column, Table, fact_words
from fumbles.resolve.situation import matching_columns
from fumbles.text import counted, listed, one_line
from fumbles.wording.cases import bare_dice
from fumbles.wording.charts import as_matrix


class _Series(NamedTuple):
    """One column of figures: given a fumble, or else at least `once` over the attacks."""

    group: str
    heading: str
    odds: Odds
    once: bool = False


def report(table: Table, odds: Sequence[Odds], over_attacks: bool, width: int) -> list[Line]:
    """One table by result and by kind: given a fumble, then over the attacks if those are asked."""
    by_column = groupby(odds, key=lambda each: each.column)
    groups = [(matching_columns(table, when)[0], list(group)) for when, group in by_column]
    shown = table.columns if as_matrix(table, table.columns) else [column for column, _ in groups]
    names = _result_names(shown, widest_label(max(len(groups), len(odds) + 1), width))

    blocks = []
    if len(groups) == 1:
        column, group = groups[0]
        series = [_Series("", "given a fumble" if column.trigger else "of each roll", group[0])]
        if over_attacks and column.trigger:
            span = f"at least once in {counted(group[0].rounds, 'round')}"
            series += [_Series(span, counted(o.attacks, "attack"), o, once=True) for o in group]
        blocks.append(_block(f"{table.title} · {column.heading}", series, names, width))
    else:
        series = [_column_series(column, group[0]) for column, group in groups]
        blocks.append(_block(f"{table.title} · given a fumble", series, names, width))
        for index, each in enumerate(groups[0][1] if over_attacks else ()):
            series = [_column_series(column, group[index], once=True) for column, group in groups]
            blocks.append(_block(f"{table.title} · {span_text(each)}", series, names, width))
    notes = _notes(table, [(column, group[0]) for column, group in groups], over_attacks)
    return [line for block in blocks for line in [*block, []]] + footer(notes, width)


def _column_series(column: Column, odds: Odds, once: bool = False) -> _Series:
    group, heading, _ = headed(column, [])
    return _Series(group, heading, odds, once)


def _block(title: str, series: list[_Series], names: Mapping[str, Line], width: int) -> list[Line]:
    labels: list[Line] = []
    figures: list[list[Chance | None]] = [[] for _ in series]
    parts: tuple[tuple[str, list[Chances]], ...] = (
        ("", [{"any fumble": each.odds.any_fumble} if each.once else {} for each in series]),
        ("By result", [chances_in(each.odds.results, each.once) for each in series]),
        ("By kind", [chances_in(each.odds.kinds, each.once) for each in series]),
    )
    for part, chances in parts:
        keys = list(dict.fromkeys(key for each in chances for key in each))
        if part == "By result":
            keys = [key for key in keys if key in names]
        if part and keys:
            labels += [[]] * bool(labels) + [[Piece(part, "bold")]]
        for column, each in zip(figures, chances, strict=True):
            column += [None] * (len(labels) - len(column)) + [each.get(key) for key in keys]
        labels += [names[key] if part == "By result" else [Piece(key)] for key in keys]

    room = (width - label_margin(labels, len(series), width)) // len(series)
    columns = [
        MatrixColumn(each.group, each.heading, cells)
        for each, cells in zip(series, bar_columns(figures, room), strict=True)
    ]
    heading = paragraph([Piece(title.removesuffix(" · "), "bold underline")], width)
    return heading + matrix("", labels, columns, width)


def _result_names(columns: Sequence[Column], widest: int) -> dict[str, Line]:
    """A label for each result in `columns`: just the range, where their own texts differ."""
    words: dict[str, str] = {}
    for result in (result for column in columns for result in column.results):
        text = result.title or one_line(bare_dice(result.clauses[0].text))
        room = widest - length(result.id) - 1
        if not result.title and length(text) > room:
            text = text[: max(room - 3, 0)].rstrip() + "..."
        words[result.id] = text if words.get(result.id, text) == text else ""
    return {name: [Piece(name, layout.KEY), Piece(f" {text}")] for name, text in words.items()}


def _notes(table: Table, columns: list[tuple[Column, Odds]], over_attacks: bool) -> list[str]:
    notes = []
    if not columns[0][1].kinds:
        notes.append(f"There is no view by kind, since no result of {table.name} gives a 'kind'.")
    else:
        notes.append(" ".join(["Kinds can overlap.", *_assumptions(columns)]))
    notes += [
        f"{column.heading or 'This table'} is no fumble, so it has no odds over attacks."
        for column, _ in columns
        if column.trigger is None
    ]
    if over_attacks:
        return [*notes, INDEPENDENT]
    triggers = {percent(o.any_fumble.chance, 2) for _, o in columns if o.any_fumble}
    if len(triggers) == 1:
        notes.append(
            f"One attack fumbles {triggers.pop()} of the time; see --attacks and --rounds."
        )
    return notes


def _assumptions(columns: list[tuple[Column, Odds]]) -> list[str]:
    """What the first column assumed, and where the others differ."""
    first = columns[0][1].assumed
    differing: dict[str, list[str]] = {}
    for column, odds in columns:
        if own := {name: holds for name, holds in odds.assumed.items() if first[name] != holds}:
            words = ", ".join(fact_words(own))
            differing.setdefault(words, []).append(column.short or column.heading)
    exceptions = [f"In {listed(where, 'and')}: {words}." for words, where in differing.items()]
    return [f"Assumed: {', '.join(fact_words(first))}.", *exceptions] if first else []
