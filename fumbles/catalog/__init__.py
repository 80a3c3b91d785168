"""A name or a path, to a table."""

import gc
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from fumbles import formats
from fumbles.catalog.home import home
from fumbles.errors import Problem, UsageError
from fumbles.formats.draft import Draft, Options
from fumbles.loader.files import read_bytes
from fumbles.model import Table
from fumbles.text import fold, listed, quoted, suggestion

System = str | os.PathLike[str]

_PACKAGE = Path(__file__).parents[1]
_PATH = re.compile(r"(?!@|[^/\\]*=).*([/\\]|\.[^\W\d]\w*(#|$))")


def load(system: System, *, die: str | None = None) -> Table:
    """A bundled table, one of the user's, or a file. `die` is for a file in another format."""
    path, selector = locate(system)
    return _load(path, selector, read_bytes(path), Options(die))


def draft(system: System, options: Options) -> Draft:
    """The table as it was read, before the loader's checks."""
    path, selector = locate(system)
    with _collector_paused():
        return formats.read(path, selector, read_bytes(path), options)


def checked(draft: Draft) -> Table:
    with _collector_paused():
        return draft.table()


def bundled() -> dict[str, Path]:
    installed = _PACKAGE / "tables"
    return _tables_in(installed if installed.is_dir() else _PACKAGE.parent / "tables")


def user_folder() -> Path:
    return home() / "tables"


def known() -> dict[str, Path]:
    """Every table that has a name: the bundled ones, which cannot be shadowed, then the user's."""
    ours = bundled()
    users = _tables_in(user_folder())
    return ours | {name: path for name, path in users.items() if name not in ours}


def hidden() -> list[Problem]:
    """The user's tables that cannot be reached by name, because a bundled one has it."""
    users = _tables_in(user_folder())
    message = "a bundled table has this name and comes first; rename the file"
    return [Problem(str(users[name]), 0, 0, message) for name in bundled() if name in users]


def is_path(word: str) -> bool:
    return bool(_PATH.match(word))


def is_system(word: str) -> bool:
    return is_path(word) or fold(word) in bundled() or fold(word) in known()


def locate(system: System) -> tuple[Path, str | None]:
    """The file, and the part of `FILE#NAME` that picks a table in it."""
    if isinstance(system, str) and not is_path(system):
        path = bundled().get(fold(system)) or known().get(fold(system))
        if path:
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


def _unknown(name: str) -> str:
    names = known()
    files = (path for path in (f"{name}.yaml", f"./{name}") if os.path.lexists(path))
    as_file = next(files, "a path to a file")
    unknown = f"there is no system called {quoted(name)}{suggestion(name, names)}"
    return f"{unknown}; start with {listed([*names, as_file])}"


def _tables_in(folder: Path) -> dict[str, Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return {}
    tables: dict[str, Path] = {}
    for path in paths:
        if path.suffix.lower() in formats.YAML_SUFFIXES and not path.name.startswith("."):
            tables.setdefault(fold(path.stem), path)
    return tables


# Keyed by the file's bytes, so the prompt answers quickly and still sees every edit.
@lru_cache(maxsize=2)
def _load(path: Path, selector: str | None, data: bytes, options: Options) -> Table:
    with _collector_paused():
        return formats.read(path, selector, data, options).table()


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading makes many objects and no garbage, so collecting would only rescan them."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
