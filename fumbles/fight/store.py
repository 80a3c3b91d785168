"""The events of every fight, in SQLite."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path

from fumbles.errors import StoreError
from fumbles.fight.events import Ended, Event, decode, encode

FORMAT = 1

_APPLICATION_ID = int.from_bytes(b"fmbl")
_PATIENCE_SECONDS = 30
_SCHEMA = (
    "CREATE TABLE events (id INTEGER PRIMARY KEY, fight INTEGER NOT NULL, body TEXT NOT NULL)",
    "CREATE INDEX events_by_fight ON events (fight)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
_LATEST = "SELECT fight, body FROM events WHERE fight = (SELECT max(fight) FROM events) ORDER BY id"
_EVERY = "SELECT fight, body FROM events ORDER BY id"


class Transaction:
    """The latest fight's `events`, which no other process can change until this is over."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._fight, self.events = next(iter(_fights(connection, _LATEST).items()), (1, []))

    def append(self, event: Event) -> None:
        starts_anew = bool(self.events) and isinstance(self.events[-1], Ended)
        row = self._fight + starts_anew, encode(event)
        self._connection.execute("INSERT INTO events (fight, body) VALUES (?, ?)", row)

    def remove_last(self) -> None:
        self._connection.execute("DELETE FROM events WHERE id = (SELECT max(id) FROM events)")


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path

    def latest(self) -> list[Event]:
        """The events of the fight that is on, or else of the one that ended last."""
        return next(iter(self._read(_LATEST).values()), [])

    def every(self) -> dict[int, list[Event]]:
        return self._read(_EVERY)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """All that is done inside lands, or none of it. The store is made if it is missing."""
        with self._errors_named():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._connect() as connection:
                connection.execute("BEGIN IMMEDIATE")
                if self._is_blank(connection):
                    for statement in _SCHEMA:
                        connection.execute(statement)
                yield Transaction(connection)
                connection.execute("COMMIT")

    def _read(self, query: str) -> dict[int, list[Event]]:
        with self._errors_named():
            if not self.path.exists():
                return {}
            with self._connect() as connection:
                connection.execute("BEGIN")
                return {} if self._is_blank(connection) else _fights(connection, query)

    def _connect(self) -> closing[sqlite3.Connection]:
        # SQLite takes a file of one byte for an empty one, and would write over it.
        if self.path.is_file() and self.path.stat().st_size == 1:
            raise sqlite3.DatabaseError("file is not a database")
        return closing(sqlite3.connect(self.path, timeout=_PATIENCE_SECONDS, isolation_level=None))

    def _is_blank(self, connection: sqlite3.Connection) -> bool:
        """Whether the store is still to be made. One that is not ours to write is refused."""
        [owner] = connection.execute("PRAGMA application_id").fetchone()
        [version] = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT and owner == _APPLICATION_ID:
            raise StoreError(
                f"{self.path} is format {version}, newer than the format {FORMAT} that this "
                "fumble reads; upgrade fumble, or set FUMBLE_HOME to another folder"
            )
        if (owner, version) == (_APPLICATION_ID, FORMAT):
            return False
        if owner or version or connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise sqlite3.DatabaseError("it is another program's database")
        return True

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, ValueError) as error:
            raise StoreError(self._explained(error)) from None

    def _explained(self, error: Exception) -> str:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return f"{self.path} is locked by another program; close that, and try again"
        if isinstance(error, OSError) or (
            isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR
        ):
            return (
                f"cannot use {self.path} ({getattr(error, 'strerror', None) or error}); make room "
                "or allow writing there, or set FUMBLE_HOME to another folder"
            )
        return (
            f"{self.path} is damaged ({error}), and was left as it is; "
            "restore it from a backup, or move it aside to start afresh"
        )


def _fights(connection: sqlite3.Connection, query: str) -> dict[int, list[Event]]:
    by_fight = groupby(connection.execute(query).fetchall(), key=lambda row: row[0])
    return {int(fight): [decode(body) for _, body in rows] for fight, rows in by_fight}
