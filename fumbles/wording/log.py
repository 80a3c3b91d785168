"""Past fumbles in words, from what the store kept of them."""

from collections.abc import Iterator
from itertools import groupby

from fumbles.answer import Json
from fumbles.answer.names import as_spoken
from fumbles.fight.events import Rolled, Told
from fumbles.fight.history import Logged, PastFight
from fumbles.model import Result
from fumbles.spans import Aside, Key, Text, Title, joined
from fumbles.wording import phrases
from fumbles.wording.cases import Headline, roll_text
from fumbles.wording.phrases import Line


def log_lines(fight: PastFight) -> list[Line]:
    """A fight's rolls by round, one to a line."""
    lines = []
    for number, entries in groupby(fight.entries, key=lambda entry: entry.round):
        lines.append(Line(Title(f"Round {number}")))
        lines += [Line(_logged(entry), lead="  ") for entry in entries]
    closing = []
    if not fight.entries:
        closing.append("Nobody fumbled.")
    if fight.is_over:
        closing.append("The fight is over.")
    if closing:
        lines.append(Line(Aside(joined(*closing))))
    return lines


def headline_of(roll: Rolled) -> Headline:
    """The headline of a stored roll, in its usual case as far as it has not been settled."""
    cell = roll.record["result"]
    result = Result(cell["id"], cell["title"], clauses=())
    titles = [outcome["title"] for outcome, told in roll.leading if not told.chained]
    return Headline.of(result, titles)


def text_of(roll: Rolled) -> Text:
    """What a stored roll came to, in the words that follow its headline."""
    title = headline_of(roll).title
    sentences: list[str] = []
    for outcome, told in _as_it_turned_out(roll):
        if not roll.usual:
            sentences.append(phrases.opening(phrases.label_of(outcome["if"], told.labels)))
        if told.chained or outcome["title"] != title:
            sentences.append(phrases.as_title(outcome["title"]))
        sentences.append(told.text)
    return joined(*sentences)


def _as_it_turned_out(roll: Rolled) -> list[tuple[Json, Told]]:
    """A roll from before store format 3 has no usual case, so all of its cases stay."""
    if roll.usual:
        return roll.leading
    return roll.outcomes


def _logged(entry: Logged) -> Text:
    what = headline_of(entry.event).text or text_of(entry.event) or phrases.NOTHING_HAPPENS
    details = "".join(f" · {detail}" for detail in _details(entry))
    return Text(Key(as_spoken(entry.event.weapon or entry.event.who)), "  ", what, Aside(details))


def _details(entry: Logged) -> Iterator[str]:
    record = entry.event.record
    yield " ".join([record["system"], *record["column"].values()])
    if entry.event.target:
        yield f"vs {entry.event.target}"
    if entry.roll:
        yield roll_text(entry.roll) + _if_typed(entry.roll.typed)
    rolls = [roll for outcome, _ in _as_it_turned_out(entry.event) for roll in outcome["rolls"]]
    # Cases that rule each other out share their rolls, which are said only once.
    yield from dict.fromkeys(map(_follow_up, rolls))


def _follow_up(roll: Json) -> str:
    return f"{roll['label']} {roll.get('value')}" + _if_typed(roll.get("typed", False))


def _if_typed(is_typed: bool) -> str:
    if is_typed:
        return " (typed)"
    return ""
