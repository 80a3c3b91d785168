"""A fight in words: who is there, what they suffer, and what a step changed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from fumbles.answer import Fumble, RolledEffect
from fumbles.fight import events
from fumbles.fight.effects import Lingering
from fumbles.fight.events import PARTY, Due, Event
from fumbles.fight.state import Combatant, Fight, Step
from fumbles.hints import Command
from fumbles.model import TARGET, fact_words
from fumbles.model.fallbacks import still_unknown
from fumbles.spans import Aside, CaseLabel, Key, Notice, Text, Title, Totals, joined
from fumbles.text import capitalised, counted, listed
from fumbles.wording import phrases
from fumbles.wording.effects import times, totals_text, until_text
from fumbles.wording.log import headline_of
from fumbles.wording.phrases import Line

NO_FIGHT = "No fight is on. A roll with a name, such as who=Bran, starts one."

_INDENT = "  "
_MOST_NAMED = 3


# The fight and the party as they stand.


def status(fight: Fight) -> list[Line]:
    """The round, and everyone's effects with their totals and what ends them."""
    sufferings = list(_sufferings(fight))
    if fight.round is None and not sufferings:
        return [Line(NO_FIGHT)]
    if fight.round is None:
        return [Line("No fight is on. Still to be mended:"), *sufferings]
    if not sufferings:
        return [Line(_round(fight) + ": nobody has any effects.")]
    return [Line(_round(fight)), *sufferings]


def summary(fight: Fight) -> str:
    """The fight in as few words as will do, for the prompt's bar."""
    parts = [f"round {fight.round}"] if fight.round else ["no fight"]
    for bearer in fight.as_usual().affected:
        names = ", ".join(group.label for group in _grouped(bearer.effects))
        part = f"{bearer.name}: {names}"
        if bearer.totals:
            part += f" ({totals_text(bearer.totals)})"
        parts.append(part)
    return " · ".join(parts)


def party(members: Sequence[Combatant]) -> list[Line]:
    """Everyone by side, with neighbours who have the same words on one line."""
    if not members:
        example = Command("party add Bran armed shield")
        return [Line("Nobody is in the party yet. Add someone like this: " + example)]
    lines = []
    sides = dict.fromkeys(member.side for member in members)
    for side in sorted(sides, key=_party_first_and_sideless_last):
        lines.append(Line(Title(capitalised(side or "on no side"))))
        on_the_side = [member for member in members if member.side == side]
        for words, alike in groupby(on_the_side, key=lambda member: member.words):
            names = Key(", ".join(member.name for member in alike))
            lines.append(Line(joined(names, " ".join(words), between=": "), _INDENT))
    return lines


def under_its_conditions(effect: Lingering, text: str) -> Text:
    """`text`, after a label that says when it applies if `effect` is not certain."""
    label = phrases.label_of(effect.conditions, effect.labels)
    return joined(phrases.opening(label), text)


def _party_first_and_sideless_last(side: str | None) -> tuple[bool, bool]:
    return side != PARTY, side is None


def _round(fight: Fight) -> Text:
    return Title(f"Round {fight.round}")


def _sufferings(fight: Fight) -> Iterator[Line]:
    for bearer in fight.as_usual().affected:
        yield Line(Text(Key(bearer.name), "  ", Totals(totals_text(bearer.totals))))
        for group in _grouped(bearer.effects):
            details = dict.fromkeys(_details(effect, fight.round) for effect in group.effects)
            yield Line(Text(Title(group.label), "  ", joined(*details, between="; ")), _INDENT)
        doubt = _how_to_settle(fight.combatant(bearer.name))
        if doubt:
            yield Line(Aside(doubt), _INDENT)


def _details(effect: Lingering, this_round: int | None) -> Text:
    text = joined(totals_text(effect.totals), _until(effect, this_round), between=", ")
    if effect.note:
        text = joined(text, Aside("(", effect.note, ")"))
    elif effect.each_round:
        text = joined(text, Aside("(each round: ", effect.each_round, ")"))
    return under_its_conditions(effect, text)


def _until(effect: Lingering, this_round: int | None) -> str:
    if effect.last_round is None:
        return until_text(effect)
    if effect.last_round == this_round:
        return "until the end of this round"
    return f"through round {effect.last_round}"


def _how_to_settle(bearer: Combatant) -> Text:
    """What to type if the first effect that is shown on a guess was a wrong guess."""
    name = phrases.as_typed(bearer.name)
    for effect in bearer.effects:
        if effect.conditions and still_unknown(effect.conditions, effect.usual) is not None:
            otherwise = {fact: not holds for fact, holds in effect.conditions.items()}
            assumed, *_ = fact_words(effect.conditions)
            word, *_ = fact_words(otherwise)
            return Text(f"Assumed {assumed}. If not: ", Command(f"fight settle {name} {word}"))
    return Text()


# What a step changed.


def after_a_roll(fumble: Fumble, step: Step) -> list[Line]:
    """A line for each one whom the roll leaves with effects, and a foot for what else it did."""
    step = step.as_usual()
    roll = step.event
    assert isinstance(roll, events.Rolled)
    names = dict.fromkeys([roll.who, *(gain.person for gain in roll.gains if gain.person)])
    bearers = [bearer for bearer in map(step.after.combatant, names) if bearer.effects]
    lines = [_standing(bearer, step) for bearer in bearers]

    foot: list[str] = []
    gone = _lost(step.before.combatant(roll.who), step.after.combatant(roll.who))
    if isinstance(roll, events.Corrected):
        foot += [_withdrawn(step), *_forgotten(step, roll.who)]
    elif roll.ends and gone:
        foot.append(f"{roll.who} is no longer {listed(gone, 'and')}.")
    known = step.before.combatant(roll.who).words
    learned = [word for word in roll.learned if word not in known]
    if learned:
        foot.append(f"Remembered for {roll.who}: {', '.join(learned)}.")
    for outcome in fumble.leading:
        foot += [_how_to_track(effect) for effect in outcome.effects if effect.lacks_a_bearer]
    if any(foot):
        lines.append(Line(Aside(joined(*foot))))
    return lines


def after_a_step(step: Step) -> list[Line]:
    """What a step other than a roll did."""
    shown = step.as_usual()
    match step.event:
        case events.NextRound(due):
            return _next_round(shown, due)
        case events.Cleared(who):
            gone = _all_lost(shown) or _all_lost(step)
            return [Line(f"Cleared {gone}."), *_standing_of(who, shown)]
        case events.Added(who) | events.Settled(who):
            return _standing_of(who, shown) or [Line(f"That leaves {who} with no effect.")]
        case events.Ended(left):
            return _end_of_the_fight(step.after, left)
        case events.Joined(members):
            return party([step.after.combatant(member.name) for member in members])
        case events.Removed(names):
            return [Line(f"Removed {_some_of(names)}.")]
        case events.Renamed(old, new):
            return [Line(f"Renamed {old} to {new}.")]
        case events.Rolled(who):
            return _standing_of(who, shown)


def after_an_undo(step: Step) -> list[Line]:
    """Which step was taken back, and how things stand without it."""
    news = Line(Notice(f"Took back {_described(step.event)}."))
    match step.event:
        case events.Joined() | events.Removed() | events.Renamed():
            return [news]
        case events.NextRound() | events.Ended():
            return [news, *status(step.after)]
        case events.Corrected():
            return [news, *_standing_of_the_changed(step.as_usual())]
        case _:
            return [news, *_standing_of(step.event.who, step.as_usual())]


def _how_to_track(effect: RolledEffect) -> str:
    if effect.on == TARGET:
        return f"To track {effect.name}: " + Command(f"but {TARGET}=NAME")
    return f"To track {effect.name}, name the {effect.on}."


def _withdrawn(step: Step) -> str:
    """The effects that a correction did away with. One that it only changed is not among them."""
    losses = []
    for bearer in step.before.affected:
        now = step.after.combatant(bearer.name).effect_names
        gone = [name for name in bearer.effect_names if name not in now]
        if gone:
            losses.append(f"{bearer.name}'s {listed(gone, 'and')}")
    if not losses:
        return ""
    return f"Taken back: {'; '.join(losses)}."


def _forgotten(step: Step, roller: str) -> Iterator[str]:
    """The words that were learned of someone who, it turns out, did not make the roll."""
    for member in step.before.members:
        now = step.after.combatant(member.name).words
        gone = [word for word in member.words if word not in now]
        if gone and member.name != roller:
            yield f"Forgotten for {member.name}: {', '.join(gone)}."


def _next_round(step: Step, due: Sequence[Due]) -> list[Line]:
    due = [each for each in due if each.effect in step.after.combatant(each.who).effect_names]
    news = _round(step.after) + "."
    gone = _all_lost(step)
    if gone:
        news += f" Ran out: {gone}."
    elif not due:
        news += " Nothing ran out."
    lines = [Line(news)]
    for each in due:
        label = CaseLabel(f"{each.who}, {each.effect}:")
        lines.append(Line(Text(label, " ", each.text), _INDENT))
    return lines


def _end_of_the_fight(after: Fight, left: Sequence[str]) -> list[Line]:
    news = "The fight is over."
    if left:
        news += f" {_some_of(left)} left."
    sufferings = list(_sufferings(after))
    if sufferings:
        news += " Still to be mended:"
    return [Line(news), *sufferings]


def _described(event: Event) -> str:
    match event:
        case events.Rolled():
            return _roll_described(event)
        case events.NextRound():
            return "the next round"
        case events.Ended():
            return "the end of the fight"
        case events.Cleared(who, effect):
            return f"clearing {who}'s {effect or 'effects'}"
        case events.Added(who, gain):
            return f"{who}'s {gain.name}"
        case events.Settled(who, facts):
            return f"settling {listed(fact_words(facts))} for {who}"
        case events.Joined(members):
            return f"the change to {_some_of([member.name for member in members])}"
        case events.Removed(names):
            return f"removing {_some_of(names)}"
        case events.Renamed(old, new):
            return f"renaming {old} to {new}"


def _roll_described(roll: events.Rolled) -> str:
    text = f"{roll.who}'s roll"
    if isinstance(roll, events.Corrected):
        text = f"the correction of {text}"
    title = headline_of(roll).title
    if title:
        text += f" ({title})"
    return text


def _some_of(names: Sequence[str]) -> str:
    if len(names) <= _MOST_NAMED:
        return listed(names, "and")
    first, *others = names
    return f"{first} and {counted(len(others), 'other')}"


def _standing_of(who: str, step: Step) -> list[Line]:
    bearer = step.after.combatant(who)
    if not bearer.effects:
        return []
    return [_standing(bearer, step)]


def _standing_of_the_changed(step: Step) -> list[Line]:
    return [
        _standing(bearer, step)
        for bearer in step.after.affected
        if bearer.effects != step.before.combatant(bearer.name).effects
    ]


def _standing(bearer: Combatant, step: Step) -> Line:
    """Totals and effects on one line. Only those that `step` brought say how long they last."""
    earlier = step.before.combatant(bearer.name).effects
    new = {effect.name for effect in bearer.certain if effect not in earlier}
    effects: list[str] = []
    for group in _grouped(bearer.effects):
        latest = group.effects[-1]
        if latest.name in new:
            lasting = Aside(f"({_until(latest, step.after.round)})")
            effects.append(joined(group.label, lasting))
        else:
            effects.append(group.label)
    totals = Totals(totals_text(bearer.totals))
    standing = joined(totals, joined(*effects, between=", "), between=" · ")
    return Line(joined(Title(f"{bearer.name} now:"), standing))


def _all_lost(step: Step) -> str:
    """The effects that `step` ended, by person."""
    losses = []
    for bearer in step.before.affected:
        gone = _lost(bearer, step.after.combatant(bearer.name))
        if gone:
            losses.append(f"{bearer.name}'s {listed(gone, 'and')}")
    return "; ".join(losses)


def _lost(before: Combatant, after: Combatant) -> list[str]:
    stacks_left = {_name_of(effect) for effect in after.effects if effect.stacks}
    lost = []
    for group in _grouped(effect for effect in before.effects if effect not in after.effects):
        if group.name in stacks_left:
            lost.append(f"{group.label} (not all of it)")
        else:
            lost.append(group.label)
    return lost


# Effects that are spoken of as one.


class _Group(NamedTuple):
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


def _grouped(effects: Iterable[Lingering]) -> list[_Group]:
    groups: dict[tuple[str, bool], _Group] = {}
    for effect in effects:
        name = _name_of(effect)
        is_certain = not effect.conditions
        group = groups.setdefault((name, is_certain), _Group(name, is_certain, effects=[]))
        group.effects.append(effect)
    return list(groups.values())


def _name_of(effect: Lingering) -> str:
    if effect.target:
        return f"{effect.name} vs {effect.target}"
    return effect.name
