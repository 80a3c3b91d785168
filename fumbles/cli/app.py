"""The `fumble` command group, and the one place where errors become messages and exit codes."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, cast

import click

from fumbles import __version__
from fumbles.cli import INTERRUPTED, screen
from fumbles.cli.options import Command, Session
from fumbles.errors import FumbleError, UsageError
from fumbles.text import listed, quoted, suggestion

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# Name: the module and function that define it, and its line in --help.
COMMANDS = {
    "roll": ("roll:roll", "Resolve a fumble."),
    "show-table": ("tables:show_table", "Show a table as a chart."),
    "odds": ("odds:odds", "Show the exact odds of each result."),
    "fight": ("fight:fight", "Show or move on what fumbles left behind."),
    "play": ("play:play", "Open a prompt that stays beside your screen."),
    "list": ("tables:list_tables", "List the tables and their words."),
    "check": ("tables:check", "Check table files."),
    "import": ("exchange:import_table", "Save a file's table among your own."),
    "export": ("exchange:export", "Write a table for another tool, or to print."),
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
    fumble roll murphy ranged @Bran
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


def run(args: Sequence[str] | None, session: Session | None = None) -> int:
    """Run one command line, and return its exit status."""
    try:
        status = fumble.main(args, "fumble", standalone_mode=False, obj=session)
        screen.flush()
    except FumbleError as error:
        screen.complain(error)
        return 2 if isinstance(error, UsageError) else 1
    except click.ClickException as error:
        screen.complain(_click_message(error))
        return error.exit_code
    except click.Abort:
        return INTERRUPTED
    except BrokenPipeError:
        return 1
    except OSError as error:
        screen.complain(f"cannot write the output ({error.strerror}); check the disk")
        return 1
    return status if isinstance(status, int) else 0


def _click_message(error: click.ClickException) -> str:
    if isinstance(error, click.NoSuchOption) and error.option_name[1:].isdigit():
        return "a negative number is not a roll; to subtract from the die, write --modifier -N"
    ctx = error.ctx if isinstance(error, click.UsageError) else None
    return f"{error.format_message()} See '{ctx.command_path if ctx else 'fumble'} --help'."
