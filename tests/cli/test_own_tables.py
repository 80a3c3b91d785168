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


@pytest.mark.parametrize("words", ["5e melee", "heroic melee", "luck bare", "percentile"])
def test_an_example_rolls_as_it_is(cli, words):
    name = words.split()[0]
    assert cli(f"roll {words} 2 who=Bran --json").json["system"] == name
    assert cli("but 3 --json").json["roll"]["natural"] == 3
    [entry] = [each for each in cli("list --json").objects if each["name"] == name]
    assert (entry["bundled"], entry["example"]) == (True, True)
    assert entry["title"] not in cli("show-table").out + cli("odds").out
    assert f"fumble new my-{name} --from {name}" in cli(f"edit {name}").err


def test_an_example_is_copied_with_a_remedy_that_it_has_already(cli):
    assert cli("new ours --from 5e --confirm 11 --first-only").status == 0
    assert cli("odds ours melee --json").json["any_fumble"]["exact"] == "1/40"
    assert cli("odds ours crit melee --json").json["any_fumble"]["exact"] == "1/20"


def test_a_word_of_the_usual_table_beats_an_examples_name(cli, monkeypatch):
    write("die: d1\ninputs: {luck: {fact: Lucky}}\nrows: {1: {if: luck, text: Phew.}}")
    monkeypatch.setenv("FUMBLE_SYSTEM", "table.yaml")
    assert "Phew." in cli("roll luck").out


def test_a_users_table_of_an_examples_name_wins(cli, home):
    write("die: d1\nrows: {1: Mine.}", str(home / "tables" / "heroic.yaml"))
    assert "Mine." in cli("roll heroic").out
    listed = [each for each in cli("list --json").objects if each["name"] == "heroic"]
    assert [each["example"] for each in listed] == [False]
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
