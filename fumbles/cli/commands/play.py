"""`fumble play`."""

import sys

import click

from fumbles.cli import completion, options, parsing, terminal
from fumbles.cli.game import Game
from fumbles.cli.seat import Seat
from fumbles.errors import UsageError
from fumbles.session.requests import Source


@click.command(
    cls=parsing.Command,
    epilog="""
    fumble play wall
    fumble play notes.md --table Fumbles
    """,
)
@click.argument("name", required=False, metavar="[SYSTEM]", shell_complete=completion.systems)
@options.system_option
@options.seed_option
@options.source_options
@click.pass_obj
def play(seat: Seat, name: str | None, source: Source, seed: int | None) -> None:
    """Open a prompt for rolls and the fight. Type 'help' there. It also takes piped lines."""
    if name and source.system:
        raise UsageError("the system is given twice; keep one")
    every_command = click.get_current_context().find_root().command
    game = Game(every_command, seed)
    system = name or source.system or seat.session.default.system
    if system:
        game.use(source._replace(system=system))
    if not terminal.is_interactive():
        game.play(sys.stdin)
        return
    # prompt_toolkit takes longer to import than all else together, and piped lines do without it.
    from fumbles.cli.line_editor import typed_lines

    game.play(typed_lines(game))
