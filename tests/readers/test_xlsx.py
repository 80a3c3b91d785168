import datetime

import openpyxl
import pytest

import fumbles
from tests.support import problems, rows


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save("t.xlsx")
    return "t.xlsx"


def test_numbers_title_rows_and_an_offset():
    lines = [
        ["Ours"],
        [],
        [None, "d100", "Effect"],
        [None, "1-98", 5],
        [None, 99.0, "B"],
        [None, 0, "C"],
    ]
    table = fumbles.load(workbook(Sheet1=lines))
    assert table.title == "Ours"
    assert rows(table) == {"1-98": "5", "99": "B", "100": "C"}


def test_merged_cells_count_wherever_they_reach():
    lines = [["Ours"], ["d3", "Melee", "Ranged"], [1, "Both"], [2, "Down", "A"], [3, None, "B"]]
    table = fumbles.load(workbook(["A1:C1", "B3:C3", "B4:B5"], Sheet1=lines))
    assert rows(table, 0) == {"1": "Both", "2": "Down", "3": "Down"}
    assert rows(table, 1) == {"1": "Both", "2": "A", "3": "B"}


def test_a_merged_roll_joins_its_rows():
    lines = [["d2", "Effect"], [1, "One."], [None, "More."], [2, "Two."]]
    assert rows(fumbles.load(workbook(["A2:A3"], Sheet1=lines))) == {
        "1": "One.\nMore.",
        "2": "Two.",
    }


def test_sheets_are_picked_by_name():
    path = workbook(Crits=[[1, "A"], [2, "B"]], Readme=[["Hello"]], Fumbles=[[1, "C"], [2, "D"]])
    assert (
        rows(fumbles.load(f"{path}#fumbles"))
        == rows(fumbles.load(f"{path}#2"))
        == {"1": "C", "2": "D"}
    )


def test_a_range_turned_into_a_date_is_named_by_its_cell():
    path = workbook(Ours=[["d6", "Effect"], [datetime.date(2024, 1, 3), "A"], ["4-6", "B"]])
    with pytest.raises(fumbles.TableError, match=r"t.xlsx:2:1: cell Ours!A2: .* is a date"):
        fumbles.load(path)


@pytest.mark.parametrize("data", [b"", b"d6,Effect", b"PK\x05\x06" + bytes(18)])
def test_what_is_no_workbook(data):
    assert "save it again" in problems(data, "t.xlsx")[0].message


def test_hidden_rows_columns_and_sheets_stay_hidden():
    lines = [["Roll", "Plot", "Twist", "Effect"], [1, "x", "y", "A"], [2, "x", "y", "B"], [3, "x"]]
    book = openpyxl.load_workbook(workbook(Ours=lines, Fumbles=[[1, "x"], [2, "y"]]))
    book["Ours"].column_dimensions.group("B", "C", hidden=True)
    book["Ours"].row_dimensions[4].hidden = True
    book["Fumbles"].sheet_state = "hidden"
    book.save("t.xlsx")
    assert rows(fumbles.load("t.xlsx")) == {"1": "A", "2": "B"}
    with pytest.raises(fumbles.UsageError, match="has no table 'Fumbles'"):
        fumbles.load("t.xlsx#Fumbles")


def test_a_roller_beside_the_table_is_left_out_and_mentioned():
    lines = [["d2", "Effect", None, "Roll:", "=RANDBETWEEN(1,2)"], [1, "A"], [2, "B"]]
    table = fumbles.load(workbook(Sheet1=lines))
    assert rows(table) == {"1": "A", "2": "B"}
    assert "'Roll:' stands apart" in table.warnings[0].message
