"""Takes values out of nodes, and collects what is wrong with them."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeVar

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.ranges import Range, parse_range, place_zeros
from fumbles.errors import NotationError, Problem, TableError
from fumbles.loader.nodes import QUOTE_IT, Items, Node, Pairs, Scalar, items_in, text_of, value_in
from fumbles.text import fold, listed, one_line, quoted, suggestion, tidy

Parsed = TypeVar("Parsed")

Reader = Callable[[Node], Any]
Keys = Mapping[str, Reader | tuple[Reader, str] | tuple[Reader, str, str] | None]
"""The keys that a part of a table may have, each with its reader.

A value goes into the field that is named like its key, or else into those whose names follow the
reader. A key with no reader is left to the caller, as its meaning depends on another.
"""

NOT_A_TABLE = "this is not a table; a table has 'die:' and 'rows:' lines"

_FLAGS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}

# A word that a command line cannot take for a number, an option, a @name, a list or a setting.
_TYPABLE_WORD = r"(?![0-9]+$|[-+@])[^\s=,]+"
_WHOLE_NUMBER = r"[+-]?[0-9]{1,9}"


def problem_at(file: str, node: Node, message: str) -> Problem:
    """Place a message, with its marks, at a node. An inherited node names its own file."""
    if node.place:
        message = f"{node.place}: " + message
    return Problem(file=node.file or file, line=node.line, column=node.column, message=message)


class Checker:
    """Reads the values of one file, and collects its `problems` and `remarks` without repeats.

    A method that meets a fault records it and returns a harmless stand-in, so that one pass over
    a file finds every problem. Where one takes `what`, that is how a message speaks of the node,
    such as "an effect".
    """

    def __init__(self, file: str) -> None:
        self.file = file
        self.problems: dict[Problem, None] = {}
        self.remarks: dict[Problem, None] = {}

    # Reporting

    def problem(self, node: Node, message: str) -> None:
        """Record a fault that keeps the table from loading. At the limit, stop with them all."""
        self.problems[problem_at(self.file, node, message)] = None
        if len(self.problems) >= limits.PROBLEMS:
            advice = "there may be more; mend these and try again"
            more = Problem(self.file, line=0, column=0, message=advice)
            raise TableError([*sorted(self.problems), more])

    def remark(self, node: Node, message: str) -> None:
        """Record something that is allowed, but that the table's author may not have meant."""
        self.remarks[problem_at(self.file, node, message)] = None

    def refusal(self, node: Node, message: str) -> TableError:
        """Make the error to raise for a fault that makes reading on pointless."""
        return TableError([problem_at(self.file, node, message)])

    def stop_if_faulty(self) -> None:
        """Raise the problems so far, if there are any, in the order of their places."""
        if self.problems:
            raise TableError(sorted(self.problems))

    # Mappings and lists

    def pairs(self, node: Node | None, what: str) -> list[tuple[Scalar, Node]]:
        """Read a mapping whose keys are text, and may be repeated."""
        if node is None:
            return []
        if not isinstance(node, Pairs):
            self.problem(node, f"{what} should be 'key: value' lines; indent them beneath it")
            return []
        pairs = []
        for key, value in node.pairs:
            if isinstance(key, Scalar):
                pairs.append((key, value))
            else:
                self.problem(key, f"a key should be text, but YAML reads brackets; {QUOTE_IT}")
        return pairs

    def entries(self, node: Node | None, what: str) -> list[tuple[Scalar, Node]]:
        """Read a mapping in which no key may stand twice."""
        entries: dict[str, tuple[Scalar, Node]] = {}
        for key, value in self.pairs(node, what):
            first, _ = entries.setdefault(one_line(key.text), (key, value))
            if first is not key:
                self.problem(key, f"{quoted(key.text)} is here and on line {first.line}; keep one")
        return list(entries.values())

    def by_name(self, node: Node | None, what: str) -> dict[str, Node]:
        """Read a mapping whose keys are names of the author's choosing."""
        return {self.line(key): value for key, value in self.entries(node, what)}

    def read(
        self, node: Node, what: str, keys: Keys, required: Iterable[str] = ()
    ) -> dict[str, Any]:
        """Read a mapping that may have only `keys`, and must have the `required` ones."""
        fields: dict[str, Any] = {}
        for key, value in self.entries(node, what):
            if key.text not in keys:
                self._unknown_key(key, value, what, keys)
            elif entry := keys[key.text]:
                read, *names = entry if isinstance(entry, tuple) else (entry, key.text)
                values = read(value) if len(names) > 1 else [read(value)]
                fields |= {
                    name.replace("-", "_"): each for name, each in zip(names, values, strict=True)
                }
        for name in required:
            if isinstance(node, Pairs) and not node.get(name):
                self.problem(node, f"{what} needs '{name}'; add it")
        return fields

    def check_partner(self, node: Node, key: str, partner: str) -> None:
        """Check that `key` does not stand without the `partner` that gives it a meaning."""
        if (value := value_in(node, key)) and not value_in(node, partner):
            self.problem(value, f"'{key}' goes only with '{partner}'; add that, or remove it")

    def _unknown_key(self, key: Scalar, value: Node, what: str, keys: Keys) -> None:
        advice = f"use {listed(keys)}"
        # It may be a piece of prose that was not quoted.
        if isinstance(value, Scalar) and not value.text:
            advice += f", or if a comma split it off, {QUOTE_IT}"
        elif " " in key.text or key.text[:1].isupper():
            advice += f", or {QUOTE_IT}"
        unknown = f"{quoted(key.text)} is not a key of {what}{suggestion(key.text, keys)}"
        self.problem(key, f"{unknown}; {advice}")

    # Text

    def text(self, node: Node | None, *, may_be_empty: bool = False) -> str:
        if node is None:
            return ""
        if not isinstance(node, Scalar):
            how = "brackets as a list" if isinstance(node, Items) else "': ' or braces as keys"
            self.problem(node, f"this should be text, but YAML reads {how}; {QUOTE_IT}")
            return ""
        text = tidy(node.text)
        if not text and node.cut:
            self.problem(node, f"YAML drops text that starts with '#'; {QUOTE_IT}")
        elif not text and not may_be_empty:
            self.problem(node, "this is empty; fill it in, or remove it")
        return text

    def line(self, node: Node | None) -> str:
        """Read text as one line, such as a name."""
        return one_line(self.text(node))

    def prose(self, node: Node | None, *, may_be_empty: bool = False) -> str:
        """Read text that is meant for people, where YAML may have taken a part for a comment."""
        text = self.text(node, may_be_empty=may_be_empty)
        if text and isinstance(node, Scalar) and node.cut:
            advice = f"{QUOTE_IT}, or put a space after the '#' of a comment"
            self.problem(node, f"YAML drops everything from ' #' on; {advice}")
        return text

    def title(self, node: Node | None) -> str | None:
        """Read prose as one line, such as a title or a label."""
        return one_line(self.prose(node)) or None

    def word(self, node: Node) -> str:
        """Read a word that people will type, in the form in which words are compared."""
        text = self.text(node)
        if text and not re.fullmatch(_TYPABLE_WORD, text):
            advice = "use letters and hyphens, and not just digits"
            self.problem(node, f"{quoted(text)} cannot be typed as one word; {advice}")
        return fold(text)

    # Other values

    def one_of(self, options: Collection[str], what: str, node: Node) -> str | None:
        """Find the option that `node` names, as it is written or in lower case."""
        text = self.line(node)
        for spelling in (text, fold(text)):
            if spelling in options:
                return spelling
        if text:
            advice = f"use {listed(options)}" if options else "the table has none, so add it"
            self.problem(node, f"{quoted(text)} is not {what}{suggestion(text, options)}; {advice}")
        return None

    def flag(self, node: Node | None) -> bool:
        text = self.text(node)
        if node and text and fold(text) not in _FLAGS:
            self.problem(node, f"{quoted(text)} is not yes or no; write one of those")
        return _FLAGS.get(fold(text), False)

    def integer(self, node: Node) -> int | None:
        """Read a whole number, which may have a printer's minus sign."""
        text = self.text(node).replace("−", "-")
        if re.fullmatch(_WHOLE_NUMBER, text):
            return int(text)
        if text:
            self.problem(node, f"{quoted(text)} is not a whole number; write one like 2 or -1")
        return None

    def ruling(self, node: Node) -> tuple[bool, str | None]:
        """Read a `ruling`: whether the whole thing is one, and otherwise the ruling's own text."""
        if fold(text_of(node)) in _FLAGS:
            return self.flag(node), None
        return False, self.prose(node) or None

    def range(self, key: Scalar) -> Range:
        """Read the range that heads a row. A `00` stays 0 until the die is known."""
        try:
            return parse_range(key.text)
        except NotationError as error:
            self.problem(key, error.message)
            return ()

    def totals(self, node: Node | None, die: Dice | None = None) -> Range:
        """Read a range, or a list of ranges, outside a table's rows. `00` is the top of `die`."""
        if isinstance(node, Items) and not node.items:
            self.problem(node, "there is no range here; write one like 7, 2-5 or 16+")
        totals: Range = ()
        for item in items_in(node):
            if written := self.parsed(parse_range, item):
                totals += place_zeros([self.text(item)], [written], die)[0]
        return totals

    def parsed(self, parse: Callable[[str], Parsed], node: Node | None) -> Parsed | None:
        """Read text with `parse`, whose `NotationError` becomes a problem at the node."""
        if node and (text := self.text(node)):
            try:
                return parse(text)
            except NotationError as error:
                self.problem(node, error.message)
        return None
