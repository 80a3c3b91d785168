"""Ready-made copies of the bundled tables, with which a roll need not import PyYAML or the loader.

The copies are made when the wheel is built, and are installed beside the tables. They are trusted
as far as the package's own code. Each counts only for the very bytes that it was made from, so a
checkout, or a table that was edited in place, simply goes through the loader.
"""

import os
import pickle
from binascii import crc32
from dataclasses import replace

from fumbles.model import Table

_CHECKSUM_BYTES = 4
# A wheel may be built by a newer Python than the one that runs it.
_PROTOCOL = 5


def write_copy(table: Table, folder: str) -> str:
    """Write a copy of `table` into `folder`, and give its path."""
    pickled = pickle.dumps(replace(table, file="", provenance=None), protocol=_PROTOCOL)
    path = os.path.join(folder, os.path.basename(_copy_beside(table.file)))
    with open(path, "wb") as copy:
        copy.write(_checksum(bytes_in(table.file), pickled) + pickled)
    return path


def copy_of(file: str, source: bytes) -> Table | None:
    """The table in `file`, if it has a whole copy that was made from these bytes."""
    try:
        data = bytes_in(_copy_beside(file))
    except OSError:
        return None
    checksum = data[:_CHECKSUM_BYTES]
    pickled = data[_CHECKSUM_BYTES:]
    if checksum != _checksum(source, pickled):
        return None
    table: Table = pickle.loads(pickled)
    return replace(table, file=file)


def bytes_in(file: str) -> bytes:
    """All that one of the package's own files holds."""
    with open(file, "rb") as stream:
        return stream.read()


def _copy_beside(file: str) -> str:
    stem, _ = os.path.splitext(file)
    return f"{stem}.pickle"


def _checksum(source: bytes, pickled: bytes) -> bytes:
    return crc32(source + pickled).to_bytes(_CHECKSUM_BYTES)
