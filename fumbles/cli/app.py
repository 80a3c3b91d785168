"""The `fumble` command group."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

import click

from fumbles import __version__
from fumbles.cli.parsing import HelpfulCommand
from fumbles.errors import UsageError
from fumbles.text import listed, quoted, suggestion

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


class _Entry(NamedTuple):
    """Where in `commands/` a command is defined, and its line in `--help`."""

    module: str
    function: str
    summary: str


COMMANDS = {
    "roll": _Entry("roll", "roll", "Resolve a fumble."),
    "but": _Entry("but", "but", "Put the last roll right, with the same dice."),
    "show-table": _Entry("tables", "show_table", "Show a table as a chart."),
    "odds": _Entry("odds", "odds", "Show the exact odds of each result."),
    "party": _Entry("party", "party", "Say who is there, and what to remember of them."),
    "fight": _Entry("fight", "fight", "Track lingering effects, round by round."),
    "campaign": _Entry("campaign", "campaign", "Keep a party and fights for each of your games."),
    "play": _Entry("play", "play", "Open a prompt that stays beside your screen."),
    "list": _Entry("tables", "list_tables", "List the tables and their words."),
    "new": _Entry("own_tables", "new", "Start a table of your own."),
    "edit": _Entry("own_tables", "edit", "Change one of your tables in your editor."),
    "check": _Entry("own_tables", "check", "Check table files."),
    "import": _Entry("exchange", "import_table", "Save a file's table among your own."),
    "export": _Entry("exchange", "export", "Make a page that rolls, or write for another tool."),
}


class _LazyGroup(HelpfulCommand, click.Group):
    """Imports a command's module only to run it, since all of them would double the start-up."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """The commands' names, in the order of the manual."""
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import the command of that name, or say which was probably meant."""
        if cmd_name in COMMANDS:
            entry = COMMANDS[cmd_name]
            module = import_module(f"fumbles.cli.commands.{entry.module}")
            command: click.Command = getattr(module, entry.function)
            return command
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        unknown = f"{quoted(cmd_name)} is not a command{suggestion(cmd_name, COMMANDS)}"
        raise UsageError(f"{unknown}; use {listed(COMMANDS)}")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands in `--help`, without importing any."""
        with formatter.section("Commands"):
            formatter.write_dl([(name, entry.summary) for name, entry in COMMANDS.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        """Offer the commands to Tab, without importing any."""
        from click.shell_completion import CompletionItem

        commands = [
            CompletionItem(name, help=entry.summary)
            for name, entry in COMMANDS.items()
            if name.startswith(incomplete)
        ]
        return commands + click.Command.shell_complete(self, ctx, incomplete)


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
