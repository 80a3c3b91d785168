"""Finds the lines above a table or a list that name it, introduce it or head its columns."""

from collections.abc import Sequence

from fumbles.readers.documents.lines import Line
from fumbles.readers.headers import heads_rolls, stated_dice

_MOST_TITLE_LINES = 6
_LINES_SEARCHED_FOR_TITLES = 18
_MOST_PREFACE_LINES = 3
_LINES_SEARCHED_FOR_A_PREFACE = 12
_MOST_SENTENCES = 2
_MOST_WORDS_IN_A_HEADER = 5
_MOST_WORDS_IN_A_NAME = 12
_MOST_WORDS_IN_A_LABEL = 4
_LONGEST_NAME = 80


def titles_above(
    lines: Sequence[Line], *, only_bold: bool, row_above: Line | None = None
) -> list[Line]:
    """Find the name and any header at the end of `lines`, past a sentence or two of introduction.

    With `only_bold`, a name must be in bold or in capitals. `row_above` is the row that `lines`
    follow, whose wrapped end is no title.
    """
    searched = range(len(lines))[-_LINES_SEARCHED_FOR_TITLES:]
    written = [index for index in searched if lines[index].whole]
    titles: list[Line] = []
    sentences = 0
    for index in reversed(written[-_MOST_TITLE_LINES:]):
        line = lines[index]
        before = row_above
        has_a_name_above = False
        if index > 0:
            before = lines[index - 1]
            has_a_name_above = _is_a_name(before)
        stands_apart = has_a_name_above or _leaves_nothing_open(before)

        if is_header(line):
            titles.insert(0, line)
        elif stands_apart and _is_a_title(line, only_bold=only_bold):
            titles.insert(0, line)
            if not has_a_name_above:
                break
        else:
            sentences += 1
            if sentences > _MOST_SENTENCES or line.is_bullet or only_bold:
                break
    return titles


def is_header(line: Line) -> bool:
    """Whether `line` is like `d6  Effect`: a die or the word roll, and then a few words."""
    text = line.whole
    words = text.split(maxsplit=_MOST_WORDS_IN_A_HEADER)
    if not words or not heads_rolls(words[0]) or text.endswith((".", ":", "!")):
        return False
    names_a_die_later = stated_dice(text) and not stated_dice(words[0])
    is_set_in_columns = "  " in text
    return not names_a_die_later and (len(words) <= _MOST_WORDS_IN_A_HEADER or is_set_in_columns)


def preface(lines: Sequence[Line]) -> str:
    """The last few lines of prose above a table, which may mention its die."""
    written = [line.whole for line in lines[-_LINES_SEARCHED_FOR_A_PREFACE:] if line.whole]
    return " ".join(written[-_MOST_PREFACE_LINES:])


def _leaves_nothing_open(before: Line | None) -> bool:
    return before is None or not before.whole or before.ends_sentence


def _is_a_title(line: Line, *, only_bold: bool) -> bool:
    if only_bold and not (line.is_bold or line.whole.isupper()):
        return False
    return _is_a_name(line)


def _is_a_name(line: Line) -> bool:
    if line.is_bullet:
        return False
    if line.is_bold:
        return True
    text = line.whole
    if not text or text.isdigit() or text.endswith((".", ",", "?", ";")):
        return False
    if text.endswith((":", "!")):
        most_words = _MOST_WORDS_IN_A_LABEL
    else:
        most_words = _MOST_WORDS_IN_A_NAME
    return len(text) <= _LONGEST_NAME and len(text.split()) <= most_words
