"""Nothing is lost. These run real processes."""

import os
import random
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import FUMBLE, Terminal, posix_only, process, write

FORMAT_1 = Path(__file__).with_name("format-1.sqlite")


@pytest.fixture
def store(home):
    home.mkdir()
    return home / "fights.sqlite"


def sql(store, statement):
    with closing(sqlite3.connect(store, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def at_once(*lines):
    quiet = {"stdout": subprocess.DEVNULL, "stdin": subprocess.DEVNULL}
    started = [subprocess.Popen([*FUMBLE, *line.split()], **quiet) for line in lines]
    return [each.wait(120) for each in started]


def assert_shown_but_not_recorded(run, store):
    assert run.status == 1
    assert "Strain" in run.out
    assert "not recorded" in run.err
    assert str(store) in run.err


def test_forty_writers_at_once_all_land(cli):
    assert at_once(*(f"roll sw 2 @Orc{n}" for n in range(40))) == [0] * 40
    assert {each["who"] for each in cli("fight log --json").objects} == {
        f"Orc{n}" for n in range(40)
    }


def test_of_several_repairs_at_once_only_one_finds_a_jam(cli):
    cli("roll murphy ranged @Bran")
    assert sorted(at_once(*["roll murphy repair 5 @Bran"] * 8)) == [0] + [1] * 7
    assert len(cli("fight log --json").objects) == 2


def test_a_writer_killed_at_any_moment_leaves_whole_events(cli, store):
    write("2 @Bran --json\n" * 5000, "lines.txt")
    delays, landed = random.Random(1), 0
    for _ in range(8):
        with Path("lines.txt").open("rb") as lines:
            writer = subprocess.Popen([*FUMBLE, "play", "sw"], stdin=lines, stdout=subprocess.PIPE)
        with writer:
            writer.stdout.readline()
            time.sleep(delays.random() / 20)
            writer.kill()
            shown = 1 + writer.stdout.read().count(b"\n")
        log = cli("fight log --json").objects
        assert len(log) - landed in (shown, shown + 1)
        assert {each["result"]["title"] for each in log} == {"Strain"}
        landed = len(log)
    assert sql(store, "PRAGMA integrity_check") == [("ok",)]


@posix_only
@pytest.mark.parametrize("earlier", [0, 1])
def test_a_full_disk(cli, store, earlier):
    import resource

    for _ in range(earlier):
        cli("roll sw 3 @Bran")
    run = process(
        "roll sw 2 @Bran", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    )
    assert_shown_but_not_recorded(run, store)
    assert len(cli("fight log --json").objects) == earlier


@posix_only
def test_a_read_only_disk(cli, home, store):
    def obey_permissions():
        """Root may write anywhere, unless it gives up the capability to."""
        if os.geteuid() == 0:
            import ctypes

            drop_capability, override_permissions = 24, 1
            ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)

    cli("roll sw 3 @Bran")
    store.chmod(0o444)
    home.chmod(0o555)
    assert_shown_but_not_recorded(process("roll sw 2 @Bran", preexec_fn=obey_permissions), store)
    assert "vision-blocked" in process("fight", preexec_fn=obey_permissions).out
    home.chmod(0o755)


DAMAGE = {
    "not a database": lambda store: store.write_bytes(b"my notes\n" * 500),
    "one byte": lambda store: store.write_bytes(b"x"),
    "cut short": lambda store: store.write_bytes(store.read_bytes()[:5000]),
    "a bad event": lambda store: sql(store, """UPDATE events SET body = '{"kind": "roll"}'"""),
    "a bad type": lambda store: sql(store, "UPDATE events SET body = replace(body, '-2', '[]')"),
    "no table": lambda store: sql(store, "DROP TABLE events"),
    "another program's": lambda store: sql(store, "PRAGMA application_id = 7"),
    "newer": lambda store: sql(store, "PRAGMA user_version = 6"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_or_newer_store_is_named_and_never_overwritten(cli, store, damage):
    cli("roll sw 3 @Bran")
    DAMAGE[damage](store)
    before = store.read_bytes()
    assert_shown_but_not_recorded(process("roll sw 2 @Bran"), store)
    for step in ("", "next", "undo", "end", "log"):
        run = cli(f"fight {step}")
        assert run.status == 1
        assert str(store) in run.err
        assert ("upgrade" if damage == "newer" else "damaged") in run.err
    assert cli("roll sw 2").status == 0
    assert store.read_bytes() == before


def test_a_store_of_format_1_opens_whole(cli, store):
    shutil.copy(FORMAT_1, store)
    fight = cli("fight --json").json
    assert fight["round"] == 2
    assert {each["name"]: [e["name"] for e in each["effects"]] for each in fight["combatants"]} == {
        "Bran": ["strained", "shield-dropped", "disarmed"],
        "Orc": ["off-balance"],
        "Pim": ["wrecked"],
    }
    assert [each["fight"] for each in cli("fight log --all --json").objects] == [1] + [2] * 6
    assert cli("roll sw 4 @Bran").status == 0


def test_format_1_is_read_as_it_is_and_upgraded_by_the_first_step(cli, store):
    shutil.copy(FORMAT_1, store)
    log, fight = cli("fight log --all --json").objects, cli("fight --json").json
    assert "Strain" in cli("fight recap --all").out
    assert store.read_bytes() == FORMAT_1.read_bytes()
    cli("party add Bran shield")
    assert sql(store, "PRAGMA user_version") == [(5,)]
    cli("fight undo")
    assert cli("fight log --all --json").objects == log
    assert cli("fight --json").json == fight
    steps = len(sql(store, "SELECT id FROM events"))
    assert [cli("fight undo").status for _ in range(steps + 1)] == [0] * steps + [1]


def test_a_step_that_is_refused_does_not_upgrade_the_store(cli, store):
    shutil.copy(FORMAT_1, store)
    assert cli("fight clear nobody").status == 2
    assert store.read_bytes() == FORMAT_1.read_bytes()


@pytest.mark.parametrize("version", [2, 3, 4, 5])
def test_a_later_store_opens_whole(cli, store, snapshot, version):
    shutil.copy(FORMAT_1.with_name(f"format-{version}.sqlite"), store)
    assert sql(store, "SELECT count(*) FROM checkpoints") == [(1,)]
    shown = [cli(line).out for line in ("party", "fight", "fight log --all")]
    assert "\n".join(shown) == snapshot
    sql(store, "DELETE FROM checkpoints")
    assert [cli(line).out for line in ("party", "fight", "fight log --all")] == shown


@pytest.mark.parametrize("version", [2, 3, 4, 5])
def test_every_step_of_a_later_store_can_be_undone(cli, store, version):
    shutil.copy(FORMAT_1.with_name(f"format-{version}.sqlite"), store)
    steps = len(sql(store, "SELECT id FROM events"))
    assert [cli("fight undo").status for _ in range(steps + 1)] == [0] * steps + [1]


def test_a_roll_that_was_stored_without_its_dice_cannot_be_put_right(cli, store):
    shutil.copy(FORMAT_1, store)
    assert "without its dice" in cli("but 3").err
    assert store.read_bytes() == FORMAT_1.read_bytes()


def test_a_damaged_checkpoint_costs_nothing(cli, store):
    shutil.copy(FORMAT_1.with_name("format-2.sqlite"), store)
    fight = cli("fight --json").json
    sql(store, "UPDATE checkpoints SET body = '{}'")
    assert cli("fight --json").json == fight


@pytest.mark.parametrize("version", [1, 2, 3, 4, 5])
def test_a_store_restored_from_an_sql_dump(cli, store, version):
    shutil.copy(FORMAT_1.with_name(f"format-{version}.sqlite"), store)
    fight = cli("fight --json").json
    with closing(sqlite3.connect(store)) as connection:
        dump = "\n".join(connection.iterdump())
    store.unlink()
    with closing(sqlite3.connect(store)) as connection:
        connection.executescript(dump)
    assert cli("fight --json").json == fight
    assert cli("fight next --json").json["round"] == fight["round"] + 1


def test_another_programs_table_of_events_is_left_alone(cli, store):
    sql(store, "CREATE TABLE events (id, day)")
    assert_shown_but_not_recorded(cli("roll sw 2 @Bran"), store)


def test_a_damaged_store_does_not_stop_a_shorthand(cli, store):
    store.write_text("my notes\n" * 500)
    assert cli("roll wall ac9").status == 0
    assert "damaged" in cli("roll wall ac bran").err


@posix_only
def test_a_locked_store_says_that_it_waits_and_stops_at_ctrl_c(cli, store):
    cli("roll sw 2 @Bran")
    with closing(sqlite3.connect(store, isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        terminal = Terminal("fight next")
        terminal.wait_for("waiting")
        terminal.type("\x03")
        assert terminal.finish() == 130
    assert cli("fight --json").json["round"] == 1
