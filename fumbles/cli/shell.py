"""Where a command was typed: which table it falls back on, how it asks, and how it ends."""

import os
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from fumbles.catalog import campaigns, names
from fumbles.catalog.loading import every_table, load_table, narrowed
from fumbles.cli import terminal
from fumbles.cli.screen import Screen
from fumbles.errors import FumbleError, MissingChoiceError, NoHomeError, Problem, UsageError
from fumbles.marks import Command, Text, for_shell
from fumbles.model.read_only import NOTHING
from fumbles.model.tables import Source, Table
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import YES_OR_NO, meanings, read_words, without_a_roll
from fumbles.text import fold, listed, one_line, quoted, starting

if TYPE_CHECKING:
    from fumbles.api.tracker import Tracker
    from fumbles.fight.corrections import Correctable
    from fumbles.fight.state import Fight

Reply = TypeVar("Reply")

FAILED = 1
"""The exit status for a table, a file or a store that is at fault."""

MISUSED = 2
"""The exit status for a command line that is at fault."""


def status_for(error: FumbleError) -> int:
    return MISUSED if isinstance(error, UsageError) else FAILED


class Shell:
    """A shell, which each command gets as click's object. The prompt is a subclass.

    `campaign` is None for the current one, and `seed` is for a command that is given none.
    """

    is_the_prompt = False

    def __init__(self, spell: Callable[[str], str] = for_shell) -> None:
        self.screen = Screen(spell)
        self.can_ask = terminal.is_interactive()
        self.campaign: str | None = None
        self.seed: int | None = None

    def run(self, command: click.Command, arguments: Sequence[str]) -> int:
        """Parse a command line, run it, and give its exit status. An error is told, not raised."""
        try:
            status = command.main(arguments, "fumble", standalone_mode=False, obj=self)
            sys.stdout.flush()
        except click.ClickException as error:
            self.screen.complain(self._explained(error))
            return error.exit_code
        except click.Abort:
            return terminal.INTERRUPTED
        except FumbleError as error:
            self.fail(error)
            return status_for(error)
        except OSError as error:
            if terminal.is_a_closed_pipe(error):
                # Nobody is reading any more, so this ends the prompt too, and not just its line.
                raise SystemExit(FAILED) from None
            self.screen.complain(f"cannot write the output ({error.strerror}); check the disk")
            return FAILED
        return status or 0

    def fail(self, error: FumbleError) -> None:
        self.screen.complain(error)

    def warn(self, problems: Iterable[Problem]) -> None:
        """Report doubts about how a table was read."""
        self.screen.warn(problems)

    # What a command falls back on.

    @cached_property
    def default(self) -> Source:
        """The table for a command that names none."""
        with suppress(NoHomeError):
            named = os.environ.get("FUMBLE_SYSTEM")
            return Source(named or campaigns.system_of(campaigns.chosen(self.campaign)) or "")
        return Source()

    def tables_with_words(self, system: str | None = None) -> list[Table]:
        """The tables whose words can be remembered: `system`, the default, and all with a name."""
        tables = [load_table(Source(system))] if system else []
        with suppress(FumbleError):
            tables += [load_table(self.default)] if self.default.system else []
        return tables + every_table()

    def tracker(self, system: str | None = None) -> "Tracker":
        """The party and the fight, where the words of the table `system` are known too."""
        from fumbles.api.tracker import Tracker  # This brings in SQLite and msgspec.

        tables = cache(lambda: self.tables_with_words(system))
        return Tracker(campaigns.store_path(self.campaign), tables, self.wait_for)

    def known_fight(self) -> "Fight":
        """The fight, or an empty one if it cannot be read. The command itself will say why."""
        from fumbles.fight.state import Fight  # This brings in msgspec.

        try:
            return self.tracker().fight()
        except FumbleError:
            return Fight()

    def wait_for(self, store: Path) -> None:
        """Say why nothing is happening."""
        self.screen.complain(f"waiting for another program to let go of {store}; Ctrl-C stops")

    # What only the prompt does.

    def enter(self, campaign: str) -> None:
        """Go on in that campaign."""

    def written_out(
        self, table: Table, words: Sequence[str], last: "Correctable | None" = None
    ) -> Sequence[str]:
        """The words of a roll, or of a correction of the `last`, with none cut short."""
        return words

    def takes_line(self, reply: str) -> bool:
        """Whether a reply that is no answer to its question is a new line, to be run next."""
        return False

    # Questions.

    def ask(self, question: str, read: Callable[[str], Reply]) -> Reply:
        """Ask until `read` takes the reply. Ctrl-D, or the prompt's next line, is `EOFError`."""
        while True:
            self.screen.tell(question, end=" ")
            line = sys.stdin.readline()
            try:
                if line:
                    return read(one_line(line))
            except UsageError as error:
                if not self.takes_line(one_line(line)):
                    self.screen.tell(error.message)
                    continue
            raise EOFError

    def choose(
        self,
        question: str,
        advice: str,
        answers: Mapping[str, Reply],
        others: Mapping[str, Reply] = NOTHING,
    ) -> Reply:
        """Ask for one of some words, or for any start of one that can mean only that.

        A start is taken for one of the `others` only if it starts none of the main `answers`.
        """
        every = {**others, **answers}

        def read(reply: str) -> Reply:
            words = starting(answers, reply) or starting(others, reply)
            meant = {every[word] for word in ([fold(reply)] if fold(reply) in every else words)}
            if len(meant) != 1:
                raise UsageError(advice)
            return meant.pop()

        return self.ask(question, read)

    def confirm(self, question: str) -> bool:
        """Ask something where just Enter means yes."""
        return self.choose(f"{question} [Y/n]", "Answer y or n.", {**YES_OR_NO, "": True})

    def which(self, missing: MissingChoiceError, others: Mapping[str, str]) -> str:
        """Ask for a choice that was left out. `others` are more answers, with what each means."""
        return self.choose(
            f"Which {missing.name} ({listed(missing.options)})?",
            "Answer this first with one of those words, or press Ctrl-C to cancel.",
            {option: option for option in missing.options},
            others,
        )

    def _explained(self, error: click.ClickException) -> str:
        if isinstance(error, click.NoSuchOption) and error.option_name.removeprefix("-").isdigit():
            return "a negative number is not a roll; to subtract from the die, write --modifier -N"
        if self.is_the_prompt:
            return f"{error.format_message()} See help."
        ctx = error.ctx if isinstance(error, click.UsageError) else None
        return f"{error.format_message()} See '{ctx.command_path if ctx else 'fumble'} --help'."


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
    known = tuple(names.every())
    usual = Text("or set a usual one with '", Command("campaign --system TABLE"), "'")
    missing = MissingChoiceError(
        f"no table is named; start with {listed(known)}, " + usual, "table", known
    )
    if not shell.can_ask:
        raise missing
    return source._replace(system=shell.which(missing, others={})), words


def one_table(shell: Shell, source: Source, words: Sequence[str]) -> tuple[Table, Sequence[str]]:
    """The table that is meant, and the `words` that are left."""
    source, words = with_certain_system(shell, source, words)
    table = load_table(source)
    shell.warn(table.warnings)
    return table, shell.written_out(table, words)


def table_and_situation(
    shell: Shell, source: Source, words: Sequence[str]
) -> tuple[Table, Situation]:
    """The table that is meant, and what `words` say of it for a chart or an export."""
    table, words = one_table(shell, source, words)
    table = narrowed(table, words)
    return table, without_a_roll(read_words(table, words))


def all_tables(shell: Shell, known: Collection[str]) -> tuple[dict[str, Table], bool]:
    """Each of those tables that loads, and whether they all do. The others are reported."""
    tables = {}
    for name in known:
        try:
            tables[name] = load_table(Source(name))
        except FumbleError as error:
            shell.screen.complain(error)
    return tables, len(tables) == len(known)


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
    # A campaign's own word must not be lost to an example that its players have never opened.
    if fold(word) in its_words and fold(word) in names.known():
        raise UsageError(
            f"{quoted(word)} is both a table and a word of {default.system}; "
            f"write --system {word}, or --system {default.system} {word}"
        )
    return fold(word) not in its_words
