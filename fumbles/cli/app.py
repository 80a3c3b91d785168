"""The `fumble` command: its entry point, and the group that finds each command."""

import os
import re
import shlex
import sys
from importlib import import_module
from typing import NamedTuple

import click
from click.shell_completion import (
    BashComplete,
    CompletionItem,
    PowerShellComplete,
    add_completion_class,
)

from fumbles import __version__
from fumbles.cli import terminal
from fumbles.cli.options import HelpfulCommand, Sections
from fumbles.cli.shell import Shell
from fumbles.errors import UsageError
from fumbles.text import listed, quoted, suggestion


class _Listed(NamedTuple):
    """Where in `commands/` a command is defined, and its `line` in `--help`."""

    module: str
    function: str
    line: str


_SECTIONS = {
    "In play": {
        "roll": _Listed("roll", "roll", "Resolve a fumble."),
        "but": _Listed("roll", "but", "Put the last roll right, with the same dice."),
        "play": _Listed("play", "play", "Open a prompt that needs less typing."),
    },
    "To keep track": {
        "fight": _Listed("fight", "fight", "Track lingering effects, round by round."),
        "party": _Listed("party", "party", "Say who is there, and what to remember of them."),
        "campaign": _Listed("campaign", "campaign", "Keep each game's party and fights apart."),
    },
    "To look at a table": {
        "list": _Listed("tables", "list_tables", "List the tables and their words."),
        "show-table": _Listed("tables", "show_table", "Show a table as a chart."),
        "odds": _Listed("odds", "odds", "Show the exact odds of each result."),
        "export": _Listed("exchange", "export", "Make a page for a phone, or a file for a tool."),
    },
    "For a table of your own": {
        "import": _Listed("exchange", "import_table", "Save the table in one of your files."),
        "new": _Listed("own_tables", "new", "Start a table, or change a bundled one."),
        "edit": _Listed("own_tables", "edit", "Open a table in your editor."),
        "check": _Listed("own_tables", "check", "Say how a table is read, and list its mistakes."),
    },
}
COMMANDS = {name: each for section in _SECTIONS.values() for name, each in section.items()}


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

    def commands_in_help(self) -> Sections:
        """List the commands by what they are for, without importing any."""
        return {
            title: [(name, each.line) for name, each in section.items()]
            for title, section in _SECTIONS.items()
        }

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


@add_completion_class
class _PowerShellWithQuotes(PowerShellComplete):
    """PowerShell also takes a word as it is offered, and has its own way of quoting."""

    def format_completion(self, item: CompletionItem[str]) -> str:
        if item.type == "plain" and re.search(r"^@|[^\w@+=:,./-]", item.value):
            item = CompletionItem("'{}'".format(item.value.replace("'", "''")), help=item.help)
        return super().format_completion(item)


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="""
    fumble roll sw
    fumble roll wall armed crowded 13
    fumble but no-shield
    fumble export wall -o wall.html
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
