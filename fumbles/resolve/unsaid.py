"""Finds what went into a fumble though nobody typed it, so that its answer can say so."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from fumbles.answer.fumble import Fumble
from fumbles.model.effects import Facts
from fumbles.model.fallbacks import follow
from fumbles.model.results import fact_words
from fumbles.model.tables import Column, Table
from fumbles.resolve.situation import Memory, Situation
from fumbles.text import distinct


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
    fumble: Fumble, table: Table, column: Column, situation: Situation, used: Collection[str]
) -> Fumble:
    """`fumble`, with all that memory brought to it and that made a difference.

    `used` holds the dice and number inputs that its follow-ups asked for.
    """
    memory = situation.known
    recalled = {
        **_recalled_choices(table, column, situation),
        **_recalled_facts(table, column, situation, fumble),
        **_recalled_amounts(situation, {*used, *_inputs_rolled(fumble, column, situation)}),
    }
    of_the_scene = [name for name, source in memory.sources.items() if source == "scene"]
    rolled = set(used).difference(fumble.missing)
    counted = {name: total for name, total in memory.totals.items() if name in rolled}
    return replace(
        fumble,
        remembered=tuple(word for name, word in recalled.items() if name not in of_the_scene),
        scene=tuple(word for name, word in recalled.items() if name in of_the_scene),
        implied=_implied(table, column, situation, fumble),
        counted=counted,
        in_hand=_ended(memory, in_hand=True),
        overruled=_ended(memory, in_hand=False),
    )


def _ended(memory: Memory, in_hand: bool) -> tuple[str, ...]:
    """An effect that nobody could see any more ends without a word."""
    ended = [each for each in memory.outdated if each.in_view and each.in_hand == in_hand]
    return distinct(*(each.effect for each in ended))


def _recalled_choices(table: Table, column: Column, situation: Situation) -> dict[str, str]:
    words = {}
    for name, choice in situation.recalled.choices.items():
        is_used = name in column.when and name not in situation.choices
        if is_used and choice != table.inputs[name].default:
            words[name] = choice
    return words


def _recalled_facts(
    table: Table, column: Column, situation: Situation, fumble: Fumble
) -> dict[str, str]:
    """The word for each recalled fact that the fumble would differ without."""
    known = situation.facts_in(column)
    if_forgotten = situation._replace(memory=None).facts_in(column)
    words = {}
    for name, holds in situation.recalled.facts.items():
        if name not in known:
            continue
        otherwise = {other: value for other, value in known.items() if other != name}
        if name in if_forgotten:
            otherwise[name] = if_forgotten[name]
        if otherwise != known and _differs(table, fumble, known, otherwise):
            [words[name]] = fact_words({name: holds})
    return words


def _recalled_amounts(situation: Situation, needed: set[str]) -> dict[str, str]:
    return {
        name: f"{name}={dice}"
        for name, dice in situation.recalled.amounts.items()
        if name in needed and name not in situation.amounts
    }


def _implied(table: Table, column: Column, situation: Situation, fumble: Fumble) -> tuple[str, ...]:
    """The word for each open fact of which an effect made another case lead."""
    if_unaffected = {**table.usual_in(column), **column.assume, **situation.recalled.facts}
    changed = {
        name: holds
        for name, holds in situation.known.likely.items()
        if name in fumble.usual and holds != if_unaffected[name]
    }
    return tuple(fact_words(changed))


def _inputs_rolled(fumble: Fumble, column: Column, situation: Situation) -> set[str]:
    """The dice and number inputs that went into the roll on the chart and the confirming roll."""
    inputs: set[str] = set()
    if fumble.roll and column.chart:
        if not situation.changes.die:
            inputs.update(column.chart.die.inputs)
        if column.modifier:
            inputs.update(column.modifier.inputs)
    is_confirmed_by_the_table = fumble.confirm and situation.changes.confirm is None
    if is_confirmed_by_the_table and column.trigger:
        inputs.update(column.trigger.confirming_inputs)
    return inputs


def _differs(table: Table, fumble: Fumble, facts: Facts, other_facts: Facts) -> bool:
    results = [fumble.result, *(chained.result for chained in fumble.chained)]
    return any(
        follow(table.results, result, facts) != follow(table.results, result, other_facts)
        for result in results
    )
