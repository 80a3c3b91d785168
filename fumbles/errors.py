"""What can go wrong. Every message names the cause and the fix."""

from collections.abc import Iterable
from contextvars import ContextVar
from typing import Literal, NamedTuple

caller: ContextVar[Literal["library", "shell", "prompt"]] = ContextVar("caller", default="library")
"""Who reads the messages, which decides how a fix is spelt."""


def option(name: str, value: object = "") -> str:
    """An option as the caller writes it: `--die 2d6`, or `die='2d6'` in a program.

    `True` is for an option that takes no value.
    """
    if caller.get() == "library":
        return f"{name.replace('-', '_')}={'' if value == '' else repr(value)}"
    return f"--{name}" if value is True or value == "" else f"--{name} {value}"


def command(words: str) -> str:
    """A command as the caller types it: `fumble fight undo`, or just `undo` at the prompt."""
    if caller.get() != "prompt":
        return f"fumble {words}"
    return {"fight": "status"}.get(words, words.removeprefix("fight ").removeprefix("show-"))


class Problem(NamedTuple):
    """One fault in a file. `line` and `column` count from 1, and are 0 for the file as a whole."""

    file: str
    line: int
    column: int
    message: str

    @property
    def placed(self) -> str:
        """The message, with its spans, after the place of the fault."""
        if self.line:
            return f"{self.file}:{self.line}:{self.column}: " + self.message
        return f"{self.file}: " + self.message

    def __str__(self) -> str:
        return str(self.placed)


class FumbleError(Exception):
    """The base of every error that fumble raises."""

    @property
    def message(self) -> str:
        """The cause and the fix. Unlike `str(error)`, it keeps the hints in it as spans."""
        if self.args and isinstance(self.args[0], str):
            return self.args[0]
        return str(self)


class UsageError(FumbleError):
    """The request is wrong: an unknown system or word, or a number that the die cannot show."""


class NotationError(UsageError):
    """Text that should be dice or a range is not."""


class MissingChoiceError(UsageError):
    """The words leave out a choice, or an input that the table's own roll needs.

    `options` is empty where the answer is dice or a number.
    """

    def __init__(self, message: str, name: str = "", options: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.name = name
        self.options = options


class TableError(FumbleError):
    """A table cannot be read or rolled on."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    @classmethod
    def at(cls, file: str, message: str, line: int = 0, column: int = 1) -> "TableError":
        return cls([Problem(file, line, column if line else 0, message)])


class FileError(FumbleError):
    """A file cannot be written."""


class FightError(FumbleError):
    """The fight does not allow this step."""


class StoreError(FightError):
    """The stored fights cannot be read or written."""


class NoHomeError(StoreError):
    """There is no folder in which to keep fights or the user's tables."""


def check_argument(name: str, value: object, kinds: type | tuple[type, ...], wanted: str) -> None:
    """Refuse an argument of the wrong type. To Python, True is a number; here it is not."""
    if not isinstance(value, kinds) or (isinstance(value, bool) and kinds is not bool):
        raise UsageError(f"{name} should be {wanted}, not {repr(value)[:60]}")
