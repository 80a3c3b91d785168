"""`fumble roll` and `fumble but`: asking for what a roll cannot do without, and showing it."""

from collections.abc import Callable, Sequence
from functools import partial, wraps
from itertools import chain
from typing import Any, NamedTuple

import click

from fumbles.api.resolving import resolve
from fumbles.api.rolling import Answer, Request
from fumbles.cli import completion, options, terminal
from fumbles.cli.options import HelpfulCommand
from fumbles.cli.shell import Shell, one_table, with_certain_system
from fumbles.errors import MissingChoiceError, SlipError, UsageError
from fumbles.model.effects import TARGET
from fumbles.model.tables import Input, Source, Table
from fumbles.resolve.situation import read_changes
from fumbles.resolve.words import is_number, read_remembered, read_words, understood
from fumbles.text import printable
from fumbles.wording import answers


class Form(NamedTuple):
    """How an answer is printed: with every case in `full`, on one `brief` line, or as JSON."""

    full: bool
    brief: bool
    as_json: bool

    @property
    def is_a_card(self) -> bool:
        return not (self.brief or self.as_json)


def _form_options(function: options.Function) -> options.Function:
    """Add the options for how an answer is printed to a command, which gets them as one `form`."""

    @wraps(function)
    def with_form(*arguments: Any, full: bool, brief: bool, as_json: bool, **values: Any) -> Any:
        if brief and as_json:
            raise UsageError("--brief and --json are two forms of the answer; keep one")
        return function(*arguments, form=Form(full, brief, as_json), **values)

    flags = [
        click.option("--full", is_flag=True, help="Print every case whole, with its rulings."),
        click.option("--brief", is_flag=True, help="Print one plain line, to paste into a chat."),
        options.json_option,
    ]
    return options.decorated(with_form, flags)


@click.command(
    cls=HelpfulCommand,
    epilog="""
    fumble roll sw
    fumble roll wall armed crowded 13 no-shield
    fumble roll 5e crit spell 17 who=Bran
    """,
    for_play=("modifier", "confirm", "full", "brief"),
)
@options.table_and_words
@options.spelled_out("--roll", "rolled", multiple=True, metavar="N", help="A die rolled by hand.")
@options.spelled_out(
    "--who", metavar="NAME", shell_complete=completion.people, help="Who fumbled; this is recorded."
)
@options.spelled_out(
    "--target", metavar="NAME", shell_complete=completion.people, help="Who was attacked."
)
@options.modifier_option
@options.confirm_option
@options.seed_option
@click.option("--count", type=int, metavar="N", help="Roll N fumbles, and keep none of them.")
@_form_options
@click.pass_obj
def roll(
    shell: Shell,
    source: Source,
    words: Sequence[str],
    rolled: Sequence[str],
    who: str | None,
    target: str | None,
    modifier: int,
    confirm: int | None,
    seed: int | None,
    count: int | None,
    form: Form,
) -> None:
    """Resolve a fumble, or with the word crit a critical hit.

    'fumble show-table TABLE' lists a table's words, which come in any order: a column (crowded), a
    fact (no-shield), the player's die (13), damage (1d8+2), and who fumbled (who=Bran).
    """
    # The prompt's own table may bring a die, which is read below.
    source, words = with_certain_system(shell, source, words)
    table, words = one_table(shell, source, words)
    if not all(map(is_number, rolled)):
        raise UsageError("--roll takes the number that the die showed; write it like --roll 13")
    if rolled and any(said.typed for word in words if (said := understood(table, word))):
        raise UsageError("the die is given both as a number and with --roll; keep one form")
    people = [
        start + name for start, name in {"@": who, f"{TARGET}=": target}.items() if name is not None
    ]
    changes = read_changes(modifier, source.die, confirm=confirm)
    request = Request([*words, *people, *rolled], changes, seed, count)
    _answer(
        shell, table, partial(resolve, shell.campaign, table, on_wait=shell.wait_for), request, form
    )


@click.command(
    cls=HelpfulCommand,
    epilog="""
    fumble but no-ally
    fumble but 1d8+3
    fumble but 5
    fumble but who=Odo
    fumble but not Odo
    """,
)
@click.argument("words", nargs=-1, shell_complete=completion.correction_words)
@click.option(
    "--modifier", type=int, metavar="N", help="Add N to the die, in place of any earlier modifier."
)
@options.seed_option
@_form_options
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
    _answer(shell, last.table, partial(tracker.correct, last, modifier=modifier), request, form)


def _answer(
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
            return shell.which(missing, _other_answers(table, wanted))
        return shell.ask(f"{about}? [like {wanted.example.partition('=')[2]}]", read)
    except EOFError:
        if shell.is_the_prompt:
            shell.screen.tell("That roll was left unmade.", end="")
        raise


def _other_answers(table: Table, wanted: Input) -> dict[str, str]:
    """The words besides its choices that make one of them: an alias, a weapon, or a fact."""
    facts = (name for name, given in table.inputs.items() if given.implies)
    words = (*facts, *table.weapons)
    making = (word for word in words if wanted.name in read_remembered(table, [word]).choices)
    return {word: word for word in making} | dict(wanted.aliases)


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
        from fumbles.wording import news  # This brings in msgspec.

        screen.show(news.after_a_roll(answer.fumble, answer.step))
    for warning in answer.warnings:
        screen.complain(warning)
    if answer.failure:
        raise answer.failure
