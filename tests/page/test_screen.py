"""The page as a game master uses it: taps, fields, the chart, the keyboard and the printer."""

import json
from io import BytesIO
from pathlib import Path

import pypdf
import pytest

import fumbles
from tests.page.screen import PHONE, WIDE
from tests.support import CASES, ROOT, write

EXAMPLES = ROOT / "tables" / "examples"
HOSTILE = "</script><script>alert(1)</script><!-- <img src=x onerror=alert(1)> </style> &amp; \" '"

SMALL_TARGETS = """
() => [...document.querySelectorAll("button, input, select, a, tbody tr")]
  .filter(each => each.checkVisibility())
  .filter(each => each.offsetWidth < 44 || each.offsetHeight < 44)
  .map(each => each.outerHTML)
"""
PAST_THE_EDGE = """
() => [...document.querySelectorAll("main *")]
  .filter(each => each.getBoundingClientRect().right > innerWidth)
  .map(each => each.outerHTML.slice(0, 80))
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


def test_a_tap_rolls_and_the_column_stays_chosen(opened):
    screen = opened("wall")
    screen.load_the_dice(0.62)
    screen.tap("Armed, crowded")
    assert screen.answer == [
        "armed, crowded · d20 = 13 (J)",
        "Drop shield",
        "The attacker's shield falls to the ground.",
        "No shield? The attacker's weapon falls to the ground.",
    ]
    screen.page.reload()
    screen.tap(18)
    assert screen.answer[:2] == ["armed, crowded · d20 = 18 (N)", "Break weapon"]
    assert screen.texts("[aria-pressed=true]") == ["Armed, crowded", "18"]


def test_a_players_die_waits_for_its_column(opened):
    screen = opened("wall")
    screen.tap(17)
    assert screen.answer == ["The player rolled 17. Now tap the column that fits."]
    screen.tap("Missile, crowded")
    assert screen.headline == "Snap bowstring"


def test_a_die_and_a_column_that_are_tapped_together_are_one_fumble(opened):
    screen = opened("wall")
    screen.load_the_dice(0)
    screen.pause()
    screen.tap("Armed, crowded")
    screen.tap(17)
    screen.tap("Missile, crowded")
    assert screen.headline == "Snap bowstring"
    assert screen.texts("#earlier li") == []
    screen.pause()
    screen.tap("Armed, crowded")
    assert screen.headline == "Hit self"
    screen.pause()
    screen.tap(13)
    assert len(screen.texts("#earlier li")) == 2


def test_a_typed_die_is_used_by_the_next_column_that_is_tapped(opened):
    screen = opened(write("d100,Melee,Spell\n1-40,Slip,Fizzle\n41-100,Fall,Bang", "ours.csv"))
    screen.fill("Or type", 40)
    screen.tap("Spell")
    assert screen.answer == ["Spell · d100 = 40", "Fizzle"]


def test_a_field_outlasts_a_reload(opened):
    screen = opened(EXAMPLES / "luck.yaml")
    screen.fill("Luck", 2)
    screen.tap("Heavy")
    screen.page.reload()
    screen.tap(5)
    assert screen.answer[0] == "heavy · d12 rolled 5, modifier -2, total 3"


def test_another_case_opens_with_the_same_dice_and_leads_back(opened):
    screen = opened("sw damage=1d100")
    assert screen.texts("#given") == ["Made for: damage=d100"]
    screen.load_the_dice(0.5, 0)
    screen.tap(6)
    usual = screen.answer
    screen.tap("No ally nearby?")
    assert screen.answer[:3] == [
        "d6 = 6 · with no ally nearby",
        "Wild blow",
        "The attacker takes 25 damage (d100 = 51, halved). (ruling)",
    ]
    screen.tap("An ally nearby?")
    assert screen.answer == usual
    assert screen.texts("#earlier li") == []


def test_what_a_table_only_assumes_is_a_case_to_tap(opened):
    screen = opened("sw")
    screen.tap(1)
    screen.tap("No weapon?")
    assert screen.headline == "Lost attack · instead of Weapon dropped"


def test_a_case_that_rolls_on_says_so_and_rolls_when_it_is_opened(opened):
    write("""
        die: d1
        inputs: {cursed: {fact: Cursed}}
        rows: {1: {clauses: [{text: Oops.}, {if: cursed, table: curses, ruling: yes}]}}
        subtables: {curses: {die: d1, rows: {1: Warts.}}}
    """)
    screen = opened("table.yaml")
    screen.tap("Roll")
    assert screen.answer[1:] == ["Oops.", "Cursed? Roll on curses. (ruling)"]
    screen.tap("Cursed?")
    assert screen.texts(".chained") == ["Curses, d1 = 1: (ruling) Warts."]


@pytest.mark.parametrize(
    ("die", "typed", "shown"),
    [
        ("d100", 57, "d100 = 57"),
        ("z100", 100, "z100 = 0"),
        ("d100", 101, "A d100 shows 1 to 100. Give the roll as it fell."),
        ("d100", "00", "d100 = 100"),
        ("d10000", "0000", "d10000 = 10000"),
        ("d100", "", "Type the number that the player rolled."),
        ("d66", 17, "A d66 shows 11 to 66 with each digit from 1 to 6. Give the roll as it fell."),
    ],
)
def test_a_large_die_is_typed(opened, die, typed, shown):
    write(f"die: {die}\nrows: {{0+: Ouch}}")
    screen = opened("table.yaml")
    screen.type_the_die(typed)
    assert screen.answer[0] == shown


def test_a_number_that_is_not_filled_in_is_a_sum_or_is_asked_for(opened):
    write("""
        die: d2
        modifier: luck
        inputs: {luck: {number: Luck}, dex: {number: Dexterity}, saved: {fact: The save succeeds}}
        rows:
          1+:
            clauses:
              - rolls: {label: Save, dice: d20+dex, pass: 12+, sets: saved}
              - {if: no-saved, text: You fall.}
    """)
    screen = opened("table.yaml")
    screen.tap(1)
    assert screen.answer == ["Fill in Luck first."]
    screen.page.keyboard.type("1.5")
    screen.tap(1)
    assert screen.answer == ["Luck takes a whole number, such as 2 or -1."]
    screen.fill("Luck", 2)
    screen.tap(1)
    assert screen.answer[:3] == [
        "d2 rolled 1, modifier +2, total 3",
        "Save: roll d20+dex, 12+ to pass.",
        "If not saved: You fall.",
    ]


def test_a_confirming_roll_that_lacks_its_numbers_is_left_to_the_game_master(opened):
    screen = opened(CASES / "rules" / "confirm-naturals.yaml")
    screen.tap("Roll")
    assert screen.answer[1] == "You drop it."
    assert "Then roll d20+bonus, needing ac or more" in screen.answer[2]


def test_a_die_that_is_an_input_is_chosen_from_a_list(opened):
    screen = opened("murphy")
    screen.page.get_by_label("Skill The die").select_option("d12")
    screen.tap("Repair")
    screen.tap(12)
    assert screen.answer[:2] == ["repair · d12 = 12", "Weapon fixed"]
    assert "Assumed" not in screen.answer[-1]


def test_rows_beyond_the_die_bring_a_field_for_a_modifier(opened):
    screen = opened(write("| d2 | Result |\n|-|-|\n| 1-2 | Near |\n| 3+ | Far |", "far.md"))
    screen.fill("Modifier", 5)
    screen.tap(1)
    assert screen.answer == ["d2 rolled 1, modifier +5, total 6", "Far"]


def test_the_last_answers_stay_in_view_and_are_copied_as_a_line(opened):
    screen = opened("sw", permissions=["clipboard-read", "clipboard-write"])
    for face in (2, 3, 4, 5, 1, 6):
        screen.tap(face)
    assert [line[:6] for line in screen.texts("#earlier li")] == [f"d6 = {n}" for n in (1, 5, 4, 3)]
    screen.tap("Copy")
    screen.page.get_by_role("button", name="Copied").wait_for()
    assert screen.page.evaluate("navigator.clipboard.readText()") == (
        "Swords & Wizardry · d6 = 6: Wild blow. A nearby ally takes half damage. (ruling)"
    )


def test_with_no_clipboard_the_line_is_there_to_select(opened):
    screen = opened("murphy feat")
    screen.page.evaluate("delete Navigator.prototype.clipboard")
    screen.tap("Feat")
    screen.tap("Copy")
    line = screen.page.get_by_label("Copy it from here").input_value()
    assert line.startswith("Murphy's Law · feat: Feat fails. The unit pushes")


def test_on_a_wide_screen_the_chart_stands_beside_the_answer_and_its_cells_roll(opened):
    screen = opened("wall", WIDE)
    screen.tap("Missile, crowded")
    buttons = screen.page.locator("#columns").bounding_box()
    screen.page.get_by_role("link", name="M Snap bowstring").last.click()
    assert screen.answer[:2] == ["missile, crowded · row 17 (M)", "Snap bowstring"]
    screen.tap(20)
    marked = screen.page.locator("[aria-current]")
    assert marked.evaluate("cell => [cell.parentElement.sectionRowIndex, cell.cellIndex]") == [
        19,
        2,
    ]
    answer = screen.page.locator("#now").bounding_box()
    cell = marked.bounding_box()
    assert answer["x"] + answer["width"] < cell["x"]
    assert 0 <= cell["y"] <= WIDE["height"] - cell["height"] + 1
    assert 0 <= answer["y"] <= WIDE["height"] - answer["height"]
    assert screen.page.locator("#columns").bounding_box() == buttons
    assert screen.page.locator("thead").bounding_box()["y"] >= 0


def test_reading_a_cell_leaves_the_chosen_column_alone(opened):
    screen = opened("wall")
    screen.tap("Armed, crowded")
    screen.page.get_by_role("link", name="Snap bowstring").first.click()
    assert screen.headline == "Snap bowstring"
    screen.tap(13)
    assert screen.answer[0] == "armed, crowded · d20 = 13 (J)"


def test_a_row_of_a_list_or_of_a_subtable_can_be_clicked(opened):
    screen = opened(EXAMPLES / "percentile.yaml", WIDE)
    screen.page.get_by_role("cell", name="Turned ankle").click()
    assert screen.answer[:2] == ["injuries row 4-5", "Turned ankle"]
    screen = opened(EXAMPLES / "luck.yaml", WIDE)
    screen.tap("Heavy")
    screen.page.get_by_role("cell", name="Helmet spins").click()
    assert screen.answer[:2] == ["heavy · row 8", "Helmet spins"]
    screen.tap(10)
    assert screen.texts("[aria-current]")[0].startswith("Rivet pops.")


def test_the_keyboard_does_it_all(opened):
    screen = opened("murphy")
    for key in ("Tab", "Tab", "Tab", "Enter"):
        screen.page.keyboard.press(key)
    assert screen.headline == "Attack fails"
    screen.page.get_by_role("button", name="Both roll 1?").press("Space")
    assert "The defender cannot break off" in screen.texts("[aria-live=polite]")[0]
    screen.page.keyboard.press("Tab")
    assert screen.texts(":focus") == ["Copy"]


@pytest.mark.parametrize("size", [PHONE, WIDE], ids=["phone", "wide"])
@pytest.mark.parametrize("system", ["wall", "murphy", EXAMPLES / "heroic.yaml", 3, 30], ids=str)
def test_nothing_runs_off_the_edge_or_is_too_small_to_tap(opened, system, size):
    if isinstance(system, int):
        system = many_columns(system)
    screen = opened(system, size)
    screen.load_the_dice(0)
    screen.page.locator("#columns button").last.click()
    assert screen.page.evaluate(PAST_THE_EDGE) == []
    assert screen.page.evaluate("document.documentElement.scrollWidth") == size["width"]
    assert screen.page.evaluate(SMALL_TARGETS) == []


def test_dark_mode_follows_the_device_but_not_onto_paper(opened):
    page = opened("sw", color_scheme="dark").page
    paper = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(paper) == "rgb(22, 24, 28)"
    page.emulate_media(media="print")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"


def test_with_scripts_off_it_is_a_chart_whose_cells_link_to_their_text(opened):
    screen = opened("wall", java_script_enabled=False)
    assert screen.texts("button") == []
    screen.page.get_by_role("link", name="Snap bowstring").first.click()
    assert "The attacker's bowstring snaps." in screen.texts(":target")[0]


@pytest.mark.parametrize("system", ["sw", "wall", "murphy"])
def test_a_bundled_table_prints_on_one_sheet(opened, system):
    screen = opened(system)
    screen.page.locator("#columns button").first.click()
    for paper, height in {"A4": 842, "Letter": 792}.items():
        [sheet] = pypdf.PdfReader(BytesIO(screen.page.pdf(format=paper))).pages
        assert sheet.mediabox.height == pytest.approx(height, abs=1)
        assert fumbles.load(system).title in sheet.extract_text()
        assert "Copy" not in sheet.extract_text()


def test_users_text_stays_text(opened):
    clauses = [{"text": HOSTILE}, {"if": "constructor", "text": "More."}]
    table = {
        "title": HOSTILE,
        "credit": HOSTILE,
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
    screen.tap(HOSTILE)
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
