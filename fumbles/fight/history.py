"""Past fumbles as they turned out, with corrections, renames and settled facts worked in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from fumbles.answer import Json, TableRoll
from fumbles.answer.names import is_one_of, owner_of, weapon_in
from fumbles.fight import events
from fumbles.fight.effects import with_name
from fumbles.fight.events import (
    LONGEST_BREAK,
    PARTY,
    Dated,
    Event,
    Rolled,
    parts_of,
    starts_a_fight,
    without_replaced_rolls,
)
from fumbles.model import Facts
from fumbles.model.fallbacks import all_hold, still_unknown
from fumbles.spans import Name, spans_of
from fumbles.text import fold


class Numbered(NamedTuple):
    """A stored step, with the number of the fight in or after which it was taken."""

    fight: int
    step: Dated


@dataclass
class Logged:
    """One fumble in a log. `at` is its time, if the store kept one."""

    round: int
    event: Rolled
    at: int | None = None
    is_by_a_foe_who_left: bool = False

    @property
    def roll(self) -> TableRoll | None:
        """The roll that picked the row, if the column has a die."""
        roll = self.event.record["roll"]
        if not roll:
            return None
        return TableRoll(**roll)

    def to_json(self) -> Json:
        """The fumble as `fight log --json` prints it."""
        return {"round": self.round, **self.event.record}


@dataclass
class PastFight:
    """The log of one fight. `started` is a time, or None for a fight stored without one.

    `times` has that of each roll, round and effect in it.
    """

    number: int
    started: int | None
    entries: list[Logged] = field(default_factory=list)
    rounds: int = 1
    is_over: bool = False
    times: list[int] = field(default_factory=list)


def history(steps: Iterable[Numbered]) -> list[PastFight]:
    """The log of each fight that `steps` tell of."""
    fights: dict[int, PastFight] = {}
    cast = _Cast()
    for number, (event, at) in _one_by_one(steps):
        fight = fights.get(number) or PastFight(number, started=at)
        if starts_a_fight(event):
            fights[number] = fight
            if at:
                fight.times.append(at)
        match event:
            case events.Rolled():
                fight.entries.append(Logged(fight.rounds, event, at))
                cast.note(fight.entries[-1])
            case events.NextRound():
                fight.rounds += 1
            case events.Ended():
                fight.is_over = True
            case events.Settled(who, facts):
                _settle(fight, who, facts)
        cast.follow(event)
    return list(fights.values())


def last_evening(fights: Sequence[PastFight]) -> list[PastFight]:
    """What was fought since the last long pause. A fight that was left open spans two evenings."""
    times = [at for fight in fights for at in fight.times]
    if not times:
        return list(fights[-1:])
    start = times[0]
    for earlier, later in pairwise(times):
        if later - earlier >= LONGEST_BREAK:
            start = later
    return [_since(start, fight) for fight in fights if fight.times and fight.times[-1] >= start]


def _one_by_one(steps: Iterable[Numbered]) -> Iterator[Numbered]:
    """Each event that still stands, with those that were one step taken apart."""
    for number, (event, at) in without_replaced_rolls(steps, lambda each: each.step.event):
        for part in parts_of(event):
            yield Numbered(number, Dated(part, at))


def _since(start: int, fight: PastFight) -> PastFight:
    entries = [entry for entry in fight.entries if (entry.at or 0) >= start]
    return replace(fight, entries=entries, started=max(start, fight.started or 0))


class _Cast:
    """Follows who is who, so that a later step can reach the entries that name them.

    Those of a foe who has left are not a later namesake's.
    """

    def __init__(self) -> None:
        self._naming: dict[str, list[Logged]] = {}
        self._sides: dict[str, str | None] = {}

    def note(self, entry: Logged) -> None:
        """Take note of everyone whom `entry` names."""
        for name in _people_in(entry.event):
            self._naming.setdefault(name, []).append(entry)

    def follow(self, event: Event) -> None:
        """Work in whatever `event` changes about the people."""
        match event:
            case events.Joined(members):
                self._sides |= {fold(member.name): member.side for member in members}
            case events.Renamed(old, new):
                self._rename(old, new)
            case events.Ended(left):
                self._see_off(left)
            case events.Removed(names):
                self._see_off([name for name in names if self._is_a_foe(name)])

    def _is_a_foe(self, name: str) -> bool:
        return self._sides.get(fold(name)) not in (None, PARTY)

    def _see_off(self, foes: Iterable[str]) -> None:
        for name in foes:
            self._sides.pop(fold(name), None)
            for entry in self._naming.pop(fold(name), []):
                if is_one_of(entry.event.who, [name]):
                    entry.is_by_a_foe_who_left = True

    def _rename(self, old: str, new: str) -> None:
        side = self._sides.pop(fold(old), None)
        if side:
            self._sides[fold(new)] = side
        entries = self._naming.pop(fold(old), [])
        for entry in entries:
            entry.event = _renamed(entry.event, old, new)
        self._naming.setdefault(fold(new), []).extend(entries)


def _people_in(roll: Rolled) -> set[str]:
    bearers = [gain.person for gain in roll.gains]
    names = [roll.who, owner_of(roll.who), roll.weapon, roll.target, *_names_told(roll), *bearers]
    return {fold(name) for name in names if name}


def _names_told(roll: Rolled) -> list[Name]:
    return [name for told in roll.told for name in spans_of(Name, told.text)]


def _settle(fight: PastFight, who: str, facts: Facts) -> None:
    for entry in fight.entries:
        if fold(entry.event.who) == fold(who):
            entry.event = _settled(entry.event, facts)


def _settled(roll: Rolled, facts: Facts) -> Rolled:
    outcomes = []
    words = []
    for outcome, told in roll.outcomes:
        unknown = still_unknown(outcome["if"], facts)
        if unknown is not None:
            outcomes.append(_with_conditions(outcome, unknown, roll.usual))
            words.append(told)
    return replace(roll, record={**roll.record, "outcomes": outcomes}, told=tuple(words))


def _with_conditions(outcome: Json, conditions: Facts, usual: Facts) -> Json:
    changed = {**outcome, "if": conditions}
    # A roll from before format 3 has no usual case, and is left without one.
    if usual and all_hold(conditions, usual):
        changed["usual"] = True
    return changed


def _renamed(roll: Rolled, old: str, new: str) -> Rolled:
    record = deepcopy(roll.record)
    _rename_people(record, old, new)
    if old in _names_told(roll):
        _rename_in_text(record, old, new)
    told = tuple(each._replace(text=with_name(each.text, old, new)) for each in roll.told)
    roll = replace(roll, record=record, told=told)
    if fold(roll.who) == fold(old):
        roll = replace(roll, who=new)
    if roll.target and fold(roll.target) == fold(old):
        roll = replace(roll, target=new)
    # A weapon that was handed to someone else was still this person's when they fumbled.
    if roll.weapon and fold(roll.weapon) == fold(old) and is_one_of(new, [roll.who]):
        roll = replace(roll, weapon=new, record={**record, "weapon": weapon_in(new) or new})
    return roll


def _rename_people(record: Json, old: str, new: str) -> None:
    """Change each value of a JSON record that is someone's name."""
    places = [(record, "who"), (record, "target")]
    for outcome in record["outcomes"]:
        places += [(roll, "value") for roll in outcome["rolls"]]
        places += [(effect, "person") for effect in outcome.get("effects", [])]
    for holder, key in places:
        name = holder.get(key)
        if isinstance(name, str) and fold(name) == fold(old):
            holder[key] = new


def _rename_in_text(record: Json, old: str, new: str) -> None:
    """A JSON record's text is plain, so there a name can be found only as a whole word."""
    whole_word = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)")
    places = []
    for outcome in record["outcomes"]:
        places.append((outcome, "text"))
        places += [(effect, "note") for effect in outcome.get("effects", [])]
    for holder, key in places:
        if holder.get(key):
            holder[key] = whole_word.sub(lambda _: new, holder[key])
