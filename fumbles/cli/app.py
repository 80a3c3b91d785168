"""The `fumble` command group."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, cast

import click

from fumbles import __version__
from fumbles.cli import screen
from fumbles.cli.options import Command
from fumbles.cli.session import INTERRUPTED, guarded
from fumbles.errors import UsageError, caller
from fumbles.text import listed, quoted, suggestion

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# Name: the module and function that define it, and its line in --help.
COMMANDS = {
    "roll": ("roll:roll", "Resolve a fumble."),
    "show-table": ("tables:show_table", "Show a table as a chart."),
    "odds": ("odds:odds", "Show the exact odds of each result."),
    "party": ("party:party", "Say who is there, and what to remember of them."),
    "fight": ("fight:fight", "Track lingering effects, round by round."),
    "play": ("play:play", "Open a prompt that stays beside your screen."),
    "list": ("tables:list_tables", "List the tables and their words."),
    "new": ("own_tables:new", "Start a table of your own."),
    "edit": ("own_tables:edit", "Change one of your tables in your editor."),
    "check": ("own_tables:check", "Check table files."),
    "import": ("importing:import_table", "Save a file's table among your own."),
    "export": ("exporting:export", "Write a table for another tool, or to print."),
}


class _LazyGroup(Command, click.Group):
    """Imports a command's module only to run it."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            module, function = COMMANDS[cmd_name][0].split(":")
            return cast(
                click.Command, getattr(import_module(f"fumbles.cli.commands.{module}"), function)
            )
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        unknown = f"{quoted(cmd_name)} is not a command{suggestion(cmd_name, COMMANDS)}"
        raise UsageError(f"{unknown}; use {listed(COMMANDS)}")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

        commands = [
            CompletionItem(name, help=summary)
            for name, (_, summary) in COMMANDS.items()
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
    fumble show-table wall
    fumble odds sw --attacks 1,2,4 --rounds 10
    """,
)
@click.version_option(__version__, "--version", message="fumble %(version)s")
@click.pass_context
def fumble(ctx: click.Context) -> None:
    """Someone rolled a natural 1. What happens?"""
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def run(args: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    return guarded(lambda: _parsed_and_run(args))


def _parsed_and_run(args: Sequence[str]) -> int:
    try:
        status = fumble.main(args, "fumble", standalone_mode=False)
    except click.ClickException as error:
        screen.complain(_click_message(error))
        return error.exit_code
    except click.Abort:
        return INTERRUPTED
    return status if isinstance(status, int) else 0


def _click_message(error: click.ClickException) -> str:
    if isinstance(error, click.NoSuchOption) and error.option_name[1:].isdigit():
        return "a negative number is not a roll; to subtract from the die, write --modifier -N"
    ctx = error.ctx if isinstance(error, click.UsageError) else None
    advice = f"See '{ctx.command_path if ctx else 'fumble'} --help'."
    return f"{error.format_message()} {'See help.' if caller.get() == 'prompt' else advice}"
