"""Finds the table that a name or a path stands for, and looks after the user's own folder."""

import os
from contextlib import suppress
from pathlib import Path

from fumbles.catalog.compiled import bundled_table
from fumbles.catalog.names import System, known, locate, our_folder
from fumbles.errors import FumbleError, UsageError, check_argument, option
from fumbles.model import Table


def load(
    system: System,
    *,
    die: str | None = None,
    table: str | None = None,
    layout: str | None = None,
    encoding: str | None = None,
    join: bool = False,
    upper_bounds: bool = False,
) -> Table:
    """A bundled table, one of the user's, or a file. The options say how to read a file."""
    check_argument("system", system, (str, os.PathLike), "a table's name or a path")
    for name, text in {"die": die, "table": table, "layout": layout, "encoding": encoding}.items():
        check_argument(name, text, (str, type(None)), "text")
    check_argument("join", join, bool, "True or False")
    check_argument("upper_bounds", upper_bounds, bool, "True or False")
    path, selector = picked(system, table)

    def read() -> Table:
        from fumbles.catalog.reading import table_in
        from fumbles.readers.draft import Options

        return table_in(path, selector, Options(die, join, upper_bounds, layout, encoding))

    is_bundled = path.parent == our_folder() and not (selector or encoding)
    return bundled_table(path, read) if is_bundled else read()


def every_table() -> list[Table]:
    """Every table that has a name and loads."""
    tables = []
    for name in known():
        with suppress(FumbleError):
            tables.append(load(name))
    return tables


def picked(system: System, table: str | None) -> tuple[Path, str | None]:
    """The file, and the name of the table in it, given as `FILE#NAME` or on its own."""
    path, selector = locate(system)
    if selector and table:
        raise UsageError(f"the table is picked twice; keep #{selector} or {option('table', table)}")
    return path, selector or table
