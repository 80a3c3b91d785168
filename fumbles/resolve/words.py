"""Reads the words of a command, such as `crowded no-shield 13`, as a situation."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Generic, Self, TypeVar

from fumbles.dice.dice import Dice
from fumbles.dice.notation import parse_dice, parse_inline
from fumbles.errors import NotationError, UsageError
from fumbles.marks import Command, Option, Text, joined
from fumbles.model.effects import TARGET, WEAPON, WHO
from fumbles.model.tables import CRIT, Input, Source, Table
from fumbles.resolve.names import full_name, group_in, is_one_of, owner_of, weapon_in, weapons_among
from fumbles.resolve.situation import NO_CHANGES, Candidate, Candidates, Changes, Situation
from fumbles.text import as_typed, distinct, fold, listed, one_line, quoted, suggestion

Meaning = Mapping[str, str | bool]
"""What a word sets: a choice, or True or False for a fact, by the input's name."""

Value = TypeVar("Value")

YES_OR_NO = {"yes": True, "no": False}

ALL_ZEROS = {"00": 100, "000": 1000, "0000": 10_000}
"""What dice count as when they show nothing but zeros."""

_LONGEST_NAME_SUGGESTED = 30
_SUMMARIES = {"fact": "[no-]{}", "names": "[no-]{}[=NAMES]", "dice": "{}=DICE", "number": "{}=N"}


def meanings(table: Table) -> dict[str, Meaning]:
    """Each word that stands alone, and the choices or the fact that it sets."""
    words: dict[str, Meaning] = {}
    for name, given in table.inputs.items():
        if given.kind == "choices":
            words |= {choice: {name: choice} for choice in given.choices}
            words |= {alias: {name: choice} for alias, choice in given.aliases.items()}
        elif given.is_fact:
            for word in (name, *given.aliases):
                holds = not given.is_denied_by(word)
                words[word] = {name: holds}
                words[f"no-{word}"] = {name: not holds}
    words |= {column.short: column.when for column in table.columns if column.short}
    if table.reading and table.reading.picked:
        # That word has done its work, in how the file was read.
        words.setdefault(table.reading.picked, {})
    return words


def headers_of(table: Table) -> tuple[str, ...]:
    """The words for the columns of a file in another format, each of which picks its column."""
    return table.reading.headers if table.reading else ()


def how_to_name(table: Table) -> str:
    """The words and options by which a command gets `table`."""
    source = table.source or Source(table.file)
    system = table.file if Path(source.system).is_absolute() else source.system
    options = source._replace(column=None).options
    return " ".join([as_typed(system), *(Option(*each).typed for each in options.items())])


def vocabulary(table: Table) -> list[str]:
    """Every word of the table but its weapons. Those that take a value end in `=`."""
    inputs = table.inputs.values()
    taking_values = (each for each in inputs if each.is_amount or each.kind == "names")
    return [*meanings(table), *(f"{each.name}=" for each in taking_values)]


def vocabulary_summary(table: Table) -> list[str]:
    """The table's words in brief, with one entry for each input."""
    inputs = table.inputs.values()
    choices = [each.choices for each in inputs]
    choices.append(distinct(*(column.short for column in table.columns)))
    others = (_SUMMARIES[each.kind].format(each.name) for each in inputs if not each.choices)
    return [*("|".join(words) for words in choices if words), *others]


def is_number(word: str) -> bool:
    """Whether `word` is a whole number, perhaps with a minus, and short enough to be a roll."""
    return re.fullmatch(r"-?[0-9]{1,9}", word) is not None


def signed_number(text: str) -> int | None:
    """The number in text such as `+2` or `-1`, or None if it is something else."""
    number = text.replace("−", "-").removeprefix("+")
    return int(number) if is_number(number) else None


def stem_of(word: str) -> str:
    """A word without the number that it runs into, as in `ac9`."""
    return word.rstrip("0123456789")


def are_dice(word: str) -> bool:
    return any(map(str.isdigit, word)) and parse_inline(word) is not None


def read_words(
    table: Table,
    words: Iterable[str | int],
    changes: Changes = NO_CHANGES,
    known: Collection[str] = (),
    roller: str | None = None,
) -> Situation:
    """The situation that `words` describe. Any that the table does not have is an error.

    The `roller` is whose weapon they speak of, unless they name someone.
    """
    return _Words(table, known, roller).read(words).situation(changes)


def understood(table: Table, word: str) -> Situation | None:
    """What `table` makes of one word, or None if it cannot read it."""
    words = _Words(table)
    with suppress(UsageError):
        return words.situation() if words.take(one_line(word)) else None
    return None


def read_remembered(table: Table, words: Iterable[str]) -> Situation:
    """What `table` makes of someone's words. It passes over any that it does not have."""
    each_word = (understood(table, word) for word in words)
    said = reduce(Situation.also, filter(None, each_word), Situation())
    # An axe that is `armed thrown` is swung, unless a roll says that it was thrown.
    stated = (table.inputs[name] for name, holds in said.facts.items() if holds)
    implied = dict(each for given in stated for each in given.implies.items())
    return said._replace(choices={**implied, **said.choices})


def without_a_roll(situation: Situation) -> Situation:
    """`situation`, for a question about the table and not about one fumble."""
    if situation.is_of_one_roll:
        raise UsageError("a rolled number, a name or target= belongs to a roll; leave it out here")
    return situation


class _Settings(Generic[Value]):
    """Values by name, which no later word may contradict."""

    def __init__(self) -> None:
        self.values: dict[str, Value] = {}
        self.set_by: dict[str, str] = {}

    def set(self, name: str, value: Value, word: str) -> None:
        earlier = self.set_by.setdefault(name, word)
        if self.values.setdefault(name, value) != value:
            raise UsageError(f"{quoted(earlier)} and {quoted(word)} contradict; keep one of them")


class _Words:
    """Gathers a situation from words, and refuses any two that contradict.

    `known` has the names that need no `@`, and those such as `Bran/bow` that make `bow` a word.
    Such a weapon beats a choice of the same name, and a person beats one of the table's weapons.
    """

    def __init__(
        self, table: Table, known: Collection[str] = (), roller: str | None = None
    ) -> None:
        self._roller = roller
        self._table = table
        self._known = known
        self._known_weapons = set(map(fold, weapons_among(known)))
        self._meanings = meanings(table)
        self._inputs = dict(table.inputs)
        for given in table.inputs.values():
            if given.kind != "choices":
                self._inputs |= dict.fromkeys(given.aliases, given)
        self._dice_inputs = [name for name, each in table.inputs.items() if each.kind == "dice"]
        self._choices: _Settings[str] = _Settings()
        self._facts: _Settings[bool] = _Settings()
        self._names: _Settings[Candidates] = _Settings()
        self._amounts: _Settings[Dice] = _Settings()
        self._people: _Settings[str] = _Settings()
        self._weapon: _Settings[str] = _Settings()
        self._bare_names: list[str] = []
        self._bare_weapons: list[str] = []
        self._typed: list[int] = []

    def read(self, words: Iterable[str | int]) -> Self:
        """Take each of `words`, and refuse any that means nothing here."""
        tidied = [one_line(str(word)) for word in words]
        # All are taken first, since the advice depends on whether any of them is a name.
        unknown = [word for word in tidied if not self.take(word)]
        if unknown:
            raise self._unknown(unknown[0])
        for fact, word in self._facts.set_by.items():
            implied = self._table.inputs[fact].implies if self._facts.values[fact] else {}
            self._mean(implied, word)
        return self

    def take(self, word: str) -> bool:
        """Take one word, and say whether it meant anything."""
        name, equals, value = word.partition("=")
        name = fold(name)
        if is_number(word):
            self._typed.append(ALL_ZEROS.get(word, int(word)))
        elif word.startswith("@"):
            self.name(WHO, word, word)
        elif equals and name in self._inputs:
            self._give(name, value.strip(), word)
        elif equals and name in (WHO, TARGET):
            self.name(name, value, word)
        elif fold(word) not in self._meanings:
            return self._take_shorthand(word)
        elif fold(word) in self._known_weapons and not self._is_a_fact(fold(word)):
            self._bare_weapons.append(word)
        else:
            self._mean(self._meanings[fold(word)], word)
        return True

    def name(self, role: str, name: str, said: str) -> None:
        """Take the name of the one who fumbled, or of the target. `said` is how it was given."""
        name = one_line(name).removeprefix("@").strip()
        if not name:
            raise UsageError(f"{quoted(said)} names nobody; write it like {role}=Bran")
        self._set_name(self._people, role, name, said)
        if role == WHO and (weapon := weapon_in(name)):
            self._set_name(self._weapon, WEAPON, weapon, said)

    def situation(self, changes: Changes = NO_CHANGES) -> Situation:
        self._cast_bare_names()
        who = self._people.values.get(WHO, self._roller)
        theirs = [fold(name) for name in weapons_among(self._known, owner_of(who or ""))]
        self._cast_bare_weapons(theirs)
        said = Situation(
            choices=self._choices.values,
            facts=self._facts.values,
            names=self._names.values,
            amounts=self._amounts.values,
            typed=tuple(self._typed),
            who=self._people.values.get(WHO),
            weapon=self._weapon.values.get(WEAPON),
            target=self._people.values.get(TARGET),
            changes=changes,
            stated_by={name: fold(word) for name, word in self._facts.set_by.items()},
        )
        weapon = fold(said.weapon or "")
        if weapon in theirs or weapon not in self._table.weapons:
            return said
        # A new weapon has the words that the table knows for it, and with no roller only those.
        its_words = read_words(self._table, self._table.weapons[weapon]).without(said.inputs_given)
        return said.also(its_words)._replace(weapon=who and said.weapon)

    def _is_a_fact(self, word: str) -> bool:
        return any(isinstance(meant, bool) for meant in self._meanings[word].values())

    def _mean(self, meaning: Meaning, word: str) -> None:
        for name, meant in meaning.items():
            if isinstance(meant, bool):
                self._facts.set(name, meant, word)
            else:
                self._choices.set(name, meant, word)

    def _cast_bare_names(self) -> None:
        """Of the names that stand alone, the first fumbled and the second was the target."""
        people = self._people.values
        for name in self._bare_names:
            if fold(name) not in map(fold, people.values()):
                self.name(TARGET if WHO in people else WHO, name, name)

    def _cast_bare_weapons(self, theirs: Sequence[str]) -> None:
        """Each is the roller's weapon, unless it is someone else's and a word of the table too."""
        known = self._table.weapons
        for word in self._bare_weapons:
            name = fold(word)
            if name in self._meanings and name not in theirs:
                self._mean(self._meanings[name], word)
                continue
            # `sword` is their longsword, if they have no plain one.
            longer = [own for own in theirs if own in known and own.endswith(name)]
            is_short = name not in theirs and len(longer) == 1
            self._set_name(self._weapon, WEAPON, longer[0] if is_short else word, word)

    def _take_shorthand(self, word: str) -> bool:
        """Take a known name or weapon, a word run into its number as in `ac9`, or bare dice."""
        stem = stem_of(word)
        if is_one_of(word, self._known):
            self._bare_names.append(word)
        elif fold(word) in self._known_weapons or fold(word) in self._table.weapons:
            self._bare_weapons.append(word)
        elif fold(stem) in self._meanings or fold(stem) in self._table.weapons:
            self.read([stem, word.removeprefix(stem)])
        elif len(self._dice_inputs) == 1 and are_dice(word):
            self._give(self._dice_inputs[0], word, word)
        else:
            return False
        return True

    @staticmethod
    def _set_name(settings: _Settings[str], role: str, name: str, word: str) -> None:
        """The same name with other capitals is no contradiction."""
        if fold(settings.values.get(role, "")) != fold(name):
            settings.set(role, name, word)

    def _give(self, name: str, value: str, word: str) -> None:
        """Give `value` to the input that has that name or alias."""
        given = self._inputs[name]
        if given.is_amount:
            self._amounts.set(given.name, _amount(given, value), word)
        elif given.kind == "choices":
            self._choices.set(given.name, _choice(self._table, given, value), word)
        elif fold(value) in YES_OR_NO:
            holds = YES_OR_NO[fold(value)] != given.is_denied_by(name)
            self._facts.set(given.name, holds, word)
        elif given.kind == "names":
            self._facts.set(given.name, True, word)
            self._names.set(given.name, _candidates(given, value, self._known), word)
        else:
            raise UsageError(f"{given.name} takes no value; write {given.name} or no-{given.name}")

    def _unknown(self, word: str) -> UsageError:
        """The error for a word that means nothing here, with a guess at what was meant."""
        unknown = f"{quoted(word)} is not a word of this table, {self._table.name}"
        if added := re.fullmatch(r"\+([0-9]{1,9})[0-9]*", word):
            option = Option("modifier", int(added[1]))
            return UsageError(f"{unknown}; to add it to the roll, write " + option)
        if fold(word) == CRIT and self._table.reading and not self._table.is_a_pair:
            advice = Text("if its file has one, read that with ", Option("table"))
            return UsageError(
                f"{self._table.name} has no second chart for {CRIT} to pick; " + advice
            )
        if are_dice(word):
            inputs = ", ".join(f"{name}={word}" for name in self._dice_inputs)
            uses = joined(inputs, Option("die", word), between=" or ")
            return UsageError(f"{unknown}; say what the dice are for, with " + uses)
        see_the_table = Text(
            "'", Command(f"show-table {how_to_name(self._table)}"), "' lists its words"
        )
        name, equals, _ = word.partition("=")
        if equals:
            near = suggestion(f"{name}=", [f"{each}=" for each in (*self._inputs, WHO, TARGET)])
            return UsageError(Text(f"{unknown}{near}; ", see_the_table))
        words = [*vocabulary(self._table), *headers_of(self._table)]
        near = suggestion(word, [*words, *self._known, *weapons_among(self._known)])
        if not (near or self._people.values or self._bare_names):
            see_the_table += f", and {WHO}=NAME names someone new"
        elif not near and word.isalpha() and self._bare_names:
            see_the_table += f", and {full_name(self._bare_names[0], word)} names a new weapon"
        return UsageError(Text(f"{unknown}{near}; ", self._as_a_new_name(word) or see_the_table))

    def _as_a_new_name(self, word: str) -> str:
        """How to give `word` as a name, if it looks like one and the roll has room for one."""
        is_near_a_word = bool(suggestion(word, vocabulary(self._table)))
        named = len(self._people.values) + len(self._bare_names)
        if word.islower() or not word[:1].isalpha() or is_near_a_word or named > 1:
            return ""
        role = TARGET if named and TARGET not in self._people.values else WHO
        return f"if it is a new name, write {role}={word[:_LONGEST_NAME_SUGGESTED]}"


def _amount(given: Input, value: str) -> Dice:
    number = signed_number(value)
    if number is not None:
        return Dice(bonus=number)
    if given.kind == "number":
        raise NotationError(f"{quoted(value)} is not a whole number; write {given.example}")
    return parse_dice(value)


def _choice(table: Table, given: Input, value: str) -> str:
    choice = given.aliases.get(fold(value), fold(value))
    if fold(value) in table.weapons:
        choice = read_remembered(table, [value]).choices.get(given.name, choice)
    if choice not in given.choices:
        near = suggestion(value, [*given.choices, *given.aliases])
        unknown = f"{quoted(value)} is not a choice of {given.name}{near}"
        raise UsageError(f"{unknown}; use {listed(given.choices)}")
    return choice


def _candidates(given: Input, value: str, known: Collection[str]) -> Candidates:
    """The people in a value such as `Odo:2,rat1-3`. A known weapon stands for its owner."""
    people = {fold(name): owner_of(name) for name in known}
    candidates = []
    for entry in value.split(","):
        name, colon, weight = (part.strip() for part in entry.partition(":"))
        is_weight = is_number(weight) and int(weight) > 0
        if not name or (colon and not is_weight):
            raise UsageError(
                f"cannot read {quoted(value)} as names; write them with no space between, and "
                f"with weights of 1 or more, like {given.name}=Odo,Pim or {given.name}=Odo:2,Pim"
            )
        names = [name] if fold(name) in people else group_in(name) or [name]
        candidates += [Candidate(people.get(fold(each), each), int(weight or 1)) for each in names]
    return tuple(candidates)
