"""The odds of whichever tables a request names, with each taking the words that it has."""

from collections.abc import Sequence
from typing import NamedTuple

from fumbles.catalog import names
from fumbles.chances import Odds
from fumbles.chances.counting import table_odds
from fumbles.errors import UsageError
from fumbles.model import Column, Table
from fumbles.resolve.situation import Changes, Situation, matching_columns
from fumbles.resolve.words import meanings, read_words, understood
from fumbles.session.game_master import GameMaster
from fumbles.session.requests import Found, Request, Session
from fumbles.text import fold


class OddsOptions(NamedTuple):
    """What is counted: each number of `attacks` a round, over `rounds`, under a changed rule."""

    attacks: Sequence[int]
    rounds: int
    changes: Changes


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


def tables_to_count(session: Session, request: Request) -> Found:
    """The tables that `request` means. Unlike in other commands, it may name several."""
    found = session.one_or_every_table(request)
    tables = found.tables
    words = list(found.request.words)
    while words and fold(words[0]) not in meanings(tables[0]) and names.is_system(words[0]):
        table, _ = session.one_table(Request([words.pop(0)]))
        tables.append(table)
    return Found(tables, found.request._replace(words=words), found.complete)


def count(
    found: Found, options: OddsOptions, game_master: GameMaster, every_column: bool
) -> list[Counted]:
    """Count each table's odds. Of several, one that the options do not fit is left out.

    With `every_column`, even a column that a default would pass over is counted.
    """
    _check_words(found.tables, found.request.words)
    counted = []
    for table in found.tables:
        try:
            counted.append(_counted(table, found.request, options, every_column))
        except UsageError as error:
            if len(found.tables) == 1:
                raise
            game_master.complain(f"{table.name} is left out: " + error.message)
    return counted


def _check_words(tables: Sequence[Table], words: Sequence[str]) -> None:
    """Refuse a word that no table has, in the first one's terms."""
    unknown = [word for word in words if not any(_has(table, word) for table in tables)]
    if unknown:
        read_words(tables[0], unknown)


def _has(table: Table, word: str) -> bool:
    return understood(table, word) is not None


def _counted(table: Table, request: Request, options: OddsOptions, every_column: bool) -> Counted:
    own_words = [word for word in request.words if _has(table, word)]
    situation = request._replace(words=own_words).about(table, options.changes)
    columns: Sequence[Column] = ()
    if every_column:
        columns = matching_columns(table, situation.choices)
    odds = table_odds(table, situation, options.attacks, options.rounds, columns)
    return Counted(table, situation, odds)
