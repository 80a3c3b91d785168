"""Each limit, just under and just over.

The large ones are shrunk here, and run at their real size by `tests/benchmarks/limits.py`.
"""

import json
import zipfile

import openpyxl
import pytest

import fumbles
from fumbles import limits
from fumbles.dice.notation import parse_dice
from tests.support import CASES, load, problems, write


def yaml_rows(count):
    return f"die: d{count}\nrows:\n" + "".join(f"  {n}: Ow.\n" for n in range(1, count + 1))


def csv_matrix(count, columns):
    header = f"d{count}" + "".join(f",way{n}" for n in range(columns))
    rows = [str(n) + ",Ow." * columns for n in range(1, count + 1)]
    return "\n".join([header, *rows])


def test_file_size():
    table = b"die: d1\nrows: {1: A}\n#"
    assert load(table.ljust(limits.FILE_BYTES, b"x")).columns
    assert "16 MiB" in problems(table.ljust(limits.FILE_BYTES + 1, b"x"))[0].message


@pytest.mark.parametrize("name", ["bomb.xlsx", "bomb.docx"])
def test_unpacked_size(name):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(limits.UNPACKED_BYTES + 1))
    with pytest.raises(fumbles.TableError, match="64 MiB unpacked"):
        fumbles.load(name)


def test_rows(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 50)
    assert len(load(yaml_rows(50)).columns[0].results) == 50
    assert "rows; split it up" in problems(yaml_rows(51))[0].message
    assert "rows; split it up" in problems(csv_matrix(51, 1), "rows.csv")[0].message


def test_cells(monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 60)
    assert len(load(csv_matrix(20, 3), "cells.csv").columns) == 3
    assert "cells; split it up" in problems(csv_matrix(21, 3), "cells.csv")[0].message


HTML_TABLE = "<table><tr><td>1<td>A<tr><td>2<td>B<td colspan=30></table>\n\n"


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("t.csv", "1,A\n2,B" + "," * 30 + "C\n\n"),
        ("t.md", "|1|A|\n|2|B|" + "|" * 30 + "\n\n"),
        ("t.md", HTML_TABLE),
        ("t.html", HTML_TABLE),
        ("t.html", "<table><tr><td>1<td>A<tr><td>2<td>B</table>" + "prose<br>" * 30),
    ],
)
def test_blank_and_merged_cells_count_over_the_whole_file(monkeypatch, cli, name, part):
    monkeypatch.setattr(limits, "PLACES", 100)
    assert "100 cells" not in cli(f"check {write(part, name)}").err
    assert "100 cells, counting blank" in problems(part * 4, name)[0].message


def test_the_blanks_beside_one_very_wide_row_count(monkeypatch):
    monkeypatch.setattr(limits, "PLACES", 100)
    source = "d4  A  B\n1  Ow\n2  Ow\n3  Ow\n4  Ow" + "  Ow" * 30
    assert "100 cells, counting blank" in problems(source, "t.txt")[0].message


def test_blank_cells_count_over_all_of_a_workbooks_sheets(monkeypatch):
    monkeypatch.setattr(limits, "PLACES", 100)
    book = openpyxl.Workbook()
    for sheets in (1, 2, 3):
        sheet = book.create_sheet()
        sheet.append([1, "A"])
        sheet.append([2, "B"])
        sheet["L3"] = "Note: ours."
        book.save(f"{sheets}.xlsx")
    with pytest.raises(fumbles.UsageError, match="holds 2 tables"):
        fumbles.load("2.xlsx")
    with pytest.raises(fumbles.TableError, match="100 cells, counting blank"):
        fumbles.load("3.xlsx")


def test_a_formatted_empty_cell_far_from_the_table_does_no_harm():
    book = openpyxl.Workbook()
    book.active.append([1, "A"])
    book.active.append([2, "B"])
    book.active["XFD1048576"].number_format = "@"
    book.save("t.xlsx")
    assert fumbles.roll("t.xlsx", 2).outcomes[0].text == "B"


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("TAGS", "html-rowspan0.html"),
        ("TAGS", "xlsx-percent.xlsx"),
        ("WORD_TAGS", "house-rules.docx"),
        ("MARKDOWN_SIGNS", "blank-cell.md"),
    ],
)
def test_markup(monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(fumbles.TableError, match="limit of 10 tags or signs of markup"):
        fumbles.load(CASES / "readers" / name)


def test_columns(monkeypatch):
    monkeypatch.setattr(limits, "COMBINATIONS", 3)
    assert load(csv_matrix(10, 3) + "\n,,," * 50, "t.csv").columns
    assert "3 columns" in problems(csv_matrix(10, 4), "t.csv")[0].message


def test_totals_and_dice():
    assert parse_dice("d100000").highest == 100_000
    assert parse_dice("50d6+50d4").lowest == 100
    with pytest.raises(fumbles.NotationError, match="100,000 totals"):
        parse_dice("d100001")
    with pytest.raises(fumbles.NotationError, match="100 dice"):
        parse_dice("51d6+50d4")


def test_aliases_count_as_what_they_stand_for():
    lines = ["a0: &a0 [x]"]
    for level in range(1, 10):
        ten_of_the_last = ", ".join([f"*a{level - 1}"] * 10)
        lines.append(f"a{level}: &a{level} [{ten_of_the_last}]")
    assert "1,000,000 nodes" in problems("\n".join(lines))[0].message


@pytest.mark.parametrize("name", ["deep.yaml", "deep.json"])
@pytest.mark.parametrize(("depth", "is_too_deep"), [(32, False), (33, True), (100_000, True)])
def test_nesting(name, depth, is_too_deep):
    [problem] = problems("[" * depth + "]" * depth, name)
    assert ("limit of 32" in problem.message) == is_too_deep


def test_chained_rolls():
    table = load("die: d2\nrows: {1: {again: 1}, 2: Done.}")
    assert fumbles.roll(table, *[1] * 100, 2).outcomes[-1].text == "Done."
    with pytest.raises(fumbles.TableError, match="100 chained rolls"):
        fumbles.roll(table, *[1] * 101, 2)


def test_fallbacks():
    def chain(length):
        results = {f"R{n}": {"as": f"R{n + 1}"} for n in range(length)}
        results[f"R{length}"] = "Done."
        return json.dumps({"die": "d1", "rows": {"1": "R0"}, "results": results})

    assert fumbles.roll(load(chain(100))).outcomes[0].text == "Done."
    assert "100 fallbacks" in problems(chain(101))[0].message


def test_problems_stop_at_a_readable_number():
    found = problems(yaml_rows(500).replace("Ow.", "[]"))
    assert len(found) == 101
    assert found[-1].message.startswith("there may be more")


def test_count(cli, monkeypatch):
    write("die: d1\nrows: {1: A}")
    assert "100,000" in cli("roll table.yaml --count 100001").err
    monkeypatch.setattr(limits, "COUNT", 50)
    assert cli("roll table.yaml --count 51").status == 2
    assert cli("roll table.yaml --count 50 --json").out.count("\n") == 50
