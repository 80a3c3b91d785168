"""Fumbles as a log has them: in the sentences that it keeps, in a line, and in a few words."""

import re
from collections.abc import Sequence
from itertools import groupby

from fumbles.fight.entries import Entry, LoggedOutcome, LoggedRoll, Telling, words_to_recall
from fumbles.fight.log import PastFight
from fumbles.marks import Aside, Key, RolledValue, Text, Title, joined, marks_of
from fumbles.model.results import still_unknown
from fumbles.model.tables import CRIT, CRITICAL_HIT, Table
from fumbles.resolve.answer import Fumble, TableRoll
from fumbles.resolve.names import as_spoken
from fumbles.resolve.words import are_dice
from fumbles.text import capitalised, distinct, one_line, sentence, short_title, shortened, slug
from fumbles.wording.cases import Headline, roll_text
from fumbles.wording.phrases import (
    NOTHING_HAPPENS,
    Line,
    as_title,
    fact_labels,
    foot,
    label_of,
    opening,
)
from fumbles.wording.results import sentences_for

_LONGEST_OPENING = 80
_AFTER_A_SENTENCE = r"(?<=[.!?]) (?![a-z])"


def tellings_of(table: Table, fumble: Fumble) -> list[Telling]:
    """Each outcome in the words that a log keeps, so that it needs no table later."""
    tellings = []
    for outcome in fumble.outcomes:
        text = sentences_for(outcome)
        text = joined(text and opening("", outcome.ruling), text)
        cause = outcome.cause.number if outcome.cause else None
        tellings.append(
            Telling(text, fact_labels(table, outcome.conditions), cause, outcome.heading)
        )
    return tellings


def log_lines(fight: PastFight) -> list[Line]:
    """A fight's rolls by round, one to a line."""
    lines = []
    for number, entries in groupby(fight.entries, key=lambda logged: logged.round):
        lines.append(Line(Title(f"Round {number}")))
        lines += [Line(_logged(logged.entry), lead="  ") for logged in entries]
    nobody = "" if fight.entries else "Nobody fumbled."
    return lines + foot(nobody, "The fight is over." if fight.is_over else "")


def headline_of(entry: Entry) -> Headline:
    """The headline of a logged roll, in its usual case as far as it has not been settled."""
    own = (each.title for each in entry.leading if each.telling.cause is None)
    return Headline.of(entry.result.id, entry.result.title, own)


def for_keeping(entry: Entry) -> tuple[str, Text, dict[str, int]]:
    """The title, the words and the totals with which `keep` pins a roll, in whatever language.

    It takes the place of any effect of its name that the roll left, so it has those totals.
    """
    words = words_to_recall(_text_of(entry))
    title = short_title(headline_of(entry).title, words)
    totals: dict[str, int] = {}
    for outcome in entry.outcomes:
        for effect in outcome.effects:
            totals |= effect.totals if effect.name == slug(title) else {}
    return title, words, totals


def _text_of(entry: Entry) -> Text:
    """What a logged roll came to, in the words that follow its headline."""
    title = headline_of(entry).title
    sentences: list[str] = []
    for outcome in _possible(entry):
        in_doubt = still_unknown(outcome.conditions, entry.usual) or {}
        sentences.append(opening(label_of(in_doubt, outcome.telling.labels)))
        if outcome.telling.cause is not None or outcome.title != title:
            sentences.append(as_title(outcome.title))
        sentences.append(outcome.telling.text)
    return joined(*sentences)


def _possible(entry: Entry) -> list[LoggedOutcome]:
    """The outcomes that the usual case does not rule out."""
    return [
        each for each in entry.outcomes if still_unknown(each.conditions, entry.usual) is not None
    ]


def _logged(entry: Entry) -> Text:
    what = headline_of(entry).text or _text_of(entry) or NOTHING_HAPPENS
    rolls = [roll for outcome in _possible(entry) for roll in outcome.rolls]
    details = [
        " ".join([entry.system, *entry.column.values()]),
        CRITICAL_HIT if entry.is_a_critical_hit and CRIT not in entry.column.values() else "",
        entry.target and f"vs {entry.target}",
        entry.roll and roll_text(entry.roll) + _typed(entry.roll),
        # Cases that rule each other out share their rolls, which are said only once.
        *dict.fromkeys(f"{roll.label} {roll.value}{_typed(roll)}" for roll in rolls),
    ]
    beside = Aside("".join(f" · {detail}" for detail in details if detail))
    return Text(Key(as_spoken(entry.attacker)), "  ", what, beside)


def _typed(roll: TableRoll | LoggedRoll) -> str:
    return " (typed)" if roll.typed else ""


def gist_of(entry: Entry) -> str:
    """The roll's title, and then that of each result which it rolled on to."""
    sentences = []
    by_result = groupby(entry.leading, key=lambda each: (each.telling.cause, each.telling.heading))
    for (cause, heading), group in by_result:
        alike = list(group)
        is_the_rolls_own = cause is None and not heading
        gist = _gist(headline_of(entry).title if is_the_rolls_own else alike[0].title, alike)
        sentences.append(f"{capitalised(heading)}: {gist}" if heading else gist)
    gist = joined(*sentences) or sentence(headline_of(entry).title or NOTHING_HAPPENS)
    return f"A {CRITICAL_HIT}: {gist}" if entry.is_a_critical_hit else gist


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
    in_place = list(map(str, marks_of(RolledValue, outcome.text)))
    for roll in outcome.rolls:
        dice, space, unit = roll.label.partition(" ")
        if are_dice(dice) and str(roll.value) not in in_place:
            text = text.replace(roll.label, f"{roll.value}{space}{unit}", 1)
    return text


def _detail(roll: LoggedRoll) -> str:
    if roll.passed is not None:
        return f"{roll.label} passed" if roll.passed else f"{roll.label} failed"
    return roll.value if isinstance(roll.value, str) and not are_dice(roll.value) else ""
