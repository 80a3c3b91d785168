"""Reads a table's inputs, and each reference to one from elsewhere in the table."""

from collections.abc import Callable
from dataclasses import replace

from fumbles.dice.dice import Dice, one_die
from fumbles.dice.notation import Expression, as_die, parse_dice, parse_expression
from fumbles.errors import NotationError
from fumbles.loader import keys
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.nodes import Node, Pairs, Scalar, items_in, text_of
from fumbles.loader.prose import ProseReader
from fumbles.model.effects import TARGET, WEAPON, Facts
from fumbles.model.read_only import NOTHING, ReadOnly
from fumbles.model.tables import Input, InputKind
from fumbles.text import fold, listed, quoted

_KEYS_BY_KIND: dict[InputKind, tuple[str, ...]] = {
    "choices": ("aliases", "keep", "of", "default", "ruling"),
    "fact": ("aliases", "keep", "of", "usual", "says"),
    "names": ("aliases", "keep", "usual", "says", "from"),
    "dice": ("aliases", "keep", "of", "default", "ruling"),
    "number": ("aliases", "keep", "of", "default", "ruling"),
}
"""For the key that gives an input its kind, the other keys that go with it."""

_SIDES = ("allies", "enemies", "anyone")

_D6 = one_die(6)
_ZERO = Dice()


class Vocabulary:
    """The words that can be typed for one table, so that none is given two meanings."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._places: dict[str, Node] = {}

    def claim(self, word: str, node: Node) -> None:
        """Give `word` its one meaning, which is the one at `node`."""
        is_blank = not word.strip("=")
        if word not in self._places:
            self._places[word] = node
        elif not is_blank:
            line = self._places[word].line
            clash = f"{quoted(word)} already means something else, on line {line}"
            self._checker.problem(node, f"{clash}; rename one of them")

    def new_word(self, node: Node) -> str:
        """Read a word, and claim it."""
        word = self._checker.word(node)
        self.claim(word, node)
        return word


class Inputs:
    """Reads the inputs of one table at once, and then whatever refers to them.

    `by_name` has them all, and `choices`, `names` and `amounts` those of one kind, where an amount
    is dice or a number. `texts` parses the table's text, which can name these inputs.
    """

    def __init__(self, checker: Checker, node: Node | None, roles: Node | None) -> None:
        self._checker = checker
        self.vocabulary = Vocabulary(checker)
        declared = _Declarations(checker, self.vocabulary).read(node)

        # An input's own text can name any amount, so it is parsed once they are all known.
        self.amounts = {each.name: each for each, _ in declared if each.is_amount}
        self.prose = ProseReader(checker, self.amounts, roles)
        self.by_name = ReadOnly((each.name, self._with_prose(each, key)) for each, key in declared)

        self.choices = self._of_kind("choices")
        self.names = self._of_kind("names")
        self._dice = self._of_kind("dice")
        self._facts = self._of_kind("fact") | self.names
        self._choice_words = set(self.choices)
        for each in self.choices.values():
            self._choice_words.update(each.choices)
        self._defaults = self._default_amounts()

    # Facts and names

    def fact(self, node: Node | None) -> str | None:
        """Read the name of a fact."""
        if node is None:
            return None
        word = fold(text_of(node))
        if word in self._choice_words and word not in self._facts:
            advice = "give that choice a column, with its own rows or cells"
            self._checker.problem(node, f"{quoted(word)} is a choice, not a fact; {advice}")
            return None
        return self._checker.one_of(node, self._facts, "a fact")

    def facts(self, node: Node | None) -> Facts:
        """Read facts that hold or do not: `[magic, no-shield]`, or `{magic: yes, shield: no}`."""
        return self.conditions(node, self.fact)

    def conditions(self, node: Node | None, read_name: Callable[[Scalar], str | None]) -> Facts:
        """Read what is written like `facts`, where `read_name` says which names are allowed."""
        conditions: dict[str, bool] = {}
        for key, value in self._as_entries(node):
            name = read_name(key)
            if not name:
                continue
            holds = self._checker.flag(value)
            held_first = conditions.setdefault(name, holds)
            if held_first != holds:
                self._checker.problem(key, f"'{name}' and 'no-{name}' cannot both hold; keep one")
        if not conditions:
            return NOTHING
        return ReadOnly(conditions)

    def names_input(self, node: Node | None) -> str | None:
        """Read the name of an input that holds names."""
        return self._checker.one_of(node, self.names, "a names input")

    def _as_entries(self, node: Node | None) -> list[tuple[Scalar, Node]]:
        """Conditions as keys and values, so that `[no-shield]` reads like `{shield: no}`."""
        if isinstance(node, Pairs):
            return self._checker.entries(node, "facts")
        entries: list[tuple[Scalar, Node]] = []
        for item in items_in(node):
            word = fold(self._checker.text(item))
            if not word or not isinstance(item, Scalar):
                continue
            key = item.reworded(word.removeprefix("no-"))
            if word.startswith("no-"):
                entries.append((key, item.reworded("no")))
            else:
                entries.append((key, item.reworded("yes")))
        return entries

    # Dice and numbers

    def dice_input(self, node: Node | None) -> Expression | None:
        """Read the name of an input that holds dice, as an expression of just that input."""
        name = self._checker.one_of(node, self._dice, "a dice input")
        if not name:
            return None
        return parse_expression(name, [name])

    def expression(self, node: Node | None) -> Expression | None:
        """Read dice or a number, which may name dice and number inputs."""
        return self._checker.parsed(node, self._parse_expression)

    def die(self, node: Node | None) -> Expression | None:
        """Read an expression that rows are looked up with, and so must have dice in it."""
        return self._checker.parsed(node, self._parse_die)

    def number(self, node: Node | None) -> Expression | None:
        """Read an expression of numbers and number inputs alone."""
        return self._checker.parsed(node, self._parse_number)

    def by_default(self, expression: Expression | None) -> Dice | None:
        """Work out `expression` for a user who gives no input, if the defaults are enough."""
        if expression is None:
            return None
        return expression.given(self._defaults)

    def with_stand_ins(self, expression: Expression) -> Dice:
        """Work out `expression` with a d6 for each dice input and 0 for each number."""
        stand_ins = dict.fromkeys(expression.inputs, _ZERO)
        for name in expression.inputs:
            if self.amounts[name].kind == "dice":
                stand_ins[name] = _D6
        return expression.given(stand_ins) or _ZERO

    def _parse_expression(self, text: str) -> Expression:
        expression = parse_expression(text, self.amounts)
        # This raises if the defaults make it something that cannot be rolled.
        self.by_default(expression)
        return expression

    def _parse_die(self, text: str) -> Expression:
        expression = self._parse_expression(text)
        # This raises if it comes to a plain number.
        as_die(self.by_default(expression) or self.with_stand_ins(expression))
        return expression

    def _parse_number(self, text: str) -> Expression:
        expression = self._parse_expression(text)
        if not self.with_stand_ins(expression).is_number:
            advice = "use numbers and number inputs here, and add any dice to 'die'"
            raise NotationError(f"{quoted(text)} has dice in it; {advice}")
        return expression

    # Setting up

    def _with_prose(self, declared: Input, place: Node) -> Input:
        """`declared`, with its texts parsed."""
        ruling_text = declared.ruling_text
        if ruling_text:
            ruling_text = self.prose.parsed(ruling_text, place)
        about = self.prose.parsed(declared.about, place)
        return replace(declared, about=about, ruling_text=ruling_text)

    def _of_kind(self, kind: InputKind) -> dict[str, Input]:
        return {name: each for name, each in self.by_name.items() if each.kind == kind}

    def _default_amounts(self) -> dict[str, Dice]:
        defaults = {}
        for name, amount in self.amounts.items():
            if isinstance(amount.default, Dice):
                defaults[name] = amount.default
            elif isinstance(amount.default, int):
                defaults[name] = Dice(bonus=amount.default)
        return defaults


class _Declarations:
    """Reads the entries under `inputs`, and claims the words that they give the table."""

    def __init__(self, checker: Checker, vocabulary: Vocabulary) -> None:
        self._checker = checker
        self._vocabulary = vocabulary

    def read(self, node: Node | None) -> list[tuple[Input, Node]]:
        """Read each input whose kind is clear, and pair it with its key."""
        declared: list[tuple[Input, Node]] = []
        for key, value in self._checker.entries(node, "'inputs'"):
            fields = self._checker.fields(value, "an input", keys.INPUT)
            kind = self._kind(key, fields)
            if kind:
                declared.append((self._input(key, kind, fields), key))
        return declared

    def _kind(self, place: Node, fields: Fields) -> InputKind | None:
        """An input's one kind, which its other keys must go with."""
        kinds = [kind for kind in _KEYS_BY_KIND if kind in fields]
        if len(kinds) != 1:
            message = f"an input needs exactly one of {listed(_KEYS_BY_KIND)}; give it one"
            self._checker.problem(place, message)
            return None
        [kind] = kinds
        for key, value in fields.items():
            if key != kind and key not in _KEYS_BY_KIND[kind]:
                self._checker.problem(value, f"'{key}' does not go with '{kind}'; remove it")
        return kind

    def _input(self, key: Node, kind: InputKind, fields: Fields) -> Input:
        checker = self._checker
        name = self._name(key, kind)
        choices = self._choices(fields.get("choices"))
        default = self._default(fields.get("default"), kind, choices)
        about = ""
        if kind != "choices":
            about = checker.prose(fields[kind], may_be_empty=True)
        return Input(
            name=name,
            kind=kind,
            about=about,
            choices=choices,
            aliases=self._aliases(fields.get("aliases"), name, kind, choices),
            default=default,
            usual=checker.flag(fields.get("usual")),
            ruling_text=self._ruling_text(fields, stock_text=f"{name}={default} unless given."),
            says=self._says(fields.get("says")),
            keep=checker.flag(fields.get("keep")),
            among=checker.one_of(fields.get("from"), _SIDES, "what 'from' takes"),
            of=checker.one_of(fields.get("of"), (TARGET, WEAPON), "what 'of' takes"),
        )

    def _name(self, node: Node, kind: InputKind) -> str:
        """Read an input's name or an alias of it, and claim each way in which it can be typed."""
        name = self._checker.word(node)
        if name == TARGET:
            self._checker.problem(node, "'target=' names whom the attack was aimed at; rename this")
        if kind in ("fact", "names"):
            if name.startswith("no-"):
                self._checker.problem(node, "'no-' is how a fact is denied; name it without")
            self._vocabulary.claim(name, node)
            self._vocabulary.claim(f"no-{name}", node)
        self._vocabulary.claim(f"{name}=", node)
        return name

    def _choices(self, node: Node | None) -> tuple[str, ...]:
        items = items_in(node)
        if node and not items:
            self._checker.problem(node, "there is nothing to choose; list the choices")
        return tuple(self._vocabulary.new_word(item) for item in items)

    def _default(
        self, node: Node | None, kind: InputKind, choices: tuple[str, ...]
    ) -> str | Dice | int | None:
        if kind == "choices":
            return self._checker.one_of(node, choices, "one of the choices")
        if kind == "number":
            return self._checker.integer(node)
        if kind == "dice":
            return self._checker.parsed(node, parse_dice)
        return None

    def _aliases(
        self, node: Node | None, name: str, kind: InputKind, choices: tuple[str, ...]
    ) -> ReadOnly[str, str]:
        """Each other word, with the choice that it means, the input's `name`, or its denial."""
        aliases = {}
        own_words = [name]
        if kind in ("fact", "names"):
            own_words.append(f"no-{name}")
        for key, value in self._checker.entries(node, "'aliases'"):
            if kind == "choices":
                alias = self._vocabulary.new_word(key)
                meant = self._checker.one_of(value, choices, "one of the choices")
            else:
                meant = self._checker.one_of(value, own_words, "this input")
                alias = self._name(key, kind)
            aliases[alias] = meant or ""
        return ReadOnly(aliases)

    def _ruling_text(self, fields: Fields, stock_text: str) -> str | None:
        """The ruling on an input's default: its own words, or `stock_text` for a plain yes."""
        is_ruling, own_text = self._checker.ruling(fields.get("ruling"))
        if (is_ruling or own_text) and "default" not in fields:
            self._checker.problem(fields["ruling"], "an input's ruling is on its default; add one")
        if is_ruling:
            return stock_text
        return own_text

    def _says(self, node: Node | None) -> tuple[str, ...]:
        """The labels of a fact's two cases."""
        labels = []
        for item in items_in(node):
            label = self._checker.title(item) or ""
            labels.append(label.rstrip(":"))
        if node and len(labels) != 2:
            advice = "write it like [With a shield, With no shield], and quote any that has a comma"
            self._checker.problem(node, f"'says' needs two labels, for true and false; {advice}")
        return tuple(labels)
