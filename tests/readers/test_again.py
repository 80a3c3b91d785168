"""When a row's words lead to more rolls on its table, and when they stay words."""

import pytest

import fumbles
from fumbles.dice.ranges import range_text
from fumbles.readers.again import rolls_again
from tests.support import CASES, load


@pytest.mark.parametrize(
    ("text", "times", "skips"),
    [
        ("Roll again.", 1, False),
        ("Reroll.", 1, False),
        ("You slip.  Reroll.", 1, False),
        ("Ouch! Roll twice, ignoring this result.", 2, True),
        ("Roll twice, ignoring 95 or higher.", 2, True),
        ("Magical mishap: roll fumble table twice.", 2, False),
        ("Double trouble: roll twice.", 2, False),
        ("Double trouble - roll twice.", 2, False),
        ("Nothing happens (roll again).", 1, False),
        ("You trip and roll three more times on this table.", 3, False),
        ("Roll on this table twice and apply both.", 2, False),
        ("Take 1d6 damage, and roll again.", 1, False),
        ("Take 2 fire damage. Roll again.", 1, False),
        ("Roll twice on the fumble table.", 2, False),
        ("Roll on the critical fumbles chart two more times.", 2, False),
        ("Make a save to stay up. Then roll again on the table.", 1, False),
        ("Roll twice on fumble table, if you get this again re-roll.", 2, True),
    ],
)
def test_words_that_surely_mean_this_table(text, times, skips):
    assert rolls_again(text, ["fumble"])[:2] == (times, skips)


@pytest.mark.parametrize(
    "text",
    [
        "Roll again on the injury table.",
        "Roll twice on the spell fumble table.",
        "Roll on the fumble table.",
        "Roll again at +20.",
        "Make an attack roll. Roll again.",
        "Roll twice and take the lower.",
        "Roll twice and apply the worse result.",
        "Your next attack is cursed. Roll twice.",
        # For damage
        "Reroll the damage.",
        "You hit yourself. For damage, roll twice.",
        "You hit yourself. Damage: roll twice.",
        "You hit an ally for normal damage; roll twice.",
        "Roll twice and apply both as damage.",
        # Inside a condition
        "If you fail, roll again.",
        "If unarmed: roll again on this table.",
        "Your bowstring snaps (melee: roll again).",
        "Your bowstring snaps (swords: roll again).",
        "Your bowstring snaps. Swords: roll again.",
        "Your bowstring snaps. Melee weapons - reroll.",
        "Ranged: roll again.",
        "You fall. Already prone? Roll again.",
        "Your shield splits. Without a shield, roll again.",
        "Roll a d6. On a 1, roll twice on the fumble table.",
    ],
)
def test_words_that_stay_text(text):
    assert rolls_again(text, ["fumble"]).times == 0


@pytest.mark.parametrize(
    ("words", "skipped"),
    [
        (", ignoring this result.", "99-100"),
        (", ignoring 91-00.", "91-100"),
        (", ignoring 91+.", "91+"),
        (", ignoring results of 91 or higher.", "91+"),
        (", ignoring results above 90, and take 2 damage.", "91+"),
        (", ignoring any between 91 and 100.", "91-100"),
        (", ignoring 95 and 96.", "95, 96, 99-100"),
        (", ignoring further 100s.", "99, 100"),
        (", ignoring this result and taking 2 damage.", "99-100"),
        (" (reroll 91-100).", "91-100"),
    ],
)
def test_the_totals_that_a_row_ignores_are_skipped(words, skipped):
    table = load(f"01-98: Ow.\n99-00: Roll twice{words}", "t.txt")
    [clause] = table.columns[0].results[-1].clauses
    assert (clause.again, range_text(clause.skip)) == (2, skipped)


def test_a_row_that_ignores_numbers_which_are_no_range_stays_text():
    assert rolls_again("Roll twice, ignoring the top 3 rows.", ["fumble"]).times == 0


def further_rolls(table, face):
    return len(fumbles.roll(table, face, seed=1).outcomes) - 1


def test_a_whole_table_of_such_rows():
    table = fumbles.load(CASES / "readers" / "roll-again.md")
    assert {face: further_rolls(table, face) for face in range(1, 13)} == {
        **dict.fromkeys(range(1, 13), 0),
        11: 2,
    }
    [roll] = fumbles.roll(table, 12).outcomes[0].rolls
    assert roll.label == "1d damage"
    assert 1 <= roll.value <= 6


@pytest.mark.parametrize(
    ("title", "named", "further"),
    [
        ("Bad luck", "fumble", 2),
        ("Critical misses", "fumble", 2),
        ("Mishaps", "mishap", 2),
        ("Spell fumbles", "spell fumble", 2),
        ("Critical hits", "fumble", 0),
        ("Fumbles", "mishap", 0),
    ],
)
def test_a_table_that_is_named_must_be_this_one(title, named, further):
    table = load(f"# {title}\n1-5: Ow.\n6: Roll twice on the {named} table.", "t.md")
    assert table.columns[0].results[-1].clauses[0].again == further


def test_the_fumble_table_may_be_another_in_the_file():
    source = "# Surges\n1-5: Ow.\n6: Roll twice on the fumble table.\n# Fumbles\n1-3: A\n4-6: B"
    assert further_rolls(load(source, "t.md", table="Surges"), 6) == 0


def test_a_table_that_mostly_rolls_again_does_not_chain():
    assert further_rolls(load("1. Roll twice.\n2. Ow.", "t.txt"), 1) == 0
