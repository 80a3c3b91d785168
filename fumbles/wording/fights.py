"""A fight as it stands, in words: who is there, and what they suffer."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from fumbles.answer import Roll
from fumbles.answer.names import as_spoken, is_one_of, owner_of, weapon_in
from fumbles.fight.effects import Lingering
from fumbles.fight.events import PARTY
from fumbles.fight.state import Combatant, Fight
from fumbles.hints import Command
from fumbles.model import fact_words
from fumbles.model.fallbacks import still_unknown
from fumbles.model.times import time_text
from fumbles.spans import Aside, Key, Notice, RolledValue, Text, Title, Totals, joined
from fumbles.text import capitalised, fold
from fumbles.wording import phrases
from fumbles.wording.effects import or_saved, save_text, times, totals_text, until_text
from fumbles.wording.phrases import Line
from fumbles.wording.saves import verdict

NO_FIGHT = "No fight is on. A roll with a name, such as who=Bran, starts one."

INDENT = "  "


def status(fight: Fight) -> list[Line]:
    """The round, the scene, everyone's effects with what ends them, and who is out."""
    suffered = list(sufferings(fight))
    if fight.round is None and not suffered:
        return [Line(NO_FIGHT)]
    if fight.round is None:
        return [Line(f"No fight is on. {lasting_heading(fight)}"), *suffered]
    heading = joined(round_title(fight), _scene(fight), between=" · ")
    if not suffered:
        heading += ": nobody has any effects."
    lines = [Line(heading), *suffered]
    if fight.out:
        lines.append(Line(Aside(f"Out of the fight: {', '.join(fight.out)}.")))
    return lines


def summary(fight: Fight) -> str:
    """The fight in as few words as will do, for the prompt's bar."""
    parts = [f"round {fight.round}" if fight.round else "no fight", _scene(fight)]
    bearers = still_fighting(fight.as_shown())
    for owner, theirs in groupby(bearers, key=lambda bearer: owner_of(bearer.name)):
        parts.append(f"{owner}: {', '.join(map(_in_brief, theirs))}")
    return " · ".join(filter(None, parts))


def scene(fight: Fight) -> list[Line]:
    """The words that hold for everyone."""
    if not fight.scene:
        return [Line("There is no scene. Set one like this: " + Command("fight scene crowded"))]
    words = Key(" ".join(fight.scene))
    return [Line(Text("The scene is ", words, ", for everyone, until the fight ends."))]


def party(fight: Fight, members: Sequence[Combatant]) -> list[Line]:
    """The `members` by side, with neighbours who are alike on one line and their weapons below."""
    if not members:
        example = Command("party add Bran armed shield")
        return [Line("Nobody is in the party yet. Add someone like this: " + example)]
    owners = {fold(owner_of(member.name)): member for member in members}
    people = [fight.person(owner) for owner in owners]
    lines = []
    sides = dict.fromkeys(person.side for person in people)
    for side in sorted(sides, key=_party_first_and_sideless_last):
        lines.append(Line(Title(capitalised(side or "on no side"))))
        on_the_side = [person for person in people if person.side == side]
        for _, alike in groupby(on_the_side, key=lambda person: _likeness(fight, person)):
            lines += _listing(fight, list(alike))
    return lines


def sufferings(fight: Fight) -> Iterator[Line]:
    """Each person's and each weapon's effects, of which those that have faded are dim."""
    for bearer in _by_owner(fight.as_usual().affected):
        live = bearer.as_shown()
        yield Line(joined(Key(as_spoken(bearer.name)), _totals(bearer), between="  "))
        for group in grouped(live.effects):
            details = dict.fromkeys(_details(each, bearer, fight) for each in group.effects)
            yield Line(Text(Title(group.label), "  ", joined(*details, between="; ")), INDENT)
        for group in grouped(effect for effect in bearer.effects if effect.faded):
            yield Line(Aside(f"{group.label}  probably over"), INDENT)
        doubt = _how_to_settle(fight.combatant(bearer.name))
        if doubt:
            yield Line(Aside(doubt), INDENT)


def still_fighting(fight: Fight) -> list[Combatant]:
    """Each person and weapon that has an effect, but for those who are out of the fight."""
    out = fight.out
    return [each for each in _by_owner(fight.affected) if not is_one_of(each.name, out)]


def round_title(fight: Fight) -> Text:
    """The round, as a heading."""
    return Title(f"Round {fight.round}")


def under_its_conditions(effect: Lingering, text: str) -> Text:
    """`text`, after a label that says when it applies if `effect` is not certain."""
    label = phrases.label_of(effect.conditions, effect.labels)
    return joined(phrases.opening(label), text)


def save_told(effect: Lingering, roll: Roll | None, stays: bool) -> Text:
    """How this round's save against `effect` went, or what to roll if a number was lacking.

    It `stays` if its bearer has it a second time, with no save.
    """
    assert effect.save
    if roll is None:
        text = Text(f"Save by hand with {save_text(effect.save)}, and clear it on a success.")
    else:
        total = Text("Save ", RolledValue(roll.value), Aside(f" ({roll.detail})"), verdict(roll))
        ending = "It still holds from another cause." if stays else "That ends it."
        text = joined(total + ".", Notice(ending) if roll.passed else "")
    return under_its_conditions(effect, text)


def until(effect: Lingering, bearer: str, this_round: int | None) -> str:
    """When an effect of `bearer` ends, as that is said in that round."""
    if effect.minutes is not None:
        return or_saved(f"for {time_text(effect.minutes)}", effect)
    if effect.until not in ("rounds", "next-round"):
        return until_text(effect, owner_of(bearer))
    if effect.last_round == this_round:
        return or_saved("until the end of this round", effect)
    return or_saved(f"through round {effect.last_round}", effect)


def lasting_heading(fight: Fight) -> str:
    """What stands above the effects that are left between fights."""
    effects = (effect for bearer in fight.affected for effect in bearer.effects)
    if all(effect.until == "mended" for effect in effects):
        return "Still to be mended:"
    return "Still lasting:"


def _in_brief(bearer: Combatant) -> str:
    names = ", ".join(group.label for group in grouped(bearer.effects))
    text = joined(weapon_in(bearer.name), names)
    if bearer.totals:
        return f"{text} ({totals_text(bearer.totals)})"
    return text


def _scene(fight: Fight) -> str:
    if not fight.scene:
        return ""
    return f"scene {' '.join(fight.scene)}"


def _by_owner(bearers: Sequence[Combatant]) -> list[Combatant]:
    """`bearers`, with each weapon right after its owner."""
    families: dict[str, list[Combatant]] = {}
    for bearer in bearers:
        family = families.setdefault(fold(owner_of(bearer.name)), [])
        if weapon_in(bearer.name):
            family.append(bearer)
        else:
            family.insert(0, bearer)
    return [bearer for family in families.values() for bearer in family]


def _totals(bearer: Combatant) -> Text:
    return Totals(totals_text(bearer.totals))


def _details(effect: Lingering, bearer: Combatant, fight: Fight) -> Text:
    text = joined(totals_text(effect.totals), until(effect, bearer.name, fight.round), between=", ")
    if effect.save:
        text = joined(text, Aside(f"({save_text(effect.save)})"))
    if effect.note:
        text = joined(text, Aside("(", effect.note, ")"))
    elif effect.each_round:
        text = joined(text, Aside("(each round: ", effect.each_round, ")"))
    return under_its_conditions(effect, text)


def _how_to_settle(bearer: Combatant) -> Text:
    """What to type if the first effect that is shown on a guess was a wrong guess."""
    name = phrases.as_typed(bearer.name)
    for effect in bearer.effects:
        is_shown = not effect.faded and still_unknown(effect.conditions, effect.usual) is not None
        if effect.conditions and is_shown:
            otherwise = {fact: not holds for fact, holds in effect.conditions.items()}
            assumed, *_ = fact_words(effect.conditions)
            word, *_ = fact_words(otherwise)
            return Text(f"Assumed {assumed}. If not: ", Command(f"fight settle {name} {word}"))
    return Text()


# The party's list.


def _party_first_and_sideless_last(side: str | None) -> tuple[bool, bool]:
    return side != PARTY, side is None


def _likeness(fight: Fight, person: Combatant) -> object:
    """What two people must have in common to share a line."""
    weapons = [(weapon_in(each.name), _words(each)) for each in fight.weapons_of(person.name)]
    return _words(person), weapons


def _listing(fight: Fight, alike: Sequence[Combatant]) -> Iterator[Line]:
    yield _listed(alike, INDENT)
    for weapons in zip(*(fight.weapons_of(person.name) for person in alike), strict=True):
        yield _listed(weapons, INDENT * 2)


def _listed(alike: Sequence[Combatant], lead: str) -> Line:
    names = Key(", ".join(each.name for each in alike))
    return Line(joined(names, _words(alike[0]), between=": "), lead)


def _words(member: Combatant) -> Text:
    words = []
    for word in member.words:
        words.append(word)
        kind = member.only_for.get(word, ())
        if not set(kind).issubset(member.words):
            words.append(Aside(f"(for {' '.join(kind)} attacks)"))
    if member.is_out:
        words.append(Aside("(out of the fight)"))
    return joined(*words)


# Effects that are spoken of as one.


class Group(NamedTuple):
    """Effects with one name and target, which are either all certain or all in doubt."""

    name: str
    is_certain: bool
    effects: list[Lingering]

    @property
    def label(self) -> str:
        """Such as `bleeding ×2`, or `disarmed?` for one that may not hold."""
        height = sum(effect.height for effect in self.effects if effect.stacks)
        if self.is_certain:
            return f"{self.name}{times(height)}"
        return f"{self.name}?{times(height)}"


def grouped(effects: Iterable[Lingering]) -> list[Group]:
    """`effects`, with those that are spoken of as one in a group."""
    groups: dict[tuple[str, bool], Group] = {}
    for effect in effects:
        name = _name_of(effect)
        is_certain = not effect.conditions
        group = groups.setdefault((name, is_certain), Group(name, is_certain, effects=[]))
        group.effects.append(effect)
    return list(groups.values())


def _name_of(effect: Lingering) -> str:
    if effect.target:
        return f"{effect.name} vs {effect.target}"
    return effect.name
