"""The `fumble` command: its entry point, and the group that finds each command."""

import os
import re
import shlex
import sys
from importlib import import_module

import click
from click.shell_completion import BashComplete, CompletionItem, add_completion_class

from fumbles import __version__
from fumbles.cli import terminal
from fumbles.cli.options import HelpfulCommand
from fumbles.cli.shell import Shell
from fumbles.errors import UsageError
from fumbles.text import listed, quoted, suggestion

# Where in `commands/` each command is defined, and its line in `--help`.
COMMANDS = {
    "roll": ("roll", "roll", "Resolve a fumble."),
    "but": ("roll", "but", "Put the last roll right, with the same dice."),
    "show-table": ("tables", "show_table", "Show a table as a chart."),
    "odds": ("odds", "odds", "Show the exact odds of each result."),
    "party": ("party", "party", "Say who is there, and what to remember of them."),
    "fight": ("fight", "fight", "Track lingering effects, round by round."),
    "campaign": ("campaign", "campaign", "Keep a party and fights for each of your games."),
    "play": ("play", "play", "Open a prompt that stays beside your screen."),
    "list": ("tables", "list_tables", "List the tables and their words."),
    "new": ("own_tables", "new", "Start a table of your own."),
    "edit": ("own_tables", "edit", "Change one of your tables in your editor."),
    "check": ("own_tables", "check", "Check table files."),
    "import": ("exchange", "import_table", "Save a file's table among your own."),
    "export": ("exchange", "export", "Make a page that rolls, or write for another tool."),
}


class _LazyGroup(HelpfulCommand, click.Group):
    """Imports a command's module only to run it, since all of them would double the start-up."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import the command of that name, or say which was probably meant."""
        if cmd_name in COMMANDS:
            module, function, _ = COMMANDS[cmd_name]
            command: click.Command = vars(import_module(f"fumbles.cli.commands.{module}"))[function]
            return command
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        unknown = f"{quoted(cmd_name)} is not a command{suggestion(cmd_name, COMMANDS)}"
        raise UsageError(f"{unknown}; use {listed(COMMANDS)}")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands in `--help`, without importing any."""
        with formatter.section("Commands"):
            formatter.write_dl([(name, line) for name, (_, _, line) in COMMANDS.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """Offer the commands to Tab, without importing any."""
        commands = [
            CompletionItem(name, help=line)
            for name, (_, _, line) in COMMANDS.items()
            if name.startswith(incomplete)
        ]
        return commands + click.Command.shell_complete(self, ctx, incomplete)


@add_completion_class
class _BashWithQuotes(BashComplete):
    """bash puts a word on the line just as it is offered, so a name with a space needs quotes."""

    def format_completion(self, item: CompletionItem) -> str:
        typed = os.environ["COMP_WORDS"].split("\n")[int(os.environ["COMP_CWORD"]) :]
        # Inside a quote that the user has opened, bash closes that one.
        is_in_quotes = any(word.startswith(("'", '"')) for word in typed[:1])
        if item.type == "plain" and re.search(r"[^\w@%+=:,./-]", item.value) and not is_in_quotes:
            item = CompletionItem(shlex.quote(item.value))
        return super().format_completion(item)


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="""
    fumble roll sw
    fumble roll wall armed crowded 13
    fumble party add Bran armed shield
    fumble roll wall bran crowded 18
    fumble but magic
    fumble show-table wall
    fumble export wall -o wall.html
    fumble odds sw --attacks 1,2,4 --rounds 10
    """,
)
@click.version_option(__version__, "--version", message="fumble %(version)s")
@click.pass_context
def fumble(ctx: click.Context) -> None:
    """Someone rolled a natural 1. What happens?"""
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def main() -> None:
    """Run the command line, and exit with its status."""
    terminal.prepare_streams()
    try:
        status = Shell().run(fumble, sys.argv[1:])
    except KeyboardInterrupt:
        status = terminal.INTERRUPTED
    finally:
        terminal.flush_or_discard()
    sys.exit(status)
