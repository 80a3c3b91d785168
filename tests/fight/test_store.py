"""Nothing is lost. These run real processes."""

import os
import random
import shlex
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest

from fumbles.fight.deeds import Deed, Rolled
from tests.support import FUMBLE, Terminal, posix_only, process, restore_from_a_dump, sql, write


def at_once(*lines):
    quiet = {"stdout": subprocess.DEVNULL, "stdin": subprocess.DEVNULL}
    started = [subprocess.Popen([*FUMBLE, *line.split()], **quiet) for line in lines]
    return [each.wait(120) for each in started]


def assert_shown_but_not_recorded(run, store):
    assert run.status == 1
    assert "Strain" in run.out
    assert "not recorded" in run.err
    assert str(store) in run.err


def test_writers_at_once_all_land(cli):
    assert at_once(*(f"roll sw 2 @Orc{n}" for n in range(6))) == [0] * 6
    assert {each["who"] for each in cli("fight log --json").objects} == {
        f"Orc{n}" for n in range(6)
    }


def test_of_several_repairs_at_once_only_one_finds_a_jam(cli):
    cli("roll murphy ranged @Bran")
    assert sorted(at_once(*["roll murphy repair 5 @Bran"] * 4)) == [0] + [1] * 3
    assert len(cli("fight log --json").objects) == 2


def test_a_writer_killed_at_any_moment_leaves_whole_steps(cli, store):
    write("2 @Bran --json\n" * 5000, "lines.txt")
    delays, landed = random.Random(1), 0
    for _ in range(4):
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
    "a bad state": lambda store: sql(store, "UPDATE steps SET state = '[]'"),
    "a bad step": lambda store: sql(store, "UPDATE steps SET deed = NULL"),
    "a bad type": lambda store: sql(store, "UPDATE steps SET state = replace(state, '-2', '[]')"),
    "no table": lambda store: sql(store, "DROP TABLE steps"),
    "another program's": lambda store: sql(store, "PRAGMA application_id = 7"),
    "newer": lambda store: sql(store, "PRAGMA user_version = 7"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_or_newer_store_is_named_and_never_overwritten(cli, store, damage):
    cli("roll sw 3 @Bran")
    DAMAGE[damage](store)
    before = store.read_bytes()
    assert_shown_but_not_recorded(process("roll sw 2 @Bran"), store)
    for line in ("fight", "fight next", "fight undo", "fight end", "party", "but 2"):
        run = cli(line)
        assert run.status == 1
        assert str(store) in run.err
        assert ("upgrade" if damage == "newer" else "damaged") in run.err
    nameless = cli("roll sw 6")
    assert nameless.status == 0
    assert nameless.out.endswith("damage. (ruling)  no-ally\n")
    assert str(store) in nameless.err
    assert store.read_bytes() == before


def test_a_store_restored_from_an_sql_dump(cli, store):
    cli("roll sw 2 @Bran")
    fight = cli("fight --json").json
    restore_from_a_dump(store)
    assert cli("fight --json").json == fight
    assert cli("fight next --json").json["round"] == 2


def test_a_roll_reads_the_store_once_and_writes_it_once(cli, monkeypatch):
    cli("party add Bran armed")
    statements = []
    connect = sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    cli("roll wall bran crowded 13")
    assert [each for each in statements if each.startswith(("BEGIN", "COMMIT"))] == [
        "BEGIN",
        "BEGIN IMMEDIATE",
        "COMMIT",
    ]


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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
@pytest.mark.parametrize("who", [[], ["who=Bran"]])
def test_a_roll_on_a_table_whose_path_is_no_utf8_can_be_put_right(cli, tmp_path, who):
    table = tmp_path / os.fsdecode(b"\xff") / "t.txt"
    table.parent.mkdir()
    table.write_text("1 You slip.\n2 You fall.\n")
    assert cli(shlex.join(["roll", str(table), "1", *who])).status == 0
    assert "You fall." in cli("but 2").out


def test_a_step_marks_the_store_with_the_format_that_wrote_it(cli, store, monkeypatch):
    cli("roll sw 2 @Bran")
    with monkeypatch.context() as later:
        later.setattr("fumbles.fight.store.FORMAT", 7)
        assert cli("fight next --json").json["round"] == 2
    assert "upgrade fumble" in cli("fight").err


def test_every_kind_of_deed_can_be_read_back():
    assert set(get_args(Deed)) == set(Rolled.__base__.__subclasses__())
