"""A rule as it is written beside the usual remedies, as bars that a group can decide from."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from fumbles.chances import Chance, Odds
from fumbles.chances import remedies as remedy
from fumbles.cli import screen
from fumbles.cli.tabular import BLANK, Block, Tabular, widest
from fumbles.cli.views import figures
from fumbles.model import Table
from fumbles.resolve.situation import Situation, chosen_column
from fumbles.text import capitalised, counted, listed
from fumbles.wording import Line


def remedies(table: Table, situation: Situation, odds: Sequence[Odds]) -> Iterator[Block]:
    column = chosen_column(table, situation)
    softer, needed = (
        remedy.softer_column(table, column),
        remedy.number_to_hit(table, column, situation),
    )
    labels = {
        remedy.AS_WRITTEN: "As written",
        remedy.FIRST_ONLY: "First attack only",
        remedy.CONFIRMED: f"Confirmed under {needed}",
        remedy.SOFTER: "Softer option",
    }
    groups = [(labels[str(name)], list(same)) for name, same in groupby(odds, lambda o: o.remedy)]
    unconfirmed = situation._replace(changes=situation.changes._replace(confirm=None))
    yield figures.title(table.title, column.heading, figures.given_text(table, unconfirmed))
    rounds = counted(odds[0].rounds, "round")
    yield from (BLANK, Line(f"The chance of at least one fumble in {rounds}:"))
    yield _bars(groups, [[each.any_fumble for each in same] for _, same in groups])
    if odds[0].harm:
        mild = listed(remedy.mild_kinds(table, softer, situation)) if softer else ""
        harm = (
            f"a fumble worse than the softer option's {mild}" if mild else "one that does any harm"
        )
        yield from (BLANK, Line(f"The chance of {harm}:"))
        yield _bars(
            groups, [[o.harm.at_least_once if o.harm else None for o in same] for _, same in groups]
        )
    yield BLANK
    yield from figures.footer(
        [
            "First attack only: a round's later attacks cannot fumble.",
            f"Confirmed: a second roll must miss too, where {needed} hits; --confirm changes that.",
            f"Softer option: {capitalised(softer.heading)}." if softer else "",
            figures.INDEPENDENT,
        ]
    )


def _bars(groups: list[tuple[str, list[Odds]]], chances: list[list[Chance | None]]) -> Tabular:
    labels, first = [label for label, _ in groups], groups[0][1]
    margin = min(widest(labels), screen.width() // 4)
    cells = figures.bar_columns(chances, min(15, (screen.width() - margin) // len(first) - 2), 1)
    header = ["", *(counted(each.attacks, "attack") for each in first)]
    rows = [[label, *row] for label, row in zip(labels, cells, strict=True)]
    return Tabular(header, rows, [margin, *[None] * len(first)])
