"""The store, for a command that may well not need it.

The fight's modules and SQLite would add a third to the time of a plain roll, so they are
imported only once a command turns out to need them.
"""

from functools import partial
from typing import TYPE_CHECKING

from fumbles.errors import StoreError
from fumbles.model import Table
from fumbles.session.questions import Recall
from fumbles.session.requests import Session

if TYPE_CHECKING:
    from fumbles.fight.state import Fight
    from fumbles.fight.store import Visit


class StoreOnDemand:
    """A command's one visit to the store, which starts when it is first needed, if ever."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._visit: Visit | None = None
        self._trouble: StoreError | None = None
        self._names: list[str] | None = None

    def visit(self) -> "Visit":
        """The visit. If the store could not be read, that is raised again without a new try."""
        if self._trouble:
            raise self._trouble
        if self._visit is None:
            self._visit = self._session.store().visit()
        return self._visit

    def names(self) -> list[str]:
        """Whom the fight knows. A store that fails knows nobody, as the word may be no name."""
        if self._names is None:
            self._names = self._fight().names
        return self._names

    def recall(self, table: Table) -> Recall | None:
        """What adds the fight's knowledge to a roll on `table`, if anything is stored."""
        if not self._session.has_a_store():
            return None
        from fumbles.fight.memory import with_memory

        return partial(with_memory, self._fight(), table)

    def explain_unknown_names(self) -> None:
        """Tell the game master if the store is why no name was known."""
        if self._trouble:
            self._session.game_master.complain("no name is known: " + self._trouble.message)

    def close(self) -> None:
        """End the visit, if there was one."""
        if self._visit:
            self._visit.close()

    def _fight(self) -> "Fight":
        from fumbles.fight.state import Fight

        try:
            return self.visit().fight()
        except StoreError as trouble:
            self._trouble = trouble
            return Fight()
