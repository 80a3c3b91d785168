"""A cell's text while its markup is taken out, with the bold phrases and links found so far.

>>> text = styled(bold("Slip."), " See ", link("#wounds", "Wounds"))
>>> cell = text.sub("See", "Roll on").cell()
>>> cell.text, cell.bold, cell.links
('Slip. Roll on Wounds', ('Slip.',), (Reference(target='#wounds', label='Wounds'),))

People's markup overlaps, and is often left open. So a span is kept as its edges, and these are
paired up only at the end, when the text becomes a `Cell`.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum, auto
from functools import cache
from itertools import islice

from fumbles.readers.cells import Cell, Reference
from fumbles.text import tidy

# An edge takes up one place, so that no pattern runs two words together across it. The character
# there means nothing: `StyledText.edges` alone says where the edges are, and of what kind.
_FILLER = "\N{OBJECT REPLACEMENT CHARACTER}"
_PLACES_WITH_NO_EDGE = re.compile(rb"\0+")
_MOST_BOLD_PHRASES = 2

# A large table runs many patterns on every cell, and this is quicker than the cache in `re`.
_compiled = cache(re.compile)


class Edge(IntEnum):
    """Where a span starts or ends. A link has its target first, and then its label."""

    BOLD_START = auto()
    BOLD_END = auto()
    LINK_START = auto()
    LABEL_START = auto()
    LINK_END = auto()


class StyledText:
    """Text that keeps its spans through slicing and substitution.

    Patterns search `text`. `edges` runs beside it, with the `Edge` at each place or else a zero.
    It may be empty for text that has no spans.
    """

    __slots__ = ("edges", "text")

    def __init__(self, text: str = "", edges: bytes = b"") -> None:
        self.text = text
        self.edges = edges

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> "StyledText":
        return StyledText(self.text[part], self.edges[part])

    @property
    def plain(self) -> str:
        """The characters alone, with no place left for any edge."""
        if not self.edges:
            return self.text
        stretches = _PLACES_WITH_NO_EDGE.finditer(self.edges)
        return "".join([self.text[stretch.start() : stretch.end()] for stretch in stretches])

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
        for match in _compiled(pattern).finditer(self.text):
            yield StyledMatch(self, match)

    def sub(self, pattern: str, replacement: "str | Rewrite") -> "StyledText":
        """This text with each match replaced, by a plain string or by what a function returns."""
        match = _compiled(pattern).search(self.text)
        if match is None:
            return self
        return concatenated(self._substituted(match, replacement))

    def cell(self, line: int = 1, column: int = 1, name: str = "") -> Cell:
        """The finished cell at that place, with its bold phrases and its links beside its text."""
        if not self.edges:
            return Cell(self.text, line, column, name)
        shown, links = self._without_targets()
        phrases = islice(shown._bold_phrases(), _MOST_BOLD_PHRASES)
        cell = Cell(shown.plain, line, column, name)
        cell.bold = tuple(filter(None, phrases))
        cell.links = links
        return cell

    def _substituted(self, first: re.Match[str], replacement: "str | Rewrite") -> Iterator["Piece"]:
        done = 0
        for match in first.re.finditer(self.text, first.start()):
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
        for start, middle, end in self._places_of(Edge.LINK_START, Edge.LABEL_START, Edge.LINK_END):
            target = self[start + 1 : middle]
            label = self[middle + 1 : end]
            links.append(Reference(target=tidy(target.plain), label=tidy(label.plain)))
            pieces += [self[done:start], label]
            done = end + 1
        if not links:
            return self, ()
        return styled(*pieces, self[done:]), tuple(links)

    def _bold_phrases(self) -> Iterator[str]:
        for start, end in self._places_of(Edge.BOLD_START, Edge.BOLD_END):
            yield tidy(self[start + 1 : end].plain)

    def _places_of(self, *wanted: Edge) -> Iterator[list[int]]:
        """The places of each set of edges that come in the `wanted` order. Strays are skipped."""
        place = 0
        while True:
            places = []
            for edge in wanted:
                place = self.edges.find(edge, place)
                if place < 0:
                    return
                places.append(place)
            yield places


class StyledMatch:
    """A match whose groups keep their spans. A group that took no part in it is empty."""

    __slots__ = ("_match", "_searched")

    def __init__(self, searched: StyledText, match: re.Match[str]) -> None:
        self._searched = searched
        self._match = match

    def __getitem__(self, group: str) -> StyledText:
        start, end = self._match.span(group)
        return self._searched[start:end]

    @property
    def whole(self) -> StyledText:
        """All that was matched."""
        start, end = self._match.span()
        return self._searched[start:end]

    def before(self, most: int) -> str:
        """Up to `most` characters that stand before the match."""
        start = self._match.start()
        return self._searched.text[max(0, start - most) : start]

    def after(self, most: int) -> str:
        """Up to `most` characters that stand after the match."""
        end = self._match.end()
        return self._searched.text[end : end + most]


Piece = str | Edge | StyledText
Rewrite = Callable[[StyledMatch], Piece]


def styled(*pieces: Piece) -> StyledText:
    """The pieces as one text."""
    return concatenated(pieces)


def concatenated(pieces: Iterable[Piece]) -> StyledText:
    """Any number of pieces as one text."""
    texts = []
    edges = bytearray()
    for piece in pieces:
        if isinstance(piece, StyledText):
            texts.append(piece.text)
            edges += piece.edges or bytes(len(piece.text))
        elif isinstance(piece, str):
            texts.append(piece)
            edges += bytes(len(piece))
        else:
            texts.append(_FILLER)
            edges.append(piece)
    text = "".join(texts)
    if edges.count(0) == len(edges):
        return StyledText(text)
    return StyledText(text, bytes(edges))


def bold(words: str | StyledText) -> StyledText:
    """The words in bold."""
    if not words:
        return StyledText()
    return styled(Edge.BOLD_START, words, Edge.BOLD_END)


def link(target: str | StyledText, label: str | StyledText) -> StyledText:
    """A link to `target`, which shows as `label`."""
    return styled(Edge.LINK_START, target, Edge.LABEL_START, label, Edge.LINK_END)
