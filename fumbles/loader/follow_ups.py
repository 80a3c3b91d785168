"""Reads the entries of a clause's `rolls`: dice, saves, picks and steps."""

from fumbles.dice import Dice
from fumbles.dice.notation import parse_die
from fumbles.loader import keys
from fumbles.loader.checker import Checker, Fields
from fumbles.loader.inputs import Inputs
from fumbles.loader.nodes import Node, Pairs
from fumbles.model import FollowUp

_PARTNERS = {"half": "dice", "pass": "dice", "sets": "pass", "ladder": "step"}


def read_follow_up(checker: Checker, inputs: Inputs, node: Node) -> FollowUp:
    fields = checker.fields(node, "a roll", keys.ROLL, required=["label"])
    if isinstance(node, Pairs) and len(fields.keys() & {"dice", "pick", "step"}) != 1:
        checker.problem(node, "a roll needs exactly one of dice, pick or step; give it one")
    for extra, partner in _PARTNERS.items():
        if extra in fields and partner not in fields:
            advice = "add that, or remove it"
            checker.problem(fields[extra], f"'{extra}' goes only with '{partner}'; {advice}")
    dice = inputs.expression(fields.get("dice"))
    return FollowUp(
        label=checker.title(fields.get("label")) or "",
        dice=dice,
        half=checker.flag(fields.get("half")),
        pick=inputs.names_input(fields.get("pick")),
        step=inputs.dice_input(fields.get("step")),
        ladder=_ladder(checker, node, fields),
        passes=checker.totals(fields.get("pass"), inputs.by_default(dice)),
        sets=inputs.fact(fields.get("sets")),
        otherwise=checker.title(fields.get("otherwise")),
    )


def _ladder(checker: Checker, node: Node, fields: Fields) -> tuple[Dice, ...]:
    written = [checker.parsed(rung, parse_die) for rung in checker.items(fields.get("ladder"))]
    rungs = tuple(rung for rung in written if rung)
    if "step" in fields and not written:
        checker.problem(node, "'step' needs a 'ladder'; add one like [d4, d6, d8]")
    return rungs
