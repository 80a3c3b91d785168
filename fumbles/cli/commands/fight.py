"""`fumble fight` and its steps."""

from collections.abc import Sequence

import click

from fumbles.answer import marks
from fumbles.answer.marks import mark, unmarked
from fumbles.cli import completion, options, screen
from fumbles.cli.session import session
from fumbles.cli.tracking import tracker, warn_if_mistyped
from fumbles.cli.views import fight as view
from fumbles.dice.notation import parse_dice
from fumbles.dice.source import DiceSource
from fumbles.errors import UsageError
from fumbles.fight.events import NextRound
from fumbles.fight.tracker import Step
from fumbles.model import LIFETIMES
from fumbles.resolve.words import signed_number
from fumbles.text import fold, one_line, quoted
from fumbles.wording import Line

_who = click.argument("who", shell_complete=completion.step_words)


@click.group(
    cls=options.Group,
    invoke_without_command=True,
    epilog="""
    fumble roll sw 4 who=Bran
    fumble fight
    fumble fight clear prone
    fumble fight next
    """,
)
@options.json_option
@click.pass_context
def fight(ctx: click.Context, as_json: bool) -> None:
    """Show the round, and everyone's effects with their totals and what ends them.

    A roll with a name is recorded, and the first one starts a fight.
    """
    if ctx.invoked_subcommand is None and as_json:
        screen.show_json(tracker().fight().to_json())
    elif ctx.invoked_subcommand is None:
        screen.show(view.status(tracker().fight()))


@fight.command("next", epilog="fumble fight next")
@options.seed_option
@options.json_option
def next_round(seed: int | None, as_json: bool) -> None:
    """Start the next round, and say what ran out and what is due."""
    step = tracker().next_round(session().seed if seed is None else seed)
    assert isinstance(step.event, NextRound)
    due = [{**each._asdict(), "text": unmarked(each.text)} for each in step.event.due]
    _show(step, as_json, {"due": due} if due else None)


@fight.command(
    epilog="fumble fight clear Bran prone\nfumble fight clear prone\nfumble fight clear Bran"
)
@_who
@click.argument("effect", required=False, shell_complete=completion.step_words)
@options.json_option
def clear(who: str, effect: str | None, as_json: bool) -> None:
    """Lift one of someone's effects, or all. An effect that only one has needs no name."""
    _show(tracker().clear(who, effect), as_json)


@fight.command(
    epilog="""
    fumble fight effect Bran dazed --rounds 2 attack=-1
    fumble fight effect Odo notched --until mended damage=-1
    """
)
@_who
@click.argument("name")
@click.argument("totals", nargs=-1, metavar="[TOTAL=N]...")
@click.option("--rounds", metavar="N", help="It lasts through N more rounds; N may be dice.")
@click.option("--until", type=click.Choice(LIFETIMES), help="When it ends; by default, cleared.")
@options.json_option
def effect(
    who: str, name: str, totals: Sequence[str], rounds: str | None, until: str | None, as_json: bool
) -> None:
    """Give someone an effect by hand."""
    lasting = [word for word in totals if fold(word).startswith("rounds=")]
    rounds = lasting[-1].partition("=")[2] if lasting else rounds
    amounts = dict(_total(word) for word in totals if word not in lasting)
    rolled = None if rounds is None else DiceSource(session().seed).total(parse_dice(rounds))
    step = tracker().effect(who, name, amounts, rolled, until)
    warn_if_mistyped(who.removeprefix("@"), step.before.names)
    _show(step, as_json)


@fight.command(epilog="fumble fight settle Bran no-shield")
@_who
@click.argument("fact", shell_complete=completion.step_words)
@options.json_option
def settle(who: str, fact: str, as_json: bool) -> None:
    """Say which case of someone's fumble applied."""
    _show(tracker().settle(who, fact), as_json)


@fight.command(epilog="fumble fight undo")
@options.json_option
def undo(as_json: bool) -> None:
    """Take back the last step, whatever it was."""
    step = tracker().undo()
    if options.wants_json(as_json):
        screen.show_json(step.after.to_json())
    else:
        screen.show(view.undone(step))


@fight.command(epilog="fumble fight end")
@options.json_option
def end(as_json: bool) -> None:
    """End the fight. The party, the log and what must be mended stay."""
    _show(tracker().end(), as_json)


@fight.command(epilog="fumble fight log\nfumble fight log --all --json")
@click.option("--all", "every", is_flag=True, help="List earlier fights too.")
@options.json_option
def log(every: bool, as_json: bool) -> None:
    """List the fight's rolls by round."""
    fights, as_json = tracker().log(every), options.wants_json(as_json)
    if not (fights or as_json):
        screen.say(view.NO_FIGHT)
    for past in fights:
        if as_json:
            for entry in past.entries:
                screen.show_json(
                    {"fight": past.number} | entry.to_json() if every else entry.to_json()
                )
        else:
            screen.show(
                ([Line(mark(marks.KEY, f"Fight {past.number}"))] if every else []) + view.log(past)
            )


@fight.command(epilog="fumble fight recap\nfumble fight recap --all")
@click.option("--all", "every", is_flag=True, help="Add a tally by person over all fights.")
def recap(every: bool) -> None:
    """Print the fight as Markdown, for notes or a chat."""
    screen.write(tracker().recap(every))


def _total(word: str) -> tuple[str, int]:
    name, _, amount = (part.strip() for part in one_line(word).partition("="))
    number = signed_number(amount)
    if not name or number is None:
        raise UsageError(
            f"cannot read {quoted(word)} as a total; write it like attack=-1 or rounds=2"
        )
    return fold(name), number


def _show(step: Step, as_json: bool, more: dict[str, object] | None = None) -> None:
    if options.wants_json(as_json):
        screen.show_json(step.after.to_json() | (more or {}))
    else:
        screen.show(view.step(step))
