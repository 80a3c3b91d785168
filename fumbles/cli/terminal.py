"""The standard streams: whether they are a terminal, how wide it is, and what it can encode."""

import codecs
import io
import os
import sys
import unicodedata

INTERRUPTED = 130
"""The exit status after Ctrl-C, or after Ctrl-D at a question."""

CARD_BORDERS = 4
"""The columns that a border and a space take on each side of an answer."""

_NARROWEST = 20
_USUAL_WIDTH = 80
_WIDEST_PROSE = 100
_NEAREST_ASCII = "fumble"
_ASCII = {
    **dict.fromkeys("·–—−─", "-"),
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("█▉▊▋▌", "#"),
    **dict.fromkeys("▍▎▏", "|"),
    "×": "x",
    "↳": ">",
}


def prepare_streams() -> None:
    """Let any text be written and read, whatever the terminal's encoding."""
    codecs.register_error(_NEAREST_ASCII, _nearest_ascii)
    handlers = {"stdout": _NEAREST_ASCII, "stderr": _NEAREST_ASCII, "stdin": "surrogateescape"}
    for name, errors in handlers.items():
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.TextIOWrapper(io.BytesIO(), errors=errors))
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def is_terminal() -> bool:
    """Whether the output goes to a terminal, and not to a pipe or a file."""
    return sys.stdout.isatty()


def is_interactive() -> bool:
    """Whether a person is there to both read a question and answer it."""
    return sys.stdin.isatty() and is_terminal()


def columns() -> int | None:
    """The width that `COLUMNS` gives, or else the terminal's. A pipe has none."""
    given = os.environ.get("COLUMNS", "")
    try:
        if given.isdecimal():
            found = int(given)
        else:
            found = os.get_terminal_size(sys.stdout.fileno()).columns
    except (OSError, ValueError):
        return None
    if not found:
        return None
    return max(_NARROWEST, found)


def width(at_most: int = _WIDEST_PROSE) -> int:
    """The width to lay prose and charts out in."""
    return min(columns() or _USUAL_WIDTH, at_most)


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    char = error.object[error.start]
    unaccented = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    return _ASCII.get(char) or unaccented or "?", error.start + 1
