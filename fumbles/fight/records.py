"""How events and checkpoints are written in the store, as JSON.

Every key is spelt out here, so that a change to a class cannot change what is stored. Format 2
only adds to format 1, so one reader serves both. Damaged data raises `ValueError`.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from fumbles.answer import Json, TableRoll, those_set
from fumbles.fight import events
from fumbles.fight.events import Dated, Due, Event, Gain, Lingering, Member, Told
from fumbles.fight.state import Combatant, Fight
from fumbles.model import LIFETIMES, Lifetime

Value = TypeVar("Value")

_LIFETIMES: dict[str, Lifetime] = {name: name for name in (*LIFETIMES, "rounds")}


def encode(step: Dated) -> str:
    return json.dumps({**_event_body(step.event), "at": step.at})


def decode(text: str) -> Dated:
    with _damage_as_value_error():
        body = json.loads(text)
        return Dated(_event(body), _maybe(int, body.get("at")))


def encode_checkpoint(fight: Fight) -> str:
    combatants = [
        _member_body(Member(each.name, each.side, each.words))
        | {"effects": list(map(_effect_body, each.effects)), "joined": each.joined}
        for each in fight.combatants.values()
    ]
    place = {"round": fight.round, "number": fight.number, "last_step": fight.last_step}
    return json.dumps({**place, "combatants": combatants})


def decode_checkpoint(text: str) -> Fight:
    with _damage_as_value_error():
        body = json.loads(text)
        return Fight(
            round=_maybe(int, body["round"]),
            number=_as(int, body["number"]),
            last_step=_maybe(int, body["last_step"]),
        ).with_only(
            Combatant(*_member(each), tuple(map(_effect, each["effects"])), each["joined"])
            for each in body["combatants"]
        )


def _event_body(event: Event) -> Json:
    match event:
        case events.Rolled(who, target, gains, ends, record, told, learned):
            return {
                **{"kind": "roll", "who": who, "target": target, "ends": ends, "record": record},
                "gains": list(map(_gain_body, gains)),
                "told": [{"text": t.text, "labels": t.labels, "chained": t.chained} for t in told],
                "learned": learned,
            }
        case events.NextRound(due):
            said = [{"who": each.who, "effect": each.effect, "text": each.text} for each in due]
            return {"kind": "next", "due": said}
        case events.Cleared(who, effect):
            return {"kind": "clear", "who": who, "effect": effect}
        case events.Added(who, gain):
            return {"kind": "effect", "who": who, "gain": _gain_body(gain)}
        case events.Settled(who, facts):
            return {"kind": "settle", "who": who, "facts": facts}
        case events.Ended(left):
            return {"kind": "end", "left": left}
        case events.Joined(members):
            return {"kind": "join", "members": list(map(_member_body, members))}
        case events.Removed(names):
            return {"kind": "remove", "names": names}
        case events.Renamed(old, new):
            return {"kind": "rename", "old": old, "new": new}


def _event(body: Json) -> Event:
    match body["kind"]:
        case "roll":
            return _rolled(body)
        case "next":
            due = (_texts([d["who"], d["effect"], d["text"]]) for d in body.get("due", ()))
            return events.NextRound(tuple(Due(*each) for each in due))
        case "clear":
            return events.Cleared(_as(str, body["who"]), _maybe(str, body["effect"]))
        case "effect":
            return events.Added(_as(str, body["who"]), _gain(body["gain"]))
        case "settle":
            return events.Settled(_as(str, body["who"]), _mapping_of(bool, body["facts"]))
        case "end":
            return events.Ended(_texts(body.get("left", [])))
        case "join":
            return events.Joined(tuple(map(_member, body["members"])))
        case "remove":
            return events.Removed(_texts(body["names"]))
        case "rename":
            return events.Renamed(_as(str, body["old"]), _as(str, body["new"]))
        case unknown:
            raise KeyError(unknown)


def _rolled(body: Json) -> events.Rolled:
    record = _checked_record(body["record"])
    told = body.get("told") or [{"text": outcome["text"]} for outcome in record["outcomes"]]
    return events.Rolled(
        who=_as(str, body["who"]),
        target=_maybe(str, body["target"]),
        gains=tuple(map(_gain, body["gains"])),
        ends=_texts(body["ends"]),
        record=record,
        told=tuple(
            Told(_as(str, t["text"]), _mapping_of(str, t.get("labels", {})), bool(t.get("chained")))
            for t, _ in zip(told, record["outcomes"], strict=True)
        ),
        learned=_texts(body.get("learned", [])),
    )


def _checked_record(record: Json) -> Json:
    """Read all that a log will read, so that a damaged record fails here and not halfway there."""
    result, roll = record["result"], record["roll"]
    _texts([record["system"], *record["column"].values(), result["id"], result["title"] or ""])
    _as(int, TableRoll(**roll).modifier if roll else 0)
    for outcome in record["outcomes"]:
        _texts([outcome["title"] or "", *(each["label"] for each in outcome["rolls"])])
        _mapping_of(bool, outcome["if"])
    return record


def _gain_body(gain: Gain) -> Json:
    more = {"per_target": gain.per_target, "rounds": gain.rounds, "person": gain.person}
    return _effect_body(gain.effect) | more


def _gain(body: Json) -> Gain:
    rounds, person = _maybe(int, body.get("rounds")), _maybe(str, body.get("person"))
    return Gain(_effect(body), _as(bool, body["per_target"]), rounds, person)


def _effect_body(effect: Lingering) -> Json:
    return {"name": effect.name, "until": effect.until, "if": effect.conditions} | those_set(
        totals=effect.totals,
        stacks=effect.stacks,
        implies=effect.implies,
        note=effect.note,
        each_round=effect.each_round,
        ends_when=effect.ends_when,
        labels=effect.labels,
        target=effect.target,
        last_round=effect.last_round,
        count=effect.height > 1 and effect.height,
    )


def _effect(body: Json) -> Lingering:
    return Lingering(
        name=_as(str, body["name"]),
        until=_LIFETIMES[body["until"]],
        totals=_mapping_of(int, body.get("totals", {})),
        stacks=_as(bool, body.get("stacks", False)),
        implies=_mapping_of(bool, body.get("implies", {})),
        note=_maybe(str, body.get("note")),
        each_round=_maybe(str, body.get("each_round")),
        ends_when=_maybe(str, body.get("ends_when")),
        conditions=_mapping_of(bool, body["if"]),
        labels=_mapping_of(str, body.get("labels", {})),
        target=_maybe(str, body.get("target")),
        last_round=_maybe(int, body.get("last_round")),
        height=_as(int, body.get("count", 1)),
    )


def _member_body(member: Member) -> Json:
    return {"name": member.name, "side": member.side, "words": member.words}


def _member(body: Json) -> Member:
    return Member(_as(str, body["name"]), _maybe(str, body["side"]), _texts(body["words"]))


def _mapping_of(kind: type[Value], values: Mapping[str, Any]) -> dict[str, Value]:
    return {name: _as(kind, value) for name, value in values.items()}


def _texts(values: object) -> tuple[str, ...]:
    return tuple(_as(str, value) for value in _as(list, values))


def _maybe(kind: type[Value], value: object) -> Value | None:
    return None if value is None else _as(kind, value)


def _as(kind: type[Value], value: object) -> Value:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is no {kind.__name__}")
    return value


@contextmanager
def _damage_as_value_error() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"not a step of a fight: {error!r}") from None
