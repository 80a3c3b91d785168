"""`fumble import` and `fumble export`: a table into the user's folder, or out to another tool."""

import webbrowser
from collections.abc import Sequence
from pathlib import Path

import click

from fumbles.catalog import names, table_files
from fumbles.catalog.own_tables import place_for
from fumbles.catalog.saving import exists_error, is_folder, save
from fumbles.cli import completion, options
from fumbles.cli.options import HelpfulCommand
from fumbles.cli.screen import Screen
from fumbles.cli.shell import Shell, table_and_situation, with_certain_system
from fumbles.errors import FileError, TableError, UsageError
from fumbles.exports import markdown, our_yaml
from fumbles.exports.flat import Document, file_stem
from fumbles.exports.formats import EXPORTERS
from fumbles.marks import Command
from fumbles.model.tables import Source, Table
from fumbles.readers.drafts import Draft
from fumbles.resolve.words import vocabulary_summary
from fumbles.text import as_typed, fold, listed, slug
from fumbles.wording.charts import Selection
from fumbles.wording.tables import size_of

_FORMATS = ["yaml", *EXPORTERS]


@click.command(
    "import",
    cls=HelpfulCommand,
    epilog="""
    fumble import crits.xlsx --name ours
    fumble import notes.md --table Fumbles --die 2d6
    fumble import gappy.csv -o mend-me.yaml
    """,
)
@click.argument("system", metavar="FILE", shell_complete=completion.systems)
@click.option("--name", metavar="NAME", help="What to call it; by default the file's name.")
@options.output_option("Write it here, even if it has gaps or overlaps.")
@options.force_option
@options.source_options
@click.pass_obj
def import_table(
    shell: Shell, source: Source, name: str | None, output: str | None, force: bool
) -> None:
    """Save a table as YAML among your own.

    It reads Markdown, text lists, Word, CSV, xlsx, HTML, JSON, YAML and Foundry RollTables.
    """
    draft = table_files.draft_at(source)
    if draft.text is not None and source.options:
        raise UsageError(f"{source.system} is copied as it is; drop the options, and edit the copy")
    if name and output and not is_folder(output) and fold(name) != fold(Path(output).stem):
        advice = f"drop --name, or write -o {as_typed(name + '.yaml')}"
        raise UsageError(f"a table is called after its file, which -o names; {advice}")
    if name is None:
        name = _default_name(source)
    if output:
        _import_to_a_file(shell.screen, draft, _output_path(output, fold(name)), force)
    else:
        _import_by_name(shell.screen, draft, fold(name), force)


def _import_by_name(screen: Screen, draft: Draft, name: str, force: bool) -> None:
    path = place_for(name, overwrite=force, flag="--name ")
    whole, bases = table_files.with_bases(draft)
    table = whole.table()
    if name in map(fold, bases):
        raise UsageError(f"this table extends {name}, so it cannot replace it; add another --name")
    _save_as_yaml(draft, path, force)
    _summarise(screen, table, name, path)


def _import_to_a_file(screen: Screen, draft: Draft, path: Path, force: bool) -> None:
    """A file is written even if the table is faulty, since it is easier to mend as YAML."""
    try:
        table = table_files.with_bases(draft)[0].table()
    except TableError:
        _save_as_yaml(draft, path, force)
        screen.tell(f"Wrote {path}, but it will not load until these are mended there:")
        raise
    _save_as_yaml(draft, path, force)
    _summarise(screen, table, str(path), path)


def _save_as_yaml(draft: Draft, path: Path, force: bool) -> None:
    save(path, our_yaml.with_schema(our_yaml.write(draft)), overwrite=force)


def _default_name(source: Source) -> str:
    file, selector = names.locate(source)
    if selector and not selector.isdecimal():
        return slug(selector)
    return slug(file.stem)


def _output_path(output: str, name: str) -> Path:
    if is_folder(output):
        return Path(output, f"{file_stem(name)}.yaml")
    if Path(output).suffix.lower() not in names.YAML_SUFFIXES:
        cause = f"import writes YAML, which {output} would not be read as"
        raise UsageError(f"{cause}; end it in .yaml")
    return Path(output)


def _summarise(screen: Screen, table: Table, name: str, path: Path) -> None:
    screen.warn(table.warnings)
    screen.warn(table.remarks, label="note")
    screen.say(f"Imported {name}: {table.title} ({size_of(table)})")
    words = vocabulary_summary(table)
    if words:
        screen.say(f"Words: {' '.join(words)}")
    if table.reading and table.reading.side_by_side:
        screen.say("If those columns are parts of one result, import again with --join --force.")
    screen.say(f"Saved in {path}")
    screen.say("Try: " + Command(f"show-table {as_typed(name)}"))


@click.command(
    cls=HelpfulCommand,
    epilog="""
    fumble export wall -o wall.html
    fumble export ours.md --open
    fumble export wall --format foundry -o out/
    fumble export sw standard --format markdown
    """,
)
@options.table_and_words
@click.option(
    "--format",
    "kind",
    type=click.Choice(_FORMATS, case_sensitive=False),
    metavar="NAME",
    help=f"One of {listed(_FORMATS)}. By default, the ending of -o picks it.",
)
@options.output_option("Write to this FILE or FOLDER/, and not to the screen.")
@click.option("--open", "to_open", is_flag=True, help="Write the page, and show it in the browser.")
@options.force_option
@click.pass_obj
def export(
    shell: Shell,
    source: Source,
    words: Sequence[str],
    kind: str | None,
    output: str | None,
    to_open: bool,
    force: bool,
) -> None:
    """Write a table as a page that rolls and prints, or for another tool.

    The page is one HTML file, which works offline and on a phone. Words narrow a table to some
    of its columns. With --open and no -o, the file is TABLE-screen.html.
    """
    if to_open:
        _open_a_page(shell, source, words, kind, output, force)
        return
    kind = kind or _format_of(output)
    if kind == "yaml":
        suffix = ".yaml"
        documents = [_as_yaml(shell, source, words)]
    else:
        suffix = EXPORTERS[kind].suffix
        documents = _exported(_selected(shell, source, words), kind, output)
    if output is None or output == "-":
        shell.screen.write("".join(document.text for document in documents))
    else:
        _write_files(shell.screen, _by_path(documents, suffix, output), force)


def _selected(shell: Shell, source: Source, words: Sequence[str]) -> Selection:
    source, words = with_certain_system(shell, source, words)
    table, situation = table_and_situation(shell, source, words)
    _tell_how_it_was_read(shell.screen, table)
    if source.die and table.reading is None:
        advice = "to change its die, edit the table"
        shell.screen.tell(
            f"--die is left out, since {table.name} is exported as written; {advice}."
        )
    return Selection(table, situation)


def _tell_how_it_was_read(screen: Screen, table: Table) -> None:
    """An export may be passed on, so say what else of the user's file it has, and what it lacks."""
    if table.reading:
        screen.warn(table.remarks, label="note")
        for note in table.notes:
            screen.tell(f"Kept as a note of the chart: {note}")


def _exported(selection: Selection, kind: str, output: str | None) -> list[Document]:
    if kind == "markdown" and output and output != "-" and not is_folder(output):
        return markdown.write(selection, saved_as=Path(output).stem)
    return EXPORTERS[kind].write(selection)


def _open_a_page(
    shell: Shell,
    source: Source,
    words: Sequence[str],
    kind: str | None,
    output: str | None,
    force: bool,
) -> None:
    suffix = EXPORTERS["html"].suffix
    if kind not in (None, "html"):
        raise UsageError(f"--open shows a page, and not {kind}; drop it, or drop --format")
    if output and not (is_folder(output) or output.lower().endswith(suffix)):
        raise UsageError(f"--open needs a file that a browser shows; end -o in {suffix}")
    [page] = EXPORTERS["html"].write(_selected(shell, source, words))
    # The table may itself have been read from NAME.html.
    files = _by_path([page], suffix, output or f"{page.stem}-screen{suffix}")
    _write_files(shell.screen, files, force)
    [path] = files
    if not webbrowser.open(path.resolve().as_uri()):
        raise FileError(f"no browser could be started; open {path} in one yourself")


def _format_of(output: str | None) -> str:
    if output is None or is_folder(output):
        return "yaml"
    suffix = Path(output).suffix.lower()
    if not suffix or suffix in names.YAML_SUFFIXES:
        return "yaml"
    for name, exporter in EXPORTERS.items():
        if exporter.suffix == suffix:
            return name
    raise UsageError(f"no format ends in {suffix}; add --format {listed(_FORMATS)}")


def _as_yaml(shell: Shell, source: Source, words: Sequence[str]) -> Document:
    source, words = with_certain_system(shell, source, words)
    if words:
        raise UsageError("a YAML export is the whole table; drop the words, or add --format")
    whole, _ = table_files.with_bases(table_files.draft_at(source))
    table = whole.table()
    shell.warn(table.warnings)
    _tell_how_it_was_read(shell.screen, table)
    return Document(table.name, our_yaml.write(whole))


def _by_path(documents: Sequence[Document], suffix: str, output: str) -> dict[Path, str]:
    if is_folder(output):
        return {Path(output, document.stem + suffix): document.text for document in documents}
    if len(documents) == 1:
        return {Path(output): documents[0].text}
    raise UsageError(
        f"this is {len(documents)} tables, and the format holds one in a file; "
        "give a folder, like -o out/, or pick a column with its words"
    )


def _write_files(screen: Screen, files: dict[Path, str], force: bool) -> None:
    """Write all of `files`, or none if that would replace one with something else."""
    for path, text in files.items():
        if not force and path.is_file() and path.read_bytes() != text.encode():
            raise exists_error(path)
    for path, text in files.items():
        save(path, text, overwrite=True)
        screen.say(f"Wrote {path}")
