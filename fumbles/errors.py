"""What can go wrong. Every message names the cause and the fix.

A fix that is an option or a command is a span in the message (see `hints.py`), so that whoever
shows the error can spell it for their reader.
"""

from collections.abc import Iterable
from typing import NamedTuple

_LONGEST_VALUE_SHOWN = 60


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
        if not line:
            column = 0
        return cls([Problem(file, line, column, message)])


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
    is_a_stray_bool = isinstance(value, bool) and kinds is not bool
    if is_a_stray_bool or not isinstance(value, kinds):
        raise wrong_argument(name, value, wanted)


def wrong_argument(name: str, value: object, wanted: str) -> UsageError:
    """The error for an argument that is not what is `wanted`."""
    return UsageError(f"{name} should be {wanted}, not {repr(value)[:_LONGEST_VALUE_SHOWN]}")
