"""Choosing a layout, and what a row's words are taken to say."""

import csv
import html
import io
import json
from itertools import pairwise, zip_longest
from typing import NamedTuple

import openpyxl
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import fumbles
from fumbles.readers import sayings
from fumbles.readers.layouts import LAYOUTS
from tests.support import load, rows, word_table, write, write_docx

WORDS = [
    "7 Fire",
    "8 HP",
    "1d4 damage",
    "at 2:30",
    "DC 12:",
    "3-4 yards",
    "-2 to hit",
    "a goose",
    "5",
]
# Starts that could be taken for more of a range, or that are no letter.
STARTS = ["Take", "Lose", "You get", "Note well:", "A 5,000", "To 20", "And more", "(Grit test)"]
texts = st.builds(
    lambda start, middle, end: f"{start} {' '.join(middle)}{end}",
    st.sampled_from(STARTS),
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=3),
    st.sampled_from([".", ".", ""]),
)
terse_texts = st.builds(
    "{} {}".format,
    st.sampled_from(["Drop", "Hit", "Lose", "Break"]),
    st.sampled_from(["self", "ally", "axe", "boot", "helm"]),
)


class Row(NamedTuple):
    """A row's ends, its text, and its text in a second situation."""

    low: int
    high: int
    text: str
    other: str

    @property
    def roll(self):
        if self.low == self.high:
            return str(self.low)
        return f"{self.low}-{self.high}"

    @property
    def faces(self):
        return self.high - self.low + 1


@st.composite
def charts(draw):
    """A die's sides, and its rows."""
    sides = draw(st.sampled_from([4, 6, 8, 12, 20, 100]))
    cuts = sorted(draw(st.sets(st.integers(1, sides - 1), min_size=3, max_size=7)))
    ends = pairwise([0, *cuts, sides])
    # One situation may be as terse as a column of names.
    own = draw(st.sampled_from([texts, texts, terse_texts]))
    return sides, [Row(low + 1, high, draw(own), draw(texts)) for low, high in ends]


def laid_out(layout, sides, chart):
    """The chart as a grid in that layout."""
    die = f"d{sides}"
    pairs = [[row.roll, row.text] for row in chart]
    match layout:
        case "plain":
            header = [die, "Effect"]
            body = pairs
        case "situations-across":
            header = [die, "Axe", "Bow"]
            body = [[row.roll, row.text, row.other] for row in chart]
        case "from-to":
            header = ["From", "To", "Effect"]
            body = [[str(row.low), str(row.high), row.text] for row in chart]
        case "two-up":
            header = [die, "Effect", die, "Effect"]
            half = (len(chart) + 1) // 2
            panels = zip_longest(pairs[:half], pairs[half:], fillvalue=["", ""])
            body = [left + right for left, right in panels]
        case "situation-ranges":
            header = ["Axe", "Bow", "Effect"]
            body = [[row.roll, row.roll, row.text] for row in chart]
        case "long-form":
            header = [die, "Weapon", "Effect"]
            body = [[row.roll, "axe", row.text] for row in chart]
            body += [[row.roll, "bow", row.other] for row in chart]
        case "two-axes":
            header = [die, "1", f"2-{sides}"]
            body = [[row.roll, row.text, row.other] for row in chart]
        case "weights":
            header = ["Effect", "Weight"]
            body = [[row.text, str(row.faces)] for row in chart]
        case "one-a-line":
            header = ["Effect"]
            body = [[row.text] for row in chart for _ in range(row.faces)]
    return [header, *body]


def with_both_ends(grid):
    """A grid that starts with its rolls, with those in two columns."""
    (_, *headers), *body = grid
    ends = [roll.split("-") for roll, *_ in body]
    body = [[roll[0], roll[-1], *row[1:]] for roll, row in zip(ends, body, strict=True)]
    return [["From", "To", *headers], *body]


# In a layout that has situations, the words that pick each row's `text`.
PICKING_WORDS = {
    "situations-across": ["axe"],
    "situation-ranges": ["bow"],
    "long-form": ["axe"],
    "two-axes": [1],
}


def as_list(grid, sign):
    return "\n".join(sign.join(row) for row in grid[1:])


def as_markdown(grid):
    return "\n".join(f"|{'|'.join(row)}|" for row in [grid[0], ["-"] * len(grid[0]), *grid[1:]])


def as_html(grid):
    return "<table>" + "".join("<tr><td>" + "<td>".join(map(html.escape, row)) for row in grid)


def as_csv(grid):
    written = io.StringIO()
    csv.writer(written).writerows(grid)
    return written.getvalue()


WRITERS = {
    "csv": as_csv,
    "tsv": lambda grid: "\n".join("\t".join(row) for row in grid),
    "md": as_markdown,
    "html": as_html,
}


SUFFIXES = [*WRITERS, "xlsx", "docx"]


def saved(grid, suffix):
    path = f"t.{suffix}"
    if suffix == "docx":
        return write_docx(path, word_table(grid))
    if suffix != "xlsx":
        return write(WRITERS[suffix](grid), path)
    book = openpyxl.Workbook()
    for row in grid:
        book.active.append(row)
    book.save(path)
    return path


def assert_right(path, chart, words):
    table = fumbles.load(path)
    for row in chart:
        for face in (row.low, row.high):
            outcome = fumbles.roll(table, face, *words).outcomes[-1]
            assert outcome.text == row.text
            assert outcome.title is None


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=15)
@given(chart=charts(), suffix=st.sampled_from(SUFFIXES), has_ends=st.booleans())
def test_any_table_in_any_layout_and_file(layout, chart, suffix, has_ends):
    sides, chart_rows = chart
    grid = laid_out(layout, sides, chart_rows)
    if has_ends and layout in ("long-form", "situations-across"):
        grid = with_both_ends(grid)
    assert_right(saved(grid, suffix), chart_rows, PICKING_WORDS.get(layout, []))


OVER_THE_ROLLS = ["d{}", "1D{} + level", "Roll (d{} - luck)", "d{} roll", "Roll", "#", "Wurf", ""]
ODD_HEADERS = ["Melee", "Two-handed (heavy)", "Arc à poulies", "Spell / wand", "A", "Level 3+"]


@settings(max_examples=60)
@given(
    chart=charts(),
    suffix=st.sampled_from(SUFFIXES),
    corner=st.sampled_from(OVER_THE_ROLLS),
    names=st.lists(st.sampled_from(ODD_HEADERS), min_size=2, max_size=4, unique=True),
    data=st.data(),
)
def test_any_header_is_a_column_and_a_blank_cell_spoils_no_other(
    chart, suffix, corner, names, data
):
    sides, chart_rows = chart
    cells = st.just("") | terse_texts | texts | st.sampled_from(["1d6", "x2"])
    body = [[row.roll, *(data.draw(cells) for _ in names)] for row in chart_rows]
    # Each column has some text, in one row or another.
    for column in range(1, len(names) + 1):
        body[column - 1][column] = chart_rows[column - 1].text
    table = fumbles.load(saved([[corner.format(sides), *names], *body], suffix))
    assert [column.heading for column in table.columns] == names
    for row, (_, *written) in zip(chart_rows, body, strict=True):
        said = [outcome.text for outcome in fumbles.roll(table, row.high).outcomes]
        assert said == [text or "This cell of the chart is empty." for text in written]


@settings(max_examples=60)
@given(
    charts(), st.sampled_from([". ", ": ", " ", ") ", " - ", "\t"]), st.sampled_from(["txt", "md"])
)
def test_any_table_as_a_list(chart, sign, suffix):
    sides, chart_rows = chart
    path = write(as_list(laid_out("plain", sides, chart_rows), sign), f"t.{suffix}")
    assert_right(path, chart_rows, words=[])


@settings(max_examples=40)
@given(charts(), st.sampled_from(["txt", "md"]))
def test_any_table_as_a_list_with_both_ends(chart, suffix):
    _, chart_rows = chart
    # A comma in a text would make a sheet's third column of it.
    rows = [row._replace(text=row.text.replace(",", "")) for row in chart_rows]
    path = write("\n".join(f"{row.low}, {row.high}, {row.text}" for row in rows), f"t.{suffix}")
    assert_right(path, rows, words=[])


@settings(max_examples=40)
@given(charts(), texts)
def test_any_table_under_a_stray_range_with_its_rolls_on_lines_of_their_own(chart, stray):
    sides, chart_rows = chart
    lines = [f"96-100 {stray}", "That is all.", "7", f"Slips\nd{sides} Effect"]
    lines += [f"{row.roll}\n{row.text}" for row in chart_rows]
    assert_right(write("\n\n".join(lines), "t.txt"), chart_rows, words=[])


DATA = {
    "strings": lambda chart: [row.text for row in chart for _ in range(row.faces)],
    "numbered strings": lambda chart: [f"{row.roll}: {row.text}" for row in chart],
    "ranges as keys": lambda chart: {row.roll: row.text for row in chart},
    "both ends": lambda chart: [{"min": r.low, "max": r.high, "text": r.text} for r in chart],
    "a pair": lambda chart: [{"effect": r.text, "range": [r.low, r.high]} for r in chart],
    "upper bounds": lambda chart: [{"upTo": row.high, "result": row.text} for row in chart],
    "weights": lambda chart: [{"text": row.text, "weight": row.faces} for row in chart],
    "lists": lambda chart: [[row.low, row.high, row.text] for row in chart],
}


@pytest.mark.parametrize("shape", DATA)
@settings(max_examples=15)
@given(charts(), st.sampled_from([None, "rows", "results", "Our slips"]), st.booleans())
def test_any_table_as_plain_data(shape, chart, name, is_yaml):
    _, chart_rows = chart
    data = DATA[shape](chart_rows)
    if name and not (name == "rows" and shape == "ranges as keys"):
        data = {"author": "Us", name: data}
    if is_yaml:
        path = write(yaml.safe_dump(data, sort_keys=False), "t.yaml")
    else:
        path = write(json.dumps(data), "t.json")
    assert_right(path, chart_rows, words=[])


def test_a_close_choice_is_warned_of_once_and_an_option_settles_it(cli):
    write("d6,1-10,11-20\n1-3,Trip,Drop\n4-6,Miss,Break", "t.csv")
    run = cli("check t.csv")
    assert "layout situations-across" in run.out
    assert run.err.count("--layout two-axes") == 1
    run = cli("roll t.csv 2 15 --layout two-a")
    assert "Drop" in run.out
    assert run.err == ""


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("--layout plian", "did you mean 'plain'"),
        ("--layout long-form", "is not set out as long-form"),
        ("--encoding latin-99", "is not an encoding"),
        ("--encoding rot13", "is not an encoding"),
    ],
)
def test_an_option_that_does_not_fit(cli, options, phrase):
    write("d2,x,y\n1,A,B\n2,C,D", "t.csv")
    assert phrase in cli(f"roll t.csv {options}").err


@pytest.mark.parametrize("command", ["roll", "odds", "show-table", "check", "export"])
def test_the_reading_options_work_on_every_command(cli, command):
    write("Roll,Melee,Ranged\n10,A,B\n45,C,D\n00,E,F", "t.csv")
    assert cli(f"{command} t.csv").status == 1
    assert cli(f"{command} t.csv --upper-bounds --join").status == 0


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("t.md", "# Slips (d2)\n- Trip\n- Drop\n  it", {"1": "Trip", "2": "Drop it"}),
        ("t.md", "## 1-3: Trip\nOw.\n\n## 4. Drop\nOh.", {"1-3": "<Trip> Ow.", "4": "<Drop> Oh."}),
        ("t.md", "# d2\n## Trip\nOw.\n## Drop\nOh.", {"1": "<Trip> Ow.", "2": "<Drop> Oh."}),
        ("t.md", "Roll 2d4.\n\n2-4: Ow\n5-8: Oh", {"2-4": "Ow", "5-8": "Oh"}),
        ("t.csv", "Effect,Chance\nOw,62.5%\nNo,0%\nOh,37.5%", {"1-125": "Ow", "126-200": "Oh"}),
        (
            "t.csv",
            "2W4,x\n4-,Ow\n5 bis 6,Oh\n7 oder mehr,Ah",
            {"4 or less": "Ow", "5-6": "Oh", "7+": "Ah"},
        ),
        ("t.csv", "1,Ow.,\n2,Oh.,Rare", {"1": "Ow.", "2": "Oh. Rare"}),
        (
            "t.txt",
            "| 1 | You slip and |\n|   | fall |\n| 2 | Oh |",
            {"1": "You slip and fall", "2": "Oh"},
        ),
        ("t.txt", "1. [b]Trip:[/b] Ow\n2. Oh", {"1": "<Trip> Ow", "2": "Oh"}),
        ("t.html", "<ol><li>Ow<li>Oh</ol><div>By us.</div>", {"1": "Ow", "2": "Oh"}),
        ("t.txt", "1. Ow\n2. Oh\nHouse rule: be kind.", {"1": "Ow", "2": "Oh"}),
        ("t.txt", "Ow\n2 teeth go\nOh\nAh", {"1": "Ow", "2": "2 teeth go", "3": "Oh", "4": "Ah"}),
        ("t.html", "<ol><li>1d6<sup>2</sup><li><s>A</s> B</ol>", {"1": "1d6[2]", "2": "~~A~~ B"}),
        ("t.txt", "[list=1]\n[*]Ow\n[*]Oh\n[/list]", {"1": "Ow", "2": "Oh"}),
        ("t.csv", "ID,Effect,Weight\n1,Ow,3\n2,Oh,1", {"1-3": "Ow", "4": "Oh"}),
        (
            "t.csv",
            "Slip,You lose your footing\nFall,Oh",
            {"1": "<Slip> You lose your footing", "2": "<Fall> Oh"},
        ),
        ("t.html", "<dl><dt>1<dd>Ow<dt>2<dd>Oh</dl>", {"1": "Ow", "2": "Oh"}),
    ],
)
def test_other_ways_to_keep_a_table(name, source, expected):
    table = load(source, name)
    assert rows(table) == expected
    assert table.warnings == ()


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Take 1d4 damage, and fly 2d6x5 feet.", ["1d4 damage", "2d6x5 feet"]),
        ("Roll a d6 for the limb.", ["d6"]),
        ("Take ~~2d6~~ 1d6.", ["1d6"]),
        (
            "Take 1d-2 cutting and 2d+1 burning, and fly 1dx5 yards.",
            ["1d-2 cutting", "2d+1 burning", "1dx5 yards"],
        ),
        ("Sick for 3d, so pay 2d to the leech.", []),
        ("Roll 1d for the limb.", ["1d"]),
        ("A 3D image of a 2d-level spell shows for 2 days.", []),
        ("Your 1d8 damage die becomes a d6.", []),
        ("Save on d20+dex, or lose a K9 and [[1d4]] coins.", []),
    ],
)
def test_which_dice_in_a_row_are_rolled(text, labels):
    assert [label for label, _ in sayings.labelled_dice(text)] == labels


def test_a_foundry_result_may_be_another_table_of_the_pack():
    def table(name, **result):
        return json.dumps({"_id": name, "name": name, "formula": "1d1", "results": [result]})

    pointer = table("Top", type="document", text="Wounds", documentId="Wounds", range=[1, 1])
    write(pointer + "\n" + table("Wounds", text="Ow.", range=[1, 1]), "pack.db")
    assert [each.text for each in fumbles.roll("pack.db#Top").outcomes] == ["Wounds", "Ow."]


@pytest.mark.parametrize("layout", [None, "situation-ranges"])
def test_situations_may_have_their_ranges_as_two_ends(layout):
    rows = "Axe min,Axe max,Bow min,Bow max,Result\n1,2,1,3,Ow.\n3,4,4,5,Oh.\n5,6,6,6,Oof."
    table = load(rows, "t.csv", layout=layout)
    assert fumbles.roll(table, "bow", 3).outcomes[0].text == "Ow."
    assert fumbles.roll(table, "axe", 3).outcomes[0].text == "Oh."
