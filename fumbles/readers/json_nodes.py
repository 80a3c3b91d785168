"""Parses JSON into the loader's nodes, which keep the lines that `json.loads` forgets."""

import json
import re

from fumbles import limits
from fumbles.errors import TableError
from fumbles.loader.nodes import TOO_DEEP, Items, Node, Null, Pairs, Scalar, TreeBuilder

# A string, a bare value, a bracket or a line's end. Commas and colons need no token.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s,:\[\]{}"]+|[\[\]{}\n]')
_NOT_SPACE = re.compile(r"\S")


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
