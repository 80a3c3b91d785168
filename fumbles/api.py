"""The library's functions, and every name that `fumbles` exports."""

from collections.abc import Iterable

from fumbles.answer import Fumble, Outcome, Roll, TableRoll
from fumbles.catalog import System, load
from fumbles.chances import Chance, Odds, Risk, table_odds
from fumbles.dice import Dice, DiceSource
from fumbles.errors import (
    FumbleError,
    MissingChoiceError,
    NotationError,
    Problem,
    TableError,
    UsageError,
)
from fumbles.model import Chart, Clause, Column, Effect, FollowUp, Input, Result, Row, Table
from fumbles.resolve.resolver import Resolver
from fumbles.resolve.situation import read_general_words, read_words

__all__ = [
    "Chance",
    "Chart",
    "Clause",
    "Column",
    "Dice",
    "Effect",
    "FollowUp",
    "Fumble",
    "FumbleError",
    "Input",
    "MissingChoiceError",
    "NotationError",
    "Odds",
    "Outcome",
    "Problem",
    "Result",
    "Risk",
    "Roll",
    "Row",
    "Table",
    "TableError",
    "TableRoll",
    "UsageError",
    "load",
    "odds",
    "roll",
]


def roll(
    system: System | Table,
    *words: str | int,
    seed: int | None = None,
    modifier: int = 0,
    die: str | None = None,
) -> Fumble:
    """Resolve one fumble, from the same words as `fumble roll`. Nothing is recorded."""
    table = system if isinstance(system, Table) else load(system, die=die)
    situation = read_words(table, words, modifier, die)
    return Resolver(table, situation).fumble(DiceSource(seed, situation.typed))


def odds(
    system: System | Table,
    *words: str,
    attacks: int | Iterable[int] = 1,
    rounds: int = 1,
    modifier: int = 0,
    die: str | None = None,
) -> list[Odds]:
    """Exact odds, with one entry for each column and number of attacks."""
    table = system if isinstance(system, Table) else load(system, die=die)
    numbers = [attacks] if isinstance(attacks, int) else list(attacks)
    return table_odds(table, read_general_words(table, words, modifier, die), numbers, rounds)
