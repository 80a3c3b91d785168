"""The rolls that make an attack a fumble, as the table, its inputs and the options set them."""

from fumbles.dice import Dice
from fumbles.dice.ranges import OPEN, Range, Span
from fumbles.model import Table, Trigger
from fumbles.resolve.situation import Situation, needed, needed_die

Test = tuple[Dice, Range]
"""Dice, and the totals on which they go against the attacker."""


def triggering_roll(table: Table, trigger: Trigger, situation: Situation) -> Test:
    die = _die(table, trigger, situation)
    if situation.changes.trigger or trigger.by is None:
        return die, situation.changes.trigger or trigger.spans
    number = needed(table, situation.amounts_in(table), trigger.by).bonus
    # The bands are in order and have no gaps. A number past either end takes the end band.
    fitting = (spans for band, spans in trigger.bands if number <= band.high)
    return die, next(fitting, trigger.bands[-1][1])


def confirming_roll(table: Table, trigger: Trigger, situation: Situation) -> Test | None:
    needed_to_hit = situation.changes.confirm
    if needed_to_hit is not None:
        return _die(table, trigger, situation), (Span(-OPEN, needed_to_hit - 1),)
    if trigger.confirm is None:
        return None
    dice, spans = trigger.confirm
    return needed(table, situation.amounts_in(table), dice), spans


def _die(table: Table, trigger: Trigger, situation: Situation) -> Dice:
    changed = situation.changes.trigger_die
    return changed or needed_die(table, situation.amounts_in(table), trigger.die)
