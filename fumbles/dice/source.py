"""Supplies rolls: first the numbers that were rolled by hand, and then random ones."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from random import Random

from fumbles.dice.dice import D66_FACES, Dice
from fumbles.errors import UsageError
from fumbles.text import listed

# A random float has 53 bits.
_SEEDS = 2**53


class DiceSource:
    """Rolls dice, using up the `typed` numbers first. The same `seed` gives the same rolls."""

    def __init__(self, seed: int | None = None, typed: Iterable[int] = ()) -> None:
        # `random()` is the one method whose sequence Python promises to keep between versions.
        self._luck = Random(seed).random
        # As text, the seed starts another sequence than it does as a number.
        self._luck_aside = Random(None if seed is None else str(seed)).random
        self._typed = deque(typed)

    def roll(self, dice: Dice, aside: bool = False) -> tuple[int, bool]:
        """Roll `dice`, and return the natural and whether it was typed.

        A roll made `aside` takes its luck from a second generator. That is for dice which an
        earlier release left unrolled, so that a seed still gives all the rolls that it gave.
        """
        if self._typed and not dice.is_number:
            return typed_natural(dice, self._typed.popleft()), True
        return _random_natural(dice, self._luck_aside if aside else self._luck), False

    def total(self, dice: Dice) -> int:
        natural, _ = self.roll(dice)
        return dice.total(natural)

    def roll_unseen(self, dice: Dice) -> int:
        """The natural of a roll that uses no typed number."""
        return _random_natural(dice, self._luck)

    def pick(self, weights: Sequence[int]) -> int:
        """Pick the index of one of `weights`, each as likely as it is heavy."""
        mark = int(self._luck() * sum(weights))
        edges = list(accumulate(weights))
        return bisect_right(edges, mark)

    def next_seed(self) -> int:
        """Draw a seed for another source, so that this one's seed repeats that one too."""
        return int(self._luck() * _SEEDS)

    def peek(self) -> int | None:
        """The next typed number, if there is one, without using it up."""
        return self._typed[0] if self._typed else None

    def skip(self) -> None:
        """Use up the next typed number without a roll."""
        self._typed.popleft()

    def finish(self) -> None:
        """Complain of any typed number that no roll used."""
        if self._typed:
            spare = listed(map(str, self._typed), "and")
            raise UsageError(f"no roll was left to use {spare}; give one number for each roll")


def _random_natural(dice: Dice, luck: Callable[[], float]) -> int:
    if dice.is_d66:
        return D66_FACES[int(luck() * len(D66_FACES))]
    natural = sum(part.total(_random_natural(part, luck)) for part in dice.parts)
    for count, sides in dice.groups:
        faces = [dice.lowest_face + int(luck() * sides) for _ in range(abs(count))]
        if dice.keep:
            faces = sorted(faces, reverse=dice.keep > 0)[: abs(dice.keep)]
        natural += sum(faces) if count > 0 else -sum(faces)
    return natural


def typed_natural(dice: Dice, number: int) -> int:
    """Take a number that was rolled by hand, but refuse one that `dice` cannot show."""
    if number in dice.naturals:
        return number
    if dice.from_zero and dice.groups == ((1, number),):
        # The face of a d10 that says 0 is often called 10, and 00 is called 100.
        return 0
    advice = "type the roll as it fell"
    if dice != dice.bare:
        advice += f", and fumble makes that {dice}"
    raise UsageError(f"{what_dice_show(dice)}, not {number}; {advice}")


def what_dice_show(dice: Dice) -> str:
    """Say what `dice` can show, such as "a d6 shows 1 to 6" or "2d6 show 2 to 12"."""
    naturals = f"{dice.naturals[0]} to {dice.naturals[-1]}"
    if dice.is_d66:
        naturals += " with each digit from 1 to 6"
    name = str(dice.bare)
    return f"a {name} shows {naturals}" if name[0].isalpha() else f"{name} show {naturals}"
