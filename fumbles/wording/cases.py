"""What happens in a fumble, as a headline and a paragraph for each case."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from fumbles.answer.fumble import JUST_A_MISS, Fumble, Outcome
from fumbles.answer.rolls import ChainedRoll, TableRoll
from fumbles.marks import Aside, RolledValue, Text, Title, joined, marks_of
from fumbles.model.results import Result
from fumbles.model.tables import Table
from fumbles.text import capitalised, distinct
from fumbles.wording import phrases
from fumbles.wording.outcomes import sentences_for
from fumbles.wording.phrases import Line
from fumbles.wording.saves import confirming_text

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


class Account(NamedTuple):
    """What happened: a headline, which may be empty, and the paragraphs under it."""

    headline: Headline
    paragraphs: list[Line]

    @property
    def lines(self) -> list[Line]:
        """All of it, from the top."""
        if not self.headline.title:
            return [*self.paragraphs]
        return [Line(self.headline.text), *self.paragraphs]


def every_case(table: Table, fumble: Fumble) -> Account:
    """The headline and each case, with the reasons for their rulings."""
    return _Teller(table, fumble, with_reasons=True).account()


def usual_case(table: Table, fumble: Fumble) -> Account:
    """The headline and the usual case alone, where a ruling is marked but not explained."""
    # A save that is still to be rolled could go either way, so its case keeps its label.
    saves = {roll.sets for outcome in fumble.leading for roll in outcome.telling.unrolled}
    taken_as_usual = {name: holds for name, holds in fumble.usual.items() if name not in saves}
    usual = replace(fumble, outcomes=tuple(fumble.leading)).given(taken_as_usual)
    return _Teller(table, usual, with_reasons=False).account()


def roll_text(roll: TableRoll) -> str:
    """A roll on a chart, such as `d20 = 13`, with its sum where it has one."""
    if roll.modifier:
        return f"{roll.die} rolled {roll.natural}, modifier {roll.modifier:+}, total {roll.total}"
    if roll.natural != roll.total:
        return f"{roll.die} rolled {roll.natural}, total {roll.total}"
    return f"{roll.die} = {roll.total}"


class _Case(NamedTuple):
    """What introduces a paragraph. Neighbouring outcomes that agree on it share one."""

    label: str
    is_ruling: bool


class _Teller:
    """Sets out a fumble's outcomes, with each chained roll under the outcome that made it."""

    def __init__(self, table: Table, fumble: Fumble, with_reasons: bool) -> None:
        self._table = table
        self._fumble = fumble
        self._with_reasons = with_reasons
        self._own: list[Outcome] = []
        self._by_cause: dict[int, list[Outcome]] = {}
        for outcome in fumble.outcomes:
            cause = outcome.telling.cause
            if cause is None:
                self._own.append(outcome)
            else:
                self._by_cause.setdefault(cause.number, []).append(outcome)

    def account(self) -> Account:
        """The headline, and all that follows from it."""
        fumble = self._fumble
        headline = _headline(fumble.result, self._own)
        if fumble.result is JUST_A_MISS and fumble.confirm:
            return Account(headline, [Line(confirming_text(fumble.confirm))])
        paragraphs = list(self._cases(self._own, headline.title, lead=""))
        if not (headline.title or paragraphs):
            paragraphs.append(Line(phrases.NOTHING_HAPPENS))
        return Account(headline, paragraphs)

    def _cases(self, outcomes: Sequence[Outcome], title: str | None, lead: str) -> Iterator[Line]:
        """A paragraph for each case, followed by its rulings and its chained rolls."""
        if title and not outcomes:
            yield Line(phrases.NOTHING_HAPPENS, lead)
        for case, group in groupby(outcomes, key=self._case_of):
            alike = list(group)
            yield from self._paragraph(case, alike, title, lead)
            for outcome in alike:
                for chained in outcome.telling.chained:
                    yield from self._chained(chained, alike[0], lead)

    def _case_of(self, outcome: Outcome) -> _Case:
        label = capitalised(outcome.telling.heading)
        if not label:
            label = phrases.case_label(self._table, outcome.conditions)
        return _Case(label, outcome.ruling)

    def _paragraph(
        self, case: _Case, outcomes: Sequence[Outcome], title: str | None, lead: str
    ) -> Iterator[Line]:
        """The outcomes of one case under the headline `title`, and then the rulings on them."""
        sentences = []
        for outcome in outcomes:
            sentences.append(sentences_for(outcome, title_so_far=title))
            title = outcome.title
        text: str = joined(*sentences)
        if case.label and not text:
            text = phrases.NOTHING_HAPPENS
        if text:
            text = joined(phrases.opening(case.label, case.is_ruling), text)

        reasons = distinct(*map(self._reason_to_show, outcomes))
        is_marked = bool(reasons or (text and case.is_ruling))
        is_ruled = case.is_ruling or any(outcome.telling.partly_ruled for outcome in outcomes)
        if is_ruled and not is_marked:
            text = joined(text, phrases.RULED)

        if text:
            yield Line(text, lead)
        if case.label:
            lead += _INDENT
        for reason in reasons:
            yield Line(phrases.ruling_line(reason), lead)

    def _reason_to_show(self, outcome: Outcome) -> str:
        """A reason that holds a roll cannot wait."""
        reason = outcome.telling.ruling_text
        if self._with_reasons or any(marks_of(RolledValue, reason)):
            return reason
        return ""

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


def _beyond(cause: Outcome, outcome: Outcome) -> Outcome:
    """`outcome` without the conditions that the label of its `cause` has said already."""
    conditions = {
        name: holds
        for name, holds in outcome.conditions.items()
        if cause.conditions.get(name) != holds
    }
    return replace(outcome, conditions=conditions)
