import re
import sys
from pathlib import Path

import pytest

import fumbles
from fumbles.catalog.names import examples
from tests.support import write


@pytest.mark.parametrize("base", ["", "--from wall", *(f"--from {name}" for name in examples())])
def test_a_new_table_is_clean_and_never_replaces_one(cli, home, base):
    assert cli(f"new ours {base}").status == 0
    assert cli("check ours").err == ""
    before = (home / "tables" / "ours.yaml").read_bytes()
    assert "already" in cli("new OURS").err
    assert (home / "tables" / "ours.yaml").read_bytes() == before


def test_a_table_from_a_bundled_one_is_short_and_its_comment_is_a_working_example(cli, home):
    cli("new ours --from wall")
    path = home / "tables" / "ours.yaml"
    top, example = path.read_text("utf-8").split("# results:")
    assert len(top.splitlines()) < 15
    assert "extends: wall" in top
    path.write_text(top + "results:" + re.sub("(?m)^# ", "", example).replace("falls", "flops"))
    [outcome] = fumbles.roll("ours", "ac", 9).outcomes
    assert "flops" in outcome.text
    assert outcome.kind == "prone"
    assert outcome.effects


def test_an_example_is_no_system_and_a_users_table_of_its_name_wins(cli, home):
    assert "fumble new heroic --from heroic" in cli("roll heroic").err
    write("die: d1\nrows: {1: Mine.}", str(home / "tables" / "heroic.yaml"))
    cli("new copy --from heroic")
    assert "Mine." in cli("roll copy").out


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("new wall", "bundled"),
        ("new a.b", "cannot be typed"),
        ("new ours --from wal", "did you mean 'wall'"),
        ("new ours --from x.yaml", "fumble import x.yaml"),
        ("edit wall", "fumble new my-wall --from wall"),
        ("edit nothing.yaml", "there is no file"),
    ],
)
def test_what_new_and_edit_refuse(cli, home, line, phrase):
    run = cli(line)
    assert run.status == 2, run.err
    assert phrase in run.err
    assert not home.exists()


@pytest.mark.parametrize(("added", "status"), [("credit: Us", 0), ("credti: Us", 1)])
def test_edit_checks_the_table_on_the_way_out(cli, monkeypatch, added, status):
    write(f"import sys; open(sys.argv[1], 'a').write('{added}')", "editor.py")
    monkeypatch.setenv("VISUAL", f"{Path(sys.executable).as_posix()} editor.py")
    cli("new ours")
    run = cli("edit ours")
    assert run.status == status
    assert ("did you mean 'credit'" in run.err) == bool(status)


def test_an_import_cannot_make_a_table_extend_itself(cli):
    cli("new ours")
    assert "cannot replace it" in cli(f"import {write('extends: ours')} --name ours --force").err
