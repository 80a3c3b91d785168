"""What was rolled, as data. Text and JSON are both views of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from fumbles.errors import UsageError
from fumbles.model import Effect, Facts, Result
from fumbles.model.fallbacks import still_unknown

Json = dict[str, Any]

JUST_A_MISS = Result("miss", "Just a miss", ())
"""The result of a fumble that its confirming roll did not confirm."""


@dataclass(frozen=True)
class TableRoll:
    """The roll that picked the row. `total` includes the die's flat bonus and the modifier."""

    die: str
    natural: int
    modifier: int
    total: int
    typed: bool
    clamped: bool


@dataclass(frozen=True)
class Roll:
    """A follow-up: a number, a picked name or a stepped die. `detail` says how it came about.

    A save also has the totals that it was rolled `against`, and whether it `passed`.
    """

    label: str
    value: int | str
    typed: bool
    detail: str
    against: str | None = None
    passed: bool | None = None

    def to_json(self) -> Json:
        roll = {"label": self.label, "value": self.value, "typed": self.typed}
        save = {"pass": self.against, "passed": self.passed} if self.against else {}
        return {**roll, "detail": self.detail, **save}


@dataclass(frozen=True)
class RolledEffect(Effect):
    """An effect with its dice rolled and its people named.

    `person` is the one it falls on where `on` names a role, if that name is known. An effect is
    `inferred` where only the text spoke of it. `note` is also kept with its marks.
    """

    rounds: int | None = None  # type: ignore[assignment]
    person: str | None = None
    inferred: bool = False
    marked_note: str | None = None

    def to_json(self) -> Json:
        more = those_set(
            totals=dict(self.totals),
            stacks=self.stacks,
            per="target" if self.per_target else None,
            on=self.on,
            person=self.person,
            note=self.note,
        )
        rounds = {"rounds": self.rounds} if self.until == "rounds" else {}
        return {"name": self.name, "until": self.until, **rounds, **more}


class ConfirmingRoll(NamedTuple):
    """The roll that decides whether there is a fumble at all: one if it lands in `against`."""

    dice: str
    natural: int
    total: int
    against: str
    confirmed: bool


class Link(NamedTuple):
    """A chained roll. `number` tells it from the fumble's others; `subtable` is None for again."""

    number: int
    subtable: str | None
    roll: TableRoll
    result: Result


class Telling(NamedTuple):
    """What it takes to put an outcome into words, beyond its own fields.

    The texts have marks. `placed` are the rolls that they hold, `beside` the other rolls, and
    `unrolled` is each follow-up that is left to the game master, with its formula. `link` is the
    chained roll that led here, and `links` are those that the outcome made. `heading` is its
    column, where an answer shows several.
    """

    text: str = ""
    ruling_text: str = ""
    placed: tuple[Roll, ...] = ()
    beside: tuple[Roll, ...] = ()
    unrolled: tuple[tuple[str, str], ...] = ()
    link: Link | None = None
    links: tuple[Link, ...] = ()
    heading: str = ""


_UNTOLD = Telling()


@dataclass(frozen=True)
class Outcome:
    """One thing that happens, if its still unknown `conditions` hold.

    `via` lists the results that led here, and is empty for a clause of the rolled cell itself.
    """

    id: str
    title: str | None
    conditions: Facts
    text: str
    kind: str | None
    ruling: bool
    ruling_text: str | None
    rolls: tuple[Roll, ...]
    effects: tuple[RolledEffect, ...]
    ends: tuple[str, ...]
    via: tuple[str, ...]
    kinds: tuple[str, ...] = ()
    telling: Telling = _UNTOLD

    def to_json(self) -> Json:
        return {
            "id": self.id,
            "title": self.title,
            "if": dict(self.conditions),
            "text": self.text,
            "kind": self.kind,
            "kinds": list(self.kinds),
            "ruling": self.ruling,
            "ruling_text": self.ruling_text,
            "rolls": [roll.to_json() for roll in self.rolls],
            "effects": [effect.to_json() for effect in self.effects],
            "ends": list(self.ends),
            "via": list(self.via),
        }


@dataclass(frozen=True)
class Fumble:
    """The whole answer: the author's cell as `result`, and what comes of it as `outcomes`.

    `remembered` and `implied` are the words that nobody typed and that changed it: those of the
    party, and those that follow from an effect. `missing` are the dice and number inputs that a
    follow-up lacked.
    """

    system: str
    column: Mapping[str, str]
    roll: TableRoll | None
    result: Result
    outcomes: tuple[Outcome, ...]
    who: str | None
    target: str | None
    confirm: ConfirmingRoll | None = None
    remembered: tuple[str, ...] = ()
    implied: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()

    def given(self, facts: Facts) -> "Fumble":
        """This fumble, with the same dice, once `facts` are known."""
        if not isinstance(facts, Mapping) or not all(type(v) is bool for v in facts.values()):
            example = "{'shield': False}"
            raise UsageError(f"facts should map names to True or False, like {example}: {facts!r}")
        outcomes = tuple(
            replace(outcome, conditions=unknown)
            for outcome in self.outcomes
            if (unknown := still_unknown(outcome.conditions, facts)) is not None
        )
        return replace(self, outcomes=outcomes)

    def to_json(self) -> Json:
        confirm = self.confirm
        return {
            "system": self.system,
            "column": dict(self.column),
            "roll": dict(vars(self.roll)) if self.roll else None,
            "result": {"id": self.result.id, "title": self.result.title},
            "outcomes": [outcome.to_json() for outcome in self.outcomes],
            **those_set(
                who=self.who,
                target=self.target,
                confirm=confirm and {"natural": confirm.natural, "confirmed": confirm.confirmed},
                remembered=list(self.remembered),
                implied=list(self.implied),
            ),
        }


def those_set(**values: object) -> Json:
    return {key: value for key, value in values.items() if value}
