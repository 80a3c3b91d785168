"""JSON and YAML from people's own little rollers."""

import json
from contextlib import suppress

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import fumbles
from tests.support import load, problems, rows, write

OW = "You slip."
OH = "You fall."
RIGHT = {"1-2": OW, "3-6": OH}
ENDS = [{"low": 1, "high": 2, "text": OW}, {"low": 3, "high": 6, "text": OH}]


def read(data, **options):
    return load(json.dumps(data, indent=1), "t.json", **options)


SAME = {
    "low and high": ENDS,
    "keys in camel case": [
        {"minRoll": 1, "maxRoll": 2, "text": OW},
        {"minRoll": 3, "maxRoll": 6, "text": OH},
    ],
    "a range as text": [{"range": "1-2", "text": OW}, {"range": "3 to 6", "text": OH}],
    "a range as a mapping": [
        {"range": {"min": 1, "max": 2}, "text": OW},
        {"range": {"min": 3, "max": 6}, "text": OH},
    ],
    "a key that we do not know": [{"r": "1-2", "text": OW}, {"r": "3-6", "text": OH}],
    "ends in another language": [
        {"de": 1, "jusque": 2, "text": OW},
        {"de": 3, "jusque": 6, "text": OH},
    ],
    "only the top": [{"max": 2, "text": OW}, {"max": 6, "text": OH}],
    "ids and icons": [{"id": n, "icon": "a.png", **row} for n, row in enumerate(ENDS, 1)],
    "colours for a terminal": [{**row, "text": f"\x1b[32m{row['text']}\x1b[0m"} for row in ENDS],
    "values that are null": [{**row, "notes": None, "severe": False} for row in ENDS],
    "ranges as keys among others": {"name": "Slips", "1-2": OW, "3-6": OH},
    "one pair in each item": [{"1-2": OW}, {"3-6": OH}],
    "under results": {"name": "Slips", "formula": "1d6", "results": ENDS},
    "under rows": {"title": "Slips", "die": "d6", "rows": ENDS},
    "deep down": {"v": 2, "data": {"tables": [{"name": "Slips", "entries": ENDS}]}},
    "a die beside another name": {"name": "Slips", "die": "d6", "entries": RIGHT},
    "a database's dump": [{"model": "app.slip", "pk": 7, "fields": row} for row in ENDS],
    "values for a program": [{**row, "gif": "https://a.b/c", "key": "a_b"} for row in ENDS],
    "a bot's trigger": {"trigger": "!oops", "results": ENDS},
    "beside tags": {"tags": ["for us", "new"], "slips": ENDS},
    "a header and lists": {"columns": ["d6", "Effect"], "rows": [["1-2", OW], ["3-6", OH]]},
}


@pytest.mark.parametrize("shape", SAME)
@pytest.mark.parametrize(("name", "dump"), [("t.json", json.dumps), ("t.yaml", yaml.safe_dump)])
def test_the_same_table(shape, name, dump):
    table = load(dump(SAME[shape]), name)
    assert rows(table) == RIGHT
    assert table.warnings == ()


@pytest.mark.parametrize(
    ("data", "die", "expected"),
    [
        ([None, OW, OH], "d2", {"1": OW, "2": OH}),
        (["Slips", OW, OH], "d3", {"1": "Slips", "2": OW, "3": OH}),
        ({"dice": "2d2", "list": [OW, OH, OW]}, "2d2", {"2": OW, "3": OH, "4": OW}),
        ({"würfel": "2d3", "patzer": {"2-3": OW, "4-6": OH}}, "2d3", {"2-3": OW, "4-6": OH}),
        (
            {"sides": 6, "t": [{"min": 1, "t": OW}, {"min": 3, "t": OH}]},
            "d6",
            {"1-2": OW, "3+": OH},
        ),
        ([{"id": 0, "text": OW}, {"id": 1, "text": OH}], "d2", {"1": OW, "2": OH}),
        ([{"roll": 1, "text": OW}, {"min": 2, "max": 4, "text": OH}], "d4", {"1": OW, "2-4": OH}),
        ({"0": OW, "1": OH}, "d2", {"1": OW, "2": OH}),
        ([OW, {"Fall": OH}], "d2", {"1": OW, "2": f"<Fall> {OH}"}),
        ([{"Slip": OW}, {"Fall": OH}], "d2", {"1": f"<Slip> {OW}", "2": f"<Fall> {OH}"}),
        ({"Slip": OW, "Fall": OH}, "d2", {"1": f"<Slip> {OW}", "2": f"<Fall> {OH}"}),
        ({"slip": ENDS[0], "fall": ENDS[1]}, "d6", {"1-2": f"<Slip> {OW}", "3-6": f"<Fall> {OH}"}),
        (
            [{"id": 1, "text": OW, "chance": 3}, {"id": 2, "text": OH, "chance": 1}],
            "d4",
            {"1-3": OW, "4": OH},
        ),
        (
            [{"text": text, "damage": "1d4", "book": "Ours"} for text in (OW, OH)],
            "d2",
            {"1": f"{OW} Damage: 1d4", "2": f"{OH} Damage: 1d4"},
        ),
        (
            [{"name": "Slip", "effect": effect} for effect in ("prone", "dazed", "drop_it")],
            "d3",
            {"1": "<Slip> prone", "2": "<Slip> dazed", "3": "<Slip> drop_it"},
        ),
        ([{"text": OW}, {"text": OH, "weight": 3}], "d4", {"1": OW, "2-4": OH}),
        (
            [{"text": "Slip", "feet": 5}, {"text": "Fall", "feet": 20, "prone": True}],
            "d2",
            {"1": "Slip. Feet: 5", "2": "Fall. Feet: 20"},
        ),
        (
            [{"damage": 1, "text": OW}, {"damage": 3, "text": OH}],
            "d2",
            {"1": f"{OW} Damage: 1", "2": f"{OH} Damage: 3"},
        ),
    ],
)
def test_the_rolls_and_the_die(data, die, expected):
    table = read(data)
    assert rows(table) == expected
    assert str(table.columns[0].chart.die) == die


def test_nothing_in_a_row_is_lost():
    row = {"name": "Slip", "text": OW, "save": {"dc": 12, "by": ["dex", "str"]}, "roll": 1}
    assert rows(read([row])) == {"1": f"<Slip> {OW} Save: dc: 12, by: dex, str"}


@pytest.mark.parametrize(
    "data",
    [
        {"melee": [OW, OW], "ranged": [OH, OH]},
        {"melee": {"1-6": OW}, "ranged": [{"max": 2, "text": OH}, {"max": 6, "text": OH}]},
        [{"melee": OW, "ranged": OH}] * 2,
        [{"melee": {"text": OW}, "ranged": {"text": OH}}] * 2,
        {"1-2": {"effects": {"melee": OW, "ranged": OH}}},
    ],
)
def test_named_lists_for_the_same_die_are_columns(data):
    table = read(data)
    assert [each.text for each in fumbles.roll(table, "ranged").outcomes] == [OH]
    assert [each.text for each in fumbles.roll(table).outcomes] == [OW, OH]


@pytest.mark.parametrize(
    "data",
    [
        {"melee": [OW, OW], "rangedFumbles": [OH, OH]},
        {"melee": [OW, OW, OW], "rangedFumbles": [OH, OH]},
        {"injuries": [OW, OW], "fumbles": {"ranged fumbles": [OH, OH]}},
        [{"name": "Melee", "rows": [OW, OW]}, {"name": "Ranged fumbles", "rows": [OH, OH]}],
    ],
)
def test_any_named_list_is_a_table_to_ask_for(data):
    assert rows(read(data, table="rangedFumbles")) == {"1": OH, "2": OH}


def test_a_list_of_single_words_counts_like_any_other():
    table = read({"melee": ["Slip", "Fall"], "ranged": ["Snap", "Hit ally"]})
    assert fumbles.roll(table, "melee", 2).outcomes[0].text == "Fall"


def test_a_programs_settings_are_no_table_beside_one_of_sentences():
    responses = [{"text": "You miss by a yard or two.", "weight": 3}, {"text": OH, "weight": 1}]
    assert rows(read({"aliases": ["oops", "n1"], "responses": responses}))["4"] == OH
    with pytest.raises(fumbles.UsageError, match="holds 2 tables"):
        read({"aliases": ["Oops", "No"], "responses": responses})


def test_lists_that_could_be_parts_are_never_joined():
    with pytest.raises(fumbles.UsageError, match="holds 2 tables"):
        read({"fumbles": [OW, OW], "mishaps": [OH, OH]})


@pytest.mark.parametrize(
    ("data", "line", "phrase"),
    [
        ({"1-2": OW, "3_5": OH, "6": OW}, 3, "'3_5' is not a range"),
        ({"1-2": OW, "3-5": OH, "six": OW}, 4, "'six' is not a range"),
        ([*ENDS, {"text": OW}], 13, "no roll"),
        ([{"roll": 10, "text": OW}, {"roll": 20, "text": OH}], 3, "upper_bounds"),
        ({"version": 2, "levels": [1, 2, 3]}, 0, "no table was found"),
    ],
)
def test_what_cannot_be_read_is_placed(data, line, phrase):
    first = problems(json.dumps(data, indent=1), "t.json")[0]
    assert phrase in first.message
    assert first.line == line


@pytest.mark.parametrize(
    ("name", "source", "phrase"),
    [
        ("t.yaml", "die: d2\nrow:\n  1: A\n  2: B", "did you mean 'rows'"),
        ("t.yaml", "title: A\nrow: {1: A, 2: B}", "did you mean 'rows'"),
        ("t.yaml", "die: d2\nrows:\n- 1: A\n- 2: {text: B, again: 1}", "'key: value' lines"),
        ("t.yaml", "die: d2\nmodifier: 1\nrows: [A a, B b]", "'key: value' lines"),
        ("t.yaml", "die: d2\nresults: {A: Ow., B: Oh.}", "'rows' is missing"),
        ("t.yaml", "columns: {die: d2, rows: {1: A, 2: B}, titel: A}", "did you mean 'title'"),
        ("t.yaml", "format: 1\ndie: d2\nrows: [A a, B b]", "'key: value' lines"),
        ("t.json", '{"die": "d1", "titel": "A", "rows": {"1": "A"}}', "did you mean 'title'"),
    ],
)
def test_a_file_with_our_own_keys_stays_strict(name, source, phrase):
    assert any(phrase in problem.message for problem in problems(source, name))


def test_plain_yaml_is_imported_in_our_own_format(cli):
    write(yaml.safe_dump({"slips": ENDS}), "t.yaml")
    assert cli("import t.yaml --name ours").status == 0
    ours = fumbles.load("ours")
    assert rows(ours) == RIGHT
    assert ours.reading is None


KEYS = ["min", "max", "roll", "range", "id", "weight", "text", "name", "die", "rows", "results"]
KEYS += ["columns", "effects", "melee", "ranged", "1", "1-3", "4-6", ""]
values = st.recursive(
    st.sampled_from([None, True, -1, 0, 1, 3, 6, 1e99, "", "1-3", "2d6", "1: Ow", "A", OW]),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4)
    ),
    max_leaves=15,
)


@settings(max_examples=250)
@given(values)
def test_any_data_gives_a_table_or_one_of_our_errors(data):
    with suppress(fumbles.TableError, fumbles.UsageError):
        table = read(data)
        assert fumbles.odds(table)


def test_a_stop_or_a_capital_makes_no_other_value():
    styles = ["Axe", "Bow", "axe.", "Bow"]
    table = read([{"style": style, "text": f"Slip {n}."} for n, style in enumerate(styles)])
    assert rows(table) == {"1": "Slip 0.", "2": "Slip 2."}


def test_a_key_that_divides_the_list_can_be_overruled():
    data = [{"style": style, "text": f"{style} {n}."} for n in (1, 2) for style in ("Axe", "Bow")]
    assert fumbles.roll(read(data), "bow", 2).outcomes[0].text == "Bow 2."
    assert rows(read(data, table="all"))["2"] == "Bow 1. Style: Bow"


@pytest.mark.parametrize("more", [{"severity": "{}"}, {"mood": "{}", "roll": None}])
def test_a_severity_divides_nothing_and_nor_does_any_key_beside_rolls(more):
    words = ["mild", "mild", "grim", "grim"]
    data = [
        {"text": OW, **{key: value.format(word) if value else n for key, value in more.items()}}
        for n, word in enumerate(words, 1)
    ]
    assert rows(read(data))["3"].endswith(": grim")
