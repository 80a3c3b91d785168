import pytest

import fumbles
from tests.support import load

CHAINED = """
die: d6
inputs: {wet: {fact: It is raining}}
rows:
  1: {text: Twice as bad., again: 2}
  2: {if: wet, text: Mud., table: falls, ruling: yes}
  3-6: Dazed for [[1d4]] rounds, [[Prone]], [[2d4x10]] feet away.
subtables:
  falls:
    die: d2
    rows: {1: On your back., 2: On your face.}
"""


def texts(fumble):
    return [outcome.text for outcome in fumble.outcomes]


def test_unknown_facts_stay_as_conditions_to_the_end_of_each_fallback():
    outcomes = fumbles.roll("wall", "ac", 3).outcomes
    assert [(each.id, each.conditions, each.ruling) for each in outcomes] == [
        ("B", {"ally": True}, False),
        ("L", {"ally": False, "enemy": True}, False),
        ("L", {"ally": False, "enemy": False}, True),
    ]


def test_learning_a_fact_keeps_the_dice():
    fumble = fumbles.roll("wall", "ac", 3)
    [outcome] = fumble.given({"ally": True}).outcomes
    assert outcome.conditions == {}
    assert outcome.rolls == fumble.outcomes[0].rolls


def test_dice_in_text_are_rolled_in_place():
    fumble = fumbles.roll(load(CHAINED), 3, 2, 5)
    assert texts(fumble) == ["Dazed for 2 rounds, [[Prone]], 50 feet away."]


def test_rolling_again_shows_both_rolls_and_then_their_outcomes():
    fumble = fumbles.roll(load(CHAINED), 1, 3, 2, 4, 2, 1, "wet")
    assert [roll.value for roll in fumble.outcomes[0].rolls] == [3, 2]
    assert texts(fumble)[1:] == [
        "Dazed for 4 rounds, [[Prone]], 20 feet away.",
        "Mud.",
        "On your back.",
    ]


def test_a_subtable_inherits_the_condition_and_the_ruling_but_not_the_modifier():
    _, fall = fumbles.roll(load(CHAINED), 1, 1, modifier=1).outcomes
    assert fall.text == "On your back."
    assert fall.conditions == {"wet": True}
    assert fall.ruling is True


def test_a_chain_that_luck_does_not_end_is_stopped():
    with pytest.raises(fumbles.TableError, match="limit of 100 chained rolls"):
        fumbles.roll(load(CHAINED), modifier=-10)


def test_a_fallback_with_its_own_effect_is_an_outcome_too():
    table = load("die: d1\nrows: {1: {text: Ow., kind: hurt, as: B}}\nresults: {B: Down.}")
    assert texts(fumbles.roll(table)) == ["Ow.", "Down."]


def test_clauses_that_can_both_apply_roll_apart():
    table = load("""
        die: d1
        inputs: {a: {fact: A}, b: {fact: B}}
        rows: {1: {clauses: [{if: a, text: "[[d6]]"}, {if: b, text: "[[d6]]"}]}}
    """)
    assert texts(fumbles.roll(table, 1, 2, 5)) == ["2", "5"]


@pytest.mark.parametrize(("modifier", "text", "total"), [(20, "High.", 115), (-99, "Low.", -4)])
def test_a_total_past_either_end_takes_the_end_row(modifier, text, total):
    fumble = fumbles.roll(load("die: d100\nrows: {1-99: Low., 00: High.}"), 95, modifier=modifier)
    assert texts(fumble) == [text]
    assert fumble.roll == fumbles.TableRoll("d100", 95, modifier, total, True, True)


def test_zero_is_a_result_like_any_other():
    table = load("die: d3-2\nrows: {-1: Minus., 0: Zero., 1: Plus.}")
    fumbles_rolled = [fumbles.roll(table, natural) for natural in (1, 2, 3)]
    assert [(each.roll.total, each.result.id) for each in fumbles_rolled] == [
        (-1, "-1"),
        (0, "0"),
        (1, "1"),
    ]


def test_a_modifier_that_lands_between_rows_is_no_guess():
    with pytest.raises(fumbles.UsageError, match="no row for 7"):
        fumbles.roll(load("die: d6\nrows: {1-6: Low., 10: High.}"), 6, modifier=1)


def test_another_die():
    assert fumbles.roll("wall", "ac", 12, die="2d6").roll.die == "2d6"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sw", 2, 3], "no roll was left to use 3"),
        (["murphy", "ranged", 5], "has no die"),
        (["murphy", "pen", "reeling-die=d7"], "cannot be stepped"),
        (["murphy", "repair", "skill=5"], "not a die"),
    ],
)
def test_numbers_and_dice_that_do_not_fit(words, message):
    with pytest.raises(fumbles.UsageError, match=message):
        fumbles.roll(*words)


def test_dice_that_the_first_release_left_unrolled_do_not_shift_its_rolls():
    def totals(note):
        table = load(f"""
            die: d1
            rows: {{1: {{table: more, effect: {{name: x, note: "{note}"}}}}}}
            subtables: {{more: {{die: d100, rows: {{1-100: B}}}}}}
        """)
        return [fumbles.roll(table, seed=seed).outcomes[0].rolls[-1].value for seed in range(5)]

    assert totals("lose [[1d6]] teeth") == totals("lose teeth")


def test_an_effect_takes_the_dice_that_its_text_gives_in_rounds():
    table = load("""
        die: d1
        rows:
          1:
            text: Take [[1d4]] damage, sleep [[1d4]] rounds, and lose [[1d4]] coins.
            effect: {name: asleep, rounds: 1d4, note: "lost [[1d4]] coins"}
    """)
    [effect] = fumbles.roll(table, 1, 2, 3, 4).outcomes[0].effects
    assert effect.rounds == 3
    assert effect.note == "lost 4 coins"


def test_cases_that_rule_each_other_out_share_their_rolls_in_order():
    table = load("""
        die: d1
        inputs: {wet: {fact: Rain}}
        rows:
          1:
            clauses:
              - {if: wet, text: "[[d6]] [[d6]] [[d8]]"}
              - {if: no-wet, text: "[[d8]] [[d6]] [[d6]]"}
    """)
    assert texts(fumbles.roll(table, 1, 2, 3, 8)) == ["2 3 8", "8 2 3"]


def test_each_case_follows_its_own_save():
    table = load("""
        die: d1
        inputs: {wet: {fact: Rain}, ok: {fact: Saved}}
        rows:
          1:
            clauses:
              - {if: wet, text: Wet., rolls: {label: s, dice: d6, pass: 4+, sets: ok}}
              - {if: no-wet, text: Dry., rolls: {label: s, dice: d8, pass: 4+, sets: ok}}
              - {if: ok, text: Up.}
              - {if: no-ok, text: Down.}
    """)
    found = [(each.text, each.conditions) for each in fumbles.roll(table, 1, 2, 5).outcomes[2:]]
    assert found == [("Up.", {"wet": False}), ("Down.", {"wet": True})]


@pytest.mark.parametrize(
    ("line", "rolls"),
    [
        ("wall ac 2 9 near=A", [("who", "A", False, ""), ("to hit", 9, True, "d20")]),
        ("sw 6 ally=A:1,A", [("ally", "A", False, "at random")]),
        ("murphy pen reeling-die=d20", [("Reeling die", "d20", False, "the top")]),
    ],
)
def test_how_each_roll_came_about(line, rolls):
    [outcome] = fumbles.roll(*line.split()).outcomes
    assert [(r.label, r.value, r.typed, r.detail) for r in outcome.rolls] == rolls


def test_how_a_chained_roll_came_about():
    table = load("die: d4\nrows: {1-2: {again: 1}, 3-4: {title: Fine}}")
    details = [
        fumbles.roll(table, 1, 4, modifier=modifier).outcomes[0].rolls[0].detail
        for modifier in (0, 1)
    ]
    assert details == ["d4: 3-4 Fine", "d4, modifier +1, past the end: 3-4 Fine"]


@pytest.mark.parametrize(
    ("line", "leading"),
    [
        ("wall ac 3", ["B"]),
        ("wall ac 3 no-ally", ["L"]),
        ("wall ac 13", ["J"]),
        ("wall uc 13", ["D"]),
        ("wall ac 9", ["G"]),
        ("murphy melee", ["whiff", "whiff"]),
    ],
)
def test_the_outcomes_that_lead_are_those_of_each_facts_usual_value(line, leading):
    outcomes = fumbles.roll(*line.split()).to_json()["outcomes"]
    assert [each["id"] for each in outcomes if each.get("usual")] == leading
    assert all(each.get("usual", True) for each in outcomes)


def test_once_a_fact_is_given_the_usual_case_of_what_is_left_leads():
    [leading] = fumbles.roll("wall", "ac", 3).given({"ally": False}).leading
    assert leading.id == "L"
    assert leading.conditions == {"enemy": True}
