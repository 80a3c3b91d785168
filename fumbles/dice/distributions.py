"""Counts the ways to roll each sum of some dice, without trying every combination."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate


def ways_to_sum(groups: Iterable[tuple[int, int]]) -> list[int]:
    """Count the ways to roll each sum of the (count, sides) `groups`, lowest sum first.

    A die is symmetrical, so subtracting it gives the same counts as adding it.
    """
    dice: list[int] = []
    for count, sides in groups:
        dice += [sides] * abs(count)
    ways = [1]
    for sides in sorted(dice):
        ways = _with_another_die(ways, sides)
    return ways


def _with_another_die(ways: list[int], sides: int) -> list[int]:
    """Each new count is the sum of a window over the old ones, as wide as the die."""
    padded = ways + [0] * (sides - 1)
    window_ends = list(accumulate(padded))
    window_starts = [0] * sides + window_ends
    return [end - start for start, end in zip(window_starts, window_ends, strict=False)]


def ways_to_keep(count: int, sides: int, keep: int) -> list[int]:
    """Count the ways to roll each sum of the kept dice, lowest sum first.

    The highest `keep` of the dice are kept, or the lowest if it is negative.
    """
    ways = _ways_to_keep_highest(count, sides, abs(keep))
    if keep < 0:
        # Keeping the lowest is keeping the highest of dice whose faces are numbered backwards.
        ways.reverse()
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


def ways_to_add(parts: Iterable[Mapping[int, int]]) -> Mapping[int, int]:
    """Count the ways to roll each sum of several rolls, from the ways to roll each of them."""
    sums = Counter({0: 1})
    for part in parts:
        earlier_sums = sums
        sums = Counter()
        for earlier, earlier_ways in earlier_sums.items():
            for total, ways in part.items():
                sums[earlier + total] += earlier_ways * ways
    return sums
