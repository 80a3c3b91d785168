"""Tells which lines are the rows of a numbered list, and where one list ends and another starts.

A line that starts with a roll is a row. But a bare number may only be a page's, or a wrapped
sentence's, so that starts a row only where the list lacks it.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from fumbles.readers.cells import follows
from fumbles.readers.lines import MARKS, NESTED, SPACE, Line, Numbered, numbered

Run = dict[int, Numbered]
"""The rows of a list, by their places among the lines."""

# A roll that was mistyped or put in words, such as `3_4`, `l5`, `six` or `A perfect 10`.
_MISTYPED = r"\d[\d_/\\|.,;-]*\d|[Ol]\d|\dO"
_IN_WORDS = r"[a-z]{1,8}|(?:\w+ ){1,3}\d+"
_LONGEST_ABBREVIATION = 5


def runs_in(lines: list[Line]) -> Iterator[Run]:
    """The rows of each numbered list."""
    starts = numbered([line.cell for line in lines])
    done = -1
    for top, first in enumerate(starts):
        if top <= done or first is None:
            continue
        # Among sentences, `2 teeth are lost` starts no list.
        is_an_amount = first.reads_on and not first.roll.is_range
        if is_an_amount and starts[top + 1 : top + 2] == [None]:
            below = lines[top + 1]
            if below.text[0].isupper() and not below.goes_on_from(lines[top]):
                continue
        run, doubtful = _run_from(top, first, lines, starts)
        rows = _without_strays(run, doubtful)
        # One row alone under a heading may be the end of a table above.
        if len(rows) < 2 and len(lines) > 1:
            done = max(run)
            continue
        yield rows
        # What is nested under the last row is its text, as it is for the others.
        done = max(rows)
        nested = lines[done].indent + NESTED
        while done + 1 < len(lines) and lines[done + 1].indent >= nested:
            done += 1


def _run_from(
    top: int, first: Numbered, lines: list[Line], starts: list[Numbered | None]
) -> tuple[Run, set[int]]:
    """The lines that may be rows, up to where another list starts, and those of them in doubt."""
    run = {top: first}
    doubtful = set()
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
        is_next = follows(run[last].roll, start.roll)
        if deeper > NESTED or (deeper == NESTED and not is_next):
            continue

        is_after_text = place > last + 1
        restarts = start.roll.low in (1, first.roll.low) and (is_after_text or is_after_a_blank)
        if not line.is_bullet and _may_be_text(start, first, is_wrapped):
            doubtful.add(place)
            # A lone 1 is a page's number if the list goes on after it.
            after = next(
                filter(None, (starts[later] for later in range(place + 1, len(lines)))), first
            )
            is_alone = not (is_wrapped or start.rest.text)
            starts_another = restarts and is_alone and not follows(run[last].roll, after.roll)
        else:
            differs = (start.mark, line.is_bullet) != (first.mark, lines[top].is_bullet)
            goes_back = is_after_text and start.roll.low <= run[last].roll.high
            starts_another = restarts or (is_after_a_blank and (differs or goes_back))
        if starts_another and not is_next:
            break
        run[place] = start
        if is_next or place not in doubtful:
            last, is_after_a_blank = place, False
    return run, doubtful


def _may_be_text(start: Numbered, first: Numbered, is_wrapped: bool) -> bool:
    """Whether a line is like `42`, `1-4 rounds`, `-2 Penalty` or `42 THE HANDBOOK`."""
    if start.mark != SPACE or start.roll.is_range:
        return is_wrapped and start.reads_on and not first.reads_on
    text = start.rest.text
    is_a_footer = text.isupper() and len(text) > _LONGEST_ABBREVIATION
    is_a_penalty = start.roll.low < 0 < first.roll.low
    reads_on = is_wrapped or (start.reads_on and not first.reads_on)
    return not text or reads_on or is_a_penalty or is_a_footer


def _unreadable(line: Line, first: Line, mark: str) -> Numbered | None:
    """The line as a row whose roll cannot be read, so that it is reported and not swallowed."""
    if line.is_bullet and first.is_bullet:
        found = re.match("([^:]+)", line.text)
    else:
        roll = _MISTYPED if mark in (SPACE, ",") else f"{_MISTYPED}|{_IN_WORDS}"
        found = re.match(f"({roll})(?:{MARKS[mark].pattern})[A-Z]", line.text)
    return Numbered(line.cell.with_text(found[1]), ":", line.cell) if found else None


def _without_strays(run: Run, doubtful: set[int]) -> Run:
    """The rows of a run: those that are in no doubt, and those that the list would lack."""
    top, *others = run
    sure = [start.roll for place, start in run.items() if place not in doubtful]
    lows, highs = {roll.low for roll in sure}, {roll.high for roll in sure}
    rows = {top: run[top]}
    last = run[top].roll
    for place, following in pairwise([*others, top]):
        roll, text, after = run[place].roll, run[place].rest.text, run[following].roll
        leads_on = text[:1].isupper() and follows(roll, after)
        fills_a_gap = bool(text) and roll.low - 1 in highs and roll.low < last.low
        is_lacking = roll.low not in lows and roll.low != after.low
        if place not in doubtful or (
            is_lacking and (follows(last, roll) or leads_on or fills_a_gap)
        ):
            rows[place] = run[place]
            lows.add(roll.low)
            highs.add(roll.high)
            last = roll
    return rows
