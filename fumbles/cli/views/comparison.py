"""Several tables' odds on one screen, with a row for each column."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fumbles.answer import marks
from fumbles.answer.marks import mark
from fumbles.chances import HARMLESS, ROLL_AGAIN, Chance, Odds
from fumbles.cli import screen
from fumbles.cli.tabular import BLANK, Block, Tabular, widest, widest_word
from fumbles.cli.views import figures
from fumbles.cli.views.figures import chances_in, percent
from fumbles.errors import command
from fumbles.model import Table
from fumbles.resolve.situation import Situation, matching_columns

_BAR = 13
_FUMBLES = "Fumbles"


class Compared(NamedTuple):
    """A table's odds in each column that the words leave, for one number of attacks."""

    table: Table
    situation: Situation
    odds: Sequence[Odds]


def comparison(compared: Sequence[Compared], over_attacks: bool) -> Iterator[Block]:
    rows: list[tuple[str, Odds | None]] = []
    for table, situation, odds in compared:
        name = mark(marks.TITLE, table.title)
        headings = [column.heading for column in matching_columns(table, situation.choices)]
        if headings == [""]:
            rows.append((name, odds[0]))
        else:
            rows += [(name, None), *zip((f" {each}" for each in headings), odds, strict=True)]
    span = figures.span_text(compared[0].odds[0]) if over_attacks else "given a fumble"
    given = (figures.given_text(table, situation) for table, situation, _ in compared)
    yield figures.title(f"Harm, {span}", "; ".join(filter(None, dict.fromkeys(given))))
    yield from (_grid(rows, over_attacks), BLANK)
    meaning = "Fumbles: the chance for one attack. Harm: the fumbles that cost anything."
    yield from figures.footer(
        [
            figures.INDEPENDENT if over_attacks else meaning,
            f"Kinds can overlap. '{command('odds NAME')}' has them all, and the facts assumed.",
        ]
    )


def _grid(rows: Sequence[tuple[str, Odds | None]], over_attacks: bool) -> Tabular:
    width, labels = screen.width(), [label for label, _ in rows]
    margin = max(min(widest(labels), width * 7 // 20), min(widest_word(labels) + 1, width // 2))
    harms = [
        chances_in({"": odds.harm}, over_attacks)[""] if odds and odds.harm else None
        for _, odds in rows
    ]
    room = width - margin - len(_FUMBLES) - _BAR - 6
    top = max((harm.chance for harm in harms if harm), default=1) if over_attacks else 1
    [bars] = figures.bar_columns([harms], _BAR if room > 16 else 8, top or 1)
    cells = [
        [label, _any_fumble(odds), bar, _worst(odds, over_attacks, room)] if odds else [label]
        for (label, odds), bar in zip(rows, bars, strict=True)
    ]
    if room > 16:
        return Tabular(["", _FUMBLES, "Harm", "Mostly"], cells, [margin, len(_FUMBLES), _BAR, None])
    narrow = [[row[0], *row[2:]] for row in cells]
    return Tabular(["", "Harm", "Mostly"], narrow, [margin, 8, None])


def _any_fumble(odds: Odds) -> str:
    figure = odds.any_fumble
    return (percent(figure.chance, 1) if figure else "-").rjust(len(_FUMBLES))


def _worst(odds: Odds, over_attacks: bool, room: int) -> str:
    """The likeliest kinds of harm, as many as fit on the line."""
    if not odds.kinds:
        return mark(marks.ASIDE, "no kinds are given")
    kinds: list[tuple[str, Chance]] = [
        (kind, figure)
        for kind, figure in chances_in(odds.kinds, over_attacks).items()
        if figure and figure.chance and kind not in (HARMLESS, ROLL_AGAIN)
    ]
    said: list[str] = []
    for kind, figure in sorted(kinds, key=lambda each: -each[1].chance):
        more = f"{kind} {percent(figure.chance, int(figure.chance < 0.05))}"
        if said and widest([", ".join([*said, more])]) > room:
            break
        said.append(more)
    return ", ".join(said)
