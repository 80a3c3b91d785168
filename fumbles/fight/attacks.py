"""One attack as a fight knows it: who makes it, with what, and which remembered words apply."""

from collections.abc import Iterator
from typing import NamedTuple

from fumbles.answer.names import owner_of
from fumbles.fight.kinds import Kind, inputs_of_the_kind, kind_by_default, said_by_the_column
from fumbles.fight.state import Combatant, Fight
from fumbles.fight.weapons import Chosen, Holder, likeliest_weapon, named_weapon
from fumbles.model import TARGET, WEAPON, Facts, Table
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import read_remembered


class Attack(NamedTuple):
    """What was `said` of an attack, the `scene` that it is made in, and those whom it concerns."""

    table: Table
    said: Situation
    scene: Situation
    person: Holder
    chosen: Chosen
    target: Combatant | None

    @classmethod
    def in_fight(cls, fight: Fight, table: Table, said: Situation) -> "Attack":
        """The attack by the one whom `said` names, with the weapon that it is taken to use."""
        scene = read_remembered(table, fight.scene)
        person = Holder.of(table, fight.person(said.person or ""))
        typed_kind = Kind.of(table, said)
        if said.weapon:
            weapon = named_weapon(fight, table, person, said)
            chosen = Chosen(weapon)
            if weapon.kind.clashes_with(Kind.of(table, scene)):
                scene = scene.without(inputs_of_the_kind(table))
        else:
            kind = typed_kind.over(Kind.of(table, scene))
            chosen = likeliest_weapon(fight, table, person, said, kind)
        target = None
        if said.target:
            target = fight.person(owner_of(said.target))
        return cls(table, said, scene, person, chosen, target)

    @property
    def weapon(self) -> Holder | None:
        """The weapon that is used, if that has a name."""
        return self.chosen.weapon

    @property
    def holder(self) -> Holder:
        """The weapon, or else the person, whose own words then describe what they attack with."""
        return self.weapon or self.person

    @property
    def kind(self) -> Kind:
        """The kind of the attack, by all that is said and known."""
        kind = Kind.of(self.table, self.said).over(Kind.of(self.table, self.scene))
        return kind.over(self.holder.kind)

    @property
    def is_the_holders_kind(self) -> bool:
        """Whether it is the kind of attack that the holder's damage and the like are for."""
        if self.weapon:
            # A weapon that is put to another use, as when a dagger is thrown, is still itself.
            return not self.weapon.kind.clashes_with(self.kind._replace(choices={}))
        return not self.person.kind.over(kind_by_default(self.table)).clashes_with(self.kind)

    @property
    def remembered(self) -> Situation:
        """The words of the person, the weapon and the target that apply to it."""
        table = self.table
        of_the_weapon = table.inputs_of(WEAPON)
        of_the_kind = inputs_of_the_kind(table)
        words = self.person.words
        if self.weapon and self.weapon.kind.clashes_with(self.person.kind):
            words = words.without([*of_the_weapon, *of_the_kind])
        if self.weapon:
            words = words.also(self.weapon.words)
        if not self.is_the_holders_kind:
            words = words.without(set(of_the_weapon).difference(of_the_kind))
        if not self.weapon:
            words = read_remembered(table, self._learned_for_this_kind()).also(words)
        if self.target:
            not_the_targets = set(table.inputs).difference(table.inputs_of(TARGET))
            words = words.also(read_remembered(table, self.target.words).without(not_the_targets))
        return words

    @property
    def firm_facts(self) -> Facts:
        """The facts that are about this very attack, and so beat an effect."""
        table = self.table
        choices = {**self.remembered.choices, **self.scene.choices, **self.said.choices}
        facts = {}
        if self.weapon and self.weapon.kind.has_a_weapon:
            facts[WEAPON] = True
        facts.update(said_by_the_column(table, choices))
        facts.update(self.scene.facts)
        facts.update(said_by_the_column(table, self.said.choices))
        facts.update(self.said.facts)
        return facts

    def _learned_for_this_kind(self) -> Iterator[str]:
        for word, kind in self.person.record.only_for.items():
            if not Kind.of(self.table, read_remembered(self.table, kind)).clashes_with(self.kind):
                yield word
