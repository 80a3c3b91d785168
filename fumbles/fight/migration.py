"""Brings a store of format 1 to 5 over to today's. No other module knows of those formats.

They all have a table `events (id, fight, body)`, in which each body says what one step did, as
JSON. Each format only added keys and kinds of event to the one before. Here each event is done
again, which gives the deed and the state that today's store has for it.
"""

import os
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path

from fumbles.fight import codec
from fumbles.fight.deeds import (
    Added,
    BroughtBack,
    Cleared,
    Deed,
    Ended,
    Given,
    NewRound,
    Removed,
    Renamed,
    Rested,
    Rolled,
    SceneSet,
    Settled,
    TakenOut,
)
from fumbles.fight.effects import Lingering, with_effect
from fumbles.fight.entries import Entry
from fumbles.fight.people import PARTY
from fumbles.fight.recipes import Recipe
from fumbles.fight.state import Fight, LastRoll
from fumbles.marks import Name, Text, without_asides
from fumbles.model.effects import MINUTES_IN
from fumbles.model.tables import Table
from fumbles.resolve.answer import Json
from fumbles.resolve.names import full_name, owner_of, weapon_in
from fumbles.resolve.situation import matching_columns
from fumbles.text import fold

Tables = Callable[[], Sequence[Table]]
Sides = dict[str, str | None]
"""The side of each person and weapon, by the folded full name."""

_SHAPES = (["events"], ["checkpoints", "events"])


def steps_in(
    database: sqlite3.Connection, tables: Tables, drop: bool
) -> Iterator[tuple[Deed, Fight]]:
    """Each step of an old store, and the fight after it. With `drop`, its tables are removed."""
    found = database.execute("SELECT name FROM sqlite_master WHERE type != 'index' ORDER BY name")
    names = [name for (name,) in found if not name.startswith("sqlite_")]
    [version] = database.execute("PRAGMA user_version").fetchone()
    if not (names or version):
        return iter(())
    if names not in _SHAPES:
        raise sqlite3.DatabaseError("it is another program's database")
    [verdict] = database.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError("database disk image is malformed")
    events = database.execute("SELECT body FROM events ORDER BY id").fetchall()
    for name in names if drop else ():
        database.execute(f"DROP TABLE {name}")
    return _done_again([body for (body,) in events], cache(tables))


def keep_a_copy(store: Path, as_it_was: bytes) -> None:
    """Write the old file beside the store, whole or not at all, and over no other copy."""
    if not as_it_was:
        return
    copies = (store.with_stem(f"{store.stem}-before-upgrade-{number}") for number in count(1))
    copy = next(path for path in copies if not path.exists() or path.read_bytes() == as_it_was)
    scratch = copy.with_suffix(".tmp")
    try:
        with scratch.open("wb") as file:
            file.write(as_it_was)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(copy)
    finally:
        scratch.unlink(missing_ok=True)


def _done_again(bodies: Sequence[object], tables: Tables) -> Iterator[tuple[Deed, Fight]]:
    fight = Fight()
    sides: Sides = {}
    for body in bodies:
        event = codec.decode(body, Json)
        try:
            deed = _do(fight, event.get("parts", [event]), sides, tables)
            _give_sides(fight, sides)
            deed.conclude(fight, event.get("at"))
            # The state was changed with values that nothing has checked yet.
            yield codec.convert((deed, fight), tuple[Deed, Fight])
        except (LookupError, TypeError, AttributeError, ValueError, AssertionError) as error:
            raise sqlite3.DatabaseError(f"a step cannot be read: {error}") from None


def _do(fight: Fight, parts: list[Json], sides: Sides, tables: Tables) -> Deed:
    """Do one step. From format 4 on, one that concerns several people has a part for each."""
    event = parts[0]
    names = event.get("names") or [part["who"] for part in parts if "who" in part]
    match event["kind"]:
        case "roll" | "but":
            return _roll(fight, event, tables)
        case "next":
            fight.next_round()
            for due in event.get("due", []):
                if due.get("passed"):
                    fight.bearer(due["who"]).pass_the_save(due["effect"], due.get("if", {}))
            return NewRound()
        case "rest":
            fight.rest(event["minutes"])
            return Rested(event["minutes"])
        case "clear":
            for part in parts:
                (fight.clear_one if part.get("one") else fight.clear)(part["who"], part["effect"])
            return Cleared(event["effect"], names=names)
        case "effect" | "keep":
            effect = _effect(fight, event["gain"], target=None)
            for name in names:
                if event["kind"] == "keep":
                    fight.keep(name, effect)
                else:
                    _give(fight, name, effect)
            return Given(effect.name, is_kept=event["kind"] == "keep", names=names)
        case "settle":
            for name in names:
                fight.settle(name, event["facts"])
            return Settled(event["facts"], names=names)
        case "scene":
            fight.start()
            fight.scene = event["words"]
            return SceneSet()
        case "out" | "back":
            for name in names:
                fight.set_out(name, is_out=event["kind"] == "out")
            return TakenOut(names=names) if event["kind"] == "out" else BroughtBack(names=names)
        case "join":
            for member in event["members"]:
                sides[fold(member["name"])] = member["side"]
                for roster in fight.rosters:
                    roster.enlist(member["name"]).remember(member["words"])
                    roster.person(member["name"]).joined = event.get("at")
            return Added(names=[member["name"] for member in event["members"]])
        case "rename":
            renamed = {part["old"]: part["new"] for part in parts}
            for old, new in renamed.items():
                sides[fold(new)] = sides.pop(fold(old), None) or sides.get(fold(new))
                with _weapons_aside(fight, old, renamed):
                    fight.rename(old, new)
            names = [old for old in renamed if old == owner_of(old) or owner_of(old) not in renamed]
            return Renamed(renamed, names=names)
        case "remove" | "end":
            names = names or event.get("left", [])
            foes = [name for name in names if sides.pop(fold(name), None) not in (None, PARTY)]
            for name in names:
                with _weapons_aside(fight, name, names):
                    fight.remove(name)
            if event["kind"] == "remove":
                return Removed(foes, names=names)
            _give_sides(fight, sides)
            fight.end()
            return Ended(foes=names, names=names)
    raise KeyError(event["kind"])


def _give(fight: Fight, name: str, effect: Lingering) -> None:
    """In these formats, a corrected roll came after any effect that was given in between."""
    if not effect.outlasts_the_fight:
        fight.start()
    for roster in fight.rosters:
        bearer = roster.enlist(name)
        bearer.effects = with_effect(bearer.effects, effect)


def _give_sides(fight: Fight, sides: Sides) -> None:
    """Before format 4, a weapon had a side of its own, and its owner did not have to be known."""
    for person in (person for roster in fight.rosters for person in roster.people):
        theirs = [sides.get(fold(each.full_name)) for each in person.bearers]
        person.side = next(filter(None, theirs), None)
        for weapon, side in zip(person.weapons, theirs[1:], strict=True):
            weapon.was_added = side is not None


@contextmanager
def _weapons_aside(fight: Fight, name: str, named: Collection[str]) -> Iterator[None]:
    """Before format 4, a step that did not name someone's weapons left them as they were."""
    weapons = [] if weapon_in(name) else fight.person(name).weapons
    staying = [each for each in weapons if fold(each.full_name) not in map(fold, named)]
    for weapon in staying:
        fight.remove(weapon.full_name)
    yield
    for weapon in staying:
        fight.merge(weapon, weapon.full_name)


def _roll(fight: Fight, event: Json, tables: Tables) -> Deed:
    earlier = fight.rewind() if event["kind"] == "but" else None
    entry = _entry(event, tables)
    who = event["who"]
    last = LastRoll(Name(owner_of(who)), _recipe(event), entry.came_to, tuple(entry.usual))
    fight.begin_roll(last, event.get("weapon") or who, earlier)
    for change in (event, *event.get("others", [])):
        bearer = fight.enlist(change["who"])
        learned = change.get("learned", [])
        bearer.lift(change["ends"])
        bearer.only_for = bearer.only_for | change.get("only_for", {})
        bearer.remember([w for w in bearer.words if w not in change.get("unlearned", [])] + learned)
        last.learned |= dict.fromkeys(learned, Name(bearer.full_name))
    for gain in event["gains"]:
        fight.inflict(gain.get("person") or who, _effect(fight, gain, event["target"]))
    fight.has_hinted_at_keep |= event.get("keepable", False)
    if earlier:
        fight.carry_over(earlier)
    return Rolled(entry, is_a_correction=bool(earlier), names=[who])


def _effect(fight: Fight, gain: Json, target: str | None) -> Lingering:
    minutes = gain["lasts"] * MINUTES_IN[gain["unit"]] if "lasts" in gain else None
    _, this_round = fight.moment
    effect = codec.convert(gain | {"minutes": minutes}, Lingering)
    return effect.started(this_round, gain.get("rounds"), target if gain["per_target"] else None)


def _entry(event: Json, tables: Tables) -> Entry:
    """The JSON of a roll was stored as plain text, and only its `told` words knew the names."""
    record = event["record"]
    notes = [gain["note"] for gain in event["gains"] if gain.get("note")]
    marked_notes = {codec.plain(note): note for note in notes}
    told = event.get("told") or [{"text": outcome["text"]} for outcome in record["outcomes"]]
    chained_titles: list[str | None] = []
    for outcome, telling in zip(record["outcomes"], told, strict=True):
        if telling.get("chained") and "cause" not in telling:
            # Format 2 did not number the chained rolls, which only their titles tell apart.
            chained_titles.append(outcome["title"])
            telling["cause"] = chained_titles.index(outcome["title"])
        outcome["text"] = _with_names(outcome["text"], codec.from_stored(telling["text"]))
        for roll in outcome["rolls"]:
            if isinstance(roll["value"], str):
                roll["value"] = Name(roll["value"])
        for effect in outcome["effects"]:
            if "person" in effect:
                effect["person"] = Name(effect["person"])
            if "note" in effect:
                effect["note"] = marked_notes.get(effect["note"], effect["note"])
    more = {
        "who": Name(event["who"]),
        "weapon": Name(event.get("weapon") or "") or None,
        "target": Name(event["target"] or "") or None,
        "usual": event.get("usual", {}),
        "is_a_fumble": event["fumble"] if "fumble" in event else _is_a_fumble(record, tables),
    }
    return Entry.of(record, told, **more)


def _with_names(text: str, told: Text) -> str:
    """`text`, with the marks that it has where it stands within the `told` words."""
    marked = codec.as_stored(without_asides(told))
    places = [place for place, char in enumerate(marked) if char.isprintable() or char == "\n"]
    start = "".join(marked[place] for place in places).find(text)
    if start < 0 or not text:
        return text
    edges = [-1, *places, len(marked)]
    return marked[edges[start] + 1 : edges[start + len(text) + 1]]


def _is_a_fumble(record: Json, tables: Tables) -> bool:
    """Before format 3 that was not stored, so the roll's table has to say."""
    if not record.get("confirm", {}).get("confirmed", True):
        return False
    for table in tables():
        if table.name == record["system"]:
            columns = matching_columns(table, record["column"])
            return not columns or any(column.trigger for column in columns)
    return True


def _recipe(event: Json) -> Recipe | None:
    """Formats 1 and 2 did not keep the dice."""
    if "recipe" not in event:
        return None
    old = event["recipe"]
    person, weapon = owner_of(old["who"]), old.get("weapon") or weapon_in(old["who"])
    faces = [
        face | {"value": Name(face["value"])} if not face["dice"] else face for face in old["faces"]
    ]
    changes = {
        "who": Name(person),
        "weapon": weapon and Name(full_name(person, weapon)),
        "is_guessed": False,
        "is_with_a_slash": person != old["who"],
        "target": old["target"] and Name(old["target"]),
        "stated_by": old.get("stated_by", {}),
        "names": {
            role: [(Name(name), weight) for name, weight in each]
            for role, each in old["names"].items()
        },
        "die": old["die"] or None,
        "faces": [list(face.values()) for face in faces],
        "passed_over": list(map(Name, old["passed_over"])),
        "picked": list(map(Name, old["picked"])),
    }
    return codec.convert(old | changes, Recipe)
