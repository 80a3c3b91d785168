"""`fumble but`."""

from collections.abc import Sequence
from functools import partial

import click

from fumbles.api.rolling import Request
from fumbles.cli import completion, options, parsing
from fumbles.cli.answers import Form, answer
from fumbles.cli.shell import Shell
from fumbles.errors import UsageError


@click.command(
    cls=parsing.HelpfulCommand,
    epilog="""
    fumble but no-ally
    fumble but 1d8+3
    fumble but 5
    fumble but who=Odo
    fumble but not Odo
    """,
)
@click.argument("words", nargs=-1, shell_complete=completion.correction_words)
@click.option("--modifier", type=int, metavar="N", help="Add N to the die, and no other number.")
@options.seed_option
@options.form_options
@click.pass_obj
def but(
    shell: Shell, words: Sequence[str], modifier: int | None, seed: int | None, form: Form
) -> None:
    """Put the last roll right, with the same dice.

    It takes the words of a roll, and 'not NAME' to pick someone else. The new answer replaces the
    old one, in the fight and the log too, and 'fumble fight undo' takes that back.
    """
    if not (words or any(form)) and modifier is None:
        raise UsageError("'but' needs to know what was different; add a word, a die or a name")
    tracker = shell.tracker()
    last = tracker.last_roll()
    request = Request(shell.written_out(last.table, words, last), seed=seed)
    answer(shell, last.table, partial(tracker.correct, last, modifier=modifier), request, form)
