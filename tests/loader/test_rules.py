"""The keys for rules that people play, and `extends`."""

import pytest

import fumbles
from tests.support import load, problems, write

INPUTS = """
inputs: {n: {number: N}, wet: {fact: Rain}, way: {choices: [up]}}
columns: {when: {way: up}}
"""


def rolled_text(table, *words):
    return fumbles.roll(table, *words).outcomes[0].text


@pytest.mark.parametrize(
    ("row", "phrase"),
    [
        ("{if: up, text: A}", "give that choice a column"),
        ("{effect: {name: no-ammo}}", "like out-of-ammo"),
        ("{effect: {name: x, until: next-turn}}", "turn-start, turn-end"),
        ("{effect: {name: x, rounds: 2, until: fight}}", "keep one"),
        ("{effect: {name: x, on: ally}}", "not a role"),
        ("{rolls: {label: x, dice: d20+luck}}", "'luck' is not a dice or number input"),
        ("{rolls: {label: x, dice: d20, sets: wet}}", "'sets' goes only with 'pass'"),
        ("{rolls: {label: x, dice: d6/0}}", "divides by 0"),
        ("{rolls: {label: x, dice: 2d6kh3}}", "cannot keep 3 of 2"),
        ("{text: A, skip: 1}", "'skip' goes only with 'again'"),
        ("{again: 1}", "never"),
    ],
)
def test_a_row_with_a_problem(row, phrase):
    assert phrase in problems(f"{INPUTS}die: d1\nrows: {{1: {row}}}")[0].message


@pytest.mark.parametrize(
    ("trigger", "phrase"),
    [
        ("{by: n, range: 1}", "go together"),
        ("{by: n, range: {1-5: 1, 7+: 2}}", "leave a gap"),
        ("{range: 21}", "never rolls"),
        ("{confirm: {dice: d20}}", "needs either 'pass'"),
    ],
)
def test_a_trigger_with_a_problem(trigger, phrase):
    assert phrase in problems(f"{INPUTS}trigger: {trigger}\ndie: d1\nrows: {{1: A}}")[0].message


@pytest.mark.parametrize(
    ("text", "phrase"),
    [("[[1d4 rounds]]", "will not be rolled"), ("[[1W4]]", "[[d4]]"), ("1d4 harm", "[[1d4]]")],
)
def test_check_points_out_dice_that_will_not_be_rolled(cli, text, phrase):
    write(f"die: d1\nrows: {{1: 'Take {text}'}}")
    assert phrase in cli("check table.yaml").err


def test_a_table_whose_every_path_is_too_long_is_refused():
    chain = "".join(f"  t{n}: {{die: d1, rows: {{1: {{table: t{n + 1}}}}}}}\n" for n in range(100))
    start = "die: d1\nrows: {1: {table: t0}}\nsubtables:\n"
    end = "  t100: {die: d1, rows: {1: A}}\n"
    assert "100 chained rolls" in problems(start + end + chain)[0].message


def test_one_cell_fills_a_row_and_a_when_may_be_a_list():
    table = load("""
        die: d2
        inputs: {way: {choices: [a, b, c]}}
        columns: [{when: {way: [a, b]}}, {when: {way: c}}]
        rows: {1: All., 2: [Two., One.]}
    """)
    assert [rolled_text(table, way, 1) for way in "abc"] == ["All.", "All.", "All."]
    assert [rolled_text(table, way, 2) for way in "abc"] == ["Two.", "Two.", "One."]


def test_a_descending_ladder_steps_down():
    table = load("""
        die: d1
        inputs: {ammo: {dice: Ammo, default: d8}}
        rows: {1: {rolls: {label: ammo, step: ammo, ladder: [d8, d6, d4]}}}
    """)
    [roll] = fumbles.roll(table).outcomes[0].rolls
    assert roll.value == "d6"
    assert roll.detail == "down from d8"


def test_extends_merges_three_keys_by_name_and_replaces_the_rest(cli):
    table = load("extends: sw\nnotes: Ours.\ninputs: {wet: {fact: Rain}}\nresults: {2: Fine.}")
    assert table.notes == ("Ours.",)
    assert "wet" in table.inputs
    assert "ally" in table.inputs
    assert rolled_text(table, 2) == "Fine."
    assert rolled_text(table, 4).startswith("The a")
    whole = cli("export table.yaml").out
    assert "extends" not in whole
    assert load(whole, "whole.yaml").results == table.results


def test_a_problem_is_placed_in_the_file_that_has_it(home):
    base = write("die: d2\nrows: {1: A}", str(home / "tables" / "base.yaml"))
    [problem] = problems("extends: base\ntitle: Ours")
    assert problem.file == base
    assert problem.line == 2


def test_an_edit_to_the_base_is_seen_at_once(home):
    for text in ("A", "B"):
        write(f"die: d1\nrows: {{1: {text}}}", str(home / "tables" / "base.yaml"))
        assert rolled_text(load("extends: base")) == text


@pytest.mark.parametrize(
    ("base", "phrase"),
    [("a", "extend each other"), ("./x.yaml", "never a path"), ("wal", "did you mean 'wall'")],
)
def test_what_cannot_be_extended(home, base, phrase):
    write("extends: b", str(home / "tables" / "a.yaml"))
    write("extends: a", str(home / "tables" / "b.yaml"))
    assert phrase in problems(f"extends: {base}")[0].message


@pytest.mark.parametrize(
    ("keys", "phrase"),
    [
        ("inputs: {luck: {number: Luck, of: ally}}\nrows: {1: A}", "use who, target or weapon"),
        ("rows: {1: {effect: {name: bent, until: mended, fades: yes}}}", "cannot fade"),
        ("rows: {1: {effect: {name: dazed}, ends: {name: dased, on: target}}}", "mean 'dazed'"),
        ("rows: {1: {effect: {name: dazed}, ends: {name: dazed, on: ally}}}", "weapon or target"),
        ("rows: {1: {ends: {on: target}}}", "'name'"),
        ("inputs: {luck: {number: Luck, aliases: {fate: no-luck}}}\nrows: {1: A}", "use luck"),
    ],
)
def test_a_mistake_about_weapons_targets_or_fading(keys, phrase):
    [problem] = problems(f"die: d1\n{keys}")
    assert phrase in problem.message


def test_an_inherited_alias_gives_way_to_a_word_of_the_extending_table():
    table = load("extends: sw\ninputs: {unarmed: {fact: The attacker is a monk}}")
    assert table.inputs["weapon"].aliases == {"armed": "weapon", "missile": "weapon"}
