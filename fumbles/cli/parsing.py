"""The layout of a command's help."""

import inspect
from collections.abc import Iterable

import click

JSON_HELP = "Print JSON, an object a line."


class ReadingOption(click.Option):
    """An option that says how to read a file. Help lists these apart."""


class HelpfulCommand(click.Command):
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
