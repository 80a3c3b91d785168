"""Points out a clause whose text and effect seem to roll one duration apart."""

import re
from collections.abc import Iterator

from fumbles.dice.notation import Expression
from fumbles.model.effects import Effect
from fumbles.model.results import Clause, dice_in

_STARTS_WITH_A_UNIT = (
    r"(?i) ?(?:more |full |extra )?(?:round|turn|second|minute|hour|day|week|month)s?\b"
)


def rolled_apart(clause: Clause) -> str | None:
    """Say what is doubtful, if the text rolls a duration that none of the effects has."""
    endings = {dice: effect for effect in clause.effects for dice in _dice_of(effect)}
    if not endings:
        return None
    # What an ending counts, such as the parries of "until [[1d3]] parries are lost".
    ends_when = (effect.ends_when or "" for effect in clause.effects)
    counted = {_first_word(each.after) for text in ends_when for each in dice_in(text)} - {""}
    in_the_text = list(dice_in(clause.text))
    own_rolls = endings.keys() - {inline.expression for inline in in_the_text}
    for inline in in_the_text:
        after = inline.after
        is_a_duration = re.match(_STARTS_WITH_A_UNIT, after) or _first_word(after) in counted
        if is_a_duration and own_rolls and inline.expression not in endings:
            other = next(dice for dice in endings if dice in own_rolls)
            return (
                f"the text's [[{inline.written}]] and the {other} of {endings[other].name} are "
                "rolled apart, so they can disagree; if they are one duration, write the same "
                "dice in both, with 'lasts' for minutes or longer"
            )
    return None


def _dice_of(effect: Effect) -> Iterator[Expression]:
    yield from filter(None, [effect.rounds, effect.lasts])
    for inline in dice_in(effect.ends_when or ""):
        yield inline.expression


def _first_word(text: str) -> str:
    return next(iter(re.findall(r"^ (\w+)", text.lower())), "")
