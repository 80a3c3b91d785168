"""What a person is asked, and what may happen while they think."""

import io
import shutil

import pytest

import fumbles
from tests.support import CASES, effects_in, words_of

TIMED = (CASES / "rules" / "timed.yaml").as_posix()


@pytest.fixture
def ask(cli, monkeypatch):
    """Runs a command for a person who has their `replies` ready."""
    cli("party add Bran armed")

    def run(line, *replies, meanwhile=None):
        class Keyboard(io.StringIO):
            def readline(self):
                if meanwhile:
                    meanwhile()
                return super().readline()

        with monkeypatch.context() as patch:
            patch.setattr("fumbles.cli.terminal.is_interactive", lambda: True)
            patch.setattr("sys.stdin", Keyboard("".join(f"{reply}\n" for reply in replies)))
            return cli(line)

    return run


def test_what_a_roll_cannot_do_without_is_asked_for_but_not_remembered(cli, ask):
    run = ask("roll wall bran 3", "maybe", "cr")
    assert run.err.count("Which situation (isolated or crowded)?") == 2
    assert "Hit ally" in run.out
    assert words_of(cli, "Bran") == ["armed"]


@pytest.mark.parametrize(
    "words", ["wall bran 13", "wall bran 1", "wall bran mc 9", f"{TIMED} bran 4"]
)
def test_no_fact_damage_or_target_is_asked_for(ask, words):
    run = ask(f"roll {words}")
    assert (run.status, run.err) == (0, "")


def test_a_roll_that_lacks_its_answer_is_not_made(ask):
    assert ask("roll wall bran 3").status == 130
    assert fumbles.track().log() == []


def test_an_answer_can_rule_out_the_weapon(cli, ask):
    cli("party add Odo/ladle 1d6")
    assert ask("roll wall odo crowded 8 --json", "armed").json["weapon"] == "ladle"
    assert "weapon" not in ask("roll wall odo crowded 8 --json", "unarmed").json


def test_a_new_name_is_asked_about_only_once(ask):
    assert "Did you mean Bran?" in ask("roll sw 1 who=Brna", "n").err
    assert ask("but spare").err == ""


def test_a_step_in_another_terminal_meanwhile_is_not_lost(cli, ask):
    ask("roll wall bran 8", "is", meanwhile=lambda: fumbles.track().effect("Odo", "dazed"))
    assert effects_in(cli) == {"Bran": ["disarmed"], "Odo": ["dazed"]}


@pytest.mark.parametrize("restore", [shutil.copyfile, shutil.move])
def test_a_backup_that_is_restored_meanwhile_is_built_on(cli, ask, home, restore):
    fumbles.track("backup.sqlite").add("Odo")
    ask(
        "roll wall who=Bran armed 8",
        "is",
        meanwhile=lambda: restore("backup.sqlite", home / "fights.sqlite"),
    )
    assert fumbles.track().fight().names == ["Odo", "Bran"]
    assert effects_in(cli) == {"Bran": ["disarmed"]}


def test_a_roll_in_another_terminal_meanwhile_is_not_the_one_put_right(cli, ask):
    wall = fumbles.load("wall")
    cli("roll wall bran 18")
    run = ask("but 3", "crowded", meanwhile=lambda: fumbles.track().roll(wall, "@Odo", "ac", 9))
    assert "another terminal" in run.err
    assert effects_in(cli) == {"Bran": ["weapon-broken", "disarmed"], "Odo": ["prone"]}
