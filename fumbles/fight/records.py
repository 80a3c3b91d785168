"""How events and checkpoints are written in the store, as JSON.

Each key of an event is spelt out here, so that a change to a class cannot change what is stored.
An effect is the exception: it is stored field by field, and a field that has its default is left
out. So a new key of an effect needs no line here, and older records read as having its default.

Each format only adds to the one before, so one reader serves all. Damaged data raises `ValueError`.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, Literal, get_args, get_origin

from fumbles.answer import Json, TableRoll, without_empty
from fumbles.errors import NotationError
from fumbles.fight import events
from fumbles.fight.checks import as_type, mapping_of, maybe, strings
from fumbles.fight.effects import Lingering
from fumbles.fight.events import Change, Dated, Deed, Due, Event, Member, Told
from fumbles.fight.marks import from_marks, to_marks
from fumbles.fight.recipes import recipe_body, recipe_in
from fumbles.fight.saves import save_body, save_in
from fumbles.fight.state import Combatant, Fight
from fumbles.model import EndingSave

_EFFECT_TYPES = {field.name: field.type for field in fields(Lingering)}
_EFFECT_DEFAULTS = vars(Lingering(name="", until="cleared"))
_STORED_AS = {"conditions": "if", "height": "count"}
_ALWAYS_STORED = ("name", "until", "conditions")
# These say where and when an effect lands. An event has them all, and a checkpoint has none.
_ONLY_IN_EVENTS = ("per_target", "rounds", "person")


def encode(step: Dated) -> str:
    """A step as the body of a row in `events`."""
    return json.dumps({**_event_body(step.event), "at": step.at})


def decode(text: str) -> Dated:
    """The step in the body of a row in `events`."""
    with _damage_as_value_error():
        body = json.loads(text)
        return Dated(_event(body), at=maybe(int, body.get("at")))


def encode_checkpoint(fight: Fight) -> str:
    """A fight as the body of a row in `checkpoints`."""
    body = {
        "round": fight.round,
        "number": fight.number,
        "last_step": fight.last_step,
        "combatants": [_combatant_body(each) for each in fight.combatants.values()],
    }
    return json.dumps(body | without_empty(scene=fight.scene, keepable=fight.had_a_keepable_roll))


def decode_checkpoint(text: str) -> Fight:
    """The fight in the body of a row in `checkpoints`."""
    with _damage_as_value_error():
        body = json.loads(text)
        fight = Fight(
            round=maybe(int, body["round"]),
            number=as_type(int, body["number"]),
            last_step=maybe(int, body["last_step"]),
            scene=strings(body.get("scene", [])),
            had_a_keepable_roll=as_type(bool, body.get("keepable", False)),
        )
        return fight.with_only(map(_combatant, body["combatants"]))


# Events.


def _event_body(event: Event) -> Json:  # noqa: C901 (a case for each kind of event)
    match event:
        case events.Rolled():
            return _rolled_body(event)
        case events.NextRound(due):
            return {"kind": "next", "due": [_due_body(each) for each in due]}
        case events.Cleared(who, effect, only_one):
            return {"kind": "clear", "who": who, "effect": effect, **without_empty(one=only_one)}
        case events.Kept(who, gain):
            return {"kind": "keep", "who": who, "gain": _gain_body(gain)}
        case events.Rested(minutes):
            return {"kind": "rest", "minutes": minutes}
        case events.Added(who, gain):
            return {"kind": "effect", "who": who, "gain": _gain_body(gain)}
        case events.Settled(who, facts):
            return {"kind": "settle", "who": who, "facts": facts}
        case events.Ended(left):
            return {"kind": "end", "left": left}
        case events.Joined(members):
            return {"kind": "join", "members": [_member_body(each) for each in members]}
        case events.Removed(names):
            return {"kind": "remove", "names": names}
        case events.Renamed(old, new):
            return {"kind": "rename", "old": old, "new": new}
        case events.SceneSet(words):
            return {"kind": "scene", "words": words}
        case events.WentOut(names):
            return {"kind": "out", "names": names}
        case events.CameBack(names):
            return {"kind": "back", "names": names}
        case events.Together(parts):
            return {"kind": "together", "parts": [_event_body(part) for part in parts]}


def _event(body: Json) -> Event:
    if body["kind"] == "together":
        return events.Together(tuple(map(_deed, body["parts"])))
    return _deed(body)


def _deed(body: Json) -> Deed:  # noqa: C901 (a case for each kind of event)
    match body["kind"]:
        case "roll" | "but":
            return _rolled(body)
        case "next":
            return events.NextRound(tuple(map(_due, body.get("due", []))))
        case "clear":
            only_one = as_type(bool, body.get("one", False))
            return events.Cleared(as_type(str, body["who"]), maybe(str, body["effect"]), only_one)
        case "keep":
            return events.Kept(as_type(str, body["who"]), _effect(body["gain"]))
        case "rest":
            return events.Rested(as_type(int, body["minutes"]))
        case "effect":
            return events.Added(as_type(str, body["who"]), _effect(body["gain"]))
        case "settle":
            return events.Settled(as_type(str, body["who"]), mapping_of(bool, body["facts"]))
        case "end":
            return events.Ended(strings(body.get("left", [])))
        case "join":
            return events.Joined(tuple(map(_member, body["members"])))
        case "remove":
            return events.Removed(strings(body["names"]))
        case "rename":
            return events.Renamed(as_type(str, body["old"]), as_type(str, body["new"]))
        case "scene":
            return events.SceneSet(strings(body["words"]))
        case "out":
            return events.WentOut(strings(body["names"]))
        case "back":
            return events.CameBack(strings(body["names"]))
        case unknown:
            raise KeyError(unknown)


def _rolled_body(roll: events.Rolled) -> Json:
    own, *others = roll.changes
    body = {
        "kind": "roll",
        "who": roll.who,
        "target": roll.target,
        "ends": own.ends,
        "record": roll.record,
        "gains": [_gain_body(gain) for gain in roll.gains],
        "told": [_told_body(told) for told in roll.told],
        "learned": own.learned,
        **without_empty(usual=roll.usual, unlearned=own.unlearned, only_for=own.only_for),
        **without_empty(weapon=roll.weapon, others=[_change_body(each) for each in others]),
        **without_empty(stays_out=roll.stays_out, keepable=roll.is_keepable),
    }
    if isinstance(roll, events.Corrected):
        body["kind"] = "but"
    if roll.is_a_fumble is not None:
        body["fumble"] = roll.is_a_fumble
    if roll.recipe:
        body["recipe"] = recipe_body(roll.recipe)
    return body


def _rolled(body: Json) -> events.Rolled:
    record = body["record"]
    _check_record(record)
    # Format 1 kept no words beside the record's own.
    told = body.get("told") or [{"text": outcome["text"]} for outcome in record["outcomes"]]
    if len(told) != len(record["outcomes"]):
        raise ValueError("a roll's words do not match its outcomes")
    recipe = None
    if "recipe" in body:
        recipe = recipe_in(body["recipe"])
    kind = events.Rolled
    if body["kind"] == "but":
        kind = events.Corrected
    own = _change(body)
    return kind(
        who=own.name,
        target=maybe(str, body["target"]),
        gains=tuple(map(_effect, body["gains"])),
        changes=(own, *map(_change, body.get("others", []))),
        record=record,
        told=tuple(map(_told, told)),
        usual=mapping_of(bool, body.get("usual", {})),
        is_a_fumble=maybe(bool, body.get("fumble")),
        recipe=recipe,
        weapon=maybe(str, body.get("weapon")),
        stays_out=as_type(bool, body.get("stays_out", False)),
        is_keepable=as_type(bool, body.get("keepable", False)),
    )


def _change_body(change: Change) -> Json:
    return {
        "who": change.name,
        "ends": change.ends,
        **without_empty(
            learned=change.learned, unlearned=change.unlearned, only_for=change.only_for
        ),
    }


def _change(body: Json) -> Change:
    return Change(
        name=as_type(str, body["who"]),
        ends=strings(body["ends"]),
        learned=strings(body.get("learned", [])),
        unlearned=strings(body.get("unlearned", [])),
        only_for=_only_for(body),
    )


def _check_record(record: Json) -> None:
    """Read all that a log will read, so that a damaged record fails here and not halfway there."""
    as_type(str, record["system"])
    mapping_of(str, record["column"])
    as_type(str, record["result"]["id"])
    maybe(str, record["result"]["title"])
    if record["roll"]:
        as_type(int, TableRoll(**record["roll"]).modifier)
    for outcome in record["outcomes"]:
        maybe(str, outcome["title"])
        as_type(str, outcome["text"])
        mapping_of(bool, outcome["if"])
        for roll in outcome["rolls"]:
            as_type(str, roll["label"])


def _told_body(told: Told) -> Json:
    body: Json = {"text": to_marks(told.text), "labels": told.labels, "chained": told.chained}
    if told.cause is not None:
        body["cause"] = told.cause
    return body | without_empty(heading=told.heading)


def _told(body: Json) -> Told:
    return Told(
        text=from_marks(as_type(str, body["text"])),
        labels=mapping_of(str, body.get("labels", {})),
        chained=bool(body.get("chained")),
        cause=maybe(int, body.get("cause")),
        heading=as_type(str, body.get("heading", "")),
    )


def _due_body(due: Due) -> Json:
    body: Json = {"who": due.who, "effect": due.effect, "text": to_marks(due.text)}
    if due.passed is not None:
        body["passed"] = due.passed
    if due.conditions:
        body["if"] = dict(due.conditions)
    return body


def _due(body: Json) -> Due:
    return Due(
        who=as_type(str, body["who"]),
        effect=as_type(str, body["effect"]),
        text=from_marks(as_type(str, body["text"])),
        passed=maybe(bool, body.get("passed")),
        conditions=mapping_of(bool, body.get("if", {})),
    )


# People.


def _member_body(member: Member | Combatant) -> Json:
    return {"name": member.name, "side": member.side, "words": member.words}


def _member(body: Json) -> Member:
    return Member(
        name=as_type(str, body["name"]),
        side=maybe(str, body["side"]),
        words=strings(body["words"]),
    )


def _only_for(body: Json) -> events.OnlyFor:
    return {word: strings(kind) for word, kind in body.get("only_for", {}).items()}


def _combatant_body(combatant: Combatant) -> Json:
    effects = [_effect_body(effect) for effect in combatant.effects]
    return {
        **_member_body(combatant),
        "effects": effects,
        "joined": combatant.joined,
        **without_empty(
            only_for=combatant.only_for, used=combatant.last_used, out=combatant.is_out
        ),
    }


def _combatant(body: Json) -> Combatant:
    name, side, words = _member(body)
    return Combatant(
        name=name,
        side=side,
        words=words,
        effects=tuple(map(_effect, body["effects"])),
        joined=body["joined"],
        only_for=_only_for(body),
        last_used=as_type(int, body.get("used", 0)),
        is_out=as_type(bool, body.get("out", False)),
    )


# Effects.


def _gain_body(gain: Lingering) -> Json:
    return _effect_body(gain) | _fields_of(gain, _ONLY_IN_EVENTS)


def _effect_body(effect: Lingering) -> Json:
    names = list(_ALWAYS_STORED)
    for name, default in _EFFECT_DEFAULTS.items():
        if name not in _ONLY_IN_EVENTS and getattr(effect, name) != default:
            names.append(name)
    return _fields_of(effect, names)


def _fields_of(effect: Lingering, names: Iterable[str]) -> Json:
    body = {}
    for name in names:
        value = getattr(effect, name)
        if isinstance(value, str):
            value = to_marks(value)
        elif isinstance(value, EndingSave):
            value = save_body(value)
        body[_STORED_AS.get(name, name)] = value
    return body


def _effect(body: Json) -> Lingering:
    values = {}
    for name, annotation in _EFFECT_TYPES.items():
        key = _STORED_AS.get(name, name)
        if key in body or name in _ALWAYS_STORED:
            values[name] = _field(annotation, body[key])
    return Lingering(**values)


def _field(annotation: Any, value: Any) -> Any:
    """A stored value of an effect, checked against the type that its field declares."""
    origin = get_origin(annotation)
    if origin is Literal:
        if value not in get_args(annotation):
            raise KeyError(value)
        return value
    if EndingSave in get_args(annotation):
        return save_in(value)
    if origin is Mapping:
        _, kind = get_args(annotation)
        return mapping_of(kind, value)
    if isinstance(as_type(annotation, value), str):
        return from_marks(value)
    return value


@contextmanager
def _damage_as_value_error() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError, RecursionError, NotationError) as error:
        raise ValueError(f"not a step of a fight: {error!r}") from None
