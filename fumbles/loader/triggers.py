"""Reads a `trigger`: the roll that makes an attack a fumble, and any that confirms it."""

from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from fumbles.dice.dice import Dice
from fumbles.dice.notation import Expression
from fumbles.dice.ranges import Range, Span
from fumbles.loader import keys
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.goals import read_goal
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Node, Pairs, text_of
from fumbles.model.tables import NATURAL_ONE, Confirmation, Trigger
from fumbles.text import fold

_EXAMPLE_BANDS = "{1-50: 96-100, 51+: 100}"


class _Band(NamedTuple):
    """Some values of a trigger's `by`, the totals that are a fumble there, and their key."""

    values: Span
    totals: Range
    key: Node


def read_trigger(
    checker: Checker, inputs: Inputs, node: Node | None, default: Trigger | None
) -> Trigger | None:
    """Read a table's or a column's trigger, which takes what it leaves out from `default`.

    None is for `trigger: none`, where a roll is no fumble.
    """
    if node is None:
        return default
    if _says_none(node):
        return None
    fields = checker.fields(node, "a trigger", keys.TRIGGER)
    trigger = default or NATURAL_ONE
    die = inputs.die(fields.get("die"))
    if die:
        trigger = trigger._replace(die=die)
    trigger = _with_range(checker, inputs, trigger, fields, place=node)
    _check_reach(checker, inputs, trigger, place=node)
    if "confirm" in fields:
        confirm = _confirmation(checker, inputs, fields["confirm"], attack=trigger.die)
        trigger = trigger._replace(confirm=confirm)
    if "first-only" in fields:
        trigger = trigger._replace(first_only=checker.flag(fields["first-only"]))
    return trigger


def _says_none(node: Node) -> bool:
    return fold(text_of(node)) == "none"


def _with_range(
    checker: Checker, inputs: Inputs, trigger: Trigger, fields: Fields, place: Node
) -> Trigger:
    """`trigger` with the totals that `fields` give it: one range, or one for each band of `by`."""
    dice = inputs.by_default(trigger.die)
    totals = fields.get("range")
    if "by" in fields and isinstance(totals, Pairs):
        by = inputs.number(fields["by"])
        bands = _bands(checker, totals, dice)
        spans: Range = ()
        if bands:
            spans = bands[0].totals
        pairs = tuple((band.values, band.totals) for band in bands)
        return trigger._replace(spans=spans, by=by, bands=pairs)
    if "by" in fields or isinstance(totals, Pairs):
        example = f"by: skill, range: {_EXAMPLE_BANDS}"
        checker.problem(place, f"'by' and a range for each band go together; write {example}")
        return trigger
    if totals is None:
        return trigger
    return trigger._replace(spans=checker.totals(totals, dice), by=None, bands=())


def _bands(checker: Checker, node: Pairs, dice: Dice | None) -> list[_Band]:
    """The bands from the lowest up, each of which must start where the one before ends."""
    if not node.pairs:
        checker.problem(node, f"there are no bands; add some, like {_EXAMPLE_BANDS}")
    bands = []
    for key, totals in checker.pairs(node, "'range'"):
        for values in checker.range(key):
            bands.append(_Band(values, checker.totals(totals, dice), key))
    bands.sort(key=attrgetter("values"))

    for lower, upper in pairwise(bands):
        both = f"the bands {lower.values} and {upper.values}"
        if upper.values.low <= lower.values.high:
            checker.problem(upper.key, f"{both} overlap; make them meet")
        elif upper.values.low > lower.values.high + 1:
            checker.problem(upper.key, f"{both} leave a gap; make them meet")
    return bands


def _check_reach(checker: Checker, inputs: Inputs, trigger: Trigger, place: Node) -> None:
    """Check that the trigger's die can roll some total that is a fumble."""
    dice = inputs.by_default(trigger.die)
    spans = list(trigger.spans)
    for _, totals in trigger.bands:
        spans += totals
    if dice and spans and not any(dice.reaches(span.low, span.high) for span in spans):
        checker.problem(place, f"{dice} never rolls this trigger's range; change one of them")


def _confirmation(
    checker: Checker, inputs: Inputs, node: Node, attack: Expression
) -> Confirmation | None:
    if _says_none(node):
        return None
    fields = checker.fields(node, "'confirm'", keys.CONFIRM)
    if isinstance(node, Pairs) and ("pass" in fields) == ("range" in fields):
        either = "'pass', for the totals that are just a miss, or 'range', for those that fumble"
        checker.problem(node, f"'confirm' needs either {either}; give it one")
    dice = inputs.die(fields.get("dice"))
    goal = read_goal(checker, inputs, fields, dice or attack)
    if goal.totals:
        return Confirmation(dice, spans=(), goal=goal)
    spans = checker.totals(fields.get("range"), inputs.by_default(dice or attack))
    return Confirmation(dice, spans)
