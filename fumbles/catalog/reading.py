"""Reads a table's file, and any that it extends, and remembers the last few."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fumbles import readers
from fumbles.catalog.names import base_of
from fumbles.errors import FumbleError, caller
from fumbles.loader.extending import extended
from fumbles.loader.files import read_bytes
from fumbles.loader.nodes import Node
from fumbles.model import Table
from fumbles.readers.draft import Draft, Options

Bases = dict[str, tuple[Path, bytes]]
"""Each table that was extended, by name, with its file and what that held."""

_MOST_REMEMBERED = 2

# Keyed by the file's bytes, so the prompt answers quickly and still sees every edit.
_recent: dict[object, tuple[Table, Bases]] = {}


def table_in(path: Path, selector: str | None, options: Options) -> Table:
    data = read_bytes(path)
    key = path, selector, data, options, caller.get()
    table, bases = _recent.pop(key, (None, {}))
    if table is None or not _are_unchanged(bases):
        bases = {}
        with _collector_paused():
            table = whole(readers.read(path, selector, data, options), bases).table()
    for old in list(_recent)[: 1 - _MOST_REMEMBERED]:
        _recent.pop(old, None)
    _recent[key] = table, bases
    return table


def draft_of(path: Path, selector: str | None, options: Options) -> Draft:
    """The table as it was read, before the loader's checks."""
    with _collector_paused():
        return readers.read(path, selector, read_bytes(path), options)


def checked(draft: Draft, bases: Bases) -> Table:
    with _collector_paused():
        return whole(draft, bases).table()


def whole(draft: Draft, bases: Bases) -> Draft:
    """`draft` with all that it inherits. The tables that it extends are added to `bases`."""

    def find_base(name: str) -> tuple[str, Node]:
        path, data = bases[name] = _base(name)
        is_itself = path.resolve() == Path(draft.file).resolve()
        return draft.file if is_itself else str(path), readers.read(
            path, None, data, Options()
        ).root

    root = extended(draft.root, draft.file, find_base)
    return draft if root is draft.root else draft._replace(root=root, source=None)


def _base(name: str) -> tuple[Path, bytes]:
    path = base_of(name)
    return path, read_bytes(path)


def _are_unchanged(bases: Bases) -> bool:
    try:
        return all(_base(name) == seen for name, seen in bases.items())
    except FumbleError:
        return False


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading makes many objects and no garbage, so collecting would only rescan them."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
