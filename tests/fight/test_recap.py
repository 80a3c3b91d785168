"""A fight or an evening, written up to be posted."""

import shutil
import time
from pathlib import Path

import pytest

from tests.support import CASES, write

SAVES = (CASES / "rules" / "saves.yaml").as_posix()
HOUR = 3600


def items(cli, options=""):
    return [line for line in cli(f"fight recap {options}").out.splitlines() if line[:2] == "- "]


@pytest.fixture
def at(cli, monkeypatch):
    def run(hours, *lines):
        monkeypatch.setattr(time, "time", lambda: 1_000_000_000 + hours * HOUR)
        for line in lines:
            assert cli(line).status == 0, line

    return run


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["roll wall ac 3 @A ally=Odo"], "Hit ally (Odo)."),
        (["roll wall ac 3 @A", "but no-ally"], "Other enemy's free attack."),
        (["roll wall ac 13 @A"], "Drop shield."),
        (["roll wall uc 13 @A"], "Lose next attack."),
        (["roll wall ac 13 @A", "fight settle A no-shield"], "Drop weapon."),
        (["roll murphy pen @A"], "Glancing hit."),
        ([f"roll {SAVES} 3 8 @A"], "Bad footing (Dexterity save failed)."),
        ([f"roll {SAVES} 3 18 @A"], "Bad footing (Dexterity save passed)."),
    ],
)
def test_each_fumble_is_one_short_line_as_it_turned_out(cli, lines, expected):
    for line in lines:
        cli(line)
    assert items(cli) == [f"- **A:** {expected}"]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("You trip 5 ft. away. Roll to stand up, at -2.", "You trip 5 ft. away."),
        ("Ow " * 40, "Ow " * 25 + "Ow..."),
        ("{if: wet, text: Mud.}", "Nothing more happens."),
    ],
)
def test_a_row_with_no_title_is_told_by_its_first_words(cli, row, expected):
    write(f"die: d1\ninputs: {{wet: {{fact: Rain}}}}\nrows:\n  1: {row}")
    cli("roll table.yaml @A")
    assert items(cli) == [f"- **A:** {expected}"]


def test_a_result_that_was_rolled_twice_is_told_twice(cli):
    write("die: d2\nrows: {1: {title: Twice, again: 2}, 2: {title: Trip}}")
    cli("roll table.yaml 1 2 2 @A")
    assert items(cli) == ["- **A:** Twice. Trip. Trip."]


def test_columns_that_were_shown_together_keep_their_headings_and_their_rolls(cli):
    write("d1,Alpha,Beta\n1,You are stunned for 1d4 rounds.,Your string snaps in two.", "t.csv")
    cli("roll t.csv 1 3 @A")
    assert items(cli) == [
        "- **A:** Alpha: You are stunned for 3 rounds. Beta: Your string snaps in two."
    ]


def test_names_and_text_stay_text(cli):
    write("die: d1\nrows: {1: '<b>_Ow_</b> @everyone [x](y)'}")
    cli("roll table.yaml 'who=*A*'")
    assert items(cli) == [r"- **\*A\*:** &lt;b&gt;\_Ow\_&lt;/b&gt; \@everyone \[x\](y)."]


def test_chained_rolls_stacks_and_a_short_tally(cli):
    write("""
        die: d6
        rows:
          1: {title: Twice, again: 1}
          2: {title: Dent, effect: {name: dent, until: mended, stacks: yes}}
          3: {title: Slip}
          4-6: {title: Trip}
    """)
    cli("roll table.yaml 3 @A")
    cli("fight end")
    for words in ("1 2", "2", "4", "4"):
        cli(f"roll table.yaml {words} @A")
    recap = cli("fight recap --all").out
    assert "- **A:** Twice. Dent.\n" in recap
    assert "- **A:** dent ×2\n" in recap
    assert recap.endswith("over 2 fights\n\n- **A:** 5 fumbles (Trip ×2, Slip, Twice, ...)\n")


def test_an_evening_is_every_fight_since_the_last_pause_of_six_hours(cli, at):
    at(0, "roll sw 2 @Old")
    at(100, "fight end", "roll sw 3 @A", "fight end")
    at(105.9, "roll sw 4 @B", "fight end")
    at(120, "party add Morning")
    assert items(cli) == ["- **B:** Fall."]
    assert items(cli, "--evening") == [
        "- **A:** Vision blocked.",
        "- **B:** Fall.",
        "- **A:** 1 fumble (Vision blocked)",
        "- **B:** 1 fumble (Fall)",
    ]
    assert "- **Old:** 1 fumble (Strain)" in items(cli, "--evening --all")


def test_a_fight_that_was_never_ended_gives_an_evening_only_its_own_rolls(cli, at):
    at(0, "roll sw 2 @Old")
    at(6, "roll sw 4 @B")
    assert items(cli, "--evening") == ["- **B:** Fall.", "- **B:** 1 fumble (Fall)"]


def test_the_tally_counts_neither_a_repair_nor_a_plain_miss(cli):
    for words in ("murphy ranged", "murphy repair 5", "sw --confirm 1"):
        cli(f"roll {words} @A")
    assert items(cli, "--all")[-1] == "- **A:** 1 fumble (Weapon jams)"


def test_nor_does_it_count_a_repair_in_an_older_store(cli, home):
    home.mkdir()
    shutil.copy(Path(__file__).parent / "stores" / "format-1.sqlite", home / "fights.sqlite")
    assert "- **Pim:** Weapon wrecked." in items(cli, "--evening")
    assert "- **Pim:** 1 fumble (Weapon jams)" in items(cli, "--all")


def test_the_tally_counts_the_foes_who_have_left_together(cli):
    for line in (
        *("party add Bran", "party add orc1-3 --side foes", "roll sw 2 orc1", "roll sw 2 orc2/axe"),
        *("roll sw 5 bran orc1", "fight end", "party add orc1-2 --side foes", "roll sw 4 orc1"),
        *("roll sw 4 orc2", "party rename orc2 Gor", "party remove Gor"),
    ):
        cli(line)
    assert items(cli, "--all")[-3:] == [
        "- **Bran:** 1 fumble (Off balance)",
        "- **orc1:** 1 fumble (Fall)",
        "- **Foes:** 3 fumbles (Strain ×2, Fall)",
    ]
