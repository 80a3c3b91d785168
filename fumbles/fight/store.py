"""Keeps the events of every fight in SQLite.

The events are the truth. A checkpoint is the state as it stood after one of them, kept only so
that a long history need not be folded again; one that is missing or damaged costs only time.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from fumbles.errors import FightError, StoreError
from fumbles.fight.events import Corrected, Dated, Ended, Event, NextRound, Rested, Rolled
from fumbles.fight.history import Numbered
from fumbles.fight.records import decode, decode_checkpoint, encode, encode_checkpoint
from fumbles.fight.state import Fight, LastRoll, Step, after, after_all, without_the_last_roll
from fumbles.fight.steps import round_is_over, too_late

FORMAT = 5

_UNMADE = 0
_FIRST_WITH_CHECKPOINTS = 2
_APPLICATION_ID = int.from_bytes(b"fmbl")
_SPELL_SECONDS = 0.1
_QUIET_SECONDS = 1
_PATIENCE_SECONDS = 30
_STEPS_TO_A_CHECKPOINT = 25
_BEYOND_ANY_ID = 2**63 - 1
# What each format adds to the one before.
_UPGRADES = (
    (
        "CREATE TABLE events (id INTEGER PRIMARY KEY, fight INTEGER NOT NULL, body TEXT NOT NULL)",
        "CREATE INDEX events_by_fight ON events (fight)",
    ),
    ("CREATE TABLE checkpoints (event INTEGER PRIMARY KEY, body TEXT NOT NULL)",),
    # Formats 3 to 5 have new kinds of event, but no new table.
    (),
    (),
    (),
)
_TABLES_BY_FORMAT: tuple[list[str], ...] = ([], ["events"], ["checkpoints", "events"])
_COLUMNS_OF_EVENTS = ["id", "fight", "body"]
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


class Store(NamedTuple):
    """Where the fights are kept. `on_wait` is called if another program keeps that locked."""

    path: Path
    on_wait: Callable[[], None] | None = None

    def visit(self) -> "Visit":
        """Start one command's use of the store. Close it afterwards, or use it in a `with`."""
        return Visit(self)


class _Folded(NamedTuple):
    """The fight after the last event, and how many events there are since the last checkpoint.

    `version` is SQLite's data version, which changes when another connection writes.
    """

    fight: Fight
    since_checkpoint: int
    version: int


class _FileState(NamedTuple):
    """What changes when a file is written to, or another is put in its place."""

    inode: int
    size: int
    changed_at: int


class _Stamp(NamedTuple):
    """Which program a database belongs to, and which of its formats it is in."""

    owner: int
    format: int


class Visit:
    """One command's use of the store.

    It holds no lock between calls, so the game master may take their time over a question. The
    fight is folded once, and again only if another program has written in the meantime.
    """

    def __init__(self, store: Store) -> None:
        self._path = store.path
        self._on_wait = store.on_wait
        self._connection: sqlite3.Connection | None = None
        self._folded: _Folded | None = None
        self._as_last_seen: _FileState | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def fight(self) -> Fight:
        """The fight as this visit last saw it. A store that is not there yet is not made."""
        if self._folded:
            return self._folded.fight
        with self._reading() as found_format:
            if found_format == _UNMADE:
                return Fight()
            self._folded = _fold(self._database, found_format)
            return self._folded.fight

    def steps(self, every: bool) -> list[Numbered]:
        """The steps of the latest fight, or of `every` one."""
        query = "SELECT fight, body FROM events"
        if not every:
            query += " WHERE fight = (SELECT max(fight) FROM events)"
        with self._reading() as found_format:
            if found_format == _UNMADE:
                return []
            rows = self._database.execute(f"{query} ORDER BY id")
            return [Numbered(int(fight), decode(body)) for fight, body in rows]

    def take(self, choose: Callable[[Fight], Event]) -> Step:
        """Store the event that `choose` makes of the fight, which nobody can change meanwhile."""
        if not self._exists():
            # A step that is refused should not leave an empty store behind.
            choose(Fight())
        with self.transaction() as transaction:
            before = transaction.fight
            event = choose(before)
            transaction.append(Dated(event, at=int(time.time())))
        return Step(event, before, transaction.fight)

    def last_roll(self) -> LastRoll:
        """The last roll. It is an error unless that was made in this very round."""
        with self._reading() as found_format:
            if found_format == _UNMADE:
                raise _nothing_to_correct()
            return _last_roll(self._database, found_format)

    def take_correction(self, choose: Callable[[LastRoll], Corrected]) -> Step:
        """Store what `choose` makes of the last roll, which nobody can change meanwhile."""
        if not self._exists():
            raise _nothing_to_correct()
        with self.transaction() as transaction:
            before = transaction.fight
            event = choose(_last_roll(self._database, FORMAT))
            transaction.append(Dated(event, at=int(time.time())))
        return Step(event, before, transaction.fight)

    def take_back(self) -> Step:
        """Remove the last event. The step's `after` is the fight without it."""
        if not self._exists():
            raise _nothing_to_undo()
        with self.transaction() as transaction:
            before = transaction.fight
            event = transaction.remove_last()
        return Step(event, before, transaction.fight)

    @contextmanager
    def transaction(self) -> Iterator["Transaction"]:
        """Lock the store to write. All that is done inside lands, or none, even its upgrade."""
        with self._errors_named():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._start_afresh_if_touched()
            with self._locked("BEGIN IMMEDIATE"):
                _upgrade(self._database, self._format())
                transaction = Transaction(self._database, self._current())
                yield transaction
                self._patiently("COMMIT")
        self._folded = transaction.folded

    def close(self) -> None:
        """Let go of the file."""
        if self._connection:
            self._connection.close()
        self._connection = None
        self._folded = None

    def _start_afresh_if_touched(self) -> None:
        """SQLite does not notice if its file is moved away, or a backup is copied over it."""
        if _state_of(self._path) != self._as_last_seen:
            self.close()

    def _current(self) -> _Folded:
        if self._folded and self._folded.version == _pragma(self._database, "data_version"):
            return self._folded
        return _fold(self._database, FORMAT)

    def _exists(self) -> bool:
        with self._errors_named():
            return self._path.exists()

    @property
    def _database(self) -> sqlite3.Connection:
        if self._connection is None:
            # SQLite takes a file of one byte for an empty one, and would write over it.
            if self._path.is_file() and self._path.stat().st_size == 1:
                raise sqlite3.DatabaseError("file is not a database")
            self._connection = sqlite3.connect(
                self._path, timeout=_SPELL_SECONDS, isolation_level=None
            )
        return self._connection

    @contextmanager
    def _reading(self) -> Iterator[int]:
        """Keep writers out, and give the format that the store is in."""
        if not self._exists():
            yield _UNMADE
            return
        with self._errors_named(), self._locked("BEGIN"):
            # A reader takes its lock with its first query.
            self._patiently("SELECT count(*) FROM sqlite_master")
            yield self._format()

    @contextmanager
    def _locked(self, begin: str) -> Iterator[None]:
        self._patiently(begin)
        try:
            yield
            self._as_last_seen = _state_of(self._path)
        finally:
            self._database.rollback()

    def _patiently(self, statement: str) -> None:
        """Wait for a lock in short spells, since Ctrl-C cannot stop SQLite's own waiting."""
        start = time.monotonic()
        has_said = False
        while True:
            try:
                self._database.execute(statement).fetchall()
                return
            except sqlite3.OperationalError as error:
                waited = time.monotonic() - start
                if _code(error) not in _BUSY or waited > _PATIENCE_SECONDS:
                    raise
                if waited > _QUIET_SECONDS and self._on_wait and not has_said:
                    has_said = True
                    self._on_wait()

    def _format(self) -> int:
        """The format that the store is in. One that is not ours to write is refused."""
        stamp = _stamp(self._database)
        if stamp.owner == _APPLICATION_ID and stamp.format > FORMAT:
            raise StoreError(
                f"{self._path} is format {stamp.format}, newer than the format {FORMAT} that this "
                "fumble reads; upgrade fumble, or set FUMBLE_HOME to another folder"
            )
        if stamp.owner == _APPLICATION_ID and stamp.format > _UNMADE:
            return stamp.format
        # An SQL dump loses the stamp, so a store that was restored from one is known by its shape.
        tables = _names(self._database, "sqlite_master WHERE type != 'index' ORDER BY name")
        columns = _names(self._database, "pragma_table_info('events')")
        has_our_shape = tables in _TABLES_BY_FORMAT and columns in ([], _COLUMNS_OF_EVENTS)
        if stamp.owner or stamp.format or not has_our_shape:
            raise sqlite3.DatabaseError("it is another program's database")
        return _TABLES_BY_FORMAT.index(tables)

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, ValueError) as error:
            raise StoreError(_explained(error, self._path)) from None


class Transaction:
    """Changes to the store, which no other process can make until this is over."""

    def __init__(self, database: sqlite3.Connection, folded: _Folded) -> None:
        self._database = database
        self.folded = folded

    @property
    def fight(self) -> Fight:
        """The fight with the changes so far."""
        return self.folded.fight

    def append(self, step: Dated) -> None:
        """Add a step, and now and then a checkpoint."""
        if isinstance(step.event, Corrected):
            event_id = self._append_correction(step)
        else:
            fight = after(self.fight, step)
            event_id = self._insert(step, fight.number)
            since_checkpoint = self.folded.since_checkpoint + 1
            self.folded = self.folded._replace(fight=fight, since_checkpoint=since_checkpoint)
        if self.folded.since_checkpoint >= _STEPS_TO_A_CHECKPOINT:
            self._keep_checkpoint(event_id, self.fight)
            self.folded = self.folded._replace(since_checkpoint=0)

    def remove_last(self) -> Event:
        """Remove the last step, and give its event."""
        query = "SELECT id, body FROM events ORDER BY id DESC LIMIT 1"
        last = self._database.execute(query).fetchone()
        if last is None:
            raise _nothing_to_undo()
        event_id, body = last
        self._database.execute("DELETE FROM events WHERE id = ?", (event_id,))
        self._drop_checkpoints_from(event_id)
        self.folded = _fold(self._database, FORMAT)
        return decode(body).event

    def _append_correction(self, step: Dated) -> int | None:
        """A fold must start before the roll that is replaced, so as to leave it out."""
        self._drop_checkpoints_from(_id_of_the_last_roll(self._database))
        event_id = self._insert(step, self.fight.number)
        self.folded = _fold(self._database, FORMAT)
        return event_id

    def _insert(self, step: Dated, fight_number: int) -> int | None:
        insert = "INSERT INTO events (fight, body) VALUES (?, ?)"
        return self._database.execute(insert, (fight_number, encode(step))).lastrowid

    def _drop_checkpoints_from(self, event_id: int) -> None:
        self._database.execute("DELETE FROM checkpoints WHERE event >= ?", (event_id,))

    def _keep_checkpoint(self, event_id: int | None, fight: Fight) -> None:
        """The checkpoint before this one stays too, for when an undo removes this one."""
        older = "event < (SELECT max(event) FROM checkpoints)"
        self._database.execute(f"DELETE FROM checkpoints WHERE {older}")
        row = event_id, encode_checkpoint(fight)
        self._database.execute("REPLACE INTO checkpoints VALUES (?, ?)", row)


def _state_of(path: Path) -> _FileState | None:
    if not path.exists():
        return None
    status = path.stat()
    return _FileState(inode=status.st_ino, size=status.st_size, changed_at=status.st_mtime_ns)


def _fold(database: sqlite3.Connection, found_format: int) -> _Folded:
    start, steps = _from_a_checkpoint(database, found_format, before=_BEYOND_ANY_ID)
    return _Folded(
        fight=after_all(start, steps.values()),
        since_checkpoint=len(steps),
        version=_pragma(database, "data_version"),
    )


def _last_roll(database: sqlite3.Connection, found_format: int) -> LastRoll:
    roll_id = _id_of_the_last_roll(database)
    start, steps = _from_a_checkpoint(database, found_format, before=roll_id)
    roll = steps[roll_id].event
    assert isinstance(roll, Rolled)
    since = [step.event for event_id, step in steps.items() if event_id > roll_id]
    return LastRoll(roll, tuple(since), without=without_the_last_roll(start, steps.values()))


def _id_of_the_last_roll(database: sqlite3.Connection) -> int:
    with closing(database.execute("SELECT id, body FROM events ORDER BY id DESC")) as rows:
        for event_id, body in rows:
            match decode(body).event:
                case Rolled():
                    return int(event_id)
                case NextRound():
                    raise round_is_over()
                case Rested():
                    raise too_late("time has passed since the last roll")
                case Ended():
                    raise too_late("the fight has ended since the last roll")
    raise _nothing_to_correct()


def _from_a_checkpoint(
    database: sqlite3.Connection, found_format: int, before: int
) -> tuple[Fight, dict[int, Dated]]:
    """The last checkpoint `before` an event, and every step after it by its id."""
    event_id = 0
    start = Fight()
    if found_format >= _FIRST_WITH_CHECKPOINTS:
        event_id, start = _last_checkpoint(database, before)
    rows = database.execute("SELECT id, body FROM events WHERE id > ? ORDER BY id", (event_id,))
    return start, {step_id: decode(body) for step_id, body in rows}


def _last_checkpoint(database: sqlite3.Connection, before: int) -> tuple[int, Fight]:
    """The id of an event and the fight after it, or else the time before any event."""
    query = "SELECT event, body FROM checkpoints WHERE event < ? ORDER BY event DESC LIMIT 1"
    row = database.execute(query, (before,)).fetchone()
    if row is None:
        return 0, Fight()
    event_id, body = row
    try:
        return event_id, decode_checkpoint(body)
    except ValueError:
        return 0, Fight()


def _upgrade(database: sqlite3.Connection, found_format: int) -> None:
    for statements in _UPGRADES[found_format:]:
        for statement in statements:
            database.execute(statement)
    if _stamp(database) != _Stamp(_APPLICATION_ID, FORMAT):
        database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {FORMAT}")


def _stamp(database: sqlite3.Connection) -> _Stamp:
    return _Stamp(_pragma(database, "application_id"), _pragma(database, "user_version"))


def _pragma(database: sqlite3.Connection, name: str) -> int:
    [value] = database.execute(f"PRAGMA {name}").fetchone()
    return int(value)


def _names(database: sqlite3.Connection, source: str) -> list[str]:
    return [name for (name,) in database.execute(f"SELECT name FROM {source}")]


def _nothing_to_undo() -> FightError:
    return FightError("there is nothing to undo; a roll with no name is never recorded")


def _nothing_to_correct() -> FightError:
    return FightError(
        "there is no recorded roll to put right; a roll with no name is not recorded, "
        "so make it again with the same die and the new word"
    )


def _explained(error: Exception, path: Path) -> str:
    code = _code(error)
    if code in _BUSY:
        return f"{path} is locked by another program; close that, and try again"
    is_a_disk_fault = isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR
    if isinstance(error, OSError) or is_a_disk_fault:
        reason = getattr(error, "strerror", None) or error
        return (
            f"cannot use {path} ({reason}); make room or allow writing there, "
            "or set FUMBLE_HOME to another folder"
        )
    return (
        f"{path} is damaged ({error}), and was left as it is; "
        "restore it from a backup, or move it aside to start afresh"
    )


def _code(error: Exception) -> int:
    """SQLite's primary result code, which is the low byte of its extended one."""
    return int(getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)) & 0xFF
