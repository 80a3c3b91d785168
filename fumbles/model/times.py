"""Reads and writes stretches of game time, such as `1d6 minutes` or `8h`."""

import re
from collections.abc import Collection
from typing import NamedTuple

from fumbles.dice.expressions import Expression
from fumbles.dice.notation import parse_expression
from fumbles.dice.source import DiceSource
from fumbles.errors import NotationError
from fumbles.text import counted, fold, one_line, quoted

MINUTES_IN = {"weeks": 7 * 24 * 60, "days": 24 * 60, "hours": 60, "minutes": 1}
"""Each unit of time, longest first, with the minutes in one of it."""

_UNIT = r"m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:(?:ee)?ks?)?"
# A unit may touch a number, as in `8h`, but not a name, which it would be a part of.
_TIME = rf"(?P<count>.+?)(?: |(?<=[0-9)]))(?P<unit>{_UNIT})"
# The place between the parts of `1h30m` or `1 hour 30 minutes`. In `1d6m`, the `d` is a die's.
_BETWEEN_TIMES = r"(?<=[mhw])(?=[0-9])|(?<=[a-z]),? (?=[0-9])"


class Time(NamedTuple):
    """So many of a `unit`, which is one of `MINUTES_IN`."""

    number: Expression
    unit: str


def is_a_time(text: str) -> bool:
    """Say whether `text` is meant as a time: it starts like a number, and ends in a unit."""
    plain = fold(one_line(text))
    return bool(re.match(r"d?[0-9]", plain) and re.fullmatch(_TIME, plain))


def parse_time(text: str, inputs: Collection[str] = ()) -> Time:
    """Read a number or dice, which may name any of `inputs`, and the unit after them."""
    match = re.fullmatch(_TIME, fold(one_line(text)))
    if match is None or "." in match["count"]:
        advice = "give whole minutes, hours, days or weeks, like 10m, 8h or '1d6 minutes'"
        raise NotationError(f"{quoted(text)} is not a time; {advice}")
    unit = next(name for name in MINUTES_IN if name[0] == match["unit"][0])
    return Time(parse_expression(match["count"], inputs), unit)


def minutes_in(text: str, source: DiceSource) -> int:
    """Work out the minutes in a time such as `8h` or `1h30m`. Dice that fall below 0 are 0."""
    minutes = 0
    is_rolled = False
    for part in re.split(_BETWEEN_TIMES, fold(one_line(text))):
        number, unit = parse_time(part)
        dice = number.given({})
        assert dice is not None
        minutes += source.total(dice) * MINUTES_IN[unit]
        is_rolled |= not dice.is_number
    if minutes < 1 and not is_rolled:
        raise NotationError("a time must be at least a minute; write it like 10m or 8h")
    return max(0, minutes)


def time_text(minutes: int) -> str:
    """Write a time in whole units, such as `1 hour 30 minutes`."""
    parts = []
    for unit, length in MINUTES_IN.items():
        count, minutes = divmod(minutes, length)
        if count:
            parts.append(counted(count, unit.removesuffix("s")))
    return " ".join(parts) or "0 minutes"
