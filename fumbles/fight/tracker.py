"""Everything that a game master can do to the party and the fight."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from fumbles.answer import Fumble
from fumbles.dice.source import DiceSource
from fumbles.errors import FightError, UsageError, check_argument
from fumbles.fight import party, rolls, steps
from fumbles.fight.events import Dated, Event
from fumbles.fight.state import Fight
from fumbles.fight.store import Store
from fumbles.model import Table
from fumbles.resolve import fumbles
from fumbles.resolve.words import Words

if TYPE_CHECKING:
    from fumbles.fight.history import PastFight


class Step(NamedTuple):
    """An event, and the fight on each side of it."""

    event: Event
    before: Fight
    after: Fight


class Tracker:
    """The stored party and fight. Each step is checked and written in one transaction.

    `tables` gives the tables whose words may be remembered of someone.
    """

    def __init__(self, store: Store, tables: Callable[[], Sequence[Table]] = tuple) -> None:
        self._store = store
        self._tables = tables

    def fight(self) -> Fight:
        return self._store.fight()

    def roll(self, table: Table, *words: str | int, seed: int | None = None) -> Fumble:
        """Roll for someone, with all that is known of them, and record it."""
        check_argument("table", table, Table, "a table from load()")
        fight = self.fight()
        situation = Words(table, lambda: fight.names).read(words).situation()
        if situation.who is None:
            raise UsageError("nobody is named; add a known name, or who=NAME")
        fumble = next(fumbles(table, rolls.in_fight(fight, table, situation), seed))
        self.record(table, fumble)
        return fumble

    def record(self, table: Table, fumble: Fumble, learned: Sequence[str] = ()) -> Step:
        def rolled(fight: Fight) -> Event:
            roller = fight.combatant(fumble.who or "")
            rolls.check_needs(roller, table, fumble)
            return rolls.rolled(table, fumble, roller.name, learned)

        return self._take(rolled)

    def add(self, name: str, *words: str, side: str | None = None) -> Step:
        _check_texts(name=name, side=side or "", **{f"words[{i}]": w for i, w in enumerate(words)})
        names, new = party.names_in(name), party.NewWords(words, self._tables() if words else [])
        return self._take(lambda fight: party.joined(fight, names, side, new))

    def remove(self, name: str) -> Step:
        _check_texts(name=name)
        return self._take(lambda fight: party.removed(fight, name))

    def rename(self, old: str, new: str) -> Step:
        _check_texts(old=old, new=new)
        return self._take(lambda fight: party.renamed(fight, old, new))

    def next_round(self, seed: int | None = None) -> Step:
        return self._take(lambda fight: steps.next_round(fight, DiceSource(seed)))

    def clear(self, who: str, effect: str | None = None) -> Step:
        """Lift one of someone's effects, or all. `who` may be an effect that only one has."""
        _check_texts(who=who, effect=effect or "")
        return self._take(lambda fight: steps.cleared(fight, who, effect))

    def effect(
        self,
        who: str,
        name: str,
        totals: Mapping[str, int] | None = None,
        rounds: int | None = None,
        until: str | None = None,
    ) -> Step:
        _check_texts(who=who, name=name)
        check_argument("totals", totals, (Mapping, type(None)), "like {'attack': -1}")
        check_argument("rounds", rounds, (int, type(None)), "a whole number")
        for amount in (totals or {}).values():
            check_argument("each of totals", amount, int, "a whole number")
        return self._take(lambda fight: steps.added(fight, who, name, totals or {}, rounds, until))

    def settle(self, who: str, fact: str) -> Step:
        _check_texts(who=who, fact=fact)
        return self._take(lambda fight: steps.settled(fight, who, fact))

    def end(self, sparing_since: int | None = None) -> Step:
        return self._take(lambda fight: steps.ended(fight, sparing_since))

    def undo(self) -> Step:
        """Take back the last step. `after` is the fight without it."""
        nothing = FightError("there is nothing to undo; a roll with no name is never recorded")
        if not self._store.exists():
            raise nothing
        with self._store.transaction() as transaction:
            before, last = transaction.fight, transaction.remove_last()
            if last is None:
                raise nothing
        return Step(last.event, before, transaction.fight)

    def log(self, every: bool = False) -> "list[PastFight]":
        """The latest fight, or `every` one."""
        from fumbles.fight.history import history

        return history(self._store.steps(every))

    def recap(self, with_tally: bool = False) -> str:
        from fumbles.fight.recap import recap

        fights = self.log(every=with_tally)
        if not fights:
            raise FightError("there has been no fight; a roll with a name starts one")
        return recap(fights, self.fight(), with_tally)

    def _take(self, choose: Callable[[Fight], Event]) -> Step:
        if not self._store.exists():
            # A step that is refused should not leave an empty store behind.
            choose(Fight())
        with self._store.transaction() as transaction:
            before = transaction.fight
            event = choose(before)
            transaction.append(Dated(event, int(time.time())))
        return Step(event, before, transaction.fight)


def _check_texts(**texts: object) -> None:
    for name, text in texts.items():
        check_argument(name, text, str, "text")
