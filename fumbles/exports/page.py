"""The GM screen: a self-contained HTML page, laid out to print on one sheet."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby

from fumbles.dice.ranges import range_text
from fumbles.exports.documents import Document, file_stem, is_ditto, literal_ditto
from fumbles.model import Column, Result
from fumbles.spans import CaseLabel, Ruling, Title, joined, runs
from fumbles.wording import tables
from fumbles.wording.charts import Entry, Matrix, Section, Selection, column_ruling, first_kind
from fumbles.wording.phrases import letter

_STYLE = """
@page { margin: 10mm; }
body { font: 11pt/1.3 Georgia, "Times New Roman", serif; color: #111; max-width: 66em;
  margin: 1.5em auto; padding: 0 1em; }
h1 { font-size: 1.7em; margin: 0; }
h2 { font-size: 1.1em; margin: .9em 0 .2em; }
p { margin: .2em 0; }
table { border-collapse: collapse; width: 100%; print-color-adjust: exact; }
th, td { padding: .2em .5em; text-align: left; vertical-align: top; }
tbody th { white-space: nowrap; width: 1%; }
thead th { border-bottom: 1px solid; }
tbody tr:nth-child(odd) { background: #eee; }
tr, dl div { break-inside: avoid; }
.matrix { margin: .6em 0; font-size: .9em; }
.matrix th, .matrix td { padding: .05em .4em; border: 1px solid #fff; }
.matrix thead th { border-bottom-color: #111; }
.matrix tbody tr { background: none; }
dl { columns: 22em; margin: 0; print-color-adjust: exact; }
dl div { display: flex; align-items: start; gap: .5em; margin-bottom: .2em; }
dt { font-weight: bold; min-width: 1.3em; text-align: center; }
.titled dt { display: none; }
dd { margin: 0; }
ul { margin: .5em 0 0; padding: .4em 0 0 1.2em; border-top: 1px solid; font-size: .92em; }
.ruling { color: #8a4b00; }
@media print {
  body { font-size: 8.5pt; line-height: 1.17; margin: 0; padding: 0; max-width: none; }
}
"""
_TINTS = ("#f9cfcf", "#f5d5f0", "#fbefb8", "#d3defa", "#c9eef0", "#d3efc9", "#fbdcb8", "#e0d6c8")
_MARKUP: dict[type, str] = {
    Title: "<b>{}</b>",
    CaseLabel: "<i>{}</i>",
    Ruling: '<span class="ruling">{}</span>',
}


def write(selection: Selection) -> list[Document]:
    """One page, with the chart and the table's notes."""
    table = selection.table
    matrix, lists = selection.arranged()
    page = [
        "<!DOCTYPE html>",
        '<html lang="en">',
        "<head>",
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(table.title)}</title>",
        f"<style>{_STYLE}</style>",
        "</head>",
        "<body>",
        f"<h1>{escape(table.title)}</h1>",
    ]
    if table.credit:
        page.append(f"<p><i>{_html(table.credit)}</i></p>")
    if matrix:
        tints = matrix.colours(_TINTS)
        page += _matrix(matrix, tints)
        page += _legend(matrix.legend, tints)
    for section in lists:
        page += _section(section)
    page += _notes(selection)
    page += ["</body>", "</html>"]
    return [Document(file_stem(table.name), "\n".join(page) + "\n")]


def _matrix(matrix: Matrix, tints: Mapping[str, str]) -> list[str]:
    last_choices = [column.headings[-1] for column in matrix.columns]
    head = _groups_of(matrix.columns) + f"<tr>{_heads([matrix.roll, *last_choices])}</tr>"
    by_column = [column.results for column in matrix.columns]
    rows = []
    for label, *results in zip(matrix.ranges, *by_column, strict=True):
        cells = [f"<td{_tint(result, tints)}>{_cell(result)}</td>" for result in results]
        rows.append(_heads([label]) + "".join(cells))
    return _table('<table class="matrix">', head, rows)


def _groups_of(columns: Sequence[Column]) -> str:
    """A row of headings over the neighbouring columns that differ only in their last choice."""
    groups = [", ".join(column.headings[:-1]) for column in columns]
    if not any(groups):
        return ""
    cells = [
        f'<th colspan="{len(list(members))}">{escape(group)}</th>'
        for group, members in groupby(groups)
    ]
    return f"<tr><td></td>{''.join(cells)}</tr>\n"


def _legend(entries: Sequence[Entry], tints: Mapping[str, str]) -> list[str]:
    lines = ["<dl>"]
    if all(entry.result.title and not letter(entry.result.id) for entry in entries):
        # Each text starts with its title, so the style hides the same title as its key.
        lines = ['<dl class="titled">']
    for entry in entries:
        key = f"<dt{_tint(entry.result, tints)}>{_key(entry.result)}</dt>"
        lines.append(f"<div>{key}<dd>{_paragraphs(entry)}</dd></div>")
    return [*lines, "</dl>"]


def _cell(result: Result) -> str:
    if result.title and letter(result.id):
        return f"<b>{_key(result)}</b> {escape(result.title)}"
    return _key(result)


def _key(result: Result) -> str:
    return escape(letter(result.id) or result.title or result.id)


def _tint(result: Result, tints: Mapping[str, str]) -> str:
    kind = first_kind(result)
    if not kind:
        return ""
    return f' style="background: {tints[kind]}"'


def _section(section: Section) -> list[str]:
    lines = []
    if section.heading:
        lines.append(f"<h2>{escape(section.heading)}</h2>")
    ruling = column_ruling(section.column)
    if ruling:
        lines.append(f"<p>{_html(ruling)}</p>")
    head = f"<tr>{_heads([section.roll or 'Roll', 'Result'])}</tr>"
    rows = [
        f"<th>{range_text(entry.spans) or 'any'}</th><td>{_paragraphs(entry)}</td>"
        for entry in section.entries
    ]
    return lines + _table(_start_tag(section.column), head, rows)


def _start_tag(column: Column | None) -> str:
    """A column's word lets the page be read back as one table."""
    if column is None or not column.when:
        return "<table>"
    word = " ".join(column.when.values())
    return f'<table data-column="{escape(word)}">'


def _notes(selection: Selection) -> list[str]:
    notes = [
        *tables.trigger_notes(selection.columns),
        *tables.footnotes(selection.table),
        *tables.amount_notes(selection.table),
    ]
    if not notes:
        return []
    return ["<ul>", *(f"<li>{_html(note)}</li>" for note in notes), "</ul>"]


def _table(start_tag: str, head: str, rows: Iterable[str]) -> list[str]:
    body = [f"<tr>{row}</tr>" for row in rows]
    return [start_tag, f"<thead>{head}</thead>", "<tbody>", *body, "</tbody>", "</table>"]


def _heads(texts: Iterable[str]) -> str:
    return "".join(f"<th>{escape(text)}</th>" for text in texts)


def _paragraphs(entry: Entry) -> str:
    return _html(joined(*entry.paragraphs, between="\n"))


def _html(text: str) -> str:
    if is_ditto(text):
        return literal_ditto(text)
    pieces = []
    for run in runs(text):
        words = escape(run.words, quote=False).replace("\n", "<br>")
        pieces.append(_MARKUP.get(type(run.innermost), "{}").format(words))
    return "".join(pieces)
