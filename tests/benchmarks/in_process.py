"""The figures that leave out start-up. `speed.py` runs this with the installed wheel's Python."""

import io
import os
import sqlite3
import sys
import time
from contextlib import closing, redirect_stdout
from pathlib import Path

from measuring import spread

import fumbles
from fumbles.cli import app
from fumbles.cli.prompt import Prompt
from fumbles.model.tables import Source


def timed(action, times=60):
    took = []
    for _ in range(times):
        start = time.perf_counter()
        action()
        took.append((time.perf_counter() - start) * 1000)
    return spread(took, "ms", decimals=1)


class Screen(io.StringIO):
    def isatty(self):
        return True


def at_the_prompt(line):
    prompt = Prompt(app.fumble)
    prompt.use(Source("wall"))
    with redirect_stdout(Screen()):
        return timed(lambda: prompt.play([line]))


def long_fight(people, steps=5000):
    """The time of a named line that many steps into one fight, and the size of its store."""
    folder = f"people-{people}"
    os.environ["FUMBLE_HOME"] = folder
    tracker, wall = fumbles.track(), fumbles.load("wall")
    tracker.add(f"hero1-{people}", "armed", "shield", "magic", "damage=1d8+3")
    for step in range(steps):
        if step % 7:
            tracker.roll(wall, f"hero{1 + step % people}", "crowded", "item", seed=step)
        else:
            tracker.next_round()
    megabytes = Path(folder, "fights.sqlite").stat().st_size / 1e6
    return f"{at_the_prompt('hero3 crowded 9')}, in a store of {megabytes:.0f} MB"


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


def main():
    print("an answer at the prompt:", at_the_prompt("ac 13"))
    for people in (4, 50):
        print(f"the same with a name, 5,000 steps into a fight of {people}:", long_fight(people))
    print("the odds of wall, for 100 attacks:", timed(lambda: fumbles.odds("wall", attacks=100)))
    fill_with_old_fights(sys.argv[1])


if __name__ == "__main__":
    main()
