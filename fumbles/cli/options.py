"""What the commands share: their help, their options, and finding the system among the words."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import click

from fumbles import catalog
from fumbles.cli import screen
from fumbles.errors import FumbleError, MissingChoiceError, UsageError
from fumbles.model import Table
from fumbles.resolve.situation import meanings, vocabulary
from fumbles.text import fold, listed, quoted

Function = TypeVar("Function", bound=Callable[..., Any])
Choices = Mapping[str, Sequence[str]]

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


def find_system(
    system: str | None, words: Sequence[str], die: str | None
) -> tuple[Session, list[str]]:
    """What `--system`, the first word or the default names, and the other words."""
    default = session()
    if system is None and words and _names_system(words[0], default):
        system, words = words[0], words[1:]
    if system is None:
        system, die = default.system, die or default.die
    return Session(system, die), list(words)


def need_system(system: str | None) -> str:
    if system is not None:
        return system
    names = tuple(catalog.known())
    missing = f"no system is named; start with {listed(names)}, or set FUMBLE_SYSTEM"
    return screen.choose(MissingChoiceError(missing, "system", names))


def need_table(
    system: str | None, words: Sequence[str], die: str | None, choices: Choices
) -> tuple[Table, list[str]]:
    """The table, and the words for it, with `--attack missile` as `attack=missile`."""
    found, said = find_system(system, words, die)
    table = catalog.load(need_system(found.system), die=found.die)
    screen.warn(table.warnings)
    return table, said + [f"{name}={word}" for name in _CHOICE_OPTIONS for word in choices[name]]


def chosen_tables(
    system: str | None, words: Sequence[str], die: str | None, choices: Choices
) -> tuple[list[Table], list[str], bool]:
    """The named table, or else every one; the words; and whether all of them loaded."""
    if system is not None or words or session().system or any(choices.values()):
        table, said = need_table(system, words, die, choices)
        return [table], said, True
    tables = [load_or_complain(name) for name in catalog.known()]
    return [table for table in tables if table], [], all(tables)


def load_or_complain(system: str, die: str | None = None) -> Table | None:
    """None for a table that does not load, whose problems are reported."""
    try:
        return catalog.load(system, die=die)
    except UsageError:
        raise
    except FumbleError as error:
        screen.complain(error)
        return None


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


def complete_systems(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    names = [name for name in catalog.known() if name.startswith(fold(incomplete))]
    return names or [CompletionItem(incomplete, type="file")]


def _complete_words(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
    words = ctx.params.get("words") or ctx.args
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
