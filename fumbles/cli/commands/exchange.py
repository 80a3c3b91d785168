"""`fumble import` and `fumble export`."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from fumbles import catalog
from fumbles.catalog.saving import exists_error, save
from fumbles.cli import options, screen
from fumbles.cli.views.chart import size_of
from fumbles.errors import TableError, UsageError
from fumbles.formats import YAML_SUFFIXES
from fumbles.formats.draft import Options
from fumbles.formats.exports import EXPORTERS, our_yaml
from fumbles.formats.exports.flat import Document, Selection, file_stem
from fumbles.model import Table
from fumbles.resolve.situation import matching_columns, read_general_words, vocabulary_summary
from fumbles.text import fold, listed, quoted, slug

_NAME = re.compile(r"(?![0-9]+$)\w[\w-]{0,99}")

_force_option = click.option("--force", is_flag=True, help="Replace a file that exists.")


@click.command(
    "import",
    cls=options.Command,
    epilog="""
    fumble import crits.xlsx --name ours
    fumble import notes.md#Fumbles --die 2d6
    fumble import sw --name my-sw
    fumble import gappy.csv -o mend-me.yaml
    """,
)
@click.argument("source", metavar="FILE[#TABLE]", shell_complete=options.complete_systems)
@click.option("--name", metavar="NAME", help="What to call it; by default the file's name.")
@options.die_option
@click.option("--join", is_flag=True, help="Join the columns into one result.")
@click.option("--upper-bounds", is_flag=True, help="Each row gives the top of its range.")
@click.option("-o", "--output", metavar="PATH", help="Write here, even with gaps or overlaps.")
@_force_option
def import_table(
    source: str,
    name: str | None,
    die: str | None,
    join: bool,
    upper_bounds: bool,
    output: str | None,
    force: bool,
) -> None:
    """Save a table as YAML among your own.

    It reads Markdown, text lists, CSV, TSV, xlsx, HTML and Foundry RollTables, and copies a
    bundled table so that you can change it.
    """
    draft = catalog.draft(source, Options(die, join, upper_bounds))
    if draft.source is not None and (die or join or upper_bounds):
        raise UsageError(f"{source} is copied as it is; drop the options, and edit the copy")
    name = fold(name) if name is not None else _default_name(source)
    path = _output_path(output, name) if output else _place_among_tables(name, force)
    text = our_yaml.write(draft, name_schema=True)
    try:
        table = catalog.checked(draft)
    except TableError:
        if output:
            save(path, text, force)
            screen.tell(f"Wrote {path}, but it will not load until these are mended there:")
        raise
    save(path, text, force)
    screen.warn(table.warnings)
    screen.warn(table.remarks, "note")
    _summarise(table, str(path) if output else name, path, was_read=draft.source is None)


@click.command(
    cls=options.Command,
    epilog="""
    fumble export wall --format foundry -o out/
    fumble export wall --format html -o wall.html
    fumble export sw standard --format markdown
    """,
)
@options.table_options
@click.option(
    "--format",
    "kind",
    type=click.Choice(["yaml", *EXPORTERS], case_sensitive=False),
    help="By default, what the ending of -o says, or else yaml.",
)
@click.option("-o", "--output", metavar="PATH", help="A FILE, or a FOLDER/.")
@_force_option
def export(
    words: Sequence[str],
    system: str | None,
    die: str | None,
    kind: str | None,
    output: str | None,
    force: bool,
    **choices: Sequence[str],
) -> None:
    """Write a table for another tool, or as a page to print. Words narrow it to some columns."""
    kind = kind or _format_of(output or "")
    if kind == "yaml":
        found, said = options.find_system(system, words, die)
        if said or any(choices.values()):
            raise UsageError("a YAML export is the whole table; drop the words, or add --format")
        draft = catalog.draft(options.need_system(found.system), Options(found.die))
        table = catalog.checked(draft)
        screen.warn(table.warnings)
        suffix = ".yaml"
        documents = [Document(table.name, our_yaml.write(draft, name_schema=False))]
    else:
        table, said = options.need_table(system, words, die, choices)
        situation = read_general_words(table, said)
        selection = Selection(table, matching_columns(table, situation.choices), situation)
        suffix, documents = EXPORTERS[kind].suffix, EXPORTERS[kind].write(selection)
    if output in (None, "-"):
        screen.flush()
        sys.stdout.buffer.write("".join(text for _, text in documents).encode())
    else:
        _write_files(documents, suffix, str(output), force)


def _format_of(output: str) -> str:
    suffix = "" if _is_folder(output) else Path(output).suffix.lower()
    formats = {exporter.suffix: name for name, exporter in EXPORTERS.items()}
    formats |= dict.fromkeys(["", *YAML_SUFFIXES], "yaml")
    if suffix not in formats:
        raise UsageError(f"no format ends in {suffix}; add --format {listed(['yaml', *EXPORTERS])}")
    return formats[suffix]


def _default_name(source: str) -> str:
    path, selector = catalog.locate(source)
    return slug(selector if selector and not selector.isdecimal() else path.stem)


def _place_among_tables(name: str, force: bool) -> Path:
    if name in catalog.bundled():
        raise UsageError(f"{name} is a bundled table's name; add another, like --name my-{name}")
    if not _NAME.fullmatch(name):
        advice = "use letters, digits and hyphens, like --name our-fumbles"
        raise UsageError(f"{quoted(name)} cannot be typed as a table's name; {advice}")
    taken = catalog.known().get(name)
    if taken and not force:
        raise exists_error(taken)
    return taken or catalog.user_folder() / f"{name}.yaml"


def _output_path(output: str, name: str) -> Path:
    if _is_folder(output):
        return Path(output, f"{file_stem(name)}.yaml")
    if Path(output).suffix.lower() not in YAML_SUFFIXES:
        raise UsageError(
            f"import writes YAML, which {output} would not be read as; end it in .yaml"
        )
    return Path(output)


def _summarise(table: Table, name: str, path: Path, was_read: bool) -> None:
    screen.say(f"Imported {name}: {table.title} ({size_of(table)})")
    if words := vocabulary_summary(table):
        screen.say(f"Words: {' '.join(words)}")
    if was_read and len(table.columns) > 1:
        screen.say("If those columns are parts of one result, import again with --join --force.")
    screen.say(f"Saved in {path}")
    screen.say(f"Try: fumble show-table {name}")


def _is_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112 (never raises)


def _write_files(documents: list[Document], suffix: str, output: str, force: bool) -> None:
    if _is_folder(output):
        files = {Path(output, stem + suffix): text for stem, text in documents}
    elif len(documents) == 1:
        files = {Path(output): documents[0].text}
    else:
        raise UsageError(
            f"this is {len(documents)} tables, and the format holds one in a file; "
            "give a folder, like -o out/, or pick a column with its words"
        )
    for path, text in files.items():
        if not force and path.is_file() and path.read_bytes() != text.encode():
            raise exists_error(path)
    for path, text in files.items():
        save(path, text, overwrite=True)
        screen.say(f"Wrote {path}")
