"""Follows a result through its conditions and `as` fallbacks to the clauses that apply.

Rolls, odds, charts and the loader's loop check all come through here, so they cannot disagree.
"""

from collections.abc import Mapping
from typing import NamedTuple

from fumbles import limits
from fumbles.errors import FumbleError
from fumbles.model import Clause, Facts, Result


class EndlessFallbackError(FumbleError):
    """The loader reports this as a problem, so a table that has loaded never raises it."""


class Branch(NamedTuple):
    """A clause that applies, with the open conditions, texts and rulings gathered on the way.

    `via` holds the ids of the results that fell back to it.
    """

    result: Result
    clause: Clause
    unknown: Facts
    texts: tuple[str, ...]
    ruling: bool
    ruling_texts: tuple[str, ...]
    via: tuple[str, ...]


def still_unknown(conditions: Facts, facts: Facts) -> dict[str, bool] | None:
    """The conditions that `facts` leave open, or None where one of them is false."""
    unknown = {}
    for name, wanted in conditions.items():
        if name not in facts:
            unknown[name] = wanted
        elif facts[name] != wanted:
            return None
    return unknown


def distinct(*texts: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))


def follow(results: Mapping[str, Result], result: Result, facts: Facts) -> list[Branch]:
    """Every clause that `result` can come to under `facts`, in the order written."""
    return _Walk(results, result, facts).branches(result, None)


class _Walk:
    def __init__(self, results: Mapping[str, Result], start: Result, facts: Facts) -> None:
        self._results = results
        self._start = start
        self._facts = facts
        self._steps = 0

    def branches(self, result: Result, origin: Branch | None) -> list[Branch]:
        facts = {**self._facts, **origin.unknown} if origin else self._facts
        found: list[Branch] = []
        for clause in result.clauses:
            unknown = still_unknown(clause.conditions, facts)
            if unknown is None:
                continue
            branch = _extend(origin, result, clause, unknown)
            found += self._fall_back(branch, clause.fallback) if clause.fallback else [branch]
        return found

    def _fall_back(self, branch: Branch, result_id: str) -> list[Branch]:
        path = (*branch.via, branch.result.id)
        self._steps += 1
        if result_id in path[1:] or self._results[result_id] is self._start:
            loop = " -> ".join([*path, result_id])
            raise EndlessFallbackError(f"the fallbacks {loop} never end; remove one 'as'")
        if self._steps > limits.FALLBACKS:
            raise EndlessFallbackError(
                f"result {path[0]} is over the limit of {limits.FALLBACKS} fallbacks; "
                "point its 'as' straight at the last one"
            )
        clause = branch.clause
        if clause.kind or clause.rolls or clause.effects or clause.ends or clause.chains:
            # It does something itself, so it is an outcome beside those that it falls back on.
            handed_on = branch._replace(texts=(), ruling_texts=())
            return [branch, *self.branches(self._results[result_id], handed_on)]
        return self.branches(self._results[result_id], branch) or [branch]


def _extend(origin: Branch | None, result: Result, clause: Clause, unknown: Facts) -> Branch:
    if origin is None:
        texts, ruling_texts = distinct(clause.text), distinct(clause.ruling_text)
        return Branch(result, clause, unknown, texts, clause.ruling, ruling_texts, ())
    return Branch(
        result,
        clause,
        {**origin.unknown, **unknown},
        distinct(*origin.texts, clause.text),
        origin.ruling or clause.ruling,
        distinct(*origin.ruling_texts, clause.ruling_text),
        (*origin.via, origin.result.id),
    )
