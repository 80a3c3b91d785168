"""The log, which is kept on the device, and copying an answer."""

import re

import pytest

from tests.page.screen import WIDE
from tests.support import write

NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('No'); }})"
FULL_STORAGE = "Storage.prototype.setItem = () => { throw new Error('Full'); }"
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
NO_CLIPBOARD = "window.real = navigator.clipboard; delete Navigator.prototype.clipboard"


def test_the_log_the_column_and_the_fields_outlast_a_closed_tab(opened):
    screen = opened("luck", locale="en-GB")
    screen.fill("Luck", 2)
    screen.tap("Heavy", 5, 7)
    answer, address, device = screen.answer, screen.page.url, screen.page.context
    screen.page.close()
    screen.page = device.new_page()
    screen.page.goto(address)
    assert screen.answer == answer
    assert re.fullmatch(r"Earlier, \d\d:\d\d", screen.texts("#when")[0])
    screen.tap(3)
    assert screen.answer[0] == "heavy · d12 rolled 3, modifier -2, total 1"
    assert screen.log == ["5 Overreach", "7 Butterfingers", "3 Fresh air"]
    assert re.fullmatch(r"\d\d:\d\d · heavy", screen.texts(".entry .aside")[0])


def test_an_entry_opens_whole_with_its_dice_and_its_other_cases(opened):
    screen = opened("sw damage=d100")
    screen.load_the_dice(0.5, 0)
    screen.tap(6, 2)
    screen.page.reload()
    screen.view("log")
    screen.page.locator(".entry").last.click()
    screen.tap("No ally nearby?")
    assert screen.answer[2] == "The attacker takes 25 damage (d100 = 51, halved). (ruling)"
    assert screen.log == ["6 Wild blow", "2 Strain"]


def test_it_holds_the_last_fifty(opened):
    screen = opened("percentile")
    screen.page.keyboard.type("".join(f"{die}\n" for die in range(1, 54)))
    screen.page.reload()
    assert [int(entry.split()[0]) for entry in screen.log] == list(range(4, 54))


def test_one_is_removed_and_all_are_cleared_and_either_is_undone(opened):
    screen = opened("sw")
    screen.tap(2, 3, 4)
    screen.view("log")
    screen.button("Remove Fall").dblclick()
    assert screen.log == ["2 Strain", "3 Vision blocked"]
    assert screen.headline == ""
    screen.tap("Undo", "Remove Vision blocked", "Clear all")
    assert screen.log == []
    screen.tap(5, 6)
    screen.page.reload()
    screen.view("log")
    screen.tap("Remove Wild blow", "Undo", "Undo", "Remove Wild blow")
    assert screen.log == ["2 Strain", "4 Fall", "5 Off balance"]


def test_each_table_has_its_own_log_even_under_the_same_name(opened, cli, tmp_path):
    screen = opened("sw")
    screen.tap(2)
    for folder in ("one", "other"):
        (tmp_path / folder).mkdir()
        write("die: d1\nrows: {1: Ouch}", f"{folder}/t.yaml")
        cli(f"export {folder}/t.yaml -o page.html --force")
        screen.page.reload()
        screen.tap(1)
        assert screen.log == ["1 Ouch."]
    cli("export sw -o page.html --force")
    screen.page.reload()
    assert screen.log == ["2 Strain"]


def test_an_answer_keeps_its_words_after_the_table_is_changed(opened, cli):
    table = """
        die: d1
        inputs: {wet: {fact: Wet}}
        rows: {1: {clauses: [{text: Slip.}, {if: wet, text: Splash.}]}}
    """
    screen = opened(write(table))
    screen.tap(1)
    cli(f"export {write(table.replace('Slip', 'Fall'))} -o page.html --force")
    screen.page.reload()
    assert screen.answer == ["d1 = 1", "Slip.", "Wet? Splash."]
    assert screen.page.locator(".other").is_disabled()
    screen.tap(1)
    assert screen.log == ["1 Slip.", "1 Fall."]


def test_two_tabs_share_one_log(opened):
    screen = opened("sw", WIDE, locale="en")
    other = screen.page.context.new_page()
    other.goto(screen.page.url)
    screen.tap(2)
    other.locator(".entry").wait_for()
    other.keyboard.type("4\n")
    screen.page.locator(".entry").nth(1).wait_for()
    screen.tap(5)
    assert screen.log == ["2 Strain", "4 Fall", "5 Off balance"]
    other.locator(".entry").nth(2).wait_for()
    other.locator(".entry").first.click()
    other.get_by_label("Wrong column?").select_option("multi")
    screen.page.get_by_role("heading", name="Lost attack").wait_for()


@pytest.mark.parametrize("refusal", [NO_STORAGE, FULL_STORAGE], ids=["blocked", "full"])
def test_it_works_without_storage_and_says_so(opened, refusal):
    screen = opened("wall", locale="en")
    screen.page.add_init_script(refusal)
    screen.page.reload()
    screen.tap("Armed, crowded", 13, 9)
    screen.view("log")
    assert screen.log == ["13 Drop shield", "9 Fall down"]
    assert screen.page.get_by_text("a reload empties the log").is_visible()


@pytest.mark.parametrize("junk", ["{", "7", "[null, 3, {}]"])
def test_junk_in_storage_does_not_stop_it(opened, junk):
    screen = opened("sw")
    screen.tap("Standard", 2)
    screen.page.evaluate("junk => Object.keys(localStorage).map(k => localStorage[k] = junk)", junk)
    screen.page.reload()
    screen.tap(4)
    assert screen.log == ["4 Fall"]


@pytest.mark.parametrize("browser_is", ["window.real = navigator.clipboard", NO_CLIPBOARD])
def test_copy_takes_the_answer_that_is_shown(opened, browser_is):
    screen = opened("sw", **CLIPBOARD)
    screen.page.evaluate(browser_is)
    for face, line in {
        6: "d6 = 6: Wild blow. A nearby ally takes half damage. (ruling)",
        2: "d6 = 2: Strain. The attacker pulls a muscle",
    }.items():
        screen.tap(face, "Copy")
        screen.button("Copied").wait_for()
        assert screen.page.evaluate("real.readText()").startswith(f"Swords & Wizardry · {line}")


def test_where_nothing_can_copy_the_line_is_there_to_select_until_the_next_answer(opened):
    screen = opened("murphy feat")
    screen.page.evaluate(f"{NO_CLIPBOARD}; document.execCommand = () => false")
    screen.tap("Show result", "Copy")
    line = screen.page.get_by_label("Copy it from here")
    assert line.input_value().startswith("Murphy's Law · feat: Feat fails. The unit pushes")
    screen.roll()
    assert line.count() == 0
