"""How click is used: the layout of a command's help, and running a command line through it."""

import inspect
from collections.abc import Iterable, Sequence

import click

from fumbles.cli import terminal
from fumbles.cli.seat import Seat


class ReadingOption(click.Option):
    """An option that says how to read a file. Help lists these apart."""


class Command(click.Command):
    """A command whose help starts with the examples that are given as its epilog."""

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the examples, the usage, the options in two sections, and any steps."""
        if self.epilog:
            examples = inspect.cleandoc(self.epilog).replace("\n", "\n  ")
            formatter.write(f"Examples:\n  {examples}\n\n")
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        params = self.get_params(ctx)
        for_reading = [param for param in params if isinstance(param, ReadingOption)]
        others = [param for param in params if param not in for_reading]
        _write_section(ctx, formatter, "Options", others)
        _write_section(ctx, formatter, "For a file in another format", for_reading)
        if isinstance(self, click.Group):
            self.format_commands(ctx, formatter)


class Group(Command, click.Group):
    """A command with steps, each of which lays out its help in the same way."""

    command_class = Command


def run(commands: click.Command, arguments: Sequence[str], seat: Seat) -> int:
    """Parse a command line and run it for `seat`, which each command gets as click's object."""
    try:
        status = commands.main(arguments, "fumble", standalone_mode=False, obj=seat)
    except click.ClickException as error:
        seat.complain(_message(error, seat))
        return error.exit_code
    except click.Abort:
        return terminal.INTERRUPTED
    return status or 0


def _write_section(
    ctx: click.Context,
    formatter: click.HelpFormatter,
    title: str,
    params: Iterable[click.Parameter],
) -> None:
    records = [param.get_help_record(ctx) for param in params]
    rows = [record for record in records if record]
    if rows:
        with formatter.section(title):
            formatter.write_dl(rows)


def _message(error: click.ClickException, seat: Seat) -> str:
    if isinstance(error, click.NoSuchOption) and error.option_name.removeprefix("-").isdigit():
        return "a negative number is not a roll; to subtract from the die, write --modifier -N"
    if seat.is_at_the_prompt:
        return f"{error.format_message()} See help."
    if isinstance(error, click.UsageError) and error.ctx:
        command = error.ctx.command_path
    else:
        command = "fumble"
    return f"{error.format_message()} See '{command} --help'."
