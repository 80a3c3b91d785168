"""The campaigns, and the way into each one's party and fights."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fumbles.api import rolling
from fumbles.api.rolling import Answer, Request
from fumbles.catalog import campaigns as folders
from fumbles.catalog import every_table
from fumbles.catalog.campaigns import Campaign
from fumbles.catalog.names import System
from fumbles.errors import StoreError, UsageError, check_argument
from fumbles.fight.nameless import note_a_lost_roll
from fumbles.model import Table

if TYPE_CHECKING:
    from fumbles.api.tracker import Tracker


def campaign(name: str | None = None, *, system: System | None = None) -> Campaign:
    """Start or switch to a campaign, or give the current one. `system` sets its usual table."""
    check_argument("system", system, (str, os.PathLike, type(None)), "a table's name or a path")
    chosen = _campaign_name(name)
    if name is not None or system is not None:
        folders.take_up(chosen, system, switch=name is not None)
    return folders.described(chosen, in_use=folders.current())


def campaigns() -> list[Campaign]:
    """List the campaigns."""
    return folders.every(in_use=folders.current())


def track(
    store: str | os.PathLike[str] | None = None,
    *,
    campaign: str | None = None,
    tables: Callable[[], Sequence[Table]] = every_table,
    on_wait: Callable[[Path], object] | None = None,
) -> "Tracker":
    """Open the party and the fight of the current campaign, of another, or of the file `store`.

    `tables` gives those whose words may be remembered. `on_wait` is called if the file is locked.
    """
    # SQLite, msgspec and the fight would add a fifth to the time of a roll that has no store.
    from fumbles.api.tracker import Tracker

    check_argument("store", store, (str, os.PathLike, type(None)), "a path")
    if store is not None and campaign is not None:
        raise UsageError("both store and campaign say where the fights are; keep one")
    path = folders.store_path(_campaign_name(campaign)) if store is None else Path(store)
    return Tracker(path, tables, on_wait)


def resolve(
    campaign: str | None, table: Table, request: Request, on_wait: Callable[[Path], object]
) -> Answer:
    """Roll as the command does, with a name or none. A store that fails stops no roll."""
    store = None
    try:
        store = folders.store_path(_campaign_name(campaign))
        if not os.path.lexists(store):
            table, said = rolling.read(table, request)
            if said.who is None:
                return rolling.with_no_name(store, (), table, said, request)
        return track(store, on_wait=on_wait).resolve(table, request)
    except StoreError as trouble:
        try:
            table, said = rolling.read(table, request)
        except UsageError as error:
            raise UsageError(error.message + ". No name is known, as " + trouble.message) from None
        answer = rolling.unkept(table, said, request)
        if store and not request.times:
            note_a_lost_roll(store)
        return answer.without_the_store(trouble)


def _campaign_name(name: str | None) -> str:
    if name is None:
        return folders.current()
    check_argument("a campaign's name", name, str, "text")
    return folders.checked_name(name)
