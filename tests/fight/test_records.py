"""What is written in the store. A release must read all of this for good."""

import json
import sqlite3
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path

import pytest

from fumbles.dice.checks import AT_LEAST, Goal
from fumbles.dice.notation import parse_dice, parse_expression
from fumbles.fight.effects import Lingering
from fumbles.fight.events import Added, Dated
from fumbles.fight.marks import from_marks, to_marks
from fumbles.fight.records import decode, decode_checkpoint, encode, encode_checkpoint
from fumbles.model import EndingSave
from fumbles.spans import Aside, Key, LiveDice, Name, RolledValue, Text

EVERY_KEY = Lingering(
    name="bleeding",
    until="rounds",
    totals={"attack": -1},
    stacks=True,
    per_target=True,
    implies={"shield": False},
    note=Text("by ", Name("Odo")),
    rounds=2,
    on="target",
    each_round=Text("lose ", LiveDice(parse_dice("1d4"), "1d4")),
    ends_when="bound",
    person="Gor",
    inferred=True,
    conditions={"wet": True},
    labels={"wet": "If wet"},
    target="Pim",
    last_round=3,
    height=2,
    usual={"wet": False},
    fades=True,
    fresh_through=2,
    faded=True,
    lasts=3,
    unit="hours",
    save=EndingSave(
        dice=parse_expression("d20+will", ["will"]),
        goal=Goal(AT_LEAST, against=parse_expression("dc", ["dc"]), naturals=True),
        numbers={"will": parse_dice("-1")},
    ),
)


def bodies_in_the_fixture(version, table):
    fixture = Path(__file__).with_name(f"format-{version}.sqlite")
    with closing(sqlite3.connect(f"{fixture.as_uri()}?mode=ro", uri=True)) as database:
        return [body for (body,) in database.execute(f"SELECT body FROM {table}")]


@pytest.mark.parametrize("version", [2, 3, 4, 5])
def test_a_released_store_is_written_again_byte_for_byte(version):
    events = bodies_in_the_fixture(version, "events")
    assert events
    assert [encode(decode(body)) for body in events] == events
    [checkpoint] = bodies_in_the_fixture(version, "checkpoints")
    assert encode_checkpoint(decode_checkpoint(checkpoint)) == checkpoint


def test_every_field_of_an_effect_is_stored_and_read_back():
    plain = Lingering(name="", until="cleared")
    for field in fields(Lingering):
        assert getattr(EVERY_KEY, field.name) != getattr(plain, field.name), "give it a value above"
    step = Dated(Added("Bran", EVERY_KEY))
    assert decode(encode(step)) == step


def test_the_stored_keys_of_an_effect_keep_their_names():
    body = json.loads(encode(Dated(Added("Bran", EVERY_KEY))))
    assert set(body["gain"]) >= {
        *("name", "until", "totals", "stacks", "per_target", "implies", "note", "rounds"),
        *("each_round", "ends_when", "person", "if", "labels", "target", "last_round", "count"),
    }


@pytest.mark.parametrize(
    "damage",
    [{"until": "never"}, {"stacks": "yes"}, {"totals": {"a": []}}, {"note": 1}, {"save": 1}],
)
def test_an_effect_with_a_value_of_the_wrong_type_is_damage(damage):
    body = json.loads(encode(Dated(Added("Bran", EVERY_KEY))))
    body["gain"] |= damage
    with pytest.raises(ValueError, match="not a step of a fight"):
        decode(json.dumps(body))


@pytest.mark.parametrize("key", ["name", "until", "if"])
def test_an_effect_that_lacks_a_key_which_is_always_stored_is_damage(key):
    body = json.loads(encode(Dated(Added("Bran", EVERY_KEY))))
    del body["gain"][key]
    with pytest.raises(ValueError, match="not a step of a fight"):
        decode(json.dumps(body))


@pytest.mark.parametrize(
    "damage", [{"amounts": {"damage": "lots"}}, {"faces": [{}]}, {"names": {"ally": [1]}}]
)
def test_a_recipe_that_cannot_be_read_is_damage(damage):
    body = json.loads(bodies_in_the_fixture(3, "events")[-1])
    body["recipe"] |= damage
    with pytest.raises(ValueError, match="not a step of a fight"):
        decode(json.dumps(body))


def test_a_rename_reaches_every_text_of_an_effect():
    effect = replace(EVERY_KEY, ends_when=Text(Name("odo"), " binds it"))
    renamed = effect.renamed("Odo", "Otto")
    assert renamed.note == "by Otto"
    assert renamed.ends_when == "Otto binds it"


def test_spans_are_stored_as_the_marks_of_format_2():
    text = Text(Name("Bran"), " takes ", RolledValue(3), Aside(" (", Name("Odo"), ")"))
    stored = "\x01Bran\x10 takes \x023\x10\x0e (\x01Odo\x10)\x10"
    assert to_marks(text) == stored
    assert from_marks(stored) == "Bran takes 3 (Odo)"
    assert to_marks(from_marks(stored)) == stored


def test_stored_dice_can_be_rolled_again():
    _, live = from_marks("lose \x031d4+1\x10").parts
    assert live.dice == parse_dice("d4+1")


def test_a_span_that_has_no_mark_is_stored_as_its_words():
    assert to_marks(Key("a ", Name("Odo"))) == "a \x01Odo\x10"


@pytest.mark.parametrize("stored", ["a\x10 b", "\x01a b", "a \x03b\x10"])
def test_odd_marks_lose_no_words(stored):
    assert from_marks(stored) == "a b"
