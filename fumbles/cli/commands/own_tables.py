"""`fumble new`, `fumble edit` and `fumble check`."""

from collections.abc import Sequence

import click

from fumbles.catalog import names, starting
from fumbles.cli import asking, completion, options, screen
from fumbles.cli.session import Source
from fumbles.errors import FileError, UsageError, command
from fumbles.wording.tables import size_of


@click.command(
    cls=options.Command,
    epilog="""
    fumble new brawl
    fumble new ours --from wall
    fumble new heroic --from heroic
    """,
)
@click.argument("name")
@click.option(
    "--from",
    "base",
    metavar="SYSTEM",
    shell_complete=completion.systems,
    help=f"A table to change, or an example to copy: {', '.join(names.examples())}.",
)
def new(name: str, base: str | None) -> None:
    """Start a table of your own. It never replaces one."""
    path = starting.start(name, base)
    screen.say(f"Wrote {path}")
    screen.say(f"Change it with: {command(f'edit {path.stem}')}")


@click.command(cls=options.Command, epilog="fumble edit brawl")
@click.argument("name", shell_complete=completion.systems)
def edit(name: str) -> int:
    """Open one of your tables in your editor, and check it afterwards.

    The editor is the one that VISUAL or EDITOR names, or else the system's own.
    """
    path, _ = names.locate(name)
    if path in names.bundled().values():
        start = command(f"new my-{path.stem} --from {path.stem}")
        raise UsageError(f"{path.stem} is a bundled table; make it your own with '{start}'")
    if not path.is_file():
        raise UsageError(f"there is no file {path}; check the path, or see '{command('new')}'")
    while True:
        try:
            click.edit(filename=str(path))
        except click.ClickException as error:
            advice = f"set EDITOR to your editor's command, or open {path} yourself"
            raise FileError(f"{error.message}; {advice}") from None
        if _passes(Source(name)):
            return 0
        if not (screen.is_interactive() and asking.yes_or_no("Open it again?", default=True)):
            return 1


@click.command(
    cls=options.Command,
    epilog="""
    fumble check
    fumble check brawl.yaml
    fumble check notes.md --table Fumbles
    """,
)
@click.argument("files", nargs=-1, metavar="[FILE]...", shell_complete=completion.systems)
@options.source_options
def check(files: Sequence[str], source: Source) -> int:
    """Check table files, or every known table, and report all their problems."""
    screen.warn([] if files else names.hidden())
    passed = [_passes(source._replace(system=system)) for system in files or names.known()]
    return 0 if all(passed) else 1


def _passes(source: Source) -> bool:
    table = source.or_complain()
    if table is None:
        return False
    screen.warn(table.warnings)
    screen.warn(table.remarks, "note")
    gaps = table.reading.gaps if table.reading else ()
    for gap in gaps:
        screen.tell(gap.placed)
    if not gaps:
        screen.say(f"{source.system}: ok ({size_of(table)})")
    return not gaps
