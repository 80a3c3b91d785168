"""Reads a `trigger`: the roll that makes an attack a fumble, and any that confirms it."""

from itertools import pairwise

from fumbles.dice import Dice
from fumbles.dice.ranges import Range, Span
from fumbles.loader import keys
from fumbles.loader.checker import Checker
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Node, Pairs, Text
from fumbles.model import NATURAL_ONE, Confirmation, Trigger
from fumbles.text import fold


def read_trigger(
    checker: Checker, inputs: Inputs, node: Node | None, default: Trigger | None
) -> Trigger | None:
    """What a column's trigger leaves out is taken from `default`, which is the table's."""
    if node is None:
        return default
    if isinstance(node, Text) and fold(node.text) == "none":
        return None
    fields = checker.fields(node, "a trigger", keys.TRIGGER)
    trigger = default or NATURAL_ONE
    trigger = trigger._replace(die=inputs.die(fields.get("die")) or trigger.die)
    dice, totals = inputs.by_default(trigger.die), fields.get("range")
    if "by" in fields and isinstance(totals, Pairs):
        by, bands = inputs.number(fields["by"]), _bands(checker, totals, dice)
        trigger = trigger._replace(by=by, bands=bands, spans=bands[0][1] if bands else ())
    elif "by" in fields or isinstance(totals, Pairs):
        example = "by: skill, range: {1-50: 96-100, 51+: 100}"
        checker.problem(node, f"'by' and a range for each band go together; write {example}")
    elif totals:
        trigger = trigger._replace(spans=checker.totals(totals, dice), by=None, bands=())
    spans = [*trigger.spans, *(span for _, each in trigger.bands for span in each)]
    if dice and spans and not any(dice.reaches(*span) for span in spans):
        checker.problem(node, f"{dice} never rolls this trigger's range; change one of them")
    if "confirm" in fields:
        trigger = trigger._replace(confirm=_confirmation(checker, inputs, fields["confirm"]))
    return trigger


def _bands(checker: Checker, node: Pairs, die: Dice | None) -> tuple[tuple[Span, Range], ...]:
    placed = [
        (band, checker.totals(value, die), key)
        for key, value in checker.pairs(node, "'range'")
        for band in checker.range(key)
    ]
    placed.sort(key=lambda entry: entry[0])
    if not node.pairs:
        checker.problem(node, "there are no bands; add some, like {1-50: 96-100, 51+: 100}")
    for (lower, _, _), (upper, _, key) in pairwise(placed):
        if upper.low != lower.high + 1:
            fault = "overlap" if upper.low <= lower.high else "leave a gap"
            checker.problem(key, f"the bands {lower} and {upper} {fault}; make them meet")
    return tuple((band, spans) for band, spans, _ in placed)


def _confirmation(checker: Checker, inputs: Inputs, node: Node) -> Confirmation | None:
    if isinstance(node, Text) and fold(node.text) == "none":
        return None
    fields = checker.fields(node, "'confirm'", keys.CONFIRM, required=keys.CONFIRM)
    dice = inputs.die(fields.get("dice"))
    spans = checker.totals(fields.get("range"), inputs.by_default(dice))
    return Confirmation(dice, spans) if dice else None
