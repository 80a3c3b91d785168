"""A self-contained HTML page, laid out to print on one sheet."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby

from fumbles.dice.ranges import range_text
from fumbles.formats.exports.flat import Document, Selection, file_stem
from fumbles.model import Facts
from fumbles.text import sentence
from fumbles.wording import charts as sections
from fumbles.wording.cases import RULING, Case, as_written, bare_dice

_STYLE = """
@page { margin: 11mm; }
body { font: 11pt/1.3 Georgia, "Times New Roman", serif; color: #111; max-width: 62em;
  margin: 1.5em auto; padding: 0 1em; }
h1 { font-size: 1.7em; margin: 0; }
h2 { font-size: 1.1em; margin: .9em 0 .2em; }
p { margin: .2em 0; }
table { border-collapse: collapse; width: 100%; }
th, td { padding: .2em .5em; text-align: left; vertical-align: top; }
tbody th { white-space: nowrap; width: 1%; }
thead th { border-bottom: 1px solid; }
tbody tr:nth-child(odd) { background: #eee; print-color-adjust: exact; }
tr, dl div { break-inside: avoid; }
.matrix { margin: .6em 0; }
.matrix th, .matrix td { text-align: center; padding: 0 .5em; }
dl { columns: 22em; margin: 0; }
dl div { display: flex; gap: .5em; margin-bottom: .25em; }
dt { font-weight: bold; min-width: 1em; }
dd { margin: 0; }
ul { margin: .7em 0 0; padding: .4em 0 0 1.2em; border-top: 1px solid; font-size: .92em; }
.ruling { font-variant: small-caps; color: #8a4b00; }
@media print {
  body { font-size: 9pt; line-height: 1.2; margin: 0; padding: 0; max-width: none; }
}
"""


def write(selection: Selection) -> list[Document]:
    table, columns, situation = selection
    grid, lists = sections.arranged(table, columns, situation.facts)
    body = [_matrix(grid), _legend(grid, situation.facts)] if grid else []
    body += map(_section, lists)
    notes = "".join(f"<li>{_text(note)}</li>\n" for note in sections.footnotes(table))
    page = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(table.title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
        f"<h1>{escape(table.title)}</h1>",
        table.credit and f"<p><i>{_text(table.credit)}</i></p>",
        *body,
        notes and f"<ul>\n{notes}</ul>",
        "</body>\n</html>\n",
    ]
    return [Document(file_stem(table.name), "\n".join(filter(None, page)))]


def _matrix(grid: sections.Matrix) -> str:
    groups = [", ".join(column.headings[:-1]) for column in grid.columns]
    upper = "".join(
        f'<th colspan="{len(list(members))}">{escape(group)}</th>'
        for group, members in groupby(groups)
    )
    lower = _cells("th", [str(grid.die), *(column.headings[-1] for column in grid.columns)])
    head = f"<tr><td></td>{upper}</tr>\n" * any(groups) + f"<tr>{lower}</tr>"
    by_row = zip(grid.ranges, *(column.results for column in grid.columns), strict=True)
    rows = [_cells("th", [label]) + _cells("td", (r.id for r in row)) for label, *row in by_row]
    return _table(head, rows, ' class="matrix"')


def _legend(grid: sections.Matrix, facts: Facts) -> str:
    entries = "".join(
        f"<div><dt>{escape(result.id)}</dt>"
        f"<dd>{_result(result.title, as_written(result, facts))}</dd></div>\n"
        for result in grid.legend
    )
    return f"<dl>\n{entries}</dl>"


def _section(section: sections.Section) -> str:
    heading = f"<h2>{escape(section.heading)}</h2>\n" if section.heading else ""
    ruling = sections.column_ruling(section.column)
    heading += f"<p>{_text(ruling)}</p>\n" if ruling else ""
    entries = sections.merged(section.entries)
    if section.die is None:
        return f"{heading}<p>{_result(entries[0].result.title, entries[0].cases)}</p>"
    rows = [
        f"<th>{range_text(spans)}</th><td>{_result(result.title, cases)}</td>"
        for spans, result, cases in entries
    ]
    return heading + _table(f"<tr>{_cells('th', [str(section.die), 'Result'])}</tr>", rows)


def _table(head: str, rows: list[str], attributes: str = "") -> str:
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f"<table{attributes}>\n<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table>"


def _cells(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _result(title: str | None, cases: Sequence[Case]) -> str:
    lines = [
        (f"<i>{escape(case.opening)}</i> " if case.conditions else "")
        + _text(str(case._replace(conditions={})))
        for case in cases
    ]
    return (f"<b>{escape(sentence(title))}</b> " if title else "") + "<br>".join(lines)


def _text(text: str) -> str:
    marked = escape(bare_dice(text)).replace(RULING, f'<span class="ruling">{RULING}</span>')
    return marked.replace("\n", "<br>")
