"""`fumble fight` and its steps."""

from collections.abc import Sequence
from contextlib import suppress

import click

from fumbles.catalog.home import store_path
from fumbles.cli import options, screen
from fumbles.cli.views import fight as view
from fumbles.cli.views.layout import Line, Piece
from fumbles.errors import StoreError
from fumbles.fight import steps
from fumbles.fight.state import Fight, state
from fumbles.fight.store import Store
from fumbles.text import fold


class _Steps(options.Command, click.Group):
    command_class = options.Command


@click.group(
    cls=_Steps,
    invoke_without_command=True,
    epilog="""
    fumble roll sw 3 @Bran
    fumble fight
    fumble fight clear Bran vision-blocked
    fumble fight next
    """,
)
@options.json_option
@click.pass_context
def fight(ctx: click.Context, as_json: bool) -> None:
    """Show the round, and each one's effects, their totals, and what ends them.

    A roll with a name is recorded, and the first one starts a fight.
    """
    if ctx.invoked_subcommand is None:
        now = state(Store(store_path()).latest())
        _show(now, view.status(now, screen.width()), as_json)


@fight.command("next", epilog="fumble fight next")
@options.json_option
def next_round(as_json: bool) -> None:
    """Start the next round, and say what ran out."""
    _show_step(steps.next_round(Store(store_path())), as_json)


def clear_words(earlier: Sequence[str]) -> list[str]:
    """What `clear` takes after the `earlier` words: a name, then one of that one's effects."""
    with suppress(StoreError):
        now = state(Store(store_path()).latest())
        if not earlier:
            return [combatant.name for combatant in now.affected]
        if len(earlier) == 1:
            return now.combatant(earlier[0].removeprefix("@")).effect_names
    return []


def _complete_clear(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    words = clear_words([] if param.name == "who" else [ctx.params["who"]])
    return [word for word in words if fold(word).startswith(fold(incomplete))]


@fight.command(epilog="fumble fight clear Bran prone\nfumble fight clear Bran")
@click.argument("who", shell_complete=_complete_clear)
@click.argument("effect", required=False, shell_complete=_complete_clear)
@options.json_option
def clear(who: str, effect: str | None, as_json: bool) -> None:
    """Lift one of someone's effects, or all."""
    _show_step(steps.clear(Store(store_path()), who, effect), as_json)


@fight.command(epilog="fumble fight undo")
@options.json_option
def undo(as_json: bool) -> None:
    """Take back the last step, whatever it was."""
    taken = steps.undo(Store(store_path()))
    _show(taken.after, view.undone(taken, screen.width()), as_json)


@fight.command(epilog="fumble fight end")
@options.json_option
def end(as_json: bool) -> None:
    """End the fight. Its log stays."""
    _show_step(steps.end(Store(store_path())), as_json)


@fight.command(epilog="fumble fight log\nfumble fight log --all --json")
@click.option("--all", "every", is_flag=True, help="Earlier fights too.")
@options.json_option
def log(every: bool, as_json: bool) -> None:
    """List the fight's rolls by round."""
    fights = Store(store_path()).every() if every else {0: Store(store_path()).latest()}
    if _wants_json(as_json):
        for number, events in fights.items():
            place = {"fight": number} if every else {}
            for now, event in view.rolls_by_round(events):
                screen.show_json({**place, "round": now, **event.record})
    elif not any(fights.values()):
        screen.say(view.NO_FIGHT)
    else:
        for number, events in fights.items():
            title = [[Piece(f"Fight {number}", "bold underline")]] if every else []
            screen.show(title + view.log(events, screen.width()))


def _wants_json(as_json: bool) -> bool:
    """`--json` may stand before the step or after it."""
    parent = click.get_current_context().parent
    return as_json or bool(parent and parent.params.get("as_json"))


def _show_step(taken: steps.Step, as_json: bool) -> None:
    _show(taken.after, view.step(taken, screen.width()), as_json)


def _show(now: Fight, lines: list[Line], as_json: bool) -> None:
    if _wants_json(as_json):
        screen.show_json(now.to_json())
    else:
        screen.show(lines)
