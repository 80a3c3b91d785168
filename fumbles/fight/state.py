"""Who is there and what they suffer, as a pure fold over the events."""

from collections.abc import Collection, Iterable, Mapping
from functools import reduce
from typing import NamedTuple

from fumbles.answer import Json, without_empty
from fumbles.answer.names import full_name, owner_of, weapon_in
from fumbles.fight import events
from fumbles.fight.effects import (
    Effects,
    Lingering,
    aged,
    as_usual,
    rested,
    settled,
    with_effect,
    without_one,
)
from fumbles.fight.events import PARTY, Dated, Event, Member, starts_a_fight, without_replaced_rolls
from fumbles.model import Facts
from fumbles.model.read_only import NOTHING
from fumbles.text import fold


class Combatant(NamedTuple):
    """Someone whom the fight knows, or with a name such as `Bran/bow` a weapon of theirs.

    `side` is None for someone who was only ever named in a roll. `joined` is the time at which
    they were last added or changed. Of someone's weapons, the one that was `last_used` has the
    highest number.
    """

    name: str
    side: str | None = None
    words: tuple[str, ...] = ()
    effects: Effects = ()
    joined: int | None = None
    only_for: events.OnlyFor = NOTHING
    last_used: int = 0
    is_out: bool = False

    @property
    def effect_names(self) -> list[str]:
        """The name of each effect that they have or may have."""
        return list(dict.fromkeys(effect.name for effect in self.effects))

    @property
    def certain(self) -> list[Lingering]:
        """The effects that hang on no open fact, and have not faded."""
        return [effect for effect in self.effects if not (effect.conditions or effect.faded)]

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

    def height_of(self, name: str) -> int:
        """How many times they have the effect of that name."""
        return sum(effect.height for effect in self.effects if effect.name == name)

    def as_shown(self) -> "Combatant":
        """The same person, with the effects of each usual case that have not faded."""
        return self.keeping(effect for effect in self.as_usual().effects if not effect.faded)

    def as_usual(self) -> "Combatant":
        """The same person, with the effects of each fumble's usual case and of no other."""
        if not self.open_facts:
            return self
        return self.keeping(as_usual(self.effects))

    def keeping(self, effects: Iterable[Lingering]) -> "Combatant":
        """The same person, with only these effects."""
        return self._replace(effects=tuple(effects))

    def with_words(self, words: Iterable[str]) -> "Combatant":
        """The same person, of whom only these words are remembered."""
        kept = tuple(dict.fromkeys(words))
        only_for = {word: kind for word, kind in self.only_for.items() if word in kept}
        return self._replace(words=kept, only_for=only_for)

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
    fights so far, and `last_step` is the time of this one's latest step. The words of the
    `scene` hold for everyone. Once it `had_a_keepable_roll`, no other roll hints at keeping one.
    """

    round: int | None = None
    combatants: Mapping[str, Combatant] = NOTHING
    number: int = 0
    last_step: int | None = None
    scene: tuple[str, ...] = ()
    had_a_keepable_roll: bool = False

    @property
    def names(self) -> list[str]:
        """The name of every person and then of every weapon, as it is spelt."""
        weapons = [each.name for each in self.combatants.values() if weapon_in(each.name)]
        return [each.name for each in self.people] + weapons

    @property
    def people(self) -> list[Combatant]:
        """Everyone, without their weapons. Someone may be known only as a weapon's owner."""
        owners = dict.fromkeys(map(owner_of, self.combatants))
        return [self.combatants.get(owner) or self.person(owner) for owner in owners]

    @property
    def out(self) -> list[str]:
        """The names of those who are out of the fight."""
        return [each.name for each in self.combatants.values() if each.is_out]

    @property
    def affected(self) -> list[Combatant]:
        """Everyone who has an effect."""
        return [each for each in self.combatants.values() if each.effects]

    @property
    def members(self) -> list[Combatant]:
        """Every person or weapon that has a side, or of which something is remembered."""
        members = [each for each in self.combatants.values() if each.side or each.words]
        return [each._replace(side=self.person(owner_of(each.name)).side) for each in members]

    @property
    def foes(self) -> list[Combatant]:
        """Everyone who is on another side than the party's."""
        return [each for each in self.people if each.side not in (None, PARTY)]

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
        return fold(name) in self.combatants or bool(self.weapons_of(name))

    def spelt(self, name: str) -> str:
        """`name`, spelt as the fight has it, or as it has the owner of a new weapon."""
        if fold(name) in self.combatants:
            return self.combatant(name).name
        return full_name(self.person(owner_of(name)).name, weapon_in(name))

    def weapons_of(self, name: str) -> list[Combatant]:
        """Someone's weapons, in the order in which they became known."""
        start = f"{fold(name)}/"
        keys = (key for key in self.combatants if key.startswith(start) and key != start)
        return [self.combatants[key] for key in keys]

    def person(self, name: str) -> Combatant:
        """The person of that name. Before store format 4, only a weapon may have had their side."""
        person = self.combatant(name)
        if person.side:
            return person
        for weapon in self.weapons_of(name):
            if fold(name) not in self.combatants:
                person = person._replace(name=owner_of(weapon.name))
            if weapon.side:
                return person._replace(side=weapon.side, joined=weapon.joined)
        return person

    def combatant(self, name: str) -> Combatant:
        """The one of that name, or a newcomer of whom nothing is known."""
        return self.combatants.get(fold(name)) or Combatant(name)

    def as_usual(self) -> "Fight":
        """The fight in which each fumble came to its usual case."""
        return self.with_changed(*(each.as_usual() for each in self.affected))

    def as_shown(self) -> "Fight":
        """The fight in which each fumble came to its usual case, without what has faded."""
        return self.with_changed(*(each.as_shown() for each in self.affected))

    def with_changed(self, *changed: Combatant) -> "Fight":
        """The fight with these people added, or in place of their namesakes."""
        return self._replace(combatants={**self.combatants, **_keyed(changed)})

    def with_only(self, combatants: Iterable[Combatant]) -> "Fight":
        """The fight with these people and no others."""
        return self._replace(combatants=_keyed(combatants))

    def to_json(self) -> Json:
        """The fight as `fight --json` prints it."""
        body = {"round": self.round, "combatants": [each.to_json() for each in self.affected]}
        return body | without_empty(scene=list(self.scene), out=self.out)


class Step(NamedTuple):
    """An event that was stored or taken back, and the fight on each side of that."""

    event: Event
    before: Fight
    after: Fight

    @property
    def new_names(self) -> list[str]:
        """The names of the people and weapons that were not known before it."""
        if self.after.combatants.keys() <= self.before.combatants.keys():
            return []
        known = set(map(fold, self.before.names))
        return [name for name in self.after.names if fold(name) not in known]

    def as_usual(self) -> "Step":
        """The step, with each fumble come to its usual case."""
        return Step(self.event, self.before.as_usual(), self.after.as_usual())

    def as_shown(self) -> "Step":
        """The step, with each fumble come to its usual case, and without what has faded."""
        return Step(self.event, self.before.as_shown(), self.after.as_shown())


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


def after(fight: Fight, step: Dated) -> Fight:  # noqa: C901 (a case for each kind of event)
    """What one step makes of `fight`."""
    match step.event:
        case events.Rolled():
            return _fumbled(_stirred(fight, step), step.event)
        case events.NextRound(due):
            return _next_round(_stirred(fight, step), due)
        case events.Cleared():
            return _cleared(_stirred(fight, step), step.event)
        case events.Kept(who, gain):
            unpinned = fight.with_changed(fight.combatant(who).rid_of([gain.name]))
            return _gained(_stirred(unpinned, step), who, gain, target=None)
        case events.Rested(minutes):
            return _rested(fight, minutes)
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
        case events.SceneSet(words):
            return _stirred(fight, step)._replace(scene=words)
        case events.WentOut(names):
            return _marked(_stirred(fight, step), names, is_out=True)
        case events.CameBack(names):
            return _marked(_stirred(fight, step), names, is_out=False)
        case events.Together(parts):
            return reduce(after, (Dated(part, step.at) for part in parts), fight)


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
    if not roll.stays_out:
        fight = _marked(fight, [roll.who], is_out=False)
    if roll.is_keepable:
        fight = fight._replace(had_a_keepable_roll=True)
    fight = after_the_attack(_wielding(fight, roll), roll)
    for change in roll.changes:
        fight = fight.with_changed(_changed(fight.combatant(change.name), change))
    for gain in roll.gains:
        fight = _gained(fight, gain.person or roll.who, gain, roll.target)
    return fight


def after_the_attack(fight: Fight, roll: events.Rolled) -> Fight:
    """`fight` without what lasted until the next attack of that roll's person and weapon."""
    for name in filter(None, [roll.who, roll.weapon]):
        bearer = fight.combatant(name)
        left = [effect for effect in bearer.effects if effect.until != "next-attack"]
        if len(left) < len(bearer.effects):
            fight = fight.with_changed(bearer.keeping(left))
    return fight


def _wielding(fight: Fight, roll: events.Rolled) -> Fight:
    """`fight`, with the roll's weapon as the last used. Without one, that is the person's own."""
    rivals = [fight.combatant(roll.who), *fight.weapons_of(roll.who)]
    latest = max(each.last_used for each in rivals)
    if roll.weapon is None and not latest:
        return fight
    used = fight.combatant(roll.weapon or roll.who)
    return fight.with_changed(used._replace(last_used=latest + 1))


def _changed(bearer: Combatant, change: events.Change) -> Combatant:
    kept = [word for word in bearer.words if word not in change.unlearned]
    bearer = bearer._replace(only_for={**bearer.only_for, **change.only_for})
    return bearer.rid_of(change.ends).with_words([*kept, *change.learned])


def _marked(fight: Fight, names: Iterable[str], is_out: bool) -> Fight:
    return fight.with_changed(*(fight.combatant(name)._replace(is_out=is_out) for name in names))


def _gained(fight: Fight, who: str, gain: Lingering, target: str | None) -> Fight:
    bearer = fight.combatant(who)
    effects = with_effect(bearer.effects, gain.started(fight.this_round, target))
    return fight.with_changed(bearer.keeping(effects))


def _next_round(fight: Fight, due: Iterable[events.Due]) -> Fight:
    for each in due:
        if each.passed:
            bearer = fight.combatant(each.who)
            left = [one for one in bearer.effects if not _is_ended_by(each, one)]
            fight = fight.with_changed(bearer.keeping(left))
    coming = fight.this_round + 1
    bearers = [bearer.keeping(aged(bearer.effects, coming)) for bearer in fight.affected]
    return fight.with_changed(*bearers)._replace(round=coming)


def _is_ended_by(save: events.Due, effect: Lingering) -> bool:
    return bool(effect.save) and (effect.name, effect.conditions) == (save.effect, save.conditions)


def _rested(fight: Fight, minutes: int) -> Fight:
    bearers = [bearer.keeping(rested(bearer.effects, minutes)) for bearer in fight.affected]
    return fight.with_changed(*bearers)


def _cleared(fight: Fight, event: events.Cleared) -> Fight:
    bearer = fight.combatant(event.who)
    if not event.effect:
        return fight.with_changed(bearer.keeping([]))
    if event.only_one:
        return fight.with_changed(bearer.keeping(without_one(bearer.effects, event.effect)))
    return fight.with_changed(bearer.rid_of([event.effect]))


def _settled(fight: Fight, who: str, facts: Facts) -> Fight:
    bearer = fight.combatant(who)
    return fight.with_changed(bearer.keeping(settled(bearer.effects, facts)))


def _ended(fight: Fight) -> Fight:
    """Only what outlasts a fight stays, and whoever is then just a name is forgotten."""
    staying = []
    for each in fight.combatants.values():
        later = each.keeping(effect for effect in each.effects if effect.outlasts_the_fight)
        if later.side or later.words or later.effects:
            staying.append(later._replace(last_used=0, is_out=False))
    return Fight(number=fight.number).with_only(staying)


def _joined(fight: Fight, members: Iterable[Member], at: int | None) -> Fight:
    changed = [
        fight.combatant(name).with_words(words)._replace(name=name, side=side, joined=at)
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
    only_for = {**other.only_for, **main.only_for}
    main = main._replace(only_for=only_for, is_out=main.is_out or other.is_out)
    return main.with_words(other.words + main.words).keeping(effects)
