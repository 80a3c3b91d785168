"""The options and arguments that several commands share."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click

from fumbles.cli import completion, paths
from fumbles.cli.answers import Form
from fumbles.cli.parsing import JSON_HELP, ReadingOption
from fumbles.errors import UsageError
from fumbles.model.tables import Source

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]

system_option = click.option(
    "--system", metavar="NAME", shell_complete=completion.systems, help="A table or a file."
)
modifier_option = click.option("--modifier", default=0, metavar="N", help="Add N to the die.")
confirm_option = click.option(
    "--confirm", type=int, metavar="N", help="A fumble counts only if a second roll is under N."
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


def output_option(text: str) -> Decorator:
    """Add `-o PATH` to a command, with that `text` as its help."""
    return click.option(
        "-o",
        "--output",
        type=paths.with_home,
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

    options = [
        click.option("--die", metavar="DICE", help="The table's die, such as 2d6."),
        _reading_option("--table", "Which of the file's tables; the same as FILE#NAME."),
        _reading_option("--layout", "How the table is set out, such as two-up."),
        _reading_option("--encoding", "The file's encoding, such as cp1251."),
        _reading_flag("--join", "The columns are parts of one result."),
        _reading_flag("--upper-bounds", "Each row gives only the top of its range."),
    ]
    return _decorated(with_source, options)


def table_and_words(function: Function) -> Function:
    """Add `[SYSTEM] [WORDS]...` to a command, which gets them as `source` and `words`."""

    @wraps(function)
    def with_words(*arguments: Any, words: Sequence[str], **values: Any) -> Any:
        choices = [f"{name}={word}" for name in _CHOICES for word in values.pop(name)]
        return function(*arguments, words=[*words, *choices], **values)

    words = click.argument(
        "words", nargs=-1, metavar="[SYSTEM] [WORDS]...", shell_complete=completion.words
    )
    choice_options = [_choice_option(name) for name in _CHOICES]
    return _decorated(with_words, [words, system_option, *choice_options, source_options])


def form_options(function: Function) -> Function:
    """Add the options for how an answer is printed to a command, which gets them as one `form`."""

    @wraps(function)
    def with_form(*arguments: Any, full: bool, brief: bool, as_json: bool, **values: Any) -> Any:
        if brief and as_json:
            raise UsageError("--brief and --json are two forms of the answer; keep one")
        return function(*arguments, form=Form(full, brief, as_json), **values)

    options = [
        click.option("--full", is_flag=True, help="Print every case whole, with its rulings."),
        click.option("--brief", is_flag=True, help="Print one plain line, to paste into a chat."),
        json_option,
    ]
    return _decorated(with_form, options)


def _reading_option(name: str, text: str) -> Decorator:
    return click.option(name, cls=ReadingOption, metavar="NAME", help=text)


def _reading_flag(name: str, text: str) -> Decorator:
    return click.option(name, cls=ReadingOption, is_flag=True, help=text)


def _choice_option(name: str) -> Decorator:
    return click.option(
        f"--{name}",
        multiple=True,
        metavar="WORD",
        shell_complete=completion.words,
        help=f"The same as {name}=WORD.",
    )


def _decorated(function: Function, decorators: Sequence[Decorator]) -> Function:
    """`function` as if `decorators` stood above it, in that order."""
    for decorator in reversed(decorators):
        function = decorator(function)
    return function
