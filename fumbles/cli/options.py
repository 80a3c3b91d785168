"""What the commands share: the layout of their help, and their options."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from fumbles.cli import completion
from fumbles.cli.session import Request, Source

Function = Callable[..., Any]

_CHOICE_OPTIONS = ("attack", "situation", "action")


class _ReadingOption(click.Option):
    """An option that says how to read a file. Help lists these apart."""


class Command(click.Command):
    """Its help starts with the examples that are given as its epilog."""

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.epilog:
            examples = inspect.cleandoc(self.epilog).replace("\n", "\n  ")
            formatter.write(f"Examples:\n  {examples}\n\n")
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        for title, is_reading in (("Options", False), ("For a file in another format", True)):
            params = [
                p for p in self.get_params(ctx) if isinstance(p, _ReadingOption) == is_reading
            ]
            if records := [record for p in params if (record := p.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records)
        if isinstance(self, click.Group):
            self.format_commands(ctx, formatter)


class Group(Command, click.Group):
    command_class = Command


def source_options(function: Function) -> Function:
    """Adds the options for reading a file, and passes them as one `source`."""

    @wraps(function)
    def with_source(**values: Any) -> Any:
        source = Source(**{name: values.pop(name, None) for name in Source._fields})
        return function(source=source, **values)

    options = {
        "--table": ("NAME", "Which of the file's tables; the same as FILE#NAME."),
        "--layout": ("NAME", "How the table is set out, if fumble guesses wrong."),
        "--encoding": ("NAME", "The file's encoding, such as cp1251."),
        "--join": (None, "The columns are parts of one result."),
        "--upper-bounds": (None, "Each row gives only the top of its range."),
    }
    decorated: Function = with_source
    for name, (metavar, text) in reversed(options.items()):
        kind: dict[str, Any] = {"metavar": metavar} if metavar else {"is_flag": True}
        decorated = click.option(name, cls=_ReadingOption, help=text, **kind)(decorated)
    return click.option("--die", metavar="DICE", help="The table's die, such as 2d6.")(decorated)


def request_options(function: Function) -> Function:
    """Adds `[SYSTEM] [WORDS]...` and all that goes with them, and passes them as one `request`."""

    @wraps(function)
    def with_request(words: tuple[str, ...], source: Source, **values: Any) -> Any:
        choices = [(name, word) for name in _CHOICE_OPTIONS for word in values.pop(name)]
        return function(request=Request(words, source, choices), **values)

    decorated = source_options(with_request)
    for name in reversed(_CHOICE_OPTIONS):
        decorated = click.option(
            f"--{name}",
            multiple=True,
            metavar="WORD",
            shell_complete=completion.words,
            help=f"The same as {name}=WORD.",
        )(decorated)
    metavar = "[SYSTEM] [WORDS]..."
    words = click.argument("words", nargs=-1, metavar=metavar, shell_complete=completion.words)
    return words(system_option(decorated))


system_option = click.option(
    "--system", metavar="NAME", shell_complete=completion.systems, help="A table or a file."
)
modifier_option = click.option("--modifier", default=0, metavar="N", help="Add N to the die.")
confirm_option = click.option(
    "--confirm", type=int, metavar="N", help="A fumble counts only if a second roll is under N."
)
seed_option = click.option("--seed", type=int, metavar="N", help="Get the same rolls each time.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, an object a line.")
force_option = click.option("--force", is_flag=True, help="Replace a file that exists.")


def wants_json(as_json: bool) -> bool:
    """`--json` may stand before a step, such as `next`, or after it."""
    parent = click.get_current_context().parent
    return as_json or bool(parent and parent.params.get("as_json"))
