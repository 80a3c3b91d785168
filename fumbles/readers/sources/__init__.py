"""A source turns one kind of file into grids of cells. It never decides which cell is what."""

import re
from collections.abc import Iterable
from pathlib import Path

from fumbles.readers.cells import Grid

COLOUR_CODE = r"\x1b\[[0-9;]{0,40}[A-Za-z]"


def without_colour_codes(data: bytes) -> bytes:
    """What was saved from a terminal has these. In UTF-16, the same bytes could be letters."""
    return (
        re.sub(COLOUR_CODE.encode(), b"", data) if b"\x1b" in data and b"\0" not in data else data
    )


def text_grids(text: str, path: Path) -> Iterable[Grid]:
    """Each format's module is imported only when it is met."""
    file, suffix = str(path), path.suffix.lower()
    if suffix in (".html", ".htm", ".xhtml"):
        from fumbles.readers.sources import html_page

        return html_page.grids(text, file)
    from fumbles.readers.sources import delimited

    is_plain = suffix not in (".md", ".markdown", ".mdx")
    if suffix in (".csv", ".tsv", ".tab") or (is_plain and delimited.is_delimited(text)):
        return delimited.grids(text, file)
    from fumbles.readers.sources import markdown

    return markdown.grids(text, file, is_plain)
