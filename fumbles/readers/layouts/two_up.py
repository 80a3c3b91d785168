"""A long table cut into panels that stand side by side.

    d4  Effect     d4  Effect
    1   You slip.  3   You fall.
    2   You trip.  4   You spin.

Panels under different headers are different situations. A pasted page may have no cells, so
that the second panel's numbers stand inside the first one's text.
"""

import re
from itertools import chain, pairwise

from fumbles.readers.cells import Cell
from fumbles.readers.columns import read_as_one, read_situations
from fumbles.readers.sheet import Entry, Proposal, Sheet, SituationColumn
from fumbles.text import fold

# A number or a range in the middle of a line, with a word after it.
_SECOND_ROLL = re.compile(
    r"(?P<gap>\s+)(?P<roll>(?P<low>\d{1,9})(?: ?[-–] ?\d{1,9})?)[.:)]?\s+(?=[^\W\d_])"
)
_NARROWEST_SURE_GAP = 2


def propose(sheet: Sheet) -> Proposal | None:
    """Read each column of rolls, with the text to its right, as a panel."""
    sheet = sheet.with_ends_joined or sheet
    rolls = sheet.roll_columns()
    if len(rolls) > 1:
        return _in_columns(sheet, rolls)
    if rolls and len(sheet.used) == 2:
        return _inside_the_text(sheet, rolls[0])
    return None


def _in_columns(sheet: Sheet, rolls: list[int]) -> Proposal | None:
    texts_beside = {}
    for roll, end in pairwise([*rolls, sheet.used[-1] + 1]):
        texts_beside[roll] = [index for index in sheet.used if roll < index < end]
    if not all(texts_beside.values()):
        return None

    panels = [read_situations(sheet, roll, texts_beside[roll], sheet.rows) for roll in rolls]
    numbers_used = sum(len(panel[0].entries) for panel in panels)
    headers = {_headers_of(sheet, texts) for texts in texts_beside.values()}
    widths = {len(panel) for panel in panels}
    if len(headers) > 1 or len(widths) > 1:
        return Proposal(list(chain.from_iterable(panels)), numbers_used)
    situations = [_end_to_end(pieces) for pieces in zip(*panels, strict=True)]
    return Proposal(situations, numbers_used, is_guess=len(situations) > 1)


def _headers_of(sheet: Sheet, texts: list[int]) -> tuple[str, ...]:
    return tuple(fold(sheet.head(index).text) for index in texts)


def _end_to_end(pieces: tuple[SituationColumn, ...]) -> SituationColumn:
    entries = chain.from_iterable(piece.entries for piece in pieces)
    return pieces[0]._replace(entries=list(entries))


def _inside_the_text(sheet: Sheet, roll: int) -> Proposal | None:
    """Every row but the last must go on with exactly the number that the second panel needs."""
    whole = read_as_one(sheet, roll, sheet.others(roll), sheet.rows)
    end_of_left = whole.entries[-1].key.high
    wanted = 0
    if end_of_left is not None:
        wanted = end_of_left + 1

    left: list[Entry] = []
    right: list[Entry] = []
    gaps = []
    for key, cell in whole.entries:
        match = _second_roll(cell.text, wanted)
        if match is None and len(left) < len(whole.entries) - 1:
            return None
        if match is None:
            left.append(Entry(key, cell))
            continue
        second_key = Cell(match["roll"], cell.line)
        left.append(Entry(key, cell.with_text(cell.text[: match.start()])))
        right.append(Entry(second_key, Cell(cell.text[match.end() :], cell.line)))
        gaps.append(len(match["gap"]))
        wanted = second_key.spans[-1].high + 1
    if len(right) < 2:
        return None
    situation = whole._replace(entries=left + right)
    is_doubtful = min(gaps) < _NARROWEST_SURE_GAP
    return Proposal([situation], numbers_used=len(situation.entries), is_doubtful=is_doubtful)


def _second_roll(text: str, low: int) -> re.Match[str] | None:
    """The first roll in `text` that starts at `low`, if it is a sound range."""
    matches = (match for match in _SECOND_ROLL.finditer(text) if int(match["low"]) == low)
    match = next(matches, None)
    if match and Cell(match["roll"]).spans:
        return match
    return None
