"""Wrapping and aligning styled text. Done without rich, so that a pipe gets the same text."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from fumbles.text import printable

GAP = 2
KEY = "bold cyan"
CONDITION = "cyan"
RULING = "yellow"
ROLLED = "bold green"

_WORD = re.compile(r"( *)([^ \n]+|\n)?")


class Piece(NamedTuple):
    text: str
    style: str = ""


Line = list[Piece]


def length(text: str) -> int:
    """How many cells of a terminal `text` takes."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )


def line_length(line: Line) -> int:
    return sum(length(piece.text) for piece in line)


def plain(line: Line) -> str:
    return printable("".join(piece.text for piece in line)).rstrip()


def padded(line: Line, width: int) -> Line:
    return [*line, Piece(" " * (width - line_length(line)))]


def indented(lines: Iterable[Line], by: int) -> list[Line]:
    return [[Piece(" " * by), *line] for line in lines]


def paragraph(pieces: Line, width: int, hang: int = 0, *, has_paths: bool = False) -> list[Line]:
    """`pieces` wrapped at spaces, with every line after the first indented by `hang`.

    A word too long for a line is cut, unless it may be a path that someone will want to copy.
    """
    if line_length(pieces) <= width and not any("\n" in piece.text for piece in pieces):
        return [pieces]
    lines: list[Line] = [[]]
    used = 0
    for spaces, word, style in _words(pieces, sys.maxsize if has_paths else max(width - hang, 2)):
        size = length(word)
        if word == "\n" or (used + len(spaces) + size > width and used > hang):
            lines.append([Piece(" " * hang)])
            used, spaces = hang, ""
        if word != "\n":
            lines[-1].append(Piece(spaces + word, style))
            used += len(spaces) + size
    return lines


def _words(pieces: Line, width: int) -> Iterator[tuple[str, str, str]]:
    """Each word with the spaces before it and its style. One too long for a line comes in parts."""
    spaces = ""
    for text, style in pieces:
        for before, word in _WORD.findall(text):
            spaces += before
            step = width if word.isascii() or length(word) <= width else width // 2
            for start in range(0, len(word), step):
                yield spaces, word[start : start + step], style
                spaces = ""


def label_width(labels: Iterable[Line], width: int) -> int:
    """The indent that clears every label that is short enough to have text beside it."""
    sizes = [line_length(label) + GAP for label in labels]
    return max((size for size in sizes if size <= width * 0.42), default=GAP)


def beside(label: Line, lines: Sequence[Line], indent: int, width: int) -> list[Line]:
    """`lines` at `indent`, with `label` to the left of the first, or above if it is too long."""
    if line_length(label) + GAP > indent or not lines:
        return [*paragraph(label, width), *indented(lines, indent)]
    return [padded(label, indent) + lines[0], *indented(lines[1:], indent)]


def hanging(entries: Sequence[tuple[Line, Sequence[Line]]], width: int) -> list[Line]:
    """Labels, each with paragraphs to its right. Those with no label start at the margin."""
    labels = [label for label, _ in entries if label]
    indent = label_width(labels, width)
    if any(line_length(label) + GAP > indent for label in labels):
        indent = GAP
    lines = []
    for label, paragraphs in entries:
        room = width - indent if label else width
        body = [line for pieces in paragraphs for line in paragraph(pieces, room)]
        lines += beside(label, body, indent, width) if label else body
    return lines
