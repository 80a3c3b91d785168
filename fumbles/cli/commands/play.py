"""`fumble play`."""

import sys

import click

from fumbles.cli import completion, options
from fumbles.cli.options import HelpfulCommand
from fumbles.cli.prompt import Prompt
from fumbles.cli.shell import Shell
from fumbles.errors import UsageError
from fumbles.model.tables import Source


@click.command(
    cls=HelpfulCommand,
    epilog="""
    fumble play wall
    fumble play notes.md --table Fumbles
    """,
)
@click.argument("name", required=False, metavar="[TABLE]", shell_complete=completion.systems)
@options.system_option
@options.seed_option
@options.source_options
@click.pass_obj
def play(shell: Shell, name: str | None, source: Source, seed: int | None) -> int:
    """Open a prompt for rolls and the fight. Type 'help' there. It also takes piped lines."""
    if name and source.system:
        raise UsageError("the table is given twice; keep one")
    prompt = Prompt(click.get_current_context().find_root().command, seed)
    if system := name or source.system or shell.default.system:
        prompt.use(source._replace(system=system))
    if not prompt.can_ask:
        return prompt.play(sys.stdin)
    # prompt_toolkit takes longer to import than all else together, and piped lines do without it.
    from fumbles.cli.line_editor import typed_lines

    return prompt.play(typed_lines(prompt))
