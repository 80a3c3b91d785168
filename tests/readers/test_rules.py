"""The stated rules for reading a file: headers decide, size does not, and the hidden stays so."""

import shutil

import pytest

import fumbles
from tests.support import CASES

# The file and words, then the die, and the title and text of each outcome.
READ = {
    "blank-cell.md spell 3": ("d4", "You are stunned for 1 round."),
    "blank-cell.md ranged 2": ("d4", "This cell of the chart is empty."),
    "die-and-word.md melee 8": ("2d6", "Trip"),
    "die-and-word.md melee 8 level=5": ("2d6", "Break"),
    "one-column.md 1": ("d3", "stubbed toe"),
    "short-list.md 2": ("d2", "Your boot sinks in the mud."),
    "category-key.json melee 2": ("d4", "<Clang> Your blade rings off a post."),
    "crits-and-fumbles-one-list.json fumble 1": ("d4", "<Skid> You slide on wet leaves."),
    "hidden-column.xlsx 2": ("d2", "You fall prone."),
    "html-hidden-row.html 2": ("d4", "You slip."),
    "html-thead-no-tr.html melee 1": ("d4", "You slip."),
    "html-ol-reversed.html 1": ("d4", "You die."),
    "foundry-stale-id.json --table Main 1": ("d2", "You slip."),
    "markdown-link.md --table slip 3 2": ("d10", "", "loose strap"),
    "program-keys.json 2": ("d4", "You sneeze mid-swing."),
    "object-cells.json b 5": ("d6", "A deep cut. Extra: HP: 5"),
    "xlsx-percent.xlsx 1": ("d4", "You slip. Chance to break: 25%"),
    "md-after.md 3": ("d4", "You fall."),
    "csv-nl.csv 1": ("d4", "<Slip> You slip,"),
    "deck-of-52.json 26": ("d52", "<Card 26> You lose 26 buttons."),
    "md-comment-code.md 3": ("d4", "You fall."),
    "html-rowspan0.html melee 3": ("d4", "You slip."),
    "house-rules.docx 5": ("d6", "You sneeze mid-swing."),
}


@pytest.fixture(autouse=True)
def files():
    shutil.copytree(CASES / "readers", ".", dirs_exist_ok=True)


@pytest.mark.parametrize(("line", "expected"), READ.items())
def test_what_is_read(cli, line, expected):
    run = cli(f"roll {line} --json")
    said = (f"<{o['title']}> " * bool(o["title"]) + o["text"] for o in run.json["outcomes"])
    assert (run.json["roll"]["die"], *said) == expected
    assert run.err == ""


@pytest.mark.parametrize(
    ("name", "encoding", "text"),
    [
        ("enc-cp1250.csv", "cp1250", "Upuszczasz broń na ziemię."),
        ("enc-cp1254.csv", "cp1254", "Silahını düşürürsün."),
        ("html-meta-charset.html", "iso8859-2", "Broń wypada z ręki, a ty się ślizgasz."),
    ],
)
def test_polish_and_turkish_need_no_option(cli, name, encoding, text):
    run = cli(f"roll {name} 1")
    assert text in run.out
    assert f"read as {encoding}" in run.err


def test_a_word_after_the_die_is_shown_with_how_to_add_it(cli):
    shown = cli("roll die-and-word.md melee 8").out
    assert "The roll is 2d6 + level. To add that, give it like level=2." in shown


def test_a_line_with_no_words_is_no_result(cli):
    run = cli("roll separator-lines.txt 3")
    assert "d6 = 3\nCLANG" in run.out


@pytest.mark.parametrize("kind", ["yaml", "html", "markdown", "foundry", "roll20"])
@pytest.mark.parametrize("name", ["hidden-column.xlsx", "html-hidden-row.html"])
def test_what_is_hidden_is_not_exported(cli, name, kind):
    exported = cli(f"export {name} --format {kind}").out
    assert "You fall" in exported
    assert not any(secret in exported for secret in ("traitor", "SECRET", "TOOLTIP"))


def test_a_formula_with_no_saved_value_is_named():
    with pytest.raises(fumbles.TableError, match=r"cell Sheet!C2: .*formula has no saved value"):
        fumbles.load("xlsx-formula-col.xlsx")


def test_the_number_of_draws_on_a_linked_table_is_rolled(cli):
    assert (
        "spills 3 items from Spill (1d4)" in cli("roll linked-draws.md --table Fumbles 1 3 4").out
    )


def test_a_die_that_is_suggested_reaches_every_row(cli):
    assert "--die d20" in cli("roll rows-1-19.csv").err
