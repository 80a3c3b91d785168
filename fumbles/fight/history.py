"""Past fumbles as they turned out, with corrections, renames and settled facts worked in."""

import re
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fumbles.answer import Json, TableRoll
from fumbles.fight import events
from fumbles.fight.effects import with_name
from fumbles.fight.events import Dated, Rolled, starts_a_fight, without_replaced_rolls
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
    """One fumble in a log."""

    round: int
    event: Rolled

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
    """The log of one fight. `started` is a time, or None for a fight stored without one."""

    number: int
    started: int | None
    entries: list[Logged] = field(default_factory=list)
    rounds: int = 1
    is_over: bool = False


def history(steps: Iterable[Numbered]) -> list[PastFight]:
    """The log of each fight that `steps` tell of."""
    fights: dict[int, PastFight] = {}
    # The entries that name each person. Those of a foe who has left are not a later namesake's.
    naming: dict[str, list[Logged]] = {}
    for number, (event, at) in without_replaced_rolls(steps, lambda each: each.step.event):
        fight = fights.get(number) or PastFight(number, started=at)
        if starts_a_fight(event):
            fights[number] = fight
        match event:
            case events.Rolled():
                entry = Logged(fight.rounds, event)
                fight.entries.append(entry)
                for name in _people_in(event):
                    naming.setdefault(name, []).append(entry)
            case events.NextRound():
                fight.rounds += 1
            case events.Ended(left):
                fight.is_over = True
                _forget(naming, left)
            case events.Settled(who, facts):
                _settle(fight, who, facts)
            case events.Renamed(old, new):
                _rename(naming, old, new)
    return list(fights.values())


def _people_in(roll: Rolled) -> set[str]:
    names = [roll.who, roll.target, *_names_told(roll), *(gain.person for gain in roll.gains)]
    return {fold(name) for name in names if name}


def _names_told(roll: Rolled) -> list[Name]:
    return [name for told in roll.told for name in spans_of(Name, told.text)]


def _forget(naming: dict[str, list[Logged]], names: Iterable[str]) -> None:
    for name in names:
        naming.pop(fold(name), None)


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


def _rename(naming: dict[str, list[Logged]], old: str, new: str) -> None:
    entries = naming.pop(fold(old), [])
    for entry in entries:
        entry.event = _renamed(entry.event, old, new)
    naming.setdefault(fold(new), []).extend(entries)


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
