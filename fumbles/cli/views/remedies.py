"""A rule as it is written beside the usual remedies, as bars that a group can decide from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from fumbles.api.odds import Counted
from fumbles.catalog import names
from fumbles.chances import remedies as remedy
from fumbles.chances.odds import Chance, Odds
from fumbles.cli import terminal
from fumbles.cli.tabular import BLANK, GAP, Block, Grid, widest
from fumbles.cli.views import figures
from fumbles.marks import Command
from fumbles.model.tables import Column, Table
from fumbles.resolve.situation import Situation, chosen_column
from fumbles.text import capitalised, counted, listed
from fumbles.wording.phrases import Line

_WIDEST_FIGURE = 15


def remedies(found: Counted) -> Iterator[Block]:
    """The chance of a fumble and of real harm under each remedy, and what each remedy is."""
    table, situation, odds = found
    column = chosen_column(table, situation)
    softer = remedy.softer_column(table, column)
    to_hit = remedy.number_to_hit(table, column, situation)
    rows = _by_label(odds, to_hit)

    # The number to confirm under belongs to one remedy, and not to them all.
    unconfirmed = situation._replace(changes=situation.changes._replace(confirm=None))
    yield figures.title(table.title, column.heading, figures.given_text(table, unconfirmed))
    yield BLANK
    yield Line(f"The chance of at least one fumble in {counted(odds[0].rounds, 'round')}:")
    yield _bars(rows, lambda each: each.any_fumble)
    if odds[0].harm:
        yield BLANK
        yield Line(f"The chance of {_what_harm_is(table, situation, softer)}:")
        yield _bars(rows, lambda each: figures.chance_of(each.harm, once=True))
    yield BLANK
    yield from figures.footer([*_notes(to_hit, softer), *figures.kindless_notes(table, odds)])
    if names.named(table.name) == Path(table.file):
        name = "house" if table.name == "ours" else "ours"
        command = Command(f"new {name} --from {table.name} --confirm {to_hit} --first-only")
        yield from figures.footer(["To play with one or both: " + command])


def _by_label(odds: Sequence[Odds], to_hit: int) -> dict[str, list[Odds]]:
    """Each remedy's label, with its odds for each number of attacks."""
    labels = {
        remedy.AS_WRITTEN: "As written",
        remedy.FIRST_ONLY: "First attack only",
        remedy.CONFIRMED: f"Confirmed under {to_hit}",
        remedy.SOFTER: "Softer option",
    }
    rows: dict[str, list[Odds]] = {}
    for entry in odds:
        rows.setdefault(labels[str(entry.remedy)], []).append(entry)
    return rows


def _what_harm_is(table: Table, situation: Situation, softer: Column | None) -> str:
    if softer:
        mild = listed(remedy.mild_kinds(table, softer, situation))
        if mild:
            return f"a fumble worse than the softer option's {mild}"
    return "one that does any harm"


def _notes(to_hit: int, softer: Column | None) -> Iterator[str]:
    yield "First attack only: a round's later attacks cannot fumble."
    yield f"Confirmed: a second roll must miss too, where {to_hit} hits; --confirm changes that."
    if softer:
        yield f"Softer option: {capitalised(softer.heading)}."
    yield figures.INDEPENDENT


def _bars(rows: Mapping[str, Sequence[Odds]], figure_of: Callable[[Odds], Chance | None]) -> Grid:
    as_written, *_ = rows.values()
    headings = [counted(each.attacks, "attack") for each in as_written]
    margin = min(widest(rows), terminal.width() // 4)
    room = (terminal.width() - margin) // len(headings) - GAP
    chances = [list(map(figure_of, odds)) for odds in rows.values()]
    bars = figures.bar_columns(chances, min(room, _WIDEST_FIGURE), top=1)
    return Grid(
        header=["", *headings],
        rows=[[label, *cells] for label, cells in zip(rows, bars, strict=True)],
        widths=[margin, *(None for _ in headings)],
    )
