"""The standard streams: whether they are a terminal, how wide it is, and what it can encode."""

import codecs
import errno
import io
import os
import sys
import unicodedata
from contextlib import suppress
from typing import IO

INTERRUPTED = 130
"""The exit status after Ctrl-C, or after Ctrl-D at a question."""

CARD_BORDERS = 4
"""The columns that a border and a space take on each side of an answer."""

# Windows' old console leaves a blank line after any that fills its last column.
_UNUSABLE_COLUMNS = 1 if sys.platform == "win32" else 0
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
    """Let any text be written and read: as UTF-8 in a pipe or a file, and as a terminal can."""
    codecs.register_error(_NEAREST_ASCII, _nearest_ascii)
    _prepare("stdin", encoding="utf-8-sig", errors="surrogateescape")
    _prepare("stdout", encoding="utf-8", errors=_NEAREST_ASCII)
    _prepare("stderr", encoding="utf-8", errors=_NEAREST_ASCII)


def _prepare(name: str, encoding: str, errors: str) -> None:
    stream = getattr(sys, name)
    if stream is None:
        setattr(sys, name, io.TextIOWrapper(io.BytesIO(), encoding, errors))
    elif not isinstance(stream, io.TextIOWrapper):
        return
    elif is_terminal(stream) or os.environ.get("PYTHONIOENCODING"):
        stream.reconfigure(errors=errors)
    else:
        stream.reconfigure(encoding=encoding, errors=errors)


def is_terminal(stream: IO[str] | None = None) -> bool:
    """Whether a stream, by default the output, is a terminal and not a pipe or a file."""
    stream = stream or sys.stdout
    return stream.isatty() and not _is_another_device(stream)


def _is_another_device(stream: IO[str]) -> bool:
    """To Windows, `NUL` is a terminal too. Only a real console has a mode."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        mode = ctypes.c_ulong()
        return not ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode))
    return False


def is_interactive() -> bool:
    """Whether a person is there to both read a question and answer it."""
    return is_terminal(sys.stdin) and is_terminal()


def is_drawn_on() -> bool:
    """Whether results get boxes and colours: on a terminal, or wherever `FORCE_COLOR` is set."""
    return is_terminal() or os.environ.get("FORCE_COLOR", "") not in ("", "0")


def is_a_closed_pipe(error: OSError) -> bool:
    """Whether writing failed since nobody is reading, which Windows calls an invalid argument."""
    if isinstance(error, BrokenPipeError):
        return True
    return sys.platform == "win32" and error.errno == errno.EINVAL


def flush_or_discard() -> None:
    """Python's own last flush would complain about a closed pipe."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def columns() -> int | None:
    """The width that `COLUMNS` gives, or else the terminal's. A pipe has none."""
    given = os.environ.get("COLUMNS", "")
    try:
        if given.isdecimal():
            found = int(given)
        else:
            found = os.get_terminal_size(sys.stdout.fileno()).columns - _UNUSABLE_COLUMNS
    except (OSError, ValueError):
        return None
    return max(_NARROWEST, found) if found > 0 else None


def width(at_most: int = _WIDEST_PROSE) -> int:
    """The width to lay prose and charts out in."""
    return min(columns() or _USUAL_WIDTH, at_most)


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    char = error.object[error.start]
    unaccented = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    return _ASCII.get(char) or unaccented or "?", error.start + 1
