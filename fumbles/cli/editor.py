"""Opens a file in the user's editor, and waits until they have closed it."""

import os
import subprocess
import sys
from pathlib import Path

import click

from fumbles.errors import FileError


def open_in_an_editor(path: Path) -> None:
    """Run the editor that VISUAL or EDITOR names, or else the system's own."""
    named = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    try:
        if named and sys.platform == "win32":
            _run_as_windows_would(named, path)
        else:
            click.edit(filename=str(path))
    except click.ClickException as error:
        raise _failure(error.message, path) from None
    except ValueError:
        raise _failure(f"{named} leaves a quote open", path) from None


def _run_as_windows_would(editor: str, path: Path) -> None:
    """click would drop the backslashes of a path, and miss a script such as `code.cmd`."""
    command = editor
    if os.path.isfile(editor):  # noqa: PTH113 (never raises)
        command = f'"{editor}"'
    if subprocess.call(f'{command} "{path}"', shell=True):
        raise _failure(f"{editor} failed", path)


def _failure(cause: str, path: Path) -> FileError:
    return FileError(f"{cause}; set EDITOR to your editor's command, or open {path} yourself")
