"""Defines dice and the arithmetic on them: what they can roll, and how they are printed."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from fumbles.dice.distributions import ways_to_add, ways_to_keep, ways_to_sum

D66_FACES = (
    11, 12, 13, 14, 15, 16,
    21, 22, 23, 24, 25, 26,
    31, 32, 33, 34, 35, 36,
    41, 42, 43, 44, 45, 46,
    51, 52, 53, 54, 55, 56,
    61, 62, 63, 64, 65, 66,
)  # fmt: skip


@dataclass(frozen=True)
class Dice:
    """Describes a roll, such as `2d6+1`. With no dice in it, it is a plain number.

    A *natural* is what the dice show. A *total* is the natural plus `bonus`, multiplied by
    `times`, put through each of `steps`, plus any modifier.

    Attributes:
        groups: The dice, as (count, sides) pairs. Dice with a negative count are subtracted.
        bonus: The number that is added to the natural.
        times: The number that the natural and the bonus are multiplied by.
        is_d66: Whether these are two d6 that are read as tens and units.
        from_zero: Whether the faces of a single group are numbered from 0, as in `z10`.
        keep: How many of a single group count: the highest, or if negative the lowest.
            With 0, they all count.
        parts: Rolls whose totals are added up, where groups cannot say it, as in `d6/2+d4`.
        steps: Further arithmetic, as (sign, number) pairs such as `("/", 2)`.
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
        """Dice need no inputs. This and `given` let them stand wherever a `Formula` can."""
        return ()

    def given(self, amounts: Mapping[str, "Dice"]) -> "Dice":
        """Return these same dice, whatever the table's inputs hold."""
        return self

    @property
    def is_number(self) -> bool:
        """Whether this is a plain number, with nothing to roll."""
        return not (self.groups or self.parts)

    @cached_property
    def bare(self) -> "Dice":
        """These dice without their arithmetic."""
        return replace(self, bonus=0, times=1, steps=())

    @cached_property
    def naturals(self) -> Sequence[int]:
        """The numbers from the least that the dice can show to the most, or a d66's faces."""
        if self.is_d66:
            return D66_FACES
        lowest_face = 0 if self.from_zero else 1
        least = sum(part.lowest for part in self.parts)
        most = sum(part.highest for part in self.parts)
        for count, sides in self.groups:
            if self.keep:
                count = abs(self.keep)
            all_low = count * lowest_face
            all_high = count * (lowest_face + sides - 1)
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
        total = (natural + self.bonus) * self.times
        for sign, number in self.steps:
            total = _calculate(total, sign, number)
        return total + modifier

    def reaches(self, low: int, high: int) -> bool:
        """Say whether some unmodified total lies from `low` to `high`."""
        may_skip_totals = self.is_d66 or self.parts or self._is_scaled
        if not may_skip_totals:
            return low <= self.highest and high >= self.lowest
        index = bisect_left(self._totals, low)
        return index < len(self._totals) and self._totals[index] <= high

    def ways(self, modifier: int = 0) -> dict[int, int]:
        """Count the equally likely ways to roll each total."""
        ways: dict[int, int] = {}
        for natural, count in _ways_by_natural(self.bare).items():
            total = self.total(natural, modifier)
            ways[total] = ways.get(total, 0) + count
        return ways

    def plus(self, other: "Dice") -> "Dice":
        """Return the sum of these dice and `other`."""
        if other.is_number:
            return self.worked("+", other.bonus)
        if self.is_number:
            return other.worked("+", self.bonus)
        if self._is_plain and other._is_plain:
            return Dice(self.groups + other.groups, bonus=self.bonus + other.bonus)
        if self.parts and not self._is_scaled:
            return replace(self, parts=(*self.parts, other))
        return Dice(groups=(), parts=(self, other))

    def negated(self) -> "Dice":
        """Return dice whose totals have the opposite sign."""
        if not self._is_plain:
            return self.worked("x", -1)
        groups = tuple((-count, sides) for count, sides in self.groups)
        return Dice(groups, bonus=-self.bonus)

    def worked(self, sign: str, number: int) -> "Dice":
        """Return these dice plus (`+`), times (`x`) or divided by (`/`) a number."""
        if self.is_number:
            return replace(self, bonus=_calculate(self.bonus, sign, number))
        if sign == "+" and not self._is_scaled:
            return replace(self, bonus=self.bonus + number)
        if sign == "+" and number == 0:
            return self
        if sign == "x" and number > 0 and not self.steps:
            return replace(self, times=self.times * number)
        return replace(self, steps=(*self.steps, (sign, number)))

    @property
    def _is_scaled(self) -> bool:
        """Whether anything is done to the total after the bonus is added."""
        return self.times != 1 or bool(self.steps)

    @property
    def _is_plain(self) -> bool:
        """Whether this is only ordinary dice and a bonus, added up."""
        if self._is_scaled or self.parts:
            return False
        return not (self.is_d66 or self.from_zero or self.keep)

    @cached_property
    def _totals(self) -> list[int]:
        return sorted(self.ways())

    @cached_property
    def _text(self) -> str:
        if self.is_d66:
            return "d66"
        terms = [self._group_text(count, sides) for count, sides in self.groups]
        terms += [str(part) for part in self.parts]
        if self.bonus or not terms:
            terms.append(str(self.bonus))
        text = "+".join(terms).replace("+-", "-")

        steps = list(self.steps)
        if self.times != 1:
            steps.insert(0, ("x", self.times))
        is_sum = len(terms) > 1
        for sign, number in steps:
            text = _step_text(text, sign, number, is_sum=is_sum)
            is_sum = sign == "+"
        return text

    def _group_text(self, count: int, sides: int) -> str:
        text = ""
        if count < 0:
            text += "-"
        if abs(count) > 1:
            text += str(abs(count))

        if self.from_zero:
            text += "z"
        else:
            text += "d"

        if sides == 66:
            # Written as `d66`, it would be read back as tens and units.
            text += "066"
        else:
            text += str(sides)

        if self.keep > 0:
            text += f"kh{self.keep}"
        elif self.keep < 0:
            text += f"kl{-self.keep}"
        return text


D66 = Dice(groups=((2, 6),), is_d66=True)


def one_die(sides: int) -> Dice:
    """A single die with so many sides."""
    return Dice(((1, sides),))


def _calculate(value: int, sign: str, number: int) -> int:
    """Apply one step of arithmetic. Division rounds down."""
    if sign == "+":
        return value + number
    if sign == "x":
        return value * number
    return value // number


def _step_text(text: str, sign: str, number: int, *, is_sum: bool) -> str:
    """Write one more step of arithmetic onto `text`, with brackets where they are needed."""
    if sign == "+":
        return f"{text}{number:+}"
    if is_sum or text.startswith("-"):
        text = f"({text})"
    if number == -1:
        return f"-{text}"
    return f"{text}{sign}{number}"


@lru_cache(maxsize=8)
def _ways_by_natural(dice: Dice) -> Mapping[int, int]:
    if dice.is_d66:
        return dict.fromkeys(dice.naturals, 1)
    if dice.parts:
        return ways_to_add(part.ways() for part in dice.parts)
    if dice.keep:
        count, sides = dice.groups[0]
        ways = ways_to_keep(count, sides, dice.keep)
    else:
        ways = ways_to_sum(dice.groups)
    return dict(zip(dice.naturals, ways, strict=True))
