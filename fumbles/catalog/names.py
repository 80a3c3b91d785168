"""Where tables live, and which file a name or a path stands for."""

import os
import re
from contextlib import suppress
from pathlib import Path

from fumbles.errors import NoHomeError, Problem, UsageError
from fumbles.marks import Command, Option, Text
from fumbles.model.tables import Source
from fumbles.text import fold, listed, quoted, suggestion

YAML_SUFFIXES = (".yaml", ".yml")

# A slash, or an ending such as `.md` before any `#NAME`. `@Bran/bow` and `ally=A/B` are words.
_PATH = r"(?!@|[^/\\]*=).*([/\\]|\.[^\W\d]\w*(#|$))"

_PACKAGE = Path(__file__).parents[1]
# The bundled tables are inside an installed package, and beside that of a checkout.
BUNDLED_FOLDER = (_PACKAGE if (_PACKAGE / "tables").is_dir() else _PACKAGE.parent) / "tables"
_EXAMPLES_FOLDER = BUNDLED_FOLDER / "examples"


def home() -> Path:
    """The user's data folder, which `FUMBLE_HOME` can move."""
    with suppress(KeyError, RuntimeError):
        if folder := os.environ.get("FUMBLE_HOME"):
            return Path(folder).expanduser()
        from platformdirs import user_data_path  # The wheel's build runs without it.

        path = user_data_path("fumble", appauthor=False)
        # A `~` that could not be expanded would otherwise become a folder of that name.
        if not str(path).startswith("~"):
            return path
    raise NoHomeError("set FUMBLE_HOME to a folder for fumble to use, as you have no home folder")


def user_folder() -> Path:
    return home() / "tables"


def bundled() -> dict[str, Path]:
    """The three house rules, by name."""
    return _tables_in(BUNDLED_FOLDER)


def examples() -> dict[str, Path]:
    """Our own tables, by name. One of the user's takes the place of its namesake."""
    return _tables_in(_EXAMPLES_FOLDER)


def users() -> dict[str, Path]:
    with suppress(NoHomeError):
        return _tables_in(user_folder())
    return {}


def known() -> dict[str, Path]:
    """The tables for a command that names none: the house rules, and then the user's."""
    ours = bundled()
    return ours | users() | ours


def every() -> dict[str, Path]:
    """Every table that has a name, with the examples last."""
    in_play = known()
    return in_play | {name: path for name, path in examples().items() if name not in in_play}


def is_ours(path: Path) -> bool:
    """Whether that file comes with fumble."""
    return path.parent == BUNDLED_FOLDER or is_an_example(path)


def is_an_example(path: Path) -> bool:
    return path.parent == _EXAMPLES_FOLDER


def hidden() -> list[Problem]:
    """The user's tables that cannot be reached by name, because a bundled one has it."""
    message = "a bundled table has this name and comes first; rename the file"
    return [
        Problem(str(path), 0, 0, message) for name, path in users().items() if name in bundled()
    ]


def is_path(word: str) -> bool:
    """Whether `word` is written like a path, whether or not there is such a file."""
    return re.match(_PATH, word) is not None


def is_system(word: str) -> bool:
    return is_path(word) or named(word) is not None


def named(name: str) -> Path | None:
    """The file of the table with that name, if there is one."""
    return None if is_path(name) else bundled().get(fold(name)) or every().get(fold(name))


def locate(source: Source) -> tuple[Path, str | None]:
    """Find the file, and which table in it is meant, as given by `FILE#NAME` or by `table`."""
    system = source.system
    if path := named(system):
        return path, source.table
    # `a=b.md` is written like a word, and is taken for a file only if there is one.
    if not (is_path(system) or ("=" in system and os.path.lexists(system.partition("#")[0]))):
        files = filter(os.path.lexists, [f"{system}.yaml", f"./{system}"])
        advice = f"start with {listed([*every(), next(files, 'a path to a file')])}"
        raise _unknown(system, f"there is no table called {quoted(system)}", advice)
    file = typed = os.path.expanduser(system)  # noqa: PTH111 (never raises)
    # A `#` may be part of the file's own name, so the longest name that exists wins.
    while not os.path.lexists(file):
        if "#" not in file:
            return Path(typed), source.table
        file, _, _ = file.rpartition("#")
    selector = typed.removeprefix(file).removeprefix("#")
    if selector and source.table:
        cause = f"the table is picked twice; keep #{selector} or "
        raise UsageError(cause + Option("table", source.table))
    return Path(file), selector or source.table


def base_of(name: str) -> Path:
    """The file that `extends: name` means."""
    if path := named(name):
        return path
    if is_path(name):
        cause = f"'extends' takes a table's name, never a path such as {quoted(name)}"
        raise UsageError(Text(f"{cause}; give that file a name with '", Command("import"), "'"))
    raise _unknown(name, f"there is no table {quoted(name)} to extend", f"use {listed(every())}")


def _unknown(name: str, cause: str, advice: str) -> UsageError:
    return UsageError(f"{cause}{suggestion(name, every())}; {advice}")


def _tables_in(folder: Path) -> dict[str, Path]:
    tables: dict[str, Path] = {}
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            if path.suffix.lower() in YAML_SUFFIXES and not path.name.startswith("."):
                tables.setdefault(fold(path.stem), path)
    return tables
