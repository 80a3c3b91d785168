"""`fumble odds`.

`--json` needs no rich, which would add half to its time. So the views are imported only to draw.
"""

import re
from collections.abc import Sequence
from typing import Any

import click

from fumbles.chances import remedies as remedy
from fumbles.chances.counting import check_attacks
from fumbles.cli import options, parsing
from fumbles.cli.seat import FAILED, Seat
from fumbles.errors import UsageError
from fumbles.resolve.situation import read_changes
from fumbles.session.odds import Counted, OddsOptions, count, situation_for, tables_to_count
from fumbles.session.requests import Request
from fumbles.text import quoted

# PowerShell hands `1,2,4` over with spaces in place of the commas.
_BETWEEN_NUMBERS = r"\s*,\s*|\s+"
_NUMBER = r"-?[0-9]{1,100}"


@click.command(
    cls=parsing.Command,
    epilog="""
    fumble odds
    fumble odds sw wall
    fumble odds wall armed crowded magic --attacks 2
    fumble odds wall bran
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
@click.pass_obj
def odds(
    seat: Seat,
    /,
    request: Request,
    attacks: str | None,
    rounds: int | None,
    remedies: bool,
    as_json: bool,
    **changed: Any,
) -> int:
    """Show the exact odds of each result and each kind of harm.

    With no system, or with several, it compares them. With a name, it uses what is known of them.
    """
    numbers = _attacks(attacks, for_remedies=remedies)
    length = _rounds(rounds, for_remedies=remedies)
    check_attacks(numbers, length)
    changes = read_changes(die=seat.session.with_system(request).source.die, **changed)
    wanted = OddsOptions(numbers, length, changes)
    if remedies:
        _remedies(seat, request, wanted, as_json)
        return 0

    found = tables_to_count(seat.session, request)
    compares = len(found.tables) > 1 and not as_json
    counted = count(seat.session, found, wanted, every_column=compares)
    over_attacks = attacks is not None or rounds is not None
    if as_json:
        _show_as_json(seat, counted)
    elif counted:
        _draw(seat, counted, compares=compares, over_attacks=over_attacks)
    if not found.complete:
        return FAILED
    return 0


def _attacks(text: str | None, for_remedies: bool) -> Sequence[int]:
    if text is None and for_remedies:
        return remedy.ATTACKS
    if text is None:
        return [1]
    parts = re.split(_BETWEEN_NUMBERS, text.strip())
    if not all(re.fullmatch(_NUMBER, part) for part in parts):
        raise UsageError(f"cannot read {quoted(text)} as attacks; write --attacks 2, or 1,2,4")
    return list(dict.fromkeys(map(int, parts)))


def _rounds(given: int | None, for_remedies: bool) -> int:
    if given is not None:
        return given
    if for_remedies:
        return remedy.ROUNDS
    return 1


def _remedies(seat: Seat, request: Request, wanted: OddsOptions, as_json: bool) -> None:
    table, request = seat.session.one_table(request)
    situation = situation_for(seat.session, table, request, wanted.changes)
    entries = remedy.remedy_odds(table, situation, wanted.attacks, wanted.rounds)
    counted = Counted(table, situation, entries)
    if as_json:
        _show_as_json(seat, [counted])
        return
    # JSON needs no rich, which takes longer to import than the odds take to count.
    from fumbles.cli import tabular
    from fumbles.cli.views.remedies import remedies

    tabular.show(seat.screen, remedies(counted))


def _show_as_json(seat: Seat, tables: Sequence[Counted]) -> None:
    for counted in tables:
        for entry in counted.odds:
            seat.screen.show_json(entry.to_json())


def _draw(seat: Seat, tables: Sequence[Counted], compares: bool, over_attacks: bool) -> None:
    # As above, JSON is spared rich.
    from fumbles.cli import tabular
    from fumbles.cli.views.comparison import comparison
    from fumbles.cli.views.odds import report

    if compares:
        tabular.show(seat.screen, comparison(tables, over_attacks))
    else:
        tabular.show(seat.screen, report(tables[0], over_attacks))
