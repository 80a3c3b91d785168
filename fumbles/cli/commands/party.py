"""`fumble party` and its steps."""

from collections.abc import Sequence

import click

from fumbles.cli import completion, options, parsing
from fumbles.cli.seat import Seat
from fumbles.fight.events import FOES, PARTY
from fumbles.fight.naming import near_name
from fumbles.fight.state import Fight, Step
from fumbles.session.new_names import warn_of_clashes, warn_of_slips, weapon_hint
from fumbles.session.tracker import tracker_for
from fumbles.text import quoted
from fumbles.wording import fights, news

_who = click.argument("who", metavar="NAME", shell_complete=completion.step_words)


@click.group(
    cls=parsing.Group,
    invoke_without_command=True,
    epilog="""
    fumble party add Bran armed shield magic damage=1d8+3
    fumble party add orc1-6 armed no-shield --side foes
    fumble party
    fumble roll wall bran crowded 18
    """,
)
@options.json_option
@click.pass_obj
def party(seat: Seat, as_json: bool) -> None:
    """List everyone, with their side and the words remembered of them."""
    if click.get_current_context().invoked_subcommand:
        return
    now = tracker_for(seat.session).fight()
    if as_json:
        _show_as_json(seat, now)
    else:
        seat.screen.show(fights.party(now, now.members))


@party.command(
    epilog="""
    fumble party add Odo missile no-shield
    fumble party add Bran/bow missile 1d6
    fumble party add orc1-6 armed --side foes
    fumble party add Odo shield=
    """
)
@_who
@click.argument("words", nargs=-1, shell_complete=completion.step_words)
@click.option("--side", metavar="SIDE", help="By default party. Any other leaves with the fight.")
@options.system_option
@options.json_option
@click.pass_obj
def add(
    seat: Seat, who: str, words: Sequence[str], side: str | None, system: str | None, as_json: bool
) -> None:
    """Add someone or a weapon of theirs, or change their words.

    A new word replaces an old one about the same thing, and shield= forgets about the shield.
    Use --system for the words of a table that is a file.
    """
    tracker = tracker_for(seat.session, system)
    step = tracker.add(who, *words, side=side)
    warn_of_slips(step, seat)
    warn_of_clashes(step, tracker.tables, seat)
    if side:
        _warn_if_side_is_mistyped(seat, side, step.before)
    _show(seat, step, as_json)
    if not options.wants_json(as_json):
        seat.screen.show(weapon_hint(step, tracker.tables))


@party.command(epilog="fumble party remove Odo\nfumble party remove orc1-3")
@_who
@options.json_option
@click.pass_obj
def remove(seat: Seat, who: str, as_json: bool) -> None:
    """Remove someone, with their weapons and effects. Their rolls stay in the log."""
    _show(seat, tracker_for(seat.session).remove(who), as_json)


@party.command(epilog="fumble party rename Brna Bran")
@click.argument("old", shell_complete=completion.people)
@click.argument("new")
@options.json_option
@click.pass_obj
def rename(seat: Seat, old: str, new: str, as_json: bool) -> None:
    """Rename someone or a weapon, in their effects and the log too."""
    tracker = tracker_for(seat.session)
    step = tracker.rename(old, new)
    warn_of_clashes(step, tracker.tables, seat)
    _show(seat, step, as_json)


def _warn_if_side_is_mistyped(seat: Seat, side: str, before: Fight) -> None:
    sides = [PARTY, FOES, *(member.side for member in before.members if member.side)]
    near = near_name(side, sides)
    if near:
        seat.complain(f"the side {side} is new (did you mean {quoted(near)}?)")


def _show(seat: Seat, step: Step, as_json: bool) -> None:
    if options.wants_json(as_json):
        _show_as_json(seat, step.after)
    else:
        seat.screen.show(news.after_a_step(step))


def _show_as_json(seat: Seat, fight: Fight) -> None:
    for member in fight.members:
        seat.screen.show_json({"name": member.name, "side": member.side, "words": member.words})
