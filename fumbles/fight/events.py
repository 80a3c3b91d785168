"""The steps of a fight, and how each is written down.

A roll is kept as it was resolved, with its effects in full, so no later edit to a table can
change a past fight.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from fumbles.answer import Fumble, Json, Roll, TableRoll
from fumbles.model import LIFETIMES, Effect, Facts

Value = TypeVar("Value")


class Gain(NamedTuple):
    effect: Effect
    conditions: Facts


@dataclass(frozen=True)
class Rolled:
    """`record` is the fumble as `roll --json` prints it."""

    who: str
    target: str | None
    gains: tuple[Gain, ...]
    ends: tuple[str, ...]
    record: Json

    @property
    def roll(self) -> TableRoll | None:
        return TableRoll(**self.record["roll"]) if self.record["roll"] else None

    @property
    def follow_ups(self) -> list[Roll]:
        return [Roll(**roll) for outcome in self.record["outcomes"] for roll in outcome["rolls"]]

    @property
    def table(self) -> str:
        return " ".join([self.record["system"], *self.record["column"].values()])

    @property
    def result(self) -> str:
        result = self.record["result"]
        texts = " ".join(outcome["text"] for outcome in self.record["outcomes"])
        return f"{result['id']} {result['title'] or texts}"


@dataclass(frozen=True)
class NextRound:
    pass


@dataclass(frozen=True)
class Cleared:
    """With no `effect`, all of them."""

    who: str
    effect: str | None


@dataclass(frozen=True)
class Ended:
    pass


Event = Rolled | NextRound | Cleared | Ended

_KINDS = {Rolled: "roll", NextRound: "next", Cleared: "clear", Ended: "end"}


def rolled(fumble: Fumble, who: str) -> Rolled:
    outcomes = fumble.outcomes
    gains = [Gain(effect, each.conditions) for each in outcomes for effect in each.effects]
    # An effect that only may have ended stays, for the game master to clear.
    ends = [name for each in outcomes if not each.conditions for name in each.ends]
    return Rolled(who, fumble.target, tuple(gains), tuple(ends), fumble.to_json())


def encode(event: Event) -> str:
    body = {"kind": _KINDS[type(event)], **vars(event)}
    if isinstance(event, Rolled):
        body["gains"] = [{**vars(effect), "if": conditions} for effect, conditions in event.gains]
    return json.dumps(body)


def decode(text: str) -> Event:
    """The event that `encode` wrote. Anything else raises ValueError."""
    try:
        body = json.loads(text)
        match body["kind"]:
            case "roll":
                return _decode_roll(body)
            case "clear":
                return Cleared(_as(str, body["who"]), body["effect"] and _as(str, body["effect"]))
            case "next":
                return NextRound()
            case "end":
                return Ended()
            case unknown:
                raise KeyError(unknown)
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"not an event: {error!r}") from None


def _decode_roll(body: Json) -> Rolled:
    event = Rolled(
        who=_as(str, body["who"]),
        target=body["target"] and _as(str, body["target"]),
        gains=tuple(map(_decode_gain, body["gains"])),
        ends=tuple(_as(str, name) for name in body["ends"]),
        record=body["record"],
    )
    # Reading the record now makes a damaged one fail here, and not in the middle of the log.
    _ = event.roll, event.follow_ups, event.table, event.result
    return event


def _decode_gain(body: Json) -> Gain:
    effect = Effect(
        name=_as(str, body["name"]),
        until=LIFETIMES[LIFETIMES.index(body["until"])],
        totals=_mapping_of(int, body["totals"]),
        stacks=_as(bool, body["stacks"]),
        per_target=_as(bool, body["per_target"]),
        implies=_mapping_of(bool, body["implies"]),
        note=body["note"] and _as(str, body["note"]),
    )
    return Gain(effect, _mapping_of(bool, body["if"]))


def _mapping_of(kind: type[Value], values: Mapping[str, Any]) -> dict[str, Value]:
    return {name: _as(kind, value) for name, value in values.items()}


def _as(kind: type[Value], value: object) -> Value:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is no {kind.__name__}")
    return value
