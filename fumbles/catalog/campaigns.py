"""The user's campaigns: which there are, which is the current one, and each one's usual table.

Both of those are one line in a small file, so that a roll learns them without opening a store.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from fumbles.catalog import names
from fumbles.catalog.loading import load_table
from fumbles.catalog.names import home
from fumbles.catalog.saving import save
from fumbles.errors import StoreError, UsageError
from fumbles.marks import Command, Text
from fumbles.model.tables import Source
from fumbles.text import fold, one_line, quoted, slug

DEFAULT = "default"
"""The campaign that is always there. Its files lie in the data folder itself."""

OVERRIDE = "FUMBLE_CAMPAIGN"
"""The variable that names a campaign in place of the current one."""

# Windows allows no folder called `con` or `nul`, so no folder has a campaign's bare name.
_FOLDER_PREFIX = "campaign-"
_CURRENT_FILE = "current-campaign.txt"
_SYSTEM_FILE = "usual-table.txt"
_STORE_FILE = "fights.sqlite"
_LONGEST_NAME = 50


@dataclass(frozen=True)
class Campaign:
    """A campaign, which has a party and fights of its own.

    Attributes:
        name: The one word that it goes by.
        system: The name or the path of its usual table, if it has one.
        current: Whether it is the one that the commands use.
    """

    name: str
    system: str | None
    current: bool

    def to_json(self) -> dict[str, object]:
        return dict(vars(self))


def checked_name(text: str) -> str:
    """`text` as a campaign's name: `Curse of Strahd` becomes `curse-of-strahd`."""
    typed = one_line(text)
    if "/" in typed or "\\" in typed or typed.startswith((".", "~")):
        raise UsageError(f"{quoted(text)} is a path, and a campaign has a name; use one like keep")
    name = slug(typed)
    if not 1 <= len(name) <= _LONGEST_NAME:
        advice = f"use 1 to {_LONGEST_NAME} letters and digits, like keep"
        raise UsageError(f"{quoted(text)} cannot name a campaign; {advice}")
    return name


def current() -> str:
    """The name of the campaign that `FUMBLE_CAMPAIGN` gives, or that was last switched to."""
    if overriding := os.environ.get(OVERRIDE):
        try:
            return checked_name(overriding)
        except UsageError as error:
            raise StoreError(f"{OVERRIDE} is wrong: " + error.message) from None
    path = home() / _CURRENT_FILE
    try:
        return checked_name(_line_in(path) or DEFAULT)
    except UsageError:
        advice = Text("pick one with '", Command("campaign NAME"), "'")
        raise StoreError(Text(f"{path} names no campaign; ", advice)) from None


def chosen(name: str | None) -> str:
    """The campaign of that name, or with None the current one."""
    return current() if name is None else checked_name(name)


def known() -> list[str]:
    """The name of every campaign, with the default one first."""
    folders = sorted(home().glob(f"{_FOLDER_PREFIX}*/"))
    others = [fold(folder.name.removeprefix(_FOLDER_PREFIX)) for folder in folders]
    return [DEFAULT, *(name for name in others if name == slug(name) and name != DEFAULT)]


def every(in_use: str) -> list[Campaign]:
    """Every campaign. The one that is `in_use` is listed even if nothing is stored in it yet."""
    return [described(name, in_use) for name in dict.fromkeys([*known(), in_use])]


def described(name: str, in_use: str) -> Campaign:
    return Campaign(name, system_of(name), current=name == in_use)


def store_path(name: str | None) -> Path:
    """The file that holds a campaign's party and fights."""
    return _folder(chosen(name)) / _STORE_FILE


def system_of(name: str) -> str | None:
    """The name or the path of a campaign's usual table."""
    return _line_in(_folder(name) / _SYSTEM_FILE) or None


def take_up(name: str, system: str | None, switch: bool) -> None:
    """Start a campaign if it is new, make any `system` its usual table, and `switch` to it.

    The table must load. With an empty `system`, the campaign has none.
    """
    if system:
        load_table(Source(system))
        if not names.named(system):
            # It must still be found from another folder.
            system = str(Path(system).expanduser().absolute())
    if system is not None or not _folder(name).is_dir():
        save(_folder(name) / _SYSTEM_FILE, f"{system or ''}\n", overwrite=True)
    if switch:
        save(home() / _CURRENT_FILE, f"{name}\n", overwrite=True)


def _folder(name: str) -> Path:
    return home() if name == DEFAULT else home() / f"{_FOLDER_PREFIX}{name}"


def _line_in(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", errors="replace").strip()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise StoreError(f"cannot read {path} ({error.strerror}); allow reading it") from None
