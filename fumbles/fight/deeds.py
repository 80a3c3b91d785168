"""What each kind of step was, which the store keeps beside the state after it."""

from typing import ClassVar, NamedTuple

from msgspec import Struct

from fumbles.fight.effects import Lingering
from fumbles.fight.entries import Entry
from fumbles.fight.state import Fight
from fumbles.marks import Text
from fumbles.resolve.answer import Roll
from fumbles.text import fold


class _Deed(Struct, tag=True, kw_only=True, omit_defaults=True):
    """What every step has. The name of each class is stored, so it must not change.

    Attributes:
        names: The people and weapons that it was about.
        at: Its time, in seconds since 1970.
        fight: The number of the fight in or after which it was taken.
        round: The round after it.
        follows: The id of the latest roll with no name at that time.
        too_late: Why `but` is refused after it. It is empty for a step that a correction leaves
            done, in one of the ways that `state.py` explains.
        is_play: Whether it is taken only at the table, so that its time dates the fight.
    """

    names: list[str] = []
    at: int | None = None
    fight: int = 0
    round: int | None = None
    follows: str = ""

    too_late: ClassVar[str] = "the fight has changed"
    is_play: ClassVar[bool] = False

    def conclude(self, after: Fight, at: int | None) -> None:
        """Note when the step was taken, and let the fight `after` it know."""
        self.at, self.fight, self.round = at, after.number, after.round
        if self.is_play and self.round:
            after.played_at = at
        if self.too_late:
            after.last_roll, after.too_late = None, self.too_late


class Rolled(_Deed):
    """A roll, or the correction of one. It has no `entry` if it had no name."""

    entry: Entry | None = None
    is_a_correction: bool = False

    too_late = ""
    is_play = True


class Due(Struct):
    """What an effect did at the start of a round: its `text` with the dice rolled, or its `save`.

    With neither, the save lacked a number. The effect `stays` if its bearer has it a second time,
    with no save.
    """

    bearer: str
    effect: Lingering
    text: Text | None = None
    save: Roll | None = None
    stays: bool = False


class NewRound(_Deed):
    due: list[Due] = []

    too_late = "the fight has moved to another round"
    is_play = True


class Rested(_Deed):
    minutes: int

    too_late = "time has passed"


class Ended(_Deed):
    """The end of a fight, with which the `foes` left."""

    foes: list[str]

    too_late = "the fight has ended"


class Given(_Deed):
    """An effect that was given by hand, or that `keep` has made of the last roll."""

    effect: str
    is_kept: bool = False

    too_late = ""
    is_play = True


class Cleared(_Deed):
    """The lifting of one `effect`, of `only_one` of its stack, or of all effects."""

    effect: str | None
    only_one: bool = False

    too_late = ""


class Settled(_Deed):
    facts: dict[str, bool]

    too_late = ""


class SceneSet(_Deed):
    too_late = ""
    is_play = True


class TakenOut(_Deed):
    too_late = ""
    is_play = True


class BroughtBack(_Deed):
    too_late = ""


class Added(_Deed):
    too_late = ""


class Removed(_Deed):
    """A removal from the party or the fight, and the `foes` among those who left."""

    foes: list[str]

    too_late = ""


class Renamed(_Deed):
    """`renamed` has each new full name by the old one, with those of any weapons."""

    renamed: dict[str, str]

    too_late = ""


Deed = (
    Rolled | NewRound | Rested | Ended | Given | Cleared | Settled | SceneSet
    | TakenOut | BroughtBack | Added | Removed | Renamed
)  # fmt: skip


class Step(NamedTuple):
    """A step that was taken or taken back, and the fight on each side of that."""

    deed: Deed
    before: Fight
    after: Fight

    @property
    def new_names(self) -> list[str]:
        """The full names of the people and weapons that were not known before it."""
        known = set(map(fold, self.before.names))
        return [name for name in self.after.names if fold(name) not in known]
