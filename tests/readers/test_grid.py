"""The one reading of a grid, by way of CSV."""

import pytest

import fumbles
from tests.support import load, problems, rows

CLEAN = "d6,Effect\n1-2,You slip.\n3-5,Épée lost.\n6,Nothing.\n"
RIGHT = {"1-2": "You slip.", "3-5": "Épée lost.", "6": "Nothing."}
BODY = CLEAN.partition("\n")[2]

SAME = {
    "clean": CLEAN,
    **{f"separator {mark!r}": CLEAN.replace(",", mark) for mark in (";", "\t", "|", ", ", " ; ")},
    "a declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "all quoted": "\n".join('"' + line.replace(",", '" , "') + '"' for line in CLEAN.splitlines()),
    "windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "upper-case header": "D6,EFFECT\n" + BODY,
    "no header": BODY,
    "an empty header": ",\n" + BODY,
    "a header in another language": "Wurf,Patzer\n" + BODY,
    "an unknown header": "Kast,Følge\n" + BODY,
    "title rows": "Our fumbles,\nSecond edition\n\n" + CLEAN,
    "a sentence with another die": "Use this after a 1 on the d20.\nRoll,Effect\n" + BODY,
    "a title that is a number": "2024\n" + CLEAN,
    "metadata rows": "Author,Us\n2024-01-03,Exported\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,\n"),
    "trailing notes": CLEAN + "Made by us.\nSource:,Our book\n\nSee also,page 3\n",
    "a trailing note with a comma": CLEAN + "Roll twice if cursed, or thrice\n",
    "a repeated header": CLEAN.replace("6,N", "d6,Effect\n6,N"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "empty columns": "".join(f",{line.replace(',', ',,')}\n" for line in CLEAN.splitlines()),
    "the roll last": "".join(",".join(line.split(",")[::-1]) + "\n" for line in CLEAN.splitlines()),
    "a counting column": "#,d6,Effect\n1,1-2,You slip.\n2,3-5,Épée lost.\n3,6,Nothing.",
    "from and to": "From,To,Effect\n1,2,You slip.\n3,5,Épée lost.\n6,6,Nothing.",
    "two columns of bounds": "Roll,,Effect\n1,2,You slip.\n3,5,Épée lost.\n6,6,Nothing.",
    "a sheet's row numbers": ",A,B\n1,Roll,Effect\n2,1-2,You slip.\n3,3-5,Épée lost.\n4,6,Nothing.",
    "ids and no roll header": "ID,Kast,Effect\n1,1-2,You slip.\n2,3-5,Épée lost.\n3,6,Nothing.",
    "unsorted": "d6,Effect\n6,Nothing.\n1-2,You slip.\n3-5,Épée lost.",
    "two-up": "d6,Effect,d6,Effect\n1-2,You slip.,6,Nothing.\n3-5,Épée lost.,,",
}


@pytest.mark.parametrize("variant", SAME)
def test_an_ordinary_file_gives_the_same_table(variant):
    table = load(SAME[variant], "t.csv")
    assert rows(table) == RIGHT
    assert str(table.columns[0].chart.die) == "d6"
    assert len(table.columns) == 1


@pytest.mark.parametrize(
    ("source", "die"),
    [
        ("2D6,x\n2-6,A\n7-12,B", "2d6"),
        ("Roll %,x\n01-50,A\n51-00,B", "d100"),
        ("dice: 1d100,x\n1-99,A\n0,B", "d100"),
        ("1W20,x\n1-19,A\n20+,B", "d20"),
        ('"d10,000",x\n"1-9,999",A\n"10,000",B', "d10000"),
        ("Fumbles (2d4)\nRoll,x\n2-4,A\n5-8,B", "2d4"),
        ("Roll,x\n1-3,A\n4-7,B", "d7"),
        ("Roll,x\n11-16,A\n21-43,B\n44-66,C", "d66"),
        ("d66,x\n11-21,A\n22-66,B", "d66"),
        ("d66,x\n1-9,A\n10-66,B", "d066"),
        ("Roll,x\n01-99,A\n00,B", "d100"),
        ("Roll,x\n00-49,A\n50-99,B", "z100"),
        ("d100,x\n00,A\n01-99,B", "z100"),
    ],
)
def test_the_die(source, die):
    assert str(load(source, "t.csv").columns[0].chart.die) == die


@pytest.mark.parametrize(
    ("source", "line", "phrase"),
    [
        ("Roll,x\n2-6,A\n7-12,B", 2, "die='2d6'"),
        ("Roll,x\n1-19,A\n20+,B", 2, "die="),
        ("Fumbles (d20)\nRoll,x\n1-3,A\n4-6,B", 3, "heading says d20, but the rows fit d6"),
        ("d20,x\n1-3,A\n4-6,B", 3, "no row for 7-20"),
        ("d6,x\n3-Jan,A\n4-6,B", 2, "is a date"),
        ("d6,x\n1-2,A\nthree,B\n4-6,C", 3, "'three' is not a range"),
        ("Roll,x\n1-2,A\n3-5,B\nsix,C", 4, "'six' is not a range"),
        ("Roll,x\n1-2,A\n3-5,B\n,C", 4, "has no roll"),
        ("Roll,x\n1-2,A\n3-5,B\n6 C", 4, "'6 C' is not a range"),
        ("Roll,x\nl-2,A\n3-5,B\n6,C", 2, "'l-2' is not a range"),
        ("Roll,x\n1-2,You slip\nand fall\n3,B", 3, "'and fall' is not a range"),
        ("Roll,x,y\n,Slip.,Snap.\n2,B,C\n3,D,E", 2, "has no roll"),
        ("Roll,x\n1.00E+00,A\n2.00E+00,B", 2, "is not a range"),
        ("Weapon,Roll,x\naxe,1.0E+00,A\naxe,2.0E+00,B", 2, "is not a range"),
        ("1,A\n2,B\n\n1,C", 4, "overlaps"),
        ("d2,x\n1,You slip, and fall\n2,B", 2, "more cells than the header"),
        ("1,You slip, and fall\n2,B", 1, "no header"),
        ("d2,x\n1,#NAME?\n2,B", 2, "spreadsheet's error"),
        ("d100,x\n10,A\n45,B\n00,C", 2, "upper_bounds=True"),
        ("Roll,x\n1,A\n2-100001,B", 1, "limit of 100,000 totals"),
        ("Result,Weight\nA,3\nB,2\nC,1-2", 2, "not all are numbers"),
        ("Name,Cost\nSword,a lot", 0, "no table"),
        ("d6,Effect\n", 0, "no table"),
        ("d6\n1-2\n3-5\n6", 0, "no table"),
    ],
)
def test_a_doubtful_file_gets_a_message_at_its_own_line(source, line, phrase):
    first = problems(source, "t.csv")[0]
    assert first.line == line, first
    assert phrase in first.message, first


def test_a_given_die_comes_first():
    assert str(load("d4,x\n1-3,A\n4-6,B", "t.csv", die="d6").columns[0].chart.die) == "d6"


def test_a_subheading_is_passed_over_aloud():
    table = load("d2,x\n1,A\nSerious\n2,B", "t.csv")
    assert rows(table) == {"1": "A", "2": "B"}
    assert "'Serious' has no roll" in table.warnings[0].message


def test_parts_of_one_result_are_joined():
    table = load("d2,Name,Description,Duration,Notes\n1,Slip,You fall,2,-\n2,,Ow!,,Rare", "t.csv")
    assert rows(table) == {"1": "<Slip> You fall. Duration: 2", "2": "Ow! Rare"}


def test_a_name_leads_wherever_its_column_stands():
    assert rows(load("d1,Effect,Remarks,Name\n1,You fall,Rare,Slip", "t.csv")) == {
        "1": "<Slip> You fall. Rare"
    }


def test_other_columns_become_choices():
    table = load("d1,Two-handed (heavy),Arme d'hast,2,Notes\n1,A,B,C,Shared", "t.csv")
    assert table.inputs["situation"].choices == ("two-handed-heavy", "arme-dhast", "column-2")
    assert fumbles.roll(table, "arme-dhast").outcomes[0].text == "B. Shared"


@pytest.mark.parametrize(
    ("header", "results"),
    [
        ("Critical Hit,Critical Miss", {"critical-hit": "A", "critical-miss": "B"}),
        ("Critical,Fumble", {"critical": "A", "fumble": "B"}),
        ("Short,Long", {"short": "A", "long": "B"}),
        ("Attack,Save,Skill", {"attack": "A", "save": "B", "skill": "C"}),
        ("Melee,Effect,Ranged,Effect", {"melee": "A. B", "ranged": "C. D"}),
        ("Melee,Melee effect,Ranged,Ranged effect", {"melee": "A. B", "ranged": "C. D"}),
    ],
)
def test_which_columns_are_situations(header, results):
    table = load(f"d1,{header}\n1,{','.join('ABCD'[: header.count(',') + 1])}", "t.csv")
    words = table.inputs["situation"].choices
    assert {word: fumbles.roll(table, word).outcomes[0].text for word in words} == results


def test_a_column_with_no_header_goes_with_the_situation_on_its_left():
    table = load("d1,Melee,,Ranged,\n1,Slip.,Ow.,Snap.,Oh.", "t.csv")
    assert [rows(table, column)["1"] for column in (0, 1)] == ["Slip. Ow.", "Snap. Oh."]


def test_a_situation_with_its_own_ranges():
    table = load("Melee,Ranged,Effect\n--,1,Snap\n1-4,2-3,Drop\n5-6,--,Fall\n--,4,Jam", "t.csv")
    assert rows(table, 0) == {"1-4": "Drop", "5-6": "Fall"}
    assert rows(table, 1) == {"1": "Snap", "2-3": "Drop", "4": "Jam"}


def test_tables_side_by_side_keep_their_own_dice():
    table = load("d2,Melee,,d3,Ranged\n1,A,,1,C\n2,B,,2,D\n,,,3,E", "t.csv")
    assert [str(column.chart.die) for column in table.columns] == ["d2", "d3"]
    assert rows(table, 1) == {"1": "C", "2": "D", "3": "E"}


def test_a_header_of_two_rows_and_a_legend():
    source = (
        ",Missile,,Melee,\nd2,calm,busy,calm,busy\n1,A,B,A,B\n2,B,B,Fine,A\n\nA,Hit self\nB = Drop"
    )
    table = load(source, "t.csv")
    assert table.inputs["situation"].choices[::3] == ("missile-calm", "melee-busy")
    assert rows(table, 2) == {"A": "Hit self", "2": "Fine"}
    assert rows(table, 1) == {"B": "Drop"}


@pytest.mark.parametrize("mark", ['"', '""""', "〃", "ditto"])
def test_ditto_marks(mark):
    table = load(f"d3,x\n1,Ow\n2,{mark}\n3,{mark}", "t.csv")
    assert rows(table) == {"1": "Ow", "2": "Ow", "3": "Ow"}


def test_quotes_and_line_breaks_in_cells():
    table = load('d2,x\n1,"Ouch" you say\n2,"One, two\nthree"', "t.csv")
    assert rows(table) == {"1": '"Ouch" you say', "2": "One, two\nthree"}


def test_tables_stacked_in_one_sheet(tmp_path):
    (tmp_path / "t.csv").write_text("Crits\nd2,x\n1,A\n2,B\n\nFumbles\nd2,x\n1,C\n2,D")
    assert rows(fumbles.load("t.csv#fumbles")) == {"1": "C", "2": "D"}
