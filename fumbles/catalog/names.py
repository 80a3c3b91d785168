"""Which file a name or a path stands for.

Paths are strings here, since importing pathlib would add a twentieth to the time of a plain roll.
"""

import os
import re
from typing import NamedTuple

from fumbles.errors import NoHomeError, Problem, UsageError
from fumbles.hints import Command, Option
from fumbles.spans import Text
from fumbles.text import fold, listed, quoted, suggestion

System = str | os.PathLike[str]
"""A table's name, or the path to its file."""

YAML_SUFFIXES = (".yaml", ".yml")

# A slash, or an ending such as `.md` before any `#NAME`. `@Bran/bow` and `ally=A/B` are words.
_PATH = r"(?!@|[^/\\]*=).*([/\\]|\.[^\W\d]\w*(#|$))"


class Location(NamedTuple):
    """A file, and the name or number that picks one table where it holds several."""

    file: str
    selector: str | None = None


def bundled_folder() -> str:
    """The folder of the bundled tables: inside an installed package, or beside a checkout's."""
    package = os.path.dirname(os.path.dirname(__file__))
    installed = os.path.join(package, "tables")
    if os.path.isdir(installed):
        return installed
    return os.path.join(os.path.dirname(package), "tables")


def bundled() -> dict[str, str]:
    """The tables that come with fumble, by name."""
    return _tables_in(bundled_folder())


def examples() -> dict[str, str]:
    """The tables to start from with `fumble new`, by name. They are not systems."""
    return _tables_in(os.path.join(bundled_folder(), "examples"))


def users() -> dict[str, str]:
    """The user's own tables, by name."""
    # A roll on a bundled table never gets here, and is spared pathlib.
    from fumbles.catalog.folders import user_folder

    try:
        return _tables_in(user_folder())
    except NoHomeError:
        return {}


def known() -> dict[str, str]:
    """Every table that has a name: the bundled ones, which cannot be shadowed, then the user's."""
    tables = bundled()
    for name, path in users().items():
        tables.setdefault(name, path)
    return tables


def hidden() -> list[Problem]:
    """The user's tables that cannot be reached by name, because a bundled one has it."""
    theirs = users()
    message = "a bundled table has this name and comes first; rename the file"
    return [
        Problem(theirs[name], line=0, column=0, message=message)
        for name in bundled()
        if name in theirs
    ]


def is_path(word: str) -> bool:
    """Whether `word` is written like a path, whether or not there is such a file."""
    return not word.isalnum() and re.match(_PATH, word) is not None


def is_system(word: str) -> bool:
    """Whether `word` could stand for a table."""
    return is_path(word) or named(word) is not None


def named(name: str) -> str | None:
    """The file of the table with that name, if there is one."""
    return bundled().get(fold(name)) or users().get(fold(name))


def locate(system: System, table: str | None = None) -> Location:
    """Find the file, and which table in it is meant, as given by `FILE#NAME` or by `table`."""
    location = _located(system)
    if location.selector and table:
        cause = f"the table is picked twice; keep #{location.selector} or "
        raise UsageError(Text(cause, Option("table", table)))
    return Location(location.file, location.selector or table)


def base_of(name: str) -> str:
    """The file that `extends: name` means."""
    path = named(name)
    if path:
        return path
    if is_path(name):
        cause = f"'extends' takes a table's name, never a path such as {quoted(name)}"
        raise UsageError(Text(f"{cause}; give that file a name with '", Command("import"), "'"))
    names = known()
    cause = f"there is no table {quoted(name)} to extend{suggestion(name, names)}"
    advice = _how_to_copy(name) or f"use {listed(names)}"
    raise UsageError(Text(f"{cause}; ", advice))


def _located(system: System) -> Location:
    if isinstance(system, str) and not is_path(system):
        path = named(system)
        if path:
            return Location(path)
        # `a=b.md` is written like a word, and is taken for a file only if there is one.
        file, _, _ = system.partition("#")
        if "=" not in system or not os.path.lexists(file):
            raise _unknown(system)
    typed = os.path.expanduser(system)
    # A `#` may be part of the file's own name, so the longest name that exists wins.
    file = typed
    while not os.path.lexists(file):
        if "#" not in file:
            return Location(typed)
        file, _, _ = file.rpartition("#")
    selector = typed.removeprefix(file).removeprefix("#")
    return Location(file, selector or None)


def _unknown(name: str) -> UsageError:
    names = known()
    cause = f"there is no system called {quoted(name)}{suggestion(name, names)}"
    files = [path for path in (f"{name}.yaml", f"./{name}") if os.path.lexists(path)]
    file = next(iter(files), "a path to a file")
    advice = _how_to_copy(name) or f"start with {listed([*names, file])}"
    return UsageError(Text(f"{cause}; ", advice))


def _how_to_copy(name: str) -> str:
    name = fold(name)
    if name not in examples():
        return ""
    copy = Command(f"new {name} --from {name}")
    return Text("it is an example, so make it yours with '", copy, "'")


def _tables_in(folder: str | os.PathLike[str]) -> dict[str, str]:
    try:
        files = sorted(os.listdir(folder))
    except OSError:
        return {}
    tables: dict[str, str] = {}
    for file in files:
        stem, suffix = os.path.splitext(file)
        if suffix.lower() in YAML_SUFFIXES and not file.startswith("."):
            tables.setdefault(fold(stem), os.path.join(folder, file))
    return tables
