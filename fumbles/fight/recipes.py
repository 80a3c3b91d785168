"""All that it takes to make a roll again with the same dice, as plain values.

The latest roll that had no name is no step of the fight, so its recipe has a small file of its own
beside the store. Such a roll then needs neither SQLite nor msgspec, and to put it right makes no
store and upgrades none.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

from fumbles.dice.notation import parse_dice
from fumbles.errors import StoreError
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


class Nameless(TypedDict):
    """A roll with no name, or a correction of one.

    Each later step notes the `id`, which tells what has happened since. `words` are all that its
    corrections have said, and `scene` is the one that it was made in.
    """

    id: str
    recipe: Recipe
    words: tuple[str, ...]
    scene: tuple[str, ...]


def file_beside(store: Path) -> Path:
    """The file that holds the roll, followed by each of its corrections."""
    return store.with_name(f"{store.stem}-last-roll.json")


def keep_nameless(store: Path, rolls: list[Nameless]) -> None:
    """Make the last of `rolls` the last roll. With none, the store has the last roll."""
    path = file_beside(store)
    if not rolls:
        with suppress(OSError):
            path.unlink()
        return
    scratch = path.with_suffix(f".{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.write_text(json.dumps(rolls), "utf-8")
        scratch.replace(path)
    except OSError as error:
        with suppress(OSError):
            scratch.unlink()
        note_a_lost_roll(store)
        raise StoreError(f"cannot write {path} ({error.strerror})") from None


def note_a_lost_roll(store: Path) -> None:
    """Stop `but` from going to an earlier roll, with an empty file, which needs no room."""
    with suppress(OSError):
        file_beside(store).write_bytes(b"")
