"""Sets a rule as it is written beside the usual ways of softening it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fumbles.chances.counting import table_odds
from fumbles.chances.odds import ROLL_AGAIN, Odds
from fumbles.errors import UsageError
from fumbles.marks import Option, Text
from fumbles.model.effects import HARMLESS, UNCLASSIFIED
from fumbles.model.tables import Column, Table
from fumbles.resolve.column_dice import triggering_roll
from fumbles.resolve.situation import NO_CHANGES, Changes, Situation, chosen_column

# The values of `Odds.remedy`.
AS_WRITTEN = "as-written"
FIRST_ONLY = "first-only"
CONFIRMED = "confirmed"
SOFTER = "softer"

# The fight that the remedies are compared over, unless another is asked for.
ATTACKS = (1, 2, 4)
ROUNDS = 10


class _Remedy(NamedTuple):
    """One way to play the rule: in which column, and with what changes."""

    name: str
    column: Column
    changes: Changes


def remedy_odds(
    table: Table, situation: Situation, attacks: Sequence[int] = ATTACKS, rounds: int = ROUNDS
) -> list[Odds]:
    """Work out the odds for each remedy and number of attacks.

    Where the table has a softer column, `harm` is the risk of any kind that it does not have.
    """
    column = chosen_column(table, situation)
    if column.trigger is None:
        raise UsageError(f"{column.heading or table.name} is no fumble; pick another column")
    if situation.changes.first_only:
        flag = Option("first-only", value=True)
        raise UsageError(Text("that is one of the remedies already; drop ", flag))

    as_written = situation.changes._replace(confirm=None)
    to_hit = number_to_hit(table, column, situation)
    remedies = [
        _Remedy(AS_WRITTEN, column, as_written),
        _Remedy(FIRST_ONLY, column, as_written._replace(first_only=True)),
        _Remedy(CONFIRMED, column, as_written._replace(confirm=to_hit)),
    ]
    mild = []
    if softer := softer_column(table, column):
        remedies.append(_Remedy(SOFTER, softer, as_written._replace(modifier=0, die=None)))
        mild = mild_kinds(table, softer, situation)

    found = []
    for remedy in remedies:
        changed = situation._replace(changes=remedy.changes)
        for odds in table_odds(table, changed, attacks, rounds, columns=[remedy.column], mild=mild):
            found.append(replace(odds, remedy=remedy.name))
    return found


def number_to_hit(table: Table, column: Column, situation: Situation) -> int:
    """Return the number on which a confirming roll hits, and so is no fumble.

    It is the one that was given, or else the one that half of the trigger's totals reach.
    """
    if situation.changes.confirm is not None:
        return situation.changes.confirm
    if column.trigger is None:
        return 0
    dice = triggering_roll(table, column.trigger, situation).dice
    return (dice.lowest + dice.highest) // 2 + 1


def softer_column(table: Table, column: Column) -> Column | None:
    """Find the table's own softer option that shares the most choices with `column`."""

    def shared_choices(other: Column) -> int:
        return len(other.when.items() & column.when.items())

    options = [other for other in table.columns if other.softer and other is not column]
    return max(options, key=shared_choices, default=None)


def mild_kinds(table: Table, softer: Column, situation: Situation) -> list[str]:
    """List the kinds of harm that even the `softer` column can do."""
    unchanged = situation._replace(changes=NO_CHANGES)
    [odds] = table_odds(table, unchanged, columns=[softer])
    possible = [kind for kind, risk in odds.kinds.items() if risk.each.chance]
    return [kind for kind in possible if kind not in (HARMLESS, UNCLASSIFIED, ROLL_AGAIN)]
