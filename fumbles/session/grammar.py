"""What a line that is typed at the prompt means."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fumbles.errors import MissingChoiceError, UsageError
from fumbles.model import Table
from fumbles.resolve.situation import Situation, chosen_column
from fumbles.resolve.words import meanings, stem_of
from fumbles.text import fold, printable

# Each first word that is a command, and what it stands for in a shell.
_COMMANDS = {
    "status": "fight",
    "table": "show-table",
    "next": "fight next",
    "clear": "fight clear",
    "undo": "fight undo",
    "log": "fight log",
    "end": "fight end",
    "roll": "roll",
    "show-table": "show-table",
    "odds": "odds",
    "fight": "fight",
    "list": "list",
    "check": "check",
    "import": "import",
    "export": "export",
}
# These give way to a word of the table that is spelt the same.
_YIELDING_COMMANDS = {
    "but": "but",
    "n": "fight next",
    "foes": "party add --side foes",
    "effect": "fight effect",
    "keep": "fight keep",
    "rest": "fight rest",
    "settle": "fight settle",
    "scene": "fight scene",
    "out": "fight out",
    "back": "fight back",
    "recap": "fight recap",
    "rename": "party rename",
    "remove": "party remove",
    "party": "party",
    "campaign": "campaign",
    "new": "new",
    "edit": "edit",
}
_PARTY_STEPS = ("add", "remove", "rename")

FIRST_WORDS = [*_COMMANDS, *_YIELDING_COMMANDS, "use", "help", "quit"]

# A single quote opens only at the start of a word or a value, so O'Brien needs no escaping.
_QUOTED = r"""(?:"([^"]*)"|(?<![^\s@=,])'([^']*)')"""
_WORD = re.compile(rf"(?:{_QUOTED}|\S)+")


@dataclass(frozen=True)
class Roll:
    """Roll with these words, none of which is an option."""

    words: Sequence[str]


@dataclass(frozen=True)
class ShellCommand:
    """Do what these arguments would do after `fumble` in a shell."""

    arguments: Sequence[str]


@dataclass(frozen=True)
class Use:
    """Change the table, to the one that these arguments name."""

    arguments: Sequence[str]


@dataclass(frozen=True)
class Help:
    """List what can be typed."""


Order = Roll | ShellCommand | Use | Help


class StepSoFar(NamedTuple):
    """A step of the party or the fight that is being typed, and the words that it has so far."""

    name: str
    words: Sequence[str]


def split(line: str) -> list[str]:
    """The words of a line, where quotes hold a space. A backslash is just a backslash."""
    return [re.sub(_QUOTED, r"\1\2", word.group()) for word in _WORD.finditer(printable(line))]


def is_quit(words: Sequence[str]) -> bool:
    """Whether `words` ask to leave the prompt."""
    return _first(words) in ("quit", "exit")


def is_a_command(word: str) -> bool:
    """Whether a line that starts with `word` is no roll."""
    return fold(word) in FIRST_WORDS or is_quit([word])


def parse(words: Sequence[str], table: Table | None) -> Order:
    """What `words` ask for, where `table` is in use."""
    if not words:
        _check_that_enter_rolls(table)
        return Roll(words)
    first = _first(words)
    rest = words[1:]
    if first in ("help", "?"):
        return Help()
    if first == "use":
        return Use(rest)
    if first == "roll":
        return _roll(rest)
    arguments = _shell_arguments(words, table)
    if arguments is None:
        return _roll(words)
    if first in ("party", "foes") and not rest:
        return ShellCommand(["party"])
    return ShellCommand(arguments)


def step_being_typed(words: Sequence[str], table: Table | None) -> StepSoFar | None:
    """The step that a line which starts with `words` is for, if it is for one."""
    match _shell_arguments(words, table):
        case ["fight" | "party", step, *rest]:
            return StepSoFar(step, [word for word in rest if word not in ("--side", "foes")])
        case _:
            return None


def is_a_line_of_its_own(reply: str, table: Table | None, people: Iterable[str]) -> bool:
    """Whether a reply that does not answer its question was meant as the next line."""
    words = split(reply)
    if len(words) > 1:
        return True
    first = _first(words).removeprefix("@")
    if first in FIRST_WORDS or first in map(fold, people):
        return True
    return table is not None and stem_of(fold(reply)) in meanings(table)


def _first(words: Sequence[str]) -> str:
    if not words:
        return ""
    return fold(words[0])


def _roll(words: Sequence[str]) -> Roll | ShellCommand:
    if any(word.startswith("-") for word in words):
        # There is one parser for options, and it is the shell's.
        return ShellCommand(["roll", *words])
    return Roll(words)


def _shell_arguments(words: Sequence[str], table: Table | None) -> list[str] | None:
    """What `words` would be in a shell, or None if they start with no command."""
    first = _first(words)
    rest = words[1:]
    command = _COMMANDS.get(first)
    if command is None and not (table and first in meanings(table)):
        command = _YIELDING_COMMANDS.get(first)
    if command is None:
        return None
    if first == "party" and not _starts_with_a_step_or_option(rest):
        command = "party add"
    return [*command.split(), *rest]


def _starts_with_a_step_or_option(words: Sequence[str]) -> bool:
    return bool(words) and (words[0] in _PARTY_STEPS or words[0].startswith("-"))


def _check_that_enter_rolls(table: Table | None) -> None:
    if table is None:
        raise UsageError("no system is in use; pick one, like: use sw")
    try:
        chosen_column(table, Situation())
    except MissingChoiceError as missing:
        raise UsageError("Enter rolls nothing here: " + missing.message) from None
