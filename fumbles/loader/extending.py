"""Lays a table that has `extends` over the one that it starts from."""

from collections.abc import Callable

from fumbles import limits
from fumbles.errors import UsageError
from fumbles.loader.checker import Checker
from fumbles.loader.nodes import Items, Node, Pairs, Text
from fumbles.text import one_line

FindBase = Callable[[str], tuple[str, Node]]
"""Gives the file and the nodes of the table with that name, or raises `UsageError`."""

_MERGED_BY_KEY = ("inputs", "results", "subtables")


def extended(root: Node, file: str, find_base: FindBase) -> Node:
    """`root` with all that it inherits. Each inherited node knows its own file."""
    checker, files = Checker(file), [file]
    while isinstance(root, Pairs) and (node := root.get("extends")):
        checker.entries(root, "a table")
        name = checker.text(node)
        checker.stop_if_faulty()
        try:
            base_file, base = find_base(name)
        except UsageError as error:
            raise checker.refusal(node, str(error)) from None
        if base_file in files:
            loop = " -> ".join([*files, base_file])
            raise checker.refusal(node, f"these tables extend each other, {loop}; break the loop")
        if len(files) > limits.EXTENDS:
            limit = f"the limit of {limits.EXTENDS} tables that extend each other"
            raise checker.refusal(node, f"this is over {limit}; merge some of them")
        files.append(base_file)
        _place_in(base, base_file)
        if not isinstance(base, Pairs):
            raise checker.refusal(base, "this is not a table; a table has 'die:' and 'rows:' lines")
        own = [pair for pair in root.pairs if _name(pair[0]) != "extends"]
        root = Pairs(_overlaid(base.pairs, own, is_top=True), root.line, root.column)
    return root


def _overlaid(
    base: list[tuple[Node, Node]], own: list[tuple[Node, Node]], is_top: bool = False
) -> list[tuple[Node, Node]]:
    """The base's pairs in their order, each replaced by any own of that key, and then the rest."""
    left: dict[str, list[tuple[Node, Node]]] = {}
    for pair in own:
        left.setdefault(_name(pair[0]), []).append(pair)
    pairs = []
    for key, value in base:
        for own_key, own_value in left.pop(_name(key), [(key, value)]):
            is_merged = is_top and _name(key) in _MERGED_BY_KEY and own_value is not value
            if is_merged and isinstance(value, Pairs) and isinstance(own_value, Pairs):
                merged = _overlaid(value.pairs, own_value.pairs)
                own_value = Pairs(merged, own_value.line, own_value.column)
            pairs.append((own_key, own_value))
    return pairs + [pair for same in left.values() for pair in same]


def _name(key: Node) -> str:
    return one_line(key.text) if isinstance(key, Text) else ""


def _place_in(node: Node, file: str) -> None:
    if node.file:
        return
    node.file = file
    for child in node.items if isinstance(node, Items) else ():
        _place_in(child, file)
    for pair in node.pairs if isinstance(node, Pairs) else ():
        _place_in(pair[0], file)
        _place_in(pair[1], file)
