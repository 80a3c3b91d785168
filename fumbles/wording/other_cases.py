"""What would happen if one open fact were not as usual, in a line for each such fact."""

from collections.abc import Sequence
from typing import NamedTuple

from fumbles.answer.fumble import Fumble, Outcome
from fumbles.marks import Aside, CaseLabel, Text, cut_short, joined, on_one_line, replaced
from fumbles.model.effects import Facts
from fumbles.model.fallbacks import all_hold
from fumbles.model.results import fact_words
from fumbles.model.tables import Table
from fumbles.text import distinct, sentence
from fumbles.wording import phrases
from fumbles.wording.outcomes import sentences_for
from fumbles.wording.phrases import Line

_LONGEST_UNTITLED = 100
_LONGEST_LEFT_OUT = 30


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
        [word] = fact_words(self.facts)
        return word

    def told_as(self, telling: str) -> Text:
        """The question, with `telling` as its answer."""
        if self.is_ruled:
            return joined(self.question, telling, phrases.RULED)
        return joined(self.question, telling)

    def line(self, width: int, can_be_corrected: bool) -> Line:
        """The case on one line of about `width`, with what to type for it."""
        tail = self.word
        if can_be_corrected:
            tail = f"but {self.word}"
        return Line(Aside(self.fitted(width, beside=tail)), tail=CaseLabel(tail))

    def fitted(self, width: int, beside: str) -> Text:
        """The case in its own words if they fit `beside` a tail, and otherwise by its title."""
        whole = self.told_as(self.text)
        if len(Line(whole, tail=beside).whole) <= width:
            return whole
        # With no title to stand for it, a case may wrap rather than lose its point.
        return self.told_as(self.title or cut_short(self.text, _LONGEST_UNTITLED))


def other_cases(table: Table, fumble: Fumble) -> list[OtherCase]:
    """A case for each open fact that would change the answer by itself."""
    usual = fumble.leading
    cases = []
    for name, holds in fumble.usual.items():
        otherwise = {name: not holds}
        facts = {**fumble.usual, **otherwise}
        outcomes = [each for each in fumble.outcomes if all_hold(each.conditions, facts)]
        if _gist(outcomes) == _gist(usual):
            continue
        # A case that only takes something away is told by what is left.
        news = [outcome for outcome in outcomes if not outcome.usual] or outcomes
        case = OtherCase(
            facts=otherwise,
            question=phrases.case_question(table, otherwise),
            text=_text(table, news, usual),
            title=_new_titles(table, news, usual) or _what_it_lacks(table, outcomes, usual),
            is_ruled=any(outcome.ruling or outcome.telling.partly_ruled for outcome in news),
        )
        cases.append(case)
    return cases


def _gist(outcomes: Sequence[Outcome]) -> list[object]:
    """What must differ for two cases to be different answers."""
    return [
        (each.title, each.text, each.rolls, each.effects, each.ends, each.target_ends)
        for each in outcomes
    ]


def _text(table: Table, outcomes: Sequence[Outcome], usual: Sequence[Outcome]) -> str:
    sentences = []
    for outcome in outcomes:
        told = sentences_for(outcome, title_so_far=outcome.title)
        sentences.append(told or _new_titles(table, [outcome], usual))
    without_details = replaced(joined(*sentences), Aside, lambda _: "")
    return on_one_line(without_details) or phrases.NOTHING_HAPPENS


def _what_it_lacks(table: Table, outcomes: Sequence[Outcome], usual: Sequence[Outcome]) -> str:
    """A short way to tell a case that is the usual one with a part left out."""
    if not outcomes or not all(outcome.usual for outcome in outcomes):
        return ""
    lacking = [outcome for outcome in usual if outcome not in outcomes]
    return Text('Leave out "', cut_short(_text(table, lacking, usual), _LONGEST_LEFT_OUT), '"')


def _new_titles(table: Table, outcomes: Sequence[Outcome], usual: Sequence[Outcome]) -> str:
    usual_titles = {outcome.title for outcome in usual}
    titles = [_title(table, each) for each in outcomes if each.title not in usual_titles]
    return " ".join(map(sentence, distinct(*titles)))


def _title(table: Table, outcome: Outcome) -> str | None:
    """Where a ruling replaces the author's alternative, that is named too."""
    alternatives = outcome.via[1:]
    if not (outcome.title and outcome.ruling and alternatives) or outcome.telling.cause:
        return outcome.title
    authors = table.results[alternatives[0]].title
    if authors in (None, outcome.title):
        return outcome.title
    return f"{authors} becomes {outcome.title}"
