"""Everything that reaches the terminal or the pipe. Only a terminal, or a chart, needs rich."""

import codecs
import io
import os
import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache

from fumbles.errors import FumbleError, Problem, TableError, caller
from fumbles.hints import for_prompt, for_shell
from fumbles.text import printable
from fumbles.wording import Line

WIDEST_PROSE = 100

_NARROWEST = 20
_ASCII = dict(zip("·–—−‘’“”×↳─█▉▊▋▌▍▎▏", "----''\"\"x>-#####|||", strict=True))


def prepare_streams() -> None:
    """Let any text be written and read, whatever the terminal's encoding."""
    codecs.register_error("fumble", _nearest_ascii)
    streams = (("stdout", "fumble"), ("stderr", "fumble"), ("stdin", "surrogateescape"))
    for name, errors in streams:
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.TextIOWrapper(io.BytesIO(), errors=errors))
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    char = error.object[error.start]
    unaccented = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    return _ASCII.get(char) or unaccented or "?", error.start + 1


def is_terminal() -> bool:
    return sys.stdout.isatty()


def is_interactive() -> bool:
    return sys.stdin.isatty() and is_terminal()


def columns() -> int | None:
    """`COLUMNS`, else the terminal's width. A pipe has none."""
    given = os.environ.get("COLUMNS", "")
    try:
        found = int(given) if given.isdecimal() else os.get_terminal_size(sys.stdout.fileno())[0]
    except (OSError, ValueError):
        return None
    return max(_NARROWEST, found) if found else None


def width() -> int:
    """The width to lay prose and charts out in."""
    return min(columns() or 80, WIDEST_PROSE)


def show(lines: Iterable[Line], piped_width: int | None = None) -> None:
    """In a pipe, a paragraph stays on one line unless `COLUMNS` or `piped_width` is set."""
    if is_terminal():
        from fumbles.cli.drawing import draw

        draw(lines)
    else:
        limit = width() if columns() else piped_width
        sys.stdout.writelines(_wrapped(text, limit, lead) + "\n" for text, lead in lines)


def show_card(header: Sequence[str], lines: Sequence[Line]) -> None:
    """`lines` in a box on a terminal, and bare elsewhere."""
    if is_terminal():
        from fumbles.cli.drawing import draw_card

        draw_card(header, lines)
    else:
        show([Line(" · ".join(header)), *lines])


def say(text: str) -> None:
    """Plain text. A long word is never broken, as it may be a path to copy."""
    print(_wrapped(text, columns() and width()))


def write(text: str) -> None:
    """A document, always in UTF-8."""
    flush()
    sys.stdout.buffer.write(text.encode())


def show_json(value: object) -> None:
    sys.stdout.write(_json_encoder()(value) + "\n")


@cache
def _json_encoder() -> Callable[[object], str]:
    from json import JSONEncoder

    return JSONEncoder(check_circular=False).encode


def flush() -> None:
    sys.stdout.flush()


def complain(error: FumbleError | str) -> None:
    if isinstance(error, TableError):
        for problem in error.problems:
            tell(problem.placed)
    elif isinstance(error, FumbleError):
        tell("fumble: " + error.message)
    else:
        tell("fumble: " + error)


def warn(problems: Iterable[Problem], label: str = "warning") -> None:
    for problem in problems:
        tell(problem._replace(message=f"{label}: " + problem.message).placed)


def tell(message: str, end: str = "\n") -> None:
    """A message for the person, kept apart from the results."""
    message = for_prompt(message) if caller.get() == "prompt" else for_shell(message)
    with suppress(OSError):
        flush()
    with suppress(OSError):
        text = _wrapped(message, width() if sys.stderr.isatty() else None)
        print(text, end=end, file=sys.stderr, flush=True)


def _wrapped(text: str, limit: int | None, lead: str = "") -> str:
    lines = printable(text).split("\n")
    if limit and any(len(lead + line) > limit for line in lines):
        from textwrap import TextWrapper

        wrapper = TextWrapper(limit - len(lead), break_long_words=False, break_on_hyphens=False)
        lines = [part for line in lines for part in wrapper.wrap(line) or [""]]
    return (printable(lead) + ("\n" + " " * len(printable(lead))).join(lines)).rstrip()
