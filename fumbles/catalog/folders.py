"""Where the user's own tables and campaigns live."""

import os
from pathlib import Path

from fumbles.errors import NoHomeError


def home() -> Path:
    """The user's data folder, which `FUMBLE_HOME` can move."""
    try:
        path = _named_home() or _usual_home()
    except (KeyError, RuntimeError):
        raise _no_home() from None
    # A `~` that could not be expanded would otherwise become a folder of that name.
    if str(path).startswith("~"):
        raise _no_home()
    return path


def user_folder() -> Path:
    """The folder of the user's own tables."""
    return home() / "tables"


def _named_home() -> Path | None:
    folder = os.environ.get("FUMBLE_HOME")
    if not folder:
        return None
    return Path(folder).expanduser()


def _usual_home() -> Path:
    # With `FUMBLE_HOME` set, a named roll is spared these 5 ms.
    from platformdirs import user_data_path

    return user_data_path("fumble", appauthor=False)


def _no_home() -> NoHomeError:
    return NoHomeError("set FUMBLE_HOME to a folder for fumble to use, as you have no home folder")
