"""Effects that run out, come due or outlast the fight, and putting them right by hand."""

import json
import time

import pytest

import fumbles
from tests.support import CASES, effects_in, write

TIMED = (CASES / "rules" / "timed.yaml").as_posix()


def test_an_effect_of_three_rounds_lasts_through_round_four(cli):
    [outcome] = cli(f"roll {TIMED} 1 3 @A --json").json["outcomes"]
    assert outcome["text"] == "A is at -2 to hit for 3 rounds."
    assert outcome["effects"][0]["until"] == "rounds"
    assert outcome["effects"][0]["rounds"] == 3
    assert cli("fight --json").json["combatants"][0]["effects"][0]["last_round"] == 4
    assert [bool(cli("fight next --json").json["combatants"]) for _ in range(4)] == [1, 1, 1, 0]


def test_each_round_is_rolled_for_each_of_a_stack_while_it_lasts(cli):
    cli(f"roll {TIMED} 2 @A")
    assert "bleeding ×2" in cli(f"roll {TIMED} 2 @A").out
    due = [cli(f"fight next --seed {n} --json").json.get("due", []) for n in (1, 2, 3)]
    assert [[each["text"] for each in some] for some in due] == [
        ["A loses 1 hit point.", "A loses 4 hit points."],
        ["A loses 4 hit points.", "A loses 4 hit points."],
        [],
    ]


def test_a_stack_adds_up(cli):
    write("die: d1\nrows: {1: {effect: {name: cut, stacks: yes, totals: {attack: -2}}}}")
    for _ in range(3):
        cli("roll table.yaml @A")
    assert cli("fight --json").json["combatants"][0]["totals"] == {"attack": -6}


def test_what_must_be_mended_outlasts_the_fight_until_it_is_cleared(cli):
    cli("party add orc --side foes")
    for words in ("3 @A", "1 @A", "3 orc"):
        cli(f"roll {TIMED} {words}")
    cli("fight end")
    assert cli("fight --json").json["round"] is None
    assert effects_in(cli) == {"A": ["notched"]}
    assert cli("fight clear notched --json").json == {"round": None, "combatants": []}
    assert cli("fight effect A scarred --until mended --json").json["round"] is None


def test_an_effect_on_the_target_needs_the_targets_name(cli):
    assert "To track heartened: fumble but target=NAME" in cli(f"roll {TIMED} 4 @A").out
    assert effects_in(cli) == {}
    cli(f"roll {TIMED} 4 @A target=B")
    assert effects_in(cli) == {"B": ["heartened"]}


def test_an_effect_on_a_pick(cli):
    write("""
        die: d1
        inputs: {ally: {names: Allies}}
        rows: {1: {rolls: {label: friend, pick: ally}, effect: {name: cross, on: friend}}}
    """)
    cli("roll table.yaml @A ally=B")
    assert effects_in(cli) == {"B": ["cross"]}


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("t.yaml", "die: d1\nrows: {1: You are dazed for 3 rounds.}", "1"),
        ("t.yaml", "die: d1\nrows: {1: You are dazed for 1d4 rounds.}", "1 3"),
        ("t.csv", "d1,x\n1,You take 1d4 damage and are dazed for 1d4 rounds.", "1 2 3"),
    ],
)
def test_a_duration_in_a_rows_text_is_tracked(cli, name, text, words):
    assert "3 rounds" in cli(f"roll {write(text, name)} {words} @A").out
    [effect] = cli("fight --json").json["combatants"][0]["effects"]
    assert effect["name"] == "dazed"
    assert effect["last_round"] == 4
    assert cli(f"roll {name} --json").json["outcomes"][0]["effects"] == []


def test_an_effect_by_hand(cli):
    cli("fight effect Bran 'Out Cold' --rounds 0 attack=-1 AC=+2")
    [bran] = cli("fight --json").json["combatants"]
    assert bran["totals"] == {"attack": -1, "ac": 2}
    assert bran["effects"][0]["last_round"] == 1
    assert "Ran out: out-cold on Bran." in cli("fight next").out


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("effect Bran attack=-1", "no name for an effect"),
        ("effect Bran x attack", "like attack=-1"),
        ("effect Bran x --rounds -1", "from 0 to"),
        ("effect Bran x --rounds 1 --until fight", "keep one"),
        ("settle Bran shield", "none of Bran's effects is in doubt"),
        ("settle Odo sheild", "did you mean 'shield'"),
        ("settle Pim shield", "nobody is called"),
        ("clear prone", "Bran and Odo have that"),
        ("clear pron", "did you mean 'prone'"),
    ],
)
def test_what_cannot_be_put_right(cli, line, phrase):
    for words in ("9 @Bran", "9 @Odo", "13 @Odo"):
        cli(f"roll wall ac {words}")
    run = cli(f"fight {line}")
    assert run.status == 2, run.err
    assert phrase in run.err


def test_settling_reaches_the_effects_and_the_log(cli):
    cli("roll wall ac 13 @Odo")
    cli("roll wall ac 13 @Bran")
    cli("fight settle bran no-shield")
    assert effects_in(cli) == {"Odo": ["shield-dropped", "disarmed"], "Bran": ["disarmed"]}
    log = cli("fight log").out
    assert "Odo  Drop shield ·" in log
    assert "Bran  Drop weapon · instead of Drop shield (J)" in log


def test_a_roll_says_when_the_fight_is_over_six_hours_old(cli, monkeypatch):
    start = time.time()
    for hours, expected in [(0, ""), (5.9, ""), (13, "7 hours"), (100, "3 days")]:
        monkeypatch.setattr(time, "time", lambda hours=hours: start + hours * 3600)
        cli("party add Bran")
        told = cli("roll sw 2 bran").err
        assert bool(told) == bool(expected)
        assert expected in told


def test_the_library_can_do_what_the_commands_do(cli):
    tracker, wall = fumbles.track(), fumbles.load("wall")
    tracker.add("Bran", "ac", "shield")
    assert tracker.roll(wall, "bran", 13).outcomes[0].id == "J"
    assert tracker.next_round().after.round == 2
    assert effects_in(cli) == {"Bran": ["shield-dropped"]}
    with pytest.raises(fumbles.UsageError, match="nobody is named"):
        tracker.roll(wall, "ac")


@pytest.mark.parametrize("words", ["rounds=3", "--rounds 3d1"])
def test_other_ways_to_give_the_rounds(cli, words):
    [bran] = cli(f"fight effect Bran dazed {words} --json").json["combatants"]
    assert bran["totals"] == {}
    assert bran["effects"][0]["last_round"] == 4


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("You are blinded for two rounds.", "blinded"),
        ("You trip, and are at a loss for 2 rounds.", "you-trip"),
        ("Stunned. Duration: 2 rounds", "stunned"),
        ("For 2 rounds, you limp.", "for-2-rounds"),
    ],
)
def test_what_an_effect_in_a_rows_text_is_called(cli, text, name):
    write(f"d1,x\n1,{json.dumps(text)}", "t.csv")
    cli("roll t.csv @A")
    assert effects_in(cli) == {"A": [name]}


def test_a_round_can_pass_before_anyone_has_fumbled(cli):
    cli("party add Bran")
    assert cli("fight next --json").json["round"] == 2
    assert cli("fight recap").out.endswith("Nobody fumbled.\n")


def test_ending_last_weeks_fight_spares_tonights_foes(cli, monkeypatch):
    for line, now in (("party add rat --side foes", 1000), ("roll sw 2 rat", 2000)):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        cli(line)
    monkeypatch.setattr(time, "time", lambda: 600_000)
    cli("party add orc --side foes")
    assert "'fumble fight undo' and 'fumble fight end'" in cli("roll sw 4 orc").err
    cli("fight undo")
    assert cli("fight end").out == "The fight is over. No longer tracked: rat.\n"


def test_what_is_due_from_a_doubtful_effect_says_its_case(cli):
    write("""
        die: d1
        inputs: {wet: {fact: Rain, says: [In the rain, When dry], usual: yes}}
        rows: {1: {if: wet, effect: {name: rust, each-round: It creaks.}}}
    """)
    cli("roll table.yaml @A")
    assert "A, rust: In the rain: It creaks." in cli("fight next").out


def test_an_effect_still_implies_its_fact_in_another_table(cli):
    write("""
        die: d1
        inputs: {shield: {fact: Has a shield, usual: yes}}
        rows: {1: {clauses: [{if: shield, text: Clang.}, {if: no-shield, text: Ouch.}]}}
    """)
    cli("roll wall ac 13 shield @A")
    assert cli("roll table.yaml a --json").json["implied"] == ["no-shield"]


@pytest.mark.parametrize(
    ("rests", "left"),
    [
        (["short"], ["drained"]),
        (["short rest"], ["drained"]),
        (["1h"], ["drained"]),
        (["long"], []),
        (["8h"], []),
        (["59m", "59m"], ["winded", "drained"]),
        (["short"] * 8, ["drained"]),
    ],
)
def test_a_rest_ends_what_lasts_until_one_of_its_length(cli, rests, left):
    write("die: d1\nrows: {1: {text: Puff., effect: {name: winded, until: short-rest}}}")
    assert "Winded until a short rest." in cli("roll table.yaml who=A").out
    assert "(until a long rest)" in cli("fight effect A drained --until long-rest").out
    cli("fight end")
    for rest in rests:
        cli(f"fight rest {rest}")
    assert effects_in(cli).get("A", []) == left


@pytest.mark.parametrize(
    ("other", "longer"), [("fight", "short-rest"), ("2h", "time"), ("long-rest", "long-rest")]
)
def test_a_short_rest_is_as_long_as_an_hour_when_an_effect_repeats(cli, other, longer):
    cli("fight effect A sore short-rest")
    [effect] = cli(f"fight effect A sore {other} --json").json["combatants"][0]["effects"]
    assert effect["until"] == longer
