"""YAML text to nodes.

The tree is built from the parser's events. `safe_load` would read `010` as 8 and `no` as false,
drop a repeated key and forget line numbers; `compose` cannot be stopped at a limit.
"""

import re
from typing import Any

import yaml

from fumbles import limits
from fumbles.errors import Problem, TableError
from fumbles.loader.nodes import TOO_DEEP, Items, Node, Null, Pairs, Text, TreeBuilder

QUOTE_IT = "put the text in quotes"

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NOT_YAML = (yaml.YAMLError, ValueError, OverflowError)
_CUT_BY_HASH = re.compile(r" #[^ #]| +#[0-9]")


def parse_yaml(text: str, file: str) -> Node:
    composer = _Composer(text, file)
    try:
        documents = composer.compose()
    except yaml.MarkedYAMLError as error:
        raise TableError(_syntax_problems(_syntax_problem(error, text, file), text)) from None
    except _NOT_YAML as error:
        raise TableError.at(file, f"this is not YAML ({error}); check its escapes") from None
    if composer.problems:
        raise TableError(sorted(composer.problems)[: limits.PROBLEMS])
    documents = [node for node in documents if not isinstance(node, Text) or node.text]
    if not documents:
        raise TableError.at(file, "the file is empty; a table needs 'die' and 'rows'")
    if len(documents) > 1:
        message = "a second YAML document starts here; keep one table in a file"
        raise TableError.at(file, message, documents[1].line)
    return documents[0]


class _Composer:
    def __init__(self, text: str, file: str) -> None:
        self.problems: list[Problem] = []
        self._text = text
        self._lines = text.split("\n") if "#" in text else []
        self._file = file
        self._tree = TreeBuilder(file, limits.YAML_NODES)
        self._starts: list[tuple[str | None, int]] = []
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._unused_text_anchors: dict[str, Node] = {}

    def compose(self) -> list[Node]:
        handlers = {
            yaml.ScalarEvent: self._scalar,
            yaml.AliasEvent: self._alias,
            yaml.SequenceStartEvent: self._open,
            yaml.MappingStartEvent: self._open,
            yaml.SequenceEndEvent: self._close,
            yaml.MappingEndEvent: self._close,
        }
        for event in iter(_Parser(self._text).get_event, None):
            if handler := handlers.get(type(event)):
                handler(event)
        for name, node in self._unused_text_anchors.items():
            self._problem(node, f"YAML takes '&{name}' for an anchor and drops it; {QUOTE_IT}")
        return self._tree.documents

    def _scalar(self, event: Any) -> None:
        start = event.start_mark
        kind = Null if event.value == "null" and not event.style else Text
        node = kind(event.value, start.line + 1, start.column + 1)
        if self._lines and not event.style and event.end_mark.line < len(self._lines):
            end = event.end_mark
            node.cut = bool(_CUT_BY_HASH.match(self._lines[end.line], end.column))
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            self._problem(node, f"YAML takes text that starts with '!' for a tag; {QUOTE_IT}")
        if event.anchor:
            # A long text weighs more, or aliases to it could multiply the file without limit.
            self._anchors[event.anchor] = node, 1 + len(node.text) // 200
            if not event.style:
                self._unused_text_anchors[event.anchor] = node
        self._tree.add(node)

    def _alias(self, event: Any) -> None:
        stand_in = Text("", event.start_mark.line + 1, event.start_mark.column + 1)
        if event.anchor not in self._anchors:
            message = f"YAML takes '*{event.anchor}' for an alias, but no such anchor ends above"
            self._problem(stand_in, f"{message}; if it is text, {QUOTE_IT}")
        self._unused_text_anchors.pop(event.anchor, None)
        self._tree.add(*self._anchors.get(event.anchor, (stand_in, 1)))

    def _open(self, event: Any) -> None:
        self._starts.append((event.anchor, self._tree.count))
        kind = Items if isinstance(event, yaml.SequenceStartEvent) else Pairs
        self._tree.open(kind([], event.start_mark.line + 1, event.start_mark.column + 1))

    def _close(self, _: Any) -> None:
        node = self._tree.close()
        anchor, count_before = self._starts.pop()
        if self._anchors and isinstance(node, Pairs):
            _merge(node)
        if anchor:
            self._anchors[anchor] = node, self._tree.count - count_before

    def _problem(self, node: Node, message: str) -> None:
        self.problems.append(Problem(self._file, node.line, node.column, message))


def _merge(node: Pairs) -> None:
    """Apply `<<: *other`, which lends the keys that `node` lacks."""
    merged = node.get("<<")
    lenders = merged.items if isinstance(merged, Items) else [merged]
    mappings = [lender for lender in lenders if isinstance(lender, Pairs)]
    if len(mappings) < len(lenders):
        return
    node.pairs = [pair for pair in node.pairs if pair[1] is not merged]
    for mapping in mappings:
        own = {key.text for key, _ in node.pairs if isinstance(key, Text)}
        node.pairs += [
            (key, value)
            for key, value in mapping.pairs
            if not (isinstance(key, Text) and key.text in own)
        ]


def _syntax_problems(first: Problem, text: str) -> list[Problem]:
    """YAML stops at one error. Put each such line's value aside and read on, to name them all."""
    found = [first]
    lines = text.split("\n")
    for _retry in range(min(limits.PROBLEMS, limits.MIB // (len(text) + 1))):
        index = min(found[-1].line, len(lines)) - 1
        key, colon, _ = lines[index].partition(": ")
        if not colon or QUOTE_IT not in found[-1].message or "indentation" in found[-1].message:
            break
        lines[index] = f"{key}: text"
        try:
            _Composer("\n".join(lines), first.file).compose()
            break
        except yaml.MarkedYAMLError as error:
            problem = _syntax_problem(error, "\n".join(lines), first.file)
        except (TableError, *_NOT_YAML):
            break
        if problem.line <= found[-1].line:
            break
        found.append(problem)
    return found


def _syntax_problem(error: yaml.MarkedYAMLError, text: str, file: str) -> Problem:
    context, problem = error.context or "", error.problem or ""
    left_open = any(kind in context for kind in ("quoted scalar", "flow", "simple key"))
    mark = (error.context_mark if left_open else None) or error.problem_mark
    line, column = (mark.line, mark.column) if mark else (0, 0)
    source = "".join(text.split("\n")[line : line + 1])
    value = source.partition(": ")[2].strip() or source.strip().removeprefix("- ")
    if "nesting" in problem:
        message = TOO_DEEP
    elif "\t" in source[: column + 1]:
        message = "YAML allows no tab here; use spaces"
    elif "quoted scalar" in context and "escape" in problem:
        message = "in double quotes, YAML takes a backslash for an escape; use single quotes"
    elif "quoted scalar" in context:
        message = "this quote is never closed; close it, or put the whole text in other quotes"
    elif "simple key" in context:
        message = "this line is not 'key: value'; add the colon and a space, or indent it"
    elif "mapping values" in problem and ": " in value + " ":
        message = f"YAML takes ': ' inside text for a new key; {QUOTE_IT}"
    elif value and value[0] in "[]{}\"'*&!%@`|>-?,":
        message = f"YAML gives a leading {value[0]} a meaning; close any bracket, or {QUOTE_IT}"
    else:
        message = f"YAML cannot read this ({problem}); check the indentation, or {QUOTE_IT}"
    return Problem(file, line + 1, column + 1, message)
