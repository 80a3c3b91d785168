"""A roll as the command makes it: in the fight if there is one, and otherwise without."""

import os
from collections.abc import Callable
from pathlib import Path

from fumbles.api import rolling
from fumbles.api.rolling import Answer, Request
from fumbles.catalog.campaigns import store_path
from fumbles.errors import StoreError, UsageError
from fumbles.fight.recipes import note_a_lost_roll
from fumbles.model.tables import Table


def resolve(
    campaign: str | None, table: Table, request: Request, on_wait: Callable[[Path], object]
) -> Answer:
    """Roll with a name or none. A store that fails stops no roll."""
    store = None
    try:
        store = store_path(campaign)
        if not os.path.lexists(store):
            table, said = rolling.read(table, request)
            if said.who is None:
                return rolling.with_no_name(store, (), table, said, request)
        from fumbles.api.tracker import Tracker  # This brings in SQLite and msgspec.

        return Tracker(store, on_wait=on_wait).resolve(table, request)
    except StoreError as trouble:
        try:
            table, said = rolling.read(table, request)
        except UsageError as error:
            raise UsageError(error.message + ". No name is known, as " + trouble.message) from None
        answer = rolling.unkept(table, said, request)
        if store and not request.times:
            note_a_lost_roll(store)
        return answer.without_the_store(trouble)
