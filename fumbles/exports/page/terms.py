"""The sums that the page's script works out, and the blanks in a text that they fill.

A term is a number, or a tuple of an operation's name and its arguments. `static/terms.js` has
the other half of each function here.
"""

from collections.abc import Sequence
from typing import Self

from fumbles.dice.ranges import Span
from fumbles.marks import Text

Term = int | tuple[object, ...]

NATURAL: Term = ("natural",)
"""What the die of a chart shows, whether it was thrown or tapped."""


def dice(count: int, sides: int, lowest_face: int = 1, keep: int = 0) -> Term:
    """The sum of a new throw. `keep` counts only so many of the highest, or lowest if negative."""
    return "dice", count, sides, lowest_face, keep


def once(key: int, term: Term) -> Term:
    """What `term` came to when it was first worked out under `key`, in the same result."""
    return "once", key, term


def sum_of(*terms: Term) -> Term:
    """All of `terms` added up."""
    that_count = [term for term in terms if term != 0]
    if len(that_count) > 1:
        return "sum", *that_count
    return next(iter(that_count), 0)


def times(term: Term, number: int) -> Term:
    """`term` multiplied by `number`."""
    if isinstance(term, int):
        return term * number
    if number == 1:
        return term
    return "times", term, number


def divided(term: Term, number: int) -> Term:
    """`term` divided by `number`, and rounded down."""
    return "divided", term, number


def at_least(term: Term, least: int) -> Term:
    """`term`, or `least` if that is more."""
    return "atLeast", term, least


def field(name: str) -> Term:
    """What the field of that name holds."""
    return "field", name


def is_filled(name: str) -> Term:
    """Whether the field of that name holds anything."""
    return "isFilled", name


def holds(fact: str) -> Term:
    """Whether `fact` holds, as it usually does or as the game master has tapped."""
    return "holds", fact


def is_within(term: Term, marks: Sequence[Span]) -> Term:
    """Whether any of `marks` covers `term`."""
    return "isWithin", term, tuple(marks)


def signed(term: Term) -> Term:
    """`term` as it is written after dice: `+2`, `-1`, or nothing for 0."""
    return "signed", term


def agreeing(term: Term, after_one: str, otherwise: str) -> Term:
    """The words that follow the number which `term` comes to."""
    return "agreeing", term, after_one, otherwise


class Blank(Text):
    """The place for what `term` will come to. Its words only keep the room for that."""

    term: Term

    def __new__(cls, term: Term, words: str = "00") -> Self:
        mark = super().__new__(cls, words)
        mark.term = term
        return mark


class StandIn(int):
    """Stands in for the total of dice that are yet to be thrown.

    The resolver passes it on as it would any total. Where the wording makes a string of it, it
    leaves a `Blank` for `term`.
    """

    term: Term

    def __new__(cls, term: Term, number: int) -> Self:
        stand_in = super().__new__(cls, number)
        stand_in.term = term
        return stand_in

    def __str__(self) -> str:
        return Blank(self.term, words=repr(self))
