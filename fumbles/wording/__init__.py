"""Tables and answers as sentences. The terminal, the page and the exports all use them.

The strings carry marks (see `answer/marks.py`) and no styling.
"""

from typing import NamedTuple


class Line(NamedTuple):
    """A paragraph. `lead` stands before it, and its later lines start where its first does."""

    text: str
    lead: str = ""
