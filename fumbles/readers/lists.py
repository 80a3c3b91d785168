"""Finds the lists in lines of text.

A line that starts with a roll is a row, and the lines under it are the rest of its text. A bare
number may only be a page's, or a wrapped sentence's, so that starts a row only where the list
lacks it.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from fumbles.readers.cells import Cell, Grid, Kind, follows, joined, mostly
from fumbles.readers.grids import unnumbered
from fumbles.readers.lines import GAP, MARKS, SPACE, Line, Numbered, Preamble, numbered, preamble

_Rows = dict[int, Numbered]
"""The rows of a list, by their places among the lines."""

# A roll that was mistyped or put in words, such as `3_4`, `l5`, `six` or `A perfect 10`.
_MISTYPED = r"\d[\d_/\\|.,;-]*\d|[Ol]\d|\dO"
_IN_WORDS = r"[a-z]{1,8}|(?:\w+ ){1,3}\d+"
_ROLL_IN_TEXT = re.compile(r"(?<!\S)(\d{1,5}(?: ?[-–] ?\d{1,5})?)[.:)]?\s+(?=[A-Z])")
_PAGE_NUMBER = re.compile(r"(?i)[-–—\[ ]*(?:(?:page|seite|p\.) ?)?\d+(?: (?:of|/) \d+)?[-–—\] ]*")
_SUBHEADING = re.compile(r"(?:\d+ )?[A-Z][^\s\d:]*(?: [A-Z—–-][^\s\d:]*){0,5}(?<=\w)(?: \d+)?")
_LABEL = re.compile(r"[A-Z][\w .]{1,20}: ")
_NESTED = 2
_RUN_TOGETHER = (
    "several rows seem to share this line, as when a PDF has two columns; "
    "put each on a line of its own, like '1-3: You slip'"
)


def lists_in(lines: list[Line]) -> list[Grid]:
    """A grid for each list in `lines`, with numbers or with bullets."""
    runs = list(_numbered_runs(lines))
    # The lines between two lists are shared out: the second's title first, then the first's text.
    # A row that is only a roll has its text on the next line, which is then no title.
    starts = [0, *(max(rows) + (1 if rows[max(rows)].rest.text else 2) for rows in runs)]
    aboves = [preamble(lines, start, min(rows)) for start, rows in zip(starts, runs, strict=False)]
    ends = [*(above.top for above in aboves), len(lines)]

    grids = list(_unnumbered_lists(lines[: ends[0]]))
    for rows, above, end in zip(runs, aboves, ends[1:], strict=True):
        last = _end_of_list(lines, rows, end)
        grids.append(_numbered_list(lines, rows, last, above))
        grids += _unnumbered_lists(lines[last:end])
    return grids


def _numbered_runs(lines: list[Line]) -> Iterator[_Rows]:
    starts = numbered([line.cell for line in lines])
    place = 0
    while place < len(lines):
        first = starts[place]
        # Among sentences, `2 teeth are lost` starts no list.
        is_among_sentences = (
            starts[place + 1 : place + 2] == [None] and lines[place + 1].text[0].isupper()
        )
        if first and not (first.reads_on and is_among_sentences):
            rows = _without_strays(_run_from(place, first, lines, starts), lines)
            # One row alone under a heading may be the end of a table above.
            if len(rows) > 1 or len(lines) == 1:
                yield rows
                place = max(rows)
        place += 1


def _run_from(top: int, first: Numbered, lines: list[Line], starts: list[Numbered | None]) -> _Rows:
    """The lines from `top` on that may be rows, up to where another list starts."""
    rows = {top: first}
    last = top
    is_after_a_blank = False
    for place in range(top + 1, len(lines)):
        line = lines[place]
        is_after_a_blank |= line.is_apart
        is_wrapped = line.goes_on_from(lines[place - 1])
        deeper = line.indent - lines[last].indent
        start = starts[place]
        if not (start or is_wrapped or is_after_a_blank or deeper > 0):
            start = _unreadable(line, lines[top], first.mark)
        if start is None:
            continue
        is_next = follows(rows[last].roll, start.roll)
        if deeper > _NESTED or (deeper == _NESTED and not is_next):
            continue

        is_bare = start.mark == SPACE and start.roll.low == start.roll.high
        may_be_text = is_bare and (is_wrapped or start.reads_on or not start.rest.text)
        is_after_text = place > last + 1
        restarts = start.roll.low in (1, first.roll.low) and (is_after_text or is_after_a_blank)
        differs = (start.mark, line.is_bullet) != (first.mark, lines[top].is_bullet)
        goes_back = is_after_text and start.roll.low <= rows[last].roll.high
        if may_be_text:
            starts_another = restarts and not (is_wrapped or start.rest.text)
        else:
            starts_another = restarts or (is_after_a_blank and (differs or goes_back))
        if starts_another and not is_next:
            break
        rows[place] = start
        if is_next or not may_be_text:
            last, is_after_a_blank = place, False
    return rows


def _unreadable(line: Line, first: Line, mark: str) -> Numbered | None:
    """The line as a row whose roll cannot be read, so that it is reported and not swallowed."""
    if line.is_bullet and first.is_bullet:
        pattern = "([^:]+)"
    elif mark in (SPACE, ","):
        pattern = f"({_MISTYPED})(?:{MARKS[mark].pattern})[A-Z]"
    else:
        pattern = f"({_MISTYPED}|{_IN_WORDS})(?:{MARKS[mark].pattern})[A-Z]"
    found = re.match(pattern, line.text)
    return found and Numbered(line.cell.with_text(found[1]), ":", line.cell)


def _without_strays(run: _Rows, lines: list[Line]) -> _Rows:
    """The rows of a run, less each bare number that may be text and that the list does not lack."""
    top, *others = run
    first = run[top]

    def may_be_text(place: int) -> bool:
        start, line = run[place], lines[place]
        if start.mark != SPACE or start.roll.low < start.roll.high or line.is_bullet:
            return False
        is_a_footer = start.rest.text.isupper() and len(start.rest.text) > len("PRONE")
        reads_on = (start.reads_on and not first.reads_on) or line.goes_on_from(lines[place - 1])
        return not start.rest.text or reads_on or is_a_footer or start.roll.low < 0 < first.roll.low

    doubtful = set(filter(may_be_text, others))
    taken = {start.roll.low for place, start in run.items() if place not in doubtful}
    rows = {top: first}
    last = first.roll
    for place, following in pairwise([*others, top]):
        start = run[place]
        roll, after = start.roll, run[following].roll
        if place in doubtful:
            leads_on = start.rest.text[:1].isupper() and follows(roll, after)
            fills_a_gap = roll.low - 1 in taken and roll.low < last.low and start.rest.text
            fits = follows(last, roll) or leads_on or fills_a_gap
            if not fits or roll.low in taken or roll.low == after.low:
                continue
        rows[place] = start
        taken.add(roll.low)
        last = roll
    return rows


def _end_of_list(lines: list[Line], rows: _Rows, limit: int) -> int:
    """Where the last row's text ends: with its paragraph, or at a note on the table."""
    last = max(rows)
    rest = rows[last].rest
    are_single_lines = last - min(rows) < len(rows)
    # A row that is only a roll or a bold name has its text on the next line.
    start = last + (2 if rest.text == rest.bold_start else 1)
    for place in range(start, limit):
        line = lines[place]
        is_a_note = line.cell.is_note or (are_single_lines and _LABEL.match(line.text))
        is_over = line.is_apart or is_a_note or _PAGE_NUMBER.fullmatch(line.text)
        if is_over and line.indent < lines[last].indent + _NESTED:
            return place
    return limit


def _numbered_list(lines: list[Line], rows: _Rows, end: int, above: Preamble) -> Grid:
    grid = Grid([], above.header, roll=0, titles=above.titles, preface=above.preface)
    has_columns = len(above.header) > 2
    for first, last in pairwise([*rows, end]):
        pieces = [rows[first].rest]
        for before, line in pairwise(lines[first:last]):
            is_a_page = _PAGE_NUMBER.fullmatch(line.text) and not line.goes_on_from(before)
            if is_a_page or line.is_header or line.text.rstrip("0123456789 ") in above.titles:
                continue
            has_text = pieces[-1].text != pieces[-1].bold_start
            is_over = has_text and (pieces[-1].ends_sentence or line.is_apart)
            is_between_rows = last < end and line.indent <= lines[first].indent
            if is_over and is_between_rows and _SUBHEADING.fullmatch(line.text):
                grid.subheadings.append(line.cell)
            else:
                pieces.append(line.whole)
        result = joined(pieces)
        texts = GAP.split(result.text) if has_columns else [result.text]
        grid.rows.append([rows[first].roll, *map(result.with_text, texts)])
    if _has_a_second_column(grid):
        grid.rows[0][1].fault = _RUN_TOGETHER
    grid.kind = kind_of(grid)
    return grid


def kind_of(grid: Grid) -> Kind:
    """Whether a numbered list is a chart, a mere count, or amounts such as `- 6 torches`."""
    rolls = grid.column(0)
    highs = {roll.high for roll in rolls}
    runs_on = mostly(roll.low - 1 in highs for roll in rolls[1:])
    if grid.header or (runs_on and any(roll.low < roll.high for roll in rolls)):
        return Kind.CHART
    return Kind.COUNTED if runs_on else Kind.ASIDE


def _has_a_second_column(grid: Grid) -> bool:
    """Whether the rows' texts hold, one each, the rolls that come after the last row's."""
    needed = grid.rows[-1][0]
    for row in grid.rows[: max(len(grid.rows) - 1, 2)]:
        inside = map(Cell, _ROLL_IN_TEXT.findall(row[1].text))
        second = next((roll for roll in inside if follows(needed, roll)), None)
        if second is None:
            return False
        needed = second
    return len(grid.rows) > 1


def _unnumbered_lists(lines: list[Line]) -> Iterator[Grid]:
    """Each list of bullets, and each line in which the rows of a table are run together."""
    place = 0
    while place < len(lines):
        line = lines[place]
        items = _bulleted_items(lines, place)
        if len(items) > 1:
            above = preamble(lines, 0, place)
            rows = [[joined([item[0].cell, *(each.whole for each in item[1:])])] for item in items]
            yield Grid(rows, kind=Kind.UNNUMBERED, titles=above.titles, preface=above.preface)
        rolls = list(map(Cell, _ROLL_IN_TEXT.findall(line.text)[:2]))
        if len(rolls) == 2 and rolls[0].low == 1 < rolls[0].high and follows(*rolls):
            row = [line.cell.with_text(line.text)]
            row[0].fault = _RUN_TOGETHER
            yield Grid([row], kind=Kind.UNNUMBERED)
        place += max(sum(map(len, items)), 1)


def _bulleted_items(lines: list[Line], top: int) -> list[list[Line]]:
    """The lines of each item, if a list of bullets starts at `top`."""
    items: list[list[Line]] = []
    for place in range(top, len(lines)):
        line = lines[place]
        if items and (line.indent > lines[top].indent or line.goes_on_from(lines[place - 1])):
            items[-1].append(line)
        elif line.is_bullet:
            items.append([line])
        else:
            break
    return items


def bare_lines(lines: list[Line]) -> list[Grid]:
    """Each paragraph is a result. But where one has most of the lines, each of its lines is."""
    worded = [line for line in lines if any(map(str.isalnum, line.text))]
    tops = [place for place, line in enumerate(worded) if line.is_apart or place == 0]
    bounds = [*tops, len(worded)]
    start, end = max(pairwise(bounds), key=lambda ends: ends[1] - ends[0], default=(0, 0))
    if end - start > 2 and (end - start) * 2 > len(worded):
        bounds = [
            place
            for place in range(start, end)
            if not (
                worded[place].goes_on_from(worded[place - 1]) and worded[place].text[0].islower()
            )
        ]
        bounds.append(end)
    results = [[joined([line.cell for line in worded[a:b]])] for a, b in pairwise(bounds)]
    above = preamble(worded, 0, bounds[0])
    grids = unnumbered(results) if len(results) > 2 else []
    for grid in grids:
        grid.kind, grid.titles, grid.preface = Kind.PROSE, above.titles + grid.titles, above.preface
    return grids
