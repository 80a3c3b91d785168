"""`fumble roll`, when it has options. Without any, it is run before click is imported."""

from typing import Any

import click

from fumbles.cli import completion, options, parsing
from fumbles.cli.seat import Form, Seat
from fumbles.session.requests import Request
from fumbles.session.rolling import RollOptions


@click.command(
    cls=parsing.Command,
    epilog="""
    fumble roll sw
    fumble roll wall armed crowded 13 no-shield
    fumble roll sw 6 damage=1d8+2
    fumble roll murphy ranged who=Bran
    fumble roll --system murphy --action feat
    """,
)
@options.request_options
@click.option("--roll", "rolled", multiple=True, metavar="N", help="A die rolled by hand.")
@click.option(
    "--who", metavar="NAME", shell_complete=completion.people, help="Who fumbled; this is recorded."
)
@click.option(
    "--target", metavar="NAME", shell_complete=completion.people, help="Who was attacked."
)
@options.modifier_option
@options.confirm_option
@options.seed_option
@click.option("--count", "times", type=int, metavar="N", help="Roll N fumbles.")
@options.form_options
@click.pass_obj
def roll(seat: Seat, /, request: Request, form: Form, **given: Any) -> None:
    """Resolve a fumble.

    Words come in any order: a choice (crowded), a fact (magic, no-shield), names (ally=Odo),
    dice (damage=1d8+2), the die that the player rolled (13), and who fumbled (who=Bran, or just
    bran once the name is known). 'fumble list' shows each table's words.
    """
    seat.roll(request, RollOptions(**given), form)
