"""The flow of a roll, driven with no terminal by a game master who has their replies ready."""

import shutil
import sqlite3

import pytest

import fumbles
from fumbles.fight import store
from fumbles.hints import Command
from fumbles.session import rolling
from fumbles.session.game_master import GameMaster
from fumbles.session.questions import UnmadeRollError, deciding_facts, lacking
from fumbles.session.requests import Request, Session
from fumbles.spans import spans_of
from tests.support import CASES

TIMED = CASES / "rules" / "timed.yaml"


class Scripted(GameMaster):
    can_be_asked = True
    takes_optional_questions = True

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
        lambda cli: roll("wall bran crowded 13", Scripted("y")),
        lambda cli: cli("roll wall bran crowded 13"),
        lambda cli: cli("roll wall bran crowded 13 --json"),
        lambda cli: fumbles.track().roll(fumbles.load("wall"), "bran", "crowded", 13),
    ],
    ids=["with a question", "with no options", "through click", "in the library"],
)
def test_a_named_roll_reads_the_fight_once_and_writes_once(bran, statements, cli, make_the_roll):
    make_the_roll(cli)
    assert count(statements, "SELECT body FROM events") == 1
    assert count(statements, "INSERT INTO events") == 1
    assert count(statements, "COMMIT") == 1


def test_a_roll_with_no_name_leaves_the_store_alone(bran, statements):
    roll("wall ac 13", Scripted())
    assert statements == []


def test_what_the_roll_needs_is_asked_first_and_what_settles_it_last(bran):
    game_master = roll("wall bran 13", Scripted("n"))
    assert game_master.heard == [
        "Drop shield",
        "Bran holds a shield (shield)? [y/n, Enter if unsure]",
    ]
    game_master = roll("wall bran 3", Scripted("cr"))
    assert game_master.heard == ["Which situation (isolated or crowded)?", "Hit ally"]


def test_an_answer_is_remembered_only_if_it_belongs_to_the_person(bran):
    roll("wall bran crowded 13", Scripted("n"))
    roll("wall bran 3", Scripted("crowded"))
    assert fumbles.track().fight().combatant("bran").words == ("armed", "no-shield")


def test_an_answer_does_not_change_the_dice_that_were_rolled_before_it(bran):
    skipped = roll("wall bran crowded 1", Scripted(""), seed=4).fumble
    answered = roll("wall bran crowded 1", Scripted("1d8"), seed=4).fumble
    to_hit, damage = answered.outcomes[0].rolls
    assert skipped.outcomes[0].rolls == (to_hit,)
    assert damage.label == "damage"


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
    roll("wall bran crowded 13", Scripted("y", meanwhile=lambda: elsewhere.effect("Odo", "dazed")))
    assert effects_of("Odo") == ["dazed"]
    assert effects_of("Bran") == ["shield-dropped"]


@pytest.mark.parametrize("restore", [shutil.copyfile, shutil.move])
def test_a_backup_that_is_restored_during_a_question_is_built_on(bran, home, restore):
    fumbles.track("backup.sqlite").add("Odo")
    game_master = Scripted("y", meanwhile=lambda: restore("backup.sqlite", home / "fights.sqlite"))
    roll("wall bran crowded 13", game_master)
    assert fumbles.track().fight().names == ["Odo", "Bran"]
    assert effects_of("Bran") == ["shield-dropped"]


def test_a_roll_is_recorded_though_its_store_is_moved_aside_during_a_question(bran, home):
    path = home / "fights.sqlite"
    roll("wall bran crowded 13", Scripted("y", meanwhile=lambda: path.rename("aside.sqlite")))
    assert effects_of("Bran") == ["shield-dropped"]
    assert fumbles.track("aside.sqlite").fight().round is None


def test_an_error_carries_its_hint_as_data():
    fumbles.track().effect("Bran", "wrecked")
    with pytest.raises(fumbles.FightError) as caught:
        roll("murphy ranged @Bran", GameMaster())
    [hint] = spans_of(Command, caught.value.message)
    assert hint.words == "fight clear"


@pytest.mark.parametrize(("die", "expected"), [(1, ["damage"]), (3, []), (9, [])])
def test_a_settled_fumble_lacks_the_dice_that_it_would_have_rolled(die, expected):
    wall = fumbles.load("wall")
    assert lacking(wall, fumbles.roll(wall, "ac", die)) == expected


def test_a_fumble_lacks_the_target_that_its_effect_falls_on():
    timed = fumbles.load(TIMED)
    assert lacking(timed, fumbles.roll(timed, 4)) == ["target"]


@pytest.mark.parametrize(("die", "expected"), [(9, {"precarious", "hiding"}), (3, set())])
def test_only_a_fact_that_decides_an_effect_is_worth_asking(die, expected):
    wall = fumbles.load("wall")
    assert set(deciding_facts(wall, fumbles.roll(wall, "mc", die))) == expected
