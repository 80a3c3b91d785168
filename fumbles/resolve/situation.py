"""A situation: which column, which facts, who is there, and what was rolled by hand."""

from collections.abc import Mapping
from typing import NamedTuple

from fumbles import limits
from fumbles.dice import Dice
from fumbles.dice.expressions import Amounts, Expression
from fumbles.dice.ranges import Range
from fumbles.errors import MissingChoiceError, UsageError
from fumbles.model import Chart, Column, Facts, Input, Table
from fumbles.model.read_only import NOTHING
from fumbles.text import listed

Weighted = tuple[tuple[str, int], ...]
"""Names to pick from, each with its weight."""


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
        return bool(self.modifier or self.die)


NO_CHANGES = Changes()


def read_changes(
    modifier: int = 0,
    die: str | None = None,
    trigger: str | None = None,
    trigger_die: str | None = None,
    confirm: int | None = None,
    first_only: bool = False,
) -> Changes:
    if max(abs(modifier), abs(confirm or 0)) > limits.MODIFIER:
        what = "the modifier" if abs(modifier) > limits.MODIFIER else "the number to confirm"
        raise UsageError(f"{what} is over the limit of {limits.MODIFIER:,}; use a smaller one")
    if die is None and trigger is None and trigger_die is None:
        return Changes(modifier, confirm=confirm, first_only=first_only)
    from fumbles.dice.notation import parse_die
    from fumbles.dice.ranges import parse_range, place_zeros

    spans = () if trigger is None else place_zeros([trigger], [parse_range(trigger)], None)[0]
    dice = [None if text is None else parse_die(text) for text in (die, trigger_die)]
    return Changes(modifier, dice[0], spans, dice[1], confirm, first_only)


class Situation(NamedTuple):
    """What was said about one fumble, and in a fight what is known without being said.

    What is said beats what an effect has `implied`, which beats what the column assumes, which
    beats what is `remembered` of the one who fumbled.
    """

    choices: Mapping[str, str] = NOTHING
    facts: Facts = NOTHING
    names: Mapping[str, Weighted] = NOTHING
    amounts: Amounts = NOTHING
    typed: tuple[int, ...] = ()
    who: str | None = None
    target: str | None = None
    changes: Changes = NO_CHANGES
    implied: Facts = NOTHING
    remembered: "Situation | None" = None

    @property
    def recalled(self) -> "Situation":
        return self.remembered or _NOTHING_SAID

    @property
    def inputs_given(self) -> tuple[str, ...]:
        return *self.choices, *self.facts, *self.amounts

    def facts_in(self, column: Column) -> Facts:
        return {**self.recalled.facts, **column.assume, **self.implied, **self.facts}

    def amounts_in(self, table: Table) -> Amounts:
        return {**table.default_amounts, **self.recalled.amounts, **self.amounts}

    def also(self, more: "Situation") -> "Situation":
        """This situation, with the choices, facts, names and amounts of `more` laid over it."""
        return self._replace(
            choices={**self.choices, **more.choices},
            facts={**self.facts, **more.facts},
            names={**self.names, **more.names},
            amounts={**self.amounts, **more.amounts},
        )


_NOTHING_SAID = Situation()


def matching_columns(table: Table, choices: Mapping[str, str]) -> list[Column]:
    return [
        column
        for column in table.columns
        if all(column.when.get(name, choice) == choice for name, choice in choices.items())
    ]


def chosen_columns(table: Table, situation: Situation) -> list[Column]:
    """The columns left by the choices that were made or remembered, and by the defaults."""
    defaults = {
        name: given.default
        for name, given in table.inputs.items()
        if isinstance(given.default, str)
    }
    return matching_columns(table, {**defaults, **situation.recalled.choices, **situation.choices})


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


def needed(table: Table, amounts: Amounts, expression: Expression) -> Dice:
    """What `expression` comes to, where nothing can go on without it."""
    dice = expression.given(amounts)
    if dice is None:
        name = next(name for name in expression.inputs if name not in amounts)
        advice = f"add it, like {example_of(table.inputs[name])}"
        raise MissingChoiceError(f"{table.name} needs to know {name}; {advice}", name)
    return dice


def needed_die(table: Table, amounts: Amounts, expression: Expression) -> Dice:
    die = needed(table, amounts, expression)
    if die.is_number:
        raise UsageError(f"'{die}' is a number, not a die; give {expression} dice like d20 or 2d6")
    return die


def table_roll(
    table: Table, column: Column, chart: Chart, situation: Situation
) -> tuple[Dice, int]:
    """The die and the modifier for a roll on `chart`. Neither is changed for a subtable."""
    amounts, changes = situation.amounts_in(table), situation.changes
    if chart is not column.source:
        return needed_die(table, amounts, chart.die), 0
    own = needed(table, amounts, column.modifier).bonus if column.modifier else 0
    written = chart.die.given(amounts)
    # Asking for a d100 on a chart that runs from 00 asks for the same dice, read as they fall.
    is_same = written and written.from_zero and changes.die == Dice(written.groups)
    die = changes.die if changes.die and not is_same else needed_die(table, amounts, chart.die)
    return die, changes.modifier + own


def example_of(given: Input) -> str:
    return f"{given.name}={'2' if given.kind == 'number' else 'd6'}"
