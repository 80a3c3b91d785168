"""A fight: who suffers what, what a step changed, and the log."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from fumbles.cli.views import layout
from fumbles.cli.views.answer import roll_text
from fumbles.cli.views.layout import Line, Piece, hanging, paragraph
from fumbles.fight.events import Cleared, Ended, Event, NextRound, Rolled
from fumbles.fight.state import Combatant, Fight, Lingering
from fumbles.fight.steps import Step
from fumbles.text import listed
from fumbles.wording.cases import condition_text

NO_FIGHT = "No fight. A roll with a name starts one, such as: fumble roll sw @Bran"


def status(fight: Fight, width: int) -> list[Line]:
    if fight.round is None:
        return paragraph([Piece(NO_FIGHT)], width)
    return [[Piece(f"Round {fight.round}", "bold")], *_affected(fight, width)]


def standing(combatant: Combatant, now: int, width: int) -> list[Line]:
    """What someone suffers, after their roll."""
    totals = _totals(combatant.totals) or ("" if combatant.effects else "no effects")
    head = [Piece(f"{combatant.name} now: ", "bold"), Piece(totals, layout.ROLLED)]
    return paragraph(head, width) + _effects(combatant, now, width)


def step(taken: Step, width: int) -> list[Line]:
    event, before, after = taken
    if isinstance(event, Ended):
        return paragraph(
            [Piece("The fight is over and its effects are gone. The log stays.")], width
        )
    gone = _lost(before, after)
    verb = "Cleared" if isinstance(event, Cleared) else "Ran out"
    news = f"{verb}: {gone}." if gone else "Nothing ran out."
    head, *rest = status(after, width)
    return [head, *paragraph([Piece(news, layout.RULING if gone else "dim")], width), *rest]


def undone(taken: Step, width: int) -> list[Line]:
    event = taken.event
    if isinstance(event, Rolled):
        what = f"{event.who}'s roll ({event.result})"
    elif isinstance(event, Cleared):
        what = f"clearing {event.who}"
    else:
        what = "the next round" if isinstance(event, NextRound) else "the end of the fight"
    news = paragraph([Piece(f"Took back {what}.", layout.RULING)], width)
    return news + status(taken.after, width)


def brief(fight: Fight) -> str:
    """The fight on one line, for the prompt's bar."""
    if fight.round is None:
        return "no fight"
    parts = [f"round {fight.round}"]
    for combatant in fight.affected:
        names = [_name(each) + "?" * bool(each.conditions) for each in combatant.effects]
        totals = f" ({_totals(combatant.totals)})" if combatant.totals else ""
        parts.append(f"{combatant.name}: {', '.join(names)}{totals}")
    return " · ".join(parts)


def rolls_by_round(events: Iterable[Event]) -> Iterator[tuple[int, Rolled]]:
    now = 1
    for event in events:
        now += isinstance(event, NextRound)
        if isinstance(event, Rolled):
            yield now, event


def log(events: Sequence[Event], width: int) -> list[Line]:
    rounds: dict[int, list[tuple[Line, list[Line]]]] = {}
    for now, event in rolls_by_round(events):
        rounds.setdefault(now, []).append(([Piece(event.who, layout.KEY)], [_logged(event)]))
    lines = []
    for now, entries in rounds.items():
        lines += [[Piece(f"Round {now}", "bold")], *layout.indented(hanging(entries, width - 2), 2)]
    return lines + ([[Piece("The fight is over.", "dim")]] if isinstance(events[-1], Ended) else [])


def _logged(event: Rolled) -> Line:
    roll = event.roll
    rolls = [roll_text(roll) + " (typed)" * roll.typed] if roll else []
    rolls += dict.fromkeys(
        f"{each.label} {each.value}" + " (typed)" * each.typed for each in event.follow_ups
    )
    against = [f"vs {event.target}"] if event.target else []
    details = " · ".join([event.table, *against, *rolls])
    return [Piece(event.result, "bold"), Piece(f" · {details}")]


def _affected(fight: Fight, width: int) -> list[Line]:
    lines = []
    for combatant in fight.affected:
        name, totals = Piece(combatant.name, layout.KEY), _totals(combatant.totals)
        lines += paragraph([name, Piece(f"  {totals}", layout.ROLLED)], width)
        lines += _effects(combatant, fight.round or 1, width)
    return lines or [[Piece("Nobody has any effects.")]]


def _effects(combatant: Combatant, now: int, width: int) -> list[Line]:
    entries = []
    for each in combatant.effects:
        condition = [Piece(condition_text(each.conditions) + ": ", layout.CONDITION)]
        what = "; ".join(filter(None, [_totals(each.effect.totals), _until(each, now)]))
        note = Piece(f" ({each.effect.note})" if each.effect.note else "", "dim")
        entries.append(
            ([Piece(_name(each))], [[*condition * bool(each.conditions), Piece(what), note]])
        )
    return layout.indented(hanging(entries, width - 2), 2)


def _lost(before: Fight, after: Fight) -> str:
    lost = []
    for combatant in before.affected:
        kept = after.combatant(combatant.name).effects
        if names := [_name(each) for each in combatant.effects if each not in kept]:
            lost.append(f"{combatant.name}'s {listed(names, 'and')}")
    return "; ".join(lost)


def _name(lingering: Lingering) -> str:
    name = lingering.effect.name
    return f"{name} vs {lingering.target}" if lingering.target else name


def _until(lingering: Lingering, now: int) -> str:
    if lingering.last_round == now:
        return "until the end of this round"
    if lingering.last_round:
        return f"until the end of round {lingering.last_round}"
    return "until cleared" if lingering.effect.until == "cleared" else "until the fight ends"


def _totals(totals: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {amount:+}" for name, amount in totals.items())
