"""What happens in a fumble: a headline, a paragraph for each case, and a line for each other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from fumbles.marks import (
    Aside,
    RolledValue,
    Text,
    Title,
    cut_short,
    joined,
    marks_of,
    on_one_line,
    without_asides,
)
from fumbles.model.effects import Facts
from fumbles.model.results import Result, all_hold, fact_words
from fumbles.model.tables import Table
from fumbles.resolve.answer import ChainedRoll, Fumble, Outcome, TableRoll
from fumbles.text import capitalised, distinct, sentence
from fumbles.wording.phrases import (
    NOTHING_HAPPENS,
    RULED,
    Line,
    as_title,
    case_label,
    case_question,
    confirming_text,
    lettered,
    opening,
    ruling_line,
)
from fumbles.wording.results import sentences_for

_INDENT = "  "
_ARROW = f"{_INDENT}↳ "
_LONGEST_UNTITLED = 100


class Headline(NamedTuple):
    """The title of what happened, and the author's own result where that is another."""

    title: str | None
    instead_of: str = ""

    @classmethod
    def of(cls, result_id: str, title: str | None, certain: Iterable[str | None]) -> "Headline":
        """The headline for a result, given the titles of its outcomes that are `certain`."""
        only, *others = set(certain) or [None]
        if only and only != title and not others:
            return cls(only, instead_of=lettered(result_id, title))
        return cls(title)

    @property
    def text(self) -> Text:
        instead = Aside(f" · instead of {self.instead_of}") if self.instead_of else ""
        return Text(Title(self.title or ""), instead)


class Account(NamedTuple):
    """What happened: a headline, which may be empty, and the paragraphs under it."""

    headline: Headline
    paragraphs: list[Line]

    @property
    def lines(self) -> list[Line]:
        return ([Line(self.headline.text)] if self.headline.title else []) + self.paragraphs


def every_case(table: Table, fumble: Fumble) -> Account:
    """The headline and each case, with the reasons for their rulings."""
    return _Narrator(table, fumble.outcomes, with_reasons=True).account(fumble, said={})


def usual_case(table: Table, fumble: Fumble) -> Account:
    """The headline and the usual case alone, where a ruling is marked but not explained."""
    # A save that is still to be rolled could go either way, so its case keeps its label.
    saves = {wanted.sets for outcome in fumble.leading for wanted, _ in outcome.unrolled}
    usual = {name: holds for name, holds in fumble.usual.items() if name not in saves}
    return _Narrator(table, fumble.leading, with_reasons=False).account(fumble, said=usual)


def roll_text(roll: TableRoll) -> str:
    """A roll on a chart, such as `d20 = 13`, with its sum where it has one."""
    if roll.modifier:
        return f"{roll.die} rolled {roll.natural}, modifier {roll.modifier:+}, total {roll.total}"
    if roll.natural != roll.total:
        return f"{roll.die} rolled {roll.natural}, total {roll.total}"
    return f"{roll.die} = {roll.total}"


@dataclass
class _Narrator:
    """Sets out outcomes, with each chained roll under the one that made it.

    Where a method takes what is `said`, those facts are left out of the labels.
    """

    table: Table
    outcomes: Sequence[Outcome]
    with_reasons: bool

    def account(self, fumble: Fumble, said: Facts) -> Account:
        own = [outcome for outcome in self.outcomes if outcome.cause is None]
        headline = self._headline(fumble.result, own, said)
        if fumble.confirm and not fumble.is_confirmed:
            return Account(headline, [Line(confirming_text(fumble.confirm))])
        paragraphs = list(self._cases(own, headline.title, "", said))
        return Account(headline, paragraphs or ([] if headline.title else [Line(NOTHING_HAPPENS)]))

    def _headline(self, result: Result, outcomes: Sequence[Outcome], said: Facts) -> Headline:
        certain = (each.title for each in outcomes if all_hold(each.conditions, said))
        return Headline.of(result.id, result.title, certain)

    def _cases(
        self, outcomes: Sequence[Outcome], title: str | None, lead: str, said: Facts
    ) -> Iterator[Line]:
        """A paragraph for each case, followed by its rulings and its chained rolls."""

        def case_of(outcome: Outcome) -> tuple[str, bool]:
            unsaid = dict(each for each in outcome.conditions.items() if each not in said.items())
            return capitalised(outcome.heading) or case_label(self.table, unsaid), outcome.ruling

        if title and not outcomes:
            yield Line(NOTHING_HAPPENS, lead)
        for (label, is_ruling), group in groupby(outcomes, key=case_of):
            alike = list(group)
            yield from self._paragraph(label, is_ruling, alike, title, lead)
            for chained in (chained for outcome in alike for chained in outcome.chained):
                yield from self._chained(chained, lead, {**said, **alike[0].conditions})

    def _paragraph(
        self, label: str, is_ruling: bool, outcomes: Sequence[Outcome], title: str | None, lead: str
    ) -> Iterator[Line]:
        """The outcomes of one case under the headline `title`, and then the rulings on them."""
        sentences = []
        for outcome in outcomes:
            sentences += [
                as_title(outcome.title) if outcome.title != title else "",
                sentences_for(outcome),
            ]
            title = outcome.title
        text: str = joined(*sentences) or (NOTHING_HAPPENS if label else "")
        if text:
            text = joined(opening(label, is_ruling), text)
        # A reason that holds a roll cannot wait.
        reasons = [
            reason
            for reason in distinct(*(outcome.reason for outcome in outcomes))
            if self.with_reasons or any(marks_of(RolledValue, reason))
        ]
        is_marked = reasons or (text and is_ruling)
        if not is_marked and (is_ruling or any(outcome.partly_ruled for outcome in outcomes)):
            text = joined(text, RULED)
        if text:
            yield Line(text, lead)
        for reason in reasons:
            yield Line(ruling_line(reason), lead + _INDENT if label else lead)

    def _chained(self, chained: ChainedRoll, lead: str, said: Facts) -> Iterator[Line]:
        outcomes = [outcome for outcome in self.outcomes if outcome.cause is chained]
        title = self._headline(chained.result, outcomes, said).title
        roll = joined(capitalised(chained.subtable or ""), roll_text(chained.roll), between=", ")
        start = joined(Aside(f"{roll}:"), as_title(title))
        inner_lead = lead + " " * len(_ARROW)
        lines = list(self._cases(outcomes, title, inner_lead, said))
        starts_with_a_label = outcomes and not all_hold(outcomes[0].conditions, said)
        if lines and lines[0].lead == inner_lead and not starts_with_a_label:
            start = joined(start, lines.pop(0).text)
        yield Line(start, lead + _ARROW)
        yield from lines


# What would happen if one open fact were not as usual.


class OtherCase(NamedTuple):
    """What happens if the answer to `question` is yes, which is to say that `facts` hold.

    `title` is empty where it would not tell this case from the usual one.
    """

    facts: Facts
    question: str
    text: str
    title: str
    is_ruled: bool

    @property
    def word(self) -> str:
        """What is typed to pick this case."""
        return fact_words(self.facts)[0]

    def told_as(self, answer: str) -> Text:
        return joined(self.question, answer, RULED if self.is_ruled else "")

    def fitted(self, width: int, beside: str) -> Text:
        """The case in its own words if they fit `beside` a tail, and otherwise by its title."""
        whole = self.told_as(self.text)
        if len(Line(whole, tail=beside).whole) <= width:
            return whole
        # With no title to stand for it, a case may wrap rather than lose its point.
        return self.told_as(self.title or cut_short(self.text, _LONGEST_UNTITLED))


def other_cases(table: Table, fumble: Fumble, with_chains: bool = False) -> list[OtherCase]:
    """A case for each open fact that would change the answer by itself."""
    usual = fumble.leading

    def new_titles(outcomes: Iterable[Outcome]) -> str:
        known = {outcome.title for outcome in usual}
        titles = (_title(table, each) for each in outcomes if each.title not in known)
        return joined(*map(sentence, distinct(*titles)))

    def text_of(outcomes: Iterable[Outcome]) -> str:
        told = (
            sentences_for(each, with_chains=with_chains) or new_titles([each]) for each in outcomes
        )
        return on_one_line(without_asides(joined(*told))) or NOTHING_HAPPENS

    cases = []
    for name, holds in fumble.usual.items():
        otherwise = {name: not holds}
        facts = {**fumble.usual, **otherwise}
        outcomes = [each for each in fumble.outcomes if all_hold(each.conditions, facts)]
        if list(map(_gist, outcomes)) == list(map(_gist, usual)):
            continue
        # A case that only takes something away is told by what is left.
        news = [outcome for outcome in outcomes if not outcome.usual] or outcomes
        title: str = new_titles(news)
        if outcomes and all(outcome.usual for outcome in outcomes):
            lacking = text_of(outcome for outcome in usual if outcome not in outcomes)
            is_the_last = outcomes == usual[: len(outcomes)] and ". " not in lacking
            title = "Skip the last sentence." if is_the_last else ""
        is_ruled = any(outcome.ruling or outcome.partly_ruled for outcome in news)
        question = case_question(table, otherwise)
        cases.append(OtherCase(otherwise, question, text_of(news), title, is_ruled))
    return cases


def _gist(outcome: Outcome) -> object:
    """What must differ for two outcomes to be different answers."""
    clause = outcome.clause
    chains = clause.again, clause.skip, clause.subtable
    changes = outcome.effects, clause.ends, clause.target_ends
    return outcome.title, outcome.words, outcome.rolls, chains, changes


def _title(table: Table, outcome: Outcome) -> str | None:
    """Where a ruling replaces the author's alternative, this says why, or else names that."""
    alternatives = outcome.via[1:]
    if not (outcome.title and outcome.ruling and alternatives) or outcome.cause:
        return outcome.title
    authors = table.results[alternatives[0]].title
    if authors in (None, outcome.title):
        return outcome.title
    return joined(sentence(without_asides(outcome.lead) or f"Not {authors}"), outcome.title)
