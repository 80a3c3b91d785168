"""Finds the remembered and implied words that changed a fumble, so that its answer names them."""

from collections.abc import Iterable
from dataclasses import replace

from fumbles.answer import Fumble
from fumbles.model import Column, Facts, Table, fact_words
from fumbles.model.fallbacks import follow
from fumbles.resolve.situation import Situation


def with_unsaid_words(
    fumble: Fumble, table: Table, column: Column, situation: Situation, used: Iterable[str]
) -> Fumble:
    """`used` holds the dice and number inputs that the fumble's follow-ups asked for."""
    links = (link for outcome in fumble.outcomes for link in outcome.telling.links)
    results = [fumble.result, *(link.result for link in links)]
    facts, recalled = situation.facts_in(column), situation.recalled

    def that_mattered(unsaid: Facts, without: Situation) -> list[str]:
        lesser, words = without.facts_in(column), []
        for name, holds in unsaid.items():
            others = {key: facts[key] for key in facts if key != name}
            others |= {name: lesser[name]} if name in lesser else {}
            if others != facts and any(
                follow(table.results, result, others) != follow(table.results, result, facts)
                for result in results
            ):
                words += fact_words({name: holds})
        return words

    choices = [
        choice
        for name, choice in recalled.choices.items()
        if name in column.when and name not in situation.choices
        if choice != table.inputs[name].default
    ]
    rolled = [column.chart.die, column.modifier] if column.chart and fumble.roll else []
    if fumble.confirm and column.trigger and column.trigger.confirm:
        rolled.append(column.trigger.confirm.dice)
    needed = {*used, *(name for each in rolled if each for name in each.inputs)}
    amounts = [
        f"{name}={dice}"
        for name, dice in recalled.amounts.items()
        if name in needed and name not in situation.amounts
    ]
    kept = that_mattered(recalled.facts, situation._replace(remembered=None))
    implied = that_mattered(situation.implied, situation._replace(implied={}))
    return replace(fumble, remembered=(*choices, *kept, *amounts), implied=tuple(implied))
