"""What a Unix shell does for a program and Windows does not, and what only Windows has."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import FUMBLE, posix_only, windows_only, write


@pytest.fixture
def users_home(tmp_path, monkeypatch):
    folder = tmp_path / "us [gm]"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    return folder


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("export sw -o ~/sw.md", "sw.md"),
        ("export sw -o ~", "sw.yaml"),
        ("import sw -o ~/a/", "a/sw.yaml"),
    ],
)
def test_a_tilde_is_the_home_folder(cli, users_home, line, file):
    assert cli(line.replace("/", os.sep)).status == 0
    assert (users_home / file).is_file()
    assert not Path("~").exists()


def test_a_name_may_start_with_a_tilde(cli, users_home):
    cli("export sw -o ~old.md")
    assert Path("~old.md").is_file()


@pytest.mark.parametrize("folder", ["out", "~"])
def test_check_takes_wildcards(cli, users_home, folder):
    cli(f"export wall armed --format foundry -o {folder}/")
    run = cli(f"check {folder}{os.sep}*.json")
    assert run.status == 0
    assert run.out.count(": ok") == 2
    assert "check the path" in cli(f"check {folder}{os.sep}*.csv").err


@posix_only
def test_an_editor_with_an_open_quote(cli, monkeypatch):
    monkeypatch.setenv("VISUAL", "'vi")
    cli("new ours")
    assert "set EDITOR" in cli("edit ours").err


@windows_only
class TestOnWindows:
    @pytest.mark.parametrize("editor", ["code --wait", "{path}", '"{path}" --wait'])
    def test_the_editor_is_found_as_in_a_shell(self, cli, monkeypatch, tmp_path, editor):
        write("import sys; open(sys.argv[-1], 'a').write('credit: Us')", "editor.py")
        script = tmp_path / "Program Files" / "code.cmd"
        write(f'@"{sys.executable}" editor.py %*', str(script))
        monkeypatch.setenv("PATH", str(script.parent), prepend=os.pathsep)
        monkeypatch.delenv("VISUAL", raising=False)
        monkeypatch.setenv("EDITOR", editor.format(path=script))
        cli("new ours")
        assert cli("edit ours").status == 0
        assert "credit: Us" in cli("export ours").out

    def test_an_editor_that_is_not_there(self, cli, monkeypatch):
        monkeypatch.setenv("VISUAL", "no-such-editor")
        cli("new ours")
        assert "set EDITOR" in cli("edit ours").err

    @pytest.mark.parametrize("line", ["new nul", "import sw --name COM1", "export sw -o aux.md"])
    def test_no_file_is_named_for_a_device(self, cli, line):
        run = cli(line)
        assert run.status == 1
        assert "for a device; pick another name" in run.err
        assert run.out == ""

    @pytest.mark.parametrize("line", ["roll wall uc 3 7 --full", "show-table wall", "odds sw"])
    def test_nothing_fills_the_last_column_of_a_console(self, line):
        script = Path(__file__).with_name("console_screen.py")
        command = [sys.executable, str(script), "screen.txt", *FUMBLE, *line.split()]
        subprocess.run(command, creationflags=subprocess.CREATE_NO_WINDOW, check=True)
        screen = Path("screen.txt").read_text("utf-8").split("\n")
        assert sum(bool(row.strip()) for row in screen) > 3
        assert {row[-1] for row in screen} == {" "}
