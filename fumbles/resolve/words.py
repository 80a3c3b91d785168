"""Reads the words of a command, such as `crowded no-shield 13`, as a situation."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from fumbles.dice import Dice
from fumbles.errors import NotationError, UsageError, command, option
from fumbles.model import TARGET, WHO, Input, Table
from fumbles.resolve.situation import NO_CHANGES, Changes, Situation, Weighted, example_of
from fumbles.text import fold, listed, one_line, quoted, suggestion

Meaning = Mapping[str, str | bool]
Value = TypeVar("Value")

_YES_OR_NO = {"yes": True, "no": False}


def meanings(table: Table) -> dict[str, Meaning]:
    """Each word that stands alone, and the choices or the fact that it sets."""
    words: dict[str, Meaning] = {}
    for name, given in table.inputs.items():
        if given.kind == "choices":
            words |= {choice: {name: choice} for choice in given.choices}
            words |= {alias: {name: choice} for alias, choice in given.aliases.items()}
        elif given.is_fact:
            for word in (name, *given.aliases):
                words |= {word: {name: True}, f"no-{word}": {name: False}}
    return words | {column.short: column.when for column in table.columns if column.short}


def vocabulary(table: Table) -> list[str]:
    """Every word of the table. Those that take a value end in `=`."""
    inputs = table.inputs.values()
    valued = [given.name for given in inputs if given.is_amount or given.kind == "names"]
    return [*meanings(table), *(f"{name}=" for name in valued)]


def vocabulary_summary(table: Table) -> list[str]:
    """The words in brief, with one entry for each input."""
    forms = {"fact": "[no-]{}", "names": "[no-]{}[=NAMES]", "dice": "{}=DICE", "number": "{}=N"}
    inputs = table.inputs.values()
    choices = ["|".join(given.choices) for given in inputs if given.kind == "choices"]
    shorts = "|".join(column.short for column in table.columns if column.short)
    others = [forms[given.kind].format(given.name) for given in inputs if given.kind != "choices"]
    return [*choices, *filter(None, [shorts]), *others]


def is_number(word: str) -> bool:
    digits = word.removeprefix("-")
    return digits.isascii() and digits.isdigit() and len(digits) < 10


def signed_number(text: str) -> int | None:
    digits = text.replace("−", "-").removeprefix("+")
    return int(digits) if is_number(digits) else None


def read_words(table: Table, words: Iterable[str | int], changes: Changes) -> Situation:
    return Words(table).read(words).situation(changes)


def without_a_roll(situation: Situation) -> Situation:
    """`situation`, for a question about the table and not about one fumble."""
    if situation.typed or situation.who or situation.target:
        raise UsageError("a rolled number, a name or target= belongs to a roll; leave it out here")
    return situation


def read_remembered(table: Table, words: Iterable[str]) -> Situation:
    """What `table` makes of someone's words. It passes over any that it does not have."""
    situation = Situation()
    for word in words:
        with suppress(UsageError):
            situation = situation.also(Words(table, explains=False).read([word]).situation())
    return situation


class Words:
    """Gathers a situation from words and options, and refuses any two that contradict.

    `known` gives the names that need no `@`. It is called only for a word that the table lacks.
    """

    def __init__(
        self, table: Table, known: Callable[[], Collection[str]] = tuple, explains: bool = True
    ) -> None:
        self._table = table
        self._known = known
        self._explains = explains
        self._meanings = meanings(table)
        self._inputs = dict(table.inputs)
        for given in table.inputs.values():
            if given.kind != "choices":
                self._inputs |= dict.fromkeys(given.aliases, given)
        self._settings: dict[str, str | bool] = {}
        self._names: dict[str, Weighted] = {}
        self._amounts: dict[str, Dice] = {}
        self._people: dict[str, str] = {}
        self._bare_names: list[str] = []
        self._typed: list[int] = []
        self._said_by: dict[tuple[int, str], str] = {}

    def read(self, words: Iterable[str | int]) -> "Words":
        for word in words:
            self._add(one_line(str(word)))
        return self

    def choose(self, name: str, value: str) -> None:
        """Take an option such as `--attack missile`."""
        if name not in self._inputs:
            raise UsageError(self._unknown(f"{name}={value}"))
        self._give(self._inputs[name], one_line(value), option(name, value))

    def name(self, role: str, name: str, said: str) -> None:
        name = one_line(name).removeprefix("@").strip()
        if not name:
            raise UsageError(f"{quoted(said)} names nobody; write it like {role}=Bran")
        if fold(self._people.get(role, "")) != fold(name):
            self._set(self._people, role, name, said)

    def rolled_by_hand(self, numbers: Collection[str]) -> None:
        """Take each `--roll N`."""
        if not all(map(is_number, numbers)):
            raise UsageError("--roll takes the number that the die showed; write it like --roll 13")
        if numbers and self._typed:
            raise UsageError("the die is given both as a number and with --roll; keep one form")
        self._typed += map(_as_rolled, numbers)

    def situation(self, changes: Changes = NO_CHANGES) -> Situation:
        # Of the names that stand alone, the first fumbled and the second was the target.
        for name in self._bare_names:
            if fold(name) not in map(fold, self._people.values()):
                self.name(TARGET if WHO in self._people else WHO, name, name)
        settings = self._settings.items()
        return Situation(
            choices={name: value for name, value in settings if isinstance(value, str)},
            facts={name: value for name, value in settings if isinstance(value, bool)},
            names=self._names,
            amounts=self._amounts,
            typed=tuple(self._typed),
            who=self._people.get(WHO),
            target=self._people.get(TARGET),
            changes=changes,
        )

    def _add(self, word: str) -> None:
        name, equals, value = word.partition("=")
        if is_number(word):
            self._typed.append(_as_rolled(word))
        elif word.startswith("@"):
            self.name(WHO, word, word)
        elif equals and fold(name) in self._inputs:
            self._give(self._inputs[fold(name)], value.strip(), word)
        elif equals and fold(name) in (WHO, TARGET):
            self.name(fold(name), value, word)
        elif fold(word) in self._meanings:
            for setting, meaning in self._meanings[fold(word)].items():
                self._set(self._settings, setting, meaning, word)
        elif not self._take_shorthand(word):
            raise UsageError(self._unknown(word) if self._explains else word)

    def _take_shorthand(self, word: str) -> bool:
        """Take a known name, a word run into its number as in `ac9`, or dice with no input."""
        stem = word.rstrip("0123456789")
        dice_inputs = [given for given in self._table.inputs.values() if given.kind == "dice"]
        if not self._known_keys().isdisjoint([fold(word), fold(word.partition("/")[0])]):
            self._bare_names.append(word)
        elif fold(stem) in self._meanings:
            self.read([stem, word[len(stem) :]])
        elif len(dice_inputs) == 1 and are_dice(word):
            self._give(dice_inputs[0], word, word)
        else:
            return False
        return True

    def _known_keys(self) -> set[str]:
        return set(map(fold, self._known()))

    def _give(self, given: Input, value: str, word: str) -> None:
        if given.is_amount:
            self._set(self._amounts, given.name, _amount(given, value), word)
        elif given.kind == "choices":
            self._set(self._settings, given.name, _choice(given, value), word)
        elif fold(value) in _YES_OR_NO:
            self._set(self._settings, given.name, _YES_OR_NO[fold(value)], word)
        elif given.kind == "names":
            self._set(self._settings, given.name, True, word)
            self._set(self._names, given.name, _weighted(given.name, value), word)
        else:
            raise UsageError(f"{given.name} takes no value; write {given.name} or no-{given.name}")

    def _set(self, values: dict[str, Value], name: str, value: Value, word: str) -> None:
        earlier = self._said_by.setdefault((id(values), name), word)
        if values.setdefault(name, value) != value:
            raise UsageError(f"{quoted(earlier)} and {quoted(word)} contradict; keep one of them")

    def _unknown(self, word: str) -> str:
        table = self._table
        unknown = f"{quoted(word)} is not a word of this table, {table.name}"
        if re.fullmatch(r"\+[0-9]+", word):
            return f"{unknown}; to add it to the roll, write {option('modifier', int(word[1:10]))}"
        if are_dice(word):
            uses = [f"{name}={word}" for name, each in table.inputs.items() if each.kind == "dice"]
            return (
                f"{unknown}; say what the dice are for, with {listed([*uses, option('die', word)])}"
            )
        name, equals, _ = word.partition("=")
        words = [f"{name}=" for name in (*self._inputs, WHO, TARGET)]
        near = suggestion(name + equals, words if equals else [*vocabulary(table), *self._known()])
        system = table.name if Path(table.file).parent.name == "tables" else table.file
        advice = f"'{command(f'show-table {system}')}' lists its words"
        if not equals and (not near or near == suggestion(word, self._known())):
            advice = f"if it is a new name, write {WHO}={word[:30]}"
        return f"{unknown}{near}; {advice}"


def are_dice(word: str) -> bool:
    if not any(map(str.isdigit, word)):
        return False
    from fumbles.dice.notation import parse_inline

    return parse_inline(word) is not None


def _as_rolled(word: str) -> int:
    return 10 ** len(word) if word in ("00", "000", "0000") else int(word)


def _amount(given: Input, value: str) -> Dice:
    if (number := signed_number(value)) is not None:
        return Dice((), number)
    if given.kind == "number":
        raise NotationError(f"{quoted(value)} is not a whole number; write {example_of(given)}")
    from fumbles.dice.notation import parse_dice

    return parse_dice(value)


def _choice(given: Input, value: str) -> str:
    choice = given.aliases.get(fold(value), fold(value))
    if choice not in given.choices:
        near = suggestion(value, [*given.choices, *given.aliases])
        unknown = f"{quoted(value)} is not a choice of {given.name}{near}"
        raise UsageError(f"{unknown}; use {listed(given.choices)}")
    return choice


def _weighted(input_name: str, value: str) -> Weighted:
    names = []
    for entry in value.split(","):
        name, colon, weight = (part.strip() for part in entry.partition(":"))
        if not name or (colon and not (is_number(weight) and int(weight) > 0)):
            raise UsageError(
                f"cannot read {quoted(value)} as names; write them with no space between, and "
                f"with weights of 1 or more, like {input_name}=Odo,Pim or {input_name}=Odo:2,Pim"
            )
        names.append((name, int(weight or 1)))
    return tuple(names)
