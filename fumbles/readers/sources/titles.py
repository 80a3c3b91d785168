"""Finds the lines above a table that name it or head its columns."""

from collections.abc import Sequence

from fumbles.readers.headers import heads_rolls, stated_dice
from fumbles.readers.sources.list_lines import TextLine

_MOST_LINES = 6
_MOST_SENTENCES = 2


def titles_above(
    lines: Sequence[TextLine], row_above: TextLine | None, only_bold: bool
) -> list[TextLine]:
    """The name and any header at the end of `lines`, past a sentence or two of introduction.

    `row_above` is the row that `lines` follow. Its wrapped end is no title.
    """
    found: list[TextLine] = []
    sentences = 0
    places = [index for index in range(len(lines))[-_MOST_LINES * 3 :] if lines[index].whole]
    for index in reversed(places[-_MOST_LINES:]):
        line, before = lines[index], lines[index - 1] if index else row_above
        goes_on = bool(before and before is not row_above and _is_name(before))
        stands_apart = goes_on or not before or not before.whole or before.ends_sentence
        is_allowed = not only_bold or line.is_bold or line.whole.isupper()
        if is_header(line) or (_is_name(line) and stands_apart and is_allowed):
            found.insert(0, line)
            if not (goes_on or is_header(line)):
                break
        elif (sentences := sentences + 1) > _MOST_SENTENCES or line.is_bullet or only_bold:
            break
    return found


def is_header(line: TextLine) -> bool:
    """Whether `line` is like `d6  Effect`: a die or the word roll, and then a few words."""
    first, *rest = line.whole.split(maxsplit=12) or [""]
    is_die = bool(stated_dice(first)) or not stated_dice(line.whole)
    is_short = len(rest) < 5 or "  " in line.whole
    return heads_rolls(first) and is_die and is_short and not line.whole.endswith((".", ":", "!"))


def preface(lines: Sequence[TextLine]) -> str:
    return " ".join([line.whole for line in lines[-_MOST_LINES * 2 :] if line.whole][-3:])


def _is_name(line: TextLine) -> bool:
    text, words = line.whole, len(line.whole.split())
    if line.is_bold:
        return not line.is_bullet
    is_sentence = text.endswith((".", ",", "?", ";")) or (text.endswith((":", "!")) and words > 4)
    is_short = 0 < len(text) <= 80 and words <= 12
    return is_short and not (is_sentence or line.is_bullet or text.isdigit())
