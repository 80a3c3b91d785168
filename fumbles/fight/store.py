"""Keeps each step in SQLite, as one row with what it was and the state after it.

No connection outlives a call, so nothing is locked while the game master thinks, and a backup
that is restored meanwhile is simply what the next call finds.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import takewhile
from pathlib import Path
from typing import NoReturn

from msgspec.structs import replace

from fumbles.errors import FightError, StoreError
from fumbles.fight import codec, migration
from fumbles.fight.deeds import Deed, Rolled, Step
from fumbles.fight.people import Roster
from fumbles.fight.recipes import Nameless, file_beside, keep_nameless
from fumbles.fight.state import Fight
from fumbles.model.tables import Table

FORMAT = 6
"""After a release, the first new deed or field raises this, so that the release refuses them."""

_APPLICATION_ID = int.from_bytes(b"fmbl")
_SCHEMA = (
    "CREATE TABLE steps (id INTEGER PRIMARY KEY, fight INTEGER, deed TEXT, state TEXT)",
    "CREATE INDEX steps_by_fight ON steps (fight)",
)
_SPELL_SECONDS = 0.1
_QUIET_SECONDS = 1
_PATIENCE_SECONDS = 30
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


class Store:
    """The file with one campaign's party and fights.

    `tables` are for the migration. `on_wait` is called if another program keeps the file locked.
    """

    def __init__(
        self,
        path: Path,
        tables: Callable[[], Sequence[Table]],
        on_wait: Callable[[Path], object] | None,
    ) -> None:
        self.path = path
        self._tables = tables
        self._on_wait = on_wait

    def fight(self) -> Fight:
        with self._reading() as database:
            return _latest(database)

    def deeds(self, every: bool) -> list[Deed]:
        """The steps of the latest fight, or of `every` one."""
        which = "" if every else "WHERE fight = (SELECT max(fight) FROM steps)"
        with self._reading() as database:
            rows = database.execute(f"SELECT deed FROM steps {which} ORDER BY id")
            return [codec.decode(deed, Deed) for (deed,) in rows]

    def nameless(self) -> tuple[list[Nameless], list[Deed]]:
        """The last roll and its corrections, if it had no name, and the steps since, backwards."""
        rolls = self._kept_beside()
        if rolls is None:
            path = file_beside(self.path)
            raise FightError(f"the last roll could not be kept in {path}; make it again")
        if not rolls:
            return [], []
        ids = [each["id"] for each in rolls]
        since: list[Deed] = []
        with self._reading() as database:
            for deed in takewhile(lambda deed: deed.follows in ids, _latest_first(database)):
                if isinstance(deed, Rolled):
                    return [], []
                since.append(deed)
        return rolls, since

    def take(self, step: Callable[[Fight], Deed]) -> Step:
        """Let `step` change the fight, which nobody else can meanwhile, and store the result."""
        with self._writing(rehearsal=lambda: step(Fight())) as database:
            before = _latest(database)
            after = before.copy()
            deed = step(after)
            deed.conclude(after, int(time.time()))
            nameless = self._kept_beside()
            deed.follows = nameless[-1]["id"] if nameless else ""
            _append(database, deed, after)
        if isinstance(deed, Rolled) and nameless is None:
            keep_nameless(self.path, [])
        return Step(deed, before, after)

    def take_back(self) -> Step:
        """Drop the last row. The step's `after` is the fight without it."""
        with self._writing(rehearsal=_refuse_to_undo) as database:
            before = _latest(database)
            deed = next(_latest_first(database), None) or _refuse_to_undo()
            database.execute("DELETE FROM steps WHERE id = (SELECT max(id) FROM steps)")
            return Step(deed, before, _latest(database))

    def _kept_beside(self) -> list[Nameless] | None:
        """The latest roll with no name and its corrections, or None if a roll has been lost."""
        try:
            kept = file_beside(self.path).read_text("utf-8", errors="replace")
            return codec.decode(kept, list[Nameless])
        except FileNotFoundError:
            return []
        except (OSError, *codec.UNREADABLE):
            return None

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """Looking changes nothing, so a store that is missing or old is made up in memory."""
        with self._errors_named(), ExitStack() as opened:
            database = None
            if self.path.exists():
                database = opened.enter_context(self._connected())
                database.execute("BEGIN")
                # A reader takes its lock with its first query.
                self._patiently(database, "SELECT count(*) FROM sqlite_master")
            if database is None or not self._is_current(database):
                old, database = database, opened.enter_context(closing(sqlite3.connect(":memory:")))
                self._fill(database, old)
            yield database

    @contextmanager
    def _writing(self, rehearsal: Callable[[], object]) -> Iterator[sqlite3.Connection]:
        """All that is done inside lands, or none of it, even the migration.

        Where there is no store yet, the `rehearsal` can refuse before an empty one is left behind.
        """
        with self._errors_named(), ExitStack() as opened:
            if not self.path.exists():
                rehearsal()
                self.path.parent.mkdir(parents=True, exist_ok=True)
            # To close any other handle on the file would drop SQLite's lock, so it is closed last.
            closed_last = opened.enter_context(ExitStack())
            database = opened.enter_context(self._connected())
            self._patiently(database, "BEGIN IMMEDIATE")
            if self._is_current(database):
                yield database
            else:
                as_it_was = closed_last.enter_context(self.path.open("rb")).read()
                self._fill(database, old=database)
                yield database
                migration.keep_a_copy(self.path, as_it_was)
            # From now on an older fumble says that it is too old for this store.
            database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {FORMAT}")
            self._patiently(database, "COMMIT")

    def _connected(self) -> closing[sqlite3.Connection]:
        # SQLite takes a file of one byte for an empty one, and would write over it.
        if self.path.is_file() and self.path.stat().st_size == 1:
            raise sqlite3.DatabaseError("file is not a database")
        return closing(sqlite3.connect(self.path, timeout=_SPELL_SECONDS, isolation_level=None))

    def _is_current(self, database: sqlite3.Connection) -> bool:
        """Whether the store needs no migration. One that is not ours to write is refused."""
        [owner] = database.execute("PRAGMA application_id").fetchone()
        [version] = database.execute("PRAGMA user_version").fetchone()
        if owner == _APPLICATION_ID and version > FORMAT:
            raise StoreError(
                f"{self.path} is format {version}, newer than the format {FORMAT} that this "
                "fumble reads; upgrade fumble, or set FUMBLE_HOME to another folder"
            )
        if owner not in (0, _APPLICATION_ID) or (version and not owner):
            raise sqlite3.DatabaseError("it is another program's database")
        # An SQL dump loses both numbers, so a store restored from one is known by its shape.
        columns = database.execute("SELECT name FROM pragma_table_info('steps')").fetchall()
        return version == FORMAT or columns == [("id",), ("fight",), ("deed",), ("state",)]

    def _fill(self, database: sqlite3.Connection, old: sqlite3.Connection | None) -> None:
        """Lay out `database` in today's format, with all that the `old` one holds."""
        steps: Iterator[tuple[Deed, Fight]] = iter(())
        if old:
            steps = migration.steps_in(old, self._tables, drop=old is database)
        for statement in _SCHEMA:
            database.execute(statement)
        for deed, after in steps:
            _append(database, deed, after)

    def _patiently(self, database: sqlite3.Connection, statement: str) -> None:
        """Wait for a lock in short spells, since Ctrl-C cannot stop SQLite's own waiting."""
        start = time.monotonic()
        has_said = False
        while True:
            try:
                database.execute(statement).fetchall()
                return
            except sqlite3.OperationalError as error:
                waited = time.monotonic() - start
                if _code(error) not in _BUSY or waited > _PATIENCE_SECONDS:
                    raise
                if waited > _QUIET_SECONDS and self._on_wait and not has_said:
                    has_said = True
                    self._on_wait(self.path)

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, *codec.UNREADABLE) as error:
            raise StoreError(_explained(error, self.path)) from None


def _append(database: sqlite3.Connection, deed: Deed, after: Fight) -> None:
    if _is_a_new_roll(deed) and after.last_roll:
        # The people without this roll are those of the row before, and need not be stored twice.
        after = replace(after, last_roll=replace(after.last_roll, without_it=Roster()))
    row = deed.fight, codec.encode(deed), codec.encode(after)
    database.execute("INSERT INTO steps (fight, deed, state) VALUES (?, ?, ?)", row)


def _latest(database: sqlite3.Connection) -> Fight:
    rows = database.execute("SELECT deed, state FROM steps ORDER BY id DESC LIMIT 2").fetchall()
    if not rows:
        return Fight()
    (deed, state), *earlier = rows
    fight = codec.decode(state, Fight)
    if _is_a_new_roll(codec.decode(deed, Deed)) and fight.last_roll and earlier:
        fight.last_roll.without_it = codec.decode(earlier[0][1], Roster)
    return fight


def _latest_first(database: sqlite3.Connection) -> Iterator[Deed]:
    rows = database.execute("SELECT deed FROM steps ORDER BY id DESC")
    return (codec.decode(deed, Deed) for (deed,) in rows)


def _is_a_new_roll(deed: Deed) -> bool:
    return isinstance(deed, Rolled) and not deed.is_a_correction


def _refuse_to_undo() -> NoReturn:
    raise FightError("there is nothing to undo; a roll with no name is no step of the fight")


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
    # SQLite would go on to quote the whole row.
    cause, _, _ = str(error).partition(" with text ")
    return (
        f"{path} is damaged ({cause}), and was left as it is; "
        "restore it from a backup, or move it aside to start afresh"
    )


def _code(error: Exception) -> int:
    """SQLite's primary result code, which is the low byte of its extended one."""
    return int(getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)) & 0xFF
