"""Turns YAML text into nodes, and explains YAML's errors to someone who meant to write prose.

The tree is built from the parser's events. `safe_load` would read `010` as 8 and `no` as false,
drop a repeated key and forget line numbers; `compose` cannot be stopped at a limit.
"""

import re
from contextlib import suppress
from typing import Any

import yaml

from fumbles import limits
from fumbles.errors import Problem, TableError
from fumbles.loader.nodes import (
    QUOTE_IT,
    TOO_DEEP,
    Items,
    Node,
    Null,
    Pairs,
    Scalar,
    TreeBuilder,
    items_in,
    pairs_in,
    text_of,
)

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

# PyYAML lets Python's own errors through for an escape that is no character.
_NOT_YAML = (yaml.YAMLError, ValueError, OverflowError)

_TEXT_TAG = "tag:yaml.org,2002:str"
_MERGE_KEY = "<<"
_MEANINGFUL_STARTS = tuple("[]{}\"'*&!%@`|>-?,")

# What follows a value where YAML's comment is more likely the rest of its text: "Hit ally #2".
_CUT_BY_HASH = re.compile(r" #[^ #]| +#[0-9]")

# A long text weighs more, or aliases to it could multiply the file without limit.
_CHARACTERS_IN_A_NODE = 200

# The words by which PyYAML's errors speak of a quote, a bracket or a key that was left open.
_LEFT_OPEN = ("quoted scalar", "flow", "simple key")


def parse_yaml(text: str, file: str) -> Node:
    """Parse the one document in `text`, or raise a `TableError` that says how to mend it."""
    composer = _Composer(text, file)
    try:
        documents = composer.compose()
    except yaml.MarkedYAMLError as error:
        raise TableError(_syntax_problems(error, text, file)) from None
    except _NOT_YAML as error:
        raise TableError.at(file, f"this is not YAML ({error}); check its escapes") from None
    if composer.problems:
        raise TableError(sorted(composer.problems)[: limits.PROBLEMS])
    filled = [node for node in documents if not isinstance(node, Scalar) or node.text]
    if not filled:
        raise TableError.at(file, "the file is empty; a table needs 'die' and 'rows'")
    if len(filled) > 1:
        message = "a second YAML document starts here; keep one table in a file"
        raise TableError.at(file, message, filled[1].line)
    return filled[0]


class _Composer:
    """Builds a tree from the parser's events, and notes the text that YAML took for syntax."""

    def __init__(self, text: str, file: str) -> None:
        self.problems: list[Problem] = []
        self._text = text
        self._file = file
        self._tree = TreeBuilder(file, limits.YAML_NODES)
        # For each anchor: what it names, and how many nodes an alias to that counts as.
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._unused_text_anchors: dict[str, Node] = {}
        # For each open list or mapping: its anchor, and the size of the tree before it.
        self._openings: list[tuple[str | None, int]] = []
        self._lines = text.split("\n")

    def compose(self) -> list[Node]:
        handlers = {
            yaml.ScalarEvent: self._scalar,
            yaml.AliasEvent: self._alias,
            yaml.SequenceStartEvent: self._open,
            yaml.MappingStartEvent: self._open,
            yaml.SequenceEndEvent: self._close,
            yaml.MappingEndEvent: self._close,
        }
        parser = _Parser(self._text)
        while event := parser.get_event():
            if handler := handlers.get(type(event)):
                handler(event)
        for name, node in self._unused_text_anchors.items():
            self._problem(node, f"YAML takes '&{name}' for an anchor and drops it; {QUOTE_IT}")
        return self._tree.documents

    def _scalar(self, event: Any) -> None:
        start, end = event.start_mark, event.end_mark
        is_unquoted = not event.style
        kind = Null if is_unquoted and event.value == "null" else Scalar
        node = kind(event.value, start.line + 1, start.column + 1)
        if is_unquoted and end.line < len(self._lines):
            node.cut = bool(_CUT_BY_HASH.match(self._lines[end.line], end.column))
        if event.tag and event.tag != _TEXT_TAG:
            self._problem(node, f"YAML takes text that starts with '!' for a tag; {QUOTE_IT}")
        if event.anchor:
            size = 1 + len(node.text) // _CHARACTERS_IN_A_NODE
            self._anchors[event.anchor] = node, size
            if is_unquoted:
                self._unused_text_anchors[event.anchor] = node
        self._tree.add(node)

    def _alias(self, event: Any) -> None:
        anchored = self._anchors.get(event.anchor)
        if anchored:
            self._unused_text_anchors.pop(event.anchor, None)
            self._tree.add(*anchored)
            return
        start = event.start_mark
        stand_in = Scalar("", start.line + 1, start.column + 1)
        fault = f"YAML takes '*{event.anchor}' for an alias, but no such anchor ends above"
        self._problem(stand_in, f"{fault}; if it is text, {QUOTE_IT}")
        self._tree.add(stand_in)

    def _open(self, event: Any) -> None:
        self._openings.append((event.anchor, self._tree.count))
        kind = Items if isinstance(event, yaml.SequenceStartEvent) else Pairs
        self._tree.open(kind([], event.start_mark.line + 1, event.start_mark.column + 1))

    def _close(self, _event: Any) -> None:
        node = self._tree.close()
        anchor, count_before = self._openings.pop()
        if self._anchors and isinstance(node, Pairs):
            _merge(node)
        if anchor:
            self._anchors[anchor] = node, self._tree.count - count_before

    def _problem(self, node: Node, message: str) -> None:
        self.problems.append(Problem(self._file, node.line, node.column, message))


def _merge(node: Pairs) -> None:
    """Apply `<<: *other`, which lends the keys that `node` lacks."""
    merged = node.get(_MERGE_KEY)
    if not all(isinstance(lender, Pairs) for lender in items_in(merged)):
        return
    node.pairs = [(key, value) for key, value in node.pairs if value is not merged]
    for lender in items_in(merged):
        own = {key.text for key, _ in node.pairs if isinstance(key, Scalar)}
        node.pairs += [(key, value) for key, value in pairs_in(lender) if text_of(key) not in own]


def _syntax_problems(error: yaml.MarkedYAMLError, text: str, file: str) -> list[Problem]:
    """Name every line that needs quotes, though YAML stops at the first.

    Each such line's value is put aside, and the text is read again.
    """
    lines = text.split("\n")
    problem, needs_quotes = _explained(error, lines, file)
    problems = [problem]
    for _ in range(min(limits.PROBLEMS, limits.MIB // (len(text) + 1))):
        index = min(problem.line, len(lines)) - 1
        key, colon, _value = lines[index].partition(": ")
        if not (colon and needs_quotes):
            break
        lines[index] = f"{key}: text"
        with suppress(TableError, *_NOT_YAML):
            try:
                _Composer("\n".join(lines), file).compose()
            except yaml.MarkedYAMLError as later:
                problem, needs_quotes = _explained(later, lines, file)
        if problem.line <= problems[-1].line:
            break
        problems.append(problem)
    return problems


def _explained(error: yaml.MarkedYAMLError, lines: list[str], file: str) -> tuple[Problem, bool]:
    """PyYAML's error in words that say how to mend it, and whether quotes would do that."""
    context, problem = error.context or "", error.problem or ""
    # What was left open is blamed where it starts.
    is_left_open = any(words in context for words in _LEFT_OPEN)
    mark = (error.context_mark if is_left_open else None) or error.problem_mark
    line, column = (mark.line, mark.column) if mark else (0, 0)
    written = lines[line] if line < len(lines) else ""
    value = written.partition(": ")[2].strip() or written.strip().removeprefix("- ")
    needs_quotes = False
    if "nesting" in problem:
        message = TOO_DEEP
    elif "\t" in written[: column + 1]:
        message = "YAML allows no tab here; use spaces"
    elif "quoted scalar" in context and "escape" in problem:
        message = "in double quotes, YAML takes a backslash for an escape; use single quotes"
    elif "quoted scalar" in context:
        message = "this quote is never closed; close it, or put the whole text in other quotes"
    elif "simple key" in context:
        message = "this line is not 'key: value'; add the colon and a space, or indent it"
    elif needs_quotes := (": " in value + " " and "mapping values" in problem):
        message = f"YAML takes ': ' inside text for a new key; {QUOTE_IT}"
    elif needs_quotes := (value.startswith("{") and "flow mapping" in context and "[[" in value):
        message = f"inside braces, YAML takes [[ for a list; close any bracket, and {QUOTE_IT}"
    elif needs_quotes := value.startswith(_MEANINGFUL_STARTS):
        message = f"YAML gives a leading {value[0]} a meaning; close any bracket, or {QUOTE_IT}"
    else:
        message = f"YAML cannot read this ({problem}); check the indentation, or {QUOTE_IT}"
    return Problem(file, line + 1, column + 1, message), needs_quotes
