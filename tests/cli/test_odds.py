import pytest

from fumbles.wording.odds import percent
from tests.support import write


def test_the_json_has_an_object_for_each_column_and_number_of_attacks(cli):
    found = cli("odds wall armed --attacks 1,2 --rounds 5 --json").objects
    assert [(each["column"]["situation"], each["attacks"]) for each in found] == [
        *[("isolated", 1), ("isolated", 2), ("crowded", 1), ("crowded", 2)]
    ]
    odds = found[-1]
    assert list(odds) == [
        *("system", "column", "attacks", "rounds", "assumed", "any_fumble", "results", "kinds")
    ]
    assert odds["any_fumble"]["chance"] == pytest.approx(1 - 0.95**10)
    assert odds["results"]["A"]["each"] == {"chance": 0.05, "exact": "1/20"}
    assert odds["results"]["P"]["at_least_once"] == {"chance": 0.0, "exact": "0/1"}


def test_a_default_narrows_the_columns(cli):
    assert cli("odds sw --json").json["column"] == {"option": "standard"}


def test_the_text_has_bars_and_says_what_it_assumed(cli):
    out = cli("odds sw --attacks 1,4").out
    assert "18.55% █" in out
    assert "Assumed: weapon, no-spare, ally." in out
    assert "independent" in out


def test_a_table_without_kinds_says_so(cli, home):
    write("die: d2\nrows: {1-2: A}", str(home / "tables" / "ours.yaml"))
    assert "no kinds are given" in cli("odds").out
    assert "no view by kind" in cli("odds ours").out


@pytest.mark.parametrize("options", ["--attacks 0", "--attacks -1", "--attacks 2 --rounds 5001"])
def test_attacks_out_of_bounds(cli, options):
    run = cli(f"odds sw {options}")
    assert run.status == 2
    assert "10,000" in run.err


@pytest.mark.parametrize("words", ["--attacks two", "--attacks 1,", "3", "@Bran"])
def test_what_odds_cannot_take(cli, words):
    assert cli(f"odds sw {words}").status == 2


def test_several_systems_are_compared_with_the_words_that_each_has(cli):
    found = cli("odds sw wall ac no-ally --json").objects
    assert [(each["system"], "ally" in each["assumed"]) for each in found] == [
        ("sw", False),
        ("wall", False),
    ]
    assert "did you mean 'crowded'" in cli("odds wall sw crowdd").err


def test_remedies_as_json(cli):
    found = cli("odds sw --remedies --json").objects
    any_fumble = {(o["remedy"], o["attacks"]): o["any_fumble"]["chance"] for o in found}
    assert len(found) == 12
    assert any_fumble["as-written", 4] == pytest.approx(1 - 0.95**40)
    assert any_fumble["first-only", 4] == pytest.approx(1 - 0.95**10)
    assert any_fumble["confirmed", 2] == pytest.approx(1 - 0.975**20)
    assert found[-1]["harm"]["at_least_once"]["chance"] == 0


@pytest.mark.parametrize(
    ("chance", "decimals", "text"),
    [(0.125, 0, "13%"), (0.004, 0, "<1%"), (0.9996, 1, ">99.9%"), (0, 1, "0.0%"), (1, 0, "100%")],
)
def test_a_percentage_is_never_rounded_to_never_or_always(chance, decimals, text):
    assert percent(chance, decimals) == text


def test_the_likeliest_harm_is_named_beside_an_unclassified_share(cli, monkeypatch):
    write("1. You fall prone.\n2. You fall prone.\n3. Your hat sings.", "notes.txt")
    monkeypatch.setenv("COLUMNS", "70")
    shown = " ".join(cli("odds notes.txt sw").out.split())
    assert "unclassified 33%, prone 67%" in shown
