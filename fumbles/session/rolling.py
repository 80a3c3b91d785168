"""A roll, from its words to its record.

The fight's modules and SQLite would add a third to the time of a plain roll, so they are
imported only once a roll turns out to need them.
"""

from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from fumbles import limits
from fumbles.errors import StoreError, UsageError
from fumbles.model import TARGET, WHO, Table
from fumbles.resolve.situation import Situation, read_changes
from fumbles.resolve.words import Words
from fumbles.session.questions import Attempt, roll_asking
from fumbles.session.requests import Request, Session

if TYPE_CHECKING:
    from fumbles.fight.store import Visit


class RollOptions(NamedTuple):
    """The options of `fumble roll` that are about the roll. `times` is `--count`."""

    rolled: Sequence[str] = ()
    who: str | None = None
    target: str | None = None
    modifier: int = 0
    confirm: int | None = None
    seed: int | None = None
    times: int | None = None


NO_OPTIONS = RollOptions()


class Nameless(NamedTuple):
    """A roll that was not recorded, as it was nobody's."""

    table: Table
    attempt: Attempt


def roll(session: Session, request: Request, options: RollOptions = NO_OPTIONS) -> Nameless | None:
    """Resolve a fumble and show it. If it is someone's it is recorded, and otherwise returned."""
    game_master = session.game_master
    seed = session.seed_unless(options.seed)
    with closing(_StoreOnDemand(session)) as store:
        table, request = session.one_table(request, known=store.names)
        situation = _situation(table, request, options, store)
        _check_count(options.times, situation)
        if situation.who:
            from fumbles.session.named_roll import roll_for_someone

            roll_for_someone(table, situation, seed, store.visit, game_master)
            return None
    for attempt in islice(roll_asking(table, situation, seed, game_master), options.times or 1):
        game_master.show_fumble(table, attempt.fumble)
    return Nameless(table, attempt)


class _StoreOnDemand:
    """The roll's one visit to the store, which starts when it is first needed, if ever."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._visit: Visit | None = None
        self._trouble: StoreError | None = None

    def visit(self) -> "Visit":
        """The visit. If the store could not be read, that is raised again without a new try."""
        if self._trouble:
            raise self._trouble
        if self._visit is None:
            self._visit = self._session.store().visit()
        return self._visit

    def names(self) -> list[str]:
        """Whom the fight knows. A store that fails knows nobody, as the word may be no name."""
        try:
            return self.visit().fight().names
        except StoreError as trouble:
            self._trouble = trouble
            return []

    def explain_unknown_names(self) -> None:
        """Tell the game master if the store is why no name was known."""
        if self._trouble:
            self._session.game_master.complain("no name is known: " + self._trouble.message)

    def close(self) -> None:
        """End the visit, if there was one."""
        if self._visit:
            self._visit.close()


def _situation(
    table: Table, request: Request, options: RollOptions, store: _StoreOnDemand
) -> Situation:
    words = Words(table, known=store.names)
    try:
        request.read_into(words)
    except UsageError:
        store.explain_unknown_names()
        raise
    if options.who is not None:
        words.name(WHO, options.who, said=f"--who {options.who}")
    if options.target is not None:
        words.name(TARGET, options.target, said=f"--target {options.target}")
    words.rolled_by_hand(options.rolled)
    changes = read_changes(options.modifier, request.source.die, confirm=options.confirm)
    return words.situation(changes)


def _check_count(count: int | None, situation: Situation) -> None:
    if count is None:
        return
    if not 1 <= count <= limits.COUNT:
        limit = f"the limit of {limits.COUNT:,}"
        raise UsageError(f"--count goes from 1 to {limit}; pick a number there")
    if situation.typed or situation.who:
        raise UsageError("--count rolls its own dice and records nothing; drop the number or name")
