"""`fumble fight` and its steps, with the words that say how long an effect lasts."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

from fumbles.cli import options
from fumbles.cli.abbreviations import names_unless_new, only_one
from fumbles.cli.options import HelpfulCommand
from fumbles.cli.shell import Shell
from fumbles.cli.steps import NewName, StepGroup, TableWord, Word, slips, wants_json
from fumbles.errors import MissingChoiceError, UsageError
from fumbles.fight.deeds import NewRound, Step
from fumbles.fight.effects import names_of
from fumbles.fight.names import near_name
from fumbles.fight.state import Fight
from fumbles.fight.steps import affected_in, settling_words
from fumbles.marks import Key
from fumbles.model.effects import LIFETIMES, MINUTES_IN, WHO, is_a_time
from fumbles.resolve.answer import without_empty
from fumbles.resolve.names import owner_of
from fumbles.resolve.words import are_dice, is_number, signed_number
from fumbles.text import fold, listed, one_line, quoted
from fumbles.wording import fights, news
from fumbles.wording.log import log_lines
from fumbles.wording.phrases import Line

_UNITS = ("rounds", *MINUTES_IN)

_TIME_WORDS = (*_UNITS, *(unit.removesuffix("s") for unit in _UNITS))
"""The words that may follow a number, as in `keep 10 minutes`."""

_LINKING_WORDS = ("for", "until", "on", "the")
"""Those that say nothing in `keep on orc1 for 2 rounds`."""


def _lifetime_options(command: Callable[..., Step]) -> Callable[..., Step]:
    rounds = click.option("--rounds", metavar="N", help="It lasts N more rounds; N may be dice.")
    until = click.option(
        "--until",
        type=click.Choice(LIFETIMES),
        metavar="WORD",
        help=f"One of {listed(LIFETIMES)}.",
    )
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
        is_whole = typed in (*_TIME_WORDS, *_LINKING_WORDS) or not typed[:1].islower()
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
    sections={
        "Everyday steps": ("next", "clear", "undo", "end"),
        "To say who is where": ("scene", "out", "back"),
        "To change what lingers": ("keep", "effect", "settle", "rest"),
        "Afterwards": ("log", "recap"),
    },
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
    for warning in slips(step):
        shell.screen.complain(warning)
    due = [
        {"who": each.bearer, "effect": each.effect.name, "text": str(fights.due_text(each))}
        | ({"passed": each.save.passed} if each.save else {})
        for each in (step.deed.due if isinstance(step.deed, NewRound) else ())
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
    """Start the next round, and say what ran out and what is due.

    It rolls what is due, such as bleeding or a save, and shows each reminder.
    """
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
    """Lift one of someone's effects, or all.

    An effect that only one person has needs no name.
    """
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
    """Give someone an effect by hand.

    With no lifetime it lasts until it is cleared, but one that fades in a table, such as prone,
    fades here too. Dice that fall below 0 count as 0.
    """
    said, others = _read_effect(totals, lifetime)
    if others:
        raise _unreadable(others[0])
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
    """Be reminded of the last roll each round.

    WORDS can say how long (2, 1d4, fight, 10m, long-rest), add a total (attack=-1), or put it on
    someone else (orc1, who=Odo). With no lifetime it lasts until it is cleared. If 'but' then
    changes the result, or who fumbled, the reminder is taken back.
    """
    tracker = shell.tracker()
    said, others = _read_effect(words, lifetime)
    now = tracker.fight()
    try:
        return tracker.keep(_only_name(others, now), **said, seed=shell.seed)
    except MissingChoiceError:
        if not shell.can_ask:
            raise
    who = shell.ask("That roll had no name. Whose is it?", lambda reply: _name_in(reply, now))
    return tracker.keep(who, **said, seed=shell.seed)


@fight.command(epilog="fumble fight rest short\nfumble fight rest 10m\nfumble fight rest 3 days")
@click.argument("time", cls=Word, offers=lambda *_: ["short", "long"], nargs=-1, required=True)
@click.pass_obj
def rest(shell: Shell, time: Sequence[str]) -> Step:
    """Let time pass, and say what ran out.

    A short rest is an hour, and a long one is eight. Any rest ends whatever counts rounds or
    turns, but not the fight.
    """
    return shell.tracker().rest(" ".join(time), seed=shell.seed)


@fight.command(epilog="fumble fight settle Bran no-shield")
@click.argument("who", cls=Word)
@click.argument("fact", cls=Word, offers=_their_facts)
@click.pass_obj
def settle(shell: Shell, who: str, fact: str) -> Step:
    """Say which case of an earlier roll applied."""
    return shell.tracker().settle(who, fact)


@fight.command(
    epilog="""
    fumble fight scene crowded
    fumble fight scene unarmed crowded
    """
)
@click.argument("words", cls=TableWord, nargs=-1)
@click.option("--clear", "is_over", is_flag=True, help="End the scene.")
@options.more_words_option
@click.pass_obj
def scene(shell: Shell, words: Sequence[str], is_over: bool, system: str | None) -> Step | None:
    """Say what holds for everyone, such as crowded.

    It holds until the fight ends or another scene replaces it. What you type in a roll beats the
    scene, and the scene beats what is remembered.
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
    """Take out someone who is dead, fled or senseless.

    They are never picked, and are left off the prompt's bar, but one of the party still bleeds or
    burns each round. A roll of theirs, or the end of the fight, brings them back.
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
    """Take back the last step, whatever it was.

    This works as often as you like, even into a fight that has ended. A roll with no name counts
    as a step only at the prompt, but its correction always does.
    """
    step = shell.tracker().undo(counts_every_roll=shell.is_the_prompt)
    _show(shell, step.after, news.after_an_undo(step))


@fight.command(epilog="fumble fight end")
@click.pass_obj
def end(shell: Shell) -> Step:
    """End the fight.

    The party, the log and the effects that outlast a fight stay. If you forget, a roll six hours
    later reminds you, and foes whom you added after that pause stay for the next fight.
    """
    return shell.tracker().end()


@fight.command(epilog="fumble fight log\nfumble fight log --all --json")
@click.option("--all", "every", is_flag=True, help="List earlier fights too.")
@click.pass_obj
def log(shell: Shell, every: bool) -> None:
    """List the fight's rolls by round.

    A change to a table never changes a past roll.
    """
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


@fight.command(cls=HelpfulCommand, epilog="fumble fight recap\nfumble fight recap --evening")
@click.option("--evening", is_flag=True, help="Cover every fight since the last six-hour pause.")
@click.option("--all", "every", is_flag=True, help="Add a tally by person over all fights.")
@click.pass_obj
def recap(shell: Shell, evening: bool, every: bool) -> None:
    """Write the fight up in Markdown, for your notes or a chat.

    Both options add a tally of who fumbled. It counts critical hits apart and past foes together,
    and leaves out repairs and mere misses.
    """
    shell.screen.write(shell.tracker().recap(with_tally=every, evening=evening))


def _read_effect(words: Iterable[str], options: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The library's arguments for words such as `2`, `10m` and `attack=-1`, and the other words.

    `options` are `rounds`, `until` and `lasts`, as far as they were given as such.
    """
    said = {**options, "totals": {}}
    others = []
    for word in _with_their_units(words):
        key, sign, value = (part.strip() for part in fold(word).partition("="))
        if not sign:
            key, value = _option_for(key), key
        if key in options and said[key] not in (None, value):
            both = f"{quoted(said[key])} and {quoted(value)}"
            raise UsageError(f"{both} both say when it ends; keep one")
        if key in options:
            said[key] = value
        elif sign and key != WHO:
            amount = signed_number(value)
            if not key or amount is None:
                raise _unreadable(word)
            if said["totals"].setdefault(key, amount) != amount:
                raise UsageError(f"{quoted(key)} is given two different amounts; keep one")
        elif fold(word) not in _LINKING_WORDS:
            others.append(word)
    return said, others


def _only_name(words: Sequence[str], fight: Fight) -> str | None:
    """The one person whom `words` name, if any. A stray word must not add someone new."""
    for word in words:
        near = near_name(word, LIFETIMES)
        looks_like_a_name = word[-1].isdigit() if word[:1].islower() else not word[:1].isdigit()
        if not ("=" in word or fight.find(word) or (looks_like_a_name and not near)):
            guess = f" (did you mean {quoted(near)}?)" if near else ""
            advice = f"say how long, like 2, 10m or fight, or name someone new, like {WHO}=Odo"
            raise UsageError(f"cannot read {quoted(word)}{guess}; {advice}")
    names = [word.split("=", maxsplit=1)[-1] for word in words]
    if len(names) > 1:
        advice = "give one name, and say how long, like 2, 10m or fight"
        raise UsageError(f"cannot read both {quoted(names[0])} and {quoted(names[1])}; {advice}")
    return next(iter(names), None)


def _name_in(reply: str, fight: Fight) -> str:
    """The person whom the reply to a question names, by any start of a name that is known."""
    name = only_one(reply, names_unless_new(reply, fight.names))
    if found := _only_name([name] if fight.find(name) else name.split(), fight):
        return found
    raise UsageError("Answer with a name, or press Ctrl-C to cancel.")


def _unreadable(word: str) -> UsageError:
    """The error for a word that is neither a total nor a lifetime."""
    return UsageError(f"cannot read {quoted(word)} as a total; write it like attack=-1 or rounds=2")


def _option_for(word: str) -> str:
    """The option that a bare word gives, if any."""
    if word in LIFETIMES:
        return "until"
    if is_a_time(word):
        return "lasts"
    return "rounds" if is_number(word) or are_dice(word) else ""


def _with_their_units(words: Iterable[str]) -> list[str]:
    """`10 minutes` as one word, and `2 rounds` as just the number."""
    whole: list[str] = []
    for word in map(one_line, words):
        follows_a_number = whole and whole[-1][-1:].isdigit()
        if not follows_a_number or fold(word) not in _TIME_WORDS:
            whole.append(word)
        elif not fold(word).startswith("round"):
            whole[-1] += f" {word}"
    return whole
