"""JSON text to nodes, which keep the lines that `json.loads` forgets."""

import json
import re

from fumbles import limits
from fumbles.errors import TableError
from fumbles.loader.nodes import TOO_DEEP, Items, Node, Null, Pairs, Text, TreeBuilder

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s,:\[\]{}"]+|[\[\]{}\n]')
_SPACE = re.compile(r"\s*")


def parse(text: str, file: str) -> list[Node]:
    """Each document in `text`: one, or one to a line as in an old Foundry pack."""
    _validate(text, file)
    tree = TreeBuilder(file, limits.JSON_NODES)
    line, line_start = 1, -1
    for match in _TOKEN.finditer(text):
        token, start = match[0], match.start()
        if token[0] == '"':
            tree.add(
                Text(json.loads(token) if "\\" in token else token[1:-1], line, start - line_start)
            )
        elif token == "\n":
            line, line_start = line + 1, start
        elif token in "[{":
            tree.open((Items if token == "[" else Pairs)([], line, start - line_start))
        elif token in "]}":
            tree.close()
        else:
            tree.add((Null if token == "null" else Text)(token, line, start - line_start))
    return tree.documents


def _validate(text: str, file: str) -> None:
    # Nothing that is decoded here is kept, so that checking a large file takes little memory.
    decoder = json.JSONDecoder(object_pairs_hook=len, parse_int=len, parse_float=len)
    end = 0
    try:
        while (space := _SPACE.match(text, end)) and space.end() < len(text):
            _, end = decoder.raw_decode(text, space.end())
    except json.JSONDecodeError as error:
        message = f"this is not JSON ({error.msg}); check the commas, quotes and brackets here"
        raise TableError.at(file, message, error.lineno, error.colno) from None
    except RecursionError:
        raise TableError.at(file, TOO_DEEP) from None
