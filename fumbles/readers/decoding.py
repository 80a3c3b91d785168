"""Makes a file ready for the sources: its bytes, the text that they hold, and its kind."""

import re
from pathlib import Path
from typing import NamedTuple

from fumbles.errors import Problem
from fumbles.loader.files import decode
from fumbles.loader.nodes import Node
from fumbles.readers.whose_keys import is_ours
from fumbles.text import printable

# One of the escapes that colour the text in a terminal.
_COLOUR_CODE = r"\x1b\[[0-9;]{0,40}[A-Za-z]"

_YAML_SUFFIXES = (".yaml", ".yml")
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")


class File(NamedTuple):
    """A file that is ready for a source to read.

    A workbook has no `text`, and only YAML has a `yaml_root`. `warnings` are about its encoding.
    """

    path: Path
    data: bytes
    text: str = ""
    yaml_root: Node | None = None
    warnings: tuple[Problem, ...] = ()

    @property
    def name(self) -> str:
        """What messages call the file."""
        return str(self.path)

    @property
    def suffix(self) -> str:
        """The end of the file's name, such as `.csv`, in lower case."""
        return self.path.suffix.lower()

    @property
    def is_markdown(self) -> bool:
        """Whether the file's name says that it is Markdown."""
        return self.suffix in _MARKDOWN_SUFFIXES

    @property
    def is_workbook(self) -> bool:
        """Whether the file's name says that it is an Excel workbook."""
        return self.suffix in _WORKBOOK_SUFFIXES

    @property
    def own_table(self) -> Node | None:
        """The file's table, if it is written in our own YAML."""
        if self.yaml_root is None or not is_ours(self.yaml_root):
            return None
        return self.yaml_root


def decode_file(path: Path, data: bytes, encoding: str | None) -> File:
    """Decode a file's bytes. YAML is parsed too, since only its keys say whose format it is."""
    file = File(path, data)
    if file.is_workbook:
        return file
    if file.suffix not in _YAML_SUFFIXES:
        text, warnings = decode(_without_colour_codes(data), file.name, encoding)
        return file._replace(text=text, warnings=tuple(warnings))

    # PyYAML takes some 12 ms to import, and no other format needs it.
    from fumbles.loader.yaml_nodes import parse_yaml

    text, warnings = decode(data, file.name, encoding)
    root = parse_yaml(text, file.name)
    return file._replace(text=text, yaml_root=root, warnings=tuple(warnings))


def without_escapes(value: str) -> str:
    """A value from JSON or YAML, whose own escapes may have hidden a terminal's until now."""
    return printable(re.sub(_COLOUR_CODE, "", value))


def _without_colour_codes(data: bytes) -> bytes:
    """What was saved from a terminal has these. In UTF-16, the same bytes could be letters."""
    may_be_utf16 = b"\0" in data
    if may_be_utf16 or b"\x1b" not in data:
        return data
    return re.sub(_COLOUR_CODE.encode(), b"", data)
