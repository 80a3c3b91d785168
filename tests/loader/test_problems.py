"""Where the loader places a problem, and how it explains one."""

import pytest

from fumbles.errors import TableError, UsageError
from fumbles.loader import nodes
from fumbles.loader.checker import problem_at
from fumbles.loader.extending import extended
from fumbles.loader.yaml_nodes import parse_yaml
from fumbles.marks import Command, Option, Text, for_prompt, for_shell
from tests.support import load, problems

D2 = "die: d2\nrows:\n"
ONE = "die: d1\nrows:\n  1: "
FACT = "inputs: {wet: {fact: Rain}}\n"
MATRIX = "die: d1\ninputs: {how: {choices: [a, b]}}\ncolumns:\n- when: {how: a}\n"
BOTH = MATRIX + "- when: {how: b}\n"

# Each case is a snippet, the line of its problem, and words that the message must hold.
CASES = {
    "a gap": ("die: d100\nrows:\n  1-97: A.\n  99-00: B.", 4, "no row for 98", "line 3", "line 4"),
    "a gap at the top": (D2 + "  1: A.", 3, "no row for 2"),
    "an overlap": ("die: d5\nrows:\n  1-3: A.\n  3-5: B.", 4, "overlaps row 1-3 on line 3"),
    "a row twice": (D2 + "  1: A.\n  2: B.\n  1: C.", 5, "line 3"),
    "a key twice": ("title: A\ntitle: B\n" + ONE + "A.", 2, "line 1"),
    "a bad range": (D2 + "  1_2: A.", 3, "'1_2' is not a range"),
    "a colon": (D2 + "  1-2:\n    text: Slip: you fall", 4, "quotes"),
    "a colon in a list": (ONE + "A.\nnotes:\n- Slip: you fall", 5, "quotes"),
    "a colon under a row": (ONE + "\n    Slip: you fall", 4, "quotes"),
    "a hash": (ONE + "Hit ally #2", 3, "quotes"),
    "a hash after wide text": (ONE + "火💀 é #2", 3, "quotes"),
    "a leading hash": (ONE + "#2 is hit", 3, "quotes"),
    "leading dice": (ONE + "[[1d4]] rounds", 3, "quotes"),
    "only dice": (ONE + "[[1d4]]", 3, "quotes"),
    "brackets": (ONE + "[fire]", 3, "quotes"),
    "a bang": (ONE + "!Ouch", 3, "quotes"),
    "a bang before more": (ONE + "! Ouch", 3, "quotes"),
    "an ampersand": (ONE + "&so you fall", 3, "quotes"),
    "a star": (ONE + "*Ouch* you fall", 3, "quotes"),
    "a quote in front": (ONE + '"Ouch" you say', 3, "quotes"),
    "an open quote": (ONE + '"Ouch\n', 3, "never closed"),
    "a comma in braces": (ONE + "{text: You slip, and fall}", 3, "quotes"),
    "a comma in a matrix": (BOTH + "rows:\n  1: [You slip, and fall, Ow.]", 7, "3 cells", "quotes"),
    "a short matrix row": (BOTH + "rows:\n  1: []", 7, "0 cells for 2 columns"),
    "a tab": ("die: d1\nrows:\n\t1: A.", 3, "tab"),
    "an empty row": (ONE, 3, "empty"),
    "no die": ("rows: {1: A.}", 1, "'die' is missing"),
    "no rows": ("die: d6", 1, "'rows' is missing"),
    "a number as die": ("die: 6\nrows: {1-6: A.}", 1, "not a die"),
    "a misspelt key": ("titel: A\n" + ONE + "A.", 1, "did you mean 'title'"),
    "a newer format": ("format: 2\nwhatever: 1", 1, "upgrade"),
    "not a table": ("Ow, that hurt", 1, "not a table"),
    "two documents": (ONE + "A.\n---\ndie: d2", 5, "one table in a file"),
    "an unknown id": (ONE + "Dorp\nresults: {Drop: Down.}", 3, "did you mean 'Drop'"),
    "an unknown fallback": (ONE + "{as: B}\nresults: {A: Down.}", 3, "not the id of a result"),
    "an unknown fact": (FACT + ONE + "{if: no-wett}", 4, "did you mean 'wet'"),
    "an unknown subtable": (ONE + "{table: falls}", 3, "not a subtable"),
    "an unknown effect": (ONE + "{ends: jammed}", 3, "not an effect"),
    "an unknown lifetime": (ONE + "{effect: {name: a, until: dawn}}", 3, "next-round"),
    "an unknown input": (ONE + "{rolls: {label: a, pick: ally}}", 3, "not a names input"),
    "a roll of nothing": (ONE + "{rolls: {label: a}}", 3, "exactly one of"),
    "a fact both ways": (FACT + ONE + "{if: [wet, no-wet]}", 4, "cannot both hold"),
    "keys beside clauses": (ONE + "{text: A., clauses: [B.]}", 3, "move it into a clause"),
    "a missing column": (MATRIX + "rows: {1: A.}", 4, "no column serves b"),
    "a column twice": (BOTH + "- when: {how: a}\nrows: {1: [A., B., C.]}", 6, "line 4"),
    "two meanings": (BOTH + "  short: a\nrows: {1: [A., B.]}", 6, "already means"),
    "a number as word": ("inputs: {7: {fact: x}}\n" + ONE + "A.", 1, "one word"),
    "two ids alike": (D2 + "  1: 2\n  2: B. b\nresults: {2: A.}", 4, "both have the id 2"),
    "a fallback loop": (ONE + "A\nresults:\n  A: {as: B}\n  B: {as: A}", 5, "A -> B -> A"),
    "always again": (ONE + "{again: 1}", 1, "never end"),
    "again within reach": (ONE + "{again: 1}\n  2: Out.", 1, "never end"),
    "again with no die": ("columns:\n- result: {again: 1}", 2, "no die"),
    "too many dice": (ONE + "Take [[101d6]].", 3, "100 dice"),
    "a trigger out of reach": ("trigger: {die: d6, range: 7}\n" + ONE + "A.", 1, "never rolls"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_problem_is_placed_and_explained(case):
    source, line, *phrases = CASES[case]
    first = problems(source)[0]
    assert first.file == "table.yaml"
    assert first.line == line
    assert "; " in first.message
    for phrase in phrases:
        assert phrase in first.message


def test_subtables_that_always_roll_on_each_other():
    [problem] = problems("""
        die: d2
        rows: {1: Fine., 2: {table: A}}
        subtables:
          A: {die: d2, rows: {1-2: {table: B}}}
          B: {die: d2, rows: {1-2: {table: A}}}
    """)
    assert "A -> B -> A" in problem.message


def test_every_line_that_needs_quotes_is_named_at_once():
    found = problems(D2 + "  1: Slip: you fall\n  2: Fine.\n  3: [[1d4]] rounds\n  4: Drop: it")
    assert [each.line for each in found] == [3, 5, 6]


def test_all_problems_come_together_in_order():
    found = problems("titel: A\ndie: d4\nrows:\n  1: {as: X}\n  2-3: Hit #2\n")
    assert [each.line for each in found] == [1, 4, 5, 5]
    assert [each.column for each in found] == [1, 11, 3, 8]
    assert str(found[0]).startswith("table.yaml:1:1: ")


@pytest.mark.parametrize(
    "data", [b"", b"# nothing\n", b"PK\x03\x04", b"\xff\xfea", b'a: "\\UFFFFFFFF"']
)
def test_a_file_that_holds_no_table(data):
    assert "; " in problems(data)[0].message


def test_a_problem_in_a_cell_keeps_its_hint():
    cell = nodes.Scalar("7", place="cell B2")
    problem = problem_at("table.xlsx", cell, Text("add ", Option("die", "2d6")))
    assert for_shell(problem.message) == "cell B2: add --die 2d6"


def test_a_base_that_is_not_found_keeps_its_hint():
    def find_base(name):
        raise UsageError(Text("use ", Command("import")))

    root = parse_yaml("extends: lost", "table.yaml")
    with pytest.raises(TableError) as caught:
        extended(root, "table.yaml", find_base)
    [problem] = caught.value.problems
    assert for_prompt(problem.message) == "use import"


def test_a_guessed_encoding_names_the_option_that_settles_it():
    [warning] = load((ONE + "Вы роняете оружие").encode("cp1251")).warnings
    assert warning.message.startswith("read as cp1251; if garbled, name another, like encoding='")
    assert "like --encoding " in for_shell(warning.message)
