"""The odds of whichever tables a request names, with each taking the words that it has."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from fumbles.catalog import names
from fumbles.chances import Odds
from fumbles.chances.counting import table_odds
from fumbles.errors import UsageError
from fumbles.model import Column, Table
from fumbles.resolve.situation import Changes, Situation, matching_columns
from fumbles.resolve.words import Words, meanings, understood, without_a_roll
from fumbles.session.on_demand import StoreOnDemand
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
    session: Session, found: Found, options: OddsOptions, every_column: bool
) -> list[Counted]:
    """Count each table's odds. Of several, one that the options do not fit is left out.

    With `every_column`, even a column that a default would pass over is counted.
    """
    words = found.request.words
    # A word that no table has is a name, or else a mistake, which is told in the first one's terms.
    strange = [word for word in words if not _is_a_word(found.tables, word)]
    if strange:
        situation_for(session, found.tables[0], Request(strange), options.changes)
    counted = []
    for table in found.tables:
        try:
            own_words = [word for word in words if word in strange or _is_a_word([table], word)]
            request = found.request._replace(words=own_words)
            situation = situation_for(session, table, request, options.changes)
            counted.append(_counted(table, situation, options, every_column))
        except UsageError as error:
            if len(found.tables) == 1:
                raise
            session.game_master.complain(f"{table.name} is left out: " + error.message)
    return counted


def situation_for(session: Session, table: Table, request: Request, changes: Changes) -> Situation:
    """What `request` says, with all that is known of anyone whom it names."""
    with closing(StoreOnDemand(session)) as store:
        words = Words(table, known=store.names)
        request.read_into(words)
        said = words.situation(changes)
        if said.who is None:
            return without_a_roll(said)
        # Odds for nobody are spared the fight's modules.
        from fumbles.fight.memory import for_the_odds

        return for_the_odds(store.visit().fight(), table, said)


def _is_a_word(tables: Sequence[Table], word: str) -> bool:
    return any(understood(table, word) is not None for table in tables)


def _counted(
    table: Table, situation: Situation, options: OddsOptions, every_column: bool
) -> Counted:
    columns: Sequence[Column] = ()
    if every_column:
        columns = matching_columns(table, situation.choices)
    odds = table_odds(table, situation, options.attacks, options.rounds, columns)
    return Counted(table, situation, odds)
