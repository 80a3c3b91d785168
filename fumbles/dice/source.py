"""Where rolls come from: the numbers that were rolled by hand, and then a random generator."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from random import Random

from fumbles.dice import D66_FACES, Dice
from fumbles.errors import UsageError
from fumbles.text import listed


class DiceSource:
    """`draws` counts the rolls and picks that it has made."""

    def __init__(self, seed: int | None = None, typed: Iterable[int] = ()) -> None:
        # `random()` is the one method whose sequence Python promises to keep between versions.
        self._random = Random(seed).random
        self._seed = seed
        self._aside: Callable[[], float] | None = None
        self._typed = deque(typed)
        self.draws = 0

    def roll(self, dice: Dice, aside: bool = False) -> tuple[int, bool]:
        """The natural, and whether it was typed.

        A roll made `aside` takes its luck from a second generator. That is for dice which an
        earlier release left unrolled, so that a seed still gives all the rolls that it gave.
        """
        self.draws += 1
        if self._typed and not dice.is_number:
            return _shown_by(dice, self._typed.popleft()), True
        if not aside:
            return _natural(dice, self._random), False
        self._aside = self._aside or Random(None if self._seed is None else str(self._seed)).random
        return _natural(dice, self._aside), False

    def total(self, dice: Dice) -> int:
        return dice.total(self.roll(dice)[0])

    def roll_unseen(self, dice: Dice) -> int:
        """The natural of a roll that no typed number feeds."""
        return _natural(dice, self._random)

    def pick(self, weights: Sequence[int]) -> int:
        """The index of one of `weights`, each as likely as it is heavy."""
        self.draws += 1
        mark = int(self._random() * sum(weights))
        return next(index for index, edge in enumerate(accumulate(weights)) if mark < edge)

    def next_seed(self) -> int:
        """A seed for another source, which is itself repeated by this one's seed."""
        return int(self._random() * 2**53)

    def peek(self) -> int | None:
        """The next typed number, which stays in line."""
        return self._typed[0] if self._typed else None

    def skip(self) -> None:
        self._typed.popleft()

    def finish(self) -> None:
        """Complain of any typed number that no roll used."""
        if self._typed:
            spare = listed(map(str, self._typed), "and")
            raise UsageError(f"no roll was left to use {spare}; give one number for each roll")


def _natural(dice: Dice, random: Callable[[], float]) -> int:
    if dice.is_d66:
        return D66_FACES[int(random() * 36)]
    natural = sum(part.total(_natural(part, random)) for part in dice.parts) if dice.parts else 0
    for count, sides in dice.groups:
        faces = [int(random() * sides) + 1 - dice.from_zero for _ in range(abs(count))]
        if dice.keep:
            faces = sorted(faces, reverse=dice.keep > 0)[: abs(dice.keep)]
        natural += sum(faces) if count > 0 else -sum(faces)
    return natural


def _shown_by(dice: Dice, number: int) -> int:
    naturals = dice.naturals
    if number in naturals:
        return number
    if dice.from_zero and dice.groups == ((1, number),):
        # The face of a d10 that says 0 is often called 10, and 00 is called 100.
        return 0
    bare = dice.bare
    shows = f"a {bare} shows" if str(bare)[0].isalpha() else f"{bare} show"
    digits = " with each digit from 1 to 6" if dice.is_d66 else ""
    before = "" if bare == dice else f", and fumble makes that {dice}"
    raise UsageError(
        f"{shows} {naturals[0]} to {naturals[-1]}{digits}, not {number}; "
        f"type the roll as it fell{before}"
    )
