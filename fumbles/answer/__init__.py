"""What was rolled, as data. Text and JSON are both views of it."""

from fumbles.answer.fumble import (
    JUST_A_MISS,
    Fumble,
    Outcome,
    RolledEffect,
    Telling,
    Unrolled,
    without_empty,
)
from fumbles.answer.rolls import ChainedRoll, ConfirmingRoll, Json, Roll, TableRoll

__all__ = [
    "JUST_A_MISS",
    "ChainedRoll",
    "ConfirmingRoll",
    "Fumble",
    "Json",
    "Outcome",
    "Roll",
    "RolledEffect",
    "TableRoll",
    "Telling",
    "Unrolled",
    "without_empty",
]
