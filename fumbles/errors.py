"""What can go wrong. Every message names the cause and the fix."""

from collections.abc import Iterable
from typing import NamedTuple


class Problem(NamedTuple):
    """One fault in a file. `line` and `column` count from 1, and are 0 for the file as a whole."""

    file: str
    line: int
    column: int
    message: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}" if self.line else self.file
        return f"{place}: {self.message}"


class FumbleError(Exception):
    """The base of every error that fumble raises."""


class UsageError(FumbleError):
    """The request is wrong: an unknown system or word, or a number that the die cannot show."""


class NotationError(UsageError):
    """Text that should be dice or a range is not."""


class MissingChoiceError(UsageError):
    """The table has several columns, and the words do not say which."""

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
