import os
from pathlib import Path

import pytest

import fumbles
from fumbles.catalog.names import is_path
from tests.support import load, write

TABLE = "title: Mine\ndie: d2\nrows: {1-2: Ow.}"


def test_the_users_tables_go_by_name_in_any_case(home):
    write(TABLE, str(home / "tables" / "Brawl.YML"))
    assert fumbles.load("BRAWL").title == "Mine"


def test_a_bundled_name_cannot_be_shadowed(cli, home):
    write(TABLE, str(home / "tables" / "sw.yaml"))
    assert fumbles.load("sw").title == "Swords & Wizardry"
    assert "rename the file" in cli("list").err


@pytest.mark.parametrize(
    "name", [os.fsdecode("a b/ünï.yaml".encode()), "TABLE.YAML", "odd#1.yaml", "a=b.yaml"]
)
def test_a_path_as_text_or_as_an_object(name):
    assert load(TABLE, name).title == fumbles.load(Path(name)).title == "Mine"


@pytest.mark.parametrize("word", ["@Bran/pistol", "@Mr.T", "ally=a/b", "crowded", "13"])
def test_words_that_are_not_paths(word):
    assert not is_path(word)


def test_an_edit_is_seen_at_once():
    assert [load(TABLE).title, load(TABLE.replace("Mine", "Ours")).title] == ["Mine", "Ours"]


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(fumbles.UsageError, match="did you mean 'wall'"):
        fumbles.load("wal")


@pytest.mark.parametrize("path", ["missing.yaml", "./", "nul\0.yaml"])
def test_a_file_that_cannot_be_read(path):
    with pytest.raises(fumbles.TableError, match="cannot read"):
        fumbles.load(path)
