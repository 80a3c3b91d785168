"""Loads a table by its name or its path."""

import os
from binascii import crc32
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from fumbles.answer.names import is_one_of
from fumbles.catalog import names, ready_made
from fumbles.errors import FumbleError, UsageError, check_argument
from fumbles.model import Provenance, Table
from fumbles.model.read_only import NOTHING
from fumbles.resolve.words import headers_of, meanings
from fumbles.text import fold, quoted


def load(
    system: names.System,
    *,
    die: str | None = None,
    table: str | None = None,
    layout: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    join: bool = False,
    upper_bounds: bool = False,
) -> Table:
    """Load a bundled table, one of the user's, or a file. The options say how to read a file."""
    check_argument("system", system, (str, os.PathLike), "a table's name or a path")
    texts = {"die": die, "layout": layout, "encoding": encoding, "column": column}
    for name, text in {"table": table, **texts}.items():
        check_argument(name, text, (str, type(None)), "text")
    check_argument("join", join, bool, "True or False")
    check_argument("upper_bounds", upper_bounds, bool, "True or False")

    location = names.locate(system, table)
    if location.file in names.bundled().values() and not (location.selector or encoding):
        # A file that cannot be read is left to the readers, which say why.
        with suppress(OSError):
            return _bundled(location.file, ready_made.bytes_in(location.file))
    return _read(location, **texts, join=join, upper_bounds=upper_bounds)


def narrowed(table: Table, words: Iterable[object], known: Collection[str] = ()) -> Table:
    """`table`, read again with one column alone if a word is its header and has no other meaning.

    So a column that was wrongly taken for a part of a result is only one word away.
    """
    if table.provenance is None or table.reading is None:
        return table
    headers = set(headers_of(table)) - meanings(table).keys()
    said = dict.fromkeys(fold(str(word)) for word in words)
    picks = [word for word in said if word in headers and not is_one_of(word, known)]
    if not picks:
        return table
    if len(picks) > 1:
        raise UsageError(f"{quoted(picks[0])} and {quoted(picks[1])} pick two columns; keep one")
    options = {**table.provenance.options, "column": picks[0]}
    return load(table.provenance.system, **options)


def every_table() -> list[Table]:
    """Every table that has a name and loads."""
    tables = []
    for name in names.known():
        with suppress(FumbleError):
            tables.append(load(name))
    return tables


def write_ready_made(folder: str) -> list[str]:
    """Write a ready-made copy of each bundled table into `folder`, as the wheel's build does."""
    tables = [_read(names.Location(file)) for file in names.bundled().values()]
    return [ready_made.write_copy(table, folder) for table in tables]


@lru_cache
def _bundled(file: str, source: bytes) -> Table:
    """A bundled table is kept for as long as its file holds these bytes."""
    table = ready_made.copy_of(file, source) or _read(names.Location(file))
    return replace(table, provenance=Provenance(table.name, NOTHING, crc32(source)))


def _read(location: names.Location, **options: Any) -> Table:
    # A bundled table needs neither PyYAML nor the loader, which add some 20 ms to a roll.
    from fumbles.catalog.table_files import table_at
    from fumbles.readers.draft import Options

    return table_at(location, Options(**options))
