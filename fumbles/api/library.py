"""The library's functions, and every name that `fumbles` exports."""

import os
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from fumbles.api.tracker import Tracker
from fumbles.arguments import checked
from fumbles.catalog import campaigns as folders
from fumbles.catalog.campaigns import Campaign
from fumbles.catalog.loading import load_table, narrowed
from fumbles.catalog.names import is_path
from fumbles.chances.odds import (
    REMEDY_ATTACKS,
    REMEDY_ROUNDS,
    Chance,
    Odds,
    Risk,
    remedy_odds,
    table_odds,
)
from fumbles.dice.dice import Dice
from fumbles.errors import (
    FightError,
    FumbleError,
    MissingChoiceError,
    NotationError,
    Problem,
    StoreError,
    TableError,
    UsageError,
)
from fumbles.model.effects import Effect
from fumbles.model.results import Clause, FollowUp, Result
from fumbles.model.tables import Chart, Column, Input, Row, Source, Table
from fumbles.resolve.answer import Fumble, Outcome, Roll, TableRoll
from fumbles.resolve.resolver import roll_fumbles
from fumbles.resolve.situation import read_changes
from fumbles.resolve.words import read_words, without_a_roll

__all__ = [  # noqa: RUF022 (grouped as in the manual)
    "load", "odds", "remedies", "roll", "track", "Tracker", "campaign", "campaigns", "Campaign",
    "Fumble", "Outcome", "Roll", "TableRoll", "Chance", "Odds", "Risk",
    "Chart", "Clause", "Column", "Dice", "Effect", "FollowUp", "Input", "Result", "Row", "Table",
    "FumbleError", "FightError", "MissingChoiceError", "NotationError", "Problem", "StoreError",
    "TableError", "UsageError",
]  # fmt: skip


@checked
def load(
    system: str | PathLike[str],
    *,
    die: str | None = None,
    table: str | None = None,
    layout: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    join: bool = False,
    upper_bounds: bool = False,
) -> Table:
    """Load a bundled table, one of the user's, or a file. The options say how to read a file."""
    source = Source(_as_typed(system), die, table, layout, encoding, column, join, upper_bounds)
    return load_table(source)


@checked
def roll(
    system: str | PathLike[str] | Table,
    *words: str | int,
    seed: int | None = None,
    modifier: int = 0,
    die: str | None = None,
    confirm: int | None = None,
) -> Fumble:
    """Resolve one fumble, from the same words as `fumble roll`. Nothing is recorded or kept."""
    changes = read_changes(modifier, die, confirm=confirm)
    table = _table(system, words, die)
    return next(roll_fumbles(table, read_words(table, words, changes), seed))


@checked
def odds(
    system: str | PathLike[str] | Table,
    *words: str | int,
    attacks: int | Iterable[int] = 1,
    rounds: int = 1,
    modifier: int = 0,
    die: str | None = None,
    trigger: str | int | None = None,
    trigger_die: str | None = None,
    confirm: int | None = None,
    first_only: bool = False,
) -> list[Odds]:
    """Count the exact odds, with one entry for each column and number of attacks."""
    changes = read_changes(modifier, die, trigger, trigger_die, confirm, first_only)
    table = _table(system, words, die)
    situation = without_a_roll(read_words(table, words, changes))
    return table_odds(table, situation, _several(attacks), rounds)


@checked
def remedies(
    system: str | PathLike[str] | Table,
    *words: str | int,
    attacks: int | Iterable[int] = REMEDY_ATTACKS,
    rounds: int = REMEDY_ROUNDS,
    confirm: int | None = None,
) -> list[Odds]:
    """Count the odds of one column as it is written, and under each of the usual remedies."""
    table = _table(system, words)
    situation = without_a_roll(read_words(table, words, read_changes(confirm=confirm)))
    return remedy_odds(table, situation, _several(attacks), rounds)


@checked
def track(store: str | PathLike[str] | None = None, *, campaign: str | None = None) -> Tracker:
    """Open the party and the fight of the current campaign, of another, or of the file `store`."""
    if store is not None and campaign is not None:
        raise UsageError("both store and campaign say where the fights are; keep one")
    return Tracker(folders.store_path(campaign) if store is None else Path(store))


@checked
def campaign(name: str | None = None, *, system: str | PathLike[str] | None = None) -> Campaign:
    """Start or switch to a campaign, or give the current one. `system` sets its usual table."""
    chosen = folders.chosen(name)
    if name is not None or system is not None:
        usual = None if system is None else _as_typed(system)
        folders.take_up(chosen, usual, switch=name is not None)
    return folders.described(chosen, in_use=folders.current())


def campaigns() -> list[Campaign]:
    """Every campaign, in the order in which `fumble campaign` lists them."""
    return folders.every(in_use=folders.current())


def _as_typed(system: str | PathLike[str]) -> str:
    """A path object is always a file, even if it looks like a table's name."""
    typed = os.fspath(system)
    return typed if isinstance(system, str) or is_path(typed) else f"./{typed}"


def _table(
    system: str | PathLike[str] | Table, words: Sequence[str | int], die: str | None = None
) -> Table:
    return narrowed(system if isinstance(system, Table) else load(system, die=die), words)


def _several(attacks: int | Iterable[int]) -> list[int]:
    return [attacks] if isinstance(attacks, int) else list(attacks)
