"""The library's functions, and every name that `fumbles` exports."""

import os
from collections.abc import Iterable
from pathlib import Path

from fumbles.answer import Fumble, Outcome, Roll, TableRoll
from fumbles.catalog import every_table, load
from fumbles.catalog.home import store_path
from fumbles.catalog.names import System
from fumbles.chances import Chance, Odds, Risk
from fumbles.chances.counting import table_odds
from fumbles.chances.remedies import ATTACKS, ROUNDS, remedy_odds
from fumbles.dice import Dice
from fumbles.errors import (
    FightError,
    FumbleError,
    MissingChoiceError,
    NotationError,
    Problem,
    StoreError,
    TableError,
    UsageError,
    check_argument,
)
from fumbles.fight.store import Store
from fumbles.fight.tracker import Tracker
from fumbles.model import Chart, Clause, Column, Effect, FollowUp, Input, Result, Row, Table
from fumbles.resolve import fumbles
from fumbles.resolve.situation import Changes, Situation, read_changes
from fumbles.resolve.words import read_words, without_a_roll

__all__ = [  # noqa: RUF022 (grouped as in the manual)
    "load", "odds", "remedies", "roll", "track", "Tracker",
    "Fumble", "Outcome", "Roll", "TableRoll", "Chance", "Odds", "Risk",
    "Chart", "Clause", "Column", "Dice", "Effect", "FollowUp", "Input", "Result", "Row", "Table",
    "FumbleError", "FightError", "MissingChoiceError", "NotationError", "Problem", "StoreError",
    "TableError", "UsageError",
]  # fmt: skip


def roll(
    system: System | Table,
    *words: str | int,
    seed: int | None = None,
    modifier: int = 0,
    die: str | None = None,
    confirm: int | None = None,
) -> Fumble:
    """Resolve one fumble, from the same words as `fumble roll`. Nothing is recorded."""
    check_argument("seed", seed, (int, float, str, bytes, type(None)), "a whole number")
    table, situation = _asked(system, words, _changes(modifier, die, confirm), die)
    return next(fumbles(table, situation, seed))


def odds(
    system: System | Table,
    *words: str,
    attacks: int | Iterable[int] = 1,
    rounds: int = 1,
    modifier: int = 0,
    die: str | None = None,
    trigger: str | int | None = None,
    trigger_die: str | None = None,
    confirm: int | None = None,
    first_only: bool = False,
) -> list[Odds]:
    """Exact odds, with one entry for each column and number of attacks."""
    changes = _changes(modifier, die, confirm, trigger, trigger_die, first_only)
    table, situation = _asked(system, words, changes, die)
    return table_odds(table, without_a_roll(situation), *_attacks(attacks, rounds))


def remedies(
    system: System | Table,
    *words: str,
    attacks: int | Iterable[int] = ATTACKS,
    rounds: int = ROUNDS,
    confirm: int | None = None,
) -> list[Odds]:
    """The odds of one column as it is written, and under each of the usual remedies."""
    table, situation = _asked(system, words, _changes(0, None, confirm), None)
    return remedy_odds(table, without_a_roll(situation), *_attacks(attacks, rounds))


def track(store: str | os.PathLike[str] | None = None) -> Tracker:
    """The party and the fight that the commands use, or those in the file `store`."""
    check_argument("store", store, (str, os.PathLike, type(None)), "a path")
    return Tracker(Store(store_path() if store is None else Path(store)), every_table)


def _table(system: System | Table, die: str | None = None) -> Table:
    return system if isinstance(system, Table) else load(system, die=die)


def _words(words: Iterable[str | int]) -> Iterable[str | int]:
    for word in words:
        check_argument("each of words", word, (str, int), "text or a whole number")
    return words


def _asked(
    system: System | Table, words: Iterable[str | int], changes: Changes, die: str | None
) -> tuple[Table, Situation]:
    table = _table(system, die)
    return table, read_words(table, _words(words), changes)


def _changes(
    modifier: int,
    die: str | None,
    confirm: int | None,
    trigger: str | int | None = None,
    trigger_die: str | None = None,
    first_only: bool = False,
) -> Changes:
    check_argument("modifier", modifier, int, "a whole number")
    check_argument("die", die, (str, type(None)), "text such as '2d6'")
    check_argument("confirm", confirm, (int, type(None)), "a whole number")
    check_argument("trigger", trigger, (str, int, type(None)), "a range such as '1-2'")
    check_argument("trigger_die", trigger_die, (str, type(None)), "text such as '2d20kl1'")
    check_argument("first_only", first_only, bool, "True or False")
    totals = None if trigger is None else str(trigger)
    return read_changes(modifier, die, totals, trigger_die, confirm, first_only)


def _attacks(attacks: int | Iterable[int], rounds: int) -> tuple[list[int], int]:
    numbers = list(attacks) if isinstance(attacks, Iterable) else [attacks]
    for number in numbers:
        check_argument("attacks", number, int, "a whole number, or several")
    check_argument("rounds", rounds, int, "a whole number")
    return numbers, rounds
