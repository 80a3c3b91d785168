"""Works out the chance that an event, such as a kind of harm, comes up in a chain of rolls.

Call a roll *free* of the event if neither it nor any roll that follows has it. The chance of that
is the sum, over the ways that the roll can go without the event, of each way's chance times the
chance that each roll which it leads to is free. Where no roll leads back to itself, that is plain
arithmetic. A loop of single rerolls gives linear equations, which are solved exactly. A "roll
twice" that can go on for ever seldom comes to a fraction, so it is iterated.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Set
from contextlib import suppress
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from math import log10, prod
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.ranges import Range
from fumbles.errors import UsageError

Number = Fraction | float
"""A chance, which is a float only where it is no fraction, or too long a one."""

Event = Hashable


class ChainStep(NamedTuple):
    """A roll on a chart, with all that its odds depend on.

    Attributes:
        subtable: The subtable that it is made on, or None for the column's own chart.
        skip: The totals that are rolled anew.
        saved: The facts that the saves before it have settled, each with whether it holds.
    """

    subtable: str | None = None
    skip: Range = ()
    saved: frozenset[tuple[str, bool]] = frozenset()


Onward = tuple[ChainStep, ...]

Spread = Mapping[tuple[frozenset[Event], Onward], Fraction]
"""The chance of each way that one roll can go: what happens, and the rolls that follow."""

_Polynomial = dict[Onward, Number]
"""The chance that a roll is free, as a factor for each product of chances that are not known."""

_Equations = dict[ChainStep, _Polynomial]


def event_chances(spreads: Mapping[ChainStep, Spread]) -> dict[Event, Number]:
    """The chance of each event in a column's own roll. `spreads` has all that can follow too."""
    finite = _in_order_of_need(spreads)
    looping = [step for step in spreads if step not in finite]
    if len(looping) > limits.LOOPING_CHARTS:
        limit = f"the limit of {limits.LOOPING_CHARTS} charts that roll on in a loop"
        raise UsageError(f"the odds of this table are over {limit}; shorten its chains")

    # How likely each roll is to lead to each `Onward`, with an event, or under None in any case.
    leads: dict[tuple[ChainStep, Event], _Polynomial] = defaultdict(lambda: defaultdict(Fraction))
    for step, spread in spreads.items():
        for (events, onward), chance in spread.items():
            for event in (None, *events):
                leads[step, event][onward] += chance

    def polynomial(step: ChainStep, event: Event, free: Mapping[ChainStep, Number]) -> _Polynomial:
        terms: _Polynomial = defaultdict(Fraction, {(): Fraction(0)})
        for onward, chance in leads[step, None].items():
            if without := chance - leads.get((step, event), {}).get(onward, 0):
                known = Counter(each for each in onward if each in free).items()
                powers = (_manageable(free[each], times) ** times for each, times in known)
                terms[tuple(each for each in onward if each not in free)] += without * prod(powers)
        return terms

    chances: dict[Event, Number] = {}
    for event in dict.fromkeys(event for _, event in leads if event):
        free: dict[ChainStep, Number] = {}
        for step in finite:
            free[step] = _manageable(polynomial(step, event, free)[()])
        while unsolved := {
            step: polynomial(step, event, free) for step in looping if step not in free
        }:
            free |= (
                dict.fromkeys(_largest_group(unsolved, _is_always_free), Fraction(1))
                or _eliminated(_largest_group(unsolved, _is_linear))
                or _iterated(unsolved)
            )
        chances[event] = 1 - free[ChainStep()]
    return chances


def _in_order_of_need(spreads: Mapping[ChainStep, Spread]) -> dict[ChainStep, None]:
    """The rolls that can lead into no loop, each after all those that it leads to."""
    needs = {
        step: {each for _, onward in ways for each in onward} for step, ways in spreads.items()
    }
    sorter = TopologicalSorter(needs)
    # After this error, the sorter still gives out every roll that no loop holds up.
    with suppress(CycleError):
        sorter.prepare()
    in_order: list[ChainStep] = []
    while ready := sorter.get_ready():
        in_order += ready
        sorter.done(*ready)
    return dict.fromkeys(in_order)


def _largest_group(
    equations: _Equations, belongs: Callable[[_Polynomial, Set[ChainStep]], bool]
) -> _Equations:
    """The most equations of which each `belongs` among the others."""
    group = {step: terms for step, terms in equations.items() if belongs(terms, equations.keys())}
    return group if len(group) == len(equations) else _largest_group(group, belongs)


def _is_always_free(terms: _Polynomial, group: Set[ChainStep]) -> bool:
    """A loop that can never come to the event is free of it, however long it runs."""
    return sum(factor for term, factor in terms.items() if group >= set(term)) >= 1


def _is_linear(terms: _Polynomial, group: Set[ChainStep]) -> bool:
    return all(len(term) < 2 and group >= set(term) for term in terms)


def _eliminated(equations: _Equations) -> dict[ChainStep, Number]:
    """Solve linear equations, by putting each in the place of its unknown in all the others."""
    for step, terms in equations.items():
        leaving = 1 - terms.pop((step,), 0)
        for term in terms:
            terms[term] /= leaving
        for other in equations.values():
            if share := other.pop((step,), 0):
                for term, factor in terms.items():
                    other[term] += share * factor
    return {step: _manageable(terms[()]) for step, terms in equations.items()}


def _iterated(equations: _Equations) -> dict[ChainStep, Number]:
    """Start from 0, and count in ever longer chains until that adds nothing."""
    free = dict.fromkeys(equations, 0.0)
    for _ in range(limits.ITERATIONS):
        before = dict(free)
        for step, terms in equations.items():
            products = (
                factor * prod(free[each] for each in term) for term, factor in terms.items()
            )
            free[step] = float(sum(products))
        if free == before:
            return {step: chance or Fraction(0) for step, chance in free.items()}
    limit = f"the limit of {limits.ITERATIONS:,} rolls in a chain"
    raise UsageError(f"the odds of this table are over {limit}; make fewer rows roll on")


def _manageable(value: Number, power: int = 1) -> Number:
    """`value`, as a float if that `power` of it would be too long a fraction."""
    if isinstance(value, Fraction) and power * log10(value.denominator) >= limits.EXACT_DIGITS:
        return float(value)
    return value
