"""`fumble fight` and its steps."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from fumbles.cli import completion, options, parsing
from fumbles.cli.seat import Seat
from fumbles.dice.source import DiceSource
from fumbles.errors import UsageError
from fumbles.fight.events import NextRound
from fumbles.fight.history import PastFight
from fumbles.fight.state import Step
from fumbles.model import LIFETIMES
from fumbles.model.times import minutes_in
from fumbles.session.effect_words import EffectWords, only_name, unreadable
from fumbles.session.new_names import warn_of_slips
from fumbles.session.tracker import tracker_for
from fumbles.spans import Key, Notice
from fumbles.text import fold
from fumbles.wording import Line, fights, news
from fumbles.wording.log import log_lines

_who = click.argument("who", shell_complete=completion.step_words)
_names = click.argument("names", nargs=-1, required=True, shell_complete=completion.step_words)


def _lifetime_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say when an effect ends."""
    rounds = click.option("--rounds", metavar="N", help="It lasts N more rounds; N may be dice.")
    until = click.option("--until", type=click.Choice(LIFETIMES), help="By default, cleared.")
    lasts = click.option("--lasts", metavar="TIME", help="It lasts a time, such as 10m or 2d.")
    return rounds(until(lasts(command)))


@click.group(
    cls=parsing.Group,
    invoke_without_command=True,
    epilog="""
    fumble roll sw 4 who=Bran
    fumble fight
    fumble fight clear prone
    fumble fight next
    """,
)
@options.json_option
@click.pass_obj
def fight(seat: Seat, as_json: bool) -> None:
    """Show the round, and everyone's effects with their totals and what ends them.

    A roll with a name is recorded, and the first one starts a fight.
    """
    if click.get_current_context().invoked_subcommand:
        return
    now = tracker_for(seat.session).fight()
    if as_json:
        seat.screen.show_json(now.to_json())
    else:
        seat.screen.show(fights.status(now))


@fight.command("next", epilog="fumble fight next")
@options.seed_option
@options.json_option
@click.pass_obj
def next_round(seat: Seat, seed: int | None, as_json: bool) -> None:
    """Start the next round, and say what ran out and what is due."""
    _show(seat, tracker_for(seat.session).next_round(seat.session.seed_unless(seed)), as_json)


@fight.command(
    epilog="""
    fumble fight clear Bran prone
    fumble fight clear prone
    fumble fight clear Bran
    fumble fight clear Bran prone --one
    """
)
@_who
@click.argument("effect", required=False, shell_complete=completion.step_words)
@click.option("--one", is_flag=True, help="Lift only one of a stack.")
@options.json_option
@click.pass_obj
def clear(seat: Seat, who: str, effect: str | None, one: bool, as_json: bool) -> None:
    """Lift one of someone's effects, or all. An effect that only one has needs no name."""
    _show(seat, tracker_for(seat.session).clear(who, effect, one=one), as_json)


@fight.command(
    epilog="""
    fumble fight effect Bran dazed --rounds 2 attack=-1
    fumble fight effect Odo notched --until mended damage=-1
    """
)
@_who
@click.argument("name")
@click.argument("totals", nargs=-1, metavar="[TOTAL=N]...")
@_lifetime_options
@options.json_option
@click.pass_obj
def effect(
    seat: Seat, /, who: str, name: str, totals: Sequence[str], as_json: bool, **lifetime: Any
) -> None:
    """Give someone an effect by hand."""
    said = EffectWords(**lifetime)
    if others := said.read(totals):
        raise unreadable(others[0])
    dice = DiceSource(seat.session.seed)
    step = tracker_for(seat.session).effect(
        who, name, said.totals, said.rolled_rounds(dice), said.until, said.rolled_minutes(dice)
    )
    warn_of_slips(step, seat)
    _show(seat, step, as_json)


@fight.command(
    epilog="""
    fumble fight keep
    fumble fight keep 2
    fumble fight keep Odo --until fight attack=-1
    """
)
@click.argument("words", nargs=-1, shell_complete=completion.step_words)
@_lifetime_options
@options.json_option
@click.pass_obj
def keep(seat: Seat, /, words: Sequence[str], as_json: bool, **lifetime: Any) -> None:
    """Pin the last roll on the one who fumbled, under its title and with its own words.

    WORDS can name someone else, add totals, or say how long it lasts: 2, fight or 10m.
    """
    said = EffectWords(**lifetime)
    tracker = tracker_for(seat.session)
    who = only_name(said.read(words), tracker.fight())
    unrecorded = None
    if seat.prompt and seat.prompt.unrecorded:
        unrecorded = seat.prompt.unrecorded.to_keep_on(who)
    dice = DiceSource(seat.session.seed)
    rounds = said.rolled_rounds(dice)
    step = tracker.keep(
        who, said.totals, rounds, said.until, said.rolled_minutes(dice), unrecorded=unrecorded
    )
    warn_of_slips(step, seat)
    _show(seat, step, as_json)


@fight.command(epilog="fumble fight rest 10m\nfumble fight rest 8h\nfumble fight rest 3 days")
@click.argument("time", nargs=-1, required=True)
@options.json_option
@click.pass_obj
def rest(seat: Seat, time: Sequence[str], as_json: bool) -> None:
    """Let minutes, hours, days or weeks pass, and say what ran out."""
    minutes = minutes_in(" ".join(time), DiceSource(seat.session.seed))
    _show(seat, tracker_for(seat.session).rest(minutes), as_json)


@fight.command(epilog="fumble fight settle Bran no-shield")
@_who
@click.argument("fact", shell_complete=completion.step_words)
@options.json_option
@click.pass_obj
def settle(seat: Seat, who: str, fact: str, as_json: bool) -> None:
    """Say which case of someone's fumble applied."""
    _show(seat, tracker_for(seat.session).settle(who, fact), as_json)


@fight.command(
    epilog="""
    fumble fight scene crowded
    fumble fight scene unarmed crowded
    """
)
@click.argument("words", nargs=-1, shell_complete=completion.step_words)
@click.option("--clear", "is_over", is_flag=True, help="End the scene.")
@options.system_option
@options.json_option
@click.pass_obj
def scene(
    seat: Seat, words: Sequence[str], is_over: bool, system: str | None, as_json: bool
) -> None:
    """Say what holds for everyone, until the fight ends or another scene replaces it.

    What you type in a roll beats the scene, and the scene beats what is remembered.
    """
    if list(map(fold, words)) == ["clear"]:
        words, is_over = (), True
    if words and is_over:
        raise UsageError("new words replace the scene by themselves; drop --clear")
    tracker = tracker_for(seat.session, system)
    if words or is_over:
        _show(seat, tracker.scene(*words), as_json)
    elif options.wants_json(as_json):
        seat.screen.show_json(tracker.fight().to_json())
    else:
        seat.screen.show(fights.scene(tracker.fight()))


@fight.command(epilog="fumble fight out Odo\nfumble fight out orc1-3")
@_names
@options.json_option
@click.pass_obj
def out(seat: Seat, names: Sequence[str], as_json: bool) -> None:
    """Take someone who is dead, fled or senseless out of every pick, and off the bar.

    A roll of theirs, or the end of the fight, brings them back.
    """
    _show(seat, tracker_for(seat.session).out(*names), as_json)


@fight.command(epilog="fumble fight back Odo")
@_names
@options.json_option
@click.pass_obj
def back(seat: Seat, names: Sequence[str], as_json: bool) -> None:
    """Bring someone who is out back into the fight."""
    _show(seat, tracker_for(seat.session).back(*names), as_json)


@fight.command(epilog="fumble fight undo")
@options.json_option
@click.pass_obj
def undo(seat: Seat, as_json: bool) -> None:
    """Take back the last step, whatever it was."""
    tracker = tracker_for(seat.session)
    if seat.prompt and seat.prompt.takes_back_a_correction():
        now = tracker.fight()
        lines = [Line(Notice("Took back the correction of the roll with no name."))]
    else:
        step = tracker.undo()
        now = step.after
        lines = news.after_an_undo(step)
    if options.wants_json(as_json):
        seat.screen.show_json(now.to_json())
    else:
        seat.screen.show(lines)


@fight.command(epilog="fumble fight end")
@options.json_option
@click.pass_obj
def end(seat: Seat, as_json: bool) -> None:
    """End the fight. The party, the log and the effects that outlast a fight stay."""
    _show(seat, tracker_for(seat.session).end(), as_json)


@fight.command(epilog="fumble fight log\nfumble fight log --all --json")
@click.option("--all", "every", is_flag=True, help="List earlier fights too.")
@options.json_option
@click.pass_obj
def log(seat: Seat, every: bool, as_json: bool) -> None:
    """List the fight's rolls by round."""
    past_fights = tracker_for(seat.session).log(every)
    if options.wants_json(as_json):
        _show_log_as_json(seat, past_fights, with_numbers=every)
        return
    if not past_fights:
        seat.screen.say(fights.NO_FIGHT)
    for past in past_fights:
        if every:
            seat.screen.show([Line(Key(f"Fight {past.number}"))])
        seat.screen.show(log_lines(past))


@fight.command(epilog="fumble fight recap\nfumble fight recap --evening")
@click.option("--evening", is_flag=True, help="Cover every fight since a pause of six hours.")
@click.option("--all", "every", is_flag=True, help="Add a tally by person over all fights.")
@click.pass_obj
def recap(seat: Seat, evening: bool, every: bool) -> None:
    """Print the fight as Markdown, with a line for each fumble, for notes or a chat."""
    seat.screen.write(tracker_for(seat.session).recap(with_tally=every, evening=evening))


def _show(seat: Seat, step: Step, as_json: bool) -> None:
    if not options.wants_json(as_json):
        seat.screen.show(news.after_a_step(step))
        return
    body = step.after.to_json()
    if isinstance(step.event, NextRound) and step.event.due:
        body["due"] = [due.to_json() for due in step.event.due]
    seat.screen.show_json(body)


def _show_log_as_json(seat: Seat, past_fights: Sequence[PastFight], with_numbers: bool) -> None:
    for past in past_fights:
        for entry in past.entries:
            body = entry.to_json()
            if with_numbers:
                body = {"fight": past.number, **body}
            seat.screen.show_json(body)
