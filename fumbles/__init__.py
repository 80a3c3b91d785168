"""Resolve fumbles for tabletop games.

>>> import fumbles
>>> fumbles.roll("wall", "armed", "crowded", 13, seed=1).result.title
'Drop shield'
"""

# ruff: noqa: F405 (the names in __all__ come from api/library.py)
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "2.0.0"

__all__ = [  # noqa: RUF022 (grouped as in the manual)
    "load", "odds", "remedies", "roll", "track", "Tracker", "campaign", "campaigns", "Campaign",
    "Fumble", "Outcome", "Roll", "TableRoll", "Chance", "Odds", "Risk",
    "Chart", "Clause", "Column", "Dice", "Effect", "FollowUp", "Input", "Result", "Row", "Table",
    "FumbleError", "FightError", "MissingChoiceError", "NotationError", "Problem", "StoreError",
    "TableError", "UsageError",
]  # fmt: skip

if TYPE_CHECKING:
    from fumbles.api.library import *  # noqa: F403
else:
    # The API is imported on first use, so that the command line pays only for what it runs.
    def __getattr__(name: str) -> object:
        if name in __all__:
            return getattr(import_module("fumbles.api.library"), name)
        raise AttributeError(f"module 'fumbles' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
