"""`fumble party` and its steps, with what the game master is told of a new name."""

from collections.abc import Iterator, Sequence

import click

from fumbles.cli import options
from fumbles.cli.prompt import first_words
from fumbles.cli.shell import Shell
from fumbles.cli.steps import (
    NewName,
    StepGroup,
    TableWord,
    Word,
    one_of_each_group,
    slips,
    wants_json,
)
from fumbles.fight.deeds import Added, Step
from fumbles.fight.names import near_name
from fumbles.fight.people import FOES, PARTY
from fumbles.fight.state import Fight
from fumbles.fight.weapons import AttackKind
from fumbles.marks import Command
from fumbles.model.effects import WEAPON, WHO
from fumbles.model.tables import Table
from fumbles.resolve.names import as_spoken, owner_of, weapon_in, weapons_among
from fumbles.resolve.words import read_remembered, read_words, understood
from fumbles.text import as_typed, fold, listed, quoted
from fumbles.wording import fights, news
from fumbles.wording.phrases import Line, foot


@click.group(
    cls=StepGroup,
    invoke_without_command=True,
    epilog="""
    fumble party add Bran armed shield 1d8+3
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
    fumble party add Bran/bow 1d6
    fumble party add orc1-6 armed --side foes
    fumble party add Odo shield=
    """
)
@click.argument("who", cls=NewName, metavar="NAME")
@click.argument("words", cls=TableWord, nargs=-1)
@click.option("--side", metavar="SIDE", help="By default party. Any other leaves with the fight.")
@options.more_words_option
@click.pass_obj
def add(shell: Shell, who: str, words: Sequence[str], side: str | None, system: str | None) -> None:
    """Add someone or a weapon of theirs, or change their words.

    A new word replaces an old one about the same thing, and shield= forgets about the shield.
    Someone new joins the party, but a new orc7 joins the other orcs. Someone who was first named
    in a roll stays on no side until you give --side, unless nobody has a side yet.
    """
    step = shell.tracker(system).add(who, *words, side=side)
    warnings = list(slips(step))
    sides = [PARTY, FOES, *(person.side for person in step.before.people if person.side)]
    if near := near_name(side or "", sides):
        warnings.append(f"the side {side} is new (did you mean {quoted(near)}?)")
    _show_with_its_names(shell, step, warnings, system)


@party.command(epilog="fumble party remove Odo\nfumble party remove orc1-3")
@click.argument("who", cls=Word, metavar="NAME")
@click.pass_obj
def remove(shell: Shell, who: str) -> None:
    """Remove someone, or one weapon such as Bran/bow.

    Their weapons and effects go with them, but their rolls stay in the log.
    """
    step = shell.tracker().remove(who)
    _show(shell, step.after, news.after_a_step(step))


@party.command(epilog="fumble party rename Brna Bran")
@click.argument("old", cls=Word)
@click.argument("new")
@click.pass_obj
def rename(shell: Shell, old: str, new: str) -> None:
    """Rename someone or a weapon, in their effects and the log too.

    If the new name is taken, the two are merged, as long as one of them is on no side. That mends
    a slip in a roll.
    """
    _show_with_its_names(shell, shell.tracker().rename(old, new), [])


def _show_with_its_names(
    shell: Shell, step: Step, warnings: list[str], system: str | None = None
) -> None:
    tables = shell.tables_with_words(system) if step.new_names else []
    commands = list(first_words(click.get_current_context()))
    for warning in (*warnings, *_clashes(step, tables, commands)):
        shell.screen.complain(warning)
    with_weapons = [table for table in tables if table.inputs_of(WEAPON)]
    in_use = tables[:1] if system or shell.default.system else with_weapons
    hint = _weapon_hint(step, in_use) if isinstance(step.deed, Added) else []
    _show(shell, step.after, news.after_a_step(step) + hint)


def _show(shell: Shell, now: Fight, lines: list[Line]) -> None:
    if wants_json():
        for member in now.members:
            shell.screen.show_json(member._asdict())
    else:
        shell.screen.show(lines)


def _clashes(step: Step, tables: Sequence[Table], commands: Sequence[str]) -> Iterator[str]:
    """A warning for each new name that a roll would take for another word."""
    for name in one_of_each_group(step.new_names):
        weapon = weapon_in(name)
        word = weapon or name
        meanings = [f"a word of {table.name}" for table in tables if _hides(table, name)]
        others = {"someone's name": [person.name for person in step.after.people]}
        if not weapon:
            # Only a line's first word can be a command or a table, and a weapon follows its owner.
            others = {
                "a weapon's name": weapons_among(step.after.names),
                "a command at the prompt": list(commands),
                "a table's name": [table.name for table in tables],
            }
        meanings += [meaning for meaning, words in others.items() if fold(word) in map(fold, words)]
        if meanings:
            call = as_typed(f"{WHO}={name}")
            yield f"{quoted(word)} is also {meanings[0]}; in a roll, write {call}"


def _hides(table: Table, name: str) -> bool:
    """Whether a word of `table` would be taken in the place of a person, or of their weapon."""
    word = weapon_in(name) or name
    if understood(table, word) is None:
        return False
    said = read_words(table, [word], known=[name], roller=owner_of(name))
    return not (said.weapon if weapon_in(name) else said.who)


def _weapon_hint(step: Step, tables: Sequence[Table]) -> list[Line]:
    """The kind of attack that a new weapon has by its name alone, or how to give it one."""
    name = next(filter(weapon_in, step.new_names), "")
    if not name:
        return []

    def kind_in(words: Sequence[str]) -> str:
        kinds = (AttackKind.of(table, read_remembered(table, words)).words for table in tables)
        return " ".join(next(filter(None, kinds), ()))

    if kind_in(step.after.bearer(name).words):
        return []
    if kind := kind_in([weapon_in(name) or ""]):
        return foot(f"An attack with {as_spoken(name)} counts as {kind}.")
    inputs = (given for table in tables for given in table.inputs.values())
    kinds = next((given.choices for given in inputs if given.of == WEAPON and given.choices), ())
    if not kinds or kind_in(step.after.person(name).words):
        return []
    example = Command(f"party add {as_typed(name)} {kinds[0]}")
    return foot(f"Is that weapon {listed(kinds)}? Say so like this: " + example)
