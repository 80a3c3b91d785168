"""How the page is set out: on a phone, on a laptop, with scripts off, and on paper."""

import json
import re
from io import BytesIO
from pathlib import Path

import pypdf
import pytest

import fumbles
from tests.page.screen import PHONE, WIDE
from tests.support import CASES, write

PAIR = CASES / "rows" / "crits-and-fumbles.md"
OURS = ["sw", "wall", "murphy", "5e", "heroic", "luck", "percentile"]
HOSTILE = "</script><script>alert(1)</script><!-- <img src=x onerror=alert(1)> </style> &amp; \" '"

SMALL_TARGETS = """
() => [...document.querySelectorAll("button:not(.ruling), input, select, .grid td")]
  .filter(each => each.checkVisibility({visibilityProperty: true}) && each.textContent)
  .filter(each => each.offsetWidth < 44 || each.offsetHeight < 44)
  .map(each => each.outerHTML)
"""
PAST_THE_EDGE = """
() => [...document.querySelectorAll("main *:not(#columns *)")]
  .filter(each => each.getBoundingClientRect().right > innerWidth)
  .map(each => each.outerHTML.slice(0, 80))
"""

PLACES = """
() => [...document.querySelectorAll("#controls button, #views button, #now")]
  .map(each => JSON.stringify(each.getBoundingClientRect()))
"""


def many_columns(count):
    names = [f"way{number}" for number in range(count)]
    return write(f"""
        die: d2
        inputs: {{way: {{choices: [{", ".join(names)}]}}}}
        columns: {{when: {{way: [{", ".join(names)}]}}}}
        rows: {{1: a, 2: b}}
        results:
          a: {{title: {"Overextended" * 5}, text: {"x" * 200}}}
          b: {{title: Fine, text: All is well.}}
    """)


@pytest.mark.parametrize("size", [PHONE, WIDE], ids=["phone", "wide"])
@pytest.mark.parametrize("system", [*OURS, PAIR], ids=lambda each: getattr(each, "stem", each))
def test_no_answer_and_no_column_moves_a_control(opened, system, size):
    screen = opened(system, size)
    places = screen.page.evaluate(PLACES)
    for column in screen.page.locator("#columns button").all():
        column.dispatch_event("click")
        screen.page.keyboard.type("1\n3\nr99\n")
        assert screen.page.evaluate(PLACES) == places
    answer, controls = (screen.page.locator(each).bounding_box() for each in ("#now", "#controls"))
    assert answer["y"] < 50
    assert answer["height"] > controls["height"]
    assert controls["y"] + controls["height"] <= size["height"]


@pytest.mark.parametrize("size", [PHONE, WIDE], ids=["phone", "wide"])
@pytest.mark.parametrize("system", ["wall", "murphy", "5e", "percentile", 3, 30], ids=str)
def test_nothing_runs_off_the_edge_or_is_too_small_to_tap(opened, system, size):
    if isinstance(system, int):
        system = many_columns(system)
    screen = opened(system, size)
    screen.load_the_dice(0)
    screen.page.locator("#columns button").first.dispatch_event("click")
    screen.roll()
    for view in ("now", "fields", "log", "chart"):
        screen.view(view)
        assert screen.page.evaluate(PAST_THE_EDGE) == []
        assert screen.page.evaluate(SMALL_TARGETS) == []


def test_long_names_of_columns_are_shown_whole(opened):
    names = "Slashing weapons (one-handed),Slashing weapons (two-handed),Bludgeoning,Thrown"
    screen = opened(write(f"d1,{names}\n1,Slip,Fall,Trip,Drop", "ours.csv"))
    is_cut = "all => all.filter(each => each.scrollHeight > each.clientHeight + 2).length"
    assert screen.page.locator("#columns b").evaluate_all(is_cut) == 0


def test_reading_the_chart_changes_nothing_and_keeps_the_place(opened):
    screen = opened("wall")
    screen.tap("Armed, crowded", 13)
    answer = screen.answer
    screen.view("chart")
    cell = screen.page.get_by_role("link", name="M Snap bowstring").last
    cell.scroll_into_view_if_needed()
    place = cell.bounding_box()
    cell.click()
    where, words = screen.texts("#reading p")
    assert where == "Missile, crowded · 17"
    assert "The attacker's bowstring snaps." in words
    reading = screen.page.locator("#reading").bounding_box()
    assert not -place["height"] < place["y"] - reading["y"] < reading["height"]
    screen.view("now")
    assert (screen.answer, screen.log) == (answer, ["13 Drop shield"])
    screen.tap(1)
    screen.view("chart")
    assert cell.bounding_box() == place


@pytest.mark.parametrize(
    ("system", "taps", "marked"),
    [
        ("wall", ["Missile, crowded", 17], "M Snap bowstring"),
        (PAIR, ["Spell", "20 Critical hit", 12], "Overload."),
        ("luck", ["Heavy", 10], "Rivet pops."),
        ("murphy", ["Feat", "Show result"], "Feat fails."),
    ],
    ids=["matrix", "grid", "list", "no die"],
)
def test_on_a_wide_screen_the_answers_cell_is_marked_beside_it(opened, system, taps, marked):
    screen = opened(system, WIDE)
    screen.tap(*taps)
    [text] = screen.texts("td[aria-current]")
    assert text.startswith(marked)
    answer = screen.page.locator("#now").bounding_box()
    cell = screen.page.locator("td[aria-current]").bounding_box()
    assert answer["x"] + answer["width"] < cell["x"]
    assert 0 <= cell["y"] <= WIDE["height"] - cell["height"]


def test_a_users_own_chart_is_a_grid_with_its_notes(opened):
    screen = opened(PAIR)
    screen.view("chart")
    assert screen.texts("#chart h2") == ["Fumbles", "Critical hits"]
    assert screen.texts(".grid thead th")[:4] == ["d20", "Melee", "Ranged", "Spell"]
    assert screen.texts("#chart li")[0].startswith("Table rule: On a natural 1")
    screen.page.get_by_role("cell", name="Butterfingers").click()
    assert screen.texts("#reading p") == [
        "Fumble, Melee · 4-5",
        "Butterfingers. You drop your weapon.",
    ]


@pytest.mark.parametrize("system", ["wall", "5e", "sw"])
def test_each_colour_in_the_chart_is_in_the_key_once(opened, system):
    page = opened(system).page
    hues = "all => all.map(each => getComputedStyle(each).getPropertyValue('--hue'))"
    key = page.locator(".key span").evaluate_all(hues)
    assert sorted(key) == sorted(set(page.locator("td").evaluate_all(hues)) - {""})


def test_dark_mode_follows_the_device_but_not_onto_paper(opened):
    page = opened("sw", color_scheme="dark").page
    ink = "getComputedStyle(document.body).color"
    assert page.evaluate(ink) == "rgb(241, 232, 214)"
    page.emulate_media(media="print")
    assert page.evaluate(ink) == "rgb(34, 26, 18)"


def test_with_scripts_off_it_is_a_chart_whose_cells_link_to_their_text(opened):
    screen = opened("wall", java_script_enabled=False)
    assert screen.texts("button") == []
    screen.page.get_by_role("link", name="Snap bowstring").first.click()
    assert "The attacker's bowstring snaps." in screen.texts(":target")[0]


def lowest_text(sheet):
    """How far down its sheet the text reaches, from 0 to 1."""
    heights = []

    def note(text, page_matrix, text_matrix, *_):
        if text.strip():
            heights.append(page_matrix[5] + page_matrix[3] * text_matrix[5])

    sheet.extract_text(visitor_text=note)
    return 1 - min(heights) / float(sheet.mediabox.height)


@pytest.mark.parametrize("system", [each for each in OURS if each != "5e"])
def test_a_bundled_table_fills_one_sheet(opened, system):
    screen = opened(system)
    screen.view("log")
    for paper in ("A4", "Letter"):
        [sheet] = pypdf.PdfReader(BytesIO(screen.page.pdf(format=paper))).pages
        assert fumbles.load(system).title in sheet.extract_text()
        assert "Clear all" not in sheet.extract_text()
        assert 0.7 < lowest_text(sheet) < 1


def test_the_sheet_says_whom_it_was_made_for(opened):
    screen = opened("wall armed magic no-shield damage=1d8+3")
    [sheet] = pypdf.PdfReader(BytesIO(screen.page.pdf())).pages
    made_for = "Made for: armed, with a magic weapon, with no shield, damage d8+3"
    assert made_for in " ".join(sheet.extract_text().split())


@pytest.mark.parametrize("system", OURS)
def test_no_word_of_the_terminal_is_on_the_page(opened, system):
    screen = opened(system)
    texts = screen.texts("main")
    for column in screen.page.locator("#columns button").all():
        column.dispatch_event("click")
        screen.roll()
        texts += screen.texts("#answer")
    assert not re.findall(r"\w=\w|\b[Tt]he word (?:crit|multi)|\bno-\w|--\w", " ".join(texts))


def test_users_text_stays_text(opened):
    clauses = [{"text": HOSTILE}, {"if": "constructor", "text": "More."}]
    table = {
        "title": HOSTILE,
        "credit": HOSTILE,
        "notes": [HOSTILE],
        "die": "d1",
        "inputs": {
            "way": {"choices": ["a", "b"]},
            "constructor": {"fact": HOSTILE, "says": [HOSTILE, "No"]},
        },
        "columns": [{"when": {"way": way}, "title": HOSTILE} for way in "ab"],
        "rows": {"1": "r"},
        "results": {"r": {"title": f"Title {HOSTILE}", "clauses": clauses}},
    }
    screen = opened(write(json.dumps(table)))
    screen.tap(HOSTILE, 1)
    screen.page.reload()
    assert screen.answer == [
        f"{HOSTILE} · d1 = 1",
        f"Title {HOSTILE}",
        HOSTILE,
        f"{HOSTILE}? More.",
    ]
    assert screen.page.title() == HOSTILE
    assert screen.page.locator("script").count() == 2
    assert screen.page.locator("img").count() == 0


def test_the_policy_lets_no_other_script_run(opened):
    screen = opened("sw")
    page = Path("page.html")
    planted = "<script>document.title = 'ran'</script></body>"
    page.write_text(page.read_text("utf-8").replace("</body>", planted), "utf-8")
    screen.page.reload()
    screen.tap(2)
    assert screen.headline == "Strain"
    assert screen.page.title() == "Swords & Wizardry"
    assert "Content Security Policy" in screen.faults.pop()
