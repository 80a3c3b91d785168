"""`fumble show-table`, `list` and `check`."""

from collections.abc import Sequence

import click

from fumbles import catalog
from fumbles.cli import options, screen
from fumbles.cli.views import chart
from fumbles.cli.views.layout import Piece, label_width
from fumbles.resolve.situation import matching_columns, read_general_words, vocabulary


@click.command(
    "show-table",
    cls=options.Command,
    epilog="""
    fumble show-table
    fumble show-table wall
    fumble show-table wall armed crowded
    """,
)
@options.table_options
def show_table(
    words: Sequence[str], system: str | None, die: str | None, **choices: Sequence[str]
) -> int:
    """Show a table as a chart, or every table. Words narrow it to some columns."""
    tables, said, all_loaded = options.chosen_tables(system, words, die, choices)
    for index, table in enumerate(tables):
        situation = read_general_words(table, said)
        columns = matching_columns(table, situation.choices)
        screen.show([[], []] if index else [])
        screen.show(chart.chart(table, columns, situation.facts, screen.width()))
    return 0 if all_loaded else 1


@click.command("list", cls=options.Command, epilog="fumble list")
@options.json_option
def list_tables(as_json: bool) -> int:
    """List each table's name, title, die and words, and where it lives."""
    names, bundled = list(catalog.known()), catalog.bundled()
    screen.warn(catalog.hidden())
    tables = [options.load_or_complain(name) for name in names]
    width = screen.width()
    indent = label_width([[Piece(name)] for name in names], width)
    for name, table in zip(names, tables, strict=True):
        if table and as_json:
            facts = {"name": name, "title": table.title, "die": chart.dice_of(table)}
            place = {"bundled": name in bundled, "file": table.file}
            screen.show_json({**facts, "words": vocabulary(table), **place})
        elif table:
            where = "bundled" if name in bundled else table.file
            screen.show(chart.listing(table, where, indent, width))
    return 0 if all(tables) else 1


@click.command(
    cls=options.Command,
    epilog="""
    fumble check
    fumble check brawl.yaml notes.md#Fumbles
    """,
)
@click.argument("files", nargs=-1, metavar="[FILE]...", shell_complete=options.complete_systems)
@options.die_option
def check(files: Sequence[str], die: str | None) -> int:
    """Check table files, or every known table, and report all their problems."""
    systems = files or list(catalog.known())
    screen.warn([] if files else catalog.hidden())
    status = 0
    for system in systems:
        table = options.load_or_complain(system, die)
        if table is None:
            status = 1
            continue
        screen.warn(table.warnings)
        screen.warn(table.remarks, "note")
        screen.say(f"{system}: ok ({chart.size_of(table)})")
    return status
