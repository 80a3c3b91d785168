"""Loads a table by its name or its path.

The wheel holds a ready-made copy of each bundled table, with which a roll need not import PyYAML
or the loader. The copies are trusted as far as the package's own code. Each counts only for the
very bytes that it was made from, so a checkout, or a table that was edited in place, simply goes
through the loader.
"""

import pickle
from binascii import crc32
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from fumbles.catalog import names
from fumbles.errors import FumbleError, UsageError
from fumbles.model.tables import Source, Table
from fumbles.resolve.names import is_one_of
from fumbles.resolve.words import meanings
from fumbles.text import fold, quoted

_CHECKSUM_BYTES = 4
# A wheel may be built by a newer Python than the one that runs it.
_PICKLE_PROTOCOL = 5


def load_table(source: Source) -> Table:
    path, selector = names.locate(source)
    if names.is_ours(path) and not (names.is_path(source.system) or selector or source.encoding):
        # A file that cannot be read is left to the readers, which say why.
        with suppress(OSError):
            return _bundled(path, path.read_bytes())
    return _read(source)


def narrowed(table: Table, words: Iterable[object], known: Collection[str] = ()) -> Table:
    """`table`, read again with one column alone if a word is its header and has no other meaning.

    So a column that was wrongly taken for a part of a result is only one word away.
    """
    if table.source is None or table.reading is None:
        return table
    headers = set(table.reading.headers) - meanings(table).keys()
    said = dict.fromkeys(fold(str(word)) for word in words)
    picks = [word for word in said if word in headers and not is_one_of(word, known)]
    if len(picks) > 1:
        raise UsageError(f"{quoted(picks[0])} and {quoted(picks[1])} pick two columns; keep one")
    return load_table(table.source._replace(column=picks[0])) if picks else table


def every_table() -> list[Table]:
    """Every table that has a name and loads."""
    tables = []
    for name in names.every():
        with suppress(FumbleError):
            tables.append(load_table(Source(name)))
    return tables


def write_ready_made(folder: Path) -> Iterator[Path]:
    """Write a ready-made copy of each bundled table into `folder`, as the wheel's build does."""
    for path in (names.bundled() | names.examples()).values():
        pickled = pickle.dumps(replace(_read_ours(path), file=""), _PICKLE_PROTOCOL)
        copy = folder / path.relative_to(names.BUNDLED_FOLDER).with_suffix(".pickle")
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(_checksum(path.read_bytes() + pickled) + pickled)
        yield copy


@lru_cache
def _bundled(path: Path, data: bytes) -> Table:
    with suppress(OSError):
        copy = path.with_suffix(".pickle").read_bytes()
        pickled = copy[_CHECKSUM_BYTES:]
        if copy.startswith(_checksum(data + pickled)):
            table: Table = pickle.loads(pickled)
            return replace(table, file=str(path))
    return _read_ours(path)


def _read_ours(path: Path) -> Table:
    """This goes by the path, since whoever builds the wheel may have a table of that name."""
    return replace(_read(Source(str(path))), source=Source(path.stem))


def _checksum(data: bytes) -> bytes:
    return crc32(data).to_bytes(_CHECKSUM_BYTES)


def _read(source: Source) -> Table:
    from fumbles.catalog.table_files import table_at  # This brings in PyYAML and chardet.

    return table_at(source)
