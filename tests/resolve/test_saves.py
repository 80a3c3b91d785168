"""Saves and confirming rolls against a number, with naturals, and inside chained rolls."""

from fractions import Fraction

import pytest

import fumbles
from tests.support import CASES, load, problems, write

RULES = CASES / "rules"
CONFIRMED = RULES / "confirm-naturals.yaml"


def saving(roll):
    return load(f"""
        die: d1
        inputs: {{ac: {{number: AC}}, bonus: {{number: Bonus, default: 0}}, ok: {{fact: Saved}}}}
        rows:
          1:
            clauses:
              - rolls: {{label: save, sets: ok, {roll}}}
              - {{if: no-ok, kind: hurt, text: You fall.}}
    """)


def test_a_save_is_told_against_the_number_that_was_given(cli):
    saving("dice: d20+bonus, pass: ac+")
    assert (
        "Save: 17 (d20+2) against 15+, a success." in cli("roll table.yaml 1 15 bonus=2 ac=15").out
    )
    assert "Save: roll d20+bonus, ac or more to pass." in cli("roll table.yaml").out
    assert "Save: d20+bonus, needing ac or more." in cli("show-table table.yaml").out
    assert "To weigh the saves, add ac=2." in cli("odds table.yaml").out


@pytest.mark.parametrize(
    ("roll", "passing"),
    [
        ("dice: d20, pass: ac+", range(15, 21)),
        ("dice: d20, pass: AC or more", range(15, 21)),
        ("dice: d20, pass: '>=ac'", range(15, 21)),
        ("dice: d20, pass: ac-2+", range(13, 21)),
        ("dice: d20, pass: ac or less", range(1, 16)),
        ("dice: d20+30, pass: ac+, naturals: yes", range(2, 21)),
        ("dice: d20-30, pass: ac+, naturals: yes", [20]),
        ("dice: d20, pass: 25+, naturals: yes", [20]),
        ("dice: d20, pass: ac+10 or less, naturals: yes", range(1, 20)),
        ("dice: d20+30, pass: ac or less, naturals: yes", [1]),
    ],
)
def test_the_rolls_and_the_odds_agree_on_what_passes(roll, passing):
    table = saving(roll)
    saves = {die: fumbles.roll(table, 1, die, "ac=15").outcomes[0].rolls[0] for die in range(1, 21)}
    assert [die for die, save in saves.items() if save.passed] == list(passing)
    [odds] = fumbles.odds(table, "ac=15")
    assert odds.kinds["hurt"].each.exact == 1 - Fraction(len(passing), 20)


def test_a_natural_that_overrules_the_total_is_named(cli):
    saving("dice: d20+20, pass: 15+, naturals: yes")
    assert "against 15+, but a failure on a natural 1." in cli("roll table.yaml 1 1").out
    assert cli("roll table.yaml 1 1 --json").json["outcomes"][0]["rolls"][0]["natural"] == 1
    assert "natural" not in cli("roll table.yaml 1 20").out
    assert "a natural 1 fails, and 20 passes" in cli("export table.yaml --format roll20").out


@pytest.mark.parametrize(
    ("roll", "phrase"),
    [
        ("dice: d20, pass: ac", "like 'ac+' or 'ac or less'"),
        ("dice: d20, pass: ac+d4+", "has dice in it"),
        ("dice: d20+d4, pass: 11+, naturals: yes", "no one natural roll"),
        ("dice: d20, pass: 11+, naturals: yes, half: yes", "halved has no naturals"),
    ],
)
def test_a_save_that_cannot_be_rolled_is_refused(roll, phrase):
    with pytest.raises(fumbles.TableError) as caught:
        saving(roll)
    assert phrase in str(caught.value)


@pytest.mark.parametrize(
    ("words", "chance"),
    [("bonus=20 ac=15", "1/400"), ("bonus=0 ac=25", "19/400"), ("bonus=7 ac=17", "9/400")],
)
def test_a_fumble_that_is_confirmed_against_armour_class(words, chance):
    [odds] = fumbles.odds(CONFIRMED, *words.split())
    assert odds.any_fumble.exact == Fraction(chance)
    confirms = [fumbles.roll(CONFIRMED, *words.split(), seed=seed).confirm for seed in range(200)]
    fumbling = {each.natural for each in confirms if each.confirmed}
    assert fumbling == set(range(1, int(Fraction(chance) * 400) + 1))


def test_a_pass_is_just_a_miss(cli):
    out = cli(f"roll '{CONFIRMED}' bonus=20 ac=15 --seed 1").out
    assert "Just a miss\nThe confirming roll is 23 (d20+20) against 15+, a success." in out
    assert "needs to know ac" in cli(f"roll '{CONFIRMED}' bonus=20").err


@pytest.mark.parametrize("words", [f"'{CONFIRMED}' 1", "sw 1 --confirm 11"])
def test_an_answer_says_that_a_typed_die_skipped_the_confirming_roll(cli, words):
    assert "no confirming roll was made" in cli(f"roll {words}").out
    assert cli(f"roll {words} --json").json["confirm_skipped"] is True
    assert "confirming" not in cli("roll sw 1").out


@pytest.mark.parametrize("confirm", ["{dice: d20}", "{pass: 11+, range: 1-10}"])
def test_a_confirming_roll_says_what_it_needs_in_one_way(confirm):
    [problem] = problems(f"die: d1\nrows: {{1: Ow.}}\ntrigger: {{confirm: {confirm}}}")
    assert "either 'pass'" in problem.message


def test_only_the_first_attack_of_a_round_fumbles(cli):
    write("die: d1\nrows: {1: Ow.}\ntrigger: {first-only: yes}")
    [odds] = fumbles.odds("table.yaml", attacks=4)
    assert odds.any_fumble.exact == Fraction(1, 20)
    for line in ("odds --attacks 2", "show-table", "export --format markdown"):
        assert "first attack can fumble" in cli(f"{line} table.yaml").out


@pytest.mark.parametrize(("die", "text"), [(20, "You stay up."), (2, "You fall.")])
def test_a_save_in_a_chained_roll_keeps_its_outcome(die, text):
    last = fumbles.roll(RULES / "open-save.yaml", 1, 2, die).outcomes[-1]
    assert last.text == text
    assert last.conditions == {"saved": False}


def test_a_clause_is_told_once_however_many_saves_came_before_it():
    fumble = fumbles.roll(RULES / "many-chains.yaml", seed=13)
    told = [
        (each.cause, each.id, each.kinds, each.rolls, each.conditions) for each in fumble.outcomes
    ]
    with_kinds = [each for each in told if each[2]]
    assert len(fumble.chained) > 40
    assert all(with_kinds.count(each) == 1 for each in with_kinds)


def test_many_chains_end_or_are_refused_with_few_outcomes_for_each_roll():
    table = fumbles.load(RULES / "many-chains.yaml")
    refusals = set()
    for seed in range(40):
        try:
            fumble = fumbles.roll(table, seed=seed)
        except fumbles.TableError as error:
            refusals.add(error.problems[0].message.partition(" (")[0])
        else:
            assert len(fumble.outcomes) <= 4 * (len(fumble.chained) + 1)
    assert refusals == {"this fumble went over the limit of 100 chained rolls"}


@pytest.mark.parametrize(("passing", "remarks"), [("11", 1), ("11+", 0), ("20", 0)])
def test_check_points_out_a_pass_on_one_total_alone(cli, passing, remarks):
    write(f"die: d2\ntrigger: {{confirm: {{pass: {passing}}}}}\nrows: {{1-2: Oops.}}")
    run = cli("check table.yaml")
    assert (run.out + run.err).count("for 11 or more, write 11+") == remarks


def test_a_save_that_passes_on_one_number_alone_says_so(cli):
    write("die: d1\nrows: {1: {text: Hm., rolls: {label: Save, dice: d20, pass: 12}}}")
    assert "15 (d20) against exactly 12, a failure" in cli("roll table.yaml 1 15").out
    assert "needing exactly 12" in cli("show-table table.yaml").out
