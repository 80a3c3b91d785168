"""What every exporter makes, and the rules for text that they share."""

from typing import NamedTuple

from fumbles.text import DITTOS, slug


class Document(NamedTuple):
    """A file to write. `stem` is its name in a folder."""

    stem: str
    text: str


def file_stem(name: str) -> str:
    """`name` as it is safe to call a file."""
    return slug(name) or "table"


def is_ditto(text: str) -> bool:
    """Whether a cell with just `text` would be read back as "the same as the row above"."""
    return text.lower() in DITTOS
