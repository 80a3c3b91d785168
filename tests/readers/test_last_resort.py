"""Rows that have rolls are never read as one result a line, and no table is hidden in silence."""

import pytest

from tests.support import load, problems, rows

RIGHT = {"1-2": "Ow, that hurts", "3-6": "(Grit test) Snap", "7": "7 Fire damage", "8-12": "Oh"}
ENDS = [(1, 2), (3, 6), (7, 7), (8, 12)]


def written(pattern):
    lines = [
        pattern.format(low=low, high=high, text=text)
        for (low, high), text in zip(ENDS, RIGHT.values(), strict=True)
    ]
    return "\n".join(lines)


@pytest.mark.parametrize(
    "pattern", ["{low}, {high}, {text}", "{low},{high}: {text}", "{low}-{high}, {text}"]
)
@pytest.mark.parametrize("name", ["t.txt", "t.md"])
def test_rows_with_commas(pattern, name):
    table = load(written(pattern), name)
    assert rows(table) == RIGHT
    assert table.warnings == ()


def test_lists_of_numbers_are_still_lists():
    assert rows(load("1, 3: Ow\n2, 4: Oh", "t.txt")) == {"1, 3": "Ow", "2, 4": "Oh"}
    assert rows(load("1, 2: Ow\n3, 4: Oh", "t.txt")) == {"1, 2": "Ow", "3, 4": "Oh"}


def test_a_comma_in_the_text_of_a_sheet_is_no_second_column():
    assert "no header" in problems(written("{low},{high},{text}"), "t.csv")[0].message


@pytest.mark.parametrize(
    "pattern",
    [
        "{low}-{high}/ {text}",
        "Roll {low}-{high}: {text}",
        "<{low}-{high}>{text}",
        "So {text} ({low}-{high})",
    ],
)
def test_rising_numbers_that_cannot_be_read_are_refused(pattern):
    [problem] = problems(written(pattern), "t.txt")
    assert "have rising numbers" in problem.message
    assert len(rows(load(written(pattern), "t.txt", layout="one-a-line"))) == len(RIGHT)


@pytest.mark.parametrize(
    "source",
    [
        "1/ Ow\n2/ Oh\n3/ Ah",
        "Lose 1 HP\nLose 3 HP\nLose 9 HP",
        "Ow\n1 ally is hit\nOh\n2 teeth go\nAh\nEh",
        "1d4 rats\n2d6 bees\n3d6 ants",
    ],
)
def test_other_numbers_leave_one_result_a_line(source):
    assert list(rows(load(source, "t.txt")).values()) == source.split("\n")


@pytest.mark.parametrize(
    ("source", "second"),
    [
        ("axe,1,2,A\naxe,3,4,B\nbow,1,3,C\nbow,4,4,D", {"1-3": "C", "4": "D"}),
        (
            "x,to,,from,weapon\nA,2,,1,axe\nB,4,,3,axe\nC,3,,1,bow\nD,4,,4,bow",
            {"1-3": "C", "4": "D"},
        ),
        ("Axe min,Axe max,Bow min,Bow max,Effect\n1,2,1,3,C\n3,4,4,4,D", {"1-3": "C", "4": "D"}),
        (
            "From,To,Effect,From,To,Effect\n1,2,A,4,5,C\n3,3,B,6,6,D",
            {"1-2": "A", "3": "B", "4-5": "C", "6": "D"},
        ),
    ],
)
def test_ranges_in_two_columns_go_with_other_layouts(source, second):
    table = load(source, "t.csv")
    assert rows(table, -1) == second
    assert table.columns[-1].when in ({}, {"situation": "bow"})
    assert table.warnings == ()


def test_columns_of_text_are_no_ends_whatever_their_headers():
    table = load("From,To,Low level,High level\n1,2,A,B\n3,4,C,D", "t.csv")
    assert rows(table, 1) == {"1-2": "B", "3-4": "D"}


def test_a_mistyped_first_end_is_not_taken_for_a_header():
    [problem] = problems("From,To,Effect\none,2,A\n3,4,B\n5,6,C", "t.csv")
    assert "'one to 2' is not a range" in problem.message


SCRIPT = "const table = {\n  1: 'Ow',\n  2: 'Oh',\n  3: 'Ah',\n};\n"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("t.txt", SCRIPT),
        ("./t", 'table = ["Ow", "Oh", "Ah"];'),
        ("t.txt", 'ROWS = [\n  (1, 3, "Ow"),\n  (4, 6, "Oh"),\n]\n'),
        ("t.py", "import random\nprint(random.choice('abc'))\nexit()\n"),
    ],
)
def test_a_program_is_refused(name, source):
    assert "this is a program" in problems(source, name)[0].message


def test_code_in_notes_is_passed_over():
    fenced = f"```js\n{SCRIPT}```\n"
    assert "no table was found" in problems(fenced, "t.md")[0].message
    assert rows(load(f"{fenced}\n1. A\n2. B", "t.md")) == {"1": "A", "2": "B"}


@pytest.mark.parametrize("stray", ["96-100 bent crown.", "12 men at most.", "3-4 Players only."])
@pytest.mark.parametrize("header", ["", "d6 Effect\n"])
@pytest.mark.parametrize("first", ["1", "1-2"])
def test_a_stray_number_hides_no_table(stray, header, first):
    second = {"1": "2-5", "1-2": "3-5"}[first]
    table = f"Slips\n{header}{first}\n\nOw.\n\n41\n\n{second}\n\nOh.\n\n6\n\nAh.\n"
    found = load(f"It holds for\n\n{stray}\n\nSo much for that.\n\n{table}", "t.txt")
    assert rows(found) == {first: "Ow.", second: "Oh.", "6": "Ah."}


def test_a_running_head_after_a_page_number_is_no_part_of_a_row():
    table = load("1-3 You slip.\n\n87\nThe Camp Companion\n\n4-6 You fall.", "t.txt")
    assert rows(table) == {"1-3": "You slip.", "4-6": "You fall."}


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("# Mishaps\nThey go 1-3 You slip. 4-6 You fall.\n# Trades\n1. Baker\n2. Cooper", 2),
        ("Slips\n1 Slip 3 Fall\n2 Drop 4 Ouch", 2),
        ("d100 Effect\n01-25 You slip. 51-75 You fall.\n26-50 You trip. 76-00 You spin.", 2),
    ],
)
def test_rows_that_share_a_line_get_a_message_with_an_example(source, line):
    [problem] = problems(source, "t.md")
    assert problem.line == line
    assert "put each on a line of its own, like '1-3: You slip'" in problem.message


@pytest.mark.parametrize(
    "texts",
    [
        ["A 5,000 pound slab falls", "A 10 foot pit opens", "A 1 ton goose lands"],
        ["Ow", "A 10-foot pit opens", "To 20 onlookers it looks planned"],
        ["Ow", "A 40 pound goose lands", "And more geese arrive"],
        ["Ow", "- 2 to hit", "- 1 to saves"],
        ["Do 3 push-ups", "Or 2 if you are tired", "Ow"],
    ],
)
@pytest.mark.parametrize("pattern", ["{} {}", "## {} {}\n"])
def test_a_range_ends_where_its_text_begins(texts, pattern):
    source = "\n".join(pattern.format(number, text) for number, text in enumerate(texts, 1))
    assert rows(load(source, "t.md")) == dict(zip("123", texts, strict=True))


@pytest.mark.parametrize("word", ["a", "to", "TO", "bis"])
def test_a_range_in_words_is_still_a_range(word):
    assert rows(load(f"1 {word} 3 ow\n4 {word} 6 oh", "t.txt")) == {"1-3": "ow", "4-6": "oh"}


@pytest.mark.parametrize("source", ["3d,x\n3-9,A\n10-18,B", "Misses (3D)\nRoll,x\n3-9,A\n10-18,B"])
def test_dice_with_no_sides_are_six_sided(source):
    assert str(load(source, "t.csv").columns[0].chart.die) == "3d6"


def test_a_title_in_3d_names_no_die():
    assert str(load("3D mishaps\nRoll,x\n1-3,A\n4,B", "t.csv").columns[0].chart.die) == "d4"


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("for`d4`frost", "for d4 frost"),
        ("for<code>d4</code>frost", "for d4 frost"),
        ("for`dice: d4`frost", "for [[d4]] frost"),
        ("for `d4`, (`d6`)", "for d4, (d6)"),
    ],
)
def test_a_code_span_keeps_a_space_on_each_side(cell, text):
    assert rows(load(f"1. {cell}\n2. Oh", "t.md"))["1"] == text
