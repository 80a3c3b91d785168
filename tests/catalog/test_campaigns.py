"""Each campaign has its own party, fights and usual table."""

import shutil
from pathlib import Path

import pytest

import fumbles
from tests.support import ROOT, Terminal, posix_only, process, write

TINY = "die: d2\nrows: {1: You slip., 2: You sneeze.}"


def names(cli):
    return [each["name"] for each in cli("party --json").objects]


def test_each_campaign_has_its_own_party_and_fights(cli):
    cli("party add Odo")
    assert cli("campaign keep").out == "Started the campaign keep.\n"
    cli("party add Bran")
    cli("roll sw 2 bran")
    assert names(cli) == ["Bran"]
    assert cli("campaign DEFAULT").out == "The campaign is now default.\n"
    assert names(cli) == ["Odo"]
    assert cli("fight log --json").objects == []


def test_the_list_marks_the_current_one(cli):
    cli("campaign 'Curse of Strahd'")
    cli("campaign keep --system wall")
    assert cli("campaign").out == "  default\n  curse-of-strahd\n* keep  wall\n"
    assert cli("campaign --json").objects[-1] == {"name": "keep", "system": "wall", "current": True}


def test_the_usual_table_serves_every_command_that_names_none(cli, monkeypatch):
    cli("campaign keep --system wall")
    cli("party add Bran armed")
    cli("campaign keep")
    assert cli("roll bran 18 --json").json["system"] == "wall"
    assert cli("roll sw 2 --json").json["system"] == "sw"
    assert "Fall down" in process("play", stdin="ac 9\n").out
    monkeypatch.setenv("FUMBLE_SYSTEM", "sw")
    assert cli("roll 2 --json").json["system"] == "sw"


def test_a_usual_table_that_is_a_file_is_found_from_another_folder(cli, monkeypatch, home):
    cli(f"campaign keep --system {write(TINY)}")
    monkeypatch.chdir(home)
    assert "You sneeze." in cli("roll 2").out


def test_the_usual_table_can_be_changed_and_taken_away(cli):
    cli("campaign keep --system wall")
    assert cli("campaign --system sw --json").json["system"] == "sw"
    assert cli("campaign --system '' --json").json["system"] is None


def test_a_usual_table_that_does_not_load_starts_nothing(cli):
    assert "did you mean 'wall'" in cli("campaign keep --system wal").err
    assert [each.name for each in fumbles.campaigns()] == ["default"]


def test_the_users_tables_serve_every_campaign(cli, home):
    write(TINY, home / "tables" / "ours.yaml")
    cli("campaign keep --system ours")
    assert "You slip." in cli("roll 1").out


def test_what_was_stored_before_is_the_default_campaign_where_it_lies(cli, home):
    home.mkdir()
    fixture = ROOT / "tests" / "fight" / "stores" / "format-2.sqlite"
    store = Path(shutil.copy(fixture, home / "fights.sqlite"))
    party = names(cli)
    for line in ("campaign keep", "party add Zed", "campaign default"):
        cli(line)
    assert party
    assert names(cli) == party
    assert store.read_bytes() == fixture.read_bytes()


def test_the_variable_overrides_the_current_campaign_without_changing_it(cli, monkeypatch):
    cli("campaign keep")
    monkeypatch.setenv("FUMBLE_CAMPAIGN", "tomb")
    cli("party add Bran")
    assert "stays in tomb" in cli("campaign keep").err
    assert names(cli) == ["Bran"]
    monkeypatch.delenv("FUMBLE_CAMPAIGN")
    assert names(cli) == []


@pytest.mark.parametrize("name", ["../x", "a/b", "a\\b", "/tmp/x", "..", "~", "", "?", "x" * 51])
def test_a_name_is_never_a_path(cli, monkeypatch, tmp_path, name):
    assert cli(f"campaign '{name}'").status == 2
    monkeypatch.setenv("FUMBLE_CAMPAIGN", name or ".")
    assert "FUMBLE_CAMPAIGN is wrong" in cli("party add Bran").err
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_note_of_the_current_campaign_is_named_and_mended_by_a_switch(cli, home):
    write(b"../\xff", home / "current-campaign.txt")
    run = cli("roll sw 2 who=Bran")
    assert "Strain" in run.out
    assert "names no campaign" in run.err
    assert cli("campaign default").status == 0
    assert cli("roll sw 2 who=Bran").status == 0


def test_a_guess_at_a_step_starts_no_campaign(cli):
    assert "'fumble campaign' lists them" in cli("campaign list").err
    assert len(fumbles.campaigns()) == 1


def test_a_mistyped_campaign_is_warned_of(cli):
    cli("campaign keep")
    assert "did you mean 'keep'" in cli("campaign kepe").err


def test_the_prompt_switches_its_campaign_and_its_table(cli):
    cli("campaign keep --system wall")
    cli("campaign tomb --system sw")
    assert "Fall down" in process("play", stdin="campaign keep\nac 9 who=Bran\n").out
    assert cli("fight log --json").json["who"] == "Bran"


@posix_only
def test_the_prompt_shows_its_campaign_and_stays_in_it(cli):
    cli("campaign keep --system wall")
    terminal = Terminal("play")
    terminal.wait_for("keep · wall>")
    cli("campaign tomb")
    terminal.type("party Bran\rquit\r")
    assert terminal.finish() == 0
    assert names(cli) == []
    assert fumbles.track(campaign="keep").fight().names == ["Bran"]


def test_the_library_switches_lists_and_tracks():
    keep = fumbles.campaign("Keep", system="wall")
    fumbles.track().add("Bran")
    assert keep == fumbles.Campaign("keep", "wall", current=True)
    assert fumbles.campaign() == keep
    assert fumbles.campaigns() == [fumbles.Campaign("default", None, current=False), keep]
    assert fumbles.track(campaign="default").fight().names == []
    with pytest.raises(fumbles.UsageError, match="keep one"):
        fumbles.track("fights.sqlite", campaign="keep")
