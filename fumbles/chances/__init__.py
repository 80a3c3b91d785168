"""This package works out a table's exact odds. Nothing is sampled.

`counting` puts the `Odds` together, and `remedies` does so for each way of softening a rule.
The chance of a fumble and of each result comes from `rolls`. That of each kind of harm comes
from `kinds`, which follows results through their saves (`courses`) and further rolls (`chains`).
"""

from fumbles.chances.odds import ROLL_AGAIN, Chance, Odds, Risk
from fumbles.model.effects import HARMLESS, UNCLASSIFIED

__all__ = ["HARMLESS", "ROLL_AGAIN", "UNCLASSIFIED", "Chance", "Odds", "Risk"]
