"""A table in our own format, tidy enough to edit by hand."""

import json
import re
from functools import cache
from pathlib import Path

import yaml

from fumbles.loader.nodes import Items, Node, Pairs, text_of
from fumbles.loader.tables import FORMAT
from fumbles.readers.drafts import Draft
from fumbles.text import tidy

SCHEMA = Path(__file__).parents[1] / "table.schema.json"

_SCHEMA_LINE = r"\A# yaml-language-server:.*\n"
_TAG = "tag:yaml.org,2002:"
_NUMBER = r"-?(?:0|[1-9][0-9]*)"
_WORD = r"[\w-]+"
_LINE_WIDTH = 96
_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def write(draft: Draft) -> str:
    """The table as YAML. A file that is YAML already is copied as it is, comments and all."""
    if draft.text is not None:
        return _without_schema(draft.text)
    if isinstance(draft.root, Pairs) and draft.root.get("format"):
        return dumped(draft.root)
    return f"format: {FORMAT}\n{dumped(draft.root)}"


def with_schema(text: str) -> str:
    """`text` with the line that lets an editor check it. Only a file that stays here has that."""
    return f"# yaml-language-server: $schema={SCHEMA.as_uri()}\n{_without_schema(text)}"


def dumped(root: Node) -> str:
    """Any of the loader's nodes as YAML."""
    node = _yaml_node(root)
    return str(yaml.serialize(node, Dumper=_Dumper, allow_unicode=True, width=_LINE_WIDTH))


@cache
def _flags() -> set[str]:
    """The keys that take yes or no, which an editor's check wants without quotes."""
    parts = json.loads(SCHEMA.read_bytes())["$defs"].values()
    keys = (each for part in parts for each in part.get("properties", {}).items())
    return {"ruling"} | {key for key, value in keys if value.get("$ref") == "#/$defs/flag"}


def _without_schema(text: str) -> str:
    return re.sub(_SCHEMA_LINE, "", text)


def _yaml_node(node: Node, is_flag: bool = False) -> yaml.Node:
    """`node` for PyYAML. It `is_flag` where it is the value of a key that takes yes or no."""
    if isinstance(node, Pairs):
        pairs = [
            (_yaml_node(key), _yaml_node(value, is_flag=text_of(key) in _flags()))
            for key, value in node.pairs
        ]
        return yaml.MappingNode(f"{_TAG}map", pairs, flow_style=False)
    if isinstance(node, Items):
        are_words = all(re.fullmatch(_WORD, text_of(item)) for item in node.items)
        items = [_yaml_node(item, is_flag) for item in node.items]
        return yaml.SequenceNode(f"{_TAG}seq", items, flow_style=are_words)
    text = tidy(text_of(node))
    return yaml.ScalarNode(_TAG + _type_of(text, is_flag), text)


def _type_of(text: str, is_flag: bool) -> str:
    """All is text to our loader. A type only keeps the dumper from quoting what needs no quotes."""
    if re.fullmatch(_NUMBER, text):
        return "int"
    if is_flag and text in ("yes", "no", "true", "false"):
        return "bool"
    return "str"
