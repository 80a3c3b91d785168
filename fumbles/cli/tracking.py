"""Opens the stored party and fight for a command."""

from collections.abc import Iterable
from contextlib import suppress

from fumbles.catalog import every_table
from fumbles.catalog.home import store_path
from fumbles.cli import screen
from fumbles.cli.session import Source, session
from fumbles.errors import FumbleError, command
from fumbles.fight.rolls import near_name
from fumbles.fight.store import Store
from fumbles.fight.tracker import Tracker
from fumbles.model import Table
from fumbles.text import quoted


def tracker(system: str | None = None) -> Tracker:
    """`system` is a table to take words from, besides the default and those that have a name."""
    path = store_path()
    waiting = f"fumble: waiting for another program to let go of {path}; Ctrl-C stops"
    return Tracker(Store(path, lambda: screen.tell(waiting)), lambda: tables(system))


def warn_if_mistyped(name: str, known: Iterable[str]) -> None:
    if near := near_name(name, known):
        new, mend = f"{quoted(name)} is new", command(f"party rename {name} {near}")
        screen.complain(f"{new} (did you mean {quoted(near)}?); if so, use '{mend}'")


def tables(system: str | None = None) -> list[Table]:
    found = [Source(system).load()] if system else []
    with suppress(FumbleError):
        found += [session().source.load()] if session().source.system else []
    return found + every_table()
