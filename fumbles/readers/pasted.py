"""Markup and colour codes that were pasted into a sheet's cells or a program's values."""

import re

from fumbles import limits
from fumbles.readers.cells import Cell, Tally
from fumbles.text import printable

_SIGN_OF_MARKUP = re.compile(r"<[\w!/]|&#?\w+;|\*\*|\[/\w+\]")


def check_pasted_markup(text: str, tally: Tally) -> None:
    """Refuse cells with so much markup in their `text` that it would take too long to read."""
    tally.check_markup(len(_SIGN_OF_MARKUP.findall(text)), limits.MARKUP_IN_CELLS)


def without_markup(cell: Cell) -> Cell:
    """A cell of a sheet or of plain data, less any HTML, bold or forum code that was pasted in."""
    if not _SIGN_OF_MARKUP.search(cell.text):
        return cell
    # Few sheets have any, and the two parsers take a while to import.
    from fumbles.readers.markdown import marked_up

    return marked_up(cell)


def without_colours(text: str) -> str:
    """A value from JSON or YAML, whose own escapes may have hidden a terminal's until now."""
    return printable(re.sub(r"\x1b\[[0-9;]{0,40}[A-Za-z]", "", text))
