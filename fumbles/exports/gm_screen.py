"""A self-contained HTML page, laid out to print on one sheet."""

from collections.abc import Iterable, Mapping
from html import escape
from itertools import groupby

from fumbles.answer import marks
from fumbles.dice.ranges import range_text
from fumbles.exports.flat import Document, file_stem
from fumbles.model import Result
from fumbles.text import DITTOS, entities
from fumbles.wording import tables
from fumbles.wording.cases import letter
from fumbles.wording.charts import Matrix, Section, Selection, column_ruling, first_kind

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
_TAGS = {
    marks.TITLE: ("<b>", "</b>"),
    marks.CASE: ("<i>", "</i>"),
    marks.RULING: ('<span class="ruling">', "</span>"),
}


def write(selection: Selection) -> list[Document]:
    table = selection.table
    matrix, lists = selection.arranged()
    notes = [*tables.trigger_notes(selection.columns), *tables.footnotes(table)]
    items = "".join(f"<li>{_text(note)}</li>\n" for note in notes + tables.amount_notes(table))
    page = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(table.title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
        f"<h1>{escape(table.title)}</h1>",
        table.credit and f"<p><i>{_text(table.credit)}</i></p>",
        *(_matrix_and_legend(matrix) if matrix else []),
        *map(_section, lists),
        items and f"<ul>\n{items}</ul>",
        "</body>\n</html>\n",
    ]
    return [Document(file_stem(table.name), "\n".join(filter(None, page)))]


def _matrix_and_legend(matrix: Matrix) -> list[str]:
    tints = matrix.colours(_TINTS)
    groups = [", ".join(column.headings[:-1]) for column in matrix.columns]
    upper = "".join(
        f'<th colspan="{len(list(members))}">{escape(group)}</th>'
        for group, members in groupby(groups)
    )
    lower = _heads([matrix.roll, *(column.headings[-1] for column in matrix.columns)])
    head = (f"<tr><td></td>{upper}</tr>\n" if any(groups) else "") + f"<tr>{lower}</tr>"
    rows = [
        _heads([label]) + "".join(f"<td{_tint(r, tints)}>{_cell(r)}</td>" for r in row)
        for label, *row in zip(matrix.ranges, *(c.results for c in matrix.columns), strict=True)
    ]
    entries = "".join(
        f"<div><dt{_tint(result, tints)}>{_key(result)}</dt>"
        f"<dd>{_text(chr(10).join(text))}</dd></div>\n"
        for _, result, text in matrix.legend
    )
    is_titled = all(each.result.title and not letter(each.result.id) for each in matrix.legend)
    titled = ' class="titled"' if is_titled else ""
    return [_table(head, rows, ' class="matrix"'), f"<dl{titled}>\n{entries}</dl>"]


def _cell(result: Result) -> str:
    is_lettered = letter(result.id) and result.title
    return f"<b>{_key(result)}</b> {escape(result.title or '')}" if is_lettered else _key(result)


def _key(result: Result) -> str:
    return escape(letter(result.id) or result.title or result.id)


def _tint(result: Result, tints: Mapping[str, str]) -> str:
    kind = first_kind(result)
    return f' style="background: {tints[kind]}"' if kind else ""


def _section(section: Section) -> str:
    heading = f"<h2>{escape(section.heading)}</h2>\n" if section.heading else ""
    ruling = column_ruling(section.column)
    heading += f"<p>{_text(ruling)}</p>\n" if ruling else ""
    rows = [
        f"<th>{range_text(spans) or 'any'}</th><td>{_text(chr(10).join(text))}</td>"
        for spans, _, text in section.entries
    ]
    return heading + _table(f"<tr>{_heads([section.roll or 'Roll', 'Result'])}</tr>", rows)


def _table(head: str, rows: list[str], attributes: str = "") -> str:
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f"<table{attributes}>\n<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table>"


def _heads(texts: Iterable[str]) -> str:
    return "".join(f"<th>{escape(text)}</th>" for text in texts)


def _text(marked: str) -> str:
    if marked.lower() in DITTOS:
        # As a character reference, it is not read back as "the same as the row above".
        return entities(marked[0]) + marked[1:]
    parts = []
    for words, kinds in marks.stretches(marked):
        before, after = _TAGS.get(kinds[:1], ("", ""))
        parts.append(before + escape(words, quote=False).replace("\n", "<br>") + after)
    return "".join(parts)
