"""A table in our own format, tidy enough to edit by hand."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from fumbles.formats.draft import Draft
from fumbles.loader import keys
from fumbles.loader.nodes import Items, Node, Pairs, Text
from fumbles.text import tidy

SCHEMA = Path(__file__).parents[2] / "table.schema.json"

_SCHEMA_LINE = re.compile(r"\A# yaml-language-server:.*\n")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)")
_RANGE = re.compile(r"-?[0-9]+(?:[-+, ][-+, \w]*)?")
_PLAIN = re.compile(r"(?!.*(?:: | #|:$))(?:[^\W\d_]|[0-9]+[dD][0-9]).*")
_NOT_TEXT = {"yes", "no", "true", "false", "on", "off", "null", "y", "n"}
_LINE = 100


def write(draft: Draft, name_schema: bool) -> str:
    """A YAML file is copied as it is, comments and all. Only a file kept here names the schema."""
    text = draft.source
    if text is None:
        has_format = isinstance(draft.root, Pairs) and draft.root.get("format")
        lines = [] if has_format else [f"format: {keys.FORMAT}"]
        text = "\n".join([*lines, *_block(draft.root)]) + "\n"
    first = f"# yaml-language-server: $schema={SCHEMA.as_uri()}\n" if name_schema else ""
    return first + _SCHEMA_LINE.sub("", text)


def _block(node: Node) -> Iterator[str]:
    if isinstance(node, Pairs):
        for key, value in node.pairs:
            name = key.text if isinstance(key, Text) else ""
            label = name if _RANGE.fullmatch(name) else _scalar(name)
            if (short := _inline(value, name)) is not None:
                yield f"{label}: {short}"
            else:
                yield f"{label}:"
                yield from (f"  {line}" for line in _block(value))
    elif isinstance(node, Items):
        for item in node.items:
            first, *rest = [_scalar(item.text)] if isinstance(item, Text) else _block(item)
            yield from [f"- {first}", *(f"  {line}" for line in rest)]


def _inline(node: Node, key: str) -> str | None:
    """`node` on its key's line, where it is a text, or a short list of single words."""
    if isinstance(node, Text):
        is_number = key in ("again", "format") and _NUMBER.fullmatch(node.text)
        return node.text if is_number else _scalar(node.text)
    if isinstance(node, Pairs):
        return None if node.pairs else "{}"
    items = node.items if isinstance(node, Items) else []
    words = [item.text for item in items if isinstance(item, Text)]
    if len(words) < len(items) or not all(re.fullmatch(r"[\w-]+", word) for word in words):
        return None
    line = f"[{', '.join(map(_scalar, words))}]"
    return line if len(line) < _LINE else None


def _scalar(text: str) -> str:
    text = tidy(text)
    if _PLAIN.fullmatch(text) and text.isprintable() and text.lower() not in _NOT_TEXT:
        return text
    return json.dumps(text, ensure_ascii=False)
