"""Lays a table that has `extends` over the one that it starts from."""

from collections.abc import Callable, Collection

from fumbles import limits
from fumbles.errors import UsageError
from fumbles.loader.checker import NOT_A_TABLE, Checker
from fumbles.loader.nodes import Items, Node, Pair, Pairs, items_in, pairs_in, text_of, value_in
from fumbles.loader.some_rows import with_rows_laid_over
from fumbles.text import fold, one_line

FindBase = Callable[[str], tuple[str, Node]]
"""Gives the file and the nodes of the table with that name, or raises `UsageError`."""

_MERGED_BY_KEY = ("inputs", "results", "subtables")


def extended(root: Node, file: str, find_base: FindBase) -> Node:
    """Add to `root` all that it inherits. Each inherited node knows its own file."""
    return _extended(root, Checker(file), [file], find_base)


def _extended(root: Node, checker: Checker, files: list[str], find_base: FindBase) -> Node:
    extends = value_in(root, "extends")
    if extends is None or not isinstance(root, Pairs):
        return root
    # A repeated key is reported here, while the table's own keys still stand apart.
    checker.entries(root, "a table")
    base_file, base = _named_base(checker, extends, find_base)
    _check_ancestry(checker, extends, files, base_file)
    _place_in(base, base_file)
    base = _extended(base, checker, [*files, base_file], find_base)
    if not isinstance(base, Pairs):
        raise checker.refusal(base, NOT_A_TABLE)
    own = [(key, value) for key, value in root.pairs if _name(key) != "extends"]
    _drop_aliases(base, among=_words_of(root))
    whole = Pairs(_overlaid(base.pairs, own, merged_keys=_MERGED_BY_KEY), root.line, root.column)
    return with_rows_laid_over(whole, own=root, base=base)


def _named_base(checker: Checker, extends: Node, find_base: FindBase) -> tuple[str, Node]:
    """The file and the nodes of the table that `extends` names."""
    name = checker.text(extends)
    checker.stop_if_faulty()
    try:
        return find_base(name)
    except UsageError as error:
        raise checker.refusal(extends, error.message) from None


def _check_ancestry(checker: Checker, extends: Node, files: list[str], base_file: str) -> None:
    """Refuse a base that is among the `files` so far, or that is one too many."""
    if base_file in files:
        loop = " -> ".join([*files, base_file])
        raise checker.refusal(extends, f"these tables extend each other, {loop}; break the loop")
    if len(files) > limits.EXTENDS:
        limit = f"the limit of {limits.EXTENDS} tables that extend each other"
        raise checker.refusal(extends, f"this is over {limit}; merge some of them")


def _place_in(node: Node, file: str) -> None:
    """Mark `node`, and all that is beneath it, as coming from `file`."""
    if node.file:
        return
    node.file = file
    if isinstance(node, Items):
        for item in node.items:
            _place_in(item, file)
    elif isinstance(node, Pairs):
        for key, value in node.pairs:
            _place_in(key, file)
            _place_in(value, file)


def _words_of(table: Pairs) -> set[str]:
    """The words that a table gives a meaning to: its inputs, choices, aliases and short names."""
    nodes: list[Node | None] = []
    for name, declared in pairs_in(table.get("inputs")):
        nodes.append(name)
        nodes += items_in(value_in(declared, "choices"))
        nodes += [alias for alias, _ in pairs_in(value_in(declared, "aliases"))]
    nodes += [value_in(column, "short") for column in items_in(table.get("columns"))]
    return {fold(text_of(node)) for node in nodes}


def _drop_aliases(base: Pairs, among: Collection[str]) -> None:
    """An alias gives way to the extending table's own word, so that a base can gain new ones."""
    for _, declared in pairs_in(base.get("inputs")):
        aliases = value_in(declared, "aliases")
        if isinstance(aliases, Pairs):
            aliases.pairs = [pair for pair in aliases.pairs if fold(_name(pair[0])) not in among]


def _overlaid(base: list[Pair], own: list[Pair], merged_keys: Collection[str] = ()) -> list[Pair]:
    """The base's pairs in their order, each replaced by any own of that key, and then the rest.

    The value of one of the `merged_keys` is laid over the base's, and does not replace it.
    """
    unplaced: dict[str, list[Pair]] = {}
    for key, value in own:
        unplaced.setdefault(_name(key), []).append((key, value))

    pairs = []
    for base_key, base_value in base:
        name = _name(base_key)
        if name not in unplaced:
            pairs.append((base_key, base_value))
        elif name in merged_keys:
            pairs += [(key, _merged(base_value, value)) for key, value in unplaced.pop(name)]
        else:
            pairs += unplaced.pop(name)
    for new_pairs in unplaced.values():
        pairs += new_pairs
    return pairs


def _merged(base: Node, own: Node) -> Node:
    if isinstance(base, Pairs) and isinstance(own, Pairs):
        return Pairs(_overlaid(base.pairs, own.pairs), own.line, own.column)
    return own


def _name(key: Node) -> str:
    return one_line(text_of(key))
