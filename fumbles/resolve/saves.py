"""How a save went, and what the saves so far settle about the clauses that follow them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fumbles.answer.rolls import Roll
from fumbles.dice.checks import Check
from fumbles.dice.ranges import covers, range_text
from fumbles.model.effects import Facts
from fumbles.model.fallbacks import all_hold, still_unknown


class Save(NamedTuple):
    """A fact that a save settled, in a clause that had these open `conditions`."""

    fact: str
    passed: bool
    conditions: Facts


def as_a_save(roll: Roll, check: Check, natural: int) -> Roll:
    """`roll`, whose dice showed `natural`, with how it went against `check`."""
    passed = covers(check.totals, int(roll.value))
    roll = replace(roll, against=range_text(check.totals), passed=passed)
    if check.settled.get(natural, passed) == passed:
        return roll
    return replace(roll, passed=not passed, natural=natural)


def after_saves(conditions: Facts, saves: Sequence[Save], inherited: Facts) -> list[Facts]:
    """What is left open of a clause's `conditions` once `saves` are known, if they can still hold.

    That can be several cases, where clauses that rule each other out have each rolled a save.
    Each keeps the conditions that a chained roll `inherited`, which no later save can settle.
    """
    cases = [conditions]
    settled_facts = dict.fromkeys(save.fact for save in saves if save.fact in conditions)
    for fact in settled_facts:
        latest_first = [save for save in reversed(saves) if save.fact == fact]
        narrowed = []
        for case in cases:
            narrowed += _settled(case, fact, latest_first, inherited)
        cases = narrowed
    possible = [case for case in cases if still_unknown(case, inherited) is not None]
    return [{**inherited, **case} for case in possible]


def _settled(case: Facts, fact: str, saves: Sequence[Save], inherited: Facts) -> list[Facts]:
    """The cases in which one of the `saves` for `fact` went the way that `case` needs."""
    rest = {name: holds for name, holds in case.items() if name != fact}
    cases: list[Facts] = []
    reached: list[Facts] = []
    for save in saves:
        unknown = still_unknown(save.conditions, {**rest, **inherited})
        # A save does not count where a later one is sure to have been rolled too.
        if unknown is None or any(all_hold(later, unknown) for later in reached):
            continue
        reached.append(unknown)
        if save.passed == case[fact]:
            cases.append({**unknown, **rest})
    if not reached:
        return [case]
    return cases
