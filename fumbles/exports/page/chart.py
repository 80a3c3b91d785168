"""The chart as HTML, which is read on the screen, printed, and read back as a table."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from typing import Literal

from fumbles.dice.ranges import range_text
from fumbles.exports.flat import is_ditto
from fumbles.exports.page.layout import Layout, key_of
from fumbles.exports.page.phrases import WHAT_A_RULING_IS, number_notes, side_name
from fumbles.marks import CaseLabel, Link, Ruling, Title, joined, marks_of, runs
from fumbles.model.results import Result
from fumbles.model.tables import Column
from fumbles.readers import our_pages
from fumbles.text import capitalised, distinct
from fumbles.wording import tables
from fumbles.wording.charts import (
    ChartEntry,
    Matrix,
    Section,
    Selection,
    column_ruling,
    first_kind,
)
from fumbles.wording.phrases import letter

_MARKUP: dict[type, str] = {
    Title: "<b>{}</b>",
    CaseLabel: "<i>{}</i>",
    Ruling: '<span class="ruling">{}</span>',
}
_TINTS = tuple(f"tint{number}" for number in range(12))
# The most columns that fit side by side, on a phone and on a wide screen.
_MOST_LETTERS_ACROSS = (6, 10)
_MOST_TITLES_ACROSS = (4, 6)


def chart_of(selection: Selection, layout: Layout, notes: Sequence[str]) -> Iterator[str]:
    """The lines of the chart, with the table's credit, the key to its colours, and its notes."""
    # Any further kinds go without a colour, since one that was used twice would mislead.
    kinds = distinct(*(first_kind(entry.result) for entry in layout.entries))
    tints = dict(zip(kinds, _TINTS, strict=False))
    if selection.table.credit:
        yield f'<p class="credit">{as_html(selection.table.credit)}</p>'
    if tints:
        yield _key_to(tints)
    if layout.matrix:
        yield from _matrix(layout.matrix, tints)
    for grid in layout.grids:
        if grid[1:]:
            yield from _grid(grid, selection, layout, tints)
        else:
            yield from _list(grid[0], selection, tints)
    if notes:
        items = (f"<li>{as_html(note)}</li>" for note in notes)
        yield from [f"<ul {our_pages.APART}>", *items, "</ul>"]


def notes_of(selection: Selection, layout: Layout) -> list[str]:
    notes = [
        *tables.trigger_notes(selection.columns),
        *tables.footnotes(selection.table),
        *number_notes(selection.table),
    ]
    paragraphs = (paragraph for entry in layout.entries for paragraph in entry.paragraphs)
    texts = [*notes, *map(column_ruling, selection.columns), *paragraphs]
    has_a_ruling = any(any(marks_of(Ruling, text)) for text in texts)
    return [*notes, WHAT_A_RULING_IS] if has_a_ruling else notes


def as_html(text: str) -> str:
    """`text` with its markup, in which nobody's words can be taken for a tag."""
    if is_ditto(text):
        return f"<span {our_pages.LITERAL}>{escape(text)}</span>"
    pieces = []
    for run in runs(text):
        words = escape(run.words, quote=False).replace("\n", "<br>")
        if isinstance(run.innermost, Link):
            words = f'<span {our_pages.ROLLS_ON}="{escape(run.innermost.target)}">{words}</span>'
        pieces.append(_MARKUP.get(type(run.innermost), "{}").format(words))
    return "".join(pieces)


# Colours.


def _key_to(tints: Mapping[str, str]) -> str:
    swatches = (
        f'<span class="{tint}">{escape(capitalised(kind.replace("-", " ")))}</span>'
        for kind, tint in tints.items()
    )
    return f'<p class="key" {our_pages.APART}>{" ".join(swatches)}</p>'


def _tint(result: Result, tints: Mapping[str, str]) -> str:
    """The attribute that tints a result's cell."""
    tint = tints.get(first_kind(result) or "")
    return f' class="{tint}"' if tint else ""


# Columns side by side.


def _matrix(matrix: Matrix, tints: Mapping[str, str]) -> list[str]:
    """Each cell is a link to its result in the legend."""
    anchors = {each.result.id: f"r{number}" for number, each in enumerate(matrix.legend)}
    are_letters = all(letter(entry.result.id) for entry in matrix.legend)
    are_letters &= len(matrix.columns) > _MOST_TITLES_ACROSS[0]
    cells = [
        [
            (_tint(result, tints), f'<a href="#{anchors[result.id]}">{_in_short(result)}</a>')
            for result in column.results
        ]
        for column in matrix.columns
    ]
    headings = [column.headings for column in matrix.columns]
    rolls = [matrix.roll, *matrix.ranges]
    grid = _side_by_side("letters" if are_letters else "titles", "", rolls, headings, cells)
    return grid + _legend(matrix.legend, tints, anchors)


def _grid(
    sections: Sequence[Section], selection: Selection, layout: Layout, tints: Mapping[str, str]
) -> list[str]:
    """Each cell has its whole text."""
    columns = [section.columns[0] for section in sections]
    cells = [
        [(_tint(entry.result, tints), _in_full(entry)) for entry in section.entries]
        for section in sections
    ]
    # Without a heading, it would not be read back as a part of the table.
    heading = '<h2 class="unseen">The chart</h2>'
    if selection.table.is_a_pair:
        heading = f"<h2>{side_name(columns[0].critical)}s</h2>"
    rolls = [sections[0].roll, *(range_text(entry.spans) for entry in sections[0].entries)]
    naming = _naming(columns, selection)
    headings = [layout.words[id(column)] for column in columns]
    return [heading, *_side_by_side("texts", naming, rolls, headings, cells)]


def _side_by_side(
    holding: Literal["letters", "titles", "texts"],
    naming: str,
    rolls: Sequence[str],
    headings: Sequence[Sequence[str]],
    columns: Sequence[Sequence[tuple[str, str]]],
) -> list[str]:
    """A table under the die and ranges in `rolls`. A cell is its attributes and its content.

    Where the columns do not fit, the style sets each row out as a block, and labels its cells.
    Whole texts never fit on a phone, which shows them only if scripts are off.
    """
    most_across = _MOST_LETTERS_ACROSS if holding == "letters" else _MOST_TITLES_ACROSS
    breadth = ("narrow", "broad", "vast")[sum(len(columns) > most for most in most_across)]
    breadth += " wordy" if holding == "texts" else ""
    labels = [
        "" if breadth == "narrow" else f' data-heading="{escape(", ".join(each))}"'
        for each in headings
    ]
    die, *ranges = rolls
    head = _groups_of(headings) + _head([die, *(each[-1] for each in headings)])
    rows = [
        f"<th>{totals}</th>"
        + "".join(
            f"<td{attributes}{label}>{content}</td>"
            for label, (attributes, content) in zip(labels, cells, strict=True)
        )
        for totals, *cells in zip(ranges, *columns, strict=True)
    ]
    table = _table(f'<table class="grid {holding}"{naming}>', head, rows)
    return [f'<div class="{breadth}">', *table, "</div>"]


def _groups_of(headings: Sequence[Sequence[str]]) -> str:
    """A row of headings over the neighbouring columns that differ only in their last choice."""
    groups = [", ".join(each[:-1]) for each in headings]
    if not any(groups):
        return ""
    cells = [
        f'<th colspan="{len(list(members))}">{escape(group)}</th>'
        for group, members in groupby(groups)
    ]
    return f'<tr class="groups"><td></td>{"".join(cells)}</tr>\n'


def _legend(
    entries: Sequence[ChartEntry], tints: Mapping[str, str], anchors: Mapping[str, str]
) -> list[str]:
    lines = ["<dl>"]
    if all(entry.result.title and not letter(entry.result.id) for entry in entries):
        # Each text starts with its title, so the style hides the same title as its key.
        lines = ['<dl class="titled">']
    for entry in entries:
        attributes = f'id="{anchors[entry.result.id]}"{_tint(entry.result, tints)}'
        key = f"<dt>{_key(entry.result)}</dt>"
        lines.append(f"<div {attributes}>{key}<dd>{_paragraphs(entry)}</dd></div>")
    return [*lines, "</dl>"]


def _in_full(entry: ChartEntry) -> str:
    """The style puts a title on a line of its own, and hides the stop that it is read back by."""
    if not entry.result.title:
        return f"<div>{_paragraphs(entry)}</div>"
    title, _, text = _paragraphs(entry).partition("</b>")
    title = re.sub(r"\.$", '<span class="stop">.</span>', title)
    return f'<div class="whole">{title}</b> {text.removeprefix("<br>")}</div>'


def _in_short(result: Result) -> str:
    if result.title and letter(result.id):
        return f"<b>{_key(result)}</b> <span>{escape(result.title)}</span>"
    return _key(result)


def _key(result: Result) -> str:
    return escape(letter(result.id) or result.title or result.id)


# One column, or a subtable.


def _list(section: Section, selection: Selection, tints: Mapping[str, str]) -> list[str]:
    lines = []
    if section.heading:
        lines.append(f"<h2>{escape(capitalised(section.heading))}</h2>")
    if ruling := column_ruling(section.column):
        lines.append(f"<p>{as_html(ruling)}</p>")
    attributes = _naming(section.columns, selection)
    if not section.columns:
        attributes = f' {our_pages.SUBTABLE}="{escape(section.heading)}"'
    head = _head([section.roll, "Result"]) if section.die else ""
    rows = [
        (f"<th>{range_text(entry.spans)}</th>" if entry.spans else "")
        + f"<td{_tint(entry.result, tints)}>{_paragraphs(entry)}</td>"
        for entry in section.entries
    ]
    return lines + _table(f'<table class="list"{attributes}>', head, rows)


def _naming(columns: Sequence[Column], selection: Selection) -> str:
    """The attributes that let a table of `columns` be read back as a part of the whole."""
    words = ",".join(map(key_of, columns))
    attributes = f' {our_pages.COLUMNS}="{escape(words)}"'
    dice = [selection.roll_of(column) for column in columns]
    if len(set(dice)) > 1:
        attributes += f' {our_pages.DICE}="{escape(",".join(dice))}"'
    return attributes


def _table(start_tag: str, head: str, rows: Iterable[str]) -> list[str]:
    body = [f"<tr>{row}</tr>" for row in rows]
    return [start_tag, head and f"<thead>{head}</thead>", "<tbody>", *body, "</tbody>", "</table>"]


def _head(texts: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<th>{escape(text)}</th>" for text in texts) + "</tr>"


def _paragraphs(entry: ChartEntry) -> str:
    return as_html(joined(*entry.paragraphs, between="\n"))
