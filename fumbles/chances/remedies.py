"""Sets a rule as it is written beside the usual ways of softening it."""

from collections.abc import Sequence
from dataclasses import replace

from fumbles.chances import HARMLESS, ROLL_AGAIN, Odds
from fumbles.chances.counting import table_odds
from fumbles.errors import UsageError, option
from fumbles.model import Column, Table
from fumbles.resolve.situation import NO_CHANGES, Situation, chosen_column
from fumbles.resolve.triggers import triggering_roll

AS_WRITTEN, FIRST_ONLY, CONFIRMED, SOFTER = "as-written", "first-only", "confirmed", "softer"
ATTACKS, ROUNDS = (1, 2, 4), 10


def remedy_odds(
    table: Table, situation: Situation, attacks: Sequence[int] = ATTACKS, rounds: int = ROUNDS
) -> list[Odds]:
    """`Odds` for each remedy and number of attacks.

    Where the table has a softer column, `harm` is the risk of any kind that it does not have.
    """
    column, changes = chosen_column(table, situation), situation.changes
    if column.trigger is None:
        raise UsageError(f"{column.heading or table.name} is no fumble; pick another column")
    if changes.first_only:
        raise UsageError(f"that is one of the remedies already; drop {option('first-only', True)}")
    written = changes._replace(confirm=None)
    remedies = [
        (AS_WRITTEN, column, written),
        (FIRST_ONLY, column, written._replace(first_only=True)),
        (CONFIRMED, column, changes._replace(confirm=number_to_hit(table, column, situation))),
    ]
    softer = softer_column(table, column)
    if softer:
        remedies.append((SOFTER, softer, written._replace(modifier=0, die=None)))
    mild = mild_kinds(table, softer, situation) if softer else []
    return [
        replace(odds, remedy=name)
        for name, on, changed in remedies
        for odds in table_odds(
            table, situation._replace(changes=changed), attacks, rounds, [on], mild
        )
    ]


def number_to_hit(table: Table, column: Column, situation: Situation) -> int:
    """The number that was given, or else the one that half of the trigger's totals reach."""
    if situation.changes.confirm is not None or column.trigger is None:
        return situation.changes.confirm or 0
    die, _ = triggering_roll(table, column.trigger, situation)
    return (die.lowest + die.highest) // 2 + 1


def softer_column(table: Table, column: Column) -> Column | None:
    """The table's own softer option that shares the most choices with `column`."""
    options = [each for each in table.columns if each.softer and each is not column]
    return max(options, key=lambda each: len(each.when.items() & column.when.items()), default=None)


def mild_kinds(table: Table, softer: Column, situation: Situation) -> list[str]:
    unchanged = situation._replace(changes=NO_CHANGES)
    [odds] = table_odds(table, unchanged, columns=[softer])
    kinds = (kind for kind, risk in odds.kinds.items() if risk.each.chance)
    return [kind for kind in kinds if kind not in (HARMLESS, ROLL_AGAIN)]
