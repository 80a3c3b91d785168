"""Runs of fumbles, as a game master makes them: with taps, the keyboard and the fields."""

import pytest

from tests.page.screen import WIDE
from tests.support import CASES, write

PAIR = CASES / "rows" / "crits-and-fumbles.md"
TOUCH = {"has_touch": True, "is_mobile": True}


def test_a_column_chooses_and_rolls_nothing(opened):
    screen = opened("wall")
    screen.tap("Armed, crowded", 13, "Armed, crowded", "Missile, crowded")
    assert screen.answer == [
        "armed, crowded · d20 = 13 (J)",
        "Drop shield",
        "The attacker's shield falls to the ground.",
        "No shield? The attacker's weapon falls to the ground.",
    ]
    screen.tap(17)
    assert screen.log == ["13 Drop shield", "17 Snap bowstring"]


def test_five_fumbles_in_a_rush_are_five_with_their_own_dice(opened):
    screen = opened("wall")
    screen.load_the_dice(0.42)
    screen.tap(13)
    assert screen.answer == ["Choose a column first, and then give the 13 again."]
    screen.tap("Armed, crowded", 13, "Missile, crowded", 17, 17, "Unarmed, one-on-one", "Roll d20")
    screen.tap("Missile, isolated target", 9)
    assert screen.log == [
        "13 Drop shield",
        "17 Snap bowstring",
        "17 Snap bowstring",
        "9 Fall down",
        "9 Slip",
    ]


@pytest.mark.parametrize("name", ["Roll d6", 3])
def test_a_double_click_is_one_roll(opened, name):
    screen = opened("sw")
    screen.button(name).dblclick()
    assert len(screen.log) == 1


@pytest.mark.parametrize(("apart", "rolls"), [(200, 1), (600, 2)])
def test_a_double_tap_is_one_roll_where_a_phone_does_not_count_taps(opened, apart, rolls):
    screen = opened("sw", **TOUCH)
    screen.button("Roll d6").evaluate(
        """(button, times) => times.forEach(value => {
          const tap = new MouseEvent("click", {detail: 1, bubbles: true});
          button.dispatchEvent(Object.defineProperty(tap, "timeStamp", {value}));
        })""",
        [1000, 1000 + apart],
    )
    assert len(screen.log) == rolls


def test_a_double_tap_on_a_digit_is_two_digits(opened):
    screen = opened("percentile")
    screen.button(5).dblclick()
    screen.tap(7, "Take back a digit", "Look up")
    assert screen.answer[0] == "d100 = 55"


def test_an_answer_moves_to_another_column_with_its_dice_and_its_case(opened):
    screen = opened("wall")
    screen.load_the_dice(0.12, 0.8, 0.3)
    screen.tap("Armed, crowded", "Roll d20")
    first = screen.answer
    assert "The roll is 17" in first[2]
    screen.move_to("Armed, one-on-one")
    assert screen.log == ["3 Never mind"]
    screen.move_to("Armed, crowded")
    assert screen.answer == first

    screen.tap(13, "No shield?")
    screen.move_to("Missile, crowded")
    assert screen.answer[:2] == ["missile, crowded · d20 = 13 (P)", "Never mind"]
    screen.move_to("Armed, one-on-one")
    assert screen.answer[0] == "armed, one-on-one · d20 = 13 (J) · with no shield"
    screen.tap(5)
    assert screen.answer[0] == "armed, crowded · d20 = 5 (D)"
    assert screen.log == ["3 Hit ally", "13 Drop weapon", "5 Lose next attack"]


def test_a_move_never_passes_off_one_die_as_another(opened):
    screen = opened("luck")
    screen.tap("Heavy", 8)
    assert screen.texts("#move option:enabled") == ["Medium (8 on a d10)", "Heavy"]
    assert screen.texts("#move option:disabled")[0] == "Bare (a d4 has no 8)"
    screen.load_the_dice(0.99)
    screen.tap("Bare", "Roll d4")
    screen.move_to("Heavy (rolls a d12)")
    assert screen.answer[0] == "heavy · d12 = 12"
    screen.load_the_dice(0)
    screen.move_to("Bare")
    assert screen.answer[0] == "bare · d4 = 4"


def test_a_players_00_moves_too(opened):
    screen = opened(write("d100,Melee,Spell\n1-99,Slip,Fizzle\n100,Fall,Bang", "ours.csv"))
    screen.tap("Melee", 0, 0, "Look up")
    screen.move_to("Spell")
    assert screen.log == ["100 Bang."]


def test_a_move_takes_a_field_that_was_filled_in_for_it(opened):
    write("""
        die: d2
        inputs: {way: {choices: [melee, spell]}, level: {number: Level}}
        columns: [{when: {way: melee}}, {when: {way: spell}, modifier: level}]
        rows: {1-2: Low, 3+: High}
    """)
    screen = opened("table.yaml", WIDE)
    screen.tap("Melee", 2)
    screen.move_to("Spell")
    screen.fill("Level", 3)
    screen.page.locator(".entry").click()
    screen.move_to("Spell")
    assert screen.log == ["2 High."]


def test_columns_with_the_same_title_are_still_told_apart(opened):
    screen = opened("wall isolated")
    screen.tap("Unarmed, one-on-one", 11)
    assert screen.answer[0] == "unarmed, one-on-one · d20 = 11 (I)"
    write("""
        die: d1
        inputs: {way: {choices: [a, b]}}
        columns: [{when: {way: a}, title: Arms}, {when: {way: b}, title: Arms}]
        rows: {1: [Slip., Fall.]}
    """)
    screen = opened("table.yaml")
    screen.page.locator("#columns button").last.click()
    screen.tap(1)
    assert screen.log == ["1 Fall."]


def test_dice_in_a_text_are_not_kept_for_other_dice_after_a_move(opened):
    screen = opened(write("d1,Melee,Spell\n1,Take [[d100]].,Take [[d4]].", "ours.csv"))
    screen.load_the_dice(0.99)
    screen.tap("Melee", 1)
    screen.move_to("Spell")
    assert screen.answer[1] == "Take 4 (d4)."


@pytest.mark.parametrize(
    ("system", "log"),
    [
        ("5e", ["4 A better angle", "4 No need to look"]),
        (PAIR, ["4 Spilled quiver", "4 Pinned"]),
    ],
    ids=["5e", "a note"],
)
def test_the_switch_between_the_1_and_the_20_keeps_the_column(opened, system, log):
    screen = opened(system)
    screen.tap("Ranged", 4, "20 Critical hit", 4)
    assert screen.log == log
    screen.page.reload()
    screen.tap(1)
    assert screen.answer[0].lower().startswith("critical hit, ranged")


def test_a_column_with_no_die_shows_its_result(opened):
    screen = opened("murphy")
    screen.tap("Feat", "Show result")
    assert screen.button(3).is_disabled()
    screen.type_the_die(3)
    assert screen.answer == ["This column has no die. Tap Show result."]
    assert screen.log == ["Feat fails"]


def test_another_case_opens_with_the_same_dice_and_leads_back(opened):
    screen = opened("sw damage=1d100")
    assert screen.texts("#given") == ["Made for: damage d100"]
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
    assert screen.log == ["6 Wild blow"]


def test_what_a_table_only_assumes_is_a_case_to_tap(opened):
    screen = opened("sw")
    screen.tap(1)
    screen.tap("No weapon?")
    assert screen.headline == "Lost attack instead of Weapon dropped"


def test_a_case_that_rolls_on_says_so_and_rolls_when_it_is_opened(opened):
    write("""
        die: d1
        inputs: {cursed: {fact: Cursed}}
        rows: {1: {clauses: [{text: Oops.}, {if: cursed, table: curses, ruling: yes}]}}
        subtables: {curses: {die: d1, rows: {1: Warts.}}}
    """)
    screen = opened("table.yaml")
    screen.roll()
    assert screen.answer[1:] == ["Oops.", "Cursed? Roll on curses. (ruling)"]
    screen.tap("Cursed?")
    assert screen.texts(".chained p") == ["Curses, d1 = 1: (ruling)", "Warts."]


@pytest.mark.parametrize(
    ("system", "taps", "reason"),
    [
        ("sw", [6], "A random ally is hit, with no roll."),
        ("murphy", ["Repair", 2], "The test is on a d8"),
        ("murphy", ["Close-combat", "Show result"], "That holds whatever the defender rolled."),
        ("wall", ["Unarmed, crowded", 11], "A ruling fills a gap"),
    ],
)
def test_a_ruling_explains_itself(opened, system, taps, reason):
    screen = opened(system)
    screen.tap(*taps)
    answer = screen.answer
    assert screen.texts(".why") == []
    screen.page.locator("button.ruling").first.click()
    assert screen.page.locator(".why").inner_text().startswith(reason)
    assert screen.answer == answer


# The keyboard.


@pytest.mark.parametrize(
    ("die", "typed", "shown"),
    [
        ("d100", 57, "d100 = 57"),
        ("z100", 100, "z100 = 0"),
        ("d100", 101, "A d100 shows 1 to 100. Give the roll as it fell."),
        ("d100", "00", "d100 = 100"),
        ("d10000", "0000", "d10000 = 10000"),
        ("d30-d20", -7, "d30-d20 = -7"),
        ("d66", 17, "A d66 shows 11 to 66 with each digit from 1 to 6. Give the roll as it fell."),
    ],
)
def test_a_large_die_is_typed(opened, die, typed, shown):
    write(f"die: {die}\nrows: {{'-20+': Ouch}}")
    screen = opened("table.yaml")
    screen.type_the_die(typed)
    assert screen.answer[0] == shown


def test_digits_and_enter_look_up_and_r_rolls_whatever_was_clicked_last(opened):
    screen = opened("wall", WIDE)
    screen.load_the_dice(0.99)
    screen.tap("Armed, crowded", "Roll d20")
    screen.page.keyboard.type("13\n\n19")
    screen.page.keyboard.press("Backspace")
    screen.page.keyboard.type("\n7")
    screen.page.keyboard.press("Escape")
    screen.page.keyboard.type("\n")
    for _ in range(3):
        screen.page.keyboard.down("r")
    screen.page.keyboard.up("r")
    assert screen.log == ["20 Trivial injury", "13 Drop shield", "1 Hit self", "20 Trivial injury"]


def test_tab_and_enter_reach_every_control(opened):
    screen = opened("murphy", WIDE)
    reached = []
    for _ in range(12):
        screen.page.keyboard.press("Tab")
        reached += screen.texts("button:focus")
        if reached[-1:] in (["close-combat"], ["Show result"]):
            screen.page.keyboard.press("Enter")
            reached.append("")
    assert screen.log == ["Attack fails"]
    screen.button("Both roll 1?").press("Space")
    assert "The defender cannot break off" in screen.texts("#answer:focus[aria-live]")[0]


# The fields.


def test_a_field_is_replaced_by_what_is_typed_and_ignores_the_wheel(opened):
    screen = opened("percentile", WIDE)
    skill = screen.field("Skill")
    for typed in ("65", "70"):
        skill.click()
        screen.page.keyboard.type(typed)
        assert skill.input_value() == typed
    screen.page.mouse.wheel(0, 300)
    screen.page.wait_for_function("() => !document.querySelector('input:focus')")
    skill.click()
    screen.page.keyboard.type("\n55\n")
    assert skill.input_value() == "70"
    assert "against 70 or less" in screen.answer[2]


def test_a_save_is_put_right_with_the_same_dice(opened):
    screen = opened("5e")
    screen.load_the_dice(0.42, 0)
    screen.tap("Melee", 4)
    assert (screen.texts(".rolled"), screen.texts(".failure")) == (["9"], ["a failure"])
    screen.fill("Wis", 1)
    screen.fill("Dex", 5)
    screen.page.keyboard.press("Enter")
    screen.tap("Dex 5?")
    assert (screen.texts(".rolled"), screen.texts(".success")) == (["14"], ["a success"])
    assert (screen.log, screen.texts(".other")) == (["4 Where the swing goes"], [])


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
    screen.tap("Fill it in")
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
    screen.roll()
    assert screen.answer[1] == "You drop it."
    assert "Then roll d20+bonus, needing ac or more" in screen.answer[2]


def test_a_die_that_is_an_input_is_chosen_from_a_list(opened):
    screen = opened("murphy")
    screen.field("Skill").select_option("d12")
    screen.tap("Repair")
    screen.tap(12)
    assert screen.answer[:2] == ["repair · d12 = 12", "Weapon fixed"]
    assert "Assumed" not in screen.answer[-1]
    screen.field("Skill").select_option("d6")
    assert screen.texts(".other") == []


def test_rows_beyond_the_die_bring_a_field_for_a_modifier(opened):
    screen = opened(write("| d2 | Result |\n|-|-|\n| 1-2 | Near |\n| 3+ | Far |", "far.md"))
    screen.fill("Modifier", 5)
    screen.tap(1)
    assert screen.answer == ["d2 rolled 1, modifier +5, total 6", "Far"]
