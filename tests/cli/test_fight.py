import os
import subprocess
from subprocess import PIPE

import pytest

from tests.support import FUMBLE, Terminal, posix_only, process, write

NO_FIGHT = {"round": None, "combatants": []}


def effects(cli):
    found = cli("fight --json").json["combatants"]
    return [(each["name"], *each["if"]) for combatant in found for each in combatant["effects"]]


def test_a_named_roll_shows_what_the_combatant_suffers(cli):
    cli("roll sw 2 --who Bran")
    cli("fight next")
    strained = {"name": "strained", "until": "fight", "target": None, "if": {}}
    assert cli("fight --json").json == {
        "round": 2,
        "combatants": [
            {"name": "Bran", "totals": {"attack": -1, "damage": -1}, "effects": [strained]}
        ],
    }
    assert "Bran now: attack -3, damage -1" in cli("roll sw 3 @bran").out


def test_looking_at_no_fight_makes_no_store(cli, home):
    assert cli("fight --json").json == NO_FIGHT
    assert cli("fight log --json").out == ""
    assert [cli(f"fight {step}").status for step in ("next", "end", "undo", "clear A")] == [1] * 4
    assert not home.exists()


def test_next_says_what_ran_out_and_undo_brings_it_back(cli):
    cli("roll sw 5 @Orc --target Odo")
    cli("fight next")
    assert "Ran out: off-balance vs Odo on Orc." in cli("fight next").out
    assert "off-balance vs Odo  until the end of this round" in cli("fight undo").out


def test_end_clears_all_keeps_the_log_and_can_be_undone(cli):
    cli("roll sw 2 @Bran")
    assert cli("fight end --json").json == NO_FIGHT
    assert "Bran  Strain · sw standard · d6 = 2 (typed)" in cli("fight log").out
    cli("roll sw 4 @Orc")
    assert [(each["round"], each["who"]) for each in cli("fight log --json").objects] == [
        (1, "Orc")
    ]
    cli("fight undo")
    cli("fight undo")
    assert effects(cli) == [("strained",)]


def test_a_fight_shows_the_usual_cases_effects_and_its_json_has_every_case(cli):
    write("""
        die: d1
        inputs: {wet: {fact: Rain}}
        rows:
          1:
            clauses:
              - {if: wet, effect: {name: soaked, each-round: It drips.}}
              - {if: no-wet, effect: {name: dusty, totals: {attack: -1}}}
    """)
    cli("roll table.yaml @Bran")
    write("no longer a table")
    assert cli("fight --json").json["combatants"][0]["totals"] == {}
    assert effects(cli) == [("soaked", "wet"), ("dusty", "wet")]
    assert cli("fight").out.splitlines() == [
        "Round 1",
        "Bran  attack -1",
        "  dusty  attack -1, until cleared",
    ]
    assert cli("fight next").out == "Round 2. Nothing ran out.\n"
    assert cli("fight settle bran wet").out == "Bran now: soaked (until cleared)\n"
    assert cli("fight log --json").json["outcomes"][0]["usual"] is True


def test_an_effect_that_is_not_shown_does_not_get_in_the_way_of_clear(cli):
    cli("roll wall ac 13 @Odo")
    cli("roll wall ac 11 @Bran")
    assert cli("fight clear disarmed").out == "Cleared disarmed on Bran.\n"
    assert cli("fight clear disarmed").out.startswith("Cleared disarmed? on Odo")


def test_a_shield_that_was_probably_dropped_is_not_the_first_to_drop_again(cli):
    cli("roll wall ac 13 @Bran")
    shown = cli("roll wall ac 13 @Bran").out
    assert "Drop weapon · instead of Drop shield" in shown
    assert "but shield" in shown
    assert shown.endswith("now: shield-dropped (until picked up), disarmed (until picked up)\n")


def test_a_dropped_shield_cannot_be_dropped_again(cli):
    cli("roll wall ac 13 shield @Bran")
    outcomes = cli("roll wall ac 13 @Bran --json").json["outcomes"]
    assert [each["id"] for each in outcomes if each.get("usual")] == ["I"]


def test_the_jam_from_start_to_wreck(cli):
    def step(words):
        return cli(f"roll murphy {words} @Bran/pistol").status, effects(cli)

    assert step("repair 5") == (1, [])
    assert cli("fight --json").json == NO_FIGHT
    assert step("ranged") == step("ranged") == (0, [("jammed",)])
    assert step("repair 2") == (0, [])
    step("ranged")
    assert step("repair 1") == (0, [("wrecked",)])
    assert step("ranged") == step("repair 4") == (1, [("wrecked",)])
    assert len(cli("fight log --json").objects) == 5


@pytest.mark.parametrize(("words", "near"), [("Brna", "Bran"), ("bran straned", "strained")])
def test_clearing_what_is_not_there(cli, words, near):
    cli("roll sw 2 @Bran")
    run = cli(f"fight clear {words}")
    assert run.status == 2
    assert f"did you mean '{near}'" in run.err


@posix_only
def test_the_prompt_stops_at_a_closed_pipe(cli):
    reading, writing = os.pipe()
    os.close(reading)
    lines = b"who=Bran 3\n" * 5
    run = subprocess.run([*FUMBLE, "play", "sw"], input=lines, stdout=writing, stderr=PIPE)
    os.close(writing)
    assert run.returncode == 1
    assert run.stderr == b""
    assert len(cli("fight log --json").out.splitlines()) == 1


def test_the_prompt_takes_piped_lines_and_outlives_mistakes(cli):
    lines = ["ac 9 @bran", "13", "", "nonsense", "--seed x", "use nothing", "next", "use sw"]
    lines += ["2 @O'Brien", "3 @'Big Orc' target=D'Arcy", "clear BRAN", "", "table", "odds", "help"]
    run = process("play wall", "\n".join([*lines, "quit", "end"]))
    assert run.status == 0
    assert run.err.count("fumble: ") == 5
    assert run.out.count("Swords & Wizardry · d6") == 3
    fight = cli("fight --json").json
    assert fight["round"] == 2
    assert [each["name"] for each in fight["combatants"]] == ["O'Brien", "Big Orc"]


@posix_only
def test_a_terminal_asks_nothing_about_an_open_fact(cli):
    terminal = Terminal("roll wall ac 13 @Bran")
    assert terminal.finish() == 0
    assert terminal.text.endswith("Bran now: shield-dropped (until picked up)")
    assert effects(cli) == [("shield-dropped", "shield"), ("disarmed", "shield")]


@posix_only
def test_the_prompt_on_a_terminal(cli):
    terminal = Terminal("play wall")
    terminal.wait_for("no fight")
    for keys, expected in [
        ("armed cro\t", "armed crowded"),
        (" 9 @Bran\r", "round 1 · Bran: prone"),
        ("oops\x03", "wall> oops"),
    ]:
        terminal.type(keys)
        terminal.wait_for(expected)
    terminal.wait_for("wall>", times=3)
    terminal.type("clear b\t")
    terminal.wait_for("clear Bran")
    terminal.type("\r")
    terminal.wait_for("wall>", times=4)
    terminal.type("\x04")
    assert terminal.finish() == 0
    assert effects(cli) == []

    again = Terminal("play wall")
    again.wait_for("round 1")
    again.type("\x1b[A")
    again.wait_for("wall> clear Bran")
    again.type("\x15quit\r")
    assert again.finish() == 0
