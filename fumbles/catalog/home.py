"""Where the user's own tables and fights live."""

import os
from pathlib import Path


def home() -> Path:
    if folder := os.environ.get("FUMBLE_HOME"):
        return Path(os.path.expanduser(folder))  # noqa: PTH111 (Path's raises on an unknown user)
    from platformdirs import user_data_path

    return user_data_path("fumble", appauthor=False)


def store_path() -> Path:
    return home() / "fights.sqlite"
