"""One attack as a fight knows it: which weapon, the words, the effects and who else is there."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

from fumbles.errors import UsageError
from fumbles.fight.effects import Lingering, certain, names_of, totals_of
from fumbles.fight.layers import laid_under, said_by_the_column
from fumbles.fight.state import Bearer, Fight, Weapon
from fumbles.marks import Command, Text
from fumbles.model.effects import TARGET, WEAPON, Facts
from fumbles.model.results import Result, fact_words
from fumbles.model.tables import Column, Table
from fumbles.resolve.names import is_one_of, weapon_in
from fumbles.resolve.situation import (
    Candidate,
    Memory,
    Outdated,
    Situation,
    assumed_by_all,
    chosen_columns,
    matching_columns,
)
from fumbles.resolve.words import read_remembered
from fumbles.text import listed, quoted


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


class Way(NamedTuple):
    """A way to fight: a weapon or the person, with the `words` that a table reads of them."""

    bearer: Bearer
    words: Situation
    kind: AttackKind

    @classmethod
    def of(cls, table: Table, bearer: Bearer) -> "Way":
        """What `table` makes of `bearer`. A weapon's own name is one of its words."""
        own_name = [bearer.name] if isinstance(bearer, Weapon) else []
        for_any_kind = [word for word in bearer.words if word not in bearer.only_for]
        words = read_remembered(table, own_name + for_any_kind).without(table.inputs_of(TARGET))
        return cls(bearer, words, AttackKind.of(table, words))

    def with_weapon(self, table: Table, weapon: Bearer, typed: AttackKind) -> "Way":
        """A weapon is one, unless its words say otherwise or it is a claw of someone `unarmed`."""
        way = Way.of(table, weapon)
        is_a_claw = self.kind.has_a_weapon is False and not typed.has_a_weapon
        return way._replace(kind=way.kind.over(AttackKind({}, has_a_weapon=not is_a_claw)))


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


def likeliest(
    table: Table, person: Way, weapons: list[Way], said: Situation, kind: AttackKind
) -> tuple[Way, Way]:
    """The way for an attack of that `kind`, and the one that it would be if all were whole."""
    columns = matching_columns(table, said.choices)
    # A repair needs a jam, and so finds the weapon that has one.
    ways = [
        way for way in (person, *weapons) if _all_need(columns, names_of(way.bearer.effects), True)
    ]
    ways = ways or _of_that_kind(kind, person, weapons, table, columns) or [person]
    typed = _values_in(said)
    ways = _preferring(ways, lambda way: way.words.also(said).facts == said.also(way.words).facts)
    ways = _preferring(ways, lambda way: any(value in typed for value in _values_in(way.words)))
    # A guess must never be why a roll is refused, as it would be for a wrecked gun.
    allowed = [way for way in ways if not _is_ruled_out(way, table, said)] or [person]
    whole = _preferring(allowed, lambda way: not _is_broken(way.bearer, table))
    return _last_used_or_first(whole), _last_used_or_first(ways)


def _of_that_kind(
    kind: AttackKind, person: Way, weapons: list[Way], table: Table, columns: Sequence[Column]
) -> list[Way]:
    """The ways that an attack of that `kind` could be made in, in the order of preference."""
    if not (tracks_weapons(table) and any(map(_may_befall_a_weapon, columns))):
        # A weapon then matters only for its words, so a failed feat is not put down to a pistol.
        weapons = [way for way in weapons if way.words.inputs_given]
    if all(person.kind.clashes_with(way.kind) for way in weapons):
        # Someone who is `unarmed` but has a sling has a way of their own, which comes first.
        weapons = [person, *weapons]
    return [way for way in weapons if not way.kind.clashes_with(kind)]


def _may_befall_a_weapon(column: Column) -> bool:
    if not isinstance(column.source, Result):
        return True
    return any(each.on == WEAPON for clause in column.source.clauses for each in clause.effects)


def _is_ruled_out(way: Way, table: Table, said: Situation) -> bool:
    columns = matching_columns(table, way.words.also(said).choices)
    return _all_need(columns, names_of(certain(way.bearer.effects)), False)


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


def _preferring(ways: list[Way], is_better: Callable[[Way], bool]) -> list[Way]:
    return list(filter(is_better, ways)) or ways


def _last_used_or_first(ways: list[Way]) -> Way:
    # Of several that are equal, `max` takes the first.
    return max(ways, key=lambda way: way.bearer.last_used)


class Attack:
    """An attack by the one whom `said` names, who need not be known yet.

    Attributes:
        person: Their own way to fight.
        weapons: Their other ways.
        way: The one of those that is used.
        broken: The name of a weapon that would have been used, had it been whole.
        kind: The kind of the attack, by all that is said and known.
    """

    def __init__(self, fight: Fight, table: Table, said: Situation) -> None:
        self.fight, self.table, self.said = fight, table, said
        self.roller = fight.person(said.who or "")
        # Someone who attacks themselves is looked at twice, once in each role.
        self.target = copy(fight.person(said.target)) if said.target else None
        self.scene = read_remembered(table, fight.scene)
        typed, of_the_scene = AttackKind.of(table, said), AttackKind.of(table, self.scene)
        self.person = Way.of(table, self.roller)
        self.weapons = [self.person.with_weapon(table, each, typed) for each in self.roller.weapons]
        self.broken = None
        if said.wielded:
            self.way = self.person.with_weapon(table, self._named_weapon(said.wielded), typed)
            if self.way.kind.clashes_with(of_the_scene):
                self.scene = self.scene.without(inputs_of_the_kind(table))
        else:
            kind = typed.over(of_the_scene)
            self.way, expected = likeliest(table, self.person, self.weapons, said, kind)
            if expected not in (self.way, self.person):
                self.broken = expected.bearer.name
        self.weapon = None if self.way is self.person else self.way.bearer
        self.kind = typed.over(AttackKind.of(table, self.scene)).over(self.way.kind)

    @cached_property
    def situation(self) -> Situation:
        """What was said, with all that the fight knows."""
        said = self.said
        recalled, sources, *_ = self._known
        recalled = recalled._replace(facts=self.table.facts_among(recalled.facts))
        return said._replace(
            who=self.fight.bearer(said.who or "").full_name,
            weapon=self.weapon.name if self.weapon else None,
            is_guessed=said.is_guessed or not said.weapon,
            target=said.target and self.fight.bearer(said.target).full_name,
            memory=Memory(recalled, sources, self._likely(), self._totals(), self._outdated()),
        )

    def keeper_of(self, word: str) -> Bearer | None:
        """The person, the weapon or the target whom `word` is to be remembered of, if any."""
        meant = read_remembered(self.table, [word])
        inputs = [self.table.inputs[name] for name in meant.inputs_given]
        # Someone whose shield is still on the ground does not go without one for good.
        is_implied = any(each.implies.items() & meant.facts.items() for each in self.roller.effects)
        if is_implied or not inputs or not all(given.keep for given in inputs):
            return None
        name, of = inputs[0].name, inputs[0].of
        if of == TARGET:
            return self.target
        if of != WEAPON:
            return self.way.bearer if name in self.way.words.inputs_given else self.roller
        # The damage of a punch must not take the place of the sword's.
        is_taken = name in read_remembered(self.table, self.way.bearer.words).inputs_given
        if is_taken and name not in self._remembered.inputs_given:
            return None
        return None if self.weapon and not self._is_its_own_kind else self.way.bearer

    def _named_weapon(self, name: str) -> Bearer:
        """It can be a new one only in the form `Bran/bow`."""
        weapon = self.fight.bearer(name)
        if self.fight.find(name) or weapon_in(self.said.who or ""):
            return weapon
        advice = Text("add it with '", Command(f"party add {weapon.full_name}"), "'")
        if self.weapons:
            advice = f"use {listed(each.name for each in self.roller.weapons)}, or " + advice
        raise UsageError(f"{self.roller.name} has no {quoted(weapon.name)}; " + advice)

    # The layers under the scene.

    @cached_property
    def _known(self) -> Memory:
        remembered = self._remembered
        choices = remembered.also(self.scene).also(self.said).choices
        facts = {WEAPON: True} if self.weapon and self.way.kind.has_a_weapon else {}
        facts |= said_by_the_column(self.table, choices)
        others = self._others()
        return laid_under(
            self.table,
            self.said,
            self.scene._replace(names={}),
            ("memory", remembered),
            ("memory", others),
            ("attack", Situation(facts=facts)),
        )

    @cached_property
    def _is_its_own_kind(self) -> bool:
        """Whether it is the kind of attack that the damage and the like of its way are for."""
        if self.weapon:
            # A weapon that is put to another use, as when a dagger is thrown, is still itself.
            return not self.way.kind.clashes_with(self.kind._replace(choices={}))
        return not self.way.kind.over(AttackKind.by_default(self.table)).clashes_with(self.kind)

    @cached_property
    def _remembered(self) -> Situation:
        """The words of the person, the weapon and the target that apply."""
        table = self.table
        of_the_weapon, of_the_kind = set(table.inputs_of(WEAPON)), inputs_of_the_kind(table)
        words = self.person.words
        if self.way.kind.clashes_with(self.person.kind):
            words = words.without(of_the_weapon.union(of_the_kind))
        words = words.also(self.way.words)
        if not self._is_its_own_kind:
            words = words.without(of_the_weapon.difference(of_the_kind))
        if not self.weapon:
            for_this_kind = [
                word
                for word, kind in self.roller.only_for.items()
                if not AttackKind.of(table, read_remembered(table, kind)).clashes_with(self.kind)
            ]
            words = read_remembered(table, for_this_kind).also(words)
        if self.target:
            not_the_targets = set(table.inputs).difference(table.inputs_of(TARGET))
            words = words.also(read_remembered(table, self.target.words).without(not_the_targets))
        return words

    def _others(self) -> Situation:
        """Whom a pick may fall on. Where all of them are out, there is nobody."""
        pools = {
            name: tuple(self._on_the_sides(given.among))
            for name, given in self.table.inputs.items()
            if given.among
        }
        pools |= self._remembered.also(self.scene).names
        # Someone who went down from this very blow is still the one whom it hit, in a correction.
        hit = [str(face.value) for face in self.said.faces if not face.dice]
        out = [name for name in self.fight.out if not is_one_of(name, hit)]
        if not out:
            return Situation(names=pools)
        nobody = {}
        for role, pool in pools.items():
            others = [each for each in pool if not is_one_of(self.said.target or "", [each.name])]
            pools[role] = tuple(each for each in others if not is_one_of(each.name, out))
            if others and not pools[role]:
                nobody[role] = False
        return Situation(names=pools, facts=nobody)

    def _on_the_sides(self, among: str) -> Iterator[Candidate]:
        side = self.roller.side
        for other in self.fight.people:
            relation = side and ("allies" if other.side == side else "enemies")
            if other.side and other is not self.roller and among in (relation, "anyone"):
                yield Candidate(other.name, among=among)

    # The effects.

    @cached_property
    def _firm(self) -> Facts:
        """The facts that are about this very attack, and so beat an effect."""
        facts, sources = self._known.recalled.facts, self._known.sources
        firm = {name: holds for name, holds in facts.items() if sources[name] != "memory"}
        # Someone who fights with a weapon does not attack without having one again.
        return {WEAPON: True} | firm if self._remembered.facts.get(WEAPON) else firm

    @cached_property
    def _has_a_weapon(self) -> bool | None:
        facts = {**self._remembered.facts, **self._firm}
        return facts.get(WEAPON, AttackKind.by_default(self.table).has_a_weapon)

    def _effects(self, in_view: bool) -> Iterator[tuple[Bearer, Lingering, Facts]]:
        """Each effect of the person, the weapon and the target, with the facts that it implies."""
        of_the_target = self.table.inputs_of(TARGET)
        for bearer in filter(None, [self.roller, self.weapon, self.target]):
            is_the_targets = bearer is self.target
            for effect in bearer.shown if in_view else bearer.effects:
                if bearer is self.roller and self.weapon and effect.on == WEAPON:
                    # This befell the person's weapon that has no name, and another is used.
                    continue
                # An effect that was added by hand, or in another table, implies what this one says.
                facts = {effect.name: True} if is_the_targets else {}
                facts |= {**self.table.effects.get(effect.name, effect).implies, **effect.implies}
                theirs = [name for name in facts if (name in of_the_target) == is_the_targets]
                yield bearer, effect, {name: facts[name] for name in theirs}

    def _likely(self) -> Facts:
        """The facts that an effect bears on, each as it probably is."""
        likely = {
            name: holds
            for _, _, implies in self._effects(in_view=True)
            for name, holds in implies.items()
            if name not in self._firm and self._remembered.facts.get(name) != holds
        }
        if WEAPON in likely and self._has_a_weapon:
            # Only the table's default says so, which is enough to lead but not to be sure.
            likely[WEAPON] = True
        return self.table.facts_among(likely)

    def _totals(self) -> dict[str, int]:
        """What the live effects add to each dice input that is rolled as it stands."""
        totals = totals_of(
            effect
            for bearer, effect, implies in self._effects(in_view=True)
            if bearer is not self.target and not self._is_over(bearer, effect, implies)
            if self._is_used(bearer) or not is_a_weapons(effect, self.table)
        )
        # A die that moves along a ladder would be on none of its rungs with a total added.
        return {
            name: total
            for name, total in totals.items()
            if total and (given := self.table.inputs.get(name))
            if given.kind == "dice" and given.of != TARGET
            if all(roll.step != name for clause in self.table.clauses() for roll in clause.rolls)
        }

    def _outdated(self) -> tuple[Outdated, ...]:
        """The effects that the attack shows to be over."""
        return tuple(
            Outdated(
                bearer.full_name,
                effect.name,
                in_hand=self._is_in_hand(bearer, effect, implies),
                in_view=effect.name in names_of(bearer.shown),
            )
            for bearer, effect, implies in self._effects(in_view=False)
            if self._is_over(bearer, effect, implies)
        )

    def _is_over(self, bearer: Bearer, effect: Lingering, implies: Facts) -> bool:
        is_overruled = any(self._firm.get(name, holds) != holds for name, holds in implies.items())
        return is_overruled or self._is_in_hand(bearer, effect, implies)

    def _is_in_hand(self, bearer: Bearer, effect: Lingering, implies: Facts) -> bool:
        """Whether the effect had put away a weapon, and this attack is made with it."""
        if implies.get(WEAPON) is False:
            return bool(self._has_a_weapon)
        return effect.fades and is_a_weapons(effect, self.table) and self._is_used(bearer)

    def _is_used(self, bearer: Bearer) -> bool:
        return bearer is self.way.bearer and self._is_its_own_kind
