"""Marked text in colour, and the box around an answer."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from fumbles.answer import marks
from fumbles.cli import screen
from fumbles.text import printable
from fumbles.wording import Line

_STYLES = {
    marks.NAME: "bold",
    marks.ROLLED: "bold green",
    marks.DICE: "green",
    marks.TITLE: "bold",
    marks.CASE: "cyan",
    marks.RULING: "yellow",
    marks.ASIDE: "dim",
    marks.KEY: "bold cyan",
    marks.SUBTABLE: "italic",
    marks.BAR: "red",
}
_BORDERS = 4


def console(width: int) -> Console:
    return Console(width=width, markup=False, emoji=False, highlight=False)


def styled(marked: str, style: str = "") -> Text:
    text = Text(style=style)
    for words, kinds in marks.stretches(marked):
        text.append(printable(words), " ".join(_STYLES[kind] for kind in kinds))
    return text


def draw(lines: Iterable[Line]) -> None:
    out = console(screen.width())
    if wrapped := _wrapped(lines, out, out.width):
        out.print(Text("\n").join(wrapped), soft_wrap=True)


def draw_card(header: Sequence[str], lines: Sequence[Line]) -> None:
    """The header goes in the top border, and what does not fit there on the first lines."""
    out = console(screen.width())
    room = out.width - _BORDERS
    rows = [""]
    for part in header:
        longer = f"{rows[-1]} · {part}".removeprefix(" · ")
        rows[-1:] = [longer] if cell_len(longer) <= room - 2 else [rows[-1], part]
    title, *rest = (marks.mark(marks.TITLE, row) for row in rows)
    body = Text("\n").join(_wrapped([*map(Line, rest), *lines], out, room))
    out.print(Panel(body, title=styled(title) or None, title_align="left", expand=False))


def _wrapped(lines: Iterable[Line], out: Console, width: int) -> list[Text]:
    wrapped = []
    for text, lead in lines:
        # A very deep chain stops moving to the right.
        first = styled(lead)[-(width // 2) :] if len(lead) > width // 2 else styled(lead)
        for index, row in enumerate(styled(text).wrap(out, width - first.cell_len)):
            row.rstrip()
            wrapped.append(Text.assemble(" " * first.cell_len if index else first, row))
    return wrapped
