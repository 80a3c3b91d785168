"""Takes values out of nodes, and collects what is wrong with them."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from fumbles import limits
from fumbles.dice.dice import Dice
from fumbles.dice.ranges import Range, Span, parse_range, place_zeros
from fumbles.errors import NotationError, Problem, TableError
from fumbles.loader.nodes import QUOTE_IT, Items, Node, Pairs, Scalar, items_in
from fumbles.text import fold, listed, one_line, quoted, suggestion, tidy

Fields = dict[str, Node]
"""The values of one part of a table, by key."""

Parsed = TypeVar("Parsed")

NOT_A_TABLE = "this is not a table; a table has 'die:' and 'rows:' lines"

_FLAGS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}

# Few tables need these patterns, so `re` is left to compile each on its first use.
# A word that a command line cannot take for a number, an option, a @name, a list or a setting.
_TYPABLE_WORD = r"(?![0-9]+$|[-+@])[^\s=,]+"
_WHOLE_NUMBER = r"[+-]?[0-9]{1,9}"


def problem_at(file: str, node: Node, message: str) -> Problem:
    """Place a message, with its spans, at a node. An inherited node names its own file."""
    if node.place:
        message = f"{node.place}: " + message
    return Problem(file=node.file or file, line=node.line, column=node.column, message=message)


class Checker:
    """Reads the values of one file, and collects its `problems` and `remarks` without repeats.

    A method that meets a fault records it and returns a harmless stand-in, so that one pass over
    a file finds every problem. Each takes None for a key that is absent. Where one takes `what`,
    that is how a message speaks of the node, such as "an effect".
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

    def fields(
        self, node: Node, what: str, keys: Sequence[str], required: Sequence[str] = ()
    ) -> Fields:
        """Read a mapping that may have only `keys`, and must have the `required` ones."""
        fields = {}
        for key, value in self.entries(node, what):
            if key.text in keys:
                fields[key.text] = value
            else:
                unknown = f"{quoted(key.text)} is not a key of {what}{suggestion(key.text, keys)}"
                self.problem(key, f"{unknown}; use {listed(keys)}{_quoting_advice(key, value)}")
        for name in required:
            if name not in fields and isinstance(node, Pairs):
                self.problem(node, f"{what} needs '{name}'; add it")
        return fields

    def check_partner(self, fields: Fields, key: str, partner: str) -> None:
        """Check that `key` does not stand without the `partner` that gives it a meaning."""
        if key in fields and partner not in fields:
            self.problem(fields[key], f"'{key}' goes only with '{partner}'; add that, or remove it")

    # Text

    def text(self, node: Node | None, *, may_be_empty: bool = False) -> str:
        """Read any text, tidied."""
        if node is None:
            return ""
        if isinstance(node, Items):
            self.problem(node, _not_text("brackets as a list"))
            return ""
        if not isinstance(node, Scalar):
            self.problem(node, _not_text("': ' or braces as keys"))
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
        if node is None:
            return None
        return one_line(self.prose(node)) or None

    def word(self, node: Node | None) -> str:
        """Read a word that people will type, in the form in which words are compared."""
        text = self.text(node)
        if node and text and not re.fullmatch(_TYPABLE_WORD, text):
            advice = "use letters and hyphens, and not just digits"
            self.problem(node, f"{quoted(text)} cannot be typed as one word; {advice}")
        return fold(text)

    # Other values

    def one_of(self, node: Node | None, options: Collection[str], what: str) -> str | None:
        """Find the option that `node` names, as it is written or in lower case."""
        if node is None:
            return None
        text = self.line(node)
        if not text:
            return None
        for spelling in (text, fold(text)):
            if spelling in options:
                return spelling
        unknown = f"{quoted(text)} is not {what}{suggestion(text, options)}"
        if options:
            self.problem(node, f"{unknown}; use {listed(options)}")
        else:
            self.problem(node, f"{unknown}; the table has none, so add it")
        return None

    def flag(self, node: Node | None) -> bool:
        """Read a yes or a no. An absent key means no."""
        if node is None:
            return False
        text = self.text(node)
        answer = fold(text)
        if text and answer not in _FLAGS:
            self.problem(node, f"{quoted(text)} is not yes or no; write one of those")
        return _FLAGS.get(answer, False)

    def integer(self, node: Node | None) -> int | None:
        """Read a whole number, which may have a printer's minus sign."""
        if node is None:
            return None
        text = self.text(node).replace("−", "-")
        if re.fullmatch(_WHOLE_NUMBER, text):
            return int(text)
        if text:
            self.problem(node, f"{quoted(text)} is not a whole number; write one like 2 or -1")
        return None

    def ruling(self, node: Node | None) -> tuple[bool, str | None]:
        """Read a `ruling`: whether the whole thing is one, and otherwise the ruling's own text."""
        if isinstance(node, Scalar) and fold(node.text) in _FLAGS:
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
        totals: list[Span] = []
        for item in items_in(node):
            written = self.parsed(item, parse_range)
            if written:
                [placed] = place_zeros([self.text(item)], [written], die)
                totals += placed
        return tuple(totals)

    def parsed(self, node: Node | None, parse: Callable[[str], Parsed]) -> Parsed | None:
        """Read text with `parse`, whose `NotationError` becomes a problem at the node."""
        text = self.text(node)
        if not node or not text:
            return None
        try:
            return parse(text)
        except NotationError as error:
            self.problem(node, error.message)
            return None


def _not_text(how_yaml_reads_it: str) -> str:
    return f"this should be text, but YAML reads {how_yaml_reads_it}; {QUOTE_IT}"


def _quoting_advice(key: Scalar, value: Node) -> str:
    """Further advice for an unknown key, where it looks like a piece of unquoted prose."""
    if isinstance(value, Scalar) and not value.text:
        return f", or if a comma split it off, {QUOTE_IT}"
    if " " in key.text or key.text[:1].isupper():
        return f", or {QUOTE_IT}"
    return ""
