"""Reads the entries of a clause's `rolls`: dice, saves, picks and steps."""

from fumbles.dice.dice import Dice
from fumbles.dice.notation import parse_die
from fumbles.loader import keys
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.goals import read_goal
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Node, Pairs, items_in
from fumbles.model.results import FollowUp

_KINDS = ("dice", "pick", "step")

_PARTNERS = {"half": "dice", "pass": "dice", "sets": "pass", "ladder": "step"}
"""For each key that means nothing alone, the key that it goes with."""


def read_follow_up(checker: Checker, inputs: Inputs, node: Node) -> FollowUp:
    """Read one further roll that a clause calls for."""
    fields = checker.fields(node, "a roll", keys.ROLL, required=["label"])
    kinds = [kind for kind in _KINDS if kind in fields]
    if isinstance(node, Pairs) and len(kinds) != 1:
        checker.problem(node, "a roll needs exactly one of dice, pick or step; give it one")
    for key, partner in _PARTNERS.items():
        checker.check_partner(fields, key, partner)

    dice = inputs.expression(fields.get("dice"))
    goal = read_goal(checker, inputs, fields, dice)
    if goal.naturals and checker.flag(fields.get("half")):
        checker.problem(fields["naturals"], "a roll that is halved has no naturals; keep one")
    return FollowUp(
        label=checker.title(fields.get("label")) or "",
        dice=dice,
        half=checker.flag(fields.get("half")),
        pick=inputs.names_input(fields.get("pick")),
        step=inputs.dice_input(fields.get("step")),
        ladder=_ladder(checker, node, fields),
        passes=goal.totals,
        against=goal.against,
        naturals=goal.naturals,
        sets=inputs.fact(fields.get("sets")),
        otherwise=checker.title(fields.get("otherwise")),
    )


def _ladder(checker: Checker, roll: Node, fields: Fields) -> tuple[Dice, ...]:
    """The dice along which a `step` moves."""
    rungs = items_in(fields.get("ladder"))
    if "step" in fields and not rungs:
        checker.problem(roll, "'step' needs a 'ladder'; add one like [d4, d6, d8]")
    dice = [checker.parsed(rung, parse_die) for rung in rungs]
    return tuple(die for die in dice if die)
