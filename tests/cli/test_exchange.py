import errno
import os
from pathlib import Path

import pytest

import fumbles
from fumbles.catalog.names import known
from fumbles.exports.our_yaml import SCHEMA
from tests.support import rows, write

MATRIX = "d2,Melee,Ranged\n1,Slip: ow #2,no\n2,[[1d4]] rounds,1:30"


def test_import_says_what_it_understood_and_the_table_rolls_by_name(cli, home):
    run = cli(f"import {write(MATRIX, 'Our Chart.csv')!r}")
    assert run.out.startswith(
        "Imported our-chart: Our Chart (d2, 2 rows, 2 columns; layout situations-across)\n"
        "Words: melee|ranged"
    )
    first_line = (home / "tables" / "our-chart.yaml").read_text("utf-8").splitlines()[0]
    assert first_line == f"# yaml-language-server: $schema={SCHEMA.as_uri()}"
    table = fumbles.load("our-chart")
    assert table.title == "Our Chart"
    assert rows(table, 0) == {"1": "Slip: ow #2", "2": "[[1d4]] rounds"}
    assert rows(table, 1) == {"1": "no", "2": "1:30"}


def test_join(cli):
    cli(f"import {write(MATRIX, 't.csv')} --join")
    assert rows(fumbles.load("t"))["1"] == "Melee: Slip: ow #2. Ranged: no"


def test_upper_bounds(cli):
    write("Roll,Effect\n10,A\n45,B\n00,C", "t.csv")
    assert cli("import t.csv --upper-bounds").status == 0
    assert rows(fumbles.load("t")) == {"1-10": "A", "11-45": "B", "46-100": "C"}


def test_a_bundled_table_is_copied_with_its_comments(cli):
    assert cli("import wall").status == 2
    cli("import wall --name my-wall")
    copy, original = (Path(known()[name]).read_text("utf-8") for name in ("my-wall", "wall"))
    assert copy.splitlines()[1:] == original.splitlines()[1:]


@pytest.mark.parametrize("name", ["../up", "a.b", "12", "''", "SW"])
def test_a_name_that_could_not_be_rolled(cli, home, name):
    assert cli(f"import sw --name {name}").status == 2
    assert not home.exists()


@pytest.mark.parametrize("target", ["--name ours", "-o ours.yaml"])
def test_import_never_overwrites_without_force(cli, target):
    system = target.split()[1]
    cli(f"import sw {target}")
    run = cli(f"import wall {target}")
    assert run.status == 1
    assert "--force" in run.err
    assert fumbles.load(system).title[:2] == "Sw"
    cli(f"import wall {target} --force")
    assert fumbles.load(system).title == "Wall"


def test_a_failed_write_leaves_the_old_file_whole(cli, home, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left")

    cli("import sw --name ours")
    monkeypatch.setattr(os, "fsync", no_space)
    assert "No space left" in cli("import wall --name ours --force").err
    assert [path.name for path in (home / "tables").iterdir()] == ["ours.yaml"]
    assert fumbles.load("ours").title == "Swords & Wizardry"


def test_a_table_with_gaps_is_written_only_where_it_can_be_mended(cli, home):
    write("d6,Effect\n1-3,A\n3-4,B\n6,C", "t.csv")
    assert cli("import t.csv").status == 1
    assert not home.exists()
    run = cli("import t.csv -o mend.yaml")
    assert run.status == 1
    assert "overlaps" in run.err
    assert "no row for 5" in run.err
    write(Path("mend.yaml").read_text("utf-8").replace("3-4:", "4-5:"), "mend.yaml")
    assert rows(fumbles.load("mend.yaml")) == {"1-3": "A", "4-5": "B", "6": "C"}


def test_export_to_a_folder_or_a_file(cli):
    assert cli("export wall --format foundry -o out/new/").status == 0
    assert len(list(Path("out/new").glob("wall-*.json"))) == 6
    assert cli("export wall --format foundry -o one.json").status == 2
    assert cli("export wall -o wall.csv").status == 2
    assert cli("export wall ac -o one.json").status == 0
    assert fumbles.load("one.json").title == "Wall: armed, crowded"


def test_export_spares_a_file_that_holds_something_else(cli):
    write("My notes", "notes.md")
    assert cli("export sw -o notes.md").status == 1
    assert Path("notes.md").read_bytes() == b"My notes"
    assert cli("export sw -o notes.md --force").status == cli("export sw -o notes.md").status == 0


def test_a_name_that_the_file_system_cannot_hold(cli):
    run = cli("import sw -o 'a\0b.yaml'")
    assert run.status == 1
    assert "does not allow the name" in run.err


def test_a_blank_cell_is_pointed_out_and_imported_as_words_that_say_so(cli):
    write("d2,Melee,Ranged\n1,,B\n2,C,D", "t.csv")
    assert "t.csv:2:2: note: this cell is empty" in cli("import t.csv -o ours.yaml").err
    assert "This cell of the chart is empty." in Path("ours.yaml").read_text("utf-8")


@pytest.fixture
def browser(monkeypatch):
    """The addresses that a browser was asked to show."""
    shown = []
    monkeypatch.setattr("webbrowser.open", lambda address: shown.append(address) or True)
    return shown


@pytest.mark.parametrize(
    ("options", "name"),
    [("", "sw-screen.html"), ("-o 'a #1.html'", "a #1.html"), ("-o out/", "out/sw.html")],
)
def test_open_writes_the_page_and_shows_it(cli, browser, options, name):
    assert cli(f"export sw --open {options}").out == f"Wrote {Path(name)}\n"
    assert browser == [Path(name).resolve().as_uri()]
    assert fumbles.load(str(Path(name).rename("page.html"))).title == "Swords & Wizardry"


@pytest.mark.parametrize("options", ["--format foundry", "-o sw.md", "-o -"])
def test_open_shows_nothing_but_a_page(cli, browser, options):
    run = cli(f"export sw --open {options}")
    assert run.status == 2
    assert run.err.startswith("fumble: --open ")
    assert browser == []


def test_with_no_browser_the_page_is_still_written(cli, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda _address: False)
    run = cli("export sw --open")
    assert "no browser could be started; open sw-screen.html in one yourself" in run.err
    assert Path("sw-screen.html").exists()


@pytest.mark.parametrize("note", ["percentile", "Our Fumbles"])
def test_a_link_to_a_subtable_names_the_note_that_was_written(cli, note):
    cli(f"export percentile -o '{note}.md'")
    assert f"[[{note}^percentile-injuries]]" in Path(f"{note}.md").read_text("utf-8")
    assert "injuries" in cli(f"roll '{note}.md' --table 1 92").out.partition("↳")[2].lower()


@pytest.mark.parametrize("kind", ["html", "yaml"])
def test_an_export_names_the_charts_that_it_leaves_out(cli, kind):
    headings = ("Fumbles", "Crits, slashing", "Crits, piercing")
    write("".join(f"# {heading}\n1. Ow.\n2. Oh.\n" for heading in headings), "notes.md")
    assert cli(f"export notes.md --format {kind}").err.count("is left out") == 2


def test_a_name_that_no_link_can_hold_is_refused_only_where_there_is_a_link(cli):
    assert "a link cannot hold" in cli("export percentile -o 'a[1].md'").err
    assert cli("export sw -o 'a[1].md'").status == 0


def test_an_export_shows_the_text_that_it_takes_from_beside_a_chart(cli):
    write("# Fumbles\n\n1. Ow.\n2. Oh.\n\nA magic sword never breaks.\n", "notes.md")
    assert "A magic sword never breaks." in cli("export notes.md -o page.html").err
