"""Results in words, before any roll: what a chart on screen or in another tool says."""

from typing import NamedTuple

from fumbles.dice import INLINE, Dice, inline_dice
from fumbles.model import Clause, Facts, FollowUp, Result, Table, fact_words
from fumbles.model.fallbacks import follow, joined, still_unknown

RULING = "(ruling)"


class Case(NamedTuple):
    """A clause in words. `source` names the other result that it was taken from."""

    conditions: Facts
    ruling: bool
    source: str
    text: str
    ruling_text: str | None

    @property
    def condition(self) -> str:
        return condition_text(self.conditions)

    @property
    def opening(self) -> str:
        """The condition as the start of a sentence: `If shield:`."""
        return f"I{self.condition[1:]}:" if self.conditions else ""

    def __str__(self) -> str:
        parts = [
            self.opening,
            self.ruling and RULING,
            self.source and self.source + (":" if self.text else "."),
            self.text,
            self.ruling_text and f"{RULING} {self.ruling_text}",
        ]
        return " ".join(part for part in parts if isinstance(part, str) and part)


def condition_text(conditions: Facts) -> str:
    return f"if {', '.join(fact_words(conditions))}" if conditions else ""


def source_name(result_id: str, title: str | None) -> str:
    return f"{title} ({result_id})" if title else result_id


def followed(table: Table, result: Result, facts: Facts) -> list[Case]:
    """The cases of `result` with every fallback followed, so that they stand alone."""
    return [
        Case(
            branch.unknown,
            branch.ruling,
            source_name(branch.result.id, branch.result.title) if branch.via else "",
            joined(branch.text, _further_rolls(branch.clause)),
            branch.ruling_text,
        )
        for branch in follow(table.results, result, facts)
    ]


def as_written(result: Result, facts: Facts) -> list[Case]:
    """The cases of `result` as a legend has them, where a fallback points at another entry."""
    return [
        Case(
            unknown,
            clause.ruling,
            "",
            joined(
                clause.text, _further_rolls(clause), clause.fallback and f"As {clause.fallback}."
            ),
            clause.ruling_text,
        )
        for clause in result.clauses
        if (unknown := still_unknown(clause.conditions, facts)) is not None
    ]


def bare_dice(text: str) -> str:
    """`text` for reading, with `[[1d4]]` as `1d4`."""
    return INLINE.sub(lambda match: match[1] if inline_dice(match[1]) else match[0], text)


def _further_rolls(clause: Clause) -> str:
    sentences = []
    if clause.rolls:
        sentences.append(f"Roll: {', '.join(map(_follow_up, clause.rolls))}.")
    if clause.again and "again" not in clause.text.lower():
        sentences.append(f"Roll {clause.again} more times." if clause.again > 1 else "Roll again.")
    if clause.subtable:
        sentences.append(f"Roll on {clause.subtable}.")
    return " ".join(sentences)


def _follow_up(wanted: FollowUp) -> str:
    if wanted.pick:
        how = "at random"
    elif wanted.step:
        how = "one step up"
    elif isinstance(wanted.dice, Dice):
        how = f"half of [[{wanted.dice}]]" if wanted.half else f"[[{wanted.dice}]]"
    else:
        how = f"half {wanted.dice}" if wanted.half else str(wanted.dice)
    return wanted.label if how == wanted.label else f"{wanted.label} ({how})"
