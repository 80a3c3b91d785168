"""`fumble import`."""

from pathlib import Path

import click

from fumbles import catalog
from fumbles.catalog import names, reading
from fumbles.catalog.saving import is_folder, save
from fumbles.catalog.starting import place_for
from fumbles.cli import completion, options, screen
from fumbles.cli.session import Source
from fumbles.errors import TableError, UsageError, command
from fumbles.exports import our_yaml
from fumbles.exports.flat import file_stem
from fumbles.model import Table
from fumbles.readers.draft import Draft, Options
from fumbles.resolve.words import vocabulary_summary
from fumbles.text import fold, slug
from fumbles.wording.tables import size_of


@click.command(
    "import",
    cls=options.Command,
    epilog="""
    fumble import crits.xlsx --name ours
    fumble import notes.md --table Fumbles --die 2d6
    fumble import gappy.csv -o mend-me.yaml
    """,
)
@click.argument("system", metavar="FILE", shell_complete=completion.systems)
@click.option("--name", metavar="NAME", help="What to call it; by default the file's name.")
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    shell_complete=completion.files,
    help="Write it here, even if it has gaps or overlaps.",
)
@options.force_option
@options.source_options
def import_table(source: Source, name: str | None, output: str | None, force: bool) -> None:
    """Save a table as YAML among your own.

    It reads Markdown, text lists, CSV, TSV, xlsx, HTML and Foundry RollTables.
    """
    draft = draft_of(source, explicit=True)
    if draft.source is not None and any(source[1:]):
        raise UsageError(f"{source.system} is copied as it is; drop the options, and edit the copy")
    name = _default_name(source) if name is None else fold(name)
    path = _output_path(output, name) if output else place_for(name, force, "--name ")
    text = our_yaml.with_schema(our_yaml.write(draft))
    try:
        table = _checked(draft, None if output else name)
    except TableError:
        if output:
            save(path, text, force)
            screen.tell(f"Wrote {path}, but it will not load until these are mended there:")
        raise
    save(path, text, force)
    screen.warn(table.warnings)
    screen.warn(table.remarks, "note")
    _summarise(table, str(path) if output else name, path)


def draft_of(source: Source, explicit: bool) -> Draft:
    how = Options(source.die, source.join, source.upper_bounds, source.layout, source.encoding)
    path, selector = catalog.picked(source.system or "", source.table)
    return reading.draft_of(path, selector, how._replace(explicit=explicit))


def _checked(draft: Draft, name: str | None) -> Table:
    bases: reading.Bases = {}
    table = reading.checked(draft, bases)
    if name in set(map(fold, bases)):
        raise UsageError(f"this table extends {name}, so it cannot replace it; add another --name")
    return table


def _default_name(source: Source) -> str:
    path, selector = catalog.picked(source.system or "", source.table)
    return slug(selector if selector and not selector.isdecimal() else path.stem)


def _output_path(output: str, name: str) -> Path:
    if is_folder(output):
        return Path(output, f"{file_stem(name)}.yaml")
    if Path(output).suffix.lower() not in names.YAML_SUFFIXES:
        raise UsageError(
            f"import writes YAML, which {output} would not be read as; end it in .yaml"
        )
    return Path(output)


def _summarise(table: Table, name: str, path: Path) -> None:
    screen.say(f"Imported {name}: {table.title} ({size_of(table)})")
    if words := vocabulary_summary(table):
        screen.say(f"Words: {' '.join(words)}")
    if table.reading and table.reading.guessed_columns:
        screen.say("If those columns are parts of one result, import again with --join --force.")
    screen.say(f"Saved in {path}")
    screen.say(f"Try: {command(f'show-table {name}')}")
