"""Whoever a command is run for, and the questions that may be put to them.

A question is data: its words, and the answers that it takes. The caller decides how to ask it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from fumbles.answer import Fumble
from fumbles.errors import FumbleError, MissingChoiceError, Problem, UsageError
from fumbles.model import Table
from fumbles.resolve.words import YES_OR_NO
from fumbles.text import fold, listed
from fumbles.wording import Line

Answer = TypeVar("Answer")
Answer_co = TypeVar("Answer_co", covariant=True)


class Question(Protocol[Answer_co]):
    """Something to ask, and how to read the reply."""

    @property
    def text(self) -> str:
        """The question in words, with a hint at the answers."""

    def read(self, reply: str) -> Answer_co:
        """What `reply` means. A `UsageError` says why it is no answer."""


class Choice(NamedTuple, Generic[Answer]):
    """A question with a few `answers`, by the word for each. `advice` is for any other reply."""

    text: str
    answers: Mapping[str, Answer]
    advice: str

    def read(self, reply: str) -> Answer:
        """The answer for one of the words, or for any start of one that can mean only that."""
        typed = fold(reply)
        if typed in self.answers:
            return self.answers[typed]
        meant = {answer for word, answer in self.answers.items() if word.startswith(typed)}
        if not typed or len(meant) != 1:
            raise UsageError(self.advice)
        return meant.pop()


def yes_or_no(text: str) -> Choice[bool]:
    """A question where just Enter means yes."""
    return Choice(f"{text} [Y/n]", {**YES_OR_NO, "": True}, advice="Answer y or n.")


def which(missing: MissingChoiceError, aliases: Mapping[str, str]) -> Choice[str]:
    """The question for a choice that was left out."""
    return Choice(
        text=f"Which {missing.name} ({listed(missing.options)})?",
        answers={**aliases, **{option: option for option in missing.options}},
        advice="Answer this first with one of those words, or press Ctrl-C to cancel.",
    )


class GameMaster:
    """Whoever a command is run for. This one is a program, which is asked and shown nothing.

    The command line has a subclass for a person.
    """

    can_be_asked = False
    """Whether they can be asked for something that a command cannot go on without."""

    is_asked_about_slips = False
    """Whether a likely slip in a name is put to them as a question, and not just as a warning."""

    is_at_the_prompt = False
    """Whether they type at the prompt, where the start of a name or a word will do for it all."""

    def answer(self, question: Question[Answer]) -> Answer:
        """Their answer to `question`. Like `input`, it raises `EOFError` if they give none."""
        raise EOFError

    def show_fumble(self, table: Table, fumble: Fumble) -> None:
        """Show the answer to a roll."""

    def show_aftermath(self, lines: Sequence[Line]) -> None:
        """Show what a roll changed in the fight."""

    def tell(self, message: str) -> None:
        """Say something that is no part of the result."""

    def complain(self, trouble: FumbleError | str) -> None:
        """Report something that went wrong, but that need not stop the command."""

    def warn(self, problems: Iterable[Problem]) -> None:
        """Report doubts about how a table was read."""
