"""The figures that leave out start-up. `speed.py` runs this with the installed wheel's Python."""

import io
import json
import os
import statistics
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

import fumbles
from fumbles.catalog.names import examples
from fumbles.cli import app
from fumbles.cli.game import Game
from fumbles.fight.events import Dated, Ended, NextRound
from fumbles.fight.store import Store
from fumbles.session.named_roll import as_event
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


def named_line_ms(folder, steps):
    """With a party of 50, that many steps into one fight."""
    os.environ["FUMBLE_HOME"] = str(folder)
    fumbles.track().add("hero1-50", "armed", "shield", "magic", "damage=1d8+3")
    wall = fumbles.load("wall")
    rolls = [
        as_event(wall, fumbles.roll(wall, "ac", 1 + n % 20, "shield", "item", "magic"), f"hero{n}")
        for n in range(1, 51)
    ]
    fill(folder, (rolls[n % 50] if n % 7 else NextRound() for n in range(steps)))
    return prompt_ms("hero7 crowded 9")


def odds_ms(systems):
    return max(median_ms(lambda each=each: fumbles.odds(each, attacks=100)) for each in systems)


veteran = Path(sys.argv[1])
strain = as_event(fumbles.load("sw"), fumbles.roll("sw", 2), "Bran")
fill(veteran, [*[strain] * 99, Ended()] * 1000)
figures = [odds_ms(["sw", "wall", "murphy"]), odds_ms(examples().values()), prompt_ms("ac 13")]
figures += [named_line_ms(veteran.with_name(f"steps-{n}"), n) for n in (1000, 5000)]
print(json.dumps(figures))
