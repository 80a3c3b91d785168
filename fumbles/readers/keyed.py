"""JSON and YAML as nodes, and whose keys they have: ours, Foundry's, or nobody's."""

import json
import re
from collections.abc import Iterable, Iterator

from fumbles import limits
from fumbles.errors import TableError
from fumbles.loader.nodes import TOO_DEEP, Items, Node, Null, Pairs, Scalar, TreeBuilder, text_of

# A string, a bare value, a bracket or a line's end. Commas and colons need no token.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s,:\[\]{}"]+|[\[\]{}\n]')
_NOT_SPACE = re.compile(r"\S")

_ONLY_OURS = ("extends", "subtables")
_OURS_BESIDE_A_DIE = ("roles", "trigger", "modifier", "inputs")
_ROWS_OR_A_SLIP = r"(?i)row|[rows]{4,5}"
_ONLY_FOUNDRYS = ("_key", "replacement", "displayRoll", "drawn", "documentCollection")
_FOUNDRY_TYPES = ("0", "1", "2", "text", "document", "pack")
_FOUNDRY_ID = r"[A-Za-z0-9]{16}"


def parse_json(text: str, file: str) -> list[Node]:
    """Parse each document in `text`: one, or one to a line as in an old Foundry pack."""
    _validate(text, file)
    tree = TreeBuilder(file, limits.JSON_NODES)
    line = 1
    line_start = 0
    for match in _TOKEN.finditer(text):
        token = match.group()
        column = match.start() - line_start + 1
        if token[0] == '"':
            tree.add(Scalar(_unquoted(token), line, column))
        elif token == "\n":
            line += 1
            line_start = match.end()
        elif token == "[":
            tree.open(Items([], line, column))
        elif token == "{":
            tree.open(Pairs([], line, column))
        elif token in ("]", "}"):
            tree.close()
        elif token == "null":
            tree.add(Null(token, line, column))
        else:
            tree.add(Scalar(token, line, column))
    return tree.documents


def _unquoted(string: str) -> str:
    if "\\" in string:
        return str(json.loads(string))
    return string[1:-1]


def _validate(text: str, file: str) -> None:
    # Nothing that is decoded here is kept, so that checking a large file takes little memory.
    decoder = json.JSONDecoder(object_pairs_hook=len, parse_int=len, parse_float=len)
    end = 0
    try:
        while document := _NOT_SPACE.search(text, end):
            _, end = decoder.raw_decode(text, document.start())
    except json.JSONDecodeError as error:
        message = f"this is not JSON ({error.msg}); check the commas, quotes and brackets here"
        raise TableError.at(file, message, error.lineno, error.colno) from None
    except RecursionError:
        raise TableError.at(file, TOO_DEEP) from None


def is_ours(document: Node) -> bool:
    """Whether a document has our own keys, so that a slip in it must be an error."""
    if not isinstance(document, Pairs) or is_foundry(document):
        return False
    if any(document.get(key) for key in _ONLY_OURS) or text_of(document.get("format")).isdigit():
        return True
    if _holds_mappings(document.get("columns")):
        return True
    has_a_die = document.get("die") is not None
    if has_a_die and any(document.get(key) for key in _OURS_BESIDE_A_DIE):
        return True
    for key, value in document.pairs:
        if re.fullmatch(_ROWS_OR_A_SLIP, text_of(key)) and not isinstance(value, Items):
            return True
        if has_a_die and text_of(key) == "rows" and _has_a_dash_before_each_pair(value):
            return True
        if has_a_die and text_of(key) == "results" and _is_keyed_by_names(value):
            return True
    return False


def _has_a_dash_before_each_pair(rows: Node) -> bool:
    if not isinstance(rows, Items):
        return False
    return all(isinstance(row, Pairs) and not _is_keyed_by_names(row) for row in rows.items)


def _is_keyed_by_names(node: Node) -> bool:
    return isinstance(node, Pairs) and not any(text_of(key)[:1].isdigit() for key, _ in node.pairs)


def foundry_tables(documents: Iterable[Pairs]) -> list[Pairs]:
    """The RollTables among a file's documents, or inside them as in an adventure."""
    # An old pack is a log, in which a later line replaces or deletes one with the same id.
    live: dict[str | int, Pairs] = {}
    for document in documents:
        given = document.get("_id")
        key = text_of(given) if given and not isinstance(given, Null) else id(document)
        if text_of(document.get("$$deleted")) == "true":
            live.pop(key, None)
        else:
            live[key] = document
    return list(_tables_within(live.values()))


def _tables_within(nodes: Iterable[Node]) -> Iterator[Pairs]:
    for node in nodes:
        if isinstance(node, Items):
            yield from _tables_within(node.items)
        elif isinstance(node, Pairs) and is_foundry(node):
            yield node
        elif isinstance(node, Pairs):
            yield from _tables_within(value for _, value in node.pairs)


def is_foundry(document: Node) -> bool:
    """Whether a document is a Foundry table, though a home-made one may list `results` too."""
    if not isinstance(document, Pairs) or document.get("rows"):
        return False
    results = document.get("results")
    if not isinstance(results, Items):
        return False
    if any(document.get(key) for key in _ONLY_FOUNDRYS):
        return True
    has_a_formula = document.get("formula") is not None
    if not results.items:
        return has_a_formula
    return any(_is_a_foundry_result(result, has_a_formula) for result in results.items)


def is_another_of_foundrys(document: Pairs) -> bool:
    """Whether a document is one of Foundry's items, actors and the like, which hold no rows."""
    return all(document.get(key) for key in ("name", "flags"))


def _is_a_foundry_result(result: Node, has_a_formula: bool) -> bool:
    if isinstance(result, Scalar):
        return re.fullmatch(_FOUNDRY_ID, result.text) is not None
    if not isinstance(result, Pairs):
        return False
    if any(result.get(key) for key in _ONLY_FOUNDRYS):
        return True
    has_its_keys = isinstance(result.get("range"), Items) or result.get("weight") is not None
    has_its_text = any(result.get(key) for key in ("text", "description", "name"))
    has_its_type = text_of(result.get("type")) in _FOUNDRY_TYPES
    return has_its_keys and (has_its_type or (has_a_formula and has_its_text))


def _holds_mappings(node: Node | None) -> bool:
    if isinstance(node, Items):
        return any(isinstance(item, Pairs) for item in node.items)
    return isinstance(node, Pairs)
