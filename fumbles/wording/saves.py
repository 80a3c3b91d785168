"""A roll against a number in words: what it needs, and how it went."""

from fumbles.answer.rolls import ConfirmingRoll, Roll
from fumbles.dice.checks import Goal
from fumbles.dice.dice import Dice
from fumbles.dice.notation import Amounts, Expression
from fumbles.marks import RolledValue, Text

SKIPPED_CONFIRMING = "The die was typed, so no confirming roll was made."


def needing(dice: Expression | None, goal: Goal, amounts: Amounts) -> str:
    """What a roll of `dice` needs, such as `needing 12+ (a natural 1 fails, and 20 passes)`."""
    needs = f"needing {goal.given(amounts)}"
    if not goal.naturals or dice is None:
        return needs
    return f"{needs} ({_naturals(dice, goal, amounts)})"


def verdict(roll: Roll) -> str:
    """How a save went, as that follows its total. Any other roll has no verdict."""
    if not roll.against:
        return ""
    return _verdict(roll.against, bool(roll.passed), roll.natural)


def confirming_text(roll: ConfirmingRoll) -> Text:
    """The roll that decided whether there was a fumble at all."""
    start = Text("The confirming roll is ", RolledValue(roll.total), " (", roll.dice, ")")
    if not roll.averts:
        return start + f", and a fumble needs {roll.against}."
    natural = roll.natural if roll.by_the_natural else None
    return start + _verdict(roll.against, passed=not roll.confirmed, natural=natural) + "."


def _verdict(against: str, passed: bool, natural: int | None) -> Text:
    outcome = "a success" if passed else "a failure"
    if natural is None:
        return Text(" against ", against, f", {outcome}")
    return Text(" against ", against, f", but {outcome} on a natural {natural}")


def _naturals(dice: Expression, goal: Goal, amounts: Amounts) -> str:
    # What is added to a die makes no difference to its naturals, so any number will do.
    lacking = dict.fromkeys([*dice.inputs, *goal.inputs], Dice())
    numbers = {**lacking, **amounts}
    check = goal.check(dice.given(numbers), numbers)
    if check is None or check.dice.is_number:
        return "the worst natural roll fails, and the best passes"
    by_verdict = {passes: natural for natural, passes in check.settled.items()}
    return f"a natural {by_verdict.get(False)} fails, and {by_verdict[True]} passes"
