"""How the effects in a fight bear on one attack, and which of them it shows to be over."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from fumbles.fight.attacks import Attack
from fumbles.fight.effects import Lingering
from fumbles.fight.kinds import kind_by_default
from fumbles.fight.state import Combatant
from fumbles.fight.weapons import is_a_weapons
from fumbles.model import TARGET, WEAPON, Facts
from fumbles.resolve.situation import Outdated


class _Borne(NamedTuple):
    """An effect, the name of its `bearer`, and the facts that it `implies` for this attack."""

    bearer: str
    effect: Lingering
    implies: Facts
    is_the_targets: bool = False


class Bearing:
    """Weighs the effects of the person, the weapon and the target against one attack."""

    def __init__(self, attack: Attack) -> None:
        self._attack = attack
        self._table = attack.table
        self._remembered = attack.remembered.facts
        self._firm = dict(attack.firm_facts)
        if self._remembered.get(WEAPON):
            # Someone who fights with a weapon does not attack without having one again.
            self._firm.setdefault(WEAPON, True)
        by_default = kind_by_default(self._table).has_a_weapon
        self._has_a_weapon = {**self._remembered, **self._firm}.get(WEAPON, by_default)
        self._in_view = list(self._borne(view=Combatant.as_shown))

    def outdated(self) -> tuple[Outdated, ...]:
        """The effects that the attack shows to be over."""
        in_view = {(each.bearer, each.effect.name) for each in self._in_view}
        found = []
        for each in filter(self._is_outdated, self._borne(view=lambda bearer: bearer)):
            name = each.effect.name
            is_in_view = (each.bearer, name) in in_view
            found.append(Outdated(each.bearer, name, self._is_in_hand(each), is_in_view))
        return tuple(dict.fromkeys(found))

    def likely(self) -> Facts:
        """The facts that an effect bears on, each as it probably is."""
        likely = {}
        for each in self._in_view:
            for name, holds in each.implies.items():
                if name not in self._firm and self._remembered.get(name) != holds:
                    likely[name] = holds
        if WEAPON in likely and self._has_a_weapon:
            # Only the table's default says so, which is enough to lead but not to be sure.
            likely[WEAPON] = True
        return self._table.facts_among(likely)

    def totals(self) -> dict[str, int]:
        """What the live effects add to each dice input that is rolled as it stands."""
        effects = [each.effect for each in self._in_view if self._counts(each)]
        totals = self._attack.person.record.keeping(effects).totals
        return {name: total for name, total in totals.items() if total and self._takes_one(name)}

    def _borne(self, view: Callable[[Combatant], Combatant]) -> Iterator[_Borne]:
        """Each effect that `view` leaves of the person's, the weapon's and the target's."""
        attack = self._attack
        of_the_target = self._table.inputs_of(TARGET)
        for holder in filter(None, [attack.person, attack.weapon]):
            for effect in view(holder.record).effects:
                if effect.on == WEAPON and holder is not attack.holder:
                    # This befell the person's weapon that has no name, and another is used.
                    continue
                implies = self._implied_by(effect)
                own = {name: holds for name, holds in implies.items() if name not in of_the_target}
                yield _Borne(holder.record.name, effect, own)
        if attack.target is None:
            return
        for effect in view(attack.target).effects:
            implies = {effect.name: True, **self._implied_by(effect)}
            theirs = {name: holds for name, holds in implies.items() if name in of_the_target}
            yield _Borne(attack.target.name, effect, theirs, is_the_targets=True)

    def _implied_by(self, effect: Lingering) -> Facts:
        """An effect that was added by hand, or in another table, implies what this table says."""
        return {**self._table.effects.get(effect.name, effect).implies, **effect.implies}

    def _is_outdated(self, borne: _Borne) -> bool:
        if self._is_in_hand(borne):
            return True
        return any(self._firm.get(name, holds) != holds for name, holds in borne.implies.items())

    def _is_in_hand(self, borne: _Borne) -> bool:
        """Whether the effect had put away a weapon, and this attack is made with it."""
        if borne.implies.get(WEAPON) is False:
            return bool(self._has_a_weapon)
        was_dropped = borne.effect.fades and is_a_weapons(borne.effect, self._table)
        return was_dropped and self._is_of_the_weapon_used(borne)

    def _is_of_the_weapon_used(self, borne: _Borne) -> bool:
        attack = self._attack
        return borne.bearer == attack.holder.record.name and attack.is_the_holders_kind

    def _counts(self, borne: _Borne) -> bool:
        if borne.is_the_targets or self._is_outdated(borne):
            return False
        return self._is_of_the_weapon_used(borne) or not is_a_weapons(borne.effect, self._table)

    def _takes_one(self, name: str) -> bool:
        """A die that moves along a ladder would be on none of its rungs with a total added."""
        given = self._table.inputs.get(name)
        if given is None or given.kind != "dice" or given.of == TARGET:
            return False
        return all(roll.step != name for clause in self._table.clauses() for roll in clause.rolls)
