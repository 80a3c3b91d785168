"""Every speed figure in docs/performance.md: python -m tests.benchmarks.speed

It installs a wheel of this checkout, and two rivals, into a fresh environment.
"""

import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from tests.benchmarks import big_tables
from tests.benchmarks.measuring import Command, paired, weigh

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
PAIRS = 41


def report(what, target, measured, met=None):
    verdict = {None: "", True: "met", False: "**missed**"}[met]
    print(f"| {what} | {target} | {measured} | {verdict} |", flush=True)


def report_ratio(what, command, baseline, most=None):
    ratio, seconds = paired(command, baseline, PAIRS)
    target = f"{most:.2f} x" if most else ""
    report(what, target, f"{ratio:.2f} x ({seconds * 1000:.0f} ms)", most and ratio <= most)


def start_up(scripts, folder):
    fumble = scripts / "fumble"
    floor = Command([scripts / "python", HERE / "floor.py", ROOT / "tables" / "wall.yaml"])
    roll = Command([fumble, "roll", "wall", "mc"])
    tab = {
        "_FUMBLE_COMPLETE": "bash_complete",
        "COMP_WORDS": "fumble roll wall cr",
        "COMP_CWORD": "3",
    }
    report_ratio("`roll wall mc`, piped", roll, floor, 1)
    report_ratio("the same, `--json`", Command([*roll.args, "--json"]), floor, 1)
    drawn = [each._replace(on_terminal=True) for each in (roll, floor)]
    report_ratio("the same, on a terminal", *drawn, 1)
    report_ratio(
        "a named roll, against an unnamed one", Command([*roll.args, "who=Bran"]), roll, 1.15
    )
    peak = weigh(roll.args).megabytes
    report("memory of the piped roll", "40 MB", f"{peak:.0f} MB", peak <= 40)
    report_ratio("`--help`", Command([fumble, "--help"]), floor, 1)
    report_ratio("Tab on a table's word", Command([fumble], tab), floor, 1)
    on_system = {**tab, "COMP_WORDS": "fumble roll wa", "COMP_CWORD": "2"}
    own_folder = {"FUMBLE_HOME": "", "XDG_DATA_HOME": str(folder / "data")}
    report_ratio("Tab on a system", Command([fumble], on_system | own_folder), floor, 1)

    (folder / "many" / "tables").mkdir(parents=True)
    for number in range(200):
        shutil.copy(ROOT / "tables" / "wall.yaml", folder / "many" / "tables" / f"t{number}.yaml")
    crowded = roll._replace(env={"FUMBLE_HOME": str(folder / "many")})
    report_ratio("200 user tables, against none", crowded, roll, 1.05)

    rival = folder / "rival.yaml"
    rival.write_text("name: Fumbles\ntable:\n" + "".join(f"- Result {n}\n" for n in range(20)))
    gametables = Command([scripts / "gametables", rival])
    report_ratio("`gametables`, on 20 rows", gametables, floor)
    report_ratio("`roll wall mc`, piped, against `gametables`", roll, gametables, 1)
    report_ratio("`dice 1d20`", Command([scripts / "dice", "1d20"]), floor)


def throughput(fumble):
    many = [fumble, "roll", "wall", "mc", "--json", "--count"]
    rate = 100_000 / statistics.median(Command([*many, "100000"]).seconds() for _ in range(3))
    report("`--count 100000 --json`", "20,000 a second", f"{rate:,.0f} a second", rate >= 20_000)
    few, lots = (weigh([*many, count]).megabytes for count in ("100", "100000"))
    report(
        "its memory, at 100 and 100,000", "constant", f"{few:.0f}, {lots:.0f} MB", lots < few + 1
    )


def odds_and_fights(scripts, folder):
    script = [scripts / "python", HERE / "in_process.py", folder / "veteran"]
    odds, examples, plain, named, later = json.loads(subprocess.check_output(script))
    for what, most, took in [
        ("odds of the slowest bundled table, 100 attacks", 10, odds),
        ("odds of the slowest example table", 50, examples),
        ("an answer at the prompt", 20, plain),
        ("the same with a name, a party of 50, and 1,000 steps in the fight", 20, named),
        ("the same after 5,000 steps", 20, later),
    ]:
        report(what, f"{most} ms", f"{took:.1f} ms", took <= most)
    veteran, novice = (
        Command(
            [scripts / "fumble", "roll", "sw", "2", "who=Bran"], {"FUMBLE_HOME": str(folder / name)}
        )
        for name in ("veteran", "novice")
    )
    report_ratio("a named roll after 100,000 events, against none", veteran, novice, 1.1)


def big_files(fumble, folder):
    for suffix in big_tables.FORMATS:
        small, large, huge = (
            [fumble, "roll", big_tables.write(folder, suffix, count)]
            for count in (1000, 10_000, 100_000)
        )
        growth, seconds = paired(Command(large), Command(small), 5)
        further, _ = paired(Command(huge), Command(large), 3) if suffix != "yml" else (0, 0)
        peak = weigh(large).megabytes
        most_seconds, most_memory = (1, 150) if suffix in ("yaml", "csv") else (3, 250)
        report(
            f"10,000 rows of {'Foundry ' * (suffix in ('json', 'yml'))}.{suffix}",
            f"{most_seconds} s, {most_memory} MB, 12 x",
            f"{seconds:.2f} s, {peak:.0f} MB, {max(growth, further):.1f} x",
            seconds <= most_seconds and peak <= most_memory and max(growth, further) <= 12,
        )


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        venv.create(folder / "venv", with_pip=True, symlinks=True)
        scripts = folder / "venv" / "bin"
        install = [scripts / "pip", "install", "-q", "--compile", ROOT, "gametables", "dice"]
        subprocess.run(install, check=True, capture_output=True)
        os.chdir(folder)
        os.environ["FUMBLE_HOME"] = str(folder / "home")
        print(f"Python {platform.python_version()}, {sys.platform}, {os.cpu_count()} cores\n")
        print("| what | target | measured | |\n|---|---|---|---|")
        start_up(scripts, folder)
        throughput(scripts / "fumble")
        odds_and_fights(scripts, folder)
        big_files(scripts / "fumble", folder)


if __name__ == "__main__":
    main()
