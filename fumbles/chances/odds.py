"""Holds a table's odds as data, and writes them as JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from fumbles.answer.fumble import without_empty
from fumbles.answer.rolls import Json
from fumbles.model.effects import Facts

ROLL_AGAIN = "roll-again"
"""The kind of a fumble that leads to another roll, on the same chart or on a subtable."""


@dataclass(frozen=True)
class Chance:
    """Gives a probability, exactly where that can be done.

    Attributes:
        chance: The probability, from 0 to 1.
        exact: The same as a fraction. It is None where the probability is no fraction, or is
            one of over 1,000 digits.
    """

    chance: float
    exact: Fraction | None

    def to_json(self) -> Json:
        """Return it as JSON data, with the fraction as text such as "1/20"."""
        exact = None
        if self.exact is not None:
            exact = f"{self.exact.numerator}/{self.exact.denominator}"
        return {"chance": self.chance, "exact": exact}


@dataclass(frozen=True)
class Risk:
    """Says how likely a result or a kind of harm is.

    Attributes:
        each: Its chance, given a fumble.
        at_least_once: The chance that it happens in all the attacks of all the rounds. It is
            None where the column's roll is no fumble.
    """

    each: Chance
    at_least_once: Chance | None

    def to_json(self) -> Json:
        """Return it as JSON data."""
        return {"each": self.each.to_json(), "at_least_once": _optional_json(self.at_least_once)}


@dataclass(frozen=True)
class Odds:
    """Gives the odds in one column of a table, for one number of attacks a round.

    Attributes:
        system: The table's name.
        column: The choices that pick the column.
        attacks: The number of attacks a round.
        rounds: The number of rounds.
        assumed: Each fact that was not stated, with the value that was used.
        any_fumble: The chance of at least one fumble, or None where the column's roll is no
            fumble.
        results: The risk of each result on the first roll, by its id.
        kinds: The risk of each kind of harm. It is empty for a table that gives no kinds.
        harm: The risk of any harm that is classified, or None for a table that gives no kinds.
        remedy: The remedy that these odds are for, where remedies are compared.
        taken_for_harmless: The ids of the results that count as harmless for want of a kind.
        unclassified: The ids of those that may do harm, of no kind that is known.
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
    taken_for_harmless: tuple[str, ...] = ()
    unclassified: tuple[str, ...] = ()

    def to_json(self) -> Json:
        """Return what `fumble odds --json` prints. It has `harm` only beside a `remedy`."""
        data: Json = {
            "system": self.system,
            "column": dict(self.column),
            "attacks": self.attacks,
            "rounds": self.rounds,
            "assumed": dict(self.assumed),
            "any_fumble": _optional_json(self.any_fumble),
            "results": {name: risk.to_json() for name, risk in self.results.items()},
            "kinds": {name: risk.to_json() for name, risk in self.kinds.items()},
        }
        data |= without_empty(
            taken_for_harmless=list(self.taken_for_harmless), unclassified=list(self.unclassified)
        )
        if self.remedy:
            data["remedy"] = self.remedy
            if self.harm:
                data["harm"] = self.harm.to_json()
        return data


def _optional_json(chance: Chance | None) -> Json | None:
    if chance is None:
        return None
    return chance.to_json()
