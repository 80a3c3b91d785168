"""A cell's text while its markup is taken out, with the bold phrases and links found so far.

>>> text = styled(bold("Slip."), " See ", link("#wounds", "Wounds"))
>>> cell = text.sub("See", "Roll on").cell()
>>> cell.text, cell.bold, cell.links
('Slip. Roll on Wounds', ('Slip.',), (Reference(target='#wounds', label='Wounds'),))

People's markup overlaps, and is often left open. So a span is kept as its edges, and these are
paired up only at the end, when the text becomes a `Cell`.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from fumbles.readers.cells import Cell, Reference
from fumbles.text import tidy

# An edge takes up one place, so that no pattern runs two words together across it. The character
# there means nothing: `StyledText.edges` alone says where the edges are, and of what kind.
_FILLER = "\N{OBJECT REPLACEMENT CHARACTER}"
_MOST_BOLD_PHRASES = 2


class Edge(Enum):
    """Where a span starts or ends. A link has its target first, and then its label."""

    BOLD_START = auto()
    BOLD_END = auto()
    LINK_START = auto()
    LABEL_START = auto()
    LINK_END = auto()


class _PlacedEdge(NamedTuple):
    offset: int
    edge: Edge


_offset_of = attrgetter("offset")


class StyledText:
    """Text that keeps its spans through slicing and substitution. Patterns search `text`."""

    __slots__ = ("edges", "text")

    def __init__(self, text: str = "", edges: Sequence[_PlacedEdge] = ()) -> None:
        self.text = text
        self.edges = edges

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> "StyledText":
        if not self.edges:
            return StyledText(self.text[part])
        start, stop, _ = part.indices(len(self.text))
        first = bisect_left(self.edges, start, key=_offset_of)
        last = bisect_left(self.edges, stop, key=_offset_of)
        edges = [_PlacedEdge(offset - start, edge) for offset, edge in self.edges[first:last]]
        return StyledText(self.text[part], edges)

    @property
    def plain(self) -> str:
        """The characters alone, with no place left for any edge."""
        pieces = []
        start = 0
        for placed in self.edges:
            pieces.append(self.text[start : placed.offset])
            start = placed.offset + 1
        pieces.append(self.text[start:])
        return "".join(pieces)

    def strip(self) -> "StyledText":
        """This text without the white space at its ends."""
        start = len(self.text) - len(self.text.lstrip())
        return self[start : len(self.text.rstrip())]

    def lines(self) -> Iterator["StyledText"]:
        """Each line of this text."""
        start = 0
        for line in self.text.split("\n"):
            yield self[start : start + len(line)]
            start += len(line) + 1

    def matches(self, pattern: str) -> Iterator["StyledMatch"]:
        """Each match of `pattern`, like `re.finditer`."""
        for match in re.finditer(pattern, self.text):
            yield StyledMatch(self, match)

    def sub(self, pattern: str, replacement: "str | Rewrite") -> "StyledText":
        """This text with each match replaced, by a plain string or by what a function returns."""
        if not re.search(pattern, self.text):
            return self
        return concatenated(self._substituted(pattern, replacement))

    def cell(self, line: int = 1, column: int = 1, name: str = "") -> Cell:
        """The finished cell at that place, with its bold phrases and its links beside its text."""
        if not self.edges:
            return Cell(self.text, line, column, name)
        shown, links = self._without_targets()
        cell = Cell(shown.plain, line, column, name)
        cell.bold = shown._bold_phrases()
        cell.links = links
        return cell

    def _substituted(self, pattern: str, replacement: "str | Rewrite") -> Iterator["Piece"]:
        done = 0
        for match in re.finditer(pattern, self.text):
            yield self[done : match.start()]
            if isinstance(replacement, str):
                yield replacement
            else:
                yield replacement(StyledMatch(self, match))
            done = match.end()
        yield self[done:]

    def _without_targets(self) -> tuple["StyledText", tuple[Reference, ...]]:
        """This text with only the label of each link, and those links."""
        pieces = []
        links = []
        done = 0
        for start, middle, end in self._offsets(Edge.LINK_START, Edge.LABEL_START, Edge.LINK_END):
            target = self[start + 1 : middle]
            label = self[middle + 1 : end]
            links.append(Reference(target=tidy(target.plain), label=tidy(label.plain)))
            pieces += [self[done:start], label]
            done = end + 1
        if not links:
            return self, ()
        return styled(*pieces, self[done:]), tuple(links)

    def _bold_phrases(self) -> tuple[str, ...]:
        spans = islice(self._offsets(Edge.BOLD_START, Edge.BOLD_END), _MOST_BOLD_PHRASES)
        phrases = [tidy(self[start + 1 : end].plain) for start, end in spans]
        return tuple(phrase for phrase in phrases if phrase)

    def _offsets(self, *wanted: Edge) -> Iterator[list[int]]:
        """The offsets of each set of edges that come in the `wanted` order. Strays are skipped."""
        offsets: list[int] = []
        for offset, edge in self.edges:
            if edge is wanted[len(offsets)]:
                offsets.append(offset)
            if len(offsets) == len(wanted):
                yield offsets
                offsets = []


class StyledMatch:
    """A match whose groups keep their spans. A group that took no part in it is empty."""

    __slots__ = ("_match", "_searched")

    def __init__(self, searched: StyledText, match: re.Match[str]) -> None:
        self._searched = searched
        self._match = match

    def __getitem__(self, group: str) -> StyledText:
        return self._searched[self._match.start(group) : self._match.end(group)]

    @property
    def whole(self) -> StyledText:
        """All that was matched."""
        return self._searched[self._match.start() : self._match.end()]


Piece = str | Edge | StyledText
Rewrite = Callable[[StyledMatch], Piece]


def styled(*pieces: Piece) -> StyledText:
    """The pieces as one text."""
    return concatenated(pieces)


def concatenated(pieces: Iterable[Piece]) -> StyledText:
    """Any number of pieces as one text."""
    texts = []
    edges = []
    length = 0
    for piece in pieces:
        if isinstance(piece, str):
            text = piece
        elif isinstance(piece, StyledText):
            text = piece.text
            for offset, edge in piece.edges:
                edges.append(_PlacedEdge(length + offset, edge))
        else:
            text = _FILLER
            edges.append(_PlacedEdge(length, piece))
        texts.append(text)
        length += len(text)
    return StyledText("".join(texts), edges)


def bold(words: str | StyledText) -> StyledText:
    """The words in bold."""
    if not words:
        return StyledText()
    return styled(Edge.BOLD_START, words, Edge.BOLD_END)


def link(target: str | StyledText, label: str | StyledText) -> StyledText:
    """A link to `target`, which shows as `label`."""
    return styled(Edge.LINK_START, target, Edge.LABEL_START, label, Edge.LINK_END)
