"""Writes results and messages: in colour on a terminal, and as plain text anywhere else.

rich is imported only to draw, since it would add a quarter to the time of a piped roll.
"""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from textwrap import TextWrapper

from fumbles.cli import terminal
from fumbles.errors import FumbleError, Problem, TableError
from fumbles.text import printable
from fumbles.wording.phrases import Line


class Screen:
    """Where a command's output goes. `spell` gives the hints in a text as they are typed here."""

    def __init__(self, spell: Callable[[str], str]) -> None:
        self._spell = spell

    # Results, on standard output.

    def show(self, lines: Iterable[Line], always_wrap: bool = False) -> None:
        """Show paragraphs. In a pipe each stays on one line, unless `COLUMNS` is set."""
        spelt = [line._replace(text=self._spell(line.text)) for line in lines]
        if terminal.is_drawn_on():
            from fumbles.cli.drawing import draw

            draw(spelt)
            return
        limit = (always_wrap or terminal.columns()) and terminal.width()
        sys.stdout.writelines(_wrapped(line.whole, limit, line.lead) + "\n" for line in spelt)

    def show_card(self, header: Sequence[str], lines: Sequence[Line]) -> None:
        """Show an answer: in a box on a terminal, and bare elsewhere."""
        if terminal.is_drawn_on():
            from fumbles.cli.drawing import draw_card

            draw_card(header, lines)
        else:
            self.show([Line(" · ".join(header)), *lines])

    def say(self, text: str) -> None:
        """Show plain text. A long word is never broken, as it may be a path to copy."""
        print(_wrapped(self._spell(text), terminal.columns() and terminal.width()))

    def show_json(self, value: object) -> None:
        """Show one JSON object, on a line of its own."""
        print(json.dumps(value))

    def write(self, document: str) -> None:
        """Write out a whole document, always in UTF-8."""
        sys.stdout.flush()
        sys.stdout.buffer.write(document.encode())

    # Messages, on standard error.

    def tell(self, message: str, end: str = "\n") -> None:
        """Tell the person something, apart from the results."""
        with suppress(OSError):
            sys.stdout.flush()
        with suppress(OSError):
            limit = terminal.width() if terminal.is_terminal(sys.stderr) else None
            print(_wrapped(self._spell(message), limit), end=end, file=sys.stderr, flush=True)

    def complain(self, trouble: FumbleError | str) -> None:
        """Report an error. A table's problems each start with their place in its file."""
        if isinstance(trouble, TableError):
            for problem in trouble.problems:
                self.tell(problem.placed)
        elif isinstance(trouble, FumbleError):
            self.tell("fumble: " + trouble.message)
        else:
            self.tell("fumble: " + trouble)

    def warn(self, problems: Iterable[Problem], label: str = "warning") -> None:
        """Report problems that do not stop a table from loading."""
        for problem in problems:
            labelled = problem._replace(message=f"{label}: " + problem.message)
            self.tell(labelled.placed)


def _wrapped(text: str, limit: int | None, lead: str = "") -> str:
    """A paragraph as plain lines, the first after `lead` and the others indented as far."""
    lead = printable(lead)
    lines = printable(text).split("\n")
    if limit and any(len(lead) + len(line) > limit for line in lines):
        room = max(limit - len(lead), 1)
        wrapper = TextWrapper(room, break_long_words=False, break_on_hyphens=False)
        lines = [part for line in lines for part in wrapper.wrap(line) or [""]]
    next_line = "\n" + " " * len(lead)
    return f"{lead}{next_line.join(lines)}".rstrip()
