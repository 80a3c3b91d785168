"""`fumble roll`."""

from typing import Any

import click

from fumbles.cli import completion, options, rolling
from fumbles.cli.session import Request
from fumbles.errors import UsageError


@click.command(
    cls=options.Command,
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
@click.option("--brief", is_flag=True, help="Print one plain line, to paste into a chat.")
@options.json_option
def roll(request: Request, brief: bool, as_json: bool, **more: Any) -> None:
    """Resolve a fumble.

    Words come in any order: a choice (crowded), a fact (magic, no-shield), names (ally=Odo),
    dice (damage=1d8+2), the die that the player rolled (13), and who fumbled (who=Bran, or just
    bran once the name is known). 'fumble list' shows each table's words.
    """
    if brief and as_json:
        raise UsageError("--brief and --json are two forms of the answer; keep one")
    form: rolling.Form = "json" if as_json else "brief" if brief else "card"
    rolling.roll(request, rolling.RollOptions(form=form, **more))
