"""A table in our own format, tidy enough to edit by hand."""

import re
from pathlib import Path

import yaml

from fumbles.loader import keys
from fumbles.loader.nodes import Items, Node, Pairs, Text
from fumbles.readers.draft import Draft
from fumbles.text import tidy

SCHEMA = Path(__file__).parents[1] / "table.schema.json"

_SCHEMA_LINE = r"\A# yaml-language-server:.*\n"
_TAG = "tag:yaml.org,2002:"
_NUMBER = r"-?(?:0|[1-9][0-9]*)"
_FLAGS = ("usual", "keep", "half", "stacks", "softer", "ruling")
_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def write(draft: Draft) -> str:
    """A file that is YAML already is copied as it is, comments and all."""
    if draft.source is not None:
        return re.sub(_SCHEMA_LINE, "", draft.source)
    has_format = isinstance(draft.root, Pairs) and draft.root.get("format")
    return ("" if has_format else f"format: {keys.FORMAT}\n") + dumped(draft.root)


def with_schema(text: str) -> str:
    """`text` with the line that lets an editor check it. Only a file that stays here has that."""
    return f"# yaml-language-server: $schema={SCHEMA.as_uri()}\n" + re.sub(_SCHEMA_LINE, "", text)


def dumped(root: Node) -> str:
    return str(yaml.serialize(_yaml_node(root, ""), Dumper=_Dumper, allow_unicode=True, width=96))


def _yaml_node(node: Node, key: str) -> yaml.Node:
    if isinstance(node, Pairs):
        pairs = [
            (
                _yaml_node(name, "key"),
                _yaml_node(value, name.text if isinstance(name, Text) else ""),
            )
            for name, value in node.pairs
        ]
        return yaml.MappingNode(f"{_TAG}map", pairs, flow_style=False)
    if isinstance(node, Items):
        are_words = all(isinstance(i, Text) and re.fullmatch(r"[\w-]+", i.text) for i in node.items)
        items = [_yaml_node(item, key) for item in node.items]
        return yaml.SequenceNode(f"{_TAG}seq", items, flow_style=are_words)
    text = tidy(node.text if isinstance(node, Text) else "")
    # All is text to our loader. These tags only keep the dumper from quoting what needs no quotes.
    tag = "bool" if key in _FLAGS and text in ("yes", "no", "true", "false") else "str"
    return yaml.ScalarNode(_TAG + ("int" if re.fullmatch(_NUMBER, text) else tag), text)
