"""What the saves that were rolled so far settle about the clauses that follow them."""

from collections.abc import Sequence
from typing import NamedTuple

from fumbles.model import Facts
from fumbles.model.fallbacks import still_unknown


class Save(NamedTuple):
    """A fact that a save settled, in a clause that had these open `conditions`."""

    fact: str
    passed: bool
    conditions: Facts


def after_saves(conditions: Facts, saves: Sequence[Save]) -> list[Facts]:
    """What is left open of `conditions` once `saves` are known, if they can still hold.

    That can be several cases, where clauses that rule each other out have each rolled a save.
    """
    cases = [conditions]
    settled_facts = dict.fromkeys(save.fact for save in saves if save.fact in conditions)
    for fact in settled_facts:
        latest_first = [save for save in reversed(saves) if save.fact == fact]
        narrowed = []
        for case in cases:
            narrowed += _settled(case, fact, latest_first)
        cases = narrowed
    return cases


def _settled(case: Facts, fact: str, saves: Sequence[Save]) -> list[Facts]:
    """The cases in which one of the `saves` for `fact` went the way that `case` needs."""
    rest = {name: holds for name, holds in case.items() if name != fact}
    cases: list[Facts] = []
    is_reached = False
    for save in saves:
        unknown = still_unknown(save.conditions, rest)
        if unknown is None:
            continue
        is_reached = True
        if save.passed == case[fact]:
            cases.append({**unknown, **rest})
        if not unknown:
            # This save was certainly rolled, so no earlier one counts.
            break
    if not is_reached:
        return [case]
    return cases
