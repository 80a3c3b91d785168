"""Who is there and what they suffer, as a pure fold over the events."""

from collections.abc import Collection, Iterable, Mapping
from functools import reduce
from typing import NamedTuple

from fumbles.answer import Json
from fumbles.fight import events
from fumbles.fight.effects import Effects, Lingering, as_usual, settled, with_effect
from fumbles.fight.events import PARTY, Dated, Event, Member, starts_a_fight, without_replaced_rolls
from fumbles.model import Facts
from fumbles.model.read_only import NOTHING
from fumbles.text import fold


class Combatant(NamedTuple):
    """Someone whom the fight knows.

    `side` is None for someone who was only ever named in a roll. `joined` is the time at which
    they were last added or changed.
    """

    name: str
    side: str | None = None
    words: tuple[str, ...] = ()
    effects: Effects = ()
    joined: int | None = None

    @property
    def effect_names(self) -> list[str]:
        """The name of each effect that they have or may have."""
        return list(dict.fromkeys(effect.name for effect in self.effects))

    @property
    def certain(self) -> list[Lingering]:
        """The effects that hang on no open fact."""
        return [effect for effect in self.effects if not effect.conditions]

    @property
    def open_facts(self) -> list[str]:
        """The facts that their other effects hang on."""
        names = (name for effect in self.effects for name in effect.conditions)
        return list(dict.fromkeys(names))

    @property
    def totals(self) -> dict[str, int]:
        """What their certain effects add up to."""
        totals: dict[str, int] = {}
        for effect in self.certain:
            for name, amount in effect.totals.items():
                totals[name] = totals.get(name, 0) + amount * effect.height
        return totals

    def as_usual(self) -> "Combatant":
        """The same person, with the effects of each fumble's usual case and of no other."""
        if not self.open_facts:
            return self
        return self.keeping(as_usual(self.effects))

    def keeping(self, effects: Iterable[Lingering]) -> "Combatant":
        """The same person, with only these effects."""
        return self._replace(effects=tuple(effects))

    def rid_of(self, names: Collection[str]) -> "Combatant":
        """The same person, without the effects that have these names."""
        return self.keeping(effect for effect in self.effects if effect.name not in names)

    def to_json(self) -> Json:
        """Their effects as `fight --json` prints them, where a stack of two stands twice."""
        effects = []
        for effect in self.effects:
            effects += [effect.to_json() for _ in range(effect.height)]
        return {"name": self.name, "totals": self.totals, "effects": effects}


class Fight(NamedTuple):
    """The party and the fight at one moment.

    `round` is None between fights, and `combatants` is keyed by folded name. `number` counts the
    fights so far, and `last_step` is the time of this one's latest step.
    """

    round: int | None = None
    combatants: Mapping[str, Combatant] = NOTHING
    number: int = 0
    last_step: int | None = None

    @property
    def names(self) -> list[str]:
        """Everyone's name, as it is spelt."""
        return [each.name for each in self.combatants.values()]

    @property
    def affected(self) -> list[Combatant]:
        """Everyone who has an effect."""
        return [each for each in self.combatants.values() if each.effects]

    @property
    def members(self) -> list[Combatant]:
        """Everyone who has a side, or of whom something is remembered."""
        return [each for each in self.combatants.values() if each.side or each.words]

    @property
    def foes(self) -> list[Combatant]:
        """Everyone who is on another side than the party's."""
        return [each for each in self.combatants.values() if each.side not in (None, PARTY)]

    @property
    def this_round(self) -> int:
        """The round that a step would fall in. Between fights, that is the next one's first."""
        return self.round or 1

    @property
    def moment(self) -> tuple[int, int]:
        """The number of the fight, and of the round, that a step would fall in."""
        if self.round is None:
            return self.number + 1, self.this_round
        return self.number, self.round

    def knows(self, name: str) -> bool:
        """Whether anyone has that name, however it is capitalised."""
        return fold(name) in self.combatants

    def combatant(self, name: str) -> Combatant:
        """The one of that name, or a newcomer of whom nothing is known."""
        return self.combatants.get(fold(name)) or Combatant(name)

    def as_usual(self) -> "Fight":
        """The fight as it is shown, in which each fumble came to its usual case."""
        return self.with_changed(*(each.as_usual() for each in self.affected))

    def with_changed(self, *changed: Combatant) -> "Fight":
        """The fight with these people added, or in place of their namesakes."""
        return self._replace(combatants={**self.combatants, **_keyed(changed)})

    def with_only(self, combatants: Iterable[Combatant]) -> "Fight":
        """The fight with these people and no others."""
        return self._replace(combatants=_keyed(combatants))

    def to_json(self) -> Json:
        """The fight as `fight --json` prints it."""
        return {"round": self.round, "combatants": [each.to_json() for each in self.affected]}


class Step(NamedTuple):
    """An event that was stored or taken back, and the fight on each side of that."""

    event: Event
    before: Fight
    after: Fight

    def as_usual(self) -> "Step":
        """The step as it is shown, in which each fumble came to its usual case."""
        return Step(self.event, self.before.as_usual(), self.after.as_usual())


class LastRoll(NamedTuple):
    """The last roll of this round, the events `since` it, and the fight `without` it."""

    roll: events.Rolled
    since: tuple[Event, ...]
    without: Fight


def after_all(fight: Fight, steps: Iterable[Dated]) -> Fight:
    """What `steps` make of `fight`, one after another, but for any roll that was corrected."""
    return reduce(after, _standing(steps), fight)


def without_the_last_roll(fight: Fight, steps: Iterable[Dated]) -> Fight:
    """What `steps` would have made of `fight`, had the last roll among them never been."""
    standing = _standing(steps)
    rolls = [index for index, step in enumerate(standing) if isinstance(step.event, events.Rolled)]
    del standing[rolls[-1]]
    return reduce(after, standing, fight)


def after(fight: Fight, step: Dated) -> Fight:
    """What one step makes of `fight`."""
    match step.event:
        case events.Rolled():
            return _fumbled(_stirred(fight, step), step.event)
        case events.NextRound():
            return _next_round(_stirred(fight, step))
        case events.Cleared(who, effect):
            return _cleared(_stirred(fight, step), who, effect)
        case events.Added(who, gain):
            return _gained(_stirred(fight, step), who, gain, target=None)
        case events.Settled(who, facts):
            return _settled(_stirred(fight, step), who, facts)
        case events.Ended(left):
            return _ended(_removed(fight, left))
        case events.Joined(members):
            return _joined(fight, members, step.at)
        case events.Removed(names):
            return _removed(fight, names)
        case events.Renamed(old, new):
            return _renamed(fight, old, new)


def _standing(steps: Iterable[Dated]) -> list[Dated]:
    return without_replaced_rolls(steps, event_of=lambda step: step.event)


def _keyed(combatants: Iterable[Combatant]) -> dict[str, Combatant]:
    return {fold(combatant.name): combatant for combatant in combatants}


def _stirred(fight: Fight, step: Dated) -> Fight:
    """`fight` with the time of `step`, and begun if that step needs a fight."""
    if fight.round is None and starts_a_fight(step.event):
        fight = fight._replace(round=1, number=fight.number + 1)
    return fight._replace(last_step=step.at)


def _fumbled(fight: Fight, roll: events.Rolled) -> Fight:
    roller = fight.combatant(roll.who).rid_of(roll.ends)
    kept = [word for word in roller.words if word not in roll.unlearned]
    words = tuple(dict.fromkeys([*kept, *roll.learned]))
    fight = fight.with_changed(roller._replace(words=words))
    for gain in roll.gains:
        fight = _gained(fight, gain.person or roll.who, gain, roll.target)
    return fight


def _gained(fight: Fight, who: str, gain: Lingering, target: str | None) -> Fight:
    bearer = fight.combatant(who)
    effects = with_effect(bearer.effects, gain.started(fight.this_round, target))
    return fight.with_changed(bearer.keeping(effects))


def _next_round(fight: Fight) -> Fight:
    coming = fight.this_round + 1
    aged = []
    for bearer in fight.affected:
        aged.append(bearer.keeping(each for each in bearer.effects if each.lasts_into(coming)))
    return fight.with_changed(*aged)._replace(round=coming)


def _cleared(fight: Fight, who: str, effect: str | None) -> Fight:
    bearer = fight.combatant(who)
    if effect:
        return fight.with_changed(bearer.rid_of([effect]))
    return fight.with_changed(bearer.keeping([]))


def _settled(fight: Fight, who: str, facts: Facts) -> Fight:
    bearer = fight.combatant(who)
    return fight.with_changed(bearer.keeping(settled(bearer.effects, facts)))


def _ended(fight: Fight) -> Fight:
    """Only what must be mended lasts, and whoever is then just a name is forgotten."""
    staying = []
    for each in fight.combatants.values():
        rested = each.keeping(effect for effect in each.effects if effect.until == "mended")
        if rested.side or rested.words or rested.effects:
            staying.append(rested)
    return Fight(number=fight.number).with_only(staying)


def _joined(fight: Fight, members: Iterable[Member], at: int | None) -> Fight:
    changed = [
        Combatant(name, side, words, effects=fight.combatant(name).effects, joined=at)
        for name, side, words in members
    ]
    return fight.with_changed(*changed)


def _removed(fight: Fight, names: Iterable[str]) -> Fight:
    gone = set(map(fold, names))
    return fight.with_only(each for key, each in fight.combatants.items() if key not in gone)


def _renamed(fight: Fight, old: str, new: str) -> Fight:
    everyone: dict[str, Combatant] = {}
    for each in fight.combatants.values():
        person = each.keeping(effect.renamed(old, new) for effect in each.effects)
        if fold(person.name) == fold(old):
            person = person._replace(name=new)
        key = fold(person.name)
        if key in everyone:
            person = _as_one(everyone[key], person)
        everyone[key] = person
    return fight.with_only(everyone.values())


def _as_one(main: Combatant, other: Combatant) -> Combatant:
    """Two records of one person, as when a mistyped name is given its right spelling."""
    if other.side and not main.side:
        main, other = other, main
    effects = main.effects
    for effect in other.effects:
        effects = with_effect(effects, effect)
    words = tuple(dict.fromkeys(other.words + main.words))
    return main._replace(words=words, effects=effects)
