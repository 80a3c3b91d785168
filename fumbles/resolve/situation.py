"""A situation: which column, which facts, who is there, and what was rolled by hand."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from fumbles import limits
from fumbles.dice.checks import Check
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Amounts, Expression, parse_die
from fumbles.dice.ranges import OPEN, Range, Span, covers, parse_range, place_zeros, range_text
from fumbles.errors import MissingChoiceError, UsageError
from fumbles.marks import Option, Text
from fumbles.model.effects import Facts
from fumbles.model.read_only import NOTHING
from fumbles.model.tables import Chart, Column, Table, Trigger
from fumbles.resolve.answer import Face
from fumbles.resolve.names import full_name, owner_of
from fumbles.text import distinct, listed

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
    if abs(modifier) > limits.MODIFIER:
        raise UsageError(
            f"the modifier is over the limit of {limits.MODIFIER:,}; use a smaller one"
        )
    totals: Range = ()
    if trigger is not None:
        [totals] = place_zeros([str(trigger)], [parse_range(str(trigger))], None)
    dice, attack = (None if text is None else parse_die(text) for text in (die, trigger_die))
    return Changes(modifier, dice, totals, attack, confirm, first_only)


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
    return [
        column
        for column in table.columns
        if all(column.when.get(name, choice) == choice for name, choice in choices.items())
    ]


def required_columns(table: Table, choices: Mapping[str, str]) -> list[Column]:
    """The same, where it is an error if there is none. Only a pair of charts can lack one."""
    if columns := matching_columns(table, choices):
        return columns
    lacking = f"{table.name} has no column for {' '.join(choices.values())}"
    others = (" ".join(column.when.values()) for column in table.columns)
    raise UsageError(f"{lacking}; use {listed(others)}")


def chosen_columns(table: Table, situation: Situation) -> list[Column]:
    """The columns left by the choices that were made or remembered, and by the defaults."""
    inputs = table.inputs.values()
    defaults = {each.name: each.default for each in inputs if isinstance(each.default, str)}
    columns = matching_columns(
        table, {**defaults, **situation.recalled.choices, **situation.choices}
    )
    # What is remembered for someone's fumbles may pick none of the critical hits.
    return columns or required_columns(table, {**defaults, **situation.choices})


def chosen_column(table: Table, situation: Situation) -> Column:
    """The one column that the choices leave. It is an error if they leave several."""
    columns = chosen_columns(table, situation)
    if len(columns) == 1:
        return columns[0]
    missing = {}
    for name, given in table.inputs.items():
        served = distinct(*(column.when.get(name) for column in columns))
        if served[1:]:
            missing[name] = tuple(choice for choice in given.choices if choice in served)
    needs = listed((f"the {name} ({listed(options)})" for name, options in missing.items()), "and")
    example = " ".join(options[0] for options in missing.values())
    message = f"{table.name} needs {needs}; add your choice, like '{example}'"
    raise MissingChoiceError(message, *next(iter(missing.items())))


def assumed_by_all(columns: Sequence[Column]) -> Facts:
    return in_common([column.assume for column in columns]) if columns else {}


def in_common(mappings: Sequence[Mapping[str, Value]]) -> dict[str, Value]:
    return dict(
        item for item in mappings[0].items() if all(item in each.items() for each in mappings)
    )


# The dice that a column calls for. A roll and the odds both take them from here.
def table_roll(
    table: Table, column: Column, chart: Chart, situation: Situation
) -> tuple[Dice, int]:
    """The die and the modifier for a roll on `chart`. Neither is changed for a subtable."""
    amounts = situation.amounts_in(table)
    if chart is not column.source:
        return needed_die(table, amounts, chart.die), 0
    die, modifier = situation.changes.die, situation.changes.modifier
    if column.modifier:
        modifier += _needed(table, amounts, column.modifier).bonus
    written = chart.die.given(amounts)
    # To ask for a d100 on a chart that runs from 00 asks for the same dice, read as they fall.
    if die is None or (written and written.from_zero and die == Dice(written.groups)):
        die = needed_die(table, amounts, chart.die)
    return die, modifier


def triggering_roll(table: Table, trigger: Trigger, situation: Situation) -> Check:
    """The attack's dice, and the totals that make it a fumble."""
    die = _attack_die(table, trigger, situation)
    if situation.changes.trigger or trigger.by is None:
        return Check(die, situation.changes.trigger or trigger.spans)
    number = _needed(table, situation.amounts_in(table), trigger.by).bonus
    # The bands are in order and have no gaps. A number past either end takes the end band.
    reaching = (totals for band, totals in trigger.bands if number <= band.high)
    return Check(die, next(reaching, trigger.bands[-1][1]))


def confirming_roll(
    table: Table, column: Column, situation: Situation
) -> tuple[Check, bool] | None:
    """Any second roll that `column` needs, and whether a pass of it averts the first."""
    trigger, to_hit = column.trigger, situation.changes.confirm
    if trigger is None:
        return None
    if to_hit is not None:
        die = _attack_die(table, trigger, situation)
        if not die.lowest <= to_hit <= die.highest:
            cause = f"the attack's {die} shows {die.lowest} to {die.highest}, not {to_hit}"
            raise UsageError(Text(f"{cause}; give ", Option("confirm"), " the number that hits"))
        hits, misses = Span(to_hit, OPEN), Span(-OPEN, to_hit - 1)
        if low_rolls_hit(table, column, situation):
            hits, misses = Span(-OPEN, to_hit), Span(to_hit + 1, OPEN)
        return Check(die, (hits if column.critical else misses,)), False
    if trigger.confirm is None:
        return None
    own_dice, goal, averts = trigger.confirm
    amounts = situation.amounts_in(table)
    dice = _needed(table, amounts, own_dice) if own_dice else _attack_die(table, trigger, situation)
    if goal.against:
        _needed(table, amounts, goal.against)
    return Check(dice, goal.given(amounts).totals, goal.naturals), averts


def low_rolls_hit(table: Table, column: Column, situation: Situation) -> bool:
    """Whether attacks roll under a number: the highest roll fumbles, or the lowest is critical."""
    trigger, changes = column.trigger, situation.changes
    die = trigger and (changes.trigger_die or trigger.die.given(situation.amounts_in(table)))
    if not (trigger and die):
        return False
    totals = changes.trigger or trigger.spans or trigger.bands[0][1]
    at_the_bottom, at_the_top = covers(totals, die.lowest), covers(totals, die.highest)
    return at_the_bottom != at_the_top and at_the_bottom == column.critical


def _attack_die(table: Table, trigger: Trigger, situation: Situation) -> Dice:
    amounts = situation.amounts_in(table)
    return situation.changes.trigger_die or needed_die(table, amounts, trigger.die)


def needed_die(table: Table, amounts: Amounts, expression: Expression) -> Dice:
    """The die that `expression` comes to, where nothing can go on without one."""
    die = _needed(table, amounts, expression)
    if die.is_number:
        raise UsageError(f"'{die}' is a number, not a die; give {expression} dice like d20 or 2d6")
    return die


def _needed(table: Table, amounts: Amounts, expression: Expression) -> Dice:
    dice = expression.given(amounts)
    if dice is None:
        name = next(name for name in expression.inputs if name not in amounts)
        advice = f"add it, like {table.inputs[name].example}"
        raise MissingChoiceError(f"{table.name} needs to know {name}; {advice}", name)
    return dice


def always_skipped(skip: Range) -> UsageError:
    """The error for a chained roll that can land on nothing but the totals that it skips."""
    cause = f"every roll lands on {range_text(skip)}, which is skipped"
    options = Text(Option("modifier"), " or ", Option("die"))
    return UsageError(Text(f"{cause}; change ", options, ", or skip fewer totals"))
