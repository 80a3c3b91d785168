"""`fumble roll`."""

from collections.abc import Sequence

import click

from fumbles import limits
from fumbles.cli import options, screen
from fumbles.cli.answering import show_answer
from fumbles.dice import DiceSource
from fumbles.errors import MissingChoiceError, UsageError
from fumbles.model import Table
from fumbles.resolve.resolver import Resolver
from fumbles.resolve.situation import Situation, chosen_column, read_words


@click.command(
    cls=options.Command,
    epilog="""
    fumble roll sw
    fumble roll wall armed crowded 13 no-shield
    fumble roll sw 6 damage=1d8+2 ally=Odo,Pim
    fumble roll murphy ranged @Bran
    fumble roll --system murphy --action feat
    """,
)
@options.table_options
@click.option("--roll", "rolled", multiple=True, metavar="N", help="A die rolled by hand.")
@click.option("--who", metavar="NAME", help="Who fumbled; records it in the fight.")
@click.option("--target", metavar="NAME", help="Whom the attack was aimed at.")
@options.modifier_option
@options.seed_option
@click.option("--count", type=int, metavar="N", help="Roll N fumbles.")
@options.json_option
def roll(
    words: Sequence[str],
    system: str | None,
    die: str | None,
    rolled: Sequence[str],
    who: str | None,
    target: str | None,
    modifier: int,
    seed: int | None,
    count: int | None,
    as_json: bool,
    **choices: Sequence[str],
) -> None:
    """Resolve a fumble.

    Words come in any order: a choice (crowded), a fact (magic, no-shield), names (ally=Odo,Pim),
    dice (damage=1d8+2), the die that the player rolled (13), and who fumbled (@Bran).
    'fumble list' shows each table's words.
    """
    table, said = options.need_table(system, words, die, choices)
    said += [] if who is None else [f"@{who.removeprefix('@')}"]
    said += [] if target is None else [f"target={target}"]
    said += _rolled_by_hand(table, said, rolled)
    situation = _complete_situation(table, said, modifier, die)
    source = DiceSource(options.session().seed if seed is None else seed, situation.typed)
    if count is not None:
        _check_count(count, situation)
    if situation.who:
        from fumbles.cli.tracking import roll_in_fight

        roll_in_fight(table, situation, source, as_json)
        return
    resolver = Resolver(table, situation)
    for index in range(count or 1):
        if index and not as_json and not screen.is_terminal():
            screen.say("")
        show_answer(resolver, resolver.fumble(source), as_json)


def _rolled_by_hand(table: Table, words: Sequence[str], rolled: Sequence[str]) -> Sequence[str]:
    if not all(number.removeprefix("-").isdecimal() for number in rolled):
        raise UsageError("--roll takes the number that the die showed; write it like --roll 13")
    if rolled and read_words(table, words).typed:
        raise UsageError("the die is given both as a number and with --roll; keep one form")
    return rolled


def _complete_situation(
    table: Table, words: list[str], modifier: int, die: str | None
) -> Situation:
    """The situation, after asking on a terminal for each choice that the words leave open."""
    while True:
        situation = read_words(table, words, modifier, die)
        try:
            chosen_column(table, situation)
        except MissingChoiceError as missing:
            answer = screen.choose(missing, also=table.inputs[missing.name].aliases)
            words = [*words, f"{missing.name}={answer}"]
        else:
            return situation


def _check_count(count: int, situation: Situation) -> None:
    if not 1 <= count <= limits.COUNT:
        raise UsageError(
            f"--count goes from 1 to the limit of {limits.COUNT:,}; pick a number there"
        )
    if situation.typed or situation.who:
        raise UsageError("--count rolls its own dice and records nothing; drop the number or name")
