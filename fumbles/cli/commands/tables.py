"""`fumble show-table` and `fumble list`."""

import click

from fumbles.catalog import names
from fumbles.cli import options, screen, tabular
from fumbles.cli.session import Request, Source, one_or_every_table
from fumbles.cli.views import chart
from fumbles.errors import command
from fumbles.resolve.words import Words, vocabulary, without_a_roll
from fumbles.wording.charts import Selection
from fumbles.wording.tables import dice_of, simplest_first


@click.command(
    "show-table",
    cls=options.Command,
    epilog="""
    fumble show-table
    fumble show-table wall
    fumble show-table wall armed crowded
    """,
)
@options.request_options
def show_table(request: Request) -> int:
    """Show every table as a chart, or one with its notes and words.

    Words narrow it to some columns.
    """
    tables, request, all_loaded = one_or_every_table(request)
    is_named = request.source.system is not None
    ours = [table for table in tables if table.name in names.bundled()]
    for index, table in enumerate([*simplest_first(ours), *tables[len(ours) :]]):
        situation = without_a_roll(request.read_into(Words(table)).situation())
        tabular.show([tabular.BLANK] if index else [])
        tabular.show(chart.chart(Selection(table, situation), in_full=is_named))
    if not is_named:
        screen.say(f"For a table's notes and words: {command('show-table NAME')}")
    return 0 if all_loaded else 1


@click.command("list", cls=options.Command, epilog="fumble list")
@options.json_option
def list_tables(as_json: bool) -> int:
    """List each table's name, title, die and words, and where it lives."""
    screen.warn(names.hidden())
    loaded = {name: Source(name).or_complain() for name in names.known()}
    tables, bundled = {name: table for name, table in loaded.items() if table}, names.bundled()
    if as_json:
        for name, table in tables.items():
            facts = {"name": name, "title": table.title, "die": dice_of(table)}
            place = {"bundled": name in bundled, "file": table.file}
            screen.show_json({**facts, "words": vocabulary(table), **place})
    else:
        places = [(t, "bundled" if name in bundled else t.file) for name, t in tables.items()]
        tabular.show(chart.listing(places))
    return 0 if len(tables) == len(loaded) else 1
