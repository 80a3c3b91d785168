"""The chance that a kind of harm comes up anywhere in a chain of rolls.

Call q the chance that a roll, with all that follows from it, is free of that kind. It is the sum,
over the roll's courses that are free of it, of the course's chance times the q of each roll that
it leads to. Where no roll leads back to itself, that is plain arithmetic. Otherwise it is a
system of equations, which Newton's method solves: exactly in one step if no course rolls twice,
and else to 60 digits, after which the nearest simple fractions are tried in the equations.
"""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from math import log10, prod
from typing import NamedTuple

from fumbles import limits
from fumbles.errors import UsageError

Number = Fraction | float
Roll = Hashable

_FINE = 10**60
_SIMPLE = 10**24
_MOST_STEPS = 200


class Link(NamedTuple):
    """A course that rolls on: its chance, its kinds, and how often it makes each further roll."""

    chance: Fraction
    kinds: frozenset[str]
    onward: Mapping[Roll, int]


class Spread(NamedTuple):
    """How one roll can go: the chance that it ends there, in all and with each kind, or `links`."""

    ends: Fraction
    ends_with: Mapping[str, Fraction]
    links: list[Link]


class _Equation(NamedTuple):
    constant: Number
    terms: list[tuple[Number, Mapping[Roll, int]]]

    def value(self, free: Mapping[Roll, Number]) -> Number:
        return _manageable(self.constant + sum(c * _product(free, p) for c, p in self.terms))

    def slope(self, free: Mapping[Roll, Number], roll: Roll) -> Number:
        return sum(
            chance * powers[roll] * _product(free, {**powers, roll: powers[roll] - 1})
            for chance, powers in self.terms
            if roll in powers
        )


class Chains:
    def __init__(self, spreads: Mapping[Roll, Spread]) -> None:
        self._spreads = spreads
        needs = {r: {n for link in s.links for n in link.onward} for r, s in spreads.items()}
        sorter = TopologicalSorter(needs)
        with suppress(CycleError):
            sorter.prepare()
        self._in_order: list[Roll] = []
        while ready := sorter.get_ready():
            self._in_order += ready
            sorter.done(*ready)
        plain = set(self._in_order)
        self._looping = [roll for roll in spreads if roll not in plain]
        if len(self._looping) > limits.LOOPING_CHARTS:
            limit = f"the limit of {limits.LOOPING_CHARTS} charts that roll on in a loop"
            raise UsageError(f"the odds of this table are over {limit}; shorten its chains")

    def chance(self, start: Roll, kind: str) -> Number:
        free: dict[Roll, Number] = {}
        for roll in self._in_order:
            free[roll] = self._equation(roll, kind, free).value(free)
        # A loop that can never come to this kind is free of it, however long it runs.
        unsolved = {roll: self._equation(roll, kind, free) for roll in self._looping}
        clean: dict[Roll, Number] = dict.fromkeys(unsolved, Fraction(1))
        guess = dict(clean)
        while tainted := [roll for roll in clean if unsolved[roll].value(guess) < 1]:
            for roll in tainted:
                guess[roll] = Fraction(0)
                del clean[roll]
        free |= clean
        free |= _solved({r: self._equation(r, kind, free) for r in unsolved if r not in free})
        return 1 - free[start]

    def _equation(self, roll: Roll, kind: str, known: Mapping[Roll, Number]) -> _Equation:
        ends, ends_with, links = self._spreads[roll]
        terms: list[tuple[Number, Mapping[Roll, int]]] = [
            (
                chance * _product(known, {r: n for r, n in onward.items() if r in known}),
                {r: n for r, n in onward.items() if r not in known},
            )
            for chance, kinds, onward in links
            if kind not in kinds
        ]
        return _Equation(ends - ends_with.get(kind, 0), terms)


def _solved(equations: Mapping[Roll, _Equation]) -> Mapping[Roll, Number]:
    free: dict[Roll, Number] = dict.fromkeys(equations, Fraction(0))
    for _ in range(_MOST_STEPS):
        change = _newton_step(equations, free)
        free = {roll: free[roll] + change[roll] for roll in free}
        if _fits(equations, free):
            return free
        is_float = any(isinstance(value, float) for value in free.values())
        free = {roll: Fraction(round(value * _FINE), _FINE) for roll, value in free.items()}
        if max(abs(float(each)) for each in change.values()) < (1e-15 if is_float else 100 / _FINE):
            break
    simple = {roll: Fraction(value).limit_denominator(_SIMPLE) for roll, value in free.items()}
    return simple if _fits(equations, simple) else {roll: float(free[roll]) for roll in free}


def _fits(equations: Mapping[Roll, _Equation], free: Mapping[Roll, Number]) -> bool:
    values = ((equation.value(free), free[roll]) for roll, equation in equations.items())
    return all(isinstance(value, Fraction) and value == wanted for value, wanted in values)


def _newton_step(
    equations: Mapping[Roll, _Equation], free: Mapping[Roll, Number]
) -> dict[Roll, Number]:
    """Solve (I - slopes) x change = value - free, by Gaussian elimination."""
    rows = [
        [
            *((roll == other) - each.slope(free, other) for other in free),
            each.value(free) - free[roll],
        ]
        for roll, each in equations.items()
    ]
    for index, pivot in enumerate(rows):
        pivot[:] = [cell / Fraction(pivot[index]) for cell in pivot]
        for row in rows:
            if row is not pivot and row[index]:
                row[:] = [cell - row[index] * own for cell, own in zip(row, pivot, strict=True)]
    return {roll: row[-1] for roll, row in zip(equations, rows, strict=True)}


def _product(free: Mapping[Roll, Number], powers: Mapping[Roll, int]) -> Number:
    return prod((_manageable(free[roll], n) ** n for roll, n in powers.items()), start=Fraction(1))


def _manageable(value: Number, power: int = 1) -> Number:
    """`value`, as a float if that `power` of it would be too long a fraction."""
    is_long = (
        isinstance(value, Fraction) and power * log10(value.denominator) >= limits.EXACT_DIGITS
    )
    return float(value) if is_long else value
