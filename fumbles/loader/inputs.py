"""Reads a table's inputs, and all that can refer to one: facts, dice, and what a roll needs."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial

from fumbles.dice.checks import AT_LEAST, AT_MOST, Goal
from fumbles.dice.dice import Dice, one_die
from fumbles.dice.notation import Expression, as_die, parse_dice, parse_expression
from fumbles.dice.ranges import ABOVE, BELOW, try_range
from fumbles.errors import NotationError
from fumbles.loader.checker import Checker, Keys, Reader
from fumbles.loader.nodes import Node, Pairs, Scalar, items_in, text_of, value_in
from fumbles.loader.prose import ProseReader
from fumbles.model.effects import TARGET, WEAPON, WHO, Facts
from fumbles.model.read_only import ReadOnly
from fumbles.model.tables import Input, InputKind, default_amounts
from fumbles.text import fold, listed, one_line, quoted

_KEYS_BY_KIND: dict[InputKind, tuple[str, ...]] = {
    "choices": ("aliases", "keep", "of", "default", "ruling"),
    "fact": ("aliases", "keep", "of", "usual", "says", "implies"),
    "names": ("aliases", "keep", "usual", "says", "from"),
    "dice": ("aliases", "keep", "of", "default", "ruling"),
    "number": ("aliases", "keep", "of", "default", "ruling"),
}
"""For the key that gives an input its kind, the other keys that go with it."""

# `ac+` or `skill or less`, and then `>=ac` or `<=skill`.
_GOALS = {
    rf"(.+?) ?(?:\+|or (?:{ABOVE}))": AT_LEAST,
    rf"(.+?) ?(?:-|or (?:{BELOW}))": AT_MOST,
    r"(?:>=|≥) ?(.+)": AT_LEAST,
    r"(?:<=|≤) ?(.+)": AT_MOST,
}


class Inputs:
    """Reads the inputs of one table at once, and then whatever refers to them.

    `by_name` has them all, and `amounts` those that hold dice or a number. `prose` parses the
    table's text, which can name those.
    """

    def __init__(self, checker: Checker, table: Node) -> None:
        self._checker = checker
        self._claimed: dict[str, Node] = {}
        entries = checker.entries(value_in(table, "inputs"), "'inputs'")
        declared = [(each, key, node) for key, node in entries if (each := self._input(key, node))]
        self.amounts = {given.name: given for given, *_ in declared if given.is_amount}
        self._input_of = {word: given.name for given, *_ in declared for word in given.choices}
        self.prose = ProseReader(checker, self.amounts, value_in(table, "roles"))
        self.by_name = ReadOnly(
            (given.name, self._completed(given, key, node)) for given, key, node in declared
        )
        self._defaults = default_amounts(self.amounts.values())

    def of_kind(self, *kinds: InputKind) -> dict[str, Input]:
        return {name: given for name, given in self.by_name.items() if given.kind in kinds}

    # Facts.

    def fact(self, node: Node) -> str | None:
        facts, word = self.of_kind("fact", "names"), fold(text_of(node))
        choices = self.of_kind("choices").values()
        if word not in facts and any(word in (each.name, *each.choices) for each in choices):
            advice = "give that choice a column, with its own rows or cells"
            self._checker.problem(node, f"{quoted(word)} is a choice, not a fact; {advice}")
            return None
        return self._checker.one_of(facts, "a fact", node)

    def facts(self, node: Node, read_name: Callable[[Node], str | None] | None = None) -> Facts:
        """Read `[magic, no-shield]`, or `{magic: yes, shield: no}`.

        `read_name` is for something else than facts that is written the same way.
        """
        checker = self._checker
        stated = []
        if isinstance(node, Pairs):
            stated = [(key, checker.flag(value)) for key, value in checker.entries(node, "facts")]
        else:
            for item in items_in(node):
                if (word := fold(checker.text(item))) and isinstance(item, Scalar):
                    name = word.removeprefix("no-")
                    stated.append((item.reworded(name), name == word))
        facts: dict[str, bool] = {}
        for key, holds in stated:
            fact = (read_name or self.fact)(key)
            if fact and facts.setdefault(fact, holds) != holds:
                checker.problem(key, f"'{fact}' and 'no-{fact}' cannot both hold; keep one")
        return ReadOnly(facts)

    def assumed(self, node: Node) -> Facts:
        """Read the facts that a column assumes, less any that a table which extends it replaced."""
        facts = self.of_kind("fact", "names")
        return self.facts(
            node, partial(self._if_still_there, facts, "a fact") if node.file else None
        )

    # Dice and numbers.

    def expression(self, node: Node | None) -> Expression | None:
        """Read dice or a number, which may name dice and number inputs."""
        return self._checker.parsed(self._expression, node)

    def die(self, node: Node | None) -> Expression | None:
        """Read an expression that rows are looked up with, and so must have dice in it."""
        return self._checker.parsed(self._die, node)

    def number(self, node: Node | None) -> Expression | None:
        """Read an expression of numbers and number inputs alone."""
        return self._checker.parsed(self._number, node)

    def goal(self, roll: Node, dice: Expression | None) -> Goal | None:
        """Read the `pass` and `naturals` of a `roll` of those dice, if it has any."""
        checker = self._checker
        checker.check_partner(roll, "naturals", partner="pass")
        flag, node = value_in(roll, "naturals"), value_in(roll, "pass")
        naturals = checker.flag(flag)
        if flag and naturals and dice and not _shows_one_natural(self._with_stand_ins(dice)):
            advice = "write one kind of dice plus numbers, like d20+2, or remove this"
            checker.problem(flag, f"{dice} has no one natural roll; {advice}")
        if node is None:
            return None
        text = fold(one_line(text_of(node)))
        named = (re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in self.amounts)
        if isinstance(node, Scalar) and not try_range(text) and any(named):
            return self._against_a_number(node, text)._replace(naturals=naturals)
        rolled = self.by_default(dice)
        totals = checker.totals(node, rolled)
        if rolled and len(totals) == 1:
            [(low, high)] = totals
            if rolled.lowest < low == high < rolled.highest:
                checker.remark(node, f"only exactly {low} passes; for {low} or more, write {low}+")
        return Goal(totals, naturals=naturals)

    def by_default(self, expression: Expression | None) -> Dice | None:
        """Work out `expression` for a user who gives no input, if the defaults are enough."""
        return expression.given(self._defaults) if expression else None

    def _with_stand_ins(self, expression: Expression) -> Dice:
        """Work out `expression` with a d6 for each dice input and 0 for each number."""
        dice = dict.fromkeys(self.of_kind("dice"), one_die(6))
        return expression.given(dict.fromkeys(self.amounts, Dice()) | dice) or Dice()

    def _expression(self, text: str) -> Expression:
        expression = parse_expression(text, self.amounts)
        # This raises if the defaults make it something that cannot be rolled.
        self.by_default(expression)
        return expression

    def _die(self, text: str) -> Expression:
        expression = self._expression(text)
        # This raises if it comes to a plain number.
        as_die(self.by_default(expression) or self._with_stand_ins(expression))
        return expression

    def _number(self, text: str) -> Expression:
        expression = self._expression(text)
        if not self._with_stand_ins(expression).is_number:
            advice = "use numbers and number inputs here, and add any dice to 'die'"
            raise NotationError(f"{quoted(text)} has dice in it; {advice}")
        return expression

    def _against_a_number(self, node: Scalar, text: str) -> Goal:
        for form, totals in _GOALS.items():
            if match := re.fullmatch(form, text):
                number = self.expression(node.reworded(match[1]))
                if number and not self._with_stand_ins(number).is_number:
                    advice = "use numbers and number inputs in 'pass'"
                    self._checker.problem(node, f"'{number}' has dice in it; {advice}")
                return Goal(totals, against=number)
        advice = f"write it like '{text}+' or '{text} or less'"
        fault = f"{quoted(text)} does not say which side of it passes"
        self._checker.problem(node, f"{fault}; {advice}")
        return Goal()

    # The inputs themselves, and the words that they give the table.

    def new_word(self, node: Node) -> str:
        """Read a word that can be typed for the table, and that must have no other meaning."""
        word = self._checker.word(node)
        self._claim(word, node)
        return word

    def weapons(self, node: Node | None) -> Mapping[str, tuple[str, ...]]:
        """Read the weapons under each word. Any other word of the table beats a weapon's name."""
        checker = self._checker
        words = [word for word in self._claimed if not word.endswith("=")]
        weapons: dict[str, tuple[str, ...]] = {}
        for key, names in checker.entries(node, "'weapons'"):
            if word := self._if_still_there(words, "a word of this table", key):
                for name in map(checker.word, items_in(names)):
                    weapons[name] = (*weapons.get(name, ()), word)
        return ReadOnly(each for each in weapons.items() if each[0] not in words)

    def _if_still_there(self, words: Collection[str], what: str, node: Node) -> str | None:
        """One of `words`. A table that extends another may have replaced what the node names."""
        if node.file and fold(text_of(node)) not in words:
            return None
        return self._checker.one_of(words, what, node)

    def _completed(self, given: Input, key: Node, node: Node) -> Input:
        """An input with its ruling and the choice that it implies, which can name any other."""
        implied = value_in(node, "implies")
        choice = implied and self._if_still_there(self._input_of, "a choice", implied)
        return replace(
            given,
            ruling_text=self.prose.parsed(given.ruling_text, key),
            implies=ReadOnly({self._input_of[choice]: choice} if choice else {}),
        )

    def _claim(self, word: str, node: Node) -> None:
        if word.strip("=") and word in self._claimed:
            line = self._claimed[word].line
            clash = f"{quoted(word)} already means something else, on line {line}"
            self._checker.problem(node, f"{clash}; rename one of them")
        self._claimed.setdefault(word, node)

    def _input(self, key: Node, node: Node) -> Input | None:
        checker = self._checker
        about = partial(checker.prose, may_be_empty=True), "about"
        sides = partial(checker.one_of, ["allies", "enemies", "anyone"], "what 'from' takes")
        keys: Keys = {
            "choices": None,
            **dict.fromkeys(["fact", "names", "dice", "number"], about),
            "aliases": None,
            "default": None,
            "usual": checker.flag,
            "ruling": None,
            "says": self._says,
            "implies": None,
            "keep": checker.flag,
            "from": (sides, "among"),
            "of": partial(checker.one_of, [WHO, TARGET, WEAPON], "what 'of' takes"),
        }
        fields = checker.read(node, "an input", keys)
        kinds = [kind for kind in _KEYS_BY_KIND if value_in(node, kind)]
        if len(kinds) != 1:
            message = f"an input needs exactly one of {listed(_KEYS_BY_KIND)}; give it one"
            checker.problem(key, message)
            return None
        [kind] = kinds
        for name in keys:
            if (value := value_in(node, name)) and name not in (kind, *_KEYS_BY_KIND[kind]):
                checker.problem(value, f"'{name}' does not go with '{kind}'; remove it")
        given = Input(self._name(key, kind), kind, choices=self._choices(node), **fields)
        given = replace(given, aliases=self._aliases(given, node))
        return self._with_its_default(given, node)

    def _name(self, node: Node, kind: InputKind) -> str:
        """Read an input's name or an alias of it, and claim each way in which it can be typed."""
        name = self._checker.word(node)
        if name == TARGET:
            self._checker.problem(node, "'target=' names whom the attack was aimed at; rename this")
        if kind in ("fact", "names"):
            if name.startswith("no-"):
                self._checker.problem(node, "'no-' is how a fact is denied; name it without")
            self._claim(name, node)
            self._claim(f"no-{name}", node)
        self._claim(f"{name}=", node)
        return name

    def _choices(self, node: Node) -> tuple[str, ...]:
        choices = value_in(node, "choices")
        if choices and not items_in(choices):
            self._checker.problem(choices, "there is nothing to choose; list the choices")
        return tuple(map(self.new_word, items_in(choices)))

    def _aliases(self, given: Input, node: Node) -> Mapping[str, str]:
        """Each other word, with the choice that it means, the input's name, or its denial."""
        checker = self._checker
        aliases = {}
        for key, value in checker.entries(value_in(node, "aliases"), "'aliases'"):
            if given.kind == "choices":
                meant = checker.one_of(given.choices, "one of the choices", value)
                aliases[self.new_word(key)] = meant or ""
            else:
                words = [given.name, f"no-{given.name}"] if given.is_fact else [given.name]
                meant = checker.one_of(words, "this input", value)
                aliases[self._name(key, given.kind)] = meant or ""
        return ReadOnly(aliases)

    def _with_its_default(self, given: Input, node: Node) -> Input:
        checker = self._checker
        readers: dict[str, Reader] = {
            "choices": partial(checker.one_of, given.choices, "one of the choices"),
            "number": checker.integer,
            "dice": partial(checker.parsed, parse_dice),
        }
        default, ruling = value_in(node, "default"), value_in(node, "ruling")
        value = readers[given.kind](default) if default and given.kind in readers else None
        is_ruling, text = checker.ruling(ruling) if ruling else (False, None)
        if is_ruling:
            text = f"{given.name}={value} unless given."
        if ruling and text and not default:
            checker.problem(ruling, "an input's ruling is on its default; add one")
        return replace(given, default=value, ruling_text=text)

    def _says(self, node: Node) -> tuple[str, ...]:
        labels = tuple((self._checker.title(item) or "").rstrip(":") for item in items_in(node))
        if len(labels) != 2:
            advice = "write it like [With a shield, With no shield], and quote any that has a comma"
            self._checker.problem(node, f"'says' needs two labels, for true and false; {advice}")
        return labels


def _shows_one_natural(dice: Dice) -> bool:
    if len(dice.groups) != 1 or dice.parts:
        return False
    [(count, _)] = dice.groups
    return count > 0 and dice.total(dice.naturals[0]) <= dice.total(dice.naturals[-1])
