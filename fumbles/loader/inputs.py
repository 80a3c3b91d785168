"""Reads a table's inputs, and each reference to one from elsewhere in the table."""

from collections.abc import Callable
from dataclasses import replace

from fumbles.dice import Dice
from fumbles.dice.expressions import Expression
from fumbles.dice.notation import as_die, parse_dice, parse_expression
from fumbles.errors import NotationError
from fumbles.loader import keys
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.nodes import Node, Pairs, Text
from fumbles.loader.texts import Texts
from fumbles.model import TARGET, Facts, Input, InputKind
from fumbles.model.read_only import NOTHING, ReadOnly
from fumbles.text import fold, listed, quoted

_OPTIONS: dict[InputKind, tuple[str, ...]] = {
    "choices": ("aliases", "keep", "default", "ruling"),
    "fact": ("aliases", "keep", "usual", "says"),
    "names": ("aliases", "keep", "usual", "says", "from"),
    "dice": ("aliases", "keep", "default", "ruling"),
    "number": ("aliases", "keep", "default", "ruling"),
}
_SIDES = ("allies", "enemies", "anyone")


class Inputs:
    """`texts` parses the table's text, which can name these inputs."""

    def __init__(self, checker: Checker, node: Node | None, roles: Node | None) -> None:
        self._checker = checker
        self._words: dict[str, Node] = {}
        entries = checker.entries(node, "'inputs'")
        read = [(found, key) for key, value in entries if (found := self._input(key, value))]
        self.amounts = {found.name: found for found, _ in read if found.is_amount}
        self.texts = Texts(checker, self.amounts, roles)
        self.by_name = ReadOnly((found.name, self._with_prose(found, key)) for found, key in read)
        self.choices = self._of_kind("choices")
        self.names = self._of_kind("names")
        self._facts = self._of_kind("fact") | self.names
        self._choice_words = {word for each in self.choices.values() for word in each.choices}
        self._defaults = {
            name: default if isinstance(default, Dice) else Dice((), int(default))
            for name, found in self.amounts.items()
            if (default := found.default) is not None
        }

    def claim(self, word: str, node: Node) -> str:
        """Give `word` its one meaning."""
        if word in self._words and word.strip("="):
            clash = f"{quoted(word)} already means something else, on line {self._words[word].line}"
            self._checker.problem(node, f"{clash}; rename one of them")
        self._words.setdefault(word, node)
        return word

    def facts(self, node: Node | None) -> Facts:
        return self.conditions(node, self.fact)

    def fact(self, node: Node | None) -> str | None:
        word = fold(node.text) if isinstance(node, Text) else ""
        if (
            node
            and word not in self._facts
            and (word in self.choices or word in self._choice_words)
        ):
            advice = "give that choice a column, with its own rows or cells"
            self._checker.problem(node, f"{quoted(word)} is a choice, not a fact; {advice}")
            return None
        return self._checker.one_of(node, self._facts, "a fact")

    def conditions(self, node: Node | None, name_of: Callable[[Text], str | None]) -> Facts:
        """Read `[magic, no-shield]` or `{magic: yes, shield: no}`."""
        checker = self._checker
        conditions: dict[str, bool] = {}
        stated: list[tuple[Text, Node | bool]] = []
        if isinstance(node, Pairs):
            stated += checker.entries(node, "facts")
        for item in [] if isinstance(node, Pairs) else checker.items(node):
            if (word := fold(checker.text(item))) and isinstance(item, Text):
                stated.append((item.reworded(word.removeprefix("no-")), not word.startswith("no-")))
        for key, value in stated:
            if name := name_of(key):
                holds = value if isinstance(value, bool) else checker.flag(value)
                if conditions.setdefault(name, holds) != holds:
                    checker.problem(key, f"'{name}' and 'no-{name}' cannot both hold; keep one")
        return ReadOnly(conditions) if conditions else NOTHING

    def names_input(self, node: Node | None) -> str | None:
        return self._checker.one_of(node, self.names, "a names input")

    def dice_input(self, node: Node | None) -> Expression | None:
        name = node and self._checker.one_of(node, self._of_kind("dice"), "a dice input")
        return parse_expression(name, [name]) if name else None

    def expression(self, node: Node | None) -> Expression | None:
        return self._checker.parsed(node, self._expression)

    def die(self, node: Node | None) -> Expression | None:
        """An expression that rows are looked up with, and so must have dice in it."""
        return self._checker.parsed(node, self._die)

    def number(self, node: Node | None) -> Expression | None:
        """An expression of numbers and number inputs alone."""
        return self._checker.parsed(node, self._number)

    def by_default(self, expression: Expression | None) -> Dice | None:
        """What `expression` comes to where the user gives no input."""
        return expression.given(self._defaults) if expression else None

    def _expression(self, text: str) -> Expression:
        expression = parse_expression(text, self.amounts)
        self.by_default(expression)
        return expression

    def _die(self, text: str) -> Expression:
        expression = self._expression(text)
        as_die(self.by_default(expression) or self._tried(expression))
        return expression

    def _number(self, text: str) -> Expression:
        expression = self._expression(text)
        if not self._tried(expression).is_number:
            raise NotationError(
                f"{quoted(text)} has dice in it; use numbers and number inputs here, "
                "and add any dice to 'die'"
            )
        return expression

    def _tried(self, expression: Expression) -> Dice:
        """What `expression` comes to with a d6 for each dice input and 0 for each number."""
        d6, zero = Dice(((1, 6),)), Dice(())
        stand_ins = {n: d6 if self.amounts[n].kind == "dice" else zero for n in expression.inputs}
        return expression.given(stand_ins) or zero

    def _of_kind(self, kind: InputKind) -> dict[str, Input]:
        return {name: found for name, found in self.by_name.items() if found.kind == kind}

    def _with_prose(self, found: Input, place: Node) -> Input:
        ruling_text = found.ruling_text and self.texts.parsed(found.ruling_text, place)
        return replace(found, about=self.texts.parsed(found.about, place), ruling_text=ruling_text)

    def _input(self, key: Text, node: Node) -> Input | None:
        checker = self._checker
        fields = checker.fields(node, "an input", keys.INPUT)
        kinds = [kind for kind in _OPTIONS if kind in fields]
        if len(kinds) != 1:
            checker.problem(key, f"an input needs exactly one of {listed(_OPTIONS)}; give it one")
            return None
        kind = kinds[0]
        for extra in fields.keys() - {kind, *_OPTIONS[kind]}:
            checker.problem(fields[extra], f"'{extra}' does not go with '{kind}'; remove it")
        name = self._name(key, kind)
        choices = self._choices(fields.get("choices"))
        default = self._default(fields.get("default"), kind, choices)
        return Input(
            name=name,
            kind=kind,
            about="" if kind == "choices" else checker.prose(fields[kind], may_be_empty=True),
            choices=choices,
            aliases=self._aliases(fields.get("aliases"), name, kind, choices),
            default=default,
            usual=checker.flag(fields.get("usual")),
            ruling_text=self._default_ruling(fields, f"{name}={default} unless given."),
            says=self._says(fields.get("says")),
            keep=checker.flag(fields.get("keep")),
            among=checker.one_of(fields.get("from"), _SIDES, "what 'from' takes"),
        )

    def _name(self, node: Node, kind: InputKind) -> str:
        name = self._checker.word(node)
        if name == TARGET:
            self._checker.problem(node, "'target=' names whom the attack was aimed at; rename this")
        if kind in ("fact", "names"):
            if name.startswith("no-"):
                self._checker.problem(node, "'no-' is how a fact is denied; name it without")
            self.claim(name, node)
            self.claim(f"no-{name}", node)
        self.claim(f"{name}=", node)
        return name

    def _choices(self, node: Node | None) -> tuple[str, ...]:
        items = self._checker.items(node)
        if node and not items:
            self._checker.problem(node, "there is nothing to choose; list the choices")
        return tuple(self.claim(self._checker.word(item), item) for item in items)

    def _aliases(
        self, node: Node | None, name: str, kind: InputKind, choices: tuple[str, ...]
    ) -> ReadOnly[str, str]:
        checker = self._checker
        aliases = {}
        for key, value in checker.entries(node, "'aliases'"):
            if kind == "choices":
                alias = self.claim(checker.word(key), key)
                aliases[alias] = checker.one_of(value, choices, "one of the choices") or ""
            else:
                aliases[self._name(key, kind)] = checker.one_of(value, [name], "this input") or ""
        return ReadOnly(aliases)

    def _default(
        self, node: Node | None, kind: InputKind, choices: tuple[str, ...]
    ) -> str | Dice | int | None:
        if kind == "choices":
            return self._checker.one_of(node, choices, "one of the choices")
        if kind == "number":
            return self._checker.integer(node)
        return self._checker.parsed(node, parse_dice) if kind == "dice" else None

    def _default_ruling(self, fields: Fields, unless_worded: str) -> str | None:
        whole, text = self._checker.ruling(fields.get("ruling"))
        if (whole or text) and "default" not in fields:
            self._checker.problem(fields["ruling"], "an input's ruling is on its default; add one")
        return unless_worded if whole else text

    def _says(self, node: Node | None) -> tuple[str, ...]:
        labels = [
            (self._checker.title(item) or "").rstrip(":") for item in self._checker.items(node)
        ]
        if node and len(labels) != 2:
            advice = "write it like [With a shield, With no shield], and quote any that has a comma"
            self._checker.problem(node, f"'says' needs two labels, for true and false; {advice}")
        return tuple(labels)
