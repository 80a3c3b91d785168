"""Exact odds, as data. Nothing is sampled."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from fumbles.answer import Json, those_set
from fumbles.model import Facts

HARMLESS = "harmless"
ROLL_AGAIN = "roll-again"
UNCLASSIFIED = "unclassified"


@dataclass(frozen=True)
class Chance:
    """A probability. `exact` is None where it is no fraction, or one of over 1,000 digits."""

    chance: float
    exact: Fraction | None

    def to_json(self) -> Json:
        exact = self.exact
        text = None if exact is None else f"{exact.numerator}/{exact.denominator}"
        return {"chance": self.chance, "exact": text}


@dataclass(frozen=True)
class Risk:
    """The chance of something in `each` fumble, and `at_least_once` in all the attacks."""

    each: Chance
    at_least_once: Chance | None

    def to_json(self) -> Json:
        once = self.at_least_once
        return {"each": self.each.to_json(), "at_least_once": once and once.to_json()}


@dataclass(frozen=True)
class Odds:
    """The odds in one column, for one number of attacks a round.

    `kinds` is empty for a table that gives none, and `harm`, the risk of any kind of harm, is
    then None. `any_fumble` is None where the column's roll is no fumble. `remedy` is set only
    where remedies are compared.
    """

    system: str
    column: Mapping[str, str]
    attacks: int
    rounds: int
    assumed: Facts
    any_fumble: Chance | None
    results: Mapping[str, Risk]
    kinds: Mapping[str, Risk]
    harm: Risk | None = None
    remedy: str | None = None

    def to_json(self) -> Json:
        return {
            "system": self.system,
            "column": dict(self.column),
            "attacks": self.attacks,
            "rounds": self.rounds,
            "assumed": dict(self.assumed),
            "any_fumble": self.any_fumble and self.any_fumble.to_json(),
            "results": {name: risk.to_json() for name, risk in self.results.items()},
            "kinds": {name: risk.to_json() for name, risk in self.kinds.items()},
            **those_set(remedy=self.remedy, harm=self.remedy and self.harm and self.harm.to_json()),
        }
