"""The game master at a shell or the prompt: what they are shown, and how they are asked."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from fumbles.answer import Fumble
from fumbles.cli import terminal
from fumbles.cli.screen import Screen
from fumbles.errors import FumbleError, Problem, UsageError
from fumbles.hints import for_prompt, for_shell
from fumbles.model import Table
from fumbles.session import rolling
from fumbles.session.game_master import Answer, GameMaster, Question
from fumbles.session.questions import UnmadeRollError
from fumbles.session.requests import Request, Session, Source
from fumbles.text import one_line, printable
from fumbles.wording import Line, answers

if TYPE_CHECKING:
    from fumbles.session.corrections import Unrecorded

FAILED = 1
"""The exit status for a table, a file or a store that is at fault."""

MISUSED = 2
"""The exit status for a command line that is at fault."""


class Form(NamedTuple):
    """How the answer to a roll is printed, and whether it has every case `in_full`."""

    shape: Literal["card", "brief", "json"] = "card"
    in_full: bool = False


USUAL_FORM = Form()


class Prompt(Protocol):
    """What a line at the prompt needs of the evening that it belongs to."""

    unrecorded: "Unrecorded | None"
    """The last roll, if that had no name."""

    warned_of: set[Problem]
    """The warnings that have been given."""

    def enter(self, campaign: str) -> None:
        """Go on in that campaign, with its usual table if it has one."""

    def keep(self, nameless: rolling.Nameless | None) -> None:
        """Note the roll that was just made, which is None if it was recorded."""

    def takes_back_a_correction(self) -> bool:
        """Take back the correction of a roll with no name, if that was the last step."""

    def takes_line(self, reply: str) -> bool:
        """Whether a reply that is no answer to its question is a new line, to be run next."""


class Seat(GameMaster):
    """The person, or the pipe, that one command is run for. In a shell, `prompt` is None."""

    def __init__(
        self,
        screen: Screen,
        default: Source | None = None,
        seed: int | None = None,
        campaign: str | None = None,
        prompt: Prompt | None = None,
    ) -> None:
        self.screen = screen
        self.session = Session(game_master=self, default=default, seed=seed, campaign=campaign)
        self.can_be_asked = terminal.is_interactive()
        self.is_at_the_prompt = prompt is not None
        self.prompt = prompt
        self._form = USUAL_FORM
        self._has_shown_a_fumble = False

    @classmethod
    def in_a_shell(cls) -> "Seat":
        """The seat for a command that was typed in a shell."""
        return cls(Screen(for_shell))

    @classmethod
    def at_the_prompt(
        cls, prompt: Prompt, table: Source, seed: int | None, campaign: str | None
    ) -> "Seat":
        """The seat for one line at the prompt, where `table` and `campaign` are in use."""
        return cls(Screen(for_prompt), table, seed, campaign, prompt)

    def run(self, command: Callable[[], int | None]) -> int:
        """Run a command and give its exit status. An error is told, never raised."""
        try:
            status = command()
            sys.stdout.flush()
        except UsageError as error:
            self.complain(error)
            return MISUSED
        except FumbleError as error:
            self.complain(error)
            return FAILED
        except OSError as error:
            if not terminal.is_a_closed_pipe(error):
                self.complain(f"cannot write the output ({error.strerror}); check the disk")
            elif self.is_at_the_prompt:
                # Nobody is reading any more, so this ends the whole game and not just the line.
                raise
            return FAILED
        except (EOFError, KeyboardInterrupt):
            return terminal.INTERRUPTED
        return status or 0

    def roll(
        self,
        request: Request,
        options: rolling.RollOptions = rolling.NO_OPTIONS,
        form: Form = USUAL_FORM,
    ) -> None:
        """Roll a fumble, and show it in that form."""
        self.answer_in(form)
        try:
            nameless = rolling.roll(self.session, request, options)
        except UnmadeRollError:
            if self.is_at_the_prompt:
                self.tell("That roll was left unmade.")
            raise
        if self.prompt:
            self.prompt.keep(nameless)

    def answer_in(self, form: Form) -> None:
        """Show the answer to a roll in that form."""
        self._form = form
        # Someone who wants a line to paste, or JSON, wants it without a conversation.
        self.is_asked_about_slips = self.can_be_asked and form.shape == "card"

    def answer(self, question: Question[Answer]) -> Answer:
        """Ask until the reply is an answer.

        Ctrl-D raises `EOFError`. So does a whole new line at the prompt, which is then run.
        """
        while True:
            reply = self._reply_to(question.text)
            try:
                return question.read(reply)
            except UsageError as error:
                if self.prompt and self.prompt.takes_line(reply):
                    raise EOFError from None
                self.tell(error.message)

    def show_fumble(self, table: Table, fumble: Fumble) -> None:
        """Show the answer to a roll, in the form that was asked for."""
        match self._form:
            case Form("json"):
                self.screen.show_json(fumble.to_json())
            case Form("brief", in_full=True):
                print(printable(answers.full_brief(table, fumble)))
            case Form("brief"):
                print(printable(answers.brief(table, fumble)))
            case _:
                self._show_card(table, fumble)
        self._has_shown_a_fumble = True

    def show_aftermath(self, lines: Sequence[Line]) -> None:
        """Show what a roll changed in the fight, unless the answer must stand alone."""
        if self._form.shape == "card":
            self.screen.show(lines)

    def tell(self, message: str) -> None:
        """Say something on standard error."""
        self.screen.tell(message)

    def complain(self, trouble: FumbleError | str) -> None:
        """Report an error on standard error."""
        self.screen.complain(trouble)

    def warn(self, problems: Iterable[Problem]) -> None:
        """Report a table's warnings on standard error. The prompt gives each only once."""
        if self.prompt:
            problems = [problem for problem in problems if problem not in self.prompt.warned_of]
            self.prompt.warned_of.update(problems)
        self.screen.warn(problems)

    def _show_card(self, table: Table, fumble: Fumble) -> None:
        if self._has_shown_a_fumble and not terminal.is_terminal():
            # In a pipe, no box sets one answer off from the next.
            print()
        can_be_corrected = bool(fumble.who) or self.is_at_the_prompt
        if self._form.in_full:
            lines = answers.full_body(table, fumble, can_be_corrected)
        else:
            width = terminal.width() - terminal.CARD_BORDERS
            lines = answers.body(table, fumble, width, can_be_corrected)
        self.screen.show_card(answers.header(table, fumble), lines)

    def _reply_to(self, question: str) -> str:
        self.screen.tell(question, end=" ")
        line = ""
        try:
            line = sys.stdin.readline()
        finally:
            if not line:
                # Ctrl-C and Ctrl-D leave the cursor on the question's line.
                print(file=sys.stderr)
        if not line:
            raise EOFError
        return one_line(line)
