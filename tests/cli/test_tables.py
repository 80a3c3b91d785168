import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fumbles.cli.app import COMMANDS
from tests.support import ROOT, process, write

WIDE = "die: d2\nrows:\n  1: " + "火" * 90 + "\n  2: " + "x" * 200


@pytest.mark.parametrize("columns", [80, 50])
@pytest.mark.parametrize(
    "line",
    [
        *("show-table", "show-table wall uc", "show-table wide.yaml", "list", "roll murphy melee"),
        *("odds", "odds wall --attacks 2", "odds murphy", "odds sw --attacks 1,2,4 --rounds 10"),
    ],
)
def test_everything_fits_the_width(cli, monkeypatch, columns, line):
    write(WIDE, "wide.yaml")
    monkeypatch.setenv("COLUMNS", str(columns))
    run = cli(line)
    assert run.status == 0
    assert 30 < max(len(row) + row.count("火") for row in run.out.splitlines()) <= columns


def test_list_says_where_each_table_lives_and_goes_on_past_a_broken_one(cli, home):
    ours = write("title: Ours\ndie: 2d6\nrows: {2-12: A}", str(home / "tables" / "ours.yaml"))
    assert cli("list --json").objects[-1] == {
        **{"name": "ours", "title": "Ours", "die": "2d6", "words": []},
        **{"bundled": False, "example": False, "file": ours},
    }
    write("die: d6", str(home / "tables" / "broken.yaml"))
    run = cli("list")
    assert run.status == 1
    assert "broken.yaml:1:1" in run.err
    assert ours in [line.strip() for line in run.out.splitlines()]
    assert "missile|armed|unarmed" in run.out


def test_check_reports_every_file(cli):
    write("die: d2\nrows: {1-2: A, 3: B}", "good.yaml")
    run = cli(f"check {write('die: d2')} good.yaml")
    assert run.status == 1
    assert run.out.startswith("good.yaml: ok (d2, 2 rows, 1 column)\n")
    assert "table.yaml:1:1" in run.err
    assert "note: out of the reach" in run.err
    assert cli("check").out.count(": ok") == 3


@pytest.mark.parametrize("command", ["", *COMMANDS, "fight clear"])
def test_help_starts_with_examples(cli, command):
    assert cli(f"{command} -h").out.startswith("Examples:\n  fumble ")


def test_the_first_screen_of_a_rolls_help_has_the_options_for_play(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    first_screen = "\n".join(cli("roll --help").out.splitlines()[:24])
    assert re.findall(r"(?m)^  (--\w+)", first_screen)[:4] == [
        "--modifier",
        "--confirm",
        "--full",
        "--brief",
    ]


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_says_table_and_cuts_no_line_short(cli, command):
    assert not re.search(r"(?im)(?<!-)\bsystem\b(?!'s own)|\w\.\.\.$", cli(f"{command} -h").out)


def test_version(cli):
    assert cli("--version").out.startswith("fumble 2.")


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("ro", ["roll"]),
        ("roll w", ["wall"]),
        ("roll wall armed cr", ["crowded"]),
        ("odds --system murphy sk", ["skill="]),
        ("roll wall --attack m", ["missile"]),
        ("roll sw br", ["Bran"]),
        ("roll sw 5 --target b", ["Bran"]),
        ("party remove b", ["Bran"]),
        ("new ours --from he", ["heroic"]),
        ("fight clear b", ["Bran"]),
        ("fight clear bran s", ["strained"]),
    ],
)
def test_shell_completion(cli, typed, offers):
    cli("roll sw 2 @Bran")
    request = {"COMP_WORDS": f"fumble {typed}", "COMP_CWORD": str(len(typed.split()))}
    run = process("", env={"_FUMBLE_COMPLETE": "bash_complete", **request})
    assert run.out.split() == [f"plain,{offer}" for offer in offers]


@pytest.mark.parametrize(
    ("typed", "offer"), [("si", "'Sir Bran'"), ('"si', "Sir Bran"), ("o", "'O'\"'\"'Brien'")]
)
def test_bash_gets_a_name_in_quotes_unless_one_is_open(cli, typed, offer):
    cli('party add "Sir Bran"')
    cli('party add "O\'Brien"')
    request = {"COMP_WORDS": f"fumble\nparty\nremove\n{typed}", "COMP_CWORD": "3"}
    run = process("", env={"_FUMBLE_COMPLETE": "bash_complete", **request})
    assert run.out == f"plain,{offer}\n"


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
def test_tab_in_powershell(cli, monkeypatch):
    cli('party add "Sir O\'Brien"')
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    [start_up] = re.findall(r"`(\$env:_FUMBLE.*?)`", (ROOT / "docs/rolling.md").read_text("utf-8"))
    typed = ["sh", "roll wall armed cr", "party remove si", "export sw -o tab"]
    tabs = [f"(TabExpansion2 'fumble {line}').CompletionMatches.CompletionText" for line in typed]
    write("\n".join([start_up.replace("\\|", "|"), *tabs, "fumble --version"]), "tab.ps1")
    shown = subprocess.check_output(["pwsh", "-NoProfile", "-File", "tab.ps1"], text=True)
    *offers, file, version = shown.splitlines()
    assert offers == ["show-table", "crowded", "'Sir O''Brien'"]
    assert (Path(file).name, version) == ("tab.ps1", cli("--version").out.strip())


@pytest.mark.parametrize(
    "line", ["roll sw 2", "roll sw 2 @Bran", "show-table sw", "odds sw", "list", "party"]
)
def test_force_color_treats_every_command_alike(cli, monkeypatch, line):
    cli("party add Bran")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("FORCE_COLOR", "0")
    assert "\x1b[" not in cli(line).out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in cli(line).out
    assert "\x1b[" not in cli("roll sw 2 --json").out + cli("roll sw 2 --brief").out


def test_an_output_option_completes_files():
    request = {"COMP_WORDS": "fumble export sw -o ou", "COMP_CWORD": "4"}
    assert process("", env={"_FUMBLE_COMPLETE": "bash_complete", **request}).out == "file,ou\n"


def test_the_charts_give_each_case_a_line_and_stay_under_130(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = [line.strip("│ ") for line in cli("show-table").out.splitlines()]
    assert len(lines) < 130
    for label in ("With a weapon and a spare:", "With an ally nearby:", "With no shield:"):
        assert any(line.startswith(label) for line in lines), label
