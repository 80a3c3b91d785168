"""Takes values out of nodes, and collects what is wrong with them.

A method that meets a fault records it and returns a harmless stand-in, so that one pass over a
file finds every problem. Each takes None for a key that is absent.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from fumbles import limits
from fumbles.dice import Dice
from fumbles.dice.ranges import Range, parse_range, place_zeros
from fumbles.errors import NotationError, Problem, TableError
from fumbles.loader.nodes import Items, Node, Pairs, Text
from fumbles.loader.yaml_nodes import QUOTE_IT
from fumbles.text import fold, listed, one_line, quoted, suggestion, tidy

Fields = dict[str, Node]
Parsed = TypeVar("Parsed")

FLAGS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}

_WORD = re.compile(r"(?![0-9]+$|[-+@])[^\s=,]+")
_INTEGER = re.compile(r"[+-]?[0-9]{1,9}")


def problem_at(file: str, node: Node, message: str) -> Problem:
    cell = f"cell {node.cell}: " if node.cell else ""
    return Problem(node.file or file, node.line, node.column, cell + message)


class Checker:
    def __init__(self, file: str) -> None:
        self.file = file
        self.problems: dict[Problem, None] = {}
        self.remarks: dict[Problem, None] = {}

    def problem(self, node: Node, message: str) -> None:
        self.problems[problem_at(self.file, node, message)] = None
        if len(self.problems) >= limits.PROBLEMS:
            more = Problem(self.file, 0, 0, "there may be more; mend these and try again")
            raise TableError([*sorted(self.problems), more])

    def remark(self, node: Node, message: str) -> None:
        self.remarks[problem_at(self.file, node, message)] = None

    def refusal(self, node: Node, message: str) -> TableError:
        """For a fault that makes reading on pointless."""
        return TableError([problem_at(self.file, node, message)])

    def stop_if_faulty(self) -> None:
        if self.problems:
            raise TableError(sorted(self.problems))

    def pairs(self, node: Node | None, what: str) -> list[tuple[Text, Node]]:
        if node is None:
            return []
        if not isinstance(node, Pairs):
            self.problem(node, f"{what} should be 'key: value' lines; indent them beneath it")
            return []
        for key, _ in node.pairs:
            if not isinstance(key, Text):
                self.problem(key, f"a key should be text, but YAML reads brackets; {QUOTE_IT}")
        return [(key, value) for key, value in node.pairs if isinstance(key, Text)]

    def entries(self, node: Node | None, what: str) -> list[tuple[Text, Node]]:
        """Like `pairs`, where no key may stand twice."""
        entries: dict[str, tuple[Text, Node]] = {}
        for key, value in self.pairs(node, what):
            first, _ = entries.setdefault(one_line(key.text), (key, value))
            if first is not key:
                message = f"{quoted(key.text)} is here and on line {first.line}; keep one"
                self.problem(key, message)
        return list(entries.values())

    def fields(
        self, node: Node, what: str, keys: Sequence[str], required: Sequence[str] = ()
    ) -> Fields:
        fields = {}
        for key, value in self.entries(node, what):
            if key.text in keys:
                fields[key.text] = value
                continue
            unknown = f"{quoted(key.text)} is not a key of {what}{suggestion(key.text, keys)}"
            self.problem(key, f"{unknown}; use {listed(keys)}{_quoting_advice(key, value)}")
        for name in required:
            if name not in fields and isinstance(node, Pairs):
                self.problem(node, f"{what} needs '{name}'; add it")
        return fields

    def items(self, node: Node | None) -> list[Node]:
        """A list's items. One item may stand without the list."""
        if node is None:
            return []
        return node.items if isinstance(node, Items) else [node]

    def text(self, node: Node | None, *, may_be_empty: bool = False) -> str:
        if node is None:
            return ""
        if not isinstance(node, Text):
            found = "brackets as a list" if isinstance(node, Items) else "': ' or braces as keys"
            self.problem(node, f"this should be text, but YAML reads {found}; {QUOTE_IT}")
            return ""
        text = tidy(node.text)
        if not text and node.cut:
            self.problem(node, f"YAML drops text that starts with '#'; {QUOTE_IT}")
        elif not text and not may_be_empty:
            self.problem(node, "this is empty; fill it in, or remove it")
        return text

    def prose(self, node: Node | None, *, may_be_empty: bool = False) -> str:
        """Text meant for people, where YAML may have eaten a part."""
        text = self.text(node, may_be_empty=may_be_empty)
        if text and isinstance(node, Text) and node.cut:
            advice = f"{QUOTE_IT}, or put a space after the '#' of a comment"
            self.problem(node, f"YAML drops everything from ' #' on; {advice}")
        return text

    def title(self, node: Node | None) -> str | None:
        return one_line(self.prose(node)) or None

    def word(self, node: Node | None) -> str:
        text = self.text(node)
        if node and text and not _WORD.fullmatch(text):
            advice = "use letters and hyphens, and not just digits"
            self.problem(node, f"{quoted(text)} cannot be typed as one word; {advice}")
        return fold(text)

    def one_of(self, node: Node | None, options: Collection[str], what: str) -> str | None:
        """The option that `node` names, as written or in lower case."""
        text = one_line(self.text(node))
        if not node or not text:
            return None
        for spelling in (text, fold(text)):
            if spelling in options:
                return spelling
        advice = f"use {listed(options)}" if options else "the table has none, so add it"
        self.problem(node, f"{quoted(text)} is not {what}{suggestion(text, options)}; {advice}")
        return None

    def flag(self, node: Node | None) -> bool:
        text = self.text(node)
        if node and text and fold(text) not in FLAGS:
            self.problem(node, f"{quoted(text)} is not yes or no; write one of those")
        return FLAGS.get(fold(text), False)

    def integer(self, node: Node | None) -> int | None:
        text = self.text(node).replace("−", "-")
        if _INTEGER.fullmatch(text):
            return int(text)
        if node and text:
            self.problem(node, f"{quoted(text)} is not a whole number; write one like 2 or -1")
        return None

    def ruling(self, node: Node | None) -> tuple[bool, str | None]:
        """Whether the whole thing is a ruling, or else the ruling's own text."""
        if isinstance(node, Text) and fold(node.text) in FLAGS:
            return self.flag(node), None
        return False, self.prose(node) or None

    def range(self, key: Text) -> Range:
        try:
            return parse_range(key.text)
        except NotationError as error:
            self.problem(key, str(error))
            return ()

    def totals(self, node: Node | None, die: Dice | None = None) -> Range:
        """A range, or a list of ranges, outside a table's rows. `00` is the top of `die`."""
        if isinstance(node, Items) and not node.items:
            self.problem(node, "there is no range here; write one like 7, 2-5 or 16+")
        found = [(self.text(item), self.parsed(item, parse_range)) for item in self.items(node)]
        placed = (place_zeros([text], [spans], die)[0] for text, spans in found if spans)
        return tuple(span for spans in placed for span in spans)

    def parsed(self, node: Node | None, parse: Callable[[str], Parsed]) -> Parsed | None:
        text = self.text(node)
        if not node or not text:
            return None
        try:
            return parse(text)
        except NotationError as error:
            self.problem(node, str(error))
            return None


def _quoting_advice(key: Text, value: Node) -> str:
    if isinstance(value, Text) and not value.text:
        return f", or if a comma split it off, {QUOTE_IT}"
    return f", or {QUOTE_IT}" if " " in key.text or key.text[:1].isupper() else ""
