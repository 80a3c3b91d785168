"""Ready-made copies of the bundled tables, with which a roll need not import PyYAML or the loader.

The copies are made when the wheel is built, and are installed beside the tables. They are trusted
as far as the package's own code. Each counts only for the very bytes that it was made from, so a
checkout, or a table that was edited in place, simply goes through the loader.
"""

import pickle
from binascii import crc32
from dataclasses import replace
from pathlib import Path

from fumbles.model import Table

SUFFIX = ".pickle"

_CHECKSUM_BYTES = 4
# A wheel may be built by a newer Python than the one that runs it.
_PROTOCOL = 5


def packed(table: Table, source: bytes) -> bytes:
    """What a copy of `table`, which was read from `source`, holds."""
    pickled = pickle.dumps(replace(table, file=""), protocol=_PROTOCOL)
    return _checksum(source, pickled) + pickled


def copy_of(path: Path, source: bytes) -> Table | None:
    """The table at `path`, if it has a whole copy that was made from these bytes."""
    try:
        data = path.with_suffix(SUFFIX).read_bytes()
    except OSError:
        return None
    checksum = data[:_CHECKSUM_BYTES]
    pickled = data[_CHECKSUM_BYTES:]
    if checksum != _checksum(source, pickled):
        return None
    table: Table = pickle.loads(pickled)
    return replace(table, file=str(path))


def _checksum(source: bytes, pickled: bytes) -> bytes:
    return crc32(source + pickled).to_bytes(_CHECKSUM_BYTES)
