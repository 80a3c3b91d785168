"""`fumble odds`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import click

from fumbles.api.odds import Counted, Question
from fumbles.catalog import names
from fumbles.catalog.loading import narrowed
from fumbles.chances.odds import REMEDY_ATTACKS, REMEDY_ROUNDS, check_attacks
from fumbles.cli import options
from fumbles.cli.options import HelpfulCommand
from fumbles.cli.shell import FAILED, Shell, all_tables, one_table, with_system
from fumbles.errors import UsageError
from fumbles.model.tables import Source, Table
from fumbles.resolve.situation import read_changes
from fumbles.resolve.words import meanings, understood
from fumbles.text import fold, quoted

# PowerShell hands `1,2,4` over with spaces in place of the commas.
_BETWEEN_NUMBERS = r"\s*,\s*|\s+"
_NUMBER = r"-?[0-9]{1,100}"


@click.command(
    cls=HelpfulCommand,
    epilog="""
    fumble odds
    fumble odds sw wall
    fumble odds wall armed crowded magic --attacks 2
    fumble odds wall bran
    fumble odds sw --attacks 1,2,4 --rounds 10
    fumble odds sw --remedies
    """,
)
@options.table_and_words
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
    shell: Shell,
    /,
    source: Source,
    words: Sequence[str],
    attacks: str | None,
    rounds: int | None,
    remedies: bool,
    as_json: bool,
    **changed: Any,
) -> int:
    """Show the exact odds of each result and each kind of harm.

    With no table, or with several, it compares them. With someone's name, it uses what is known
    of them.
    """
    numbers = _attacks(attacks, for_remedies=remedies)
    length = (REMEDY_ROUNDS if remedies else 1) if rounds is None else rounds
    check_attacks(numbers, length)
    source, words = with_system(shell, source, words)
    question = Question(numbers, length, read_changes(die=source.die, **changed), shell.tracker)
    all_load = True
    if remedies:
        counted = [question.remedies(*one_table(shell, source, words))]
        compares = False
    else:
        tables, words, all_load = _tables(shell, source, words)
        compares = len(tables) > 1 and not as_json
        counted = list(_counted(shell, question, tables, words, every_column=compares))
    if as_json:
        for entry in (entry for each in counted for entry in each.odds):
            shell.screen.show_json(entry.to_json())
    elif counted:
        from fumbles.cli import tabular  # This brings in rich, which `--json` does without.
        from fumbles.cli.views import odds as views

        over_attacks = attacks is not None or rounds is not None
        if remedies:
            blocks = views.remedies(counted[0])
        elif compares:
            blocks = views.comparison(counted, over_attacks)
        else:
            blocks = views.report(counted[0], over_attacks)
        tabular.show(shell.screen, blocks)
    return 0 if all_load else FAILED


def _counted(
    shell: Shell, question: Question, tables: list[Table], words: Sequence[str], every_column: bool
) -> Iterator[Counted]:
    """Each table's odds, under the words that it has. Of several, one that fails is left out."""
    # A word that no table has is a name, or else a mistake, which is told in the first one's terms.
    strange = [word for word in words if not any(understood(table, word) for table in tables)]
    if strange:
        question.situation(tables[0], strange)
    for table in tables:
        its_own = [word for word in words if word in strange or understood(table, word)]
        try:
            yield question.odds(table, its_own, every_column)
        except UsageError as error:
            if len(tables) == 1:
                raise
            shell.screen.complain(f"{table.name} is left out: " + error.message)


def _tables(
    shell: Shell, source: Source, words: Sequence[str]
) -> tuple[list[Table], Sequence[str], bool]:
    """The tables that are meant, which may be several, the other words, and whether all load."""
    if not (words or source.system):
        every, all_load = all_tables(shell, names.known())
        return list(every.values()), words, all_load
    first, words = one_table(shell, source, words)
    tables = [narrowed(first, words)]
    while words and fold(words[0]) not in meanings(first) and names.is_system(words[0]):
        table, _ = one_table(shell, Source(words[0]), [])
        tables.append(table)
        words = words[1:]
    return tables, words, True


def _attacks(text: str | None, for_remedies: bool) -> Sequence[int]:
    if text is None:
        return REMEDY_ATTACKS if for_remedies else [1]
    parts = re.split(_BETWEEN_NUMBERS, text.strip())
    if not all(re.fullmatch(_NUMBER, part) for part in parts):
        raise UsageError(f"cannot read {quoted(text)} as attacks; write --attacks 2, or 1,2,4")
    return list(dict.fromkeys(map(int, parts)))
