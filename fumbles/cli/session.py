"""What every command needs: which table is meant, and how its errors become an exit status."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import NamedTuple

from fumbles import catalog
from fumbles.catalog import names
from fumbles.cli import screen
from fumbles.errors import FumbleError, MissingChoiceError, UsageError, caller
from fumbles.model import Table
from fumbles.resolve.words import Words, meanings
from fumbles.text import fold, listed, quoted

INTERRUPTED = 130


class Source(NamedTuple):
    """A table's name or path, and the options that say how to read it."""

    system: str | None = None
    die: str | None = None
    table: str | None = None
    layout: str | None = None
    encoding: str | None = None
    join: bool = False
    upper_bounds: bool = False

    def load(self) -> Table:
        assert self.system is not None
        options = self._asdict()
        return catalog.load(options.pop("system"), **options)

    def or_complain(self) -> Table | None:
        """None for a table that does not load, whose problems are reported."""
        try:
            return self.load()
        except UsageError:
            raise
        except FumbleError as error:
            screen.complain(error)
            return None


class Request(NamedTuple):
    """The words of a command, and its options for the table. `choices` holds `--attack missile`."""

    words: Sequence[str] = ()
    source: Source = Source()
    choices: Sequence[tuple[str, str]] = ()

    def read_into(self, words: Words) -> Words:
        words.read(self.words)
        for name, value in self.choices:
            words.choose(name, value)
        return words


class Session(NamedTuple):
    """What the prompt lends to each line's command.

    `takes_line` is offered what was typed at a question and was no answer. It says whether that
    was a new line, which it will run next.
    """

    source: Source
    seed: int | None = None
    takes_line: Callable[[str], bool] | None = None


current: ContextVar[Session | None] = ContextVar("session", default=None)


def session() -> Session:
    return current.get() or Session(Source(os.environ.get("FUMBLE_SYSTEM") or None))


def guarded(command: Callable[[], int | None]) -> int:
    """Run a command and give its exit status. An error is told, never raised."""
    before = caller.set("prompt" if current.get() else "shell")
    try:
        status = command()
        screen.flush()
    except FumbleError as error:
        screen.complain(error)
        return 2 if isinstance(error, UsageError) else 1
    except BrokenPipeError:
        return 1
    except OSError as error:
        screen.complain(f"cannot write the output ({error.strerror}); check the disk")
        return 1
    except (EOFError, KeyboardInterrupt):
        return INTERRUPTED
    finally:
        caller.reset(before)
    return status or 0


def with_system(request: Request) -> Request:
    """`request` with the system that `--system`, its first word or the default names."""
    words, source, default = request.words, request.source, session().source
    if source.system is None and words and _names_system(words[0], default):
        return request._replace(words=words[1:], source=source._replace(system=words[0]))
    if source.system is None:
        source = Source(*(own or kept for own, kept in zip(source, default, strict=True)))  # type: ignore[arg-type]
    return request._replace(source=source)


def with_named_system(request: Request) -> Request:
    """As `with_system`, but a terminal is asked if there is none."""
    request = with_system(request)
    if request.source.system is not None:
        return request
    from fumbles.cli.asking import choose

    known = tuple(names.known())
    missing = f"no system is named; start with {listed(known)}, or set FUMBLE_SYSTEM"
    system = choose(MissingChoiceError(missing, "system", known))
    return request._replace(source=request.source._replace(system=system))


def one_table(request: Request) -> tuple[Table, Request]:
    """The table, and the request without the word that named it."""
    request = with_named_system(request)
    table = request.source.load()
    screen.warn(table.warnings)
    return table, request


def one_or_every_table(request: Request) -> tuple[list[Table], Request, bool]:
    """The named table, or else every one; the rest of the request; and whether all loaded."""
    if request.words or request.choices or with_system(request).source.system:
        table, request = one_table(request)
        return [table], request, True
    tables = [Source(name).or_complain() for name in names.known()]
    return [table for table in tables if table], request, all(tables)


def _names_system(word: str, default: Source) -> bool:
    if not names.is_system(word):
        # Without a default, a plain first word can only be meant as a system.
        is_plain = not (word.startswith("@") or word.lstrip("-").isdigit() or "=" in word)
        return is_plain and not default.system
    if default.system and names.is_path(word):
        # `Bran/pistol` looks like a path, but with a default it is one only if a file could be.
        return "." in word or os.path.lexists(word.partition("#")[0])
    if default.system and fold(word) != fold(default.system):
        taken = False
        with suppress(FumbleError):
            taken = fold(word) in meanings(default.load())
        if taken:
            raise UsageError(
                f"{quoted(word)} is both a system and a word of {default.system}; "
                f"write --system {word}, or --system {default.system} {word}"
            )
    return True
