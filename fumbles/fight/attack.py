"""One attack as a fight knows it: the words that apply, who else is there, and the effects."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fumbles.fight.effects import Lingering, names_of, totals_of
from fumbles.fight.layers import laid_under, said_by_the_column
from fumbles.fight.people import Bearer, Person
from fumbles.fight.state import Fight
from fumbles.fight.weapons import (
    Arms,
    AttackKind,
    arms_for,
    as_it_holds_for,
    inputs_of_the_kind,
    is_a_weapons,
)
from fumbles.model.effects import TARGET, WEAPON, Facts
from fumbles.model.results import still_unknown
from fumbles.model.tables import Table
from fumbles.resolve.names import is_one_of
from fumbles.resolve.situation import (
    Candidate,
    Memory,
    Outdated,
    Situation,
)
from fumbles.resolve.words import read_remembered, understood


@dataclass(frozen=True)
class Attack:
    """An attack by the one whom `said` names, who need not be known yet.

    Attributes:
        arms: What it was made with.
        scene: The words of the scene that apply to it.
        remembered: Those of the person, the weapon and the target.
    """

    fight: Fight
    table: Table
    said: Situation
    roller: Person
    target: Person | None
    arms: Arms
    scene: Situation
    remembered: Situation

    @classmethod
    def of(cls, fight: Fight, table: Table, said: Situation) -> "Attack":
        roller = fight.person(said.who or "")
        # Someone who attacks themselves is looked at twice, once in each role.
        target = copy(fight.person(said.target)) if said.target else None
        scene = read_remembered(table, fight.scene)
        arms = arms_for(fight, roller, table, said, scene)
        if said.wielded:
            scene = as_it_holds_for(arms.used, table, scene)
        return cls(
            fight, table, said, roller, target, arms, scene, _remembered(table, arms, target)
        )

    @cached_property
    def situation(self) -> Situation:
        """What was said, with all that the fight knows, in the order that `layers.py` gives."""
        said, words = self.said, _laid_under_the_scene(self)
        sure = _sure_of(self, words)
        memory = words._replace(
            recalled=words.recalled._replace(facts=self.table.facts_among(words.recalled.facts)),
            likely=_likely(self, sure),
            totals=_totals(self, sure),
            outdated=tuple(_outdated(self, sure)),
        )
        return said._replace(
            who=self.fight.bearer(said.who or "").full_name,
            weapon=self.arms.weapon.name if self.arms.weapon else None,
            is_guessed=said.is_guessed or not said.weapon,
            target=said.target and self.fight.bearer(said.target).full_name,
            memory=memory,
        )

    def keeper_of(self, word: str) -> Bearer | None:
        """Whom `word` is to be remembered of, if its input is one to `keep`.

        That is the target or the weapon if the input is `of` them. Any other is the person's,
        unless the weapon already has a word for it.
        """
        meant = understood(self.table, word) or Situation()
        inputs = [self.table.inputs[name] for name in meant.inputs_given]
        # Someone whose shield is still on the ground does not go without one for good.
        is_implied = any(each.implies.items() & meant.facts.items() for each in self.roller.effects)
        if is_implied or not inputs or not all(given.keep for given in inputs):
            return None
        name, of, used = inputs[0].name, inputs[0].of, self.arms.used
        if of == TARGET:
            return self.target
        if of != WEAPON:
            return used.bearer if name in used.words.inputs_given else self.roller
        # The damage of a punch must not take the place of the sword's.
        has_one = name in read_remembered(self.table, used.bearer.words).inputs_given
        is_for_another_use = has_one and name not in self.remembered.inputs_given
        # Nor is an axe a missile for good, because it was thrown once.
        kind = AttackKind.of(self.table, read_remembered(self.table, [word]))
        is_unusual = not self.arms.is_its_usual_use or used.kind.clashes_with(kind)
        if is_for_another_use or (self.arms.weapon and is_unusual):
            return None
        return used.bearer


# The words.


def _remembered(table: Table, arms: Arms, target: Person | None) -> Situation:
    of_the_weapon, of_the_kind = set(table.inputs_of(WEAPON)), inputs_of_the_kind(table)
    words = arms.alone.words
    if arms.used.kind.clashes_with(arms.alone.kind):
        words = words.without(of_the_weapon.union(of_the_kind))
    words = words.also(arms.used.words)
    if not arms.is_its_usual_use:
        words = words.without(of_the_weapon.difference(of_the_kind))
    if not arms.weapon:
        for_this_kind = [
            word
            for word, kind in arms.alone.bearer.only_for.items()
            if not AttackKind.of(table, read_remembered(table, kind)).clashes_with(arms.kind)
        ]
        words = read_remembered(table, for_this_kind).also(words)
    if target:
        not_the_targets = set(table.inputs).difference(table.inputs_of(TARGET))
        words = words.also(read_remembered(table, target.words).without(not_the_targets))
    return words


def _laid_under_the_scene(attack: Attack) -> Memory:
    """All the words that are known, each with the layer that it comes from."""
    table, said, arms, remembered = attack.table, attack.said, attack.arms, attack.remembered
    facts = {WEAPON: True} if arms.weapon and arms.used.kind.has_a_weapon else {}
    facts |= said_by_the_column(table, remembered.also(attack.scene).also(said).choices)
    return laid_under(
        table,
        said,
        attack.scene._replace(names={}),
        ("memory", remembered),
        ("memory", _others(attack)),
        ("attack", Situation(facts=facts)),
    )


def _others(attack: Attack) -> Situation:
    """Whom a pick may fall on. Where all of them are out, there is nobody."""
    fight, said = attack.fight, attack.said
    pools = {
        name: tuple(_on_the_sides(fight, attack.roller, given.among))
        for name, given in attack.table.inputs.items()
        if given.among
    }
    pools |= attack.remembered.also(attack.scene).names
    # Someone who went down from this very blow is still the one whom it hit, in a correction.
    hit = [str(face.value) for face in said.faces if not face.dice]
    out = [name for name in fight.out if not is_one_of(name, hit)]
    if not out:
        return Situation(names=pools)
    nobody = {}
    for role, pool in pools.items():
        others = [each for each in pool if not is_one_of(said.target or "", [each.name])]
        pools[role] = tuple(each for each in others if not is_one_of(each.name, out))
        if others and not pools[role]:
            nobody[role] = False
    return Situation(names=pools, facts=nobody)


def _on_the_sides(fight: Fight, roller: Person, among: str) -> Iterator[Candidate]:
    for other in fight.people:
        relation = roller.side and ("allies" if other.side == roller.side else "enemies")
        if other.side and other is not roller and among in (relation, "anyone"):
            yield Candidate(other.name, among=among)


# The effects.


class _Borne(NamedTuple):
    """An effect of the person, the weapon or the target, and the facts that it `implies`."""

    bearer: Bearer
    effect: Lingering
    implies: Facts


class _Sure(NamedTuple):
    """The `facts` of this very attack, which beat an effect, as an effect beats what is remembered.

    It probably `has_a_weapon` even where only the table's default says so.
    """

    facts: Facts
    has_a_weapon: bool


def _sure_of(attack: Attack, words: Memory) -> _Sure:
    remembered, known = attack.remembered.facts, words.recalled.facts
    facts = {name: holds for name, holds in known.items() if words.sources[name] != "memory"}
    if remembered.get(WEAPON):
        # Someone who fights with a weapon does not attack without having one again.
        facts.setdefault(WEAPON, True)
    by_default = AttackKind.by_default(attack.table).has_a_weapon
    return _Sure(facts, bool({**remembered, **facts}.get(WEAPON, by_default)))


def _likely(attack: Attack, sure: _Sure) -> Facts:
    """The facts that an effect bears on, each as it probably is."""
    likely = {
        name: holds or (name == WEAPON and sure.has_a_weapon)
        for each in _effects(attack, in_view=True)
        for name, holds in each.implies.items()
        if name not in sure.facts and attack.remembered.facts.get(name) != holds
    }
    return attack.table.facts_among(likely)


def _outdated(attack: Attack, sure: _Sure) -> Iterator[Outdated]:
    """The effects that the attack shows to be over."""
    for each in _effects(attack, in_view=False):
        if _is_over(attack, sure, each):
            bearer, name = each.bearer, each.effect.name
            in_hand = _is_in_hand(attack, sure, each)
            yield Outdated(bearer.full_name, name, in_hand, in_view=name in names_of(bearer.shown))


def _is_over(attack: Attack, sure: _Sure, borne: _Borne) -> bool:
    return still_unknown(borne.implies, sure.facts) is None or _is_in_hand(attack, sure, borne)


def _is_in_hand(attack: Attack, sure: _Sure, borne: _Borne) -> bool:
    """Whether the effect had put away a weapon, and this attack is made with it."""
    if borne.implies.get(WEAPON) is False:
        return sure.has_a_weapon
    is_dropped = borne.effect.fades and is_a_weapons(borne.effect, attack.table)
    return is_dropped and _is_used(attack, borne)


def _effects(attack: Attack, in_view: bool) -> Iterator[_Borne]:
    table, weapon = attack.table, attack.arms.weapon
    of_the_target = table.inputs_of(TARGET)
    for bearer in filter(None, [attack.roller, weapon, attack.target]):
        is_the_targets = bearer is attack.target
        for effect in bearer.shown if in_view else bearer.effects:
            if bearer is attack.roller and weapon and effect.on == WEAPON:
                # This befell the person's weapon that has no name, and another is used.
                continue
            # An effect that was added by hand, or in another table, implies what this one says.
            facts = {effect.name: True} if is_the_targets else {}
            facts |= {**table.effects.get(effect.name, effect).implies, **effect.implies}
            theirs = [name for name in facts if (name in of_the_target) == is_the_targets]
            yield _Borne(bearer, effect, {name: facts[name] for name in theirs})


def _totals(attack: Attack, sure: _Sure) -> dict[str, int]:
    """What the live effects add to each dice input that is rolled as it stands."""
    table = attack.table
    totals = totals_of(
        each.effect
        for each in _effects(attack, in_view=True)
        if each.bearer is not attack.target and not _is_over(attack, sure, each)
        if _is_used(attack, each) or not is_a_weapons(each.effect, table)
    )
    # A die that moves along a ladder would be on none of its rungs with a total added.
    return {
        name: total
        for name, total in totals.items()
        if total and (given := table.inputs.get(name))
        if given.kind == "dice" and given.of != TARGET
        if all(roll.step != name for clause in table.clauses() for roll in clause.rolls)
    }


def _is_used(attack: Attack, borne: _Borne) -> bool:
    """Whether the effect is on what the attack was made with, in its usual use."""
    return borne.bearer is attack.arms.used.bearer and attack.arms.is_its_usual_use
