"""`fumble new`, `fumble edit` and `fumble check`: the commands for a table's author."""

from collections.abc import Sequence
from pathlib import Path

import click

from fumbles.catalog import names, own_tables
from fumbles.cli import completion, finding, options, parsing, paths
from fumbles.cli.editor import open_in_an_editor
from fumbles.cli.shell import FAILED, Shell
from fumbles.errors import UsageError
from fumbles.marks import Command, Text
from fumbles.model.tables import Source
from fumbles.resolve.situation import read_changes
from fumbles.text import quoted
from fumbles.wording.tables import size_of, understood_rows


@click.command(
    cls=parsing.HelpfulCommand,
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
    metavar="SYSTEM",
    shell_complete=completion.bases,
    help=f"A table to change, or an example to copy: {', '.join(names.examples())}.",
)
@click.option("--confirm", type=int, metavar="N", help="A second roll must miss too, where N hits.")
@click.option("--first-only", is_flag=True, help="Only a round's first attack can fumble.")
@click.pass_obj
def new(shell: Shell, name: str, base: str | None, confirm: int | None, first_only: bool) -> None:
    """Start a table of your own, with any remedies written down. It never replaces one."""
    path = own_tables.start(name, base, read_changes(confirm=confirm, first_only=first_only))
    shell.screen.say(f"Wrote {path}")
    shell.screen.say("Change it with: " + Command(f"edit {path.stem}"))


@click.command(cls=parsing.HelpfulCommand, epilog="fumble edit brawl")
@click.argument("name", shell_complete=completion.systems)
@click.pass_obj
def edit(shell: Shell, name: str) -> int:
    """Open one of your tables in your editor, and check it afterwards.

    The editor is the one that VISUAL or EDITOR names, or else the system's own.
    """
    path = _editable(name)
    open_in_an_editor(path)
    while not _passes(shell, Source(name)):
        if not (shell.can_ask and shell.confirm("Open it again?")):
            return FAILED
        open_in_an_editor(path)
    return 0


@click.command(
    cls=parsing.HelpfulCommand,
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
    """Check table files, or every known table, and report all their problems.

    Where a table's rows have no effect keys, it lists what their words were understood to do.
    """
    files = [file for pattern in files for file in paths.matching(pattern)]
    if not files:
        shell.warn(names.hidden())
        files = list(names.known())
    passed = [_passes(shell, source._replace(system=file)) for file in files]
    if not all(passed):
        return FAILED
    return 0


def _editable(name: str) -> Path:
    path = names.locate(Source(name))[0]
    if path in names.bundled().values():
        start = Command(f"new my-{path.stem} --from {path.stem}")
        advice = Text("make it your own with '", start, "'")
        raise UsageError(Text(f"{path.stem} is a bundled table; ", advice))
    if not path.is_file():
        advice = Text("check the path, or see '", Command("new"), "'")
        raise UsageError(Text(f"there is no file {path}; ", advice))
    return path


def _passes(shell: Shell, source: Source) -> bool:
    """Report all that there is to say of a table, and say whether it is sound."""
    table = finding.load_or_complain(shell, source)
    if table is None:
        return False
    shell.screen.warn(table.warnings)
    shell.screen.warn(table.remarks, label="note")
    if table.reading and table.reading.gaps:
        for gap in table.reading.gaps:
            shell.screen.tell(gap.placed)
        return False
    name = f"{quoted(table.title)}, " if table.reading else ""
    shell.screen.say(f"{source.system}: ok ({name}{size_of(table)})")
    shell.screen.show(understood_rows(table))
    return True
