"""Finds what went into a fumble though nobody typed it, so that its answer can say so."""

from collections.abc import Iterable
from dataclasses import replace

from fumbles.answer import Fumble
from fumbles.model import Column, Facts, Table, fact_words
from fumbles.model.fallbacks import follow
from fumbles.resolve.situation import Situation


def with_defaults_named(
    fumble: Fumble, table: Table, column: Column, situation: Situation, used: Iterable[str]
) -> Fumble:
    """`fumble`, with the dice and number inputs for which its rolls took the table's default.

    `used` holds those that its follow-ups asked for.
    """
    needed = {*used, *_inputs_rolled(fumble, column, situation)}
    unsaid = needed.difference(situation.amounts, situation.recalled.amounts)
    defaulted = tuple(name for name in table.default_amounts if name in unsaid)
    if not defaulted:
        return fumble
    return replace(fumble, defaulted=defaulted)


def with_unsaid_words(
    fumble: Fumble, table: Table, column: Column, situation: Situation, used: Iterable[str]
) -> Fumble:
    """`fumble`, with the words that nobody typed and that made a difference to it.

    `used` holds the dice and number inputs that its follow-ups asked for.
    """
    known = situation.facts_in(column)
    if_forgotten = situation._replace(remembered=None).facts_in(column)
    if_unaffected = situation._replace(implied={}).facts_in(column)
    recalled_facts = situation.recalled.facts
    remembered = (
        *_remembered_choices(table, column, situation),
        *_that_mattered(table, fumble, recalled_facts, known=known, known_without=if_forgotten),
        *_remembered_amounts(situation, {*used, *_inputs_rolled(fumble, column, situation)}),
    )
    implied = _that_mattered(
        table, fumble, situation.implied, known=known, known_without=if_unaffected
    )
    return replace(fumble, remembered=remembered, implied=tuple(implied))


def _remembered_choices(table: Table, column: Column, situation: Situation) -> list[str]:
    words = []
    for name, choice in situation.recalled.choices.items():
        is_used = name in column.when and name not in situation.choices
        if is_used and choice != table.inputs[name].default:
            words.append(choice)
    return words


def _remembered_amounts(situation: Situation, needed: set[str]) -> list[str]:
    return [
        f"{name}={dice}"
        for name, dice in situation.recalled.amounts.items()
        if name in needed and name not in situation.amounts
    ]


def _inputs_rolled(fumble: Fumble, column: Column, situation: Situation) -> set[str]:
    """The dice and number inputs that went into the roll on the chart and the confirming roll."""
    inputs: set[str] = set()
    if fumble.roll and column.chart:
        if not situation.changes.die:
            inputs.update(column.chart.die.inputs)
        if column.modifier:
            inputs.update(column.modifier.inputs)
    is_confirmed_by_the_table = fumble.confirm and situation.changes.confirm is None
    if is_confirmed_by_the_table and column.trigger and column.trigger.confirm:
        inputs.update(column.trigger.confirm.dice.inputs)
    return inputs


def _that_mattered(
    table: Table, fumble: Fumble, unsaid: Facts, *, known: Facts, known_without: Facts
) -> list[str]:
    """The words for each of the `unsaid` facts that the fumble would differ without.

    `known_without` is what the roll would have known, had none of them been there.
    """
    deciding = {}
    for name, holds in unsaid.items():
        otherwise = {other: value for other, value in known.items() if other != name}
        if name in known_without:
            otherwise[name] = known_without[name]
        if otherwise != known and _differs(table, fumble, known, otherwise):
            deciding[name] = holds
    return fact_words(deciding)


def _differs(table: Table, fumble: Fumble, facts: Facts, other_facts: Facts) -> bool:
    results = [fumble.result, *(chained.result for chained in fumble.chained)]
    return any(
        follow(table.results, result, facts) != follow(table.results, result, other_facts)
        for result in results
    )
