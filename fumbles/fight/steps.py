"""What a game master can do to a fight. Each step checks and writes in one transaction."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from fumbles.errors import FightError, UsageError
from fumbles.fight.events import Cleared, Ended, Event, NextRound, Rolled
from fumbles.fight.state import Combatant, Fight, after, state
from fumbles.fight.store import Store
from fumbles.model import Facts
from fumbles.text import fold, listed, one_line, quoted, suggestion


class Step(NamedTuple):
    event: Event
    before: Fight
    after: Fight


def record(store: Store, event: Rolled, needs: Facts) -> Step:
    def allowed(fight: Fight) -> Rolled:
        combatant = fight.combatant(event.who)
        check_needs(combatant, needs)
        return replace(event, who=combatant.name, record={**event.record, "who": combatant.name})

    return _take(store, allowed)


def next_round(store: Store) -> Step:
    return _take_in_fight(store, lambda _: NextRound())


def end(store: Store) -> Step:
    return _take_in_fight(store, lambda _: Ended())


def clear(store: Store, who: str, effect: str | None) -> Step:
    return _take_in_fight(store, lambda fight: _cleared(fight, one_line(who), effect))


def undo(store: Store) -> Step:
    """Take back the last step, which is returned with the fight on each side of the undoing."""
    _last(store.latest())
    with store.transaction() as transaction:
        events = transaction.events
        step = Step(_last(events), state(events), state(events[:-1]))
        transaction.remove_last()
    return step


def check_needs(combatant: Combatant, needs: Facts) -> None:
    """An effect with a condition may or may not hold, so it stands in the way of nothing."""
    name = combatant.name
    for effect, wanted in needs.items():
        if wanted and effect not in combatant.effect_names:
            raise FightError(
                f"{name} is not {effect}, which this roll needs; check the name, or leave it out"
            )
        if not wanted and any(each.name == effect for each in combatant.certain):
            raise FightError(
                f"{name} is {effect}, which rules out this roll; "
                "use another name, or lift it with 'fumble fight clear'"
            )


def _take(store: Store, choose: Callable[[Fight], Event]) -> Step:
    with store.transaction() as transaction:
        before = state(transaction.events)
        event = choose(before)
        transaction.append(event)
    return Step(event, before, after(before, event))


def _take_in_fight(store: Store, choose: Callable[[Fight], Event]) -> Step:
    # Looking first spares someone who has never fought an empty store.
    _running(state(store.latest()))
    return _take(store, lambda fight: choose(_running(fight)))


def _running(fight: Fight) -> Fight:
    if fight.round is None:
        raise FightError("there is no fight; a roll with a name starts one: fumble roll sw @Bran")
    return fight


def _last(events: Sequence[Event]) -> Event:
    if not events:
        raise FightError("there is nothing to undo; only rolls with a name and fight steps can be")
    return events[-1]


def _cleared(fight: Fight, who: str, effect: str | None) -> Cleared:
    who = who.removeprefix("@")
    combatant = fight.combatant(who)
    if not combatant.effects:
        names = [each.name for each in fight.affected]
        advice = f"use {listed(names)}" if names else "nobody has any"
        near = "" if fold(who) in fight.combatants else suggestion(who, names)
        raise UsageError(f"{quoted(who)} has no effect to clear{near}; {advice}")
    held = combatant.effect_names
    if effect is not None and fold(effect) not in held:
        unknown = f"{combatant.name} has no effect {quoted(effect)}{suggestion(effect, held)}"
        raise UsageError(f"{unknown}; use {listed(held)}")
    return Cleared(combatant.name, effect and fold(effect))
