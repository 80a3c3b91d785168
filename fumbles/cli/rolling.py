"""What `fumble roll` does once its options are parsed. A plain roll imports nothing more."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Literal, NamedTuple

from fumbles import limits
from fumbles.answer import Fumble
from fumbles.cli import screen
from fumbles.cli.session import Request, one_table, session
from fumbles.errors import MissingChoiceError, StoreError, UsageError
from fumbles.model import TARGET, WHO, Table
from fumbles.resolve import fumbles
from fumbles.resolve.situation import Situation, read_changes
from fumbles.resolve.words import Words
from fumbles.text import printable
from fumbles.wording import answers

Form = Literal["card", "brief", "json"]


class RollOptions(NamedTuple):
    rolled: Sequence[str] = ()
    who: str | None = None
    target: str | None = None
    modifier: int = 0
    confirm: int | None = None
    seed: int | None = None
    times: int | None = None
    form: Form = "card"


def roll(request: Request, options: RollOptions = RollOptions()) -> None:  # noqa: B008 (a tuple)
    table, request = one_table(request)
    situation = _situation(table, request, options)
    seed = session().seed if options.seed is None else options.seed
    if options.times is not None:
        _check_count(options.times, situation)
    if situation.who:
        from fumbles.cli.named_roll import NamedRoll

        NamedRoll(table, options.form).roll(situation, seed)
        return
    for index, fumble in enumerate(islice(completed(table, situation, seed), options.times or 1)):
        if index and options.form == "card" and not screen.is_terminal():
            print()
        show(table, fumble, options.form)


def completed(
    table: Table,
    situation: Situation,
    seed: int | None,
    on_answer: Callable[[str, Situation], None] = lambda word, situation: None,
) -> Iterator[Fumble]:
    """The fumbles, after asking on a terminal for whatever the table's own roll needs."""
    while True:
        rolled = fumbles(table, situation, seed)
        try:
            return chain([next(rolled)], rolled)
        except MissingChoiceError as missing:
            if not screen.is_interactive():
                raise
            from fumbles.cli.asking import missing_word

            try:
                word = missing_word(table, missing, situation.who)
            except EOFError:
                if session().takes_line:
                    screen.tell("That roll was left unmade.")
                raise
            situation = situation.also(Words(table).read([word]).situation())
            on_answer(word, situation)


def show(table: Table, fumble: Fumble, form: Form) -> None:
    if form == "json":
        screen.show_json(fumble.to_json())
    elif form == "brief":
        print(printable(answers.brief(table, fumble)))
    else:
        screen.show_card(answers.header(table, fumble), answers.body(table, fumble))


def _situation(table: Table, request: Request, options: RollOptions) -> Situation:
    trouble: list[StoreError] = []

    @cache
    def known_names() -> list[str]:
        from fumbles.cli.tracking import tracker

        try:
            return tracker().fight().names
        except StoreError as error:
            trouble.append(error)
            return []

    try:
        words = request.read_into(Words(table, known_names))
    except UsageError:
        for error in trouble:
            screen.complain(f"no name is known: {error}")
        raise
    for role, name in ((WHO, options.who), (TARGET, options.target)):
        if name is not None:
            words.name(role, name, f"--{role} {name}")
    words.rolled_by_hand(options.rolled)
    changes = read_changes(options.modifier, request.source.die, confirm=options.confirm)
    return words.situation(changes)


def _check_count(count: int, situation: Situation) -> None:
    if not 1 <= count <= limits.COUNT:
        limit = f"the limit of {limits.COUNT:,}"
        raise UsageError(f"--count goes from 1 to {limit}; pick a number there")
    if situation.typed or situation.who:
        raise UsageError("--count rolls its own dice and records nothing; drop the number or name")
