"""Resolve fumbles for tabletop games.

>>> import fumbles
>>> fumbles.roll("wall", "armed", "crowded", 13, seed=1).result.title
'Drop shield'
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.0.0"

if TYPE_CHECKING:
    from fumbles.api import *  # noqa: F403
else:
    # The API is imported on first use, so that the command line pays only for what it runs.
    def __getattr__(name: str) -> object:
        if name in ("load", "roll", "odds", "__all__") or name[0].isupper():
            return getattr(import_module("fumbles.api"), name)
        raise AttributeError(f"module 'fumbles' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*import_module("fumbles.api").__all__, "__version__"]
