"""Turns a table, a situation and a source of dice into an answer. Nothing here reads or writes."""

from collections.abc import Iterator
from dataclasses import replace

from fumbles.answer import Fumble
from fumbles.dice.source import DiceSource
from fumbles.errors import UsageError
from fumbles.model import Column, Result, Table
from fumbles.resolve.resolver import Resolver
from fumbles.resolve.situation import Situation, chosen_column, chosen_columns


def fumbles(table: Table, situation: Situation, seed: int | None) -> Iterator[Fumble]:
    """One fumble after another. A choice may stay open only where no guess is needed."""
    source = DiceSource(seed, situation.typed)
    columns = chosen_columns(table, situation)
    if len(columns) > 1 and _may_be_parts(table, columns):
        yield from _across(table, columns, situation, source)
    elif len(columns) > 1 and _all_agree(table, columns, situation):
        fumble = Resolver(table, columns[0], situation).fumble(source)
        agreed = set.intersection(*(set(column.when.items()) for column in columns))
        yield replace(fumble, column=dict(item for item in fumble.column.items() if item in agreed))
    else:
        resolver = Resolver(table, chosen_column(table, situation), situation)
        while True:
            yield resolver.fumble(source)


def _may_be_parts(table: Table, columns: list[Column]) -> bool:
    dice = {column.chart and column.chart.die for column in columns}
    return bool(table.reading and table.reading.guessed_columns) and len(dice) == 1


def _all_agree(table: Table, columns: list[Column], situation: Situation) -> bool:
    """Whether the die that someone in a fight rolled comes to the same in all of `columns`."""
    if not (situation.remembered and situation.typed):
        return False
    found = []
    for column in columns:
        try:
            fumble = Resolver(table, column, situation).fumble(DiceSource(0, situation.typed))
        except UsageError:
            return False
        if any(outcome.telling.links for outcome in fumble.outcomes):
            return False
        found.append((fumble.roll, fumble.result, fumble.outcomes, column.needs))
    return all(each == found[0] for each in found)


def _across(
    table: Table, columns: list[Column], situation: Situation, source: DiceSource
) -> Iterator[Fumble]:
    """Each roll with every column of its row, since they may be parts of one result after all."""
    resolvers = [Resolver(table, column, situation) for column in columns]
    while True:
        first = resolvers[0].fumble(source)
        natural = [first.roll.natural] if first.roll else []
        others = [each.fumble(DiceSource(source.next_seed(), natural)) for each in resolvers[1:]]
        outcomes = tuple(
            replace(outcome, effects=(), telling=outcome.telling._replace(heading=column.heading))
            for column, fumble in zip(columns, [first, *others], strict=True)
            for outcome in fumble.outcomes
        )
        yield replace(first, column={}, result=Result(first.result.id, None, ()), outcomes=outcomes)
