"""Counts the ways to roll each total of some dice, without rolling every combination."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import accumulate
from math import comb

from fumbles.dice import Dice


def ways(dice: Dice, modifier: int) -> dict[int, int]:
    totals: dict[int, int] = {}
    for natural, count in _naturals(dice.bare).items():
        total = dice.total(natural, modifier)
        totals[total] = totals.get(total, 0) + count
    return totals


@lru_cache(maxsize=8)
def _naturals(dice: Dice) -> Mapping[int, int]:
    if dice.is_d66:
        return dict.fromkeys(dice.naturals, 1)
    if dice.parts:
        return _added(part.ways() for part in dice.parts)
    counts = _kept(*dice.groups[0], dice.keep) if dice.keep else _summed(dice.groups)
    return dict(zip(dice.naturals, counts, strict=True))


def _summed(groups: Iterable[tuple[int, int]]) -> list[int]:
    """Add one die at a time: each new count is a window over the old ones, as wide as the die."""
    counts = [1]
    for sides in sorted(sides for count, sides in groups for _ in range(abs(count))):
        running = [0] * sides + list(accumulate(counts + [0] * (sides - 1)))
        counts = [end - start for start, end in zip(running, running[sides:], strict=False)]
    return counts


def _kept(count: int, sides: int, keep: int) -> list[int]:
    """Go down the faces, choosing how many dice show each. The first dice placed are kept."""
    wanted = abs(keep)
    finished: Counter[int] = Counter()
    unfinished = Counter({(0, 0): 1})
    for face in range(sides, 0, -1):
        for (placed, total), so_far in list(unfinished.items()):
            left = count - placed
            for more in range(1, left + 1):
                chosen = so_far * comb(left, more)
                if placed + more < wanted:
                    unfinished[placed + more, total + more * face] += chosen
                else:
                    lower = (face - 1) ** (left - more)
                    finished[total + (wanted - placed) * face] += chosen * lower
    highest = [finished[total] for total in sorted(finished)]
    # Keeping the lowest is keeping the highest of dice whose faces are numbered backwards.
    return highest if keep > 0 else highest[::-1]


def _added(parts: Iterable[Mapping[int, int]]) -> Mapping[int, int]:
    sums = Counter({0: 1})
    for part in parts:
        earlier, sums = sums, Counter()
        for first, first_ways in earlier.items():
            for second, second_ways in part.items():
                sums[first + second] += first_ways * second_ways
    return sums
