"""Opens the stored party and fight for a command."""

from contextlib import suppress

from fumbles.catalog import every_table
from fumbles.catalog.home import store_path
from fumbles.cli import screen
from fumbles.cli.session import Source, session
from fumbles.errors import FumbleError
from fumbles.fight.store import Store
from fumbles.fight.tracker import Tracker
from fumbles.model import Table


def tracker(system: str | None = None) -> Tracker:
    """`system` is a table to take words from, besides the default and those that have a name."""
    path = store_path()
    waiting = f"fumble: waiting for another program to let go of {path}; Ctrl-C stops"
    return Tracker(Store(path, lambda: screen.tell(waiting)), lambda: tables(system))


def tables(system: str | None = None) -> list[Table]:
    found = [Source(system).load()] if system else []
    with suppress(FumbleError):
        found += [session().source.load()] if session().source.system else []
    return found + every_table()
