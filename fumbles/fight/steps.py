"""The rules of each step in a fight: what it needs, and the event that it comes to."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from fumbles import limits
from fumbles.answer import Roll
from fumbles.answer.names import owner_of, weapon_in
from fumbles.dice.source import DiceSource
from fumbles.errors import FightError, UsageError
from fumbles.fight.effects import Lingering, aged
from fumbles.fight.events import (
    LONGEST_BREAK,
    PARTY,
    Added,
    CameBack,
    Due,
    Ended,
    Event,
    NextRound,
    Rested,
    SceneSet,
    WentOut,
    as_one_step,
)
from fumbles.fight.naming import names_in, present
from fumbles.fight.new_words import NewWords
from fumbles.fight.saves import rolled_save
from fumbles.fight.state import Combatant, Fight
from fumbles.hints import Command, Option
from fumbles.model import LIFETIMES, Lifetime, Table
from fumbles.spans import LiveDice, RolledValue, Text, agreeing, parts_in
from fumbles.text import listed, quoted, slug


class Wording(NamedTuple):
    """Gives the texts that a round stores: for an effect's `each-round`, and for its save."""

    each_round: Callable[[Lingering, str], str]
    save: Callable[[Lingering, Roll | None, bool], str]


def next_round(fight: Fight, source: DiceSource, wording: Wording) -> NextRound:
    """Start the next round, and roll whatever is due in it."""
    if fight.round is None and not any(member.side for member in fight.members):
        raise no_fight()
    due: list[Due] = []
    for bearer in fight.affected:
        if _is_still_looked_after(fight, bearer):
            due += _due_for(bearer, fight, source, wording)
    return NextRound(tuple(due))


def rested(minutes: int) -> Rested:
    """Let time pass."""
    return Rested(_checked_minutes(minutes))


def ended(fight: Fight, sparing_since: int | None = None) -> Ended:
    """End the fight. Foes who were added since that time stay, as they are meant for the next.

    By default that spares those who came on a later evening than the fight's last step.
    """
    if fight.round is None and not fight.foes:
        raise no_fight()
    if sparing_since is None and fight.round and fight.last_step:
        sparing_since = fight.last_step + LONGEST_BREAK
    leaving = fight.foes
    if sparing_since:
        leaving = [foe for foe in leaving if (foe.joined or 0) < sparing_since]
    weapons = [weapon for foe in leaving for weapon in fight.weapons_of(foe.name)]
    return Ended(tuple(each.name for each in (*leaving, *weapons)))


class Ending(NamedTuple):
    """When an effect that is given by hand ends. With none of these, that is when it is cleared."""

    rounds: int | None = None
    until: str | None = None
    minutes: int | None = None


def by_hand(name: str, totals: Mapping[str, int], ending: Ending) -> Lingering:
    """An effect as the game master describes it."""
    if not slug(name) or "=" in name:
        cause = f"{quoted(name)} is no name for an effect"
        example = Command("fight effect Bran dazed attack=-1")
        raise UsageError(Text(f"{cause}; write it like '", example, "'"))
    lifetime = _lifetime(ending)
    effect = Lingering(name=slug(name), until=lifetime, totals=dict(totals), rounds=ending.rounds)
    if ending.minutes is None:
        return effect
    return replace(effect, lasts=ending.minutes, unit="minutes")


def as_tables_have_it(effect: Lingering, tables: Iterable[Table]) -> Lingering:
    """`effect`, which fades if one of `tables` has one of that name that does."""
    alike = [table.effects[effect.name] for table in tables if effect.name in table.effects]
    return replace(effect, fades=any(each.fades for each in alike))


def added(fight: Fight, who: str, effect: Lingering, kind: type[Added] = Added) -> Event:
    """Give someone an effect by hand. Of a group that is known, only those who are there get it."""
    names = names_in(fight, who)
    there = [name for name in names if fight.knows(owner_of(name))]
    return as_one_step([kind(name, effect) for name in there or names])


def scene_set(fight: Fight, words: NewWords) -> SceneSet:
    """Make `words` hold for everyone. With none, the scene is over."""
    scene = words.over(())
    if not (scene or fight.scene):
        example = Command("fight scene crowded")
        raise FightError(Text("there is no scene; set one like '", example, "'"))
    return SceneSet(scene)


def went_out(fight: Fight, texts: Sequence[str]) -> WentOut:
    """Take people out of the fight."""
    return WentOut(_those_to_move(fight, texts, are_out=False))


def came_back(fight: Fight, texts: Sequence[str]) -> CameBack:
    """Bring people back into the fight."""
    return CameBack(_those_to_move(fight, texts, are_out=True))


def no_fight() -> FightError:
    """The error for a step that needs a fight."""
    return FightError("there is no fight; a roll with a name, such as who=Bran, starts one")


def too_late(cause: str) -> FightError:
    """The error for a roll that can no longer be put right."""
    advice = Text("to put it right, first go back with '", Command("fight undo"), "'")
    return FightError(Text(f"{cause}, so nothing was changed; ", advice))


def round_is_over() -> FightError:
    """The error for putting right a roll of an earlier round."""
    return too_late("the fight has moved to another round since the last roll")


def _due_for(
    bearer: Combatant, fight: Fight, source: DiceSource, wording: Wording
) -> Iterator[Due]:
    """What each effect does in the coming round, and then one save against each that allows it."""
    coming = fight.this_round + 1
    live = [effect for effect in aged(bearer.effects, coming) if not effect.faded]
    for effect in live:
        if effect.each_round:
            for _ in range(effect.height):
                text = wording.each_round(effect, _with_dice_rolled(effect.each_round, source))
                yield Due(bearer.name, effect.name, text)
    saved_against = []
    for effect in live:
        if effect.save and (effect.name, effect.conditions) not in saved_against:
            saved_against.append((effect.name, effect.conditions))
            roll = rolled_save(fight, bearer, effect.save, source)
            passed = roll.passed if roll else None
            stays = any(other.name == effect.name and not other.save for other in live)
            text = wording.save(effect, roll, stays)
            yield Due(bearer.name, effect.name, text, passed, effect.conditions)


def _with_dice_rolled(text: str, source: DiceSource) -> Text:
    parts: list[str] = []
    for part in parts_in(text):
        if isinstance(part, LiveDice):
            parts.append(RolledValue(source.total(part.dice)))
        else:
            parts.append(part)
    return agreeing(parts)


def _those_to_move(fight: Fight, texts: Sequence[str], are_out: bool) -> tuple[str, ...]:
    """Those whom `texts` name and who `are_out` or are not. It is an error if none is."""
    named = [each for text in texts for each in present(fight, text)]
    for each in named:
        if weapon_in(each.name):
            raise UsageError(f"{each.name} is a weapon; name a person, like {owner_of(each.name)}")
    if not named:
        raise UsageError("nobody is named; add a name, like orc1")
    names = tuple(dict.fromkeys(each.name for each in named if each.is_out == are_out))
    if names:
        return names
    cause = f"{named[0].name} is {'in' if are_out else 'out of'} the fight already"
    raise FightError(Text(f"{cause}; '", Command("fight"), "' shows who is out"))


def _is_still_looked_after(fight: Fight, bearer: Combatant) -> bool:
    """A friend who lies senseless still bleeds, but a foe who is out is done with."""
    person = fight.person(owner_of(bearer.name))
    return not person.is_out or person.side == PARTY


def _lifetime(ending: Ending) -> Lifetime:
    options = {"rounds": ending.rounds, "until": ending.until, "lasts": ending.minutes}
    given = [Option(name) for name, value in options.items() if value is not None]
    if len(given) > 1:
        raise UsageError(Text("both ", given[0], " and ", given[1], " say when it ends; keep one"))
    if ending.minutes is not None:
        _checked_minutes(ending.minutes)
        return "time"
    if ending.rounds is None:
        lifetime = ending.until or "cleared"
        if lifetime not in LIFETIMES:
            raise UsageError(f"{quoted(lifetime)} is not a lifetime; use {listed(LIFETIMES)}")
        return lifetime
    if not 0 <= ending.rounds <= limits.ATTACKS:
        most = f"{limits.ATTACKS:,}"
        raise UsageError(f"an effect lasts from 0 to {most} rounds; pick a number there")
    return "rounds"


def _checked_minutes(minutes: int) -> int:
    if minutes < 1:
        raise UsageError("a time must be at least a minute; write it like 10m or 8h")
    return minutes
