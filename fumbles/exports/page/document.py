"""The page as one file: the chart as HTML, and with it the data, the style and the scripts."""

import json
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from itertools import groupby

from fumbles.dice.ranges import range_text
from fumbles.exports.flat import Document, file_stem, is_ditto
from fumbles.exports.page.data import table_data
from fumbles.marks import CaseLabel, Link, Ruling, Title, joined, runs
from fumbles.model.results import Result
from fumbles.model.tables import Column
from fumbles.readers import our_pages
from fumbles.readers.our_pages import LITERAL, ROLLS_ON
from fumbles.resolve.answer import Json
from fumbles.wording import tables
from fumbles.wording.charts import (
    Arrangement,
    ChartEntry,
    Matrix,
    Section,
    Selection,
    column_ruling,
    first_kind,
)
from fumbles.wording.phrases import letter

_STYLES = ("chart.css", "screen.css")
# They are joined into one, in which each uses what those before it define.
_SCRIPTS = ("terms.js", "rolling.js", "drawing.js", "screen.js")
_WITHOUT_SCRIPTS = "This page cannot roll here, since scripts are off. The chart still works."
_MARKUP: dict[type, str] = {
    Title: "<b>{}</b>",
    CaseLabel: "<i>{}</i>",
    Ruling: '<span class="ruling">{}</span>',
}

_TINTS = tuple(f"tint{number}" for number in range(8))
# The most columns that fit side by side, on a phone and on a wide screen.
_MOST_LETTERS_ACROSS = (6, 10)
_MOST_TITLES_ACROSS = (3, 6)


def write(selection: Selection) -> list[Document]:
    """One page, which needs no other file and makes no request."""
    title = escape(selection.table.title)
    arrangement = selection.arranged()
    style = _static(*_STYLES)
    script = _static(*_SCRIPTS)
    page = [
        "<!DOCTYPE html>",
        '<html lang="en">',
        "<head>",
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_policy(style, script)}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        # Without an icon of its own, a browser would ask for one.
        '<link rel="icon" href="data:,">',
        f"<title>{title}</title>",
        f"<style>{style}</style>",
        "</head>",
        "<body>",
        "<main>",
        f"<h1>{title}</h1>",
        f"<noscript>{_WITHOUT_SCRIPTS}</noscript>",
        *_chart(selection, arrangement),
        "</main>",
        _static("roller.html"),
        _data_block(table_data(selection, arrangement)),
        f'<script type="module">{script}</script>',
        "</body>",
        "</html>",
    ]
    return [Document(file_stem(selection.table.name), "\n".join(page) + "\n")]


def as_html(text: str) -> str:
    """`text` with its markup, in which nobody's words can be taken for a tag."""
    if is_ditto(text):
        return f"<span {LITERAL}>{escape(text)}</span>"
    pieces = []
    for run in runs(text):
        words = escape(run.words, quote=False).replace("\n", "<br>")
        if isinstance(run.innermost, Link):
            words = f'<span {ROLLS_ON}="{escape(run.innermost.target)}">{words}</span>'
        pieces.append(_MARKUP.get(type(run.innermost), "{}").format(words))
    return "".join(pieces)


def _static(*names: str) -> str:
    """Files of the package as one text, without the indents that would be a tenth of it."""
    lines = []
    for name in names:
        lines += files(__package__).joinpath("static", name).read_text("utf-8").splitlines()
    return "\n".join(line.lstrip() for line in lines)


def _policy(style: str, script: str) -> str:
    """A content security policy that allows that style and script, and nothing else."""
    directives = [
        "default-src 'none'",
        f"style-src {_hash(style)}",
        f"script-src {_hash(script)}",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    return "; ".join(directives)


def _hash(source: str) -> str:
    digest = sha256(source.encode()).digest()
    return f"'sha256-{b64encode(digest).decode()}'"


def _data_block(data: Json) -> str:
    compact = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    # With no `<` in it, nobody's text can end the block or open a comment.
    inert = compact.replace("<", "\\u003c")
    return f'<script type="application/json" id="table">{inert}</script>'


def _chart(selection: Selection, arrangement: Arrangement) -> list[str]:
    """The lines of the chart, with the table's credit and notes."""
    matrix, lists = arrangement
    lines = ['<div id="chart">']
    if selection.table.credit:
        lines.append(f"<p><i>{as_html(selection.table.credit)}</i></p>")
    if matrix:
        tints = matrix.colours(_TINTS)
        anchors = {each.result.id: f"r{number}" for number, each in enumerate(matrix.legend)}
        lines += _matrix(matrix, tints, anchors)
        lines += _legend(matrix.legend, tints, anchors)
    for section in lists:
        lines += _section(section, selection)
    return [*lines, *_notes(selection), "</div>"]


def _matrix(matrix: Matrix, tints: Mapping[str, str], anchors: Mapping[str, str]) -> list[str]:
    last_choices = [column.headings[-1] for column in matrix.columns]
    head = _groups_of(matrix.columns) + f"<tr>{_heads([matrix.roll, *last_choices])}</tr>"
    breadth = _breadth(matrix)
    by_column = [column.results for column in matrix.columns]
    rows = []
    for label, *results in zip(matrix.ranges, *by_column, strict=True):
        cells = []
        for column, result in zip(matrix.columns, results, strict=True):
            attributes = _tint(result, tints)
            if breadth != "narrow":
                attributes += f' data-heading="{escape(column.heading)}"'
            link = f'<a href="#{anchors[result.id]}">{_cell(result)}</a>'
            cells.append(f"<td{attributes}>{link}</td>")
        rows.append(_heads([label]) + "".join(cells))
    table = _table('<table class="matrix">', head, rows)
    return [f'<div class="{breadth}">', *table, "</div>"]


def _breadth(matrix: Matrix) -> str:
    """Where its columns do not fit side by side, the style sets each row out as a block."""
    on_a_phone, on_a_wide_screen = _MOST_TITLES_ACROSS
    if all(letter(entry.result.id) for entry in matrix.legend):
        on_a_phone, on_a_wide_screen = _MOST_LETTERS_ACROSS
    if len(matrix.columns) <= on_a_phone:
        return "narrow"
    if len(matrix.columns) <= on_a_wide_screen:
        return "broad"
    return "vast"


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


def _legend(
    entries: Sequence[ChartEntry], tints: Mapping[str, str], anchors: Mapping[str, str]
) -> list[str]:
    lines = ["<dl>"]
    if all(entry.result.title and not letter(entry.result.id) for entry in entries):
        # Each text starts with its title, so the style hides the same title as its key.
        lines = ['<dl class="titled">']
    for entry in entries:
        key = f"<dt{_tint(entry.result, tints)}>{_key(entry.result)}</dt>"
        lines.append(
            f'<div id="{anchors[entry.result.id]}">{key}<dd>{_paragraphs(entry)}</dd></div>'
        )
    return [*lines, "</dl>"]


def _cell(result: Result) -> str:
    if result.title and letter(result.id):
        return f"<b>{_key(result)}</b> <span>{escape(result.title)}</span>"
    return _key(result)


def _key(result: Result) -> str:
    return escape(letter(result.id) or result.title or result.id)


def _tint(result: Result, tints: Mapping[str, str]) -> str:
    kind = first_kind(result)
    if not kind:
        return ""
    return f' class="{tints[kind]}"'


def _section(section: Section, selection: Selection) -> list[str]:
    lines = []
    if section.heading:
        lines.append(f"<h2>{escape(section.heading)}</h2>")
    ruling = column_ruling(section.column)
    if ruling:
        lines.append(f"<p>{as_html(ruling)}</p>")
    head = f"<tr>{_heads([section.roll or 'Roll', 'Result'])}</tr>"
    rows = [
        f"<th>{range_text(entry.spans) or 'any'}</th><td>{_paragraphs(entry)}</td>"
        for entry in section.entries
    ]
    return lines + _table(_start_tag(section, selection), head, rows)


def _start_tag(section: Section, selection: Selection) -> str:
    """Its attributes let the page be read back as one table."""
    if not section.columns:
        return f'<table {our_pages.SUBTABLE}="{escape(section.heading)}">'
    words = ",".join(" ".join(column.when.values()) for column in section.columns)
    if not words:
        return "<table>"
    attributes = f'{our_pages.COLUMNS}="{escape(words)}"'
    dice = [selection.roll_of(column) for column in section.columns]
    if len(set(dice)) > 1:
        attributes += f' {our_pages.DICE}="{escape(",".join(dice))}"'
    return f"<table {attributes}>"


def _notes(selection: Selection) -> list[str]:
    notes = [
        *tables.trigger_notes(selection.columns),
        *tables.footnotes(selection.table),
        *tables.amount_notes(selection.table),
    ]
    if not notes:
        return []
    return ["<ul>", *(f"<li>{as_html(note)}</li>" for note in notes), "</ul>"]


def _table(start_tag: str, head: str, rows: Iterable[str]) -> list[str]:
    body = [f"<tr>{row}</tr>" for row in rows]
    return [start_tag, f"<thead>{head}</thead>", "<tbody>", *body, "</tbody>", "</table>"]


def _heads(texts: Iterable[str]) -> str:
    return "".join(f"<th>{escape(text)}</th>" for text in texts)


def _paragraphs(entry: ChartEntry) -> str:
    return as_html(joined(*entry.paragraphs, between="\n"))
