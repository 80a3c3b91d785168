"""Past fumbles as they turned out, with later renames and settled facts worked in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from fumbles.answer import Json, TableRoll, marks
from fumbles.answer.marks import mark, stretches
from fumbles.fight import events
from fumbles.fight.effects import with_name
from fumbles.fight.events import Dated, Rolled
from fumbles.fight.state import starts_a_fight
from fumbles.model import Facts, Result
from fumbles.model.fallbacks import still_unknown
from fumbles.text import fold
from fumbles.wording import cases
from fumbles.wording.answers import what_happened


@dataclass
class Logged:
    """One fumble in a log."""

    round: int
    event: Rolled

    @property
    def roll(self) -> TableRoll | None:
        roll = self.event.record["roll"]
        return TableRoll(**roll) if roll else None

    @property
    def titles(self) -> tuple[str | None, str]:
        """The title of what happened, and the author's own where that is another."""
        record = self.event.record
        certain = [
            outcome["title"]
            for outcome, told in zip(record["outcomes"], self.event.told, strict=True)
            if not (outcome["if"] or told.chained)
        ]
        return what_happened(Result(record["result"]["id"], record["result"]["title"], ()), certain)

    @property
    def text(self) -> str:
        said, title = [], self.titles[0]
        for outcome, told in zip(self.event.record["outcomes"], self.event.told, strict=True):
            label = cases.label_of(outcome["if"], told.labels) if outcome["if"] else ""
            own = outcome["title"] if told.chained or outcome["title"] != title else None
            said += [cases.opening(label, False), cases.as_title(own), told.text]
        return cases.joined(*said)

    def to_json(self) -> Json:
        return {"round": self.round, **self.event.record}


@dataclass
class PastFight:
    """`started` is a time, and is None for a fight that was stored without one."""

    number: int
    started: int | None
    entries: list[Logged] = field(default_factory=list)
    rounds: int = 1
    is_over: bool = False


def history(steps: Iterable[tuple[int, Dated]]) -> list[PastFight]:
    fights: dict[int, PastFight] = {}
    # The entries that name each person. Those of a foe who has left are not a later namesake's.
    naming: dict[str, list[Logged]] = {}
    for number, (event, at) in steps:
        if starts_a_fight(event):
            fights.setdefault(number, PastFight(number, at))
        fight = fights.get(number) or PastFight(number, at)
        match event:
            case events.Rolled():
                fight.entries.append(Logged(fight.rounds, event))
                for name in _names_in(event):
                    naming.setdefault(name, []).append(fight.entries[-1])
            case events.NextRound():
                fight.rounds += 1
            case events.Ended(left):
                fight.is_over = True
                naming = {key: naming[key] for key in naming.keys() - set(map(fold, left))}
            case events.Settled(who, facts):
                _settle(
                    [each for each in fight.entries if fold(each.event.who) == fold(who)], facts
                )
            case events.Renamed(old, new):
                renamed = naming.pop(fold(old), [])
                _rename(renamed, old, new)
                naming.setdefault(fold(new), []).extend(renamed)
    return list(fights.values())


def _names_in(event: Rolled) -> set[str]:
    marked = (text for t in event.told for text, kinds in stretches(t.text) if marks.NAME in kinds)
    others = (gain.person or "" for gain in event.gains)
    return set(map(fold, [event.who, event.target or "", *marked, *others]))


def _settle(entries: Iterable[Logged], facts: Facts) -> None:
    for entry in entries:
        event = entry.event
        kept = [
            ({**outcome, "if": unknown}, told)
            for outcome, told in zip(event.record["outcomes"], event.told, strict=True)
            if (unknown := still_unknown(outcome["if"], facts)) is not None
        ]
        record = {**event.record, "outcomes": [outcome for outcome, _ in kept]}
        entry.event = event._replace(record=record, told=tuple(told for _, told in kept))


def _rename(entries: Iterable[Logged], old: str, new: str) -> None:
    whole_word = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)")

    def changed(value: Any, is_in_text: bool, key: str = "") -> Any:
        if isinstance(value, dict):
            return {key: changed(each, is_in_text, key) for key, each in value.items()}
        if isinstance(value, list):
            return [changed(each, is_in_text) for each in value]
        if key in ("who", "target", "person", "value") and fold(str(value)) == fold(old):
            return new
        is_text = is_in_text and key in ("text", "note") and value
        return whole_word.sub(lambda _: new, value) if is_text else value

    for entry in entries:
        event = entry.event
        is_in_text = any(mark(marks.NAME, old) in told.text for told in event.told)
        entry.event = event._replace(
            who=changed(event.who, False, "who"),
            target=changed(event.target, False, "target"),
            record=changed(event.record, is_in_text),
            told=tuple(told._replace(text=with_name(told.text, old, new)) for told in event.told),
        )
