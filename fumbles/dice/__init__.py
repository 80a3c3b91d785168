"""Dice: what they are, how they are written, their exact odds, and where rolls come from."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

D66_FACES = tuple(tens * 10 + units for tens in range(1, 7) for units in range(1, 7))


@dataclass(frozen=True)
class Dice:
    """Dice and the arithmetic on them, such as `2d6+1`. With no dice it is a plain number.

    A *natural* is what the dice show. A *total* is the natural plus `bonus`, multiplied by
    `times`, put through each of `steps` (such as `("/", 2)`), plus any modifier.

    `groups` holds (count, sides) pairs, with a negative count for dice that are subtracted.
    Of a single group, `keep` counts only that many of the highest, or if negative the lowest,
    and `from_zero` numbers the faces from 0. `parts` are added up where groups cannot say it,
    as in `d6/2+d4`.
    """

    groups: tuple[tuple[int, int], ...]
    bonus: int = 0
    times: int = 1
    is_d66: bool = False
    from_zero: bool = False
    keep: int = 0
    parts: tuple["Dice", ...] = ()
    steps: tuple[tuple[str, int], ...] = ()

    def __str__(self) -> str:
        return self._text

    @property
    def inputs(self) -> tuple[str, ...]:
        """Dice need no input. With `given`, this lets them stand wherever a `Formula` can."""
        return ()

    def given(self, amounts: Mapping[str, "Dice"]) -> "Dice":
        return self

    @property
    def is_number(self) -> bool:
        return not (self.groups or self.parts)

    @property
    def bare(self) -> "Dice":
        """These dice without their arithmetic."""
        return replace(self, bonus=0, times=1, steps=())

    @cached_property
    def naturals(self) -> Sequence[int]:
        if self.is_d66:
            return D66_FACES
        ends = [(part.lowest, part.highest) for part in self.parts]
        for count, sides in self.groups:
            counted = abs(self.keep) or count
            ends.append((counted * (1 - self.from_zero), counted * (sides - self.from_zero)))
        return range(sum(map(min, ends)), sum(map(max, ends)) + 1)

    @cached_property
    def lowest(self) -> int:
        return min(self.total(self.naturals[0]), self.total(self.naturals[-1]))

    @cached_property
    def highest(self) -> int:
        return max(self.total(self.naturals[0]), self.total(self.naturals[-1]))

    def total(self, natural: int, modifier: int = 0) -> int:
        if self.is_d66:
            tens, units = divmod(D66_FACES.index(natural) + modifier, 6)
            return (tens + 1) * 10 + units + 1
        total = (natural + self.bonus) * self.times
        for sign, number in self.steps:
            total = _worked(total, sign, number)
        return total + modifier

    def reaches(self, low: int, high: int) -> bool:
        """Whether some unmodified total lies from `low` to `high`."""
        if not (self.is_d66 or self.parts or self._is_scaled):
            return low <= self.highest and high >= self.lowest
        index = bisect_left(self._totals, low)
        return index < len(self._totals) and self._totals[index] <= high

    def ways(self, modifier: int = 0) -> dict[int, int]:
        """For each total, the number of equally likely ways to roll it."""
        from fumbles.dice.counting import ways

        return ways(self, modifier)

    def plus(self, other: "Dice") -> "Dice":
        if other.is_number:
            return self.worked("+", other.bonus)
        if self.is_number:
            return other.worked("+", self.bonus)
        if self._is_plain and other._is_plain:
            return Dice(self.groups + other.groups, self.bonus + other.bonus)
        if self.parts and not self._is_scaled:
            return replace(self, parts=(*self.parts, other))
        return Dice((), parts=(self, other))

    def negated(self) -> "Dice":
        if self._is_plain:
            return Dice(tuple((-count, sides) for count, sides in self.groups), -self.bonus)
        return self.worked("x", -1)

    def worked(self, sign: str, number: int) -> "Dice":
        """These dice plus (`+`), times (`x`) or divided by (`/`) a number."""
        if self.is_number or (sign == "+" and not self._is_scaled):
            return replace(self, bonus=_worked(self.bonus, sign, number))
        if sign == "x" and number > 0 and not self.steps:
            return replace(self, times=self.times * number)
        if (sign, number) == ("+", 0):
            return self
        return replace(self, steps=(*self.steps, (sign, number)))

    @property
    def _is_scaled(self) -> bool:
        return self.times != 1 or bool(self.steps)

    @property
    def _is_plain(self) -> bool:
        return not (self._is_scaled or self.is_d66 or self.from_zero or self.keep or self.parts)

    @cached_property
    def _totals(self) -> list[int]:
        return sorted(self.ways())

    @cached_property
    def _text(self) -> str:
        if self.is_d66:
            return "d66"
        terms = [*(self._group_text(*group) for group in self.groups), *map(str, self.parts)]
        terms += [str(self.bonus)] if self.bonus or not terms else []
        text, is_sum = "+".join(terms).replace("+-", "-"), len(terms) > 1
        for sign, number in ([("x", self.times)] if self.times != 1 else []) + list(self.steps):
            if sign == "+":
                text, is_sum = f"{text}{number:+}", True
            else:
                whole = f"({text})" if is_sum or text.startswith("-") else text
                text, is_sum = f"-{whole}" if number == -1 else f"{whole}{sign}{number}", False
        return text

    def _group_text(self, count: int, sides: int) -> str:
        number = ("-" if count < 0 else "") + (str(abs(count)) if abs(count) > 1 else "")
        kept = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        return f"{number}{'z' if self.from_zero else 'd'}{'066' if sides == 66 else sides}{kept}"


D66 = Dice(((2, 6),), is_d66=True)


def _worked(value: int, sign: str, number: int) -> int:
    if sign == "+":
        return value + number
    return value * number if sign == "x" else value // number
