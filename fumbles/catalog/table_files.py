"""Reads a table's file, and any that it extends."""

from binascii import crc32
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from fumbles.catalog import names
from fumbles.errors import FumbleError
from fumbles.loader.extending import extended
from fumbles.loader.files import read_bytes
from fumbles.loader.nodes import Node
from fumbles.model.tables import Source, Table
from fumbles.readers.drafts import Draft
from fumbles.readers.pipeline import read

Bases = dict[str, tuple[Path, bytes]]
"""The file of each table that one extends, and what that held when it was read, by its name."""


def table_at(source: Source) -> Table:
    """Read and check a table, unless it was just read and no file of it has changed."""
    path, selector = names.locate(source)
    system = source.system if names.named(source.system) else str(path.absolute())
    arguments = path, read_bytes(path), source._replace(system=system, table=selector)
    table, bases = _table_in(*arguments)
    with suppress(FumbleError):
        if bases == {name: _base(name) for name in bases}:
            return table
    _table_in.cache_clear()
    return _table_in(*arguments)[0]


def draft_at(source: Source) -> Draft:
    """Read a table unchecked and without those it extends, with all that its words say as keys."""
    path, selector = names.locate(source)
    return read(path, read_bytes(path), source._replace(table=selector), explicit=True)


def with_bases(draft: Draft) -> tuple[Draft, Bases]:
    """Lay `draft` over the tables that it extends."""
    bases: Bases = {}

    def find_base(name: str) -> tuple[str, Node]:
        path, data = bases[name] = _base(name)
        # The loader knows a loop by meeting the same spelling of a file again.
        is_itself = path.resolve() == Path(draft.file).resolve()
        return draft.file if is_itself else str(path), read(path, data, Source()).root

    root = extended(draft.root, draft.file, find_base)
    return (draft if root is draft.root else draft._replace(root=root, text=None)), bases


@lru_cache(maxsize=2)
def _table_in(path: Path, data: bytes, source: Source) -> tuple[Table, Bases]:
    """This is keyed by the file's bytes, so the prompt answers at once and still sees an edit."""
    draft, bases = with_bases(read(path, data, source))
    checksum = crc32(data + b"".join(held for _, held in bases.values()))
    return replace(draft.table(), source=source, checksum=checksum), bases


def _base(name: str) -> tuple[Path, bytes]:
    path = names.base_of(name)
    return path, read_bytes(path)
