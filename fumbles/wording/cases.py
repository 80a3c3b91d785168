"""How a case is introduced: its label in English, the mark of a ruling, and a result's name."""

import re
from collections.abc import Mapping

from fumbles.answer import marks
from fumbles.answer.marks import mark, unmarked
from fumbles.model import Facts, Input, Table
from fumbles.text import sentence, slug

RULING = mark(marks.RULING, "Ruling:")
NOTHING_HAPPENS = "Nothing more happens."


def case_label(table: Table, conditions: Facts) -> str:
    """Such as `With a weapon and no spare`."""
    return label_of(conditions, fact_labels(table, conditions))


def fact_labels(table: Table, conditions: Facts) -> dict[str, str]:
    return {name: _fact_label(table.inputs[name], holds) for name, holds in conditions.items()}


def label_of(conditions: Facts, labels: Mapping[str, str]) -> str:
    """One label for all of `conditions`, from what `labels` has for each."""
    each = [labels.get(name) or _built(name, holds) for name, holds in conditions.items()]
    # "With a magic weapon" makes "With a weapon" needless.
    longer = {label.rpartition(" ")[2] for label in each if re.fullmatch(r"With an? .+ .+", label)}
    first, *rest = [label for label in each if label.removeprefix("With a ") not in longer]
    opening = first.partition(" ")[0] + " "
    later = [label.removeprefix(opening) for label in rest]
    return " and ".join([first, *(label[:1].lower() + label[1:] for label in later)])


def _fact_label(fact: Input, holds: bool) -> str:
    if fact.says:
        return fact.says[not holds]
    word = fact.name.replace("-", " ")
    noun = re.search(rf"\ban? {re.escape(word)}\b", fact.about.lower())
    if noun:
        return f"With {noun[0]}" if holds else f"With no {word}"
    return _built(fact.name, holds)


def _built(name: str, holds: bool) -> str:
    return f"If {'' if holds else 'not '}{name.replace('-', ' ')}"


def opening(label: str, is_ruling: bool) -> str:
    """What stands before a case's text: `With no shield:`, `Ruling:`, or both in one."""
    if label and is_ruling:
        return f"{mark(marks.CASE, label)} {mark(marks.RULING, '(ruling):')}"
    if label:
        return mark(marks.CASE, f"{label}:")
    return RULING if is_ruling else ""


def with_rulings_marked(text: str) -> str:
    return text.replace("Ruling:", RULING)


def letter(result_id: str) -> str:
    """An id that the rule's author uses, such as Wall's N. Any other is only the file's."""
    return result_id if result_id.isupper() and len(result_id) <= 3 else ""


def lettered(result_id: str, title: str | None) -> str:
    if title and letter(result_id):
        return f"{title} ({result_id})"
    return title or letter(result_id)


def as_title(title: str | None) -> str:
    return mark(marks.TITLE, sentence(title)) if title else ""


def beyond_title(text: str, title: str | None) -> str:
    """`text`, or nothing where it only says the title again."""
    said = slug(unmarked(text[:200])).removeprefix("the-")
    return "" if title and said and said == slug(title).removeprefix("the-") else text


def joined(*parts: str | None) -> str:
    return " ".join(filter(None, parts))
