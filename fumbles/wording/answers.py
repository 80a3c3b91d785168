"""A fumble as the few lines that the game master reads aloud."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from fumbles.answer import JUST_A_MISS, ChainedRoll, ConfirmingRoll, Fumble, Outcome, TableRoll
from fumbles.model import Result, Table
from fumbles.model.fallbacks import distinct
from fumbles.spans import Aside, RolledValue, Text, Title, joined
from fumbles.text import capitalised, listed, one_line, sentence
from fumbles.wording import phrases
from fumbles.wording.outcomes import sentences_for
from fumbles.wording.phrases import Line

_INDENT = "  "
_ARROW = f"{_INDENT}↳ "


class Headline(NamedTuple):
    """The title of what happened, and the author's own result where that is another."""

    title: str | None
    instead_of: str = ""

    @classmethod
    def of(cls, result: Result, certain_titles: Iterable[str | None]) -> "Headline":
        """The headline for `result`, given the titles of its outcomes that are certain."""
        titles = set(certain_titles)
        if len(titles) == 1:
            [title] = titles
            if title and title != result.title:
                return cls(title, instead_of=phrases.lettered(result.id, result.title))
        return cls(result.title)

    @property
    def text(self) -> Text:
        """The headline as it is shown."""
        title = Title(self.title or "")
        if not self.instead_of:
            return title
        return Text(title, Aside(f" · instead of {self.instead_of}"))


def header(table: Table, fumble: Fumble) -> list[str]:
    """What stands above an answer: who, which table, which column, and the roll."""
    parts = [_people(fumble), table.title, _column_heading(table, fumble), _row(fumble)]
    return [part for part in parts if part]


def body(table: Table, fumble: Fumble) -> list[Line]:
    """The headline, what happens, and a foot that says what was assumed or is still open."""
    lines = _Teller(table, fumble).lines()
    foot = joined(*_assumptions(fumble), _how_to_settle(table, fumble))
    if foot:
        lines.append(Line(Aside(foot)))
    return lines


def brief(table: Table, fumble: Fumble) -> str:
    """The whole answer as one plain line."""
    sentences = [sentence(one_line(line.text)) for line in _Teller(table, fumble).lines()]
    heading = " · ".join(header(table, fumble))
    return f"{heading}: {joined(*sentences, *_assumptions(fumble))}"


def roll_text(roll: TableRoll) -> str:
    """A roll on a chart, such as `d20 = 13`, with its sum where it has one."""
    if roll.modifier:
        return f"{roll.die} rolled {roll.natural}, modifier {roll.modifier:+}, total {roll.total}"
    if roll.natural != roll.total:
        return f"{roll.die} rolled {roll.natural}, total {roll.total}"
    return f"{roll.die} = {roll.total}"


# The header.


def _people(fumble: Fumble) -> str:
    if fumble.target:
        return joined(fumble.who, "vs", fumble.target)
    return fumble.who or ""


def _column_heading(table: Table, fumble: Fumble) -> str:
    if table.are_defaults(fumble.column):
        return ""
    for column in table.columns:
        if column.when == fumble.column:
            return column.heading
    return ", ".join(fumble.column.values())


def _row(fumble: Fumble) -> str:
    if fumble.roll is None:
        return ""
    letter = phrases.letter(fumble.result.id)
    if letter:
        return f"{roll_text(fumble.roll)} ({letter})"
    return roll_text(fumble.roll)


# What happens.


class _Case(NamedTuple):
    """What introduces a paragraph. Neighbouring outcomes that agree on it share one."""

    label: str
    is_ruling: bool


class _Teller:
    """Sets out a fumble's outcomes, with each chained roll under the outcome that made it."""

    def __init__(self, table: Table, fumble: Fumble) -> None:
        self._table = table
        self._fumble = fumble
        self._own: list[Outcome] = []
        self._by_cause: dict[int, list[Outcome]] = {}
        for outcome in fumble.outcomes:
            cause = outcome.telling.cause
            if cause is None:
                self._own.append(outcome)
            else:
                self._by_cause.setdefault(cause.number, []).append(outcome)

    def lines(self) -> list[Line]:
        """The headline, and all that follows from it."""
        fumble = self._fumble
        headline = _headline(fumble.result, self._own)
        lines = []
        if headline.title:
            lines.append(Line(headline.text))
        if fumble.result is JUST_A_MISS and fumble.confirm:
            lines.append(Line(_confirming(fumble.confirm)))
        else:
            lines += self._cases(self._own, headline.title, lead="")
        return lines or [Line(phrases.NOTHING_HAPPENS)]

    def _cases(self, outcomes: Sequence[Outcome], title: str | None, lead: str) -> Iterator[Line]:
        """A paragraph for each case, followed by its rulings and its chained rolls."""
        if title and not outcomes:
            yield Line(phrases.NOTHING_HAPPENS, lead)
        for case, group in groupby(outcomes, key=self._case_of):
            alike = list(group)
            yield from _paragraph(case, alike, title, lead)
            for outcome in alike:
                for chained in outcome.telling.chained:
                    yield from self._chained(chained, alike[0], lead)

    def _case_of(self, outcome: Outcome) -> _Case:
        label = capitalised(outcome.telling.heading)
        if not label:
            label = phrases.case_label(self._table, outcome.conditions)
        return _Case(label, outcome.ruling)

    def _chained(self, chained: ChainedRoll, cause: Outcome, lead: str) -> Iterator[Line]:
        outcomes = [_beyond(cause, each) for each in self._by_cause.get(chained.number, [])]
        title = _headline(chained.result, outcomes).title
        roll = roll_text(chained.roll)
        if chained.subtable:
            roll = f"{capitalised(chained.subtable)}, {roll}"
        start = joined(Aside(f"{roll}:"), phrases.as_title(title))

        inner_lead = lead + " " * len(_ARROW)
        lines = list(self._cases(outcomes, title, inner_lead))
        starts_with_a_label = bool(outcomes and outcomes[0].conditions)
        if lines and lines[0].lead == inner_lead and not starts_with_a_label:
            start = joined(start, lines.pop(0).text)
        yield Line(start, lead + _ARROW)
        yield from lines


def _headline(result: Result, outcomes: Sequence[Outcome]) -> Headline:
    return Headline.of(result, (each.title for each in outcomes if not each.conditions))


def _paragraph(
    case: _Case, outcomes: Sequence[Outcome], title: str | None, lead: str
) -> Iterator[Line]:
    """The outcomes of one case under the headline `title`, and then the rulings on them."""
    sentences = []
    for outcome in outcomes:
        sentences.append(sentences_for(outcome, title_so_far=title))
        title = outcome.title
    text = joined(*sentences)
    if text or case.label:
        opening = phrases.opening(case.label, case.is_ruling)
        yield Line(joined(opening, text or phrases.NOTHING_HAPPENS), lead)
    if case.label:
        lead += _INDENT
    for reason in distinct(*(outcome.telling.ruling_text for outcome in outcomes)):
        yield Line(phrases.ruling_line(reason), lead)


def _beyond(cause: Outcome, outcome: Outcome) -> Outcome:
    """`outcome` without the conditions that the label of its `cause` has said already."""
    conditions = {
        name: holds
        for name, holds in outcome.conditions.items()
        if cause.conditions.get(name) != holds
    }
    return replace(outcome, conditions=conditions)


def _confirming(roll: ConfirmingRoll) -> Text:
    needed = f" ({roll.dice}), and a fumble needs {roll.against}."
    return Text("The confirming roll is ", RolledValue(roll.total), needed)


# The foot.


def _assumptions(fumble: Fumble) -> Iterator[str]:
    if fumble.confirm and fumble.confirm.confirmed:
        yield str(_confirming(fumble.confirm))
    if fumble.roll and fumble.roll.clamped:
        yield f"{fumble.roll.total} is past the end of the table, so the end row applies."
    if fumble.remembered:
        yield f"Remembered: {', '.join(fumble.remembered)}."
    if fumble.implied:
        yield f"From an effect: {', '.join(fumble.implied)}."


def _how_to_settle(table: Table, fumble: Fumble) -> str:
    if any(outcome.telling.heading for outcome in fumble.outcomes):
        words = (word for column in table.columns for word in column.when.values())
        return f"To pick one column, add {listed(dict.fromkeys(words))}."
    if not fumble.open_facts:
        return ""
    either = ", and ".join(f"{name} or no-{name}" for name in fumble.open_facts)
    return f"To settle it, add {either}."
