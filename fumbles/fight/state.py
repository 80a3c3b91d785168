"""The state of a fight, as a pure fold over its events."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from fumbles.answer import Json
from fumbles.fight.events import Cleared, Ended, Event, NextRound, Rolled
from fumbles.model import LIFETIMES, Effect, Facts
from fumbles.text import fold


class Lingering(NamedTuple):
    """An effect on someone. `last_round` is set for one that runs out by itself."""

    effect: Effect
    target: str | None
    conditions: Facts
    last_round: int | None

    @property
    def lifetime(self) -> tuple[int, int]:
        return LIFETIMES.index(self.effect.until), self.last_round or 0

    def repeats(self, other: "Lingering") -> bool:
        """The same effect on the same target, under the same condition or with one certain."""
        return (
            not self.effect.stacks
            and self.effect.name == other.effect.name
            and fold(self.target or "") == fold(other.target or "")
            and (self.conditions == other.conditions or not (self.conditions and other.conditions))
        )


class Combatant(NamedTuple):
    name: str
    effects: tuple[Lingering, ...] = ()

    @property
    def effect_names(self) -> list[str]:
        return list(dict.fromkeys(each.effect.name for each in self.effects))

    @property
    def certain(self) -> list[Effect]:
        return [each.effect for each in self.effects if not each.conditions]

    @property
    def totals(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for effect in self.certain:
            totals.update(effect.totals)
        return dict(totals)

    @property
    def implied(self) -> Facts:
        return {name: holds for effect in self.certain for name, holds in effect.implies.items()}

    def without(self, names: Iterable[str]) -> "Combatant":
        gone = set(names)
        return self._replace(effects=tuple(e for e in self.effects if e.effect.name not in gone))

    def to_json(self) -> Json:
        effects = [
            {"name": effect.name, "until": effect.until, "target": target, "if": dict(conditions)}
            for effect, target, conditions, _ in self.effects
        ]
        return {"name": self.name, "totals": self.totals, "effects": effects}


class Fight(NamedTuple):
    """`round` is None where there is no fight. `combatants` is keyed by folded name."""

    round: int | None = None
    combatants: Mapping[str, Combatant] = {}

    @property
    def affected(self) -> list[Combatant]:
        return [combatant for combatant in self.combatants.values() if combatant.effects]

    def combatant(self, name: str) -> Combatant:
        return self.combatants.get(fold(name)) or Combatant(name)

    def to_json(self) -> Json:
        return {"round": self.round, "combatants": [each.to_json() for each in self.affected]}


def state(events: Iterable[Event]) -> Fight:
    return reduce(after, events, Fight())


def after(fight: Fight, event: Event) -> Fight:
    now = fight.round or 1
    match event:
        case Ended():
            return Fight()
        case NextRound():
            aged = {key: _aged(each, now + 1) for key, each in fight.combatants.items()}
            return Fight(now + 1, aged)
        case Cleared(who, effect):
            old = fight.combatant(who)
            changed = old.without([effect]) if effect else Combatant(old.name)
        case Rolled():
            changed = _fumbled(fight.combatant(event.who), event, now)
    return Fight(now, {**fight.combatants, fold(changed.name): changed})


def _aged(combatant: Combatant, now: int) -> Combatant:
    lasting = (each for each in combatant.effects if (each.last_round or now) >= now)
    return combatant._replace(effects=tuple(lasting))


def _fumbled(combatant: Combatant, event: Rolled, now: int) -> Combatant:
    effects = combatant.without(event.ends).effects
    for effect, conditions in event.gains:
        target = event.target if effect.per_target else None
        last_round = now + 1 if effect.until == "next-round" else None
        effects = _with(effects, Lingering(effect, target, conditions, last_round))
    return combatant._replace(effects=effects)


def _with(effects: tuple[Lingering, ...], new: Lingering) -> tuple[Lingering, ...]:
    """On a repeat, the certain one beats the conditional, and the longer lifetime wins."""
    repeated = [index for index, old in enumerate(effects) if new.repeats(old)]
    if not repeated:
        return (*effects, new)
    rivals = [new, *(effects[index] for index in repeated)]
    surest = min(rivals, key=lambda each: len(each.conditions))
    longest = max(rivals, key=lambda each: each.lifetime)
    effect = replace(surest.effect, until=longest.effect.until)
    renewed = Lingering(effect, rivals[-1].target, surest.conditions, longest.last_round)
    others = [old for index, old in enumerate(effects) if index not in repeated]
    return (*others[: repeated[0]], renewed, *others[repeated[0] :])
