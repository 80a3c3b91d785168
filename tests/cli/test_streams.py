"""Pipes, redirected files and devices, in a real process with nothing said about encodings."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support import FUMBLE, process, write

# On Windows, the code page is never UTF-8 anyway.
NOT_UTF_8 = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
TABLE = "die: d1\nrows: {1: Борис falls on his 火 – hard.}"


@pytest.mark.parametrize("command", ["roll", "roll --brief", "show-table", "odds", "export"])
def test_a_pipe_is_written_as_utf_8(command):
    assert "Борис" in process(f"{command} {write(TABLE)}", env=NOT_UTF_8).out


def test_a_redirected_file_and_a_message_are_utf_8():
    write(TABLE, "Zoë.yaml")
    with Path("log.txt").open("wb") as log:
        for line in (["roll", "Zoë.yaml"], ["roll", "sw", "Борис"]):
            env = {**os.environ, **NOT_UTF_8}
            subprocess.run([*FUMBLE, *line], stdout=log, stderr=log, env=env, check=False)
    logged = Path("log.txt").read_text("utf-8")
    assert "Zoë · d1 = 1" in logged
    assert "'Борис' is not a word" in logged


@pytest.mark.parametrize("mark", ["", "\N{BYTE ORDER MARK}"], ids=["bare", "marked"])
def test_piped_lines_are_read_as_utf_8(cli, mark):
    run = process("play sw", stdin=f"{mark}party add Zoë\nparty add Борис\n", env=NOT_UTF_8)
    assert run.err == ""
    assert [each["name"] for each in cli("party --json").objects] == ["Zoë", "Борис"]


@pytest.mark.parametrize("line", ["roll table.yaml", "show-table", "odds wall", "list"])
def test_another_encoding_can_be_asked_for(line):
    write(TABLE)
    run = process(line, env={"PYTHONIOENCODING": "ascii"})
    assert run.status == 0
    assert run.err == ""
    assert run.out.isascii()


@pytest.mark.parametrize(
    "line", [["roll", "sw", "--count", "100000"], ["play", "sw"]], ids=" ".join
)
def test_a_closed_pipe_is_quiet(line):
    write("1\n" * 20_000, "lines.txt")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with (
        Path("lines.txt").open() as lines,
        subprocess.Popen([*FUMBLE, *line], stdin=lines, **pipes) as child,
    ):
        child.stdout.readline()
        child.stdout.close()
        assert child.stderr.read() == b""


def test_nothing_is_asked_of_the_null_device():
    null = subprocess.DEVNULL
    done = subprocess.run(
        [*FUMBLE, "roll", "wall"], stdin=null, stdout=null, stderr=subprocess.PIPE, check=False
    )
    assert done.returncode == 2
    assert b"wall needs the attack" in done.stderr
