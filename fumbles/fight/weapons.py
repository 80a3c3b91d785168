"""Which weapon an attack was made with, and what kind of attack that makes it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from fumbles.errors import UsageError
from fumbles.fight.effects import Lingering, certain, names_of
from fumbles.fight.layers import said_by_the_column
from fumbles.fight.people import Bearer, Person, Weapon
from fumbles.fight.state import Fight
from fumbles.marks import Command, Text
from fumbles.model.effects import TARGET, WEAPON
from fumbles.model.results import Result, fact_words, still_unknown
from fumbles.model.tables import Column, Table
from fumbles.resolve.names import weapon_in
from fumbles.resolve.situation import (
    Situation,
    assumed_by_all,
    chosen_columns,
    matching_columns,
)
from fumbles.resolve.words import read_remembered
from fumbles.text import fold, listed, quoted


class AttackKind(NamedTuple):
    """The kind of an attack, such as a shot or a punch: its `choices`, and if it `has_a_weapon`."""

    choices: Mapping[str, str]
    has_a_weapon: bool | None = None

    @classmethod
    def of(cls, table: Table, words: Situation) -> "AttackKind":
        """The kind that `words` tell of."""
        telling = inputs_of_the_kind(table)
        choices = {name: choice for name, choice in words.choices.items() if name in telling}
        facts = {**said_by_the_column(table, choices), **words.facts}
        # In a table with no column for each, `armed` and `missile` can be aliases of one fact.
        word = words.stated_by.get(WEAPON)
        if word and word in table.inputs[WEAPON].aliases:
            choices[WEAPON] = word
        return cls(choices, facts.get(WEAPON))

    @classmethod
    def by_default(cls, table: Table) -> "AttackKind":
        """What the table takes an attack for where nothing is said or known."""
        return cls({}, assumed_by_all(chosen_columns(table, Situation())).get(WEAPON))

    @property
    def words(self) -> tuple[str, ...]:
        """The words that tell of it, of which there are none if nothing is known."""
        if self.choices or self.has_a_weapon is None:
            return tuple(self.choices.values())
        return tuple(fact_words({WEAPON: self.has_a_weapon}))

    def clashes_with(self, other: "AttackKind") -> bool:
        """Whether no attack can be of both kinds."""
        if {self.has_a_weapon, other.has_a_weapon} == {True, False}:
            return True
        return any(other.choices.get(name, own) != own for name, own in self.choices.items())

    def over(self, other: "AttackKind") -> "AttackKind":
        """This kind, with whatever it leaves open taken from `other`."""
        has_a_weapon = other.has_a_weapon if self.has_a_weapon is None else self.has_a_weapon
        return AttackKind({**other.choices, **self.choices}, has_a_weapon)


class Armament(NamedTuple):
    """What an attack can be made with: a weapon, or the person alone, with their `words`."""

    bearer: Bearer
    words: Situation
    kind: AttackKind

    @classmethod
    def of(cls, table: Table, bearer: Bearer) -> "Armament":
        """What `table` makes of `bearer`. A weapon's own name is the weakest of its words."""
        by_name = read_remembered(table, [bearer.name] if isinstance(bearer, Weapon) else [])
        for_any_kind = [word for word in bearer.words if word not in bearer.only_for]
        words = by_name.also(read_remembered(table, for_any_kind)).without(table.inputs_of(TARGET))
        return cls(bearer, words, AttackKind.of(table, words))

    def with_weapon(self, table: Table, weapon: Bearer, typed: AttackKind) -> "Armament":
        """A weapon is one, unless its words say otherwise or it is a claw of someone `unarmed`."""
        own = Armament.of(table, weapon)
        is_a_claw = self.kind.has_a_weapon is False and not typed.has_a_weapon
        return own._replace(kind=own.kind.over(AttackKind({}, has_a_weapon=not is_a_claw)))


def inputs_of_the_kind(table: Table) -> list[str]:
    """The inputs that say which kind of attack it is. If none is marked, any choice may."""
    names = table.inputs_of(WEAPON) or table.inputs
    return [*(name for name in names if table.inputs[name].kind == "choices"), WEAPON]


def is_a_weapons(effect: Lingering, table: Table) -> bool:
    """Whether `effect` is one that befalls a weapon. For one added by hand, `table` says."""
    return WEAPON in (effect.on, table.effects.get(effect.name, effect).on)


def tracks_weapons(table: Table) -> bool:
    """Whether the table tells a weapon's effects from its owner's."""
    return table.is_plain or any(effect.on == WEAPON for effect in table.effects.values())


class Arms(NamedTuple):
    """What someone could have attacked with, and what they did.

    Attributes:
        alone: The person, with no weapon that has a name.
        weapons: Those that have one.
        used: The one of these that the attack was made with.
        kind: The kind of the attack, by all that is said and known.
        is_its_usual_use: Whether that is the kind which the damage and the like of `used` are for.
        broken: The name of a weapon that would have been used, had it been whole.
    """

    alone: Armament
    weapons: list[Armament]
    used: Armament
    kind: AttackKind
    is_its_usual_use: bool
    broken: str | None

    @property
    def weapon(self) -> Bearer | None:
        return None if self.used is self.alone else self.used.bearer


def arms_for(fight: Fight, person: Person, table: Table, said: Situation, scene: Situation) -> Arms:
    """The weapon that `said` names, or else the likeliest. A named one beats the `scene`."""
    typed, of_the_scene = AttackKind.of(table, said), AttackKind.of(table, scene)
    alone = Armament.of(table, person)
    weapons = [alone.with_weapon(table, each, typed) for each in person.weapons]
    if said.wielded:
        used = expected = alone.with_weapon(table, _named_weapon(fight, table, said), typed)
        of_the_scene = AttackKind.of(table, as_it_holds_for(used, table, scene))
    else:
        used, expected = _likeliest(table, alone, weapons, said, typed.over(of_the_scene))
    kind = typed.over(of_the_scene).over(used.kind)
    if used is alone:
        is_unusual = used.kind.over(AttackKind.by_default(table)).clashes_with(kind)
    else:
        # A weapon that is put to another use, as when a dagger is thrown, is still itself.
        is_unusual = used.kind.clashes_with(kind._replace(choices={}))
    broken = None if expected in (used, alone) else expected.bearer.name
    return Arms(alone, weapons, used, kind, not is_unusual, broken)


def as_it_holds_for(named: Armament, table: Table, scene: Situation) -> Situation:
    """The `scene`, less any kind of attack that the `named` weapon cannot make."""
    clashes = named.kind.clashes_with(AttackKind.of(table, scene))
    return scene.without(inputs_of_the_kind(table)) if clashes else scene


def _named_weapon(fight: Fight, table: Table, said: Situation) -> Bearer:
    """It can be a new one only in the form `Bran/bow`, or if the table knows such a weapon."""
    name = said.wielded or ""
    person, weapon = fight.person(name), fight.bearer(name)
    if fight.find(name) or weapon_in(said.who or "") or fold(weapon.name) in table.weapons:
        return weapon
    advice = Text("add it with '", Command(f"party add {weapon.full_name}"), "'")
    if person.weapons:
        advice = f"use {listed(each.name for each in person.weapons)}, or " + advice
    raise UsageError(f"{person.name} has no {quoted(weapon.name)}; " + advice)


def _likeliest(
    table: Table, alone: Armament, weapons: list[Armament], said: Situation, kind: AttackKind
) -> tuple[Armament, Armament]:
    """What an attack of that `kind` was made with, and what it would be if all were whole."""
    columns = matching_columns(table, said.choices)
    stated = (name for name, holds in said.facts.items() if holds)
    if uses := {name: True for name in stated if table.inputs[name].implies}:
        # Any weapon can be thrown, whatever its usual kind, unless it is known to be a bow.
        kind = AttackKind({}, has_a_weapon=True)
        weapons = [each for each in weapons if still_unknown(each.words.facts, uses) is not None]
    # A repair needs a jam, and so finds the weapon that has one.
    likely = [
        each
        for each in (alone, *weapons)
        if _all_need(columns, names_of(each.bearer.effects), True)
    ]
    likely = likely or _of_that_kind(kind, alone, weapons, table, columns) or [alone]
    # Among those, one whose words do not contradict what was typed, and then one that shares any.
    typed = _values_in(said)
    likely = _preferring(likely, lambda it: still_unknown(it.words.facts, said.facts) is not None)
    likely = _preferring(likely, lambda it: any(value in typed for value in _values_in(it.words)))
    # A guess must never be why a roll is refused, as it would be for a wrecked gun.
    allowed = [each for each in likely if not _is_ruled_out(each, table, said)] or [alone]
    whole = _preferring(allowed, lambda each: not _is_broken(each.bearer, table))
    return _last_used_or_first(whole), _last_used_or_first(likely)


def _of_that_kind(
    kind: AttackKind,
    alone: Armament,
    weapons: list[Armament],
    table: Table,
    columns: Sequence[Column],
) -> list[Armament]:
    """What an attack of that `kind` could be made with, in the order of preference."""
    if not (tracks_weapons(table) and any(map(_may_befall_a_weapon, columns))):
        # A weapon then matters only for its words, so a failed feat is not put down to a pistol.
        weapons = [each for each in weapons if each.words.inputs_given]
    if all(alone.kind.clashes_with(each.kind) for each in weapons):
        # Someone who is `unarmed` but has a sling can also fight without it, which comes first.
        weapons = [alone, *weapons]
    return [each for each in weapons if not each.kind.clashes_with(kind)]


def _may_befall_a_weapon(column: Column) -> bool:
    if not isinstance(column.source, Result):
        return True
    return any(each.on == WEAPON for clause in column.source.clauses for each in clause.effects)


def _is_ruled_out(armament: Armament, table: Table, said: Situation) -> bool:
    columns = matching_columns(table, armament.words.also(said).choices)
    return _all_need(columns, names_of(certain(armament.bearer.effects)), False)


def _all_need(columns: Iterable[Column], effects: Sequence[str], present: bool) -> bool:
    """Whether each of `columns` needs one of those effects to be `present`, or not to be."""
    return all(present in map(column.needs.get, effects) for column in columns)


def _is_broken(bearer: Bearer, table: Table) -> bool:
    """One that was only dropped is soon picked up, and one with a penalty is still used."""
    return any(
        is_a_weapons(each, table) for each in bearer.shown if not (each.fades or each.totals)
    )


def _values_in(words: Situation) -> list[object]:
    return [*words.choices.items(), *words.facts.items(), *words.amounts.items()]


def _preferring(likely: list[Armament], is_better: Callable[[Armament], bool]) -> list[Armament]:
    return list(filter(is_better, likely)) or likely


def _last_used_or_first(likely: list[Armament]) -> Armament:
    # Of several that are equal, `max` takes the first.
    return max(likely, key=lambda each: each.bearer.last_used)
