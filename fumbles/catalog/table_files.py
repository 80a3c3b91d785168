"""Reads a table's file, and any that it extends, and remembers the last few."""

import gc
from binascii import crc32
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fumbles import readers
from fumbles.catalog.names import Location, base_of
from fumbles.errors import FumbleError
from fumbles.loader.extending import extended
from fumbles.loader.files import read_bytes
from fumbles.loader.nodes import Node
from fumbles.model import Provenance, Table
from fumbles.model.read_only import ReadOnly
from fumbles.readers.draft import Draft, Options

_MOST_REMEMBERED = 2


class Base(NamedTuple):
    """A table that another extends: its file, and what that held when it was read."""

    path: Path
    data: bytes


class Whole(NamedTuple):
    """A draft with all that it inherits, and the tables that it has that from, by name."""

    draft: Draft
    bases: dict[str, Base]

    def checked(self) -> Table:
        """The table, or a `TableError` with all of its problems."""
        with _collector_paused():
            return self.draft.table()


class _Remembered(NamedTuple):
    table: Table
    bases: dict[str, Base]


# Keyed by the file's bytes, so the prompt answers quickly and still sees every edit.
_recent: dict[tuple[Path, Location, Options, bytes], _Remembered] = {}


def table_at(location: Location, options: Options) -> Table:
    """Read and check a table, unless it was just read and no file of it has changed."""
    path = Path(location.file)
    data = read_bytes(path)
    key = path.absolute(), location, options, data
    remembered = _recent.pop(key, None)
    if remembered is None or not _are_unchanged(remembered.bases):
        with _collector_paused():
            whole = with_bases(readers.read(path, location.selector, data, options))
            provenance = _provenance(location, options, data, whole.bases)
            remembered = _Remembered(replace(whole.checked(), provenance=provenance), whole.bases)
    _recent[key] = remembered
    for oldest in list(_recent)[:-_MOST_REMEMBERED]:
        _recent.pop(oldest, None)
    return remembered.table


def draft_at(location: Location, options: Options) -> Draft:
    """Read a table as it is written, without the loader's checks or the tables it extends."""
    path = Path(location.file)
    with _collector_paused():
        return readers.read(path, location.selector, read_bytes(path), options)


def with_bases(draft: Draft) -> Whole:
    """Lay `draft` over the tables that it extends."""
    bases = {}

    def find_base(name: str) -> tuple[str, Node]:
        base = bases[name] = _base(name)
        root = readers.read(base.path, None, base.data, Options()).root
        if base.path.resolve() == Path(draft.file).resolve():
            # The loader knows a loop by meeting the same spelling of a file again.
            return draft.file, root
        return str(base.path), root

    root = extended(draft.root, draft.file, find_base)
    if root is not draft.root:
        draft = draft._replace(root=root, source=None)
    return Whole(draft, bases)


def _provenance(
    location: Location, options: Options, data: bytes, bases: dict[str, Base]
) -> Provenance:
    checksum = crc32(data)
    for base in bases.values():
        checksum = crc32(base.data, checksum)
    every_option = {"table": location.selector, **options._asdict()}
    given = ReadOnly((name, value) for name, value in every_option.items() if value)
    return Provenance(str(Path(location.file).absolute()), given, checksum)


def _base(name: str) -> Base:
    path = Path(base_of(name))
    return Base(path, read_bytes(path))


def _are_unchanged(bases: dict[str, Base]) -> bool:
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
