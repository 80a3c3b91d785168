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
WALL = ROOT / "tables" / "wall.yaml"
SCRIPTS = Path("venv", "bin")
FUMBLE = SCRIPTS / "fumble"
PYTHON = SCRIPTS / "python"
PAIRS = 101
MAIN = "from fumbles.cli import main; main()"

FLOOR = Command([PYTHON, HERE / "floor.py", WALL])
ROLL = Command([FUMBLE, "roll", "wall", "mc"])
VERDICTS = {None: "", True: "met", False: "**missed**"}


def report(what, measured, target="", met=None):
    print(f"| {what} | {target} | {measured} | {VERDICTS[met]} |", flush=True)


def report_ratio(what, command, baseline, most=None):
    timing = paired(command, baseline, PAIRS)
    measured = f"{timing.ratio:.2f} x ({timing.seconds * 1000:.0f} ms)"
    if most is None:
        report(what, measured)
    else:
        report(what, measured, target=f"{most:.2f} x", met=timing.ratio <= most)


def start_table(title):
    print(f"\n{title}\n")
    print("| what | target | measured | |")
    print("|---|---|---|---|")


def against_gametables():
    start_table("Against `gametables`")
    rival = Path("rival.yaml")
    rival.write_text("name: Fumbles\ntable:\n" + "".join(f"- Result {n}\n" for n in range(20)))
    gametables = Command([SCRIPTS / "gametables", rival])
    options = ["--system", "wall", "--attack", "missile", "--situation", "crowded"]
    markdown = big_tables.write(Path(), "md", 100)

    with_options = Command([FUMBLE, "roll", *options], {"FUMBLE_HOME": "no-store"})
    report_ratio("`roll --system wall` with options, and no store", with_options, gametables, 1.2)
    named = Command([*with_options.args, "who=Bran"], {"FUMBLE_HOME": "named"})
    report_ratio("the same with a name", named, gametables, 2)
    in_the_scene = with_options._replace(env=named.env)
    report_ratio("the same with no name, beside a store", in_the_scene, gametables)
    on_markdown = Command([FUMBLE, "roll", markdown])
    report_ratio("a roll on a 100-row Markdown file", on_markdown, gametables, 4.5)


def against_the_floor():
    start_table("Against the floor")
    report_ratio("`roll wall mc`, piped", ROLL, FLOOR, 1)
    report_ratio("the same, `--json`", Command([*ROLL.args, "--json"]), FLOOR, 1)
    drawn = ROLL._replace(on_terminal=True)
    report_ratio("the same, on a terminal", drawn, FLOOR._replace(on_terminal=True), 1)
    report_ratio("`--help`", Command([FUMBLE, "--help"]), FLOOR, 1)
    in_a_fight = tab_after("fumble roll wall cr", FUMBLE_HOME="named")
    report_ratio("Tab on a table's word or a name", in_a_fight, FLOOR, 1)
    usual_home = {"FUMBLE_HOME": "", "XDG_DATA_HOME": str(Path("data").resolve())}
    report_ratio("Tab on a system", tab_after("fumble roll wa", **usual_home), FLOOR, 1)
    report_ratio("`dice 1d20`, another rival", Command([SCRIPTS / "dice", "1d20"]), FLOOR)


def tab_after(line, **env):
    completing = {
        "_FUMBLE_COMPLETE": "bash_complete",
        "COMP_WORDS": line,
        "COMP_CWORD": str(line.count(" ")),
    }
    return Command([FUMBLE], completing | env)


def in_play():
    start_table("In play")
    report_ratio("a roll with 200 user tables, against none", among_many_tables(), ROLL, 1.05)
    peak = weigh(ROLL.args).megabytes
    report("memory of the piped roll", f"{peak:.0f} MB", target="40 MB", met=peak <= 40)
    long_count()

    output = subprocess.check_output([PYTHON, HERE / "in_process.py", "veteran"])
    for figure in json.loads(output):
        took = figure["milliseconds"]
        most = figure["most"]
        size = f", in a store of {figure['megabytes']:.0f} MB" if figure["megabytes"] else ""
        report(figure["what"], f"{took:.1f} ms{size}", target=f"{most} ms", met=took <= most)
    in_sw = [FUMBLE, "roll", "sw", "2", "who=Bran"]
    veteran = Command(in_sw, {"FUMBLE_HOME": "veteran"})
    novice = Command(in_sw, {"FUMBLE_HOME": "novice"})
    report_ratio("a named roll after 100,000 steps, against none", veteran, novice, 1.1)


def among_many_tables():
    folder = Path("many", "tables")
    folder.mkdir(parents=True)
    for number in range(200):
        shutil.copy(WALL, folder / f"t{number}.yaml")
    return ROLL._replace(env={"FUMBLE_HOME": "many"})


def long_count():
    counting = [*ROLL.args, "--json", "--count"]
    seconds = statistics.median(Command([*counting, "100000"]).seconds() for _ in range(3))
    report("`--count 100000 --json`", f"{100_000 / seconds:,.0f} a second")
    few = weigh([*counting, "100"]).megabytes
    many = weigh([*counting, "100000"]).megabytes
    measured = f"{few:.0f}, {many:.0f} MB"
    report("its memory, at 100 and 100,000", measured, target="constant", met=many < few + 1)


def large_tables():
    start_table("Large tables")
    for suffix in ("yaml", "csv"):
        large_table(suffix, most_seconds=1, most_megabytes=150)
    for suffix in ("md", "txt", "html", "xlsx", "docx", "plain.json", "json", "yml"):
        large_table(suffix, most_seconds=3, most_megabytes=250)
    for suffix in ("yaml", "md"):
        understanding(suffix)


def understanding(suffix):
    """What it costs to understand a row, against the same roll with that switched off."""
    text = "Your weapon lands {} feet away. You are at -2 to hit until you are healed."
    plain = big_tables.write(Path(), suffix, 10_000, text=text)
    start = "import fumbles.model.plain_rows as p"
    skipping = f"{start}; p.PlainRows.understood = lambda *_: p.Understood(); {MAIN}"
    words = ["roll", plain, "who=Bran"]
    read = Command([PYTHON, "-c", f"{start}; {MAIN}", *words])
    unread = Command([PYTHON, "-c", skipping, *words])
    rows = f"10,000 rows of {big_tables.FORMATS[suffix]}"
    report_ratio(f"a named roll on {rows}, against one that reads no words", read, unread, 1.1)


def large_table(suffix, most_seconds, most_megabytes, most_growth=12):
    def roll_on(rows):
        return Command([FUMBLE, "roll", big_tables.write(Path(), suffix, rows)])

    large = roll_on(10_000)
    growth, seconds = paired(large, roll_on(1000), 5)
    growth = max(growth, paired(roll_on(20_000), roll_on(2000), 3).ratio)
    peak = weigh(large.args).megabytes
    report(
        f"10,000 rows of {big_tables.FORMATS[suffix]}",
        f"{seconds:.2f} s, {peak:.0f} MB, {growth:.1f} x",
        target=f"{most_seconds} s, {most_megabytes} MB, {most_growth} x",
        met=seconds <= most_seconds and peak <= most_megabytes and growth <= most_growth,
    )


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["FUMBLE_HOME"] = "home"
        venv.create("venv", with_pip=True, symlinks=True)
        install = [SCRIPTS / "pip", "install", "-q", "--compile", ROOT, "gametables", "dice"]
        subprocess.run(install, check=True, capture_output=True)
        print(f"Python {platform.python_version()}, {sys.platform}, {os.cpu_count()} cores")
        against_gametables()
        against_the_floor()
        in_play()
        large_tables()


if __name__ == "__main__":
    main()
