"""What a step changed in a fight, in words."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import assert_never

from fumbles.fight.deeds import (
    Added,
    BroughtBack,
    Cleared,
    Deed,
    Due,
    Ended,
    Given,
    NewRound,
    Removed,
    Renamed,
    Rested,
    Rolled,
    SceneSet,
    Settled,
    Step,
    TakenOut,
)
from fumbles.fight.effects import Effects, Lingering, names_of
from fumbles.fight.names import Slip
from fumbles.fight.people import Bearer
from fumbles.fight.state import LONGEST_BREAK, Fight
from fumbles.marks import Aside, CaseLabel, Command, Notice, Text, Title, joined
from fumbles.model.effects import TARGET, time_text
from fumbles.model.results import fact_words
from fumbles.resolve.answer import Fumble
from fumbles.resolve.names import as_spoken, is_one_of, owner_of, weapon_in
from fumbles.text import as_typed, counted, listed, quoted
from fumbles.wording import fights
from fumbles.wording.log import headline_of
from fumbles.wording.phrases import Line, foot

_MOST_NAMED = 3
_HOUR = 60 * 60
_DAY = 24 * _HOUR
_HOW_TO_KEEP = Text("If it lasts longer, use ", Command("fight keep"), ", and add any rounds.")


def after_a_roll(fumble: Fumble, step: Step) -> list[Line]:
    """A line for each one whom the roll leaves with effects, and a foot for what else it did."""
    deed, before, after = step
    who = deed.names[0]
    changed = _changed(step)
    is_a_correction = isinstance(deed, Rolled) and deed.is_a_correction
    notes = list(_withdrawn(changed) if is_a_correction else _ended(fumble, changed))
    if before.person(who).is_out and not after.person(who).is_out:
        notes.append(f"{who} is back in the fight.")
    if any(person.side for person in before.people):
        notes.append(_newcomers(step))
    for old, new in changed:
        if learned := [word for word in new.words if word not in old.words]:
            notes.append(f"Remembered for {as_spoken(new.full_name)}: {', '.join(learned)}.")
    notes += dict.fromkeys(_for_want_of_a_word(fumble))
    if after.has_hinted_at_keep and not before.has_hinted_at_keep:
        notes.insert(0, _HOW_TO_KEEP)
    return _standing_of(deed.names, step) + foot(*notes)


def after_a_step(step: Step) -> list[Line]:
    """What a step other than a roll did."""
    deed, before, after = step
    standing = _standing_of(deed.names, step)
    match deed:
        case NewRound():
            return _next_round(step, deed.due)
        case Rested():
            return _rest(step, deed.minutes)
        case Ended():
            return _end(step, deed.foes)
        case Rolled() | Given() | Settled():
            nothing = [Line(f"That leaves {_some_of(_owners(deed.names))} with no effect.")]
            return (standing or nothing) + foot(_newcomers(step))
        case Cleared() if deed.only_one:
            return [Line(f"Cleared one {deed.effect}."), *standing]
        case Cleared():
            # An effect that was not in view is named only if nothing else was cleared.
            cleared = _lost(before.affected, after, lambda bearer: bearer.shown)
            cleared = cleared or _lost(before.affected, after, lambda bearer: bearer.effects)
            return [Line(f"Cleared {cleared}."), *standing]
        case SceneSet():
            return fights.scene(after) if after.scene else [Line("The scene is over.")]
        case TakenOut():
            return [Line(f"{_with_verb(deed.names)} out of the fight.")]
        case BroughtBack():
            return [Line(f"{_with_verb(deed.names)} back in the fight."), *standing]
        case Added():
            return _joined(step)
        case Removed():
            return [Line(f"Removed {_some_of(deed.names)}.")]
        case Renamed():
            return [Line(f"Renamed {_some_of(deed.names)} to {_new_names(deed)}.")]
    assert_never(deed)


def after_an_undo(step: Step) -> list[Line]:
    """Which step was taken back, and how things stand without it."""
    deed, _, after = step
    news = Line(Notice(f"Took back {_called(deed)}."))
    match deed:
        case NewRound() | Ended() | Rested():
            return [news, *fights.status(after)]
        case SceneSet() if after.scene:
            return [news, *fights.scene(after)]
        case Added() | Removed() | Renamed():
            return [news]
    changed = [new.full_name for old, new in _changed(step) if old.effects != new.effects]
    return [news, *_standing_of(deed.names + changed, step)]


def _called(deed: Deed) -> str:
    """A step in a few words, as those follow "Took back"."""
    names, people = _some_of(deed.names), _some_of(_owners(deed.names))
    match deed:
        case Rolled():
            roll = "the roll with no name"
            if deed.entry:
                title = headline_of(deed.entry).title
                roll = f"{deed.entry.who}'s roll" + (f" ({title})" if title else "")
            return f"the correction of {roll}" if deed.is_a_correction else roll
        case NewRound():
            return "the next round"
        case Rested():
            return f"resting for {time_text(deed.minutes)}"
        case Ended():
            return "the end of the fight"
        case Given():
            return f"{deed.effect} for {people}"
        case Cleared():
            return f"clearing {deed.effect or 'the effects'} from {people}"
        case Settled():
            return f"settling {listed(fact_words(deed.facts))} for {people}"
        case SceneSet():
            return "the change of scene"
        case TakenOut():
            return f"the step that put {names} out of the fight"
        case BroughtBack():
            return f"the return of {names}"
        case Added():
            return f"the change to {names}"
        case Removed():
            return f"removing {names}"
        case Renamed():
            return f"renaming {names} to {_new_names(deed)}"
    assert_never(deed)


def doubts(fight: Fight, slips: Iterable[Slip]) -> list[Text]:
    """The warnings for a roll: of `slips`, and of a fight that was probably never ended."""
    warnings = [
        likely_slip(name, near, f"but {as_typed(f'{role}={near}')}") for role, name, near in slips
    ]
    idle = int(time.time()) - fight.played_at if fight.played_at else 0
    if idle > LONGEST_BREAK:
        age = counted(idle // _HOUR, "hour") if idle < 2 * _DAY else counted(idle // _DAY, "day")
        steps = Text("'", Command("fight undo"), "' and '", Command("fight end"), "'")
        cause = f"the last step of this fight was {age} ago"
        warnings.append(Text(f"{cause}; for a new one, use ", steps, ", and roll again"))
    return warnings


def likely_slip(name: str, near: str, mend: str) -> Text:
    """The warning for a new name that is one slip away from a known one."""
    doubt = f"{quoted(name)} is new (did you mean {quoted(near)}?)"
    return Text(f"{doubt}; if so, use '", Command(mend), "'")


# The foot under a roll.

_Changes = Sequence[tuple[Bearer, Bearer]]


def _changed(step: Step) -> _Changes:
    """Each one who is not as they were, before the step and after it."""
    old = {bearer.full_name: bearer for bearer in step.before.bearers}
    new = {bearer.full_name: bearer for bearer in step.after.bearers}
    names = [name for name in new | old if old.get(name) != new.get(name)]
    return [(step.before.bearer(name), step.after.bearer(name)) for name in names]


def _gone(old: Bearer, new: Bearer) -> list[str]:
    gone = (effect for effect in old.shown if effect.name not in names_of(new.shown))
    return list(dict.fromkeys(map(fights.called, gone)))


def _ended(fumble: Fumble, changed: _Changes) -> Iterator[str]:
    """What the roll ended. The answer itself tells of what the attack showed to be over."""
    attackers = [old for old, _ in changed if old.full_name in (fumble.person, fumble.wielded)]
    spent = {
        each.full_name: list(fights.grouped(e for e in each.shown if e.until == "next-attack"))
        for each in attackers
    }
    if any(spent.values()):
        yield f"Used up by this attack: {_by_bearer(spent)}."
    for old, new in changed:
        told = [*fumble.in_hand, *fumble.overruled]
        told += (fights.called(each) for each in old.effects if each.until == "next-attack")
        if gone := [name for name in _gone(old, new) if name not in told]:
            yield f"{as_spoken(old.full_name)} is no longer {listed(gone, 'and')}."


def _withdrawn(changed: _Changes) -> Iterator[str]:
    """The effects that a correction did away with, and the words that were not theirs after all."""
    if losses := _by_bearer({old.full_name: _gone(old, new) for old, new in changed}):
        yield f"Taken back: {losses}."
    for old, new in changed:
        gone = [word for word in old.words if word not in new.words]
        if gone and set(new.words).issubset(old.words):
            yield f"Forgotten for {as_spoken(old.full_name)}: {', '.join(gone)}."


def _for_want_of_a_word(fumble: Fumble) -> Iterator[str]:
    """How to track what could not be, since nobody was named for it or no column was picked."""
    name_the_target = Command(f"but {TARGET}=NAME")
    for effect in (effect for outcome in fumble.leading for effect in outcome.effects):
        if effect.lacks_a_bearer and effect.on == TARGET:
            yield f"To track {effect.name}: " + name_the_target
        elif effect.lacks_a_bearer:
            yield f"To track {effect.name}, name the {effect.on}."
        elif effect.on == TARGET and not effect.person:
            yield "To put it on the target: " + name_the_target
    if any(outcome.heading for outcome in fumble.outcomes):
        yield Text("Nothing is tracked until you pick one, which ", Command("but"), " can do.")


def _newcomers(step: Step) -> str:
    """Whom a step brought in, where that is not what the step is for."""
    new = step.new_names
    if not new:
        return ""
    if weapon_in(new[0]):
        return f"A new weapon: {_some_of(new)}."
    return f"{_with_verb(new)} new, and on no side."


# The other steps.


def _next_round(step: Step, all_due: Iterable[Due]) -> list[Line]:
    _, before, after = step
    _, this_round = after.moment
    fighting = [each for person in before.people if not person.is_out for each in person.bearers]
    over = _what_is_over(fighting, lambda effect: effect.in_round(this_round))
    due = [
        each for each in all_due if each.effect.name in names_of(before.bearer(each.bearer).shown)
    ]
    nothing = "" if over or due else "Nothing ran out."
    lines = [Line(joined(Title(f"Round {this_round}") + ".", over, nothing))]
    for each in due:
        what = "" if fights.is_untitled(each.effect) else fights.called(each.effect)
        label = CaseLabel(joined(as_spoken(each.bearer), what, between=", "), ":")
        lines.append(Line(joined(label, fights.due_text(each)), fights.INDENT))
    return lines


def _rest(step: Step, minutes: int) -> list[Line]:
    _, before, after = step
    over = _what_is_over(before.affected, lambda effect: effect.after_a_rest(minutes))
    news = joined(Title(f"{time_text(minutes)} later."), over or "Nothing ran out.")
    still_on = "The fight is still on. To end it: " + Command("fight end")
    return _with_what_lasts(news, after) + foot(still_on if after.round else "")


def _end(step: Step, foes: Sequence[str]) -> list[Line]:
    _, before, after = step
    staying = [each for each in before.affected if not is_one_of(each.full_name, foes)]
    left, cleared = _some_of(foes), _lost(staying, after, lambda bearer: bearer.shown)
    news = joined(
        "The fight is over.",
        left and f"No longer tracked: {left}.",
        cleared and f"Cleared: {cleared}.",
    )
    return _with_what_lasts(news, after)


def _what_is_over(
    bearers: Iterable[Bearer], later: Callable[[Lingering], Lingering | None]
) -> Text:
    """What has run out `later` on, and what has faded. This is the one time that it is named."""
    ran_out, faded = {}, {}
    for bearer in bearers:
        name, lasting = bearer.full_name, list(filter(None, map(later, bearer.shown)))
        left = [effect for effect in lasting if not effect.faded]
        ran_out[name] = _labels((each for each in bearer.shown if not later(each)), left)
        faded[name] = _labels((each for each in lasting if each.faded), left)
    gone, probably = _by_bearer(ran_out), _by_bearer(faded)
    return joined(gone and f"Ran out: {gone}.", probably and Aside(f"Probably over: {probably}."))


def _lost(bearers: Iterable[Bearer], after: Fight, effects_of: Callable[[Bearer], Effects]) -> str:
    """The effects of `bearers` that they no longer have `after` a step."""
    lost = {}
    for bearer in bearers:
        left = effects_of(after.bearer(bearer.full_name))
        gone = [effect for effect in effects_of(bearer) if effect not in left]
        lost[bearer.full_name] = _labels(gone, left)
    return _by_bearer(lost)


def _labels(over: Iterable[Lingering], left: Iterable[Lingering]) -> list[str]:
    """What to call the effects that are `over`, of which some of a stack may be `left`."""
    stacks = [(effect.name, effect.target) for effect in left if effect.stacks]
    return [
        f"{label} (not all of it)" if (first.name, first.target) in stacks else label
        for label, (first, *_) in fights.grouped(over).items()
    ]


def _with_what_lasts(news: str, fight: Fight) -> list[Line]:
    sufferings = list(fights.sufferings(fight))
    if not sufferings:
        return [Line(news)]
    return [Line(news), Line(fights.lasting_heading(fight)), *sufferings]


def _joined(step: Step) -> list[Line]:
    """Those who were added or changed, with whatever about that may come as a surprise."""
    deed, before, after = step
    people = [after.person(name) for name in _owners(deed.names)]
    new = [person.name for person in people if not before.find(person.name)]
    moved = [each.name for each in people if before.person(each.name).side not in (None, each.side)]
    sideless = [person.name for person in people if person.side is None]
    notes = []
    if new and new != deed.names:
        notes.append(f"{_with_verb(new)} new.")
    if moved:
        notes.append(f"{_some_of(moved)} changed sides.")
    if sideless:
        command = Command(f"party add {as_typed(sideless[0])} --side party")
        notes.append(Text("To give a side, use '", command, "', or foes."))
    return fights.party(people) + foot(*notes)


def _standing_of(names: Iterable[str], step: Step) -> list[Line]:
    """A line for those people who have an effect, or whose weapon has. Those alike share one."""
    people = map(step.after.person, _owners(names))
    return [
        Line(joined(Title(listed((each.name for each in alike), "and") + " now:"), standing))
        for standing, alike in groupby(people, key=lambda each: fights.standing(each, step))
        if standing
    ]


# Names.


def _owners(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(owner_of, names)))


def _new_names(deed: Renamed) -> str:
    return _some_of([deed.renamed[name] for name in deed.names if name in deed.renamed])


def _main(names: Sequence[str]) -> list[str]:
    """`names`, without the weapons that only go along with their owners."""
    return [name for name in names if not (weapon_in(name) and owner_of(name) in names)]


def _some_of(names: Sequence[str]) -> str:
    spoken = list(map(as_spoken, _main(names)))
    if len(spoken) <= _MOST_NAMED:
        return listed(spoken, "and")
    return f"{spoken[0]} and {counted(len(spoken) - 1, 'other')}"


def _with_verb(names: Sequence[str]) -> str:
    return f"{_some_of(names)} {'is' if len(_main(names)) == 1 else 'are'}"


def _by_bearer(effects: dict[str, list[str]]) -> str:
    """Such as `prone and dazed on Bran`. Read aloud, `Bran's prone` would say that he is."""
    alike: dict[str, list[str]] = {}
    for name, labels in effects.items():
        if labels:
            alike.setdefault(listed(labels, "and"), []).append(as_spoken(name))
    return "; ".join(f"{theirs} on {listed(names, 'and')}" for theirs, names in alike.items())
