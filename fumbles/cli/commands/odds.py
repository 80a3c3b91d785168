"""`fumble odds`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import click

from fumbles.catalog import names
from fumbles.chances import Odds
from fumbles.chances.counting import check_attacks, table_odds
from fumbles.chances.remedies import ATTACKS, ROUNDS, remedy_odds
from fumbles.cli import options, screen
from fumbles.cli.session import Request, one_or_every_table, one_table, with_system
from fumbles.errors import UsageError
from fumbles.model import Table
from fumbles.resolve.situation import Changes, Situation, matching_columns, read_changes
from fumbles.resolve.words import Words, meanings, without_a_roll
from fumbles.text import fold, quoted
from fumbles.wording.tables import simplest_first

Found = tuple[Table, Situation, list[Odds]]


@click.command(
    cls=options.Command,
    epilog="""
    fumble odds
    fumble odds sw wall
    fumble odds wall armed crowded magic --attacks 2
    fumble odds sw --attacks 1,2,4 --rounds 10
    fumble odds sw --remedies
    """,
)
@options.request_options
@click.option("--attacks", metavar="N[,N...]", help="Attacks a round; give several to compare.")
@click.option("--rounds", type=int, metavar="N", help="Rounds in the fight.")
@options.modifier_option
@click.option("--trigger", metavar="RANGE", help="The attack rolls that fumble, such as 1-2.")
@click.option("--trigger-die", metavar="DICE", help="The attack's dice, such as 2d20kl1.")
@options.confirm_option
@click.option("--first-only", is_flag=True, help="Only a round's first attack can fumble.")
@click.option("--remedies", is_flag=True, help="Compare the usual ways to soften the rule.")
@options.json_option
def odds(
    request: Request,
    attacks: str | None,
    rounds: int | None,
    remedies: bool,
    as_json: bool,
    **changed: Any,
) -> int:
    """Show the exact odds of each result and each kind of harm.

    With no system, or with several, it compares them.
    """
    over_attacks = attacks is not None or rounds is not None
    numbers = (ATTACKS if remedies else (1,)) if attacks is None else _numbers(attacks)
    rounds = (ROUNDS if remedies else 1) if rounds is None else rounds
    check_attacks(numbers, rounds)
    changes = read_changes(die=with_system(request).source.die, **changed)
    if remedies:
        table, request = one_table(request)
        situation = _situation(table, request, changes)
        _show_remedies((table, situation, remedy_odds(table, situation, numbers, rounds)), as_json)
        return 0
    tables, request, all_loaded = _tables(request)
    found = _counted(tables, request, changes, numbers, rounds, len(tables) > 1 and not as_json)
    if as_json:
        for each in (each for _, _, entries in found for each in entries):
            screen.show_json(each.to_json())
    elif found:
        _show(found, len(tables) > 1, len(numbers), over_attacks)
    return 0 if all_loaded else 1


def _tables(request: Request) -> tuple[list[Table], Request, bool]:
    """As for any command, but further systems may follow the first."""
    tables, request, all_loaded = one_or_every_table(request)
    words = list(request.words)
    while words and fold(words[0]) not in meanings(tables[0]) and names.is_system(words[0]):
        tables.append(one_table(Request([words.pop(0)]))[0])
    return tables, request._replace(words=words), all_loaded


def _counted(
    tables: Sequence[Table],
    request: Request,
    changes: Changes,
    attacks: Sequence[int],
    rounds: int,
    compares: bool,
) -> list[Found]:
    """A comparison has every column, even one that a default would pass over."""
    for word in request.words:
        if not any(_has(table, word) for table in tables):
            Words(tables[0]).read([word])
    found = []
    for table in tables:
        try:
            own = request._replace(words=[word for word in request.words if _has(table, word)])
            situation = _situation(table, own, changes)
            columns = matching_columns(table, situation.choices) if compares else ()
            found.append((table, situation, table_odds(table, situation, attacks, rounds, columns)))
        except UsageError as error:
            if len(tables) == 1:
                raise
            screen.complain(f"{table.name} is left out: " + error.message)
    return found


def _has(table: Table, word: str) -> bool:
    with suppress(UsageError):
        return bool(Words(table, explains=False).read([word]))
    return False


def _situation(table: Table, request: Request, changes: Changes) -> Situation:
    return without_a_roll(request.read_into(Words(table)).situation(changes))


def _show(found: list[Found], compares: bool, step: int, over_attacks: bool) -> None:
    from fumbles.cli import tabular
    from fumbles.cli.views.comparison import Compared, comparison
    from fumbles.cli.views.odds import report

    if not compares:
        tabular.show(report(*found[0], over_attacks))
        return
    order = simplest_first([table for table, _, _ in found])
    found.sort(key=lambda each: [table is each[0] for table in order].index(True))
    for index in range(step):
        compared = [Compared(table, said, entries[index::step]) for table, said, entries in found]
        tabular.show([*([tabular.BLANK] if index else []), *comparison(compared, over_attacks)])


def _show_remedies(found: Found, as_json: bool) -> None:
    if as_json:
        for each in found[2]:
            screen.show_json(each.to_json())
        return
    from fumbles.cli import tabular
    from fumbles.cli.views.remedies import remedies

    tabular.show(remedies(*found))


def _numbers(text: str) -> list[int]:
    # PowerShell hands `1,2,4` over with spaces in place of the commas.
    parts = re.split(r"\s*,\s*|\s+", text.strip())
    if not all(re.fullmatch(r"-?[0-9]{1,100}", part) for part in parts):
        raise UsageError(f"cannot read {quoted(text)} as attacks; write --attacks 2, or 1,2,4")
    return list(dict.fromkeys(map(int, parts)))
