"""What the game master is told of a new name: that it may be a slip, or hard to use."""

from collections.abc import Iterator, Sequence

from fumbles.fight.log import Step
from fumbles.fight.names import are_numbered_alike, near_name
from fumbles.fight.weapons import Kind
from fumbles.marks import Aside
from fumbles.model.effects import WEAPON, WHO
from fumbles.model.tables import Table
from fumbles.resolve.names import weapon_in, weapons_among
from fumbles.resolve.words import read_remembered, understood
from fumbles.text import as_typed, fold, listed, quoted
from fumbles.wording.news import likely_slip
from fumbles.wording.phrases import Line


def slips(step: Step) -> Iterator[str]:
    """A warning for each new name that is a slip away from an earlier one."""
    for name in _one_of_each_group(step.new_names):
        if near := near_name(name, step.before.names):
            yield likely_slip(name, near, f"party rename {as_typed(name)} {as_typed(near)}")


def clashes(step: Step, tables: Sequence[Table], commands: Sequence[str]) -> Iterator[str]:
    """A warning for each new name that a roll would take for another word."""
    for name in _one_of_each_group(step.new_names):
        weapon = weapon_in(name)
        word = weapon or name
        meanings = [f"a word of {table.name}" for table in tables if understood(table, word)]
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


def weapon_hint(step: Step, tables: Sequence[Table]) -> list[Line]:
    """What to add to a new weapon that no word ties to a kind of attack."""
    name = next(filter(weapon_in, step.new_names), "")
    words = step.after.person(name).words + step.after.bearer(name).words
    if not name or any(Kind.of(table, read_remembered(table, words)).words for table in tables):
        return []
    inputs = (given for table in tables for given in table.inputs.values())
    kinds = next((given.choices for given in inputs if given.of == WEAPON and given.choices), ())
    hint = f"{name} is taken for any attack until it has {listed(kinds)}."
    return [Line(Aside(hint))] if kinds else []


def _one_of_each_group(names: Sequence[str]) -> list[str]:
    firsts: list[str] = []
    for name in names:
        if not any(are_numbered_alike(name, first) for first in firsts):
            firsts.append(name)
    return firsts
