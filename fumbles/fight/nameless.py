"""The latest roll that had no name.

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

    Each later step notes the `id`, which tells what has happened since. `words` are all that its
    corrections have said, and `scene` is the one that it was made in.
    """

    id: str
    recipe: Recipe
    words: tuple[str, ...]
    scene: tuple[str, ...]


def file_beside(store: Path) -> Path:
    """The file that holds the roll, followed by each of its corrections."""
    return store.with_name(f"{store.stem}-last-roll.json")


def keep_nameless(store: Path, rolls: list[Nameless]) -> None:
    """Make the last of `rolls` the last roll. With none, the store has the last roll."""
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
        with suppress(OSError):
            scratch.unlink()
        note_a_lost_roll(store)
        raise StoreError(f"cannot write {path} ({error.strerror})") from None


def note_a_lost_roll(store: Path) -> None:
    """Stop `but` from going to an earlier roll, with an empty file, which needs no room."""
    with suppress(OSError):
        file_beside(store).write_bytes(b"")
