"""The tree that the loader reads. YAML becomes one, and so does every other format."""

from fumbles import limits
from fumbles.errors import TableError

TOO_DEEP = f"this is nested deeper than the limit of {limits.NESTING}; flatten it"
"""The message for a file in any format that is nested past the limit."""

QUOTE_IT = "put the text in quotes"
"""The advice for text that YAML took for something else."""


class Node:
    """A piece of a file that knows its place, so that a problem can point at it.

    `place` is that place in words, such as a spreadsheet's `cell Sheet!B4`. `file` is set only on a
    node that comes from a table which the one being read extends.
    """

    __slots__ = ("column", "file", "line", "place")

    def __init__(self, line: int, column: int, place: str = "") -> None:
        self.line = line
        self.column = column
        self.place = place
        self.file = ""


Pair = tuple[Node, Node]
"""A key and its value."""


class Scalar(Node):
    """A single value, always as text. `cut` marks one that may have lost its end to a `#`."""

    __slots__ = ("cut", "text")

    def __init__(self, text: str, line: int = 1, column: int = 1, place: str = "") -> None:
        super().__init__(line, column, place)
        self.text = text
        self.cut = False

    def reworded(self, text: str) -> "Scalar":
        """Make a node with other text, at the same place."""
        other = Scalar(text, self.line, self.column, self.place)
        other.file = self.file
        return other


class Null(Scalar):
    """An unquoted `null`. In our format it is text like any other; in Foundry's it is nothing."""

    __slots__ = ()


class Items(Node):
    __slots__ = ("items",)

    def __init__(self, items: list[Node], line: int = 1, column: int = 1) -> None:
        super().__init__(line, column)
        self.items = items


class Pairs(Node):
    """A mapping that keeps its order and any repeated key."""

    __slots__ = ("pairs",)

    def __init__(self, pairs: list[Pair], line: int = 1, column: int = 1, file: str = "") -> None:
        super().__init__(line, column)
        self.file = file
        self.pairs = pairs

    def get(self, name: str) -> Node | None:
        """Find the value of a key. Where the key is repeated, the last one counts."""
        for key, value in reversed(self.pairs):
            if isinstance(key, Scalar) and key.text == name:
                return value
        return None


def mapping_at(place: Node, **fields: Node | str | None) -> Pairs:
    """Make a mapping of the fields that are not empty, at `place` in a file."""
    here = Scalar("", place.line, place.column, place.place)
    pairs: list[Pair] = []
    for key, value in fields.items():
        if not value:
            continue
        if isinstance(value, str):
            value = here.reworded(value)
        pairs.append((here.reworded(key), value))
    return Pairs(pairs, place.line, place.column)


def text_of(node: Node | None) -> str:
    """Look at a node's text without checking it. Anything but a `Scalar` has none."""
    return node.text if isinstance(node, Scalar) else ""


def value_in(node: Node | None, key: str) -> Node | None:
    """Look at the value of a key without checking. Anything but a mapping has none."""
    return node.get(key) if isinstance(node, Pairs) else None


def pairs_in(node: Node | None) -> list[Pair]:
    """Look at a mapping's pairs without checking. Anything else has none."""
    return node.pairs if isinstance(node, Pairs) else []


def items_in(node: Node | None) -> list[Node]:
    """Look at a list's items. One item may stand without the list."""
    if isinstance(node, Items):
        return node.items
    return [node] if node else []


class TreeBuilder:
    """Assembles nodes from a parser's events, and stops it at the limits.

    `documents` holds the nodes at the top, and `count` is the size of the tree so far.
    """

    def __init__(self, file: str, most_nodes: int) -> None:
        self.documents: list[Node] = []
        self.count = 0
        self._file = file
        self._most_nodes = most_nodes
        self._children = self.documents
        self._open_with_siblings: list[tuple[Items | Pairs, list[Node]]] = []

    def add(self, node: Node, size: int = 1) -> None:
        """Add a finished node, which counts as `size` nodes, to whatever is open."""
        self.count += size
        if self.count > self._most_nodes:
            message = f"the file is over the limit of {self._most_nodes:,} nodes; split it up"
            raise TableError.at(self._file, message, node.line, node.column)
        self._children.append(node)

    def open(self, node: Items | Pairs) -> None:
        """Start a list or a mapping, which takes every node that is added until it is closed."""
        if len(self._open_with_siblings) == limits.NESTING:
            raise TableError.at(self._file, TOO_DEEP, node.line, node.column)
        self.add(node)
        self._open_with_siblings.append((node, self._children))
        self._children = []

    def close(self) -> Items | Pairs:
        """Finish the list or mapping that was opened last, and return it."""
        node, siblings = self._open_with_siblings.pop()
        if isinstance(node, Items):
            node.items = self._children
        else:
            node.pairs = list(zip(self._children[::2], self._children[1::2], strict=True))
        self._children = siblings
        return node
