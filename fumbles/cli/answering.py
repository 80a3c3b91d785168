"""Printing an answer, for a plain roll and for one in a fight."""

from fumbles.answer import Fumble
from fumbles.cli import screen
from fumbles.cli.views import answer
from fumbles.resolve.resolver import Resolver


def show_answer(resolver: Resolver, fumble: Fumble, as_json: bool) -> None:
    if as_json:
        screen.show_json(fumble.to_json())
    else:
        width = screen.card_width()
        heading = answer.heading(resolver.table, resolver.column, fumble, width)
        screen.show_card(heading, answer.body(fumble, width))
