"""`fumble export`."""

from pathlib import Path

import click

from fumbles.catalog import reading
from fumbles.catalog.names import YAML_SUFFIXES
from fumbles.catalog.saving import exists_error, is_folder, save
from fumbles.cli import completion, options, screen
from fumbles.cli.commands.importing import draft_of
from fumbles.cli.session import Request, one_table, with_named_system
from fumbles.errors import UsageError
from fumbles.exports import EXPORTERS, our_yaml
from fumbles.exports.flat import Document
from fumbles.resolve.words import Words, without_a_roll
from fumbles.text import listed
from fumbles.wording.charts import Selection


@click.command(
    cls=options.Command,
    epilog="""
    fumble export wall --format foundry -o out/
    fumble export wall --format html -o wall.html
    fumble export sw standard --format markdown
    """,
)
@options.request_options
@click.option(
    "--format",
    "kind",
    type=click.Choice(["yaml", *EXPORTERS], case_sensitive=False),
    help="By default, what the ending of -o says, or else yaml.",
)
@click.option(
    "-o", "--output", metavar="PATH", shell_complete=completion.files, help="A FILE, or a FOLDER/."
)
@options.force_option
def export(request: Request, kind: str | None, output: str | None, force: bool) -> None:
    """Write a table for another tool, or as a page to print. Words narrow it to some columns."""
    kind = kind or _format_of(output or "")
    if kind == "yaml":
        suffix, documents = ".yaml", [_as_yaml(with_named_system(request))]
    else:
        table, request = one_table(request)
        situation = without_a_roll(request.read_into(Words(table)).situation())
        suffix, write = EXPORTERS[kind]
        documents = write(Selection(table, situation))
    if output is None or output == "-":
        screen.write("".join(text for _, text in documents))
    else:
        _write_files(documents, suffix, output, force)


def _as_yaml(request: Request) -> Document:
    if request.words or request.choices:
        raise UsageError("a YAML export is the whole table; drop the words, or add --format")
    draft = reading.whole(draft_of(request.source, explicit=True), {})
    table = reading.checked(draft, {})
    screen.warn(table.warnings)
    return Document(table.name, our_yaml.write(draft))


def _format_of(output: str) -> str:
    suffix = "" if is_folder(output) else Path(output).suffix.lower()
    formats = {exporter.suffix: name for name, exporter in EXPORTERS.items()}
    formats |= dict.fromkeys(["", *YAML_SUFFIXES], "yaml")
    if suffix not in formats:
        raise UsageError(f"no format ends in {suffix}; add --format {listed(['yaml', *EXPORTERS])}")
    return formats[suffix]


def _write_files(documents: list[Document], suffix: str, output: str, force: bool) -> None:
    if is_folder(output):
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
