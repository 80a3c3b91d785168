"""The options and arguments that several commands share, and the layout of their help."""

import inspect
import os
import re
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any

import click

from fumbles.cli import completion
from fumbles.model.tables import Source

JSON_HELP = "Print JSON, an object a line."

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]

system_option = click.option(
    "--system", metavar="NAME", shell_complete=completion.systems, help="A table or a file."
)
modifier_option = click.option("--modifier", default=0, metavar="N", help="Add N to the die.")
confirm_option = click.option(
    "--confirm", type=int, metavar="N", help="Confirm it with a second roll, where N hits."
)
seed_option = click.option(
    "--seed",
    type=int,
    metavar="N",
    callback=lambda ctx, _, seed: ctx.obj.seed if seed is None else seed,
    help="Get the same rolls each time.",
)
json_option = click.option("--json", "as_json", is_flag=True, help=JSON_HELP)
force_option = click.option("--force", is_flag=True, help="Replace a file that exists.")

_CHOICES = ("attack", "situation", "action")

_STARTS_AT_HOME = r"~(?:[/\\]|$)"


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
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for param in self.get_params(ctx):
            title = (
                "For a file in another format" if isinstance(param, ReadingOption) else "Options"
            )
            if record := param.get_help_record(ctx):
                sections.setdefault(title, []).append(record)
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)
        if isinstance(self, click.Group):
            self.format_commands(ctx, formatter)


def output_option(text: str) -> Decorator:
    """Add `-o PATH` to a command, with that `text` as its help."""
    return click.option(
        "-o",
        "--output",
        type=with_home,
        metavar="PATH",
        shell_complete=completion.files,
        help=text,
    )


def source_options(function: Function) -> Function:
    """Add the options for reading a file to a command, which gets them as one `source`."""

    @wraps(function)
    def with_source(*arguments: Any, **values: Any) -> Any:
        given = {name: values.pop(name) for name in Source._fields if name in values}
        source = Source(**{name: value for name, value in given.items() if value is not None})
        return function(*arguments, source=source, **values)

    reading = partial(click.option, cls=ReadingOption)
    options = [
        click.option("--die", metavar="DICE", help="The table's die, such as 2d6."),
        reading(
            "--table", metavar="NAME", help="Which of the file's tables; the same as FILE#NAME."
        ),
        reading("--layout", metavar="NAME", help="How the table is set out, such as two-up."),
        reading("--encoding", metavar="NAME", help="The file's encoding, such as cp1251."),
        reading("--join", is_flag=True, help="The columns are parts of one result."),
        reading("--upper-bounds", is_flag=True, help="Each row gives only the top of its range."),
    ]
    return decorated(with_source, options)


def table_and_words(function: Function) -> Function:
    """Add `[SYSTEM] [WORDS]...` to a command, which gets them as `source` and `words`."""

    @wraps(function)
    def with_words(*arguments: Any, words: Sequence[str], **values: Any) -> Any:
        choices = [f"{name}={word}" for name in _CHOICES for word in values.pop(name)]
        return function(*arguments, words=[*words, *choices], **values)

    words = click.argument(
        "words", nargs=-1, metavar="[SYSTEM] [WORDS]...", shell_complete=completion.words
    )
    choice = partial(click.option, multiple=True, metavar="WORD", shell_complete=completion.words)
    choice_options = [choice(f"--{name}", help=f"The same as {name}=WORD.") for name in _CHOICES]
    return decorated(with_words, [words, system_option, *choice_options, source_options])


def decorated(function: Function, decorators: Sequence[Decorator]) -> Function:
    """`function` as if `decorators` stood above it, in that order."""
    for decorator in reversed(decorators):
        function = decorator(function)
    return function


def with_home(path: str) -> str:
    """`path`, with the home folder for a leading `~`. On Windows, no shell has done that."""
    if not re.match(_STARTS_AT_HOME, path):
        return path
    return os.path.expanduser(path)  # noqa: PTH111 (keeps a folder's last slash)
