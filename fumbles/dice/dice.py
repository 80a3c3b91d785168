"""Dice and the arithmetic on them: what they roll, in how many ways, and how they are written."""

import operator
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from itertools import accumulate

D66_FACES = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))
_ARITHMETIC = {"+": operator.add, "x": operator.mul, "/": operator.floordiv}


@dataclass(frozen=True)
class Dice:
    """A roll, such as `2d6+1`. With no dice in it, it is a plain number.

    A *natural* is what the dice show. A *total* is the natural plus `bonus`, put through each
    of `steps`, plus any modifier.

    Attributes:
        groups: The dice, as (count, sides) pairs. Dice with a negative count are subtracted.
        bonus: The number that is added to the natural.
        is_d66: Whether these are two d6 that are read as tens and units.
        from_zero: Whether the faces of a single group are numbered from 0, as in `z10`.
        keep: How many of a single group count: the highest, or if negative the lowest.
            With 0, they all count.
        parts: Rolls whose totals are added up, where groups cannot say it, as in `d6/2+d4`.
        steps: Further arithmetic, as (sign, number) pairs such as `("/", 2)`.
    """

    groups: tuple[tuple[int, int], ...] = ()
    bonus: int = 0
    is_d66: bool = False
    from_zero: bool = False
    keep: int = 0
    parts: tuple["Dice", ...] = ()
    steps: tuple[tuple[str, int], ...] = ()

    def __str__(self) -> str:
        if self.is_d66:
            return "d66"
        letter = "z" if self.from_zero else "d"
        terms = []
        for count, sides in self.groups:
            how_many = {1: "", -1: "-"}.get(count, count)
            # Written as `d66`, a die with 66 sides would be read back as tens and units.
            terms.append(f"{how_many}{letter}{'066' if sides == 66 else sides}{self.keeping}")
        terms += map(str, self.parts)
        if self.bonus or not terms:
            terms.append(str(self.bonus))
        text, is_a_sum = "+".join(terms).replace("+-", "-"), len(terms) > 1
        for sign, number in self.steps:
            if sign != "+" and (is_a_sum or text.startswith("-")):
                text = f"({text})"
            is_a_sum = sign == "+"
            if is_a_sum:
                text += f"{number:+}"
            else:
                text = f"-{text}" if number == -1 else f"{text}{sign}{number}"
        return text

    @property
    def keeping(self) -> str:
        """The `kh3` of `4d6kh3`."""
        return f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""

    @property
    def lowest_face(self) -> int:
        return 0 if self.from_zero else 1

    @property
    def inputs(self) -> tuple[str, ...]:
        """Dice need no inputs. This and `given` let them stand wherever a `Formula` can."""
        return ()

    def given(self, amounts: Mapping[str, "Dice"]) -> "Dice":
        """These same dice, whatever the table's inputs hold."""
        return self

    @property
    def is_number(self) -> bool:
        return not (self.groups or self.parts)

    @cached_property
    def bare(self) -> "Dice":
        """These dice without their arithmetic."""
        return replace(self, bonus=0, steps=())

    @cached_property
    def naturals(self) -> Sequence[int]:
        """The numbers from the least that the dice can show to the most, or a d66's faces."""
        if self.is_d66:
            return D66_FACES
        least = sum(part.lowest for part in self.parts)
        most = sum(part.highest for part in self.parts)
        for count, sides in self.groups:
            if self.keep:
                count = abs(self.keep)
            all_low = count * self.lowest_face
            all_high = count * (self.lowest_face + sides - 1)
            # Dice that are subtracted give the least when they roll high.
            least += min(all_low, all_high)
            most += max(all_low, all_high)
        return range(least, most + 1)

    @cached_property
    def lowest(self) -> int:
        """The lowest total, with no modifier."""
        return min(self.total(self.naturals[0]), self.total(self.naturals[-1]))

    @cached_property
    def highest(self) -> int:
        """The highest total, with no modifier."""
        return max(self.total(self.naturals[0]), self.total(self.naturals[-1]))

    def total(self, natural: int, modifier: int = 0) -> int:
        """Work out the total of a roll. On a d66, the modifier steps along the faces."""
        if self.is_d66:
            tens, units = divmod(D66_FACES.index(natural) + modifier, 6)
            return (tens + 1) * 10 + units + 1
        total = natural + self.bonus
        for sign, number in self.steps:
            total = _ARITHMETIC[sign](total, number)
        return total + modifier

    def reaches(self, low: int, high: int) -> bool:
        """Whether some unmodified total lies from `low` to `high`."""
        if not (self.is_d66 or self.parts or self.steps):
            return low <= self.highest and high >= self.lowest
        index = bisect_left(self._totals, low)
        return index < len(self._totals) and self._totals[index] <= high

    def ways(self, modifier: int = 0) -> dict[int, int]:
        """Count the equally likely ways to roll each total."""
        ways: Counter[int] = Counter()
        for natural, count in _ways_by_natural(self.bare).items():
            ways[self.total(natural, modifier)] += count
        return dict(ways)

    def plus(self, other: "Dice") -> "Dice":
        if other.is_number:
            return self.worked("+", other.bonus)
        if self.is_number:
            return other.worked("+", self.bonus)
        if self._is_plain and other._is_plain:
            return Dice(self.groups + other.groups, bonus=self.bonus + other.bonus)
        if self.parts and not self.steps:
            return replace(self, parts=(*self.parts, other))
        return Dice(parts=(self, other))

    def negated(self) -> "Dice":
        """Return dice whose totals have the opposite sign."""
        if not self._is_plain:
            return self.worked("x", -1)
        groups = tuple((-count, sides) for count, sides in self.groups)
        return Dice(groups, bonus=-self.bonus)

    def worked(self, sign: str, number: int) -> "Dice":
        """These dice plus (`+`), times (`x`) or divided by (`/`) a number. Division rounds down."""
        if self.is_number or (sign == "+" and not self.steps):
            return replace(self, bonus=_ARITHMETIC[sign](self.bonus, number))
        if (sign, number) in (("+", 0), ("x", 1)):
            return self
        return replace(self, steps=(*self.steps, (sign, number)))

    @property
    def _is_plain(self) -> bool:
        """Whether this is only ordinary dice and a bonus, added up."""
        return self == Dice(self.groups, self.bonus)

    @cached_property
    def _totals(self) -> list[int]:
        return sorted(self.ways())


D66 = Dice(groups=((2, 6),), is_d66=True)


def one_die(sides: int) -> Dice:
    return Dice(((1, sides),))


@lru_cache(maxsize=8)
def _ways_by_natural(dice: Dice) -> Mapping[int, int]:
    if dice.is_d66:
        return dict.fromkeys(dice.naturals, 1)
    if dice.parts:
        return reduce(_ways_to_add, (part.ways() for part in dice.parts))
    if dice.keep:
        ways = _ways_to_keep_highest(*dice.groups[0], abs(dice.keep))
    else:
        ways = _ways_to_sum(dice.groups)
    # Keeping the lowest is keeping the highest of dice whose faces are numbered backwards.
    return dict(zip(dice.naturals, reversed(ways) if dice.keep < 0 else ways, strict=True))


def _ways_to_sum(groups: Iterable[tuple[int, int]]) -> list[int]:
    """The ways to roll each sum, lowest first. Subtracting a die gives the same as adding it."""
    ways = [1]
    for sides in sorted(sides for count, sides in groups for _ in range(abs(count))):
        # Each new count is the sum of a window over the old ones, as wide as the die.
        ends = list(accumulate(ways + [0] * (sides - 1)))
        ways = [end - start for start, end in zip([0] * sides + ends, ends, strict=False)]
    return ways


def _ways_to_keep_highest(count: int, sides: int, keep: int) -> list[int]:
    """Go down the faces, choosing how many dice show each. The first dice placed are kept."""
    finished: Counter[int] = Counter()
    # These are keyed by how many dice have been placed, and what those add up to.
    unfinished = Counter({(0, 0): 1})
    for face in range(sides, 0, -1):
        for (placed, total), ways in list(unfinished.items()):
            left = count - placed
            for showing in range(1, left + 1):
                # This builds up a binomial coefficient: which of the dice left show the face.
                ways = ways * (left - showing + 1) // showing
                if placed + showing < keep:
                    unfinished[placed + showing, total + showing * face] += ways
                else:
                    kept_total = total + (keep - placed) * face
                    ways_for_the_rest = (face - 1) ** (left - showing)
                    finished[kept_total] += ways * ways_for_the_rest
    return [finished[total] for total in sorted(finished)]


def _ways_to_add(one: dict[int, int], other: dict[int, int]) -> dict[int, int]:
    sums: Counter[int] = Counter()
    for total, ways in one.items():
        for other_total, other_ways in other.items():
            sums[total + other_total] += ways * other_ways
    return sums
