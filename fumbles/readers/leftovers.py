"""Looks for a table that was not read, so that a roll on another never hides it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from fumbles.errors import Problem
from fumbles.hints import Option
from fumbles.readers.blocks import Block, Candidate
from fumbles.readers.cells import Cell, Form, Grid, follows
from fumbles.readers.found import Contents
from fumbles.spans import Text
from fumbles.text import quoted, slug

_FUMBLE_WORDS = r"(?i)fumble|mishap|misfire|botch|blunder|critical (?:miss|fail)"
_FEWEST_ROWS = 4
# A number or a range, at the start of a line or before a capital.
_ROLL = re.compile(
    r"^\W{0,3}(\d{1,5}(?: ?[-–] ?\d{1,5})?)\b|\b(\d{1,5}(?:[-–]\d{1,5})?)[.:)]? [A-Z]"
)


def unread_rows(contents: Contents, file: str) -> list[Problem]:
    """A warning for the first place where prose holds ranges that follow on like a table's."""
    for grid in contents:
        if isinstance(grid, Grid) and grid.form is Form.PROSE and (start := _first_row_in(grid)):
            cause = "these lines may be a table, but were not read as one"
            advice = "start each row on a new line, like '1-3: You slip'"
            return [Problem(file, start.line, start.column, f"{cause}; {advice}")]
    return []


def passed_over(candidates: Sequence[Candidate], picked: Candidate, file: str) -> list[Problem]:
    """A warning for the first list that is named for fumbles, if the picked table is not."""
    if _speaks_of_fumbles(picked.headings):
        return []
    for other in candidates:
        is_long_enough = isinstance(other, Block) and len(other.rows) >= _FEWEST_ROWS
        if is_long_enough and _speaks_of_fumbles([other.name]):
            cause = f"{quoted(other.name)} may be a table too"
            advice = Text("to roll on it, add ", Option("table", slug(other.name)))
            return [Problem(file, other.line, 1, Text(f"{cause}; ", advice))]
    return []


def _speaks_of_fumbles(names: Iterable[str]) -> bool:
    return re.search(_FUMBLE_WORDS, " ".join(names)) is not None


def _first_row_in(prose: Grid) -> Cell | None:
    for above, below in pairwise(_rolls_in(prose)):
        has_a_range = above.low != above.high or below.low != below.high
        if above.low == 1 and has_a_range and follows(above.high, below.low):
            return above
    return None


def _rolls_in(prose: Grid) -> Iterator[Cell]:
    for [line] in prose.rows:
        for match in _ROLL.finditer(line.text):
            yield line.with_text(match[1] or match[2])
