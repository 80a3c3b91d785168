"""Gets the answer to a roll or a correction, asking for what it cannot do without, and shows it."""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from fumbles.api.rolling import Answer, Request
from fumbles.cli import terminal
from fumbles.cli.shell import Shell
from fumbles.errors import MissingChoiceError, SlipError
from fumbles.model.tables import Table
from fumbles.resolve.words import read_words
from fumbles.text import printable
from fumbles.wording import answers


class Form(NamedTuple):
    """How an answer is printed: with every case in `full`, on one `brief` line, or as JSON."""

    full: bool
    brief: bool
    as_json: bool

    @property
    def is_a_card(self) -> bool:
        """Whether it is for a person to read."""
        return not (self.brief or self.as_json)


def answer(
    shell: Shell, table: Table, call: Callable[[Request], Answer], request: Request, form: Form
) -> None:
    """Show what the library makes of `request`. Where it lacks something, ask, and call again."""
    # Someone who wants a line to paste, or JSON, wants it without a conversation.
    request = request._replace(meant={} if shell.can_ask and form.is_a_card else None)
    while True:
        try:
            return _show(shell, call(request), form)
        except SlipError as slip:
            name = slip.near if shell.confirm(slip.message) else slip.name
            request = request._replace(meant={**(request.meant or {}), slip.name: name})
        except MissingChoiceError as missing:
            if not shell.can_ask:
                raise
            request = request._replace(answers=(*request.answers, _ask_for(shell, table, missing)))


def _ask_for(shell: Shell, table: Table, missing: MissingChoiceError) -> str:
    """The word, such as `crowded` or `luck=2`, that gives what is missing."""
    wanted = table.inputs[missing.name]

    def read(reply: str) -> str:
        word = f"{wanted.name}={reply.removeprefix(f'{wanted.name}=')}"
        # This refuses a value that the input cannot take.
        read_words(table, [word])
        return word

    about = f"{wanted.about.rstrip('.?')} ({wanted.name})" if wanted.about else wanted.name
    try:
        if missing.options:
            return shell.which(missing, wanted.aliases)
        return shell.ask(f"{about}? [like {wanted.example.partition('=')[2]}]", read)
    except EOFError:
        if shell.is_the_prompt:
            shell.screen.tell("That roll was left unmade.", end="")
        raise


def _show(shell: Shell, answer: Answer, form: Form) -> None:
    screen, table = shell.screen, answer.table
    for number, fumble in enumerate(chain([answer.fumble], answer.more)):
        if form.as_json:
            screen.show_json(fumble.to_json())
        elif form.brief:
            print(printable(answers.brief(table, fumble, form.full)))
        else:
            if number and not terminal.is_drawn_on():
                # In a pipe, no box sets one answer off from the next.
                print()
            width = terminal.width() - terminal.CARD_BORDERS
            lines = answers.body(table, fumble, width, form.full, answer.is_kept, answer.other_ways)
            screen.show_card(answers.header(table, fumble), lines)
    if answer.step and form.is_a_card:
        from fumbles.wording import news  # A roll that has no store is spared the fight.

        screen.show(news.after_a_roll(answer.fumble, answer.step))
    for warning in answer.warnings:
        screen.complain(warning)
    if answer.failure:
        raise answer.failure
