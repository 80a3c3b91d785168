"""All that it takes to make a roll again with the same dice, and its form in the store."""

from collections.abc import Iterable
from typing import NamedTuple

from fumbles.answer import Face, Fumble, Json, without_empty
from fumbles.answer.names import owner_of, weapon_in
from fumbles.dice.notation import parse_dice
from fumbles.fight.checks import as_type, mapping_of, maybe, strings
from fumbles.model import Provenance, Table
from fumbles.resolve.situation import Candidate, Candidates, Changes, Situation
from fumbles.text import fold


class Recipe(NamedTuple):
    """Which `table` a roll was made on, what was `said` of it, and whom it `picked`.

    `said` has the faces of the dice and the weapon, but nothing else that the fight remembered.
    `cleared` names those of the roll's effects that have been lifted since, which a correction must
    not bring back.
    """

    table: Provenance
    said: Situation
    picked: tuple[str, ...]
    cleared: tuple[str, ...] = ()

    @classmethod
    def of(cls, table: Table, situation: Situation, fumble: Fumble) -> "Recipe | None":
        """The recipe for `fumble`. A table that was not loaded from a file allows none."""
        if table.provenance is None:
            return None
        said = situation._replace(typed=(), faces=fumble.faces, memory=None)
        picked = tuple(each.only_name for each in fumble.picked if each.only_name)
        return cls(table.provenance, said, picked)

    def renamed(self, old: str, new: str) -> "Recipe":
        """The recipe with `new` as the name of whoever was called `old`."""

        def now(name: str) -> str:
            if fold(name) == fold(old):
                return new
            return name

        def candidates_now(candidates: Candidates) -> Candidates:
            return tuple(each._replace(name=now(each.name)) for each in candidates)

        def face_now(face: Face) -> Face:
            if isinstance(face.value, str):
                return face._replace(value=now(face.value))
            return face

        said = self.said
        if said.wielded and fold(owner_of(new)) == fold(said.person or ""):
            said = said._replace(weapon=weapon_in(now(said.wielded)))
        said = said._replace(
            who=said.who and now(said.who),
            target=said.target and now(said.target),
            names={role: candidates_now(each) for role, each in said.names.items()},
            faces=tuple(map(face_now, said.faces)),
            passed_over=tuple(map(now, said.passed_over)),
        )
        return self._replace(said=said, picked=tuple(map(now, self.picked)))


def recipe_body(recipe: Recipe) -> Json:
    """`recipe` as the store holds it."""
    said = recipe.said
    return {
        "system": recipe.table.system,
        "options": recipe.table.options,
        "checksum": recipe.table.checksum,
        "who": said.who,
        "target": said.target,
        "choices": said.choices,
        "facts": said.facts,
        "names": {role: _candidates_body(each) for role, each in said.names.items()},
        "amounts": {name: str(dice) for name, dice in said.amounts.items()},
        "modifier": said.changes.modifier,
        "die": str(said.changes.die or ""),
        "confirm": said.changes.confirm,
        "faces": [_face_body(face) for face in said.faces],
        "passed_over": said.passed_over,
        "picked": recipe.picked,
        "cleared": recipe.cleared,
        **without_empty(weapon=said.weapon, stated_by=said.stated_by),
    }


def recipe_in(body: Json) -> Recipe:
    """The recipe that the store holds as `body`."""
    table = Provenance(
        system=as_type(str, body["system"]),
        options=mapping_of(object, body["options"]),
        checksum=as_type(int, body["checksum"]),
    )
    said = Situation(
        who=maybe(str, body["who"]),
        weapon=maybe(str, body.get("weapon")),
        target=maybe(str, body["target"]),
        choices=mapping_of(str, body["choices"]),
        facts=mapping_of(bool, body["facts"]),
        names={role: _candidates(each) for role, each in body["names"].items()},
        amounts={name: parse_dice(text) for name, text in body["amounts"].items()},
        changes=_changes(body),
        faces=tuple(map(_face, body["faces"])),
        passed_over=strings(body["passed_over"]),
        stated_by=mapping_of(str, body.get("stated_by", {})),
    )
    return Recipe(table, said, picked=strings(body["picked"]), cleared=strings(body["cleared"]))


def _changes(body: Json) -> Changes:
    changes = Changes(modifier=as_type(int, body["modifier"]), confirm=maybe(int, body["confirm"]))
    if body["die"]:
        return changes._replace(die=parse_dice(body["die"]))
    return changes


def _candidates_body(candidates: Candidates) -> list[tuple[str, int]]:
    return [(each.name, each.weight) for each in candidates]


def _candidates(pairs: Iterable[tuple[object, object]]) -> Candidates:
    return tuple(Candidate(as_type(str, name), as_type(int, weight)) for name, weight in pairs)


def _face_body(face: Face) -> Json:
    return {
        "place": face.place,
        "label": face.label,
        "dice": face.dice,
        "value": face.value,
        "typed": face.typed,
    }


def _face(body: Json) -> Face:
    dice = as_type(str, body["dice"])
    value: int | str
    if dice:
        value = as_type(int, body["value"])
    else:
        value = as_type(str, body["value"])
    return Face(
        place=as_type(str, body["place"]),
        label=as_type(str, body["label"]),
        dice=dice,
        value=value,
        typed=as_type(bool, body["typed"]),
    )
