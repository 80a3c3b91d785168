"""The library's functions, and every name that `fumbles` exports."""

from collections.abc import Iterable, Sequence

from fumbles.answer import Fumble, Outcome, Roll, TableRoll
from fumbles.api.campaigns import campaign, campaigns, track
from fumbles.api.tracker import Tracker
from fumbles.catalog import load, narrowed
from fumbles.catalog.campaigns import Campaign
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
from fumbles.model import Chart, Clause, Column, Effect, FollowUp, Input, Result, Row, Table
from fumbles.resolve import roll_fumbles
from fumbles.resolve.situation import Changes, Situation, read_changes
from fumbles.resolve.words import check_words, read_words, without_a_roll

__all__ = [  # noqa: RUF022 (grouped as in the manual)
    "load", "odds", "remedies", "roll", "track", "Tracker", "campaign", "campaigns", "Campaign",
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
    """Resolve one fumble, from the same words as `fumble roll`. Nothing is recorded or kept."""
    check_argument("seed", seed, (int, float, str, bytes, type(None)), "a whole number")
    changes = _changes(modifier=modifier, die=die, confirm=confirm)
    table = _table(system, words, die)
    situation = _situation(table, words, changes)
    return next(roll_fumbles(table, situation, seed))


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
    """Count the exact odds, with one entry for each column and number of attacks."""
    changes = _changes(
        modifier=modifier,
        die=die,
        confirm=confirm,
        trigger=trigger,
        trigger_die=trigger_die,
        first_only=first_only,
    )
    table = _table(system, words, die)
    situation = without_a_roll(_situation(table, words, changes))
    return table_odds(table, situation, _attacks(attacks), _rounds(rounds))


def remedies(
    system: System | Table,
    *words: str,
    attacks: int | Iterable[int] = ATTACKS,
    rounds: int = ROUNDS,
    confirm: int | None = None,
) -> list[Odds]:
    """Count the odds of one column as it is written, and under each of the usual remedies."""
    changes = _changes(confirm=confirm)
    table = _table(system, words)
    situation = without_a_roll(_situation(table, words, changes))
    return remedy_odds(table, situation, _attacks(attacks), _rounds(rounds))


def _table(system: System | Table, words: Sequence[str | int], die: str | None = None) -> Table:
    if isinstance(system, Table):
        return narrowed(system, words)
    return narrowed(load(system, die=die), words)


def _situation(table: Table, words: Sequence[str | int], changes: Changes) -> Situation:
    check_words(words)
    return read_words(table, words, changes)


def _changes(
    *,
    modifier: int = 0,
    die: str | None = None,
    confirm: int | None = None,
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
    if trigger is not None:
        trigger = str(trigger)
    return read_changes(
        modifier=modifier,
        die=die,
        trigger=trigger,
        trigger_die=trigger_die,
        confirm=confirm,
        first_only=first_only,
    )


def _attacks(attacks: int | Iterable[int]) -> list[int]:
    if not isinstance(attacks, Iterable):
        attacks = [attacks]
    numbers = list(attacks)
    for number in numbers:
        check_argument("attacks", number, int, "a whole number, or several")
    return numbers


def _rounds(rounds: int) -> int:
    check_argument("rounds", rounds, int, "a whole number")
    return rounds
