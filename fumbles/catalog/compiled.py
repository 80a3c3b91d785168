"""Keeps each bundled table ready-made, so that a roll need not import PyYAML or the loader.

The copy lives in `__pycache__` beside the table, and is trusted as far as Python's own files
there. It counts only for the very bytes and the very code that made it, and only if it is
whole. Where it is missing, damaged or cannot be written, the table is simply read again.
"""

import os
import pickle
from binascii import crc32
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from fumbles.catalog.names import PACKAGE
from fumbles.model import Table

_CODE_THAT_SHAPES_A_TABLE = ("", "dice", "model", "loader")

_in_memory: dict[Path, tuple[bytes, Table]] = {}


def bundled_table(path: Path, read: Callable[[], Table]) -> Table:
    try:
        stamp = b"\0".join([os.fsencode(path), _code_stamp(), path.read_bytes()])
    except OSError:
        return read()
    if path not in _in_memory or _in_memory[path][0] != stamp:
        copy = path.parent / "__pycache__" / f"{path.stem}.pickle"
        _in_memory[path] = stamp, _stored(copy, stamp) or _store(copy, stamp, read())
    return _in_memory[path][1]


def _stored(copy: Path, stamp: bytes) -> Table | None:
    with suppress(OSError):
        data = copy.read_bytes()
        if data[4:].startswith(stamp + b"\0") and data[:4] == crc32(data[4:]).to_bytes(4):
            table: Table = pickle.loads(data[5 + len(stamp) :])
            return table
    return None


def _store(copy: Path, stamp: bytes, table: Table) -> Table:
    """A copy that is cut short, or written by two at once, fails its checksum."""
    data = stamp + b"\0" + pickle.dumps(table, protocol=5)
    with suppress(OSError):
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(crc32(data).to_bytes(4) + data)
    return table


@cache
def _code_stamp() -> bytes:
    files = [file for folder in _CODE_THAT_SHAPES_A_TABLE for file in os.scandir(PACKAGE / folder)]
    stats = {file.path: file.stat() for file in files if file.name.endswith(".py")}
    return repr(sorted((stat.st_mtime_ns, stat.st_size) for stat in stats.values())).encode()
