"""The examples in the README, the manual and --help, run as written."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import click
import pytest

import fumbles
from fumbles.cli import app
from tests.support import ROOT, process, write

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
WITH_COMMANDS = [page for page in PAGES if "```console" in page.read_text("utf-8")]
BLOCK = re.compile(r"(?ms)^```(\w+)\n(.*?)^```$")


def commands(group=app.fumble, path="fumble"):
    ctx = click.Context(group)
    for name in group.list_commands(ctx):
        command = group.get_command(ctx, name)
        yield f"{path} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")


def examples(page):
    """Each command of a page and its output, with the page's files written on the way."""
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if language in ("yaml", "markdown") and (name := re.match(r"(?:#|<!--) (\w+\.\w+)", text)):
            write(text, name[1])
        elif language == "console":
            yield from (example.partition("\n")[::2] for example in text.split("$ fumble")[1:])


def assert_as_shown(expected, shown):
    shown = shown.replace(os.sep, "/")
    assert doctest.OutputChecker().check_output(expected, shown, doctest.ELLIPSIS), shown


@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda page: page.name)
def test_the_examples_of_a_page(cli, monkeypatch, page):
    monkeypatch.setenv("COLUMNS", "80")
    for line, expected in examples(page):
        status, out, err = cli(line)
        assert (status == 0) != expected.startswith("fumble: "), err
        assert_as_shown(expected, err + out)


def test_the_readmes_other_commands_in_real_processes():
    """They roll their own dice, so the README shows no output for them."""
    write("1. You slip.\n2. You trip.\n", "our-notes.md")
    readme = (ROOT / "README.md").read_text("utf-8")
    in_blocks = re.findall(r"(?m)^fumble (.+)", "".join(text for _, text in BLOCK.findall(readme)))
    lines = [*in_blocks, "roll wall mc 17", *re.findall(r"`fumble (.+?)`", readme)]
    assert len(lines) > 10
    for line in lines:
        run = process(line)
        assert (run.status, run.err) == (0, ""), line


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda page: page.name)
def test_the_examples_of_a_page_in_powershell(monkeypatch, page):
    found = list(examples(page))
    write("\n".join(f"fumble {line}; Write-Output '===='" for line, _ in found), "page.ps1")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for name, value in {
        "COLUMNS": "80",
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
    }.items():
        monkeypatch.setenv(name, value)
    command = ["pwsh", "-NoProfile", "-NonInteractive", "-File", "page.ps1"]
    shown = subprocess.check_output(command, stderr=subprocess.STDOUT, encoding="utf-8")
    for (_, expected), output in zip(found, shown.split("====\n")[:-1], strict=True):
        assert_as_shown(expected, output)


def test_the_librarys_examples():
    text = "\n".join(text for language, text in BLOCK.findall(MANUAL) if language == "pycon")
    found = doctest.DocTestParser().get_doctest(text, {}, "library.md", "library.md", 0)
    assert doctest.DocTestRunner().run(found) == (0, len(found.examples))


def test_nothing_teaches_a_name_that_powershell_would_swallow():
    epilogs = [command.epilog for _, command in commands()]
    assert not re.search(r"fumble .* @\w", "\n".join([MANUAL, app.fumble.epilog, *epilogs]))


def examples_in_help():
    """Those that need a file of the user's, or a keyboard, are left out."""
    epilogs = [app.fumble.epilog, *(command.epilog for _, command in commands())]
    lines = [line.split(maxsplit=1)[1] for text in epilogs for line in text.strip().splitlines()]
    return [
        line
        for line in dict.fromkeys(lines)
        if not re.search(r"^play|^edit|\.(yaml|md|xlsx|csv)", line)
    ]


def test_the_examples_in_help(cli, home, monkeypatch, snapshot):
    """Each runs in the same small fight. The snapshot has the start of what it prints."""
    monkeypatch.setattr("fumbles.dice.source.Random", lambda seed: Random(seed or 1))
    for line in ("party add Odo", "party add Bran armed", "party add orc1-3", "roll sw 2 @Brna"):
        cli(line)
    cli("roll wall ac 13 @Bran")
    shutil.copytree(home, "fight")
    before = {"but": "roll wall ac 3 @Bran", "fight back": "fight out Odo"}
    printed = []
    for line in examples_in_help():
        shutil.rmtree(home)
        shutil.copytree("fight", home)
        cli(
            next(
                (step for start, step in before.items() if line.startswith(start)),
                "roll sw 4 @Bran",
            )
        )
        run = cli(line)
        assert (run.status, run.err) == (0, ""), line
        start = "\n".join(each[:90] for each in run.out.replace(str(home), "HOME").splitlines()[:3])
        printed.append(f"$ fumble {line}\n{start}")
    text = "\n".join(printed).replace("\\", "/")
    assert re.sub(r"\d{4}-\d\d-\d\d", "DATE", text) == snapshot


@pytest.mark.parametrize("command", [each for _, each in commands()], ids=lambda each: each.name)
def test_help_explains_every_command_and_option(command):
    options = [param for param in command.params if isinstance(param, click.Option)]
    assert [each.name for each in [command, *options] if not each.help] == []


def test_every_public_name_is_documented():
    assert [name for name in fumbles.__all__ if not re.search(f"`{name}[`(]", MANUAL)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")([^)"]+)', page.read_text("utf-8")):
        file, _, anchor = link.partition("#")
        target = page.parent / (file or page.name)
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
            assert anchor in map(str.lower, anchors), link
