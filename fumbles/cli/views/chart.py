"""A table, as `show-table` and `list` draw it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import rich.text

from fumbles.catalog.names import is_an_example, is_ours
from fumbles.cli import terminal
from fumbles.cli.drawing import styled
from fumbles.cli.tabular import BLANK, GAP, Board, Drawable, side_by_side, widest, widest_word
from fumbles.dice.ranges import range_text
from fumbles.marks import Aside, CaseLabel, Command, Key, Text, Title, joined, parts_in
from fumbles.model.results import Result
from fumbles.model.tables import Column, Table
from fumbles.resolve.words import vocabulary_summary
from fumbles.text import capitalised
from fumbles.wording import tables
from fumbles.wording.charts import Matrix, Section, Selection, column_ruling, first_kind
from fumbles.wording.phrases import Line, letter

_COLOURS = ("red", "magenta", "yellow", "blue", "cyan", "green", "bright_red", "bright_magenta")
_WIDEST_TITLE = 30
_NARROWEST_TITLE = 14
_NO_TITLES = 0
_WIDEST_LABEL = 10
_WIDEST_CHART = 200
# The line between two columns of a box, with a space on each side.
_RULE = 3


def chart(selection: Selection, in_full: bool) -> Iterator[Drawable]:
    """Draw a table. `in_full` adds its notes and words."""
    table = selection.table
    yield Line(Text(Key(table.title), "  ", Aside(table.credit or "")))
    matrix, sections = selection.arranged()
    if matrix:
        colours = matrix.colours(_COLOURS)
        yield from _matrix(matrix, colours)
        yield _legend(matrix, colours, is_compact=not in_full)
    yield from _lists(selection, sections)
    yield from map(Line, tables.trigger_notes(selection.columns, only_unusual=not in_full))
    if in_full:
        yield from _notes_and_words(table)


def listing(every: Collection[Table]) -> Iterator[Drawable]:
    """List tables with their words and their files, and each example in a line of its own."""
    indent = min(widest(table.name for table in every), terminal.width() // 4) + GAP
    margin = " " * indent
    for table in every:
        path = Path(table.file)
        lead = Key(table.name) + " " * max(GAP, indent - widest([table.name]))
        yield Line(Text(Title(table.title), f" · {table.summary or tables.dice_of(table)}"), lead)
        if is_an_example(path):
            continue
        room, summary = terminal.width() - indent, vocabulary_summary(table)
        words = [each.replace("|", "| ") if len(each) > room else each for each in summary]
        if words:
            yield Line(" ".join(words), margin)
        yield Line(Aside("bundled" if is_ours(path) else table.file), margin)
    yield Line(Aside("For a table's chart and words: ", Command("show-table NAME")))


def headings(columns: Sequence[Column]) -> list[str]:
    """What stands above each column, with a line for each of its choices."""
    return ["\n".join(column.headings) for column in columns]


def _notes_and_words(table: Table) -> Iterator[Drawable]:
    notes = tables.footnotes(table)
    if notes:
        yield BLANK
        yield from (Line(note, lead="- ") for note in notes)
    words = [[CaseLabel(word), meaning] for word, meaning in tables.words_explained(table).items()]
    if words:
        yield BLANK
        yield _labelled(["Word", "Meaning"], words, is_boxed=False)


def _a_case_to_a_line(paragraphs: Sequence[str]) -> str:
    return joined(*paragraphs, between="\n")


# Lists.


def _lists(selection: Selection, sections: Sequence[Section]) -> Iterator[Board]:
    """A list for each section, but one list for all the columns that have no die."""
    together = [section for section in sections if section.die is None]
    if len(together) * 2 > len(selection.columns):
        # Where most columns have no die, the others join their list.
        together = [section for section in sections if section.column]
    for section in sections:
        if together and section is together[0]:
            yield _by_choice(together, selection.table)
        elif not any(section is each for each in together):
            yield _by_roll(section, selection.table)


def _by_roll(section: Section, table: Table) -> Board:
    is_the_default = section.column and table.are_defaults(section.column.when)
    heading = "Result" if is_the_default and not table.is_a_pair else capitalised(section.heading)
    rows = [
        [Key(range_text(entry.spans)), _a_case_to_a_line(entry.paragraphs)]
        for entry in section.entries
    ]
    ruling = column_ruling(section.column)
    if ruling:
        rows.append(["", ruling])
    return _labelled([section.roll, heading], rows, is_boxed=True)


def _by_choice(sections: Sequence[Section], table: Table) -> Board:
    rows = []
    for section in sections:
        for entry in section.entries:
            label: str = Key(section.heading)
            if entry.spans:
                label += f", {range_text(entry.spans)} on the {section.roll}"
            rows.append(
                [label, _a_case_to_a_line([*entry.paragraphs, column_ruling(section.column)])]
            )
    header = []
    if len(rows) > 1:
        choices = ", ".join(name for name, given in table.inputs.items() if given.choices)
        header = [capitalised(choices), "Result"]
    return _labelled(header, rows, is_boxed=True)


def _labelled(header: Sequence[str], rows: Sequence[Sequence[str]], is_boxed: bool) -> Board:
    """A grid of two columns, where the first is as narrow as its labels allow."""
    labels = [row[0] for row in (header, *rows) if row]
    width = min(_label_width(labels, _WIDEST_LABEL), terminal.width() // 2)
    return Board(header, rows, widths=[width, None], is_boxed=is_boxed)


def _label_width(labels: Collection[str], wrapped_beyond: int) -> int:
    """A width at which longer labels wrap, but no word of them breaks."""
    return max(min(widest(labels), wrapped_beyond), widest_word(labels))


# The matrix.


def _matrix(matrix: Matrix, colours: Mapping[str, str]) -> Iterator[Board]:
    """Cells have titles where there is room. Columns that do not fit go in a further grid."""
    width = terminal.width(at_most=_WIDEST_CHART)
    margin = widest([matrix.roll, *matrix.ranges])
    room = width - margin - _RULE - 1
    title_width = _title_width(matrix, room)
    has_titles = title_width != _NO_TITLES
    labels = [Key(label) for label in matrix.ranges]
    widths = [_width(column, title_width) for column in matrix.columns]
    for part in side_by_side([each + _RULE for each in widths], room):
        columns = matrix.columns[part]
        cells = [[_cell(each, has_titles, colours) for each in one.results] for one in columns]
        yield Board(
            header=[matrix.roll, *headings(columns)],
            rows=list(zip(labels, *cells, strict=True)),
            widths=[margin, *widths[part]],
            is_boxed=True,
            width=width,
            is_centred=not has_titles,
        )


def _title_width(matrix: Matrix, room: int) -> int:
    """The widest that titles can be with every column in view. Failing that, letters will do."""
    for title_width in range(_WIDEST_TITLE, _NARROWEST_TITLE - 1, -1):
        if sum(_width(column, title_width) + _RULE for column in matrix.columns) <= room:
            return title_width
    if all(letter(entry.result.id) for entry in matrix.legend):
        return _NO_TITLES
    return _NARROWEST_TITLE


def _legend(matrix: Matrix, colours: Mapping[str, str], is_compact: bool) -> Board:
    rows = []
    for _, result, (first, *rest) in matrix.legend:
        is_titled = bool(result.title) and not letter(result.id)
        title, *words = parts_in(first)
        if is_titled:
            # A title that stands in the key's place is not said again beside it.
            first = Text(words[0].lstrip(), *words[1:]) if words else ""
        elif is_compact and rest and isinstance(title, Title) and not words:
            first = joined(first, rest.pop(0))
        rows.append((_cell(result, is_titled, colours), _a_case_to_a_line([first, *rest])))
    width = _label_width([key.plain for key, _ in rows], _NARROWEST_TITLE)
    return Board(header=[], rows=rows, widths=[width, None])


def _cell_text(result: Result, has_title: bool) -> str:
    return joined(letter(result.id), result.title if has_title else "") or result.id


def _width(column: Column, title_width: int) -> int:
    has_titles = title_width != _NO_TITLES
    texts = {_cell_text(result, has_titles) for result in column.results}
    return max(_label_width(texts, title_width), widest_word(column.headings))


def _cell(result: Result, has_title: bool, colours: Mapping[str, str]) -> rich.text.Text:
    """A result with no kind is dim, unless no result has one."""
    colour = colours.get(first_kind(result) or "", "dim" if colours else "")
    return styled(_cell_text(result, has_title), colour if has_title else f"bold {colour}")
