"""Small files, each of a kind that people really keep, with their right readings."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support import CASES

# The file and words, then the die, and the title and text of each outcome.
READ = {
    "numbers-in-text.txt 1": ("d6", "Take 7 Fire damage."),
    "four-zeros.txt 10000": ("d10000", "The moon winks"),
    "from-zero-d100.md 63": ("z100", "Drop"),
    "from-zero-d100.md 00": ("z100", "Trip"),
    "from-zero-d10.md 9": ("z10", "Break"),
    "from-zero-d10.md 0": ("z10", "Trip"),
    "from-zero-d10.md 10": ("z10", "Trip"),
    "exploding.json 1": ("d2", "Take [[1d10x10, exploding]] damage."),
    "odd-die.csv 60 --die d100": ("d100", "A sprain."),
    "windows-1251.csv 2 --encoding cp1251": ("d6", "Вы падаете на землю."),
    "windows-1250.csv 5 --encoding cp1250": ("d6", "Broń się łamie."),
    "mac-roman.txt 2 --encoding mac-roman": ("d4", "The wizard’s goose objects."),
    "bold-name-line.md 3": ("d4", "<Dead Leg> Walk at half pace."),
    "bold-name-summary.md 3": ("d4", "<Dead Leg> Walk at half pace."),
    "pdf-paste.txt#Baker 2": ("d4", "A goose objects to you and to your friends."),
    "pdf-paste.txt --table Baker 4": ("d4", "The moon winks."),
    "page-number.txt 2": ("d4", "A goose objects"),
    "fence-in-item.md 2": ("d4", "Fall take 2 damage"),
    "markup.csv 2": ("d6", "Trip & fall"),
    "markup.csv 5": ("d6", "Fine"),
    "icon-spans.html 1": ("d4", "Severity: Mild ([pip]). Put [black-die] in your next pool."),
    "linked.md#Fumbles 4 2": ("d4", "Hurt", "Sore knee"),
    "bare-dice.md 6 4 5": ("d6", "Roll twice more on this table.", "You slip.", "You slip."),
    "french-columns.md 3": ("d4", "<Jambe molle> La marche est ralentie."),
    "russian-parts.md 3": ("d6", "<Падение> Вы падаете."),
    "two-outcomes-joined.md fortunes 2": ("d4", "A goose adopts you."),
    "two-outcomes-joined.md 2": ("d4", "A goose bites you.", "A goose adopts you."),
    "percent-column.md --die 2d6 7": ("2d6", "<Dead Leg> Walk at half pace."),
    "dice-column.csv 5": ("d12", "Sparks fly. dice: 2d6"),
    "long-form.csv bow 3": ("d4", "The arrow wobbles."),
    "two-axes.md 2 5": ("d6", "", "Drop"),
    "no-numbers.txt 2": ("d4", "A goose objects."),
    "no-numbers.csv 2": ("d4", "A goose objects. Mood: Odd"),
    "ordered-list.html 2": ("d4", "A goose objects."),
    "heading-in-item.md 2": ("d4", "<Fall> You fall."),
    "callout.md 3": ("d4", "Drop"),
    "'plain-titles.md#FIRE MISHAPS' 2": ("d4", "Smoke."),
    "german.md 2 3": ("d6", "Sturz, 3 Runden"),
    "from-to-commas.txt 4": ("d6", "Goose objects"),
    "cell-per-line.md 5": ("d8", "It rains soup."),
    "out-of-order.txt 3": ("d6", "The moon winks"),
    "short-and-long.md ranged 1": ("d6", "Your bowstring snaps and must be replaced."),
    "short-and-long.md 1": ("d6", "Drop weapon", "Your bowstring snaps and must be replaced."),
    "french-columns.md technique 3": ("d4", "La marche est ralentie."),
    "hit-and-miss-columns.html 12": ("3d6", "The foe's belt parts.", "Your belt parts."),
    "hit-and-miss-columns.html critical-miss 18": ("3d6", "17: You yelp. 18: You faint."),
    "from-to-rows.txt 3": ("d20", "(Grit test) Your blade snaps"),
    "long-form-from-to.csv sling 3": ("d4", "The cord tangles."),
    "pdf-paste-after-page-break.txt --table Botched 100": ("d100", "You sit on a thistle."),
    "a-then-a-number.txt 2": ("d6", "A 5,000 pound anvil lands nearby"),
    "a-then-a-number.txt 4": ("d6", "To 20 onlookers it looks planned"),
    "plain-objects.json 4": ("d6", "<Sneeze> You sneeze mid-swing."),
    "plain-rows-key.json 4": ("d6", "The ramrod flies off."),
    "plain-range-keys.json 4": ("d6", "You sneeze mid-swing."),
    "plain-strings.json 2": ("d4", "You sneeze mid-swing."),
    "foundry-commands.json 1": ("d5", "Make a DC 15 Constitution save or be Poisoned."),
    "foundry-commands.json 2 4": ("d5", "You take 4 fire damage."),
    "foundry-commands.json 3 4": (
        "d5",
        "You take 4 persistent bleed damage, unless you pass a DC 20 Reflex save.",
    ),
    "foundry-commands.json 4 3": ("d5", "It lands 3 feet away."),
    "foundry-commands.json 5": ("d5", "This row is a link to something outside this file."),
    "code-span-no-spaces.md 1": ("d2", "The wand stings you for d4 frost damage."),
}
# The same, and what the one warning says.
WARNED = {
    "swedish-die.md 7": ("2d6", "Inget", "--die d12"),
    "odd-die.csv 60": ("d131", "A sprain.", "a d131, which is unusual"),
    "windows-1251.csv 2": ("d6", "Вы падаете на землю.", "--encoding"),
    "mac-roman.txt 3": ("d4", "It rains soup.", "--encoding"),
    "one-gap.txt 2": ("d6", "A goose objects.", "no row for 4"),
}


@pytest.fixture(autouse=True)
def files():
    shutil.copytree(CASES / "readers", ".", dirs_exist_ok=True)


def reading(run):
    fumble = run.json
    said = (f"<{o['title']}> " * bool(o["title"]) + o["text"] for o in fumble["outcomes"])
    return fumble["roll"]["die"], *said


@pytest.mark.parametrize(("line", "expected"), READ.items())
def test_what_is_read_with_no_warning(cli, line, expected):
    run = cli(f"roll {line} --json")
    assert reading(run) == expected
    assert run.err == ""


@pytest.mark.parametrize(("line", "expected"), WARNED.items())
def test_what_is_read_with_one_warning(cli, line, expected):
    run = cli(f"roll {line} --json")
    assert reading(run) == expected[:-1]
    assert run.err.count("\n") == 1
    assert expected[-1] in run.err


@pytest.mark.parametrize(
    ("name", "title"),
    [("title-then-sentence.txt", "Rope mishaps"), ("front-matter-title.md", "Kitchen Accidents")],
)
def test_a_tables_name(cli, name, title):
    assert cli(f"roll {name} 2").out.startswith(f"{title} · d4 = 2")


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("script-array.html", "inside a script; save its table as JSON, or paste"),
        ("script-array.js", "this is a program, not a table; save its table as JSON"),
        ("foundry-result-ids.json", "kept in other files"),
        ("pack/", "fvtt package unpack"),
        ("pack/000005.ldb", "fvtt package unpack"),
    ],
)
def test_what_cannot_be_read_says_what_to_do(cli, name, phrase):
    Path("pack").mkdir()
    for file in ("CURRENT", "000005.ldb"):
        Path("pack", file).write_bytes(b"\0\1")
    run = cli(f"roll {name}")
    assert run.status == 1, run.err
    assert phrase in run.err, run.err


def test_an_encoding_that_was_guessed_is_named(cli):
    assert re.search(r"read as cp125\d; .* --encoding", cli("roll windows-1250.csv 2").err)


def test_a_stray_range_hides_no_table_from_a_bare_roll(cli):
    assert cli("roll pdf-paste-after-page-break.txt 1").out.startswith("Botched Blows · d100 = 1")


def test_bare_dice_are_rolled_beside_the_text(cli):
    assert "Dazed for 1d4 rounds. Rolled: 3 rounds (1d4)." in cli("roll bare-dice.md 2 3").out
    assert "Rolled: 3 frost (d4)." in cli("roll code-span-no-spaces.md 1 3").out
    assert "for 1d damage. Rolled: 5 damage (1d)." in cli("roll roll-again.md 12 5").out


def test_a_gap_rolls_again_and_fails_a_check(cli):
    assert "It rains soup." in cli("roll one-gap.txt 4 3").out
    assert cli("check one-gap.txt").status == 1


def test_columns_that_may_be_parts_are_all_shown_with_how_to_pick(cli):
    assert cli("roll two-outcomes-joined.md 2").out.splitlines()[1:] == [
        "Mishaps: A goose bites you.",
        "Fortunes: A goose adopts you.",
        "To pick one column, add mishaps or fortunes.",
    ]


def test_an_import_writes_what_the_rows_say_as_keys(cli):
    for name in ("bare-dice.md", "bold-name-line.md", "linked.md#Fumbles"):
        cli(f"import {name} -o out/")
    text = "".join(path.read_text("utf-8") for path in Path("out").iterdir())
    keys = ["label: 1d4 rounds", "rounds: d4", "again: 2", "title: Dead Leg", "table: Wounds"]
    assert [key for key in keys if key not in text] == []
