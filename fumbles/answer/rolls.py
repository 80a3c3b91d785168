"""The single rolls that a fumble is made of."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from fumbles.model.results import Result

Json = dict[str, Any]

AGAIN = "again"
"""The label of a roll again on the same chart."""


@dataclass(frozen=True)
class TableRoll:
    """The roll that picked a row.

    `total` includes the die's flat bonus and the modifier. A roll is `typed` if it was made by
    hand, and `clamped` if its total is past an end of the chart.
    """

    die: str
    natural: int
    modifier: int
    total: int
    typed: bool
    clamped: bool

    def to_json(self) -> Json:
        """The roll as `--json` prints it."""
        return dict(vars(self))


@dataclass(frozen=True)
class Roll:
    """A further roll that an outcome called for: a number, a picked name or a stepped die.

    `detail` says how it came about. A save also has the totals that it was rolled `against`, and
    whether it `passed`. `natural` is what its dice showed, where that overruled their total.
    """

    label: str
    value: int | str
    typed: bool
    detail: str
    against: str | None = None
    passed: bool | None = None
    natural: int | None = None

    def to_json(self) -> Json:
        """The roll as `--json` prints it."""
        body: Json = {
            "label": self.label,
            "value": self.value,
            "typed": self.typed,
            "detail": self.detail,
        }
        if self.against:
            body["pass"] = self.against
            body["passed"] = self.passed
        if self.natural is not None:
            body["natural"] = self.natural
        return body


class Face(NamedTuple):
    """How dice fell, or whom a pick fell on, kept so that a correction need not roll again.

    `place` says where in the table it was called for, and `label` what for. `dice` have no
    arithmetic, and are empty for a pick.
    """

    place: str
    label: str
    dice: str
    value: int | str
    typed: bool = False


class Picked(NamedTuple):
    """Whom a pick fell on, or the few whom a text names for the game master to choose from.

    `among` is the input's `from`, if the sides gave its names.
    """

    names: tuple[str, ...]
    among: str | None

    @property
    def only_name(self) -> str | None:
        """The name, unless there are several."""
        if len(self.names) > 1:
            return None
        return self.names[0]


class ConfirmingRoll(NamedTuple):
    """The roll that decides whether there is a fumble at all.

    There is one if it lands in `against`, unless it `averts` one by doing so. It went
    `by_the_natural` if that overruled its total.
    """

    dice: str
    natural: int
    total: int
    against: str
    confirmed: bool
    averts: bool = False
    by_the_natural: bool = False

    def to_json(self) -> Json:
        """The roll as `--json` prints it."""
        return {"natural": self.natural, "confirmed": self.confirmed}


class ChainedRoll(NamedTuple):
    """A roll that a result called for, on a subtable or again on its own chart.

    `number` tells it from the fumble's other chained rolls. `subtable` is None for a roll again.
    """

    number: int
    subtable: str | None
    roll: TableRoll
    result: Result

    @property
    def label(self) -> str:
        """What the roll is called among an outcome's rolls."""
        return self.subtable or AGAIN
