"""The rules for putting effects right by hand: lifting them, and settling a case."""

from collections.abc import Sequence

from fumbles.answer.names import owner_of, weapon_in
from fumbles.errors import UsageError
from fumbles.fight.events import Cleared, Event, Settled, as_one_step
from fumbles.fight.naming import is_a_group, present
from fumbles.fight.state import Combatant, Fight
from fumbles.fight.steps import no_fight
from fumbles.hints import Command
from fumbles.model import Facts
from fumbles.spans import Text
from fumbles.text import fold, listed, one_line, quoted, slug, suggestion


def cleared(fight: Fight, who: str, effect: str | None, only_one: bool = False) -> Event:
    """Lift one of someone's effects, or all. `who` may be an effect that only one person has."""
    if fight.round is None and not fight.affected:
        raise no_fight()
    who = one_line(who).removeprefix("@")
    bearers = bearers_called(fight, who)
    owner = fight.combatant(owner_of(who))
    is_only_the_owners = _having(fight.with_only([owner, *bearers]), effect or "") == [owner.name]
    if weapon_in(who) and is_only_the_owners:
        # A roll for `Bran/pistol` leaves a strain on Bran himself.
        bearers = [owner]
    if not bearers and effect is None:
        bearers = _only_one_with(fight, who)
        effect = who
    if not bearers:
        raise _nothing_to_clear(fight, who)
    if effect is not None:
        name = _held(bearers, effect, who)
        having = [each for each in bearers if name in each.effect_names]
        return as_one_step([_lifting(each, name, only_one) for each in having])
    if only_one:
        return cleared(fight, who, _only_stack(bearers), only_one)
    return as_one_step([Cleared(each.name, effect=None) for each in bearers])


def settled(fight: Fight, who: str, word: str) -> Event:
    """Settle a fact that an effect of someone, or of a weapon of theirs, hangs on."""
    named = present(fight, who)
    owners = [fight.person(owner_of(each.name)) for each in named]
    weapons = [weapon for each in named for weapon in fight.weapons_of(each.name)]
    bearers = list({each.name: each for each in (*owners, *named, *weapons)}.values())
    called = listed((each.name for each in named), "and")

    meanings = settling_words(bearers)
    if not meanings:
        cause = f"none of {called}'s effects is in doubt"
        raise UsageError(Text(f"{cause}; see '", Command("fight"), "'"))
    if fold(word) not in meanings:
        unknown = f"{quoted(word)} settles nothing for {called}{suggestion(word, meanings)}"
        raise UsageError(f"{unknown}; use {listed(meanings)}")
    facts = meanings[fold(word)]
    # The log knows a roll by its person, so they are settled even where only a weapon is in doubt.
    concerned = [each for each in bearers if each in owners or facts.keys() & each.open_facts]
    return as_one_step([Settled(each.name, facts) for each in concerned])


def settling_words(bearers: Sequence[Combatant]) -> dict[str, Facts]:
    """Each word that would settle an effect of one of `bearers`, with the fact that it states."""
    words: dict[str, Facts] = {}
    for bearer in bearers:
        for name in bearer.open_facts:
            words[name] = {name: True}
            words[f"no-{name}"] = {name: False}
    return words


def bearers_called(fight: Fight, who: str) -> list[Combatant]:
    """Those who have an effect, among the people whom `who` stands for and their weapons."""
    if not (fight.knows(who) or is_a_group(fight, who)):
        return []
    bearers = []
    for each in present(fight, who):
        bearers += [each, *fight.weapons_of(each.name)]
    return [each for each in bearers if each.effects]


def _only_one_with(fight: Fight, typed: str) -> list[Combatant]:
    """Whoever has the effect. Someone on whom it is not in view counts only if nobody else does."""
    effect = slug(typed)
    names = _having(fight.as_shown(), effect) or _having(fight, effect)
    if len(names) > 1:
        example = Command(f"fight clear {names[0]} {effect}")
        raise UsageError(Text(f"{listed(names, 'and')} have that; say who, like '", example, "'"))
    return [fight.combatant(name) for name in names]


def _having(fight: Fight, effect: str) -> list[str]:
    return [each.name for each in fight.affected if effect in each.effect_names]


def _held(bearers: Sequence[Combatant], typed: str, who: str) -> str:
    """The name of the effect that `typed` means."""
    names = list(dict.fromkeys(name for each in bearers for name in each.effect_names))
    for name in names:
        if slug(name) == slug(typed):
            return name
    unknown = f"{who} has no effect {quoted(typed)}{suggestion(typed, names)}"
    raise UsageError(f"{unknown}; use {listed(names)}")


def _lifting(bearer: Combatant, effect: str, only_one: bool) -> Cleared:
    """To lift the last one of a stack is to lift the effect."""
    return Cleared(bearer.name, effect, only_one=only_one and bearer.height_of(effect) > 1)


def _only_stack(bearers: Sequence[Combatant]) -> str:
    """The effect that `--one` means where none is named."""
    stacks = {effect.name for each in bearers for effect in each.effects if effect.stacks}
    if len(stacks) == 1:
        return stacks.pop()
    example = Command(f"fight clear {bearers[0].name} {bearers[0].effect_names[0]} --one")
    raise UsageError(Text("say which effect to lift one of, like '", example, "'"))


def _nothing_to_clear(fight: Fight, who: str) -> UsageError:
    names = [bearer.name for bearer in fight.affected]
    advice = f"use {listed(names)}" if names else "nobody has any"
    if fight.knows(who) or is_a_group(fight, who):
        return UsageError(f"{quoted(who)} has no effect to clear; {advice}")
    effects = [name for bearer in fight.affected for name in bearer.effect_names]
    unknown = f"nobody is called {quoted(who)}, or has that effect"
    return UsageError(f"{unknown}{suggestion(who, [*names, *effects])}; {advice}")
