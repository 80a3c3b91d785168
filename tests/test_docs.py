"""The examples in the README, the manual and --help, run as written."""

import doctest
import re
from pathlib import Path

import click
import pytest

import fumbles
from fumbles.cli import app
from fumbles.loader import keys
from tests.support import ROOT, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
BLOCK = re.compile(r"(?ms)^```(\w+)\n(.*?)^```$")


def commands(group=app.fumble, path="fumble"):
    ctx = click.Context(group)
    for name in group.list_commands(ctx):
        command = group.get_command(ctx, name)
        yield f"{path} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_the_examples_of_a_page(cli, monkeypatch, page):
    monkeypatch.setenv("COLUMNS", "80")
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if language in ("yaml", "markdown"):
            write(text, re.search(r"\w+\.\w+", text)[0])
        elif language == "pycon":
            examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(examples).failed == 0
        elif language == "console":
            for example in text.split("$ fumble")[1:]:
                line, _, expected = example.partition("\n")
                status, out, err = cli(line)
                shown = (out + err).replace("out\\", "out/")
                assert (status == 0) != expected.startswith("fumble: "), err
                assert doctest.OutputChecker().check_output(expected, shown, doctest.ELLIPSIS), (
                    shown
                )


def test_the_examples_in_help(cli):
    """Those that need a file of the user's, or a keyboard, are left out."""
    epilogs = [app.fumble.epilog, *(command.epilog for _, command in commands())]
    lines = [line.split(maxsplit=1)[1] for text in epilogs for line in text.strip().splitlines()]
    for line in lines:
        if not re.search(r"^play|\.(yaml|md|xlsx|csv)", line):
            cli("roll sw 4 @Bran")
            run = cli(line)
            assert run.status == 0, (line, run.err)


@pytest.mark.parametrize(("path", "command"), dict(commands()).items())
def test_every_command_and_option_is_documented(path, command):
    options = [name for param in command.params for name in param.opts if name.startswith("-")]
    assert [name for name in [path, *options] if f"`{name}" not in MANUAL] == []


def test_every_key_and_public_name_is_documented():
    names = [key for value in vars(keys).values() if isinstance(value, tuple) for key in value]
    assert [name for name in names + fumbles.__all__ if not re.search(f"`{name}[`(]", MANUAL)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not Path(page.parent, target).exists()] == []
