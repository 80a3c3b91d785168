"""`fumble party` and its steps."""

from collections.abc import Sequence

import click

from fumbles.cli import completion, options, screen
from fumbles.cli.tracking import tracker, warn_if_mistyped
from fumbles.cli.views import fight as view
from fumbles.fight.events import FOES, PARTY
from fumbles.fight.rolls import near_name
from fumbles.fight.state import Fight
from fumbles.fight.tracker import Step
from fumbles.text import quoted

_who = click.argument("who", metavar="NAME", shell_complete=completion.step_words)


@click.group(
    cls=options.Group,
    invoke_without_command=True,
    epilog="""
    fumble party add Bran armed shield magic damage=1d8+3
    fumble party add orc1-6 armed no-shield --side foes
    fumble party
    fumble roll wall bran crowded 18
    """,
)
@options.json_option
@click.pass_context
def party(ctx: click.Context, as_json: bool) -> None:
    """List everyone, with their side and the words remembered of them."""
    if ctx.invoked_subcommand is None and as_json:
        _show_json(tracker().fight())
    elif ctx.invoked_subcommand is None:
        screen.show(view.party(tracker().fight().members))


@party.command(
    epilog="""
    fumble party add Odo missile no-shield
    fumble party add orc1-6 armed --side foes
    fumble party add Odo shield=
    """
)
@_who
@click.argument("words", nargs=-1, shell_complete=completion.step_words)
@click.option("--side", metavar="SIDE", help="By default party. Any other leaves with the fight.")
@options.system_option
@options.json_option
def add(
    who: str, words: Sequence[str], side: str | None, system: str | None, as_json: bool
) -> None:
    """Add someone, or change their words.

    A new word replaces an old one about the same thing, and shield= forgets about the shield.
    Use --system for the words of a table that is a file.
    """
    step = tracker(system).add(who, *words, side=side)
    warn_if_mistyped(who.removeprefix("@"), step.before.names)
    sides = {PARTY, FOES, *(each.side or "" for each in step.before.members)}
    if near := near_name(side or "", sides):
        screen.complain(f"the side {side} is new (did you mean {quoted(near)}?)")
    _show(step, as_json)


@party.command(epilog="fumble party remove Odo\nfumble party remove orc1-3")
@_who
@options.json_option
def remove(who: str, as_json: bool) -> None:
    """Remove someone, and their effects. Their rolls stay in the log."""
    _show(tracker().remove(who), as_json)


@party.command(epilog="fumble party rename Brna Bran")
@click.argument("old", shell_complete=completion.people)
@click.argument("new")
@options.json_option
def rename(old: str, new: str, as_json: bool) -> None:
    """Rename someone, in their effects and the log too."""
    _show(tracker().rename(old, new), as_json)


def _show(step: Step, as_json: bool) -> None:
    if options.wants_json(as_json):
        _show_json(step.after)
    else:
        screen.show(view.step(step))


def _show_json(fight: Fight) -> None:
    for member in fight.members:
        screen.show_json({"name": member.name, "side": member.side, "words": member.words})
