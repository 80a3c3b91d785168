"""Which of a file's tables is meant."""

import pytest

import fumbles
from tests.support import load, write

STEPS = "1. Confirm it.\n2. Roll below.\n\n"
LIST = "1. Slip.\n2. Fall.\n\n"
BULLETS = "- Slip.\n- Fall.\n\n"
CHART = "|d2|Effect|\n|-|-|\n|1|Slip.|\n|2|Fall.|\n\n"
OTHER = "|d20|Effect|\n|-|-|\n|1-10|Rain.|\n|11-20|Sun.|\n\n"
TWELVE = "".join(f"{n}. Rain.\n" for n in range(1, 13)) + "\n"
PROSE = "They are bad.\n\nWe like that.\n\nSo do monsters.\n\n"


@pytest.mark.parametrize(
    "source",
    [
        f"# Weather\n{OTHER}# Mishaps\n{LIST}",
        f"# Weather\n{TWELVE}# On a natural 1\n{LIST}",
        f"# Weather\n{TWELVE}# Our fumbles\n{BULLETS}",
        f"# Fumbles\n{STEPS}## The chart\n{CHART}",
        f"# Fumbles\n{PROSE}## Ours\n{CHART}",
        f"{CHART}Table 1: Fumbles\n\n{OTHER}Table 2: Weather\n",
        f"# Crits and fumbles\n## Crits\n{OTHER}## Fumbles\n{LIST}",
        f"# Fumbles\n{CHART}## Injuries\n{OTHER}",
        f"# Fumbles\n## Chart\n{CHART}# Weather\n{OTHER}",
        f"# Fumbles\n{STEPS}{CHART}",
        f"# Fumbles\n- Only in a fight.\n- Once a round.\n## Chart\n{CHART}",
        "Loot\n- 40 gp\n- 2 gems\n\n**Misfires (d2)**\n- 1: Slip.\n- 2: Fall.\n\nMore:\n- 9 ale",
    ],
)
def test_the_heading_decides(source):
    assert fumbles.roll(load(source, "t.md"), 2).outcomes[0].text == "Fall."


@pytest.mark.parametrize(
    "source",
    [
        f"# Weather\n{TWELVE}# Oops\n{LIST}",
        f"# Weather\n{OTHER}# Oops\n{LIST}",
        f"# Fumbles\n{STEPS}## The chart\n{LIST}",
        f"# Fumbles\n{BULLETS}# Weapons\n{CHART}",
        f"# Fumbles\n{PROSE}# Loot\n{OTHER}",
        f"# When fumbles happen\n{STEPS}# Ours\n{CHART}",
        "# Fumbles\n1. Slip.\n2. It breaks:\n\n   |d2|x|\n   |-|-|\n   |1|Notch|\n   |2|Snap|",
        f"# Melee fumbles\n{OTHER}# Spell mishaps\n{LIST}",
    ],
)
def test_otherwise_they_are_listed(source):
    with pytest.raises(fumbles.UsageError, match="holds 2 tables"):
        load(source, "t.md")


def test_steps_do_not_change_the_numbers_of_charts():
    table = load(f"# Order of play\n{STEPS}# Weather\n{OTHER}# Oops\n{CHART}", "t.md", table="2")
    assert table.title == "Oops"


def test_check_names_the_one_that_it_read(cli):
    write(f"# Weather\n{OTHER}# Mishaps\n{LIST}", "t.md")
    assert cli("check t.md").out.startswith("t.md: ok ('Mishaps', d2, 2 rows")


@pytest.mark.parametrize(
    "sideways",
    [
        "|d6|1|2-3|4-6|\n|-|-|-|-|\n|Result|Slip|Drop|Miss|",
        "|d6|1|2-3|4-6|\n|-|-|-|-|\n|Melee|Slip|Drop|Miss|\n|Ranged|Snap|Jam|Miss|",
        "| | | |\n|-|-|-|\n|1|2-3|4-6|\n|Slip|Drop|Miss|",
    ],
)
def test_a_chart_on_its_side_is_refused_and_not_passed_over(sideways):
    with pytest.raises(fumbles.TableError, match="the rolls run across the top"):
        load(f"# Fumbles\n{sideways}\n\n# Weather\n{OTHER}", "t.md")


def test_steps_for_when_someone_fumbles_do_not_beat_a_chart(cli):
    steps = "# When a player fumbles\n1. Stop.\n2. Roll on the table below.\n"
    write(f"{steps}# Bad luck\n| d2 | Result |\n|-|-|\n| 1 | Ow. |\n| 2 | Oh. |\n", "notes.md")
    assert "Bad luck" in cli("roll notes.md 2").err
