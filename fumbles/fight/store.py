"""Keeps the events of every fight in SQLite.

The events are the truth. A checkpoint is the state as it stood after one of them, kept only so
that a long history need not be folded again; one that is missing or damaged costs only time.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from fumbles.errors import StoreError
from fumbles.fight.events import Dated
from fumbles.fight.records import decode, decode_checkpoint, encode, encode_checkpoint
from fumbles.fight.state import Fight, after, state

FORMAT = 2

_APPLICATION_ID = int.from_bytes(b"fmbl")
_PATIENCE_SECONDS = 30
_QUIET_SECONDS = 1
_STEPS_TO_A_CHECKPOINT = 25
# What each format adds to the one before.
_UPGRADES = (
    (
        "CREATE TABLE events (id INTEGER PRIMARY KEY, fight INTEGER NOT NULL, body TEXT NOT NULL)",
        "CREATE INDEX events_by_fight ON events (fight)",
    ),
    ("CREATE TABLE checkpoints (event INTEGER PRIMARY KEY, body TEXT NOT NULL)",),
)
_TABLES_BY_FORMAT: tuple[list[str], ...] = ([], ["events"], ["checkpoints", "events"])
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


class Transaction:
    """The `fight` as it stands, which no other process can change until this is over."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute
        self._connection = connection
        self.fight, self._since_checkpoint = _folded(connection, FORMAT)

    def append(self, step: Dated) -> None:
        self.fight = after(self.fight, step)
        row = self.fight.number, encode(step)
        event = self._run("INSERT INTO events (fight, body) VALUES (?, ?)", row).lastrowid
        self._since_checkpoint += 1
        if self._since_checkpoint >= _STEPS_TO_A_CHECKPOINT:
            self._since_checkpoint = 0
            self._run("DELETE FROM checkpoints WHERE event < (SELECT max(event) FROM checkpoints)")
            self._run(
                "REPLACE INTO checkpoints VALUES (?, ?)", (event, encode_checkpoint(self.fight))
            )

    def remove_last(self) -> Dated | None:
        last = self._run("SELECT id, body FROM events ORDER BY id DESC LIMIT 1").fetchone()
        if last is None:
            return None
        self._run("DELETE FROM events WHERE id = ?", last[:1])
        self._run("DELETE FROM checkpoints WHERE event >= ?", last[:1])
        self.fight, self._since_checkpoint = _folded(self._connection, FORMAT)
        return decode(last[1])


class Store:
    """`on_wait` is called once if another program keeps the store locked for a while."""

    def __init__(self, path: Path, on_wait: Callable[[], None] = lambda: None) -> None:
        self.path = path
        self._on_wait = on_wait

    def exists(self) -> bool:
        with self._errors_named():
            return self.path.exists()

    def fight(self) -> Fight:
        with self._reading() as (connection, version):
            return _folded(connection, version)[0] if connection else Fight()

    def steps(self, every: bool) -> list[tuple[int, Dated]]:
        """The steps of the latest fight or of `every` one, each with its fight's number."""
        latest = "" if every else "WHERE fight = (SELECT max(fight) FROM events)"
        with self._reading() as (connection, _):
            query = f"SELECT fight, body FROM events {latest} ORDER BY id"
            rows = connection.execute(query) if connection else ()
            return [(int(fight), decode(body)) for fight, body in rows]

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """All that is done inside lands, or none of it. That includes making or upgrading it."""
        with self._errors_named():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._connect() as connection:
                self._patiently(connection, "BEGIN IMMEDIATE")
                for upgrade in _UPGRADES[self._format_of(connection) :]:
                    for statement in upgrade:
                        connection.execute(statement)
                if _stamp(connection) != (_APPLICATION_ID, FORMAT):
                    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    connection.execute(f"PRAGMA user_version = {FORMAT}")
                yield Transaction(connection)
                self._patiently(connection, "COMMIT")

    @contextmanager
    def _reading(self) -> Iterator[tuple[sqlite3.Connection | None, int]]:
        """A connection and the store's format, or None where there is nothing to read yet."""
        with self._errors_named():
            if not self.path.exists():
                yield None, 0
                return
            with self._connect() as connection:
                connection.execute("BEGIN")
                self._patiently(connection, "SELECT count(*) FROM sqlite_master")
                version = self._format_of(connection)
                yield connection if version else None, version

    def _connect(self) -> closing[sqlite3.Connection]:
        # SQLite takes a file of one byte for an empty one, and would write over it.
        if self.path.is_file() and self.path.stat().st_size == 1:
            raise sqlite3.DatabaseError("file is not a database")
        return closing(sqlite3.connect(self.path, timeout=0.1, isolation_level=None))

    def _patiently(self, connection: sqlite3.Connection, statement: str) -> None:
        """Wait for a lock in short spells, since Ctrl-C cannot stop SQLite's own waiting."""
        start, has_said = time.monotonic(), False
        while True:
            try:
                connection.execute(statement).fetchall()
                return
            except sqlite3.OperationalError as error:
                waited = time.monotonic() - start
                if _code(error) not in _BUSY or waited > _PATIENCE_SECONDS:
                    raise
                if waited > _QUIET_SECONDS and not has_said:
                    has_said = True
                    self._on_wait()

    def _format_of(self, connection: sqlite3.Connection) -> int:
        """0 for a store that is still to be made. One that is not ours to write is refused."""
        owner, version = _stamp(connection)
        if owner == _APPLICATION_ID and version > FORMAT:
            raise StoreError(
                f"{self.path} is format {version}, newer than the format {FORMAT} that this "
                "fumble reads; upgrade fumble, or set FUMBLE_HOME to another folder"
            )
        if owner == _APPLICATION_ID and version > 0:
            return version
        # An SQL dump loses the stamp, so a store that was restored from one is known by its shape.
        tables = _names(connection, "sqlite_master WHERE type != 'index' ORDER BY name")
        columns = _names(connection, "pragma_table_info('events')")
        is_ours = tables in _TABLES_BY_FORMAT and columns in ([], ["id", "fight", "body"])
        if owner or version or not is_ours:
            raise sqlite3.DatabaseError("it is another program's database")
        return _TABLES_BY_FORMAT.index(tables)

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, ValueError) as error:
            raise StoreError(self._explained(error)) from None

    def _explained(self, error: Exception) -> str:
        code = _code(error)
        if code in _BUSY:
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


def _folded(connection: sqlite3.Connection, version: int) -> tuple[Fight, int]:
    """The state now, and how many steps it took to get there from a checkpoint."""
    event, start = 0, Fight()
    latest = "SELECT event, body FROM checkpoints ORDER BY event DESC LIMIT 1"
    if version > 1 and (checkpoint := connection.execute(latest).fetchone()):
        with suppress(ValueError):
            event, start = checkpoint[0], decode_checkpoint(checkpoint[1])
    rows = connection.execute("SELECT body FROM events WHERE id > ? ORDER BY id", (event,))
    steps = [decode(body) for (body,) in rows]
    return state(steps, start), len(steps)


def _stamp(connection: sqlite3.Connection) -> tuple[int, int]:
    [owner] = connection.execute("PRAGMA application_id").fetchone()
    [version] = connection.execute("PRAGMA user_version").fetchone()
    return owner, version


def _names(connection: sqlite3.Connection, source: str) -> list[str]:
    return [name for (name,) in connection.execute(f"SELECT name FROM {source}")]


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)) & 0xFF
