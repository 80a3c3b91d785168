"""A table, as `show-table` and `list` draw it."""

from collections.abc import Sequence

from fumbles.cli.views import layout
from fumbles.cli.views.answer import case_entry
from fumbles.cli.views.layout import Line, Piece, beside, hanging, label_width, paragraph
from fumbles.cli.views.matrix import MatrixColumn, matrix
from fumbles.dice.ranges import range_text
from fumbles.model import Column, Facts, Input, Table
from fumbles.resolve.situation import vocabulary_summary
from fumbles.text import counted, sentence
from fumbles.wording import cases as describe
from fumbles.wording import charts as sections
from fumbles.wording.cases import Case, as_written, bare_dice


def chart(table: Table, columns: Sequence[Column], facts: Facts, width: int) -> list[Line]:
    top = paragraph([Piece(table.title, "bold underline")], width)
    if table.credit:
        top += paragraph([Piece(table.credit, "italic")], width)
    grid, lists = sections.arranged(table, columns, facts)
    blocks = [_matrix(grid, width), _legend(grid, facts, width)] if grid else []
    blocks += [_section(section, width) for section in lists]
    blocks += [_notes(table, width), _words(table, width)]
    return top + [line for block in blocks if block for line in [[], *block]]


def listing(table: Table, place: str, indent: int, width: int) -> list[Line]:
    room = width - indent
    lines = paragraph([Piece(table.title, "bold"), Piece(f" · {dice_of(table)}")], room)
    if words := vocabulary_summary(table):
        lines += paragraph([Piece(" ".join(words))], room)
    lines.append([Piece(place, "dim")])
    return beside([Piece(table.name, layout.KEY)], lines, indent, width)


def dice_of(table: Table) -> str:
    dice = [str(column.chart.die) if column.chart else "no die" for column in table.columns]
    return " or ".join(dict.fromkeys(dice))


def size_of(table: Table) -> str:
    """`d20, 20 rows, 6 columns`."""
    rows = max(len(column.results) for column in table.columns)
    return f"{dice_of(table)}, {counted(rows, 'row')}, {counted(len(table.columns), 'column')}"


def headed(column: Column, cells: Sequence[Line]) -> MatrixColumn:
    *group, last = column.headings or [""]
    return MatrixColumn(", ".join(group), last, cells)


def _matrix(grid: sections.Matrix, width: int) -> list[Line]:
    columns = [
        headed(column, [[Piece(result.id)] for result in column.results]) for column in grid.columns
    ]
    labels = [[Piece(text, layout.KEY)] for text in grid.ranges]
    return matrix(str(grid.die), labels, columns, width)


def _legend(grid: sections.Matrix, facts: Facts, width: int) -> list[Line]:
    rows = [(result.id, result.title, as_written(result, facts)) for result in grid.legend]
    return _keyed(rows, width)


def _section(section: sections.Section, width: int) -> list[Line]:
    die = f"{section.die} die" if isinstance(section.die, str) else str(section.die or "")
    lines = paragraph([Piece(" · ".join(filter(None, [section.heading, die])), "bold")], width)
    if ruling := sections.column_ruling(section.column):
        lines += paragraph(_marked(ruling), width)
    rows = []
    for spans, result, cases in sections.merged(section.entries):
        label = range_text(spans)
        is_news = spans and result.id not in [label, *(result.title or result.id).split()]
        named = describe.source_name(result.id, result.title) if is_news else result.title
        rows.append((label, named, cases))
    return lines + _keyed(rows, width)


def _keyed(rows: Sequence[tuple[str, str | None, Sequence[Case]]], width: int) -> list[Line]:
    """Each key with a title and cases beside it."""
    indent = label_width([[Piece(key)] for key, _, _ in rows], width)
    lines = []
    for key, title, cases in rows:
        entries = [case_entry(_unrolled(case)) for case in cases]
        if title and entries and entries[0][1] and not entries[0][0]:
            entries[0][1][0].insert(0, Piece(sentence(title) + " ", "bold"))
        elif title:
            entries.insert(0, ([], [[Piece(title, "bold")]]))
        body = hanging(entries, width - indent)
        lines += beside([Piece(key, layout.KEY)], body, indent, width)
    return lines


def _unrolled(case: Case) -> Case:
    ruling_text = case.ruling_text and bare_dice(case.ruling_text)
    return case._replace(text=bare_dice(case.text), ruling_text=ruling_text)


def _marked(text: str) -> Line:
    before, mark, after = text.partition(describe.RULING)
    return [Piece(before), Piece(mark, layout.RULING), Piece(after)]


def _notes(table: Table, width: int) -> list[Line]:
    notes = sections.footnotes(table)
    return [line for note in notes for line in paragraph([Piece("- "), *_marked(note)], width, 2)]


def _words(table: Table, width: int) -> list[Line]:
    entries = []
    for name, given in table.inputs.items():
        meaning = ", ".join(choice + _aliases(given, choice) for choice in given.choices)
        meaning = meaning or given.about + _aliases(given, name)
        meaning += f"; {given.default} unless given" if given.default else ""
        label = name if given.kind == "fact" else f"{name}="
        entries.append(([Piece(label, layout.CONDITION)], [[Piece(meaning)]]))
    entries += [
        ([Piece(column.short, layout.CONDITION)], [[Piece(column.heading)]])
        for column in table.columns
        if column.short
    ]
    return [[Piece("Words", "bold")], *hanging(entries, width)] if entries else []


def _aliases(given: Input, word: str) -> str:
    others = given.aliases_of(word)
    return f" (also {', '.join(others)})" if others else ""
