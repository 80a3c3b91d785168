"""Follows a result through its conditions and `as` fallbacks to the clauses that apply.

Rolls, odds, charts and the loader's loop check all come through here, so they cannot disagree.
"""

from collections.abc import Mapping
from typing import NamedTuple

from fumbles import limits
from fumbles.errors import FumbleError
from fumbles.model.effects import Facts
from fumbles.model.results import Clause, Result


class EndlessFallbackError(FumbleError):
    """A result's fallbacks go round in a loop, or there are too many of them.

    The loader reports this as a problem, so a table that has loaded never raises it.
    """


class Branch(NamedTuple):
    """Holds a clause that applies, with all that was gathered on the way to it.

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
    position: int
    unknown: Facts
    texts: tuple[str, ...]
    ruling: bool
    ruling_texts: tuple[str, ...]
    via: tuple[str, ...]


def follow(results: Mapping[str, Result], result: Result, facts: Facts) -> list[Branch]:
    """List every clause that `result` can come to under `facts`, in the order written."""
    return _Walk(results, result, facts).branches(result, origin=None)


def still_unknown(conditions: Facts, facts: Facts) -> dict[str, bool] | None:
    """Return the conditions that `facts` leave open, or None where one of them is false."""
    unknown = {}
    for name, wanted in conditions.items():
        if name not in facts:
            unknown[name] = wanted
        elif facts[name] != wanted:
            return None
    return unknown


def all_hold(conditions: Facts, facts: Facts) -> bool:
    """Say whether `facts` bear out every one of `conditions`."""
    return all(facts.get(name) == wanted for name, wanted in conditions.items())


def distinct(*texts: str | None) -> tuple[str, ...]:
    """Return the texts that are not empty, in order and each only once."""
    return tuple(dict.fromkeys(filter(None, texts)))


class _Walk:
    """Follows the fallbacks from one result, and counts them so that it always ends."""

    def __init__(self, results: Mapping[str, Result], start: Result, facts: Facts) -> None:
        self._results = results
        self._start = start
        self._facts = facts
        self._fallbacks_taken = 0

    def branches(self, result: Result, origin: Branch | None) -> list[Branch]:
        """List the branches of `result`. `origin` is the branch that fell back to it, if any."""
        facts = self._facts
        if origin:
            facts = {**facts, **origin.unknown}
        found: list[Branch] = []
        for position, clause in enumerate(result.clauses):
            unknown = still_unknown(clause.conditions, facts)
            if unknown is None:
                continue
            if origin:
                branch = _next_branch(origin, result, position, unknown)
            else:
                branch = _first_branch(result, position, unknown)
            if clause.fallback:
                found += self._fall_back(branch, clause.fallback)
            else:
                found.append(branch)
        return found

    def _fall_back(self, branch: Branch, result_id: str) -> list[Branch]:
        self._fallbacks_taken += 1
        self._check_for_an_end(branch, result_id)
        fallback = self._results[result_id]
        if _does_something(branch.clause):
            # It is an outcome itself, beside those that it falls back on, so it keeps its texts.
            handed_on = branch._replace(texts=(), ruling_texts=())
            return [branch, *self.branches(fallback, handed_on)]
        if found := self.branches(fallback, branch):
            return found
        return [branch]

    def _check_for_an_end(self, branch: Branch, result_id: str) -> None:
        start_id, *passed_ids = (*branch.via, branch.result.id)
        # The start may be an inline result, whose range can also be another result's id.
        if result_id in passed_ids or self._results[result_id] is self._start:
            loop = " -> ".join([start_id, *passed_ids, result_id])
            raise EndlessFallbackError(f"the fallbacks {loop} never end; remove one 'as'")
        if self._fallbacks_taken > limits.FALLBACKS:
            raise EndlessFallbackError(
                f"result {start_id} is over the limit of {limits.FALLBACKS} fallbacks; "
                "point its 'as' straight at the last one"
            )


def _does_something(clause: Clause) -> bool:
    """Say whether `clause` has more to it than words and a fallback."""
    changes_a_fight = clause.effects or clause.ends or clause.target_ends
    return bool(clause.kinds or clause.rolls or clause.chains or changes_a_fight)


def _first_branch(result: Result, position: int, unknown: Facts) -> Branch:
    clause = result.clauses[position]
    return Branch(
        result=result,
        clause=clause,
        position=position,
        unknown=unknown,
        texts=_alone(clause.text),
        ruling=clause.ruling,
        ruling_texts=_alone(clause.ruling_text),
        via=(),
    )


def _alone(text: str | None) -> tuple[str, ...]:
    """Do what `distinct` does for a single text, but faster, as every row comes through here."""
    if text:
        return (text,)
    return ()


def _next_branch(origin: Branch, result: Result, position: int, unknown: Facts) -> Branch:
    clause = result.clauses[position]
    return Branch(
        result=result,
        clause=clause,
        position=position,
        unknown={**origin.unknown, **unknown},
        texts=distinct(*origin.texts, clause.text),
        ruling=origin.ruling or clause.ruling,
        ruling_texts=distinct(*origin.ruling_texts, clause.ruling_text),
        via=(*origin.via, origin.result.id),
    )
