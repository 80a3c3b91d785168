"""The options and arguments that several commands share, and the layout of their help."""

import inspect
import os
import re
from collections.abc import Callable, Collection, Sequence
from functools import partial, wraps
from typing import Any

import click

from fumbles.cli import completion
from fumbles.model.tables import Source

JSON_HELP = "Print JSON, an object a line."

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]
Sections = dict[str, list[tuple[str, str]]]
"""Headings of a page of help, each with what can be typed and what that does."""

more_words_option = click.option(
    "--system",
    metavar="FILE",
    shell_complete=completion.systems,
    help="Take the words of this file too.",
)
modifier_option = click.option("--modifier", default=0, metavar="N", help="Add N to the die.")
confirm_option = click.option(
    "--confirm",
    type=int,
    metavar="N",
    help="Confirm it with a second attack, on which N hits.",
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

_IN_PLAY = "Options for play"
_OTHERS = "Options"
_SPELLED_OUT = "The table and its words, as options"
_READING = "For a file in another format"

_STARTS_AT_HOME = r"~(?:[/\\]|$)"


class _SectionOption(click.Option):
    """An option that help lists under the heading `section`."""

    def __init__(self, *declared: Any, section: str, **more: Any) -> None:
        super().__init__(*declared, **more)
        self.section = section


spelled_out = partial(click.option, cls=_SectionOption, section=_SPELLED_OUT)
"""Declares an option that says what a word would."""


system_option = spelled_out(
    "--system",
    metavar="TABLE",
    shell_complete=completion.systems,
    help="The table, by its name or as a file.",
)


class HelpfulCommand(click.Command):
    """A command whose help starts with its epilog's examples, and its options `for_play`."""

    def __init__(self, *arguments: Any, for_play: Collection[str] = (), **more: Any) -> None:
        super().__init__(*arguments, **more)
        self._for_play = for_play

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the examples, the usage, any commands, and then the options."""
        if self.epilog:
            examples = inspect.cleandoc(self.epilog).replace("\n", "\n  ")
            formatter.write(f"Examples:\n  {examples}\n\n")
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        for sections in (self.commands_in_help(), self._options_in_help(ctx)):
            width = max((len(typed) for rows in sections.values() for typed, _ in rows), default=0)
            for title in filter(sections.get, sections):
                with formatter.section(title):
                    formatter.write_dl(
                        [(typed.ljust(width), does) for typed, does in sections[title]]
                    )

    def commands_in_help(self) -> Sections:
        return {}

    def _options_in_help(self, ctx: click.Context) -> Sections:
        sections: Sections = {_IN_PLAY: [], _OTHERS: [], _SPELLED_OUT: [], _READING: []}
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                section = param.section if isinstance(param, _SectionOption) else _OTHERS
                sections[_IN_PLAY if param.name in self._for_play else section].append(record)
        return sections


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

    reading = partial(click.option, cls=_SectionOption, section=_READING)
    options = [
        click.option("--die", metavar="DICE", help="Use these dice for the table, such as 2d6."),
        reading(
            "--table", metavar="PART", help="The part of the file to read, by heading or number."
        ),
        reading("--layout", metavar="NAME", help="How the table is set out, such as two-up."),
        reading("--encoding", metavar="NAME", help="The file's encoding, such as cp1251."),
        reading("--join", is_flag=True, help="The columns are parts of one result."),
        reading("--upper-bounds", is_flag=True, help="Each row gives only the top of its range."),
    ]
    return decorated(with_source, options)


def table_and_words(function: Function) -> Function:
    """Add `[TABLE] [WORDS]...` to a command, which gets them as `source` and `words`."""

    @wraps(function)
    def with_words(*arguments: Any, words: Sequence[str], **values: Any) -> Any:
        choices = [f"{name}={word}" for name in _CHOICES for word in values.pop(name)]
        return function(*arguments, words=[*words, *choices], **values)

    words = click.argument(
        "words", nargs=-1, metavar="[TABLE] [WORDS]...", shell_complete=completion.words
    )
    choice = partial(spelled_out, multiple=True, metavar="WORD", shell_complete=completion.words)
    choice_options = [
        choice(f"--{name}", help=f"A word that picks the {name}.") for name in _CHOICES
    ]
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
