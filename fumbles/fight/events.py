"""The steps of a fight, as plain records.

A roll is kept as it was resolved, with its effects and its words in full, so no later edit to a
table can change a past fight. Its text keeps its spans, so that a rename can find the names in it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from fumbles.answer import Json
from fumbles.fight.effects import Lingering
from fumbles.fight.recipes import Recipe
from fumbles.model import Facts
from fumbles.model.fallbacks import all_hold
from fumbles.model.read_only import NOTHING

Item = TypeVar("Item")

PARTY = "party"
"""The side that outlasts a fight."""

FOES = "foes"
"""The usual name of the other side."""

LONGEST_BREAK = 6 * 60 * 60
"""The seconds without a step after which an evening is taken to be over."""

OnlyFor = Mapping[str, tuple[str, ...]]
"""Remembered words that hold for one kind of attack alone, each with the words for that kind."""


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


class Change(NamedTuple):
    """What a roll changes for one person or weapon, apart from the effects that it starts.

    It `ends` effects, and the words that it has `learned` take the place of those `unlearned`.
    A word such as a damage may be `only_for` one kind of attack.
    """

    name: str
    ends: tuple[str, ...] = ()
    learned: tuple[str, ...] = ()
    unlearned: tuple[str, ...] = ()
    only_for: OnlyFor = NOTHING


@dataclass(frozen=True)
class Rolled:
    """Someone fumbled.

    `gains` are the effects that it starts, on them or on each one's `person`. The first of its
    `changes` is their own. `record` is the fumble as `roll --json` prints it, and `told` has each
    of its outcomes.

    `usual` says how each open fact usually is. A roll such as a repair is recorded too, but never
    `is_a_fumble`. With the `recipe`, it can be put right. Store format 3 added those three.

    Format 4 added the `weapon`, by its full name. Before that, `who` could be a weapon's name. A
    roll brings them back into the fight, but one who went out before a correction `stays_out`.

    Format 5 added that it `is_keepable`: nothing was tracked, and the table has no keys to say so.
    """

    who: str
    target: str | None
    gains: tuple[Lingering, ...]
    changes: tuple[Change, ...]
    record: Json
    told: tuple[Told, ...]
    usual: Facts = field(default_factory=dict)
    is_a_fumble: bool | None = None
    recipe: Recipe | None = None
    weapon: str | None = None
    stays_out: bool = False
    is_keepable: bool = False

    @property
    def outcomes(self) -> list[tuple[Json, Told]]:
        """Each outcome of the record, with its words."""
        return list(zip(self.record["outcomes"], self.told, strict=True))

    @property
    def leading(self) -> list[tuple[Json, Told]]:
        """The outcomes that are certain, and those of the usual case."""
        return [(each, told) for each, told in self.outcomes if all_hold(each["if"], self.usual)]

    @property
    def upshot(self) -> object:
        """Who fumbled, and which results that came to. A correction may leave it as it was."""
        results = [outcome["id"] for outcome, _ in self.leading]
        return self.who, self.record["column"], results


@dataclass(frozen=True)
class Corrected(Rolled):
    """The last roll was put right. This one counts, and that one is as if it had never been."""


class Due(NamedTuple):
    """What an effect's `each-round` came to, or else its save, which may have been `passed`.

    A save is for the case of the effect that has these `conditions`.
    """

    who: str
    effect: str
    text: str
    passed: bool | None = None
    conditions: Facts = NOTHING

    def to_json(self) -> Json:
        """What came due, as `fight next --json` prints it."""
        body: Json = {"who": self.who, "effect": self.effect, "text": str(self.text)}
        if self.passed is not None:
            body["passed"] = self.passed
        return body


@dataclass(frozen=True)
class NextRound:
    """A round began."""

    due: tuple[Due, ...] = ()


@dataclass(frozen=True)
class Cleared:
    """One of someone's effects was lifted, or `only_one` of its stack, or else all of them."""

    who: str
    effect: str | None
    only_one: bool = False


@dataclass(frozen=True)
class Added:
    """The game master gave someone an effect by hand."""

    who: str
    gain: Lingering


@dataclass(frozen=True)
class Kept(Added):
    """The game master pinned the last roll on someone, in place of any effect of that name."""


@dataclass(frozen=True)
class Rested:
    """Time passed in the game."""

    minutes: int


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


@dataclass(frozen=True)
class SceneSet:
    """These words now hold for everyone, in place of any earlier scene's."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class WentOut:
    """People were taken out of the fight, as dead, fled or senseless."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class CameBack:
    """People who were out of the fight are in it again."""

    names: tuple[str, ...]


Deed = (
    Rolled
    | NextRound
    | Cleared
    | Added
    | Rested
    | Settled
    | Ended
    | Joined
    | Removed
    | Renamed
    | SceneSet
    | WentOut
    | CameBack
)
"""An event that is not made of others."""


@dataclass(frozen=True)
class Together:
    """One step did the same to several, as to a group or to someone and their weapons."""

    parts: tuple[Deed, ...]


Event = Deed | Together


class Dated(NamedTuple):
    """An event and its time, in seconds since 1970. Store format 1 kept no times."""

    event: Event
    at: int | None = None


def as_one_step(events: Sequence[Deed]) -> Event:
    """One event for all of `events`, so that one undo takes them back."""
    if len(events) == 1:
        return events[0]
    return Together(tuple(events))


def parts_of(event: Event) -> Sequence[Deed]:
    """The events that one step is made of."""
    if isinstance(event, Together):
        return event.parts
    return (event,)


def starts_a_fight(event: Event) -> bool:
    """Whether `event` can happen only in a fight, and so starts one if none is on."""
    if isinstance(event, Added):
        return not event.gain.outlasts_the_fight
    return isinstance(event, Rolled | NextRound | SceneSet | WentOut)


def without_replaced_rolls(steps: Iterable[Item], event_of: Callable[[Item], Event]) -> list[Item]:
    """`steps`, without each roll that a correction among them took the place of.

    What was kept of such a roll goes with it, unless it is still the same result and person.
    """
    standing: list[Item] = []
    last_roll = None
    for step in steps:
        event = event_of(step)
        if isinstance(event, Corrected) and last_roll is not None:
            replaced, *since = standing[last_roll:]
            if not _is_the_same_fumble(event_of(replaced), event):
                since = [each for each in since if not _keeps(event_of(each))]
            standing[last_roll:] = since
        if isinstance(event, Rolled):
            last_roll = len(standing)
        standing.append(step)
    return standing


def _is_the_same_fumble(earlier: Event, later: Rolled) -> bool:
    return isinstance(earlier, Rolled) and earlier.upshot == later.upshot


def _keeps(event: Event) -> bool:
    return isinstance(parts_of(event)[0], Kept)
