"""What a result leaves behind in a fight: on whom, and for how long."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fumbles.dice.checks import Goal
from fumbles.dice.notation import Amounts, Expression, parse_expression
from fumbles.dice.source import DiceSource
from fumbles.errors import NotationError
from fumbles.model.prose import Inline, dice_in
from fumbles.model.read_only import NOTHING
from fumbles.text import counted, fold, one_line, quoted

Facts = Mapping[str, bool]
"""Whether each of some facts holds, by its name."""

Lifetime = Literal[
    "next-attack",
    "turn-start",
    "turn-end",
    "next-round",
    "rounds",
    "cleared",
    "fight",
    "time",
    "short-rest",
    "long-rest",
    "mended",
]

LIFETIMES: tuple[Lifetime, ...] = (
    "next-attack",
    "turn-start",
    "turn-end",
    "next-round",
    "cleared",
    "fight",
    "short-rest",
    "long-rest",
    "mended",
)
"""What `until` can say. The keys `rounds` and `lasts` give the lifetimes `rounds` and `time`."""

RESTS: Mapping[str, int] = {"short-rest": 60, "long-rest": 8 * 60}
"""The lifetimes that a rest ends, each with the minutes that it takes."""

OUTLASTING: tuple[Lifetime, ...] = ("time", "short-rest", "long-rest", "mended")
"""The lifetimes of the effects that stay when a fight ends."""

_SHORTEST_FIRST = ("cleared", "fight", "time", "mended")
_ORDER_IN_A_ROUND = {"next-attack": -3, "turn-start": -2, "turn-end": -1}

WHO = "who"
"""The role of the one who fumbled."""

TARGET = "target"
"""The role of the one whom the attack was aimed at."""

WEAPON = "weapon"
"""The role of what the attack was made with. A fact of this name says whether there was one."""

MINUTES_IN = {"weeks": 7 * 24 * 60, "days": 24 * 60, "hours": 60, "minutes": 1}
"""Each unit of time, longest first, with the minutes in one of it."""

_UNIT = r"m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:(?:ee)?ks?)?"
# A unit may touch a number, as in `8h`, but not a name, which it would be a part of.
_TIME = rf"(?P<count>.+?)(?: |(?<=[0-9)]))(?P<unit>{_UNIT})"
# The place between the parts of `1h30m` or `1 hour 30 minutes`. In `1d6m`, the `d` is a die's.
_BETWEEN_TIMES = r"(?<=[mhw])(?=[0-9])|(?<=[a-z]),? (?=[0-9])"


def length_of(until: Lifetime, rounds: int, minutes: int) -> tuple[int, ...]:
    """A key that sorts lifetimes. One that counts rounds or turns is shorter than any other."""
    if until in RESTS:
        return length_of("time", rounds, RESTS[until])
    if until in _SHORTEST_FIRST:
        return 1 + _SHORTEST_FIRST.index(until), minutes
    return 0, rounds, _ORDER_IN_A_ROUND.get(until, 0)


class EndingSave(NamedTuple):
    """A save that is rolled each round, and that ends an effect once it is passed.

    In a fight, `numbers` are for the inputs that are not remembered of the effect's bearer. Those
    that are `fixed` are someone else's, such as the attacker's DC, so the bearer's never count.
    """

    dice: Expression
    goal: Goal
    numbers: Amounts = NOTHING
    fixed: tuple[str, ...] = ()

    @property
    def inputs(self) -> tuple[str, ...]:
        return *self.dice.inputs, *self.goal.inputs

    def to_json(self) -> dict[str, str]:
        return {"dice": str(self.dice), "pass": str(self.goal)}


@dataclass(frozen=True)
class Effect:
    """What a result leaves behind in a fight.

    Attributes:
        name: The one word that it goes by.
        until: How long it lasts.
        totals: The modifiers that it adds, such as `{"attack": -1}`.
        stacks: Whether a repeat adds another.
        per: "target", if one is kept for each opponent.
        implies: The facts that hold while it lasts.
        note: Words to show with it.
        on: The role of whom or what it falls on, or None for the one who fumbled.
        each_round: What happens at the start of each round while it lasts.
        ends_when: What clears it, as that reads after "until", such as "picked up".
        fades: Whether someone would usually mend it on their next turn, so that it is probably
            over once the round after this one has passed.
        length: How many of `unit` it lasts, where `until` is "rounds" or "time".
        unit: What its length counts: "rounds", "minutes", "hours", "days" or "weeks".
        save: A save that can end it sooner.
        reminder: Its title, if it only recalls its row's own words. One that is `on` the target
            falls on the one who rolled where no target is named.
    """

    name: str
    until: Lifetime
    totals: Mapping[str, int] = NOTHING
    stacks: bool = False
    per: str | None = None
    implies: Facts = NOTHING
    note: str | None = None
    on: str | None = None
    each_round: str | None = None
    ends_when: str | None = None
    fades: bool = False
    length: Expression | None = None
    unit: str = "rounds"
    save: EndingSave | None = None
    reminder: str | None = None

    @property
    def timer(self) -> Inline | None:
        """Its length, as dice in a text that count its unit."""
        return Inline(self.unit, self.length, f" {self.unit}") if self.length else None

    def unit_after(self, length: str) -> str:
        """Its unit as that follows `length`: `1 hour`, but `1d4 hours`."""
        return self.unit.removesuffix("s") if length == "1" else self.unit

    @property
    def timers(self) -> list[Inline]:
        """Its `timer`, and any dice in what clears it."""
        return [*filter(None, [self.timer]), *dice_in(self.ends_when or "")]

    @property
    def outlasts_the_fight(self) -> bool:
        return self.until in OUTLASTING

    @property
    def is_on_someone_else(self) -> bool:
        """Whether it falls neither on the one who fumbled nor on their weapon."""
        return self.on not in (None, WEAPON)

    @property
    def is_unusual(self) -> bool:
        """Whether nobody would take for granted how long it lasts, or whom it is on."""
        has_an_unusual_end = self.until not in ("cleared", "fight", "next-round")
        return bool(has_an_unusual_end or self.save or self.is_on_someone_else)


HARMLESS = "harmless"
"""The kind of a fumble that does no harm."""

UNCLASSIFIED = "unclassified"
"""The kind of a fumble that may do harm, though neither a key nor its words say of what kind."""


class Time(NamedTuple):
    """So many of a `unit`, which is one of `MINUTES_IN`."""

    number: Expression
    unit: str


def is_a_time(text: str) -> bool:
    """Whether `text` is meant as a time: it starts like a number, and ends in a unit."""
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
