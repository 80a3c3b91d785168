import json
import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pypdf
import pytest
from hypothesis import given

import fumbles
from fumbles.dice import INLINE, inline_dice
from tests.strategies import text_tables
from tests.support import load, write

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
HOSTILE = "<script>alert(1)</script> a | b\n!import-table --x [[/r 1d6]] @{gm|hp} <%%91%%>"


def odds_by_text(table):
    [odds] = fumbles.odds(table)
    found = Counter()
    for result in table.columns[0].results:
        text = INLINE.sub(lambda m: str(inline_dice(m[1]) or m[0]), result.clauses[0].text)
        found[text] += odds.results[result.id].each.exact
    return found


@pytest.fixture
def hostile():
    table = {"title": HOSTILE, "notes": HOSTILE, "die": "d2", "rows": {"1-2": HOSTILE, "3": "Far"}}
    return write(json.dumps(table))


@pytest.mark.parametrize(("kind", "name"), [("markdown", "b.md"), ("foundry", "b.json")])
@given(source=text_tables())
def test_an_export_reads_back_the_same_and_so_does_its_import(cli, kind, name, source):
    expected = odds_by_text(load(source.encode()))
    assert (
        odds_by_text(load(cli(f"export table.yaml --format {kind}").out.encode(), name)) == expected
    )
    assert (
        odds_by_text(load(cli(f"export {name} --format yaml").out.encode(), "b.yaml")) == expected
    )


@pytest.mark.parametrize("kind", ["markdown", "foundry"])
def test_each_column_is_a_table_with_its_whole_text(cli, kind):
    path = write(
        cli(f"export wall --format {kind}").out.encode(),
        "wall.md" if kind == "markdown" else "wall.db",
    )
    selector = "unarmed-isolated" if kind == "markdown" else "5"
    text = fumbles.roll(f"{path}#{selector}", 13).outcomes[0].text
    assert text.startswith("Drop shield.\nIf shield: The shield falls")
    assert "If no-shield: (ruling) Lose next attack (D): There is no weapon" in text


@pytest.mark.parametrize("system", ["sw", "murphy"])
@pytest.mark.parametrize("kind", ["markdown", "foundry", "roll20", "html"])
def test_no_ruling_loses_its_mark(cli, system, kind):
    exported = cli(f"export {system} --format {kind}").out
    ruling = "There is no weapon to drop" if system == "sw" else "Factors run"
    assert re.search(rf"\(ruling\)[^.]*{ruling}", exported)


def test_markdown_suits_dice_roller(cli):
    write("die: d100\nrows: {0 or less: Never, 01-95: A, 96-00: B, 101+: C}")
    assert cli("export table.yaml --format markdown").out.endswith(
        "| dice: 1d100 | Result |\n| --- | --- |\n"
        "| 0 | Never |\n| 1-95 | A |\n| 96-100 | B |\n| 101 | C |\n\n^table\n"
    )


def test_foundry_and_roll20_weigh_rows_by_their_ways(cli):
    write("die: 2d6\nrows: {2-6: A, 7: B, 8+: C}")
    assert cli("export table.yaml --format foundry").json["results"][1:] == [
        {"type": "text", "text": "B", "range": [7, 7], "weight": 6},
        {"type": "text", "text": "C", "range": [8, 12], "weight": 15},
    ]
    lines = cli("export table.yaml --format roll20").out.splitlines()
    assert lines[::2] == ["!import-table --table --show", "!import-table-item --table --B --6 --"]


def test_text_stays_text_in_roll20(cli, hostile):
    _, item = cli(f"export {hostile} --format roll20").out.splitlines()
    _, _, text, weight, _ = re.split(r"\s+--", item)
    assert (weight, re.search(r"\[|@\{|<script", text), text.count("<%%91%%>")) == ("2", None, 2)


@pytest.mark.parametrize("kind", ["markdown", "foundry", "html"])
def test_no_live_html(cli, hostile, kind):
    exported = cli(f"export {hostile} --format {kind}").out
    if kind == "foundry":  # Foundry shows a table's name as plain text.
        exported = json.dumps({**json.loads(exported), "name": ""})
    assert "<script" not in exported
    assert "&lt;script" in exported


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
@pytest.mark.parametrize("paper", ["A4", "letter"])
@pytest.mark.parametrize("system", ["sw", "wall", "murphy"])
def test_a_bundled_table_prints_on_one_page(cli, system, paper):
    page = cli(f"export {system} --format html").out
    assert not re.search(r"src=|href=|url\(|@import", page)
    write(page.replace("@page {", f"@page {{ size: {paper};").encode(), "page.html")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync"
    flags += " --disable-background-networking --disable-component-update --no-pdf-header-footer"
    flags += " --no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    places = [
        f"--user-data-dir={Path.cwd() / 'profile'}",
        f"--print-to-pdf={Path.cwd() / 'page.pdf'}",
    ]
    command = [CHROMIUM, *flags.split(), *places, Path("page.html").resolve().as_uri()]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    [sheet] = pypdf.PdfReader("page.pdf").pages
    assert round(sheet.mediabox.height) == {"A4": 842, "letter": 792}[paper]
    assert fumbles.load(system).title in sheet.extract_text()
