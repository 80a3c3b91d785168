"""The figures that leave out start-up. `speed.py` runs this with the installed wheel's Python."""

import io
import json
import os
import sqlite3
import statistics
import sys
import time
from contextlib import closing, redirect_stdout
from pathlib import Path

import fumbles
from fumbles.catalog.names import bundled, examples
from fumbles.cli import app
from fumbles.cli.prompt import Prompt
from fumbles.model.tables import Source


def median_ms(action, times=60):
    took = []
    for _ in range(times):
        start = time.perf_counter()
        action()
        took.append(time.perf_counter() - start)
    return statistics.median(took) * 1000


class Screen(io.StringIO):
    def isatty(self):
        return True


def prompt_ms(line):
    prompt = Prompt(app.fumble)
    prompt.use(Source("wall"))
    with redirect_stdout(Screen()):
        return median_ms(lambda: prompt.play([line]))


def long_fight(people, steps, weapons=()):
    """The time of a named line that many steps into one fight, and the size of its store."""
    folder = f"people-{people}-steps-{steps}-weapons-{len(weapons)}"
    os.environ["FUMBLE_HOME"] = folder
    tracker, wall = fumbles.track(), fumbles.load("wall")
    tracker.add(f"hero1-{people}", "armed", "shield", "magic", "damage=1d8+3")
    for weapon in weapons:
        tracker.add(f"hero1-{people}/{weapon}", "armed", "damage=1d6")
    for step in range(steps):
        if step % 7:
            tracker.roll(wall, f"hero{1 + step % people}", "crowded", "item", seed=step)
        else:
            tracker.next_round()
    megabytes = Path(folder, "fights.sqlite").stat().st_size / 1e6
    return prompt_ms("hero3 crowded 9"), megabytes


def odds_ms(systems):
    return max(median_ms(lambda each=each: fumbles.odds(each, attacks=100)) for each in systems)


def fill_with_old_fights(folder):
    """100,000 steps, in 1,000 fights that have all ended. All but the first are copies."""
    os.environ["FUMBLE_HOME"] = folder
    tracker, sw = fumbles.track(), fumbles.load("sw")
    for _ in range(99):
        tracker.roll(sw, "who=Bran", 2)
    tracker.end()
    copy = "INSERT INTO steps (fight, deed, state) SELECT ?, deed, state FROM steps WHERE id <= 100"
    with closing(sqlite3.connect(Path(folder, "fights.sqlite"))) as database, database:
        database.executemany(copy, [(-number,) for number in range(999)])


def figure(what, milliseconds, megabytes=None, *, most):
    return {"what": what, "milliseconds": milliseconds, "megabytes": megabytes, "most": most}


def main():
    figures = [
        figure("odds of the slowest house rule, 100 attacks", odds_ms(bundled()), most=10),
        figure("odds of the slowest example table", odds_ms(examples().values()), most=50),
        figure("an answer at the prompt", prompt_ms("ac 13"), most=20),
        figure(
            "the same with a name, 5,000 steps into a fight of 4", *long_fight(4, 5000), most=20
        ),
        figure("the same in a fight of 50", *long_fight(50, 5000), most=20),
        figure("the same with two weapons each", *long_fight(50, 5000, ["axe", "club"]), most=20),
    ]
    fill_with_old_fights(sys.argv[1])
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
