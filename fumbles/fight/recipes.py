"""All that it takes to make a roll again with the same dice, as plain values.

A roll with no name is kept as its recipe too, so nothing here needs msgspec or the store.
"""

from typing import Any, TypedDict

from fumbles.dice.notation import parse_dice
from fumbles.marks import Name
from fumbles.model.tables import Table
from fumbles.resolve.answer import Face, Fumble
from fumbles.resolve.names import full_name, weapon_in
from fumbles.resolve.situation import Candidate, Situation, read_changes


class Recipe(TypedDict):
    """A table's `Source` and checksum, all that was said of a roll on it, and how each die fell.

    `weapon` is a full name such as `Bran/bow`, and `is_with_a_slash` if it was typed so. `picked`
    are those whom the usual case fell on.
    """

    system: str
    options: dict[str, Any]
    checksum: int
    who: str | None
    weapon: str | None
    is_guessed: bool
    is_with_a_slash: bool
    target: str | None
    choices: dict[str, str]
    facts: dict[str, bool]
    stated_by: dict[str, str]
    names: dict[str, list[tuple[str, int]]]
    amounts: dict[str, str]
    modifier: int
    die: str | None
    confirm: int | None
    faces: list[Face]
    passed_over: list[str]
    picked: list[str]


def recipe_for(table: Table, said: Situation, fumble: Fumble) -> Recipe | None:
    """The recipe for `fumble`. A table that was not loaded from a file allows none."""
    if table.source is None:
        return None
    return Recipe(
        system=table.source.system,
        options=table.source.options,
        checksum=table.checksum,
        who=said.person and Name(said.person),
        weapon=said.wielded and Name(said.wielded),
        is_guessed=said.is_guessed,
        is_with_a_slash=said.who != said.person,
        target=said.target and Name(said.target),
        choices=dict(said.choices),
        facts=dict(said.facts),
        stated_by=dict(said.stated_by),
        names={
            role: [(Name(each.name), each.weight) for each in candidates]
            for role, candidates in said.names.items()
        },
        amounts={name: str(dice) for name, dice in said.amounts.items()},
        modifier=said.changes.modifier,
        die=str(said.changes.die) if said.changes.die else None,
        confirm=said.changes.confirm,
        faces=[
            face if face.dice else face._replace(value=Name(str(face.value)))
            for face in fumble.faces
        ],
        passed_over=list(map(Name, said.passed_over)),
        picked=[Name(each.only_name) for each in fumble.picked if each.only_name],
    )


def said_in(recipe: Recipe) -> Situation:
    """What was said of the roll, with the faces of its dice."""
    who, weapon = recipe["who"], weapon_in(recipe["weapon"] or "")
    return Situation(
        who=full_name(who, weapon) if who and recipe["is_with_a_slash"] else who,
        weapon=weapon,
        is_guessed=recipe["is_guessed"],
        target=recipe["target"],
        choices=recipe["choices"],
        facts=recipe["facts"],
        stated_by=recipe["stated_by"],
        names={
            role: tuple(Candidate(*each) for each in candidates)
            for role, candidates in recipe["names"].items()
        },
        amounts={name: parse_dice(dice) for name, dice in recipe["amounts"].items()},
        changes=read_changes(recipe["modifier"], recipe["die"], confirm=recipe["confirm"]),
        faces=tuple(Face(*face) for face in recipe["faces"]),
        passed_over=tuple(recipe["passed_over"]),
    )
