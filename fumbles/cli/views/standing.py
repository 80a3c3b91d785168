"""What someone suffers, in words."""

from collections.abc import Iterable, Sequence

from fumbles.answer import RolledEffect, marks
from fumbles.answer.marks import mark
from fumbles.errors import command
from fumbles.fight.events import Lingering, Rolled
from fumbles.fight.state import Combatant
from fumbles.fight.tracker import Step
from fumbles.text import listed
from fumbles.wording import Line
from fumbles.wording.cases import joined
from fumbles.wording.effects import times, totals_text, until_text


def after_roll(step: Step, untracked: Sequence[RolledEffect]) -> list[Line]:
    """A line for each one whom the roll leaves with effects, and a foot for what it learnt."""
    event, before, after = step
    assert isinstance(event, Rolled)
    names = dict.fromkeys([event.who, *(gain.person for gain in event.gains if gain.person)])
    bearers = [bearer for bearer in map(after.combatant, names) if bearer.effects]
    lines = [now(bearer, before.combatant(bearer.name), after.round) for bearer in bearers]
    gone = lost(before.combatant(event.who), after.combatant(event.who)) if event.ends else []
    foot = joined(
        f"{event.who} is no longer {listed(gone, 'and')}." if gone else "",
        f"Remembered for {event.who}: {', '.join(event.learned)}." if event.learned else "",
        *(f"To track {each.name}, name the {each.on}." for each in untracked),
        *(how_to_settle(each) for each in bearers if any(g.effect.conditions for g in event.gains)),
    )
    return lines + ([Line(mark(marks.ASIDE, foot))] if foot else [])


def now(bearer: Combatant, before: Combatant, this_round: int | None) -> Line:
    """Totals and effects on one line. Only those that are new say how long they last."""
    new = {each.name for each in bearer.certain if each not in before.effects}
    effects = [
        joined(
            name,
            mark(marks.ASIDE, f"({until(same[-1], this_round)})") if same[-1].name in new else "",
        )
        for name, same in by_name(bearer.effects).items()
    ]
    parts = [mark(marks.ROLLED, totals_text(bearer.totals)), ", ".join(effects)]
    return Line(f"{mark(marks.NAME, f'{bearer.name} now:')} {' · '.join(filter(None, parts))}")


def by_name(effects: Iterable[Lingering]) -> dict[str, list[Lingering]]:
    """Effects under names such as `bleeding ×2`, or `disarmed?` for one that may not hold."""
    groups: dict[tuple[str, bool], list[Lingering]] = {}
    for each in effects:
        groups.setdefault((name_of(each), bool(each.conditions)), []).append(each)
    return {
        name
        + ("?" if is_open else "")
        + times(sum(each.height for each in same if each.stacks)): same
        for (name, is_open), same in groups.items()
    }


def name_of(effect: Lingering) -> str:
    return f"{effect.name} vs {effect.target}" if effect.target else effect.name


def until(effect: Lingering, this_round: int | None) -> str:
    if effect.last_round is None:
        return until_text(effect.until, effect.ends_when)
    is_last = effect.last_round == this_round
    return "until the end of this round" if is_last else f"through round {effect.last_round}"


def lost(before: Combatant, after: Combatant) -> list[str]:
    gone = by_name(each for each in before.effects if each not in after.effects)
    left = {name_of(each) for each in after.effects if each.stacks}
    return [
        name + (" (not all of it)" if name_of(same[0]) in left else "")
        for name, same in gone.items()
    ]


def how_to_settle(bearer: Combatant) -> str:
    if not bearer.open_facts:
        return ""
    fact, name = bearer.open_facts[0], f'"{bearer.name}"' if " " in bearer.name else bearer.name
    return f"Once you know: {command(f'fight settle {name} {fact}')} (or no-{fact})."
