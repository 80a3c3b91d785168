"""Gives a new table its place among the user's own."""

import re
from pathlib import Path

from fumbles.catalog import names
from fumbles.catalog.folders import user_folder
from fumbles.catalog.saving import exists_error, save
from fumbles.catalog.templates import first_lines
from fumbles.errors import FileError, UsageError
from fumbles.exports import our_yaml
from fumbles.hints import Command
from fumbles.resolve.situation import NO_CHANGES, Changes
from fumbles.spans import Text
from fumbles.text import fold, quoted

# Letters, digits and hyphens, but not a number, which would be taken for a roll.
_NAME = r"(?![0-9]+$)\w[\w-]{0,99}"


def place_for(name: str, overwrite: bool, flag: str = "") -> Path:
    """Where the user's table of that name goes. `flag` is what they would give another with."""
    if name in names.bundled():
        raise UsageError(f"{name} is a bundled table's name; pick another, like {flag}my-{name}")
    if not re.fullmatch(_NAME, name):
        advice = f"use letters, digits and hyphens, like {flag}our-fumbles"
        raise UsageError(f"{quoted(name)} cannot be typed as a table's name; {advice}")
    taken = names.known().get(name)
    if taken is None:
        return user_folder() / f"{name}.yaml"
    if not overwrite:
        raise exists_error(Path(taken))
    return Path(taken)


def start(name: str, base: str | None, remedies: Changes = NO_CHANGES) -> Path:
    """Write a new table: a blank one, one that extends `base`, or a copy of that example."""
    name = fold(name)
    if name in names.users():
        advice = Text("change it with '", Command(f"edit {name}"), "', or pick another name")
        raise FileError(Text(f"you have a table called {name} already; ", advice))
    path = place_for(name, overwrite=False)
    save(path, our_yaml.with_schema(first_lines(name, base, remedies)), overwrite=False)
    return path
