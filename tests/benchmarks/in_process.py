"""The figures that leave out start-up. `speed.py` runs this with the installed wheel's Python."""

import io
import json
import statistics
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

import fumbles
from fumbles.cli.commands.play import Game
from fumbles.fight.events import Ended, rolled
from fumbles.fight.store import Store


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
    game = Game(None)
    game.use("wall")
    with redirect_stdout(Screen()):
        return median_ms(lambda: game.answer(line))


def fill_with_ended_fights(folder, events):
    event = rolled(fumbles.roll("sw", 2), "Bran")
    store = Store(Path(folder, "fights.sqlite"))
    for _ in range(events // 100):
        with store.transaction() as transaction:
            for each in [*[event] * 99, Ended()]:
                transaction.append(each)


fill_with_ended_fights(sys.argv[1], 100_000)
odds = [
    median_ms(lambda name=name: fumbles.odds(name, attacks=100))
    for name in ("sw", "wall", "murphy")
]
print(json.dumps([max(odds), prompt_ms("ac 13"), prompt_ms("ac 9 @Bran")]))
