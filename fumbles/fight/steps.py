"""The fight's steps. Each checks what was typed, changes the fight, and says what it was."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from fumbles import limits
from fumbles.dice.notation import parse_dice
from fumbles.dice.source import DiceSource
from fumbles.errors import FightError, NotationError, UsageError
from fumbles.fight.deeds import (
    BroughtBack,
    Cleared,
    Deed,
    Due,
    Ended,
    Given,
    NewRound,
    Rested,
    SceneSet,
    Settled,
    TakenOut,
)
from fumbles.fight.effects import Lingering, names_of
from fumbles.fight.entries import Entry
from fumbles.fight.names import names_in, new_names_in, present
from fumbles.fight.people import PARTY, Bearer, Person, Weapon
from fumbles.fight.state import LONGEST_BREAK, Fight
from fumbles.marks import Command, LiveDice, Option, RolledValue, Text, agreeing, parts_in
from fumbles.model.effects import LIFETIMES, RESTS, Facts, minutes_in
from fumbles.model.results import all_hold
from fumbles.resolve.names import owner_of, weapon_in
from fumbles.text import fold, listed, quoted, slug, suggestion


def next_round(fight: Fight, source: DiceSource) -> Deed:
    """Start the next round, and roll whatever is due in it."""
    if fight.round is None and not any(person.side for person in fight.people):
        raise _no_fight()
    fight.next_round()
    due = [
        each
        for person in fight.people
        # A friend who lies senseless still bleeds, but a foe who is out is done with.
        if person.side == PARTY or not person.is_out
        for bearer in person.bearers
        for each in _due_for(person, bearer, source)
    ]
    for each in due:
        if each.save and each.save.passed:
            fight.bearer(each.bearer).pass_the_save(each.effect.name, each.effect.conditions)
    return NewRound(due)


def rest(fight: Fight, minutes: int) -> Deed:
    fight.rest(minutes)
    return Rested(minutes)


def end(fight: Fight) -> Deed:
    """End the fight. Foes who came on a later evening stay, as they are meant for the next."""
    foes = [person for person in fight.people if person.is_a_foe]
    if fight.round is None and not foes:
        raise _no_fight()
    if fight.played_at:
        foes = [foe for foe in foes if (foe.joined or 0) < fight.played_at + LONGEST_BREAK]
    for foe in foes:
        fight.remove(foe.name)
    fight.end()
    return Ended([foe.name for foe in foes])


def give(
    fight: Fight, who: str, effect: Lingering, rounds: int | None, roll: Entry | None = None
) -> Deed:
    """Give someone an effect by hand, or one that `keep` has made of the last `roll`.

    Of a group that is known, only those who are there get it.
    """
    names = new_names_in(fight, who)
    names = [name for name in names if fight.find(owner_of(name))] or names
    _, this_round = fight.moment
    for name in names:
        started = effect.started(this_round, rounds, target=None)
        if roll and roll.who:
            fight.keep(name, started, [each for each in roll.affected if each not in names])
        else:
            fight.give(name, started)
    return Given(effect.name, is_kept=bool(roll), names=names)


def in_place_of_its_like(fight: Fight, kept: Lingering, roll: Entry, has_an_end: bool) -> Lingering:
    """`kept`, with the stack, the save and the dice each round of the effect that it replaces.

    Unless it `has_an_end` of its own, it takes over all of one that outlasts the fight.
    """
    theirs = (old for name in roll.affected for old in fight.bearer(name).effects)
    replaced = [old for old in theirs if old.gives_way_to(kept)]
    usual = [old for old in replaced if all_hold(old.conditions, old.usual)]
    height = sum(old.height for old in usual if old.stacks) or 1
    for old in replaced:
        if old.outlasts_the_fight and not has_an_end:
            called = {"name": kept.name, "reminder": kept.reminder}
            return replace(old, **called, totals=kept.totals, note=kept.note, height=height)
    if not usual:
        return kept
    old = usual[0]
    return replace(kept, each_round=old.each_round, save=old.save, stacks=height > 1, height=height)


def set_the_scene(fight: Fight, words: Sequence[str]) -> Deed:
    """Make `words` hold for everyone. With none, the scene is over."""
    if not (words or fight.scene):
        raise FightError(
            Text("there is no scene; set one like '", Command("fight scene crowded"), "'")
        )
    fight.start()
    fight.scene = tuple(words)
    return SceneSet()


def set_out(fight: Fight, texts: Sequence[str], out: bool) -> Deed:
    """Take people `out` of the fight, or bring them back."""
    named = [each for text in texts for each in present(fight, text)]
    if not named:
        raise UsageError("nobody is named; add a name, like orc1")
    for each in named:
        if isinstance(each, Weapon):
            raise UsageError(f"{each.full_name} is a weapon; name a person, like {each.owner}")
    names = list({each.name: None for each in named if (each.name in fight.out) != out})
    if not names:
        cause = f"{named[0].name} is {'out of' if out else 'in'} the fight already"
        raise FightError(Text(f"{cause}; '", Command("fight"), "' shows who is out"))
    for name in names:
        fight.set_out(name, out)
    return TakenOut(names=names) if out else BroughtBack(names=names)


def clear(fight: Fight, who: str, effect: str | None, only_one: bool) -> Deed:
    """Lift one of someone's effects, or all. `who` may be an effect that only one person has."""
    if fight.round is None and not fight.affected:
        raise _no_fight()
    who = who.removeprefix("@")
    bearers = affected_in(fight, who)
    if effect and weapon_in(who) and not _having(bearers, effect):
        # A roll for `Bran/pistol` leaves a strain on Bran himself.
        bearers = _having([fight.person(who)], effect) or bearers
    title = f"{who} {effect}" if effect else who
    if not bearers and _having(fight.affected, title):
        bearers, effect = _only_one_with(fight, title), title
    if not bearers:
        raise _nothing_to_clear(fight, who)
    if only_one and effect is None:
        effect = _only_stack(bearers)
    if effect is not None:
        held = names_of(each for bearer in bearers for each in bearer.effects)
        bearers = _having(bearers, effect)
        if not bearers:
            unknown = f"{who} has no effect {quoted(effect)}{suggestion(effect, held)}"
            raise UsageError(f"{unknown}; use {listed(held)}")
        effect = next(name for name in held if slug(name) == slug(effect))
    deed = Cleared(effect, names=[bearer.full_name for bearer in bearers])
    for bearer in bearers:
        # To lift the last one of a stack is to lift the effect.
        if effect and only_one and sum(e.height for e in bearer.effects if e.name == effect) > 1:
            fight.clear_one(bearer.full_name, effect)
            deed.only_one = True
        else:
            fight.clear(bearer.full_name, effect)
    return deed


def settle(fight: Fight, who: str, word: str) -> Deed:
    """Settle a fact that an effect of someone, or of a weapon of theirs, hangs on."""
    named = present(fight, who)
    # The log knows a roll by its person, so they are settled even where only a weapon is in doubt.
    bearers = [fight.person(each.full_name) for each in named] + affected_in(fight, who)
    called = listed((each.full_name for each in named), "and")
    meanings = settling_words(bearers)
    if not meanings:
        raise UsageError(
            Text(f"none of {called}'s effects is in doubt; see '", Command("fight"), "'")
        )
    if fold(word) not in meanings:
        unknown = f"{quoted(word)} settles nothing for {called}{suggestion(word, meanings)}"
        raise UsageError(f"{unknown}; use {listed(meanings)}")
    facts = dict(meanings[fold(word)])
    names = list({bearer.full_name: None for bearer in bearers})
    for name in names:
        fight.settle(name, facts)
    return Settled(facts, names=names)


def settling_words(bearers: Sequence[Bearer]) -> dict[str, Facts]:
    """Each word that would settle an effect of one of `bearers`, with the fact that it states."""
    facts = [name for bearer in bearers for effect in bearer.effects for name in effect.conditions]
    return {word: {name: word == name} for name in facts for word in (name, f"no-{name}")}


def affected_in(fight: Fight, who: str) -> list[Bearer]:
    """Those who have an effect, among the people whom `who` stands for and their weapons."""
    names = names_in(fight, who)
    return [
        each for each in fight.affected if {each.full_name, owner_of(each.full_name)} & {*names}
    ]


def _no_fight() -> FightError:
    return FightError("there is no fight; a roll with a name, such as who=Bran, starts one")


def _due_for(person: Person, bearer: Bearer, source: DiceSource) -> Iterator[Due]:
    """What each effect does in this round, and then one save against each that allows it."""
    live = [effect for effect in bearer.effects if not effect.faded]
    for effect in live:
        if effect.reminder:
            yield Due(bearer.full_name, effect, effect.note or Text(effect.reminder))
        for _ in range(effect.height if effect.each_round else 0):
            rolled = (
                RolledValue(source.total(part.dice)) if isinstance(part, LiveDice) else part
                for part in parts_in(effect.each_round or "")
            )
            yield Due(bearer.full_name, effect, agreeing(rolled))
    saved_against = []
    for effect in live:
        if effect.save and (effect.name, effect.conditions) not in saved_against:
            saved_against.append((effect.name, effect.conditions))
            roll = effect.save.roll(person.words + bearer.words, source)
            stays = any(other.name == effect.name and not other.save for other in live)
            yield Due(bearer.full_name, effect, save=roll, stays=stays)


def _having(bearers: Sequence[Bearer], effect: str) -> list[Bearer]:
    return [each for each in bearers if slug(effect) in map(slug, names_of(each.effects))]


def _only_one_with(fight: Fight, effect: str) -> list[Bearer]:
    """Whoever has the effect. Someone on whom it is not in view counts only if nobody else does."""
    having = _having(fight.affected, effect)
    having = [each for each in having if slug(effect) in names_of(each.shown)] or having
    if len(having) > 1:
        names = [each.full_name for each in having]
        example = Command(f"fight clear {names[0]} {slug(effect)}")
        raise UsageError(Text(f"{listed(names, 'and')} have that; say who, like '", example, "'"))
    return having


def _only_stack(bearers: Sequence[Bearer]) -> str:
    """The effect that `--one` means where none is named."""
    stacks = names_of(effect for each in bearers for effect in each.effects if effect.stacks)
    if len(stacks) == 1:
        return stacks[0]
    example = Command(f"fight clear {bearers[0].full_name} {bearers[0].effects[0].name} --one")
    raise UsageError(Text("say which effect to lift one of, like '", example, "'"))


def _nothing_to_clear(fight: Fight, who: str) -> UsageError:
    names = [bearer.full_name for bearer in fight.affected]
    advice = f"use {listed(names)}" if names else "nobody has any"
    if any(map(fight.find, names_in(fight, who))):
        return UsageError(f"{quoted(who)} has no effect to clear; {advice}")
    effects = names_of(effect for bearer in fight.affected for effect in bearer.effects)
    unknown = f"nobody is called {quoted(who)}, or has that effect"
    return UsageError(f"{unknown}{suggestion(who, names + effects)}; {advice}")


class Ending(NamedTuple):
    """When an effect ends. `rounds` and `lasts` may have dice. With none, it must be cleared."""

    rounds: int | str | None = None
    until: str | None = None
    lasts: int | str | None = None


def effect_by_hand(
    name: str, totals: Mapping[str, int], ending: Ending, source: DiceSource
) -> tuple[Lingering, int | None]:
    """The effect, and its rounds if it counts any. Dice that fall below 0 are 0, as in a table."""
    if not slug(name) or "=" in name:
        example = Command("fight effect Bran dazed attack=-1")
        raise UsageError(
            Text(f"{quoted(name)} is no name for an effect; write it like '", example, "'")
        )
    given = [Option(key) for key, value in ending._asdict().items() if value is not None]
    if len(given) > 1:
        raise UsageError(Text("both ", given[0], " and ", given[1], " say when it ends; keep one"))
    name, totals = slug(name), dict(totals)
    if ending.lasts is not None:
        if minutes := minutes_of(ending.lasts, source):
            return Lingering(name, "time", totals, minutes=minutes), None
        return Lingering(name, "rounds", totals), 0
    if ending.rounds is not None:
        dice = parse_dice(str(ending.rounds))
        if dice.highest > limits.ROUNDS_OF_AN_EFFECT or (dice.is_number and dice.highest < 0):
            most = f"{limits.ROUNDS_OF_AN_EFFECT:,}"
            raise UsageError(f"an effect lasts from 0 to {most} rounds; pick a number there")
        return Lingering(name, "rounds", totals), max(0, source.total(dice))
    until = ending.until or "cleared"
    if until not in LIFETIMES:
        raise UsageError(f"{quoted(until)} is not a lifetime; use {listed(LIFETIMES)}")
    return Lingering(name, until, totals), None


def minutes_of_a_rest(time: int | str, source: DiceSource) -> int:
    """The minutes in a `short` or a `long` rest, or in any other time."""
    if isinstance(time, int) or any(map(str.isdigit, time)):
        return minutes_of(time, source)
    for rest, minutes in RESTS.items():
        if slug(time) in (rest, rest.removesuffix("-rest")):
            return minutes
    raise NotationError(f"{quoted(time)} is not a time; use short, long, or one like 10m or 8h")


def minutes_of(time: int | str, source: DiceSource) -> int:
    """The minutes in a time such as `8h`, or in a number of them."""
    return minutes_in(f"{time}m" if isinstance(time, int) else time, source)
