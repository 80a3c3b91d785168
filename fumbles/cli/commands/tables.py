"""`fumble show-table` and `fumble list`: the commands for looking at tables."""

import click

from fumbles.catalog import names
from fumbles.cli import options, parsing, tabular
from fumbles.cli.seat import FAILED, Seat
from fumbles.cli.views import chart
from fumbles.hints import Command
from fumbles.model import Table
from fumbles.resolve.words import vocabulary
from fumbles.session.requests import Request, Source
from fumbles.wording.charts import Selection
from fumbles.wording.tables import dice_of, simplest_first


@click.command(
    "show-table",
    cls=parsing.Command,
    epilog="""
    fumble show-table
    fumble show-table wall
    fumble show-table wall armed crowded
    """,
)
@options.request_options
@click.pass_obj
def show_table(seat: Seat, request: Request) -> int:
    """Show every table as a chart, or one with its notes and words.

    Words narrow it to some columns.
    """
    found = seat.session.one_or_every_table(request)
    is_named = found.request.source.system is not None
    for index, table in enumerate(_bundled_first(found.tables)):
        selection = Selection(table, found.request.about(table))
        if index:
            tabular.show(seat.screen, [tabular.BLANK])
        tabular.show(seat.screen, chart.chart(selection, in_full=is_named))
    if not is_named:
        seat.screen.say("For a table's notes and words: " + Command("show-table NAME"))
    if not found.complete:
        return FAILED
    return 0


@click.command("list", cls=parsing.Command, epilog="fumble list")
@options.json_option
@click.pass_obj
def list_tables(seat: Seat, as_json: bool) -> int:
    """List each table's name, title, die and words, and where it lives."""
    seat.warn(names.hidden())
    loaded = {name: seat.session.load_or_complain(Source(name)) for name in names.known()}
    tables = {name: table for name, table in loaded.items() if table}
    bundled = names.bundled()
    if as_json:
        for name, table in tables.items():
            seat.screen.show_json(_as_json(name, table, is_bundled=name in bundled))
    else:
        tabular.show(seat.screen, chart.listing(tables, bundled))
    if len(tables) < len(loaded):
        return FAILED
    return 0


def _bundled_first(tables: list[Table]) -> list[Table]:
    bundled = names.bundled()
    ours = [table for table in tables if table.name in bundled]
    theirs = [table for table in tables if table.name not in bundled]
    return sorted(ours, key=simplest_first) + theirs


def _as_json(name: str, table: Table, is_bundled: bool) -> dict[str, object]:
    return {
        "name": name,
        "title": table.title,
        "die": dice_of(table),
        "words": vocabulary(table),
        "bundled": is_bundled,
        "file": table.file,
    }
