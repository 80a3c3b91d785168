"""The chart as HTML: what is printed, what is read back, and what is left with scripts off."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby

from fumbles.dice.ranges import range_text
from fumbles.exports.page.texts import as_html
from fumbles.marks import joined
from fumbles.model.results import Result
from fumbles.model.tables import Column
from fumbles.readers import our_pages
from fumbles.wording import tables
from fumbles.wording.charts import (
    Arrangement,
    Entry,
    Matrix,
    Section,
    Selection,
    column_ruling,
    first_kind,
)
from fumbles.wording.phrases import letter

_TINTS = tuple(f"tint{number}" for number in range(8))
# The most columns that fit side by side, on a phone and on a wide screen.
_MOST_LETTERS_ACROSS = (6, 10)
_MOST_TITLES_ACROSS = (3, 6)


def chart_html(selection: Selection, arrangement: Arrangement) -> list[str]:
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
    entries: Sequence[Entry], tints: Mapping[str, str], anchors: Mapping[str, str]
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


def _paragraphs(entry: Entry) -> str:
    return as_html(joined(*entry.paragraphs, between="\n"))
