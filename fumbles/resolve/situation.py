"""Words to a situation: which column, which facts, who is there, and what was rolled by hand."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from fumbles import limits
from fumbles.dice import Dice, as_die, parse_dice, parse_die
from fumbles.errors import MissingChoiceError, UsageError
from fumbles.model import Column, Facts, Input, Table
from fumbles.text import fold, listed, one_line, quoted, suggestion

Weighted = tuple[tuple[str, int], ...]
Meaning = Mapping[str, str | bool]
Value = TypeVar("Value")

_NUMBER = re.compile(r"-?[0-9]{1,9}")
_YES_OR_NO = {"yes": True, "no": False}


class Situation(NamedTuple):
    choices: Mapping[str, str]
    facts: Facts
    names: Mapping[str, Weighted]
    dice: Mapping[str, Dice]
    typed: tuple[int, ...]
    who: str | None
    target: str | None
    modifier: int
    die: Dice | None

    @property
    def changes_the_roll(self) -> bool:
        return bool(self.modifier or self.die)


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
    valued = [name for name, given in table.inputs.items() if given.kind in ("names", "dice")]
    return [*meanings(table), *(f"{name}=" for name in valued)]


def vocabulary_summary(table: Table) -> list[str]:
    """The words in brief, an input to an entry."""
    forms = {"fact": "[no-]{}", "names": "[no-]{}[=NAMES]", "dice": "{}=DICE"}
    inputs = table.inputs.values()
    choices = ["|".join(given.choices) for given in inputs if given.kind == "choices"]
    shorts = "|".join(column.short for column in table.columns if column.short)
    others = [forms[given.kind].format(given.name) for given in inputs if given.kind != "choices"]
    return [*choices, *filter(None, [shorts]), *others]


def read_words(
    table: Table, words: Iterable[str | int], modifier: int = 0, die: str | None = None
) -> Situation:
    if abs(modifier) > limits.MODIFIER:
        raise UsageError(
            f"the modifier is over the limit of {limits.MODIFIER:,}; use a smaller one"
        )
    heard = _Words(table)
    for word in words:
        heard.add(one_line(str(word)))
    return Situation(
        choices={name: value for name, value in heard.settings.items() if isinstance(value, str)},
        facts={name: value for name, value in heard.settings.items() if isinstance(value, bool)},
        names=heard.names,
        dice=heard.dice,
        typed=tuple(heard.typed),
        who=heard.people.get("who"),
        target=heard.people.get("target"),
        modifier=modifier,
        die=None if die is None else parse_die(die),
    )


def read_general_words(
    table: Table, words: Iterable[str | int], modifier: int = 0, die: str | None = None
) -> Situation:
    """Like `read_words`, for a question about the table and not about one fumble."""
    situation = read_words(table, words, modifier, die)
    if situation.typed or situation.who or situation.target:
        raise UsageError("a rolled number, @name or target= belongs to a roll; leave it out here")
    return situation


def matching_columns(table: Table, choices: Mapping[str, str]) -> list[Column]:
    return [
        column
        for column in table.columns
        if all(column.when.get(name, choice) == choice for name, choice in choices.items())
    ]


def chosen_columns(table: Table, situation: Situation) -> list[Column]:
    """The columns left by the choices that were made, and by the defaults of the rest."""
    defaults = {
        name: given.default
        for name, given in table.inputs.items()
        if isinstance(given.default, str)
    }
    return matching_columns(table, {**defaults, **situation.choices})


def chosen_column(table: Table, situation: Situation) -> Column:
    columns = chosen_columns(table, situation)
    if len(columns) == 1:
        return columns[0]
    missing = [
        given
        for name, given in table.inputs.items()
        if len({column.when.get(name) for column in columns} - {None}) > 1
    ]
    needs = listed((f"the {given.name} ({listed(given.choices)})" for given in missing), "and")
    example = " ".join(given.choices[0] for given in missing)
    message = f"{table.name} needs {needs}; add your choice, like '{example}'"
    raise MissingChoiceError(message, missing[0].name, missing[0].choices)


def given_dice(table: Table, situation: Situation, dice: Dice | str) -> Dice | None:
    """`dice` itself, or what the dice input of that name holds."""
    if isinstance(dice, Dice):
        return dice
    default = table.inputs[dice].default
    return situation.dice.get(dice, default if isinstance(default, Dice) else None)


def needed_die(table: Table, situation: Situation, die: Dice | str) -> Dice:
    given = given_dice(table, situation, die)
    if given is None:
        raise UsageError(f"{table.name} needs to know the {die} die; add it, like {die}=d6")
    return as_die(given)


class _Words:
    def __init__(self, table: Table) -> None:
        self.settings: dict[str, str | bool] = {}
        self.names: dict[str, Weighted] = {}
        self.dice: dict[str, Dice] = {}
        self.people: dict[str, str] = {}
        self.typed: list[int] = []
        self._table = table
        self._meanings = meanings(table)
        self._inputs = dict(table.inputs)
        for given in table.inputs.values():
            if given.kind != "choices":
                self._inputs |= dict.fromkeys(given.aliases, given)
        self._said_by: dict[tuple[int, str], str] = {}

    def add(self, word: str) -> None:
        name, equals, value = word.partition("=")
        if _NUMBER.fullmatch(word):
            self.typed.append(10 ** len(word) if word in ("00", "000", "0000") else int(word))
        elif word.startswith("@"):
            self._person("who", word[1:], word)
        elif equals and fold(name) == "target":
            self._person("target", value.removeprefix("@"), word)
        elif equals and fold(name) in self._inputs:
            self._valued(self._inputs[fold(name)], value.strip(), word)
        elif fold(word) in self._meanings:
            for setting, meaning in self._meanings[fold(word)].items():
                self._set(self.settings, setting, meaning, word)
        else:
            raise UsageError(self._unknown(word))

    def _person(self, role: str, name: str, word: str) -> None:
        if not name.strip():
            raise UsageError(f"{quoted(word)} names nobody; write it like {word}Bran")
        if fold(self.people.get(role, "")) != fold(name.strip()):
            self._set(self.people, role, name.strip(), word)

    def _valued(self, given: Input, value: str, word: str) -> None:
        if given.kind == "dice":
            self._set(self.dice, given.name, parse_dice(value), word)
        elif given.kind == "choices":
            self._set(self.settings, given.name, _choice(given, value), word)
        elif fold(value) in _YES_OR_NO:
            self._set(self.settings, given.name, _YES_OR_NO[fold(value)], word)
        elif given.kind == "names":
            self._set(self.settings, given.name, True, word)
            self._set(self.names, given.name, _weighted(given.name, value), word)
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
            return f"{unknown}; to add it to the roll, write --modifier {word[1:]}"
        name, equals, _ = word.partition("=")
        words = vocabulary(table)
        if equals:
            words = [f"{name}=" for name in (*self._inputs, "target")]
        near = suggestion(name + equals, words)
        summary = " ".join(vocabulary_summary(table))
        return f"{unknown}{near}; " + (f"its words are: {summary}" if summary else "it takes none")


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
        if not name or (colon and not (_NUMBER.fullmatch(weight) and int(weight) > 0)):
            raise UsageError(
                f"cannot read {quoted(value)} as names; write them with no space between, and "
                f"with weights of 1 or more, like {input_name}=Odo,Pim or {input_name}=Odo:2,Pim"
            )
        names.append((name, int(weight or 1)))
    return tuple(names)
