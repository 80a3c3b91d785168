"""How a past fumble turned out, in a few words and with no rules, for a recap."""

import re
from collections.abc import Sequence
from itertools import groupby

from fumbles.fight.log import Entry, LoggedOutcome, LoggedRoll
from fumbles.marks import joined
from fumbles.resolve.words import are_dice
from fumbles.text import capitalised, distinct, one_line, sentence, shortened
from fumbles.wording.log import headline_of
from fumbles.wording.phrases import NOTHING_HAPPENS

_LONGEST_OPENING = 80
_AFTER_A_SENTENCE = r"(?<=[.!?]) (?![a-z])"


def gist_of(entry: Entry) -> str:
    """The roll's title, and then that of each result which it rolled on to."""
    sentences = []
    by_result = groupby(entry.leading, key=lambda each: (each.telling.cause, each.telling.heading))
    for (cause, heading), group in by_result:
        alike = list(group)
        is_the_rolls_own = cause is None and not heading
        gist = _gist(headline_of(entry).title if is_the_rolls_own else alike[0].title, alike)
        sentences.append(f"{capitalised(heading)}: {gist}" if heading else gist)
    return joined(*sentences) or sentence(headline_of(entry).title or NOTHING_HAPPENS)


def _gist(title: str | None, outcomes: Sequence[LoggedOutcome]) -> str:
    """A title, with whom it befell and how its saves went. Without one, its first words will do."""
    if not title:
        return _opening(joined(*map(_as_rolled, outcomes)))
    details = distinct(*(_detail(roll) for outcome in outcomes for roll in outcome.rolls))
    if not details:
        return sentence(title)
    return f"{title.rstrip('.')} ({', '.join(details)})."


def _opening(text: str) -> str:
    first_sentence, *_ = re.split(_AFTER_A_SENTENCE, one_line(text), maxsplit=1)
    if not first_sentence:
        return ""
    return sentence(shortened(first_sentence, _LONGEST_OPENING))


def _as_rolled(outcome: LoggedOutcome) -> str:
    """An outcome's text, with `4 rounds` where it says `1d4 rounds` and that was rolled."""
    text = str(outcome.text)
    for roll in outcome.rolls:
        dice, space, unit = roll.label.partition(" ")
        if are_dice(dice):
            text = text.replace(roll.label, f"{roll.value}{space}{unit}", 1)
    return text


def _detail(roll: LoggedRoll) -> str:
    if roll.passed is not None:
        return f"{roll.label} passed" if roll.passed else f"{roll.label} failed"
    return roll.value if isinstance(roll.value, str) and not are_dice(roll.value) else ""
