"""What a step changed in a fight, in words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from fumbles.answer import Fumble, RolledEffect
from fumbles.answer.names import as_spoken, is_one_of, owner_of, weapon_in
from fumbles.fight import events
from fumbles.fight.effects import Lingering
from fumbles.fight.events import Deed, Due, Event, Member
from fumbles.fight.state import Combatant, Fight, Step, after_the_attack
from fumbles.hints import Command
from fumbles.model import TARGET, fact_words
from fumbles.model.times import time_text
from fumbles.spans import Aside, CaseLabel, Notice, Text, Title, Totals, joined
from fumbles.text import counted, fold, listed
from fumbles.wording import fights
from fumbles.wording.effects import totals_text
from fumbles.wording.log import headline_of
from fumbles.wording.phrases import Line, as_typed

_MOST_NAMED = 3
_HOW_TO_KEEP = Text(
    "Nothing is tracked. If it lasts, use ", Command("fight keep"), ", and add any rounds."
)


def after_a_roll(fumble: Fumble, step: Step) -> list[Line]:
    """A line for each one whom the roll leaves with effects, and a foot for what else it did."""
    roll = step.event
    assert isinstance(roll, events.Rolled)
    shown = step.as_shown()
    # An effect that the roll ended and then left again is a new one.
    attacked = after_the_attack(shown.before, roll)
    rid = [attacked.combatant(change.name).rid_of(change.ends) for change in roll.changes]
    afresh = shown._replace(before=attacked.with_changed(*rid))
    lines = _standing_of([roll.who, *(gain.person for gain in roll.gains if gain.person)], afresh)

    foot: list[str] = []
    if isinstance(roll, events.Corrected):
        foot += [_withdrawn(shown), *_forgotten(step, roll)]
    else:
        foot += [_spent(Step(roll, shown.before, attacked)), *_no_longer(fumble, roll, shown)]
    if step.before.person(roll.who).is_out and not roll.stays_out:
        foot.append(f"{roll.who} is back in the fight.")
    if any(each.side for each in step.before.combatants.values()):
        foot.append(_newcomers(step))
    foot += _remembered(roll, step.before)
    for outcome in fumble.leading:
        foot += [_how_to_track(effect) for effect in outcome.effects if effect.lacks_a_bearer]
    if roll.is_keepable and not step.before.had_a_keepable_roll:
        foot.append(_HOW_TO_KEEP)
    return lines + _foot(*foot)


def after_a_step(step: Step) -> list[Line]:  # noqa: C901 (a case for each kind of event)
    """What a step other than a roll did."""
    shown = step.as_shown()
    parts = events.parts_of(step.event)
    match parts[0]:
        case events.NextRound(due):
            return _next_round(step.as_usual(), due)
        case events.Cleared():
            return [Line(_cleared(step)), *_standing_of(_people_in(parts), shown)]
        case events.Rested(minutes):
            return _rest(step.as_usual(), minutes)
        case events.Added() | events.Settled() | events.Rolled():
            people = _people_in(parts)
            nothing = [Line(f"That leaves {_some_of(people)} with no effect.")]
            return (_standing_of(people, shown) or nothing) + _foot(_newcomers(step))
        case events.Ended(left):
            return _end_of_the_fight(step, left)
        case events.Joined(members):
            return _joined(step, members)
        case events.Removed(names):
            return [Line(f"Removed {_some_of(names)}.")]
        case events.Renamed():
            return [Line(f"Renamed {_renames(parts)}.")]
        case events.SceneSet(words):
            return fights.scene(step.after) if words else [Line("The scene is over.")]
        case events.WentOut(names):
            return [Line(f"{_with_verb(names)} out of the fight.")]
        case events.CameBack(names):
            return [Line(f"{_with_verb(names)} back in the fight."), *_standing_of(names, shown)]


def after_an_undo(step: Step) -> list[Line]:
    """Which step was taken back, and how things stand without it."""
    news = Line(Notice(f"Took back {_described(step.event)}."))
    shown = step.as_shown()
    parts = events.parts_of(step.event)
    match parts[0]:
        case events.NextRound() | events.Ended() | events.Rested():
            return [news, *fights.status(step.after)]
        case events.SceneSet() if step.after.scene:
            return [news, *fights.scene(step.after)]
        case events.Corrected():
            return [news, *_standing_of(_changed(shown), shown)]
        case _:
            return [news, *_standing_of(_people_in(parts), shown)]


# The foot under a roll.


def _foot(*sentences: str) -> list[Line]:
    if not any(sentences):
        return []
    return [Line(Aside(joined(*sentences)))]


def _spent(step: Step) -> str:
    """What lasted until this attack."""
    spent = _all_lost(step)
    if not spent:
        return ""
    return f"That attack ends {spent}."


def _no_longer(fumble: Fumble, roll: events.Rolled, step: Step) -> Iterator[str]:
    """What the result ended. The answer itself tells of what the attack showed to be over."""
    told = {*fumble.in_hand, *fumble.overruled}
    for change in roll.changes:
        had = step.before.combatant(change.name).effect_names
        has = step.after.combatant(change.name).effect_names
        gone = [name for name in change.ends if name in had and name not in {*has, *told}]
        if gone:
            yield f"{as_spoken(change.name)} is no longer {listed(gone, 'and')}."


def _remembered(roll: events.Rolled, before: Fight) -> Iterator[str]:
    for change in roll.changes:
        known = before.combatant(change.name).words
        learned = [word for word in change.learned if word not in known]
        if learned:
            yield f"Remembered for {as_spoken(change.name)}: {', '.join(learned)}."


def _forgotten(step: Step, roll: events.Rolled) -> Iterator[str]:
    """The words that were learned of a person or a weapon that turns out not to be concerned."""
    taught = [change.name for change in roll.changes if change.learned]
    for member in step.before.members:
        now = step.after.combatant(member.name).words
        gone = [word for word in member.words if word not in now]
        if gone and member.name not in taught:
            yield f"Forgotten for {as_spoken(member.name)}: {', '.join(gone)}."


def _withdrawn(step: Step) -> str:
    """The effects that a correction did away with. One that it only changed is not among them."""

    def gone(bearer: Combatant) -> list[str]:
        now = step.after.combatant(bearer.name).effect_names
        return [name for name in bearer.effect_names if name not in now]

    losses = _by_bearer(step.before.affected, gone)
    if not losses:
        return ""
    return f"Taken back: {losses}."


def _how_to_track(effect: RolledEffect) -> str:
    if effect.on == TARGET:
        return f"To track {effect.name}: " + Command(f"but {TARGET}=NAME")
    return f"To track {effect.name}, name the {effect.on}."


def _newcomers(step: Step) -> str:
    """Whom a step brought in, where that is not what the step is for."""
    new = step.new_names
    if not new:
        return ""
    if weapon_in(new[0]):
        return f"{_with_verb(new)} new."
    return f"{_with_verb(new)} new, and on no side."


# The other steps.


def _next_round(step: Step, due: Sequence[Due]) -> list[Line]:
    due = [each for each in due if each.effect in step.before.combatant(each.who).effect_names]
    bearers = fights.still_fighting(step.before.as_shown())
    gone = _by_bearer(bearers, lambda bearer: _ran_out(bearer, step.after))
    faded = _by_bearer(bearers, lambda bearer: _faded(bearer, step.after))

    news = fights.round_title(step.after) + "."
    if gone:
        news += f" Ran out: {gone}."
    if faded:
        news += Aside(f" Probably over: {faded}.")
    if not (gone or faded or due):
        news += " Nothing ran out."
    lines = [Line(news)]
    for each in due:
        label = CaseLabel(f"{as_spoken(each.who)}, {each.effect}:")
        lines.append(Line(Text(label, " ", each.text), fights.INDENT))
    return lines


def _rest(step: Step, minutes: int) -> list[Line]:
    def ran_out(bearer: Combatant) -> list[str]:
        over = [each for each in bearer.effects if each.after_a_rest(minutes) is None]
        return _labels(over, left=step.after.combatant(bearer.name))

    gone = _by_bearer(step.before.as_shown().affected, ran_out)
    later = Title(f"{time_text(minutes)} later.")
    news = joined(later, f"Ran out: {gone}." if gone else "Nothing ran out.")
    lines = _with_what_lasts(news, step.after.as_shown())
    if step.after.round:
        lines += _foot("The fight is still on. To end it: " + Command("fight end"))
    return lines


def _ran_out(bearer: Combatant, after: Fight) -> list[str]:
    over = [each for each in bearer.effects if not each.lasts_into(after.this_round)]
    return _labels(over, left=after.combatant(bearer.name).as_shown())


def _faded(bearer: Combatant, after: Fight) -> list[str]:
    coming = after.this_round
    lasting = [each for each in bearer.effects if each.lasts_into(coming)]
    over = [each for each in lasting if each.in_round(coming).faded]
    return _labels(over, left=after.combatant(bearer.name).as_shown())


def _labels(over: Iterable[Lingering], left: Combatant) -> list[str]:
    """What to call the effects that are `over`, of which some of a stack may be `left`."""
    stacking = [effect for effect in left.effects if effect.stacks]
    stacks_left = {group.name for group in fights.grouped(stacking)}
    labels = []
    for group in fights.grouped(over):
        if group.name in stacks_left:
            labels.append(f"{group.label} (not all of it)")
        else:
            labels.append(group.label)
    return labels


def _cleared(step: Step) -> str:
    """An effect that was not in view is named only if nothing else was cleared."""
    first = events.parts_of(step.event)[0]
    if isinstance(first, events.Cleared) and first.only_one:
        return f"Cleared one {first.effect}."
    return f"Cleared {_all_lost(step.as_usual()) or _all_lost(step)}."


def _all_lost(step: Step) -> str:
    def lost(bearer: Combatant) -> list[str]:
        left = step.after.combatant(bearer.name)
        return _labels((each for each in bearer.effects if each not in left.effects), left)

    return _by_bearer(step.before.affected, lost)


def _end_of_the_fight(step: Step, left: Sequence[str]) -> list[Line]:
    news = "The fight is over."
    if left:
        news += f" {_some_of(left)} left."
    shown = step.as_shown()
    staying = [each for each in shown.before.affected if not is_one_of(each.name, left)]
    cleared = _all_lost(shown._replace(before=shown.before.with_only(staying)))
    if cleared:
        news += f" Cleared: {cleared}."
    return _with_what_lasts(news, step.after)


def _with_what_lasts(news: str, fight: Fight) -> list[Line]:
    sufferings = list(fights.sufferings(fight))
    if not sufferings:
        return [Line(news)]
    return [Line(news), Line(fights.lasting_heading(fight)), *sufferings]


def _joined(step: Step, members: Sequence[Member]) -> list[Line]:
    """Those who were added or changed, with whatever about that may come as a surprise."""
    records = [step.after.combatant(member.name) for member in members]
    people = [step.after.person(name) for name in _owners(each.name for each in records)]
    before = step.before
    new = [person.name for person in people if not before.knows(person.name)]
    moved = [each.name for each in people if before.person(each.name).side not in (None, each.side)]
    sideless = [person.name for person in people if person.side is None]

    foot = []
    if new and len(new) < len(members):
        foot.append(f"{_with_verb(new)} new.")
    if moved:
        foot.append(f"{_some_of(moved)} changed sides.")
    if sideless:
        command = Command(f"party add {as_typed(sideless[0])} --side party")
        foot.append(Text("To give a side, use '", command, "', or foes."))
    return fights.party(step.after, records) + _foot(*foot)


# A step in a few words.


def _described(event: Event) -> str:  # noqa: C901 (a case for each kind of event)
    parts = events.parts_of(event)
    people = _some_of(_people_in(parts))
    match parts[0]:
        case events.Rolled() as roll:
            return _roll_described(roll)
        case events.NextRound():
            return "the next round"
        case events.Ended():
            return "the end of the fight"
        case events.Cleared(effect=effect):
            return f"clearing {effect or 'the effects'} from {people}"
        case events.Rested(minutes):
            return f"resting for {time_text(minutes)}"
        case events.Added(gain=gain):
            return f"{gain.name} for {people}"
        case events.Settled(facts=facts):
            return f"settling {listed(fact_words(facts))} for {people}"
        case events.Joined(members):
            return f"the change to {_some_of([member.name for member in members])}"
        case events.Removed(names):
            return f"removing {_some_of(names)}"
        case events.Renamed():
            return f"renaming {_renames(parts)}"
        case events.SceneSet():
            return "the change of scene"
        case events.WentOut(names):
            return f"the step that put {_some_of(names)} out of the fight"
        case events.CameBack(names):
            return f"the return of {_some_of(names)}"


def _roll_described(roll: events.Rolled) -> str:
    text = f"{roll.who}'s roll"
    if isinstance(roll, events.Corrected):
        text = f"the correction of {text}"
    title = headline_of(roll).title
    if title:
        text += f" ({title})"
    return text


def _renames(parts: Sequence[Deed]) -> str:
    renames = [part for part in parts if isinstance(part, events.Renamed)]
    old = _some_of([each.old for each in renames])
    new = _some_of([each.new for each in renames])
    return f"{old} to {new}"


# Names.


def _people_in(parts: Sequence[Deed]) -> list[str]:
    """Those whose effects, or whose weapons' effects, the `parts` of a step are about."""
    about_effects = events.Rolled | events.Cleared | events.Added | events.Settled
    return _owners(part.who for part in parts if isinstance(part, about_effects))


def _owners(names: Iterable[str]) -> list[str]:
    return list({fold(owner): owner for owner in map(owner_of, names)}.values())


def _main(names: Sequence[str]) -> list[str]:
    """`names`, without the weapons that only go along with their owners."""
    people = [name for name in names if not weapon_in(name)]
    return [name for name in names if name in people or not is_one_of(name, people)]


def _some_of(names: Sequence[str]) -> str:
    spoken = list(map(as_spoken, _main(names)))
    if len(spoken) <= _MOST_NAMED:
        return listed(spoken, "and")
    first, *others = spoken
    return f"{first} and {counted(len(others), 'other')}"


def _with_verb(names: Sequence[str]) -> str:
    if len(_main(names)) == 1:
        return f"{_some_of(names)} is"
    return f"{_some_of(names)} are"


def _by_bearer(bearers: Iterable[Combatant], effects_of: Callable[[Combatant], list[str]]) -> str:
    """Such as `Bran's prone and dazed; disarmed on Bran's sword`."""
    parts = []
    for bearer in bearers:
        effects = listed(effects_of(bearer), "and")
        if effects and weapon_in(bearer.name):
            parts.append(f"{effects} on {as_spoken(bearer.name)}")
        elif effects:
            parts.append(f"{bearer.name}'s {effects}")
    return "; ".join(parts)


# How someone stands.


def _changed(step: Step) -> list[str]:
    after = step.after.affected
    return [each.name for each in after if each.effects != step.before.combatant(each.name).effects]


def _standing_of(names: Iterable[str], step: Step) -> list[Line]:
    """A line for those people who have an effect, or whose weapon has. Those alike share one."""
    people = map(step.after.person, _owners(names))
    lines = []
    for standing, alike in groupby(people, key=lambda person: _standing(person, step)):
        if standing:
            who = listed((person.name for person in alike), "and")
            lines.append(Line(joined(Title(f"{who} now:"), standing)))
    return lines


def _standing(person: Combatant, step: Step) -> Text:
    totals = Totals(totals_text(person.totals))
    weapons = [_weapon_standing(each, step) for each in step.after.weapons_of(person.name)]
    return joined(totals, _effects(person, step), *weapons, between=" · ")


def _weapon_standing(weapon: Combatant, step: Step) -> str:
    if not weapon.effects:
        return ""
    standing = joined(Totals(totals_text(weapon.totals)), _effects(weapon, step), between=", ")
    return joined(weapon_in(weapon.name), standing)


def _effects(bearer: Combatant, step: Step) -> Text:
    """Only the effects that `step` brought say how long they last."""
    earlier = step.before.combatant(bearer.name).effects
    new = {effect.name for effect in bearer.certain if effect not in earlier}
    effects: list[str] = []
    for group in fights.grouped(bearer.effects):
        latest = group.effects[-1]
        if latest.name in new:
            lasting = Aside(f"({fights.until(latest, bearer.name, step.after.round)})")
            effects.append(joined(group.label, lasting))
        else:
            effects.append(group.label)
    return joined(*effects, between=", ")
