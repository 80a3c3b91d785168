"""`fumble show-table` and `fumble list`: the commands for looking at tables."""

from collections.abc import Sequence
from pathlib import Path

import click

from fumbles.catalog import names
from fumbles.cli import options, tabular
from fumbles.cli.options import HelpfulCommand
from fumbles.cli.shell import FAILED, Shell, all_tables, table_and_situation, with_system
from fumbles.cli.views import chart
from fumbles.marks import Command
from fumbles.model.tables import Source, Table
from fumbles.resolve.situation import Situation
from fumbles.resolve.words import vocabulary
from fumbles.wording.charts import Selection
from fumbles.wording.tables import dice_of, simplest_first


@click.command(
    "show-table",
    cls=HelpfulCommand,
    epilog="""
    fumble show-table
    fumble show-table wall
    fumble show-table wall armed crowded
    """,
)
@options.table_and_words
@click.pass_obj
def show_table(shell: Shell, source: Source, words: Sequence[str]) -> int:
    """Show the house rules and your tables as charts, or one table with its notes and words.

    Words narrow it to some columns.
    """
    if words or with_system(shell, source, words)[0].system:
        selection = table_and_situation(shell, source, words)
        tabular.show(shell.screen, chart.chart(Selection(*selection), in_full=True))
        return 0
    tables, all_load = all_tables(shell, names.known())
    for index, table in enumerate(_bundled_first(list(tables.values()))):
        if index:
            tabular.show(shell.screen, [tabular.BLANK])
        tabular.show(shell.screen, chart.chart(Selection(table, Situation()), in_full=False))
    shell.screen.say("For a table's notes and words: " + Command("show-table NAME"))
    return 0 if all_load else FAILED


@click.command("list", cls=HelpfulCommand, epilog="fumble list")
@options.json_option
@click.pass_obj
def list_tables(shell: Shell, as_json: bool) -> int:
    """List each table's name, title and words, and where it lives."""
    shell.warn(names.hidden())
    paths = names.every()
    ours_first = sorted(paths, key=lambda name: not names.is_ours(paths[name]))
    tables, all_load = all_tables(shell, ours_first)
    if as_json:
        for name, table in tables.items():
            shell.screen.show_json(_as_json(name, table, paths[name]))
    else:
        tabular.show(shell.screen, chart.listing(tables.values()))
    return 0 if all_load else FAILED


def _bundled_first(tables: list[Table]) -> list[Table]:
    bundled = names.bundled()
    ours = [table for table in tables if table.name in bundled]
    theirs = [table for table in tables if table.name not in bundled]
    return sorted(ours, key=simplest_first) + theirs


def _as_json(name: str, table: Table, path: Path) -> dict[str, object]:
    return {
        "name": name,
        "title": table.title,
        "die": dice_of(table),
        "words": vocabulary(table),
        "bundled": names.is_ours(path),
        "example": names.is_an_example(path),
        "file": table.file,
    }
