"""Where the user's own tables and fights live."""

import os
from pathlib import Path

from fumbles.errors import NoHomeError


def home() -> Path:
    folder = os.environ.get("FUMBLE_HOME")
    try:
        path = Path(os.path.expanduser(folder)) if folder else _data_folder()  # noqa: PTH111
    except (KeyError, RuntimeError):
        path = None
    # A `~` that could not be expanded would otherwise become a folder of that name.
    if path is None or str(path).startswith("~"):
        raise NoHomeError(
            "set FUMBLE_HOME to a folder for fumble to use, as you have no home folder"
        )
    return path


def store_path() -> Path:
    return home() / "fights.sqlite"


def _data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("fumble", appauthor=False)
