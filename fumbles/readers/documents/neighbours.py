"""Takes a second look at each line's roll, now that the numbered lines around it are known.

Alone, `2 A 5,000 pound anvil` starts with a range in Spanish, and a page's number is a row.
"""

import re
from collections.abc import Sequence

from fumbles.readers.cells import follows
from fumbles.readers.documents.lines import Line, Style, with_figures_alone, without_roll

# The words of a roll such as `2 to 5` or `20 or more`.
_WORDS = re.compile(r"[^\W\d]+(?: [^\W\d]+)*")


def reconsidered(lines: Sequence[Line]) -> list[Line]:
    """The same lines, with any roll that its neighbours contradict read again."""
    settled = list(lines)
    places = [place for place, line in enumerate(lines) if line.roll]
    if len(places) < 2:
        return settled
    # The first row is judged by the one below it alone, and the last by those above.
    above = None
    lines_below = [*(lines[place] for place in places[1:]), None]
    words_of_ranges: set[str] = set()
    for place, below in zip(places, lines_below, strict=True):
        line = lines[place]
        if above and below and _is_a_page_number(above, line, below):
            settled[place] = without_roll(line)
            continue
        if _takes_in_text(above, line, below, words_of_ranges) or _takes_in_a_penalty(above, line):
            line = settled[place] = with_figures_alone(line)
        words_of_ranges.add(_words_in(line).casefold())
        above = line
    return settled


def _is_a_page_number(above: Line, line: Line, below: Line) -> bool:
    is_a_lone_number = not line.text and line.roll.isdecimal()
    return is_a_lone_number and not _meet(above, line) and _meet(above, below)


def _takes_in_text(
    above: Line | None, line: Line, below: Line | None, words_of_ranges: set[str]
) -> bool:
    """Whether a roll with words in it really ends before them, where its text begins."""
    words = _words_in(line)
    if not words:
        return False
    alone = with_figures_alone(line)
    is_among_bare_numbers = above is None or above.style is Style.SPACE
    if alone is line or not is_among_bare_numbers:
        return False
    if line.low is None:
        return True
    if below and (_meet(line, below) or _meet(alone, below)):
        return not _meet(line, below) and not _reads_as_a_row(words, line)
    return words == words.capitalize() and words.casefold() not in words_of_ranges


def _takes_in_a_penalty(above: Line | None, line: Line) -> bool:
    """Whether it is like `2 - 2 to hit`, under a row with a bare number."""
    if above is None or above.style is not Style.SPACE or not above.roll.isdecimal():
        return False
    is_no_range = line.low is None or line.low == line.high
    return " - " in line.roll and is_no_range and line.reads_as_an_amount


def _reads_as_a_row(words: str, line: Line) -> bool:
    """Whether it is like `1 to 3 You slip`, which stays a range even if the next overlaps it."""
    return words.islower() and line.text[:1].isupper()


def _meet(upper: Line, lower: Line) -> bool:
    return follows(upper.high, lower.low)


def _words_in(line: Line) -> str:
    if line.roll.isdecimal():
        return ""
    words = _WORDS.search(line.roll)
    if not words:
        return ""
    return words.group()
