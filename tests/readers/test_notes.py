"""The text that stands beside a chart becomes its notes, and no other text does."""

import pytest

import fumbles
from tests.support import CASES, load, write

GRID = "\n| d2 | Result |\n|-|-|\n| 1 | You slip. |\n| 2 | You fall. |\n\n"
NUMBERED = "\n1. You slip.\n2. You fall.\n\n"
BULLETS = "\n- You slip.\n- You fall.\n\n"


@pytest.mark.parametrize("chart", [GRID, NUMBERED, BULLETS])
def test_the_text_above_and_below_a_chart(chart):
    text = f"# Fumbles\n\nRoll on a 1.\n{chart}Bosses are spared.\n\n# Loot\n\nIt is cursed.\n"
    assert load(text, "t.md").notes == ("Roll on a 1.", "Bosses are spared.")


def test_steps_bullets_and_wrapped_lines():
    above = "1. Roll a 1.\n2. Roll again.\n\n"
    above += "This is a rather long sentence, so long that it had to be wrapped by\nits author.\n"
    below = "**Fumbled spells:**\n\n- Take `dice: 1d4` damage.\n- Lose the slot.\n"
    assert load(f"# Fumbles\n\n{above}{GRID}{below}", "t.md").notes == (
        "1. Roll a 1.",
        "2. Roll again.",
        "This is a rather long sentence, so long that it had to be wrapped by its author.",
        "Fumbled spells: Take 1d4 damage.",
        "Lose the slot.",
    )


def test_a_pair_has_what_stands_over_both_charts_once():
    [note] = fumbles.load(CASES / "rows" / "crits-and-fumbles.md").notes
    assert note.startswith("Table rule: On a natural 1, roll a d20")


@pytest.mark.parametrize(
    "text",
    [
        f"# Campaign\n\nThe duke is a lich.\n\n## Fumbles\n{GRID}",
        f"# Week 12\n\nThe duke is a lich.\n\n**Fumbles**\n{GRID}",
        f"# Week 12\n\nThe duke is a lich.\n{GRID}",
        f"The duke is a lich.\n\n**Fumbles**\n{GRID}PLANS\n\nHe has a plot.\n",
        f"# Fumbles\n{GRID}**Secret plot**\n\nThe duke is a lich.\n",
        f"# Fumbles\n{GRID}> [!secret]- GM only\n> The duke is a lich.\n",
        f"# Campaign\n\n## Fumbles\n{GRID}## Notes\n\nThe duke is a lich.\n",
        f"# Fumbles\n{GRID}Trades\n\n1. Baker\n2. Cooper\n",
        f"# Fumbles\n{GRID}## Secret rolls\n\nThe duke is a lich.\n",
        f"FUMBLES\n{GRID}WEEK 12\n\nHe has 8d8 hp.\n\nNOTES\n\nThe duke is a lich.\n",
        f"# Week 12\n\nThe duke drains 2d6.\n{GRID}",
        f"# Fumbles\n\n%%The duke is a lich.%%\n{GRID}",
        f"# Fumbles\n\n{'The duke is a lich. ' * 200}\n{GRID}",
    ],
    ids=lambda text: text.replace(GRID, " ")[:60],
)
def test_other_text_stays_in_the_file(text):
    assert load(text, "t.md").notes == ()


def test_under_any_other_heading_a_note_must_say_what_to_roll():
    text = f"# Scars\n\nRoll a d2 at 0 HP.\n\nThe duke is a lich.\n{GRID}"
    assert load(text, "t.md").notes == ("Roll a d2 at 0 HP.",)


def test_a_callout_a_footnote_and_a_section_of_notes():
    above = "> [!note] When to roll\n> Only in combat.\n"
    below = "\\* Unless shielded.\n\n## Notes\n\nBosses are spared\n\nSo are pets\n"
    table = load(f"# Our fumbles\n\n{above}{GRID}{below}", "t.md")
    assert table.title == "Our fumbles"
    assert table.notes == (
        "When to roll: Only in combat.",
        "* Unless shielded.",
        "Notes: Bosses are spared",
        "So are pets",
    )


def test_a_title_over_a_sentence_still_names_its_table():
    charts = (f"**{name}**\n\nUse this.\n{GRID}" for name in ("Fumble roll", "Critical hit roll"))
    assert load("# Crits and fumbles\n\n" + "".join(charts), "t.md").is_a_pair


def test_a_note_on_one_chart_of_a_pair_says_which():
    text = f"## Fumbles\n{GRID}Your turn ends.\n\n## Crits\n{GRID}"
    assert load(text, "t.md").notes == ("Fumbles: Your turn ends.",)


@pytest.mark.parametrize("name", ["page.html", "again.md"])
def test_numbered_notes_are_no_second_chart_when_an_export_is_read_back(cli, name):
    chart = "| d2 | Melee | Ranged |\n|-|-|-|\n| 1 | Slip | Snap |\n| 2 | Fall | Jam |\n"
    write(f"# Fumbles\n\n1. Roll a 1.\n2. Groan.\n3. Roll here.\n\n{chart}", "t.md")
    cli(f"export t.md ranged -o {name}" if name.endswith("md") else f"export t.md -o {name}")
    assert "Jam" in cli(f"roll {name} 2").out


def test_a_legend_is_no_note():
    chart = "| d2 | Result |\n|-|-|\n| 1 | A |\n| 2 | B |\n"
    text = f"# Fumbles\n\n{chart}\nA: You slip.\n\nB: You fall.\n\nBosses are spared.\n"
    assert load(text, "t.md").notes == ("Bosses are spared.",)


def test_the_lines_around_a_sheet():
    above = "Use this when anyone rolls a natural one.\n"
    text = f"{above}d2,Result\n1,You slip.\n2,You fall.\n\nIf in doubt, roll again.\n"
    assert load(text, "t.csv").notes == (above.strip(), "If in doubt, roll again.")
