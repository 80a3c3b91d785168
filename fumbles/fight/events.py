"""The steps of a fight, as plain records.

A roll is kept as it was resolved, with its effects and its words in full, so no later edit to a
table can change a past fight. Text here has marks, so that a rename can find the names in it.
"""

from collections.abc import Mapping
from typing import NamedTuple

from fumbles.answer import Json
from fumbles.model import Facts, Lifetime
from fumbles.model.read_only import NOTHING

PARTY, FOES = "party", "foes"
"""The side that outlasts a fight, and the usual name of the other one."""


class Lingering(NamedTuple):
    """An effect on someone, which holds if its `conditions` do. `labels` words each of those.

    `last_round` is set for one that runs out by itself, and `height` is above 1 for a stack.
    """

    name: str
    until: Lifetime
    totals: Mapping[str, int] = NOTHING
    stacks: bool = False
    implies: Facts = NOTHING
    note: str | None = None
    each_round: str | None = None
    ends_when: str | None = None
    conditions: Facts = NOTHING
    labels: Mapping[str, str] = NOTHING
    target: str | None = None
    last_round: int | None = None
    height: int = 1


class Gain(NamedTuple):
    """An effect as it was rolled. `person` is set where it falls on someone else."""

    effect: Lingering
    per_target: bool = False
    rounds: int | None = None
    person: str | None = None


class Told(NamedTuple):
    """An outcome in words. It is `chained` where a further roll led to it."""

    text: str
    labels: Mapping[str, str] = NOTHING
    chained: bool = False


class Rolled(NamedTuple):
    """`record` is the fumble as `roll --json` prints it, and `told` has each of its outcomes.

    `learned` are the answers that the roll asked for and that belong to the person.
    """

    who: str
    target: str | None
    gains: tuple[Gain, ...]
    ends: tuple[str, ...]
    record: Json
    told: tuple[Told, ...]
    learned: tuple[str, ...] = ()


class Due(NamedTuple):
    """What an effect's `each-round` came to."""

    who: str
    effect: str
    text: str


class NextRound(NamedTuple):
    due: tuple[Due, ...] = ()


class Cleared(NamedTuple):
    """With no `effect`, all of them."""

    who: str
    effect: str | None


class Added(NamedTuple):
    """An effect that the game master gave by hand."""

    who: str
    gain: Gain


class Settled(NamedTuple):
    who: str
    facts: Facts


class Ended(NamedTuple):
    """`left` are those of the other sides, who go with the fight."""

    left: tuple[str, ...] = ()


class Member(NamedTuple):
    name: str
    side: str | None
    words: tuple[str, ...]


class Joined(NamedTuple):
    """People were added or changed. Each has all of their words, not just the new ones."""

    members: tuple[Member, ...]


class Removed(NamedTuple):
    names: tuple[str, ...]


class Renamed(NamedTuple):
    old: str
    new: str


Event = Rolled | NextRound | Cleared | Added | Settled | Ended | Joined | Removed | Renamed


class Dated(NamedTuple):
    """An event and its time, in seconds since 1970. Store format 1 kept no times."""

    event: Event
    at: int | None = None
