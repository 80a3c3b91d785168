"""Effects that end on an attack, a turn, a save or after a time."""

import pytest

import fumbles
from fumbles.dice.source import DiceSource
from fumbles.model.effects import minutes_in
from tests.support import CASES, effects_in, load, problems, write

RULES = CASES / "rules"
ENDINGS = f"'{RULES / 'endings.yaml'}'"


def only_effect(cli):
    [bearer] = cli("fight --json").json["combatants"]
    [effect] = bearer["effects"]
    return effect


def one_row(effect, text="Ow.", more=""):
    return write(f"die: d1\nrows: {{1: {{text: '{text}', effect: {effect}}}}}\n{more}")


def test_the_next_attack_is_that_persons_next_recorded_roll(cli):
    assert "A now: attack -2 · shaken (for A's next attack)" in cli(f"roll {ENDINGS} 1 who=A").out
    cli("roll wall ac 20 who=B")
    cli("roll wall ac 20")
    assert effects_in(cli) == {"A": ["shaken"]}
    assert "Used up by this attack: shaken on A." in cli("roll wall ac 20 who=A").out
    assert effects_in(cli) == {}
    cli("but who=B")
    assert effects_in(cli) == {"A": ["shaken"]}


def test_an_effect_for_the_next_attack_fades_in_round_3(cli):
    cli(f"roll {ENDINGS} 1 who=A")
    cli("fight next")
    assert "faded" not in only_effect(cli)
    assert "Probably over: shaken on A." in cli("fight next").out
    assert cli("fight --json").json["combatants"][0]["totals"] == {}


def test_a_correction_is_not_the_next_attack(cli):
    cli(f"roll {ENDINGS} 1 who=A")
    cli("but target=B")
    assert effects_in(cli) == {"A": ["shaken"]}


def test_a_total_counts_in_the_attack_that_ends_it(cli):
    cli("fight effect A weak --until next-attack damage=-2")
    assert "takes 2 damage" in cli("roll sw A 6 6 no-ally damage=d8").out
    assert effects_in(cli) == {}


@pytest.mark.parametrize(("row", "end"), [(2, "start"), (3, "end")])
def test_a_turn_is_shown_in_the_rules_words_and_ends_with_the_next_round(cli, row, end):
    words = f"until the {end} of A's next turn"
    assert words in cli(f"roll {ENDINGS} {row} who=A").out
    cli("fight next")
    assert words in cli("fight").out
    assert "Ran out: " in cli("fight next").out
    assert effects_in(cli) == {}


def test_minutes_are_rolled_once_and_outlast_the_fight(cli):
    [outcome] = cli(f"roll {ENDINGS} 4 3 who=A --json").json["outcomes"]
    assert [roll["value"] for roll in outcome["rolls"]] == [3]
    assert outcome["effects"] == [{"name": "deaf", "until": "time", "minutes": 3}]
    cli(f"roll {ENDINGS} 2 who=A")
    assert cli("fight end").out == (
        "The fight is over. Cleared: exposed on A.\nStill lasting:\nA\n  deaf  for 3 minutes\n"
    )
    assert "Nothing ran out." in cli("fight rest 2m").out
    assert only_effect(cli)["minutes"] == 1
    assert cli("fight rest 10m").out == "10 minutes later. Ran out: deaf on A.\n"
    assert cli("fight --json").json == {"round": None, "combatants": []}
    cli("fight undo")
    assert "Ran out" in cli("fight rest 1 minute").out


def test_a_rest_in_a_fight_ends_what_counts_rounds_and_nothing_else(cli):
    for words in ("dazed --rounds 3", "prone", "cursed", "hurt --until fight", "ill --lasts 2d"):
        cli(f"fight effect A {words}")
    cli("roll wall ac 20 who=B")
    rested = cli("fight rest 8h").out
    assert rested.startswith("8 hours later. Ran out: dazed on A. Probably over: prone on A.\n")
    assert "The fight is still on" in rested
    assert effects_in(cli) == {"A": ["prone", "cursed", "hurt", "ill"]}
    assert "prone" not in cli("fight").out
    assert "for 1 day 16 hours" in cli("fight").out
    assert "time has passed" in cli("but 9").err


def test_a_time_whose_dice_come_to_nothing_is_never_refused(cli):
    [odo] = cli("fight effect Odo dazed --lasts 1d1-2m --json").json["combatants"]
    assert odo["effects"][0]["last_round"] == 1
    assert cli("fight rest 1d1-1h").out.startswith("0 minutes later.")


def test_an_effect_for_a_time_starts_no_fight(cli):
    assert cli("fight effect A ill --lasts 1w --json").json["round"] is None


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("10m", 10),
        ("8H", 480),
        ("1d", 1440),
        ("2 weeks", 20160),
        ("1h30m", 90),
        ("1d 12h", 2160),
        ("3d1h", 180),
        ("1 hour, 5 mins", 65),
        ("3d1 hrs", 180),
    ],
)
def test_how_a_time_is_written(text, minutes):
    assert minutes_in(text, DiceSource()) == minutes


@pytest.mark.parametrize("time", ["8", "soon", "0m", "1.5h", "3 rounds", "30s"])
def test_a_rest_that_is_no_time_is_refused(cli, time):
    run = cli(f"fight rest {time}")
    assert run.status == 2
    assert "like 10m" in run.err


def test_a_save_is_rolled_each_round_with_what_is_remembered_by_then(cli):
    assert "d20, needing 11+" in cli(f"roll {ENDINGS} 5 who=A").out
    assert "Save 3 (d20) against 11+, a failure." in cli("fight next --seed 1").out
    cli(f"party add A will=8 --system {ENDINGS}")
    assert "d20+8, needing 11+" in cli("fight").out
    [due] = cli("fight next --seed 1 --json").json["due"]
    assert due["text"] == "Save 11 (d20+8) against 11+, a success. That ends it."
    assert due["passed"] is True
    assert effects_in(cli) == {}
    cli("fight undo")
    assert effects_in(cli) == {"A": ["blinded"]}


def test_a_target_saves_against_the_attackers_number_but_without_their_bonus(cli):
    inputs = "inputs: {will: {number: W, default: 1}, dc: {number: D}}"
    one_row("{name: held, on: target, save: {dice: d20+will, pass: dc+}}", more=inputs)
    cli("roll table.yaml who=A target=B will=9 dc=14")
    assert "B, held: Save 4 (d20+1) against 14+" in cli("fight next --seed 1").out


@pytest.mark.parametrize(
    ("effect", "against"),
    [
        ("on: target, save: {dice: d20, pass: dc+}", "18+"),
        ("on: target, save: {dice: d20, pass: ac+}", "3+"),
        ("on: target, save: {dice: d20, pass: dc or less}", "2 or less"),
        ("save: {dice: d20, pass: ac+}", "3+"),
        ("save: {dice: d20, pass: dc+}", "18+"),
    ],
)
def test_a_save_is_against_the_number_of_whoever_it_belongs_to(cli, effect, against):
    inputs = "inputs: {dc: {number: D, keep: yes}, ac: {number: A, keep: yes, of: target}}"
    one_row(f"{{name: held, {effect}}}", more=inputs)
    cli("party add A dc=18 ac=19 --system table.yaml")
    cli("party add B dc=2 ac=3 --system table.yaml")
    cli("roll table.yaml who=A target=B")
    assert f"against {against}," in cli("fight next").out


@pytest.mark.parametrize("rows", [(1, 2), (2, 1), (3, 2), (2, 3)])
def test_a_passed_save_leaves_the_same_effect_that_has_none(cli, rows):
    write("""
        die: d3
        rows:
          1: {effect: {name: blind, rounds: 5}}
          2: {effect: {name: blind, save: {dice: d20, pass: 1+}}}
          3: {effect: {name: blind, ends-when: cured}}
    """)
    for row in rows:
        cli(f"roll table.yaml {row} who=A")
    assert "That ends it" not in cli("fight next").out
    assert "save" not in only_effect(cli)


def test_each_case_of_an_effect_has_its_own_save(cli):
    write("""
        die: d1
        inputs: {ice: {fact: On ice}}
        rows:
          1:
            clauses:
              - {if: ice, effect: {name: cold, save: {dice: d20, pass: 1+}}}
              - {if: no-ice, effect: {name: cold, save: {dice: d20-20, pass: 1+}}}
    """)
    cli("roll table.yaml who=A")
    assert [each["passed"] for each in cli("fight next --json").json["due"]] == [True, False]
    assert only_effect(cli)["if"] == {"ice": False}


def test_durations_in_different_units_are_rolled_apart(cli):
    one_row("[{name: a, rounds: 1d6}, {name: b, lasts: 1d6 days}, {name: c, rounds: 1d6}]")
    a, b, c = fumbles.roll("table.yaml", 1, 2, 5).outcomes[0].effects
    assert (a.rounds, b.lasts, c.rounds) == (2, 5, 2)


def test_a_time_that_comes_to_nothing_ends_with_the_round(cli):
    one_row("{name: deaf, lasts: 1d4-1 minutes}")
    cli("roll table.yaml 1 1 who=A")
    cli("fight next")
    assert effects_in(cli) == {}


@pytest.mark.parametrize(
    ("text", "ending", "told"),
    [
        ("You turn your ankle.", "until: turn-start", "start of their next turn"),
        ("Worn, as if from a day''s work.", "lasts: 2 days", "for 2 days"),
        ("You hit the ground.", "rounds: 2", "for 2 rounds"),
    ],
)
def test_a_word_in_passing_does_not_tell_an_ending(cli, text, ending, told):
    one_row(f"{{name: x, {ending}}}", text)
    assert told in cli("show-table table.yaml").out
    assert told in cli("roll table.yaml").out


def test_a_save_that_lacks_a_number_is_left_to_the_game_master(cli):
    one_row("{name: held, save: {dice: d20+will, pass: 11+}}", more="inputs: {will: {number: W}}")
    cli("roll table.yaml who=A")
    assert "Save by hand with d20+will" in cli("fight next").out
    assert effects_in(cli) == {"A": ["held"]}


def test_what_burns_does_so_before_its_save(cli):
    one_row("{name: burning, each-round: It burns., save: {dice: d20, pass: 1+}}")
    cli("roll table.yaml who=A")
    due = cli("fight next --json").json["due"]
    assert [each.get("passed") for each in due] == [None, True]


def test_dice_in_an_ending_are_the_roll_of_the_text(cli):
    assert "(until 2 parries are lost)" in cli(f"roll {ENDINGS} 6 2 who=A").out
    assert "until 2 parries are lost" in cli("fight").out


def test_dice_that_only_an_ending_has_are_rolled_last(cli):
    write("""
        die: d1
        rows: {1: {text: Ow., table: s, effect: {name: x, ends-when: "[[1d3]] blows land"}}}
        subtables: {s: {die: d100, rows: {1-100: Oh.}}}
    """)
    assert "X until 2 blows land." in cli("roll table.yaml 1 77 2").out
    assert "X until 1d3 blows land." in cli("show-table table.yaml").out


def test_check_points_out_a_duration_that_is_rolled_apart(cli):
    run = cli(f"check '{RULES / 'rolled-twice.yaml'}'")
    assert run.status == 0
    assert "[[1d6]] and the d6x10 of sore are rolled apart" in run.err
    assert cli(f"check {ENDINGS}").err == ""
    one_row("{name: x, rounds: 1d4}", "Take [[1d6]] damage.")
    assert cli("check table.yaml").err == ""
    one_row('{name: x, ends-when: "[[1d4]] parries are lost"}', "Lose [[1d3]] parries.")
    assert "rolled apart" in cli("check table.yaml").err


@pytest.mark.parametrize("rows", [(1, 2), (2, 1)])
def test_of_two_that_last_equally_long_the_stronger_stays(cli, rows):
    for row in rows:
        cli(f"roll '{RULES / 'stronger.yaml'}' {row} who=A")
    assert cli("fight --json").json["combatants"][0]["totals"] == {"ac": -2}


SHORTEST_FIRST = [
    *("next-attack", "turn-start", "turn-end", "next-round", "5"),
    *("cleared", "fight", "10m", "2h", "mended"),
]


@pytest.mark.parametrize("index", range(len(SHORTEST_FIRST) - 1))
def test_the_longer_stays_whichever_came_first(cli, index):
    shorter, longer = SHORTEST_FIRST[index : index + 2]
    for who, order in {"A": (shorter, longer), "B": (longer, shorter)}.items():
        for lifetime in order:
            cli(f"fight effect {who} x {lifetime} a={-1 if lifetime == longer else -5}")
    assert [each["totals"] for each in cli("fight --json").json["combatants"]] == [{"a": -1}] * 2


@pytest.mark.parametrize("kind", ["markdown", "html", "foundry", "roll20"])
def test_every_export_tells_of_each_ending(cli, kind):
    write("""
        die: d5
        rows:
          1: {effect: {name: a, until: next-attack}}
          2: {effect: {name: b, until: turn-start}}
          3: {effect: {name: c, until: turn-end}}
          4: {effect: {name: d, lasts: 2 days}}
          5: {effect: {name: e, rounds: 3, save: {dice: d20, pass: 11+}}}
    """)
    out = cli(f"export table.yaml --format {kind}").out
    for words in ("next attack", "start of their next turn", "end of their next turn", "2 days"):
        assert words in out
    assert "for 3 rounds, or until a save is passed" in out


@pytest.mark.parametrize(
    ("effect", "phrase"),
    [
        ("lasts: 3", "not a time"),
        ("lasts: 3 rounds", "like rounds: 1d4"),
        ("lasts: 3 hours, rounds: 2", "keep one"),
        ("lasts: 3 hours, until: fight", "keep one"),
        ("lasts: 3 hours, fades: yes", "cannot fade"),
        ("lasts: -3 hours", "nothing lasts -3 hours"),
        ("save: {dice: d20}", "needs 'pass'"),
        ("save: {dice: 4, pass: 3+}", "not a die"),
    ],
)
def test_an_ending_with_a_problem(effect, phrase):
    [problem] = problems(f"die: d1\nrows: {{1: {{effect: {{name: x, {effect}}}}}}}")
    assert phrase in problem.message


def test_the_library_rests_and_gives_an_effect_for_a_time():
    table = load(
        "die: d1\ninputs: {n: {number: N}}\nrows: {1: {effect: {name: x, lasts: n hours}}}"
    )
    tracker = fumbles.track()
    tracker.roll(table, "who=A", "n=2")
    tracker.effect("A", "y", lasts="30m")
    [left] = tracker.rest("1h").after.to_json()["combatants"][0]["effects"]
    assert left["minutes"] == 60
