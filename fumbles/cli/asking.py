"""Questions for a person at a terminal. Nothing is ever asked of a pipe."""

import sys
from collections.abc import Callable, Mapping
from typing import TypeVar

from fumbles.cli import screen
from fumbles.cli.session import session
from fumbles.errors import MissingChoiceError, UsageError
from fumbles.model import Input, Table
from fumbles.resolve.situation import example_of
from fumbles.resolve.words import Words
from fumbles.text import fold, listed, one_line
from fumbles.wording import answers as wording

Answer = TypeVar("Answer")

_YES_OR_NO = {"yes": True, "no": False}


def ask(question: str, read: Callable[[str], Answer]) -> Answer:
    """Ask until `read` takes the answer without a `UsageError`.

    Ctrl-D raises `EOFError`. So does a whole new line at the prompt, which is then run.
    """
    takes_line = session().takes_line
    while True:
        line = _line(question)
        try:
            return read(line)
        except UsageError as error:
            if takes_line and takes_line(line):
                raise EOFError from None
            screen.tell(str(error))


def one_of(answers: Mapping[str, Answer], advice: str) -> Callable[[str], Answer]:
    """Reads one of `answers`, or any start of a word that can mean only one."""

    def read(line: str) -> Answer:
        if fold(line) in answers:
            return answers[fold(line)]
        meant = {answer for word, answer in answers.items() if line and word.startswith(fold(line))}
        if len(meant) != 1:
            raise UsageError(advice)
        return meant.pop()

    return read


def choose(missing: MissingChoiceError, aliases: Mapping[str, str] | None = None) -> str:
    """Ask for what is missing on a terminal, and raise it elsewhere."""
    if not screen.is_interactive():
        raise missing
    answers = {**(aliases or {}), **{option: option for option in missing.options}}
    advice = "Answer this first with one of those words, or press Ctrl-C to cancel."
    return ask(f"Which {missing.name} ({listed(missing.options)})?", one_of(answers, advice))


def missing_word(table: Table, missing: MissingChoiceError, who: str | None) -> str:
    """The word, such as `crowded` or `luck=2`, that gives what the table's roll lacks."""
    given = table.inputs[missing.name]
    return choose(missing, given.aliases) if missing.options else amount(table, given, who, False)


def amount(table: Table, given: Input, who: str | None, may_skip: bool) -> str:
    """The word for a dice or number input, or nothing if it was skipped."""

    def read(line: str) -> str:
        word = f"{given.name}={line.removeprefix(f'{given.name}=')}" if line or not may_skip else ""
        Words(table).read(filter(None, [word]))
        return word

    hint = f"like {example_of(given).partition('=')[2]}" + (", Enter to skip" if may_skip else "")
    return ask(f"{wording.question(given, who)}? [{hint}]", read)


def yes_or_no(question: str, default: bool) -> bool:
    hint = "[Y/n]" if default else "[y/N]"
    return ask(f"{question} {hint}", one_of({**_YES_OR_NO, "": default}, "Answer y or n."))


def whether(given: Input, who: str | None) -> bool | None:
    """None where the game master is unsure."""
    about, fact = wording.question(given, who), given.name
    answers = {fact: True, f"no-{fact}": False, **_YES_OR_NO, "y": True, "n": False, "": None}
    advice = "Answer this first: y or n, or just Enter to keep both cases."
    return ask(f"{about}? [y/n, Enter if unsure]", one_of(answers, advice))


def _line(question: str) -> str:
    screen.tell(question, end=" ")
    line = ""
    try:
        line = sys.stdin.readline()
    finally:
        if not line:
            print(file=sys.stderr)
    if not line:
        raise EOFError
    return one_line(line)
