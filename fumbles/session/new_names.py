"""What the game master is told of a new name: that it may be a slip, or hard to use."""

from collections.abc import Callable, Iterable, Sequence

from fumbles.answer.names import owner_of, weapon_in, weapons_among
from fumbles.fight.kinds import Kind
from fumbles.fight.naming import are_numbered_alike, near_name
from fumbles.fight.state import Fight, Step
from fumbles.hints import Command
from fumbles.model import WEAPON, WHO, Table
from fumbles.resolve.words import read_remembered, understood
from fumbles.session.game_master import GameMaster
from fumbles.session.grammar import is_a_command
from fumbles.spans import Aside, Text
from fumbles.text import fold, listed, quoted
from fumbles.wording.phrases import Line, as_typed


def warn_if_mistyped(name: str, known: Iterable[str], game_master: GameMaster) -> None:
    """Say so if a new name is one slip away from a known one, and how to mend that."""
    near = near_name(name, known)
    if near:
        doubt = f"{quoted(name)} is new (did you mean {quoted(near)}?)"
        mend = Command(f"party rename {as_typed(name)} {as_typed(near)}")
        game_master.complain(Text(f"{doubt}; if so, use '", mend, "'"))


def warn_of_slips(step: Step, game_master: GameMaster) -> None:
    """Warn of each name that `step` brought in and that is a slip away from an earlier one."""
    for name in _one_of_each_group(step.new_names):
        warn_if_mistyped(name, step.before.names, game_master)


def warn_of_clashes(
    step: Step, tables: Callable[[], Sequence[Table]], game_master: GameMaster
) -> None:
    """Warn of each name that `step` brought in and that a roll would take for something else."""
    names = _one_of_each_group(step.new_names)
    if not names:
        return
    every_table = tables()
    for name in names:
        word = weapon_in(name) or name
        meaning = _other_meaning(name, step.after, every_table)
        if meaning:
            call = as_typed(f"{WHO}={name}")
            game_master.complain(f"{quoted(word)} is also {meaning}; in a roll, write {call}")


def weapon_hint(step: Step, tables: Callable[[], Sequence[Table]]) -> list[Line]:
    """What to add to a new weapon that no word ties to a kind of attack."""
    weapons = [name for name in step.new_names if weapon_in(name)]
    if not weapons:
        return []
    name = weapons[0]
    words = [*step.after.person(owner_of(name)).words, *step.after.combatant(name).words]
    if any(Kind.of(table, read_remembered(table, words)).words for table in tables()):
        return []
    for table in tables():
        for given in table.inputs.values():
            if given.of == WEAPON and given.choices:
                hint = f"{name} is taken for any attack until it has {listed(given.choices)}."
                return [Line(Aside(hint))]
    return []


def _other_meaning(name: str, fight: Fight, tables: Sequence[Table]) -> str | None:
    weapon = weapon_in(name)
    for table in tables:
        if understood(table, weapon or name) is not None:
            return f"a word of {table.name}"
    if weapon and fight.knows(weapon):
        return "someone's name"
    if not weapon and fold(name) in map(fold, weapons_among(fight.names)):
        return "a weapon's name"
    # Only a line's first word can be a command or a table, and a weapon comes after its owner.
    if not weapon and is_a_command(name):
        return "a command at the prompt"
    if not weapon and any(fold(name) == table.name for table in tables):
        return "a table's name"
    return None


def _one_of_each_group(names: Sequence[str]) -> list[str]:
    firsts: list[str] = []
    for name in names:
        if not any(are_numbered_alike(name, first) for first in firsts):
            firsts.append(name)
    return firsts
