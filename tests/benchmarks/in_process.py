"""The figures that leave out start-up. `speed.py` runs this with the installed wheel's Python."""

import io
import json
import os
import statistics
import sys
import time
from contextlib import redirect_stdout
from itertools import cycle, islice
from pathlib import Path

import fumbles
from fumbles.catalog.names import bundled, examples
from fumbles.cli import app
from fumbles.cli.game import Game
from fumbles.fight.events import Dated, Ended, NextRound
from fumbles.fight.store import Store
from fumbles.session.recording import as_event
from fumbles.session.requests import Source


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
    game = Game(app.fumble, seed=None)
    game.use(Source("wall"))
    with redirect_stdout(Screen()):
        return median_ms(lambda: game.play([line]))


def fill(folder, events):
    store = Store(Path(folder, "fights.sqlite"))
    with store.visit() as visit, visit.transaction() as transaction:
        for event in events:
            transaction.append(Dated(event, int(time.time())))


def named_line_ms(steps, weapons=()):
    """With a party of 50 who each have those weapons, that many steps into one fight."""
    folder = f"steps-{steps}-weapons-{len(weapons)}"
    os.environ["FUMBLE_HOME"] = folder
    fumbles.track().add("hero1-50", "armed", "shield", "magic", "damage=1d8+3")
    for weapon in weapons:
        fumbles.track().add(f"hero1-50/{weapon}", "armed", "damage=1d6")
    wall = fumbles.load("wall")
    rolls = [
        as_event(wall, fumbles.roll(wall, "ac", 1 + n % 20, "shield", "item", "magic"), f"hero{n}")
        for n in range(1, 51)
    ]
    events = list(islice(cycle(rolls), steps))
    for index in range(0, steps, 7):
        events[index] = NextRound()
    fill(folder, events)
    return prompt_ms("hero7 crowded 9")


def odds_ms(systems):
    return max(median_ms(lambda each=each: fumbles.odds(each, attacks=100)) for each in systems)


def fill_with_old_fights(folder):
    """100,000 events, in 1,000 fights that have all ended."""
    strain = as_event(fumbles.load("sw"), fumbles.roll("sw", 2), "Bran")
    one_fight = [strain] * 99 + [Ended()]
    fill(folder, one_fight * 1000)


def figure(what, milliseconds, most):
    return {"what": what, "milliseconds": milliseconds, "most": most}


def main():
    fill_with_old_fights(sys.argv[1])
    in_a_long_fight = "the same with a name, a party of 50, and 1,000 steps in the fight"
    figures = [
        figure("odds of the slowest bundled table, 100 attacks", odds_ms(bundled()), most=10),
        figure("odds of the slowest example table", odds_ms(examples().values()), most=50),
        figure("an answer at the prompt", prompt_ms("ac 13"), most=20),
        figure(in_a_long_fight, named_line_ms(1000), most=20),
        figure("the same after 5,000 steps", named_line_ms(5000), most=20),
        figure("the same with two weapons each", named_line_ms(5000, ["axe", "club"]), most=20),
    ]
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
