"""The dice that a column calls for, as the table, its inputs and the options set them.

A roll and the odds both take them from here, so the two cannot disagree.
"""

from typing import NamedTuple

from fumbles.dice.checks import Check
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Amounts, Expression
from fumbles.dice.ranges import OPEN, Range, Span, covers, range_text
from fumbles.errors import MissingChoiceError, UsageError
from fumbles.marks import Option, Text
from fumbles.model.tables import Chart, Column, Table, Trigger
from fumbles.resolve.situation import Situation, example_of


class ChartRoll(NamedTuple):
    """What is rolled to pick a row: a die, and a modifier to add to it."""

    die: Dice
    modifier: int


class Confirming(NamedTuple):
    """A second roll. If it `averts` the fumble, a pass is just a miss, and otherwise a fumble."""

    check: Check
    averts: bool = False


def table_roll(table: Table, column: Column, chart: Chart, situation: Situation) -> ChartRoll:
    """The die and the modifier for a roll on `chart`. Neither is changed for a subtable."""
    amounts = situation.amounts_in(table)
    if chart is not column.source:
        return ChartRoll(needed_die(table, amounts, chart.die), modifier=0)
    changes = situation.changes
    modifier = changes.modifier
    if column.modifier:
        modifier += _needed(table, amounts, column.modifier).bonus
    written = chart.die.given(amounts)
    if changes.die and not _is_read_from_zero(changes.die, written):
        return ChartRoll(changes.die, modifier)
    return ChartRoll(needed_die(table, amounts, chart.die), modifier)


def _is_read_from_zero(asked: Dice, written: Dice | None) -> bool:
    """Asking for a d100 on a chart that runs from 00 asks for the same dice, read as they fall."""
    return written is not None and written.from_zero and asked == Dice(written.groups)


def triggering_roll(table: Table, trigger: Trigger, situation: Situation) -> Check:
    """The attack's dice, and the totals that make it a fumble."""
    die = _attack_die(table, trigger, situation)
    if situation.changes.trigger:
        return Check(die, situation.changes.trigger)
    if trigger.by is None:
        return Check(die, trigger.spans)
    number = _needed(table, situation.amounts_in(table), trigger.by).bonus
    # The bands are in order and have no gaps. A number past either end takes the end band.
    for band, totals in trigger.bands:
        if number <= band.high:
            return Check(die, totals)
    _, last_totals = trigger.bands[-1]
    return Check(die, last_totals)


def confirming_roll(table: Table, trigger: Trigger, situation: Situation) -> Confirming | None:
    """The second roll that a fumble needs, if the table or the options ask for one."""
    needed_to_hit = situation.changes.confirm
    if needed_to_hit is not None:
        misses = Span(-OPEN, needed_to_hit - 1)
        return Confirming(Check(_attack_die(table, trigger, situation), (misses,)))
    confirm = trigger.confirm
    if confirm is None:
        return None
    amounts = situation.amounts_in(table)
    if confirm.dice:
        dice = _needed(table, amounts, confirm.dice)
    else:
        dice = _attack_die(table, trigger, situation)
    if confirm.goal is None:
        return Confirming(Check(dice, confirm.spans))
    if confirm.goal.against:
        _needed(table, amounts, confirm.goal.against)
    goal = confirm.goal.given(amounts)
    return Confirming(Check(dice, goal.totals, goal.naturals), averts=True)


def _attack_die(table: Table, trigger: Trigger, situation: Situation) -> Dice:
    if situation.changes.trigger_die:
        return situation.changes.trigger_die
    return needed_die(table, situation.amounts_in(table), trigger.die)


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
        advice = f"add it, like {example_of(table.inputs[name])}"
        raise MissingChoiceError(f"{table.name} needs to know {name}; {advice}", name)
    return dice


def is_skipped(chart: Chart, skip: Range, total: int) -> bool:
    """Whether a chained roll that came to `total` must be made again."""
    if not skip:
        return False
    return covers(skip, total) or covers(skip, chart.clamped(total))


def always_skipped(skip: Range) -> UsageError:
    """The error for a chained roll that can land on nothing but the totals that it skips."""
    cause = f"every roll lands on {range_text(skip)}, which is skipped"
    options = Text(Option("modifier"), " or ", Option("die"))
    return UsageError(Text(f"{cause}; change ", options, ", or skip fewer totals"))
