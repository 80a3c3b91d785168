"""A table's inputs, and the references to them from everywhere else."""

from collections.abc import Callable

from fumbles.dice import Dice, as_die, parse_dice, parse_die
from fumbles.errors import NotationError
from fumbles.loader import keys
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.nodes import Node, Pairs, Text
from fumbles.model import Facts, Input, InputKind
from fumbles.text import fold, listed, quoted, suggestion

_OPTIONS: dict[InputKind, tuple[str, ...]] = {
    "choices": ("aliases", "default", "ruling"),
    "fact": ("aliases", "usual"),
    "names": ("aliases", "usual"),
    "dice": ("aliases", "default", "ruling"),
}


class Inputs:
    def __init__(self, checker: Checker, node: Node | None) -> None:
        self._checker = checker
        self._words: dict[str, Node] = {}
        self.by_name: dict[str, Input] = {}
        for key, value in checker.entries(node, "'inputs'"):
            if found := self._input(key, value):
                self.by_name[found.name] = found
        self.choices = self._of_kind("choices")
        self._dice = self._of_kind("dice")
        self._names = self._of_kind("names")
        self._facts = self._of_kind("fact") | self._names

    def claim(self, word: str, node: Node) -> str:
        """Give `word` its one meaning."""
        if word in self._words and word.strip("="):
            clash = f"{quoted(word)} already means something else, on line {self._words[word].line}"
            self._checker.problem(node, f"{clash}; rename one of them")
        self._words.setdefault(word, node)
        return word

    def facts(self, node: Node | None) -> Facts:
        return self.conditions(node, lambda name: self._checker.one_of(name, self._facts, "a fact"))

    def conditions(self, node: Node | None, name_of: Callable[[Text], str | None]) -> Facts:
        """Read `[magic, no-shield]` or `{magic: yes, shield: no}`."""
        checker = self._checker
        if isinstance(node, Pairs):
            stated = [(key, checker.flag(value)) for key, value in checker.entries(node, "facts")]
        else:
            stated = []
            for item in checker.items(node):
                word = fold(checker.text(item))
                bare = word.removeprefix("no-")
                if word:
                    stated.append((Text(bare, item.line, item.column), bare == word))
        conditions: dict[str, bool] = {}
        for key, holds in stated:
            name = name_of(key)
            if name and conditions.setdefault(name, holds) != holds:
                checker.problem(key, f"'{name}' and 'no-{name}' cannot both hold; keep one")
        return conditions

    def names_input(self, node: Node | None) -> str | None:
        return self._checker.one_of(node, self._names, "a names input")

    def dice_input(self, node: Node | None) -> str | None:
        return self._checker.one_of(node, self._dice, "a dice input")

    def dice(self, node: Node | None) -> Dice | str | None:
        """Dice, or the name of a dice input."""
        return self._checker.parsed(node, lambda text: self._dice_or_name(text, parse_dice))

    def die(self, node: Node | None) -> Dice | str | None:
        """Like `dice`, for dice that rows are looked up with."""
        return self._checker.parsed(node, self._die_or_name)

    def default_die(self, die: Dice | str | None) -> Dice | None:
        default = self._dice[die].default if isinstance(die, str) else die
        return default if isinstance(default, Dice) else None

    def _die_or_name(self, text: str) -> Dice | str:
        die = self._dice_or_name(text, parse_die)
        if default := self.default_die(die):
            as_die(default)
        return die

    def _dice_or_name(self, text: str, parse: Callable[[str], Dice]) -> Dice | str:
        if fold(text) in self._dice:
            return fold(text)
        if self._dice and not any(char.isdigit() or char == "%" for char in text):
            unknown = f"{quoted(text)} is not a dice input{suggestion(text, self._dice)}"
            raise NotationError(f"{unknown}; use {listed(self._dice)}, or dice like 2d6")
        return parse(text)

    def _of_kind(self, kind: InputKind) -> dict[str, Input]:
        return {name: found for name, found in self.by_name.items() if found.kind == kind}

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
            ruling_text=self._default_ruling(fields, name, default),
        )

    def _name(self, node: Node, kind: InputKind) -> str:
        name = self._checker.word(node)
        if name == "target":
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
    ) -> dict[str, str]:
        checker = self._checker
        aliases = {}
        for key, value in checker.entries(node, "'aliases'"):
            if kind == "choices":
                alias = self.claim(checker.word(key), key)
                aliases[alias] = checker.one_of(value, choices, "one of the choices") or ""
            else:
                aliases[self._name(key, kind)] = checker.one_of(value, [name], "this input") or ""
        return aliases

    def _default(
        self, node: Node | None, kind: InputKind, choices: tuple[str, ...]
    ) -> str | Dice | None:
        if kind == "choices":
            return self._checker.one_of(node, choices, "one of the choices")
        return self._checker.parsed(node, parse_dice) if kind == "dice" else None

    def _default_ruling(self, fields: Fields, name: str, default: str | Dice | None) -> str | None:
        whole, text = self._checker.ruling(fields.get("ruling"))
        if (whole or text) and "default" not in fields:
            self._checker.problem(fields["ruling"], "an input's ruling is on its default; add one")
        return f"{name}={default} unless given." if whole else text
