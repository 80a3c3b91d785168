"""The flow of a roll, driven with no terminal by a game master who has their replies ready."""

import os
import shutil
import sqlite3

import pytest

import fumbles
from fumbles.fight import store
from fumbles.hints import Command
from fumbles.session import rolling
from fumbles.session.corrections import Correction, correct_recorded
from fumbles.session.game_master import GameMaster
from fumbles.session.questions import UnmadeRollError
from fumbles.session.requests import Request, Session
from fumbles.spans import spans_of
from tests.support import CASES

TIMED = (CASES / "rules" / "timed.yaml").as_posix()


class Scripted(GameMaster):
    can_be_asked = True
    is_asked_about_slips = True

    def __init__(self, *replies, meanwhile=None):
        self.replies = list(replies)
        self.meanwhile = meanwhile
        self.heard = []

    def answer(self, question):
        self.heard.append(question.text)
        if self.meanwhile:
            self.meanwhile()
        if not self.replies:
            raise EOFError
        return question.read(self.replies.pop(0))

    def show_fumble(self, table, fumble):
        self.heard.append(fumble.result.title)
        self.fumble = fumble


def roll(line, game_master, seed=None):
    rolling.roll(Session(game_master, seed=seed), Request(line.split()))
    return game_master


def effects_of(name):
    return fumbles.track().fight().combatant(name).effect_names


@pytest.fixture
def bran():
    fumbles.track().add("Bran", "armed")


@pytest.fixture
def statements(monkeypatch):
    """Each SQL statement that is run from now on."""
    seen = []
    connect = sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(seen.append)
        return connection

    monkeypatch.setattr(store.sqlite3, "connect", traced)
    return seen


def count(statements, start):
    return sum(statement.startswith(start) for statement in statements)


@pytest.mark.parametrize(
    "make_the_roll",
    [
        lambda cli: roll("wall bran 3", Scripted("crowded")),
        lambda cli: cli("roll wall bran crowded 13"),
        lambda cli: cli("roll wall bran crowded 13 --json"),
        lambda cli: fumbles.track().roll(fumbles.load("wall"), "bran", "crowded", 13),
    ],
    ids=["with a question", "with no options", "through click", "in the library"],
)
def test_a_named_roll_reads_the_fight_once_and_writes_once(bran, statements, cli, make_the_roll):
    make_the_roll(cli)
    assert count(statements, "SELECT id, body FROM events") == 1
    assert count(statements, "INSERT INTO events") == 1
    assert count(statements, "COMMIT") == 1


def test_a_roll_that_needs_no_name_and_no_scene_leaves_the_store_alone(bran, statements):
    roll("wall ac 13", Scripted())
    assert statements == []


def test_what_a_roll_cannot_do_without_is_asked_for_but_not_remembered(bran):
    game_master = roll("wall bran 3", Scripted("cr"))
    assert game_master.heard == ["Which situation (isolated or crowded)?", "Hit ally"]
    assert fumbles.track().fight().combatant("bran").words == ("armed",)


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("wall bran 13", "Drop shield"),
        ("wall bran 1", "Hit self"),
        ("wall bran mc 9", "Slip"),
        (f"{TIMED} bran 4", "Laughed at"),
    ],
)
def test_no_fact_damage_or_target_is_asked_for(bran, line, title):
    assert roll(line, Scripted()).heard == [title]


def test_a_roll_that_lacks_its_answer_is_not_made(bran):
    with pytest.raises(UnmadeRollError):
        roll("wall bran 3", Scripted())
    assert fumbles.track().log() == []


def test_a_program_is_never_asked(bran):
    with pytest.raises(fumbles.MissingChoiceError):
        roll("wall bran 3", GameMaster())


def test_a_step_in_another_terminal_during_a_question_is_not_lost(bran, monkeypatch):
    # With a checkpoint at every step, a roll that kept its stale view would store that view.
    monkeypatch.setattr(store, "_STEPS_TO_A_CHECKPOINT", 1)
    elsewhere = fumbles.track()
    roll("wall bran 8", Scripted("is", meanwhile=lambda: elsewhere.effect("Odo", "dazed")))
    assert effects_of("Odo") == ["dazed"]
    assert effects_of("Bran") == ["disarmed"]


@pytest.mark.parametrize("restore", [shutil.copyfile, shutil.move])
def test_a_backup_that_is_restored_during_a_question_is_built_on(bran, home, restore):
    fumbles.track("backup.sqlite").add("Odo")
    game_master = Scripted("is", meanwhile=lambda: restore("backup.sqlite", home / "fights.sqlite"))
    roll("wall bran 8", game_master)
    assert fumbles.track().fight().names == ["Odo", "Bran"]
    assert effects_of("Bran") == ["disarmed"]


@pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody move a file that is open")
def test_a_roll_is_recorded_though_its_store_is_moved_aside_during_a_question(bran, home):
    path = home / "fights.sqlite"
    roll("wall bran 8", Scripted("is", meanwhile=lambda: path.rename("aside.sqlite")))
    assert effects_of("Bran") == ["disarmed"]
    assert fumbles.track("aside.sqlite").fight().round is None


def test_an_error_carries_its_hint_as_data():
    fumbles.track().effect("Bran", "wrecked")
    with pytest.raises(fumbles.FightError) as caught:
        roll("murphy ranged @Bran", GameMaster())
    [hint] = spans_of(Command, caught.value.message)
    assert hint.words == "fight clear"


def test_a_roll_in_another_terminal_during_a_question_is_not_the_one_put_right(bran):
    wall = fumbles.load("wall")
    elsewhere = fumbles.track()
    elsewhere.roll(wall, "bran", 18)
    game_master = Scripted("crowded", meanwhile=lambda: elsewhere.roll(wall, "@Odo", "ac", 9))
    with Session(game_master).store().visit() as visit, pytest.raises(fumbles.FightError):
        correct_recorded(visit, Correction(["3"]), game_master)
    assert effects_of("Odo") == ["prone"]
    assert "weapon-broken" in effects_of("Bran")


def test_an_answer_to_a_question_can_rule_out_the_weapon():
    fumbles.track().add("Odo/club", "1d6")
    assert roll("wall odo crowded 8", Scripted("armed")).fumble.weapon == "club"
    assert roll("wall odo crowded 8", Scripted("unarmed")).fumble.weapon is None
