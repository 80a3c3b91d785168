"""Which table a command means: that of `--system`, that of its first word, or the usual one."""

import os
from collections.abc import Sequence
from contextlib import suppress

from fumbles.catalog import names
from fumbles.catalog.loading import load_table, narrowed
from fumbles.cli.shell import Shell
from fumbles.errors import FumbleError, MissingChoiceError, UsageError
from fumbles.marks import Command, Text
from fumbles.model.tables import Source, Table
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import meanings, read_words, without_a_roll
from fumbles.text import fold, listed, quoted


def with_system(shell: Shell, source: Source, words: Sequence[str]) -> tuple[Source, Sequence[str]]:
    """`source` with its system, if anything names one, and the `words` that are left."""
    if source.system:
        return source, words
    if words and _names_a_system(shell, words[0]):
        return source._replace(system=words[0]), words[1:]
    return shell.default._replace(**source.options), words


def with_certain_system(
    shell: Shell, source: Source, words: Sequence[str]
) -> tuple[Source, Sequence[str]]:
    """The same, where the system is asked for if nothing names one."""
    source, words = with_system(shell, source, words)
    if source.system:
        return source, words
    known = tuple(names.known())
    usual = Text("or set a usual one with '", Command("campaign --system NAME"), "'")
    missing = MissingChoiceError(
        f"no system is named; start with {listed(known)}, " + usual, "system", known
    )
    if not shell.can_ask:
        raise missing
    return source._replace(system=shell.which(missing, aliases={})), words


def one_table(shell: Shell, source: Source, words: Sequence[str]) -> tuple[Table, Sequence[str]]:
    """The table that is meant, and the `words` that are left."""
    source, words = with_certain_system(shell, source, words)
    table = load_table(source)
    shell.warn(table.warnings)
    return table, shell.written_out(table, words)


def selection(shell: Shell, source: Source, words: Sequence[str]) -> tuple[Table, Situation]:
    """The table that is meant, and what `words` say of it for a chart or an export."""
    table, words = one_table(shell, source, words)
    table = narrowed(table, words)
    return table, without_a_roll(read_words(table, words))


def all_tables(shell: Shell) -> tuple[dict[str, Table], bool]:
    """Each table that has a name and loads, and whether they all do."""
    loaded = {name: load_or_complain(shell, Source(name)) for name in names.known()}
    return {name: table for name, table in loaded.items() if table}, all(loaded.values())


def load_or_complain(shell: Shell, source: Source) -> Table | None:
    """Load a table, or report its problems and go on without it."""
    try:
        return load_table(source)
    except UsageError:
        raise
    except FumbleError as error:
        shell.screen.complain(error)
        return None


def _names_a_system(shell: Shell, word: str) -> bool:
    """Whether the first word of a command is meant as its system."""
    if fold(word) in names.bundled() and not (shell.is_the_prompt or "FUMBLE_SYSTEM" in os.environ):
        return True
    default = shell.default
    if not default.system:
        # A plain first word can then only be meant as a system, even if there is no such one.
        is_plain = not (word.startswith("@") or word.lstrip("-").isdigit() or "=" in word)
        return is_plain or names.is_system(word)
    if names.is_path(word):
        # `Bran/pistol` looks like a path, but with a default it is one only if a file could be.
        return "." in word or os.path.lexists(word.partition("#")[0])
    if not names.is_system(word):
        return False
    its_words = {}
    with suppress(FumbleError):
        its_words = meanings(load_table(default)) if fold(word) != fold(default.system) else {}
    if fold(word) in its_words:
        raise UsageError(
            f"{quoted(word)} is both a system and a word of {default.system}; "
            f"write --system {word}, or --system {default.system} {word}"
        )
    return True
