"""Describes what a result leaves behind in a fight: on whom, and until when."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from fumbles.dice.checks import Goal
from fumbles.dice.expressions import Amounts, Expression
from fumbles.model.read_only import NOTHING, ReadOnly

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


def length_of(until: Lifetime, rounds: int, minutes: int) -> tuple[int, ...]:
    """A key that sorts lifetimes. One that counts rounds or turns is shorter than any other."""
    if until in RESTS:
        return length_of("time", rounds, RESTS[until])
    if until in _SHORTEST_FIRST:
        return 1 + _SHORTEST_FIRST.index(until), minutes
    return 0, rounds, _ORDER_IN_A_ROUND.get(until, 0)


class EndingSave(NamedTuple):
    """Describes a save that is rolled each round, and that ends an effect once it is passed.

    In a fight, `numbers` are for the inputs that are not remembered of the effect's bearer. Those
    that are `fixed` are someone else's, such as the attacker's DC, so the bearer's never count.
    """

    dice: Expression
    goal: Goal
    numbers: Amounts = NOTHING
    fixed: tuple[str, ...] = ()

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs that it needs."""
        return *self.dice.inputs, *self.goal.inputs


@dataclass(frozen=True)
class Effect:
    """Describes what a result leaves behind in a fight.

    Attributes:
        name: The one word that it goes by.
        until: How long it lasts.
        totals: The modifiers that it adds, such as `{"attack": -1}`.
        stacks: Whether a repeat adds another.
        per_target: Whether one is kept for each opponent.
        implies: The facts that hold while it lasts.
        note: Words to show with it.
        rounds: How many rounds it lasts, where `until` is "rounds".
        on: The role of whom or what it falls on, or None for the one who fumbled.
        each_round: What happens at the start of each round while it lasts.
        ends_when: What clears it, as that reads after "until", such as "picked up".
        fades: Whether someone would usually mend it on their next turn, so that it is probably
            over once the round after this one has passed.
        lasts: How many of `unit` it lasts, where `until` is "time".
        unit: "minutes", "hours", "days" or "weeks".
        save: A save that can end it sooner.
        reminder: Its title, if it only recalls its row's own words. One that is `on` the target
            falls on the one who rolled where no target is named.
    """

    name: str
    until: Lifetime
    totals: Mapping[str, int] = field(default_factory=ReadOnly)
    stacks: bool = False
    per_target: bool = False
    implies: Facts = field(default_factory=ReadOnly)
    note: str | None = None
    rounds: Expression | None = None
    on: str | None = None
    each_round: str | None = None
    ends_when: str | None = None
    fades: bool = False
    lasts: Expression | None = None
    unit: str | None = None
    save: EndingSave | None = None
    reminder: str | None = None

    @property
    def outlasts_the_fight(self) -> bool:
        """Whether it stays when the fight ends."""
        return self.until in OUTLASTING

    @property
    def is_on_someone_else(self) -> bool:
        """Whether it falls neither on the one who fumbled nor on their weapon."""
        return self.on not in (None, WEAPON)


HARMLESS = "harmless"
"""The kind of a fumble that does no harm."""

UNCLASSIFIED = "unclassified"
"""The kind of a fumble that may do harm, though neither a key nor its words say of what kind."""
