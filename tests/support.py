"""Ways to write a table and to run fumble: in this process, as a real one, or on a terminal."""

import html
import json
import os
import shlex
import signal
import sqlite3
import subprocess
import sys
import textwrap
import time
import zipfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest

import fumbles
from fumbles.cli import main

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
FUMBLE = [sys.executable, "-m", "fumbles"]

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals and signals")
windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows, or .ci/windows")


def write(text, name="table.yaml"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    data = text if isinstance(text, bytes) else textwrap.dedent(text).removeprefix("\n").encode()
    path.write_bytes(data)
    return name


def write_docx(name, body, **others):
    """A Word document with that XML as its body. `others` are more of its parts, by name."""
    xmlns = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    parts = {"document": f"<w:body>{body}</w:body>", **others}
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, xml in parts.items():
            archive.writestr(f"word/{part}.xml", f"<w:{part} {xmlns}>{xml}</w:{part}>")
    return name


def word_paragraph(text, properties=""):
    return f"<w:p>{properties}<w:r><w:t>{html.escape(text)}</w:t></w:r></w:p>"


def word_table(grid):
    cells = ("".join(f"<w:tc>{word_paragraph(text)}</w:tc>" for text in row) for row in grid)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def load(text, name="table.yaml", **options):
    return fumbles.load(write(text, name), **options)


def problems(text, name="table.yaml", **options):
    with pytest.raises(fumbles.TableError) as caught:
        load(text, name, **options)
    return caught.value.problems


def rows(table, column=0):
    """Each row's id and text, with any title before it in angle brackets."""
    return {
        result.id: f"<{result.title}> " * bool(result.title)
        + " ".join(clause.text for clause in result.clauses)
        for result in table.columns[column].results
    }


def words_of(cli, name):
    return next(each["words"] for each in cli("party --json").objects if each["name"] == name)


def effects_in(cli):
    """The names of the effects that `fight --json` has, by person or weapon."""
    found = cli("fight --json").json["combatants"]
    return {each["name"]: [effect["name"] for effect in each["effects"]] for each in found}


def usual_ids(cli, words):
    """The results that the answer to a roll leads with."""
    outcomes = cli(f"roll {words} --json").json["outcomes"]
    return [each["id"] for each in outcomes if each.get("usual")]


def sql(store, statement):
    with closing(sqlite3.connect(store, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def restore_from_a_dump(store):
    with closing(sqlite3.connect(store)) as connection:
        dump = "\n".join(connection.iterdump())
    store.unlink()
    with closing(sqlite3.connect(store)) as connection:
        connection.executescript(dump)


def split(line):
    """The words of a command line. A backslash is no escape, since it may be part of a path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    words.escape = ""
    return list(words)


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def objects(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        [only] = self.objects
        return only


class Cli:
    """Runs a command line in this process, through the same entry point as the installed script."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, line):
        arguments = ["fumble", *split(line)]
        with patch.object(sys, "argv", arguments), pytest.raises(SystemExit) as ended:
            main()
        return Run(ended.value.code, *self._capsys.readouterr())


def process(line, stdin="", env=None, **options):
    done = subprocess.run(
        [*FUMBLE, *split(line)],
        input=stdin,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
        **options,
    )
    return Run(done.returncode, done.stdout, done.stderr)


def heed_ctrl_c():
    """A suite that was started in the background ignores it, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Terminal:
    """fumble on a real pseudo-terminal, with an emulator that keeps the screen."""

    def __init__(self, line, columns=80, lines=120, env=None):
        import pexpect
        import pyte

        self.raw = b""
        self._screen = pyte.Screen(columns, lines)
        self._stream = pyte.ByteStream(self._screen)
        env = {**os.environ, "TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8", **(env or {})}
        arguments = [*FUMBLE[1:], *split(line)]
        self._child = pexpect.spawn(
            FUMBLE[0], arguments, env=env, dimensions=(lines, columns), preexec_fn=heed_ctrl_c
        )
        self._screen.write_process_input = self._child.send

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip()

    def type(self, keys):
        self._child.send(keys)

    def wait_for(self, text, times=1):
        deadline = time.monotonic() + 60
        while self.text.count(text) < times:
            assert time.monotonic() < deadline, f"no {text!r} in:\n{self.text}"
            assert self._read(), f"ended with no {text!r} in:\n{self.text}"

    def finish(self):
        deadline = time.monotonic() + 60
        while self._read():
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        self._child.wait()
        return self._child.exitstatus

    def _read(self):
        import pexpect

        try:
            data = self._child.read_nonblocking(65536, timeout=0.2)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += data
        self._stream.feed(data)
        return True
