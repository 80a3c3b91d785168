"""An installed package starts quickly from its ready-made tables, and is never written to."""

import pickle
import shutil
from dataclasses import replace

import pytest

import fumbles
from fumbles.catalog.loading import write_ready_made
from fumbles.catalog.names import bundled
from tests.support import ROOT, process, write

COSTLY = {
    *("msgspec", "yaml", "rich", "sqlite3", "platformdirs", "prompt_toolkit", "markdown_it"),
    *("chardet", "selectolax"),
    *("fractions", "openpyxl"),
    *("fumbles.chances", "fumbles.fight.state", "fumbles.loader", "fumbles.readers.layouts"),
}


@pytest.fixture
def installed(tmp_path):
    """The package as a wheel lays it out, in the folder that `python -m fumbles` looks in first."""
    package = tmp_path / "fumbles"
    shutil.copytree(ROOT / "fumbles", package)
    shutil.copytree(ROOT / "tables", package / "tables")
    list(write_ready_made(package / "tables"))
    return package


def costly_imports(line):
    run = process(line, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert run.status == 0
    imported = {entry.rpartition("|")[2].strip() for entry in run.err.splitlines()}
    return imported & COSTLY


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.parametrize("name", bundled())
def test_a_copy_is_the_table_that_the_loader_gives(installed, name):
    copy = (installed / "tables" / f"{name}.pickle").read_bytes()
    assert pickle.loads(copy[4:]) == replace(fumbles.load(name), file="")


@pytest.mark.parametrize(
    ("line", "needed"),
    [
        ("roll wall mc", set()),
        ("roll --system sw --json", set()),
        ("roll ours.yaml", {"yaml", "chardet", "fumbles.loader"}),
        (
            "roll wall mc who=Bran",
            {"sqlite3", "msgspec", "fumbles.fight.state", "fumbles.chances", "fractions"},
        ),
    ],
)
def test_a_roll_imports_little(installed, line, needed):
    write("die: d1\nrows: {1: A}", "ours.yaml")
    assert costly_imports(line) == needed


def test_a_table_that_was_edited_in_place_goes_through_the_loader(installed):
    write("title: Edited\ndie: d1\nrows: {1: A}", installed / "tables" / "sw.yaml")
    assert process("roll sw").out.startswith("Edited")


def test_a_missing_copy_is_not_written_again(installed):
    (installed / "tables" / "sw.pickle").unlink()
    before = files_in(installed)
    assert "yaml" in costly_imports("roll sw")
    assert files_in(installed) == before


DAMAGE = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[:-9],
    "changed": lambda data: data.replace(b"Strain", b"Sprain"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_copy_is_passed_over(installed, damage):
    path = installed / "tables" / "sw.yaml"
    copy = path.with_suffix(".pickle")
    copy.write_bytes(DAMAGE[damage](copy.read_bytes()))
    assert "Strain" in process("roll sw 2").out
