"""A store of each released format opens whole.

Beside each store in `stores/` is what a release printed of it as JSON: the party, every log, and
the fight before and after each undo. That was 1.2.0 up to format 5, and then 2.0.0.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fumbles
from fumbles.fight.store import FORMAT
from tests.support import posix_only, process, restore_from_a_dump, sql

STORES = Path(__file__).with_name("stores")
COPY = "fights-before-upgrade-1.sqlite"
each_format = pytest.mark.parametrize("version", [1, 2, 3, 4, 5])


@pytest.fixture
def old(store):
    """Puts a store of that format in place, and gives its bytes."""

    def put(version):
        shutil.copy(STORES / f"format-{version}.sqlite", store)
        return store.read_bytes()

    return put


def as_released(version):
    return json.loads((STORES / f"format-{version}.json").read_text())


def by_name(objects):
    return sorted(objects, key=lambda each: each["name"])


def in_any_order(fight):
    return fight | {"combatants": by_name(fight["combatants"])}


def assert_whole(cli, version):
    released = as_released(version)
    assert by_name(cli("party --json").objects) == by_name(released["party"])
    assert cli("fight log --all --json").objects == released["log"]
    assert in_any_order(cli("fight --json").json) == in_any_order(released["fights"][0])


def rewrite_events(store, events):
    sql(store, "DELETE FROM events")
    for event in events:
        sql(store, f"INSERT INTO events (fight, body) VALUES (0, '{json.dumps(event)}')")


@each_format
def test_looking_shows_it_whole_and_changes_nothing(cli, home, store, old, version):
    before = old(version)
    assert_whole(cli, version)
    assert (
        cli("fight recap --all").status == cli("roll sw 6").status == cli("but no-ally").status == 0
    )
    assert store.read_bytes() == before
    assert not (home / COPY).exists()


@pytest.mark.parametrize("version", [2, 3, 4, 5])
def test_a_later_store_opens_whole(cli, old, snapshot, version):
    old(version)
    assert "\n".join(cli(line).out for line in ("party", "fight", "fight log --all")) == snapshot


@each_format
def test_the_first_step_upgrades_it_and_keeps_a_copy(cli, home, store, old, version):
    before = old(version)
    cli("party add Newcomer")
    assert sql(store, "PRAGMA user_version") == [(6,)]
    assert (home / COPY).read_bytes() == before
    cli("fight undo")
    assert_whole(cli, version)


@each_format
def test_every_old_step_can_be_undone(cli, old, version):
    old(version)
    for fight in as_released(version)["fights"][1:]:
        assert in_any_order(cli("fight undo --json").json) == in_any_order(fight)
    assert "nothing to undo" in cli("fight undo").err


def test_a_store_of_the_current_format_opens_as_it_was_released(cli, old):
    old(FORMAT)
    assert_whole(cli, FORMAT)
    for fight in as_released(FORMAT)["fights"][1:]:
        assert cli("fight undo --json").json == fight


@each_format
def test_one_restored_from_an_sql_dump(cli, store, old, version):
    old(version)
    restore_from_a_dump(store)
    assert_whole(cli, version)
    assert cli("fight next").status == 0


def test_one_that_has_been_analysed(cli, store, old):
    old(5)
    sql(store, "ANALYZE")
    assert_whole(cli, 5)


def test_a_step_that_is_refused_does_not_upgrade_it(cli, home, store, old):
    before = old(1)
    assert cli("fight clear nobody").status == 2
    assert "without its dice" in cli("but 3").err
    assert store.read_bytes() == before
    assert not (home / COPY).exists()


def test_an_earlier_copy_is_never_written_over(cli, home, old):
    first = old(2)
    cli("fight next")
    second = old(5)
    cli("fight next")
    copies = sorted(home.glob("*-before-upgrade-*"))
    assert [copy.read_bytes() for copy in copies] == [first, second]


def test_an_old_roll_can_be_put_right_with_its_own_dice(cli, store, old):
    old(3)
    sql(store, "DELETE FROM events WHERE id > 5")
    # The bundled table has been reworded since that store was made.
    checksum = fumbles.load("wall").checksum
    sql(
        store,
        f"UPDATE events SET body = json_set(body, '$.recipe.checksum', {checksum}) WHERE id = 5",
    )
    cli("party rename Pim Pip")
    assert "Bran strikes at Pip. The roll is 15 (d20)" in cli("but 1d8").out


def test_a_rename_finds_the_names_in_an_old_roll_and_nothing_else(cli, store, old):
    old(2)
    [(roll,)] = sql(store, "SELECT body FROM events WHERE id = 4")
    roll = roll.replace("A magic weapon does not break.", "Make a Bran save.")
    rewrite_events(store, [json.loads(roll.replace("'", "’"))])
    cli("party rename Bran Bill")
    [outcome] = cli("fight log --json").json["outcomes"]
    assert outcome["text"] == "Make a Bran save. Bill’s weapon falls to the ground."


def test_a_weapon_that_was_stored_without_its_owner_stays_when_he_is_renamed(cli, store, old):
    def join(name, side):
        return {"kind": "join", "members": [{"name": name, "side": side, "words": ["missile"]}]}

    old(2)
    rename = {"kind": "rename", "old": "Odo", "new": "Otto"}
    left = {"kind": "end", "left": ["orc/bow"]}
    joins = [join("Bran/pistol", "party"), join("Odo", "party"), join("Odo/bow", "party")]
    rewrite_events(store, [*joins, join("orc/bow", "foes"), rename, left])
    assert {each["name"]: each["side"] for each in cli("party --json").objects} == dict.fromkeys(
        ["Bran", "Bran/pistol", "Otto", "Odo", "Odo/bow"], "party"
    )
    assert cli("roll wall bran crowded 20 --json").json["weapon"] == "pistol"


@pytest.mark.parametrize(
    "body",
    ["NULL", "'{}'", "'[]'", """'{"kind": "roll"}'""", """'{"kind": "rest", "minutes": "x"}'"""],
)
def test_a_damaged_step_is_named_and_the_store_left_as_it_is(cli, home, store, old, body):
    old(5)
    sql(store, f"UPDATE events SET body = coalesce({body}, '') WHERE id = 9")
    before = store.read_bytes()
    for line in ("fight", "fight next"):
        assert "is damaged" in cli(line).err
    assert store.read_bytes() == before
    assert not (home / COPY).exists()


KILLED_AT = """
import os, sys
from fumbles.cli import main
calls = iter(range(int(sys.argv.pop()), -1, -1))
def count_down(frame, event, function):
    is_to_the_disk = getattr(function, "__name__", "") in ("execute", "write", "fsync", "replace")
    is_ours = frame.f_code.co_filename.endswith(("store.py", "migration.py", "pathlib.py"))
    if event == "c_call" and is_to_the_disk and is_ours and not next(calls):
        os._exit(9)
sys.setprofile(count_down)
main()
"""


def test_a_kill_at_any_moment_of_the_upgrade_loses_nothing(cli, home, store, old):
    for moment in range(0, 100, 6):
        shutil.rmtree(home)
        home.mkdir()
        before = old(1)
        command = [sys.executable, "-c", KILLED_AT, "party", "add", "Newcomer", str(moment)]
        if subprocess.run(command, capture_output=True, check=False).returncode == 0:
            break
        assert_whole(cli, 1)
        assert store.read_bytes() == before
    assert 20 < moment < 96
    assert (home / COPY).read_bytes() == before


def test_writers_who_all_find_it_old_all_land_beside_one_who_is_refused(cli, home, old):
    before = old(5)
    command = [sys.executable, "-m", "fumbles", "party"]
    lines = [["remove", "nobody"], *(["add", f"rat{n}"] for n in range(6))]
    writers = [subprocess.Popen([*command, *line], stdout=subprocess.DEVNULL) for line in lines]
    assert [writer.wait(120) for writer in writers] == [2, *[0] * 6]
    assert {f"rat{n}" for n in range(6)} <= {each["name"] for each in cli("party --json").objects}
    assert [copy.read_bytes() for copy in home.glob("*-before-upgrade-*")] == [before]


@posix_only
def test_a_full_disk_leaves_it_as_it_was(cli, home, store, old):
    import resource

    before = old(5)
    limit = (len(before) // 2,) * 2
    # Python would leave any bytecode that it wrote meanwhile cut short.
    env = {"PYTHONDONTWRITEBYTECODE": "1"}
    run = process(
        "fight next", env=env, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    assert "make room" in run.err
    assert_whole(cli, 5)
    assert [path.name for path in home.iterdir()] == [store.name]
    assert store.read_bytes() == before
