"""Reads `pass` and `naturals`, which say what a save or a confirming roll needs."""

import re

from fumbles.dice.checks import AT_LEAST, AT_MOST, Goal
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Expression
from fumbles.dice.ranges import ABOVE, BELOW, Range, try_range
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Node, Scalar
from fumbles.text import fold, quoted

# `ac+` or `skill or less`, and then `>=ac` or `<=skill`.
_FORMS = {
    rf"(.+?) ?(?:\+|or (?:{ABOVE}))": AT_LEAST,
    rf"(.+?) ?(?:-|or (?:{BELOW}))": AT_MOST,
    r"(?:>=|≥) ?(.+)": AT_LEAST,
    r"(?:<=|≤) ?(.+)": AT_MOST,
}


def read_goal(checker: Checker, inputs: Inputs, fields: Fields, dice: Expression | None) -> Goal:
    """Read what a roll of `dice` needs to pass. Without a `pass`, it has no totals."""
    checker.check_partner(fields, "naturals", partner="pass")
    naturals = checker.flag(fields.get("naturals"))
    if naturals and dice and not _shows_one_natural(inputs.with_stand_ins(dice)):
        advice = "write one kind of dice plus numbers, like d20+2, or remove this"
        checker.problem(fields["naturals"], f"{dice} has no one natural roll; {advice}")
    node = fields.get("pass")
    if isinstance(node, Scalar) and _names_a_number(node, inputs):
        return _against_a_number(checker, inputs, node)._replace(naturals=naturals)
    rolled = inputs.by_default(dice)
    totals = checker.totals(node, rolled)
    if node and rolled and _is_one_middling_total(totals, rolled):
        only = totals[0].low
        checker.remark(node, f"only exactly {only} passes; for {only} or more, write {only}+")
    return Goal(totals, naturals=naturals)


def _is_one_middling_total(totals: Range, dice: Dice) -> bool:
    if len(totals) != 1:
        return False
    return dice.lowest < totals[0].low == totals[0].high < dice.highest


def _shows_one_natural(dice: Dice) -> bool:
    if len(dice.groups) != 1 or dice.parts:
        return False
    [(count, _)] = dice.groups
    return count > 0 and dice.total(dice.naturals[0]) <= dice.total(dice.naturals[-1])


def _names_a_number(node: Scalar, inputs: Inputs) -> bool:
    if try_range(node.text):
        return False
    text = fold(node.text)
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in inputs.amounts)


def _against_a_number(checker: Checker, inputs: Inputs, node: Scalar) -> Goal:
    text = fold(checker.line(node))
    for form, totals in _FORMS.items():
        if match := re.fullmatch(form, text):
            return Goal(totals, against=_number(checker, inputs, node.reworded(match[1])))
    advice = f"write it like '{text}+' or '{text} or less'"
    checker.problem(node, f"{quoted(text)} does not say which side of it passes; {advice}")
    return Goal(totals=())


def _number(checker: Checker, inputs: Inputs, node: Node) -> Expression | None:
    number = inputs.expression(node)
    if number and not inputs.with_stand_ins(number).is_number:
        checker.problem(node, f"'{number}' has dice in it; use numbers and number inputs in 'pass'")
    return number
