"""`fumble party` and its steps."""

from collections.abc import Sequence

import click

from fumbles.cli import new_names, options
from fumbles.cli.prompt import first_words
from fumbles.cli.shell import Shell
from fumbles.cli.steps import NewName, StepGroup, TableWord, Word, wants_json
from fumbles.fight.log import Step
from fumbles.fight.names import near_name
from fumbles.fight.state import FOES, PARTY, Fight
from fumbles.text import quoted
from fumbles.wording import fights, news
from fumbles.wording.phrases import Line


@click.group(
    cls=StepGroup,
    invoke_without_command=True,
    epilog="""
    fumble party add Bran armed shield magic damage=1d8+3
    fumble party add orc1-6 armed no-shield --side foes
    fumble party
    fumble roll wall bran crowded 18
    """,
)
@click.pass_context
def party(ctx: click.Context) -> None:
    """List everyone, with their side and the words remembered of them."""
    if not ctx.invoked_subcommand:
        now = ctx.obj.tracker().fight()
        owners = {now.person(member.name).name for member in now.members}
        _show(ctx.obj, now, fights.party([each for each in now.people if each.name in owners]))


@party.command(
    epilog="""
    fumble party add Odo missile no-shield
    fumble party add Bran/bow missile 1d6
    fumble party add orc1-6 armed --side foes
    fumble party add Odo shield=
    """
)
@click.argument("who", cls=NewName, metavar="NAME")
@click.argument("words", cls=TableWord, nargs=-1)
@click.option("--side", metavar="SIDE", help="By default party. Any other leaves with the fight.")
@options.system_option
@click.pass_obj
def add(shell: Shell, who: str, words: Sequence[str], side: str | None, system: str | None) -> None:
    """Add someone or a weapon of theirs, or change their words.

    A new word replaces an old one about the same thing, and shield= forgets about the shield.
    Use --system for the words of a table that is a file.
    """
    step = shell.tracker(system).add(who, *words, side=side)
    warnings = list(new_names.slips(step))
    sides = [PARTY, FOES, *(person.side for person in step.before.people if person.side)]
    if near := near_name(side or "", sides):
        warnings.append(f"the side {side} is new (did you mean {quoted(near)}?)")
    _show_with_its_names(shell, step, warnings, system)


@party.command(epilog="fumble party remove Odo\nfumble party remove orc1-3")
@click.argument("who", cls=Word, metavar="NAME")
@click.pass_obj
def remove(shell: Shell, who: str) -> None:
    """Remove someone, with their weapons and effects. Their rolls stay in the log."""
    step = shell.tracker().remove(who)
    _show(shell, step.after, news.after_a_step(step))


@party.command(epilog="fumble party rename Brna Bran")
@click.argument("old", cls=Word)
@click.argument("new")
@click.pass_obj
def rename(shell: Shell, old: str, new: str) -> None:
    """Rename someone or a weapon, in their effects and the log too."""
    _show_with_its_names(shell, shell.tracker().rename(old, new), [])


def _show_with_its_names(
    shell: Shell, step: Step, warnings: list[str], system: str | None = None
) -> None:
    tables = shell.tables_with_words(system) if step.new_names else []
    commands = list(first_words(click.get_current_context()))
    for warning in (*warnings, *new_names.clashes(step, tables, commands)):
        shell.screen.complain(warning)
    hint = new_names.weapon_hint(step, tables) if step.deed.kind == "add" else []
    _show(shell, step.after, news.after_a_step(step) + hint)


def _show(shell: Shell, now: Fight, lines: list[Line]) -> None:
    if wants_json():
        for member in now.members:
            shell.screen.show_json(member._asdict())
    else:
        shell.screen.show(lines)
