"""The figures for speed and memory in docs/performance.md: python -m tests.benchmarks.speed

It installs a wheel of this checkout into a fresh environment, with `gametables` as a yardstick.
"""

import os
import platform
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from tests.benchmarks import big_tables
from tests.benchmarks.measuring import Command, spread, weigh

HERE = Path(__file__).parent
SCRIPTS = Path("venv", "bin")
FUMBLE = SCRIPTS / "fumble"
TURNS = 101
LARGE_TURNS = 5


def in_turn(commands, turns):
    """The seconds of each run of each command. Taking turns spreads a slow spell over them all."""
    # The first turn only warms the caches.
    _, *timed = ([each.seconds() for each in commands] for _ in range(turns + 1))
    return zip(*timed, strict=True)


def whole_commands():
    rival = Path("rival.yaml")
    rival.write_text("name: Fumbles\ntable:\n" + "".join(f"- Result {n}\n" for n in range(20)))
    roll = [FUMBLE, "roll", "wall", "mc"]
    commands = {
        "a roll, piped": Command(roll),
        "a roll, drawn on a terminal": Command(roll, on_terminal=True),
        "a roll with a name": Command([*roll, "who=Bran"], {"FUMBLE_HOME": "novice"}),
        "the same after 100,000 steps": Command([*roll, "who=Bran"], {"FUMBLE_HOME": "veteran"}),
        "a roll on 100 rows of Markdown": Command(
            [FUMBLE, "roll", big_tables.write(Path(), "md", 100)]
        ),
        "`gametables`, on 20 rows": Command([SCRIPTS / "gametables", rival]),
    }
    for what, times in zip(commands, in_turn(commands.values(), TURNS), strict=True):
        print(f"{what}: {spread([seconds * 1000 for seconds in times], 'ms')}")
    print(f"the memory of a roll: {weigh(roll).megabytes:.0f} MB", flush=True)


def large_tables():
    rolls = {
        name: Command([FUMBLE, "roll", big_tables.write(Path(), suffix, 10_000)])
        for suffix, name in big_tables.FORMATS.items()
    }
    for (name, roll), times in zip(
        rolls.items(), in_turn(rolls.values(), LARGE_TURNS), strict=True
    ):
        peak = weigh(roll.args).megabytes
        print(f"10,000 rows of {name}: {spread(times, 's', decimals=1)}, {peak:.0f} MB")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["FUMBLE_HOME"] = "home"
        venv.create("venv", with_pip=True, symlinks=True)
        install = [SCRIPTS / "pip", "install", "-q", "--compile", HERE.parents[1], "gametables"]
        subprocess.run(install, check=True, capture_output=True)
        print(
            f"Python {platform.python_version()}, {sys.platform}, {os.cpu_count()} cores",
            flush=True,
        )
        subprocess.run([SCRIPTS / "python", HERE / "in_process.py", "veteran"], check=True)
        whole_commands()
        large_tables()


if __name__ == "__main__":
    main()
