"""How a past fumble turned out, in a few words and with no rules, for a recap."""

import re
from collections.abc import Sequence
from itertools import groupby

from fumbles.answer import Json
from fumbles.fight.events import Rolled, Told
from fumbles.model.fallbacks import distinct
from fumbles.resolve.words import are_dice
from fumbles.spans import joined
from fumbles.text import capitalised, one_line, sentence, shortened
from fumbles.wording.log import headline_of
from fumbles.wording.phrases import NOTHING_HAPPENS

_LONGEST_OPENING = 80
_AFTER_A_SENTENCE = r"(?<=[.!?]) (?![a-z])"


def gist_of(roll: Rolled) -> str:
    """The roll's title, and then that of each result which it rolled on to."""
    sentences = []
    for _, group in groupby(roll.leading, key=_result_of):
        alike = list(group)
        first, told = alike[0]
        title = first["title"]
        if not (told.chained or told.heading):
            title = headline_of(roll).title
        gist = _gist(title, [outcome for outcome, _ in alike])
        if told.heading:
            gist = f"{capitalised(told.heading)}: {gist}"
        sentences.append(gist)
    return joined(*sentences) or sentence(headline_of(roll).title or NOTHING_HAPPENS)


def _result_of(pair: tuple[Json, Told]) -> object:
    """What the outcomes of one rolled result have in common."""
    outcome, told = pair
    if told.chained and told.cause is None:
        # Before store format 3, chained rolls had no numbers.
        return outcome["title"]
    return told.cause, told.heading


def _gist(title: str | None, outcomes: Sequence[Json]) -> str:
    """A title, with whom it befell and how its saves went. Without one, its first words will do."""
    if not title:
        return _opening(joined(*map(_as_rolled, outcomes)))
    details = distinct(*(_detail(roll) for outcome in outcomes for roll in outcome["rolls"]))
    if not details:
        return sentence(title)
    return f"{title.rstrip('.')} ({', '.join(details)})."


def _opening(text: str) -> str:
    first_sentence, *_ = re.split(_AFTER_A_SENTENCE, one_line(text), maxsplit=1)
    if not first_sentence:
        return ""
    return sentence(shortened(first_sentence, _LONGEST_OPENING))


def _as_rolled(outcome: Json) -> str:
    """An outcome's text, with `4 rounds` where it says `1d4 rounds` and that was rolled."""
    text: str = outcome["text"]
    for roll in outcome["rolls"]:
        dice, space, unit = roll["label"].partition(" ")
        if are_dice(dice):
            text = text.replace(roll["label"], f"{roll.get('value')}{space}{unit}", 1)
    return text


def _detail(roll: Json) -> str:
    value = roll.get("value")
    if roll.get("passed"):
        return f"{roll['label']} passed"
    if "passed" in roll:
        return f"{roll['label']} failed"
    if isinstance(value, str) and not are_dice(value):
        return value
    return ""
