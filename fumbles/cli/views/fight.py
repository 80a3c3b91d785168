"""A fight: who suffers what, what a step changed, the party and the log."""

from collections.abc import Sequence
from itertools import groupby

from fumbles.answer import marks
from fumbles.answer.marks import mark
from fumbles.cli.views.standing import by_name, how_to_settle, lost, now, until
from fumbles.errors import command
from fumbles.fight import events
from fumbles.fight.events import PARTY, Lingering
from fumbles.fight.history import Logged, PastFight
from fumbles.fight.state import Combatant, Fight
from fumbles.fight.tracker import Step
from fumbles.model import fact_words
from fumbles.text import capitalised, counted, listed
from fumbles.wording import Line
from fumbles.wording.answers import headline, roll_text
from fumbles.wording.cases import joined, label_of, opening
from fumbles.wording.effects import totals_text

NO_FIGHT = "No fight is on. A roll with a name, such as who=Bran, starts one."


def status(fight: Fight) -> list[Line]:
    if fight.round is None:
        top = Line("No fight is on. Still to be mended:" if fight.affected else NO_FIGHT)
    else:
        top = Line(_round(fight) + ("" if fight.affected else ": nobody has any effects."))
    return [top, *(line for each in fight.affected for line in _suffering(each, fight.round))]


def step(taken: Step) -> list[Line]:
    event, before, after = taken
    match event:
        case events.NextRound(due):
            gone = _gone(before, after)
            news = f" Ran out: {gone}." if gone else (" Nothing ran out." if not due else "")
            said = [
                Line(f"{mark(marks.CASE, f'{d.who}, {d.effect}:')} {d.text}", "  ") for d in due
            ]
            return [Line(f"{_round(after)}.{news}"), *said]
        case events.Cleared(who, _):
            return [Line(f"Cleared {_gone(before, after)}."), *_now(who, taken)]
        case events.Added(who, _) | events.Settled(who, _):
            return _now(who, taken) or [Line(f"That leaves {who} with no effect.")]
        case events.Ended(left):
            leaving = f" {_names(left)} left." if left else ""
            mended = status(after)[1:]
            over = f"The fight is over.{leaving}" + (" Still to be mended:" if mended else "")
            return [Line(over), *mended]
        case events.Joined(members):
            return party([after.combatant(member.name) for member in members])
        case _:
            return [Line(f"{capitalised(_described(event, done=True))}.")]


def undone(taken: Step) -> list[Line]:
    event, _, after = taken
    news = Line(mark(marks.RULING, f"Took back {_described(event)}."))
    if isinstance(event, events.Joined | events.Removed | events.Renamed):
        return [news]
    if isinstance(event, events.NextRound | events.Ended):
        return [news, *status(after)]
    return [news, *_now(event.who, taken)]


def party(members: Sequence[Combatant]) -> list[Line]:
    """Everyone by side, with neighbours who have the same words on one line."""
    if not members:
        example = command("party add Bran armed shield")
        return [Line(f"Nobody is in the party yet. Add someone like this: {example}")]
    lines = []
    for side in sorted({m.side: None for m in members}, key=lambda s: (s != PARTY, s is None)):
        lines.append(Line(mark(marks.TITLE, capitalised(side or "on no side"))))
        for words, same in groupby((m for m in members if m.side == side), key=lambda m: m.words):
            names = mark(marks.KEY, ", ".join(member.name for member in same))
            lines.append(Line(f"{names}: {' '.join(words)}" if words else names, "  "))
    return lines


def bar(fight: Fight) -> list[str]:
    """The fight in a few short parts, for the prompt's bar."""
    parts = [f"round {fight.round}" if fight.round else "no fight"]
    for each in fight.affected:
        totals = f" ({totals_text(each.totals)})" if each.totals else ""
        parts.append(f"{each.name}: {', '.join(by_name(each.effects))}{totals}")
    return parts


def log(fight: PastFight) -> list[Line]:
    lines = []
    for number, entries in groupby(fight.entries, key=lambda entry: entry.round):
        lines.append(Line(mark(marks.TITLE, f"Round {number}")))
        lines += [Line(_logged(entry), "  ") for entry in entries]
    closing = joined(
        "Nobody fumbled." if not lines else "", "The fight is over." if fight.is_over else ""
    )
    return lines + ([Line(mark(marks.ASIDE, closing))] if closing else [])


def _logged(entry: Logged) -> str:
    event, roll = entry.event, entry.roll
    details = [
        " ".join([event.record["system"], *event.record["column"].values()]),
        f"vs {event.target}" if event.target else "",
        roll_text(roll) + (" (typed)" if roll.typed else "") if roll else "",
        *dict.fromkeys(
            f"{each['label']} {each.get('value')}" + (" (typed)" if each.get("typed") else "")
            for outcome in event.record["outcomes"]
            for each in outcome["rolls"]
        ),
    ]
    what = headline(*entry.titles) or entry.text
    aside = mark(marks.ASIDE, "".join(f" · {detail}" for detail in details if detail))
    return f"{mark(marks.KEY, event.who)}  {what}{aside}"


def _round(fight: Fight) -> str:
    return mark(marks.TITLE, f"Round {fight.round}")


def _suffering(bearer: Combatant, this_round: int | None) -> list[Line]:
    totals = mark(marks.ROLLED, totals_text(bearer.totals))
    lines = [Line(f"{mark(marks.KEY, bearer.name)}  {totals}")]
    for name, same in by_name(bearer.effects).items():
        details = dict.fromkeys(_details(effect, this_round) for effect in same)
        lines.append(Line(f"{mark(marks.TITLE, name)}  {'; '.join(details)}", "  "))
    hint = how_to_settle(bearer)
    return lines + ([Line(mark(marks.ASIDE, hint), "  ")] if hint else [])


def _details(effect: Lingering, this_round: int | None) -> str:
    label = label_of(effect.conditions, effect.labels) if effect.conditions else ""
    lasting = ", ".join(filter(None, [totals_text(effect.totals), until(effect, this_round)]))
    note = effect.note or (effect.each_round and f"each round: {effect.each_round}")
    return joined(opening(label, False), lasting, note and mark(marks.ASIDE, f"({note})"))


def _now(who: str, taken: Step) -> list[Line]:
    bearer = taken.after.combatant(who)
    return [now(bearer, taken.before.combatant(who), taken.after.round)] if bearer.effects else []


def _gone(before: Fight, after: Fight) -> str:
    by_person = ((each.name, lost(each, after.combatant(each.name))) for each in before.affected)
    return "; ".join(f"{name}'s {listed(gone, 'and')}" for name, gone in by_person if gone)


def _names(names: Sequence[str]) -> str:
    return (
        listed(names, "and")
        if len(names) < 4
        else f"{names[0]} and {counted(len(names) - 1, 'other')}"
    )


def _described(event: events.Event, done: bool = False) -> str:
    match event:
        case events.Rolled():
            title, _ = Logged(0, event).titles
            return f"{event.who}'s roll" + (f" ({title})" if title else "")
        case events.NextRound():
            return "the next round"
        case events.Ended():
            return "the end of the fight"
        case events.Cleared(who, effect):
            return f"clearing {who}'s {effect or 'effects'}"
        case events.Added(who, gain):
            return f"{who}'s {gain.effect.name}"
        case events.Settled(who, facts):
            return f"settling {listed(fact_words(facts))} for {who}"
        case events.Joined(members):
            return f"the change to {_names([member.name for member in members])}"
        case events.Removed(names):
            return f"{'removed' if done else 'removing'} {_names(names)}"
        case events.Renamed(old, new):
            return f"{'renamed' if done else 'renaming'} {old} to {new}"
