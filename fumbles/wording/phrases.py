"""The pieces that answers, charts and logs share: titles, the labels of cases, and rulings."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from fumbles.marks import CaseLabel, Ruling, Text, Title, parts_in
from fumbles.model.effects import Facts
from fumbles.model.tables import Input, Table
from fumbles.text import capitalised, sentence, slug, uncapitalised

RULING = Ruling("Ruling:")
RULED = Ruling("(ruling)")
NOTHING_HAPPENS = "Nothing more happens."
TAIL_GAP = "  "

_LONGEST_LETTER = 3
_LONGEST_ECHO_OF_A_TITLE = 200
# A label with an adjective before its noun, such as "With a magic weapon".
_WITH_A_QUALIFIED_NOUN = r"With an? .+ .+"
_NEEDLESS_IN_A_QUESTION = ("With", "If", "When")


class Line(NamedTuple):
    """A paragraph. `lead` stands before it, and its later lines start where its first does.

    `tail` is something to type, which stands apart after it.
    """

    text: str
    lead: str = ""
    tail: str = ""

    @property
    def whole(self) -> str:
        """The text with its tail, where that cannot be set against a margin."""
        if not self.tail:
            return self.text
        return Text(self.text, TAIL_GAP, self.tail)


def as_sentence(text: str) -> Text:
    """`text` with a capital and a full stop. A name or dice at its start stay as they are."""
    first, *rest = parts_in(text)
    if not isinstance(first, Text):
        first = capitalised(first)
    return Text(sentence(Text(first, *rest)))


# Titles.


def as_title(title: str | None) -> Text:
    """A title that runs into the text after it, as a sentence of its own."""
    if not title:
        return Text()
    return Title(sentence(title))


def letter(result_id: str) -> str:
    """An id that the rule's author uses, such as Wall's N. Any other is only the file's."""
    if result_id.isupper() and len(result_id) <= _LONGEST_LETTER:
        return result_id
    return ""


def lettered(result_id: str, title: str | None) -> str:
    """A result's title and its author's letter, as in `Break weapon (N)`, or whichever it has."""
    if title and letter(result_id):
        return f"{title} ({result_id})"
    return title or letter(result_id)


def beyond_title(text: str, title: str | None) -> str:
    """`text`, or nothing where it only says the title again."""
    if not title:
        return text
    said = slug(text[:_LONGEST_ECHO_OF_A_TITLE]).removeprefix("the-")
    if said and said == slug(title).removeprefix("the-"):
        return ""
    return text


# Cases.


def opening(label: str, is_ruling: bool = False) -> Text:
    """What stands before a case's text: `With no shield:`, `Ruling:`, or both in one."""
    if label and is_ruling:
        return Text(CaseLabel(label), " ", Ruling("(ruling):"))
    if label:
        return CaseLabel(f"{label}:")
    if is_ruling:
        return RULING
    return Text()


def ruling_line(reason: str) -> Text:
    """A ruling's own text, after its mark."""
    return Text(RULING, " ", reason)


def case_label(table: Table, conditions: Facts) -> str:
    """When a case applies, such as `With a weapon and no spare`. It is empty for always."""
    return label_of(conditions, fact_labels(table, conditions))


def case_question(table: Table, conditions: Facts) -> str:
    """Whether a case applies, such as `No shield?`"""
    label = case_label(table, conditions)
    first_word, _, rest = label.partition(" ")
    if rest and first_word in _NEEDLESS_IN_A_QUESTION:
        label = capitalised(rest)
    return label.rstrip("?") + "?"


def fact_labels(table: Table, conditions: Facts) -> dict[str, str]:
    """A label for each of `conditions`, which a fight keeps so that it needs no table later."""
    return {name: _fact_label(table.inputs[name], holds) for name, holds in conditions.items()}


def label_of(conditions: Facts, labels: Mapping[str, str]) -> str:
    """One label for all of `conditions`, from what `labels` has for each."""
    if not conditions:
        return ""
    each = [labels.get(name) or _bare_label(name, holds) for name, holds in conditions.items()]
    first, *rest = _without_needless(each)
    first_word, _, _ = first.partition(" ")
    later = [uncapitalised(label.removeprefix(f"{first_word} ")) for label in rest]
    return " and ".join([first, *later])


def _without_needless(labels: list[str]) -> list[str]:
    """`labels` without "With a weapon" where they have "With a magic weapon"."""
    qualified_nouns = set()
    for label in labels:
        if re.fullmatch(_WITH_A_QUALIFIED_NOUN, label):
            _, _, noun = label.rpartition(" ")
            qualified_nouns.add(noun)
    return [label for label in labels if label.removeprefix("With a ") not in qualified_nouns]


def _fact_label(fact: Input, holds: bool) -> str:
    if fact.says:
        if_true, if_false = fact.says
        if holds:
            return if_true
        return if_false
    noun = fact.name.replace("-", " ")
    with_article = re.search(rf"\ban? {re.escape(noun)}\b", fact.about.lower())
    if not with_article:
        return _bare_label(fact.name, holds)
    if holds:
        return f"With {with_article.group()}"
    return f"With no {noun}"


def _bare_label(name: str, holds: bool) -> str:
    words = name.replace("-", " ")
    if holds:
        return f"If {words}"
    return f"If not {words}"
