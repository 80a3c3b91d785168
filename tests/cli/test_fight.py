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
    assert "Ran out: Orc's off-balance vs Odo." in cli("fight next").out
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


def test_a_conditional_effect_is_shown_and_left_out_of_the_totals(cli):
    write("""
        die: d1
        inputs: {wet: {fact: Rain}}
        rows: {1: {if: wet, effect: {name: soaked, totals: {attack: -1}}}}
    """)
    cli("roll table.yaml @Bran")
    write("no longer a table")
    assert cli("fight --json").json["combatants"][0]["totals"] == {}
    assert "soaked?  If wet: attack -1, until cleared" in cli("fight").out


def test_a_dropped_shield_cannot_be_dropped_again(cli):
    cli("roll wall ac 13 shield @Bran")
    assert [each["id"] for each in cli("roll wall ac 13 @Bran --json").json["outcomes"]] == ["I"]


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
@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("n\n", [("disarmed",)]),
        ("\n", [("shield-dropped", "shield"), ("disarmed", "shield")]),
        ("\x03", []),
    ],
)
def test_a_terminal_shows_the_answer_and_then_asks_the_deciding_fact(cli, keys, expected):
    terminal = Terminal("roll wall ac 13 @Bran")
    terminal.wait_for("holds a shield (shield)?")
    assert "Drop shield" in terminal.text
    terminal.type(keys)
    assert terminal.finish() == (0 if expected else 130)
    assert effects(cli) == expected


@posix_only
def test_a_line_that_is_no_answer_is_told_what_is_wanted(cli):
    terminal = Terminal("roll wall ac 13 @Bran")
    terminal.wait_for("Bran holds a shield (shield)?")
    terminal.type("next\n")
    terminal.wait_for("Answer this first: y or n")
    terminal.type("n\n")
    assert terminal.finish() == 0
    assert [name for name, *_ in effects(cli)] == ["disarmed"]


@posix_only
def test_a_fact_that_decides_no_effect_is_not_asked():
    assert Terminal("roll sw 6 @Bran").finish() == 0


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
