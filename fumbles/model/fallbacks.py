"""Follows a result through its conditions and `as` fallbacks to the clauses that apply.

Rolls, odds, charts and the loader's loop check all come through here, so they cannot disagree.
"""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from fumbles import limits
from fumbles.errors import FumbleError
from fumbles.model.effects import Facts
from fumbles.model.read_only import NOTHING
from fumbles.model.results import Clause, Result
from fumbles.text import distinct


class EndlessFallbackError(FumbleError):
    """A result's fallbacks go round in a loop, or there are too many of them.

    The loader reports this as a problem, so a table that has loaded never raises it.
    """


class Branch(NamedTuple):
    """A clause that applies, with all that was gathered on the way to it.

    Attributes:
        result: The result that the clause belongs to.
        clause: The clause itself.
        position: Its index among that result's clauses.
        unknown: The conditions on the way that the facts leave open.
        texts: The texts that lead into the clause's, and then its own.
        ruling: Whether any clause on the way is a ruling.
        ruling_texts: The rulings that go with `texts`.
        via: The ids of the results that fell back to it.
    """

    result: Result
    clause: Clause
    position: int = 0
    unknown: Facts = NOTHING
    texts: tuple[str, ...] = ()
    ruling: bool = False
    ruling_texts: tuple[str, ...] = ()
    via: tuple[str, ...] = ()

    @classmethod
    def of(cls, result: Result, clause: Clause, unknown: Facts = NOTHING) -> "Branch":
        """A clause by itself, with no fallback that led to it."""
        texts, reasons = distinct(clause.text), distinct(clause.ruling_text)
        return cls(result, clause, 0, unknown, texts, clause.ruling, reasons)


def follow(results: Mapping[str, Result], start: Result, facts: Facts) -> list[Branch]:
    """List every clause that `start` can come to under `facts`, in the order written."""
    taken = count(1)

    def branches(result: Result, origin: Branch, via: tuple[str, ...]) -> Iterator[Branch]:
        for position, clause in enumerate(result.clauses):
            unknown = still_unknown(clause.conditions, {**facts, **origin.unknown})
            if unknown is None:
                continue
            branch = Branch(
                result=result,
                clause=clause,
                position=position,
                unknown={**origin.unknown, **unknown},
                texts=distinct(*origin.texts, clause.text),
                ruling=origin.ruling or clause.ruling,
                ruling_texts=distinct(*origin.ruling_texts, clause.ruling_text),
                via=via,
            )
            yield from fall_back(branch, clause.fallback) if clause.fallback else [branch]

    def fall_back(branch: Branch, result_id: str) -> list[Branch]:
        via = (*branch.via, branch.result.id)
        # The start may be an inline result, whose range can also be another result's id.
        if result_id in via[1:] or results[result_id] is start:
            loop = " -> ".join([*via, result_id])
            raise EndlessFallbackError(f"the fallbacks {loop} never end; remove one 'as'")
        if next(taken) > limits.FALLBACKS:
            raise EndlessFallbackError(
                f"result {start.id} is over the limit of {limits.FALLBACKS} fallbacks; "
                "point its 'as' straight at the last one"
            )
        if branch.clause.does_something:
            # It is an outcome itself, beside those that it falls back on, so it keeps its texts.
            handed_on = branch._replace(texts=(), ruling_texts=())
            return [branch, *branches(results[result_id], handed_on, via)]
        return list(branches(results[result_id], branch, via)) or [branch]

    return list(branches(start, Branch(start, Clause()), via=()))


def still_unknown(conditions: Facts, facts: Facts) -> dict[str, bool] | None:
    """The conditions that `facts` leave open, or None where one of them is false."""
    if any(facts.get(name, wanted) != wanted for name, wanted in conditions.items()):
        return None
    return {name: wanted for name, wanted in conditions.items() if name not in facts}


def all_hold(conditions: Facts, facts: Facts) -> bool:
    """Say whether `facts` bear out every one of `conditions`."""
    return all(facts.get(name) == wanted for name, wanted in conditions.items())
