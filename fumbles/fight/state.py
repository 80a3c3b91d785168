"""Who is there and what they suffer, as a pure fold over the events."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import NamedTuple

from fumbles.answer import Json, those_set
from fumbles.fight import events
from fumbles.fight.effects import renamed_in, settled, started, with_effect
from fumbles.fight.events import PARTY, Dated, Gain, Lingering
from fumbles.model import Facts
from fumbles.model.read_only import NOTHING
from fumbles.text import fold


class Combatant(NamedTuple):
    """`side` is None for someone who was only ever named in a roll. `joined` is a time."""

    name: str
    side: str | None = None
    words: tuple[str, ...] = ()
    effects: tuple[Lingering, ...] = ()
    joined: int | None = None

    @property
    def effect_names(self) -> list[str]:
        return list(dict.fromkeys(each.name for each in self.effects))

    @property
    def certain(self) -> list[Lingering]:
        return [each for each in self.effects if not each.conditions]

    @property
    def open_facts(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.effects for name in each.conditions))

    @property
    def totals(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for effect in self.certain:
            totals.update({name: amount * effect.height for name, amount in effect.totals.items()})
        return dict(totals)

    def keeping(self, effects: Iterable[Lingering]) -> "Combatant":
        return self._replace(effects=tuple(effects))

    def to_json(self) -> Json:
        effects = [
            {"name": each.name, "until": each.until, "target": each.target}
            | {"if": dict(each.conditions)}
            | those_set(last_round=each.until == "rounds" and each.last_round)
            for each in self.effects
            for _ in range(each.height)
        ]
        return {"name": self.name, "totals": self.totals, "effects": effects}


class Fight(NamedTuple):
    """`round` is None between fights. `combatants` is keyed by folded name.

    `number` counts the fights so far, and `last_step` is the time of this one's latest step.
    """

    round: int | None = None
    combatants: Mapping[str, Combatant] = NOTHING
    number: int = 0
    last_step: int | None = None

    @property
    def names(self) -> list[str]:
        return [combatant.name for combatant in self.combatants.values()]

    @property
    def affected(self) -> list[Combatant]:
        return [combatant for combatant in self.combatants.values() if combatant.effects]

    @property
    def members(self) -> list[Combatant]:
        """Everyone who has a side, or of whom something is remembered."""
        return [each for each in self.combatants.values() if each.side or each.words]

    @property
    def foes(self) -> list[Combatant]:
        return [each for each in self.combatants.values() if each.side not in (None, PARTY)]

    def combatant(self, name: str) -> Combatant:
        return self.combatants.get(fold(name)) or Combatant(name)

    def with_changed(self, *changed: Combatant) -> "Fight":
        return self._replace(combatants={**self.combatants, **_keyed(changed)})

    def with_only(self, combatants: Iterable[Combatant]) -> "Fight":
        return self._replace(combatants=_keyed(combatants))

    def to_json(self) -> Json:
        return {"round": self.round, "combatants": [each.to_json() for each in self.affected]}


def state(steps: Iterable[Dated], start: Fight | None = None) -> Fight:
    return reduce(after, steps, start or Fight())


def after(fight: Fight, step: Dated) -> Fight:
    event, at = step
    if isinstance(event, events.Joined | events.Removed | events.Renamed):
        return _regrouped(fight, event, at)
    if isinstance(event, events.Ended):
        return _ended(fight, event.left)
    if starts_a_fight(event) and fight.round is None:
        fight = fight._replace(round=1, number=fight.number + 1)
    fight = fight._replace(last_step=at)
    match event:
        case events.NextRound():
            return _next_round(fight)
        case events.Cleared(who, name):
            bearer = fight.combatant(who)
            return fight.with_changed(bearer.keeping(_without(bearer, [name] if name else None)))
        case events.Settled(who, facts):
            return _settled(fight, who, facts)
        case events.Added(who, gain):
            return _gained(fight, who, gain, None)
        case events.Rolled():
            return _fumbled(fight, event)


def starts_a_fight(event: events.Event) -> bool:
    if isinstance(event, events.Added):
        return event.gain.effect.until != "mended"
    return isinstance(event, events.Rolled | events.NextRound)


def _keyed(combatants: Iterable[Combatant]) -> dict[str, Combatant]:
    return {fold(combatant.name): combatant for combatant in combatants}


def _without(bearer: Combatant, names: Iterable[str] | None) -> list[Lingering]:
    gone = set(bearer.effect_names if names is None else names)
    return [each for each in bearer.effects if each.name not in gone]


def _next_round(fight: Fight) -> Fight:
    now = (fight.round or 1) + 1
    aged = (
        each.keeping(effect for effect in each.effects if (effect.last_round or now) >= now)
        for each in fight.affected
    )
    return fight.with_changed(*aged)._replace(round=now)


def _fumbled(fight: Fight, event: events.Rolled) -> Fight:
    roller = fight.combatant(event.who)
    roller = roller.keeping(_without(roller, event.ends))
    words = tuple(dict.fromkeys(roller.words + event.learned))
    fight = fight.with_changed(roller._replace(words=words))
    for gain in event.gains:
        fight = _gained(fight, gain.person or event.who, gain, event.target)
    return fight


def _gained(fight: Fight, who: str, gain: Gain, target: str | None) -> Fight:
    bearer, effect = fight.combatant(who), started(gain, target, fight.round or 1)
    return fight.with_changed(bearer.keeping(with_effect(bearer.effects, effect)))


def _settled(fight: Fight, who: str, facts: Facts) -> Fight:
    bearer = fight.combatant(who)
    return fight.with_changed(bearer.keeping(settled(bearer.effects, facts)))


def _ended(fight: Fight, left: Iterable[str]) -> Fight:
    gone = set(map(fold, left))
    rested = (
        each.keeping(effect for effect in each.effects if effect.until == "mended")
        for key, each in fight.combatants.items()
        if key not in gone
    )
    staying = (each for each in rested if each.side or each.words or each.effects)
    return Fight(number=fight.number).with_only(staying)


def _regrouped(
    fight: Fight, event: events.Joined | events.Removed | events.Renamed, at: int | None
) -> Fight:
    everyone = fight.combatants.values()
    match event:
        case events.Joined(members):
            return fight.with_changed(
                *(
                    fight.combatant(name)._replace(name=name, side=side, words=words, joined=at)
                    for name, side, words in members
                )
            )
        case events.Removed(names):
            gone = set(map(fold, names))
            return fight.with_only(each for each in everyone if fold(each.name) not in gone)
        case events.Renamed(old, new):
            merged: dict[str, Combatant] = {}
            for each in everyone:
                name = new if fold(each.name) == fold(old) else each.name
                effects = [renamed_in(effect, old, new) for effect in each.effects]
                renamed = each._replace(name=name).keeping(effects)
                merged[fold(name)] = _as_one(merged.get(fold(name)), renamed)
            return fight.with_only(merged.values())


def _as_one(first: Combatant | None, second: Combatant) -> Combatant:
    """Two records of one person, as when a mistyped name is given its right spelling."""
    if first is None:
        return second
    main, other = (second, first) if second.side and not first.side else (first, second)
    effects = reduce(with_effect, other.effects, main.effects)
    return main._replace(words=tuple(dict.fromkeys(other.words + main.words)), effects=effects)
