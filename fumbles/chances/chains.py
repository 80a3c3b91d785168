"""Works out the chance that an event, such as a kind of harm, comes up in a chain of rolls.

Call q the chance that a roll, with all that follows from it, is free of that event. It is the sum,
over the roll's courses that are free of it, of the course's chance times the q of each roll that
it leads to. Where no roll leads back to itself, that is plain arithmetic. Otherwise it is a
system of equations, which Newton's method solves: exactly in one step if no course rolls twice,
and else to 60 digits, after which the nearest simple fractions are tried in the equations.

In the code, `free` maps each roll to its q.
"""

from collections.abc import Collection, Hashable, Mapping
from contextlib import suppress
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from math import log10
from typing import NamedTuple

from fumbles import limits
from fumbles.chances.courses import ChartRoll
from fumbles.errors import UsageError

Number = Fraction | float
"""A chance, which is a float only where it is no fraction, or too long a one."""

Event = Hashable
"""Something that a course either has or is free of."""

_Free = Mapping[ChartRoll, Number]
_Powers = Mapping[ChartRoll, int]

_MOST_STEPS = 200
# Each step of Newton's method is rounded to this denominator, or its fractions would keep growing.
_FINE_DENOMINATOR = 10**60
# The method stops at a change smaller than this. Floats cannot come as close as fractions.
_FRACTION_TOLERANCE = 100 / _FINE_DENOMINATOR
_FLOAT_TOLERANCE = 1e-15
# The largest denominator of a fraction that is then tried as the exact answer.
_SIMPLE_DENOMINATOR = 10**24


class ChainLink(NamedTuple):
    """Describes a course that leads to further rolls.

    Attributes:
        chance: The chance that a roll takes this course.
        events: What happens on it.
        onward: How often it makes each further roll.
    """

    chance: Fraction
    events: Collection[Event]
    onward: Mapping[ChartRoll, int]


class Spread(NamedTuple):
    """Describes all the ways that one roll can go.

    Attributes:
        ends: The chance that it leads to no further roll.
        ends_with: For each event, the chance that it has that event and leads to no further roll.
        links: Its courses that do lead on.
    """

    ends: Fraction
    ends_with: Mapping[Event, Fraction]
    links: list[ChainLink]


class _Term(NamedTuple):
    """A coefficient, times the q of each roll in `powers` raised to that power."""

    coefficient: Number
    powers: _Powers

    def value(self, free: _Free) -> Number:
        return self.coefficient * _product(free, self.powers)

    def slope(self, free: _Free, roll: ChartRoll) -> Number:
        power = self.powers[roll]
        lowered = {**self.powers, roll: power - 1}
        return self.coefficient * power * _product(free, lowered)


class _Equation(NamedTuple):
    """The q of one roll, as a polynomial in those of the rolls that it leads to."""

    constant: Number
    terms: list[_Term]

    def value(self, free: _Free) -> Number:
        return _manageable(self.constant + sum(term.value(free) for term in self.terms))

    def slope(self, free: _Free, roll: ChartRoll) -> Number:
        """Return how fast the value changes with the q of `roll`."""
        return sum(term.slope(free, roll) for term in self.terms if roll in term.powers)


_Equations = Mapping[ChartRoll, _Equation]


class Chains:
    """Answers how likely an event is, among rolls that lead to one another.

    `spreads` must have every roll that any of them can lead to.
    """

    def __init__(self, spreads: Mapping[ChartRoll, Spread]) -> None:
        self._spreads = spreads
        self._finite = _finite_rolls(spreads)
        finite = set(self._finite)
        self._looping = [roll for roll in spreads if roll not in finite]
        if len(self._looping) > limits.LOOPING_CHARTS:
            limit = f"the limit of {limits.LOOPING_CHARTS} charts that roll on in a loop"
            raise UsageError(f"the odds of this table are over {limit}; shorten its chains")

    def chance(self, start: ChartRoll, event: Event) -> Number:
        """Work out the chance that `event` comes up in `start`, or in any roll that follows."""
        free: dict[ChartRoll, Number] = {}
        for roll in self._finite:
            free[roll] = self._equation(roll, event, known=free).value(free)
        if self._looping:
            free.update(_always_free(self._unsolved(event, known=free)))
            free.update(_solve(self._unsolved(event, known=free)))
        return 1 - free[start]

    def _unsolved(self, event: Event, known: _Free) -> _Equations:
        """Set up the equation of each looping roll whose q is not yet `known`."""
        rolls = [roll for roll in self._looping if roll not in known]
        return {roll: self._equation(roll, event, known) for roll in rolls}

    def _equation(self, roll: ChartRoll, event: Event, known: _Free) -> _Equation:
        spread = self._spreads[roll]
        constant = spread.ends - spread.ends_with.get(event, 0)
        terms = [_term(link, known) for link in spread.links if event not in link.events]
        return _Equation(constant, terms)


def _finite_rolls(spreads: Mapping[ChartRoll, Spread]) -> list[ChartRoll]:
    """List the rolls that can lead into no loop, each after all those that it leads to."""
    sorter: TopologicalSorter[ChartRoll] = TopologicalSorter()
    for roll, spread in spreads.items():
        sorter.add(roll)
        for link in spread.links:
            sorter.add(roll, *link.onward)
    # After this error, the sorter still gives out every roll that no loop holds up.
    with suppress(CycleError):
        sorter.prepare()
    in_order: list[ChartRoll] = []
    while ready := sorter.get_ready():
        in_order += ready
        sorter.done(*ready)
    return in_order


def _term(link: ChainLink, known: _Free) -> _Term:
    """Turn `link` into a term, with each q that is `known` taken into its coefficient."""
    known_powers = {}
    unknown_powers = {}
    for roll, times in link.onward.items():
        if roll in known:
            known_powers[roll] = times
        else:
            unknown_powers[roll] = times
    return _Term(coefficient=link.chance * _product(known, known_powers), powers=unknown_powers)


def _always_free(equations: _Equations) -> _Free:
    """Find the loops that can never come to the event, and so are free of it however long they run.

    Every roll is taken to be free of it, until its equation shows otherwise.
    """
    guess: dict[ChartRoll, Number] = dict.fromkeys(equations, Fraction(1))
    clean = dict(guess)
    while True:
        tainted = [roll for roll in clean if equations[roll].value(guess) < 1]
        if not tainted:
            return clean
        for roll in tainted:
            guess[roll] = Fraction(0)
            del clean[roll]


def _solve(equations: _Equations) -> _Free:
    """Find each roll's q by Newton's method, starting from 0."""
    free: _Free = dict.fromkeys(equations, Fraction(0))
    for _ in range(_MOST_STEPS):
        changes = _newton_step(equations, free)
        free = {roll: free[roll] + changes[roll] for roll in free}
        if _is_exact_solution(equations, free):
            return free
        tolerance = _tolerance(free)
        free = {roll: _rounded(value) for roll, value in free.items()}
        if all(abs(float(change)) < tolerance for change in changes.values()):
            break

    simple = {roll: _nearest_simple(value) for roll, value in free.items()}
    if _is_exact_solution(equations, simple):
        return simple
    return {roll: float(value) for roll, value in free.items()}


def _is_exact_solution(equations: _Equations, free: _Free) -> bool:
    for roll, equation in equations.items():
        value = equation.value(free)
        if not isinstance(value, Fraction) or value != free[roll]:
            return False
    return True


def _tolerance(free: _Free) -> float:
    if any(isinstance(value, float) for value in free.values()):
        return _FLOAT_TOLERANCE
    return _FRACTION_TOLERANCE


def _rounded(value: Number) -> Fraction:
    return Fraction(round(value * _FINE_DENOMINATOR), _FINE_DENOMINATOR)


def _nearest_simple(value: Number) -> Fraction:
    return Fraction(value).limit_denominator(_SIMPLE_DENOMINATOR)


def _newton_step(equations: _Equations, free: _Free) -> dict[ChartRoll, Number]:
    """Find how to change each q, by solving (I - slopes) x changes = values - free."""
    matrix = []
    for index, (roll, equation) in enumerate(equations.items()):
        row = [-equation.slope(free, other) for other in equations]
        row[index] += 1
        row.append(equation.value(free) - free[roll])
        matrix.append(row)
    return dict(zip(equations, _solve_linear(matrix), strict=True))


def _solve_linear(matrix: list[list[Number]]) -> list[Number]:
    """Solve linear equations by Gaussian elimination. Each row ends with its right-hand side."""
    for index, pivot_row in enumerate(matrix):
        pivot = Fraction(pivot_row[index])
        pivot_row[:] = [cell / pivot for cell in pivot_row]
        for row in matrix:
            factor = row[index]
            if row is pivot_row or factor == 0:
                continue
            for column, cell in enumerate(pivot_row):
                row[column] -= factor * cell
    return [row[-1] for row in matrix]


def _product(free: _Free, powers: _Powers) -> Number:
    """Multiply together the q of each roll in `powers`, raised to that power."""
    product: Number = Fraction(1)
    for roll, power in powers.items():
        product *= _manageable(free[roll], power) ** power
    return product


def _manageable(value: Number, power: int = 1) -> Number:
    """Return `value`, as a float if that `power` of it would be too long a fraction."""
    if isinstance(value, Fraction) and power * log10(value.denominator) >= limits.EXACT_DIGITS:
        return float(value)
    return value
