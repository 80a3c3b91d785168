"""The odds of a table under some words, with all that is known of anyone whom they name."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from fumbles.catalog.loading import narrowed
from fumbles.chances.odds import Odds, remedy_odds, table_odds
from fumbles.errors import UsageError
from fumbles.model.tables import Table
from fumbles.resolve.situation import Changes, Situation, chosen_columns, matching_columns
from fumbles.resolve.words import read_words, without_a_roll

if TYPE_CHECKING:
    from fumbles.api.tracker import Tracker


class Counted(NamedTuple):
    """A table's odds in one situation, for each column and within that each number of attacks."""

    table: Table
    situation: Situation
    odds: Sequence[Odds]

    def by_attacks(self) -> list[list[Odds]]:
        """For each number of attacks, the odds in each column."""
        groups: dict[int, list[Odds]] = {}
        for entry in self.odds:
            groups.setdefault(entry.attacks, []).append(entry)
        return list(groups.values())


class Question(NamedTuple):
    """What is counted: each number of `attacks` a round, over `rounds`, under a changed rule.

    `tracker` is called only for a word that the table lacks, or one that names someone.
    """

    attacks: Sequence[int]
    rounds: int
    changes: Changes
    tracker: Callable[[], "Tracker"]

    def odds(self, table: Table, words: Sequence[str], every_column: bool) -> Counted:
        """The odds. With `every_column`, even one that a default would pass over is counted.

        Critical hits are still not counted beside the fumbles that were meant.
        """
        situation = self.situation(table, words)
        meant = {column.critical for column in chosen_columns(table, situation)}
        every = matching_columns(table, situation.choices) if every_column else []
        columns = [column for column in every if column.critical in meant]
        odds = table_odds(table, situation, self.attacks, self.rounds, columns)
        return Counted(table, situation, odds)

    def remedies(self, table: Table, words: Sequence[str]) -> Counted:
        """The odds of one column as it is written, and under each of the usual remedies."""
        table = narrowed(table, words)
        situation = self.situation(table, words)
        return Counted(table, situation, remedy_odds(table, situation, self.attacks, self.rounds))

    def situation(self, table: Table, words: Sequence[str]) -> Situation:
        """What `words` say. Odds for nobody know no scene, and so need no store."""
        with suppress(UsageError):
            return without_a_roll(read_words(table, words, self.changes))
        return self.tracker().situation(table, words, self.changes)
