"""Which file a name or a path stands for."""

import os
import re
from pathlib import Path

from fumbles.catalog.home import home
from fumbles.errors import NoHomeError, Problem, UsageError, command
from fumbles.text import fold, listed, quoted, suggestion

System = str | os.PathLike[str]

PACKAGE = Path(__file__).parents[1]
YAML_SUFFIXES = (".yaml", ".yml")

_PATH = r"(?!@|[^/\\]*=).*([/\\]|\.[^\W\d]\w*(#|$))"


def bundled() -> dict[str, Path]:
    return _tables_in(our_folder())


def examples() -> dict[str, Path]:
    """Tables to start from with `fumble new`. They are not systems."""
    return _tables_in(our_folder() / "examples")


def user_folder() -> Path:
    return home() / "tables"


def users() -> dict[str, Path]:
    try:
        return _tables_in(user_folder())
    except NoHomeError:
        return {}


def known() -> dict[str, Path]:
    """Every table that has a name: the bundled ones, which cannot be shadowed, then the user's."""
    ours = bundled()
    return ours | {name: path for name, path in users().items() if name not in ours}


def hidden() -> list[Problem]:
    """The user's tables that cannot be reached by name, because a bundled one has it."""
    theirs = users()
    message = "a bundled table has this name and comes first; rename the file"
    return [Problem(str(theirs[name]), 0, 0, message) for name in bundled() if name in theirs]


def is_path(word: str) -> bool:
    return not word.isalnum() and bool(re.match(_PATH, word))


def is_system(word: str) -> bool:
    return is_path(word) or named(word) is not None


def named(name: str) -> Path | None:
    return bundled().get(fold(name)) or users().get(fold(name))


def locate(system: System) -> tuple[Path, str | None]:
    """The file, and the part of `FILE#NAME` that picks a table in it."""
    if isinstance(system, str) and not is_path(system):
        if path := named(system):
            return path, None
        if "=" not in system or not os.path.lexists(system.partition("#")[0]):
            raise UsageError(_unknown(system))
    typed = os.path.expanduser(system)  # noqa: PTH111 (Path's raises on an unknown user)
    if not os.path.lexists(typed):
        marks = [index for index, char in enumerate(typed) if char == "#"]
        for index in reversed(marks):
            if os.path.lexists(typed[:index]):
                return Path(typed[:index]), typed[index + 1 :] or None
    return Path(typed), None


def base_of(name: str) -> Path:
    """The file that `extends: name` means."""
    if path := named(name):
        return path
    names = known()
    if is_path(name):
        fault = f"'extends' takes a table's name, never a path such as {quoted(name)}"
        raise UsageError(f"{fault}; give that file a name with '{command('import')}'")
    unknown = f"there is no table {quoted(name)} to extend{suggestion(name, names)}"
    raise UsageError(f"{unknown}; {_how_to_copy(name) or f'use {listed(names)}'}")


def _unknown(name: str) -> str:
    names = known()
    files = (path for path in (f"{name}.yaml", f"./{name}") if os.path.lexists(path))
    advice = _how_to_copy(name) or f"start with {listed([*names, next(files, 'a path to a file')])}"
    return f"there is no system called {quoted(name)}{suggestion(name, names)}; {advice}"


def _how_to_copy(name: str) -> str | None:
    copy = command(f"new {fold(name)} --from {fold(name)}")
    return f"it is an example, so make it yours with '{copy}'" if fold(name) in examples() else None


def our_folder() -> Path:
    installed = PACKAGE / "tables"
    return installed if installed.is_dir() else PACKAGE.parent / "tables"


def _tables_in(folder: Path) -> dict[str, Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return {}
    tables: dict[str, Path] = {}
    for path in paths:
        if path.suffix.lower() in YAML_SUFFIXES and not path.name.startswith("."):
            tables.setdefault(fold(path.stem), path)
    return tables
