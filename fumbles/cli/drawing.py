"""The renderer for a terminal: marks in colour, and the box around an answer."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from fumbles import marks
from fumbles.cli import terminal
from fumbles.text import printable
from fumbles.wording.phrases import TAIL_GAP, Line

_STYLES: dict[type[marks.Text], str] = {
    marks.Name: "bold",
    marks.RolledValue: "bold green",
    marks.Passed: "green",
    marks.Failed: "red",
    marks.LiveDice: "green",
    marks.Link: "italic",
    marks.Ruling: "yellow",
    marks.Title: "bold",
    marks.CaseLabel: "cyan",
    marks.Aside: "dim",
    marks.Key: "bold cyan",
    marks.Totals: "bold green",
    marks.Notice: "yellow",
    marks.Bar: "red",
}
# A card's title has a further dash on each side.
_BESIDE_THE_TITLE = 2


class _ScreenLine(NamedTuple):
    """One row of the screen, and what stands at its right margin."""

    text: Text
    tail: str = ""

    @property
    def width(self) -> int:
        """The least room that it needs."""
        if not self.tail:
            return self.text.cell_len
        return self.text.cell_len + len(TAIL_GAP) + cell_len(self.tail)

    def padded_to(self, width: int) -> Text:
        """The row, with its tail ending at `width`."""
        if not self.tail:
            return self.text
        padding = " " * (width - self.text.cell_len - cell_len(self.tail))
        return Text.assemble(self.text, padding, styled(self.tail))


def console(width: int) -> Console:
    """A console that takes no text for markup, since the text is the users'."""
    is_drawn_on = terminal.is_drawn_on()
    out = Console(
        width=width, force_terminal=is_drawn_on, markup=False, emoji=False, highlight=False
    )
    if not terminal.is_terminal():
        # rich takes a pipe on Windows for an old console, and would draw other corners in it.
        out.legacy_windows = False
    return out


def styled(text: str, style: str = "") -> Text:
    """`text` in the colours of its marks, over a base `style`."""
    coloured = Text(style=style)
    for run in marks.runs(text):
        styles = [_STYLES[type(mark)] for mark in run.marks]
        coloured.append(printable(run.words), " ".join(styles))
    return coloured


def draw(lines: Iterable[Line]) -> None:
    """Print paragraphs, wrapped to the terminal."""
    out = console(terminal.width())
    rows = _wrapped(lines, out, out.width)
    if rows:
        out.print(_block(rows), soft_wrap=True)


def draw_card(header: Sequence[str], lines: Sequence[Line]) -> None:
    """Print paragraphs in a box. The header goes in its top border, as far as it fits there."""
    out = console(terminal.width())
    room = out.width - terminal.CARD_BORDERS
    title, *overflow = _header_rows(header, room - _BESIDE_THE_TITLE)
    top = [Line(marks.Title(row)) for row in overflow]
    rows = _wrapped([*top, *lines], out, room)
    body = _block(rows, at_least=cell_len(title) + _BESIDE_THE_TITLE, at_most=room)
    heading = styled(marks.Title(title)) or None
    out.print(Panel(body, title=heading, title_align="left", expand=False))


def _header_rows(header: Sequence[str], width: int) -> list[str]:
    """The parts of a header, with as many in each row as fit."""
    rows = [""]
    for part in header:
        longer = f"{rows[-1]} · {part}".removeprefix(" · ")
        if cell_len(longer) <= width:
            rows[-1] = longer
        else:
            rows.append(part)
    return rows


def _block(rows: Sequence[_ScreenLine], at_least: int = 0, at_most: int | None = None) -> Text:
    """`rows` as one text, with their tails under each other."""
    width = max(at_least, *(row.width for row in rows))
    if at_most:
        width = min(width, at_most)
    return Text("\n").join(row.padded_to(width) for row in rows)


def _wrapped(lines: Iterable[Line], out: Console, width: int) -> list[_ScreenLine]:
    # A very deep chain stops moving to the right.
    longest_lead = width // 2
    rows = []
    for line in lines:
        lead = styled(line.lead)
        if len(lead) > longest_lead:
            lead = lead[-longest_lead:]
        indent = Text(" " * lead.cell_len)
        for row in styled(line.text).wrap(out, width - lead.cell_len):
            row.rstrip()
            rows.append(_ScreenLine(Text.assemble(lead, row)))
            lead = indent
        if line.tail:
            rows[-1:] = _with_tail(rows[-1].text, line.tail, width)
    return rows


def _with_tail(text: Text, tail: str, width: int) -> list[_ScreenLine]:
    row = _ScreenLine(text, tail)
    if row.width <= width:
        return [row]
    return [_ScreenLine(text), _ScreenLine(Text(), tail)]
