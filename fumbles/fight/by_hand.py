"""An effect as the game master describes it: its name, what it adds, and how long it lasts."""

from collections.abc import Mapping
from typing import NamedTuple

from fumbles import limits
from fumbles.dice.notation import parse_dice
from fumbles.dice.source import DiceSource
from fumbles.errors import NotationError, UsageError
from fumbles.fight.effects import Lingering
from fumbles.marks import Command, Option, Text
from fumbles.model.effects import LIFETIMES, RESTS, minutes_in
from fumbles.text import listed, quoted, slug


class Ending(NamedTuple):
    """When an effect ends. `rounds` and `lasts` may have dice. With none, it must be cleared."""

    rounds: int | str | None = None
    until: str | None = None
    lasts: int | str | None = None


def described(
    name: str, totals: Mapping[str, int], ending: Ending, source: DiceSource
) -> tuple[Lingering, int | None]:
    """The effect, and its rounds if it counts any. Dice that fall below 0 are 0, as in a table."""
    if not slug(name) or "=" in name:
        example = Command("fight effect Bran dazed attack=-1")
        raise UsageError(
            Text(f"{quoted(name)} is no name for an effect; write it like '", example, "'")
        )
    given = [Option(key) for key, value in ending._asdict().items() if value is not None]
    if len(given) > 1:
        raise UsageError(Text("both ", given[0], " and ", given[1], " say when it ends; keep one"))
    name, totals = slug(name), dict(totals)
    if ending.lasts is not None:
        if minutes := minutes_of(ending.lasts, source):
            return Lingering(name, "time", totals, minutes=minutes), None
        return Lingering(name, "rounds", totals), 0
    if ending.rounds is not None:
        dice = parse_dice(str(ending.rounds))
        if dice.highest > limits.ATTACKS or (dice.is_number and dice.highest < 0):
            most = f"{limits.ATTACKS:,}"
            raise UsageError(f"an effect lasts from 0 to {most} rounds; pick a number there")
        return Lingering(name, "rounds", totals), max(0, source.total(dice))
    until = ending.until or "cleared"
    if until not in LIFETIMES:
        raise UsageError(f"{quoted(until)} is not a lifetime; use {listed(LIFETIMES)}")
    return Lingering(name, until, totals), None


def minutes_of_a_rest(time: int | str, source: DiceSource) -> int:
    """The minutes in a `short` or a `long` rest, or in any other time."""
    if isinstance(time, int) or any(map(str.isdigit, time)):
        return minutes_of(time, source)
    for rest, minutes in RESTS.items():
        if slug(time) in (rest, rest.removesuffix("-rest")):
            return minutes
    raise NotationError(f"{quoted(time)} is not a time; use short, long, or one like 10m or 8h")


def minutes_of(time: int | str, source: DiceSource) -> int:
    """The minutes in a time such as `8h`, or in a number of them."""
    return minutes_in(f"{time}m" if isinstance(time, int) else time, source)
