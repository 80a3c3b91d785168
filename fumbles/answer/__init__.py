"""What was rolled, as data. Text and JSON are both views of it."""

from fumbles.answer.fumble import (
    JUST_A_MISS,
    Fumble,
    OtherWay,
    Outcome,
    RolledEffect,
    Telling,
    Unrolled,
    without_empty,
)
from fumbles.answer.rolls import (
    AGAIN,
    ChainedRoll,
    ConfirmingRoll,
    Face,
    Json,
    Picked,
    Roll,
    TableRoll,
)

__all__ = [
    "AGAIN",
    "JUST_A_MISS",
    "ChainedRoll",
    "ConfirmingRoll",
    "Face",
    "Fumble",
    "Json",
    "OtherWay",
    "Outcome",
    "Picked",
    "Roll",
    "RolledEffect",
    "TableRoll",
    "Telling",
    "Unrolled",
    "without_empty",
]
