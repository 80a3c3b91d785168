"""The steps of a fight, as plain records.

A roll is kept as it was resolved, with its effects and its words in full, so no later edit to a
table can change a past fight. Its text keeps its spans, so that a rename can find the names in it.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from fumbles.answer import Json
from fumbles.fight.effects import Lingering
from fumbles.fight.recipes import Recipe
from fumbles.model import Facts
from fumbles.model.fallbacks import all_hold

Item = TypeVar("Item")

PARTY = "party"
"""The side that outlasts a fight."""

FOES = "foes"
"""The usual name of the other side."""

LONGEST_BREAK = 6 * 60 * 60
"""The seconds without a step after which an evening is taken to be over."""


class Told(NamedTuple):
    """An outcome in words, with a label for each of its conditions.

    It is `chained` where a further roll led to it, and `cause` is that roll's number. `heading`
    names its column, where the answer showed several.
    """

    text: str
    labels: Mapping[str, str]
    chained: bool
    cause: int | None = None
    heading: str = ""


@dataclass(frozen=True)
class Rolled:
    """Someone fumbled.

    `gains` are the effects that it starts, on them or on each one's `person`, and `ends` names
    those of theirs that it ends. `record` is the fumble as `roll --json` prints it, and `told` has
    each of its outcomes. `learned` are words that came up in it and that belong to them, and
    which take the place of those `unlearned`.

    Store format 3 added the rest. `usual` says how each open fact usually is. A roll such as a
    repair is recorded too, but never `is_a_fumble`. With the `recipe`, it can be put right.
    """

    who: str
    target: str | None
    gains: tuple[Lingering, ...]
    ends: tuple[str, ...]
    record: Json
    told: tuple[Told, ...]
    learned: tuple[str, ...] = ()
    unlearned: tuple[str, ...] = ()
    usual: Facts = field(default_factory=dict)
    is_a_fumble: bool | None = None
    recipe: Recipe | None = None

    @property
    def outcomes(self) -> list[tuple[Json, Told]]:
        """Each outcome of the record, with its words."""
        return list(zip(self.record["outcomes"], self.told, strict=True))

    @property
    def leading(self) -> list[tuple[Json, Told]]:
        """The outcomes that are certain, and those of the usual case."""
        return [(each, told) for each, told in self.outcomes if all_hold(each["if"], self.usual)]


@dataclass(frozen=True)
class Corrected(Rolled):
    """The last roll was put right. This one counts, and that one is as if it had never been."""


class Due(NamedTuple):
    """What an effect's `each-round` came to."""

    who: str
    effect: str
    text: str

    def to_json(self) -> Json:
        """What came due, as `fight next --json` prints it."""
        return {"who": self.who, "effect": self.effect, "text": str(self.text)}


@dataclass(frozen=True)
class NextRound:
    """A round began."""

    due: tuple[Due, ...] = ()


@dataclass(frozen=True)
class Cleared:
    """One of someone's effects was lifted, or with no `effect` all of them."""

    who: str
    effect: str | None


@dataclass(frozen=True)
class Added:
    """The game master gave someone an effect by hand."""

    who: str
    gain: Lingering


@dataclass(frozen=True)
class Settled:
    """The game master said which case of someone's fumble applied."""

    who: str
    facts: Facts


@dataclass(frozen=True)
class Ended:
    """The fight ended. `left` are those of the other sides, who go with it."""

    left: tuple[str, ...] = ()


class Member(NamedTuple):
    """Someone's side, and the words that are remembered of them."""

    name: str
    side: str | None
    words: tuple[str, ...]


@dataclass(frozen=True)
class Joined:
    """People were added or changed. Each has all of their words, not just the new ones."""

    members: tuple[Member, ...]


@dataclass(frozen=True)
class Removed:
    """People were removed, with their effects."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Renamed:
    """Someone was given another name, which may be one that is known already."""

    old: str
    new: str


Event = Rolled | NextRound | Cleared | Added | Settled | Ended | Joined | Removed | Renamed


class Dated(NamedTuple):
    """An event and its time, in seconds since 1970. Store format 1 kept no times."""

    event: Event
    at: int | None = None


def starts_a_fight(event: Event) -> bool:
    """Whether `event` can happen only in a fight, and so starts one if none is on."""
    if isinstance(event, Added):
        return event.gain.until != "mended"
    return isinstance(event, Rolled | NextRound)


def without_replaced_rolls(steps: Iterable[Item], event_of: Callable[[Item], Event]) -> list[Item]:
    """`steps`, without each roll that a correction among them took the place of."""
    standing: list[Item] = []
    last_roll = None
    for step in steps:
        event = event_of(step)
        if isinstance(event, Corrected) and last_roll is not None:
            del standing[last_roll]
        if isinstance(event, Rolled):
            last_roll = len(standing)
        standing.append(step)
    return standing
