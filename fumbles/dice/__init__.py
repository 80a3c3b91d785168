"""Dice notation, exact distributions, and where rolls come from."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from random import Random

from fumbles import limits
from fumbles.errors import NotationError, UsageError
from fumbles.text import listed, quoted

_TERM = r"(?:[0-9]{0,9}d(?:[0-9]{1,9}|%)|[0-9]{1,9})"
_NOTATION = re.compile(rf"({_TERM}(?: ?[+-] ?{_TERM})*)(?: ?[x*×] ?([0-9]{{1,9}}))?")
_SIGNED_TERM = re.compile(r"([+-]?) ?([0-9]*)(?:d([0-9]+|%))?")
_D66_FACES = tuple(tens * 10 + units for tens in range(1, 7) for units in range(1, 7))

INLINE = re.compile(r"\[\[([^\[\]\n]{1,1000})\]\]")


class DiceLimitError(NotationError):
    """The text is dice, but more of them than fumble will roll."""


@dataclass(frozen=True)
class Dice:
    """An expression such as `2d6+1`.

    `groups` holds (count, sides) pairs, with a negative count for dice that are subtracted.
    A *natural* is what the dice show; a *total* adds the bonus and any modifier.
    """

    groups: tuple[tuple[int, int], ...]
    bonus: int = 0
    times: int = 1
    is_d66: bool = False

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        if self.is_d66:
            return "d66"
        terms = [_group_text(count, sides) for count, sides in self.groups]
        if self.bonus or not terms:
            terms.append(f"{self.bonus:+}")
        return "".join(terms).lstrip("+") + (f"x{self.times}" if self.times != 1 else "")

    @property
    def naturals(self) -> Sequence[int]:
        if self.is_d66:
            return _D66_FACES
        low = sum(min(count, count * sides) for count, sides in self.groups)
        high = sum(max(count, count * sides) for count, sides in self.groups)
        return range(low, high + 1)

    @property
    def lowest(self) -> int:
        return self.total(self.naturals[0])

    @property
    def highest(self) -> int:
        return self.total(self.naturals[-1])

    def total(self, natural: int, modifier: int = 0) -> int:
        if not self.is_d66:
            return (natural + self.bonus) * self.times + modifier
        tens, units = divmod(_D66_FACES.index(natural) + modifier, 6)
        return (tens + 1) * 10 + units + 1

    def reaches(self, low: int, high: int) -> bool:
        """Whether some unmodified total lies from `low` to `high`."""
        if self.is_d66:
            return any(low <= face <= high for face in _D66_FACES)
        return low <= self.highest and high >= self.lowest

    def ways(self, modifier: int = 0) -> dict[int, int]:
        """For each total, the number of equally likely ways to roll it."""
        counts = [1] * 36 if self.is_d66 else _sum_counts(self.groups)
        totals = (self.total(natural, modifier) for natural in self.naturals)
        return dict(zip(totals, counts, strict=True))


D66 = Dice(((2, 6),), is_d66=True)


def _group_text(count: int, sides: int) -> str:
    number = abs(count) if abs(count) > 1 else ""
    return f"{'+' if count > 0 else '-'}{number}d{'066' if sides == 66 else sides}"


def _sum_counts(groups: Iterable[tuple[int, int]]) -> list[int]:
    """Add one die at a time: each new count is a window over the old ones, as wide as the die."""
    counts = [1]
    for sides in sorted(sides for count, sides in groups for _ in range(abs(count))):
        running = [0] * sides + list(accumulate(counts + [0] * (sides - 1)))
        counts = [end - start for start, end in zip(running, running[sides:], strict=False)]
    return counts


def parse_dice(text: str) -> Dice:
    """Read `d6`, `2D6`, `d%`, `d66`, `1d8+1d6-1`, `1d4x10`, or a flat number."""
    plain = " ".join(text.lower().replace("−", "-").replace("–", "-").split())
    if plain in ("d66", "1d66"):
        return D66
    match = _NOTATION.fullmatch(plain)
    if not match:
        raise NotationError(f"{quoted(text)} is not dice; write them like d20, 2d6 or 1d8+2")
    terms = [term for term in _SIGNED_TERM.findall(match[1]) if term[1] or term[2]]
    if match[2] and (len(terms) > 1 or not int(match[2])):
        raise NotationError(f"cannot multiply {quoted(text)}; multiply one roll, like 2d4x10")
    if any(sides == "66" for _, _, sides in terms):
        raise NotationError(f"{quoted(text)} does sums with a d66; use d66 alone")
    groups = tuple(
        (int(sign + (count or "1")), 100 if sides == "%" else int(sides))
        for sign, count, sides in terms
        if sides
    )
    if not all(count and sides for count, sides in groups):
        raise NotationError(f"{quoted(text)} rolls nothing; use at least one die with a side")
    bonus = sum(int(sign + count) for sign, count, sides in terms if not sides)
    return _within_limits(Dice(groups, bonus, int(match[2] or 1)), text)


def _within_limits(dice: Dice, text: str) -> Dice:
    if sum(abs(count) for count, _ in dice.groups) > limits.DICE:
        raise DiceLimitError(f"{quoted(text)} is over the limit of {limits.DICE} dice; use fewer")
    if len(dice.naturals) > limits.TOTALS:
        raise DiceLimitError(
            f"{quoted(text)} is over the limit of {limits.TOTALS:,} totals; use smaller dice"
        )
    return dice


def parse_die(text: str) -> Dice:
    """Read dice that rows can be looked up with."""
    return as_die(parse_dice(text))


def as_die(dice: Dice) -> Dice:
    if not dice.groups:
        raise NotationError(f"'{dice}' is a number, not a die; write dice like d20 or 2d6")
    if dice.times != 1:
        raise NotationError(f"a table's die cannot be multiplied, as {dice} is; drop the x")
    return dice


def inline_dice(text: str) -> Dice | None:
    """The dice that stand between `[[` and `]]`, or None where that is just text."""
    try:
        dice = parse_dice(text)
    except DiceLimitError:
        raise
    except NotationError:
        return None
    return dice if dice.groups else None


def split_at_dice(text: str) -> Iterator[tuple[str, Dice | None]]:
    """`text` in parts that join up to it again, each with its dice if it is a `[[roll]]`."""
    for index, part in enumerate(INLINE.split(text)):
        yield (f"[[{part}]]", inline_dice(part)) if index % 2 else (part, None)


class DiceSource:
    """Hands out the numbers that were rolled by hand, in order, and then random ones."""

    def __init__(self, seed: int | None = None, typed: Iterable[int] = ()) -> None:
        # `random()` is the one method whose sequence Python promises to keep between versions.
        self._random = Random(seed).random
        self._typed = deque(typed)

    def roll(self, dice: Dice) -> tuple[int, bool]:
        """The natural, and whether it was typed."""
        if self._typed and dice.groups:
            return _shown_by(dice, self._typed.popleft()), True
        if dice.is_d66:
            return _D66_FACES[self._below(36)], False
        natural = 0
        for count, sides in dice.groups:
            for _ in range(abs(count)):
                face = self._below(sides) + 1
                natural += face if count > 0 else -face
        return natural, False

    def pick(self, weights: Sequence[int]) -> int:
        """The index of one of `weights`, each as likely as it is heavy."""
        mark = self._below(sum(weights))
        return next(index for index, edge in enumerate(accumulate(weights)) if mark < edge)

    def peek(self) -> int | None:
        return self._typed[0] if self._typed else None

    def skip(self) -> None:
        self._typed.popleft()

    def finish(self) -> None:
        if self._typed:
            spare = listed(map(str, self._typed), "and")
            raise UsageError(f"no roll was left to use {spare}; give one number for each roll")

    def _below(self, limit: int) -> int:
        return int(self._random() * limit)


def _shown_by(dice: Dice, number: int) -> int:
    naturals = dice.naturals
    if number in naturals:
        return number
    bare = Dice(dice.groups, is_d66=dice.is_d66)
    shows = f"a {bare} shows" if str(bare).startswith("d") else f"{bare} show"
    digits = " with each digit from 1 to 6" if dice.is_d66 else ""
    before = "" if bare == dice else f", and fumble makes that {dice}"
    raise UsageError(
        f"{shows} {naturals[0]} to {naturals[-1]}{digits}, not {number}; "
        f"type the roll as it fell{before}"
    )
