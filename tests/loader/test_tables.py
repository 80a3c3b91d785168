"""How a table's file is read: its ranges, its text, its YAML, and its keys against the schema."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import fumbles
from fumbles.catalog.names import bundled, examples
from fumbles.exports.our_yaml import SCHEMA
from fumbles.loader import yaml_nodes
from tests.support import CASES, ROOT, load, problems, rows


def test_padded_ranges():
    table = load("""
        die: d100
        rows: {01–02: A, 03-07: B, 08: C, 09: D, 010: E, 11-98: F, 99–00: G}
    """)
    assert list(rows(table)) == ["1-2", "3-7", "8", "9", "10", "11-98", "99-100"]


@pytest.mark.parametrize("source", ["{01-99: A, 00: B}", "{00: B, 99: A, 1-98: A}"])
def test_zeros_at_the_end_are_the_top(source):
    assert fumbles.roll(load(f"die: d100\nrows: {source}"), "00").outcomes[0].text == "B"


@pytest.mark.parametrize("die", ["d100", "z100"])
def test_a_chart_that_starts_at_zeros_runs_from_zero(die):
    table = load(f"die: {die}\nrows: {{00: A, 01-99: B}}")
    assert str(table.columns[0].chart.die) == "z100"
    assert rows(table) == {"0": "A", "1-99": "B"}


@pytest.mark.parametrize("text", ["no", "off", "1:30", "010", "null", "~", "1e3", "2024-01-03"])
def test_text_stays_text(text):
    assert rows(load(f"die: d1\nrows:\n  1: {text}")) == {"1": text}


@pytest.mark.parametrize("cell", ['"Öw\\e\\a!"', "Öw\x1b[31m\x07!", "Öw\x9b\u202e!"])
def test_control_characters_are_removed(cell):
    assert rows(load(f"die: d1\nrows:\n  1: {cell}")) == {"1": "Öw!"}


def test_comments_are_not_mistaken_for_lost_text():
    table = load("die: d2 #small\nrows:\n  1: Ow. # a comment\n  2: 'Ally #2' #another")
    assert rows(table) == {"1": "Ow.", "2": "Ally #2"}


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, end):
    data = end.join(["die: d2", "rows:", "  1–2: Épée “lost”"]).encode(encoding)
    assert rows(load(data)) == {"1-2": "Épée “lost”"}


def test_anchors_and_merges():
    table = load("die: d3\nrows:\n  1: &a {title: A, text: Ow.}\n  2: *a\n  3: {<<: *a, title: B}")
    results = table.columns[0].results
    assert [result.title for result in results] == ["A", "A", "B"]
    assert [result.clauses[0].text for result in results] == ["Ow.", "Ow.", "Ow."]


def test_fallbacks_that_the_facts_keep_apart_are_no_loop():
    table = load("""
        die: d1
        inputs: {x: {fact: X}}
        rows: {1: A}
        results:
          A: {clauses: [{if: x, as: B}, {if: no-x, text: In A.}]}
          B: {clauses: [{if: no-x, as: A}, {if: x, text: In B.}]}
    """)
    assert [outcome.text for outcome in fumbles.roll(table).outcomes] == ["In B.", "In A."]


def test_a_column_may_serve_every_choice_of_an_input():
    table = load("""
        inputs: {how: {choices: [near, far]}, light: {choices: [day, night]}}
        columns:
          - {when: {how: near}, result: Near.}
          - {when: {how: far, light: day}, result: Day.}
          - {when: {how: far, light: night}, result: Night.}
    """)
    assert fumbles.roll(table, "near").outcomes[0].text == "Near."
    assert fumbles.roll(table, "far", "night").outcomes[0].text == "Night."


def test_rows_out_of_reach_are_allowed_and_mentioned():
    [remark] = load("die: d6\nrows: {0 or less: A, 1-6: B, 7+: C}").remarks
    assert "0 or less and 7+" in remark.message


def test_without_the_c_parser(monkeypatch):
    monkeypatch.setattr(yaml_nodes, "_Parser", yaml.BaseLoader)
    assert rows(load("die: d1\nrows:\n  1: 'Ally #2' # fine")) == {"1": "Ally #2"}
    assert "quotes" in problems("die: d1\nrows:\n  1: Ally #2")[0].message


def parts_of_the_schema():
    schema = json.loads(SCHEMA.read_bytes())
    # A trigger is the word `none`, or a mapping.
    _, trigger = schema["$defs"]["trigger"]["anyOf"]
    parts = {**schema["$defs"], "table": schema, "trigger": trigger}
    return {name: part for name, part in parts.items() if "properties" in part}


WITH_AN_UNKNOWN_KEY = {
    "table": "x: 1",
    "trigger": "trigger: {x: 1}",
    "confirm": "trigger: {confirm: {x: 1}}",
    "input": "inputs: {a: {x: 1}}",
    "column": "columns: {x: 1}",
    "subtable": "subtables: {a: {x: 1}}",
    "result": "results: {a: {x: 1}}",
    "clause": "results: {a: {clauses: {x: 1}}}",
    "roll": "results: {a: {rolls: {x: 1}}}",
    "effect": "results: {a: {effect: {x: 1}}}",
    "save": "results: {a: {effect: {save: {x: 1}}}}",
    "end": "results: {a: {ends: {x: 1}}}",
}


@pytest.mark.parametrize("part", parts_of_the_schema())
def test_the_schema_the_loader_and_the_manual_agree_on_keys(part):
    found = problems(f"die: d1\nrows: {{1: A.}}\n{WITH_AN_UNKNOWN_KEY[part]}")
    [advice] = [each.message for each in found if each.message.startswith("'x' is not a key")]
    keys = set(re.split(", | or ", advice.partition("; use ")[2]))
    assert keys == set(parts_of_the_schema()[part]["properties"])
    manual = (ROOT / "docs" / "table-format.md").read_text("utf-8")
    assert {key for key in keys if f"`{key}`" not in manual} == set()


@pytest.mark.parametrize(
    "path",
    [*map(Path, (bundled() | examples()).values()), *sorted((CASES / "rules").glob("*.yaml"))],
    ids=lambda path: path.stem,
)
def test_our_tables_fit_the_schema(path):
    # An editor reads YAML 1.2, where the key `on` is no truth value.
    source = re.sub(r"\bon: (?=target|weapon|ally)", '"on": ', path.read_text("utf-8"))
    table = json.loads(json.dumps(yaml.safe_load(source)))
    # It needs a compiled module that does not load under Wine.
    jsonschema = pytest.importorskip("jsonschema", exc_type=ImportError)
    validator = jsonschema.Draft202012Validator(json.loads(SCHEMA.read_bytes()))
    validator.validate(table)
    assert not validator.is_valid({**table, "titel": "A"})


SCRAPS = ["", "x", "[]", "{}", "[a, [b]]", "{a: {b: c}}", "no", "-1", "d0", "A", "skill", "none"]


@settings(max_examples=150)
@given(st.sampled_from(["sw", "wall", "murphy"]), st.randoms(use_true_random=False))
def test_any_damaged_table_gives_a_result_or_our_error(name, random):
    lines = Path(bundled()[name]).read_text("utf-8").split("\n")
    for _ in range(random.randint(1, 3)):
        index = random.randrange(len(lines))
        key, _, _ = lines[index].partition(":")
        another_line = random.choice(lines)
        wrong_value = f"{key}: {random.choice(SCRAPS)}"
        lines[index] = random.choice(["", another_line, wrong_value])
    with suppress(fumbles.FumbleError):
        table = load("\n".join(lines))
        for column in table.columns:
            assert fumbles.roll(table, *column.when.values(), seed=1).result in column.results
        assert fumbles.odds(table)
