"""What can go wrong. Every message names the cause and the fix.

A fix that is an option or a command is a mark in the message (see `marks.py`), so that whoever
shows the error can spell it for their reader.
"""

from collections.abc import Iterable
from typing import NamedTuple


class Problem(NamedTuple):
    """One fault in a file. `line` and `column` count from 1, and are 0 for the file as a whole."""

    file: str
    line: int
    column: int
    message: str

    @property
    def placed(self) -> str:
        """The message, with its marks, after the place of the fault."""
        if self.line:
            return f"{self.file}:{self.line}:{self.column}: " + self.message
        return f"{self.file}: " + self.message

    def __str__(self) -> str:
        return str(self.placed)


class FumbleError(Exception):
    """The base of every error that fumble raises."""

    @property
    def message(self) -> str:
        """The cause and the fix. Unlike `str(error)`, it keeps the marks in it."""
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


class SlipError(UsageError):
    """A new `name` is one slip away from the `near` one, and whoever typed it wants to be asked."""

    def __init__(self, name: str, near: str) -> None:
        super().__init__(f"Nobody is called {name}. Did you mean {near}?")
        self.name = name
        self.near = near


class TableError(FumbleError):
    """A table cannot be read or rolled on. `problems` has each fault that was found."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    @classmethod
    def at(cls, file: str, message: str, line: int = 0, column: int = 1) -> "TableError":
        """The error for one problem: at a line, or with no `line` of the file as a whole."""
        return cls([Problem(file, line, column if line else 0, message)])


class FileError(FumbleError):
    """A file cannot be written."""


class FightError(FumbleError):
    """The fight does not allow this step."""


class StoreError(FightError):
    """The stored fights cannot be read or written."""


class NoHomeError(StoreError):
    """There is no folder in which to keep fights or the user's tables."""
