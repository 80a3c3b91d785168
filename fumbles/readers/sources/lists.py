"""Lines to grids: each numbered list as two columns, with its title and without page furniture."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fumbles.readers.cells import NOTE, Cell, Cells, Grid, follows, joined
from fumbles.readers.headers import COMMON_SIDES, heads_part, stated_dice
from fumbles.readers.sources import plain_lists
from fumbles.readers.sources.list_lines import TextLine
from fumbles.readers.sources.numbering import Run, runs
from fumbles.readers.sources.plain_lists import Headings
from fumbles.readers.sources.tally import Tally
from fumbles.readers.sources.titles import is_header, preface, titles_above

_TABLE_WORDS = re.compile(r"(?i)fumble|crit|mishap|misfire|botch|table|chart")
_SUBHEADING = re.compile(r"(?:\d+ )?[A-Z][^\s\d:]*(?: [A-Z][^\s\d:]*){0,3}(?<=\w)(?: \d+)?")
_LABELLED = re.compile(r"[A-Z][\w .]{1,20}: ")
_PAGE_NUMBER = re.compile(
    r"(?i)[-–—\[ ]*(?:(?:page|seite|p\.) ?)?\d{1,4}(?: (?:of|/) \d+)?[-–—\] ]*"
)


def grids(
    lines: Sequence[TextLine], headings: Headings, has_name: bool, tally: Tally, is_whole: bool
) -> Iterator[Grid]:
    """`has_name` is set where a heading names what is here, and `is_whole` where this is all."""
    found = list(runs(lines))
    if is_whole and _has_no_numbering(lines, found):
        yield Grid(headings, [[line.cell] for line in lines if line.whole], "prose")
        yield from plain_lists.bare(lines, headings)
        return
    tails = [run.lines[run.rows[-1] + 1 if run.rows else 0 :] for run in found]
    only_bold = has_name and sum(len(run.rows) > 1 for run in found) < 2
    titles = [
        # What seemed a list of one row may be a title that starts with a number.
        titles_above(run.lines, None, only_bold)
        if len(run.rows) < 2
        else titles_above(tail, run.lines[run.rows[-1]], only_bold)
        for run, tail in zip(found[:-1], tails, strict=False)
    ]
    for index, (run, tail) in enumerate(zip(found, tails, strict=True)):
        cut = titles[index][0].cell if index < len(titles) and titles[index] else None
        own = tail[: next((n for n, line in enumerate(tail) if line.cell is cut), len(tail))]
        if run.rows and run.lines[0].cell is not cut:
            ending = _own_ending(run, own)
            grid = _numbered(run, ending, titles[index - 1], headings, tally)
            yield grid._replace(preface=preface(tails[index - 1]))
            own = own[len(ending) :]
        yield Grid(headings, [[line.whole_cell] for line in own if line.whole], "prose")
        yield from plain_lists.bulleted(own, headings, has_name)


def _has_no_numbering(lines: Sequence[TextLine], found: Sequence[Run]) -> bool:
    """Whether any numbers that start a line are only amounts, as in `2 teeth are lost`."""
    rows = [run.lines[place] for run in found for place in run.rows]
    written = [line for line in lines if line.whole]
    are_amounts = all(line.style == " " and line.text[:1].islower() for line in rows)
    run_on = any(follows(above.high, below.low) for above, below in pairwise(rows))
    is_few = are_amounts and not run_on and len(rows) * 2 < len(written)
    return is_few and not any(line.is_bullet for line in written)


def may_be_prose(rows: Sequence[TextLine], names: Sequence[str]) -> bool:
    """Whether a list may be steps, or amounts such as `- 6 torches`, and no table to roll on."""
    name = " ".join(names)
    if stated_dice(name) or (_TABLE_WORDS.search(name) and len(rows) > 3):
        return False
    if all(line.low == line.high for line in rows) and rows[0].style in ".)":
        return len(rows) not in COMMON_SIDES[1:]
    highs = {line.high for line in rows}
    follow_on = sum(line.low is not None and line.low - 1 in highs for line in rows)
    return follow_on * 2 < len(rows) - 1 or (len(rows) > 1 and not follow_on)


def _numbered(
    run: Run, ending: list[TextLine], above: list[TextLine], headings: Headings, tally: Tally
) -> Grid:
    header = next((line for line in above if is_header(line)), None)
    titles = [line.whole for line in above if not is_header(line)]
    names = _at_gaps(header.cell) if header else []
    if header and len(names) < 3:
        names = [header.cell.with_text(text) for text in [*header.whole.split(maxsplit=1), ""][:2]]
        titles = titles or [cell.text for cell in names[1:] if not heads_part(cell.text)]
    repeated = {_without_digits(line.whole) for line in above}
    rows: list[Cells] = [names] if names else []
    for start, end in pairwise([*run.rows, run.rows[-1] + 1 + len(ending)]):
        line, *wrapped = run.lines[start:end]
        texts, subheadings = _sorted_out(line, wrapped, repeated, start == run.rows[-1])
        text = joined([line.rest, *texts])
        row = [line.roll_cell, *(_at_gaps(text) if len(names) > 2 else [text])]
        tally.reserve(len(row), line.cell.line)
        tally.add([line.roll, text.text], line.cell.line)
        rows += [row, *subheadings]
    numbered = [run.lines[place] for place in run.rows]
    doubtful = may_be_prose(numbered, [*headings[-1:], *(line.whole for line in above)])
    return Grid(headings, rows, "list", doubtful, titles=tuple(filter(None, titles)))


def _sorted_out(
    row: TextLine, wrapped: list[TextLine], repeated: set[str], is_last: bool
) -> tuple[list[Cell], list[Cells]]:
    """The rest of a row's text, and any subheadings. Page numbers and running heads are dropped."""
    texts: list[Cell] = []
    subheadings: list[Cells] = []
    for above, line in pairwise([row, *wrapped]):
        is_page_number = _PAGE_NUMBER.fullmatch(line.whole) and not above.is_cut_off
        if not line.whole or is_page_number or _without_digits(line.whole) in repeated:
            continue
        stands_apart = above.ends_sentence or not above.whole
        has_text = bool(row.text or texts) and line.indent <= row.indent
        if stands_apart and has_text and not is_last and _SUBHEADING.fullmatch(line.whole):
            subheadings.append([line.cell])
        else:
            texts.append(line.whole_cell)
    return texts, subheadings


def _own_ending(run: Run, tail: list[TextLine]) -> list[TextLine]:
    """The lines after a list's last row that are still that row's."""
    last = run.lines[run.rows[-1]]
    # Where no other row has a second line, one with a label of its own is a note on the table.
    is_unwrapped = sum(bool(line.whole) for line in run.lines[: run.rows[-1]]) < len(run.rows)
    # A row that is only a name has its text in the next paragraph.
    is_apart, wants_text = False, last.rest.bold[:1] == (last.text,) or not last.text
    for index, line in enumerate(tail):
        is_apart = is_apart or not (line.whole or wants_text)
        wants_text &= not line.whole
        is_note = NOTE.match(line.whole) or (is_unwrapped and _LABELLED.match(line.whole))
        if line.whole and line.indent <= last.indent + 1 and (is_apart or is_note):
            return tail[:index]
    return tail


def _at_gaps(cell: Cell) -> list[Cell]:
    return [cell.with_text(text) for text in re.split(r" {2,}", cell.text)]


def _without_digits(text: str) -> str:
    return re.sub(r"\d+\W*$|^\W*\d+ ", "", text[:200]).strip().casefold() or text
