"""Fumbles as a log has them: what is stored of one, and that in words."""

from itertools import groupby

from fumbles.answer.fumble import JUST_A_MISS, Fumble
from fumbles.answer.names import as_spoken
from fumbles.fight import codec
from fumbles.fight.log import Entry, LoggedOutcome, PastFight, Telling, words_to_recall
from fumbles.marks import Aside, Key, Name, Text, Title, joined
from fumbles.model.fallbacks import still_unknown
from fumbles.model.results import Result
from fumbles.model.tables import Table
from fumbles.resolve.situation import matching_columns
from fumbles.text import short_title, slug
from fumbles.wording import phrases
from fumbles.wording.cases import Headline, roll_text
from fumbles.wording.outcomes import for_the_log
from fumbles.wording.phrases import Line

_TYPED = {True: " (typed)", False: ""}


def entry_for(table: Table, fumble: Fumble) -> Entry:
    """The fumble's JSON with each name as a mark, and all else that a log needs of its table."""
    body = fumble.to_json()
    for logged, outcome in zip(body["outcomes"], fumble.outcomes, strict=True):
        told = outcome.telling
        labels = phrases.fact_labels(table, outcome.conditions)
        cause = told.cause and told.cause.number
        logged["telling"] = Telling(for_the_log(outcome), labels, cause, told.heading)
        logged |= {"text": told.text, "ruling_text": told.ruling_text or None}
        for roll in logged["rolls"]:
            if any(picked.only_name == roll["value"] for picked in told.picked):
                roll["value"] = Name(roll["value"])
        for keys, effect in zip(logged["effects"], outcome.effects, strict=True):
            marks = {"note": effect.note, "person": Name(effect.person or "")}
            keys |= {key: text for key, text in marks.items() if key in keys}
    column, *_ = matching_columns(table, fumble.column)
    more = {
        "who": Name(fumble.person or ""),
        "weapon": fumble.wielded and Name(fumble.wielded),
        "target": fumble.target and Name(fumble.target),
        "is_with_a_slash": fumble.who != fumble.person,
        "usual": fumble.usual,
        "is_a_fumble": column.trigger is not None and fumble.result is not JUST_A_MISS,
    }
    return codec.convert(body | more, Entry)


def log_lines(fight: PastFight) -> list[Line]:
    """A fight's rolls by round, one to a line."""
    lines = []
    for number, entries in groupby(fight.entries, key=lambda logged: logged.round):
        lines.append(Line(Title(f"Round {number}")))
        lines += [Line(_logged(logged.entry), lead="  ") for logged in entries]
    closing = joined(
        "" if fight.entries else "Nobody fumbled.", "The fight is over." if fight.is_over else ""
    )
    return [*lines, Line(Aside(closing))] if closing else lines


def headline_of(entry: Entry) -> Headline:
    """The headline of a logged roll, in its usual case as far as it has not been settled."""
    result = Result(entry.result.id, entry.result.title, clauses=())
    return Headline.of(result, (each.title for each in entry.leading if each.telling.cause is None))


def for_keeping(entry: Entry) -> tuple[str, Text, dict[str, int]]:
    """The title, the words and the totals with which `keep` pins a roll, in whatever language.

    It takes the place of any effect of its name that the roll left, so it has those totals.
    """
    words = words_to_recall(_text_of(entry))
    title = short_title(headline_of(entry).title, words)
    totals: dict[str, int] = {}
    for outcome in entry.outcomes:
        for effect in outcome.effects:
            totals |= effect.get("totals", {}) if effect["name"] == slug(title) else {}
    return title, words, totals


def _text_of(entry: Entry) -> Text:
    """What a logged roll came to, in the words that follow its headline."""
    title = headline_of(entry).title
    sentences: list[str] = []
    for outcome in _possible(entry):
        in_doubt = still_unknown(outcome.conditions, entry.usual) or {}
        sentences.append(phrases.opening(phrases.label_of(in_doubt, outcome.telling.labels)))
        if outcome.telling.cause is not None or outcome.title != title:
            sentences.append(phrases.as_title(outcome.title))
        sentences.append(outcome.telling.text)
    return joined(*sentences)


def _possible(entry: Entry) -> list[LoggedOutcome]:
    """The outcomes that the usual case does not rule out."""
    return [
        each for each in entry.outcomes if still_unknown(each.conditions, entry.usual) is not None
    ]


def _logged(entry: Entry) -> Text:
    what = headline_of(entry).text or _text_of(entry) or phrases.NOTHING_HAPPENS
    rolls = [roll for outcome in _possible(entry) for roll in outcome.rolls]
    details = [
        " ".join([entry.system, *entry.column.values()]),
        entry.target and f"vs {entry.target}",
        entry.roll and roll_text(entry.roll) + _TYPED[entry.roll.typed],
        # Cases that rule each other out share their rolls, which are said only once.
        *dict.fromkeys(f"{roll.label} {roll.value}{_TYPED[roll.typed]}" for roll in rolls),
    ]
    beside = Aside("".join(f" · {detail}" for detail in details if detail))
    return Text(Key(as_spoken(entry.attacker)), "  ", what, beside)
