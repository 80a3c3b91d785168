"""The last roll, if that had no name.

It is no step of the fight, so it has a small file of its own beside the store. A first roll can
then be put right without SQLite, and without making a store or upgrading one.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from fumbles.errors import StoreError
from fumbles.fight.recipes import Recipe


class Nameless(TypedDict):
    """A roll with no name, or a correction of one.

    `words` are all that its corrections have said. The others are the fight's at that time.
    """

    recipe: Recipe
    words: tuple[str, ...]
    scene: tuple[str, ...]
    moment: tuple[int, int]
    steps: int


def file_beside(store: Path) -> Path:
    """The file that holds the roll, followed by each of its corrections."""
    return store.with_name(f"{store.stem}-last-roll.json")


def keep_nameless(store: Path, rolls: list[Nameless]) -> None:
    """Make the last of `rolls` the last roll. With none, that is the last one with a name."""
    path = file_beside(store)
    if not rolls:
        with suppress(OSError):
            path.unlink()
        return
    scratch = path.with_suffix(f".{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.write_text(json.dumps(rolls), "utf-8")
        scratch.replace(path)
    except OSError as error:
        # An empty file needs no room, and stops `but` from going to an earlier roll.
        with suppress(OSError):
            scratch.unlink(missing_ok=True)
            path.write_bytes(b"")
        raise StoreError(f"cannot write {path} ({error.strerror})") from None
