"""The save that ends an effect: how it is rolled each round, and its form in the store."""

from contextlib import suppress

from fumbles.answer import Json, Roll, without_empty
from fumbles.answer.names import owner_of
from fumbles.dice.checks import Goal
from fumbles.dice.notation import parse_dice, parse_expression
from fumbles.dice.ranges import parse_range, range_text
from fumbles.dice.source import DiceSource
from fumbles.errors import NotationError
from fumbles.fight.checks import as_type, mapping_of, strings
from fumbles.fight.state import Combatant, Fight
from fumbles.model import EndingSave
from fumbles.resolve.saves import as_a_save


def rolled_save(
    fight: Fight, bearer: Combatant, save: EndingSave, source: DiceSource
) -> Roll | None:
    """Roll `save` with the numbers that are remembered now. None is for one that lacks a number."""
    numbers = dict(save.numbers)
    for word in (*fight.combatant(owner_of(bearer.name)).words, *bearer.words):
        name, _, value = word.partition("=")
        if name in save.inputs and name not in save.fixed:
            # Another table may have a word of that name that holds no number.
            with suppress(NotationError):
                numbers[name] = parse_dice(value)
    check = save.goal.check(save.dice.given(numbers), numbers)
    if check is None:
        return None
    natural, _ = source.roll(check.dice)
    roll = Roll("save", check.dice.total(natural), typed=False, detail=str(check.dice))
    return as_a_save(roll, check, natural)


def save_body(save: EndingSave) -> Json:
    """`save` as the store holds it."""
    return {
        "dice": str(save.dice),
        "pass": range_text(save.goal.totals),
        "inputs": save.inputs,
        "numbers": {name: str(number) for name, number in save.numbers.items()},
        **without_empty(
            against=str(save.goal.against or ""),
            naturals=save.goal.naturals,
            fixed=list(save.fixed),
        ),
    }


def save_in(body: Json) -> EndingSave:
    """The save that the store holds as `body`."""
    inputs = strings(body["inputs"])
    against = None
    if "against" in body:
        against = parse_expression(body["against"], inputs)
    goal = Goal(parse_range(body["pass"]), against, as_type(bool, body.get("naturals", False)))
    numbers = {name: parse_dice(text) for name, text in mapping_of(str, body["numbers"]).items()}
    fixed = strings(body.get("fixed", []))
    return EndingSave(parse_expression(body["dice"], inputs), goal, numbers, fixed)
