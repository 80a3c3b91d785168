"""`fumble odds`."""

import re
from collections.abc import Sequence

import click

from fumbles.chances import Odds, check_attacks, table_odds
from fumbles.cli import options, screen
from fumbles.cli.views.comparison import comparison
from fumbles.cli.views.odds import report
from fumbles.errors import UsageError
from fumbles.model import Table
from fumbles.resolve.situation import read_general_words
from fumbles.text import quoted


@click.command(
    cls=options.Command,
    epilog="""
    fumble odds wall
    fumble odds wall ac magic --attacks 2
    fumble odds sw --attacks 1,2,4 --rounds 10
    fumble odds
    """,
)
@options.table_options
@click.option("--attacks", metavar="N[,N...]", help="Attacks a round; several compare.")
@click.option("--rounds", type=int, metavar="N", help="Rounds in the fight.")
@options.modifier_option
@options.json_option
def odds(
    words: Sequence[str],
    system: str | None,
    die: str | None,
    attacks: str | None,
    rounds: int | None,
    modifier: int,
    as_json: bool,
    **choices: Sequence[str],
) -> int:
    """Show the exact odds of each result and each kind of harm. With no system, compare them."""
    over_attacks = attacks is not None or rounds is not None
    numbers, rounds = _numbers("1" if attacks is None else attacks), 1 if rounds is None else rounds
    check_attacks(numbers, rounds)
    tables, said, all_loaded = options.chosen_tables(system, words, die, choices)
    found: list[tuple[Table, list[Odds]]] = []
    for table in tables:
        situation = read_general_words(table, said, modifier, die)
        try:
            found.append((table, table_odds(table, situation, numbers, rounds)))
        except UsageError as error:
            if len(tables) == 1:
                raise
            screen.complain(f"{table.name} is left out: {error}")

    if as_json:
        for each in (each for _, entries in found for each in entries):
            screen.show_json(each.to_json())
    elif len(tables) == 1:
        screen.show(report(*found[0], over_attacks, screen.width()))
    elif found:
        for index in range(len(numbers)):
            compared = [(table, entries[index :: len(numbers)]) for table, entries in found]
            screen.show([[]] * bool(index) + comparison(compared, over_attacks, screen.width()))
    return 0 if all_loaded else 1


def _numbers(text: str) -> list[int]:
    parts = [part.strip() for part in text.split(",")]
    if not all(re.fullmatch(r"-?[0-9]{1,100}", part) for part in parts):
        raise UsageError(f"cannot read {quoted(text)} as attacks; write --attacks 2, or 1,2,4")
    return list(dict.fromkeys(map(int, parts)))
