"""A situation: which column, which facts, who is there, and what was rolled by hand."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from fumbles import limits
from fumbles.answer.names import full_name, owner_of
from fumbles.answer.rolls import Face
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Amounts, parse_die
from fumbles.dice.ranges import Range, parse_range, place_zeros
from fumbles.errors import MissingChoiceError, UsageError
from fumbles.model.effects import Facts
from fumbles.model.read_only import NOTHING
from fumbles.model.tables import Column, Input, Table
from fumbles.text import listed

Value = TypeVar("Value")


class Candidate(NamedTuple):
    """Someone whom a pick may fall on, `weight` times as often as on someone of weight 1.

    `among` is the input's `from`, where they are a candidate only because of their side.
    """

    name: str
    weight: int = 1
    among: str | None = None


Candidates = tuple[Candidate, ...]


class Changes(NamedTuple):
    """What the options change about the table's rule, for one roll or one count of the odds."""

    modifier: int = 0
    die: Dice | None = None
    trigger: Range = ()
    trigger_die: Dice | None = None
    confirm: int | None = None
    first_only: bool = False

    @property
    def to_the_roll(self) -> bool:
        """Whether any of them is a change to the roll on the chart."""
        return bool(self.modifier or self.die)


NO_CHANGES = Changes()


def read_changes(
    modifier: int = 0,
    die: str | None = None,
    trigger: str | int | None = None,
    trigger_die: str | None = None,
    confirm: int | None = None,
    first_only: bool = False,
) -> Changes:
    """Check and parse the options that change a rule."""
    _check_size("the modifier", modifier)
    _check_size("the number to confirm", confirm or 0)
    return Changes(
        modifier=modifier,
        trigger=_totals_in(None if trigger is None else str(trigger)),
        die=_die_in(die),
        trigger_die=_die_in(trigger_die),
        confirm=confirm,
        first_only=first_only,
    )


def _check_size(what: str, number: int) -> None:
    if abs(number) > limits.MODIFIER:
        raise UsageError(f"{what} is over the limit of {limits.MODIFIER:,}; use a smaller one")


def _totals_in(text: str | None) -> Range:
    if text is None:
        return ()
    [totals] = place_zeros([text], [parse_range(text)], None)
    return totals


def _die_in(text: str | None) -> Dice | None:
    if text is None:
        return None
    return parse_die(text)


class Outdated(NamedTuple):
    """An effect that an attack shows to be over, perhaps because the weapon is `in_hand`.

    One that had faded, or that belonged to a case which did not lead, was not `in_view`.
    """

    bearer: str
    effect: str
    in_hand: bool
    in_view: bool


Layer = Literal["said", "scene", "attack", "memory"]
"""Where a value came from. That of the `attack` follows from its weapon or its column."""


class Memory(NamedTuple):
    """What a fight knows of one attack.

    `recalled` has all that is taken for certain, and `sources` says where each input of it came
    from. A fact that an effect bears on stays open, and `likely` says which of its cases leads.
    `totals` are added to the dice inputs of those names.
    """

    recalled: "Situation"
    sources: Mapping[str, Layer] = NOTHING
    likely: Facts = NOTHING
    totals: Mapping[str, int] = NOTHING
    outdated: tuple[Outdated, ...] = ()


class Situation(NamedTuple):
    """What was said about one fumble, and in a fight the `memory` of all else that is known.

    `who` is as it was given, which may be `Bran/bow`, and `weapon` is then `bow`. In a correction,
    `faces` are the dice that have fallen already, and `passed_over` are those whom no pick may
    fall on. For each fact, `stated_by` has the word, which may be an alias. The weapon
    `is_guessed` if nobody named it.
    """

    choices: Mapping[str, str] = NOTHING
    facts: Facts = NOTHING
    names: Mapping[str, Candidates] = NOTHING
    amounts: Amounts = NOTHING
    typed: tuple[int, ...] = ()
    who: str | None = None
    weapon: str | None = None
    target: str | None = None
    changes: Changes = NO_CHANGES
    memory: Memory | None = None
    faces: tuple[Face, ...] = ()
    passed_over: tuple[str, ...] = ()
    stated_by: Mapping[str, str] = NOTHING
    is_guessed: bool = False

    @property
    def person(self) -> str | None:
        """The name of the one who fumbled, without any weapon's."""
        return self.who and owner_of(self.who)

    @property
    def wielded(self) -> str | None:
        """The full name of the weapon that is used, such as `Bran/bow`."""
        return self.person and self.weapon and full_name(self.person, self.weapon)

    @property
    def known(self) -> Memory:
        """The memory, which is an empty one outside a fight."""
        return self.memory or _NOTHING_KNOWN

    @property
    def recalled(self) -> "Situation":
        """What is taken for certain though it was not said."""
        return self.known.recalled

    @property
    def inputs_given(self) -> tuple[str, ...]:
        """The names of the inputs that were given a value."""
        return *self.choices, *self.facts, *self.amounts

    @property
    def is_of_one_roll(self) -> bool:
        """Whether it has a rolled number or a person, which only a single fumble can have."""
        return bool(self.typed or self.who or self.weapon or self.target)

    def facts_in(self, column: Column) -> Facts:
        """Every fact that is known for a roll in `column`, from whichever source wins."""
        unsaid = {**column.assume, **self.recalled.facts}
        for name in self.known.likely:
            unsaid.pop(name, None)
        return {**unsaid, **self.facts}

    def usual_in(self, table: Table, column: Column) -> Facts:
        """Which case of each fact leads in `column`, if that fact is open."""
        return {**table.usual_in(column), **self.known.likely}

    def amounts_in(self, table: Table) -> Amounts:
        """What each dice or number input holds, whether said, remembered or by default."""
        return {**table.default_amounts, **self.recalled.amounts, **self.amounts}

    def also(self, more: "Situation") -> "Situation":
        """This situation, with the choices, facts, names and amounts of `more` laid over it."""
        return self._replace(
            choices={**self.choices, **more.choices},
            facts={**self.facts, **more.facts},
            names={**self.names, **more.names},
            amounts={**self.amounts, **more.amounts},
            stated_by={**self.stated_by, **more.stated_by},
        )

    def without(self, inputs: Collection[str]) -> "Situation":
        """This situation, as if nothing had been said of those inputs."""

        def others(values: Mapping[str, Value]) -> dict[str, Value]:
            return {name: value for name, value in values.items() if name not in inputs}

        return self._replace(
            choices=others(self.choices),
            facts=others(self.facts),
            names=others(self.names),
            amounts=others(self.amounts),
            stated_by=others(self.stated_by),
        )


_NOTHING_KNOWN = Memory(recalled=Situation())


def matching_columns(table: Table, choices: Mapping[str, str]) -> list[Column]:
    """The columns that none of `choices` rules out."""
    return [column for column in table.columns if _allows(column, choices)]


def chosen_columns(table: Table, situation: Situation) -> list[Column]:
    """The columns left by the choices that were made or remembered, and by the defaults."""
    choices = {}
    for name, given in table.inputs.items():
        if isinstance(given.default, str):
            choices[name] = given.default
    choices.update(situation.recalled.choices)
    choices.update(situation.choices)
    return matching_columns(table, choices)


def chosen_column(table: Table, situation: Situation) -> Column:
    """The one column that the choices leave. It is an error if they leave several."""
    columns = chosen_columns(table, situation)
    if len(columns) == 1:
        return columns[0]
    missing = [given for given in table.inputs.values() if _tells_apart(given, columns)]
    needs = listed((f"the {given.name} ({listed(given.choices)})" for given in missing), "and")
    example = " ".join(given.choices[0] for given in missing)
    message = f"{table.name} needs {needs}; add your choice, like '{example}'"
    raise MissingChoiceError(message, missing[0].name, missing[0].choices)


def assumed_by_all(columns: Sequence[Column]) -> Facts:
    """The facts that every one of `columns` assumes."""
    first, *others = columns
    return {
        name: holds
        for name, holds in first.assume.items()
        if all(other.assume.get(name) == holds for other in others)
    }


def _allows(column: Column, choices: Mapping[str, str]) -> bool:
    return all(column.when.get(name, choice) == choice for name, choice in choices.items())


def _tells_apart(given: Input, columns: list[Column]) -> bool:
    choices = {column.when[given.name] for column in columns if given.name in column.when}
    return len(choices) > 1


def example_value(given: Input) -> str:
    """A value that a dice or number input could take."""
    if given.kind == "number":
        return "2"
    return "d6"


def example_of(given: Input) -> str:
    """A word that would give a dice or number input a value, such as `damage=d6`."""
    return f"{given.name}={example_value(given)}"
