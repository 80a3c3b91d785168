"""Makes grids of the lists in a stretch of lines, each with its title and without page furniture.

A numbered list becomes two columns. Bullets, bare lines and paragraphs become one. All other lines
are handed over as prose, which may hold the legend of the table above.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, groupby, pairwise, takewhile

from fumbles.readers.cells import Cell, Form, Grid, Row, follows, is_note, joined
from fumbles.readers.documents.lines import Line, Style
from fumbles.readers.documents.numbering import Run, find_runs
from fumbles.readers.documents.titles import is_header, preface, titles_above
from fumbles.readers.headers import COMMON_SIDES, heads_part, stated_dice
from fumbles.readers.tally import Tally

# A tidy list needs none of these, so they are left for `re` to compile on first use.
_TABLE_WORDS = r"(?i)fumble|crit|mishap|misfire|botch|table|chart"
# Up to six words with capitals, and perhaps a page number on either side.
_SUBHEADING = r"(?:\d+ )?[A-Z][^\s\d:]*(?: [A-Z][^\s\d:]*){0,5}(?<=\w)(?: \d+)?"
# A start such as `House rule: `.
_LABEL = r"[A-Z][\w .]{1,20}: "
# `42`, `- 42 -` or `Page 4 of 9`.
_PAGE_NUMBER = r"(?i)[-–—\[ ]*(?:(?:page|seite|p\.) ?)?\d{1,4}(?: (?:of|/) \d+)?[-–—\] ]*"
_NUMBER_AT_EITHER_END = r"\d+\W*$|^\W*\d+ "
_GAP_BETWEEN_COLUMNS = r" {2,}"

_LONGEST_RUNNING_HEAD = 200
_LINES_KEPT_ABOVE_BULLETS = 20
# A list of four is as likely to be steps as to be a d4.
_TELLING_LENGTHS = [sides for sides in COMMON_SIDES if sides > 4]


def list_grids(
    lines: Sequence[Line],
    headings: tuple[str, ...],
    tally: Tally,
    *,
    has_name: bool,
    is_whole: bool,
) -> Iterator[Grid]:
    """Make a grid of each list in `lines`, and of the prose between them.

    `has_name` is set where a heading names what is here, and `is_whole` where this is all of it.
    """
    runs = find_runs(lines)
    if is_whole and _has_no_numbering(lines, runs):
        yield _prose(lines, headings)
        yield from _bare_lines(lines, headings)
        return

    lists = sum(len(run.places) > 1 for run in runs)
    only_bold = has_name and lists < 2
    titles: list[Line] = []
    introduction = ""
    for run in runs:
        next_titles = []
        if run is not runs[-1]:
            next_titles = _titles_of_the_next(run, only_bold=only_bold)
        after = _up_to_the_titles(run.tail, next_titles)
        if run.places and not _starts_with(next_titles, run.lines[0]):
            ending = _ending_of_the_last_row(run, after)
            grid = _numbered_list(run, ending, titles, headings, tally)
            yield grid._replace(preface=introduction)
            after = after[len(ending) :]
        yield _prose(after, headings)
        yield from _bulleted_lists(after, headings, only_bold=has_name)
        titles = next_titles
        introduction = preface(run.tail)


def may_be_prose(rows: Sequence[Line], names: Sequence[str]) -> bool:
    """Whether a list may be steps, or amounts such as `- 6 torches`, and no table to roll on."""
    name = " ".join(names)
    if stated_dice(name):
        return False
    if len(rows) > 3 and re.search(_TABLE_WORDS, name):
        return False
    are_single_numbers = all(line.low == line.high for line in rows)
    if are_single_numbers and rows[0].style in (Style.STOP, Style.BRACKET):
        return len(rows) not in _TELLING_LENGTHS
    highs = {line.high for line in rows}
    following_on = sum(line.low is not None and line.low - 1 in highs for line in rows)
    return following_on * 2 < len(rows) - 1


def _has_no_numbering(lines: Sequence[Line], runs: Sequence[Run]) -> bool:
    """Whether any numbers that start a line are only amounts, as in `2 teeth are lost`."""
    rows = list(chain.from_iterable(run.rows for run in runs))
    written = [line for line in lines if line.whole]
    if len(rows) * 2 >= len(written) or any(line.is_bullet for line in written):
        return False
    are_amounts = all(line.reads_as_an_amount for line in rows)
    run_on = any(follows(above.high, below.low) for above, below in pairwise(rows))
    return are_amounts and (not run_on or _stand_among_sentences(lines, rows))


def _stand_among_sentences(lines: Sequence[Line], rows: Sequence[Line]) -> bool:
    """Whether the first row's paragraph goes on with more new sentences than there are rows."""
    from_the_first = dropwhile(lambda line: line.cell is not rows[0].cell, lines)
    paragraph = takewhile(lambda line: bool(line.whole), from_the_first)
    return sum(line.whole[0].isupper() for line in paragraph) > len(rows)


def _prose(lines: Sequence[Line], headings: tuple[str, ...]) -> Grid:
    rows = [[line.whole_cell] for line in lines if line.whole]
    return Grid(rows, Form.PROSE, headings)


def _titles_of_the_next(run: Run, *, only_bold: bool) -> list[Line]:
    """The lines at the end of `run` that name the list after it."""
    if len(run.places) < 2:
        # What seemed a list of one row may be a title that starts with a number.
        return titles_above(run.lines, only_bold=only_bold)
    return titles_above(run.tail, only_bold=only_bold, row_above=run.last_row)


def _up_to_the_titles(lines: list[Line], titles: list[Line]) -> list[Line]:
    return list(takewhile(lambda line: not _starts_with(titles, line), lines))


def _starts_with(titles: list[Line], line: Line) -> bool:
    return bool(titles) and titles[0] is line


def _ending_of_the_last_row(run: Run, after: list[Line]) -> list[Line]:
    """The lines after a list's last row that are still that row's."""
    last = run.last_row
    # Where no other row has a second line, one with a label of its own is a note on the table.
    written_above = sum(bool(line.whole) for line in run.lines[: run.places[-1]])
    rows_are_single_lines = written_above < len(run.places)
    # A row that is only a name has its text in the next paragraph.
    wants_text = last.text in ("", last.text_cell.first_bold)
    is_apart = False
    for index, line in enumerate(after):
        if not line.whole:
            is_apart = is_apart or not wants_text
            continue
        is_all_its_text = wants_text and not last.text
        wants_text = False
        if is_all_its_text or line.indent > last.indent + 1:
            continue
        has_a_label = rows_are_single_lines and re.match(_LABEL, line.whole)
        if is_apart or has_a_label or is_note(line.whole):
            return after[:index]
    return after


def _numbered_list(
    run: Run, ending: list[Line], above: list[Line], headings: tuple[str, ...], tally: Tally
) -> Grid:
    """Make a grid of a run. `above` are the lines with its titles and its header."""
    header = _header_row(above)
    has_columns = len(header) > 2
    titles = [line.whole for line in above if not is_header(line)]
    if len(header) == 2 and not titles:
        _, over_texts = header
        if over_texts.text and not heads_part(over_texts.text):
            titles = [over_texts.text]

    rows: list[Row] = []
    if header:
        rows.append(header)
    running_heads = {_without_page_number(line.whole) for line in above}
    end_of_list = run.places[-1] + 1 + len(ending)
    for start, end in pairwise([*run.places, end_of_list]):
        line = run.lines[start]
        text, subheadings = _row_text(
            run.lines[start:end], running_heads, is_last=end == end_of_list
        )
        if has_columns:
            row = [line.roll_cell, *_split_at_gaps(text)]
        else:
            row = [line.roll_cell, text]
        tally.reserve(len(row), line.cell.line)
        tally.add_row([line.roll, text.text], line.cell.line)
        rows += [row, *subheadings]

    names = [*headings[-1:], *(line.whole for line in above)]
    is_doubtful = may_be_prose(run.rows, names)
    return Grid(rows, Form.LIST, headings, titles=tuple(titles), is_doubtful=is_doubtful)


def _header_row(above: list[Line]) -> Row:
    """The header among the lines above a list: in columns if it has gaps, or else in two cells."""
    line = next(filter(is_header, above), None)
    if line is None:
        return []
    cells = _split_at_gaps(line.cell)
    if len(cells) > 2:
        return cells
    over_rolls, *rest = line.whole.split(maxsplit=1)
    return [line.cell.with_text(over_rolls), line.cell.with_text("".join(rest))]


def _row_text(
    lines: list[Line], running_heads: set[str], *, is_last: bool
) -> tuple[Cell, list[Row]]:
    """The text of one row's lines, and any subheadings after it. Page furniture is dropped."""
    row = lines[0]
    wrapped: list[Cell] = []
    subheadings: list[Row] = []
    for above, line in pairwise(lines):
        if not line.whole or _is_page_furniture(line, above, running_heads):
            continue
        may_be_over = bool(row.text or wrapped) and not is_last
        if may_be_over and line.indent <= row.indent and _is_a_subheading(line, above):
            subheadings.append([line.cell])
        else:
            wrapped.append(line.whole_cell)
    return joined([row.text_cell, *wrapped]), subheadings


def _is_page_furniture(line: Line, above: Line, running_heads: set[str]) -> bool:
    if re.fullmatch(_PAGE_NUMBER, line.whole) and not above.is_cut_off:
        return True
    return _without_page_number(line.whole) in running_heads


def _is_a_subheading(line: Line, above: Line) -> bool:
    is_after_a_page = re.fullmatch(_PAGE_NUMBER, above.whole) is not None
    stands_apart = above.ends_sentence or not above.whole or is_after_a_page
    return stands_apart and re.fullmatch(_SUBHEADING, line.whole) is not None


def _without_page_number(text: str) -> str:
    """A line in the form in which it is compared with a title, which each page may repeat."""
    words = re.sub(_NUMBER_AT_EITHER_END, "", text[:_LONGEST_RUNNING_HEAD])
    return words.strip().casefold() or text


def _split_at_gaps(cell: Cell) -> Row:
    return [cell.with_text(text) for text in re.split(_GAP_BETWEEN_COLUMNS, cell.text)]


def _bulleted_lists(
    lines: list[Line], headings: tuple[str, ...], *, only_bold: bool
) -> Iterator[Grid]:
    """Make a grid of each list of bullets with no numbers."""
    index = 0
    while index < len(lines):
        if not lines[index].is_bullet:
            index += 1
            continue
        above = lines[max(0, index - _LINES_KEPT_ABOVE_BULLETS) : index]
        items = _bulleted_items(lines, start=index)
        rows = [[_item_text(item)] for item in items]
        yield _unnumbered_list(rows, above, headings, only_bold=only_bold)
        index += sum(map(len, items))


def _bulleted_items(lines: list[Line], start: int) -> list[list[Line]]:
    """The lines of each item, in the list whose first bullet is at `start`."""
    first = lines[start]
    items = [[first]]
    for index in range(start + 1, len(lines)):
        line = lines[index]
        is_wrapped = not line.is_bullet and lines[index - 1].is_cut_off
        if not line.whole or line.indent > first.indent or is_wrapped:
            items[-1].append(line)
        elif line.is_bullet:
            items.append([line])
        else:
            break
    return items


def _item_text(item: list[Line]) -> Cell:
    first, *rest = item
    return joined([first.cell, *(line.whole_cell for line in rest)])


def _bare_lines(lines: Sequence[Line], headings: tuple[str, ...]) -> Iterator[Grid]:
    """Each paragraph is a result. But where one has most of the lines, each of its lines is."""
    paragraphs = _paragraphs(lines)
    longest = max(paragraphs, key=len)
    results = paragraphs
    above: list[Line] = []
    if len(longest) > 2 and len(longest) * 2 > sum(map(len, paragraphs)):
        results = _unwrapped(longest)
        above = [line for line in lines if line.cell.line < longest[0].cell.line]
    if len(results) > 2:
        rows = [[_item_text(result)] for result in results]
        yield _unnumbered_list(rows, above, headings, only_bold=False)


def _paragraphs(lines: Sequence[Line]) -> list[list[Line]]:
    groups = groupby(lines, key=lambda line: bool(line.whole))
    return [list(group) for is_written, group in groups if is_written]


def _unwrapped(paragraph: list[Line]) -> list[list[Line]]:
    """Each line, together with any that only go on with it."""
    results = [[paragraph[0]]]
    for above, line in pairwise(paragraph):
        if above.is_cut_off and not line.whole[0].isupper():
            results[-1].append(line)
        else:
            results.append([line])
    return results


def _unnumbered_list(
    rows: list[Row], above: list[Line], headings: tuple[str, ...], *, only_bold: bool
) -> Grid:
    titles = tuple(line.whole for line in titles_above(above, only_bold=only_bold))
    return Grid(rows, Form.LIST, headings, titles, preface(above), is_doubtful=True)
