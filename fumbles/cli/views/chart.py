"""A table, as `show-table` and `list` draw it."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from rich.text import Text

from fumbles.answer import marks
from fumbles.answer.marks import mark
from fumbles.cli import screen
from fumbles.cli.drawing import styled
from fumbles.cli.tabular import BLANK, Block, Tabular, widest, widest_word
from fumbles.dice.ranges import range_text
from fumbles.model import Column, Result, Table
from fumbles.resolve.words import vocabulary_summary
from fumbles.text import capitalised
from fumbles.wording import Line, tables
from fumbles.wording.cases import letter
from fumbles.wording.charts import Matrix, Section, Selection, column_ruling, first_kind

_COLOURS = ("red", "magenta", "yellow", "blue", "cyan", "green", "bright_red", "bright_magenta")
_TITLE_WIDTHS = range(30, 13, -1)
_WIDEST_CHART = 200
_RULE = 3

_Join = Callable[[Sequence[str]], str]


def chart(selection: Selection, in_full: bool) -> Iterator[Block]:
    """`in_full` gives each case a line of its own, and adds the table's notes and words."""
    table, join = selection.table, _case_a_line if in_full else " ".join
    yield Line(f"{mark(marks.KEY, table.title)}  {mark(marks.ASIDE, table.credit or '')}")
    matrix, sections = selection.arranged()
    if matrix:
        colours = matrix.colours(_COLOURS)
        yield from _matrix(matrix, colours)
        yield _legend(matrix, colours, join)
    fixed = [section for section in sections if section.die is None]
    # Where most columns have no die, the chart is one list of them all.
    listed = [s for s in sections if s.column] if len(fixed) * 2 > len(selection.columns) else fixed
    for section in sections:
        if listed and section is listed[0]:
            yield _by_choice(listed, table, join)
        elif not any(section is each for each in listed):
            yield _by_roll(section, table, join)
    yield from map(Line, tables.trigger_notes(selection.columns, only_unusual=not in_full))
    if in_full:
        notes = [Line(note, "- ") for note in tables.footnotes(table)]
        words = [(mark(marks.CASE, word), said) for word, said in tables.words_explained(table)]
        if notes:
            yield from (BLANK, *notes)
        if words:
            yield BLANK
            yield _labelled(["Word", "Meaning"], words, False)


def listing(entries: Sequence[tuple[Table, str]]) -> Iterator[Block]:
    """Each table with the place where it lives, which is never broken across lines."""
    indent = min(widest(table.name for table, _ in entries), screen.width() // 4) + 2
    for table, place in entries:
        title = f"{mark(marks.TITLE, table.title)} · {tables.dice_of(table)}"
        yield Line(title, mark(marks.KEY, table.name) + " " * max(2, indent - widest([table.name])))
        room = screen.width() - indent
        words = (w.replace("|", "| ") if len(w) > room else w for w in vocabulary_summary(table))
        for text in filter(None, [" ".join(words), mark(marks.ASIDE, place)]):
            yield Line(text, " " * indent)


def headings(columns: Sequence[Column]) -> list[str]:
    return ["\n".join(column.headings) for column in columns]


def _by_roll(section: Section, table: Table, join: _Join) -> Tabular:
    is_default = section.column and table.are_defaults(section.column.when)
    heading = "Result" if is_default else capitalised(section.heading)
    rows = [(mark(marks.KEY, range_text(spans)), join(text)) for spans, _, text in section.entries]
    ruling = [("", ruling)] if (ruling := column_ruling(section.column)) else []
    return _labelled([section.roll, heading], rows + ruling, True)


def _by_choice(sections: Sequence[Section], table: Table, join: _Join) -> Tabular:
    rows = [
        (
            mark(marks.KEY, each.heading)
            + (f", {range_text(spans)} on the {each.roll}" if spans else ""),
            join([*text, column_ruling(each.column)]),
        )
        for each in sections
        for spans, _, text in each.entries
    ]
    choices = ", ".join(name for name, given in table.inputs.items() if given.choices)
    return _labelled([capitalised(choices), "Result"] if len(rows) > 1 else [], rows, True)


def _labelled(header: Sequence[str], rows: Sequence[Sequence[str]], is_boxed: bool) -> Tabular:
    labels = [*header[:1], *(row[0] for row in rows)]
    width = min(max(widest_word(labels), min(widest(labels), 10)), screen.width() // 2)
    return Tabular(header, rows, [width, None], is_boxed)


def _case_a_line(paragraphs: Sequence[str]) -> str:
    """A title alone would waste a line, so the first case follows it."""
    first, *rest = [each for each in paragraphs if each] or [""]
    is_title = (
        first.startswith(marks.TITLE) and first.count(marks.END) == 1 and first.endswith(marks.END)
    )
    return (first + (" " if is_title else "\n") + "\n".join(rest)).strip()


def _matrix(matrix: Matrix, colours: Mapping[str, str]) -> Iterator[Tabular]:
    """Cells have titles where there is room. Columns that do not fit go in a further grid."""
    room = min(screen.columns() or 80, _WIDEST_CHART)
    first = widest([matrix.roll, *matrix.ranges])
    left = room - first - _RULE - 1
    fitting = (
        most
        for most in _TITLE_WIDTHS
        if sum(_width(column, most) + _RULE for column in matrix.columns) <= left
    )
    most = next(fitting, 0 if _has_letters(matrix) else _TITLE_WIDTHS[-1])
    has_titles = bool(most)
    parts: list[list[tuple[Column, int]]] = []
    for column in matrix.columns:
        width = _width(column, most)
        if not parts or sum(size + _RULE for _, size in parts[-1]) + width + _RULE > left:
            parts.append([])
        parts[-1].append((column, width))
    labels = [mark(marks.KEY, label) for label in matrix.ranges]
    for columns, widths in (zip(*part, strict=True) for part in parts):
        cells = [[_cell(r, has_titles, colours) for r in column.results] for column in columns]
        header, rows = [matrix.roll, *headings(columns)], list(zip(labels, *cells, strict=True))
        yield Tabular(header, rows, [first, *widths], True, room, None if has_titles else 1)


def _legend(matrix: Matrix, colours: Mapping[str, str], join: _Join) -> Tabular:
    rows = []
    for _, result, (first, *rest) in matrix.legend:
        is_titled = bool(result.title and not letter(result.id))
        # A title that stands in the key's place is not said again beside it.
        text = [first.partition(marks.END)[2].strip() if is_titled else first, *rest]
        rows.append((_cell(result, is_titled, colours), join(list(filter(None, text)))))
    keys = [key.plain for key, _ in rows]
    return Tabular([], rows, [max(min(widest(keys), 14), widest_word(keys)), None])


def _has_letters(matrix: Matrix) -> bool:
    return all(letter(entry.result.id) for entry in matrix.legend)


def _text(result: Result, has_title: bool) -> str:
    parts = [letter(result.id), result.title if has_title else ""]
    return " ".join(filter(None, parts)) or result.id


def _width(column: Column, most_for_a_title: int) -> int:
    texts = {_text(result, bool(most_for_a_title)) for result in column.results}
    return max(min(widest(texts), most_for_a_title), widest_word([*texts, *column.headings]))


def _cell(result: Result, has_title: bool, colours: Mapping[str, str]) -> Text:
    colour = colours.get(first_kind(result) or "", "dim" if colours else "")
    return styled(_text(result, has_title), colour if has_title else f"bold {colour}")
