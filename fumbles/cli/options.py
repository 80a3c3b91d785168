"""What the commands share: their help, their options, and finding the system among the words."""

import inspect
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import click

from fumbles import catalog
from fumbles.cli import screen
from fumbles.errors import FumbleError, MissingChoiceError, UsageError
from fumbles.model import Table
from fumbles.situation import meanings, vocabulary
from fumbles.text import fold, listed, quoted

Function = TypeVar("Function", bound=Callable[..., Any])

_CHOICE_OPTIONS = ("attack", "situation", "action")


class Session(NamedTuple):
    """What the prompt keeps from line to line. It stands in for `FUMBLE_SYSTEM`."""

    system: str | None
    die: str | None = None
    seed: int | None = None


class Command(click.Command):
    """Its help starts with the examples that are given as its epilog."""

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.epilog:
            examples = inspect.cleandoc(self.epilog).replace("\n", "\n  ")
            formatter.write(f"Examples:\n  {examples}\n\n")
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        self.format_options(ctx, formatter)


def session() -> Session:
    current = click.get_current_context().find_object(Session)
    return current or Session(os.environ.get("FUMBLE_SYSTEM") or None)


def find_table(
    system: str | None, words: Sequence[str], die: str | None = None
) -> tuple[Table | None, list[str]]:
    """The table that `--system`, the first word or the default names, and the other words."""
    default = session()
    if system is None and words and _names_system(words[0], default):
        system, words = words[0], words[1:]
    if system is None and default.system:
        system, die = default.system, die or default.die
    if system is None:
        return None, list(words)
    table = catalog.load(system, die=die)
    screen.warn(table.warnings)
    return table, list(words)


def need_table(
    system: str | None, words: Sequence[str], die: str | None = None
) -> tuple[Table, list[str]]:
    table, words = find_table(system, words, die)
    if table:
        return table, words
    names = tuple(catalog.known())
    missing = f"no system is named; start with {listed(names)}, or set FUMBLE_SYSTEM"
    return need_table(screen.choose(MissingChoiceError(missing, "system", names)), words, die)


def chosen_tables(
    system: str | None, words: Sequence[str], die: str | None, choices: dict[str, Sequence[str]]
) -> tuple[list[Table], list[str], bool]:
    """The named table, or else every one; the words; and whether all of them loaded."""
    table, words = find_table(system, [*words, *choice_words(choices)], die)
    if table is None and words:
        table, words = need_table(system, words, die)
    if table:
        return [table], words, True
    tables = load_each(list(catalog.known()))
    return [table for table in tables if table], words, all(tables)


def load_each(systems: Sequence[str], die: str | None = None) -> list[Table | None]:
    """None for a table that does not load, whose problems are reported."""
    tables: list[Table | None] = []
    for system in systems:
        try:
            tables.append(catalog.load(system, die=die))
        except UsageError:
            raise
        except FumbleError as error:
            screen.complain(error)
            tables.append(None)
    return tables


def _names_system(word: str, default: Session) -> bool:
    if not catalog.is_system(word):
        # Without a default, a plain first word can only be meant as a system.
        is_plain = not (word.startswith("@") or word.lstrip("-").isdigit() or "=" in word)
        return is_plain and not default.system
    if default.system and not catalog.is_path(word) and fold(word) != fold(default.system):
        taken = False
        with suppress(FumbleError):
            taken = fold(word) in meanings(catalog.load(default.system, die=default.die))
        if taken:
            raise UsageError(
                f"{quoted(word)} is both a system and a word of {default.system}; "
                f"write --system {word}, or --system {default.system} {word}"
            )
    return True


def choice_words(choices: dict[str, Sequence[str]]) -> list[str]:
    """`--attack missile` as the word `attack=missile`."""
    return [f"{name}={value}" for name in _CHOICE_OPTIONS for value in choices[name]]


def complete_systems(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    names = [name for name in catalog.known() if name.startswith(fold(incomplete))]
    return names or [CompletionItem(incomplete, type="file")]


def _complete_words(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
    words = ctx.params.get("words") or ()
    system = ctx.params.get("system")
    default = os.environ.get("FUMBLE_SYSTEM")
    offers = [] if system or words else complete_systems(ctx, param, incomplete)
    system = system or (words[0] if words and catalog.is_system(words[0]) else default)
    with suppress(FumbleError):
        table = catalog.load(system) if system else None
        if table and param.name in table.inputs:
            options = list(table.inputs[param.name].choices)
        else:
            options = vocabulary(table) if table and param.name == "words" else []
        if matches := [word for word in options if word.startswith(fold(incomplete))]:
            return matches + [offer for offer in offers if isinstance(offer, str)]
    return offers if param.name == "words" else []


def table_options(function: Function) -> Function:
    """`[SYSTEM] [WORDS]...`, `--system`, `--die` and the long forms of the choices."""
    decorators = [
        click.argument(
            "words", nargs=-1, metavar="[SYSTEM] [WORDS]...", shell_complete=_complete_words
        ),
        click.option(
            "--system", metavar="NAME", shell_complete=complete_systems, help="A table or a file."
        ),
        *(
            click.option(
                f"--{name}",
                multiple=True,
                metavar="WORD",
                shell_complete=_complete_words,
                help=f"The same as {name}=WORD.",
            )
            for name in _CHOICE_OPTIONS
        ),
        die_option,
    ]
    for decorator in reversed(decorators):
        function = decorator(function)
    return function


die_option = click.option("--die", metavar="DICE", help="The table's die, such as 2d6.")
modifier_option = click.option("--modifier", default=0, metavar="N", help="Add N to the die.")
seed_option = click.option("--seed", type=int, metavar="N", help="Repeat a run.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print a JSON object a line.")
