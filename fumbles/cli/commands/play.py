"""`fumble play`."""

import sys

import click

from fumbles.cli import completion, options, screen
from fumbles.cli.game import Game
from fumbles.cli.session import Source, session
from fumbles.errors import UsageError


@click.command(
    cls=options.Command,
    epilog="""
    fumble play wall
    fumble play notes.md --table Fumbles
    """,
)
@click.argument("name", required=False, metavar="[SYSTEM]", shell_complete=completion.systems)
@options.system_option
@options.seed_option
@options.source_options
def play(name: str | None, source: Source, seed: int | None) -> None:
    """Open a prompt for rolls and the fight. Type 'help' there. It also takes piped lines."""
    if name and source.system:
        raise UsageError("the system is given twice; keep one")
    game = Game(seed)
    if system := name or source.system or session().source.system:
        game.use(source._replace(system=system))
    if screen.is_interactive():
        from fumbles.cli.prompt import prompted_lines

        game.play(prompted_lines(game))
    else:
        game.play(sys.stdin)
