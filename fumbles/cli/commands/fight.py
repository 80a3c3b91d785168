"""`fumble fight` and its steps."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from fumbles.cli import new_names, options, parsing
from fumbles.cli.effect_words import (
    LINKING_WORDS,
    TIME_WORDS,
    name_in,
    only_name,
    read_effect,
    unreadable,
)
from fumbles.cli.shell import Shell
from fumbles.cli.steps import NewName, StepGroup, TableWord, Word, wants_json
from fumbles.errors import MissingChoiceError, UsageError
from fumbles.fight.effects import names_of
from fumbles.fight.log import Step
from fumbles.fight.state import Fight
from fumbles.fight.steps import affected_in, settling_words
from fumbles.marks import Key
from fumbles.model.effects import LIFETIMES
from fumbles.resolve.answer import without_empty
from fumbles.resolve.names import owner_of
from fumbles.text import fold
from fumbles.wording import fights, news
from fumbles.wording.log import log_lines
from fumbles.wording.phrases import Line


def _lifetime_options(command: Callable[..., Step]) -> Callable[..., Step]:
    rounds = click.option("--rounds", metavar="N", help="It lasts N more rounds; N may be dice.")
    until = click.option("--until", type=click.Choice(LIFETIMES), help="By default, cleared.")
    lasts = click.option("--lasts", metavar="TIME", help="It lasts a time, such as 10m or 2d.")
    return rounds(until(lasts(command)))


def _to_clear(now: Fight, said: dict[str, Any]) -> list[str]:
    """Whoever has an effect. If no effect follows, that can be one too."""
    people = [name for each in now.affected for name in (owner_of(each.full_name), each.full_name)]
    return (
        people
        if said.get("effect")
        else people + names_of(e for each in now.affected for e in each.shown)
    )


def _their_effects(now: Fight, said: dict[str, Any]) -> list[str]:
    return names_of(effect for each in affected_in(now, said["who"]) for effect in each.shown)


def _their_facts(now: Fight, said: dict[str, Any]) -> list[str]:
    return list(settling_words(affected_in(now, said["who"])))


class _KeepWord(NewName):
    def written_out(self, typed: str, ctx: click.Context) -> str:
        """The `on` of `keep on orc1` is short for nothing, and nor is a name with a capital."""
        is_whole = typed in (*TIME_WORDS, *LINKING_WORDS) or not typed[:1].islower()
        return typed if is_whole else super().written_out(typed, ctx)


@click.group(
    cls=StepGroup,
    invoke_without_command=True,
    epilog="""
    fumble roll sw 4 who=Bran
    fumble fight
    fumble fight clear prone
    fumble fight next
    """,
)
@click.pass_context
def fight(ctx: click.Context) -> None:
    """Show the round, and everyone's effects with their totals and what ends them.

    A roll with a name is recorded, and the first one starts a fight.
    """
    if not ctx.invoked_subcommand:
        now = ctx.obj.tracker().fight()
        _show(ctx.obj, now, fights.status(now))


@fight.result_callback()
@click.pass_obj
def _show_the_step(shell: Shell, step: Step | None) -> None:
    if step is None:
        return
    for warning in new_names.slips(step):
        shell.screen.complain(warning)
    due = [
        {"who": each.bearer, "effect": each.effect.name, "text": str(fights.due_text(each))}
        | ({"passed": each.save.passed} if each.save else {})
        for each in step.deed.due
    ]
    _show(shell, step.after, news.after_a_step(step), due=due)


def _show(shell: Shell, now: Fight, lines: list[Line], **more: object) -> None:
    if wants_json():
        shell.screen.show_json(now.to_json() | without_empty(**more))
    else:
        shell.screen.show(lines)


@fight.command("next", epilog="fumble fight next")
@options.seed_option
@click.pass_obj
def next_round(shell: Shell, seed: int | None) -> Step:
    """Start the next round, and say what ran out and what is due."""
    return shell.tracker().next_round(seed)


@fight.command(
    epilog="""
    fumble fight clear Bran prone
    fumble fight clear prone
    fumble fight clear Bran
    fumble fight clear Bran prone --one
    """
)
@click.argument("who", cls=Word, offers=_to_clear)
@click.argument(
    "effect",
    cls=Word,
    offers=_their_effects,
    nargs=-1,
    metavar="[EFFECT]",
    callback=lambda _, __, words: "-".join(words) or None,
)
@click.option("--one", is_flag=True, help="Lift only one of a stack.")
@click.pass_obj
def clear(shell: Shell, who: str, effect: str | None, one: bool) -> Step:
    """Lift one of someone's effects, or all. An effect that only one has needs no name."""
    return shell.tracker().clear(who, effect, one=one)


@fight.command(
    epilog="""
    fumble fight effect Bran dazed --rounds 2 attack=-1
    fumble fight effect Odo notched --until mended damage=-1
    """
)
@click.argument("who", cls=NewName)
@click.argument("name")
@click.argument("totals", nargs=-1, metavar="[TOTAL=N]...")
@_lifetime_options
@click.pass_obj
def effect(shell: Shell, /, who: str, name: str, totals: Sequence[str], **lifetime: Any) -> Step:
    """Give someone an effect by hand."""
    said, others = read_effect(totals, lifetime)
    if others:
        raise unreadable(others[0])
    return shell.tracker().effect(who, name, **said, seed=shell.seed)


@fight.command(
    epilog="""
    fumble fight keep
    fumble fight keep 2
    fumble fight keep Odo --until fight attack=-1
    """
)
@click.argument("words", cls=_KeepWord, offers=lambda now, _: [*LIFETIMES, *now.names], nargs=-1)
@_lifetime_options
@click.pass_obj
def keep(shell: Shell, /, words: Sequence[str], **lifetime: Any) -> Step:
    """Make the last roll a reminder that lasts, under its title and in its own words.

    WORDS can name someone else, add totals, or say how long it lasts: 2, fight or 10m.
    """
    tracker = shell.tracker()
    said, others = read_effect(words, lifetime)
    now = tracker.fight()
    try:
        return tracker.keep(only_name(others, now), **said, seed=shell.seed)
    except MissingChoiceError:
        if not shell.can_ask:
            raise
    who = shell.ask("That roll had no name. Whose is it?", lambda reply: name_in(reply, now))
    return tracker.keep(who, **said, seed=shell.seed)


@fight.command(epilog="fumble fight rest short\nfumble fight rest 10m\nfumble fight rest 3 days")
@click.argument("time", cls=Word, offers=lambda *_: ["short", "long"], nargs=-1, required=True)
@click.pass_obj
def rest(shell: Shell, time: Sequence[str]) -> Step:
    """Let minutes, hours, days or weeks pass, and say what ran out.

    A short rest is an hour, and a long one is eight.
    """
    return shell.tracker().rest(" ".join(time), seed=shell.seed)


@fight.command(epilog="fumble fight settle Bran no-shield")
@click.argument("who", cls=Word)
@click.argument("fact", cls=Word, offers=_their_facts)
@click.pass_obj
def settle(shell: Shell, who: str, fact: str) -> Step:
    """Say which case of someone's fumble applied."""
    return shell.tracker().settle(who, fact)


@fight.command(
    epilog="""
    fumble fight scene crowded
    fumble fight scene unarmed crowded
    """
)
@click.argument("words", cls=TableWord, nargs=-1)
@click.option("--clear", "is_over", is_flag=True, help="End the scene.")
@options.system_option
@click.pass_obj
def scene(shell: Shell, words: Sequence[str], is_over: bool, system: str | None) -> Step | None:
    """Say what holds for everyone, until the fight ends or another scene replaces it.

    What you type in a roll beats the scene, and the scene beats what is remembered.
    """
    if list(map(fold, words)) == ["clear"]:
        words, is_over = (), True
    if words and is_over:
        raise UsageError("new words replace the scene by themselves; drop --clear")
    if words or is_over:
        return shell.tracker(system).scene(*words)
    now = shell.tracker().fight()
    _show(shell, now, fights.scene(now))
    return None


@fight.command(epilog="fumble fight out Odo\nfumble fight out orc1-3")
@click.argument(
    "names",
    cls=Word,
    offers=lambda now, _: [person.name for person in now.people if not person.is_out],
    nargs=-1,
    required=True,
)
@click.pass_obj
def out(shell: Shell, names: Sequence[str]) -> Step:
    """Take someone who is dead, fled or senseless out of every pick, and off the bar.

    A roll of theirs, or the end of the fight, brings them back.
    """
    return shell.tracker().out(*names)


@fight.command(epilog="fumble fight back Odo")
@click.argument("names", cls=Word, offers=lambda now, _: now.out, nargs=-1, required=True)
@click.pass_obj
def back(shell: Shell, names: Sequence[str]) -> Step:
    """Bring someone who is out back into the fight."""
    return shell.tracker().back(*names)


@fight.command(epilog="fumble fight undo")
@click.pass_obj
def undo(shell: Shell) -> None:
    """Take back the last step, whatever it was."""
    step = shell.tracker().undo(counts_every_roll=shell.is_the_prompt)
    _show(shell, step.after, news.after_an_undo(step))


@fight.command(epilog="fumble fight end")
@click.pass_obj
def end(shell: Shell) -> Step:
    """End the fight. The party, the log and the effects that outlast a fight stay."""
    return shell.tracker().end()


@fight.command(epilog="fumble fight log\nfumble fight log --all --json")
@click.option("--all", "every", is_flag=True, help="List earlier fights too.")
@click.pass_obj
def log(shell: Shell, every: bool) -> None:
    """List the fight's rolls by round."""
    past_fights = shell.tracker().log(every)
    if not (past_fights or wants_json()):
        shell.screen.say(fights.NO_FIGHT)
    for past in past_fights:
        if wants_json():
            for entry in past.entries:
                shell.screen.show_json(without_empty(fight=every and past.number) | entry.to_json())
        else:
            heading = [Line(Key(f"Fight {past.number}"))] if every else []
            shell.screen.show(heading + log_lines(past))


@fight.command(
    cls=parsing.HelpfulCommand, epilog="fumble fight recap\nfumble fight recap --evening"
)
@click.option("--evening", is_flag=True, help="Cover every fight since a pause of six hours.")
@click.option("--all", "every", is_flag=True, help="Add a tally by person over all fights.")
@click.pass_obj
def recap(shell: Shell, evening: bool, every: bool) -> None:
    """Print the fight as Markdown, with a line for each fumble, for notes or a chat."""
    shell.screen.write(shell.tracker().recap(with_tally=every, evening=evening))
