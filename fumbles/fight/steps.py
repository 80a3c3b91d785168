"""The rules of each step in a fight: what it needs, and the event that it comes to."""

from collections.abc import Callable, Mapping

from fumbles import limits
from fumbles.dice.source import DiceSource
from fumbles.errors import FightError, UsageError
from fumbles.fight.effects import Lingering
from fumbles.fight.events import LONGEST_BREAK, Added, Cleared, Due, Ended, NextRound, Settled
from fumbles.fight.party import checked_name, known
from fumbles.fight.state import Combatant, Fight
from fumbles.hints import Command, Option
from fumbles.model import LIFETIMES, Facts, Lifetime
from fumbles.spans import LiveDice, RolledValue, Text, agreeing, parts_in
from fumbles.text import fold, listed, one_line, quoted, slug, suggestion


def next_round(
    fight: Fight, source: DiceSource, worded: Callable[[Lingering, str], str]
) -> NextRound:
    """Start the next round, and roll whatever is due in it.

    `worded` gives the text that is stored, from an effect and what its `each-round` came to.
    """
    if fight.round is None and not any(member.side for member in fight.members):
        raise _no_fight()
    due = []
    for bearer in fight.affected:
        for effect in bearer.effects:
            if not (effect.each_round and effect.lasts_into(fight.this_round + 1)):
                continue
            for _ in range(effect.height):
                text = worded(effect, _with_dice_rolled(effect.each_round, source))
                due.append(Due(bearer.name, effect.name, text))
    return NextRound(tuple(due))


def ended(fight: Fight, sparing_since: int | None = None) -> Ended:
    """End the fight. Foes who were added since that time stay, as they are meant for the next.

    By default that spares those who came on a later evening than the fight's last step.
    """
    if fight.round is None and not fight.foes:
        raise _no_fight()
    if sparing_since is None and fight.round and fight.last_step:
        sparing_since = fight.last_step + LONGEST_BREAK
    leaving = fight.foes
    if sparing_since:
        leaving = [foe for foe in leaving if (foe.joined or 0) < sparing_since]
    return Ended(tuple(foe.name for foe in leaving))


def cleared(fight: Fight, who: str, effect: str | None) -> Cleared:
    """Lift one of someone's effects, or all. `who` may be an effect that only one person has."""
    if fight.round is None and not fight.affected:
        raise _no_fight()
    who = one_line(who).removeprefix("@")
    bearer = fight.combatant(who)
    if bearer.effects and effect is None:
        return Cleared(bearer.name, effect=None)
    if bearer.effects and effect is not None:
        return Cleared(bearer.name, _held(bearer, effect))
    bearers = _bearers(fight.as_usual(), slug(who)) or _bearers(fight, slug(who))
    if effect is not None or not bearers:
        raise _nothing_to_clear(fight, who)
    if len(bearers) > 1:
        example = Command(f"fight clear {bearers[0]} {slug(who)}")
        raise UsageError(Text(f"{listed(bearers, 'and')} have that; say who, like '", example, "'"))
    return Cleared(bearers[0], slug(who))


def added(
    fight: Fight,
    who: str,
    name: str,
    totals: Mapping[str, int],
    rounds: int | None,
    until: str | None,
) -> Added:
    """Give someone an effect by hand."""
    if not slug(name) or "=" in name:
        cause = f"{quoted(name)} is no name for an effect"
        example = Command("fight effect Bran dazed attack=-1")
        raise UsageError(Text(f"{cause}; write it like '", example, "'"))
    lifetime = _lifetime(rounds, until)
    effect = Lingering(name=slug(name), until=lifetime, totals=dict(totals), rounds=rounds)
    return Added(fight.combatant(checked_name(who)).name, effect)


def settled(fight: Fight, who: str, word: str) -> Settled:
    """Settle a fact that one of someone's effects hangs on."""
    bearer = known(fight, who)
    meanings = settling_words(bearer)
    if not meanings:
        cause = f"none of {bearer.name}'s effects is in doubt"
        raise UsageError(Text(f"{cause}; see '", Command("fight"), "'"))
    if fold(word) not in meanings:
        unknown = f"{quoted(word)} settles nothing for {bearer.name}{suggestion(word, meanings)}"
        raise UsageError(f"{unknown}; use {listed(meanings)}")
    return Settled(bearer.name, meanings[fold(word)])


def settling_words(bearer: Combatant) -> dict[str, Facts]:
    """Each word that would settle one of the bearer's effects, with the fact that it states."""
    words: dict[str, Facts] = {}
    for name in bearer.open_facts:
        words[name] = {name: True}
        words[f"no-{name}"] = {name: False}
    return words


def too_late(cause: str) -> FightError:
    """The error for a roll that can no longer be put right."""
    advice = Text("to put it right, first go back with '", Command("fight undo"), "'")
    return FightError(Text(f"{cause}, so nothing was changed; ", advice))


def round_is_over() -> FightError:
    """The error for putting right a roll of an earlier round."""
    return too_late("the fight has moved to another round since the last roll")


def _with_dice_rolled(text: str, source: DiceSource) -> Text:
    parts: list[str] = []
    for part in parts_in(text):
        if isinstance(part, LiveDice):
            parts.append(RolledValue(source.total(part.dice)))
        else:
            parts.append(part)
    return agreeing(parts)


def _bearers(fight: Fight, effect: str) -> list[str]:
    return [each.name for each in fight.affected if effect in each.effect_names]


def _held(bearer: Combatant, typed: str) -> str:
    """The name of the bearer's effect that `typed` means."""
    names = bearer.effect_names
    for name in names:
        if slug(name) == slug(typed):
            return name
    unknown = f"{bearer.name} has no effect {quoted(typed)}{suggestion(typed, names)}"
    raise UsageError(f"{unknown}; use {listed(names)}")


def _lifetime(rounds: int | None, until: str | None) -> Lifetime:
    if rounds is None:
        lifetime = until or "cleared"
        if lifetime not in LIFETIMES:
            raise UsageError(f"{quoted(str(until))} is not a lifetime; use {listed(LIFETIMES)}")
        return lifetime
    if until is not None:
        both = Text("both ", Option("rounds"), " and ", Option("until"))
        raise UsageError(both + " say when it ends; keep one")
    if not 0 <= rounds <= limits.ATTACKS:
        most = f"{limits.ATTACKS:,}"
        raise UsageError(f"an effect lasts from 0 to {most} rounds; pick a number there")
    return "rounds"


def _no_fight() -> FightError:
    return FightError("there is no fight; a roll with a name, such as who=Bran, starts one")


def _nothing_to_clear(fight: Fight, who: str) -> UsageError:
    names = [bearer.name for bearer in fight.affected]
    advice = f"use {listed(names)}" if names else "nobody has any"
    if fight.knows(who):
        return UsageError(f"{quoted(who)} has no effect to clear; {advice}")
    effects = [name for bearer in fight.affected for name in bearer.effect_names]
    unknown = f"nobody is called {quoted(who)}, or has that effect"
    return UsageError(f"{unknown}{suggestion(who, [*names, *effects])}; {advice}")
