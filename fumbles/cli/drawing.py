"""The renderer for a terminal: spans in colour, and the box around an answer."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from fumbles import spans
from fumbles.cli import terminal
from fumbles.text import printable
from fumbles.wording import Line

_STYLES: dict[type[spans.Text], str] = {
    spans.Name: "bold",
    spans.RolledValue: "bold green",
    spans.LiveDice: "green",
    spans.Link: "italic",
    spans.Ruling: "yellow",
    spans.Title: "bold",
    spans.CaseLabel: "cyan",
    spans.Aside: "dim",
    spans.Key: "bold cyan",
    spans.Totals: "bold green",
    spans.Notice: "yellow",
    spans.Bar: "red",
}
# A border and a space on each side of a card's text, and a further dash on each side of its title.
_BORDERS = 4
_BESIDE_THE_TITLE = 2


def console(width: int) -> Console:
    """A console that takes no text for markup, since the text is the users'."""
    return Console(width=width, markup=False, emoji=False, highlight=False)


def styled(text: str, style: str = "") -> Text:
    """`text` in the colours of its spans, over a base `style`."""
    coloured = Text(style=style)
    for run in spans.runs(text):
        styles = [_STYLES[type(span)] for span in run.spans]
        coloured.append(printable(run.words), " ".join(styles))
    return coloured


def draw(lines: Iterable[Line]) -> None:
    """Print paragraphs, wrapped to the terminal."""
    out = console(terminal.width())
    rows = _wrapped(lines, out, out.width)
    if rows:
        out.print(Text("\n").join(rows), soft_wrap=True)


def draw_card(header: Sequence[str], lines: Sequence[Line]) -> None:
    """Print paragraphs in a box. The header goes in its top border, as far as it fits there."""
    out = console(terminal.width())
    room = out.width - _BORDERS
    title, *overflow = _header_rows(header, room - _BESIDE_THE_TITLE)
    top = [Line(spans.Title(row)) for row in overflow]
    body = Text("\n").join(_wrapped([*top, *lines], out, room))
    heading = styled(spans.Title(title)) or None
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


def _wrapped(lines: Iterable[Line], out: Console, width: int) -> list[Text]:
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
            rows.append(Text.assemble(lead, row))
            lead = indent
    return rows
