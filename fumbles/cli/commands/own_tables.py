"""`fumble new`, `fumble edit` and `fumble check`: the commands for a table's author."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from glob import glob
from pathlib import Path

import click

from fumbles.catalog import names, own_tables
from fumbles.catalog.loading import load_table
from fumbles.cli import completion, options
from fumbles.cli.options import HelpfulCommand, with_home
from fumbles.cli.shell import FAILED, Shell, status_for
from fumbles.errors import FileError, FumbleError, UsageError
from fumbles.marks import Command, Text
from fumbles.model.tables import Source
from fumbles.resolve.situation import read_changes
from fumbles.text import quoted
from fumbles.wording.tables import size_of, understood_rows


@click.command(
    cls=HelpfulCommand,
    epilog="""
    fumble new brawl
    fumble new ours --from wall
    fumble new kinder --from wall --confirm 11 --first-only
    fumble new heroic --from heroic
    """,
)
@click.argument("name")
@click.option(
    "--from",
    "base",
    metavar="TABLE",
    shell_complete=completion.systems,
    help=f"A table to change, or an example to copy: {', '.join(names.examples())}.",
)
@click.option("--confirm", type=int, metavar="N", help="A second roll must miss too, where N hits.")
@click.option("--first-only", is_flag=True, help="Only a round's first attack can fumble.")
@click.pass_obj
def new(shell: Shell, name: str, base: str | None, confirm: int | None, first_only: bool) -> None:
    """Start a table of your own, in your data folder. It never replaces one.

    --confirm and --first-only write a softer rule into it. A table of yours takes the place of an
    example that has its name.
    """
    path = own_tables.start(name, base, read_changes(confirm=confirm, first_only=first_only))
    shell.screen.say(f"Wrote {path}")
    shell.screen.say("Change it with: " + Command(f"edit {path.stem}"))


@click.command(cls=HelpfulCommand, epilog="fumble edit brawl")
@click.argument("name", shell_complete=completion.systems)
@click.pass_obj
def edit(shell: Shell, name: str) -> int:
    """Open one of your tables in your editor, and check it afterwards.

    The editor is the one that VISUAL or EDITOR names, or else the system's own.
    """
    path = _editable(name)
    _open_in_an_editor(path)
    while _checked(shell, Source(name)) != 0:
        if not (shell.can_ask and shell.confirm("Open it again?")):
            return FAILED
        _open_in_an_editor(path)
    return 0


@click.command(
    cls=HelpfulCommand,
    epilog="""
    fumble check
    fumble check brawl.yaml
    fumble check notes.md --table Fumbles
    """,
)
@click.argument("files", nargs=-1, metavar="[FILE]...", shell_complete=completion.systems)
@options.source_options
@click.pass_obj
def check(shell: Shell, files: Sequence[str], source: Source) -> int:
    """Check table files, or all your own and the house rules, and report all their problems.

    Where a table's rows have no effect keys, it lists what their words were understood to do.
    """
    files = [file for pattern in files for file in _matching(pattern)]
    if not files:
        shell.warn(names.hidden())
        files = list(names.known())
    return max(_checked(shell, source._replace(system=file)) for file in files)


def _editable(name: str) -> Path:
    path = names.locate(Source(name))[0]
    if names.is_ours(path):
        start = Command(f"new my-{path.stem} --from {path.stem}")
        advice = Text("make it your own with '", start, "'")
        raise UsageError(Text(f"{path.stem} is a bundled table; ", advice))
    if not path.is_file():
        advice = Text("check the path, or see '", Command("new"), "'")
        raise UsageError(Text(f"there is no file {path}; ", advice))
    return path


def _checked(shell: Shell, source: Source) -> int:
    """Report all that there is to say of a table, and give the exit status for it."""
    try:
        table = load_table(source)
    except FumbleError as error:
        shell.screen.complain(error)
        return status_for(error)
    shell.screen.warn(table.warnings)
    shell.screen.warn(table.remarks, label="note")
    if table.reading and table.reading.gaps:
        for gap in table.reading.gaps:
            shell.screen.tell(gap.placed)
        return FAILED
    name = f"{quoted(table.title)}, " if table.reading else ""
    shell.screen.say(f"{source.system}: ok ({name}{size_of(table)})")
    shell.screen.show(understood_rows(table))
    return 0


def _open_in_an_editor(path: Path) -> None:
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


def _matching(pattern: str) -> list[str]:
    """The files that a pattern such as `out/*.json` stands for. Any other stands for itself."""
    if not re.search(r"[*?]", pattern) or os.path.lexists(pattern):
        return [pattern]
    # Brackets are common in the names of folders, and no wildcard on Windows.
    wildcards_only = with_home(pattern).replace("[", "[[]")
    return sorted(glob(wildcards_only)) or [pattern]  # noqa: PTH207 (takes an absolute pattern)
