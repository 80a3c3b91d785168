"""`fumble but`."""

from collections.abc import Sequence

import click

from fumbles.cli import completion, options, parsing
from fumbles.cli.seat import USUAL_FORM, Form, Seat
from fumbles.errors import UsageError
from fumbles.session.corrections import Correction, correct_recorded, correct_unrecorded


@click.command(
    cls=parsing.Command,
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
    seat: Seat, words: Sequence[str], modifier: int | None, seed: int | None, form: Form
) -> None:
    """Put the last roll right, with the same dice.

    It takes the words of a roll, and 'not NAME' to pick someone else. The new answer replaces the
    old one in the fight and the log, and 'fumble fight undo' takes that back. Only a roll with a
    name is recorded, so only that can be put right, unless it was made at the prompt.
    """
    correction = Correction(words, modifier, seat.session.seed_unless(seed))
    if correction.is_empty and form == USUAL_FORM:
        raise UsageError("'but' needs to know what was different; add a word, a die or a name")
    seat.answer_in(form)
    if seat.prompt and seat.prompt.unrecorded:
        last = seat.prompt.unrecorded
        seat.prompt.unrecorded = correct_unrecorded(seat.session, last, correction)
        return
    with seat.session.store().visit() as store:
        correct_recorded(store, correction, seat)
