"""Everything that reaches the terminal or the pipe, and the questions that come back."""

import codecs
import io
import os
import sys
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from fumbles.cli.views.layout import Line, Piece, line_length, paragraph, plain
from fumbles.errors import FumbleError, MissingChoiceError, Problem, TableError
from fumbles.text import fold, listed, printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

BOX = 4
UNLIMITED = sys.maxsize

_WIDEST = 100
_NARROWEST = 20
_ASCII = dict(zip("·–—−‘’“”×─█▉▊▋▌▍▎▏▁▂▃▄▅▆▇", "----''\"\"x-#####|||__..::|", strict=True))


def prepare_streams() -> None:
    """Let any text be written and read, whatever the terminal's encoding."""
    codecs.register_error("fumble", _nearest_ascii)
    for name, errors in (("stdout", "fumble"), ("stderr", "fumble"), ("stdin", "replace")):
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


def width(piped: int = 80) -> int:
    """The width to lay text out in: `COLUMNS`, else the terminal's, else `piped`."""
    columns = os.environ.get("COLUMNS", "")
    if not columns.isdecimal():
        try:
            columns = str(os.get_terminal_size(sys.stdout.fileno()).columns or piped)
        except (OSError, ValueError):
            return piped
    return max(_NARROWEST, min(int(columns), _WIDEST))


def show(lines: Iterable[Line]) -> None:
    if not is_terminal():
        sys.stdout.writelines(plain(line) + "\n" for line in lines)
        return
    console = _console()
    from rich.segment import Segment, Segments

    segments = [
        Segment(printable(text), console.get_style(style) if style else None)
        for line in lines
        for text, style in [*line, Piece("\n")]
    ]
    console.print(Segments(segments), soft_wrap=True, end="")


def card_width() -> int:
    """The width inside a card. Piped, a clause stays on one line."""
    return width() - BOX if is_terminal() else width(UNLIMITED)


def show_card(title: Sequence[Line], lines: Sequence[Line]) -> None:
    """`lines` in a box on a terminal, and bare elsewhere."""
    if not is_terminal():
        show([*title, *lines])
        return
    from rich.panel import Panel

    fits_border = len(title) == 1 and line_length(title[0]) + 2 <= card_width()
    panel = Panel(
        _rich_text(lines if fits_border else [*title, *lines]),
        title=_rich_text(title) if fits_border else None,
        title_align="left",
        expand=False,
    )
    _console().print(panel)


def say(text: str) -> None:
    show(paragraph([Piece(text)], width(UNLIMITED), has_paths=True))


def show_json(value: object) -> None:
    sys.stdout.write(_json_encoder()(value) + "\n")


@cache
def _json_encoder() -> Callable[[object], str]:
    from json import JSONEncoder

    return JSONEncoder(check_circular=False).encode


def flush() -> None:
    sys.stdout.flush()


def complain(error: FumbleError | str) -> None:
    tell(str(error) if isinstance(error, TableError) else f"fumble: {error}")


def warn(problems: Iterable[Problem], label: str = "warning") -> None:
    for problem in problems:
        tell(str(problem._replace(message=f"{label}: {problem.message}")))


def tell(message: str) -> None:
    """A message for the person, kept apart from the results."""
    with suppress(OSError):
        flush()
    with suppress(OSError):
        print(_for_stderr(message), file=sys.stderr, flush=True)


def _for_stderr(message: str) -> str:
    if not sys.stderr.isatty():
        return printable(message)
    lines = (paragraph([Piece(line)], width(), 2, has_paths=True) for line in message.split("\n"))
    return "\n".join(plain(part) for parts in lines for part in parts)


def ask(question: str, accepted: Collection[str], advice: str) -> str:
    """Ask until the answer is one of `accepted`, with `advice` after each that is not."""
    while (answer := fold(_answer_to(question))) not in accepted:
        tell(advice)
    return answer


def _answer_to(question: str) -> str:
    flush()
    print(_for_stderr(question), end=" ", file=sys.stderr, flush=True)
    answer = ""
    try:
        answer = sys.stdin.readline()
    finally:
        if not answer:
            print(file=sys.stderr)
    if not answer:
        raise EOFError
    return answer.strip()


def choose(missing: MissingChoiceError, also: Iterable[str] = ()) -> str:
    """Ask for what is missing on a terminal, and raise it elsewhere."""
    if not is_interactive():
        raise missing
    question = f"Which {missing.name} ({listed(missing.options)})?"
    advice = "Answer this first with one of those words, or press Ctrl-C to cancel."
    return ask(question, {*missing.options, *also}, advice)


def _console() -> "Console":
    from rich.console import Console

    return Console(width=width(), markup=False, emoji=False, highlight=False)


def _rich_text(lines: Iterable[Line]) -> "Text":
    from rich.text import Text

    texts = (Text.assemble(*((printable(text), style) for text, style in line)) for line in lines)
    return Text("\n").join(texts)
