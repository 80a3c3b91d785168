"""Turns YAML text into nodes, and explains YAML's errors to someone who meant to write prose.

The tree is built from the parser's events. `safe_load` would read `010` as 8 and `no` as false,
drop a repeated key and forget line numbers; `compose` cannot be stopped at a limit.

The rest of the loader never imports this module, so that only a YAML file pays for PyYAML.
"""

import re
from typing import Any, NamedTuple

import yaml

from fumbles import limits
from fumbles.errors import Problem, TableError
from fumbles.loader.nodes import QUOTE_IT, TOO_DEEP, Items, Node, Null, Pairs, Scalar, TreeBuilder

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
    return _only_document(documents, file)


def _only_document(documents: list[Node], file: str) -> Node:
    filled = [node for node in documents if not isinstance(node, Scalar) or node.text]
    if not filled:
        raise TableError.at(file, "the file is empty; a table needs 'die' and 'rows'")
    first, *others = filled
    if others:
        message = "a second YAML document starts here; keep one table in a file"
        raise TableError.at(file, message, others[0].line)
    return first


class _Anchored(NamedTuple):
    """What an anchor names, and how many nodes an alias to it counts as."""

    node: Node
    size: int


class _Composer:
    """Builds a tree from the parser's events, and notes the text that YAML took for syntax."""

    def __init__(self, text: str, file: str) -> None:
        self.problems: list[Problem] = []
        self._text = text
        self._file = file
        self._tree = TreeBuilder(file, limits.YAML_NODES)
        self._anchors: dict[str, _Anchored] = {}
        self._unused_text_anchors: dict[str, Node] = {}
        # For each open list or mapping: its anchor, and the size of the tree before it.
        self._openings: list[tuple[str | None, int]] = []
        # The lines are needed only to see what a comment cut off.
        self._lines: list[str] = []
        if "#" in text:
            self._lines = text.split("\n")

    def compose(self) -> list[Node]:
        """Read the text to its end, and return its documents."""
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
            handler = handlers.get(type(event))
            if handler:
                handler(event)
        for name, node in self._unused_text_anchors.items():
            self._problem(node, f"YAML takes '&{name}' for an anchor and drops it; {QUOTE_IT}")
        return self._tree.documents

    def _scalar(self, event: Any) -> None:
        start = event.start_mark
        is_unquoted = not event.style
        kind = Scalar
        if is_unquoted and event.value == "null":
            kind = Null
        node = kind(event.value, start.line + 1, start.column + 1)
        if is_unquoted and self._lines:
            node.cut = self._is_cut_at(event.end_mark)
        if event.tag and event.tag != _TEXT_TAG:
            self._problem(node, f"YAML takes text that starts with '!' for a tag; {QUOTE_IT}")
        if event.anchor:
            size = 1 + len(node.text) // _CHARACTERS_IN_A_NODE
            self._anchors[event.anchor] = _Anchored(node, size)
            if is_unquoted:
                self._unused_text_anchors[event.anchor] = node
        self._tree.add(node)

    def _is_cut_at(self, end: yaml.Mark) -> bool:
        if end.line >= len(self._lines):
            return False
        return bool(_CUT_BY_HASH.match(self._lines[end.line], end.column))

    def _alias(self, event: Any) -> None:
        anchored = self._anchors.get(event.anchor)
        if anchored:
            self._unused_text_anchors.pop(event.anchor, None)
            self._tree.add(anchored.node, anchored.size)
            return
        start = event.start_mark
        stand_in = Scalar("", start.line + 1, start.column + 1)
        fault = f"YAML takes '*{event.anchor}' for an alias, but no such anchor ends above"
        self._problem(stand_in, f"{fault}; if it is text, {QUOTE_IT}")
        self._tree.add(stand_in)

    def _open(self, event: Any) -> None:
        self._openings.append((event.anchor, self._tree.count))
        start = event.start_mark
        if isinstance(event, yaml.SequenceStartEvent):
            self._tree.open(Items([], start.line + 1, start.column + 1))
        else:
            self._tree.open(Pairs([], start.line + 1, start.column + 1))

    def _close(self, _event: Any) -> None:
        node = self._tree.close()
        anchor, count_before = self._openings.pop()
        if self._anchors and isinstance(node, Pairs):
            _merge(node)
        if anchor:
            self._anchors[anchor] = _Anchored(node, size=self._tree.count - count_before)

    def _problem(self, node: Node, message: str) -> None:
        self.problems.append(Problem(self._file, node.line, node.column, message))


def _merge(node: Pairs) -> None:
    """Apply `<<: *other`, which lends the keys that `node` lacks."""
    merged = node.get(_MERGE_KEY)
    if merged is None:
        return
    named = [merged]
    if isinstance(merged, Items):
        named = merged.items
    lenders = [each for each in named if isinstance(each, Pairs)]
    if len(lenders) < len(named):
        return
    node.pairs = [(key, value) for key, value in node.pairs if value is not merged]
    for lender in lenders:
        own_keys = {key.text for key, _ in node.pairs if isinstance(key, Scalar)}
        for key, value in lender.pairs:
            if not isinstance(key, Scalar) or key.text not in own_keys:
                node.pairs.append((key, value))


class _SyntaxFault(NamedTuple):
    """A syntax error in our words, and whether quotes around its line's value would mend it."""

    problem: Problem
    needs_quotes: bool


def _syntax_problems(error: yaml.MarkedYAMLError, text: str, file: str) -> list[Problem]:
    """Name every line that needs quotes, though YAML stops at the first.

    Each such line's value is put aside, and the text is read again.
    """
    lines = text.split("\n")
    fault = _explained(error, lines, file)
    problems = [fault.problem]
    affordable_retries = limits.MIB // (len(text) + 1)
    for _ in range(min(limits.PROBLEMS, affordable_retries)):
        index = min(fault.problem.line, len(lines)) - 1
        key, colon, _value = lines[index].partition(": ")
        if not colon or not fault.needs_quotes:
            break
        lines[index] = f"{key}: text"
        next_fault = _first_fault(lines, file)
        if next_fault is None or next_fault.problem.line <= fault.problem.line:
            break
        fault = next_fault
        problems.append(fault.problem)
    return problems


def _first_fault(lines: list[str], file: str) -> _SyntaxFault | None:
    """The syntax error that stops a reading of `lines`, if that is what stops it."""
    try:
        _Composer("\n".join(lines), file).compose()
    except yaml.MarkedYAMLError as error:
        return _explained(error, lines, file)
    except (TableError, *_NOT_YAML):
        return None
    return None


def _explained(error: yaml.MarkedYAMLError, lines: list[str], file: str) -> _SyntaxFault:
    """Put PyYAML's error into words that say how to mend it."""
    line, column = _place_of(error)
    source = ""
    if line < len(lines):
        source = lines[line]

    needs_quotes = False
    message = _structure_message(error, source_so_far=source[: column + 1])
    if message is None:
        message = _quoting_message(error, source)
        needs_quotes = message is not None
    if message is None:
        fault = f"YAML cannot read this ({error.problem or ''})"
        message = f"{fault}; check the indentation, or {QUOTE_IT}"
    return _SyntaxFault(Problem(file, line + 1, column + 1, message), needs_quotes)


def _place_of(error: yaml.MarkedYAMLError) -> tuple[int, int]:
    """The line and column of an error, from 0. What was left open is blamed where it starts."""
    context = error.context or ""
    mark = error.problem_mark
    if error.context_mark and any(words in context for words in _LEFT_OPEN):
        mark = error.context_mark
    if mark is None:
        return 0, 0
    return mark.line, mark.column


def _structure_message(error: yaml.MarkedYAMLError, source_so_far: str) -> str | None:
    """The message for a mistake in the nesting, the indentation, a quote or a key, if it is one."""
    context = error.context or ""
    problem = error.problem or ""
    if "nesting" in problem:
        return TOO_DEEP
    if "\t" in source_so_far:
        return "YAML allows no tab here; use spaces"
    if "quoted scalar" in context and "escape" in problem:
        return "in double quotes, YAML takes a backslash for an escape; use single quotes"
    if "quoted scalar" in context:
        return "this quote is never closed; close it, or put the whole text in other quotes"
    if "simple key" in context:
        return "this line is not 'key: value'; add the colon and a space, or indent it"
    return None


def _quoting_message(error: yaml.MarkedYAMLError, source: str) -> str | None:
    """The message for a line whose unquoted text YAML took for syntax, if it is one."""
    _key, _colon, after_key = source.partition(": ")
    value = after_key.strip() or source.strip().removeprefix("- ")
    has_colon = ": " in value or value.endswith(":")
    if has_colon and "mapping values" in (error.problem or ""):
        return f"YAML takes ': ' inside text for a new key; {QUOTE_IT}"
    if value.startswith(_MEANINGFUL_STARTS):
        return f"YAML gives a leading {value[0]} a meaning; close any bracket, or {QUOTE_IT}"
    return None
