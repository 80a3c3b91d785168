"""Columns of text: when they are run together, and how a header picks one whatever was guessed."""

import pytest

import fumbles
from tests.support import load, rows, write

DROP = "Drop weapon"
SNAP = "Your bowstring snaps and must be replaced."
FALL = "Fall prone"
WIDE = "The arrow flies wide and hits an ally."


def pair(left, right):
    return f"d2,{left},{right}\n1,{DROP},{SNAP}\n2,{FALL},{WIDE}"


def texts(fumble):
    return [outcome.text for outcome in fumble.outcomes]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("Name", "Ranged"),
        ("Blunder", "Effect"),
        ("Fumble", "Effect on the attacker"),
        ("Wound", "Upshot"),
        ("", "Upshot"),
        ("Nazwa", "Opis"),
    ],
)
def test_a_header_says_that_two_columns_are_a_name_and_its_text(left, right):
    assert rows(load(pair(left, right), "t.csv"))["1"] == f"<{DROP}> {SNAP}"


def test_the_user_may_say_so_too():
    assert rows(load(pair("Blunder", "Upshot"), "t.csv", join=True))["1"] == f"<{DROP}> {SNAP}"


@pytest.mark.parametrize(
    "source",
    [
        pair("Melee", "Ranged"),
        f"d2,Melee,Ranged\n1,**{DROP}**,{SNAP}\n2,**{FALL}**,{WIDE}",
        f"d2,Melee,Ranged\n1,{DROP},{SNAP}\n2,{DROP},{WIDE}",
        f"d2,Ranged,Melee\n1,{SNAP},{DROP}\n2,{WIDE},{FALL}",
        f"d2,Melee,Ranged\n1,{DROP},{SNAP}\n2,,{WIDE}",
        f"From,To,Melee,Ranged\n1,1,{DROP},{SNAP}\n2,4,{FALL},{WIDE}",
        f"Weight,Melee,Ranged\n3,{DROP},{SNAP}\n1,{FALL},{WIDE}",
        f"Melee,Ranged\n{DROP},{SNAP}\n{FALL},{WIDE}",
        f"d2,Melee,Ranged,d2,Melee,Ranged\n1,{DROP},{SNAP},2,{FALL},{WIDE}",
    ],
)
def test_otherwise_each_is_shown_under_its_header_which_picks_it(cli, source):
    write(source, "t.csv")
    shown = cli("roll t.csv 1").out
    assert f"Melee: {DROP}" in shown
    assert f"Ranged: {SNAP}" in shown
    assert texts(fumbles.roll("t.csv", "melee", 1)) == [DROP]
    assert texts(fumbles.roll("t.csv", "RANGED", 1)) == [SNAP]


def test_terse_situations_stay_apart_beside_long_notes():
    source = f"d2,Melee,Ranged,Notes\n1,{DROP},String snaps,{WIDE}\n2,{FALL},Shot goes wide,{SNAP}"
    assert rows(load(source, "t.csv"), 0)["1"] == f"{DROP}. {WIDE}"
    assert rows(load(source, "t.csv", column="ranged"))["1"] == f"String snaps. {WIDE}"
    joined = f"Melee: {DROP}. Ranged: String snaps. {WIDE}"
    assert rows(load(source, "t.csv", join=True))["1"] == joined


def test_a_header_picks_a_column_that_was_joined(cli):
    write(f"d2,Name,Effect,Side note\n1,{DROP},{SNAP},\n2,{FALL},{WIDE},Rare", "t.csv")
    assert cli("roll t.csv effect 1").out == f"t · effect · d2 = 1\n{SNAP}\n"
    assert "two columns; keep one" in cli("roll t.csv name effect 1").err
    assert texts(fumbles.roll("t.csv", "name", 2)) == [FALL]
    assert texts(fumbles.roll("t.csv", "side-note", 1)) == ["This cell of the chart is empty."]
    assert rows(fumbles.load("t.csv", column="Side note"))["2"] == "Rare"
    assert DROP not in cli("show-table t.csv effect").out
    assert cli("odds t.csv effect").status == 0
    assert "did you mean 'effect'" in cli("roll t.csv efect").err


def test_a_header_picks_within_a_situation():
    body = [f"{n},{weapon},{DROP} {n},{weapon} {SNAP}" for weapon in ("axe", "bow") for n in (1, 2)]
    table = load("\n".join(["Roll,Weapon,Name,Effect", *body]), "t.csv")
    assert texts(fumbles.roll(table, "bow", "effect", 1)) == [f"bow {SNAP}"]


def test_one_word_puts_a_recorded_roll_into_another_column(cli):
    write(pair("Name", "Ranged"), "t.csv")
    cli("roll t.csv who=Bran 2")
    assert [each["text"] for each in cli("but name --json").json["outcomes"]] == [FALL]
    assert [each["text"] for each in cli("but ranged --json").json["outcomes"]] == [WIDE]
    assert texts(fumbles.track().roll(fumbles.load("t.csv"), "bran", "name", 1)) == [DROP]


def test_a_known_name_comes_before_a_header(cli):
    write(pair("Name", "Ranger"), "t.csv")
    cli("party add Ranger")
    assert cli("roll t.csv ranger 1 --json").json["who"] == "Ranger"


def test_a_column_that_the_file_lacks():
    with pytest.raises(fumbles.UsageError, match="has no column 'spells'"):
        load(pair("Name", "Effect"), "t.csv", column="spells")


@pytest.mark.parametrize(
    "source",
    [
        "Melee,d2,Ranged\nSlip,1,Jam\nFall,2,Snap",
        "d2,Melee,,Ranged\n1,Slip,,Jam\n2,Fall,,\n3,Trip,,",
        ",Melee,,Ranged,\nd2,Name,Effect,Name,Effect\n1,Slip,,Jam,\n2,Fall,Ow,Snap,Oh",
    ],
)
def test_a_header_makes_a_column_wherever_it_stands(source):
    assert texts(fumbles.roll(load(source, "t.csv"), "ranged", 1)) == ["Jam"]


@pytest.mark.parametrize(
    ("header", "word", "total"),
    [
        ("d2 + CON mod", "con-mod", 2),
        ("d2 (+ level)", "level", 2),
        ("d2 plus level", "level", 2),
        ("Roll (d2 - luck)", "luck", 0),
        ("d2 + 1/2 level", "bonus", 2),
        ("d2 + armour + level", "bonus", 2),
        ("d2 + situation", "bonus", 2),
    ],
)
def test_what_is_added_to_the_die_is_a_number_to_give(header, word, total):
    table = load(f"{header},Axe,Bow\n1 or less,A,B\n2+,C,D", "t.csv")
    assert fumbles.roll(table, "axe", 1, f"{word}=1").roll.total == total
