"""A resolved fumble, as data. Text and JSON are both views of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from fumbles.model import Effect, Facts, Result
from fumbles.model.fallbacks import still_unknown

Json = dict[str, Any]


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
    """A follow-up: a number, a picked name or a stepped die. `detail` says how it came about."""

    label: str
    value: int | str
    typed: bool
    detail: str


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
    effects: tuple[Effect, ...]
    ends: tuple[str, ...]
    via: tuple[str, ...]


@dataclass(frozen=True)
class Fumble:
    """The whole answer: the author's cell as `result`, and what comes of it as `outcomes`."""

    system: str
    column: Mapping[str, str]
    roll: TableRoll | None
    result: Result
    outcomes: tuple[Outcome, ...]
    who: str | None
    target: str | None

    def given(self, facts: Facts) -> "Fumble":
        """This fumble, with the same dice, once `facts` are known."""
        outcomes = tuple(
            replace(outcome, conditions=unknown)
            for outcome in self.outcomes
            if (unknown := still_unknown(outcome.conditions, facts)) is not None
        )
        return replace(self, outcomes=outcomes)

    def to_json(self) -> Json:
        return {
            "system": self.system,
            "column": dict(self.column),
            "roll": dict(vars(self.roll)) if self.roll else None,
            "result": {"id": self.result.id, "title": self.result.title},
            "outcomes": [_outcome_json(outcome) for outcome in self.outcomes],
            **_those_set(who=self.who, target=self.target),
        }


def _outcome_json(outcome: Outcome) -> Json:
    return {
        "id": outcome.id,
        "title": outcome.title,
        "if": dict(outcome.conditions),
        "text": outcome.text,
        "kind": outcome.kind,
        "ruling": outcome.ruling,
        "ruling_text": outcome.ruling_text,
        "rolls": [dict(vars(roll)) for roll in outcome.rolls],
        "effects": [_effect_json(effect) for effect in outcome.effects],
        "ends": list(outcome.ends),
    }


def _effect_json(effect: Effect) -> Json:
    per = "target" if effect.per_target else None
    return {
        "name": effect.name,
        "until": effect.until,
        **_those_set(totals=dict(effect.totals), stacks=effect.stacks, per=per),
    }


def _those_set(**values: object) -> Json:
    return {key: value for key, value in values.items() if value}
