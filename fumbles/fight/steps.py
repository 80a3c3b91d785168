"""The rules of each step in a fight: what it needs, and the event that it comes to."""

import re
from collections.abc import Iterator, Mapping

from fumbles import limits
from fumbles.answer import marks
from fumbles.answer.marks import mark
from fumbles.dice.source import DiceSource
from fumbles.errors import FightError, UsageError, command, option
from fumbles.fight.events import Added, Cleared, Due, Ended, Gain, Lingering, NextRound, Settled
from fumbles.fight.party import checked_name, known
from fumbles.fight.state import Combatant, Fight
from fumbles.model import LIFETIMES, fact_words
from fumbles.text import after_one, fold, listed, one_line, quoted, slug, suggestion
from fumbles.wording.cases import joined, label_of, opening


def next_round(fight: Fight, source: DiceSource) -> NextRound:
    if fight.round is None and not any(each.side for each in fight.members):
        raise _no_fight()
    coming = (fight.round or 1) + 1
    return NextRound(tuple(due for each in fight.affected for due in _due(each, coming, source)))


def ended(fight: Fight, sparing_since: int | None = None) -> Ended:
    """Foes who were added since that time stay, as they were meant for the next fight."""
    if fight.round is None and not fight.foes:
        raise _no_fight()
    leaving = (f for f in fight.foes if not sparing_since or (f.joined or 0) < sparing_since)
    return Ended(tuple(foe.name for foe in leaving))


def cleared(fight: Fight, who: str, effect: str | None) -> Cleared:
    if fight.round is None and not fight.affected:
        raise _no_fight()
    who = one_line(who).removeprefix("@")
    if effect is None and not fight.combatant(who).effects:
        bearers = [each.name for each in fight.affected if slug(who) in each.effect_names]
        if len(bearers) == 1:
            return Cleared(bearers[0], slug(who))
        if bearers:
            example = command(f"fight clear {bearers[0]} {slug(who)}")
            raise UsageError(f"{listed(bearers, 'and')} have that; say who, like '{example}'")
    bearer = fight.combatant(who)
    if not bearer.effects:
        raise _nothing_to_clear(fight, who)
    held = bearer.effect_names
    name = effect and next((each for each in held if slug(each) == slug(effect)), None)
    if effect is not None and not name:
        unknown = f"{bearer.name} has no effect {quoted(effect)}{suggestion(effect, held)}"
        raise UsageError(f"{unknown}; use {listed(held)}")
    return Cleared(bearer.name, name)


def added(
    fight: Fight,
    who: str,
    name: str,
    totals: Mapping[str, int],
    rounds: int | None,
    until: str | None,
) -> Added:
    if not slug(name) or "=" in name:
        example = command("fight effect Bran dazed attack=-1")
        raise UsageError(f"{quoted(name)} is no name for an effect; write it like '{example}'")
    if rounds is not None and until is not None:
        raise UsageError(
            f"both {option('rounds')} and {option('until')} say when it ends; keep one"
        )
    if rounds is not None and not 0 <= rounds <= limits.ATTACKS:
        raise UsageError(
            f"an effect lasts from 0 to {limits.ATTACKS:,} rounds; pick a number there"
        )
    lifetime = next((each for each in LIFETIMES if each == (until or "cleared")), None)
    if lifetime is None:
        raise UsageError(f"{quoted(str(until))} is not a lifetime; use {listed(LIFETIMES)}")
    effect = Lingering(slug(name), lifetime if rounds is None else "rounds", dict(totals))
    return Added(fight.combatant(checked_name(who)).name, Gain(effect, rounds=rounds))


def settled(fight: Fight, who: str, word: str) -> Settled:
    bearer = known(fight, who)
    facts = [{name: holds} for name in bearer.open_facts for holds in (True, False)]
    by_word = {fact_words(fact)[0]: fact for fact in facts}
    if not by_word:
        raise UsageError(f"none of {bearer.name}'s effects is in doubt; see '{command('fight')}'")
    if fold(word) not in by_word:
        unknown = f"{quoted(word)} settles nothing for {bearer.name}{suggestion(word, by_word)}"
        raise UsageError(f"{unknown}; use {listed(by_word)}")
    return Settled(bearer.name, by_word[fold(word)])


def _due(bearer: Combatant, coming: int, source: DiceSource) -> Iterator[Due]:
    def rolled(found: re.Match[str]) -> str:
        from fumbles.dice.notation import parse_dice

        total = source.total(parse_dice(found[1]))
        return mark(marks.ROLLED, total) + (after_one(found[2]) if total == 1 else found[2])

    pattern = f"{marks.DICE}([^{marks.END}]*){marks.END}([^{marks.DICE}]*)"
    for effect in bearer.effects:
        if effect.each_round and (effect.last_round or coming) >= coming:
            label = label_of(effect.conditions, effect.labels) if effect.conditions else ""
            for _ in range(effect.height):
                text = joined(opening(label, False), re.sub(pattern, rolled, effect.each_round))
                yield Due(bearer.name, effect.name, text)


def _no_fight() -> FightError:
    return FightError("there is no fight; a roll with a name, such as who=Bran, starts one")


def _nothing_to_clear(fight: Fight, who: str) -> UsageError:
    names = [each.name for each in fight.affected]
    effects = [name for each in fight.affected for name in each.effect_names]
    advice = f"use {listed(names)}" if names else "nobody has any"
    if fold(who) in fight.combatants:
        return UsageError(f"{quoted(who)} has no effect to clear; {advice}")
    unknown = f"nobody is called {quoted(who)}, or has that effect"
    return UsageError(f"{unknown}{suggestion(who, [*names, *effects])}; {advice}")
