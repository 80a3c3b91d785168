"""Redraw the README's picture from what fumble prints on a terminal: python docs/picture.py"""

import os
import re
import sys
import tempfile
from io import StringIO
from pathlib import Path

import pexpect
from rich.console import Console
from rich.text import Text

WIDTH = 66
LINES = ("roll wall armed crowded 18", "but magic")


def output(line: str, home: str) -> Text:
    env = {**os.environ, "FUMBLE_HOME": home, "COLUMNS": str(WIDTH), "TERM": "xterm-256color"}
    child = pexpect.spawn(
        sys.executable, ["-m", "fumbles", *line.split()], env=env, encoding="utf-8"
    )
    return Text.from_ansi(child.read().replace("\r", "").rstrip("\n"))


def main() -> None:
    console = Console(record=True, width=WIDTH, file=StringIO())
    with tempfile.TemporaryDirectory() as home:
        for line in LINES:
            console.print(Text(f"$ fumble {line}", "bold"), output(line, home), sep="\n")
    svg = console.export_svg(title="fumble", unique_id="fumble")
    self_contained = re.sub(r"(?s)\s*@font-face \{.*?\}", "", svg)
    Path(__file__).with_name("roll.svg").write_text(self_contained, encoding="utf-8")


if __name__ == "__main__":
    main()
